"""Checks the parts of a profile against the plain lists of values that they describe."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any

import pytest

EXACT_VALUES = 512
DISTINCT_ERROR = 4 * 0.016
LISTED = 10
Json = dict[str, Any]


def measure(value: Any) -> Fraction:
    """Returns a number, or a time in seconds, exactly. A float with a fraction counts as its shortest decimal."""
    if isinstance(value, datetime):
        return Fraction((value - datetime(1970, 1, 1)) // timedelta(microseconds=1), 10**6)
    return Fraction(str(value) if isinstance(value, float) and not value.is_integer() else value)


def comparable(value: Any) -> Any:
    return value if isinstance(value, str | bool) else measure(value)


def read(text: str, like: Any) -> Any:
    """Parses a printed value of the same type as `like` into its comparable form."""
    if isinstance(like, str):
        return text
    if isinstance(like, bool):
        return {"true": True, "false": False}[text]
    return measure(datetime.fromisoformat(text) if isinstance(like, datetime) else Decimal(text))


def edit_distance(a: str, b: str) -> int:
    above = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        row = [i]
        for j, y in enumerate(b):
            row.append(min(above[j] + (x != y), above[j + 1] + 1, row[j] + 1))
        above = row
    return above[-1]


def check_top(listed: list[tuple[Any, int]], error: int, values: Sequence[Any]) -> None:
    counts = Counter(values)
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    if len(counts) <= EXACT_VALUES:
        assert (listed, error) == (ranked[:LISTED], 0)
        return
    assert error <= len(values) / 256
    assert all(0 <= counts[value] - count <= error for value, count in listed)
    least_listed = listed[-1][1] if len(listed) == LISTED else error
    assert {value for value, count in ranked if count > least_listed + error} <= dict(listed).keys()


def check_spread(found: Json, ordered: list[Fraction], like: Any) -> None:
    assert found["mean"] == pytest.approx(float(sum(ordered) / len(ordered)), rel=1e-15, abs=0)
    assert [quantile["percent"] for quantile in found["quantiles"]] == [1, 5, 25, 50, 75, 95, 99]
    for quantile in found["quantiles"]:
        true = ordered[math.ceil(Fraction(len(ordered) * quantile["percent"], 100)) - 1]
        low, value, high = (read(quantile[name], like) for name in ("low", "value", "high"))
        assert ordered[0] <= low <= min(true, value) <= max(true, value) <= high <= ordered[-1]
        assert found["estimated"] or low == high

    bins, span = found["histogram"], ordered[-1] - ordered[0]
    assert len(bins) == (16 if span else 1)
    assert (read(bins[0]["low"], like), read(bins[-1]["high"], like)) == (ordered[0], ordered[-1])
    assert sum(each["count"] for each in bins) == len(ordered)
    # Values are placed in double arithmetic, and an estimate may land in the next bin.
    slack = max(-ordered[0], ordered[-1]) / 2**50 + (span / 16 if found["estimated"] else 0)
    below = 0
    for number, each in enumerate(bins, 1):
        below += each["count"]
        edge = ordered[0] + span * number / len(bins)
        assert bisect_left(ordered, edge - slack) <= below <= bisect_right(ordered, edge + slack)


def check_values(found: Json, values: Sequence[Any]) -> None:
    """Checks all of a description except its row counts, given the values that are not NULL."""
    ordered = sorted(map(comparable, values))
    distinct = len(set(ordered))
    assert found["estimated"] == (distinct > EXACT_VALUES)
    assert abs(found["distinct"] - distinct) <= (DISTINCT_ERROR * distinct if found["estimated"] else 0)
    if not values:
        assert "min" not in found
        return
    like = values[0]
    assert (read(found["min"], like), read(found["max"], like)) == (ordered[0], ordered[-1])
    check_top([(read(top["value"], like), top["count"]) for top in found["top"]], found["top_error"], ordered)
    if isinstance(like, str):
        lengths = [len(value) for value in values]
        assert found["lengths"] == {"min": min(lengths), "max": max(lengths), "mean": sum(lengths) / len(lengths)}
    elif not isinstance(like, bool):
        check_spread(found, ordered, like)


def check_description(found: Json, cells: Sequence[Any]) -> None:
    values = [cell for cell in cells if cell is not None]
    assert (found["count"], found["nulls"]) == (len(cells), len(cells) - len(values))
    check_values(found, values)


def check_delta(found: Json, pairs: Sequence[tuple[Any, Any]]) -> None:
    unequal = [(old, new) for old, new in pairs if old != new]
    assert (found["n_equal"], found["n_not_equal"]) == (len(pairs) - len(unequal), len(unequal))
    check_description(found["left"], [old for old, _ in pairs])
    check_description(found["right"], [new for _, new in pairs])

    error = found["error"]
    assert error["count"] == len(unequal)
    assert error["was_null"] == sum(old is None for old, _ in unequal)
    assert error["became_null"] == sum(new is None for _, new in unequal)
    filled = [pair for pair in unequal if None not in pair]
    like = filled[0][0] if filled else None
    if isinstance(like, str):
        check_description(error["edit_distance"], [edit_distance(*pair) for pair in filled])
        listed = [((change["left"], change["right"]), change["count"]) for change in error["top_changes"]]
        check_top(listed, error["top_changes_error"], filled)
    elif isinstance(like, bool):
        flips = Counter(filled)
        assert error["flips"] == {"true_to_false": flips[True, False], "false_to_true": flips[False, True]}
    else:
        check_values(error, [measure(new) - measure(old) for old, new in filled])
