"""Runs the first round of the first seeds of ./dev soak through the binary, so that the sanitizers see them.

TIEOUT_SEEDS=5000 runs more seeds, and TIEOUT_SEEDS=7000-7010 a range of them. A failure prints its command line and
leaves its files in place.
"""

import os
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from property.engines import ask_binary
from property.rows import Shape
from property.sources import SOURCES
from property.table import Place
from property.trial import run_trial

SEEDS = range(*map(int, os.environ.get("TIEOUT_SEEDS", "200").split("-")))


@pytest.fixture
def place(tmp_path: Path, request: pytest.FixtureRequest) -> Place:
    return Place(tmp_path, "", lambda: request.getfixturevalue("postgres"), lambda: request.getfixturevalue("mysql"))


@pytest.mark.parametrize("seed", SEEDS)
def test_engine_agrees_with_naive_diff(seed: int, place: Place) -> None:
    assert run_trial(seed, 1, place, ask_binary)


@pytest.mark.parametrize("other", ["PostgreSQL", "MySQL", "Parquet", "CSV"])
@pytest.mark.parametrize("database", ["PostgreSQL", "MySQL", "DuckDB"])
def test_checksums_agree_with_naive_diff(database: str, other: str, place: Place) -> None:
    named = {source.name: source for source in SOURCES}
    counts: Counter[tuple[str, str]] = Counter()
    # A seed may draw options that rule checksums out, so there are always several.
    for seed in range(SEEDS.start, max(SEEDS.stop, SEEDS.start + 200), 50):
        rng = Random(f"{database} {other} {seed}")
        shape = Shape(rng.sample([named[database], named[other]], 2), alike=False, in_step=False, unruly=False)
        (folder := place.folder / str(seed)).mkdir()
        counts += run_trial(rng.getrandbits(32), 1, replace(place, folder=folder), ask_binary, shape)
    assert counts["checksums", "for all columns"] + counts["checksums", "for some columns"] > 0
    print(sorted(counts.items()))
