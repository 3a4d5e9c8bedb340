# Repeated, NULL and composite keys; empty and malformed inputs.
- name: repeated keys cancel and are never guessed
  files: &repeats
    l.csv: "first,last,cust\nJohn,Smith,23542\nJohn,Smith,49203\nJane,Doe,43291\nJane,Brown,09312\n"
    r.csv: "first,last,cust\nJane,Brown,09312\nJohn,Smith,49203\nJohn,Smith,11111\nJane,Doe,43291\n"
  run: diff l.csv r.csv -k first,last
  exit: 1
  json: {left: {unique_key_rows: 2, duplicate_key_rows: 2, duplicate_keys: 1}, rows: {equal: 3, changed: 0, removed: 1, added: 1}}
- {name: repeated keys ignored, files: *repeats, run: "diff l.csv r.csv -k first,last --duplicates ignore", exit: 0, json: {rows: {equal: 2, ignored: 4}}}
- {name: an edit under a repeated key is flagged as one, files: *repeats, run: "diff l.csv r.csv -k first,last --only changed", exit: 1, json: {rows: {flagged: 2}}}
- {name: repeated keys refused, files: *repeats, run: "diff l.csv r.csv -k first,last --duplicates error", exit: 2, stderr_has: [Smith]}
- name: a key that repeats on one side only
  files: &lopsided {l.csv: "k,v\nx,10\nx,20\n", r.csv: "k,v\nx,10\n"}
  run: diff l.csv r.csv -k k
  exit: 1
  json: {rows: {equal: 1, removed: 1, changed: 0}, samples: [{status: removed, left: {v: "20"}}]}
- {name: ignoring drops each side's own repeats, files: *lopsided, run: diff l.csv r.csv -k k --duplicates ignore, exit: 1, json: {rows: {ignored: 2, added: 1, equal: 0}}}
- name: identical rows are counted
  files: &copies {l.csv: "k,v\n3,t\n3,t\n3,t\n", r.csv: "k,v\n3,t\n"}
  run: diff l.csv r.csv
  exit: 1
  json: {rows: {equal: 1, removed: 2}}
- {name: as sets they are not, files: *copies, run: diff l.csv r.csv --distinct, exit: 0, json: {rows: {removed: 0}}}
- name: one hot key makes no cross product
  files:
    l.parquet: {sql: "select 1 k, i v from range(200000) t(i)"}
    r.parquet: {sql: "select 1 k, i v from range(1, 200001) t(i)"}
  run: diff l.parquet r.parquet -k k
  exit: 1
  json: {left: {duplicate_key_rows: 200000}, rows: {equal: 199999, removed: 1, added: 1}}
- name: null in a composite key
  files:
    l.parquet: {sql: "from (values (4, null, 'p'), (4, 'k', 'q'), (4, '', 'e')) t(a, b, v)"}
    r.parquet: {sql: "from (values (4, '', 'e'), (4, 'k', 'q'), (4, null, 'P')) t(a, b, v)"}
  run: diff l.parquet r.parquet -k a,b
  exit: 1
  json: {left: {unique_key_rows: 3}, rows: {equal: 2, changed: 1}}
- name: key parts do not run together
  files: {l.csv: "a,b,v\nab,c,1\n", r.csv: "a,b,v\na,bc,1\n"}
  run: diff l.csv r.csv -k a,b
  exit: 1
  json: {rows: {equal: 0, added: 1, removed: 1}}
- name: keys of different number types meet
  files:
    l.parquet: {sql: "select i::int id, 'v' v from range(1, 4) t(i)"}
    r.parquet: {sql: "select i::decimal(20,2) id, 'v' v from range(1, 4) t(i)"}
  run: diff l.parquet r.parquet -k id
  exit: 0
  json: {rows: {equal: 3}, schema: {type_changes: [{column: id}]}}
- name: thirty-digit keys stay apart
  files:
    l.parquet: {sql: "select x::decimal(38,0) id, v from (values ('10000000000000000000000000001', 'a'), ('10000000000000000000000000002', 'b')) t(x, v)"}
    r.csv: "id,v\n10000000000000000000000000002,b\n10000000000000000000000000001,a\n"
  run: diff l.parquet r.csv -k id
  exit: 0
  json: {rows: {equal: 2}, left: {duplicate_key_rows: 0}}
- name: an empty side
  files: {l.csv: "id,v\n1,a\n2,b\n", r.csv: "id,v\n"}
  run: diff l.csv r.csv -k id
  exit: 1
  json: {rows: {removed: 2}, right: {rows: 0}}
- {name: two empty sides, files: {l.csv: "id,v\n", r.csv: "id,v\n"}, run: diff l.csv r.csv -k id, exit: 0, json: {rows: {equal: 0}}}
- {name: a file of no bytes, files: {l.csv: "id,v\n1,a\n", r.csv: ""}, run: diff l.csv r.csv -k id, exit: 2, stderr_has: [r.csv, empty]}
- {name: a short row, files: {l.csv: "k,u,v\n5,a,b\n", r.csv: "k,u,v\n5,a,b\n6,a\n7,a,b\n"}, run: diff l.csv r.csv -k k, exit: 2, stderr_has: ["r.csv:3"]}
- {name: a short row on both sides, files: {l.csv: "k,u,v\n5,a,b\n6,a\n7,a,b\n"}, run: diff l.csv l.csv -k k, exit: 2, stderr_has: ["l.csv:3"]}
- {name: a repeated header, files: {l.csv: "k,qty,qty\n1,5,6\n", r.csv: "k,qty,qty\n1,7,8\n"}, run: diff l.csv r.csv -k k, exit: 2, stderr_has: [qty]}
