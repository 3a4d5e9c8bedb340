"""`tieout assert`: its lines and their order, floats, CSV sides, and stopping early."""

import math
from datetime import datetime
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness.binary import Tieout, assert_refused
from insight.tables import write_parquet

# A str is the text of a CSV file, and a dict the columns of a Parquet file.
Table = str | dict[str, Any]


def run(tieout: Tieout, *arguments: str, tuning: str = "") -> list[str]:
    outcome = tieout.run("assert", *arguments, tuning=tuning)
    assert (outcome.returncode, outcome.stderr) == (1 if outcome.stdout else 0, "")
    return outcome.stdout.splitlines()


def lines(tieout: Tieout, actual: Table, expected: Table, flags: str = "--max-diffs 99", tuning: str = "") -> list[str]:
    names = []
    for stem, table in (("actual", actual), ("expected", expected)):
        names.append(f"{stem}.csv" if isinstance(table, str) else f"{stem}.parquet")
        if isinstance(table, str):
            tieout.write(names[-1], table)
        else:
            write_parquet(tieout, names[-1], table, row_group_size=100)
    return run(tieout, *names, *flags.split(), tuning=tuning)


def differs(column: str, row: int, actual: object, expected: object) -> str:
    place = f"Column {column} different from the expected set, first difference at row {row}"
    return f"{place} encountered {actual} expected {expected}"


class TestOrderOfLines:
    SIZE = "Result table has size 3 vs. expected 2"
    SCHEMA = (
        "Column x not expected",
        "Column y not expected",
        "Expected column b is found but not on expected position (0)",
        "Expected column gone not found",
        "Expected column n is found but not on expected position (2)",
        "Expected type of n is int32 actual type is int64",
    )
    VALUES = (differs("b", 1, "null", "q"), differs("a", 0, 1, 7))

    def lines(self, tieout: Tieout, flags: str) -> list[str]:
        actual = {"x": [0] * 3, "n": [1, 2, 3], "b": ["p", None, "r"], "a": [1, 2, 3], "y": [0] * 3}
        expected = {"b": ["p", "q"], "gone": [0, 0], "n": pa.array([8, 9], pa.int32()), "a": [7, 8]}
        return lines(tieout, actual, expected, flags)

    def test_the_schema_ends_it(self, tieout: Tieout) -> None:
        assert self.lines(tieout, "--max-diffs 99") == [self.SIZE, *self.SCHEMA]

    @pytest.mark.parametrize("most", range(1, 11))
    def test_keep_going_up_to_max_diffs(self, tieout: Tieout, most: int) -> None:
        assert self.lines(tieout, f"--keep-going --max-diffs {most}") == [self.SIZE, *self.SCHEMA, *self.VALUES][:most]

    def test_ignore_column_order(self, tieout: Tieout) -> None:
        schema = [line for line in self.SCHEMA if "position" not in line]
        assert self.lines(tieout, "--ignore-column-order --max-diffs 99") == [self.SIZE, *schema]


def test_unequal_sizes_still_compare_the_rows_that_both_have(tieout: Tieout) -> None:
    assert lines(tieout, {"a": [1, 2], "b": [1, 2]}, {"a": [1, 2, 3], "b": [1, 5, 6]}) == [
        "Result table has size 2 vs. expected 3",
        differs("b", 1, 2, 5),
    ]


def test_names_are_exact(tieout: Tieout) -> None:
    assert lines(tieout, {"id": [1]}, {"ID": [1]}) == ["Column id not expected", "Expected column ID not found"]


@pytest.mark.parametrize("tuning", ["", "batch_rows=7,split_size=50"])
def test_the_first_column_wins_over_the_first_row(tieout: Tieout, tuning: str) -> None:
    actual = "a,b\n" + "0,0\n" * 5000
    expected = {"a": [0] * 4998 + [1, 2], "b": [3] * 5000}
    assert lines(tieout, actual, expected, "", tuning) == [differs("a", 4998, 0, 1)]


@pytest.mark.parametrize(
    ("value", "kinds"),
    [
        (1, (pa.int64(), pa.uint64())),
        (1, (pa.float32(), pa.float64())),
        (Decimal(1), (pa.decimal128(9, 2), pa.decimal128(9, 3))),
        ("a", (pa.string(), pa.binary())),
        (0, (pa.timestamp("ms"), pa.timestamp("us"))),
        (0, (pa.timestamp("us"), pa.timestamp("us", "UTC"))),
        ([1], (pa.list_(pa.int32()), pa.list_(pa.int64()))),
    ],
    ids=str,
)
def test_types_are_strict(tieout: Tieout, value: object, kinds: tuple[pa.DataType, pa.DataType]) -> None:
    [line] = lines(tieout, {"v": pa.array([value], kinds[0])}, {"v": pa.array([value], kinds[1])})
    expected, actual = line.removeprefix("Expected type of v is ").split(" actual type is ")
    assert expected != actual


def floats_differ(a: np.floating, b: np.floating, mode: str) -> bool:
    if a == b or (np.isnan(a) and np.isnan(b)):
        return False
    if mode == "exact" or not (np.isfinite(a) and np.isfinite(b)):
        return True
    with np.errstate(all="ignore"):
        gap = abs(a - b) / (min(abs(a), abs(b)) if mode == "relative" else 1)
    return bool(gap > type(a)(0.005 if isinstance(a, np.float32) else 0.0001))


@pytest.mark.parametrize("mode", ["exact", "absolute", "relative"])
@pytest.mark.parametrize(("real", "step"), [(np.float32, 0.005), (np.float64, 0.0001)])
def test_floats_in_their_own_arithmetic(tieout: Tieout, real: type[np.floating], step: float, mode: str) -> None:
    """The tables have one column for each pair of values around the thresholds."""
    values = [0.0, -0.0, 1e-30, step, -step, math.nan, math.inf, -math.inf, 3e38, -3e38]
    values += [edge for base in (1, 2, 1000) for edge in (base, base + step, base * (1 + step))]
    values.append(np.nextafter(real(step), real(1)))
    pairs = {f"c{i}_{j}": (real(a), real(b)) for i, a in enumerate(values) for j, b in enumerate(values)}
    actual, expected = ({name: np.array([pair[side]]) for name, pair in pairs.items()} for side in (0, 1))
    found = lines(tieout, actual, expected, f"--max-diffs 999 --floating-comparison {mode}")
    assert [line.split()[1] for line in found] == [name for name, pair in pairs.items() if floats_differ(*pair, mode)]


def test_only_two_floats_have_a_difference(tieout: Tieout) -> None:
    actual = {"x": [1.5], "y": pa.array([None], pa.float64()), "z": [Decimal("1.50")]}
    expected = {"x": [1.75], "y": [1.5], "z": [Decimal("1.75")]}
    assert lines(tieout, actual, expected) == [
        differs("x", 0, 1.5, 1.75) + " (difference = 0.25)",
        differs("y", 0, "null", 1.5),
        differs("z", 0, "1.50", "1.75"),
    ]


def test_decimals_are_exact_under_any_floating_comparison(tieout: Tieout) -> None:
    found = lines(tieout, {"v": [Decimal("1.00001")]}, {"v": [Decimal("1.00002")]}, "--floating-comparison absolute")
    assert found == [differs("v", 0, "1.00001", "1.00002")]


def test_a_csv_matches_the_typed_table_that_it_spells(tieout: Tieout) -> None:
    actual = {
        "n": pa.array([1, None], pa.int16()),
        "x": [0.1, math.nan],
        "word": ["a", ""],
        "paid": [True, False],
        "seen": pa.array([datetime(2024, 1, 1, 10), None], pa.timestamp("ms")),
        "empty": pa.array([None, None], pa.date32()),
    }
    assert lines(tieout, actual, "n,x,word,paid,seen,empty\n1,0.10,a,true,2024-01-01 10:00:00,\n,NaN,,false,,\n") == []


def test_a_csv_column_with_fractions_is_a_double(tieout: Tieout) -> None:
    assert lines(tieout, "v\n1.00001\n", "v\n1.0\n", "--floating-comparison absolute") == []
    [line] = lines(tieout, "v\n1.00001\n", "v\n1.0\n")
    assert line.startswith(differs("v", 0, "1.00001", "1.0") + " (difference = ")
    assert lines(tieout, {"v": pa.array([1.5], pa.float32())}, "v\n1.5\n") == [
        "Expected type of v is double actual type is float"
    ]


def test_csv_digits_past_a_double_still_count(tieout: Tieout) -> None:
    [line] = lines(tieout, "v\n0.10000000000000000001\n", "v\n0.1\n")
    assert line.startswith(differs("v", 0, "0.10000000000000000001", "0.1"))


def test_a_value_never_breaks_its_line(tieout: Tieout) -> None:
    assert lines(tieout, {"v": ["a\nb"]}, {"v": ["a"]}) == [differs("v", 0, "a\\nb", "a")]


class TestStoppingEarly:
    """The last row group of damaged.parquet cannot be read, so a run that reaches it ends in an error."""

    ROWS = 20_000

    @pytest.fixture(autouse=True)
    def damaged(self, tieout: Tieout) -> None:
        write_parquet(tieout, "damaged.parquet", {"a": [0] * self.ROWS, "b": [0] * self.ROWS}, row_group_size=5000)
        path = tieout.folder / "damaged.parquet"
        data = bytearray(path.read_bytes())
        for column in range(2):
            chunk = pq.read_metadata(path).row_group(3).column(column)
            start, size = chunk.dictionary_page_offset, chunk.total_compressed_size
            data[start : start + size] = b"\xff" * size
        path.write_bytes(data)

    @pytest.mark.parametrize(
        ("firsts", "rows", "flags", "answer"),
        [
            ({"a": 1, "b": 0}, ROWS, "", [differs("a", 0, 0, 1)]),
            ({"a": 1, "b": 2}, ROWS, "--max-diffs 9", [differs("a", 0, 0, 1), differs("b", 0, 0, 2)]),
            ({"a": 0}, ROWS, "--max-diffs 9", ["Column b not expected"]),
            ({"a": 0, "b": 0}, ROWS + 1, "", [f"Result table has size {ROWS} vs. expected {ROWS + 1}"]),
            ({"a": 0, "b": 0}, 10, "--max-diffs 9", [f"Result table has size {ROWS} vs. expected 10"]),
        ],
    )
    def test_once_the_answer_is_known(
        self, tieout: Tieout, firsts: dict[str, int], rows: int, flags: str, answer: list[str]
    ) -> None:
        write_parquet(tieout, "e.parquet", {name: [first] + [0] * (rows - 1) for name, first in firsts.items()})
        assert run(tieout, "damaged.parquet", "e.parquet", *flags.split()) == answer

    def test_not_while_an_earlier_column_could_still_differ(self, tieout: Tieout) -> None:
        write_parquet(tieout, "e.parquet", {"a": [0] * self.ROWS, "b": [1] * self.ROWS})
        assert_refused(tieout.run("assert", "damaged.parquet", "e.parquet"), "damaged.parquet")


@pytest.mark.parametrize("flags", ["--max-diffs 0", "--max-diffs -1", "--floating-comparison roughly"])
def test_bad_flags(tieout: Tieout, flags: str) -> None:
    tieout.write("t.csv", "v\n1\n")
    assert_refused(tieout.run("assert", "t.csv", "t.csv", *flags.split()), flags.split()[0])
