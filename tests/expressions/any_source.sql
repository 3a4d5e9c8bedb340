-- One expression a line. Each gives Spark's values on the table as Parquet and as CSV.

-- Logic and comparison
i > 0 and flag
i > 0 or flag
not flag
!flag
not i > 0 and j > 0 or flag
null and flag
null or flag
flag is true
flag is not false
flag is unknown
flag = (i > 0)
flag < true
flag = 'true'
i = j
i == 7
i <> j
i != 7
i <=> j
i <=> null
null <=> name
i <=> 7
i = null
i < j
0 <= i
i >= 2.5
i > '3'
i is null
name is not null
i + j is null
i is distinct from j
i is not distinct from 7
big > 9007199254740992
big = 9007199254740993
price = 12.5
price < i
price >= 1e1
real > 1
real = double('nan')
real = 0
i in (7, -3, 100)
i in (7, null)
i not in (7, null)
i not in (7, 0)
i in (j, 7)
i in (7.0, 2.5)
price in (12.50, 0)
name in ('Ann Lee', 'bob')
day in ('2024-02-29', date '1969-12-31')
i between -3 and 7
i not between j and 10
price between 0 and 12.5 and flag
name between 'A' and 'b'
name < 'b'
name = "bob"
`name` = 'bo' 'b'
NAME = r'bob'
`unit price` * 2
day >= '2024-01-01'
day < '2024-3'
day = date '2024-02-29'
day < at
at > '2024-02-29 12:00'
at = '2024-02-29T23:59:59.5Z'
at <= date '2024-03-10'
at > timestamp '2024-03-10 02:30:00'
at >= '2024-02-29 18:59:59 America/New_York'
day < date_sub(current_date(), 7)
at < current_timestamp and day < current_date and at < now()
greatest(i, j, 1)
least(price, i)
greatest(day, date '2000-01-01')
least(name, 'b')
equal_null(i, j)
isnull(i) or isnotnull(j)

-- Branches, which raise no error for rows that do not take them
case when i > 0 then 'up' when i < 0 then 'down' end
case when j = 0 then null else i % j end
case i when 7 then 'seven' when 0 then 'none' else name end
case when flag then price else i end
case when i > 1000 then 1 div 0 else 1 end
if(j = 0, -1, i div j)
if(flag, day, at)
j <> 0 and i / j > 1
j = 0 or i / j > 1
coalesce(i, j, 0)
coalesce(price, 0)
coalesce(name, 'nobody')
coalesce(1, 1 div j)
coalesce(day, date '2000-01-01')
nvl(i, -1) + ifnull(j, -1)
nvl2(i, name, code)
nullif(j, 0)
i % nullif(j, 0)
nullif(name, 'bob')
nullifzero(j)
zeroifnull(i)

-- Numbers
i + j * 2 - 1
(i + j) * 2
-i - -2
+i
i - 1 - 1
big - i
i % 3
mod(i, -3)
pmod(i, 3)
pmod(price, 4)
i div 2
price div 3
i / 2
i / 100
price / 4
price + i
price * price
price - 0.005
price % 5
try_mod(i, j)
try_divide(i, j) > 1
i & 3 | 8 ^ 1
~i
abs(i)
abs(price)
sign(price)
round(price)
round(price, 1)
round(i, -1)
round(price, -1)
bround(price)
bround(price, 1)
floor(price)
ceil(price)
floor(price, 1)
ceiling(i, -1)
sqrt(i)
round(cbrt(i), 9)
round(exp(j), 9)
round(ln(i), 9)
round(log10(price), 9)
round(log2(i), 9)
round(log(2, i), 9)
round(log(i), 9)
pow(i, 2)
pi() * 2
isnan(real)
nanvl(real, -1)
1e2 + 1.5D + 2L + 3S + 4Y + .5 + 1. + 2BD
1 /* one */ + 2 -- three

-- Casts
cast(price as int)
cast(price as decimal(5, 1))
cast(i as double)
cast(i as string)
cast(flag as int)
cast(flag as string)
cast(day as string)
cast(day as timestamp)
cast(at as date)
cast(at as bigint)
try_cast(code as int)
try_cast(i * 10 as tinyint)
try_cast(price as decimal(3, 2))
try_cast(name as date)
try_cast(code as boolean)
i::string || '!'
int(price) + bigint('12')
date('2024-1-5 junk')
cast(' 1.5e1 ' as decimal(4, 1))
cast('yes' as boolean)
cast('2024-02-29 1:2:3.1234567+05:30' as timestamp)
cast('2024' as timestamp)
cast('1.5f' as double)

-- Text
length(name)
length(i)
octet_length(name)
upper(name)
lower(name)
initcap(name)
trim(name)
ltrim(name)
rtrim(name)
trim(both '0' from code)
trim(leading '0' from code)
trim(trailing 'eö ' from name)
trim('b' from name)
btrim(name, 'b ')
lpad(code, 6, '0')
rpad(name, 5, 'éx')
lpad(name, 9)
lpad(name, -1, 'x')
substring(name, 2, 3)
substring(name, -3)
substring(name, 0, 2)
substr(name, -5, 3)
substr(name, i, j)
substring(name from 2 for 2)
left(name, 2)
right(name, 2)
right(name, j)
instr(name, 'e')
instr(name, '')
locate('e', name, 7)
locate('b', name, j)
position('b' in name)
contains(name, 'ß')
startswith(code, '00')
endswith(name, 'e')
concat(name, '-', i)
name || code
concat_ws('/', name, code, i)
replace(name, 'b', 'BB')
replace(name, 'e')
replace(name, '', 'x')
translate(name, 'eob', 'É0')
split_part(name, ' ', 1)
split_part(name, ' ', -1)
split_part(name, ' ', 9)
substring_index(name, 'e', 1)
substring_index(name, 'b', -1)
reverse(name)
repeat(code, j)
levenshtein(name, 'Bob')
levenshtein(name, 'Bob', 2)
ascii(name)
chr(200 + j)
'it\'s \u00e9\t\\ \101 \q \uD83D\uDE00'
'it''s'
name like 'b_b'
name like '%e%e'
name like '%_ö%'
name not like 'A%'
name like '100\%%'
name like '100!%!_%' escape '!'
name like name
code like '00%'
name ilike 'ANN%'
name like any ('A%', '%b')
name not like any ('A%', '%b')
name not like all ('A%', '%b')
name like all ('%n%', '%e')
name rlike '^[A-Z]\\w+ '
name regexp r'\d{3}'
regexp_like(name, '(?i)BOB')
regexp_extract(name, '(\\w+) (\\w+)', 2)
regexp_extract(code, '0*(\\d+)')
regexp_substr(name, '[a-z]+')
regexp_replace(name, '([a-z])([a-z])', '$2$1\\$')
regexp_replace(code, '0*', '-')
regexp_count(name, '[aeiou]')
split(name, ' ')[0]
size(split(name, 'e'))
size(split(code, ''))
element_at(split(name, 'e', 2), -1)
array_contains(split(name, ' '), 'Lee')

-- Dates and times
year(day) * 10000 + month(day) * 100 + day(day)
year(at) * 10000 + month(at) * 100 + dayofmonth(at)
quarter(day)
dayofyear(day)
dayofweek(day)
weekday(day)
weekofyear(day)
hour(at) * 10000 + minute(at) * 100 + second(at)
hour(day)
extract(year from day)
extract(yearofweek from day)
extract(dow_iso from at)
extract(second from at)
date_part('hour', at)
date_add(day, i)
date_sub(day, 30)
day + 1
day - j
datediff(day, '2024-01-01')
datediff(at, day)
add_months(day, j)
last_day(day)
months_between(day, '2023-01-31')
months_between(at, day, false)
trunc(day, 'MM')
trunc(day, 'quarter')
trunc(day, 'week')
date_trunc('year', at)
date_trunc('day', at)
date_trunc('HOUR', at)
date_trunc('second', at)
date_trunc('week', day)
day + interval 1 day
day - interval '1' month
day + interval 1 year 2 months
day + interval 36 hours
at + interval 1 day
at + interval 24 hours
at - interval '90 minutes'
at + interval '1 02:03:04.5' day to second
at + interval -'1-2' year to month
interval 2 weeks + at
at + interval 1 hour * j
at - (interval 1 day - interval 1 second) / 2
at - timestamp '2024-01-01 00:00:00'
day - date '2024-01-01'
at - day > interval 12 hours
cast(day - date '2024-01-01' as int)
timestampadd(month, j, at)
timestampadd(hour, 30, at)
dateadd(day, -1, at)
timestampdiff(hour, day, at)
timestampdiff(month, timestamp '2023-01-31 12:00:00', at)
datediff(day, at, timestamp '2025-01-01 00:00:00')
make_date(2024, 2, 20 + j)
to_date(at)
to_date('31/12/2023', 'dd/MM/yyyy')
to_date('5 mar 24', 'd MMM yy')
to_date('20240229', 'yyyyMMdd')
try_to_date(code, 'yyyy')
to_timestamp(day)
to_timestamp('2024-03-10 02:30', 'yyyy-MM-dd HH:mm')
to_timestamp('2024-03-01T10:00:00.25+05:30', "yyyy-MM-dd'T'HH:mm:ss.SSSXXX")
to_timestamp('3/1/2024 12:05 AM', 'M/d/yyyy hh:mm a')
try_to_timestamp(name)
try_to_timestamp('2023-02-29', 'yyyy-MM-dd')
date_format(at, 'yyyy-MM-dd HH:mm:ss.SSS XXX')
date_format(at, 'EEE, d MMMM yy h:m a Z D')
date_format(day, 'EEEE')
unix_timestamp(at)
unix_timestamp('2024-01-01 10:00:00')
from_unixtime(i * 100000)
from_unixtime(i, 'HH:mm')
unix_date(day)
date_from_unix_date(i)
unix_seconds(at)
unix_millis(at)
unix_micros(at)
timestamp_seconds(price)
timestamp_millis(i)
timestamp_micros(big)
from_utc_timestamp(at, 'Asia/Kolkata')
to_utc_timestamp(at, 'Europe/Berlin')
to_utc_timestamp(at, '+02:00')
