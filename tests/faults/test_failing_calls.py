"""Whichever call fails, the run gives the right result or exits with 2 and the reason. It leaves nothing half done.

A seeded sample of the calls fails. TIEOUT_FAULTS=all fails every one in turn, and TIEOUT_FAULTS=500 fails 500 of them.
"""

import io
import json
import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random
from typing import Any

import pyarrow.parquet as pq
import pytest

from faults.forked_runs import FAULTS, Fault, Run, forked_runs
from faults.scenarios import HISTORY, SCENARIOS
from harness.binary import Tieout, assert_refused

SAMPLE = os.environ.get("TIEOUT_FAULTS", "25")
# The journal is left behind if the rollback fails too, or if a lack of memory ends the process at once. The next
# process to open the history uses it or replaces it.
JOURNAL = HISTORY + "-journal"
EARLIER = b"from an earlier run"
VARYING = re.compile(r'"(seconds|started_at)": .*|time="[\d.]+"|\b[0-9a-f]{32}\b')


def files_in(folder: Path) -> dict[str, bytes]:
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def meaning(name: str, content: bytes) -> Any:
    """Returns an output's content without the parts that may differ between two good runs."""
    if name.endswith(".parquet"):
        return sorted(map(str, pq.ParquetFile(io.BytesIO(content)).read(use_threads=False).to_pylist()))
    text = VARYING.sub("", content.decode())
    return sorted(text.splitlines()) if name.endswith(".csv") else text


def stored_runs(folder: Path) -> list[list[tuple[str, str]]]:
    """Returns the name and status of each result of each stored run."""
    with closing(sqlite3.connect(folder / HISTORY)) as history:
        assert history.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        runs = history.execute("SELECT id FROM runs ORDER BY id").fetchall()
        query = "SELECT name, status FROM results WHERE run_id = ? ORDER BY id"
        return [history.execute(query, run).fetchall() for run in runs]


def check_history(folder: Path, run: Run) -> None:
    earlier, *new = stored_runs(folder)
    assert new == [earlier] or run.returncode == 2
    for results in new:
        for result, right in zip(results, earlier, strict=True):
            assert result in (right, (right[0], "error"))


def without_coverage(printed: str) -> str:
    return json.dumps(json.loads(printed) | {"coverage": None}, indent=1)


def check_printed(run: Run, good: Run, fault: Fault) -> None:
    printed = [run.stdout, good.stdout]
    # If the tables cannot be listed, the coverage says so and the results stand.
    if run.returncode != 2 and "its tables could not be listed" in run.stdout:
        printed = list(map(without_coverage, printed))
    is_right = VARYING.sub("", printed[0]) == VARYING.sub("", printed[1])
    if run.returncode != 2:
        assert (run.returncode, run.stderr, is_right) == (good.returncode, good.stderr, True)
        return
    assert "tieout: error: " in run.stderr
    assert "internal error" not in run.stderr
    assert any(words in run.stderr.lower() for words in fault.words)
    if is_right or not run.stdout or "cannot write standard output" in run.stderr:
        return
    # An error in one check does not stop the others.
    for result, right in zip(*(json.loads(each.stdout)["results"] for each in (run, good)), strict=True):
        assert result["status"] == "error" or result | {"seconds": 0} == right | {"seconds": 0}


@pytest.mark.parametrize("fault_name", FAULTS)
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_failing_call(tieout: Tieout, scenario: str, fault_name: str) -> None:
    fault, folder = FAULTS[fault_name], tieout.folder
    command = [*SCENARIOS[scenario](tieout).split(), "--temp-dir", "spill"]
    outputs = [word for word in command if word.startswith("out.")]
    # Every second output replaces an existing file.
    before = files_in(folder) | dict.fromkeys(outputs[::2], EARLIER)

    def restore() -> None:
        for name in [*outputs, HISTORY, JOURNAL]:
            (folder / name).write_bytes(before[name]) if name in before else (folder / name).unlink(missing_ok=True)

    def check_files(run: Run) -> None:
        if HISTORY in before:
            check_history(folder, run)
        after = files_in(folder)
        assert after.keys() <= {*before, *outputs, *[JOURNAL] * (fault.lasts or fault.call == "a")}
        for name in outputs:
            is_untouched = run.returncode == 2 and after.get(name) == before.get(name)
            assert is_untouched or meaning(name, after[name]) == right[name]

    with forked_runs(folder, *command, tuning="spill=on") as runs:
        restore()
        good = runs.run(fault)
        assert (good.returncode, good.stderr) == (1, "")
        right = {name: meaning(name, (folder / name).read_bytes()) for name in outputs}
        places = range(1, good.calls + 1)
        refusals = 0
        for nth in places if SAMPLE == "all" else Random(1).sample(places, min(int(SAMPLE), len(places))):
            restore()
            run = runs.run(fault, nth)
            try:
                check_printed(run, good, fault)
                check_files(run)
            except Exception as error:
                error.add_note(f"call {nth}, of {run.failed_function}: exit {run.returncode}, {run.stderr}")
                raise
            refusals += run.returncode == 2
    assert refusals > 0
    print(f"{scenario}, {fault_name}: {good.calls} calls, {refusals} refusals")


@pytest.mark.parametrize("scenario", ["csv", "parquet"])
def test_the_diffs_do_spill(tieout: Tieout, scenario: str) -> None:
    outcome = tieout.run(*SCENARIOS[scenario](tieout).split(), "--stats", tuning="spill=on")
    assert re.search(r"spilled [1-9]", outcome.stderr)


def test_memory_may_run_out_while_openssl_starts(tieout: Tieout) -> None:
    """Opening a workbook starts OpenSSL. The step is shorter than the stretch of allocations in which it is frail."""
    fault = FAULTS["no more memory"]
    with forked_runs(tieout.folder, *SCENARIOS["glob"](tieout).split()) as runs:
        good = runs.run(fault)
        for nth in range(1, good.calls, 64):
            check_printed(runs.run(fault, nth), good, fault)


@pytest.mark.parametrize(
    "command",
    [
        "run s.yaml --store loop",
        "history list --store loop",
        "diff l.csv r.csv -k id --accepted loop --write-accepted loop",
        "init . . --output loop",
    ],
)
def test_a_file_that_cannot_be_looked_at_is_not_taken_for_missing(tieout: Tieout, command: str) -> None:
    SCENARIOS["suite"](tieout)
    (tieout.folder / "loop").symlink_to("loop")
    assert_refused(tieout.run(*command.split()), "loop", "symbolic links")
    assert (tieout.folder / "loop").is_symlink()
