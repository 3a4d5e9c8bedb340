"""Data that a shortcut skips is not decoded: damage there goes unnoticed until the shortcut no longer applies."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness.binary import Tieout, assert_refused

ROWS = 4000


def write(tieout: Tieout, name: str, changed_row: int | None = None) -> None:
    """Writes four row groups of ten pages. In the third, the first page of notes has a value of impossible length."""
    notes = ["changed" if row == changed_row else f"note {row}" for row in range(ROWS)]
    layout = {"row_group_size": 1000, "max_rows_per_page": 100, "use_dictionary": False, "write_statistics": ["id"]}
    pq.write_table(pa.table({"id": range(ROWS), "note": notes}), tieout.folder / name, compression="none", **layout)
    data = (tieout.folder / name).read_bytes()
    assert data.count(b"\x09\0\0\0note 2050") == 1
    (tieout.folder / name).write_bytes(data.replace(b"\x09\0\0\0note 2050", b"\xff\xff\xff\x0fnote 2050"))


@pytest.mark.parametrize("changed_row", [10, 2950], ids=["in another row group", "in another page"])
def test_pages_with_the_same_bytes(tieout: Tieout, changed_row: int) -> None:
    write(tieout, "l.parquet")
    write(tieout, "r.parquet", changed_row)
    diff = ["diff", "l.parquet", "r.parquet", "-k", "id", "--json", "-"]
    result = json.loads(tieout.run(*diff).stdout)
    assert result["rows"]["equal"] == ROWS - 1
    assert [sample["key"]["id"] for sample in result["samples"]] == [str(changed_row)]
    assert_refused(tieout.run(*diff, "--verify"), '"note" of row group 3')


def test_row_groups_that_a_filter_rules_out(tieout: Tieout) -> None:
    write(tieout, "l.parquet")
    diff = ["diff", "l.parquet", "l.parquet", "-k", "id", "--json", "-", "--where"]
    left = json.loads(tieout.run(*diff, "id < 1500 or id >= 3000", tuning="same_bytes=off").stdout)["left"]
    assert (left["rows"], left["filtered"]) == (2500, 1500)
    assert_refused(tieout.run(*diff, "id < 1500 or id >= 2999", tuning="same_bytes=off"), '"note" of row group 3')
