"""Tests what a repair does about a table's declarations, filters and options, and what it refuses."""

import sqlite3
from contextlib import closing
from random import Random

import duckdb
import pytest

from harness.binary import assert_refused
from harness.database_diffs import fresh_name
from harness.modes import every_mode
from harness.suites import run_suite, write_suite
from insight.tables import diff, write_csv

TO_SQLITE = ("--sql", "fix.sql", "--sql-dialect", "sqlite", "--sql-table", "t")


def script_for(tieout, *arguments):
    diff(tieout, *arguments, "--sql", "fix.sql")
    return (tieout.folder / "fix.sql").read_text()


def repair(tieout, server, declaration, rows, reference, *flags):
    """Makes a table, and repairs it to agree with a CSV file. Returns its rows, and checks the promise."""
    table = fresh_name()
    server.execute(f"CREATE TABLE {table} ({declaration}); INSERT INTO {table} {rows}")
    tieout.write("r.csv", reference)
    arguments = (f"{server.url}#{table}", "r.csv", *flags)
    server.execute(script_for(tieout, *arguments))
    assert diff(tieout, *arguments)["rows"]["flagged"] == 0
    return [line.split("\t") for line in server.execute(f"SELECT * FROM {table} ORDER BY 1, 2").splitlines()]


def in_sqlite(tieout, sql="", query="SELECT * FROM t ORDER BY 1, 2"):
    with closing(sqlite3.connect(tieout.folder / "d.sqlite")) as connection:
        connection.executescript(sql)
        return connection.execute(query).fetchall()


def assert_no_repair(tieout, arguments, *fragments):
    assert_refused(tieout.run("diff", *arguments), *fragments)
    assert not (tieout.folder / "fix.sql").exists()


@pytest.fixture(params=["postgres", "mysql"])
def server(request):
    return request.getfixturevalue(request.param)


def test_generated_columns_are_left_to_the_database_and_identities_are_given(tieout, server):
    identity = "GENERATED ALWAYS AS IDENTITY" if server.scheme == "postgresql" else "AUTO_INCREMENT"
    declaration = f"id int {identity} PRIMARY KEY, v int, twice int GENERATED ALWAYS AS (v * 2) STORED"
    rows = repair(tieout, server, declaration, "(v) VALUES (1)", "id,v,twice\n1,2,4\n0,3,6\n", "-k", "id")
    assert rows == [["0", "3", "6"], ["1", "2", "4"]]


def test_an_identity_that_is_not_compared_is_numbered_by_the_database(tieout, postgres):
    flags = ["-k", "code", "--ignore", "id"]
    rows = repair(
        tieout, postgres, "id serial PRIMARY KEY, code text", "(code) VALUES ('a')", "id,code\n7,a\n1,b\n", *flags
    )
    assert rows == [["1", "a"], ["2", "b"]]


def test_mysql_does_not_touch_a_compared_column_that_updates_itself(tieout, mysql):
    declaration = "id int, v int, at timestamp DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP"
    rows = "VALUES (1, 1, FROM_UNIXTIME(86400))"
    assert repair(tieout, mysql, declaration, rows, "id,v,at\n1,2,1970-01-02T00:00:00Z\n", "-k", "id")[0][1] == "2"


def test_a_unique_value_moves_to_a_new_row_after_its_old_one_is_deleted(tieout, server):
    declaration = "id int PRIMARY KEY, code varchar(5) UNIQUE"
    rows = repair(tieout, server, declaration, "VALUES (8, 'a'), (5, 'b')", "id,code\n1,b\n5,a\n", "-k", "id")
    assert rows == [["1", "b"], ["5", "a"]]


def test_an_empty_csv_field_matches_empty_text_and_fills_a_column_that_refuses_null(tieout, server):
    declaration = "id int, v int, note varchar(5) NOT NULL"
    rows = repair(tieout, server, declaration, "VALUES (1, 1, '')", "id,v,note\n1,2,\n2,2,\n", "-k", "id")
    assert rows == [["1", "2", ""], ["2", "2", ""]]


def test_local_notations_zones_and_set_columns_are_converted(tieout, server):
    local_time = "timestamp" if server.scheme == "postgresql" else "datetime"
    reference = "id;amount;at;paid\n1;1.250,5;2024-07-01T10:00:00Z;Y\n2;0,25;2024-01-01T10:00:00Z;N\n"
    flags = ["-k", "id", "--left-timezone", "Europe/Berlin", "--right-set", "paid=if(paid = 'Y', 1, 0)"]
    declaration = f"id int, amount decimal(8,2), at {local_time}, paid int"
    rows = repair(tieout, server, declaration, "VALUES (1, 1, '2024-03-31 02:30:00', 0)", reference, *flags)
    assert rows == [["1", "1250.50", "2024-07-01 12:00:00", "1"], ["2", "0.25", "2024-01-01 11:00:00", "0"]]


def test_a_value_is_rounded_only_within_a_tolerance(tieout, server):
    flags = ["-k", "id", "--tolerance", "0.005"]
    assert repair(tieout, server, "id int, v decimal(4,2)", "VALUES (1, 5)", "id,v\n1,1.234\n", *flags) == [
        ["1", "1.23"]
    ]


def test_postgresql_types_that_are_read_as_text_are_matched_as_they_were_read(tieout, postgres):
    left, right = fresh_name(), fresh_name()
    columns = (
        "id inet, m money, p point, r int4range, c char(3), b bit(2), a int[], j json[], d date, i interval, n numeric"
    )
    postgres.execute(f"""CREATE TABLE {left} ({columns}); CREATE TABLE {right} ({columns});
        INSERT INTO {left} SELECT id::inet, 1.5, '(1,2)', '[1,3)', 'a', B'01', '[0:1]={{7,8}}',
            ARRAY['{{"a": "b"}}', '"x"']::json[], '0044-03-15 BC', '-1 year 2 days', 'NaN'
            FROM unnest(ARRAY['10.0.0.1', '10.0.0.2']) id;
        INSERT INTO {right} SELECT id::inet, -2, '(0,0)', 'empty', 'b', B'10', '{{{{1,2}},{{3,NULL}}}}',
            ARRAY['null', '[1]']::json[], 'infinity', '3 mons -00:00:01.5', 1e-90
            FROM unnest(ARRAY['10.0.0.2', '::1']) id""")
    for side in ("left", "right"):
        copy = fresh_name()
        fixed, reference = (left, right) if side == "left" else (right, left)
        postgres.execute(f"CREATE TABLE {copy} AS TABLE {fixed}")
        postgres.execute(script_for(tieout, f"{postgres.url}#{copy}", f"{postgres.url}#{reference}", "-k", "id"))
        rows = [postgres.execute(f"SELECT * FROM {table} ORDER BY id") for table in (copy, reference)]
        assert rows[0] == rows[1]


@pytest.mark.parametrize(
    ("declaration", "value"),
    [
        ("decimal(4,2)", "1.234"),
        ("decimal(4,2)", "100"),
        ("smallint", "32768"),
        ("int", "many"),
        ("varchar(3)", "four"),
        ("char(3)", '"a "'),
        ("timestamp(0)", "2024-01-01 00:00:00.5"),
        ("date", "2024-01-01 10:00:00"),
        ("int NOT NULL", ""),
    ],
)
def test_a_value_that_the_column_would_change_is_refused(tieout, server, declaration, value):
    table = fresh_name()
    server.execute(f"CREATE TABLE {table} (id int, v {declaration})")
    tieout.write("r.csv", f"id,v\n7,{value}\n")
    arguments = [f"{server.url}#{table}", "r.csv", "-k", "id", "--sql", "fix.sql"]
    assert_no_repair(tieout, arguments, '"v"', "cannot hold", 'id="7"', "--right-set")


@pytest.mark.parametrize(("declaration", "value"), [("real", "9007199254740993"), ("numeric", "007"), ("real", "NaN")])
def test_a_value_that_sqlite_would_convert_is_refused(tieout, declaration, value):
    in_sqlite(tieout, f"CREATE TABLE t (id int, v {declaration}); INSERT INTO t VALUES (1, 1)")
    tieout.write("r.csv", f"id,v\n1,{value}\n")
    assert_no_repair(tieout, ["d.sqlite#t", "r.csv", "-k", "id", "--sql", "fix.sql"], "cannot hold", value)


def test_text_stays_text_in_a_sqlite_column_without_a_type(tieout):
    in_sqlite(
        tieout, "CREATE TABLE t (id int, v); INSERT INTO t VALUES (1, 'x'), (2, 1); CREATE TABLE u (id int, v text)"
    )
    in_sqlite(tieout, "INSERT INTO u VALUES (1, '7'), (2, '1')")
    assert in_sqlite(tieout, script_for(tieout, "d.sqlite#t", "d.sqlite#u", "-k", "id")) == [(1, "7"), (2, 1)]


def test_generated_columns_of_sqlite_and_duckdb_are_found(tieout):
    table = (
        'CREATE TABLE t (id int, v int DEFAULT 3, "x 2" int GENERATED ALWAYS AS (v * 2)); INSERT INTO t VALUES (1, 1)'
    )
    in_sqlite(tieout, table)
    with duckdb.connect(tieout.folder / "d.duckdb") as connection:
        connection.execute(table)
    tieout.write("r.csv", "id,v,x 2\n1,1,5\n")
    for database in ("d.sqlite#t", "d.duckdb#t"):
        assert_no_repair(tieout, [database, "r.csv", "-k", "id", "--sql", "fix.sql"], '"x 2"', "generates")
    tieout.write("r.csv", "id,v,x 2\n1,2,4\n2,5,10\n")
    expected = [(1, 2, 4), (2, 5, 10)]
    assert in_sqlite(tieout, script_for(tieout, "d.sqlite#t", "r.csv", "-k", "id")) == expected
    script = script_for(tieout, "d.duckdb#t", "r.csv", "-k", "id")
    with duckdb.connect(tieout.folder / "d.duckdb") as connection:
        assert connection.execute(script + "FROM t ORDER BY id").fetchall() == expected


@pytest.mark.parametrize("types", [("int", "text", "real"), ("text", "text", "text")])
def test_a_table_is_repaired_through_its_csv_export(tieout, types):
    columns = ", ".join(f"{name} {kind}" for name, kind in zip(("id", "name", "price"), types, strict=True))
    in_sqlite(
        tieout, f"CREATE TABLE t ({columns}); INSERT INTO t VALUES (1, '', '1.50'), (2, 'Bo', '2'), (3, NULL, '1')"
    )
    tieout.write("l.csv", "id,name,price\n1,,1.50\n2,Bo,2\n3,,1\n")
    tieout.write("r.csv", "id,name,price\n1,O'Neil,1.5\n2,Bo,2.25\n4,007,n/a\n")
    diff(tieout, "l.csv", "r.csv", "-k", "id", *TO_SQLITE)
    in_sqlite(tieout, (tieout.folder / "fix.sql").read_text())
    assert diff(tieout, "d.sqlite#t", "r.csv", "-k", "id", "--type", "name=text")["rows"]["added"] == 0
    found = in_sqlite(tieout, query="SELECT id + 0, name, price + 0 FROM t ORDER BY 1")
    assert found == [(1, "O'Neil", 1.5), (2, "Bo", 2.25), (4, "007", 0)]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["-k", "id", "--only", "added"], [(1, "a"), (1, "a"), (1, "b"), (2, "X"), (3, "y"), (4, "z")]),
        (["-k", "id", "--only", "changed"], [(1, "a"), (1, "b"), (2, "x"), (3, "y")]),
        (["-k", "id", "--only", "removed"], [(1, "a"), (2, "X")]),
        (["-k", "id", "--where", "id > 1"], [(1, "a"), (1, "a"), (2, "x"), (4, "z")]),
        (["--ignore-case"], [(1, "a"), (1, "b"), (2, "X"), (4, "z")]),
        (["--distinct"], [(1, "a"), (1, "a"), (1, "b"), (2, "x"), (4, "z")]),
    ],
)
def test_only_the_flagged_rows_are_repaired(tieout, flags, expected):
    in_sqlite(tieout, "CREATE TABLE t (id int, v text); INSERT INTO t VALUES (1, 'a'), (1, 'a'), (2, 'X'), (3, 'y')")
    tieout.write("r.csv", "id,v\n1,a\n1,b\n2,x\n4,z\n")
    assert in_sqlite(tieout, script_for(tieout, "d.sqlite#t", "r.csv", *flags)) == expected
    assert diff(tieout, "d.sqlite#t", "r.csv", *flags)["rows"]["flagged"] == 0


def test_a_set_loses_every_copy_and_spelling_of_an_unwanted_row(tieout):
    in_sqlite(tieout, "CREATE TABLE t (v text, n int); INSERT INTO t VALUES ('a', 1), ('A', 2), ('a', 1), ('b', 3)")
    tieout.write("r.csv", "v,n\nb,9\n")
    script = script_for(tieout, "d.sqlite#t", "r.csv", "--distinct", "--ignore-case", "--ignore", "n")
    assert "deletes 3 rows" in script
    assert in_sqlite(tieout, script) == [("b", 3)]


def test_rows_outside_the_filter_are_left_alone_even_if_its_column_is_ignored(tieout):
    in_sqlite(tieout, "CREATE TABLE t (id int, day int, v text); INSERT INTO t VALUES (1, 1, 'a'), (1, 2, 'a')")
    tieout.write("r.csv", "id,day,v\n1,2,b\n")
    script = script_for(tieout, "d.sqlite#t", "r.csv", "-k", "id", "--where", "day = 2", "--ignore", "day")
    assert in_sqlite(tieout, script) == [(1, 1, "a"), (1, 2, "b")]


@pytest.mark.parametrize(("state", "side"), [("open", "right"), ("shut", "left")])
def test_a_row_whose_partner_the_filter_hides_is_refused(tieout, state, side):
    tieout.write("l.csv", "id,state\n1,open\n2,open\n")
    tieout.write("r.csv", "id,state\n1,open\n2,shut\n")
    arguments = ["l.csv", "r.csv", "-k", "id", "--where", f"state = '{state}'", *TO_SQLITE]
    assert_no_repair(tieout, arguments, 'id="2"', f"hides it on the {side}")


@pytest.mark.parametrize(
    ("flags", "fragment"),
    [
        (["--by-position"], "--key"),
        (["-k", "id", "--left-set", "v=v + 1"], "--right-set"),
        (["-k", "id", "--right-set", "v=v + 1", "--sql-fixes", "right"], "--sql-fixes left"),
        (["-k", "id", "--right-where", "v > 0"], "--where"),
        (["-k", "id", "--duplicates", "ignore"], "copy for copy"),
        (["-k", "id", "--sql-fixes", "both"], "left"),
    ],
)
def test_what_cannot_be_repaired_soundly_is_refused(tieout, flags, fragment):
    tieout.write("l.csv", "id,v\n1,1\n")
    tieout.write("r.csv", "id,v\n1,2\n")
    assert_no_repair(tieout, ["l.csv", "r.csv", *flags, *TO_SQLITE], fragment)


def test_no_name_can_leave_its_comment_or_quotes(tieout):
    name = "a\nDROP TABLE t;--${x}'.csv"
    tieout.write(name, "id\n1\n")
    tieout.write("r.csv", "id\n")
    script = script_for(tieout, name, "r.csv", "--sql-dialect", "sqlserver", "--sql-table", "[dbo].[my table]")
    assert "a?DROP TABLE t?--??x??.csv" in script
    assert "DELETE FROM [dbo].[my table] WHERE [id] = 1;" in script
    (tieout.folder / "fix.sql").unlink()
    tieout.write("l.csv", "id,${env:HOME}\n")
    assert_no_repair(tieout, ["l.csv", "l.csv", "--sql=fix.sql", "--sql-dialect=spark", "--sql-table=t"], "safely")


@pytest.mark.parametrize("key", [["-k", "id"], []])
def test_the_script_is_the_same_on_every_path_and_changes_no_report(tieout, key):
    rng = Random(3)
    for name in ("l.csv", "r.csv"):
        ids = [number for number in range(-50, 2500) for _ in range(rng.choice([0, 1, 1, 1, 2]))]
        write_csv(tieout, name, ["id", "v", "note"], ([n, rng.choice("aab"), f"secret {n}"] for n in ids))
    arguments = ["l.csv", "r.csv", *key, "--ignore", "note"]
    assert diff(tieout, *arguments, *TO_SQLITE, "--export", "rows.csv") == diff(tieout, *arguments)
    assert "secret" not in (tieout.folder / "rows.csv").read_text()
    script = (tieout.folder / "fix.sql").read_text()
    assert "secret" in script
    for mode in every_mode(large=True, has_csv=True, has_parquet=False):
        assert mode.run(tieout, ["diff", *arguments, "--sql", "-", *TO_SQLITE[2:]]).stdout == script, mode


def test_a_suite_writes_a_script_for_each_table(tieout):
    in_sqlite(tieout, "CREATE TABLE t (id int, v text); CREATE TABLE u (id int, v text); INSERT INTO u VALUES (1, 'a')")
    check = {"type": "data_diff", "dataset": ["t", "u"], "compare_datasource": "db", "compare_dataset": ["u", "u"]}
    database = {"name": "db", "type": "sqlite", "path": "d.sqlite"}
    write_suite(tieout, check | {"key": "id", "sql": "{name}.sql"}, datasources=[database])
    run_suite(tieout)
    assert "deletes 0 rows, updates 0 and inserts 0" in (tieout.folder / "c0_u.sql").read_text()
    assert in_sqlite(tieout, (tieout.folder / "c0_t.sql").read_text()) == [(1, "a")]
