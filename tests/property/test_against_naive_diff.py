"""Draws one table from another, and holds the engine against a naive diff in several modes.

TIEOUT_SEEDS=5000 runs more seeds, and TIEOUT_SEEDS=7000-7010 a range of them. A failure prints its command line and
leaves its files in place.
"""

import json
import os
import shlex
from random import Random

import pytest

from harness.binary import Tieout, assert_refused
from harness.cases import mismatches
from harness.modes import Mode, draw_mode
from property.naive_diff import NaiveDiff
from property.samples import assert_samples
from property.scenario import draw_scenario

SEEDS = range(*map(int, os.environ.get("TIEOUT_SEEDS", "200").split("-")))
DRAWN_MODES = 3


@pytest.mark.parametrize("seed", SEEDS)
def test_engine_agrees_with_naive_diff(seed: int, tieout: Tieout) -> None:
    rng = Random(seed)
    scenario = draw_scenario(rng)
    for table in scenario.tables:
        table.write(tieout.folder)
    arguments = scenario.arguments()
    naive = NaiveDiff(scenario.rules).run(scenario.rows(0), scenario.rows(1))
    expected = naive.counts() | {"key": scenario.rules.key, "schema": scenario.one_sided}
    expected["equal"] = expected["rows"]["flagged"] == 0 and not any(scenario.one_sided.values())

    results = []
    for mode in [Mode(), *(draw_mode(rng) for _ in range(DRAWN_MODES))]:
        print(f"cd {tieout.folder} && TIEOUT_TUNING={mode.tuning} tieout {shlex.join(arguments)} {mode.flags}")
        outcome = mode.run(tieout, arguments)
        if naive.refuses():
            assert_refused(outcome, "--duplicates")
            continue
        assert outcome.returncode in (0, 1), outcome.stderr
        results.append(json.loads(outcome.stdout))
        problems = "\n".join(mismatches(expected, results[-1]))
        assert not problems, problems
        assert outcome.returncode == (0 if expected["equal"] else 1)
        assert results[-1] == results[0]
    if results:
        assert list(results[0]["columns"]) == scenario.rules.compared
        assert_samples(scenario, naive, results[0]["samples"])
