"""Avro files as fastavro writes them, with the types that BigQuery and Spark export."""

import json
import struct
from decimal import Decimal
from uuid import UUID

import pyarrow as pa
import pytest

from harness.avro import write_avro, write_records
from harness.binary import Tieout, assert_refused
from harness.lake import counts, diff_in_every_mode, put, types
from harness.report import diff, rows_as_read


def row_of(**members):
    return {"type": "record", "name": "row", "fields": [{"name": name, "type": kind} for name, kind in members.items()]}


def long(number):
    number = number << 1 ^ number >> 63
    groups = [number >> shift & 0x7F for shift in range(0, max(number.bit_length(), 1), 7)]
    return bytes([group | 0x80 for group in groups[:-1]] + groups[-1:])


def container(schema, rows, block, codec="null"):
    """Frames a block that is given as bytes."""
    texts = [b"avro.schema", json.dumps(schema).encode(), b"avro.codec", codec.encode()]
    header = b"Obj\1" + long(2) + b"".join(long(len(text)) + text for text in texts) + b"\0" + bytes(range(16))
    return header + long(rows) + long(len(block)) + block + bytes(range(16))


@pytest.mark.parametrize("codec", ["null", "deflate", "snappy", "zstandard", "bzip2"])
def test_codecs_and_many_blocks(tieout: Tieout, codec: str) -> None:
    rows = {"id": list(range(3000)), "v": ["a" * (row % 200) for row in range(3000)]}
    write_avro(pa.table(rows), tieout.folder / "left", codec=codec, sync_interval=30_000)
    rows["v"][2345] = "changed"
    put(tieout, {"right": rows})
    run = diff_in_every_mode if codec == "deflate" else diff
    result = run(tieout, "left", "right", "-k", "id", **{"large": True} if codec == "deflate" else {})
    assert counts(result) == (2999, 1, 0, 0)
    assert result["samples"][0]["left"]["v"] == "a" * 145


def test_types(tieout: Tieout) -> None:
    def logical(kind, name, **more):
        return {"type": kind, "logicalType": name} | more

    def fixed(name, size, **more):
        return logical("fixed", name, size=size, **more) | {"name": name}

    big = Decimal("-578960446186580977117854925043439539266.34992332820282019728792003956564819967")
    union = "struct<member0: text, member1: double>"
    cases = {
        "bignumeric": (logical("bytes", "decimal", precision=77, scale=38), big, "decimal(77,38)", str(big)),
        "money": (fixed("decimal", 16, precision=9, scale=2), Decimal("-0.01"), "decimal(9,2)", "-0.01"),
        "again": ("decimal", Decimal("1.50"), "decimal(9,2)", "1.50"),
        "wall": (logical("string", "datetime"), "2024-02-29T12:00:00.5", "timestamp[us]", "2024-02-29T12:00:00.5"),
        "document": ({"type": "string", "sqlType": "JSON"}, '{"a": 1}', "json", '{"a": 1}'),
        "millis": (logical("long", "timestamp-millis"), -1, "timestamptz[ms]", "1969-12-31 23:59:59.999Z"),
        "nanos": (logical("long", "local-timestamp-nanos"), 1, "timestamp[ns]", "1970-01-01 00:00:00.000000001"),
        "clock": (logical("int", "time-millis"), 1500, "time[ms]", "00:00:01.5"),
        "token": (fixed("uuid", 16), UUID(int=1).bytes, "uuid", str(UUID(int=1))),
        "unheard": (logical("long", "furlongs"), 3, "int64", "3"),
        "colour": ({"type": "enum", "name": "colour", "symbols": ["red", "blue"]}, "blue", "text", "blue"),
        "whole": (["null", "int", "long"], 2**40, "int64", str(2**40)),
        "either": (["string", "null", "double"], 1.5, union, '{"member0": null, "member1": 1.5}'),
        "neither": (["string", "null", "double"], None, union, None),
        "counts": ({"type": "map", "values": "int"}, {"a": 1}, "map<text, int32>", '{"a": 1}'),
    }  # fmt: skip
    schema = row_of(**{name: case[0] for name, case in cases.items()})
    write_records(tieout.folder / "t", schema, [{name: case[1] for name, case in cases.items()}])
    assert types(diff(tieout, "t", "t")) == {name: case[2] for name, case in cases.items()}
    assert rows_as_read(tieout, "t") == [{name: case[3] for name, case in cases.items()}]


def test_durations_sized_arrays_and_a_schema_that_is_no_record(tieout: Tieout) -> None:
    duration = {"type": "fixed", "name": "d", "size": 12, "logicalType": "duration"}
    items = long(-2) + long(2) + long(1) + long(2) + long(1) + long(3) + long(0)
    put(tieout, {"items": container({"type": "array", "items": "int"}, 1, items)})
    put(tieout, {"span": container(row_of(span=duration), 1, struct.pack("<III", 14, 3, 1500))})
    tieout.write("span.csv", "span\n1 year 2 mons 3 days 00:00:01.5\n")
    assert rows_as_read(tieout, "items") == [{"value": "[1, 2, 3]"}]
    assert diff(tieout, "span", "span.csv")["equal"]


def test_a_folder_of_shards_and_a_file_without_rows(tieout: Tieout) -> None:
    (tieout.folder / "export").mkdir()
    for shard, rows in enumerate([[1, 2], [], [3]]):
        write_avro(pa.table({"id": pa.array(rows, pa.int64())}), tieout.folder / f"export/{shard:012}.avro")
    tieout.write("all.csv", "id\n1\n2\n3\n")
    assert counts(diff(tieout, "export", "all.csv", "-k", "id")) == (3, 0, 0, 0)


NUMBER = row_of(n="int")


@pytest.mark.parametrize(
    ("content", "fragment"),
    [
        (container(NUMBER, 1, long(1))[:-1], "no block ends at byte"),
        (container(NUMBER, 1, long(1))[:-17], "its last block ends early"),
        (container(NUMBER, 1, long(1))[:30], "its header is not whole"),
        (container(NUMBER, 1, long(1) + long(2)), "holds more than its rows"),
        (container(NUMBER, 0, long(1)), "a block without rows has data"),
        (container(NUMBER, 2, long(1)), "runs past the end"),
        (container(NUMBER, 1, long(2**31)), "more than 32 bits"),
        (container(NUMBER, 1, b"\1\0\2" + bytes(4), "snappy"), "fails its checksum"),
        (container(NUMBER, 1, b"\x63", "deflate"), "ends early"),
        (container(NUMBER, 1, b"", "xz"), 'codec "xz"'),
        (container(row_of(n=["null", "int"]), 1, long(2)), "a choice that its schema lacks"),
        (container(row_of(n={"type": "array", "items": "null"}), 1, long(2**60)), "more items than bytes"),
        (container(row_of(next=["null", "row"]), 1, long(0)), '"row" contains itself'),
        (container(row_of(n="integer"), 1, long(0)), 'names no type "integer"'),
        (b"id\n1\n", "does not begin as Avro does"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_is_an_error(tieout: Tieout, content: bytes, fragment: str) -> None:
    put(tieout, {"t.avro": content})
    assert_refused(tieout.run("diff", "t.avro", "t.avro", "--verify"), "t.avro", fragment)
