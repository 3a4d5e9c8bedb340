# Tolerances and text relaxations.
- name: absolute tolerance includes its boundary
  files: {l.csv: "id,v\n1,100\n2,100\n3,100\n4,100\n", r.csv: "id,v\n1,150\n2,90\n3,155\n4,49\n"}
  run: diff l.csv r.csv -k id --tolerance 50
  exit: 1
  json: {columns: {v: {equal: 2, tolerated: 2, changed: 2}}, samples: [{key: {id: "3"}}, {key: {id: "4"}}]}
- name: a percentage is of the left value
  files:
    l.parquet: {sql: "select id, v::double v from (values (1, 120), (2, 150), (3, 200), (4, 160), (5, 180)) t(id, v)"}
    r.parquet: {sql: "select id, v::double v from (values (1, 132), (2, 135), (3, 180), (4, 150), (5, 200)) t(id, v)"}
  run: diff l.parquet r.parquet -k id --tolerance 10%
  exit: 1
  json: {columns: {v: {tolerated: 4}}, samples: [{key: {id: "5"}}]}
- name: the boundary is decimal for doubles too
  files: {l.parquet: {sql: "select 1 id, 1.0::double v"}, r.parquet: {sql: "select 1 id, 1.1::double v"}}
  run: diff l.parquet r.parquet -k id --tolerance 0.1
  exit: 0
  json: {columns: {v: {tolerated: 1}}}
- name: a column's tolerance wins
  files: {l.csv: "id,a,b\n1,10,10\n", r.csv: "id,a,b\n1,11,11\n"}
  run: diff l.csv r.csv -k id --tolerance b=0.5 --tolerance 5
  exit: 1
  json: {change_sets: [{columns: [b]}]}
- name: time tolerances
  files:
    l.csv: "id,t,d\n1,2030-01-01 00:00:00.500,2030-01-05\n2,2030-01-01 00:00:01.000,2030-01-05\n"
    r.csv: "id,t,d\n1,2030-01-01 00:00:00.520,2030-01-07\n2,2030-01-01 00:00:01.040,2030-01-06\n"
  run: diff l.csv r.csv -k id --tolerance t=25ms --tolerance d=1d
  exit: 1
  json: {samples: [{key: {id: "1"}, changed: [d]}, {key: {id: "2"}, changed: [t]}]}
- name: an equals sign in the name of a tolerance may be escaped or not
  files: {l.csv: "id,a=b,c=d,e=f=g\n1,1,1,1\n", r.csv: "id,a=b,c=d,e=f=g\n1,2,3,4\n"}
  run: diff l.csv r.csv -k id --tolerance 'a\=b=1' --tolerance c=d=2 --tolerance 'e=f\=g=3'
  exit: 0
  json: {columns: {a=b: {tolerated: 1}, c=d: {tolerated: 1}, e=f=g: {tolerated: 1}}}
- name: whitespace
  files: &names {l.csv: "id,v\n1,Beth\n2,Ana\n3,a b\n4,a b\n5,Australia\n", r.csv: "id,v\n1,\" Beth \"\n2,\" Anna \"\n3,a  \t b\n4,ab\n5,australia\n"}
  run: diff l.csv r.csv -k id --ignore-whitespace
  exit: 1
  json: {columns: {v: {tolerated: 2, changed: 3}}}
- {name: text is strict by default, files: *names, run: diff l.csv r.csv -k id, exit: 1, json: {rows: {changed: 5}}}
- {name: case folding is Unicode's, files: {l.csv: "id,v\n1,ÉCOLE\n", r.csv: "id,v\n1,école\n"}, run: diff l.csv r.csv -k id --ignore-case, exit: 0, json: {columns: {v: {tolerated: 1}}}}
