"""Output files appear whole or not at all, and never in place of an input."""

import json
import resource
import signal
import stat
import subprocess
from pathlib import Path

import pytest

from harness.binary import BINARY, PATIENCE_SECONDS, Tieout, assert_refused, environment
from insight.tables import write_csv

OUTPUTS = {
    "--json": "o.json",
    "--markdown": "o.md",
    "--junit": "o.xml",
    "--export": "o.parquet",
    "--export-cells": "o.csv",
}
ALL_OUTPUTS = [word for pair in OUTPUTS.items() for word in pair]
DIFF = ["diff", "l.csv", "r.csv", "-k", "id"]


@pytest.fixture(autouse=True)
def files(tieout: Tieout) -> None:
    for name, word in (("l.csv", "an old value"), ("r.csv", "a new value")):
        write_csv(tieout, name, ["id", "v"], [(key, word) for key in range(8000)])


@pytest.fixture(params=["new", "existing"])
def earlier_outputs(request: pytest.FixtureRequest, tieout: Tieout) -> None:
    for name in OUTPUTS.values() if request.param == "existing" else []:
        tieout.write(name, "from an earlier run")


def contents(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def allow_only_small_files() -> None:
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))


@pytest.mark.usefixtures("earlier_outputs")
class TestWholeOrNotAtAll:
    def test_a_good_run_leaves_its_outputs_and_no_drafts(self, tieout: Tieout) -> None:
        assert tieout.run(*DIFF, *ALL_OUTPUTS).returncode == 1
        after = contents(tieout.folder)
        assert after.keys() == {"l.csv", "r.csv", *OUTPUTS.values()}
        assert json.loads(after["o.json"])["rows"]["changed"] == after["o.csv"].count(b"\n") - 1 == 8000

    @pytest.mark.parametrize(
        ("last_row", "fragment"), [("8000,a,b\n", "r.csv:8002"), ("7,again\n", "--duplicates error")]
    )
    def test_a_late_error(self, tieout: Tieout, last_row: str, fragment: str) -> None:
        with (tieout.folder / "r.csv").open("a") as file:
            file.write(last_row)
        before = contents(tieout.folder)
        outcome = tieout.run(*DIFF, *ALL_OUTPUTS, "--duplicates", "error", tuning="batch_rows=100,split_size=5000")
        assert_refused(outcome, fragment)
        assert contents(tieout.folder) == before

    def test_an_export_that_does_not_fit(self, tieout: Tieout) -> None:
        before = contents(tieout.folder)
        assert_refused(tieout.run(*DIFF, *ALL_OUTPUTS, preexec_fn=allow_only_small_files), "cannot write o.")
        assert contents(tieout.folder) == before

    def test_one_output_that_cannot_be_written(self, tieout: Tieout) -> None:
        before = contents(tieout.folder)
        flags = [word.replace("o.xml", "missing/o.xml") for word in ALL_OUTPUTS]
        assert_refused(tieout.run(*DIFF, *flags), "missing/o.xml")
        assert contents(tieout.folder) == before

    def test_an_interrupt_in_the_middle_of_an_export(self, tieout: Tieout) -> None:
        before = contents(tieout.folder)
        command = [BINARY, *DIFF, *(word.replace("o.csv", "-") for word in ALL_OUTPUTS)]
        with subprocess.Popen(command, cwd=tieout.folder, env=environment(), stdout=subprocess.PIPE) as process:
            # The cells are more than a pipe holds, so the run cannot end before they are read.
            assert process.stdout
            assert process.stdout.read(1000).startswith(b"id,column,left,right\n")
            process.send_signal(signal.SIGINT)
            process.communicate(timeout=PATIENCE_SECONDS)
        assert process.returncode == 130
        assert contents(tieout.folder) == before


@pytest.mark.parametrize("flag", OUTPUTS)
@pytest.mark.parametrize("path", ["l.csv", "./r.csv", "link.csv"])
def test_an_input_is_never_overwritten(tieout: Tieout, flag: str, path: str) -> None:
    (tieout.folder / "link.csv").symlink_to("l.csv")
    before = contents(tieout.folder)
    assert_refused(tieout.run(*DIFF, flag, path), flag, "an input")
    assert contents(tieout.folder) == before


@pytest.mark.parametrize("path", ["same.csv", "-"])
def test_two_outputs_cannot_share_a_path(tieout: Tieout, path: str) -> None:
    assert_refused(tieout.run(*DIFF, "--json", path, "--export", path), "--json", "--export")


def test_a_replaced_file_stays_private(tieout: Tieout) -> None:
    path = tieout.folder / "o.json"
    path.touch(0o600)
    tieout.run(*DIFF, "--json", "o.json")
    assert json.loads(path.read_text())["equal"] is False
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
