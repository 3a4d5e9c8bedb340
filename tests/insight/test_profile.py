"""Checks --profile against a naive profile of the same rows."""

from collections import defaultdict
from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import Decimal
from random import Random
from typing import Any

import pytest

from harness.binary import Tieout
from insight.naive_profile import Json, check_delta, check_description
from insight.tables import diff, write_csv, write_parquet

Rows = dict[int, dict[str, Any]]
DRAWS: dict[str, Callable[[Random], Any]] = {
    "count": lambda rng: rng.randrange(-20, 20),
    "price": lambda rng: Decimal(rng.randrange(-500, 50_000)).scaleb(-2),
    "ratio": lambda rng: rng.lognormvariate(0, 3),
    "word": lambda rng: "".join(rng.choices("abÄ語", k=rng.randint(1, 6))),
    "paid": lambda rng: rng.random() < 0.7,
    "seen": lambda rng: datetime(2024, 1, 1) + timedelta(milliseconds=rng.randrange(10**10)),
}
SPLITS = [
    ("", "--threads 1"),
    ("batch_rows=7,split_size=100", "--threads 5"),
    ("batch_rows=64,split_size=1000,spill=on", "--threads 3"),
]


def draw_sides(rng: Random, count: int) -> tuple[Rows, Rows]:
    def cell(name: str) -> Any:
        return None if rng.random() < 0.1 else DRAWS[name](rng)

    rows = {key: {name: cell(name) for name in DRAWS} for key in range(count)}
    left = {key: row for key, row in rows.items() if rng.random() < 0.9}
    right = {
        key: {name: cell(name) if rng.random() < 0.15 else value for name, value in rows[key].items()}
        for key in rng.sample(range(count), count * 9 // 10)
    }
    return left, right


def write_side(tieout: Tieout, name: str, rows: Rows) -> None:
    if name.endswith(".csv"):
        write_csv(tieout, name, ["id", *DRAWS], [(key, *row.values()) for key, row in rows.items()])
    else:
        columns = {column: [row[column] for row in rows.values()] for column in DRAWS}
        write_parquet(tieout, name, {"id": list(rows)} | columns, row_group_size=50)


def check_profile(result: Json, left: Rows, right: Rows) -> None:
    def check_rows(found: Json, rows: list[dict[str, Any]]) -> None:
        assert (found["count"], list(found["by_column"])) == (len(rows), list(DRAWS))
        for name, description in found["by_column"].items():
            check_description(description, [row[name] for row in rows])

    def check_pairs(by_column: Json, keys: list[int]) -> None:
        assert list(by_column) == list(DRAWS)
        for name, delta in by_column.items():
            check_delta(delta, [(left[key][name], right[key][name]) for key in keys])

    inner, outer = result["profile"]["inner"], result["profile"]["outer"]
    paired = [key for key in left if key in right]
    by_set = defaultdict(list)
    for key in paired:
        by_set[tuple(name for name in DRAWS if left[key][name] != right[key][name])].append(key)
    equal = by_set.pop((), [])

    assert (inner["count_row_equal"], inner["count_row_not_equal"]) == (len(equal), len(paired) - len(equal))
    check_rows(inner["equal_rows"], [left[key] for key in equal])
    check_rows(outer["left"], [row for key, row in left.items() if key not in right])
    check_rows(outer["right"], [row for key, row in right.items() if key not in left])
    check_pairs(inner["by_column"], paired)
    sets = inner["count_delta_by_row"]
    assert [{"columns": each["columns"], "rows": each["count"]} for each in sets] == result["change_sets"]
    assert {tuple(each["columns"]): each["count"] for each in sets} == {
        names: len(keys) for names, keys in by_set.items()
    }
    for each in sets:
        check_pairs(each["by_column"], by_set[tuple(each["columns"])])


def without_estimated_tops(part: Any) -> Any:
    """Drops the estimated most common values, the only part of a profile that may depend on the order of rows."""
    if isinstance(part, list):
        return [without_estimated_tops(item) for item in part]
    if not isinstance(part, dict):
        return part
    unstable = {name for name in ("top", "top_changes") if part.get(f"{name}_error") or part.get("estimated")}
    return {name: without_estimated_tops(value) for name, value in part.items() if name not in unstable}


@pytest.mark.parametrize(
    ("count", "names"),
    [
        (30, "l.csv r.csv"),
        (60, "l.parquet r.parquet"),
        (200, "l.csv r.parquet"),
        (300, "l.parquet r.csv"),
        (1500, "l.parquet r.parquet"),
    ],
)
def test_any_split_gives_the_naive_profile(tieout: Tieout, count: int, names: str) -> None:
    sides = draw_sides(Random(count), count)
    for name, rows in zip(names.split(), sides, strict=True):
        write_side(tieout, name, rows)
    first, *others = (
        diff(tieout, *names.split(), "-k", "id", "--profile", *flags.split(), tuning=tuning) for tuning, flags in SPLITS
    )
    check_profile(first, *sides)
    assert all(without_estimated_tops(other) == without_estimated_tops(first) for other in others)


SHAPES: dict[str, Callable[[Random], list[Any]]] = {
    "the most that is exact": lambda _: [number % 512 for number in range(2000)],
    "one more": lambda _: [number % 513 for number in range(2000)],
    "sorted": lambda _: list(range(12_000)),
    "long tail": lambda rng: [int(rng.paretovariate(0.4)) % 10**15 for _ in range(8000)],
    "common only at the end": lambda _: [*range(5000), *[-1] * 100],
    "both signs and any size": lambda rng: [rng.uniform(-1, 1) * 10 ** rng.randint(-30, 30) for _ in range(2000)],
    "closer than doubles": lambda _: [2**62 + number for number in range(2000)],
    "text": lambda rng: [f"user{int(rng.paretovariate(0.3))}" for _ in range(8000)],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_estimates_keep_their_bounds(tieout: Tieout, shape: str) -> None:
    values = SHAPES[shape](Random(1))
    write_parquet(tieout, "t.parquet", {"id": range(len(values)), "v": values}, row_group_size=700)
    for tuning, flags in (SPLITS[0], SPLITS[2]):
        result = diff(tieout, "t.parquet", "t.parquet", "-k", "id", "--profile", *flags.split(), tuning=tuning)
        check_description(result["profile"]["inner"]["equal_rows"]["by_column"]["v"], values)


def test_tolerated_cells_are_equal_but_described_as_they_are(tieout: Tieout) -> None:
    tieout.write("l.csv", "id,v\n1,10\n2,20\n")
    tieout.write("r.csv", "id,v\n1,9\n2,25\n")
    result = diff(tieout, "l.csv", "r.csv", "-k", "id", "--profile", "--tolerance", "1")
    delta = result["profile"]["inner"]["by_column"]["v"]
    assert delta["n_equal"] == 1
    check_description(delta["right"], [9, 25])
    check_description(delta["error"], [5])


def test_the_mean_is_of_the_finite_numbers(tieout: Tieout) -> None:
    write_parquet(tieout, "t.parquet", {"id": range(4), "v": [1.0, 2.0, float("-inf"), float("nan")]})
    result = diff(tieout, "t.parquet", "t.parquet", "-k", "id", "--profile")
    found = result["profile"]["inner"]["equal_rows"]["by_column"]["v"]
    assert (found["count"], found["distinct"], found["mean"], float(found["min"])) == (4, 4, 1.5, float("-inf"))


def test_the_terminal_shows_the_profile(tieout: Tieout) -> None:
    tieout.write("l.csv", "id,v\n1,10\n2,20\n3,30\n")
    tieout.write("r.csv", "id,v\n1,10\n2,25\n3,37\n")
    report = tieout.run("diff", "l.csv", "r.csv", "-k", "id", "--profile").stdout
    for fragment in ("10 to 30  median 20", "10 to 37  median 25", "5 to 7", "█"):
        assert fragment in report
