-- One expression a line. Each gives Spark's values on the table as Parquet. On CSV it would lack a column, or be exact
-- where Spark rounds.

-- The types of results
i / 3
big / 7
price / 3
price / 7.000
price / nullif(i, 0)
price * 1.5 / (1 + 1)
wide + price
wide * 0.123456789
wide / 3
wide % 7
wide > big
coalesce(wide, price)
round(wide, 2)
tiny + tiny
tiny + 1
tiny * 1.5
-tiny
try_add(i, 2147483647)
try_subtract(-2147483648, i)
try_multiply(big, 10000)
try_divide(price, j)
null + i
null / null
-2147483648
2147483648
9223372036854775808
0.00
x'4142'
cast(i as boolean)
cast(i as timestamp)

-- Floats
real + price
real * 2
real / 3
real % 2
-real
abs(real)
single + single
single + 1
single / 2
single = 0.1
single = 0.1f
single < real
real in (0, 1.5)
greatest(real, 2)
round(real, 1)
round(single, 1)
bround(2.5d)
round(1.005d, 2)
floor(single)
ceil(real)
sign(real)
pmod(real, 2)
pow(1, real)
try_cast(real as int)
try_cast(real as decimal(10, 3))
cast(single as double)
cast(single as decimal(20, 12))
cast(real as float)
cast(real as boolean)
cast(real as string)
cast(single as string)
cast(1e7 as string) || cast(0.001d as string) || cast(1.25e-4 as string) || cast(100d as string)
cast(price as string)
cast(wide as string)

-- Strings beside other types
digits = 7
digits > 7.5
digits + 1
digits * 1.5
digits / 2
-digits
digits in (7, 12)
digits < '8'
coalesce(digits, 0)
if(flag, digits, 1.5)
abs(digits)
round(digits)
substring(name, digits)
try_cast('1.5' as int)
concat(price, flag, day)
cast(name as binary)
length(cast(name as binary))

-- Timestamps without a zone
clock > at
clock >= '2024-03-10 02:30:00'
clock = timestamp_ntz '2024-03-10 02:30:00'
clock < day
clock + interval 1 day 1 hour
clock - at
hour(clock)
cast(clock as timestamp)
cast(at as timestamp_ntz)
cast(clock as date)
cast(clock as string)
cast(at as string)
cast(at as double)
cast('2024-01-01 10:00:00+02:00' as timestamp_ntz)
date_trunc('hour', clock)
date_format(clock, 'HH:mm')
to_timestamp_ntz('01.02.2024', 'dd.MM.yyyy')
coalesce(clock, day)
'2024-01-01' + interval 1 day = timestamp '2024-01-02 00:00:00'
cast(day - date '2024-01-01' as string)
cast(clock - at as string)

-- Nested values
address.city
address.ZIP + 1
address['city'] = 'Oslo'
address is null
address
tags
get(tags, 1)
try_element_at(tags, -1)
size(tags)
array_contains(tags, 2)
if(size(tags) > 0, tags[0], -1)
labels['a']
labels.b
element_at(labels, 'zz')
cardinality(labels)
split(name, ' ')

-- Bytes and sorting
hex(name)
hex(big)
cast(unhex(hex(name)) as string)
hex(unhex(code))
base64(cast(name as binary))
cast(unbase64(base64(cast(name as binary))) as string)
hex(encode(name, 'UTF-8'))
decode(encode(name, 'utf-8'), 'ISO-8859-1')
decode(encode('caf\u00c3\u00a9', 'ISO-8859-1'), 'UTF-8')
decode(encode('abc', 'US-ASCII'), 'US-ASCII')
sort_array(split(name, ' '))
sort_array(split(name, ' '), false)
