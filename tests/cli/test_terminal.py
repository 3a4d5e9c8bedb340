"""The report as a person sees it."""

import contextlib
import json
import os
import re
import select
import subprocess
import termios
import tty
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness.binary import BINARY, PATIENCE_SECONDS, Tieout, environment

DIFF = ("diff", "old.csv", "new.csv", "-k", "id")
COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# These set the window title, clear the screen (in 7-bit and 8-bit form), overwrite text and reverse its direction.
CONTROL_SEQUENCES = "\x1b]0;title\x07\x1b[2J\x9b2J\r\x08\u202e"
RAW_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")


@pytest.fixture(autouse=True)
def files(tieout: Tieout) -> None:
    tieout.write("old.csv", "id,city,price\n1,Oslo,10.25\n2,Lima,7\n3,Pune,8\n")
    tieout.write("new.csv", "id,city,price\n1,Oslo,10.75\n2,Lima,7\n4,Kobe,9\n")


def read_until_closed(descriptor: int) -> str:
    data = b""
    with contextlib.suppress(OSError):  # A terminal whose other end has closed reads as EIO.
        while chunk := os.read(descriptor, 1 << 16):
            data += chunk
    return data.decode()


def on_terminal(tieout: Tieout, *arguments: str, columns: int = 100, **variables: str) -> str:
    """Returns what tieout prints when its stdout is a terminal."""
    screen, terminal = os.openpty()
    tty.setraw(terminal)
    termios.tcsetwinsize(terminal, (40, columns))
    with ThreadPoolExecutor() as pool:
        shown = pool.submit(read_until_closed, screen)
        try:
            outcome = tieout.run(*arguments, stdout=terminal, env=environment(**variables))
        finally:
            os.close(terminal)
    os.close(screen)
    assert outcome.returncode in (0, 1), outcome.stderr
    return shown.result()


def test_a_long_run_shows_its_progress_and_then_wipes_it(tieout: Tieout) -> None:
    screen, terminal = os.openpty()
    # The run lasts until its input ends, and the input is closed only after the progress bar has appeared.
    with subprocess.Popen(
        [BINARY, "diff", "-", "new.csv"],
        cwd=tieout.folder,
        env=environment(TERM="xterm"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=terminal,
    ) as process:
        os.close(terminal)
        assert select.select([screen], [], [], PATIENCE_SECONDS)[0], "no progress was shown"
        report, _ = process.communicate((tieout.folder / "new.csv").read_bytes())
    shown = read_until_closed(screen)
    os.close(screen)
    assert shown.startswith("\ropen ")
    assert shown.endswith("\r\x1b[K")
    assert report.startswith(b"SAME")


def test_verdict_and_counts_come_before_examples(tieout: Tieout) -> None:
    outcome = tieout.run(*DIFF)
    assert (outcome.returncode, outcome.stderr) == (1, "")
    assert re.match(r"DIFFERENT .*old\.csv.*new\.csv", outcome.stdout)
    assert re.search(r"1 equal +1 changed +1 removed +1 added.*10\.25.*10\.75.*Pune.*Kobe", outcome.stdout, re.DOTALL)


def test_equal_tables_show_no_examples(tieout: Tieout) -> None:
    outcome = tieout.run("diff", "old.csv", "old.csv", "-k", "id")
    assert outcome.returncode == 0
    assert "3 equal" in outcome.stdout
    assert "DIFFERENT" not in outcome.stdout
    assert "Oslo" not in outcome.stdout


def test_a_relaxation_is_printed(tieout: Tieout) -> None:
    assert "--tolerance" in tieout.run(*DIFF, "--tolerance", "0.5").stdout


def test_comparing_no_rows_warns(tieout: Tieout) -> None:
    tieout.write("none.csv", "id,city\n")
    outcome = tieout.run("diff", "none.csv", "none.csv", "-k", "id")
    assert outcome.returncode == 0
    assert "no rows" in (outcome.stdout + outcome.stderr).lower()


def test_colour_on_a_terminal(tieout: Tieout) -> None:
    assert COLOUR.search(on_terminal(tieout, *DIFF))


def test_no_colour_in_a_pipe(tieout: Tieout) -> None:
    assert "\x1b" not in tieout.run(*DIFF).stdout


@pytest.mark.parametrize("variables", [{"NO_COLOR": "1"}, {"TERM": "dumb"}], ids=str)
def test_colour_can_be_declined(tieout: Tieout, variables: dict[str, str]) -> None:
    assert on_terminal(tieout, *DIFF, **variables) == COLOUR.sub("", on_terminal(tieout, *DIFF))


def test_json_on_a_terminal_is_plain(tieout: Tieout) -> None:
    assert json.loads(on_terminal(tieout, *DIFF, "--json", "-"))["rows"]["changed"] == 1


@pytest.mark.parametrize("columns", [60, 80, 140])
def test_long_values_fit_the_width(tieout: Tieout, columns: int) -> None:
    tieout.write("new.csv", f"id,city,price\n1,{'Oslo ' * 80},10.75\n4,{'K' * 500},9\n")
    assert max(map(len, on_terminal(tieout, *DIFF, columns=columns, NO_COLOR="1").split("\n"))) <= columns


def test_control_characters_in_data_never_reach_the_terminal(tieout: Tieout) -> None:
    odd = CONTROL_SEQUENCES
    left = {"id": [f"1{odd}", f"2{odd}"], f"v{odd}": ["a", odd], "nested": [[odd], []], f"gone{odd}": [1, 2]}
    right = {"id": [f"1{odd}", f"3{odd}"], f"v{odd}": [odd, "b"], "nested": [[], [odd]]}
    pq.write_table(pa.table(left), tieout.folder / "old\x1b[2J.parquet")
    pq.write_table(pa.table(right), tieout.folder / "new.parquet")
    shown = on_terminal(tieout, "diff", "old\x1b[2J.parquet", "new.parquet", "-k", "id", columns=400, NO_COLOR="1")
    assert "title" in shown
    assert not RAW_CONTROL.search(shown)


@pytest.mark.parametrize("flags", ["-k id --duplicates error", "-k missing"])
def test_nor_through_an_error(tieout: Tieout, flags: str) -> None:
    odd = CONTROL_SEQUENCES
    tieout.write("odd.csv", f'id,"missing{odd}"\n"{odd}",1\n"{odd}",2\n')
    outcome = tieout.run("diff", "odd.csv", "odd.csv", *flags.split())
    assert outcome.returncode == 2
    assert not RAW_CONTROL.search(outcome.stderr)
