"""Writes Iceberg tables from the specification, with the parts that PyIceberg does not write."""

import itertools
import json
import struct
import zlib

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import orc

from harness.avro import LISTS, PLAIN, write_avro, write_records
from harness.delta_log import roaring

NAMES = {
    pa.bool_(): "boolean",
    pa.int8(): "int",
    pa.int16(): "int",
    pa.int32(): "int",
    pa.int64(): "long",
    pa.float32(): "float",
    pa.float64(): "double",
    pa.string(): "string",
    pa.binary(): "binary",
    pa.date32(): "date",
    pa.time64("us"): "time",
    pa.timestamp("us"): "timestamp",
    pa.timestamp("us", "UTC"): "timestamptz",
}
WRITERS = {"parquet": pq.write_table, "avro": write_avro, "orc": orc.write_table}
FIRST_COMMIT_MS = 1_735_689_600_000  # 2025-01-01T00:00Z. Each later commit follows a day after.


def field(number, name, kind, **more):
    """Returns an Arrow field with an id. `more` goes into the table's schema, as in `initial_default=1`."""
    members = json.dumps({key.replace("_", "-"): value for key, value in more.items()})
    return pa.field(name, kind, metadata={"PARQUET:field_id": str(number), "iceberg.id": str(number), "more": members})


def numbered(fields, ids=None):
    """Gives ids to fields and all their children."""
    ids = ids or itertools.count(1)

    def retype(kind):
        if pa.types.is_struct(kind):
            return pa.struct(numbered(kind, ids))
        if pa.types.is_map(kind):
            key, value = numbered([kind.key_field, kind.item_field], ids)
            return pa.map_(key.with_nullable(False), value)
        return pa.list_(numbered([kind.value_field], ids)[0]) if isinstance(kind, LISTS) else kind

    return [field(next(ids), each.name, retype(each.type)) for each in fields]


def id_of(each):
    return int(each.metadata[b"PARQUET:field_id"])


def iceberg_type(kind):
    if pa.types.is_struct(kind):
        members = [
            {"id": id_of(each), "name": each.name, "required": False, "type": iceberg_type(each.type)}
            | json.loads(each.metadata[b"more"])
            for each in kind
        ]
        return {"type": "struct", "fields": members}
    if pa.types.is_map(kind):
        keys = {"key-id": id_of(kind.key_field), "key": iceberg_type(kind.key_type)}
        values = {"value-id": id_of(kind.item_field), "value": iceberg_type(kind.item_type), "value-required": False}
        return {"type": "map"} | keys | values
    if isinstance(kind, LISTS):
        element = {"element-id": id_of(kind.value_field), "element": iceberg_type(kind.value_type)}
        return {"type": "list", "element-required": False} | element
    return f"decimal({kind.precision}, {kind.scale})" if pa.types.is_decimal(kind) else NAMES.get(kind)


def record(name, *members):
    fields = [{"field-id": number, "name": member, "type": kind} for number, member, kind in members]
    return {"type": "record", "name": name, "fields": fields}


def by_id(key_id, kind):
    pair = record(f"k{key_id}", (key_id, "key", "int"), (key_id + 1, "value", kind))
    return ["null", {"type": "array", "logicalType": "map", "items": pair}]


def entry_schema(spec):
    partition = record("r102", *[(1000 + at, f"p{at}", ["null", PLAIN[kind]]) for at, (_, _, kind) in enumerate(spec)])
    data_file = record(
        "r2",
        (134, "content", "int"),
        (100, "file_path", "string"),
        (101, "file_format", "string"),
        (102, "partition", partition),
        (103, "record_count", "long"),
        (104, "file_size_in_bytes", "long"),
        (110, "null_value_counts", by_id(121, "long")),
        (125, "lower_bounds", by_id(126, "bytes")),
        (128, "upper_bounds", by_id(129, "bytes")),
        (131, "key_metadata", ["null", "bytes"]),
        (135, "equality_ids", ["null", {"type": "array", "items": "int", "element-id": 136}]),
        (143, "referenced_data_file", ["null", "string"]),
        (144, "content_offset", ["null", "long"]),
        (145, "content_size_in_bytes", ["null", "long"]),
    )
    return record(
        "manifest_entry",
        (0, "status", "int"),
        (1, "snapshot_id", ["null", "long"]),
        (3, "sequence_number", ["null", "long"]),
        (4, "file_sequence_number", ["null", "long"]),
        (2, "data_file", data_file),
    )


COUNTS = [f"{status}_{what}_count" for what in ("files", "rows") for status in ("added", "existing", "deleted")]
MANIFEST_LIST = record(
    "manifest_file",
    (500, "manifest_path", "string"),
    (501, "manifest_length", "long"),
    (502, "partition_spec_id", "int"),
    (517, "content", "int"),
    (515, "sequence_number", "long"),
    (516, "min_sequence_number", "long"),
    (503, "added_snapshot_id", "long"),
    *zip([504, 505, 506, 512, 513, 514], COUNTS, ["int"] * 3 + ["long"] * 3, strict=True),
)


class IcebergTable:
    """Commit n makes the snapshot with id 100 + n. A spec is a list of (source id, transform, Arrow type)."""

    def __init__(self, folder, fields, *, spec=(), location=None, version=2, **members):
        self.folder, self.location = folder, location or str(folder)
        self.schemas, self.specs, self.live, self.snapshots = [list(fields)], [spec], [], []
        self.members = {"format-version": version} | {name.replace("_", "-"): each for name, each in members.items()}
        self.names = itertools.count()
        for part in ("data", "metadata"):
            (folder / part).mkdir(parents=True)
        self.save()

    def path_of(self, entry):
        return self.folder / entry["file_path"].removeprefix(self.location + "/")

    def entry(self, name, rows, partition=(), spec=None, **members):
        return {
            "content": 0,
            "file_path": f"{self.location}/data/{name}",
            "file_format": name.rpartition(".")[2].upper(),
            "partition": {f"p{at}": value for at, value in enumerate(partition)},
            "record_count": rows,
            "file_size_in_bytes": (self.folder / "data" / name).stat().st_size,
            "spec": len(self.specs) - 1 if spec is None else spec,
        } | members

    def data(self, columns, *, fields=None, kind="parquet", **members):
        """Writes a file with some columns of the current schema, or of `fields`, and returns its entry."""
        names = columns.column_names if isinstance(columns, pa.Table) else columns
        schema = pa.schema(each for each in fields or self.schemas[-1] if each.name in names)
        table = columns.cast(schema) if isinstance(columns, pa.Table) else pa.table(columns, schema)
        name = f"{next(self.names)}.{kind}"
        WRITERS[kind](table, self.folder / "data" / name)
        return self.entry(name, len(table), **members)

    def position_deletes(self, *deletes, **members):
        """Takes pairs of a data file's entry and its deleted positions."""
        rows = sorted((entry["file_path"], position) for entry, positions in deletes for position in positions)
        fields = [field(2147483546, "file_path", pa.string()), field(2147483545, "pos", pa.int64())]
        columns = {"file_path": [path for path, _ in rows], "pos": [position for _, position in rows]}
        place = {"partition": deletes[0][0]["partition"].values(), "spec": deletes[0][0]["spec"]}
        return self.data(columns, fields=fields, content=1, **place | members)

    def equality_deletes(self, columns, ids, **members):
        return self.data(columns, content=2, equality_ids=ids, **members)

    def deletion_vector(self, entry, positions):
        bitmap = roaring(sorted(positions))
        blob = struct.pack(">I", len(bitmap)) + bitmap + struct.pack(">I", zlib.crc32(bitmap))
        facts = {"referenced-data-file": entry["file_path"], "cardinality": str(len(positions))}
        described = {"type": "deletion-vector-v1", "fields": [], "snapshot-id": -1, "sequence-number": -1}
        footer = json.dumps({"blobs": [described | {"offset": 4, "length": len(blob), "properties": facts}]}).encode()
        name = f"{next(self.names)}.puffin"
        content = b"PFA1" + blob + b"PFA1" + footer + struct.pack("<II", len(footer), 0) + b"PFA1"
        (self.folder / "data" / name).write_bytes(content)
        place = {"referenced_data_file": entry["file_path"], "content_offset": 4, "content_size_in_bytes": len(blob)}
        return self.entry(name, len(positions), entry["partition"].values(), entry["spec"], content=1, **place)

    def write_manifest(self, spec, holds_deletes, entries, sequence):
        name = f"metadata/{next(self.names)}-m.avro"
        rows = [
            # A new entry inherits its numbers from the manifest list.
            {"status": status, "snapshot_id": 100 + added, "data_file": entry}
            | dict.fromkeys(["sequence_number", "file_sequence_number"], None if status == 1 else added)
            for status, added, entry in entries
        ]
        header = {"partition-spec-id": str(spec)}
        write_records(self.folder / name, entry_schema(self.specs[spec]), rows, codec="deflate", metadata=header)
        files = [[entry["record_count"] for each, _, entry in entries if each == status] for status in (1, 0, 2)]
        return dict(zip(COUNTS, [*map(len, files), *map(sum, files)], strict=True)) | {
            "manifest_path": f"{self.location}/{name}",
            "manifest_length": (self.folder / name).stat().st_size,
            "partition_spec_id": spec,
            "content": int(holds_deletes),
            "sequence_number": sequence,
            "min_sequence_number": min(added for _, added, _ in entries),
            "added_snapshot_id": 100 + sequence,
        }

    def commit(self, *added, remove=()):
        sequence = len(self.snapshots) + 1
        entries = [(2 if entry in remove else 0, at, entry) for at, entry in self.live]
        entries += [(1, sequence, entry) for entry in added]
        self.live = [(at, entry) for status, at, entry in entries if status != 2]
        groups = {}
        for each in entries:
            groups.setdefault((each[2]["spec"], each[2]["content"] > 0), []).append(each)
        manifests = [self.write_manifest(*key, group, sequence) for key, group in groups.items()]
        write_records(self.folder / f"metadata/snap-{sequence}.avro", MANIFEST_LIST, manifests)
        self.snapshots.append(
            {
                "snapshot-id": 100 + sequence,
                "sequence-number": sequence,
                "timestamp-ms": FIRST_COMMIT_MS + (sequence - 1) * 86_400_000,
                "manifest-list": f"{self.location}/metadata/snap-{sequence}.avro",
                "summary": {"operation": "overwrite"},
                "schema-id": len(self.schemas) - 1,
            }
        )
        self.save()
        return self

    def metadata(self):
        def spec_fields(spec):
            return [
                {"source-id": source, "field-id": 1000 + at, "name": f"p{at}", "transform": transform}
                for at, (source, transform, _) in enumerate(spec)
            ]

        return {
            "table-uuid": "9c12d441-03fe-4693-9a96-a0705ddf69c1",
            "location": self.location,
            "last-updated-ms": FIRST_COMMIT_MS,
            "last-sequence-number": len(self.snapshots),
            "last-column-id": 1000,
            "last-partition-id": 1009,
            "schemas": [iceberg_type(pa.struct(each)) | {"schema-id": at} for at, each in enumerate(self.schemas)],
            "current-schema-id": len(self.schemas) - 1,
            "partition-specs": [{"spec-id": at, "fields": spec_fields(each)} for at, each in enumerate(self.specs)],
            "default-spec-id": len(self.specs) - 1,
            "current-snapshot-id": 100 + len(self.snapshots) if self.snapshots else -1,
            "snapshots": self.snapshots,
            "snapshot-log": [{key: each[key] for key in ("snapshot-id", "timestamp-ms")} for each in self.snapshots],
        } | self.members

    def save(self):
        self.metadata_path = self.folder / f"metadata/v{len(self.snapshots) + 1}.metadata.json"
        self.metadata_path.write_text(json.dumps(self.metadata()))


def write_iceberg(table, folder, kind="parquet"):
    written = IcebergTable(folder, numbered(table.schema))
    return written.commit(written.data(table, kind=kind))
