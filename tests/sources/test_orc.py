"""ORC files. What only Java's writers put in a footer is patched into one that Arrow wrote."""

import datetime as dt
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pytest
from pyarrow import orc

from harness.binary import Tieout, assert_refused
from harness.keyed_diff import assert_survives_damage, changes, diff, parquet, rotated, with_ids
from harness.report import types_of

COLUMNS = {
    "struct": pa.array([{"a": 1, "b": ["x"]}, None, {"a": None, "b": None}]),
    "flag": [True, None, False],
    **{f"i{bits}": pa.array([-(2 ** (bits - 1)), None, 1], f"int{bits}") for bits in (8, 16, 32, 64)},
    "single": pa.array([0.1, None, float("inf")], pa.float32()),
    "double": [0.1, None, float("nan")],
    "price": pa.array([Decimal("-1.25"), None, 0], pa.decimal128(10, 2)),
    "large": pa.array([-(10**37), None, 0], pa.decimal128(38, 0)),
    "day": [dt.date.min, None, dt.date.max],
    "clock": pa.array([-(10**18) - 1, None, 2**62 + 1], pa.timestamp("ns")),
    "instant": pa.array([1, None, 10**18], pa.timestamp("ns", "UTC")),
    "text": ["", None, "é\0 "],
    "bytes": [b"\xff", None, b""],
    "map": pa.array([[("k", 1)], None, []], pa.map_(pa.string(), pa.int32())),
}


def write(tieout: Tieout, table: pa.Table, **options: Any) -> str:
    orc.write_table(table, tieout.folder / "t.orc", **options)
    return "t.orc"


def patch(tieout: Tieout, old: bytes, new: bytes) -> None:
    whole = (tieout.folder / "t.orc").read_bytes()
    assert old in whole
    (tieout.folder / "t.orc").write_bytes(whole.replace(old, new))


@pytest.mark.parametrize("codec", ["uncompressed", "zlib", "snappy", "lz4", "zstd"])
def test_every_type_keeps_its_values(tieout: Tieout, codec: str) -> None:
    table = with_ids(**COLUMNS)
    name = write(tieout, table, compression=codec)
    assert changes(tieout, name, parquet(tieout, table), "--strict-types") == {}
    assert changes(tieout, name, parquet(tieout, rotated(table))) == {n: list(COLUMNS) for n in (1, 2, 3)}


def test_the_zone_of_the_machine_has_no_bearing(tieout: Tieout, monkeypatch: pytest.MonkeyPatch) -> None:
    table = with_ids(clock=COLUMNS["clock"], instant=COLUMNS["instant"])
    name = write(tieout, table)
    monkeypatch.setenv("TZ", "America/Los_Angeles")
    assert changes(tieout, name, parquet(tieout, table)) == {}


@pytest.mark.parametrize("tuning", ["", "lock_step=off", "split_size=1234,lock_step=off"])
def test_changed_rows_are_found_again_in_any_stripe(tieout: Tieout, tuning: str) -> None:
    notes = [None if n % 7 == 0 else f"note {n}" for n in range(40_000)]
    name = write(tieout, with_ids(note=notes), stripe_size=200_000, row_index_stride=1000)
    assert orc.ORCFile(tieout.folder / name).nstripes > 1
    planted = (1, 1235, 2049, 20_000, 20_002, 40_000)
    for row in planted:
        notes[row - 1] = "other"
    other = parquet(tieout, with_ids(note=notes))
    assert changes(tieout, name, other, tuning=tuning) == {row: ["note"] for row in planted}


@pytest.mark.parametrize("stride", [7, 10_000])
def test_a_stripe_is_cut_anywhere_among_empty_strings(tieout: Tieout, stride: int) -> None:
    table = with_ids(note=["", None] * 40 + ["last"])
    name = write(tieout, table, row_index_stride=stride)
    assert changes(tieout, name, parquet(tieout, table), tuning="split_size=16") == {}


def test_a_far_timestamp_is_refused_and_an_ignored_one_is_not_read(tieout: Tieout) -> None:
    table = with_ids(until=[dt.datetime(9999, 12, 31)], v=[1])
    name, expected = write(tieout, table), parquet(tieout, table)
    assert_refused(tieout.run("diff", name, expected), '"until"', "2262", "--ignore")
    assert changes(tieout, name, expected, "--ignore", "until") == {}


def test_only_char_loses_its_padding(tieout: Tieout) -> None:
    name = write(tieout, with_ids(code=[" é  ", None, "    "], codes=[["a  ", None], None, []]))
    trimmed = parquet(tieout, with_ids(code=[" é", None, ""], codes=[["a", None], None, []]))
    assert changes(tieout, name, trimmed) == {1: ["code", "codes"], 3: ["code"]}
    patch(tieout, b'"\x08\x08\x07', b'"\x08\x08\x11')  # Changes the type's kind from STRING to CHAR.
    assert changes(tieout, name, trimmed) == {}


def test_java_writes_early_dates_in_the_julian_calendar(tieout: Tieout) -> None:
    stored = [-719164, -141428, -141427, -171595, 0]
    written = [dt.date.min, dt.date(1582, 10, 4), dt.date(1582, 10, 15), dt.date(1500, 3, 1), dt.date(1970, 1, 1)]
    name = write(tieout, with_ids(day=pa.array(stored, pa.date32())))
    patch(tieout, b"H\x01b", b"H\x00b")  # Changes the writer from C++ to Java.
    assert changes(tieout, name, parquet(tieout, with_ids(day=written))) == {}

    write(tieout, with_ids(day=pa.array([-171596], pa.date32())))
    patch(tieout, b"H\x01b", b"H\x00b")
    assert_refused(tieout.run("diff", name, name), "29 February")


def test_spark_keeps_timestamps_without_a_zone_as_integers(tieout: Tieout) -> None:
    field = pa.field("at", pa.int64(), metadata={"spark.sql.catalyst.type": "timestamp_ntz"})
    name = write(tieout, pa.table([[1], [1_500_000]], pa.schema([("id", pa.int64()), field])))
    assert changes(tieout, name, parquet(tieout, with_ids(at=[dt.datetime(1970, 1, 1, 0, 0, 1, 500_000)]))) == {}


def test_a_table_without_rows_has_its_columns(tieout: Tieout) -> None:
    table = with_ids(v=["a"])
    result = diff(tieout, write(tieout, table.slice(0, 0)), parquet(tieout, table))
    assert (types_of(result["left"]), result["rows"]["added"]) == ({"id": "int64", "v": "text"}, 1)


def test_a_cut_file_is_an_error(tieout: Tieout) -> None:
    path = tieout.folder / write(tieout, with_ids(**COLUMNS))
    path.write_bytes(path.read_bytes()[:-40])
    assert_refused(tieout.run("diff", path.name, path.name, "--format", "orc"), path.name, "cut short")


def test_damage_never_crashes(tieout: Tieout) -> None:
    assert_survives_damage(tieout, write(tieout, with_ids(**COLUMNS)), rounds=20)
