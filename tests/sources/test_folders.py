"""Folders and globs of files, with Hive partitions and schemas that differ."""

import gzip
import os
import resource
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness.binary import Tieout, assert_refused
from harness.lake import assert_same, counts, diff_in_every_mode, diff_while, note, put, types
from harness.report import diff


def test_files_at_any_depth_in_natural_order(tieout: Tieout) -> None:
    put(
        tieout,
        {"t/part-10.csv": "id\n3\n", "t/part-2.csv": "id\n2\n", "t/a/b/c.csv": "id\n1\n", "all.csv": "id\n1\n2\n3\n"},
    )
    assert_same(diff_in_every_mode(tieout, "t/", "all.csv", "--by-position"), 3)


def test_what_writers_leave_is_skipped_and_counted(tieout: Tieout) -> None:
    litter = {"t/_SUCCESS": "", "t/.part-1.csv.crc": "x", "t/_temporary/0/part-9.csv": "id\n9\n"}
    empty = {"t/part-0.csv": "", "t/a_$folder$": "", "t/part-2.csv.gz": gzip.compress(b"")}
    put(tieout, litter | empty | {"t/part-1.csv": "id\n1\n"})
    result = diff(tieout, "t", "t/part-1.csv")
    assert_same(result, 1)
    assert "3 names" in note(result, "hidden_files_skipped")
    assert "3 empty part files" in note(result, "empty_files_skipped")


@pytest.mark.parametrize(
    ("glob", "ids"),
    [
        ("t/*.csv", [1, 2, 3]),
        ("t/?.csv", [1, 2, 3]),
        ("t/[ab].csv", [1, 2]),
        ("t/[!ab].csv", [3]),
        ("t/**/*.csv", [1, 2, 3, 4, 5, 7]),
        ("t/**/**/deep.csv", [5]),
        ("t/*/y/deep.csv", [5]),
        ("*/x*", [4, 5]),
        ("t/x/**", [4, 5]),
        ("t/_*.csv", [6]),
        ("t/[x]/*.csv", [7]),
        ("t/[x]", [7]),
        ("t/[x]/[a].csv", [7]),
        ("{folder}/t/a*", [1]),
    ],
)
def test_globs(tieout: Tieout, glob: str, ids: list[int]) -> None:
    names = ["a.csv", "b.csv", "é.csv", "x/in.csv", "x/y/deep.csv", "_hidden.csv", "[x]/[a].csv"]
    put(tieout, {f"t/{name}": f"id\n{number}\n" for number, name in enumerate(names, 1)})
    put(tieout, {"t/notes.txt": "no table", "wanted": "id\n" + "".join(f"{number}\n" for number in ids)})
    assert_same(diff(tieout, glob.format(folder=tieout.folder), "wanted"), len(ids))


@pytest.mark.parametrize(
    ("files", "location", "fragments"),
    [
        ({"t/a.csv": "id\n1\n"}, "t/*.parquet", ["t/*.parquet", "no file matches"]),
        ({}, "nowhere/*.csv", ["no file matches"]),
        ({"t/_SUCCESS": ""}, "t", ["no file to read", "_SUCCESS"]),
        ({"t/a.csv": "id\n1\n", "t/b.csv": ""}, "t", ["t/b.csv is empty"]),
        ({"t/a.csv": "id\n1\n", "t/b.csv": "id\n1,2\n"}, "t", ["t/b.csv"]),
        ({"t/a.csv": "id\n1\n", "t/b.md": "Read me\n"}, "t", ["t/b.md shares no column with t/a.csv"]),
        (
            {"t/a": {"id": [1]}, "t/b": {"id": [None]}, "t/c": {"id": ["x"]}},
            "t",
            ['"id" is int64 in t/a but text in t/c'],
        ),
        ({"t/a": {"id": [[1]]}, "t/b": {"id": [[0.5]]}}, "t", ["list<int64> in t/a but list<double> in t/b"]),
        ({"t/a": {"id": [[1]]}, "t/b.csv": "id\n1\n"}, "t", ["t/a", "t/b.csv"]),
        ({"t/k=1/k=2/a.csv": "id\n1\n"}, "t", ['"k" two values']),
        ({"t/a": {"id": [1], "k": [1]}, "t/k=x/b": {"id": [2]}}, "t", ["t/k=x/b", "no int64"]),
        ({"t/d/_delta_log/0.json": "", "t/d/a": {"id": [1]}}, "t", ["t/d is a Delta table"]),
        ({"t/a.csv": "id\n1\n"}, "t@1", ["only those tables have versions"]),
        (
            {"t/a": {"id": pa.array([2**62], pa.duration("s"))}, "t/b": {"id": pa.array([1], pa.duration("ns"))}},
            "t",
            ["t/a", "does not fit duration[ns]"],
        ),
    ],
)
def test_refusals(tieout: Tieout, files: dict[str, Any], location: str, fragments: list[str]) -> None:
    put(tieout, files | {"one.csv": "id\n1\n"})
    assert_refused(tieout.run("diff", location, "one.csv"), *fragments)


@pytest.mark.parametrize(
    ("log", "location"),
    [
        ("_delta_log", "t/*/*/*.parquet"),
        ("_delta_log", "t/k=1"),
        ("_delta_log", "t/k=1/j=2/*.parquet"),
        (".hoodie", "t"),
        ("_spark_metadata", "t"),
    ],
)
def test_files_read_without_the_log_of_their_table(tieout: Tieout, log: str, location: str) -> None:
    put(tieout, {f"t/{log}/0": "", "t/k=1/j=2/a.parquet": {"id": [1]}, "one.csv": "id\n1\n"})
    assert f"t/{log}" in note(diff(tieout, location, "one.csv"), "table_log_ignored")


@pytest.mark.parametrize("location", ["t", "t/**/*.csv"])
def test_links_are_followed_and_loops_caught(tieout: Tieout, location: str) -> None:
    put(tieout, {"t/a/a.csv": "id\n1\n", "elsewhere/b.csv": "id\n2\n", "all.csv": "id\n1\n2\n"})
    (tieout.folder / "t/b").symlink_to("../elsewhere")
    assert_same(diff(tieout, location, "all.csv"), 2)
    link = tieout.folder / "t/a/link.csv"
    for target, complaint in [("..", "loop"), ("link.csv", "loop"), ("nothing", "broken link")]:
        link.symlink_to(target)
        assert_refused(tieout.run("diff", location, "all.csv"), "t/a/link.csv", complaint)
        link.unlink()


def test_partitions_as_pyarrow_writes_them(tieout: Tieout) -> None:
    table = pa.table(
        {
            "id": range(6),
            "region": ["eu", "a/b c=d%", None, "007", "ü", "eu"],
            "year": [2024, 2023, 2024, None, -1, 2024],
            "_day": [date(2024, 1, day) for day in range(1, 7)],
        }
    )
    pq.write_to_dataset(table, tieout.folder / "t", partition_cols=["region", "year", "_day"])
    put(tieout, {"all": table})
    result = diff_in_every_mode(tieout, "t", "all", "-k", "id")
    assert_same(result, 6)
    assert types(result) == {"id": "int64", "region": "text", "year": "number", "_day": "date"}
    assert not result["notes"]
    assert list(types(diff(tieout, "t/region=eu", "all"))) == ["id", "year", "_day"]
    assert list(types(diff(tieout, "t/region=eu/year=*/*/*.parquet", "all"))) == ["id", "year", "_day"]


@pytest.mark.parametrize("content", ["id,v\n1,a\n", {"id": [1], "v": ["a"]}], ids=["csv", "parquet"])
def test_the_same_file_in_another_partition_is_a_change(tieout: Tieout, content: Any) -> None:
    put(tieout, {"l/k=1/a": content, "r/k=2/a": content, "respelled/k=1.0/a": content})
    assert counts(diff_in_every_mode(tieout, "l", "r", "-k", "id")) == (0, 1, 0, 0)
    assert_same(diff(tieout, "l", "respelled", "-k", "id"), 1)


def test_partitions_at_unequal_depths_and_in_the_files(tieout: Tieout) -> None:
    put(tieout, {"t/a": {"id": [1]}, "t/m=02/b": {"id": [2], "m": [2]}, "t/m=03/d=x/c": {"id": [3]}})
    put(tieout, {"all": {"id": [1, 2, 3], "m": [None, 2, 3], "d": [None, None, "x"]}})
    result = diff(tieout, "t", "all", "-k", "id")
    assert_same(result, 3)
    assert types(result)["m"] == "int64"
    assert '"m"' in note(result, "partition_in_files")
    assert '"m" in 1 file, "d" in 2 files' in note(result, "missing_columns_as_null")


def test_columns_pair_by_name(tieout: Tieout) -> None:
    put(tieout, {"t/1.csv": "id,a,b\n1,x,y\n", "t/2.csv": "b,a,id\ny,x,2\n", "t/3.csv": "ID,c\n3,z\n"})
    put(tieout, {"all.csv": "id,a,b,c\n1,x,y,\n2,x,y,\n3,,,z\n"})
    result = diff_in_every_mode(tieout, "t", "all.csv", "-k", "id")
    assert_same(result, 3)
    assert '"ID"' in note(result, "file_columns_renamed")
    assert '"c" in 2 files' in note(result, "missing_columns_as_null")


def test_equal_lines_under_other_headers_are_not_equal_rows(tieout: Tieout) -> None:
    put(tieout, {"l/1.csv": "id,a,b\n1,x,y\n", "l/2.csv": "id,b,a\n2,x,y\n", "r.csv": "id,a,b\n1,x,y\n2,x,y\n"})
    assert counts(diff(tieout, "l", "r.csv", "-k", "id", tuning="raw_records=on")) == (1, 1, 0, 0)


def one(value: Any, kind: pa.DataType) -> pa.Array:
    return pa.array([value], kind)


@pytest.mark.parametrize(
    ("first", "second", "common", "written"),
    [
        (one(-128, pa.int8()), one(2**63 - 1, pa.int64()), "int64", ["-128", "9223372036854775807"]),
        (one(-1, pa.int32()), one(2**32 - 1, pa.uint32()), "int64", ["-1", "4294967295"]),
        (one(-1, pa.int8()), one(2**64 - 1, pa.uint64()), "decimal(20,0)", ["-1", "18446744073709551615"]),
        (
            one(-(2**63), pa.int64()),
            one(Decimal("0.25"), pa.decimal128(3, 2)),
            "decimal(21,2)",
            [str(-(2**63)), "0.25"],
        ),
        (
            one(10**37, pa.decimal128(38)),
            one(Decimal("1e-38"), pa.decimal128(38, 38)),
            "decimal(76,38)",
            ["1e37", "1e-38"],
        ),
        (one(10**75, pa.decimal256(76)), one(Decimal("0.5"), pa.decimal128(1, 1)), "number", ["1e75", "0.5"]),
        (one(0.1, pa.float32()), one(1e300, pa.float64()), "double", ["0.1", "1e300"]),
        (one(float("nan"), pa.float32()), one(2**31 - 1, pa.int32()), "double", ["NaN", "2147483647"]),
        (one(2**53 + 1, pa.int64()), one(2.0**70, pa.float64()), "number", [str(2**53 + 1), str(2**70)]),
        (one(1, pa.int64()), one(float("-inf"), pa.float64()), "number", ["1", "-Infinity"]),
        (one(None, pa.null()), one("x", pa.string()), "text", ["", "x"]),
        (one("x", pa.string()), one(b"y", pa.binary()), "bytes", ["x", "y"]),
        (one(1, pa.time32("ms")), one(1, pa.time64("ns")), "time[ns]", ["00:00:00.001", "00:00:00.000000001"]),
        (
            one(date(1, 1, 1), pa.date32()),
            one(1, pa.timestamp("us")),
            "timestamp[us]",
            ["0001-01-01", "1970-01-01 00:00:00.000001"],
        ),
        (
            one(datetime(9999, 12, 31), pa.timestamp("ms")),
            one(1, pa.timestamp("ns")),
            "timestamp[ns]",
            ["9999-12-31", "1970-01-01 00:00:00.000000001"],
        ),
    ],
    ids=lambda value: str(value.type) if isinstance(value, pa.Array) else "",
)
def test_types_widen_without_loss(
    tieout: Tieout, first: pa.Array, second: pa.Array, common: str, written: list[str]
) -> None:
    put(
        tieout,
        {
            "t/a": {"id": [1], "v": first},
            "t/b": {"id": [2], "v": second},
            "t/c": {"id": [3], "v": pa.nulls(1, second.type)},
        },
    )
    put(
        tieout,
        {
            "all.csv": f"id,v\n1,{written[0]}\n2,{written[1]}\n3,\n",
            "swapped.csv": f"id,v\n1,{written[1]}\n2,{written[0]}\n3,\n",
        },
    )
    result = diff(tieout, "t", "all.csv", "-k", "id")
    assert_same(result, 3)
    assert types(result)["v"] == common
    assert counts(diff(tieout, "t", "swapped.csv", "-k", "id")) == (1, 2, 0, 0)


def test_instants_beside_clock_readings(tieout: Tieout) -> None:
    noon = datetime(2024, 1, 1, 12)
    put(tieout, {"t/a": {"id": [1], "v": [noon]}, "t/b": {"id": [2], "v": [noon.replace(tzinfo=UTC)]}})
    put(tieout, {"all": {"id": [1, 2], "v": [noon.replace(hour=10, tzinfo=UTC), noon.replace(tzinfo=UTC)]}})
    assert_same(diff(tieout, "t", "all", "-k", "id", "--left-timezone", "+02:00"), 2)


def test_members_of_structs_widen(tieout: Tieout) -> None:
    old = pa.list_(pa.struct({"n": pa.int32(), "gone": pa.string(), "m": pa.map_(pa.string(), pa.int8())}))
    rows = [[{"n": 1, "gone": "x", "m": [("k", 1), ("l", None)]}, None], None, [], [{"new": True, "n": 2**40}]]
    both = pa.list_(
        pa.struct({"n": pa.int64(), "gone": pa.string(), "m": pa.map_(pa.string(), pa.int64()), "new": pa.bool_()})
    )
    new = pa.list_(pa.struct({"new": pa.bool_(), "m": pa.map_(pa.string(), pa.int64()), "n": pa.int64()}))
    put(
        tieout,
        {
            "t/a": {"v": pa.array(rows[:3], old)},
            "t/b": {"v": pa.array(rows[3:], new)},
            "all": {"v": pa.array(rows, both)},
        },
    )
    assert_same(diff(tieout, "t", "all", "--by-position", "--strict-types"), 4)


def test_csv_beside_parquet(tieout: Tieout) -> None:
    put(tieout, {"t/a": {"id": [1], "v": [0.5], "s": ["x"]}, "t/b.csv": "id;v;s\n2;1,25;y\n"})
    put(tieout, {"all": {"id": [1, 2], "v": [0.5, 1.25], "s": ["x", "y"]}})
    assert_same(diff_in_every_mode(tieout, "t", "all", "-k", "id"), 2)


def test_types_are_inferred_for_the_whole_table(tieout: Tieout) -> None:
    put(tieout, {"t/0.csv": "id,n,s\n", "t/1.csv": "id,n,s\n1,,5\n", "t/2.csv": "id,n,s\n2,n/a,a\n"})
    put(tieout, {"t/3.csv": "id,n,s\n3,1.50,b\n4,2,c\n"})
    assert types(diff(tieout, "t", "t")) == {"id": "number", "n": "number", "s": "text"}


def test_each_file_is_read_by_its_own_notation(tieout: Tieout) -> None:
    put(tieout, {"t/de.csv": "id;n;d\n1;1.250,5;13.01.2024\n2;1.250;02.01.2024\n"})
    put(
        tieout,
        {"t/us.csv": "id;n;d\n3;1,250.5;01/13/2024\n4;1.250;02/01/2024\n", "t/z.csv": "id,n,d\n5,1.5,2024-03-04\n"},
    )
    days = [date(2024, 1, 13), date(2024, 1, 2), date(2024, 1, 13), date(2024, 2, 1), date(2024, 3, 4)]
    put(tieout, {"all": {"id": range(1, 6), "n": [1250.5, 1250, 1250.5, 1.25, 1.5], "d": days}})
    result = diff_in_every_mode(tieout, "t", "all", "-k", "id")
    assert_same(result, 5)
    assert sum(each["code"] == "notations_differ" for each in result["notes"]) == 2


def test_one_file_shows_the_order_of_day_and_month_for_all(tieout: Tieout) -> None:
    put(tieout, {"t/1.csv": "d\n02/01/2024\n", "t/2.csv": "d\n13/01/2024\n"})
    put(tieout, {"two": {"d": [date(2024, 1, 2), date(2024, 1, 13)]}})
    assert_same(diff(tieout, "t", "two"), 2)
    put(tieout, {"t/3.csv": "d\n01/14/2024\n"})
    for guess in [date(2024, 1, 2), date(2024, 2, 1)]:
        put(tieout, {"three": {"d": [guess, date(2024, 1, 13), date(2024, 1, 14)]}})
        assert_refused(tieout.run("diff", "t", "three"), "date-format")


def test_notes_are_merged_whichever_files_stay_open(tieout: Tieout) -> None:
    rows = "".join(f"{row},value\n" for row in range(20))
    put(tieout, {f"t/{file}.csv": f"id,v\n\n{rows}\n{file},x\n" for file in range(12)} | {"one.csv": "id,v\n1,x\n"})
    message = note(diff_in_every_mode(tieout, "t", "one.csv"), "blank_lines_skipped")
    assert message.startswith("t/0.csv: skipped 2 lines")
    assert message.endswith("likewise in 11 more files")


@pytest.mark.parametrize(("kind", "files"), [("csv", 1_500), ("parquet", 10_000)])
def test_more_files_than_descriptors(tieout: Tieout, kind: str, files: int) -> None:
    put(tieout, {"seed": "id,v\n1,x\n" if kind == "csv" else {"id": [1], "v": ["x"]}})
    for file in range(files):
        folder = tieout.folder / f"t/k={file // 100}"
        folder.mkdir(parents=True, exist_ok=True)
        os.link(tieout.folder / "seed", folder / f"{file}.{kind}")
    put(tieout, {"all": {"id": [1] * files, "v": ["x"] * (files - 1) + ["y"], "k": [n // 100 for n in range(files)]}})

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))

    assert counts(diff(tieout, "t", "all", "--memory-limit", "64MB", preexec_fn=limit)) == (files - 1, 0, 1, 1)


@pytest.mark.parametrize("tuning", ["", "spill=on"], ids=["kept open", "opened again"])
@pytest.mark.parametrize("fate", ["changed", "replaced", "vanished"])
def test_a_file_must_stay_as_it_was(tieout: Tieout, fate: str, tuning: str) -> None:
    put(tieout, {f"t/{file}.csv": f"id\n{file}\n" for file in range(5)} | {"other": "id\n7\n"})
    victim = tieout.folder / "t/1.csv"
    meddle = {
        "changed": lambda: victim.write_text("id\n77\n"),
        "replaced": lambda: (tieout.folder / "other").rename(victim),
        "vanished": victim.unlink,
    }[fate]
    outcome = diff_while(tieout, "t", "id\n1\n", meddle, tuning=tuning)
    assert_refused(outcome, "t/1.csv", "vanished" if fate == "vanished" else "changed")


def test_a_filter_passes_over_files(tieout: Tieout) -> None:
    """A damaged page goes unseen where it need not be decoded."""
    for side in "lr":
        for place, region in enumerate(["eu", "us"]):
            path = tieout.folder / f"{side}/year={2024 + place}/region={region}/a.parquet"
            path.parent.mkdir(parents=True)
            table = pa.table({"id": [place], "note": [f"in {region}"]})
            pq.write_table(table, path, compression="none", use_dictionary=False, write_statistics=["id"])
            path.write_bytes(path.read_bytes().replace(b"\x05\0\0\0in us", b"\xff\xff\xff\x0fin us"))
    arguments = ["l", "r", "-k", "id"]
    assert_refused(tieout.run("diff", *arguments, "--verify"), "region=us/a.parquet")
    for condition in ["region = 'eu'", "id < 1", "year = 2024", "year < 2024.5"]:
        left = diff(tieout, *arguments, "--where", condition)["left"]
        assert (left["rows"], left["filtered"]) == (1, 1)


def test_alike_folders_take_the_shortcuts_of_files(tieout: Tieout) -> None:
    put(tieout, {f"p/k={file}/a": {"id": [file], "v": ["x"]} for file in range(3)})
    put(tieout, {f"c/{file}.csv": f"id,v\n{file},x\n" for file in range(3)})
    assert "3 splits compared as stored bytes" in tieout.run("diff", "p", "p", "-k", "id", "--stats").stderr
    assert "raw records" in tieout.run("diff", "c", "c", "-k", "id", "--stats").stderr


def test_null_spelt_out_in_a_partition_that_is_not_text(tieout: Tieout) -> None:
    put(tieout, {"t/day=2024-01-01/k=a/1": {"id": [1]}, "t/day=NULL/k=NULL/2": {"id": [2]}})
    tieout.write("expected.csv", "id,day,k\n1,2024-01-01,a\n2,,NULL\n")
    result = diff(tieout, "t", "expected.csv", "-k", "id")
    assert_same(result, 2)
    assert types(result) == {"id": "int64", "day": "date", "k": "text"}
