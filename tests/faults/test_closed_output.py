"""Every command reports an error when it cannot print. The reports of diff are tested in tests/cli."""

import os

import pytest

from harness.binary import Tieout, assert_refused
from harness.suites import write_suite

COMMANDS = [
    "diff l.csv r.csv -k id --export - --json out.json",
    "assert l.csv r.csv",
    "run s.yaml --junit out.xml",
    "run s.yaml --dry-run",
    "history",
    "schema",
    "completion bash",
    "--help",
    "--version",
]


def leave_no_reader() -> None:
    reader, writer = os.pipe()
    os.dup2(writer, 1)
    os.close(reader)


@pytest.mark.parametrize("spoil", [lambda: os.close(1), leave_no_reader], ids=["closed", "no reader"])
@pytest.mark.parametrize("command", COMMANDS)
def test_stdout_cannot_be_written(tieout: Tieout, command: str, spoil) -> None:
    tieout.write("l.csv", "id,v\n1,a\n")
    tieout.write("r.csv", "id,v\n1,b\n")
    write_suite(tieout, {"type": "row_count", "dataset": "l", "condition": "gt"})
    if command == "history":
        assert tieout.run("run", "s.yaml").returncode == 0
    assert_refused(tieout.run(*command.split(), preexec_fn=spoil), "cannot write standard output")
    assert not list(tieout.folder.glob("out.*"))
