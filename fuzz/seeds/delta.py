"""Delta logs for one data file of four rows, with partitions, mapped columns, checkpoints and deletion vectors."""

import json
import struct
import zlib
from collections.abc import Iterator
from typing import Any

Action = dict[str, Any]

FEATURES = ["columnMapping", "deletionVectors", "v2Checkpoint"]
PROTOCOL = {"protocol": {"minReaderVersion": 3, "readerFeatures": FEATURES}}
# These Roaring bitmaps both hold row 1: the first in an array container, and the second in a run container.
ARRAY = struct.pack("<IQIIIHHIH", 1681511377, 1, 0, 12346, 1, 0, 0, 16, 1)
RUN = struct.pack("<IIIHHBHHHHH", 1681511376, 1, 0, 12347, 0, 1, 0, 0, 1, 1, 0)
Z85 = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"


def z85(data: bytes) -> str:
    words = struct.iter_unpack(">I", data + bytes(-len(data) % 4))
    return "".join(Z85[word // 85**place % 85] for (word,) in words for place in (4, 3, 2, 1, 0))


def metadata(columns: dict[str, Any], mode: str = "none", **members: Any) -> Action:
    fields = [
        {"name": name, "type": kind}
        | ({"metadata": {"delta.columnMapping.physicalName": name}} if mode == "name" else {})
        for name, kind in columns.items()
    ]
    schema = json.dumps({"type": "struct", "fields": fields})
    return {"metaData": {"schemaString": schema, "configuration": {"delta.columnMapping.mode": mode}} | members}


def add(**members: Any) -> Action:
    return {"add": {"path": "a.parquet", "size": 200, "modificationTime": 1} | members}


def deleting(kind: str, place: str, bitmap: bytes) -> Action:
    return add(
        deletionVector={"storageType": kind, "pathOrInlineDv": place, "sizeInBytes": len(bitmap), "cardinality": 1}
    )


def part(name: str | int, *actions: Action) -> bytes:
    lines = (json.dumps(action, separators=(",", ":")) for action in actions)
    return "\n".join((name if isinstance(name, str) else f"{name:020}.json", *lines)).encode()


def seeds() -> Iterator[bytes]:
    plain = metadata({"id": "long"}, format={"provider": "parquet"})
    yield (
        part(0, PROTOCOL, plain, add(path="b%20.parquet")) + b"\f" + part(1, {"remove": {"path": "b .parquet"}}, add())
    )
    partitions = {"date": "2024-03-01", "timestamp": "2024-03-01 10:00:00", "decimal(9,2)": "1.50", "boolean": "true"}
    for kind, value in (partitions | {"byte": "7", "double": "NaN", "binary": "a"}).items():
        columns = metadata({"id": "integer", "p": kind}, partitionColumns=["p"])
        yield part(0, PROTOCOL, columns, add(partitionValues={"p": value}))
    nested = {"type": "map", "keyType": "string", "valueType": {"type": "array", "elementType": "float"}}
    yield part(0, PROTOCOL, metadata({"id": "decimal(12,1)", "later": nested}, "name"), add())
    yield part(0, PROTOCOL, plain, deleting("i", z85(ARRAY), ARRAY))
    yield part(0, PROTOCOL, plain, deleting("i", z85(RUN), RUN))
    name = b"\fdeletion_vector_00000000-0000-0000-0000-000000000000.bin\n"
    framed = b"\1" + struct.pack(">I", len(ARRAY)) + ARRAY + struct.pack(">I", zlib.crc32(ARRAY))
    yield part(0, PROTOCOL, plain, deleting("u", "0" * 20, ARRAY)) + name + framed
    checkpoint = part(f"{2:020}.checkpoint.a.json", PROTOCOL, plain, {"sidecar": {"path": "more.json"}})
    yield b"\f".join((checkpoint, part("more.json", add()), part(3, {"commitInfo": {}})))
