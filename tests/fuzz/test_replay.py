"""Runs the fuzz targets on their seeds and on each input that once showed a fault, in the ordinary build."""

import subprocess
from pathlib import Path

import pytest

from harness.binary import BINARY, PATIENCE_SECONDS, ROOT, environment
from seeds import SEEDS, write_seeds


def test_every_target_has_seeds() -> None:
    assert sorted(path.stem for path in (ROOT / "fuzz/targets").glob("*.cc")) == sorted(SEEDS)


@pytest.mark.parametrize("target", SEEDS)
def test_target_finds_no_fault(target: str, tmp_path: Path) -> None:
    write_seeds(target, tmp_path)
    done = subprocess.run(
        [BINARY.with_name("tieout_replay"), target, *sorted(tmp_path.iterdir())],
        env=environment(),
        capture_output=True,
        errors="replace",
        timeout=PATIENCE_SECONDS,
        check=False,
    )
    assert done.returncode == 0, done.stdout[-200:] + done.stderr
    # Most seeds must be accepted, since those that are refused at once give the fuzzer nothing to work from.
    seeds = [line for line in done.stdout.splitlines() if line.startswith(f"{tmp_path}/seed-")]
    assert sum(line.endswith(": taken") for line in seeds) > len(seeds) / 2, done.stdout
