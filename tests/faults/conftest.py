from pathlib import Path

import pytest

from harness.binary import Tieout


@pytest.fixture
def tieout(tmp_path: Path) -> Tieout:
    """Runs the binary in a subfolder that holds only what the test and the run put there."""
    (tmp_path / "run/spill").mkdir(parents=True)
    return Tieout(tmp_path / "run")
