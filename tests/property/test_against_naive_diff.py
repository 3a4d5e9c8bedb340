"""Runs the first round of the first seeds of ./dev soak through the binary, so that the sanitizers see them.

TIEOUT_SEEDS=5000 runs more seeds, and TIEOUT_SEEDS=7000-7010 a range of them. A failure prints its command line and
leaves its files in place.
"""

import os
from pathlib import Path

import pytest

from property.engines import ask_binary
from property.table import Place
from property.trial import run_trial

SEEDS = range(*map(int, os.environ.get("TIEOUT_SEEDS", "200").split("-")))


@pytest.mark.parametrize("seed", SEEDS)
def test_engine_agrees_with_naive_diff(seed: int, tmp_path: Path, request: pytest.FixtureRequest) -> None:
    assert run_trial(seed, 1, Place(tmp_path, "", lambda: request.getfixturevalue("postgres")), ask_binary)
