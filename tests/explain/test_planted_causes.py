"""Explains random pairs whose causes and errors are known. TIEOUT_SEEDS=2000 runs more of them."""

import os
from random import Random

from explain.explained import explain
from explain.planted import with_causes, with_noise
from harness.binary import Tieout
from insight.tables import diff

SEEDS = range(*map(int, os.environ.get("TIEOUT_SEEDS", "100").split("-")))


def leaves_exactly_the_errors(tieout: Tieout, seed: int) -> bool:
    rng = Random(seed)
    pair = with_causes(rng)
    key = ["-k", "id"] if rng.random() < 0.75 else []
    explanation = explain(tieout, *pair.write(tieout, rng), *key, "--samples", "1000")
    samples = {int((sample["left"] or sample["right"])["row"]): sample for sample in explanation["remaining_samples"]}
    uncompared = explanation["remainder"]["schema"]["left_only"]
    for row, column in pair.errors.items():
        if column not in uncompared:
            assert row in samples, f"seed {seed}: the error in {column} of row {row} was absorbed"
            assert samples[row]["status"] != "changed" or column in samples[row]["changed"], f"seed {seed}"
    return samples.keys() == pair.errors.keys() and not uncompared


def test_the_rules_leave_the_errors_and_seldom_more(tieout: Tieout) -> None:
    inexact = [seed for seed in SEEDS if not leaves_exactly_the_errors(tieout, seed)]
    print(
        f"{len(inexact)} of {len(SEEDS)} are inexact:", *((seed, with_causes(Random(seed)).causes) for seed in inexact)
    )
    assert len(inexact) <= 0.05 * len(SEEDS)


def test_random_changes_get_no_rule_and_no_slice(tieout: Tieout) -> None:
    explained = []
    for seed in SEEDS:
        rng = Random(seed)
        files = with_noise(rng).write(tieout, rng)
        explanation = diff(tieout, *files, *(["-k", "id"] if seed % 4 else []), "--explain")["explanation"]
        if explanation["rules"] or explanation["slices"]:
            explained.append(seed)
    print(f"{len(explained)} of {len(SEEDS)} got a rule or a slice:", *explained)
    assert len(explained) <= 0.01 * len(SEEDS)
