"""Writes the parts of the Delta protocol that the deltalake package reads but does not write."""

import base64
import itertools
import json
import struct
import zlib
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

Z85 = bytes.maketrans(
    b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~",
    b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#",
)

Action = dict[str, Any]


def z85(data: bytes) -> str:
    return base64.b85encode(data, pad=True).translate(Z85).decode()


def roaring(rows: list[int], *, as_runs: bool = False) -> bytes:
    """Encodes ascending rows below 2**32 as Delta's magic number and a portable 64-bit Roaring bitmap."""
    groups = [(high, [row & 0xFFFF for row in group]) for high, group in itertools.groupby(rows, lambda row: row >> 16)]
    bodies = []
    for _, lows in groups:
        if as_runs:
            runs = [[low for _, low in run] for _, run in itertools.groupby(enumerate(lows), lambda at: at[1] - at[0])]
            bodies.append(
                struct.pack("<H", len(runs)) + b"".join(struct.pack("<HH", run[0], len(run) - 1) for run in runs)
            )
        elif len(lows) <= 4096:
            bodies.append(struct.pack(f"<{len(lows)}H", *lows))
        else:
            bodies.append(sum(1 << low for low in lows).to_bytes(8192, "little"))
    count = len(groups)
    all_runs = struct.pack("<HH", 12347, count - 1) + (2**count - 1).to_bytes((count + 7) // 8, "little")
    head = all_runs if as_runs else struct.pack("<II", 12346, count)
    head += b"".join(struct.pack("<HH", high, len(lows) - 1) for high, lows in groups)
    if not as_runs or count >= 4:
        head += struct.pack(f"<{count}I", *itertools.accumulate(map(len, bodies[:-1]), initial=len(head) + 4 * count))
    return struct.pack("<IQI", 1681511377, 1, 0) + head + b"".join(bodies)


def vector_file(bitmap: bytes) -> bytes:
    return b"\1" + struct.pack(">I", len(bitmap)) + bitmap + struct.pack(">I", zlib.crc32(bitmap))


def protocol(*features: str, reader: int = 3) -> Action:
    listed = {"readerFeatures": features, "writerFeatures": features} if reader >= 3 else {}
    return {"protocol": {"minReaderVersion": reader, "minWriterVersion": 7 if listed else 5} | listed}


def column(name: str, kind: Any, **metadata: Any) -> dict[str, Any]:
    return {"name": name, "type": kind, "nullable": True, "metadata": metadata}


def metadata(*columns: dict[str, Any], partitions: tuple[str, ...] = (), **configuration: str) -> Action:
    return {
        "metaData": {
            "id": "5fba94ed-9794-4965-ba6e-6ee3c0d22af9",
            "format": {"provider": "parquet", "options": {}},
            "schemaString": json.dumps({"type": "struct", "fields": columns}),
            "partitionColumns": partitions,
            "configuration": configuration,
        }
    }


def add(folder: Path, name: str, columns: Any, **members: Any) -> Action:
    """Writes a data file, and returns the action that adds it."""
    folder.mkdir(parents=True, exist_ok=True)
    table = pa.table(columns)
    pq.write_table(table, folder / name, row_group_size=50_000)
    facts = {"path": name, "size": (folder / name).stat().st_size, "stats": json.dumps({"numRecords": len(table)})}
    return {"add": facts | {"partitionValues": {}, "modificationTime": 1, "dataChange": True} | members}


def log_path(folder: Path, version: int, ending: str = "json") -> Path:
    return folder / "_delta_log" / f"{version:020}.{ending}"


def commit(folder: Path, version: int, *actions: Action, ending: str = "json") -> None:
    (folder / "_delta_log").mkdir(parents=True, exist_ok=True)
    log_path(folder, version, ending).write_text("\n".join(map(json.dumps, actions)))
