"""`--checksums` fetches only the rows that differ, and gives the result of a full fetch."""

import itertools
import threading
from typing import Any

import pytest

from database_servers import Postgres, Server
from harness.binary import Tieout
from harness.database_diffs import diff, fresh_name
from harness.live_tables import Database, database_for, diff_with_stats, findings, note_on, numbers
from harness.suites import run_suite
from relay import Relay

DATABASES = ["postgres", "mysql", "duckdb"]
PAIRS = [*itertools.combinations_with_replacement(DATABASES, 2), *itertools.product(DATABASES, ["file"])]
EACH_PAIR = pytest.mark.parametrize(("left", "right"), PAIRS)
# Each column has its type in PostgreSQL, MySQL and DuckDB, and its values.
EVERY_TYPE = {
    "whole": (["bigint", "int unsigned zerofill", "smallint"], ["0", "12", "32767"]),
    "price": (["numeric(12,2)", "decimal(12,2)", "decimal(12,2)"], ["0", "-0.05", "100.10"]),
    "amount": (["numeric", "decimal(30,10)", "decimal(38,9)"], ["0.000", "-100", "12345678901234567890.500"]),
    "single": (["real", "float", "real"], ["0.1", "-0.0", "16777216"]),
    "wide": (["float8", "double", "double"], ["0.30000000000000004", "100", "-0.0"]),
    "flag": (["boolean", "tinyint(1)", "boolean"], ["0", "1", "1"]),
    "word": (["text", "varchar(9) CHARACTER SET utf16", "text"], ["é😀 ", "1:|", "a"]),
    "code": (["char(3)", "enum('a', 'b')", "enum('a', 'b')"], ["a", "b", "a"]),
    "day": (["date"] * 3, ["0987-06-05", "2024-02-29", "9999-12-31"]),
    "clock": (
        ["timestamp", "datetime(3)", "timestamp"],
        ["1969-12-31 23:59:50", "2024-01-10 00:00:00.120", "2024-01-10"],
    ),
    "moment": (["timestamptz", "timestamp NULL", "timestamptz"], ["1999-12-31 23:59:50", "2024-07-10", "2024-01-10"]),
    "hour": (["time", "time(6)", "time"], ["00:00:00", "10:20:30.5", "23:59:59.999999"]),
    "token": (["uuid", "char(36)", "uuid"], [f"{digit * 8}-0000-4000-8000-00000000000a" for digit in "0aF"]),
    "raw": (["bytea", "varbinary(9)", "blob"], ["ab", "c", "d"]),
}


def create(database: Database, declaration: str, rows: str) -> str:
    name = fresh_name()
    zone = "SET time_zone = '+00:00'" if database.scheme == "mysql" else "SET TimeZone = 'UTC'"
    database.execute(f"{zone}; CREATE TABLE {name} ({declaration}); INSERT INTO {name} {rows}")
    return f"{database.url}#{name}"


def store(request: pytest.FixtureRequest, tieout: Tieout, where: str, declare: Any, rows: str) -> str:
    """Makes a table in a database, or a Parquet file. `declare` gives the columns for a place in DATABASES."""
    name = "duckdb" if where == "file" else where
    database = database_for(request, name, tieout.folder)
    location = create(database, declare(DATABASES.index(name)), rows)
    if where != "file":
        return location
    file = tieout.folder / f"{fresh_name()}.parquet"
    database.execute(f"COPY {location.split('#')[1]} TO '{file}'")
    return str(file)


def checked(tieout: Tieout, *arguments: str, **options: Any) -> tuple[dict[str, Any], str]:
    """Returns the result and the statistics under --checksums, once --verify has found the same."""
    result, stats = diff_with_stats(tieout, *arguments, "--checksums", **options)
    assert findings(result) == findings(diff(tieout, *arguments, "--verify"))
    return result, stats


@EACH_PAIR
def test_every_type_is_hashed_alike(tieout: Tieout, request: pytest.FixtureRequest, left: str, right: str) -> None:
    cells = [[*(f"'{value}'" for value in values), "NULL"] for _, values in EVERY_TYPE.values()]
    rows = "VALUES " + ", ".join(f"({row}, {', '.join(each)})" for row, each in enumerate(zip(*cells, strict=True)))

    def declare(place: int) -> str:
        return "id int, " + ", ".join(f"{name} {types[place]}" for name, (types, _) in EVERY_TYPE.items())

    pair = [store(request, tieout, where, declare, rows) for where in (left, right)]
    for key in (["-k", "id"], ["-k", "word,token,day,amount"], []):
        result, stats = checked(tieout, *pair, *key)
        assert "checksums proved 4 pairs identical, and left 0 and 0 rows" in stats, result["notes"]
        assert not note_on(result, "columns_not_hashed")


@EACH_PAIR
def test_changes_that_weak_hashes_miss(tieout: Tieout, request: pytest.FixtureRequest, left: str, right: str) -> None:
    # Rows whose keys differ by 31 share a bucket.
    changes = [
        ("1, 12.5, 1, 'a', 'b'", "1, -12.5, 1, 'a', 'b'"),
        ("2, 0, 1, 'a', 'b'", "2, 0, 4294967296, 'a', 'b'"),
        ("3, 0, 9007199254740992, 'a', 'b'", "3, 0, 9007199254740993, 'a', 'b'"),
        ("4, 0, 1, 'x', 'b'", "4, 0, 1, 'y', 'b'"),
        ("35, 0, 1, 'y', 'b'", "35, 0, 1, 'x', 'b'"),
        ("5, 0, 1, 'ab', 'c'", "5, 0, 1, 'a', 'bc'"),
        ("6, 0, 1, NULL, 'a'", "6, 0, 1, 'a', NULL"),
        ("7, 0, 1, NULL, 'a'", "7, 0, 1, '', 'a'"),
        ("8, 0, 1, 'a', 'b'", "8, 0, 1, 'A', 'b'"),
        ("9, 0, 1, 'a', 'b'", "9, 0, 1, 'a ', 'b'"),
        ("10, 0, 1, 'a|1|b', ''", "10, 0, 1, 'a', 'b|0|'"),
        ("11, 0, NULL, 'a', 'b'", "11, 0, 0, 'a', 'b'"),
        ("NULL, 0, 1, 'a', 'b'", "0, 0, 1, 'a', 'b'"),
        ("-12, 0, 1, 'a', 'b'", "12, 0, 1, 'a', 'b'"),
        *[("13, 0, 1, 'a', 'b'", "44, 0, 1, 'a', 'b'")] * 2,
        *[("14, 0, 1, 'a', 'b'",) * 2] * 2,
        ("15, 0, 1, 'a', 'b'",) * 2,
    ]
    tables = ["VALUES " + ", ".join(f"({row})" for row in rows) for rows in zip(*changes, strict=True)]
    columns = "id int, price decimal(9,2), n bigint, a text, b text"
    pair = [
        store(request, tieout, where, lambda _: columns, rows)
        for where, rows in zip((left, right), tables, strict=True)
    ]
    result, stats = checked(tieout, *pair, "-k", "id", "--samples", "99")
    assert [result["rows"][status] for status in ("equal", "changed", "removed", "added")] == [3, 12, 4, 4]
    assert result["left"]["duplicate_keys"] == 2
    assert "checksums proved 1 pair" in stats
    assert "checksums proved 1 pair" in checked(tieout, *pair)[1]


def large_pair(server: Server, change: str, rows: int = 60_000) -> list[str]:
    columns = "id bigint PRIMARY KEY, part int, v text"
    select = f"SELECT n, n % 3, concat(repeat('x', 200), n) FROM {numbers(server, rows)}"
    pair = [create(server, columns, select) for _ in range(2)]
    server.execute(change.format(pair[1].split("#")[1]))
    return pair


@pytest.mark.parametrize("name", ["postgres", "mysql"])
def test_equal_rows_stay_where_they_are(tieout: Tieout, request: pytest.FixtureRequest, name: str) -> None:
    server = request.getfixturevalue(name)
    pair = large_pair(server, "UPDATE {0} SET v = 'y' WHERE id % 10000 = 7; DELETE FROM {0} WHERE id = 5")
    with (relay := Relay()).to(server.port) as port:
        relayed = [location.replace(server.url, server.url_at(port)) for location in pair]
        result, stats = diff_with_stats(tieout, *relayed, "-k", "auto", "--checksums", tuning="split_size=1000")
    assert [result["rows"][status] for status in ("equal", "changed", "removed")] == [59_993, 6, 1]
    assert relay.moved < 0.02 * 2 * 60_000 * 200
    assert "left 7 and 6 rows to compare" in stats
    assert len(result["left"]["preview"]) == 5
    flags = ["-k", "id", "--where", "part < 2", "--by", "part", "--export", "rows.csv"]
    assert "checksums proved 39,996 pairs" in checked(tieout, *pair, *flags)[1]


def test_many_differences_end_the_attempt_early(tieout: Tieout, postgres: Postgres) -> None:
    pair = large_pair(postgres, "UPDATE {0} SET v = 'y' WHERE id % 2 = 0", rows=30_000)
    result, stats = checked(tieout, *pair, "-k", "id")
    assert "many rows differ" in note_on(result, "checksums_not_used")
    assert "probe checksums" in stats
    assert "sum checksums" not in stats


def test_a_column_that_cannot_be_hashed_is_fetched(tieout: Tieout, postgres: Postgres, mysql: Server) -> None:
    left = create(postgres, "id int, v int, n text", "VALUES (1, 1, '1.0'), (2, 2, '5'), (33, 2, '6'), (3, 3, '3')")
    right = create(mysql, "id int, v int, n int", "VALUES (1, 1, 1), (2, 2, 6), (33, 2, 5), (3, 4, 3)")
    result, stats = checked(tieout, left, right, "-k", "id")
    assert note_on(result, "columns_not_hashed").endswith(": n")
    assert "checksums proved 1 pair identical, and left 3 and 3 rows" in stats


def test_a_server_that_hashes_known_values_wrongly_is_not_trusted(tieout: Tieout, postgres: Postgres) -> None:
    schema = fresh_name()
    postgres.execute(
        f"CREATE SCHEMA {schema};"
        f"CREATE FUNCTION {schema}.textsend(t text) RETURNS bytea RETURN convert_to(lower(t), 'UTF8')"
    )
    tables = [create(postgres, "id int, v text", f"VALUES (1, 'a'), (2, '{v}')").split("#")[1] for v in "bB"]
    pair = [f"{postgres.url}?options=-csearch_path%3D{schema},pg_catalog,public#{table}" for table in tables]
    result, _ = checked(tieout, *pair, "-k", "id")
    assert result["rows"]["changed"] == 1
    assert note_on(result, "columns_not_hashed").endswith(": v")
    assert '"v", which the server cannot hash' in note_on(checked(tieout, *pair, "-k", "v")[0], "checksums_not_used")


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["-k", "id", "--profile"], "--profile"),
        (["-k", "id", "--explain"], "--explain"),
        (["--by-position"], "--by-position"),
        (["-k", "id", "--right-set", "v=upper(v)"], "--right-set"),
        (["-k", "auto"], "name the key"),
        (["-k", "v", "--ignore-case=v"], "cannot hash"),
        (["-k", "id", "--where", "length(v) = 1"], "whole filter"),
    ],
)
def test_a_note_says_why_not(tieout: Tieout, postgres: Postgres, flags: list[str], reason: str) -> None:
    pair = [create(postgres, "id int, v text", f"VALUES (1, 'a'), (2, '{v}')") for v in "bB"]
    assert reason in note_on(checked(tieout, *pair, *flags)[0], "checksums_not_used")


def test_a_csv_file_and_empty_text(tieout: Tieout, postgres: Postgres) -> None:
    table = create(postgres, "k text, v numeric(5,2)", "VALUES ('', 1), (NULL, 1), ('a', 1.5), ('b', 'NaN'), ('c', 2)")
    tieout.write("rows.csv", "k,v\n,1\na,1.5\nb,NaN\nc,n/a\n")
    result, stats = checked(tieout, table, "rows.csv", "-k", "k")
    assert result["left"]["duplicate_keys"] == 1
    assert "checksums proved 1 pair" in stats


def test_a_query_that_gives_other_rows_each_time(tieout: Tieout, postgres: Postgres) -> None:
    query = f"{postgres.url}#SELECT n, random() AS r FROM generate_series(1, 90) n WHERE random() < 0.5"
    tieout.write("none.csv", "n,r\n")
    result = diff(tieout, query, "none.csv", "-k", "n", "--checksums")
    assert "did not see the same rows" in note_on(result, "checksums_not_used")
    assert result["rows"]["removed"] == result["left"]["rows"] > 0


@pytest.mark.parametrize("name", ["postgres", "mysql"])
def test_all_statements_see_one_snapshot(tieout: Tieout, request: pytest.FixtureRequest, name: str) -> None:
    server = request.getfixturevalue(name)
    left, right = (create(server, "id int PRIMARY KEY, v int", f"VALUES (1, 1), (2, {v})") for v in (2, 3))
    has_written = threading.Event()

    def write_before_the_listing(request: bytes) -> bytes:
        if b" AS c FROM " in request:
            server.execute(f"UPDATE {left.split('#')[1]} SET v = 99")
            has_written.set()
        return request

    with Relay(rewrite=write_before_the_listing).to(server.port) as port:
        url = server.url_at(port) + ("?ssl-mode=disabled" if name == "mysql" else "")
        result = diff(tieout, left.replace(server.url, url), right, "-k", "id", "--checksums")
    assert has_written.is_set()
    assert [(sample["left"], sample["right"]) for sample in result["samples"]] == [({"v": "2"}, {"v": "3"})]


def test_a_repair_from_checksums(tieout: Tieout, postgres: Postgres) -> None:
    old = create(postgres, "id int, v text, w int", "VALUES (1, 'a', 0), (2, 'b', 0), (3, 'c', 0), (3, 'c', 0)")
    new = create(postgres, "id int, v text, w int", "VALUES (1, 'a', 1), (2, 'x', 1), (3, 'c', 1), (4, 'd', 1)")
    flags = ["-k", "id", "--ignore", "w"]
    assert "checksums proved 1 pair" in diff_with_stats(tieout, old, new, *flags, "--checksums", "--sql", "fix.sql")[1]
    postgres.execute((tieout.folder / "fix.sql").read_text())
    assert diff(tieout, old, new, *flags)["equal"]


def test_a_slow_fetch_suggests_them(tieout: Tieout, postgres: Postgres) -> None:
    table = create(postgres, "id int", f"SELECT n FROM {numbers(postgres, 100)}")
    assert "--checksums" in note_on(diff(tieout, table, table, tuning="slow_fetch_seconds=0"), "slow_fetch")
    assert not note_on(diff(tieout, table, table), "slow_fetch")


def test_in_a_suite(tieout: Tieout, postgres: Postgres) -> None:
    old, new = (create(postgres, "id int, v int", f"VALUES (1, 1), (2, {v})").split("#")[1] for v in (2, 3))
    tieout.write(
        "s.yaml",
        f"datasources: [{{name: db, type: postgresql, uri: '{postgres.url}'}}]\n"
        "defaults: {datasource: db, compare_datasource: db, checksums: true}\n"
        f"checks: [{{name: rows, type: data_diff, dataset: {old}, compare_dataset: {new}, key: id}}]\n",
    )
    assert run_suite(tieout)["rows"]["diff"]["rows"]["changed"] == 1
    assert f'FROM "{old}" WHERE "id" IN (2)' in postgres.log()


def test_two_postgres_tables_are_hashed_in_their_binary_form(tieout: Tieout, postgres: Postgres, mysql: Server) -> None:
    tables = [create(server, "id int, v text", "VALUES (1, 'a'), (2, 'b')") for server in (postgres, postgres, mysql)]
    for other, is_binary in [(tables[1], True), (tables[2], False)]:
        before = len(postgres.log())
        assert "checksums proved 2 pairs" in checked(tieout, tables[0], other, "-k", "id")[1]
        assert ("record_send" in postgres.log()[before:]) == is_binary
