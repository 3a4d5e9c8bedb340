# Pairing columns by name.
- {name: column order and case, files: {l.csv: "LotNo,Qty\n1,5\n", r.csv: "qty,lotno\n5,1\n"}, run: diff l.csv r.csv -k LotNo, exit: 0, json: {rows: {equal: 1}}}
- {name: same lines under swapped names, files: {l.csv: "id,a,b\n1,x,y\n", r.csv: "id,b,a\n1,x,y\n"}, run: diff l.csv r.csv -k id, exit: 1, json: {rows: {changed: 1}}}
- name: a one-sided column is a difference
  files: &extra {l.csv: "id,v\n1,a\n", r.csv: "id,v,w\n1,a,b\n"}
  run: diff l.csv r.csv -k id
  exit: 1
  json: {schema: {left_only: [], right_only: [w]}, rows: {equal: 1, flagged: 0}}
- {name: unless it is ignored, files: *extra, run: diff l.csv r.csv -k id --ignore w, exit: 0, json: {equal: true}}
- {name: renamed columns, files: {l.csv: "id,total\n1,5\n", r.csv: "pk,amount\n1,6\n"}, run: diff l.csv r.csv -k id --rename id=pk --rename total=amount, exit: 1, json: {columns: {total: {changed: 1}}}}
- name: no column is left out in silence
  files: {l.csv: "id,v,w,x\n1,a,1,2\n", r.csv: "id,v,w\n1,a,3\n"}
  run: diff l.csv r.csv -k id --columns v
  exit: 0
  json: {notes: [{code: columns_left_out, message: "2 columns not compared: w, x"}]}
