"""Runs the commands that the docs show, and compares what they print.

In a console block, a command starts with `$ ` and goes on past a backslash. Of its output, a line of just `  …`
stands for any lines.
"""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from harness.binary import BINARY, PATIENCE_SECONDS, ROOT, Tieout, environment
from harness.suites import run_suite, write_suite

# Each entry has a page, the folder that its commands run in, and the text that a block must contain to be run.
PAGES = [
    ("docs/guide.md", "examples", "$ "),
    ("docs/checks.md", "examples", "$ "),
    ("README.md", ".", "$ ./dev run diff "),
]
BLOCK = re.compile(r"^```console\n(.*?)^```$", re.MULTILINE | re.DOTALL)
STEP = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def shows(shown: str, printed: str) -> bool:
    """Returns whether the output matches the docs, ignoring trailing spaces and blank lines at the end."""
    lines = shown.rstrip().splitlines()
    pattern = "".join(r"(?:.*\n)*" if line == "  …" else re.escape(line.rstrip()) + r" *\n" for line in lines)
    return re.fullmatch(pattern + r"\n*", printed) is not None


@pytest.fixture
def checkout(tmp_path: Path) -> Path:
    """Copies the examples, and adds a `tieout` and a `./dev run` that run the binary under test."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns(".tieout"))
    (tmp_path / "tieout").symlink_to(BINARY)
    (tmp_path / "dev").write_text('#!/bin/sh\n[ "$1" = run ] && shift && exec tieout "$@"\n')
    (tmp_path / "dev").chmod(0o755)
    return tmp_path


@pytest.mark.parametrize(("page", "folder", "mark"), [entry for entry in PAGES if (ROOT / entry[0]).exists()])
def test_commands_print_what_the_page_shows(checkout: Path, page: str, folder: str, mark: str) -> None:
    blocks = [block for block in BLOCK.findall((ROOT / page).read_text(encoding="utf-8")) if mark in block]
    assert blocks
    status = 0
    for command, shown in STEP.findall("".join(blocks)):
        if not f"$ {command}".startswith((mark, "$ echo ")):
            continue
        outcome = subprocess.run(
            # This restores the status of the previous command, for `echo $?`.
            ["bash", "-c", f"(exit {status}); {command}"],
            cwd=checkout / folder,
            env=environment(PATH=f"{checkout}:{environment()['PATH']}"),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=PATIENCE_SECONDS,
            check=False,
        )
        status = outcome.returncode
        assert shows(shown, outcome.stdout), f"{page}: $ {command}\nprints\n{outcome.stdout}"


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
