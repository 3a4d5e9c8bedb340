"""Runs one seed: a pair of tables is diffed in rounds with different options and layouts, each in several modes."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from harness.cases import mismatches
from harness.modes import draw_tuning
from property.engines import Answer, Call
from property.naive_diff import STATUSES, NaiveDiff
from property.pair import SIDES, Pair, draw_pair
from property.rows import Shape
from property.samples import assert_samples
from property.scenario import Scenario, draw_scenario
from property.table import Place

MODES = 4
SIZES = (100_000, 1_000, 130)
CHECKSUM_NOTES = {"checksums_not_used": "not for every database", "columns_not_hashed": "for some columns"}
Mode = tuple[str, dict[str, Any]]


class DisagreementError(AssertionError):
    def __init__(self, call: Call, problem: object) -> None:
        super().__init__(f"{problem}\n{call.command()}")


def _draw_modes(rng: Random, count: int, *, rows: int) -> list[Mode]:
    """Returns distinct modes: the default, --verify, and then modes that force shortcuts on or off."""
    modes: list[Mode] = [("", {})]
    while len(modes) < count:
        options = {
            "verify": len(modes) == 1 or None,
            "threads": rng.choice([None, 1, 1, 2, 3, 5]),
            "memory_limit": rng.choice([None, None, "16MB", "64MB", "200MB"]),
        }
        mode = (draw_tuning(rng, rows=rows), {name: value for name, value in options.items() if value})
        modes += [] if mode in modes else [mode]
    return modes


def _apart_from_checksums(answer: Answer) -> Answer:
    """Leaves out the notes on where checksums could not be used."""
    if isinstance(answer, str):
        return answer
    notes = [note for note in answer["notes"] if note["code"] not in CHECKSUM_NOTES]
    return answer | {"notes": notes, "remarks": [remark for remark in answer["remarks"] if "--checksums" not in remark]}


def _use_of_checksums(answer: Answer) -> str:
    notes = [] if isinstance(answer, str) else answer["notes"]
    return next((CHECKSUM_NOTES[note["code"]] for note in notes if note["code"] in CHECKSUM_NOTES), "for all columns")


def _size_of(pair: Pair) -> str:
    rows = min(map(len, pair.tables))
    return next((f"over {size:,} rows" for size in SIZES if rows > size), f"at most {SIZES[-1]} rows")


def _assert_agrees(scenario: Scenario, answer: Answer) -> str:
    """Asserts that the answer agrees with the naive diff, and returns the kind of verdict."""
    (left, left_filtered), (right, right_filtered) = scenario.rows(0), scenario.rows(1)
    naive = NaiveDiff(scenario.rules).run(left, right)
    if naive.refuses():
        assert isinstance(answer, str), "a repeated key was not refused"
        assert "duplicates error" in answer, answer
        return "refused for a repeated key"
    assert not isinstance(answer, str), answer
    expected = naive.counts()
    for side, filtered in zip(SIDES, (left_filtered, right_filtered), strict=True):
        expected[side]["filtered"] = filtered
    problems = "\n".join(mismatches(expected, answer))
    assert not problems, problems
    assert list(answer["columns"]) == scenario.rules.compared, "the columns are in another order"
    assert_samples(scenario, naive, answer["samples"])
    if "by" in scenario.options:
        groups = [*answer["by"]["groups"], *filter(None, [answer["by"]["remainder"]])]
        for status in ("equal", *STATUSES):
            assert sum(group[status] for group in groups) == answer["rows"][status], f"--by loses {status} rows"
    differing = sum(answer["rows"][status] for status in STATUSES)
    return "no row differs" if differing == 0 else "1 or 2 rows differ" if differing <= 2 else "more rows differ"


def run_trial(
    seed: int,
    rounds: int,
    place: Place,
    ask: Callable[[Call], Answer],
    shape: Shape | None = None,
    *,
    modes: int = MODES,
) -> Counter[tuple[str, str]]:
    """Runs a seed's diffs, and counts them by heading and entry.

    The first answer of each round is checked, and the others must equal it.
    """
    rng = Random(seed)
    pair = draw_pair(rng, shape)
    counts: Counter[tuple[str, str]] = Counter()
    for number in range(rounds):
        scenario = draw_scenario(rng, pair)
        (folder := place.folder / f"round-{number}").mkdir()
        locations = pair.write(rng, scenario.tables, replace(place, folder=folder))
        drawn = _draw_modes(rng, modes, rows=len(pair.tables[0]))
        if any(source.has_checksums for source in pair.sources):
            drawn[3::4] = [(tuning, options | {"checksums": True}) for tuning, options in drawn[3::4]]
        first, *others = (Call(folder, locations, scenario.options | options, tuning) for tuning, options in drawn)
        answer = ask(first)
        try:
            verdict = _assert_agrees(scenario, answer)
        except AssertionError as error:
            raise DisagreementError(first, f"the naive diff disagrees: {error}") from error
        for call in others:
            other = ask(call)
            if "checksums" in call.options:
                counts["checksums", _use_of_checksums(other)] += 1
            if (other := _apart_from_checksums(other)) != answer:
                problems = other if isinstance(other, str) else "\n".join(mismatches(answer, other))
                raise DisagreementError(call, f"this mode departs from the default: {problems[:2000]}")
        entries = {("source", source.name) for source in pair.sources}
        entries |= {("size", _size_of(pair)), ("pairing", scenario.rules.pairing), ("verdict", verdict)}
        counts.update(dict.fromkeys(entries, modes))
    return counts
