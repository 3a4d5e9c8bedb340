"""Avro containers of each type and codec, and Iceberg's metadata with a manifest."""

import io
import json
from collections.abc import Iterator
from typing import Any

import fastavro

VALUES: list[tuple[Any, Any]] = [
    (["null", "long"], -5),
    ("boolean", True),
    ("double", 0.1),
    ("string", "é"),
    ({"type": "enum", "name": "e", "symbols": ["a", "b"]}, "b"),
    ({"type": "fixed", "name": "f", "size": 2}, b"ab"),
    ({"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}, b"\1\2"),
    ({"type": "int", "logicalType": "date"}, 20_000),
    ({"type": "long", "logicalType": "timestamp-micros"}, 10**15),
    ({"type": "string", "logicalType": "datetime"}, "2024-03-01T10:00:00"),
    ({"type": "array", "items": ["null", "int"]}, [1, None]),
    ({"type": "map", "values": {"type": "array", "items": "float"}}, {"a": [0.5]}),
    (["int", "string"], "a"),
]


def record(name: str, **members: Any) -> dict[str, Any]:
    """Each member is a pair of a field id and a type."""
    fields = [{"name": member, "field-id": number, "type": kind} for member, (number, kind) in members.items()]
    return {"type": "record", "name": name, "fields": fields}


def container(schema: Any, row: Any, codec: str = "null") -> bytes:
    file = io.BytesIO()
    fastavro.writer(file, schema, [row] * 3, codec=codec, sync_interval=1, sync_marker=b"sixteen bytes ..")
    return file.getvalue()


def seeds() -> Iterator[bytes]:
    for kind, value in VALUES:
        yield container(record("r", c=(1, kind)), {"c": value})
    for codec in ("deflate", "snappy", "zstandard", "bzip2"):
        yield container(record("r", c=(1, "string")), {"c": "a" * 20}, codec)


def iceberg() -> Iterator[bytes]:
    bounds = {"type": "array", "logicalType": "map", "items": record("b", key=(126, "int"), value=(127, "bytes"))}
    data_file = record(
        "f",
        content=(134, "int"),
        file_path=(100, "string"),
        file_format=(101, "string"),
        partition=(102, record("p", p=(1000, ["null", "long"]))),
        record_count=(103, "long"),
        file_size_in_bytes=(104, "long"),
        lower_bounds=(125, bounds),
    )
    facts = {"content": 0, "file_path": "t/a", "file_format": "PARQUET", "record_count": 1, "file_size_in_bytes": 9}
    entry = facts | {"partition": {"p": 7}, "lower_bounds": [{"key": 1, "value": bytes(8)}]}
    manifest = container(record("e", status=(0, "int"), data_file=(2, data_file)), {"status": 1, "data_file": entry})
    kinds: list[tuple[Any, Any]] = [
        ("decimal(9, 2)", "1.50"),
        ("timestamptz", "2024-03-01T10:00:00+00:00"),
        ("fixed[2]", "00ff"),
        ({"type": "list", "element-id": 3, "element": "uuid"}, []),
        ({"type": "map", "key-id": 3, "key": "string", "value-id": 4, "value": "date"}, None),
        ({"type": "struct", "fields": [{"id": 3, "name": "m", "type": "int"}]}, {"3": 1}),
    ]
    for (kind, default), version in zip(kinds, ["", "7", "main", "2031-01-01", "", ""], strict=True):
        fields = [
            {"id": 1, "name": "id", "type": "long"},
            {"id": 2, "name": "c", "type": kind, "initial-default": default},
        ]
        snapshot = {"snapshot-id": 7, "timestamp-ms": 1}
        metadata = {
            "format-version": 3,
            "location": "t",
            "schemas": [{"schema-id": 0, "type": "struct", "fields": fields, "identifier-field-ids": [1]}],
            "current-schema-id": 0,
            "partition-specs": [{"spec-id": 0, "fields": [{"source-id": 1, "transform": "identity"}]}],
            "current-snapshot-id": 7,
            "snapshots": [snapshot | {"manifest-list": "t/l", "schema-id": 0}],
            "snapshot-log": [snapshot],
            "refs": {"main": {"snapshot-id": 7, "type": "branch"}},
        }
        yield f"{version}\f{json.dumps(metadata, separators=(',', ':'))}\f".encode() + manifest
