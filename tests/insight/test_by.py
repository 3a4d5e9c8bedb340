"""Checks --by against a naive count."""

from collections import Counter, defaultdict
from random import Random

import pytest

from harness.binary import Tieout, assert_refused
from harness.modes import draw_mode
from insight.tables import diff, write_csv

HEADER = ["id", "region", "v"]
STATUSES = ["equal", "changed", "added", "removed"]
Row = tuple[int, str | None, int]


def draw_sides(rng: Random) -> tuple[list[Row], list[Row]]:
    """Some keys repeat, some are on one side only, and some rows move to another region."""
    regions = ["north", "south", "east", "Nord-Süd", "NULL", None]
    rows = [(key, rng.choice(regions), rng.randrange(3)) for key in range(120)]

    def side() -> list[Row]:
        kept = [row for row in rows for _ in range(rng.choices([0, 1, 2], [1, 12, 1])[0])]
        return [row if rng.random() < 0.85 else (row[0], rng.choice(regions), rng.randrange(3)) for row in kept]

    return side(), rng.sample(right := side(), len(right))


def naive_groups(left: list[Row], right: list[Row], pairing: str) -> dict[str | None, dict[str, int]]:
    under_key: dict[int | None, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
    for side, rows in enumerate((left, right)):
        for row in rows:
            under_key[None if pairing == "keyless" else row[0]][side].append(row)
    groups: dict[str | None, dict[str, int]] = defaultdict(lambda: dict.fromkeys(STATUSES, 0))
    for sides in under_key.values():
        old, new = (Counter([] if pairing == "ignore" and len(rows) > 1 else rows) for rows in sides)
        found = {"equal": old & new, "removed": old - new, "added": new - old}
        if old.total() == new.total() == 1 and old != new:
            found = {"changed": old}
        for status, counted in found.items():
            for row in counted.elements():
                groups[row[1]][status] += 1
    return groups


@pytest.mark.parametrize("pairing", ["match", "ignore", "keyless"])
@pytest.mark.parametrize("seed", range(6))
def test_against_a_naive_count(tieout: Tieout, seed: int, pairing: str) -> None:
    rng = Random(seed)
    left, right = draw_sides(rng)
    write_csv(tieout, "l.csv", HEADER, left)
    write_csv(tieout, "r.csv", HEADER, right)
    mode = draw_mode(rng)
    flags = [] if pairing == "keyless" else ["-k", "id", "--duplicates", pairing]
    result = diff(tieout, "l.csv", "r.csv", "--by", "region", *flags, *mode.flags.split(), tuning=mode.tuning)

    groups = result["by"]["groups"]
    expected = naive_groups(left, right, pairing)
    assert len(groups) == len(expected)
    assert {group["value"]: {status: group[status] for status in STATUSES} for group in groups} == expected
    assert all(sum(group[status] for group in groups) == result["rows"][status] for status in STATUSES)
    order = [(-group["changed"] - group["added"] - group["removed"], group["equal"]) for group in groups]
    assert order == sorted(order)


def test_equal_counts_go_by_share_and_then_by_value(tieout: Tieout) -> None:
    regions = ["b", "a", "large", "large", None, "clean"]
    write_csv(tieout, "l.csv", HEADER, [(key, region, 0) for key, region in enumerate(regions)])
    write_csv(tieout, "r.csv", HEADER, [(key, region, int(key not in {3, 5})) for key, region in enumerate(regions)])
    groups = diff(tieout, "l.csv", "r.csv", "-k", "id", "--by", "region")["by"]["groups"]
    assert [group["value"] for group in groups] == [None, "a", "b", "large", "clean"]


def test_one_value_in_two_spellings_is_one_group(tieout: Tieout) -> None:
    tieout.write("l.csv", "id,rate\n1,1.50\n2,1.5\n")
    tieout.write("r.csv", "id,rate\n1,1.5\n3,15e-1\n")
    [group] = diff(tieout, "l.csv", "r.csv", "-k", "id", "--by", "rate")["by"]["groups"]
    assert float(group.pop("value")) == 1.5
    assert group == {"equal": 1, "changed": 0, "added": 1, "removed": 1}


@pytest.mark.parametrize("flags", ["--ignore region", "--passthrough region", "--columns v"])
def test_the_column_need_not_be_compared(tieout: Tieout, flags: str) -> None:
    write_csv(tieout, "l.csv", HEADER, [(1, "old", 0), (2, "old", 0)])
    write_csv(tieout, "r.csv", HEADER, [(1, "new", 0), (2, "new", 1), (3, "new", 0)])
    assert diff(tieout, "l.csv", "r.csv", "-k", "id", "--by", "region", *flags.split())["by"]["groups"] == [
        {"value": "new", "equal": 0, "changed": 0, "added": 1, "removed": 0},
        {"value": "old", "equal": 1, "changed": 1, "added": 0, "removed": 0},
    ]


def test_past_a_thousand_values_the_rest_are_summed(tieout: Tieout) -> None:
    write_csv(tieout, "l.csv", ["id", "v"], [(key, 0) for key in range(1500)])
    write_csv(tieout, "r.csv", ["id", "v"], [(key, int(key >= 300)) for key in range(1500)])
    by = diff(tieout, "l.csv", "r.csv", "-k", "id", "--by", "id")["by"]
    assert [group["changed"] for group in by["groups"]] == [1] * 1000
    assert by["remainder"] == {"values": 500, "equal": 300, "changed": 200, "added": 0, "removed": 0}


def test_a_mistyped_column_gets_a_suggestion(tieout: Tieout) -> None:
    write_csv(tieout, "t.csv", HEADER, [(1, "north", 0)])
    assert_refused(tieout.run("diff", "t.csv", "t.csv", "--by", "regoin"), "--by", "regoin", "region")
