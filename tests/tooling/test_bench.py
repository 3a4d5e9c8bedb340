"""The benchmark at a toy size: every workload can be made, and everyone gets the known answer."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from growing_inputs import DIMENSIONS
from harness.binary import BINARY, ROOT
from heavy_inputs import HEAVY_INPUTS
from make_data import make_pair
from race import run_tieout
from scaling import measure
from workloads import WORKLOADS, Pair


@pytest.mark.parametrize("name", WORKLOADS)
def test_tieout_gets_the_known_answer(tmp_path: Path, name: str) -> None:
    make_pair(WORKLOADS[name], tmp_path, rows=3000, seed=1)
    assert run_tieout(BINARY, Pair.load(tmp_path), flags=[]).correct


@pytest.mark.parametrize("name", DIMENSIONS)
def test_tieout_gets_the_known_answer_of_each_growing_input(name: str) -> None:
    assert measure(BINARY, DIMENSIONS[name].write, size=12, flags=[], runs=1).correct


@pytest.mark.parametrize("name", [name for name in HEAVY_INPUTS if name != "no-key"])
def test_tieout_gets_the_known_answer_of_each_heavy_input(name: str) -> None:
    assert measure(BINARY, HEAVY_INPUTS[name].write, size=12, flags=[], runs=1).correct


def test_the_race_prints_a_table_and_fails_on_a_wrong_answer(tmp_path: Path) -> None:
    race = [sys.executable, ROOT / "bench/race.py", BINARY, "csv-against-parquet", "--rows", "3000", "--runs", "1"]
    race += ["--data", tmp_path]
    outcome = subprocess.run([*race, "--", "--threads", "1"], capture_output=True, text=True, check=False)
    assert outcome.returncode == 0, outcome.stdout + outcome.stderr
    assert "\n| csv-against-parquet | 3,000 |" in outcome.stdout

    (truth,) = tmp_path.glob("*/truth.json")
    truth.write_text(json.dumps(json.loads(truth.read_text()) | {"added": 999}))
    outcome = subprocess.run(race, capture_output=True, text=True, check=False)
    assert outcome.returncode == 1
    assert "WRONG ANSWER from tieout, duckdb, polars-streaming" in outcome.stdout
