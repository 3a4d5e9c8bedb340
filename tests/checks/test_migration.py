"""Checks a whole migration from `init` on, and runs the chapter of the guide that does so."""

import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import duckdb
import pytest
import yaml

from database_servers import start_mysql, start_postgres
from harness.binary import ROOT, environment
from harness.console import BLOCK, run_steps
from harness.suites import run_suite


@pytest.fixture(scope="module")
def migration():
    """Gives the variables of a shell that is about to check the example's migration, which has servers of its own."""
    with start_mysql() as old, start_postgres() as new:
        for server in (old, new):
            script = [sys.executable, ROOT / "examples/make_migration.py", server.scheme]
            server.execute(subprocess.check_output(script, text=True))
        yield {"OLD": old.url, "NEW": new.url, "TARGET_PASSWORD": old.password, "REFERENCE_PASSWORD": new.password}


def approve(tieout):
    suite = tieout.folder / "s.yaml"
    suite.write_text(re.sub(r"^( *)# ", r"\1", suite.read_text(), flags=re.MULTILINE))
    return yaml.safe_load(suite.read_text())


@pytest.mark.xdist_group("migration")
def test_with_its_rules_uncommented_the_suite_fails_on_exactly_the_errors(tieout, migration):
    assert tieout.run("init", migration["OLD"], migration["NEW"], "--explain", "-o", "s.yaml").returncode == 0
    assert migration["TARGET_PASSWORD"] not in (tieout.folder / "s.yaml").read_text()
    defaults = approve(tieout)["defaults"]
    assert (defaults["read"], defaults["ignore"]) == ({"timezone": "Europe/Berlin"}, ["_loaded_at"])
    results = run_suite(tieout, env=environment(**migration))
    assert results.pop("coverage")["status"] == "pass"
    views = results.pop("rows_PageViews")["diff"]["rows"]
    assert (views["added"], views["flagged"]) == (288, 288)
    found = {
        name: [(sample["status"], *sample["key"].values(), *sample["changed"]) for sample in result["diff"]["samples"]]
        for name, result in results.items()
    }
    assert found == {
        "rows_Customers": [("changed", "42", "Email")],
        "rows_OrderItems": [("changed", "1039", "1", "Quantity")],
        "rows_Orders": [("removed", "1501")],
        "rows_Payments": [("changed", "123", "Amount")],
        "rows_Prod": [("changed", "S107", "Descr")],
    }


@pytest.mark.xdist_group("migration")
def test_the_guide_s_chapter_prints_what_it_shows(tmp_path, migration):
    chapter = (ROOT / "docs/guide.md").read_text().split("\n## ")[2]
    assert run_steps(BLOCK.findall(chapter), tmp_path, **migration) >= 3


def test_keys_come_from_unique_constraints_and_no_name_breaks_the_file(tieout):
    names = ["a: b # c", "{{ HOME }}", "null", "it's\nlong"]
    columns = ", ".join(f'"{name}" text' for name in names)
    with (
        closing(sqlite3.connect(tieout.folder / "old.sqlite")) as old,
        duckdb.connect(tieout.folder / "new.duckdb") as new,
    ):
        old.executescript("""CREATE TABLE "On" (a int, b int, UNIQUE (b, a)); CREATE TABLE u (code text, v int);
            CREATE UNIQUE INDEX partial ON u (v) WHERE v > 0; CREATE TABLE lost (x int); CREATE TABLE bare (x int)""")
        new.execute(f"""CREATE TABLE "on" (a int, b int); CREATE TABLE u (code text UNIQUE, v int, {columns});
            CREATE TABLE bare (x int)""")
    outcome = tieout.run("init", "old.sqlite", "new.duckdb", "-o", "s.yaml")
    assert "the table lost is only in target" in outcome.stdout
    assert run_suite(tieout)["coverage"]["actual_value"] == 1 + len(names)
    checks = {check["dataset"]: check for check in approve(tieout)["checks"]}
    assert (checks["On"]["key"], checks["u"]["key"], checks["bare"]["distinct"]) == (["b", "a"], ["code"], False)
    assert checks["u"]["ignore"] == names
    assert json.loads(tieout.run("run", "s.yaml", "--json", "-").stdout)["passed"]


def test_a_table_that_cannot_be_read_stops_no_other(tieout):
    for folder in ("old", "new"):
        (tieout.folder / folder).mkdir()
        tieout.write(f"{folder}/bad.parquet", "not Parquet")
        tieout.write(f"{folder}/good.csv", "id,v\n1,a\n2,a\n")
    assert "bad: could not be read" in tieout.run("init", "old", "new", "--explain", "-o", "s.yaml").stdout
    assert approve(tieout)["checks"][1]["key"] == ["id"]
