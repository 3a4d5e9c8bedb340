"""Runs the commands and the checks that the docs show."""

import json
import re
import shutil
from pathlib import Path

import pytest
import yaml

from harness.binary import ROOT, Tieout
from harness.console import BLOCK, run_steps, shows
from harness.suites import run_suite, write_suite

# Each entry has a page, the folder that its commands run in, and the text that a block must contain to be run.
PAGES = [
    ("docs/guide.md", "examples", "$ "),
    ("docs/checks.md", "examples", "$ "),
    ("README.md", ".", "$ ./dev run diff "),
]


@pytest.fixture
def checkout(tmp_path: Path) -> Path:
    """Copies the examples, and adds a `./dev run` that runs the binary under test."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns(".tieout"))
    (tmp_path / "dev").write_text('#!/bin/sh\n[ "$1" = run ] && shift && exec tieout "$@"\n')
    (tmp_path / "dev").chmod(0o755)
    return tmp_path


@pytest.mark.parametrize(("page", "folder", "mark"), [entry for entry in PAGES if (ROOT / entry[0]).exists()])
def test_commands_print_what_the_page_shows(checkout: Path, page: str, folder: str, mark: str) -> None:
    # The blocks that name servers are run by checks/test_migration.py.
    chapters = [
        chapter for chapter in (ROOT / page).read_text(encoding="utf-8").split("\n## ") if "$OLD" not in chapter
    ]
    blocks = [block for block in BLOCK.findall("\n".join(chapters)) if mark in block]
    assert run_steps(blocks, checkout / folder, mark) > 0


def test_every_type_of_check_has_an_example_that_ends_as_it_says(tieout: Tieout) -> None:
    text = "".join(
        re.findall(r"^```yaml\n(- .*?)^```$", (ROOT / "docs/checks.md").read_text(), re.MULTILINE | re.DOTALL)
    )
    checks = yaml.load(text, yaml.BaseLoader)
    types = json.loads(tieout.run("schema").stdout)["definitions"]["checks"]["properties"]["type"]["enum"]
    assert sorted(check["type"] for check in checks) == sorted(types)
    write_suite(tieout, *checks, datasources=[{"name": "shop", "type": "files", "path": str(ROOT / "examples")}])
    said = dict(zip((check["name"] for check in checks), re.findall(r"# (pass|fail)", text), strict=True))
    assert {(result["check"], result["status"]) for result in run_suite(tieout).values()} == set(said.items())


@pytest.mark.parametrize(
    ("shown", "fits"),
    [
        ("a\nb\nc\n", True),
        ("a\n  …\n", True),
        ("  …\nc\n", True),
        ("a\nc\n", False),
        ("a\n  …\nb\n", False),
        ("", False),
    ],
)
def test_only_an_ellipsis_skips_lines(shown: str, fits: bool) -> None:
    assert shows(shown, "a\nb\nc\n") == fits
