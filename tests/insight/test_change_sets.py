"""When there are too many change sets to list, the rest share one marked remainder, and no row is lost."""

from collections import Counter

import pytest

from harness.binary import Tieout
from insight.naive_profile import check_delta
from insight.tables import diff, write_csv

NAMES = [f"c{bit:02}" for bit in range(13)]


def names_in(mask: int) -> list[str]:
    return [name for bit, name in enumerate(NAMES) if mask >> bit & 1]


def write_sides(tieout: Tieout, sets: int) -> list[tuple[int, int]]:
    """Writes rows that change in the columns of a bit mask. Returns each mask and its row count, in result order."""
    masks = [mask for mask in range(1, sets + 1) for _ in range(1 + (mask % 7 == 0) + (mask % 100 == 0))]
    write_csv(tieout, "l.csv", ["id", *NAMES], [(key, *[2] * len(NAMES)) for key in range(len(masks))])
    rows = [(key, *(2 + (mask >> bit & 1) for bit in range(len(NAMES)))) for key, mask in enumerate(masks)]
    write_csv(tieout, "r.csv", ["id", *NAMES], rows)
    return sorted(Counter(masks).items(), key=lambda item: (-item[1], names_in(item[0])))


@pytest.mark.parametrize("tuning", ["", "batch_rows=100,split_size=5000,spill=on"])
@pytest.mark.parametrize("sets", [4096, 4500])
def test_the_result_lists_4096(tieout: Tieout, sets: int, tuning: str) -> None:
    ranked = write_sides(tieout, sets)
    expected = [{"columns": names_in(mask), "rows": rows} for mask, rows in ranked[:4096]]
    if rest := ranked[4096:]:
        expected.append({"columns": [], "rows": sum(rows for _, rows in rest), "remainder": True, "sets": len(rest)})
    assert diff(tieout, "l.csv", "r.csv", "-k", "id", tuning=tuning)["change_sets"] == expected


@pytest.mark.parametrize("sets", [128, 129, 4500])
def test_the_profile_lists_128(tieout: Tieout, sets: int) -> None:
    ranked = write_sides(tieout, sets)
    inner = diff(tieout, "l.csv", "r.csv", "-k", "id", "--profile", "--threads", "3")["profile"]["inner"]
    found = inner["count_delta_by_row"]
    expected = [(names_in(mask), rows, False) for mask, rows in ranked[:128]]
    if rest := ranked[128:]:
        expected.append(([], sum(rows for _, rows in rest), True))
    assert [(each["columns"], each["count"], each.get("remainder", False)) for each in found] == expected

    for by_column, part in ((inner["by_column"], ranked), (found[-1]["by_column"], rest or ranked[-1:])):
        check_delta(by_column["c01"], [(2, 2 + (mask >> 1 & 1)) for mask, rows in part for _ in range(rows)])
