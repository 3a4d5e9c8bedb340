"""Runs the repair scripts of random pairs through real clients, and checks the rows that they leave.

TIEOUT_REPAIR_SEEDS=200 runs more seeds, and TIEOUT_REPAIR_SEEDS=70-80 a range of them. Spark takes the first quarter.
"""

import os
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

import pyarrow.parquet as pq
import pytest
import sqlglot
from sqlglot import exp

from harness.binary import Tieout, assert_refused
from harness.database_diffs import diff, fresh_name
from repair.clients import Client, DuckdbShell, MysqlShell, Psql, Spelled, SqliteLibrary, SqliteShell
from repair.kinds import INTEGER, Column, Row, arrow_table
from repair.pairs import Pair, every_value, named, random_pair
from repair.spark_client import Spark, start_spark

SEEDS = range(*map(int, os.environ.get("TIEOUT_REPAIR_SEEDS", "6").split("-")))
DATABASES = ["psql", "mysql", "sqlite3", "libsqlite", "duckdb"]
TABLE_ENDINGS = ["", " Mixed Case", "'s", '"', "`", ".b", "; --", " é漢", "*/ :a"]
# This maps each dialect that no test can run to sqlglot's name for it.
PARSED = {"snowflake": "snowflake", "bigquery": "bigquery", "sqlserver": "tsql"}
IN_ONE_SPARK = pytest.mark.xdist_group("repair-spark")


@pytest.fixture(scope="module")
def spark(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Spark]:
    with start_spark(tmp_path_factory.mktemp("spark")) as client:
        yield client


@pytest.fixture
def client(request: pytest.FixtureRequest, tmp_path: Path) -> Client:
    match request.param:
        case "psql":
            return Psql(request.getfixturevalue("postgres"))
        case "mysql":
            return MysqlShell(request.getfixturevalue("mysql"))
        case "sqlite3":
            if shutil.which("sqlite3") is None:
                pytest.skip("the sqlite3 shell is not on PATH")
            return SqliteShell(tmp_path)
        case "libsqlite":
            return SqliteLibrary(tmp_path)
        case "duckdb":
            return DuckdbShell(tmp_path)
    return request.getfixturevalue("spark")


def as_file(path: Path, columns: list[Column], rows: list[Row]) -> str:
    pq.write_table(arrow_table(columns, rows), path)
    return str(path)


def flagged(tieout: Tieout, pair: Pair, broken: str, reference: str, *flags: str) -> int:
    sides = [reference, broken] if pair.fixes_right else [broken, reference]
    return diff(tieout, *sides, *pair.flags(), *flags)["rows"]["flagged"]


def write_script(tieout: Tieout, pair: Pair, broken: str, reference: str, *flags: str) -> Path:
    script = tieout.folder / "repair.sql"
    flagged(tieout, pair, broken, reference, f"--sql={script}", *flags, *["--sql-fixes=right"] * pair.fixes_right)
    print(f"The script for {pair.flags()} is {script}.")
    return script


def differences(pair: Pair, surplus: list[Spelled], missing: list[Spelled]) -> Iterator[str]:
    if len(surplus) != len(missing):
        yield f"{[column.declared for column in pair.columns]} has {surplus} and lacks {missing}"
        return
    for found, wanted in zip(sorted(surplus, key=repr), sorted(missing, key=repr), strict=True):
        for column, ours, theirs in zip(pair.columns, found, wanted, strict=False):
            if ours != theirs:
                yield f"{column.name!r} {column.declared} is {ours!r} and not {theirs!r} in the row of {found[0]!r}"


def assert_repaired(client: Client, table: str, pair: Pair) -> Counter[Spelled]:
    """Asserts that the table holds the reference's rows, and returns them."""

    def compared(rows: Counter[Spelled]) -> Counter[Spelled]:
        return Counter(row[: pair.compared_width] for row in rows.elements())

    found = Counter(client.read(table, pair.columns))
    reference = Counter(client.spell(pair.columns, pair.reference))
    surplus, missing = compared(found) - compared(reference), compared(reference) - compared(found)
    assert not surplus + missing, "\n".join(differences(pair, list(surplus.elements()), list(missing.elements())))
    if pair.ignores:
        updated = Counter(client.spell(pair.columns, pair.updated()))
        assert compared(found & updated) == compared(updated) & compared(reference), "an ignored cell was lost"
        assert not found - updated - reference, "an inserted row lacks the reference's ignored cell"
    return found


def check_repair(tieout: Tieout, client: Client, pair: Pair, rng: Random, *, reruns: bool = True) -> None:
    table = fresh_name() + rng.choice(TABLE_ENDINGS)
    client.create(table, pair.columns, pair.broken)
    if pair.reference_is_file:
        reference = as_file(tieout.folder / "reference.parquet", pair.reference_columns, pair.reference)
    else:
        client.create(other := fresh_name(), pair.reference_columns, pair.reference)
        reference = client.location(other)
    script = write_script(tieout, pair, client.location(table), reference, *client.flags(table))

    client.run(script, rng)
    repaired = assert_repaired(client, table, pair)
    assert flagged(tieout, pair, client.location(table), reference) == 0
    if not reruns:
        return

    if pair.key_width:
        client.run(script, rng)
        assert Counter(client.read(table, pair.columns)) == repaired, "the second run changed the table"

    meddled = pair.meddled(rng)
    client.create(table, pair.columns, meddled.broken)
    client.run(script, rng)
    assert_repaired(client, table, meddled)


@pytest.mark.parametrize(
    ("client", "reference"),
    [
        *((name, reference) for name in DATABASES for reference in ("table", "file")),
        pytest.param("spark", "file", marks=IN_ONE_SPARK),
    ],
    indirect=["client"],
)
def test_every_value_is_matched_and_written(client: Client, reference: str, tieout: Tieout) -> None:
    pair = every_value(client.dialect, reference_is_file=reference == "file")
    check_repair(tieout, client, pair, Random(f"{SEEDS} {reference}"), reruns=not client.files_only)


@pytest.mark.parametrize(
    ("client", "seed"),
    [
        *((name, seed) for name in DATABASES for seed in SEEDS),
        *(pytest.param("spark", seed, marks=IN_ONE_SPARK) for seed in SEEDS[: (len(SEEDS) + 3) // 4]),
    ],
    indirect=["client"],
)
def test_a_random_pair_is_repaired(client: Client, seed: int, tieout: Tieout) -> None:
    check_repair(tieout, client, random_pair(client.dialect, seed, files_only=client.files_only), Random(seed))


@pytest.mark.parametrize("name", ["a\nb", "a\n.quit", "$(a)", "${spark.app.name}", "rowid", "_rowid_"])
@pytest.mark.parametrize(
    "client", ["psql", "mysql", "sqlite3", "duckdb", pytest.param("spark", marks=IN_ONE_SPARK)], indirect=True
)
def test_a_name_that_a_client_gives_a_meaning_is_safe_or_refused(client: Client, name: str, tieout: Tieout) -> None:
    pair = Pair(named([INTEGER], [name], client.dialect), 0, [(1,), (1,), (1,)], [(1,), (2,)], reference_is_file=True)
    client.create(table := fresh_name(), pair.columns, pair.broken)
    reference = as_file(tieout.folder / "reference.parquet", pair.columns, pair.reference)
    script = tieout.folder / "repair.sql"
    outcome = tieout.run("diff", client.location(table), reference, f"--sql={script}", *client.flags(table))
    if outcome.returncode == 2:
        assert_refused(outcome, "--sql")
        assert not script.exists()
    else:
        client.run(script, Random(name))
        assert_repaired(client, table, pair)


@pytest.mark.parametrize("seed", [pytest.param(None, id="every value"), *SEEDS])
@pytest.mark.parametrize("dialect", PARSED)
def test_a_script_that_cannot_be_run_here_parses(dialect: str, seed: int | None, tieout: Tieout) -> None:
    pair = every_value(dialect, reference_is_file=True) if seed is None else random_pair(dialect, seed, files_only=True)
    broken = as_file(tieout.folder / "broken.parquet", pair.columns, pair.broken)
    reference = as_file(tieout.folder / "reference.parquet", pair.reference_columns, pair.reference)
    script = write_script(tieout, pair, broken, reference, f"--sql-dialect={dialect}", "--sql-table=t")
    statements = [each for each in sqlglot.parse(script.read_bytes().decode(), read=PARSED[dialect]) if each]
    assert any(isinstance(statement, exp.Insert | exp.Update | exp.Delete) for statement in statements)
    # What sqlglot does not understand, it keeps unparsed as a Command.
    unparsed = [statement.sql() for statement in statements if isinstance(statement, exp.Command)]
    assert not [text for text in unparsed if not text.upper().startswith(("SET ", "ALTER SESSION "))]
