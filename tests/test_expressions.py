"""Checks expressions against Spark: tieout computes a column from each, and diffs the result with Spark's own."""

import fcntl
import json
import os
import re
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from expressions.oracle import ANY_SOURCE, COLUMN_OF, REFUSED, TYPED, ZONES, answers_file, ask_spark
from expressions.table import TABLE, write_csv
from harness.binary import ROOT, Tieout, assert_refused


@pytest.fixture(scope="session")
def spark_folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Returns a folder with the table and Spark's answers. Of several pytest workers, only the first starts Spark."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "spark"
    folder.mkdir(exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "refused.json").exists():
            pq.write_table(TABLE, folder / "table.parquet", row_group_size=2)
            write_csv(folder / "table.csv")
            # Spark runs in a new process, since a process keeps its JVM and with it the settings of another test's
            # Spark.
            with ProcessPoolExecutor(1, get_context("spawn")) as aside:
                aside.submit(ask_spark, folder).result()
    return folder


@pytest.mark.parametrize("zone", ZONES)
@pytest.mark.parametrize(
    ("table", "expressions"),
    [pytest.param("table.parquet", ANY_SOURCE + TYPED, id="parquet"), pytest.param("table.csv", ANY_SOURCE, id="csv")],
)
def test_values_are_sparks(table: str, expressions: list[str], zone: str, spark_folder: Path, tieout: Tieout) -> None:
    text_of = {COLUMN_OF[text]: text for text in expressions}
    outcome = tieout.run(
        *("diff", str(spark_folder / table), str(answers_file(spark_folder, zone))),
        *("--key", "id", "--columns", ",".join(text_of), "--timezone", zone, "--json", "-"),
        *(word for column, text in text_of.items() for word in ("--left-set", f"{column}={text}")),
    )
    assert outcome.returncode in (0, 1), outcome.stderr
    result = json.loads(outcome.stdout)
    problems = [
        f"{text_of[column]} in row {row['key']['id']}: {row['left'][column]!r}, but in Spark {row['right'][column]!r}"
        for row in result["samples"]
        for column in row["changed"]
    ]
    if table.endswith(".parquet"):
        problems += [
            f"{text_of[change['column']]} is {change['left']}, but in Spark {change['right']}"
            for change in result["schema"]["type_changes"]
        ]
    assert not problems, "\n".join(sorted(problems))
    assert {column: counts["equal"] for column, counts in result["columns"].items()} == dict.fromkeys(
        text_of, TABLE.num_rows
    )


def test_filters_keep_the_rows_that_spark_finds_true(spark_folder: Path, tieout: Tieout) -> None:
    """The table has several row groups, so some of these filters skip one."""
    answers = answers_file(spark_folder, "UTC")
    schema = pq.read_schema(answers)
    filters = {text: column for text, column in COLUMN_OF.items() if schema.field(column).type == "bool"}
    assert len(filters) > 50
    for text, column in filters.items():
        outcome = tieout.run(
            *("diff", str(spark_folder / "table.parquet"), str(answers), "--columns", "id"),
            *("--left-where", text, "--right-where", column, "--json", "-"),
        )
        assert outcome.returncode == 0, f"{text}: {outcome.stderr}"
        left = json.loads(outcome.stdout)["left"]
        kept = pq.read_table(answers, columns=[column])[column].to_pylist().count(True)
        assert (left["rows"], left["filtered"]) == (kept, TABLE.num_rows - kept), text


@pytest.mark.parametrize("expression", REFUSED)
def test_what_spark_refuses_is_refused(expression: str, spark_folder: Path, tieout: Tieout) -> None:
    assert expression in json.loads((spark_folder / "refused.json").read_text())
    table = str(spark_folder / "table.parquet")
    assert_refused(tieout.run("diff", table, table, "--left-set", f"id={expression}"), "--left-set", expression, "^")


def test_the_documented_functions_exist(tieout: Tieout) -> None:
    page = (ROOT / "docs/expressions.md").read_text(encoding="utf-8")
    names = re.findall(r"`(\w+)`", page.split("## Functions")[1].split("\n\n")[1])
    assert len(names) > 100
    tieout.write("t.csv", "a\n1\n")
    for name in names:
        outcome = tieout.run("diff", "t.csv", "t.csv", "--where", f"{name}(missing)")
        assert outcome.returncode == 2
        assert "no function" not in outcome.stderr


@pytest.mark.parametrize(
    "expression",
    [
        "replace(repeat(a, 1000000), a, repeat('b', 1000000))",
        "regexp_replace(repeat(a, 1000000), a, repeat('b', 1000000))",
        "regexp_replace(repeat(a, 1000000), '.+', repeat('$0', 500000))",
        "lpad(a, 1000000, a || repeat(cast(X'80' as string), 1000000))",
    ],
)
def test_text_that_would_grow_to_terabytes_is_refused(expression: str, tieout: Tieout) -> None:
    tieout.write("t.csv", "a\nx\n")
    assert_refused(tieout.run("diff", "t.csv", "t.csv", "--left-set", f"a={expression}"), "more than 64 MiB")
