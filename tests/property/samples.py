"""Checks the samples of a result against the rows that the naive diff found."""

from collections import Counter
from typing import Any

from property.meaning import NULL, Meaning
from property.naive_diff import STATUSES, Difference, NaiveDiff
from property.pair import SIDES
from property.scenario import Scenario

# The printed form of these families can be read back, and their order is documented.
READABLE = ("number", "instant", "time", "boolean", "text")


def _readable(scenario: Scenario, names: list[str]) -> list[str]:
    return [name for name in names if scenario.pair.columns[name].family in READABLE]


def _read(scenario: Scenario, printed: dict[str, str | None], names: list[str], side: int) -> tuple[Meaning, ...]:
    leniency = scenario.rules.leniency
    return tuple(leniency[name].relax(scenario.pair.read_text(printed[name], name, side)) for name in names)


def _expected_entry(scenario: Scenario, difference: Difference) -> tuple[Any, ...]:
    rules, row = scenario.rules, difference.left or difference.right
    place = row.number if rules.pairing == "position" else rules.relaxed(row, _readable(scenario, rules.key))
    shown = _readable(scenario, rules.compared)
    return (place, difference.changed, *(row and rules.relaxed(row, shown) for row in difference[:2]))


def _actual_entry(scenario: Scenario, sample: dict[str, Any]) -> tuple[Any, ...]:
    rules = scenario.rules
    assert list(sample["key"]) == rules.key
    for side in SIDES:
        assert sample[side] is None or sorted(sample[side]) == sorted(
            rules.compared + scenario.options.get("passthrough", [])
        )
    if rules.pairing == "position":
        place = sample["row"]
    else:
        place = _read(scenario, sample["key"], _readable(scenario, rules.key), side=sample["status"] == "added")
    shown = _readable(scenario, rules.compared)
    values = (sample[name] and _read(scenario, sample[name], shown, side) for side, name in enumerate(SIDES))
    return (place, tuple(sample["changed"]), *values)


def _rank(place: int | tuple[Meaning, ...]) -> Any:
    """Returns a sort key: NULL first, numbers by value, and text by code points, which is also UTF-8's byte order."""
    return place if isinstance(place, int) else [(0, 0) if part == NULL else (1, part[1]) for part in place]


def _order_is_documented(scenario: Scenario, expected: list[tuple[Any, ...]]) -> bool:
    rules = scenario.rules
    if rules.pairing == "position":
        return True
    plain = _readable(scenario, rules.key) == rules.key and not any(rules.leniency[name].text for name in rules.key)
    # Text that does not parse as its column's type has no stated place among the rest.
    kinds = [{kind for kind, _ in parts} - {NULL[0]} for parts in zip(*(entry[0] for entry in expected), strict=True)]
    return plain and all(len(each) <= 1 and "not finite" not in each for each in kinds)


def assert_samples(scenario: Scenario, naive: NaiveDiff, samples: list[dict[str, Any]]) -> None:
    statuses = [sample["status"] for sample in samples]
    assert statuses == sorted(statuses, key=STATUSES.index)
    for status in STATUSES:
        expected = [_expected_entry(scenario, difference) for difference in naive.differences[status]]
        actual = [_actual_entry(scenario, sample) for sample in samples if sample["status"] == status]
        assert not Counter(actual) - Counter(expected), f"these samples are no {status} rows"
        if status not in scenario.rules.only:
            assert not actual or naive.flagged_as_changed(), f"{status} is not flagged"
            continue
        assert len(actual) == min(scenario.options["samples"], len(expected)), status
        if _order_is_documented(scenario, expected):
            smallest = sorted((entry[0] for entry in expected), key=_rank)[: scenario.options["samples"]]
            assert [entry[0] for entry in actual] == smallest, status
