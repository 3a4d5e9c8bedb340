"""ODBC through the system's drivers for PostgreSQL, MariaDB and SQLite, held against the native connectors."""

import json
import math
import signal
import sqlite3
import struct
import subprocess
from contextlib import closing
from random import Random
from typing import Any
from urllib.parse import urlsplit

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from api_client import serve
from database_servers import Server, free_port
from harness.binary import BINARY, PATIENCE_SECONDS, Tieout, assert_refused, environment
from harness.database_diffs import assert_holds, assert_same, diff, fresh_name, store, wait_until
from harness.servers import Mysql, Postgres
from harness.suites import HERE, run_suite, verdicts, write_suite
from sources import test_mysql, test_postgres, test_servers

DRIVERS = {"postgresql": "PostgreSQL Unicode", "mysql": "MariaDB Unicode"}
ROWS = "id,name,price\n1,a,1.50\n2,b,2.50\n3,c,\n"
# This password needs braces in a connection string.
AWKWARD_PASSWORD = "hunter2;hunter2#hunter2}hunter2 =x"


def address(server: Server, **attributes: object) -> str:
    usual = {"Driver": "{" + DRIVERS[server.scheme] + "}", "Server": "127.0.0.1", "Port": server.port}
    usual |= {"Database": server.database, "UID": server.user, "PWD": server.password}
    return "odbc:" + ";".join(f"{name}={value}" for name, value in (usual | attributes).items() if value is not None)


def through_odbc(server: Server, location: str) -> str:
    return address(server) + location.removeprefix(server.url)


@pytest.fixture(scope="module", params=["postgres", "mysql"])
def server(request: pytest.FixtureRequest) -> Server:
    return request.getfixturevalue(request.param)


@pytest.fixture
def table(server: Server, tieout: Tieout) -> str:
    """Creates a table that holds the same rows as rows.csv."""
    name = fresh_name()
    server.execute(
        f"CREATE TABLE {name} (id int, name varchar(9), price decimal(12,2), PRIMARY KEY (name, id));"
        f"INSERT INTO {name} VALUES (1, 'a', 1.5), (2, 'b', 2.5), (3, 'c', NULL)"
    )
    tieout.write("rows.csv", ROWS)
    return name


def store_side_by_side(server: Server, columns: list[tuple[str, list[str]]]) -> str:
    """Creates a table with a column for each declaration and its literals, filled up with NULL. Returns its name."""
    table = fresh_name()
    declarations = ", ".join(f"c{place} {declaration}" for place, (declaration, _) in enumerate(columns))
    rows = ", ".join(
        f"({row}, " + ", ".join(literals[row] if row < len(literals) else "NULL" for _, literals in columns) + ")"
        for row in range(6)
    )
    lenient = "SET sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+00:00';" if server.scheme == "mysql" else ""
    server.execute(f"{lenient} CREATE TABLE {table} (id int, {declarations}); INSERT INTO {table} VALUES {rows}")
    return table


def assert_types_hold(
    tieout: Tieout, server: Server, entries: list[tuple[str, list[str], pa.Array]], *flags: str
) -> None:
    table = store_side_by_side(server, [entry[:2] for entry in entries])
    location = f"{address(server)}#{table}"
    columns = {
        f"c{place}": pa.concat_arrays([values, pa.nulls(6 - len(values), values.type)])
        for place, (_, _, values) in enumerate(entries)
    }
    for name, first in (("same.parquet", 0), ("rotated.parquet", 1)):
        ids = pa.array([(first + row) % 6 for row in range(6)], pa.int32())
        pq.write_table(pa.table({"id": ids, **columns}), tieout.folder / name)
    assert_same(tieout, location, "same.parquet", "-k", "id", *flags)
    assert_same(tieout, location, f"{server.url}#{table}", "-k", "id", "--strict-types")
    assert_same(tieout, f"{address(server)}#SELECT * FROM {table}", "same.parquet", "-k", "id")
    # The same cells must differ as through the native connector.
    odbc, native = (diff(tieout, each, "rotated.parquet", "-k", "id") for each in (location, f"{server.url}#{table}"))
    changed = [{name: column["changed"] for name, column in result["columns"].items()} for result in (odbc, native)]
    assert changed[0] == changed[1]
    assert all(changed[0][name] >= 2 for name in columns)


def test_postgres_types(postgres: Postgres, tieout: Tieout) -> None:
    for entries, flags in ((test_postgres.TYPES, ["--strict-types"]), (test_postgres.VALUES, [])):
        quoted = [(declaration, test_postgres.quoted(written), values) for declaration, written, values in entries]
        assert_types_hold(tieout, postgres, quoted, *flags)


def test_postgres_values_that_the_driver_would_change(postgres: Postgres, tieout: Tieout) -> None:
    name = fresh_name()
    postgres.execute(
        f"CREATE TYPE {name}_mood AS ENUM ('sad', 'ok'); CREATE TYPE {name}_pair AS (a int, b text);"
        f"CREATE DOMAIN {name}_day AS date; CREATE DOMAIN {name}_price AS numeric(5,2)"
    )
    columns = [(each, list(printed)) for each, printed in test_postgres.SPELLINGS if "[0:1]={7,8}" not in printed]
    columns += [(f"{name}_mood", ["ok"]), (f"{name}_pair", ["(,)", "(1,a)"])]
    columns += [(f"{name}_day", ["infinity"]), (f"{name}_price", ["1.5"])]
    table = store_side_by_side(postgres, [(each, test_postgres.quoted(written)) for each, written in columns])
    hostile = "{SET TimeZone = 'Asia/Tokyo'; SET IntervalStyle = sql_standard; SET extra_float_digits = -9}"
    for attributes in ({}, {"Driver": "PostgreSQL ANSI"}, {"ConnSettings": hostile, "UseDeclareFetch": 1, "Fetch": 2}):
        location = f"{address(postgres, **attributes)}#{table}"
        assert_same(tieout, location, f"{postgres.url}#{table}", "-k", "id", "--strict-types")
    for one, other in [
        ("'infinity'::timestamp", "'9999-12-31 23:59:59'::timestamp"),
        ("'0044-03-15 BC'::date", "'0044-03-15'::date"),
        ("'[0:1]={7,8}'::int[]", "'{7,8}'::int[]"),
    ]:
        assert not diff(tieout, *(f"{address(postgres)}#SELECT {each} AS v" for each in (one, other)))["equal"]
    outcome = tieout.run("diff", f"{address(postgres, LFConversion=1)}#{table}", f"{postgres.url}#{table}")
    assert_refused(outcome, "changes text", "LFConversion=0")


def test_mysql_types(mysql: Mysql, tieout: Tieout) -> None:
    entries = [entry for entry in test_mysql.TYPES if entry[0] != "json" or not mysql.is_mariadb]
    assert_types_hold(tieout, mysql, entries, "--strict-types")


def test_mysql_values_that_the_driver_would_change(mysql: Mysql, tieout: Tieout) -> None:
    columns = [
        ("date", ["'0000-00-00'", "'2024-00-00'", "'2023-02-31'"]),
        ("datetime(3)", ["'0000-00-00'", "'2024-01-00 12:00:00.5'"]),
        ("timestamp(2) NULL", ["'0000-00-00'", "'2024-01-01 00:00:10'"]),
        ("float(7,2)", ["1.1", "12345.67"]),
        ("double(20,2)", ["1.1", "1234567890123456.78"]),
        ("varchar(5) CHARACTER SET sjis", ["0x81AD", "'?'", "'日本'"]),
        ("text", ["'é😀'"]),
    ]
    if not mysql.is_mariadb:
        columns.append(("vector(2)", ["string_to_vector('[1, 2]')"]))
    table = store_side_by_side(mysql, columns)
    for attributes in ({}, {"CHARSET": "latin1", "INITSTMT": "{SET time_zone = '+09:00', sql_select_limit = 1}"}):
        location = f"{address(mysql, **attributes)}#{table}"
        assert_same(tieout, location, f"{mysql.url}#{table}", "-k", "id", "--strict-types")


def test_what_mysql_only_warns_of(mysql: Mysql, tieout: Tieout) -> None:
    tieout.write("null.csv", "id,v\n1,\n")
    outcome = tieout.run("diff", f"{address(mysql)}#SELECT 1 AS id, repeat('x', 2000000000) AS v", "null.csv")
    assert_refused(outcome, "cut the result short")
    result = assert_same(tieout, f"{address(mysql)}#SELECT 1 AS id, CAST('x' AS date) AS v", "null.csv")
    assert "server_warnings" in [note["code"] for note in result["notes"]]


def random_floats(count: int, code: str) -> list[float]:
    rng = Random(1)
    numbers = (struct.unpack(code, rng.randbytes(struct.calcsize(code)))[0] for _ in range(count))
    return [number for number in numbers if math.isfinite(number)]


def test_floats_to_the_last_bit(server: Server, tieout: Tieout) -> None:
    for declaration, code, kind in (("float4", "f", pa.float32()), ("float8", "d", pa.float64())):
        numbers = random_floats(500, code)
        location = store(server, declaration, [f"{number:.17e}" for number in numbers])
        assert_holds(tieout, through_odbc(server, location), pa.array(numbers, kind))


# The first piece of a cell has room for 4,096 bytes.
LONG_TEXTS = ["x" * size for size in (4094, 4095, 4096, 4097, 8191, 1_000_001)] + ["a" + "😀é" * 3000, "", "short"]


def test_long_text_and_bytes(server: Server, tieout: Tieout) -> None:
    is_postgres = server.scheme == "postgresql"
    location = store(server, "text" if is_postgres else "longtext", [f"'{text}'" for text in LONG_TEXTS])
    assert_holds(tieout, through_odbc(server, location), pa.array(LONG_TEXTS))
    blobs = [Random(1).randbytes(len(text)) for text in LONG_TEXTS]
    literals = [f"'\\x{blob.hex()}'" if is_postgres else f"x'{blob.hex()}'" for blob in blobs]
    location = store(server, "bytea" if is_postgres else "longblob", literals)
    assert_holds(tieout, through_odbc(server, location), pa.array(blobs))


def test_sqlite(tieout: Tieout) -> None:
    doubles = [*random_floats(3000, "d"), 0.1 + 0.2, 5e-324, 1.7976931348623157e308, math.inf, -math.inf]
    columns: dict[str, tuple[str, list[Any]]] = {
        "whole": ("integer", [-(2**63), 2**63 - 1]),
        "double": ("real", doubles),
        "a.b é": ("text", [*LONG_TEXTS, "X'00'", "a\0b", "1.0"]),
        "blob": ("blob", [b"", b"\0\xff" * 5000]),
        "flag": ("boolean", [True, False]),
        "stamp": ("timestamp", ["2024-02-29 12:00:00.123456789"]),
    }
    odd = {"mixed": ("int", [1, 0.1 + 0.2, "x", b"\0"]), "wide": ("", [2**53 + 1, 0.5]), "empty": ("", [])}
    with closing(sqlite3.connect(tieout.folder / "a.sqlite")) as database, database:
        for name, chosen in (("plain", columns), ("odd", odd)):
            declarations = ", ".join(f'"{column}" {declared}' for column, (declared, _) in chosen.items())
            database.execute(f"CREATE TABLE {name} (id integer PRIMARY KEY, {declarations})")
            filled = {column: values + [None] * (len(doubles) - len(values)) for column, (_, values) in chosen.items()}
            rows = zip(range(len(doubles)), *filled.values(), strict=True)
            database.executemany(f"INSERT INTO {name} VALUES (?{', ?' * len(chosen)})", rows)
            if chosen is columns:
                pq.write_table(pa.table({"id": range(len(doubles)), **filled}), tieout.folder / "plain.parquet")
    file = "odbc:Driver=SQLite3;Database=a.sqlite"
    assert assert_same(tieout, f"{file}#plain", "plain.parquet", "-k", "auto", "--strict-types")["key"] == ["id"]
    assert_same(tieout, f"{file}#SELECT * FROM plain ORDER BY id;", "plain.parquet", "--by-position")
    result = assert_same(tieout, f"{file}#odd", "a.sqlite#odd", "-k", "id", "--strict-types")
    assert [note["code"] for note in result["notes"]].count("mixed_types") == 2
    assert not diff(tieout, f"{file}#SELECT 0.1 + 0.2 AS v", f"{file}#SELECT 0.3 AS v")["equal"]
    assert_refused(tieout.run("diff", f"{file}#plan", "plain.parquet"), 'did you mean "plain"')
    assert_refused(tieout.run("diff", f"{file}x#plain", "plain.parquet"), "cannot connect")
    assert not (tieout.folder / "a.sqlitex").exists()


def test_tables_views_and_queries(server: Server, tieout: Tieout, table: str) -> None:
    server.execute(f"CREATE VIEW {table}_view AS SELECT * FROM {table}")
    schema = "public" if server.scheme == "postgresql" else server.database
    queries = [f"SELECT * FROM {table};", f"with t AS (SELECT * FROM {table}) SELECT * FROM t -- all"]
    for what in (f"{table}_view", *queries):
        assert_same(tieout, f"{address(server)}#{what}", "rows.csv", "-k", "id")
    for what in (table, f"{schema}.{table}"):
        assert assert_same(tieout, f"{address(server)}#{what}", "rows.csv", "-k", "auto")["key"] == ["name", "id"]
        assert_refused(tieout.run("diff", f"{address(server)}#{what}s", "rows.csv"), f'did you mean "{what}"')
    tieout.write("falling.csv", "price,id\n,3\n2.5,2\n1.5,1\n")
    query = f"{address(server)}#SELECT * FROM {table} ORDER BY id DESC"
    assert_same(tieout, query, "falling.csv", "--by-position", "--columns", "price,id")
    assert_refused(tieout.run("diff", address(server), "rows.csv"), "name a table after #")
    assert_refused(tieout.run("diff", f"{address(server)}#SELECT id, id FROM {table}", "rows.csv"), 'both named "id"')


def test_names_stay_names(server: Server, tieout: Tieout) -> None:
    quote = '"' if server.scheme == "postgresql" else "`"
    name, column = f"{fresh_name()} É.x'; --#", 'select `a`, "b" {0}? 漢'
    quoted = [quote + each.replace(quote, 2 * quote) + quote for each in (name, column)]
    server.execute(f"CREATE TABLE {quoted[0]} ({quoted[1]} int PRIMARY KEY); INSERT INTO {quoted[0]} VALUES (1)")
    assert_same(tieout, f'{address(server)}#"{name}"', f'{server.url}#"{name}"', "--strict-types")


def test_only_the_needed_columns_are_fetched(server: Server, tieout: Tieout, table: str) -> None:
    before = len(server.log())
    assert_same(tieout, f"{address(server)}#{table}", "rows.csv", "-k", "id", "--columns", "name")
    logged = [line for line in server.log()[before:].splitlines() if table in line and "LIMIT 0" not in line]
    (read,) = (line for line in logged if "DECLARE" in line or ("Execute" in line and "SHOW" not in line))
    assert "name" in read
    assert "price" not in read
    tieout.write("ones.csv", "one\n1\n1\n1\n")
    assert_same(tieout, f"{address(server)}#{table}", "ones.csv", "--left-set", "one=1", "--columns", "one")


def test_postgres_rows_come_in_batches(postgres: Postgres, tieout: Tieout) -> None:
    before = len(postgres.log())
    query = "SELECT n FROM generate_series(1, 20000) n"
    assert assert_same(tieout, f"{address(postgres)}#{query}", f"{postgres.url}#{query}")["left"]["rows"] == 20000
    assert postgres.log()[before:].count("FETCH 4096") > 1


def test_nothing_can_be_written(server: Server, tieout: Tieout, table: str) -> None:
    function = f"CREATE FUNCTION {table}_wipe() RETURNS int"
    if server.scheme == "postgresql":
        server.execute(f"{function} AS 'DELETE FROM {table}; SELECT 1' LANGUAGE sql")
    else:
        server.execute(f"DELIMITER //\n{function} BEGIN DELETE FROM {table}; RETURN 1; END//")
    assert_refused(tieout.run("diff", f"{address(server)}#SELECT {table}_wipe() AS id", "rows.csv"), "read", "only")
    for query in (f"SELECT 1; DELETE FROM {table}", f"WITH t AS (SELECT 1) DELETE FROM {table}"):
        assert_refused(tieout.run("diff", f"{address(server)}#{query}", "rows.csv"), "only reads")
    assert server.execute(f"SELECT count(*) FROM {table}") == "3"


def test_an_error_in_mid_stream(postgres: Postgres, tieout: Tieout) -> None:
    location = f"{address(postgres)}#SELECT 1 / (n - 900) AS id FROM generate_series(1, 1000) n"
    tieout.write("rows.csv", ROWS)
    assert_refused(tieout.run("diff", location, "rows.csv"), "the server says", "division by zero")


def test_a_connection_lost_in_mid_stream(server: Server, tieout: Tieout, table: str) -> None:
    query = f"SELECT repeat('x', 500) AS name FROM {', '.join(f'{table} t{n}' for n in range(8))}"
    with test_servers.line_that_breaks(server, after_bytes=1_000_000) as url:
        location = f"{address(server, Port=urlsplit(url).port)}#{query}"
        assert_refused(tieout.run("diff", location, "rows.csv", "--columns", "name"), "connection was lost")


def test_a_repair_script(server: Server, tieout: Tieout, table: str) -> None:
    tieout.write("new.csv", "id,name,price\n1,a,9.25\n3,c,\n4,it's,1\n")
    location = f"{address(server)}#{table}"
    assert not diff(tieout, location, "new.csv", "-k", "id", "--sql", "fix.sql", "--sql-fixes", "left")["equal"]
    script = (tieout.folder / "fix.sql").read_text()
    assert server.password not in script
    server.execute(script)
    assert_same(tieout, location, "new.csv", "-k", "id")
    assert tieout.run("assert", location, f"{server.url}#{table}").returncode == 0


def test_a_data_source_name(postgres: Postgres, tieout: Tieout) -> None:
    tieout.write(
        "odbc.ini",
        f"[shop]\nDriver = {DRIVERS['postgresql']}\nServername = 127.0.0.1\nPort = {postgres.port}\n"
        f"Database = {postgres.database}\nUsername = {postgres.user}\nPassword = {postgres.password}\n",
    )
    variables = environment(ODBCINI=str(tieout.folder / "odbc.ini"))
    location = store(postgres, "text", ["'é'"])
    assert_same(tieout, location.replace(postgres.url, "odbc:DSN=shop"), location, env=variables)
    assert_refused(tieout.run("diff", "odbc:DSN=shoq#t", location, env=variables), "odbcinst -q -s")


@pytest.mark.parametrize(
    ("location", "words"),
    [
        ("odbc:#t", "odbc:DSN=name#table"),
        ("odbc:shop#t", "odbc:DSN=name#table"),
        ("odbc://me:hunter2@shop/db#t", "odbc:DSN=name#table"),
        ("odbc:Driver={No Such Driver};Password=hunter2 hunter2#t", "install that driver"),
        ("ODBC:Driver=none; pwd = {hunter2;hunter2#hunter2}}hunter2};UID=me#t", "pwd = ***;UID=me: cannot connect"),
        ("odbc:Driver=none;pqopt={sslmode=require password=hunter2};DBQ=me/hunter2@db#t", "cannot connect"),
        ("odbc:Driver=none;PWD=hunter2#hunter2#t", "in braces"),
        ("odbc:Driver=none;PWD=hunter2#hunter2;UID=me#t", "in braces"),
        ("odbc:Driver=none;PWD=hunter2;hunter2;UID=me#t", "in braces"),
        ("odbc:Driver=none;PWD={hunter2}hunter2;hunter2}#t", "in braces"),
        ("odbc:Driver=none;PWD={hunter2;UID=hunter2#hunter2", "in braces"),
        ("Driver={No Such Driver};PWD=hunter2#t", "PWD=***"),
    ],
)
def test_bad_locations_show_no_password(tieout: Tieout, location: str, words: str) -> None:
    tieout.write("rows.csv", ROWS)
    outcome = tieout.run("diff", location, "rows.csv")
    assert_refused(outcome, words)
    assert "hunter2" not in outcome.stderr
    for arguments in (["diff", "rows.csv", "rows.csv", location], ["init", location, "rows.csv"]):
        outcome = tieout.run(*arguments)
        assert_refused(outcome)
        assert "hunter2" not in outcome.stderr


def test_failures_to_connect(server: Server, tieout: Tieout, table: str) -> None:
    for attributes in ({"PWD": "hunter2"}, {"Port": free_port(), "PWD": "hunter2"}):
        outcome = tieout.run("diff", f"{address(server, **attributes)}#{table}", "rows.csv")
        assert_refused(outcome, "PWD=***: cannot connect")
        assert "hunter2" not in outcome.stderr


def test_a_driver_manager_that_does_not_load(tieout: Tieout) -> None:
    tieout.write("libodbc.so.2", "")
    outcome = tieout.run("diff", "odbc:DSN=a#t", "odbc:DSN=a#t", env=environment(LD_LIBRARY_PATH=str(tieout.folder)))
    assert_refused(outcome, "cannot load the ODBC driver manager", "install unixODBC")


def test_an_awkward_password_works_everywhere_and_shows_nowhere(server: Server, tieout: Tieout, table: str) -> None:
    user = fresh_name()
    login = "PASSWORD" if server.scheme == "postgresql" else "IDENTIFIED BY"
    server.execute(f"CREATE USER {user} {login} '{AWKWARD_PASSWORD}'; GRANT SELECT ON {table} TO {user}")
    location = address(server, UID=user, PWD="{" + AWKWARD_PASSWORD.replace("}", "}}") + "}") + f"#{table}"
    tieout.write("other.csv", ROWS.replace(",a,", ",A,"))
    reports = ["--json", "r.json", "--html", "r.html", "--markdown", "r.md"]
    outcomes = [tieout.run("diff", location, "other.csv", "-k", "id", "--explain", "--stats", *reports)]
    assert outcomes[0].returncode == 1, outcomes[0].stderr
    assert json.loads((tieout.folder / "r.json").read_text())["left"]["name"].endswith(f"PWD=***#{table}")

    outcomes.append(tieout.run("init", location, "rows.csv"))
    assert outcomes[-1].returncode == 0, outcomes[-1].stderr
    variables = environment(TARGET_PWD=AWKWARD_PASSWORD)
    outcomes.append(tieout.run("run", "tieout.yaml", "--json", "run.json", "--html", "run.html", env=variables))
    assert outcomes[-1].returncode == 0, outcomes[-1].stdout + outcomes[-1].stderr
    with serve(BINARY, tieout.folder / "tieout.yaml", env=variables) as api:
        container = api.ok("GET", f"/containers/{api.containers()[table]}")
        assert [field["name"] for field in container["fields"]] == ["id", "name", "price"]
        replies = [container, api.ok("GET", "/datastores"), api.ok("GET", "/quality-checks")]
    assert "hunter2" not in "".join(each.stdout + each.stderr for each in outcomes) + json.dumps(replies)
    files = [path for path in tieout.folder.rglob("*") if path.is_file()]
    assert any(path.suffix == ".db" for path in files)
    assert not [path for path in files if b"hunter2" in path.read_bytes()]


def test_a_suite(server: Server, tieout: Tieout, table: str) -> None:
    source = {"name": "db", "type": "odbc", "uri": address(server, UID=None, PWD=None, Port=None)}
    source |= {"user": server.user, "password": server.password}
    compared = {"dataset": table, "compare_datasource": "here", "compare_dataset": "rows"}
    write_suite(
        tieout,
        {"type": "data_diff", "key": ["id"], **compared},
        {"type": "row_count", "dataset": table, "condition": "eq", "threshold": 3},
        {"type": "row_count", "dataset": table + "s", "condition": "eq", "threshold": 3},
        datasources=[source | {"options": {"Port": server.port}}, HERE],
    )
    found = verdicts(run_suite(tieout))
    assert [status for status, _ in found.values()] == ["pass", "pass", "error"]
    assert f'did you mean "{table}"' in str(found["c2"][1])


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({}, "needs uri"),
        ({"uri": "DSN=a;PWD=hunter2"}, "odbc:DSN=name"),
        ({"uri": "odbc:DSN=a;PWD=hunter2#t"}, "names no table"),
        ({"uri": "odbc:DSN=a;PWD={hunter2"}, "in braces"),
        ({"uri": "odbc:DSN=a", "host": "h"}, "give it in uri or options"),
    ],
)
def test_bad_datasources(tieout: Tieout, keys: dict[str, str], words: str) -> None:
    check = {"type": "row_count", "dataset": "t", "condition": "eq"}
    write_suite(tieout, check, datasources=[{"name": "db", "type": "odbc", **keys}])
    outcome = tieout.run("run", "s.yaml")
    assert_refused(outcome, words)
    assert "hunter2" not in outcome.stderr


class Sleeper:
    """A query that would run for an hour."""

    def __init__(self, server: Server) -> None:
        self.server, self.user = server, fresh_name()
        is_postgres = server.scheme == "postgresql"
        server.execute(f"CREATE USER {self.user} {'PASSWORD' if is_postgres else 'IDENTIFIED BY'} '{server.password}'")
        if not is_postgres:
            server.execute(f"GRANT SELECT ON {server.database}.* TO {self.user}")
        self.address = address(server, UID=self.user)
        self.query = f"SELECT 1 AS id, {'pg_sleep' if is_postgres else 'sleep'}(3600) AS name"

    def sessions(self) -> list[str]:
        if self.server.scheme == "postgresql":
            sleeping = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND usename"
        else:
            sleeping = "SELECT id FROM information_schema.processlist WHERE state = 'User sleep' AND user"
        return self.server.execute(f"{sleeping} = '{self.user}'").split()


@pytest.mark.usefixtures("table")
@pytest.mark.parametrize("ending", ["interrupt", "lost session"])
def test_a_query_that_is_stopped(server: Server, tieout: Tieout, ending: str) -> None:
    sleeper = Sleeper(server)
    command = [BINARY, "diff", f"{sleeper.address}#{sleeper.query}", "rows.csv"]
    with subprocess.Popen(command, cwd=tieout.folder, env=environment(), stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_until(lambda: bool(sleeper.sessions()) or process.poll() is not None)
            (session,) = sleeper.sessions()
            if ending == "interrupt":
                process.send_signal(signal.SIGINT)
            else:
                is_postgres = server.scheme == "postgresql"
                server.execute(f"SELECT pg_terminate_backend({session})" if is_postgres else f"KILL {session}")
            _, message = process.communicate(timeout=PATIENCE_SECONDS)
        finally:
            process.kill()
    assert process.returncode == (130 if ending == "interrupt" else 2), message
    wait_until(lambda: not sleeper.sessions())


@pytest.mark.usefixtures("table")
def test_a_timeout_ends_the_query_on_the_server(server: Server, tieout: Tieout) -> None:
    sleeper = Sleeper(server)
    check = {"type": "data_diff", "dataset": sleeper.query, "compare_datasource": "here", "compare_dataset": "rows"}
    source = {"name": "db", "type": "odbc", "uri": sleeper.address}
    write_suite(tieout, check | {"timeout": "1s"}, datasources=[source, HERE])
    status, message = verdicts(run_suite(tieout))["c0"]
    assert status == "error"
    assert "timeout" in str(message)
    wait_until(lambda: not sleeper.sessions())


def test_a_timeout_ends_a_query_in_sqlite(tieout: Tieout) -> None:
    tieout.write("empty.sqlite", "")
    endless = "WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n) SELECT id FROM n"
    check = {"type": "row_count", "dataset": endless, "condition": "eq", "timeout": "1s"}
    source = {"name": "db", "type": "odbc", "uri": "odbc:Driver=SQLite3;Database=empty.sqlite"}
    write_suite(tieout, check, datasources=[source])
    assert "timeout" in str(verdicts(run_suite(tieout))["c0"][1])
