"""--export and --export-cells, read back by other programs."""

import csv
import json
from collections import Counter
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random
from typing import Any
from uuid import UUID

import duckdb
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl.utils.escape import unescape

from harness.binary import Tieout, assert_refused
from insight.tables import diff, write_csv, write_parquet

EXTENSIONS = ["csv", "tsv", "jsonl", "parquet"]
WORDS = ["plain", "", None, "a,b", "a\tb", 'say "hi"', "two\nlines", " padded ", "back\\slash", "Zoë 語", "null"]
# The browser tests give the page's downloads the same cells.
FORMULAS, HARMLESS, FRAGILE = json.loads(Path(__file__).with_name("spreadsheet_cells.json").read_text()).values()
Row = tuple[str | None, ...]


def read_back(path: Path) -> tuple[list[str], Counter[Row]]:
    """Returns an export's header, and its rows as a multiset of text."""
    readers = {
        ".csv": "read_csv($1, delim=',', header=true, all_varchar=true, allow_quoted_nulls=false)",
        ".tsv": "read_csv($1, delim='\t', header=true, all_varchar=true, allow_quoted_nulls=false)",
        ".jsonl": "read_json($1, format='newline_delimited')",
        ".parquet": "read_parquet($1)",
    }
    with duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1}) as database:
        found = database.execute(f"select columns(*)::varchar from {readers[path.suffix]}", [str(path)])
        return [column[0] for column in found.description], Counter(found.fetchall())


def export(tieout: Tieout, line: str, flag: str = "--export") -> list[list[str]]:
    """Exports CSV to standard output, and returns the header and the sorted rows."""
    outcome = tieout.run("diff", *line.split(), flag, "-")
    assert outcome.returncode in {0, 1}, outcome.stderr
    header, *rows = csv.reader(outcome.stdout.splitlines(keepends=True))
    return [header, *sorted(rows)]


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("tuning", ["", "batch_rows=7,split_size=50,spill=on"])
def test_every_differing_row_and_cell(tieout: Tieout, extension: str, tuning: str) -> None:
    rng = Random(3)
    left, right = (
        {key: (rng.choice(WORDS[: rng.choice([1, None])]), rng.choice([1, 1, -2, None])) for key in keys}
        for keys in (range(350), rng.sample(range(30, 400), 370))
    )
    for name, rows in (("l.parquet", left), ("r.parquet", right)):
        words, numbers = zip(*rows.values(), strict=True)
        write_parquet(tieout, name, {"id": list(rows), "word": words, "n": numbers}, row_group_size=50)
    flags = f"-k id --threads 3 --export rows.{extension} --export-cells cells.{extension}"
    result = diff(tieout, "l.parquet", "r.parquet", *flags.split(), tuning=tuning)

    flagged: list[tuple[Any, ...]] = [
        ("removed", key, None, left[key][0], None, left[key][1], None) for key in range(30)
    ]
    flagged += [("added", key, None, None, right[key][0], None, right[key][1]) for key in range(350, 400)]
    cells = []
    for key in range(30, 350):
        words, numbers = zip(left[key], right[key], strict=True)
        changes = {name: pair for name, pair in (("word", words), ("n", numbers)) if pair[0] != pair[1]}
        cells += [(key, name, *pair) for name, pair in changes.items()]
        if changes:
            flagged.append(("changed", key, ",".join(changes), *words, *numbers))

    def as_text(rows: list[tuple[Any, ...]]) -> Counter[Row]:
        return Counter(tuple(None if cell is None else str(cell) for cell in row) for row in rows)

    header = ["status", "id", "changed", "word_left", "word_right", "n_left", "n_right"]
    assert result["rows"]["flagged"] == len(flagged)
    assert read_back(tieout.folder / f"rows.{extension}") == (header, as_text(flagged))
    assert read_back(tieout.folder / f"cells.{extension}") == (["id", "column", "left", "right"], as_text(cells))


MOMENT = datetime(2024, 2, 29, 23, 59, 59, 123000)
SCALARS = [
    (pa.bool_(), True),
    (pa.int8(), -128),
    (pa.int32(), 7),
    (pa.uint64(), 2**64 - 1),
    (pa.float32(), 0.1),
    (pa.float64(), float("-inf")),
    (pa.decimal128(9, 2), Decimal("-1.50")),
    (pa.decimal128(38, 10), Decimal("1234567890123456789012345678.0123456789")),
    (pa.decimal256(50, 0), Decimal(10**49)),
    (pa.string(), "=1+1"),
    (pa.binary(), b"\x00\xff"),
    (pa.uuid(), UUID(int=5).bytes),
    (pa.date32(), date(1, 1, 1)),
    (pa.time64("us"), time(1, 2, 3, 4)),
    (pa.timestamp("ms"), MOMENT),
    (pa.timestamp("ns"), 1_700_000_000_123_456_789),
    (pa.timestamp("us", "UTC"), MOMENT.replace(tzinfo=UTC)),
    (pa.duration("ms"), timedelta(days=-2)),
]
NESTED = [
    (pa.list_(pa.int32()), [1, None]),
    (pa.struct({"a": pa.string(), "b": pa.list_(pa.struct({"c": pa.date32()}))}), {"b": [{"c": MOMENT.date()}]}),
]
MAPS = [
    (pa.map_(pa.string(), pa.float64()), [("a", 1.5), ("b", None)]),
]


@pytest.mark.parametrize("extension", ["csv", "tsv", "jsonl"])
def test_an_export_as_text_is_the_same_as_one_in_parquet(tieout: Tieout, extension: str) -> None:
    # A formula is left out, because CSV defuses it.
    typed = [each for each in SCALARS + NESTED + MAPS if each[1] != "=1+1"]
    columns = {f"c{number}": pa.array([value, None], kind) for number, (kind, value) in enumerate(typed)}
    write_parquet(tieout, "l.parquet", {"id": [1, 2]} | columns)
    write_parquet(tieout, "r.parquet", {"id": [2, 1]} | columns)
    for name in ("rows.parquet", f"rows.{extension}"):
        diff(tieout, "l.parquet", "r.parquet", "-k", "id", "--export", name)
    result = diff(tieout, "rows.parquet", f"rows.{extension}", "-k", "id")
    assert result["equal"], result["samples"]
    assert result["rows"]["equal"] == 2


@pytest.mark.parametrize("typed", [SCALARS, NESTED, MAPS], ids=["scalars", "lists and structs", "maps"])
def test_parquet_keeps_every_type(tieout: Tieout, typed: list[tuple[pa.DataType, Any]]) -> None:
    for name, filled in (("l.parquet", 0), ("r.parquet", 1)):
        columns = {
            f"c{number}": pa.array([value if row == filled else None for row in range(2)], kind)
            for number, (kind, value) in enumerate(typed)
        }
        write_parquet(tieout, name, {"id": pa.array([1, 2], pa.int16())} | columns)
    diff(tieout, "l.parquet", "r.parquet", "-k", "id", "--export", "rows.parquet")

    exported = pq.read_table(tieout.folder / "rows.parquet").sort_by("id")
    for name, side in (("l.parquet", "left"), ("r.parquet", "right")):
        source = pq.read_table(tieout.folder / name)
        for column in source.column_names:
            assert exported[column if column == "id" else f"{column}_{side}"].equals(source[column]), source[
                column
            ].type


def test_json_lines_keep_digits_and_nesting(tieout: Tieout) -> None:
    price = Decimal("12345678901234567890.123456789")
    values = {"price": price, "paid": True, "day": date(2024, 2, 29), "ratio": float("nan"), "tags": [{"a": 1}, None]}
    for name, key in (("l.parquet", 1), ("r.parquet", 2)):
        write_parquet(tieout, name, {"id": [key]} | {column: [value] for column, value in values.items()})
    diff(tieout, "l.parquet", "r.parquet", "-k", "id", "--only", "removed", "--export", "rows.jsonl")
    row = json.loads((tieout.folder / "rows.jsonl").read_text(), parse_float=Decimal, parse_constant=pytest.fail)
    assert [row[f"{column}_left"] for column in values] == [price, True, "2024-02-29", "NaN", [{"a": 1}, None]]


def test_csv_cells_are_exported_as_written(tieout: Tieout) -> None:
    tieout.write("l.csv", "id,price\n1,1.50\n2,007\n3,3\n")
    tieout.write("r.csv", "id,price\n1,15e1\n2,7\n3,3.0\n")
    assert export(tieout, "l.csv r.csv -k id")[1:] == [
        ["changed", "1", "price", "1.50", "15e1"],
        ["changed", "2", "price", "007", "7"],
    ]


@pytest.mark.parametrize("flag", ["--export", "--export-cells"])
@pytest.mark.parametrize(
    ("target", "prefix"),
    [("e.csv", "'"), ("e.tsv", "'"), ("e.csv --export-raw", ""), ("e.jsonl", ""), ("e.parquet", "")],
)
def test_formulas_are_inert_where_a_spreadsheet_would_run_them(
    tieout: Tieout, flag: str, target: str, prefix: str
) -> None:
    texts = FORMULAS + HARMLESS
    write_parquet(tieout, "l.parquet", {"=key": texts, "@v": texts})
    write_parquet(tieout, "r.parquet", {"=key": texts, "@v": ["new"] * len(texts)})
    diff(tieout, "l.parquet", "r.parquet", "--key", "=key", flag, *target.split())

    header, rows = read_back(tieout.folder / target.split()[0])
    assert f"{prefix}=key" in header
    expected = [prefix + text for text in FORMULAS] + HARMLESS
    assert {row[-4:] for row in rows} == {(text, f"{prefix}@v", text, "new") for text in expected}


def test_a_workbook_holds_every_cell_as_its_text(tieout: Tieout) -> None:
    texts = [*FORMULAS, *HARMLESS, *FRAGILE, None]
    write_parquet(tieout, "l.parquet", {"id": range(len(texts)), "v": texts})
    write_parquet(tieout, "r.parquet", {"id": range(len(texts)), "v": ["new"] * len(texts)})
    for name in ("rows.xlsx", "rows.parquet"):
        diff(tieout, "l.parquet", "r.parquet", "-k", "id", "--export", name)
    header, *rows = openpyxl.load_workbook(tieout.folder / "rows.xlsx").active.iter_rows()
    assert [cell.value for cell in header] == ["status", "id", "changed", "v_left", "v_right"]
    assert {cell.data_type for row in rows for cell in row if cell.value is not None} == {"s"}
    assert {row[1].value: row[3].value and unescape(row[3].value) for row in rows} == {
        str(number): text for number, text in enumerate(texts)
    }
    assert diff(tieout, "rows.parquet", "rows.xlsx", "-k", "id")["equal"]


def test_a_cell_too_long_for_a_workbook_is_refused(tieout: Tieout) -> None:
    write_parquet(tieout, "l.parquet", {"v": ["😀" * 16_384]})
    write_parquet(tieout, "r.parquet", {"v": ["x"]})
    assert_refused(tieout.run("diff", "l.parquet", "r.parquet", "--export", "rows.xlsx"), "v_left", "32,767")
    assert not (tieout.folder / "rows.xlsx").exists()


class TestLayout:
    @pytest.fixture(autouse=True)
    def files(self, tieout: Tieout) -> None:
        tieout.write("l.csv", "id,v,owner\n1,a,ann\n2,b,bob\n3,c,cy\n")
        tieout.write("r.csv", "id,v\n1,a\n2,x\n4,d\n")

    def test_passthrough_columns_follow_the_compared(self, tieout: Tieout) -> None:
        line = "l.csv r.csv -k id --passthrough owner"
        assert export(tieout, line) == [
            ["status", "id", "changed", "v_left", "v_right", "owner_left"],
            ["added", "4", "", "", "d", ""],
            ["changed", "2", "v", "b", "x", "bob"],
            ["removed", "3", "", "c", "", "cy"],
        ]
        assert export(tieout, line, "--export-cells") == [
            ["id", "column", "left", "right", "owner_left"],
            ["2", "v", "b", "x", "bob"],
        ]

    @pytest.mark.parametrize("only", ["added", "changed", "removed", "added,removed"])
    def test_only_flagged_statuses(self, tieout: Tieout, only: str) -> None:
        line = f"l.csv r.csv -k id --only {only} --samples 0"
        assert [row[0] for row in export(tieout, line)[1:]] == only.split(",")
        assert len(export(tieout, line, "--export-cells")[1:]) == (only == "changed")

    def test_allowed_rows_are_exported(self, tieout: Tieout) -> None:
        assert len(export(tieout, "l.csv r.csv -k id --ignore owner --allow 3")[1:]) == 3

    def test_by_position_rows_count_from_one(self, tieout: Tieout) -> None:
        assert export(tieout, "l.csv r.csv --by-position --columns v") == [
            ["status", "row", "changed", "v_left", "v_right"],
            ["changed", "2", "v", "b", "x"],
            ["changed", "3", "v", "c", "d"],
        ]

    def test_without_a_key_each_repeat_is_a_row(self, tieout: Tieout) -> None:
        tieout.write("thrice.csv", "id,v\n1,a\n1,a\n1,a\n2,x\n4,d\n")
        assert export(tieout, "r.csv thrice.csv")[1:] == [["added", "", "", "1", "", "a"]] * 2

    def test_a_key_keeps_its_name(self, tieout: Tieout) -> None:
        write_csv(tieout, "t.csv", ["status", "changed", "v"], [("a", "b", "c")])
        assert export(tieout, "t.csv t.csv -k status,changed") == [
            ["status_", "status", "changed", "changed_", "v_left", "v_right"]
        ]

    @pytest.mark.parametrize("extension", ["csv", "parquet"])
    def test_equal_tables_give_the_columns_alone(self, tieout: Tieout, extension: str) -> None:
        diff(tieout, "r.csv", "r.csv", "-k", "id", "--export", f"e.{extension}")
        assert read_back(tieout.folder / f"e.{extension}") == (["status", "id", "changed", "v_left", "v_right"], {})

    @pytest.mark.parametrize(
        ("flags", "fragment"),
        [("-k id --export e.ods", ".parquet"), ("--export-cells e.csv", "--key"), ("--export-raw", "--export FILE")],
    )
    def test_refusals(self, tieout: Tieout, flags: str, fragment: str) -> None:
        assert_refused(tieout.run("diff", "l.csv", "r.csv", *flags.split()), fragment)
