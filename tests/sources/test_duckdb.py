"""DuckDB files, read through the ADBC driver in libduckdb."""

import datetime as dt
import json
import uuid
from decimal import Decimal

import duckdb
import pyarrow as pa
import pytest

from harness.binary import Tieout, assert_refused, environment
from harness.keyed_diff import changes, diff, parquet, with_ids
from harness.report import types_of

ORDERS = "CREATE TABLE orders(id INT PRIMARY KEY, v TEXT); INSERT INTO orders VALUES (1, 'b'), (2, 'a');"
SOME_UUID = "f0e1d2c3-b4a5-9687-7869-5a4b3c2d1e0f"
# Each entry has a value in SQL, the same value for another writer, and a near miss.
VALUES = {
    "flag": ("true", True, False),
    "flags": ("[true, NULL]", [True, None], [True, False]),
    "huge": (f"({-(2**127)})::HUGEINT", str(-(2**127)), str(1 - 2**127)),
    "uhuge": (f"'{2**128 - 1}'::UHUGEINT", Decimal(2**128 - 1), Decimal(-1)),
    "uhuges": (f"['{2**128 - 1}'::UHUGEINT]", [Decimal(2**128 - 1)], [Decimal(-1)]),
    "big": (f"'{10**60}'::BIGNUM", "1e60", str(10**60 + 1)),
    "unsigned": (f"{2**64 - 1}::UBIGINT", Decimal(2**64 - 1), -1),
    "price": ("-1.50::DECIMAL(4, 2)", -1.5, -1.51),
    "single": ("0.1::FLOAT", Decimal("0.1"), Decimal("0.11")),
    "text": ("'é' || chr(0)", "é\0", "é"),
    "bytes": (r"'\xFF\x00'::BLOB", b"\xff\0", b"\xff"),
    "uuid": (f"'{SOME_UUID}'::UUID", SOME_UUID.upper(), str(uuid.UUID(int=0))),
    "document": ("""'{"a": 1, "b": [2]}'::JSON""", '{"b":[2.0],"a":1}', '{"a":1}'),
    "bits": ("'00101'::BIT", "00101", "101"),
    "mood": ("'sad'::ENUM('ok', 'sad')", "sad", "ok"),
    "zoned_clock": ("'12:00:00+02'::TIMETZ", "12:00:00+02", "12:00:00+03"),
    "inner": ("{'BIT': ['01'::BIT], 'e': 'BIT'::ENUM('BIT')}", {"BIT": ["01"], "e": "BIT"}, {"BIT": ["1"], "e": "BIT"}),
    "midnight": ("TIME '24:00:00'", "24:00:00", "00:00:00"),
    "span": ("INTERVAL '1 day 1 microsecond'", dt.timedelta(1, 0, 1), dt.timedelta(1)),
    "ages": ("-to_hours(3000001)", dt.timedelta(hours=-3_000_001), dt.timedelta(hours=-3_000_000)),
    "months": ("INTERVAL 14 MONTH", "14 months 00:00:00", dt.timedelta(420)),
    "day": ("DATE '0044-03-15 (BC)'", "-0043-03-15", "0044-03-15"),
    "nanos": (
        "'2031-04-09 12:00:00.000000001'::TIMESTAMP_NS",
        "2031-04-09 12:00:00.000000001",
        dt.datetime(2031, 4, 9, 12),
    ),
    "instant": (
        "TIMESTAMPTZ '9999-12-31 12:00:00+02'",
        dt.datetime(9999, 12, 31, 10, tzinfo=dt.UTC),
        "9999-12-31 12:00Z",
    ),
    "last_day": ("'infinity'::DATE", "infinity", "-infinity"),
    "first_moment": ("'-infinity'::TIMESTAMP", "-infinity", "infinity"),
    "last_instant": ("'infinity'::TIMESTAMPTZ", "infinity", dt.datetime.max),
    "array": ("[1, 2]::INT[2]", [1, 2], [2, 1]),
    "map": ("MAP {'k': 1}", {"k": 1}, {"k": 2}),
    "either": ("union_value(n := 1)::UNION(n INT, s TEXT)", '{"n": 1}', '{"s": 1}'),
}


def create(tieout: Tieout, script: str) -> None:
    with duckdb.connect(tieout.folder / "shop.duckdb") as database:
        database.execute(script)


@pytest.mark.parametrize("table", ["t", "SELECT * FROM t"])
def test_every_type_keeps_its_value(tieout: Tieout, table: str) -> None:
    values = ", ".join(f'{forms[0]} AS "{name}"' for name, forms in VALUES.items())
    create(tieout, f"CREATE TABLE t AS SELECT 1 AS id, {values}; INSERT INTO t(id) VALUES (2)")
    for form, changed in ((1, {}), (2, {1: list(VALUES)})):
        other = parquet(tieout, with_ids(**{name: [forms[form], None] for name, forms in VALUES.items()}))
        assert changes(tieout, f"shop.duckdb#{table}", other) == changed


@pytest.mark.parametrize(
    "value",
    [
        "[flag, NOT flag, NULL]",
        "[flag, true]::BOOLEAN[2]",
        "{'BOOLEAN': flag, 'n': 7::TINYINT, 'u': '" + SOME_UUID + "'::UUID, 'h': 5::HUGEINT, 'j': '[1]'::JSON}",
        "MAP {'k': {'on': flag}}",
        "MAP {flag: 1}",
        "[flag]::flags",
        "[flag::yes]",
    ],
)
def test_nested_booleans_keep_their_values(tieout: Tieout, value: str) -> None:
    """The table has more than eight rows, so that the booleans do not fit the bits of one byte."""
    rows = (
        "SELECT id, " + value + " AS v FROM (SELECT range AS id, (id % 3 = 0) != (id = {}) AS flag FROM range(1, 99))"
    )
    same, other = (rows.replace("{})", f"{flipped})") for flipped in (0, 70))
    create(
        tieout,
        f"CREATE TYPE flags AS BOOLEAN[]; CREATE TYPE yes AS BOOLEAN; CREATE TABLE t AS {same}; "
        f"COPY t TO '{tieout.folder}/same.parquet'; CREATE TABLE other AS {other}",
    )
    assert changes(tieout, "shop.duckdb#t", "same.parquet") == {}
    assert changes(tieout, "shop.duckdb#t", "shop.duckdb#other") == {70: ["v"]}


def test_an_infinity_leaves_the_other_dates_and_the_type_alone(tieout: Tieout) -> None:
    create(tieout, "CREATE TABLE t(id BIGINT, d DATE); INSERT INTO t VALUES (1, '2031-04-09'), (2, 'infinity')")
    other = parquet(tieout, with_ids(d=pa.array([22378, 2**31 - 1], pa.date32())))
    result = diff(tieout, "shop.duckdb#t", other)
    assert types_of(result["left"]) == types_of(result["right"])
    assert [sample["left"]["d"] for sample in result["samples"]] == ["infinity"]


@pytest.mark.parametrize(
    "table", ["ORDERS", "main.orders", "shop.main.orders", "seen", 'archive."a.""b"', "SELECT * FROM orders; -- all"]
)
def test_every_kind_of_table(tieout: Tieout, table: str) -> None:
    more = 'CREATE VIEW seen AS FROM orders; CREATE SCHEMA archive; CREATE TABLE archive."a.""b" AS FROM orders'
    create(tieout, ORDERS + more)
    assert changes(tieout, f"shop.duckdb#{table}", parquet(tieout, with_ids(v=["b", "c"]))) == {2: ["v"]}


def test_the_primary_key_is_that_of_the_named_schema(tieout: Tieout) -> None:
    create(
        tieout,
        "CREATE TABLE t(a INT PRIMARY KEY, b INT); CREATE SCHEMA s; CREATE TABLE s.t(a INT, b INT, PRIMARY KEY(b, a))",
    )
    for table, key in (("T", ["a"]), ("s.t", ["b", "a"])):
        outcome = tieout.run("diff", f"shop.duckdb#{table}", f"shop.duckdb#{table}", "-k", "auto", "--json", "-")
        assert json.loads(outcome.stdout)["key"] == key


def test_an_ignored_column_is_not_fetched(tieout: Tieout) -> None:
    create(tieout, ORDERS + "CREATE VIEW risky AS SELECT *, v::DATE AS day FROM orders")
    assert_refused(tieout.run("diff", "shop.duckdb#risky", "shop.duckdb#risky"), "conversion")
    assert changes(tieout, "shop.duckdb#risky", "shop.duckdb#risky", "--ignore", "day") == {}


def test_duckdb_keeps_to_our_limits_and_installs_nothing(tieout: Tieout) -> None:
    create(tieout, ORDERS)
    names = ("threads", "memory_limit", "access_mode", "autoinstall_known_extensions")
    settings = "SELECT 1 AS id, " + ", ".join(f"current_setting('{name}') AS {name}" for name in names)
    flags = ("--threads", "3", "--memory-limit", "1GiB")
    found = diff(tieout, f"shop.duckdb#{settings}", "shop.duckdb#orders", *flags)["left"]["preview"][0]
    assert [found[name] for name in names] == ["3", "256.0 MiB", "read_only", "false"]


@pytest.mark.parametrize("database", ["shop.duckdb", "adbc://duckdb"])
def test_the_machines_zone_and_calendar_do_not_matter(tieout: Tieout, database: str) -> None:
    create(tieout, ORDERS)
    query = "SELECT 1 AS id, CAST(TIMESTAMPTZ '2024-01-01 20:00:00+00' AS DATE) AS v"
    expected = parquet(tieout, with_ids(v=[dt.date(2024, 1, 1)]))
    thai = environment(TZ="Asia/Bangkok", LC_ALL="th_TH.UTF-8")
    assert changes(tieout, f"{database}#{query}", expected, env=thai) == {}


def test_a_query_keeps_its_order(tieout: Tieout) -> None:
    create(tieout, "CREATE TABLE t AS SELECT range AS id FROM range(300000)")
    descending = parquet(tieout, pa.table({"id": range(299_999, -1, -1)}))
    assert (
        tieout.run("diff", "shop.duckdb#SELECT * FROM t ORDER BY id DESC", descending, "--by-position").returncode == 0
    )


def test_a_failure_on_one_side_stops_the_other(tieout: Tieout) -> None:
    create(tieout, ORDERS)
    endless = "SELECT max(hash(range)) AS id FROM range(1000000000000000)"
    failing = "SELECT CASE WHEN range = 500000 THEN error('too far') ELSE range END AS id FROM range(1000000)"
    assert_refused(tieout.run("diff", f"shop.duckdb#{endless}", f"shop.duckdb#{failing}", "--threads", "2"), "too far")


def test_a_file_that_a_writer_holds(tieout: Tieout) -> None:
    create(tieout, ORDERS)
    with duckdb.connect(tieout.folder / "shop.duckdb"):
        assert_refused(tieout.run("diff", "shop.duckdb#orders", "shop.duckdb#orders"), "shop.duckdb is locked")


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("", "shop.duckdb#orders"),
        ("ordrs", 'did you mean "orders"'),
        ("mian.orders", 'did you mean "main.orders"'),
        ("WITH x AS (SELECT 1) DELETE FROM orders", "only reads"),
        ("SELECT 1; COPY orders TO 'out.csv'", "several statements"),
        ("SELECT id, id FROM orders", 'both named "id"'),
        ("SELECT nothing_here FROM orders", "nothing_here"),
        ("SELECT 1 AS id, [to_hours(3000000)] AS v", "nested interval"),
    ],
)
def test_trouble_is_named_and_nothing_is_written(tieout: Tieout, table: str, words: str) -> None:
    create(tieout, ORDERS)
    before = (tieout.folder / "shop.duckdb").read_bytes()
    assert_refused(tieout.run("diff", f"shop.duckdb#{table}", "shop.duckdb#orders"), "shop.duckdb", words)
    assert [path.read_bytes() == before for path in tieout.folder.iterdir()] == [True]
