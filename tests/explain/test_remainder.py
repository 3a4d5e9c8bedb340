"""What is said about the rows that no rule absorbs: slices, files, likely pairs and a natural key."""

from collections.abc import Callable
from random import Random

import pytest

from explain.explained import explain
from harness.binary import Tieout
from insight.tables import diff, write_csv, write_parquet

HEADER = ["id", "region", "size", "note", "v"]


def orders(count: int = 3000) -> list[list]:
    rng = Random(1)
    regions = ["EU", "US", "it's", "JP", "BR", "IN"]
    return [
        [key, rng.choice(regions), rng.randrange(1000), None if rng.random() < 0.1 else "n", rng.randrange(10**6)]
        for key in rng.sample(range(10**6), count)
    ]


def spoiled(rows: list[list], is_spoiled: Callable[[list], bool]) -> list[list]:
    rng = Random(2)
    return [[*row[:4], 10**6 + rng.randrange(10**6)] if is_spoiled(row) else row for row in rows]


@pytest.mark.parametrize(
    ("columns", "is_spoiled"),
    [
        (["region"], lambda row: row[1] == "it's"),
        (["region"], lambda row: row[1] in {"EU", "JP"}),
        (["size"], lambda row: 400 <= row[2] <= 450),
        (["note"], lambda row: row[3] is None),
        (["region", "size"], lambda row: row[1] == "US" and row[2] >= 800),
    ],
)
def test_a_slice_is_a_filter_with_exact_counts(tieout: Tieout, columns: list[str], is_spoiled) -> None:
    rows = orders()
    write_csv(tieout, "l.csv", HEADER, rows)
    write_csv(tieout, "r.csv", HEADER, spoiled(rows, is_spoiled))
    (found,) = explain(tieout, "l.csv", "r.csv", "-k", "id")["slices"]
    assert (found["status"], found["columns"], found["rows"]) == ("changed", columns, sum(map(is_spoiled, rows)))
    inside = diff(tieout, "l.csv", "r.csv", "-k", "id", "--where", found["where"])
    assert (inside["rows"]["changed"], inside["left"]["rows"]) == (found["rows"], found["rows_in_slice"])


def test_a_slice_speaks_of_a_column_as_it_was_before_its_rule(tieout: Tieout) -> None:
    rows = orders()
    write_csv(tieout, "l.csv", HEADER, rows)
    write_csv(tieout, "r.csv", HEADER, [[*row[:2], row[2] * 100, *row[3:]] for row in rows if row[2] < 950])
    explanation = explain(tieout, "l.csv", "r.csv", "-k", "id")
    assert explanation["flags"] == ["--left-set", "size=size * 100"]
    assert [found["where"] for found in explanation["slices"]] == ["size >= 950"]


def test_dates_that_are_stored_as_text_give_a_range(tieout: Tieout) -> None:
    ids = Random(1).sample(range(10**6), 2800)
    days = [f"2024-02-{row % 28 + 1:02}" for row in range(2800)]
    write_parquet(tieout, "l.parquet", {"id": ids, "day": days})
    write_csv(tieout, "r.csv", ["id", "day"], [row for row in zip(ids, days, strict=True) if row[1] < "2024-02-23"])
    (found,) = explain(tieout, "l.parquet", "r.csv", "-k", "id")["slices"]
    assert (found["where"], found["rows"]) == ("day >= '2024-02-23'", 600)


def test_a_file_that_holds_the_differences_is_named(tieout: Tieout) -> None:
    rows = orders()
    (tieout.folder / "parts").mkdir()
    for part in range(6):
        write_parquet(tieout, f"parts/{part}.parquet", dict(zip(HEADER, zip(*rows[part::6], strict=True), strict=True)))
    write_csv(tieout, "r.csv", HEADER, [row for place, row in enumerate(rows) if place % 6 != 4])
    explanation = explain(tieout, "parts", "r.csv", "-k", "id")
    (found,) = explanation["file_slices"]
    assert (found["file"], found["rows"], found["rows_in_slice"]) == ("parts/4.parquet", 500, 500)
    assert explanation["slices"] == []


def test_keys_that_were_made_anew_get_a_natural_key(tieout: Tieout) -> None:
    people = [[f"p{row}@example.com", row * 31 % 97, row % 7] for row in range(300)]
    write_csv(tieout, "l.csv", ["id", "email", "a", "b"], [[key, *row] for key, row in enumerate(people)])
    Random(1).shuffle(people)
    people[0][1] = 1000
    write_csv(tieout, "r.csv", ["id", "email", "a", "b"], [[key, *row] for key, row in enumerate(people)])
    found = explain(tieout, "l.csv", "r.csv", "-k", "id")["natural_key"]
    assert (found["columns"], found["remaining"]) == (["email"], {"changed": 1, "added": 0, "removed": 0})
    assert "--key email --ignore id" in found["message"]


def test_a_row_with_two_equally_near_rows_is_in_no_likely_pair(tieout: Tieout) -> None:
    tieout.write("l.csv", "a,b,c\n1,1,1\n5,5,5\n")
    tieout.write("r.csv", "a,b,c\n1,1,2\n1,3,1\n5,5,6\n")
    pairs = explain(tieout, "l.csv", "r.csv")["likely_pairs"]
    assert [(pair["left"]["a"], pair["changed"]) for pair in pairs] == [("5", ["c"])]


def test_a_masked_column_shows_in_no_rule_or_slice(tieout: Tieout) -> None:
    header = ["id", "group", "code", "name", "v"]
    groups = ["secret-a", "secret-b", "secret-c", "secret-d", "secret-e"]
    left = [[row, groups[row % 5], f"secret{row % 2}", f"secret {row}", row] for row in range(500)]
    right = [
        [row, group, f"secret{row % 2}x", name.upper(), v if row % 5 else v**2 + 7] for row, group, _, name, v in left
    ]
    write_csv(tieout, "l.csv", header, left)
    write_csv(tieout, "r.csv", header, right)
    outputs = ["--json", "o.json", "--markdown", "o.md", "--html", "o.html"]
    for key in (["-k", "id"], []):
        outcome = tieout.run("diff", "l.csv", "r.csv", *key, "--explain", "--mask", "group,code,name", *outputs)
        texts = [outcome.stdout, *((tieout.folder / name).read_text() for name in outputs[1::2])]
        assert not any("secret" in text.lower() for text in texts)
        assert "--ignore-case=name" in outcome.stdout or not key
