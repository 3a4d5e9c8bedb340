"""Tests inputs that come from pipes, and results that go to streams."""

import json
import os
import signal
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness.binary import Tieout, assert_refused

OLD = "id,v\n1,a\n2,b\n3,c\n"
NEW = "id,v\n4,d\n2,B\n1,a\n"
ROWS = {"equal": 1, "changed": 1, "added": 1, "removed": 1, "ignored": 0, "flagged": 3, "accepted": 0, "settled": 0}
DIFF = ("diff", "old.csv", "new.csv", "-k", "id")


@pytest.fixture(autouse=True)
def files(tieout: Tieout) -> None:
    tieout.write("old.csv", OLD)
    tieout.write("new.csv", NEW)


def pipe_holding(data: bytes) -> int:
    """Returns the reading end of a pipe that holds `data`, which must fit the pipe's buffer."""
    reader, writer = os.pipe()
    os.write(writer, data)
    os.close(writer)
    return reader


def rows_of(tieout: Tieout, left: str, right: str, **options: Any) -> dict[str, int]:
    outcome = tieout.run("diff", left, right, "-k", "id", "--json", "-", **options)
    assert outcome.returncode == 1, outcome.stderr
    return json.loads(outcome.stdout)["rows"]


def test_dash_is_standard_input(tieout: Tieout) -> None:
    assert rows_of(tieout, "-", "new.csv", input=OLD) == ROWS
    assert rows_of(tieout, "old.csv", "-", input=NEW) == ROWS


def test_standard_input_from_a_file(tieout: Tieout) -> None:
    with (tieout.folder / "old.csv").open() as redirected:
        assert rows_of(tieout, "-", "new.csv", stdin=redirected) == ROWS


def test_standard_input_cannot_be_both_sides(tieout: Tieout) -> None:
    assert_refused(tieout.run("diff", "-", "-", input=OLD), "standard input")


def test_empty_standard_input(tieout: Tieout) -> None:
    assert_refused(tieout.run("diff", "-", "new.csv", input=""), "empty")


def test_two_pipes_as_a_shell_substitutes_them(tieout: Tieout) -> None:
    pq.write_table(pa.table({"id": [4, 2, 1], "v": ["d", "B", "a"]}), tieout.folder / "new.parquet")
    pipes = [pipe_holding(OLD.encode()), pipe_holding((tieout.folder / "new.parquet").read_bytes())]
    try:
        assert rows_of(tieout, *(f"/dev/fd/{pipe}" for pipe in pipes), pass_fds=pipes) == ROWS
    finally:
        for pipe in pipes:
            os.close(pipe)


def test_json_to_a_file_leaves_the_report_on_stdout(tieout: Tieout) -> None:
    outcome = tieout.run(*DIFF, "--json", "result.json")
    assert (outcome.returncode, outcome.stdout) == (1, tieout.run(*DIFF).stdout)
    assert json.loads((tieout.folder / "result.json").read_text())["rows"] == ROWS


def test_stats_go_to_stderr(tieout: Tieout) -> None:
    plain, measured = tieout.run(*DIFF, "--json", "-"), tieout.run(*DIFF, "--json", "-", "--stats")
    assert (measured.returncode, measured.stdout) == (1, plain.stdout)
    assert plain.stderr == ""
    assert "peak memory" in measured.stderr.lower()


@pytest.mark.parametrize("flags", [[], ["--json", "-"]], ids=["report", "json"])
class TestResultThatCannotBeWritten:
    def test_full_stdout(self, tieout: Tieout, flags: list[str]) -> None:
        with Path("/dev/full").open("w") as full:
            assert_refused(tieout.run(*DIFF, *flags, stdout=full), "no space")

    def test_closed_stdout(self, tieout: Tieout, flags: list[str]) -> None:
        assert_refused(tieout.run(*DIFF, *flags, preexec_fn=lambda: os.close(1)))

    def test_reader_that_has_left(self, tieout: Tieout, flags: list[str]) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        outcome = tieout.run(*DIFF, *flags, stdout=writer)
        os.close(writer)
        assert outcome.returncode in (2, -signal.SIGPIPE)
