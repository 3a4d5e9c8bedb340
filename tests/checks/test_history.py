import json
import random
import shutil
import sqlite3
import statistics
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

from harness.binary import BINARY, assert_refused
from harness.suites import run_suite, verdicts, write_suite

STORE = ".tieout/history.db"
COUNT = {"type": "row_count", "dataset": "t", "condition": "gt"}
DIFF = {"type": "data_diff", "dataset": "t", "compare_datasource": "here", "compare_dataset": "t", "key": "id"}


def with_rows(tieout, rows):
    tieout.write("t.csv", "id\n" + "".join(f"{row}\n" for row in range(rows)))


def history(tieout, *arguments):
    outcome = tieout.run("history", *arguments, "--json", "-")
    assert outcome.returncode == 0, outcome.stderr
    return json.loads(outcome.stdout)


def query(path, sql):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql).fetchall()


def test_runs_are_listed_shown_followed_and_pruned(tieout):
    write_suite(tieout, COUNT, DIFF | {"filter": "id < 2"})
    for rows in (2, 3, 5):
        with_rows(tieout, rows)
        run_suite(tieout)
    run_suite(tieout, "--no-store")
    assert [run["status"] for run in history(tieout)["runs"]] == ["pass", "fail", "fail"]
    assert [result["actual_value"] for result in history(tieout, "trend", "c0")["results"]] == [2, 3, 5]
    anomaly = history(tieout, "show", "2")["results"][1]["anomaly"]
    assert (anomaly["check"]["filter"], anomaly["result"]["diff"]["samples"][0]["key"]) == ("id < 2", {"id": "2"})
    assert "There are 3 records" in tieout.run("history", "show").stdout
    assert "█" in tieout.run("history", "trend", "c0").stdout
    assert (tieout.folder / STORE).stat().st_mode & 0o077 == 0
    assert_refused(tieout.run("history", "trend", "c00"), '"c0"')
    assert_refused(tieout.run("history", "prune"), "--keep")
    assert_refused(tieout.run("history", "--store", "gone.db"), "no history")
    assert history(tieout, "prune", "--older-than", "1d")["deleted"] == 0
    assert history(tieout, "prune", "--keep", "1")["deleted"] == 2
    assert query(tieout.folder / STORE, "SELECT (SELECT count(*) FROM results), count(*) FROM anomalies") == [(2, 1)]


def test_volumetric_modes(tieout):
    volumetric = {"type": "volumetric", "dataset": "t", "condition": "between", "threshold": [-10, 10]}
    write_suite(tieout, *(volumetric | {"mode": mode} for mode in ("value", "change", "percent_change")))
    for rows, expected in [
        (200, [("fail", "200"), ("pass", None), ("pass", None)]),
        (180, [("fail", "180"), ("fail", "-20"), ("pass", "-10")]),
        (0, [("pass", "0"), ("fail", "-180"), ("fail", "-100")]),
        (1, [("pass", "1"), ("pass", "1"), ("fail", "Infinity")]),
    ]:
        with_rows(tieout, rows)
        assert list(verdicts(run_suite(tieout)).values()) == expected


@pytest.mark.parametrize(
    ("counts", "statuses"),
    [
        ([10, 12, 90, 11, 13, 40, 12], "pass pass pass pass pass fail pass"),
        ([5, 5, 5, 5, 5, 6], "pass pass pass pass pass fail"),
    ],
)
def test_an_anomaly_is_a_modified_z_score_of_this_run_among_the_stored(tieout, counts, statuses):
    write_suite(tieout, {"type": "anomaly", "check": "c1"}, COUNT)
    for run, status in enumerate(statuses.split(), start=1):
        with_rows(tieout, counts[run - 1])
        result = run_suite(tieout)["c0"]
        median = statistics.median(counts[:run])
        spread = statistics.median(abs(count - median) for count in counts[:run])
        assert (result["status"], bool(result["notes"])) == (status, run < 5)
        if run >= 5 and spread:
            assert result["actual_value"] == pytest.approx(0.6745 * (counts[run - 1] - median) / spread)


def test_an_anomaly_check_does_not_judge_an_old_value_when_its_group_is_gone(tieout):
    write_suite(tieout, COUNT | {"dimensions": "id"}, {"type": "anomaly", "check": "c0_id_1"})
    for rows, status in ((2, "pass"), (1, "error")):
        with_rows(tieout, rows)
        assert run_suite(tieout)["c1"]["status"] == status


def test_a_history_of_version_1_opens_whole_and_goes_on(tieout):
    shutil.copy(Path(__file__).with_name("history-v1.db"), tieout.folder / "old.db")
    assert query(tieout.folder / "old.db", "PRAGMA user_version") == [(1,)]
    tables = {
        name: query(tieout.folder / "old.db", f"SELECT * FROM {name}") for name in ("runs", "results", "anomalies")
    }
    assert (
        history(tieout, "show", "2", "--store", "old.db")["results"][1]["anomaly"]["result"]["diff"]["rows"]["added"]
        == 1
    )
    assert {name: query(tieout.folder / "old.db", f"SELECT * FROM {name}") for name in tables} == tables
    with_rows(tieout, 7)
    write_suite(tieout, {"type": "volumetric", "dataset": "t", "mode": "change", "condition": "gt"})
    assert run_suite(tieout, "--store", "old.db")["c0"]["actual_value"] == 4


@pytest.mark.parametrize(
    ("change", "fragment"),
    [("PRAGMA user_version = 999", "upgrade"), ("PRAGMA application_id = 7", "no tieout history")],
)
def test_a_newer_or_foreign_file_is_refused_untouched(tieout, change, fragment):
    with_rows(tieout, 1)
    write_suite(tieout, COUNT)
    run_suite(tieout)
    query(tieout.folder / STORE, change)
    before = (tieout.folder / STORE).read_bytes()
    for command in (["run", "s.yaml"], ["history", "prune", "--keep", "0"]):
        assert_refused(tieout.run(*command), fragment)
    assert (tieout.folder / STORE).read_bytes() == before
    assert_refused(tieout.run("run", "s.yaml", "--store", "t.csv"), "t.csv")
    assert (tieout.folder / "t.csv").read_text() == "id\n0\n"


def start_run(tieout):
    return subprocess.Popen([BINARY, "run", "s.yaml"], cwd=tieout.folder, stdout=subprocess.DEVNULL)


def test_first_runs_at_once_all_land(tieout):
    with_rows(tieout, 1)
    write_suite(tieout, COUNT)
    assert [run.wait() for run in [start_run(tieout) for _ in range(6)]] == [0] * 6
    assert len(history(tieout)["runs"]) == 6


def test_a_run_killed_while_it_is_stored_leaves_whole_runs(tieout):
    rows = 2000
    with_rows(tieout, rows)
    write_suite(tieout, COUNT | {"dimensions": "id", "condition": "eq"})
    start_run(tieout).wait()
    journal = tieout.folder / f"{STORE}-journal"
    rng = random.Random(1)
    for _ in range(8):
        run = start_run(tieout)
        while not journal.exists() and run.poll() is None:
            time.sleep(0.001)
        time.sleep(rng.random() * 0.1)
        run.kill()
        run.wait()
        runs = len(history(tieout)["runs"])
        counts = (
            "SELECT (SELECT count(*) FROM results), count(*), (SELECT * FROM pragma_integrity_check) FROM anomalies"
        )
        assert query(tieout.folder / STORE, counts) == [(runs * rows, runs * rows, "ok")]
        # A journal that needed no rollback is left behind, and would be mistaken for the next run's.
        journal.unlink(missing_ok=True)
