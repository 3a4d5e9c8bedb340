# Why cells changed, and the hints about keys and names. A column named near_… just misses a cause, and must get none.
- name: nulls
  files:
    l.csv: "id,emptied,filled,lost,gained\n1,\"\",,7,\n2,a,a,8,8\n"
    r.csv: "id,emptied,filled,lost,gained\n1,,\"\",,7\n2,a,a,8,8\n"
  run: diff l.csv r.csv -k id --quoted-empty-is-text
  exit: 1
  json:
    columns:
      emptied: {causes: [{cause: null_vs_empty, cells: 1}]}
      filled: {causes: [{cause: null_vs_empty, cells: 1}]}
      lost: {causes: [{cause: became_null, cells: 1, flag: null}]}
      gained: {causes: [{cause: was_null, cells: 1, flag: null}]}
- name: typed nulls
  files:
    l.parquet: {sql: "select 1 id, '' word, ''::blob bytes, ' ' blank, 0 zero, []::int[] list, null::date due"}
    r.parquet: {sql: "select 1 id, null::text word, null::blob bytes, null::text blank, null::int zero, null::int[] list, date '2024-01-01' due"}
  run: &typed diff l.parquet r.parquet -k id
  exit: 1
  json:
    columns:
      word: {causes: [{cause: null_vs_empty}]}
      bytes: {causes: [{cause: null_vs_empty}]}
      blank: {causes: [{cause: became_null}]}
      zero: {causes: [{cause: became_null}]}
      list: {causes: [{cause: became_null}]}
      due: {causes: [{cause: was_null}]}

- name: white space
  files:
    l.csv: "id,ends,inner,tab,no_break,near_joined,near_and_case\n1,Ann,a b,a b,a b,a b,Ann\n"
    r.csv: "id,ends,inner,tab,no_break,near_joined,near_and_case\n1,\" Ann \",a   b,a\tb,a\u00a0b,ab,\"ANN \"\n"
  run: &untyped diff l.csv r.csv -k id
  exit: 1
  json:
    columns:
      ends: {causes: [{cause: whitespace, cells: 1, flag: --ignore-whitespace=ends}]}
      inner: {causes: [{cause: whitespace}]}
      tab: {causes: [{cause: whitespace}]}
      no_break: {causes: [{cause: whitespace}]}
      near_joined: &none {changed: 1, causes: []}
      near_and_case: *none
- name: case, Unicode form and encoding
  files:
    l.csv: "id,ascii,folded,form,garbled,repaired,near_accent,near_ligature,near_garbled\n1,Oslo,Straße,caf\u00e9,Zoë’s,MÃ¼ller,café,x²,café\n"
    r.csv: "id,ascii,folded,form,garbled,repaired,near_accent,near_ligature,near_garbled\n1,OSLO,STRASSE,cafe\u0301,ZoÃ«â€™s,Müller,cafe,x2,cafÃ¨\n"
  run: *untyped
  exit: 1
  json:
    columns:
      ascii: {causes: [{cause: case, flag: --ignore-case=ascii}]}
      folded: {causes: [{cause: case}]}
      form: {causes: [{cause: unicode_form, flag: --ignore-unicode-form=form}]}
      garbled: {causes: [{cause: encoding, flag: null}]}
      repaired: {causes: [{cause: encoding}]}
      near_accent: *none
      near_ligature: *none
      near_garbled: *none
- name: leading zeros and cut text
  files:
    l.csv: "id,lost,added,cut,near_other_digits,near_letters,near_start_cut\n1,007,42,Zoë Müller,007,0A7,Alexandria\n"
    r.csv: "id,lost,added,cut,near_other_digits,near_letters,near_start_cut\n1,7,00042,Zoë M,8,A7,andria\n"
  run: *untyped
  exit: 1
  json:
    columns:
      lost: {causes: [{cause: leading_zeros}]}
      added: {causes: [{cause: leading_zeros}]}
      cut: {causes: [{cause: truncation, message: cut off after 5 characters}]}
      near_other_digits: *none
      near_letters: *none
      near_start_cut: *none
- name: typed text
  files:
    l.parquet: {sql: "select 1 id, 'Ann' padded, 'Oslo' upper, 'caf\u00e9' form, 'café' garbled, '007' zeros, 'Alexandria' cut, 'oak' near_other"}
    r.parquet: {sql: "select 1 id, 'Ann ' padded, 'OSLO' upper, 'cafe\u0301' form, 'cafÃ©' garbled, '7' zeros, 'Alexa' cut, 'oat' near_other"}
  run: *typed
  exit: 1
  json:
    columns:
      padded: {causes: [{cause: whitespace}]}
      upper: {causes: [{cause: case}]}
      form: {causes: [{cause: unicode_form}]}
      garbled: {causes: [{cause: encoding}]}
      zeros: {causes: [{cause: leading_zeros}]}
      cut: {causes: [{cause: truncation}]}
      near_other: *none
- name: text against other types
  files:
    l.csv: "id,zeros,number,due,price,near_word\n1,007,\"12 \",\"2024-01-01 \",1.256,seven\n"
    r.parquet: {sql: "select 1 id, 7 zeros, 12 number, date '2024-01-01' due, 1.26 price, 7 near_word"}
  run: diff l.csv r.parquet -k id
  exit: 1
  json:
    columns:
      zeros: {causes: [{cause: leading_zeros}]}
      number: {changed: 0}
      due: {causes: [{cause: whitespace}]}
      price: {causes: [{cause: rounding}]}
      near_word: *none

- name: float noise
  files:
    l.csv: "id,summed,widened,near_ten_digits\n1,0.3,0.1,0.3000000001\n"
    r.csv: "id,summed,widened,near_ten_digits\n1,0.30000000000000004,0.10000000149011612,0.3000000002\n"
  run: *untyped
  exit: 1
  json: &noise
    columns:
      summed: {causes: [{cause: float_noise}]}
      widened: {causes: [{cause: float_noise}]}
      near_ten_digits: *none
- name: typed float noise
  files:
    l.parquet: {sql: "select 1 id, 0.3::double summed, 0.1::float widened, 0.3000000001::double near_ten_digits"}
    r.parquet: {sql: "select 1 id, 0.1::double + 0.2::double summed, 0.1::float::double widened, 0.3000000002::double near_ten_digits"}
  run: *typed
  exit: 1
  json: *noise
- name: long integers are float noise only if one of them is a float's value
  files:
    l.parquet: {sql: "select 1 id, 9007199254740993 through_double, 1234567890123456789 near_next_id"}
    r.parquet: {sql: "select 1 id, 9007199254740992 through_double, 1234567890123456791 near_next_id"}
  run: *typed
  exit: 1
  json: {columns: {through_double: {causes: [{cause: float_noise}]}, near_next_id: *none}}
- name: rounding and truncation
  files:
    l.csv: "id,half_up,half_even,whole,finer,cut,negative,near_one_off,near_same_places\n1,1.245,1.245,2.6,1.26,1.259,-1.259,1.254,1.25\n"
    r.csv: "id,half_up,half_even,whole,finer,cut,negative,near_one_off,near_same_places\n1,1.25,1.24,3,1.256,1.25,-1.25,1.26,1.26\n"
  run: *untyped
  exit: 1
  json: &rounded
    columns:
      half_up: {causes: [{cause: rounding, message: rounded to 2 places, flag: --tolerance half_up=0.005}]}
      half_even: {causes: [{cause: rounding}]}
      whole: {causes: [{cause: rounding, message: rounded to whole numbers}]}
      finer: {causes: [{cause: rounding}]}
      cut: {causes: [{cause: truncation, message: cut off after 2 places}]}
      negative: {causes: [{cause: truncation}]}
      near_one_off: *none
      near_same_places: *none
- name: typed rounding and truncation
  files:
    l.parquet: {sql: "select 1 id, 1.245 half_up, 1.245::double half_even, 2.6 whole, 1.26::float finer, 1.259 cut, -1.259::double negative, 1.254 near_one_off, 1.25 near_same_places"}
    r.parquet: {sql: "select 1 id, 1.250 half_up, 1.24::double half_even, 3 whole, 1.256::double finer, 1.25 cut, -1.25::double negative, 1.26 near_one_off, 1.26 near_same_places"}
  run: *typed
  exit: 1
  json: *rounded
- name: sign and scale
  files:
    l.csv: "id,flipped,cents,grams,near_flipped,near_doubled,near_both,near_zero\n1,12.5,12.34,4500,12.5,21,12,0\n"
    r.csv: "id,flipped,cents,grams,near_flipped,near_doubled,near_both,near_zero\n1,-12.5,1234,4.5,-12.6,42,-1200,100\n"
  run: *untyped
  exit: 1
  json: &scaled
    columns:
      flipped: {causes: [{cause: sign}]}
      cents: {causes: [{cause: scale, message: 100 times larger}]}
      grams: {causes: [{cause: scale, message: 1000 times smaller}]}
      near_flipped: *none
      near_doubled: *none
      near_both: *none
      near_zero: *none
- name: typed sign and scale
  files:
    l.parquet: {sql: "select 1 id, 12.5::double flipped, 12.34 cents, 4500 grams, 12.5 near_flipped, 21 near_doubled, 12 near_both, 0 near_zero"}
    r.parquet: {sql: "select 1 id, -12.5::double flipped, 1234 cents, 4.5::double grams, -12.6 near_flipped, 42 near_doubled, -1200 near_both, 100 near_zero"}
  run: *typed
  exit: 1
  json: *scaled

- name: time precision
  files:
    l.csv: "id,millis,seconds,minutes,days,near_second_off\n1,2024-01-01 10:17:03.123456,2024-01-01 10:17:03.6,2024-01-01 10:17:03,2024-01-01 10:17:03,2024-01-01 10:17:03.2\n"
    r.csv: "id,millis,seconds,minutes,days,near_second_off\n1,2024-01-01 10:17:03.123,2024-01-01 10:17:04,2024-01-01 10:17:00,2024-01-01,2024-01-01 10:17:04\n"
  run: *untyped
  exit: 1
  json: &coarser
    columns:
      millis: {causes: [{cause: time_precision, message: precision reduced to milliseconds}]}
      seconds: {causes: [{cause: time_precision, message: fractions of a second were lost}]}
      minutes: {causes: [{cause: time_precision, message: cut to whole minutes}]}
      days: {causes: [{cause: time_precision, message: the time of day was dropped}]}
      near_second_off: *none
- name: typed time precision
  files:
    l.parquet: {sql: "select 1 id, timestamp '2024-01-01 10:17:03.123456' millis, time '10:17:03.6' \"seconds\", timestamp '1960-01-01 10:17:03' \"minutes\", timestamp '2024-01-01 10:17:03' \"days\", timestamp '2024-01-01 10:17:03.2' near_second_off"}
    r.parquet: {sql: "select 1 id, '2024-01-01 10:17:03.123'::timestamp_ms millis, time '10:17:03' \"seconds\", timestamp '1960-01-01 10:17:00' \"minutes\", date '2024-01-01' \"days\", timestamp '2024-01-01 10:17:04' near_second_off"}
  run: *typed
  exit: 1
  json: *coarser
- name: time shifts
  files:
    l.csv: "id,nepal,west,widest,near_too_wide,near_ten_minutes,near_a_second_more\n1,2024-01-01 10:17:03,2024-01-01 10:17:03,2024-01-01 10:17:03,2024-01-01 10:17:03,2024-01-01 10:17:03,2024-01-01 10:17:03\n"
    r.csv: "id,nepal,west,widest,near_too_wide,near_ten_minutes,near_a_second_more\n1,2024-01-01 16:02:03,2024-01-01 02:17:03,2024-01-02 00:17:03,2024-01-02 00:32:03,2024-01-01 10:27:03,2024-01-01 11:17:04\n"
  run: *untyped
  exit: 1
  json: &shifted
    columns:
      nepal: {causes: [{cause: time_shift, message: "5 h 45 min later: a time zone?", flag: "--right-timezone=+05:45"}]}
      west: {causes: [{cause: time_shift, message: "8 h earlier: a time zone?"}]}
      widest: {causes: [{cause: time_shift, message: "14 h later: a time zone?"}]}
      near_too_wide: *none
      near_ten_minutes: *none
      near_a_second_more: *none
- name: typed time shifts
  files:
    l.parquet: {sql: "select 1 id, t nepal, t west, t widest, t near_too_wide, t near_ten_minutes, t near_a_second_more from (select timestamp '2024-01-01 10:17:03' t)"}
    r.parquet: {sql: "select 1 id, t + to_minutes(345) nepal, t - to_hours(8) west, t + to_hours(14) widest, t + to_minutes(855) near_too_wide, t + to_minutes(10) near_ten_minutes, t + to_seconds(3601) near_a_second_more from (select timestamp '2024-01-01 10:17:03' t)"}
  run: *typed
  exit: 1
  json: *shifted
- name: no flag moves timestamps that name their zone
  files:
    l.parquet: {sql: "select 1 id, timestamptz '2024-01-01 10:17:03Z' seen"}
    r.parquet: {sql: "select 1 id, timestamptz '2024-01-01 12:17:03Z' seen"}
  run: *typed
  exit: 1
  json: {columns: {seen: {causes: [{cause: time_shift, flag: null}]}}}
- name: day and month swapped
  files:
    l.csv: "id,due,seen,near_other_year,near_other_time,near_next_day\n1,2024-03-04,2024-12-01 10:17:03,2024-03-04,2024-03-04 10:17:03,2024-03-04\n"
    r.csv: "id,due,seen,near_other_year,near_other_time,near_next_day\n1,2024-04-03,2024-01-12 10:17:03,2025-04-03,2024-04-03 10:17:04,2024-03-05\n"
  run: *untyped
  exit: 1
  json: &swapped
    columns:
      due: {causes: [{cause: day_month_swap, flag: null}]}
      seen: {causes: [{cause: day_month_swap}]}
      near_other_year: *none
      near_other_time: *none
      near_next_day: *none
- name: typed day and month swapped
  files:
    l.parquet: {sql: "select 1 id, date '2024-03-04' due, timestamp '2024-12-01 10:17:03' seen, date '2024-03-04' near_other_year, timestamp '2024-03-04 10:17:03' near_other_time, date '2024-03-04' near_next_day"}
    r.parquet: {sql: "select 1 id, date '2024-04-03' due, timestamp '2024-01-12 10:17:03' seen, date '2025-04-03' near_other_year, timestamp '2024-04-03 10:17:04' near_other_time, date '2024-03-05' near_next_day"}
  run: *typed
  exit: 1
  json: *swapped

- name: causes come commonest first, and leave out what they cannot explain
  files: &mixed
    l.csv: "id,v\n1,oak\n2,elm\n3,ash\n4,fir\n5,yew\n6,box\n7,bay\n8,lime\n"
    r.csv: "id,v\n1,OAK\n2,ELM\n3,ASH\n4,\"fir \"\n5,\"yew \"\n6,\n7,pine\n8,lime\n"
  run: *untyped
  exit: 1
  json: {columns: {v: {changed: 7, causes: [{cause: case, cells: 3}, {cause: whitespace, cells: 2}, {cause: became_null, cells: 1}]}}}
- name: a tolerated cell has no cause
  files: *mixed
  run: diff l.csv r.csv -k id --ignore-case
  exit: 1
  json: {columns: {v: {changed: 4, tolerated: 3, causes: [{cause: whitespace, cells: 2}, {cause: became_null, cells: 1}]}}}
- {name: the report puts causes in words with their flags, files: *mixed, run: *untyped, exit: 1, stdout_has: ["3 of them: only letter case differs", --ignore-case=v]}
- name: of several amounts the commonest is named
  files: {l.csv: "id,v\n1,5\n2,6\n3,7\n", r.csv: "id,v\n1,500\n2,6000\n3,700\n"}
  run: *untyped
  exit: 1
  json: {columns: {v: {causes: [{cause: scale, cells: 3, message: most often 100 times larger}]}}}

- name: paths in nested values
  files:
    l.parquet: {sql: "select 1 id, {geo: {lat: 1.256, lon: 2}} place, [{sku: 'a', n: 1}, {sku: 'b', n: 2}] items, map {'k': 1, 'm': 2} tags, [1, 2] near_longer"}
    r.parquet: {sql: "select 1 id, {geo: {lat: 1.26, lon: 2}} place, [{sku: 'a', n: 1}, {sku: 'B', n: 2}] items, map {'m': -2, 'k': 1} tags, [1, 2, 3] near_longer"}
  run: *typed
  exit: 1
  json:
    columns:
      place: {paths: [{path: geo.lat, cells: 1, estimated: false}], causes: [{cause: rounding}]}
      items: {paths: [{path: "[].sku"}], causes: [{cause: case}]}
      tags: {paths: [{path: m}], causes: [{cause: sign, flag: null}]}
      near_longer: {changed: 1, paths: [], causes: []}
- name: paths in JSON text
  files: &documents
    l.csv: |
      id,doc
      1,"{""a"":1,""items"":[{""price"":1.256}]}"
      2,"{""a"":1,""items"":[{""price"":2},{""price"":7.996}]}"
      3,"{""a"":1,""gone"":true}"
      4,"{""a"":1,""b"":2}"
    r.csv: |
      id,doc
      1,"{""items"":[{""price"":1.26}],""a"":1}"
      2,"{""a"":1,""items"":[{""price"":2},{""price"":8.00}]}"
      3,"{""a"":1}"
      4,"{""b"": 2, ""a"": 1.0}"
  run: diff l.csv r.csv -k id --type doc=json
  exit: 1
  json: {columns: {doc: {changed: 3, paths: [{path: "items[].price", cells: 2}, {path: gone, cells: 1}], causes: [{cause: rounding, cells: 2}]}}}
- {name: the report names the path, files: *documents, run: diff l.csv r.csv -k id --type doc=json, exit: 1, stdout_has: ["items[].price"]}
- name: the path passes over a tolerated leaf
  files:
    l.parquet: {sql: "select 1 id, {a: 1.0, b: 'oak'} v"}
    r.parquet: {sql: "select 1 id, {a: 1.1, b: 'elm'} v"}
  run: diff l.parquet r.parquet -k id --tolerance v=0.1
  exit: 1
  json: {columns: {v: {paths: [{path: b}], causes: []}}}

- name: the commonest changes
  files: &recoded
    l.csv: "id,v\n1,open\n2,open\n3,open\n4,shut\n5,shut\n6,lost\n7,open\n"
    r.csv: "id,v\n1,A\n2,A\n3,A\n4,B\n5,B\n6,\n7,open\n"
  run: *untyped
  exit: 1
  json:
    columns:
      v:
        commonest_changes:
          - {left: open, right: A, cells: 3, estimated: false}
          - {left: shut, right: B, cells: 2}
          - {left: lost, right: null, cells: 1}
- {name: the report shows the commonest changes, files: *recoded, run: diff l.csv r.csv -k id --samples 0, exit: 1, stdout_has: ['"open" → "A"', '"shut" → "B"']}
- name: among many changes the commonest is an estimate, and the same in every mode
  files:
    l.parquet: {sql: "select i id, if(i % 2 = 0, 'open', 'a' || i) v from range(1200) t(i)"}
    r.parquet: {sql: "select i id, if(i % 2 = 0, 'A', 'b' || i) v from range(1200) t(i)"}
  run: *typed
  exit: 1
  json: {columns: {v: {changed: 1200, commonest_changes: [{left: open, right: A, estimated: true}]}}}

- name: a rename is guessed from the values
  files: {l.csv: "id,total,colour\n1,15,red\n2,27,blue\n", r.csv: "id,size,amount\n1,S,15\n2,M,27\n"}
  run: *untyped
  exit: 1
  json: {notes: [{code: possible_rename, message: '"total" may have been renamed "amount"; to compare them, add --rename total=amount'}]}
- name: a rename is guessed from the names
  files: {l.csv: "id,Unit Price\n1,15\n", r.csv: "id,unit_price\n1,99\n"}
  run: *untyped
  exit: 1
  stdout_has: ["--rename 'Unit Price=unit_price'"]
- name: unlike columns are no rename
  files: {l.csv: "id,total\n1,15\n2,27\n", r.csv: "id,colour\n1,red\n2,blue\n"}
  run: *untyped
  exit: 1
  json: {notes: []}

- name: a keyless run suggests a key
  files: &orders
    l.csv: "name,order_id,v\nann,7,1\nbob,8,1\ncy,9,1\n"
    r.csv: "name,order_id,v\nann,7,1\nbob,8,2\ncy,9,1\n"
  run: diff l.csv r.csv
  exit: 1
  json: {key: [], notes: [{code: key_suggested, message: "to see which columns changed, pair the rows with --key order_id"}]}
- {name: equal tables need no suggestion, files: *orders, run: diff l.csv l.csv, exit: 0, json: {notes: []}}
- {name: auto prefers a name like a key's and says what it chose, files: *orders, run: diff l.csv r.csv -k auto, exit: 1, json: {key: [order_id], notes: [{code: key_found}]}}
- {name: auto passes over an ignored column, files: *orders, run: diff l.csv r.csv -k auto --ignore order_id, exit: 1, json: {key: [name], rows: {changed: 1}}}
- name: auto finds two columns, and no measurement
  files: &lines
    l.csv: "price,order_id,line\n1.5,1,1\n2.5,1,2\n3.5,2,1\n4.5,2,2\n"
    r.csv: "price,order_id,line\n1.5,1,1\n2.5,1,2\n3.5,2,1\n9.5,2,2\n"
  run: diff l.csv r.csv -k auto
  exit: 1
  json: {key: [order_id, line], rows: {equal: 3, changed: 1}}
- {name: a suggested key may have two columns, files: *lines, run: diff l.csv r.csv, exit: 1, stdout_has: ["--key order_id,line"]}
- name: auto finds three columns
  files: {t.parquet: {sql: "select i % 2 a, i // 2 % 2 b, i // 4 c, 0 v from range(8) t(i)"}}
  run: diff t.parquet t.parquet -k auto
  exit: 0
  json: {key: [a, b, c]}
- name: auto keeps a key that repeats on one side only, and counts the repeats
  files: {l.csv: "id,v\n1,a\n2,a\n", r.csv: "id,v\n1,a\n2,a\n2,a\n"}
  run: diff l.csv r.csv -k auto
  exit: 1
  json: {key: [id], right: {duplicate_keys: 1}, rows: {equal: 2, added: 1}}
- name: auto sees a repeat far from the start
  files: {t.csv: {sql: "select least(i, 8998) id, 'item-' || i sku from range(9000) t(i)"}}
  run: diff t.csv t.csv -k auto
  exit: 0
  json: {key: [sku]}
- name: auto finds none
  files: &repeats {l.csv: "a,b\n1,x\n1,x\n2,y\n", r.csv: "a,b\n1,x\n1,x\n3,y\n"}
  run: diff l.csv r.csv -k auto
  exit: 2
  stderr_has: [--key auto, --key COLS]
- {name: no key is suggested where none is in sight, files: *repeats, run: diff l.csv r.csv, exit: 1, json: {notes: []}}
- name: a column named auto is that column
  files: {t.csv: "id,auto\n1,vw\n2,kia\n"}
  run: diff t.csv t.csv -k auto
  exit: 0
  json: {key: [auto], notes: []}
