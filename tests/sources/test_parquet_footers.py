"""What a Parquet footer says, and how far it is believed."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness.binary import Tieout, assert_refused
from harness.keyed_diff import changes, parquet, with_ids
from harness.lake import counts, diff_in_every_mode
from harness.report import diff

SPARK = "org.apache.spark."
# Maps days since 1970, as Java's older classes count them, to the dates that they stand for.
JULIAN = {
    -719_164: date(1, 1, 1),
    -141_704: date(1582, 1, 1),
    -141_428: date(1582, 10, 4),
    -141_427: date(1582, 10, 15),
    0: date(1970, 1, 1),
}


def edit_footer(tieout: Tieout, name: str, edit: Callable[[bytes], bytes]) -> None:
    whole = (tieout.folder / name).read_bytes()
    start = len(whole) - 8 - int.from_bytes(whole[-8:-4], "little")
    footer = edit(whole[start:])
    assert footer != whole[start:]
    assert len(footer) == len(whole) - start
    (tieout.folder / name).write_bytes(whole[:start] + footer)


def rows_kept(tieout: Tieout, name: str, condition: str, *flags: str) -> int:
    return diff(tieout, name, name, "--where", condition, *flags)["left"]["rows"]


def test_decimals_that_were_ordered_by_their_bytes(tieout: Tieout) -> None:
    """As signed bytes, 2.00 comes before 1.00."""
    name = parquet(tieout, with_ids(v=pa.array(map(Decimal, ["1.00", "2.00", "3.00"]), pa.decimal128(9, 2))))
    edit_footer(tieout, name, lambda footer: footer.replace((100).to_bytes(4), (200).to_bytes(4)))
    assert rows_kept(tieout, name, "v < 2") == 1


def test_text_bounds_of_early_arrow_and_under_verify(tieout: Tieout) -> None:
    name = parquet(tieout, with_ids(v=["aaa", "mmm", "zzz"]))
    edit_footer(tieout, name, lambda footer: footer.replace(b"zzz", b"mmm"))
    assert rows_kept(tieout, name, "v = 'zzz'", "--verify") == 1
    edit_footer(tieout, name, lambda footer: re.sub(rb"(?<=parquet-cpp-arrow version )\d\d", b"10", footer))
    assert rows_kept(tieout, name, "v = 'zzz'") == 1


@pytest.mark.parametrize("claimed", [0, 10])
def test_a_row_group_that_claims_too_few_rows(tieout: Tieout, claimed: int) -> None:
    """The claimed count ends at a page boundary, so no page runs past it."""
    pq.write_table(pa.table({"id": range(20)}), tieout.folder / "t.parquet", max_rows_per_page=10)
    # In Thrift, a 64-bit member that follows its neighbour is 0x16 and twice its value. The group's count is last.
    edit_footer(tieout, "t.parquet", lambda footer: bytes([0x16, 2 * claimed]).join(footer.rsplit(b"\x16\x28", 1)))
    assert pq.read_metadata(tieout.folder / "t.parquet").row_group(0).num_rows == claimed
    fewer = parquet(tieout, pa.table({"id": pa.array(range(claimed), pa.int64())}))
    assert_refused(tieout.run("diff", "t.parquet", fewer), "t.parquet", "number of rows")


def times(days: list[Any], instants: list[Any]) -> pa.Table:
    day, instant = pa.array([*days, None], pa.date32()), pa.array([*instants, None], pa.timestamp("us", "UTC"))
    nested = pa.StructArray.from_arrays([pa.ListArray.from_arrays(range(len(day) + 1), day), instant], ["days", "at"])
    return with_ids(day=day, instant=instant, nested=nested)


def write_as_spark(tieout: Tieout, name: str, *, int96: bool = False, **keys: str) -> None:
    stored = times(list(JULIAN), [day * 86_400_000_000 + 1 for day in JULIAN])
    options = {"use_deprecated_int96_timestamps": int96, "store_schema": False}
    with pq.ParquetWriter(tieout.folder / name, stored.schema, **options) as writer:
        writer.write_table(stored)
        writer.add_key_value_metadata({SPARK + key: value for key, value in keys.items()})


@pytest.mark.parametrize(
    ("keys", "int96", "as_stored"),
    [
        ({"version": "2.4.8"}, False, []),
        ({"version": "2.4.8"}, True, []),
        ({"version": "3.0.3"}, True, ["day", "nested"]),
        ({"version": "4.1.2", "legacyDateTime": ""}, False, []),
        ({"version": "4.1.2", "legacyDateTime": ""}, True, ["instant", "nested"]),
        ({"version": "4.1.2", "legacyDateTime": "", "legacyINT96": ""}, True, []),
        ({"version": "4.1.2"}, True, ["day", "instant", "nested"]),
    ],
)
def test_sparks_julian_days(tieout: Tieout, keys: dict[str, str], int96: bool, as_stored: list[str]) -> None:
    write_as_spark(tieout, "spark.parquet", int96=int96, **keys)
    meant = times(list(JULIAN.values()), [datetime(*day.timetuple()[:3], 0, 0, 0, 1, UTC) for day in JULIAN.values()])
    assert changes(tieout, "spark.parquet", parquet(tieout, meant)) == dict.fromkeys(
        [1, 2, 3] if as_stored else [], as_stored
    )


def test_the_same_bytes_in_two_calendars(tieout: Tieout) -> None:
    write_as_spark(tieout, "old.parquet", version="2.4.8")
    write_as_spark(tieout, "new.parquet", version="4.1.2")
    assert counts(diff_in_every_mode(tieout, "old.parquet", "new.parquet", "-k", "id")) == (3, 3, 0, 0)


def test_bounds_in_the_julian_calendar(tieout: Tieout) -> None:
    table = with_ids(day=pa.array([-141_704], pa.date32())).replace_schema_metadata({SPARK + "version": "2.4.8"})
    assert rows_kept(tieout, parquet(tieout, table), "day = DATE '1582-01-01'") == 1
