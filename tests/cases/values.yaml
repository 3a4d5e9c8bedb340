# When two values are equal.
- name: integers past the reach of a double
  files: {l.parquet: {sql: "select 1 id, 9007199254740993 n"}, r.parquet: {sql: "select 1 id, 9007199254740992 n"}}
  run: diff l.parquet r.parquet -k id
  exit: 1
  json: {samples: [{left: {n: "9007199254740993"}, right: {n: "9007199254740992"}}]}
- name: digits in text files
  files:
    l.csv: "id,n\n1,5500660077008800990011002\n2,0042\n3,7\n"
    r.csv: "id,n\n1,5500660077008800990011003\n2,42\n3,7\n"
  run: diff l.csv r.csv -k id
  exit: 1
  json: {rows: {changed: 2, equal: 1}}
- name: one number spelled three ways
  files: &spelled {l.csv: "id,n\n1,1.50\n2,6.03\n3,18\n4,6.03\n", r.csv: "id,n\n1,15e-1\n2,6.030\n3,18.00\n4,63\n"}
  run: diff l.csv r.csv -k id
  exit: 1
  json: {rows: {equal: 3, changed: 1}, columns: {n: {respelled: 3}}}
- {name: unless compared as text, files: *spelled, run: diff l.csv r.csv -k id --type n=text, exit: 1, json: {rows: {changed: 4}}}
- name: a late cell that does not fit
  files:
    l.csv: {sql: "select i id, if(i = 299999, 'n/a', i::text) n from range(300000) t(i)"}
    r.csv: {sql: "select i id, if(i = 299999, 'unknown', i::text) n from range(300000) t(i)"}
  run: diff l.csv r.csv -k id
  exit: 1
  json: {rows: {changed: 1, equal: 299999}}
- name: decimal scale
  files: &scale {l.parquet: {sql: "select 1 id, 18.40::decimal(9,2) n"}, r.parquet: {sql: "select 1 id, 18.4::decimal(30,4) n"}}
  run: diff l.parquet r.parquet -k id
  exit: 0
  json: {rows: {equal: 1}, schema: {type_changes: [{column: n}]}}
- {name: strict types, files: *scale, run: diff l.parquet r.parquet -k id --strict-types, exit: 1, json: {equal: false, rows: {equal: 1}}}
- name: float against double against decimal
  files:
    l.parquet: {sql: "select 1 id, 0.1::float a, 0.1::double b, 9007199254740993 c"}
    r.parquet: {sql: "select 1 id, 0.1::double a, 0.10::decimal(5,2) b, 9007199254740992::double c"}
  run: diff l.parquet r.parquet -k id
  exit: 1
  json: {change_sets: [{columns: [c], rows: 1}]}
- name: special floats under a tolerance
  files:
    l.parquet: {sql: "select id, x::double x from (values (1, 'nan'), (2, '2.5'), (3, 'inf'), (4, '-0.0'), (5, 'inf'), (6, null)) t(id, x)"}
    r.parquet: {sql: "select id, x::double x from (values (1, 'nan'), (2, 'nan'), (3, 'inf'), (4, '0.0'), (5, '-inf'), (6, '0.0')) t(id, x)"}
  run: diff l.parquet r.parquet -k id --tolerance 10%
  exit: 1
  json: {columns: {x: {equal: 3, changed: 3, tolerated: 0}}}
- name: null, empty and the word
  files:
    l.parquet: {sql: "from (values (1, null), (2, ''), (3, null)) t(id, v)"}
    r.parquet: {sql: "from (values (1, 'NULL'), (2, null), (3, null)) t(id, v)"}
  run: diff l.parquet r.parquet -k id
  exit: 1
  json: {rows: {changed: 2, equal: 1}}
- name: a file against a typed table
  files:
    l.csv: "id,zip,ok,day,amount,note\n1,00501,TRUE,2029-08-14,0.10,\n2,NA,f,2029-08-15,3,\n"
    r.parquet: {sql: "select id, zip, ok, d::timestamp as day, a::double amount, note from (values (1, '00501', true, '2029-08-14', '0.1', ''), (2, 'NA', false, '2029-08-15', '3', null)) t(id, zip, ok, d, a, note)"}
  run: diff l.csv r.parquet -k id
  exit: 0
  json: {rows: {equal: 2}, schema: {type_changes: []}}
- name: what a migration lost
  files:
    l.csv: "id,zip,big,fine,far\n1,00501,9007199254740993,0.10000000000000001,1e+23\n"
    r.parquet: {sql: "select 1 id, 501 zip, 9007199254740992::double big, 0.1::double fine, 1e23::double far"}
  run: diff l.csv r.parquet -k id
  exit: 1
  json: {change_sets: [{columns: [zip, big]}]}
- name: instants across zones and units
  files:
    l.csv: "id,at\n1,2031-04-09T12:00:00.250+03:00\n2,2031-04-09T07:15:30.456789Z\n3,9999-12-31T00:00:00Z\n"
    r.parquet: {sql: "select id, x::timestamp_ms \"at\" from (values (1, '2031-04-09 09:00:00.250'), (2, '2031-04-09 07:15:30.456'), (3, '9999-12-31')) t(id, x)"}
  run: diff l.csv r.parquet -k id
  exit: 1
  json: {rows: {equal: 2}, samples: [{key: {id: "2"}}]}
- name: nested values
  files:
    l.parquet: {sql: "from (values (1, map {'p': 1, 'q': 2}, [2, 3]), (2, map {'p': 1}, [2, 3])) t(id, m, xs)"}
    r.parquet: {sql: "from (values (1, map {'q': 2, 'p': 1}, [2, 3]), (2, map {'p': 1}, [3, 2])) t(id, m, xs)"}
  run: diff l.parquet r.parquet -k id
  exit: 1
  json: {columns: {m: {changed: 0}, xs: {changed: 1}}}
- name: quoted line breaks and separators
  files: {l.csv: "id,v\n1,\"a\n2,b\"\n3,\"say \"\"hi\"\"\"\n", r.csv: "id,v\n\"3\",\"say \"\"hi\"\"\"\n1,\"a\n2,c\"\n"}
  run: diff l.csv r.csv -k id
  exit: 1
  json: {left: {rows: 2}, rows: {equal: 1, changed: 1}}
