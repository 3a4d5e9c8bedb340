"""JSON Lines and JSON arrays."""

import datetime
import json
import math
from decimal import Decimal
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness.binary import Tieout, assert_refused
from harness.modes import every_mode
from harness.report import changed_ids, diff, notes_of, rows_as_read, types_of
from harness.suites import run_suite, verdicts, write_suite

ROWS = [
    {"id": 1, "name": 'Zoë "}{" \\', "amount": 1250.5, "tags": ["a]", {"b": None}]},
    {"id": 2, "name": "two\nlines 😀", "amount": -0.001, "tags": []},
    {"id": 3, "name": "", "amount": None, "tags": {"x": {"y": [1, 2]}}},
]
LINES = [json.dumps(row, ensure_ascii=False) for row in ROWS]
AS_READ = [
    {"id": "1", "name": 'Zoë "}{" \\', "amount": "1250.5", "tags": '["a]",{"b":null}]'},
    {"id": "2", "name": "two\nlines 😀", "amount": "-0.001", "tags": "[]"},
    {"id": "3", "name": "", "amount": None, "tags": '{"x":{"y":[1,2]}}'},
]
LAYOUTS = {
    "lines": "\n".join(LINES) + "\n",
    "as Windows saves them": "\ufeff" + "\r\n\r\n".join(LINES),
    "escaped": "\n".join(json.dumps(row) for row in ROWS),
    "concatenated": "".join(LINES),
    "a row a line, commas first": "[" + "\n,".join(LINES) + "\n]",
    "as many lines as rows": LINES[0] + LINES[1].replace(", ", ",\n", 1) + "\n" + LINES[2],
    "pretty objects": "\n".join(json.dumps(row, indent="\t") for row in ROWS),
    "array": json.dumps(ROWS, separators=(",", ":")),
    "pretty array": "\ufeff\n " + json.dumps(ROWS, indent=2) + "\n\n",
    "wrapped": json.dumps({"meta": {"pages": [1]}, "data": ROWS, "errors": []}, indent=1),
}


def write_column(tieout: Tieout, name: str, values: list[str]) -> None:
    tieout.write(name, "".join(f'{{"id":{i},"v":{value}}}\n' for i, value in enumerate(values)))


def compare_columns(tieout: Tieout, left: list[str], right: list[str], *flags: str) -> dict:
    write_column(tieout, "l.jsonl", left)
    write_column(tieout, "r.jsonl", right)
    return diff(tieout, "l.jsonl", "r.jsonl", "-k", "id", "--samples", "1000", *flags)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("tuning", ["", "split_size=1,batch_rows=1", "split_size=100"])
def test_every_layout_gives_the_same_rows(tieout: Tieout, layout: str, tuning: str) -> None:
    tieout.write("t.json", LAYOUTS[layout])
    assert rows_as_read(tieout, "t.json", tuning=tuning) == AS_READ


def test_a_wrapper_is_noted_with_what_it_leaves_out(tieout: Tieout) -> None:
    tieout.write("t.json", LAYOUTS["wrapped"])
    note = notes_of(diff(tieout, "t.json", "t.json"))["json_wrapper"]
    assert '"data" and skipped 2 other members: "meta", "errors"' in note


def test_a_wrapper_may_be_larger_than_one_read(tieout: Tieout) -> None:
    # With one shift or the other, every read of the file ends in the middle of an escape.
    for shift in ("", " "):
        tieout.write("t.json", shift + json.dumps({"rows": [{"v": '"' * 100_000 + "]"}, {"v": "b"}], "n": 2}))
        assert diff(tieout, "t.json", "t.json")["left"]["rows"] == 2


@pytest.mark.parametrize(
    ("name", "text", "rows"),
    [
        ("t.jsonl", '{"id":1,"items":[{"a":1},{"a":2}]}', 1),
        ("t.json", '{"id":1,"items":[1,2]}', 1),
        ("t.json", '{"id":1,"items":[{"a":1}],"more":[{"a":2}]}', 1),
        ("t.json", '{"id":1,"items":[{"a":1}]}\n{"id":2,"items":[]}', 2),
    ],
)
def test_a_row_that_holds_an_array_is_no_wrapper(tieout: Tieout, name: str, text: str, rows: int) -> None:
    tieout.write(name, text)
    assert [row["id"] for row in rows_as_read(tieout, name)] == ["1", "2"][:rows]


def test_members_come_in_any_order_and_on_any_line(tieout: Tieout) -> None:
    tieout.write("t.jsonl", '{"b":1,"a":""}\n{}\n{"a":null,"\\u0062":2}\n{"late":"x","":true}\n')
    assert [list(row.items()) for row in rows_as_read(tieout, "t.jsonl", tuning="split_size=16")] == [
        list(zip(["b", "a", "late", ""], row, strict=True))
        for row in [("1", "", None, None), (None,) * 4, ("2", None, None, None), (None, None, "x", "true")]
    ]


def test_empty_text_is_not_null(tieout: Tieout) -> None:
    assert changed_ids(compare_columns(tieout, ['""', "null", '""'], ["null", "null", '""'])) == [0]


def test_numbers_keep_all_their_digits(tieout: Tieout) -> None:
    pairs = [
        ("1.50", "15e-1"),
        ("-0", "0.0"),
        ("1E400", "10e399"),
        ("NaN", "NaN"),
        ("-Infinity", "-Infinity"),
        ("9007199254740993", "9007199254740992"),
        ("0.1000000000000000000000000000000000000000001", "0.1"),
        ("1" * 80, "1" * 79 + "2"),
        ("Infinity", "-Infinity"),
        ("NaN", "null"),
    ]
    result = compare_columns(tieout, [left for left, _ in pairs], [right for _, right in pairs])
    assert changed_ids(result) == [5, 6, 7, 8, 9]
    assert types_of(result["left"])["v"] == "number"


def test_strings_compare_by_what_they_hold(tieout: Tieout) -> None:
    assert changed_ids(compare_columns(tieout, ['"1.50"', '"007"', '"2"'], ['"1.5"', '"7"', '"2.0"'])) == [1]
    assert compare_columns(tieout, ['"2024-03-15T01:00:00+01:00"'], ['"2024-03-15"'])["equal"]


def test_a_decimal_comma_is_for_strings_only(tieout: Tieout) -> None:
    result = compare_columns(tieout, ["1.234", "1.234", "5.5"], ['"1,234"', '"1.234"', '"5,5"'], "--decimal-comma")
    assert changed_ids(result) == [1]


def test_no_two_kinds_are_equal_in_a_mixed_column(tieout: Tieout) -> None:
    plain = ["1", "true", "null", "[1]", "{}", "NaN", "[NaN]", "1e999", '"a"']
    values = plain + [json.dumps(text) for text in [*plain, '"1"', " 1", "", "[a]"]]
    pairs = [(left, right) for left in values for right in values]
    result = compare_columns(tieout, [left for left, _ in pairs], [right for _, right in pairs])
    assert changed_ids(result) == [i for i, (left, right) in enumerate(pairs) if left != right]
    assert '"v"' in notes_of(result)["json_mixed_kinds"]


def test_one_stray_value_changes_one_cell(tieout: Tieout) -> None:
    assert changed_ids(compare_columns(tieout, ['"a"', '"[b]"', '"c"'], ['"a"', '"[b]"', "3"])) == [2]
    assert changed_ids(compare_columns(tieout, ["1.0", "2", "3"], ["1", "2", '"n/a"'])) == [2]
    tieout.write("t.csv", "id,v\n0,1.00\n1,2\n2,n/a\n")
    assert diff(tieout, "r.jsonl", "t.csv", "-k", "id")["equal"]


def test_objects_and_arrays_compare_by_meaning(tieout: Tieout) -> None:
    left = ['{"a":1,"b":["é"]}', "[1,2]", '{"a":1}', "[0.10000000000000000001]"]
    right = ['{ "b": ["\\u00e9"], "a": 1.0 }', "[2,1]", '{"a":"1"}', "[0.1]"]
    assert changed_ids(compare_columns(tieout, left, right)) == [1, 2, 3]


def test_a_value_may_be_nested_256_deep(tieout: Tieout) -> None:
    left, right = (["[" * 256 + number + "]" * 256] for number in ("1", "1.0"))
    assert compare_columns(tieout, left, right)["equal"]


def test_half_a_surrogate_pair_is_kept(tieout: Tieout) -> None:
    assert changed_ids(compare_columns(tieout, ['"\\ud83d"'] * 2, ['"\\ud83d"', '"\\ud83e"'])) == [1]


def test_against_typed_columns(tieout: Tieout) -> None:
    day = datetime.date(2024, 3, 15)
    row = {"id": 1, "f": 0.1, "nan": math.nan, "d": Decimal("1.50"), "b": True, "day": day, "none": None}
    row |= {"list": [1.5, None], "struct": {"on": day, "n": 2}}
    pq.write_table(pa.Table.from_pylist([row]), tieout.folder / "t.parquet")
    text = json.dumps(row, default=str)
    tieout.write("t.jsonl", text)
    assert diff(tieout, "t.jsonl", "t.parquet", "-k", "id", "--strict-types")["equal"]
    tieout.write("t.jsonl", text.replace('"n": 2', '"n": 3').replace("null]", "0]"))
    assert diff(tieout, "t.jsonl", "t.parquet", "-k", "id")["samples"][0]["changed"] == ["list", "struct"]


def test_every_mode_gives_one_answer(tieout: Tieout) -> None:
    rng = Random(1)
    rows = [
        {"id": i} | {f"c{c}": rng.choice([c, "é\n", [c], None]) for c in rng.sample(range(9), 4)} for i in range(60)
    ]
    tieout.write("l.json", json.dumps(rows, indent=1))
    rows[7]["c1"] = "other"
    tieout.write("r.jsonl", "\n".join(json.dumps(row, sort_keys=True) for row in reversed(rows[1:])))
    arguments = ["diff", "l.json", "r.jsonl", "-k", "id", "--json", "-"]
    answers = {mode.run(tieout, arguments).stdout for mode in every_mode(large=False, has_csv=False, has_parquet=False)}
    assert len(answers) == 1
    counts = json.loads(answers.pop())["rows"]
    assert (counts["equal"], counts["changed"], counts["removed"]) == (58, 1, 1)


def test_the_last_row_of_a_long_array_counts(tieout: Tieout) -> None:
    rows = [{"id": i, "v": str(i)} for i in range(150_000)]
    tieout.write("l.json", json.dumps([*rows[:-1], rows[-1] | {"late": 1}]))
    tieout.write("r.json", json.dumps([rows[0] | {"late": None}, *rows[1:]]))
    result = diff(tieout, "l.json", "r.json", "-k", "id", "--memory-limit", "32MB")
    assert (result["rows"]["equal"], changed_ids(result)) == (149_999, [149_999])


@pytest.mark.parametrize(
    ("row", "fragment"),
    [
        (b'{"a":1', "missing"),
        (b'{"a":"open}', "quote"),
        (b'{"a":1,}', "bad JSON"),
        (b'{"a" 1}', "bad JSON"),
        (b'{"a":1 "b":2}', "bad JSON"),
        (b'{"a":"b":1}', "bad JSON"),
        (b'{"a":[1}]', "bad JSON"),
        (b'{"a":[1,]}', "bad JSON"),
        (b'{"a":{"b"}}', "bad JSON"),
        (b"{'a':1}", "double quotes"),
        (b'{"a":}', "no value"),
        (b'{"a":01}', "no value"),
        (b'{"a":1.}', "no value"),
        (b'{"a":[1e]}', "no value"),
        (b'{"a":True}', "no value"),
        (b'{"a":nullx}', "no value"),
        (b'{"a":1\0}', "no value"),
        (b'{"a":"C:\\data"}', "escape"),
        (b'{"a":["\\x"]}', "escape"),
        (b'{"a":"\t"}', "control"),
        (b'{"a":1},', "stray comma"),
        (b"[1]", "not a JSON object"),
        (b"null", "not a JSON object"),
        (b'{"a":1,"b":2,"\\u0061":1}', '"a" twice'),
        (b'{"a":' + b"[" * 257 + b"]" * 257 + b"}", "256 deep"),
        (json.dumps({f"k{i}": 1 for i in range(10_000)}).encode(), "10,000 columns"),
    ],
    ids=lambda value: value[:16].decode().replace("\0", "") if isinstance(value, bytes) else "",
)
def test_a_bad_row_is_refused_with_its_line(tieout: Tieout, row: bytes, fragment: str) -> None:
    (tieout.folder / "t.jsonl").write_bytes(b'{"a":0}\n\n' + row + b'\n{"a":2}\n{bad later}\n')
    assert_refused(tieout.run("diff", "t.jsonl", "t.jsonl"), "t.jsonl:3:", fragment)


def test_a_stray_byte_is_refused_with_its_place(tieout: Tieout) -> None:
    (tieout.folder / "t.json").write_bytes('[{"a":"é"},\n{\n"a":"'.encode() + b'\xe9"}]')
    assert_refused(tieout.run("diff", "t.json", "t.json", "--encoding", "utf-8"), "t.json:3:6", "UTF-8")


@pytest.mark.parametrize(
    ("text", "fragments"),
    [
        ('[{"a":1}\n{"a":2}]', ["t.json:2:1", "comma"]),
        ('[{"a":1},\n]', ["t.json:2:1", "stray comma"]),
        ('[{"a":1}]\n[{"a":2}]', ["t.json:2:1", "more follows"]),
        ('[{"a":1},\n2]', ["t.json:2:1", "not a JSON object"]),
        ('{"rows":[{"a":1},\n{"a":2}],\n"n":two}', ["t.json:3:5", "no value"]),
        ("[]", ["t.json", "no rows", "nothing to compare"]),
        (" \n", ["t.json"]),
        ("{}\n{}", ["t.json", "no columns"]),
    ],
)
def test_a_bad_file_is_refused(tieout: Tieout, text: str, fragments: list[str]) -> None:
    tieout.write("t.json", text)
    assert_refused(tieout.run("diff", "t.json", "t.json"), *fragments)


@pytest.mark.parametrize("whole", ['[{"a":"\\\\"}, {"a":[1]} ]', '{"r":[{"a":1}],"n":1}'])
def test_a_file_cut_anywhere_is_refused(tieout: Tieout, whole: str) -> None:
    for size in range(1, len(whole)):
        tieout.write("t.json", whole[:size])
        assert_refused(tieout.run("diff", "t.json", "t.json", tuning="split_size=4"), "t.json:1", "cut off")


def test_a_row_may_not_take_all_memory(tieout: Tieout) -> None:
    tieout.write("t.jsonl", '{"a":1}\n{"a":"' + "x" * 64_000_000 + '"}')
    tieout.write("small.jsonl", '{"a":1}')
    assert_refused(tieout.run("diff", "t.jsonl", "small.jsonl"), "t.jsonl:2:1", "more than 64")


def test_an_empty_array_is_a_table_without_rows(tieout: Tieout) -> None:
    tieout.write("none.json", " [\n]\n")
    tieout.write("some.json", json.dumps(ROWS))
    tieout.write("header.csv", "id,v\n")
    for flags in ([], ["-k", "id"], ["--by-position", "--profile"], ["-k", "number", "--rename", "number=id"]):
        result = diff(tieout, "none.json", "some.json", *flags)
        assert (result["rows"]["added"], result["schema"]["right_only"]) == (3, [])
        assert "some.json" in notes_of(result)["columns_assumed"]
    assert diff(tieout, "some.json", "none.json", "-k", "id", "--where", "id > 1")["rows"]["removed"] == 2
    assert diff(tieout, "header.csv", "none.json", "-k", "id")["equal"]
    assert "has size 0 vs. expected 3" in tieout.run("assert", "none.json", "some.json").stdout
    write_suite(tieout, {"type": "row_count", "dataset": "none", "condition": "gt"})
    assert verdicts(run_suite(tieout)) == {"c0": ("fail", "0")}


def test_an_empty_array_among_the_files_of_a_folder(tieout: Tieout) -> None:
    (tieout.folder / "t").mkdir()
    for name, rows in {"t/1.json": [], "t/2.json": ROWS, "t/3.json": []}.items():
        tieout.write(name, json.dumps(rows))
    result = diff(tieout, "t", "t/2.json", "-k", "id")
    assert (result["equal"], result["rows"]["equal"]) == (True, 3)
