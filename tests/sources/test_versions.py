"""Two versions of a table, and two folders that share files, are compared in the time of what differs."""

import re
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness.binary import Tieout, assert_refused
from harness.delta_log import add, column, commit, metadata, protocol
from harness.iceberg import IcebergTable, field
from harness.lake import counts, diff_in_every_mode, put
from harness.report import diff

ID, V = field(1, "id", pa.int64()), field(2, "v", pa.string())


def part(number, size=50):
    return {"id": range(100 * number, 100 * number + size), "v": [f"v{number}-{row}" for row in range(size)]}


def splits_as_stored(tieout, *arguments):
    found = re.search(r"(\d+) splits? compared as stored bytes", tieout.run("diff", *arguments, "--stats").stderr)
    return int(found[1]) if found else 0


def spoil_values(path):
    """Overwrites the pages of the second column, so that reading them fails."""
    chunk = pq.read_metadata(path).row_group(0).column(1)
    with path.open("r+b") as file:
        file.seek(chunk.dictionary_page_offset or chunk.data_page_offset)
        file.write(b"\xff" * chunk.total_compressed_size)


def test_files_that_two_delta_versions_share_are_not_read(tieout: Tieout) -> None:
    table = tieout.folder / "t"
    files = [add(table, f"{number:02}", part(number)) for number in range(20)]
    commit(table, 0, protocol(reader=1), metadata(column("id", "long"), column("v", "string")), *files)
    rewritten = {"id": [*range(500, 549), 1200], "v": ["new", *part(5)["v"][1:49], "repeated"]}
    commit(table, 1, {"remove": {"path": "05"}}, add(table, "00a", rewritten))
    result = diff_in_every_mode(tieout, "t@0", "t@1", "-k", "id", large=True)
    assert result["rows"]["changed"] == result["rows"]["removed"] == 1
    assert splits_as_stored(tieout, "t@0", "t@1", "-k", "id") == 19
    spoil_values(table / "17")
    assert diff(tieout, "t@0", "t@1", "-k", "id") == result
    assert_refused(tieout.run("diff", "t@0", "t@1", "-k", "id", "--verify"), "t/17")


@pytest.mark.parametrize("kind", ["parquet", "avro", "orc"])
def test_a_shared_file_with_other_deletes(tieout: Tieout, kind: str) -> None:
    table = IcebergTable(tieout.folder / "t", [ID, V], version=3)
    files = [table.data(part(number), kind=kind) for number in range(12)]
    table.commit(*files, table.position_deletes((files[3], [1, 2]), (files[4], [0])))
    table.commit(table.deletion_vector(files[4], [0, 7]), table.equality_deletes({"id": [302, 303, 900]}, [1]))
    for key in (["-k", "id"], []):
        assert counts(diff_in_every_mode(tieout, "t@101", "t@102", *key, large=True)) == (594, 0, 3, 0)
        assert splits_as_stored(tieout, "t@101", "t@102", *key) == 12


def test_keys_that_repeat_in_shared_files_are_counted(tieout: Tieout) -> None:
    table = IcebergTable(tieout.folder / "t", [ID, V])
    table.commit(table.data({"id": [1, 2, 2, 3], "v": list("abcd")}), table.data({"id": [3, 4], "v": list("ef")}))
    table.commit(table.data({"id": [4], "v": ["g"]}))
    assert splits_as_stored(tieout, "t@101", "t@102", "-k", "id") == 2
    result = diff_in_every_mode(tieout, "t@101", "t@102", "-k", "id")
    assert [result[side]["duplicate_keys"] for side in ("left", "right")] == [2, 3]


def test_a_shared_file_is_read_by_each_schema(tieout: Tieout) -> None:
    def schema(first, second, default):
        members = [field(first, "x", pa.int32()), field(second, "y", pa.int32())]
        late = field(9, "late", pa.int32(), initial_default=default)
        return [
            ID,
            field(first + 3, "a", pa.string()),
            field(second + 3, "b", pa.string()),
            field(2, "p", pa.struct(members)),
            late,
        ]

    table = IcebergTable(tieout.folder / "t", schema(3, 4, 0))
    table.commit(table.data({"id": [1], "a": ["a"], "b": ["b"], "p": [{"x": 1, "y": 2}]}))
    table.schemas.append(schema(4, 3, 1))
    table.commit()
    for name in ("a", "p", "late"):
        assert counts(diff(tieout, "t@101", "t@102", "-k", "id", "--columns", name)) == (0, 1, 0, 0), name


@pytest.mark.parametrize("way", ["copy", "copy under other names", "link"])
def test_folders_that_share_files(tieout: Tieout, way: str) -> None:
    put(tieout, {f"old/part-{number}.parquet": part(number) for number in range(1, 13)})
    put(tieout, {"new/part-0.parquet": part(0, size=7)})
    for number in range(1, 13):
        name = f"other-{99 - number}" if "other" in way else f"part-{number}"
        old, new = tieout.folder / f"old/part-{number}.parquet", tieout.folder / f"new/{name}.parquet"
        new.hardlink_to(old) if way == "link" else shutil.copy(old, new)
    assert counts(diff_in_every_mode(tieout, "old", "new", "-k", "id", large=True)) == (600, 0, 0, 7)
    assert splits_as_stored(tieout, "old", "new", "-k", "id") == 12


def test_files_of_one_name_and_footer_may_still_differ(tieout: Tieout) -> None:
    put(tieout, {"old/a": {"id": [1, 2, 3], "v": [1, 5, 9]}, "new/a": {"id": [1, 2, 3], "v": [1, 6, 9]}})
    assert counts(diff(tieout, "old", "new", "-k", "id")) == (2, 1, 0, 0)
