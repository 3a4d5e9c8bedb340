"""Delta tables as the deltalake package writes them, and logs of our own that it reads as tieout does."""

import json
import uuid
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable, QueryBuilder, write_deltalake

from harness.binary import Tieout, assert_refused
from harness.delta_log import add, column, commit, log_path, metadata, protocol, roaring, vector_file, z85
from harness.iceberg import field
from harness.lake import assert_same, counts, diff_in_every_mode, note, put, types
from harness.report import diff, rows_as_read
from harness.suites import run_suite, verdicts, write_suite

ID = column("id", "long")
# This is the protocol's own example of a deletion vector's location.
VECTOR_PLACE = "ab^-aqEH.-t@S}K{vb[*k^"
VECTOR_FILE = "ab/deletion_vector_d2c639aa-8816-431a-aaf6-d3fe2512ff61.bin"


@pytest.fixture
def table(tieout: Tieout) -> Path:
    return tieout.folder / "t"


def assert_read_as_deltalake_does(tieout: Tieout, version: int, rows: int) -> Any:
    query = QueryBuilder().register("t", DeltaTable(tieout.folder / "t", version=version))
    put(tieout, {"theirs": pa.table(query.execute("select * from t").read_all())})
    result = diff(tieout, f"t@{version}", "theirs", "-k", "id")
    assert_same(result, rows)
    return result


def write_history(table: Path) -> None:
    """Writes versions 0 to 4, which have 4, 6, 5, 5 and 6 rows."""
    first = pa.table({"id": [1, 2, 3, 4], "v": list("abcd"), "k": ["a b", "x%2Fy/ü", None, "a b"]})
    write_deltalake(table, first, partition_by=["k"])
    write_deltalake(table, pa.table({"id": [5, 6], "v": ["e", "f"], "k": ["a+b", "a b"]}), mode="append")
    DeltaTable(table).delete("id = 1")
    DeltaTable(table).update(new_values={"v": "E"}, predicate="id = 5")
    write_deltalake(table, pa.table({"id": [7], "k": ["z"], "more": [1.5]}), mode="append", schema_mode="merge")


def checkpoint_and_clean(table: Path, version: int) -> Path:
    DeltaTable(table, version=version).create_checkpoint()
    for early in range(version):
        log_path(table, early).unlink()
    return log_path(table, version, "checkpoint.parquet")


def test_every_version_of_a_history(tieout: Tieout, table: Path) -> None:
    write_history(table)
    for version, rows in enumerate([4, 6, 5, 5, 6]):
        assert_read_as_deltalake_does(tieout, version, rows)
    result = diff_in_every_mode(tieout, "t/@v1", "t/", "-k", "id")
    assert (result["left"]["name"], result["right"]["name"]) == ("t@1", "t@4")
    assert counts(result) == (4, 1, 1, 1)
    assert result["schema"]["right_only"] == ["more"]


@pytest.mark.parametrize("kind", ["classic", "multi-part", "v2 json", "v2 parquet"])
def test_checkpoints_with_the_early_commits_gone(tieout: Tieout, table: Path, kind: str) -> None:
    write_history(table)
    classic = checkpoint_and_clean(table, 2)
    actions = pq.read_table(classic)
    if kind != "classic":
        classic.unlink()
        (table / "_delta_log/_last_checkpoint").unlink()
    if kind == "multi-part":
        for part, rows in enumerate([actions[:3], actions[3:]], 1):
            pq.write_table(rows, log_path(table, 2, f"checkpoint.{part:010}.{2:010}.parquet"))
    if kind.startswith("v2"):
        sidecar = table / "_delta_log/_sidecars/one.parquet"
        sidecar.parent.mkdir()
        pq.write_table(actions.filter(actions["add"].is_valid()).select(["add", "remove"]), sidecar)
        (described,) = actions["metaData"].drop_null().to_pylist(maps_as_pydicts="strict")
        pointer = {"sidecar": {"path": sidecar.name, "sizeInBytes": sidecar.stat().st_size, "modificationTime": 1}}
        top = [{"checkpointMetadata": {"version": 2}}, protocol("v2Checkpoint"), {"metaData": described}, pointer]
        ending = f"checkpoint.{uuid.uuid4()}.{kind[3:]}"
        if kind == "v2 json":
            commit(table, 2, *top, ending=ending)
        else:
            pq.write_table(pa.Table.from_pylist(top, actions.schema), log_path(table, 2, ending))
    assert_read_as_deltalake_does(tieout, 2, 5)
    assert_read_as_deltalake_does(tieout, 4, 6)
    assert_refused(tieout.run("diff", "t@1", "t"), "version 1 was cleaned", "versions 2 to 4")


def test_a_checkpoint_that_lacks_a_part_is_passed_by(tieout: Tieout, table: Path) -> None:
    write_history(table)
    log_path(table, 3, f"checkpoint.{1:010}.{2:010}.parquet").write_bytes(b"half")
    assert diff(tieout, "t", "t")["left"]["rows"] == 6


def test_types_in_files_and_in_partitions(tieout: Tieout, table: Path) -> None:
    values = {
        "tiny": pa.array([-128, None], pa.int8()),
        "long": [2**63 - 1, None],
        "float": pa.array([0.1, None], pa.float32()),
        "double": [1e-7, None],
        "decimal": pa.array([Decimal("12.30"), None], pa.decimal128(20, 2)),
        "flag": [True, None],
        "text": ["007", None],
        "bytes": [b"a\xff", None],
        "day": [date(1969, 12, 31), None],
        "instant": [datetime(2024, 3, 1, 1, 2, 3, 456789, UTC), None],
        "clock": [datetime(2024, 3, 1, 1, 2, 3, 456789), None],
    }
    nested = {
        "list": [[{"a": 1}], None],
        "map": pa.array([[("k", 1)], None], pa.map_(pa.string(), pa.int32())),
    }
    rows = pa.table({"id": [1, 2]} | values | nested)
    put(tieout, {"all": rows})
    write_deltalake(table, rows)
    write_deltalake(tieout.folder / "parted", rows, partition_by=list(values))
    for location in ["t", "parted"]:
        assert_same(diff(tieout, location, "all", "-k", "id", "--strict-types"), 2)
    result = diff(tieout, "parted", "t", "-k", "id", "--left-timezone", "+01:00", "--columns", "instant")
    assert counts(result) == (1, 1, 0, 0)
    assert "+01:00" in note(result, "partition_zone_assumed")


def test_a_table_without_files(tieout: Tieout, table: Path) -> None:
    write_deltalake(table, pa.table({"id": [1]}))
    DeltaTable(table).delete()
    assert counts(diff_in_every_mode(tieout, "t@0", "t", "-k", "id")) == (0, 0, 1, 0)


def test_timestamps_as_spark_stores_them(tieout: Tieout, table: Path) -> None:
    rows = pa.table({"id": [1], "at": [datetime(9999, 12, 31, 1, 2, 3, 4, UTC)]})
    action = add(table, "a", rows)
    pq.write_table(rows, table / "a", use_deprecated_int96_timestamps=True, store_schema=False)
    action["add"]["size"] = (table / "a").stat().st_size
    commit(table, 0, protocol(reader=1), metadata(ID, column("at", "timestamp")), action)
    put(tieout, {"all": rows})
    assert_same(diff(tieout, "t", "all", "--strict-types"), 1)


def test_absolute_paths(tieout: Tieout, table: Path) -> None:
    away = tieout.folder / "far away"
    uris = [
        (away / "0").as_uri(),
        (away / "1").as_uri().replace("///", "/"),
        (away / "2").as_uri().removeprefix("file://"),
    ]
    adds = [add(away, str(file), {"id": [file]}, path=uri) for file, uri in enumerate(uris)]
    commit(table, 0, protocol(reader=1), metadata(ID), *adds)
    assert_same(diff(tieout, "t", "far away"), 3)


def test_type_widening(tieout: Tieout, table: Path) -> None:
    before = [column("id", "integer"), column("f", "float"), column("d", "decimal(4,2)"), column("day", "date")]
    after = [ID, column("f", "double"), column("d", "decimal(22,4)"), column("day", "timestamp_ntz")]
    old = pa.table(
        {
            "id": pa.array([1], pa.int32()),
            "f": pa.array([0.1], pa.float32()),
            "d": [Decimal("12.34")],
            "day": [date(2024, 1, 2)],
        }
    )
    commit(table, 0, protocol("typeWidening", "timestampNtz"), metadata(*before), add(table, "a", old))
    commit(table, 1, metadata(*after))
    wide = pa.schema({"id": pa.int64(), "f": pa.float64(), "d": pa.decimal128(22, 4), "day": pa.timestamp("us")})
    put(tieout, {"all": old.cast(wide)})
    assert_same(diff(tieout, "t", "all", "--strict-types"), 1)


def test_column_mapping_by_name(tieout: Tieout, table: Path) -> None:
    def mapped(name: str, kind: Any, number: int) -> dict[str, Any]:
        return column(
            name, kind, **{"delta.columnMapping.id": number, "delta.columnMapping.physicalName": f"col-{number}"}
        )

    def schema(text: str, number: int, member: str) -> dict[str, Any]:
        inner = {"type": "struct", "fields": [mapped(member, "long", 5)]}
        columns = [
            mapped("id", "long", 1),
            mapped(text, "string", number),
            mapped("s", inner, 3),
            mapped("k", "integer", 4),
        ]
        settings = {"delta.columnMapping.mode": "name", "delta.columnMapping.maxColumnId": "6"}
        return metadata(*columns, partitions=("k",), **settings)

    data = add(table, "a", {"col-1": [1], "col-2": ["x"], "col-3": [{"col-5": 7}]}, partitionValues={"col-4": "9"})
    commit(table, 0, protocol(reader=2), schema("v", 2, "a"), data)
    commit(table, 1, schema("renamed", 2, "b"))
    commit(table, 2, schema("renamed", 6, "b"))
    previews = [assert_read_as_deltalake_does(tieout, version, 1)["left"]["preview"][0] for version in range(3)]
    assert previews[1] == {"id": "1", "renamed": "x", "s": '{"b": 7}', "k": "9"}
    assert previews[2]["renamed"] is None


def write_deletion(table: Path, rows: int, vector: dict[str, Any]) -> None:
    whole = add(table, "a", {"id": range(rows), "v": [f"v{row % 7}" for row in range(rows)]})
    commit(table, 0, protocol("deletionVectors"), metadata(ID, column("v", "string")), whole)
    removal = {"remove": {"path": "a", "dataChange": True, "deletionTimestamp": 1}}
    commit(table, 1, {"add": whole["add"] | {"deletionVector": vector}}, removal)


def stored_vector(table: Path, deleted: list[int], *, as_runs: bool = False) -> dict[str, Any]:
    bitmap = roaring(deleted, as_runs=as_runs)
    (table / "ab").mkdir(parents=True)
    (table / VECTOR_FILE).write_bytes(vector_file(bitmap))
    return {
        "storageType": "u",
        "pathOrInlineDv": VECTOR_PLACE,
        "offset": 1,
        "sizeInBytes": len(bitmap),
        "cardinality": len(deleted),
    }


@pytest.mark.parametrize(
    ("deleted", "as_runs"),
    [
        ([0, 5, *range(65_536, 80_000, 2), 199_999], False),
        ([*range(50_000, 100_010), 100_020], True),
        ([1, 2, 70_000, 140_000, 199_998, 199_999], True),
    ],
    ids=["arrays and bits", "runs over a row group", "runs with offsets"],
)
def test_deletion_vectors_in_files(tieout: Tieout, table: Path, deleted: list[int], as_runs: bool) -> None:
    write_deletion(table, 200_000, stored_vector(table, deleted, as_runs=as_runs))
    # deltalake's queries drop the wrong rows from a file of several row groups, but it decodes the vector correctly.
    (kept,) = pa.table(DeltaTable(table).deletion_vectors().read_all())["selection_vector"].to_pylist()
    assert [row for row, is_kept in enumerate(kept) if not is_kept] == deleted
    put(tieout, {"live": pq.read_table(table / "a").filter(kept + [True] * (200_000 - len(kept)))})
    assert_same(diff(tieout, "t", "live", "-k", "id"), 200_000 - len(deleted))
    assert counts(diff(tieout, "t@0", "t@1", "-k", "id")) == (200_000 - len(deleted), 0, len(deleted), 0)


@pytest.mark.parametrize("kind", ["inline", "absolute", "the protocol's example", "checkpointed"])
def test_kinds_of_deletion_vector(tieout: Tieout, table: Path, kind: str) -> None:
    deleted = [3, 4, 7, 11, 18, 29]
    vector = stored_vector(table, deleted)
    inline = {"storageType": "i", "offset": None}
    vector |= {
        "inline": inline | {"pathOrInlineDv": z85(roaring(deleted))},
        "absolute": {"storageType": "p", "pathOrInlineDv": (table / VECTOR_FILE).as_uri()},
        "the protocol's example": inline
        | {"pathOrInlineDv": "wi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L", "sizeInBytes": 40},
    }.get(kind, {})
    write_deletion(table, 40, vector)
    if kind == "checkpointed":
        checkpoint_and_clean(table, 1)
    live = [row for row in range(40) if row not in deleted]
    put(tieout, {"live": {"id": live, "v": ["other" if row == 30 else f"v{row % 7}" for row in live]}})
    result = diff_in_every_mode(tieout, "t", "live", "-k", "id")
    assert counts(result) == (33, 1, 0, 0)
    assert result["samples"][0]["key"] == {"id": "30"}
    assert counts(diff(tieout, "t", "live", "--by-position")) == (33, 1, 0, 0)
    assert diff(tieout, "t", "live", "--where", "id > 99")["left"]["filtered"] == 34


def test_the_nulls_of_deleted_rows_are_not_counted(tieout: Tieout, table: Path) -> None:
    data = add(table, "a", {"id": [None, None, 1, None]}, deletionVector=stored_vector(table, [0, 1]))
    commit(table, 0, protocol("deletionVectors"), metadata(ID), data)
    write_suite(tieout, {"type": "not_empty", "dataset": "t", "dimensions": ["id"]})
    assert verdicts(run_suite(tieout)) == {"c0_id_not_empty": ("fail", "1")}


def test_a_column_added_under_a_like_name(tieout: Tieout, table: Path) -> None:
    commit(table, 0, protocol(reader=1), metadata(ID, column("id ", "long")), add(table, "a", {"id": [1]}))
    assert assert_read_as_deltalake_does(tieout, 0, 1)["left"]["preview"] == [{"id": "1", "id ": None}]


def test_damaged_deletion_vectors(tieout: Tieout, table: Path) -> None:
    vector = stored_vector(table, [1, 8])
    stored = (table / VECTOR_FILE).read_bytes()
    for rows, change, content, complaint in [
        (5, {}, stored, "one that the file lacks"),
        (9, {"cardinality": 3}, stored, "as many rows"),
        (9, {}, stored[:-6] + b"\7" + stored[-5:], "checksum"),
        (9, {}, stored[:-1], "ends early"),
        (9, {"pathOrInlineDv": "cd" + VECTOR_PLACE[2:]}, stored, "missing"),
        (9, {"storageType": "x"}, stored, 'storage type "x"'),
    ]:
        (table / VECTOR_FILE).write_bytes(content)
        write_deletion(table, rows, vector | change)
        assert_refused(tieout.run("diff", "t", "t@0"), complaint)


@pytest.mark.parametrize(
    ("actions", "fragment"),
    [
        ([protocol("timestampNtz", "catalogManaged")], "reader feature catalogManaged,"),
        ([protocol(reader=4)], "reader version 4"),
        ([protocol(reader=2), metadata(ID, **{"delta.columnMapping.mode": "x"})], 'columnMapping in mode "x"'),
        ([metadata(ID, column("v", "tensor"))], '"v" has the Delta type tensor'),
        ([metadata(column("id", "date"))], '"id" is date in the table but int64 in t/a'),
        ([metadata(column("id", "integer"))], "does not fit int32"),
        ([{"add": {"path": "hdfs://lake/a", "size": 1}}], "files on hdfs://"),
        ([{"add": {"path": "b"}}], "00001.json:1"),
        ([{"add": {"path": "a", "size": 1}}], "the log says 1"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(tieout: Tieout, table: Path, actions: list[Any], fragment: str) -> None:
    commit(table, 0, protocol(reader=1), metadata(ID), add(table, "a", {"id": [2**40]}))
    commit(table, 1, *actions)
    assert types(diff(tieout, "t@0", "t@0")) == {"id": "int64"}
    assert_refused(tieout.run("diff", "t", "t@0"), fragment)


def test_missing_versions_commits_and_files(tieout: Tieout, table: Path) -> None:
    write_history(table)
    assert_refused(tieout.run("diff", "t@5", "t"), "version 5 does not exist", "versions 0 to 4")
    assert_refused(tieout.run("diff", "t@latest", "t"), "is a number")
    DeltaTable(table).delete("id = 7")
    DeltaTable(table).vacuum(retention_hours=0, enforce_retention_duration=False, dry_run=False)
    assert_refused(tieout.run("diff", "t@4", "t"), "t@4", "is missing", "VACUUM")
    log_path(table, 4).write_text(json.dumps(protocol()) + '\n{"add": {"pa')
    assert_refused(tieout.run("diff", "t", "t"), "00004.json:2", "damaged")
    log_path(table, 2).unlink()
    assert_refused(tieout.run("diff", "t", "t"), "gap", "commit 2", "versions 0 to 1")


def test_versions_by_time(tieout: Tieout, table: Path) -> None:
    day = 86_400_000
    times = [{"timestamp": day}, {"timestamp": 2 * day}, {"timestamp": day, "inCommitTimestamp": 3 * day}]
    for version, time in enumerate(times):
        commit(table, version, {"commitInfo": time}, protocol(reader=1), metadata(ID))
    for time, version in [("02", 0), ("02T23:59:59.999", 0), ("03T01:00+01:00", 1), ("04", 2), ("31", 2)]:
        assert diff(tieout, f"t@1970-01-{time}", "t")["left"]["name"] == f"t@{version}", time
    assert_refused(tieout.run("diff", "t@1970-01-01", "t"), "the first is 0, of 1970-01-02T00:00:00Z")
    commit(table, 3, protocol(reader=1))
    assert_refused(tieout.run("diff", "t@1980-01-01", "t"), "00003.json does not say when it was committed")


def test_column_mapping_by_id(tieout: Tieout, table: Path) -> None:
    def mapped(number: int, name: str, kind: Any) -> Any:
        return column(
            name, kind, **{"delta.columnMapping.id": number, "delta.columnMapping.physicalName": f"c{number}"}
        )

    point = {"type": "struct", "fields": [mapped(4, "x", "long"), mapped(5, "y", "long")]}
    columns = [mapped(1, "id", "long"), mapped(2, "k", "string"), mapped(3, "p", point)]
    # The names in the file mislead.
    stored = pa.schema([field(3, "c1", pa.struct([field(5, "c4", pa.int64())])), field(1, "c3", pa.int64())])
    data = add(table, "a", pa.table([[{"c4": 9}], [1]], stored), partitionValues={"c2": "eu"})
    commit(
        table, 0, protocol(reader=2), metadata(*columns, partitions=("k",), **{"delta.columnMapping.mode": "id"}), data
    )
    assert rows_as_read(tieout, "t") == [{"id": "1", "k": "eu", "p": '{"x": null, "y": 9}'}]
    commit(table, 1, add(table, "b", {"c1": [2]}))
    assert_refused(tieout.run("diff", "t", "t"), "t/b has no field ids")


def test_void_columns_are_dropped_and_shapes_are_bytes(tieout: Tieout, table: Path) -> None:
    inner = {"type": "struct", "fields": [column("gap", "void"), column("x", "long")]}
    columns = [ID, column("nothing", "void"), column("p", inner), column("shape", "geometry(OGC:CRS84)")]
    rows = {"id": [1], "p": [{"x": 2}], "shape": [b"\1\1"]}
    commit(table, 0, protocol("geospatial"), metadata(*columns), add(table, "a", rows))
    put(tieout, {"copy": rows})
    result = diff(tieout, "t", "copy", "-k", "id")
    assert_same(result, 1)
    assert note(result, "void_columns_dropped").endswith("nothing")


@pytest.mark.parametrize("shredding", ["", "STRUCT(a BIGINT, b VARCHAR[], c STRUCT(d DOUBLE))", "BIGINT"])
def test_variants_as_duckdb_writes_them(tieout: Tieout, table: Path, shredding: str) -> None:
    documents = [
        {"a": 1, "b": ["x", None, 3], "c": {"d": 0.5, "e": True}, "z": "ü" * 100},
        {"a": "text", "c": {}},
        [2**53 + 1, -129, [], {"k": None}],
        {f"k{number}": list(range(number)) for number in range(0, 600, 2)},
        7,
        "short",
    ]
    texts = pa.table({"id": range(len(documents)), "v": list(map(json.dumps, documents))})
    table.mkdir()
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
        database.register("texts", texts)
        options = f", SHREDDING {{'v': '{shredding}'}}" if shredding else ""
        database.execute(f"COPY (SELECT id, v::JSON::VARIANT v FROM texts) TO '{table}/a' (FORMAT parquet{options})")
    data = {"add": {"path": "a", "size": (table / "a").stat().st_size}}
    commit(table, 0, protocol("variantType", "variantShredding"), metadata(ID, column("v", "variant")), data)
    assert [json.loads(row["v"]) for row in rows_as_read(tieout, "t")] == documents
    put(tieout, {"texts": texts})
    assert_same(diff(tieout, "t", "texts", "-k", "id"), len(documents))


def test_typed_and_damaged_variants(tieout: Tieout, table: Path) -> None:
    values = {
        b"\x20\2" + (-1234).to_bytes(4, "little", signed=True): "-12.34",
        b"\x2c" + (1).to_bytes(4, "little"): '"1970-01-02"',
        b"\x30" + (1).to_bytes(8, "little"): '"1970-01-01 00:00:00.000001Z"',
        b"\x50" + uuid.UUID(int=1).bytes: f'"{uuid.UUID(int=1)}"',
        b"\0": "null",
    }
    cells = [{"metadata": b"\1\0\0", "value": value} for value in [*values, b"\x18\1"]]
    columns = metadata(ID, column("v", "variant"))
    commit(table, 0, protocol("variantType"), columns, add(table, "a", {"id": range(5), "v": cells[:5]}))
    assert [row["v"] for row in rows_as_read(tieout, "t")] == list(values.values())
    commit(table, 1, add(table, "b", {"id": [5], "v": cells[5:]}))
    assert_refused(tieout.run("diff", "t@0", "t"), 't/b: column "v"')
    assert counts(diff(tieout, "t@0", "t", "--ignore", "v")) == (5, 0, 0, 1)


@pytest.mark.parametrize(
    ("condition", "kept"),
    [("k = 'b'", 1), ("id < 10", 0), ("at > timestamp '2024-01-02 00:00:00.0005'", 1), (f"v >= '{'z' * 70}'", 1)],
)
def test_a_filter_opens_only_the_files_that_it_needs(tieout: Tieout, table: Path, condition: str, kept: int) -> None:
    parts = [(1, "a", datetime(2024, 1, 1), "m"), (11, "b", datetime(2024, 1, 2, 0, 0, 0, 999), "z" * 70)]
    for row in parts:
        write_deltalake(
            table, pa.table([[cell] for cell in row], ["id", "k", "at", "v"]), partition_by="k", mode="append"
        )
    checkpoint_and_clean(table, 1)
    verified = diff(tieout, "t", "t", "--where", condition, "--verify")
    assert_same(verified, 1)
    next(table.glob(f"k={parts[1 - kept][1]}/*")).unlink()
    assert diff(tieout, "t", "t", "--where", condition) == verified
