from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness")

from harness.binary import Tieout  # noqa: E402
from harness.servers import mysql, postgres  # noqa: E402, F401


@pytest.fixture
def tieout(tmp_path: Path) -> Tieout:
    """Runs the binary under test in the test's own folder."""
    return Tieout(tmp_path)
