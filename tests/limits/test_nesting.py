"""Nesting at each limit fits a small stack, and nesting beyond it is refused before it can overflow one."""

import struct
from typing import Any

import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet as pq
import pytest

from harness.binary import Tieout
from limits.capped import changed_cells, refuses

FAR = 300_000
EVERY_OUTPUT = ("--profile", "--html", "out.html", "--export", "out.parquet", "--export-cells", "cells.jsonl")


@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":', "}")], ids=["lists", "objects"])
def test_json_may_nest_256_deep(tieout: Tieout, opening: str, closing: str) -> None:
    for name, depth, leaf in (("l", 256, 1), ("r", 256, 2), ("over", 257, 1), ("far", FAR, 1)):
        tieout.write(f"{name}.jsonl", f'{{"v":{opening * depth}{leaf}{closing * depth}}}')
    assert changed_cells(tieout, "l.jsonl", "r.jsonl", *EVERY_OUTPUT) == {"v": 1}
    for name in ("over.jsonl", "far.jsonl"):
        refuses(tieout, ["diff", "l.jsonl", name], f"{name}:1", "256 deep")


@pytest.mark.parametrize(("depth", "changed"), [(256, {}), (257, {"v": 1}), (FAR, {"v": 1})], ids=str)
def test_deeper_json_in_a_cell_is_compared_as_text(tieout: Tieout, depth: int, changed: dict[str, int]) -> None:
    for name, leaf in (("l.csv", "1"), ("r.csv", "1.0")):
        tieout.write(name, f"v\n{'[' * depth}{leaf}{']' * depth}\n")
    assert changed_cells(tieout, "l.csv", "r.csv", "--type", "v=json") == changed


EXPRESSIONS = {
    "brackets": ("(", ")"),
    "calls": ("abs(", ")"),
    "sums": ("", "+0"),
    "cases": ("case when true then ", " end"),
    "casts": ("cast(", " as int)"),
}


@pytest.mark.parametrize("kind", EXPRESSIONS)
def test_an_expression_may_nest_200_deep(tieout: Tieout, kind: str) -> None:
    def setting(depth: int) -> list[str]:
        return ["--left-set", f"v={EXPRESSIONS[kind][0] * depth}w{EXPRESSIONS[kind][1] * depth}"]

    tieout.write("t.csv", "v,w\n1,1\n2,3\n")
    assert changed_cells(tieout, "t.csv", "t.csv", *setting(199)) == {"v": 1}
    for depth in (201, 5000):
        refuses(tieout, ["diff", "t.csv", "t.csv", *setting(depth)], "--left-set", "200 deep")


def nested_table(kind: str, depth: int, leaf: int) -> pa.Table:
    array: Any = pa.array([leaf])
    for _ in range(depth):
        if kind == "struct":
            array = pa.StructArray.from_arrays([array], ["a"])
        elif kind == "list":
            array = pa.ListArray.from_arrays([0, 1], array)
        else:
            array = pa.MapArray.from_arrays([0, 1], ["a"], array)
    return pa.table({"v": array})


WRITERS = {
    "parquet": lambda table, path: pq.write_table(table, path, store_schema=False),
    "orc": pyarrow.orc.write_table,
}


@pytest.mark.parametrize("kind", ["struct", "list", "map"])
@pytest.mark.parametrize("ending", WRITERS)
def test_a_type_may_nest_200_deep(tieout: Tieout, ending: str, kind: str) -> None:
    for name, depth, leaf in (("l", 200, 1), ("r", 200, 2), ("over", 201, 1)):
        WRITERS[ending](nested_table(kind, depth, leaf), tieout.folder / f"{name}.{ending}")
    assert changed_cells(tieout, f"l.{ending}", f"r.{ending}", *EVERY_OUTPUT) == {"v": 1}
    refuses(tieout, ["diff", f"l.{ending}", f"over.{ending}"], f"over.{ending}", "200 deep")


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def test_a_parquet_schema_deeper_than_any_writer_can_go(tieout: Tieout) -> None:
    # In Thrift's compact protocol, these are an optional group "a" with one child, and an optional INT32 "a".
    group, leaf = b"\x35\x02\x18\x01a\x15\x02\x00", b"\x15\x02\x25\x02\x18\x01a\x00"
    footer = b"\x15\x02\x19\xfc" + varint(FAR + 1) + group * FAR + leaf + b"\x16\x00\x19\x0c\x00"
    (tieout.folder / "t.parquet").write_bytes(b"PAR1" + footer + struct.pack("<I", len(footer)) + b"PAR1")
    refuses(tieout, ["diff", "t.parquet", "t.parquet"], "t.parquet", "200 deep")


def test_an_orc_schema_deeper_than_any_writer_can_go(tieout: Tieout) -> None:
    def sized(member: int, content: bytes) -> bytes:
        return varint(member << 3 | 2) + varint(len(content)) + content

    # In Protocol Buffers, these are structs whose one member "a" has the next type, followed by an int.
    structs = (b"\x08\x0c" + sized(2, varint(i + 1)) + sized(3, b"a") for i in range(FAR))
    footer = b"".join(sized(4, each) for each in (*structs, b"\x08\x03"))
    postscript = b"\x08" + varint(len(footer)) + b"\x10\x00" + sized(4, b"\x00\x0c") + sized(8000, b"ORC")
    (tieout.folder / "t.orc").write_bytes(b"ORC" + footer + postscript + bytes([len(postscript)]))
    refuses(tieout, ["diff", "t.orc", "t.orc"], "t.orc", "200 deep")


def test_an_arrow_file_may_nest_63_deep(tieout: Tieout) -> None:
    for name, depth, leaf in (("l", 63, 1), ("r", 63, 2), ("far", 1000, 1)):
        table = nested_table("list", depth, leaf)
        with pa.ipc.new_file(tieout.folder / f"{name}.arrow", table.schema) as writer:
            # The writer refuses such rows, but not such a schema.
            if depth < 64:
                writer.write(table)
    assert changed_cells(tieout, "l.arrow", "r.arrow", *EVERY_OUTPUT) == {"v": 1}
    refuses(tieout, ["diff", "l.arrow", "far.arrow"], "far.arrow")
