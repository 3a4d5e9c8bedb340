"""A filter runs in the database where that is sound, and then gives what it gives on all rows."""

import json
from random import Random

import pytest

from database_servers import Postgres, Server
from harness.binary import Tieout
from harness.database_diffs import diff, fresh_name
from harness.live_tables import Database, database_for, diff_with_stats, findings, numbers
from harness.suites import run_suite
from relay import Relay

TYPES = {
    "postgresql": "bigint, numeric(9,2), real, float8, varchar(9), date, timestamp, timestamptz, boolean, char(3)",
    "mysql": "bigint, decimal(9,2), float, double, varchar(9) COLLATE utf8mb4_general_ci, date, datetime(6), "
    "timestamp(6) NULL, boolean, char(3)",
    "duckdb": "bigint, decimal(9,2), real, double, varchar COLLATE NOCASE, date, timestamp, timestamptz, boolean, text",
}
TIMES = ["2024-03-30 23:30:00", "2024-03-31 00:00:00", "2024-03-31 01:30:00.000001", "2024-03-31 23:59:59.999999"]
CELLS = {
    "n": ["-9223372036854775808", "-1", "0", "1", "2", "9007199254740992", "9007199254740993", "9223372036854775807"],
    "price": ["-9999999.99", "0", "1.5", "1.51", "2", "9999999.99"],
    "single": ["0.1", "-0.0", "1.5", "16777216"],
    "wide": ["0.1", "0", "-1.5", "1e300"],
    "word": ["a", "A", "a ", "á", "B", "", "😀", "it''s"],
    "day": ["0001-01-01", "2024-03-30", "2024-03-31", "2024-04-01", "9999-12-31"],
    "clock": [*TIMES, "9999-12-30 00:00:00"],
    "moment": TIMES,
    "flag": ["0", "1"],
    "code": ["a", "a b", "B"],
}
NUMBERS = ["0", "1", "-1", "1.5", "1.505", "2", "0.1", "0.1F", "0.1D", "9007199254740993", "9007199254740992D"]
NUMBERS += ["1e30BD", "-1e30BD", "9223372036854775808", "double('nan')", "double('inf')", "NULL", "'2'"]
TEXTS = ["'a'", "'A'", "'a '", "'á'", "'B'", "''", "'😀'", r"'it\'s'", r"'\\'", "NULL"]
MOMENTS = [f"'{time}'" for time in TIMES] + ["'2024-03-31'", "DATE '2024-03-31'", "TIMESTAMP '2024-03-31 01:30:00'"]
MOMENTS += ["TIMESTAMP_NTZ '2024-03-31 00:00:00'", "DATE '9999-12-31'", "'1900-01-01'", "'2024-03-31T02:00:00+02:00'"]
OPERANDS = [
    (["n", "price", "single", "wide", "CAST(n AS DOUBLE)", "CAST(price AS INT)", "abs(price)"], NUMBERS),
    (["word", "code", "lower(word)"], TEXTS),
    (["day", "clock", "moment", "date(clock)", "to_date(moment)", "timestamp(day)", "timestamp_ntz(moment)"], MOMENTS),
]


@pytest.fixture(params=["postgres", "mysql", "duckdb"])
def database(request: pytest.FixtureRequest, tieout: Tieout) -> Database:
    return database_for(request, request.param, tieout.folder)


@pytest.fixture
def awkward(database: Database, tieout: Tieout) -> str:
    """Creates a table with values at the edges of their types, and a file with no rows to compare it with."""
    rng, name = Random(1), fresh_name()
    cells = {column: [*(f"'{text}'" for text in texts), "NULL"] for column, texts in CELLS.items()}
    for column in ("single", "wide") if database.scheme != "mysql" else ():
        cells[column] += ["'NaN'", "'Infinity'"]
    columns = ", ".join(
        f"{column} {kind}" for column, kind in zip(CELLS, TYPES[database.scheme].split(", "), strict=True)
    )
    rows = ", ".join(f"({row}, {', '.join(map(rng.choice, cells.values()))})" for row in range(80))
    zone = "SET time_zone = '+00:00'" if database.scheme == "mysql" else "SET TimeZone = 'UTC'"
    database.execute(f"{zone}; CREATE TABLE {name} (id int, {columns}); INSERT INTO {name} VALUES {rows}")
    for column in ("n", "price", "word", "day", "moment") if isinstance(database, Server) else ():
        database.execute(f"CREATE INDEX {name}_{column} ON {name} ({column})")
    tieout.write("none.csv", "id\n")
    return f"{database.url}#{name}"


def draw_filter(rng: Random, depth: int = 2) -> str:
    if depth > 0 and rng.random() < 0.4:
        first, second = draw_filter(rng, depth - 1), draw_filter(rng, depth - 1)
        return rng.choice([f"({first} AND {second})", f"({first} OR {second})", f"NOT ({first})"])
    values, constants = rng.choice(OPERANDS)
    value, (a, b) = rng.choice(values), rng.choices(constants, k=2)
    tests = [f"{value} {sign} {a}" for sign in ("=", "<>", "<", "<=", ">", ">=", "<=>")]
    tests += [f"{value} IN ({a}, {b})", f"{value} NOT IN ({a}, {b})", f"{value} BETWEEN {a} AND {b}"]
    return rng.choice([*tests, f"{value} IS NULL", f"{a} < {value}"])


def test_random_filters_select_the_same_rows(tieout: Tieout, database: Database, awkward: str, request) -> None:
    rng, sent, exact = Random(request.node.name), 0, 0
    rounds = 12 if database.scheme == "duckdb" else 40
    for _ in range(rounds):
        flags = ["-k", "id", "--columns", "id", "--samples", "99", "--left-where", draw_filter(rng)]
        flags += rng.choice([[], [], ["--timezone", "Europe/Berlin"], ["--timezone", "-11:00"]])
        plain = tieout.run("diff", awkward, "none.csv", *flags, "--verify", "--json", "-")
        if plain.returncode == 2:
            assert "--left-where" in plain.stderr
            continue
        result, stats = diff_with_stats(tieout, awkward, "none.csv", *flags, "--checksums")
        assert findings(result) == findings(json.loads(plain.stdout)), (flags, stats)
        assert "refused" not in stats
        sent += "sent WHERE" in stats
        exact += "checksums proved" in stats
    assert sent >= rounds / 3
    assert exact >= rounds / 6


@pytest.mark.parametrize(
    ("expression", "sql"),
    [
        ("n = 1 AND abs(price) > 1", "n = 1"),
        ("n > 1.5 OR n IS NULL", "(n >= 2 OR n IS NULL)"),
        ("NOT (price < 2)", "price >= 2.00"),
        ("day = '2024-03-31'", "day = '2024-03-31'"),
        ("date(clock) = DATE '2024-04-01' - 1", "clock >= '2024-03-31 00:00:00' AND clock < '2024-04-01 00:00:00'"),
        ("day = current_date()", "day = '20"),
        ("word IN ('a', 'B')", "word IN ('B', 'a') AND "),
    ],
)
def test_stats_show_what_was_sent(tieout: Tieout, postgres: Postgres, expression: str, sql: str) -> None:
    table = fresh_name()
    postgres.execute(f"CREATE TABLE {table} (n int, price numeric(9,2), day date, clock timestamp, word text)")
    location = f"{postgres.url}#{table}"
    _, stats = diff_with_stats(tieout, location, location, "--where", expression)
    assert f"sent WHERE {sql}" in stats.replace('"', "").replace("::text", "")
    for flag in ("--verify", "--by-position"):
        assert "sent WHERE" not in diff_with_stats(tieout, location, location, "--where", expression, flag)[1]


def test_a_masked_value_is_not_shown(tieout: Tieout, awkward: str) -> None:
    _, stats = diff_with_stats(tieout, awkward, awkward, "--where", "word = 'hunter2'", "--mask", "word")
    assert "sent WHERE ***" in stats
    assert "hunter2" not in stats


@pytest.mark.parametrize("name", ["postgres", "mysql"])
def test_a_hundredth_of_the_rows_moves_about_a_hundredth_of_the_bytes(tieout: Tieout, request, name: str) -> None:
    server, table = request.getfixturevalue(name), fresh_name()
    server.execute(
        f"CREATE TABLE {table} AS SELECT n AS id, n % 100 AS part, repeat('x', 150) AS v "
        f"FROM {numbers(server, 50_000)};"
        f"CREATE INDEX {table}_part ON {table} (part)"
    )
    moved, results = [], []
    for flags in ([], ["--verify"]):
        with (relay := Relay()).to(server.port) as port:
            location = f"{server.url_at(port)}#{table}"
            results.append(diff(tieout, location, f"{server.url}#{table}", "--where", "part = 7", *flags)["right"])
        moved.append(relay.moved)
    assert (results[0]["rows"], results[0]["filtered"]) == (results[1]["rows"], results[1]["filtered"]) == (500, 49_500)
    assert moved[0] < 0.013 * moved[1]


def test_a_literal_that_the_server_refuses(tieout: Tieout, mysql: Server) -> None:
    table = fresh_name()
    mysql.execute(f"CREATE TABLE {table} (v varchar(9) CHARACTER SET latin1); INSERT INTO {table} VALUES ('é'), ('?')")
    location = f"{mysql.url}#{table}"
    result, stats = diff_with_stats(tieout, location, location, "--where", "v IN ('é', '😀')")
    assert (result["rows"]["equal"], result["left"]["filtered"]) == (1, 1)
    assert "the server refused the filter" in stats


def test_a_year_is_a_number(tieout: Tieout, mysql: Server) -> None:
    table = fresh_name()
    mysql.execute(f"CREATE TABLE {table} (v year); INSERT INTO {table} VALUES (1999), (2030)")
    assert diff(tieout, *[f"{mysql.url}#{table}"] * 2, "--where", "v > 24")["rows"]["equal"] == 2


def test_a_repair_still_sees_the_partners_that_a_filter_hides(tieout: Tieout, postgres: Postgres) -> None:
    table = fresh_name()
    postgres.execute(f"CREATE TABLE {table} AS SELECT 1 AS id, 5 AS v")
    tieout.write("new.csv", "id,v\n1,50\n")
    pair = [f"{postgres.url}#{table}", "new.csv", "-k", "id", "--sql", "fix.sql"]
    assert "hides it" in tieout.run("diff", *pair, "--where", "v > 10").stderr
    assert "sent WHERE" in diff_with_stats(tieout, *pair, "--where", "id < 10")[1]


def test_an_explanation_may_change_the_zone_that_a_filter_uses(tieout: Tieout, postgres: Postgres) -> None:
    table = fresh_name()
    postgres.execute(f"CREATE TABLE {table} AS SELECT 1 AS id, timestamp '2024-01-01' AS at")
    pair = [f"{postgres.url}#{table}"] * 2
    assert "sent WHERE" in diff_with_stats(tieout, *pair, "--explain", "--where", "id = 1")[1]
    assert "sent WHERE" not in diff_with_stats(tieout, *pair, "--explain", "--where", "at > '2024-01-01T00:00Z'")[1]


def test_a_suite_sends_its_filters(tieout: Tieout, postgres: Postgres) -> None:
    table = fresh_name()
    postgres.execute(f"CREATE TABLE {table} AS SELECT n AS id, n AS v FROM {numbers(postgres, 9)}")
    check = f"datasource: db, dataset: {table}, compare_datasource: db, compare_dataset: {table}"
    tieout.write(
        "s.yaml",
        f"datasources: [{{name: db, type: postgresql, uri: '{postgres.url}'}}]\n"
        f"checks: [{{name: rows, type: data_diff, {check}, key: id, where: id > 7654321}}]\n",
    )
    assert run_suite(tieout)["rows"]["diff"]["left"]["filtered"] == 9
    assert f'FROM "{table}" WHERE "id" > 7654321) TO STDOUT' in postgres.log()
