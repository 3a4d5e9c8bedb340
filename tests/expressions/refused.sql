-- One expression a line. Spark refuses each on the table, and so must tieout.

-- Syntax
i +
(i
i j k
'open
`open
i in ()
i between 1
i is 1
case when flag then 1
case i end
cast(i as)
cast(i as integr)
cast(i as decimal(39, 0))
i === 1
i ? 1
interval 1 fortnight
interval 1 month 1 day
interval 1.5 days
128Y
1e999

-- Names and types
nme
address.town
i.x
charindex(name, 'a')
upper()
upper(name, name)
i and flag
not i
flag = 1
flag + 1
day = 1
day + day
day * 2
at + 1
day + 1.5
real div 2
price & 1
if(i, 1, 2)
coalesce(i, day)
case when flag then flag else 1 end
year(i)
cast(day as int)
cast(i as date)
cast(tags as int)
size(name)
round(price, i)
extract(era from day)

-- Values
i / j
i div j
i % j
pmod(i, j)
price / j
real / 0
i + 2147483647
big * 10000
tiny * tiny * tiny
-(-2147483648)
abs(-9223372036854775808)
wide * wide
round(2147483647, -1)
cast(big as int)
cast(real as int)
cast(price as decimal(3, 2))
cast(name as int)
cast('1.5' as int)
cast(name as double)
cast(name as boolean)
name > 1
'1.5' = i
day > 'yesterday-ish'
date '2023-02-29'
timestamp '2024-01-01 25:00:00'
to_date(name)
to_date('2024-02-30', 'yyyy-MM-dd')
to_date('1/2/2024', 'dd/MM/yyyy')
to_timestamp('2024-01-01 10:00', 'yyyy-MM-dd')
date_format(at, 'YYYY')
make_date(2023, 2, 29)
from_utc_timestamp(at, 'Mars/Olympus')
name like 'a\\b'
name rlike '('
regexp_extract(name, 'b', 1)
regexp_replace(name, 'b', '$')
split_part(name, ' ', 0)
tags[5]
element_at(tags, 0)
encode('\u20ac', 'ISO-8859-1')
decode(unhex('FF'), 'UTF-8')
encode(name, 'EBCDIC')
