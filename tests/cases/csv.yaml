# What a CSV file says. Most of these are places where a stock reader silently changes the data.
- name: a quoted CRLF keeps both characters wherever the file is split
  files:
    l.csv: "id,v\r\n1,\"\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\"\r\n22,\"\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\"\r\n"
    r.parquet: {sql: "select id, repeat(chr(13) || chr(10), 9) v from (values (1), (22)) t(id)"}
  run: diff l.csv r.parquet -k id
  exit: 0
  json: {rows: {equal: 2}}
- name: quoted lines that look like rows are no rows
  files: {l.csv: "id,v\n1,\"a\n2,b\n3,c\n4,d\n5,e\n6,f\n7,g\n8,h\n9,i\"\n2,b\n"}
  run: diff l.csv l.csv -k id
  exit: 0
  json: {left: {rows: 2, duplicate_keys: 0}}
- name: a quote inside an unquoted field is a character
  files: {l.csv: "id,v\n1,5\" nail\n2,plain\n3,7\" nail\n", r.csv: "id,v\n1,\"5\"\" nail\"\n2,plain\n3,8\" nail\n"}
  run: diff l.csv r.csv -k id
  exit: 1
  json: {rows: {equal: 2, changed: 1}, samples: [{left: {v: "7\" nail"}, right: {v: "8\" nail"}}]}
- {name: an unclosed quote on both sides, files: {l.csv: "id,v\n1,a\n2,\"b\n3,c\n"}, run: diff l.csv l.csv -k id, exit: 2, stderr_has: ["l.csv:3", quote]}
- {name: a long row, files: {l.csv: "id,v\n1,a\n2,b\n", r.csv: "id,v\n1,a\n2,b,c\n"}, run: diff l.csv r.csv -k id, exit: 2, stderr_has: ["r.csv:3"]}
- {name: line numbers count the lines inside quotes, files: {l.csv: "id,u,v\n1,\"a\nb\nc\",d\n2,e\n3,f,g\n"}, run: diff l.csv l.csv -k id, exit: 2, stderr_has: ["l.csv:5"]}
- {name: line ends and the last one do not matter, files: {l.csv: "id,v\r\n1,a\r\n2,b\r\n", r.csv: "id,v\n1,a\n2,b"}, run: diff l.csv r.csv -k id, exit: 0, json: {rows: {equal: 2}}}
- {name: tabs against commas, files: {l.tsv: "id\tv\n1\ta,b\n", r.csv: "id,v\n1,\"a,b\"\n"}, run: diff l.tsv r.csv -k id, exit: 0, json: {rows: {equal: 1}}}
- {name: blank lines and bare separators are skipped, files: {l.csv: "id,v\n1,a\n\n,\n2,b\n\n", r.csv: "id,v\n1,a\n2,b\n"}, run: diff l.csv r.csv -k id, exit: 0, json: {left: {rows: 2}}}
- {name: a blank line in one column is a null, files: {l.csv: "v\na\n\nb\n", r.csv: "v\na\nb\n"}, run: diff l.csv r.csv, exit: 1, json: {rows: {equal: 2, removed: 1}, samples: [{left: {v: null}}]}}
- {name: words for null are text, files: {l.csv: "id,v\n1,NA\n2,null\n3,\"\"\n", r.csv: "id,v\n1,\n2,\n3,\n"}, run: diff l.csv r.csv -k id, exit: 1, json: {rows: {equal: 1, changed: 2}}}
- {name: hexadecimal is text, files: {l.csv: "id,n\n1,0x1F\n2,5\n3,6\n", r.csv: "id,n\n1,31\n2,5\n3,6\n"}, run: diff l.csv r.csv -k id, exit: 1, json: {rows: {changed: 1}}}
- name: a key spelled two ways repeats
  files: {l.csv: "id,v\n1,a\n1.0,b\n2,c\n"}
  run: diff l.csv l.csv -k id
  exit: 0
  json: {left: {duplicate_keys: 1, duplicate_key_rows: 2}, rows: {equal: 3}}
