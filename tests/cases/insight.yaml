# Allowances, found keys, causes, the profile and `assert`, one plain example of each.
- name: an allowance
  files:
    l.csv: "id,amount\n1,10\n2,20\n3,30\n4,\n"
    r.csv: "id,amount\n1,10\n2,99\n3,30\n4,\n"
  run: diff l.csv r.csv -k id --allow 25%
  exit: 0
  json: {equal: true, allowed: 1, rows: {flagged: 1}}
- name: the key is found
  files: {l.csv: "kind,order_id,v\na,7,1\na,8,1\nb,9,1\n", r.csv: "kind,order_id,v\na,7,1\na,8,2\nb,9,1\n"}
  run: diff l.csv r.csv --key auto
  exit: 1
  json: {key: [order_id], rows: {changed: 1}}
- name: causes
  files:
    l.csv: "id,at,price,name,city,cents\n1,2030-05-01 10:17:03,1.256,Ann,Oslo,12.34\n2,2030-05-02 23:40:59,7.996,Bob,Lima,5.67\n"
    r.csv: "id,at,price,name,city,cents\n1,2030-05-01 15:47:03,1.26,\"Ann  \",,1234\n2,2030-05-03 05:10:59,8.00,\"Bob  \",,567\n"
  run: diff l.csv r.csv -k id
  exit: 1
  json:
    columns:
      at: {causes: [{cause: time_shift, cells: 2}]}
      price: {causes: [{cause: rounding, cells: 2}]}
      name: {causes: [{cause: whitespace, cells: 2}]}
      city: {causes: [{cause: became_null, cells: 2}]}
      cents: {causes: [{cause: scale, cells: 2}]}
- {name: no cause is invented, files: {l.csv: "id,n,s\n1,417,oak\n", r.csv: "id,n,s\n1,932,elm\n"}, run: diff l.csv r.csv -k id, exit: 1, json: {columns: {n: {causes: []}, s: {causes: []}}}}
- name: profile
  files:
    l.csv: "Key,Col1,Col2\nkey1,a,1\nkey2,b,2\nkey3,c,3\nkey4,d,4\nkey5,e,\n"
    r.csv: "Key,Col1,Col2\nkey1,a,1\nkey2,x,2\nkey3,y,4\nkey4,z,5\n"
  run: diff l.csv r.csv -k Key --profile
  exit: 1
  json:
    profile:
      inner:
        count_row_equal: 1
        count_row_not_equal: 3
        count_delta_by_row:
          - {columns: [Col1, Col2], count: 2, by_column: {Col2: {n_not_equal: 2, error: {count: 2, min: "1", max: "1"}}}}
          - {columns: [Col1], count: 1, by_column: {Col2: {n_equal: 1, n_not_equal: 0}}}
        equal_rows: {count: 1, by_column: {Col2: {count: 1, min: "1"}}}
        by_column: {Col1: {n_equal: 1, n_not_equal: 3}, Col2: {n_equal: 2, n_not_equal: 2, left: {max: "4", mean: 2.5}, right: {max: "5"}}}
      outer: {left: {count: 1, by_column: {Col2: {count: 1, nulls: 1}}}, right: {count: 0}}

- name: assert prints the first difference of each column
  files: &abc
    a.parquet: {sql: "select i A, i B, i C from range(10) t(i)"}
    b.parquet: {sql: "select i A, if(i % 2 = 0, i, i + 1) B, if(i % 2 = 0, i + 1, i) C from range(10) t(i)"}
    ac.parquet: {sql: "select i A, if(i % 2 = 0, i + 1, i) C from range(10) t(i)"}
    cba.parquet: {sql: "select i C, i B, i A from range(10) t(i)"}
    short.parquet: {sql: "select i A, i B, i C from range(4) t(i)"}
  run: assert a.parquet b.parquet --max-diffs 10
  exit: 1
  stdout: |
    Column B different from the expected set, first difference at row 1 encountered 1 expected 2
    Column C different from the expected set, first difference at row 0 encountered 0 expected 1
- {name: assert stops at one line by default, files: *abc, run: assert a.parquet b.parquet, exit: 1, stdout: "Column B different from the expected set, first difference at row 1 encountered 1 expected 2\n"}
- {name: assert is silent on equal tables, files: *abc, run: assert a.parquet a.parquet, exit: 0, stdout: ""}
- {name: assert on sizes, files: *abc, run: assert a.parquet short.parquet --max-diffs 5, exit: 1, stdout: "Result table has size 10 vs. expected 4\n"}
- {name: assert ignoring column order, files: *abc, run: assert a.parquet cba.parquet --ignore-column-order, exit: 0, stdout: ""}
- {name: assert stops at the schema, files: *abc, run: assert a.parquet ac.parquet --max-diffs 10, exit: 1, stdout: "Column B not expected\nExpected column C is found but not on expected position (1)\n"}
- name: assert can keep going
  files: *abc
  run: assert a.parquet ac.parquet --max-diffs 10 --keep-going
  exit: 1
  stdout: |
    Column B not expected
    Expected column C is found but not on expected position (1)
    Column C different from the expected set, first difference at row 0 encountered 0 expected 1
- name: assert is exact by default
  files: &floats
    d1.parquet: {sql: "select i + 1.0::double B from range(10) t(i)"}
    d2.parquet: {sql: "select i + 1.00001::double B from range(10) t(i)"}
    f1.parquet: {sql: "select (i + 1.0)::float B from range(10) t(i)"}
    f2.parquet: {sql: "select (i + 1.005)::float B from range(10) t(i)"}
    zero.parquet: {sql: "select 0::double B"}
    tiny.parquet: {sql: "select 1e-300::double B"}
  run: assert d1.parquet d2.parquet
  exit: 1
  stdout_has: [row 0, "1.00001", "(difference ="]
- {name: assert doubles absolutely, files: *floats, run: assert d1.parquet d2.parquet --floating-comparison absolute, exit: 0, stdout: ""}
- {name: assert floats relatively, files: *floats, run: assert f1.parquet f2.parquet --floating-comparison relative, exit: 0, stdout: ""}
- {name: assert floats absolutely, files: *floats, run: assert f1.parquet f2.parquet --floating-comparison absolute, exit: 1, stdout_has: [row 1]}
- {name: assert zero relatively, files: *floats, run: assert zero.parquet tiny.parquet --floating-comparison relative, exit: 1, stdout_has: [row 0]}
- {name: assert types, files: *floats, run: assert d1.parquet f1.parquet, exit: 1, stdout_has: [Expected type of B is]}
- name: a set expression is printed, with the cells that only it made equal
  files:
    l.csv: "id,text,n\n1,abcdef,1\n2,abc,1\n3,abcd,1\n4,xyzxyz,1\n5,,1\n"
    r.parquet: {sql: "from (values (1, 'abc', 1), (2, 'abc', 1), (3, 'ABC', 1), (4, 'q', 1), (5, '', 1)) t(id, text, n)"}
  run: diff l.csv r.parquet -k id --left-set "text=left(text, 3)" --ignore-case
  exit: 1
  json: {rows: {equal: 4, changed: 1}, columns: {text: {tolerated: 2, relaxed_by: "--ignore-case --left-set 'text=left(text, 3)'"}, n: {tolerated: 0}}}
  stdout_has: ["--left-set 'text=left(text, 3)', which alone made 1 cell equal", "1 cell equal only by --ignore-case"]
- name: a set key and a set column without a key are counted too
  files: {l.csv: "id\na\nB\nc\nc\n", r.csv: "id\nA\nB\nC\nC\n"}
  run: diff l.csv r.csv --left-set id=upper(id)
  exit: 0
  stdout_has: [made 3 cells equal]
- name: the counts are broken down by an expression
  files: &days {l.csv: "id,day,v,old\n1,2024-01-05,a,x\n2,2024-01-09,a,x\n3,2024-02-01,a,y\n4,2024-02-01,a,y\n", r.csv: "id,day,v,batch\n1,2024-01-05,b,7\n2,2024-01-09,a,7\n3,2024-02-01,a,8\n5,2024-03-01,a,9\n"}
  run: diff l.csv r.csv -k id --columns v --by month(day)
  exit: 1
  json: {by: {column: month(day), groups: [{value: "3", added: 1}, {value: "1", equal: 1, changed: 1}, {value: "2", equal: 1, removed: 1}]}}
- name: the counts are broken down by a column of the right side alone
  files: *days
  run: diff l.csv r.csv -k id --columns v --by batch
  exit: 1
  json: {by: {groups: [{value: null, removed: 1, equal: 0}, {value: "9", added: 1, equal: 0}, {value: "7", equal: 1, changed: 1}, {value: "8", equal: 1}]}}
- name: the counts are broken down by a masked column of the left side alone
  files: *days
  run: diff l.csv r.csv -k id --columns v --by upper(old) --mask old
  exit: 1
  json: {by: {groups: [{value: "***", added: 1}, {value: "***", equal: 1, changed: 1}, {value: "***", equal: 1, removed: 1}]}}
