"""Iceberg tables as PyIceberg writes them, and tables of our own with the features that it does not write."""

import gzip
import json
import os
import shutil
import struct
import subprocess
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from random import Random

import pyarrow as pa
import pytest

from harness.binary import Tieout, assert_refused
from harness.iceberg import IcebergTable, field, write_iceberg
from harness.lake import assert_same, counts, diff_in_every_mode, note, put, types
from harness.report import diff, rows_as_read

ID, V, K = field(1, "id", pa.int64()), field(2, "v", pa.string()), field(3, "k", pa.string())
BY_K = [(3, "identity", pa.string())]


def new_table(tieout, fields=(ID, V), name="t", **options):
    return IcebergTable(tieout.folder / name, fields, **options)


def ids(tieout, location="t", *flags):
    return sorted(int(row["id"]) for row in rows_as_read(tieout, location, *flags))


def history(tieout, **options):
    """Makes the snapshots 101 to 103, which have the ids 1, 1 to 2, and 2 to 3."""
    table = new_table(tieout, **options)
    first = table.data({"id": [1], "v": ["a"]})
    table.commit(first).commit(table.data({"id": [2], "v": ["b"]}))
    return table.commit(table.data({"id": [3], "v": ["c"]}), remove=[first])


def test_tables_read_as_pyiceberg_reads_them(tieout: Tieout) -> None:
    positions, vectors = (
        new_table(tieout, name="positions"),
        new_table(tieout, name="vectors", version=3, next_row_id=0),
    )
    for table in (positions, vectors):
        files = [table.data({"id": range(start, start + 70_000)}) for start in (0, 70_000)]
        deleted = [(files[0], [0, 5, 69_999]), (files[1], range(1, 66_000))]
        deletes = [table.deletion_vector(*each) for each in deleted]
        table.commit(*files).commit(*(deletes if table is vectors else [table.position_deletes(*deleted)]))
    script = Path(__file__).with_name("pyiceberg_tables.py")
    command = [os.environ["TIEOUT_ICEBERG_PYTHON"], "-I", script, positions.metadata_path, vectors.metadata_path]
    pairs = json.loads(subprocess.check_output(command, cwd=tieout.folder))
    rows = []
    for location, expected in pairs:
        result = diff(tieout, location, expected, "-k", "id")
        assert result["equal"], (location, result["schema"], result["samples"])
        assert list(types(result)) == [column["name"] for column in result["right"]["columns"]]
        rows.append(result["rows"]["equal"])
    assert rows == [0, 3, 3, 0, 3, 3, 3, 3, 3, 2, 4, 3, 2, 2, 2, 73_998, 73_998]


def test_versions_by_snapshot_tag_branch_and_time(tieout: Tieout) -> None:
    refs = {"audit/q1": {"snapshot-id": 101, "type": "tag"}, "dev": {"snapshot-id": 102, "type": "branch"}}
    table = history(tieout, refs=refs)
    table.schemas.append([ID, field(2, "renamed", pa.string())])
    table.save()
    for version, expected, column in [
        ("", [2, 3], "renamed"),
        ("@main", [2, 3], "renamed"),
        ("@dev", [1, 2], "renamed"),
        ("@103", [2, 3], "v"),
        ("@audit/q1", [1], "v"),
        ("@2025-01-02", [1, 2], "v"),
        ("@2025-01-01 23:59:59.9999", [1], "v"),
        ("@2025-01-02T00:59+01:00", [1], "v"),
    ]:
        rows = rows_as_read(tieout, "t" + version)
        assert ([int(row["id"]) for row in rows], list(rows[0])) == (expected, ["id", column]), version
    assert ids(tieout, "t@2025-01-02T08:00", "--timezone", "Asia/Tokyo") == [1]
    result = diff_in_every_mode(tieout, "t/@101", "t/metadata/v4.metadata.json@102", "-k", "id")
    assert result["left"]["name"] == "t@101"
    assert counts(result) == (1, 0, 0, 1)
    assert_refused(tieout.run("diff", "t@7", "t"), "snapshot 7 does not exist", "103, 102, 101")
    assert_refused(tieout.run("diff", "t@deb", "t"), 'did you mean "dev"')
    assert_refused(tieout.run("diff", "t@2024-12-31", "t"), "the first is of 2025-01-01T00:00:00Z")


def test_finding_the_current_metadata(tieout: Tieout) -> None:
    metadata = history(tieout).folder / "metadata"
    (metadata / "version-hint.text").write_text("2\n")
    assert ids(tieout) == [2, 3], "the hint lags"
    (metadata / "v10.gz.metadata.json").write_bytes(gzip.compress((metadata / "v3.metadata.json").read_bytes()))
    (metadata / "99999999-1234.metadata.json").write_text("never committed")
    assert ids(tieout) == [1, 2]
    for name, source in [("00011-a", "v2"), ("00011-b", "v4")]:
        shutil.copy(metadata / f"{source}.metadata.json", metadata / f"{name}.metadata.json")
    assert_refused(tieout.run("diff", "t", "t"), "only its catalog knows", "00011-a", "00011-b")
    (metadata / "version-hint.text").write_text("00011-a")
    assert ids(tieout) == [1]
    for name in ("00000-a", "00000-b", "00012-a"):
        shutil.copy(metadata / "v1.metadata.json", metadata / f"{name}.metadata.json")
    assert_refused(tieout.run("diff", "t", "t"), "several tables were created here")


def test_other_json_under_such_a_name(tieout: Tieout) -> None:
    put(tieout, {"photos.metadata.json": '[{"id": 4}]'})
    assert ids(tieout, "photos.metadata.json") == [4]


def test_a_table_is_never_read_as_plain_files(tieout: Tieout) -> None:
    history(tieout, name="lake/t")
    for location in ("lake", "lake/*", "lake/t/**/*.parquet"):
        assert_refused(tieout.run("diff", location, "lake/t"), "lake/t is an Iceberg table")
    for location in ("lake/t/data", "lake/t/data/*.parquet", "lake/t/*/*.parquet"):
        assert "lake/t/metadata" in note(diff(tieout, location, "lake/t"), "table_log_ignored")


@pytest.mark.parametrize("location", ["/gone/t", "file:/gone/t/", "hdfs://old/t", "relative/t"])
def test_a_table_that_was_moved(tieout: Tieout, location: str) -> None:
    table = history(tieout, location=location.rstrip("/"))
    table.members["location"] = location
    table.save()
    assert ids(tieout) == [2, 3]


def test_format_1_without_lists_of_schemas_specs_and_manifests(tieout: Tieout) -> None:
    table = new_table(tieout, [ID, K], spec=BY_K, version=1)
    metadata = table.commit(table.data({"id": [1]}, partition=["eu"])).metadata()
    metadata |= {"schema": metadata.pop("schemas")[0], "partition-spec": metadata.pop("partition-specs")[0]["fields"]}
    manifests = list(map(str, table.folder.glob("metadata/*-m.avro")))
    metadata["snapshots"] = [{"snapshot-id": 101, "timestamp-ms": 1, "manifests": manifests}]
    del metadata["current-schema-id"]
    table.metadata_path.write_text(json.dumps(metadata))
    assert rows_as_read(tieout, "t") == [{"id": "1", "k": "eu"}]


@pytest.mark.parametrize("kind", ["parquet", "avro", "orc"])
def test_columns_by_id_in_each_file_format(tieout: Tieout, kind: str) -> None:
    def point(*members):
        return field(4, "points", pa.list_(field(5, "element", pa.struct(members))))

    x, y = field(6, "x", pa.int32()), field(7, "y", pa.int32())
    table = new_table(tieout, [field(1, "id", pa.int32()), V, K, point(x, y)])
    table.commit(table.data({"id": [1], "v": ["v"], "k": ["k"], "points": [[{"x": 1, "y": 2}, None]]}, kind=kind))
    swapped = point(field(7, "x", pa.int64()), field(8, "y", pa.int32(), initial_default=9))
    table.schemas.append([swapped, field(3, "v", pa.string()), field(9, "k", pa.string()), ID])
    table.commit(table.data({"id": [2], "v": ["w"], "k": ["l"], "points": [[{"x": 3}]]}, kind=kind))
    points = [[{"x": 2, "y": 9}, None], [{"x": 3, "y": None}]]
    put(tieout, {"expected": {"points": points, "v": ["k", "w"], "k": [None, "l"], "id": [1, 2]}})
    assert_same(diff_in_every_mode(tieout, "t", "expected", "-k", "id"), 2)


def test_defaults_fill_only_the_files_that_lack_the_column(tieout: Tieout) -> None:
    table = new_table(tieout, [ID], version=3)
    table.commit(table.data({"id": [1]}))
    defaults = [
        (pa.int64(), -(2**63), -(2**63)),
        (pa.float32(), 0.1, 0.1),
        (pa.bool_(), True, True),
        (pa.decimal128(16, 2), "12.30", Decimal("12.3")),
        (pa.date32(), "2003-10-20", date(2003, 10, 20)),
        (pa.timestamp("us", "UTC"), "1970-01-01T00:00:00.012345+00:00", 12345),
        (pa.time64("us"), "00:00:01.5", 1_500_000),
        (pa.binary(), "00ff", b"\0\xff"),
        (pa.list_(field(20, "element", pa.int32())), [1, None], [1, None]),
        (
            pa.map_(field(21, "key", pa.string()).with_nullable(False), field(22, "value", pa.int32())),
            {"keys": ["a"], "values": [1]},
            [("a", 1)],
        ),
        (
            pa.struct([field(23, "a", pa.int32(), initial_default=5), field(24, "b", pa.string())]),
            {"24": "x"},
            {"a": 5, "b": "x"},
        ),
    ]
    added = [field(at, f"c{at}", kind, initial_default=text) for at, (kind, text, _) in enumerate(defaults, 2)]
    table.schemas.append([ID, *added])
    table.commit(table.data({"id": [2]} | {each.name: [None] for each in added}))
    expected = {f"c{at}": pa.array([value, None], kind) for at, (kind, _, value) in enumerate(defaults, 2)}
    put(tieout, {"expected": {"id": [1, 2]} | expected})
    assert_same(diff(tieout, "t", "expected", "-k", "id"), 2)


def test_equality_deletes_on_dropped_widened_and_nested_columns(tieout: Tieout) -> None:
    place = field(4, "place", pa.struct([field(5, "zip", pa.string())]))
    table = new_table(tieout, [field(1, "id", pa.int32()), V, place])
    places = [{"zip": "a"}, {"zip": "b"}, {"zip": "c"}, None, {"zip": None}, {"zip": "d"}]
    table.commit(table.data({"id": range(1, 7), "v": list("uvwxyz"), "place": places}))
    table.commit(table.equality_deletes({"v": ["v"]}, [2]))
    table.schemas.append([ID, place, field(6, "late", pa.int32(), initial_default=7)])
    table.commit(table.equality_deletes({"id": [1, 2**32 + 3]}, [1], kind="avro"))
    table.commit(table.equality_deletes({"place": [{"zip": None}]}, [5]))
    assert ids(tieout) == [3, 6]
    table.commit(table.equality_deletes({"id": [3, 6], "late": [7, None]}, [1, 6]))
    assert ids(tieout) == [6]


@pytest.mark.parametrize("seed", range(12))
def test_random_histories_of_deletes(tieout: Tieout, seed: int) -> None:
    """A model applies each delete when it is committed, so it needs no sequence numbers."""
    rng = Random(seed)
    table = new_table(tieout, [ID, V, K], version=3)
    table.specs.append(BY_K)
    files, vectors, versions = [], {}, []

    def append(added):
        part = rng.choice(["a", "b", None])
        rows = [(rng.randrange(12), rng.choice(["x", "y", None]), part) for _ in range(rng.randint(1, 9))]
        columns = dict(zip(["id", "v", "k"], zip(*rows, strict=True), strict=True))
        place = {"partition": [part]} if rng.random() < 0.8 else {"spec": 0}
        added.append(table.data(columns, kind=rng.choice(["parquet", "parquet", "avro"]), **place))
        files.append((added[-1], rows, set(), set()))

    def delete_by_equality(added):
        key, place = (rng.randrange(12), rng.choice(["x", None])), rng.choice([{"spec": 0}, {"partition": ["a"]}])
        width = rng.randint(1, 2)
        added.append(table.equality_deletes({"id": [key[0]], "v": [key[1]]}, [1, 2][:width], **place))
        for entry, rows, _, gone in files:
            if "spec" in place or entry["partition"] == {"p0": "a"}:
                gone.update(at for at, row in enumerate(rows) if row[:width] == key[:width])

    def delete_by_position(added, removed):
        entry, rows, positions, _ = rng.choice(files)
        new = set(rng.sample(range(len(rows)), rng.randint(1, min(2, len(rows)))))
        positions |= new
        path = entry["file_path"]
        if path not in vectors and rng.random() < 0.6:
            added.append(table.position_deletes((entry, new)))
            return
        removed += [vectors[path]] if path in vectors else []
        vectors[path] = table.deletion_vector(entry, positions)
        added.append(vectors[path])

    for number in range(8):
        added, removed = [], []
        if files and rng.random() < 0.6:
            delete_by_equality(added)
        if not files or rng.random() < 0.6:
            append(added)
        if rng.random() < 0.6:
            delete_by_position(added, removed)
        table.commit(*added, remove=removed)
        live = [row for _, rows, positions, gone in files for at, row in enumerate(rows) if at not in positions | gone]
        put(tieout, {f"model{number}": pa.table([[row[at] for row in live] for at in range(3)], pa.schema([ID, V, K]))})
        versions.append(f"t@{101 + number}")
    assert diff(tieout, "t", "model7")["equal"]
    for flags in (["-k", "id"], [], ["-k", "id", "--where", "k = 'a' and id > 3"]):
        old, new = sorted(rng.sample(range(8), 2))
        found = diff(tieout, versions[old], versions[new], *flags, tuning=rng.choice(["", "split_size=3"]))
        expected = diff(tieout, f"model{old}", f"model{new}", *flags, "--verify")
        assert [found[part] for part in ("rows", "columns", "samples")] == [
            expected[part] for part in ("rows", "columns", "samples")
        ]


def bounded(table, number, low, high, columns, **members):
    metrics = {"lower_bounds": low, "upper_bounds": high, "null_value_counts": 0}
    return table.data(columns, **{name: [{"key": number, "value": value}] for name, value in metrics.items()} | members)


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        ("at >= timestamp '2024-03-01 00:00:00'", [3, 4]),
        ("at <= timestamp '2024-02-29 23:59:59.999999'", [1, 2]),
        ("at is null", [5]),
        ("k = 'eu'", [1, 2]),
        ("k is null or k > 'eu'", [3, 4, 5]),
        ("id between 2 and 3", [1, 2, 3, 4]),
        ("id > 4", [5]),
        ("id > 5", []),
    ],
)
def test_a_filter_opens_only_the_files_that_it_needs(tieout: Tieout, condition: str, kept: list[int]) -> None:
    table = new_table(tieout, [ID, K, field(4, "at", pa.timestamp("us"))], spec=[*BY_K, (4, "month", pa.int32())])
    parts = [
        ([1, 2], "eu", 649, [datetime(2024, 2, 1), datetime(2024, 2, 29, 23, 59, 59, 999999)]),
        ([3, 4], "us", 650, [datetime(2024, 3, 1), datetime(2024, 3, 9)]),
        ([5], None, None, [None]),
    ]
    files = [
        # The lower bounds date from when the column was an int.
        bounded(
            table,
            1,
            struct.pack("<i", rows[0]),
            struct.pack("<q", rows[-1]),
            {"id": rows, "at": times},
            partition=place,
        )
        for rows, *place, times in parts
    ]
    table.commit(*files)
    arguments = ["t", "t", "-k", "id", "--where", condition]
    verified = diff(tieout, *arguments, "--verify")
    for entry, (rows, *_) in zip(files, parts, strict=True):
        if rows[0] not in kept:
            table.path_of(entry).unlink()
    assert diff(tieout, *arguments) == verified
    assert "the metadata ruled out" in tieout.run("diff", *arguments, "--stats").stderr
    assert_refused(tieout.run("diff", *arguments, "--verify"), "is missing", "expired")


def test_paths_outside_the_table(tieout: Tieout) -> None:
    other = new_table(tieout, name="other")
    table = new_table(tieout).commit(other.data({"id": [1]}))
    assert ids(tieout) == [1], "the same disk is the same store"
    table.commit(table.data({"id": [2]}, file_path="hdfs://cluster/a.parquet"))
    assert_refused(tieout.run("diff", "t", "t", "--follow-paths"), "files on hdfs://")


def test_what_cannot_be_read_is_refused_by_name(tieout: Tieout) -> None:
    def refuse(name, fragment, *, fields=(ID,), members=None, **options):
        table = new_table(tieout, fields, name=name, **options)
        table.commit(table.data({"id": [1]}, **members or {}))
        assert_refused(tieout.run("diff", name, name), name, fragment)

    refuse("future", "format version 4", version=4)
    refuse("secret", "encryption", members={"key_metadata": b"key"})
    refuse("vortex", "the file format vortex", members={"file_format": "VORTEX"})
    refuse("short", "has 1 row, but the manifest says 2", members={"record_count": 2})
    refuse("bare", "no field ids", members={"fields": [pa.field("id", pa.int64())]})
    refuse("exotic", '"v" has the Iceberg type vector', fields=[ID, field(2, "v", pa.string(), type="vector[3]")])
    refuse("hex", 'default of column "v" is no bytes', fields=[ID, field(2, "v", pa.binary(), initial_default="0g")])
    refuse("default", 'default of column "v" is no date', fields=[ID, field(2, "v", pa.date32(), initial_default="x")])


def test_damage(tieout: Tieout) -> None:
    table = new_table(tieout, version=3)
    data = table.data({"id": [1, 2]})
    vector = table.deletion_vector(data, [1])
    table.commit(data).commit(table.position_deletes((data, [2]))).commit(vector).commit(data)
    assert ids(tieout, "t@103") == [1]
    assert_refused(tieout.run("diff", "t@102", "t@101"), "deletes row 2", "which has 2 rows")
    assert_refused(tieout.run("diff", "t", "t@101"), "0.parquet twice")
    puffin = table.path_of(vector)
    puffin.write_bytes(puffin.read_bytes().replace(b"\x3a\x30", b"\x3b\x30", 1))
    assert_refused(tieout.run("diff", "t@103", "t@101"), "checksum is wrong")
    for manifest in table.folder.glob("metadata/*-m.avro"):
        content = manifest.read_bytes()
        manifest.write_bytes(content[: content.index(content[-16:]) + 16])
    assert_refused(tieout.run("diff", "t@101", "t@101"), "it lists 0 of its 1 files")
    table.metadata_path.write_text('{"properties": {"token": "hunter2')
    outcome = tieout.run("diff", "t", "t")
    assert_refused(outcome, "metadata is damaged")
    assert "hunter2" not in outcome.stderr


def test_tables_in_a_suite_and_their_declared_key(tieout: Tieout) -> None:
    rows = pa.table({"n": [7, 8], "id": [1, 2]})
    table = write_iceberg(rows, tieout.folder / "new/orders")
    table.members["schemas"] = [table.metadata()["schemas"][0] | {"identifier-field-ids": [2]}]
    table.save()
    put(tieout, {"old/orders.parquet": rows})
    assert diff(tieout, "old/orders.parquet", "new/orders", "-k", "auto")["key"] == ["id"]
    for new in ("new", "new/orders"):
        old = "old" if new == "new" else "old/orders.parquet"
        tieout.write("suite.yaml", tieout.run("init", old, new, "-o", "-").stdout)
        outcome = tieout.run("run", "suite.yaml")
        assert outcome.returncode == 0, outcome.stdout + outcome.stderr
        assert "(1 passed" in outcome.stdout or "rows_orders" in outcome.stdout
