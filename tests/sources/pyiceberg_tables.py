"""Has PyIceberg write tables in the working folder, and read back each of their versions.

It runs in PyIceberg's own environment. It also reads the metadata files that are named as arguments. It prints a list
of pairs: a location for tieout, and a Parquet file of the rows that PyIceberg finds there.
"""

import json
import sys
from datetime import UTC, date, datetime, time
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import pyarrow as pa
import pyarrow.parquet as pq
from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.table import StaticTable
from pyiceberg.types import DecimalType, DoubleType, LongType, StringType

HERE = Path.cwd()
POINT = pa.struct([("x", pa.int32()), ("label", pa.string())])
TYPED = {
    "flag": pa.array([True, False, None]),
    "small": pa.array([-(2**31), 7, None], pa.int32()),
    "big": pa.array([2**53 + 1, -(2**63), None]),
    "money": pa.array([Decimal("-1234567.89"), Decimal("0.01"), None], pa.decimal128(9, 2)),
    "huge": pa.array([Decimal(10**37), Decimal(-1), None], pa.decimal128(38, 0)),
    "day": pa.array([date(1969, 12, 31), date(9999, 12, 31), None]),
    "clock": pa.array([time(23, 59, 59, 999999), time(0), None]),
    "local": pa.array([datetime(1969, 12, 31, 23, 59, 59, 1), datetime(2500, 1, 1), None]),
    "instant": pa.array([datetime(2024, 10, 27, 1, 30, tzinfo=UTC), datetime(1970, 1, 1, tzinfo=UTC), None]),
    "words": pa.array(["a b/ü=%20", "", None]),
    "raw": pa.array([b"\0\xff", b"a", None]),
}
MORE = {
    "single": pa.array([0.1, float("nan"), None], pa.float32()),
    "token": pa.array([UUID(int=2**127).bytes, UUID(int=1).bytes, None], pa.uuid()),
    "fixed": pa.array([b"abc", b"\0\0\0", None], pa.binary(3)),
    "points": pa.array([[{"x": 1, "label": "a"}, None], [], None], pa.list_(POINT)),
    "scores": pa.array([[("a", 1.5), ("b", None)], [], None], pa.map_(pa.string(), pa.float64())),
}
catalog = SqlCatalog("tests", uri=f"sqlite:///{HERE}/catalog.db", warehouse=f"file://{HERE}")
catalog.create_namespace("lake")
pairs = []


def expect(location, scan):
    pairs.append((location, f"expected-{len(pairs)}.parquet"))
    pq.write_table(scan.to_arrow(), pairs[-1][1])


def expect_every_version(table):
    folder = table.location().removeprefix("file://")
    expect(folder, table.scan())
    for snapshot in table.snapshots():
        expect(f"{folder}@{snapshot.snapshot_id}", table.scan(snapshot_id=snapshot.snapshot_id))
    return folder


def write_types(version):
    rows = pa.table({"id": [1, 2, 3]} | TYPED | MORE)
    table = catalog.create_table(f"lake.types{version}", rows.schema, properties={"format-version": str(version)})
    expect(table.metadata_location.removeprefix("file://"), table.scan())
    table.append(rows)
    expect_every_version(table)


def write_partitions():
    rows = pa.table({"id": [1, 2, 3]} | TYPED)
    table = catalog.create_table("lake.partitions", rows.schema)
    with table.update_spec() as spec:
        for name in ("flag", "big", "money", "day", "instant", "words"):
            spec.add_identity(name)
    table.append(rows)
    expect_every_version(table)


def write_evolution():
    def rows(ids, **columns):
        return pa.table({"id": ids} | columns, table.schema().as_arrow())

    first = [("id", pa.int32()), ("a", pa.string()), ("b", pa.string()), ("f", pa.float32()), ("p", POINT)]
    table = catalog.create_table("lake.evolution", pa.schema([*first, ("d", pa.decimal128(5, 2))]))
    table.append(rows([1, 2], a=["a1", "a2"], b=["b1", None], f=[0.1, 2], p=[{"x": 1, "label": "l"}, None], d=[1, 2]))
    table.manage_snapshots().create_tag(table.current_snapshot().snapshot_id, "first").commit()
    first_id = table.current_snapshot().snapshot_id
    with table.update_schema() as schema:
        schema.rename_column("a", "c").delete_column("b").rename_column("p.x", "y").delete_column("p.label")
        schema.update_column("id", LongType()).update_column("f", DoubleType()).update_column("d", DecimalType(30, 2))
    with table.update_schema() as schema:
        schema.add_column("a", StringType()).add_column("b", LongType()).add_column(("p", "label"), StringType())
        schema.move_first("f")
    with table.update_spec() as spec:
        spec.add_identity("c")
    table.append(
        rows([3, 4], a=["n", "o"], b=[5, 6], c=["x", None], f=[0.1, 3], p=[{"y": 2, "label": "m"}] * 2, d=[3, 4])
    )
    table.delete("c = 'x'")
    expect(expect_every_version(table) + "@first", table.scan(snapshot_id=first_id))


def write_imported():
    """The file has no field ids, so the table gets a name mapping."""
    rows = pa.table({"id": [1, 2], "v": ["a", "b"], "p": pa.array([{"x": 1, "label": "l"}, None], POINT)})
    pq.write_table(rows, "imported.parquet")
    table = catalog.create_table("lake.imported", rows.schema)
    table.add_files([f"file://{HERE}/imported.parquet"])
    with table.update_schema() as schema:
        schema.rename_column("v", "w").rename_column("p.x", "y")
    expect_every_version(table)


write_types(1)
write_types(2)
write_partitions()
write_evolution()
write_imported()
for path in sys.argv[1:]:
    expect(path, StaticTable.from_metadata(path).scan())
print(json.dumps(pairs))
