"""Runs tests/cases/*.yaml. A diff runs in every mode, and its whole JSON result must be the same in each."""

import json
from pathlib import Path

import pytest

from harness.binary import Tieout
from harness.cases import Case, load_cases, mismatches
from harness.modes import Mode, every_mode

LARGE_BYTES = 100_000
CASES = [
    pytest.param(case, id=f"{path.stem}: {case.name}")
    for path in sorted(Path(__file__).with_name("cases").glob("*.yaml"))
    for case in load_cases(path)
]


def modes_for(arguments: list[str], folder: Path) -> list[Mode]:
    if arguments[:1] != ["diff"]:
        return [Mode()]
    files = list(folder.rglob("*"))
    modes = every_mode(
        large=any(path.stat().st_size > LARGE_BYTES for path in files),
        has_csv=any(path.suffix != ".parquet" for path in files),
        has_parquet=any(path.suffix == ".parquet" for path in files),
    )
    own_flags = {word for word in arguments if word.startswith("--")}
    return [mode for mode in modes if own_flags.isdisjoint(mode.flags.split())]


@pytest.mark.parametrize("case", CASES)
def test_case(case: Case, tieout: Tieout) -> None:
    case.write_files(tieout.folder)
    arguments = case.arguments()
    results = []
    for mode in modes_for(arguments, tieout.folder):
        outcome = mode.run(tieout, arguments)
        problems = "\n".join(case.problems(outcome))
        assert not problems, f"{case.run} with {mode}\n{problems}"
        if case.json is not None:
            results.append(json.loads(outcome.stdout))
            assert results[-1] == results[0], f"{case.run} gives another result with {mode}"


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        ({"a": 1}, {"a": 2}),
        ({"a": None}, {}),
        ({"a": []}, {"a": [1]}),
        ([{"a": "1"}], [{"a": 1}]),
        (False, 0),
        (0.5, 0.51),
        (range(1, 3), 3),
    ],
)
def test_the_runner_sees_a_mismatch(expected: object, actual: object) -> None:
    assert len(list(mismatches(expected, actual))) == 1
