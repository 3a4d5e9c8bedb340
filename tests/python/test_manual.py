"""Runs the Python examples in the manual."""

import re
import shutil
from pathlib import Path

import pytest

from harness.binary import ROOT


def test_the_examples_run(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture) -> None:
    monkeypatch.chdir(shutil.copytree(ROOT / "examples", tmp_path / "examples"))
    blocks = re.findall(r"^```python\n(.*?)^```$", (ROOT / "docs/libraries.md").read_text(), re.MULTILINE | re.DOTALL)
    exec("".join(blocks), {})
    assert capsys.readouterr().out.startswith("DIFFERENT  orders_old.csv → right")
