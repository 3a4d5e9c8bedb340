"""Checks Arrow IPC files and streams against the same values in Parquet or CSV."""

import datetime as dt
import struct
import uuid
from decimal import Decimal

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest

from harness.binary import Tieout, assert_refused
from harness.keyed_diff import assert_survives_damage, changes, diff, parquet, rotated, with_ids
from harness.report import types_of

WORDS = ["", None, "é\0 and more than twelve bytes"]
BYTES = [b"\xff\0", None, b"x" * 40]
LISTS = [[1, None], None, []]
FLAT = {
    "flag": pa.array([True, None, False]),
    **{f"i{bits}": pa.array([-(2 ** (bits - 1)), None, 1], f"int{bits}") for bits in (8, 16, 32, 64)},
    **{f"u{bits}": pa.array([2**bits - 1, None, 1], f"uint{bits}") for bits in (8, 16, 32, 64)},
    **{f"f{bits}": pa.array([0.5, None, float("nan")], f"float{bits}") for bits in (16, 32, 64)},
    "d32": pa.array([Decimal("-1.25"), None, 0], pa.decimal32(5, 2)),
    "d64": pa.array([Decimal("-1.25"), None, 0], pa.decimal64(15, 2)),
    "narrow": pa.array([Decimal("-1.25"), None, 0], pa.decimal128(10, 2)),
    "d128": pa.array([-(10**37), None, 0], pa.decimal128(38, 0)),
    "roomy": pa.array([-(10**20), None, 0], pa.decimal256(30, 0)),
    "d256": pa.array([-(10**70), None, 0], pa.decimal256(76, 0)),
    "day": pa.array([dt.date.min, None, dt.date.max]),
    "day64": pa.array([dt.date.min, None, dt.date.max], pa.date64()),
    "moment": pa.array([-1, None, 2**62], pa.timestamp("ns", "Asia/Tokyo")),
    "clock": pa.array([1, None, 86399], pa.time32("s")),
    "span": pa.array([-1, None, 5], pa.duration("us")),
    **{str(kind): pa.array(WORDS, kind) for kind in (pa.string(), pa.large_string(), pa.string_view())},
    **{str(kind): pa.array(BYTES, kind) for kind in (pa.binary(), pa.large_binary(), pa.binary_view())},
    "fixed": pa.array([b"ab", None, b"\0\0"], pa.binary(2)),
    "uuid": pa.array([uuid.UUID(int=1).bytes, None, uuid.UUID(int=2**127).bytes], pa.uuid()),
    "list": pa.array(LISTS),
    "struct": pa.array([{"a": 1, "b": ["x"]}, None, {"a": None, "b": None}]),
    "map": pa.array([[("k", 1)], None, []], pa.map_(pa.string(), pa.int8())),
}
# Each entry pairs a layout that Parquet lacks with its plain form.
ENCODED = {
    "coded": (pa.DictionaryArray.from_arrays(pa.array([2, None, 0], pa.int16()), WORDS[::-1]), WORDS),
    "null_entry": (pa.DictionaryArray.from_arrays(pa.array([0, 1, 2], pa.uint8()), WORDS), WORDS),
    "far_codes": (pa.DictionaryArray.from_arrays([999, None, 0], np.arange(1000)), [999, None, 0]),
    "runs": (pc.run_end_encode(pa.array(WORDS)), WORDS),
    "list_view": (pa.array(LISTS, pa.list_view(pa.int64())), LISTS),
    "bool8": (pa.ExtensionArray.from_storage(pa.bool8(), pa.array([7, None, 0], pa.int8())), [True, None, False]),
}


def write(tieout: Tieout, table: pa.Table, form: str, rows: int | None = None, codec: str | None = None) -> str:
    opener = pa.ipc.new_file if form == "file" else pa.ipc.new_stream
    with opener(tieout.folder / "t.arrow", table.schema, options=pa.ipc.IpcWriteOptions(compression=codec)) as writer:
        writer.write_table(table, max_chunksize=rows)
    return "t.arrow"


@pytest.mark.parametrize("form", ["file", "stream"])
@pytest.mark.parametrize(
    ("rows", "codec", "tuning"), [(None, None, ""), (2, "lz4", ""), (None, "zstd", "batch_rows=1")]
)
def test_every_type_keeps_its_values(tieout: Tieout, form: str, rows: int, codec: str, tuning: str) -> None:
    table = with_ids(**FLAT)
    name = write(tieout, table, form, rows, codec)
    assert changes(tieout, name, parquet(tieout, table), tuning=tuning) == {}
    assert changes(tieout, name, parquet(tieout, rotated(table)), tuning=tuning) == {n: list(FLAT) for n in (1, 2, 3)}


@pytest.mark.parametrize("form", ["file", "stream"])
@pytest.mark.parametrize("tuning", ["", "batch_rows=2"])
def test_encoded_layouts_equal_plain_ones(tieout: Tieout, form: str, tuning: str) -> None:
    name = write(tieout, with_ids(**{column: forms[0] for column, forms in ENCODED.items()}), form)
    plain = with_ids(**{column: forms[1] for column, forms in ENCODED.items()})
    assert changes(tieout, name, parquet(tieout, plain), tuning=tuning) == {}
    assert changes(tieout, name, parquet(tieout, rotated(plain))) == {n: list(ENCODED) for n in (1, 2, 3)}


@pytest.mark.parametrize("tuning", ["", "lock_step=off", "spill=on", "batch_rows=100,lock_step=off"])
def test_changed_rows_are_found_again_in_any_batch(tieout: Tieout, tuning: str) -> None:
    notes = [f"note {n}" for n in range(20_000)]
    table = with_ids(note=notes)
    empty = pa.record_batch([[], []], schema=table.schema)
    with pa.ipc.new_file(tieout.folder / "t.arrow", table.schema) as writer:
        for batch in [empty, *table.to_batches(7000), empty]:
            writer.write_batch(batch)
    planted = (1, 2049, 7000, 7001, 7003, 20_000)
    for row in planted:
        notes[row - 1] = "other"
    other = parquet(tieout, with_ids(note=notes))
    assert changes(tieout, "t.arrow", other, tuning=tuning) == {row: ["note"] for row in planted}


@pytest.mark.parametrize(("rows", "is_copied"), [(5000, False), (None, True)])
def test_only_large_batches_are_copied(tieout: Tieout, rows: int | None, is_copied: bool) -> None:
    name = write(tieout, with_ids(note=["x" * 100] * 100_000), "file", rows, "zstd")
    outcome = tieout.run("diff", name, name, "-k", "id", "--memory-limit", "32MB", "--stats")
    assert outcome.returncode == 0, outcome.stderr
    assert ("spilled 0 B" not in outcome.stderr) == is_copied


def test_a_copied_file_gives_the_same_result(tieout: Tieout) -> None:
    name = write(tieout, with_ids(a=[1, 2], b=[3, 4]), "file")
    arguments = (name, parquet(tieout, with_ids(a=[1, 5], b=[3, 4])), "--ignore", "b")
    assert diff(tieout, *arguments) == diff(tieout, *arguments, tuning="spill=on")


def test_files_by_polars(tieout: Tieout) -> None:
    frame = pl.DataFrame({"id": [1, 2, 3], "word": WORDS, "kind": pl.Series(["a", None, "b"], dtype=pl.Categorical)})
    frame.write_ipc(tieout.folder / "a.feather", compression="zstd")
    frame.write_ipc_stream(tieout.folder / "a.arrows")
    expected = parquet(tieout, with_ids(word=WORDS, kind=["a", None, "b"]))
    assert changes(tieout, "a.feather", expected) == changes(tieout, "a.arrows", expected) == {}


def test_a_stream_may_replace_its_dictionary_and_come_through_a_pipe(tieout: Tieout) -> None:
    parts = [pa.table({"id": [n], "v": pa.array([word]).dictionary_encode()}) for n, word in ((1, "a"), (2, "b"))]
    name = write(tieout, pa.concat_tables(parts), "stream")
    with (tieout.folder / name).open("rb") as stream:
        assert changes(tieout, "-", parquet(tieout, with_ids(v=["a", "c"])), stdin=stream) == {2: ["v"]}


@pytest.mark.parametrize("form", ["file", "stream"])
def test_a_table_without_rows_has_its_columns(tieout: Tieout, form: str) -> None:
    table = with_ids(v=["a"])
    result = diff(tieout, write(tieout, table.schema.empty_table(), form), parquet(tieout, table))
    assert (types_of(result["left"]), result["rows"]["added"]) == ({"id": "int64", "v": "text"}, 1)


@pytest.mark.parametrize("form", ["file", "stream"])
def test_a_cut_anywhere_is_an_error(tieout: Tieout, form: str) -> None:
    table = with_ids(v=[1, 2])
    path = tieout.folder / write(tieout, table, form, rows=1)
    whole, expected = path.read_bytes(), parquet(tieout, table)
    boundaries = [at for at in range(8, len(whole), 8) if whole.startswith(b"\xff" * 4, at)]
    assert len(boundaries) >= 3
    for size in [*boundaries, boundaries[-1] - 3, boundaries[-1] + 4, len(whole) - 1, 9]:
        path.write_bytes(whole[:size])
        assert_refused(tieout.run("diff", path.name, expected), path.name, "cut short")


def test_a_second_stream_is_not_dropped(tieout: Tieout) -> None:
    path = tieout.folder / write(tieout, with_ids(v=[1]), "stream")
    path.write_bytes(path.read_bytes() * 2)
    assert_refused(tieout.run("diff", path.name, path.name), "follow the end")


@pytest.mark.parametrize("form", ["file", "stream"])
def test_an_offset_out_of_bounds_is_an_error(tieout: Tieout, form: str) -> None:
    path = tieout.folder / write(tieout, with_ids(v=["abc", "de", "f"]), form)
    path.write_bytes(path.read_bytes().replace(struct.pack("<4i", 0, 3, 5, 6), struct.pack("<4i", 0, 2**30, 5, 6)))
    assert_refused(tieout.run("diff", path.name, path.name), path.name, "offset")


@pytest.mark.parametrize("form", ["file", "stream"])
def test_damage_never_crashes(tieout: Tieout, form: str) -> None:
    assert_survives_damage(tieout, write(tieout, with_ids(**FLAT), form), rounds=15)


@pytest.mark.parametrize("form", ["file", "stream"])
def test_a_union_is_refused_unless_ignored(tieout: Tieout, form: str) -> None:
    either = pa.UnionArray.from_sparse(pa.array([0], pa.int8()), [pa.array([1]), pa.array(["a"])])
    name = write(tieout, with_ids(either=either, v=[1]), form)
    assert_refused(tieout.run("diff", name, name), '"either"', "union", "--ignore")
    assert changes(tieout, name, name, "--ignore", "either") == {}


def test_repeated_names_are_refused(tieout: Tieout) -> None:
    name = write(tieout, pa.table([[1], [2]], names=["a", "a"]), "file")
    assert_refused(tieout.run("diff", name, name), 'both named "a"')
