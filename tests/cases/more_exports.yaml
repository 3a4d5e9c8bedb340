# Further inputs of the kinds in exports.yaml.
- name: a year in DD-MON-RR that was loaded into the wrong century
  files:
    l.csv: "id,born\n1,17-JUN-55\n2,17-JUN-49\n"
    r.parquet: {sql: "from (values (1,date '2055-06-17'), (2,date '2049-06-17')) t(id,born)"}
  run: diff l.csv r.parquet -k id
  exit: 1
  json: {rows: {equal: 1, changed: 1}}
- name: a target that lost its outer quotes
  files:
    l.txt: "1\t\"a\"\n"
    r.parquet: {sql: "from (values (1,'a')) t(id,v)"}
  run: diff l.txt r.parquet -k id --left-header id,v --left-dialect mysql
  exit: 1
  json: {rows: {changed: 1}}
- name: a long separator inside quotes
  files:
    l.csv: "id,v\n1,a~|~b\n2,\"say \"\"hi\"\"\nthen~|~go\"\n"
    r.txt: "id~|~v\r\n1~|~\"a~|~b\"\r\n2~|~\"say \"\"hi\"\"\nthen~|~go\""
  run: diff l.csv r.txt -k id --right-delimiter '~|~'
  exit: 0
  json: {rows: {equal: 2}}
- name: a separator by its octal code
  files:
    l.csv: "id,v\n1,a\n"
    r.txt: "id\u0002v\n1\u0002a\n"
  run: diff l.csv r.txt -k id --right-delimiter '\002'
  exit: 0
  json: {rows: {equal: 1}}
- name: hive's separator is detected
  files:
    l.csv: "id,v\n1,\"a,b\"\n2,\"c,d\"\n"
    r.txt: "1\u0001a,b\n2\u0001c,d\n"
  run: diff l.csv r.txt -k id --right-no-header
  exit: 0
  json: {rows: {equal: 2}}
- name: both of snowflake's words for NULL, and its quotes
  files:
    l.parquet: {sql: "from (values (1,null), (2,null), (3,''), (4,'C:\\')) t(id,v)"}
    r.csv: "1,\\N\n2,\\\\N\n3,\"\"\n4,\"C:\\\"\n"
  run: diff l.parquet r.csv -k id --right-no-header --right-dialect snowflake --right-quote '"'
  exit: 0
  json: {rows: {equal: 4}}
- name: a SQL*Plus spool of two pages
  files:
    l.parquet: {sql: "from (values (1,'Zoë Li',5), (2,'Bo',null), (3,null,7)) t(id,name,n)"}
    r.lst: "\n\tID NAME\t       N\n---------- ------- -----\n\t 1 Zoë Li      5\n\t 2 Bo\n\n\tID NAME\t       N\n---------- ------- -----\n\t 3\t       7\n\n3 rows selected.\n\n"
  run: diff l.parquet r.lst -k id --right-dialect sqlcmd
  exit: 0
  json: {rows: {equal: 3}}
- name: too few names for a header
  files:
    l.csv: "1,a\n"
  run: diff l.csv l.csv --header id
  exit: 2
  stderr_has: ["2 columns", "--left-header gives 1 name"]
- name: a table drawn by psql
  files:
    l.csv: "id,v\n1,a\n"
    r.txt: " id | v\n----+---\n  1 | a\n(1 row)\n"
  run: diff l.csv r.txt -k id
  exit: 2
  stderr_has: ["drawn for the screen", "psql's"]
- name: JSON by columns
  files:
    l.csv: "id,v\n1,a\n"
    r.json: "{\"id\":{\"0\":1},\"v\":{\"0\":\"a\"}}"
  run: diff l.csv r.json -k id
  exit: 2
  stderr_has: ["JSON by columns", "orient=\"records\""]
- name: bytes in two spellings of hex
  files:
    l.csv: "id,b\n1,\\x00ff\n2,\\x01\n"
    r.csv: "id,b\n1,0x00FF\n2,0x02\n"
  run: diff l.csv r.csv -k id --type b=bytes
  exit: 1
  json: {rows: {equal: 1, changed: 1}}
- name: a list as Python prints it
  files:
    l.parquet: {sql: "from (values (1,['a','it''s',null]), (2,['None'])) t(id,tags)"}
    r.csv: "id,tags\n1,\"['a', \"\"it's\"\", None]\"\n2,[None]\n"
  run: diff l.parquet r.csv -k id
  exit: 1
  json: {rows: {equal: 1, changed: 1}}
- name: an omitted member is NULL and no other value
  files:
    l.parquet: {sql: "from (values (1,{'city':'Oslo','zip':'0150'})) t(id,addr)"}
    r.jsonl: "{\"id\":1,\"addr\":{\"city\":\"Oslo\"}}\n"
  run: diff l.parquet r.jsonl -k id
  exit: 1
  json: {rows: {changed: 1}}
- name: canonical MongoDB values, also inside a struct
  files:
    l.parquet: {sql: "from (values (9007199254740993,timestamptz '1969-12-31 23:59:59.5+00',{'n':5})) t(id,seen,item)"}
    r.jsonl: "{\"id\":{\"$numberLong\":\"9007199254740993\"},\"seen\":{\"$date\":{\"$numberLong\":\"-500\"}},\"item\":{\"n\":{\"$numberInt\":\"5\"}}}\n"
  run: diff l.parquet r.jsonl -k id
  exit: 0
  json: {rows: {equal: 1}}
- name: midnight and noon on a twelve-hour clock
  files:
    l.parquet: {sql: "from (values (1,time '00:05'), (2,time '12:05'), (3,time '13:05')) t(id,t)"}
    r.csv: "id,t\n1,12:05 AM\n2,12:05pm\n3,13:05 PM\n"
  run: diff l.parquet r.csv -k id
  exit: 1
  json: {rows: {equal: 2, changed: 1}}
- name: numbers that are padded beside a column of numbers
  files:
    l.parquet: {sql: "from (values (1,1250.50,'a'), (2,-99.90,'b'), (3,7,'c')) t(id,n,s)"}
    r.csv: "id,n,s\n  1,1250.50 ,a\n  2,  -99.90,b \n  3,   8,c\n"
  run: diff l.parquet r.csv -k id
  exit: 1
  json: {rows: {equal: 1, changed: 2}, columns: {n: {changed: 1}, s: {changed: 1}}}
- name: the key names a member of the one object
  files:
    l.json: "{\"order\":1,\"items\":[{\"n\":2},{\"n\":3}]}\n"
    r.json: "{\"order\":1,\"items\":[{\"n\":2},{\"n\":4}]}\n"
  run: diff l.json r.json -k order
  exit: 1
  json: {rows: {equal: 0, changed: 1}}
- name: the other side names the members of the one object
  files:
    l.json: "{\"id\":1,\"items\":[{\"id\":2},{\"id\":3}]}\n"
    r.parquet: {sql: "from (values (1,[{'id':2},{'id':3}])) t(id,items)"}
  run: diff l.json r.parquet -k id
  exit: 0
  json: {rows: {equal: 1}}
- name: the other side names the members of the wrapped rows
  files:
    l.json: "{\"id\":9,\"items\":[{\"id\":2,\"v\":1},{\"id\":3,\"v\":1}]}\n"
    r.csv: "id,v\n2,1\n3,1\n"
  run: diff l.json r.csv -k id
  exit: 0
  json: {rows: {equal: 2}}
- name: values that print alike get a cause
  files:
    l.jsonl: "{\"id\":1,\"v\":{\"n\":1}}\n"
    r.jsonl: "{\"id\":1,\"v\":{\"n\":\"1\"}}\n"
  run: diff l.jsonl r.jsonl -k id
  exit: 1
  json: {columns: {v: {causes: [{cause: type, cells: 1}]}}}
