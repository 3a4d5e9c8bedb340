# Statuses, ways to pair rows, and the options that choose among them.
- name: three statuses
  files: &statuses
    l.csv: "id,country,pop\n1,Australia,26\n2,United States,335\n3,Uruguay,3\n"
    r.csv: "id,country,pop\n4,Peru,34\n2,USA,335\n1,Australia,26\n"
  run: diff l.csv r.csv -k id
  exit: 1
  json:
    format: 1
    equal: false
    key: [id]
    left: {rows: 3, unique_key_rows: 3, duplicate_key_rows: 0}
    rows: {equal: 1, changed: 1, added: 1, removed: 1, ignored: 0, flagged: 3}
    columns: {country: {equal: 1, changed: 1}, pop: {equal: 2, changed: 0}}
    samples:
      - {status: changed, key: {id: "2"}, changed: [country], left: {country: United States}, right: {country: USA}}
      - {status: removed, key: {id: "3"}, right: null}
      - {status: added, key: {id: "4"}, left: null}
- {name: without a key an edit is a removal and an addition, files: *statuses, run: diff l.csv r.csv, exit: 1, json: {rows: {equal: 1, changed: 0, added: 2, removed: 2}}}
- {name: only some statuses fail, files: *statuses, run: "diff l.csv r.csv -k id --only removed,changed", exit: 1, json: {rows: {added: 1, flagged: 2}}}
- {name: no flagged status is a pass, files: *statuses, run: diff l.csv r.csv -k id --ignore country --only changed, exit: 0, json: {equal: true, rows: {added: 1, flagged: 0}}}
- {name: an empty status list is refused, files: *statuses, run: "diff l.csv r.csv -k id --only ''", exit: 2, stderr_has: [--only, added]}
- {name: a check that could never fail is refused, files: *statuses, run: diff l.csv r.csv --only changed, exit: 2, stderr_has: [key]}
- {name: by position, files: *statuses, run: diff l.csv r.csv --by-position, exit: 1, json: {rows: {equal: 0, changed: 3, added: 0, removed: 0}}}
- {name: a mistyped key gets a suggestion, files: *statuses, run: diff l.csv r.csv -k contry, exit: 2, stderr_has: [contry, country]}
- {name: a missing file, files: *statuses, run: diff l.csv gone.csv -k id, exit: 2, stderr_has: [gone.csv, no such file]}
- {name: a tolerance needs pairs, files: *statuses, run: diff l.csv r.csv --tolerance 1, exit: 2, stderr_has: [key]}
- {name: a tolerance that fits no column, files: *statuses, run: diff l.csv r.csv -k id --tolerance 2s, exit: 2, stderr_has: [tolerance, column]}
- name: passthrough is shown and never compared
  files: {l.csv: "id,v,who\n1,a,Ann\n2,b,Bob\n", r.csv: "id,v,who\n1,a,Anne\n2,c,Rob\n"}
  run: diff l.csv r.csv -k id --passthrough who
  exit: 1
  json: {rows: {equal: 1, changed: 1}, samples: [{changed: [v], left: {who: Bob}, right: {who: Rob}}]}
- name: columns that change together
  files: {l.csv: "Key,Col1,Col2\nkey1,a,1\nkey2,b,2\nkey3,c,3\nkey4,d,4\n", r.csv: "Key,Col1,Col2\nkey1,a,1\nkey2,x,2\nkey3,y,4\nkey4,z,5\n"}
  run: diff l.csv r.csv -k Key
  exit: 1
  json: {rows: {equal: 1, changed: 3}, change_sets: [{columns: [Col1, Col2], rows: 2}, {columns: [Col1], rows: 1}]}
