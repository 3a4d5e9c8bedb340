"""PostgreSQL's types, its kinds of table, and reading over several connections."""

import contextlib
import datetime as dt
import math
import subprocess
import uuid
from collections.abc import Iterator
from decimal import Decimal
from random import Random

import pyarrow as pa
import pytest

from harness.binary import BINARY, PATIENCE_SECONDS, Tieout, assert_refused, environment
from harness.database_diffs import assert_holds, assert_same, cells_of, diff, fresh_name, store, wait_until
from harness.live_tables import diff_with_stats
from harness.servers import Postgres
from harness.suites import run_suite, write_suite

UUID = uuid.UUID("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11")
DAY = dt.date(2024, 2, 29)
# Each entry has a column declaration, values as PostgreSQL reads them, and the same values in Arrow.
TYPES = [
    ("boolean", ["t", "f"], pa.array([True, False])),
    ("smallint", ["-32768", "32767"], pa.array([-32768, 32767], pa.int16())),
    ("integer", ["-2147483648", "2147483647"], pa.array([-(2**31), 2**31 - 1], pa.int32())),
    ("bigint", [str(-(2**63)), str(2**63 - 1)], pa.array([-(2**63), 2**63 - 1])),
    ("oid", ["4294967295"], pa.array([2**32 - 1], pa.uint32())),
    ("real", ["1.0000001", "NaN", "-Infinity"], pa.array([1.0000001, math.nan, -math.inf], pa.float32())),
    ("float8", ["0.30000000000000004", "5e-324", "-0"], pa.array([0.1 + 0.2, 5e-324, 0.0])),
    ("numeric(12,2)", ["-0.05", "0", "1e9"], pa.array(map(Decimal, ["-0.05", "0", "1e9"]), pa.decimal128(12, 2))),
    ("numeric(70,30)", ["9" * 40 + ".5"], pa.array([Decimal("9" * 40 + ".5")], pa.decimal256(70, 30))),
    ("date", ["2024-02-29", "0001-12-31 BC", "5874897-12-31"], pa.array([19782, -719163, 2145042905], pa.date32())),
    (
        "timestamp",
        ["1969-12-31 23:59:59.999999", "0001-12-31 BC", "10000-01-01 00:00:00.25"],
        pa.array([-1, -719163 * 86400 * 10**6, 253402300800_250000], pa.timestamp("us")),
    ),
    ("timestamptz", ["1970-01-01 05:30:00.5+05:30"], pa.array([500_000], pa.timestamp("us", "UTC"))),
    ("time", ["00:00", "23:59:59.999999"], pa.array([0, 86399_999999], pa.time64("us"))),
    ("uuid", [str(UUID)], pa.array([UUID.bytes], pa.uuid())),
    ("text", ["", " é😀\t\\N "], pa.array(["", " é😀\t\\N "])),
    ("varchar(5)", ["a  "], pa.array(["a  "])),
    ("char(5)", ["", " a", "a\t"], pa.array(["", " a", "a\t"])),
    ("bytea", ["", "\\x00ff"], pa.array([b"", b"\0\xff"])),
    ("json", ['{"b": 1.50, "a": [null]}', "null"], pa.array(['{"a":[null],"b":1.5}', "null"], pa.json_())),
    ("jsonb", ['{"b": 1e2, "aa": "é"}', '"x"'], pa.array(['{"aa":"\\u00e9","b":100}', '"x"'], pa.json_())),
    ("int[]", ["{1,NULL}", "{}", "{NULL}"], pa.array([[1, None], [], [None]], pa.list_(pa.int32()))),
    ("text[]", ['{"a\\"b","NULL",NULL,"1.0"}', '{""}'], pa.array([['a"b', "NULL", None, "1.0"], [""]])),
    ("char(3)[]", ["{a}"], pa.array([["a"]])),
    ("bool[]", ["{t,f}"], pa.array([[True, False]])),
    ("float8[]", ["{0.1,1e23,1e308,NaN,-Infinity}"], pa.array([[0.1, 1e23, 1e308, math.nan, -math.inf]])),
    ("real[]", ["{0.1,1e30}"], pa.array([[0.1, 1e30]], pa.list_(pa.float32()))),
    ("numeric(5,2)[]", ["{-1.5}"], pa.array([[Decimal("-1.5")]], pa.list_(pa.decimal128(5, 2)))),
    ("date[]", ["{2024-02-29}"], pa.array([[DAY]])),
    ("time[]", ["{12:00:00.5}"], pa.array([[dt.time(12, 0, 0, 500_000)]])),
    ("timestamptz[]", ['{"1970-01-01 01:00+01"}'], pa.array([[0]], pa.list_(pa.timestamp("us", "UTC")))),
    ("bytea[]", ['{"\\\\xff00",NULL}', "{}"], pa.array([[b"\xff\0", None], []])),
]
# These entries are like those of TYPES, but the type has another name in Parquet.
VALUES = [
    ("numeric", ["NaN", "Infinity", "-Infinity", "0.5"], pa.array([math.nan, math.inf, -math.inf, 0.5])),
    ("numeric(3,-2)", ["12345"], pa.array([12300])),
    ("money", ["-1234.56"], pa.array([Decimal("-1234.56")])),
    ("money[]", ["{1.25}"], pa.array([[1.25]])),
    ("interval", ["1 day 2 hours", "-0.000001 s"], pa.array([93600 * 10**6, -1], pa.duration("us"))),
    ("int[]", ["{{1,2},{3,NULL}}", "{{1},{2}}"], pa.array([[[1, 2], [3, None]], [[1], [2]]])),
    ("date[][]", ["{{{2024-02-29}}}"], pa.array([[[[DAY]]]])),
    ("uuid[]", [f"{{{UUID}}}"], pa.array([[UUID.bytes]])),
]
# Each entry has a column declaration, and maps values to what tieout prints for them.
SPELLINGS = [
    ("date", {"infinity": "infinity", "-infinity": "-infinity", "4713-01-01 BC": "-4712-01-01"}),
    ("timestamp", {"infinity": "infinity", "294276-12-31 23:59:59.999999": "294276-12-31 23:59:59.999999"}),
    ("timestamptz", {"-infinity": "-infinity", "0044-03-15 12:00+00 BC": "-0043-03-15 12:00:00Z"}),
    ("time", {"24:00": "24:00:00"}),
    ("timetz", {"12:00+05:30": "12:00:00+05:30"}),
    (
        "interval",
        {
            "1 year 2 mons -3 days": "14 months -72:00:00",
            "2147483647 days 2562047788 hours": "54101655316:00:00",
            "infinity": "infinity",
            "-infinity": "-infinity",
        },
    ),
    ("int[]", {"[0:1]={7,8}": "[0:1]=[7, 8]"}),
    ("numeric[]", {"{NaN,1.50}": '["NaN", 1.50]'}),
    ("inet", {"10.0.0.1": "10.0.0.1"}),
    ("inet[]", {"{10.0.0.1,NULL}": '["10.0.0.1", null]'}),
    ("box[]", {"{(1,1),(0,0);(2,2),(0,0)}": "{(1,1),(0,0);(2,2),(0,0)}"}),
    ("varbit", {"0101": "0101"}),
    ("xml", {"<a/>": "<a/>"}),
]


def quoted(values: list[str]) -> list[str]:
    return [f"$${value}$$" for value in values]


@pytest.mark.parametrize(("declaration", "written", "values"), TYPES, ids=[each[0] for each in TYPES])
def test_types(postgres: Postgres, tieout: Tieout, declaration: str, written: list[str], values: pa.Array) -> None:
    assert_holds(tieout, store(postgres, declaration, quoted(written)), values)


# These three need a flag: PostgreSQL pads char(n), writes money with a sign, and puts unusual bounds before an array.
COPIED = [
    (each[0], list(each[1]))
    for each in TYPES + VALUES + SPELLINGS
    if not each[0].startswith(("char", "money")) and "[0:1]={7,8}" not in each[1]
]


@pytest.mark.parametrize(("declaration", "written"), COPIED, ids=[each[0] for each in COPIED])
def test_a_table_is_the_same_as_its_own_copy(
    postgres: Postgres, tieout: Tieout, declaration: str, written: list[str]
) -> None:
    location = store(postgres, declaration, quoted(written))
    forms = {"text": ["--right-dialect", "postgres-text"], "csv": ["--right-quoted-empty-is-text"]}
    for form, flags in forms.items():
        postgres.execute(f"\\copy {location.partition('#')[2]} TO '{tieout.folder / 'dump'}' (FORMAT {form})")
        assert_same(tieout, location, "dump", "-k", "id", "--right-no-header", *flags)


@pytest.mark.parametrize(("declaration", "written", "values"), VALUES, ids=[each[0] for each in VALUES])
def test_values(postgres: Postgres, tieout: Tieout, declaration: str, written: list[str], values: pa.Array) -> None:
    assert_holds(tieout, store(postgres, declaration, quoted(written)), values, same_type=False)


@pytest.mark.parametrize(("declaration", "printed"), SPELLINGS, ids=[each[0] for each in SPELLINGS])
def test_spellings(postgres: Postgres, tieout: Tieout, declaration: str, printed: dict[str, str]) -> None:
    assert cells_of(tieout, store(postgres, declaration, quoted(list(printed)))) == list(printed.values())


def test_numerics_of_every_shape(postgres: Postgres, tieout: Tieout) -> None:
    rng = Random(1)
    numbers = ["1e131071", "1e-16383", "9" * 131072 + "." + "9" * 16383, "0.000"]
    numbers += [
        f"{rng.choice('+-')}{rng.randrange(10 ** rng.randint(1, 20))}e{rng.randint(-25, 12)}" for _ in range(90)
    ]
    location = store(postgres, "numeric", quoted(numbers))
    by_the_server = postgres.execute(f"SELECT v FROM {location.partition('#')[2]} ORDER BY id").split()
    assert list(map(Decimal, cells_of(tieout, location))) == list(map(Decimal, by_the_server))


def test_enums_domains_and_records(postgres: Postgres, tieout: Tieout) -> None:
    name = fresh_name()
    postgres.execute(
        f"CREATE TYPE {name}_mood AS ENUM ('sad', 'ok'); CREATE TYPE {name}_pair AS (a int, b text);"
        f"CREATE DOMAIN {name}_base AS numeric(5,2); CREATE DOMAIN {name}_price AS {name}_base"
    )
    assert_holds(tieout, store(postgres, f"{name}_mood", ["'ok'", "'sad'"]), pa.array(["ok", "sad"]))
    assert_holds(tieout, store(postgres, f"{name}_mood[]", ["'{ok}'"]), pa.array([["ok"]]))
    price, half = pa.decimal128(5, 2), Decimal("0.5")
    assert_holds(tieout, store(postgres, f"{name}_price", ["0.5"]), pa.array([half], price))
    assert_holds(tieout, store(postgres, f"{name}_price[]", ["'{0.5}'"]), pa.array([[half]], pa.list_(price)))
    assert_holds(tieout, store(postgres, f"{name}_pair", ["(1, 'x')", "(NULL, NULL)"]), pa.array(["(1,x)", "(,)"]))


def test_a_bytea_array_that_no_list_holds_is_refused(postgres: Postgres, tieout: Tieout) -> None:
    location = store(postgres, "bytea[]", ["'{{a},{b}}'"])
    assert_refused(tieout.run("diff", location, location), 'column "v"', "several dimensions")


def test_the_sessions_settings_do_not_matter(postgres: Postgres, tieout: Tieout) -> None:
    query = "SELECT tstzrange('2024-02-01 00:00Z', NULL) AS a, point(0.1::float8 + 0.2, 0) AS b, chr(233) AS c"
    odd = environment(
        PGTZ="Asia/Tokyo", PGDATESTYLE="German", PGOPTIONS="-c extra_float_digits=-3", PGCLIENTENCODING="LATIN1"
    )
    tieout.write("plain.csv", 'a,b,c\n"[""2024-02-01 00:00:00+00"",)","(0.30000000000000004,0)",é\n')
    assert_same(tieout, f"{postgres.url}#{query}", "plain.csv", env=odd)


@pytest.mark.parametrize(("encoding", "cell"), [("LATIN1", "é".encode()), ("SQL_ASCII", b"\xe9")])
def test_other_encodings(postgres: Postgres, tieout: Tieout, encoding: str, cell: bytes) -> None:
    database = fresh_name()
    postgres.execute(f"CREATE DATABASE {database} ENCODING '{encoding}' TEMPLATE template0")
    left = f"{postgres.url.removesuffix(postgres.database)}{database}#SELECT E'\\xe9' AS v"
    assert_same(tieout, left, f"{postgres.url}#SELECT '\\x{cell.hex()}'::bytea AS v")


def test_libpqs_variables_and_files(postgres: Postgres, tieout: Tieout) -> None:
    table = store(postgres, "int", ["1"])
    name = table.partition("#")[2]
    tieout.write("passwords", f"*:*:*:{postgres.user}:{postgres.password}\n")
    (tieout.folder / "passwords").chmod(0o600)
    tieout.write("services", f"[shop]\nhost=127.0.0.1\nport={postgres.port}\nuser=tieout\ndbname=tieout\n")
    files = environment(PGPASSFILE="passwords", PGSERVICEFILE="services")
    address = {"PGHOST": "127.0.0.1", "PGPORT": str(postgres.port), "PGUSER": "tieout", "PGDATABASE": "tieout"}
    assert_same(tieout, f"postgresql://#{name}", table, env=files | address)
    assert_same(tieout, f"postgres://?service=shop#{name}", table, env=files)
    by_socket = f"postgresql://tieout@/tieout?host={postgres.folder}&port={postgres.port}"
    assert_same(tieout, f"{by_socket}#{name}", table, env=files)


@pytest.mark.parametrize("parameters", ["sslmod=require", "password=hunter2%zz", "password=hunter2=x"])
def test_a_malformed_url(postgres: Postgres, tieout: Tieout, parameters: str) -> None:
    outcome = tieout.run("diff", f"{postgres.url}?{parameters}#a", f"{postgres.url}#SELECT 1")
    assert_refused(outcome, "write postgresql://")
    assert "hunter2" not in outcome.stderr


def test_a_table_off_the_search_path(postgres: Postgres, tieout: Tieout) -> None:
    name = fresh_name()
    postgres.execute(f"CREATE SCHEMA s{name}; CREATE TABLE s{name}.{name} AS SELECT 1 AS id")
    location = f"{postgres.url}#{name}"
    assert_refused(tieout.run("diff", location, location), f'did you mean "s{name}.{name}"')


ROWS = 3000
NUMBERS = f"SELECT n AS id, 'row ' || n AS v FROM generate_series(1, {ROWS}) n"
IN_PARTS = ("numbers.csv", "--by-position", "--threads", "4", "--stats")


@pytest.fixture
def numbers(postgres: Postgres, tieout: Tieout) -> str:
    """Creates a table of several pages that equals numbers.csv, and a user of the same name who has no rights."""
    name = fresh_name()
    postgres.execute(f"CREATE TABLE {name} AS {NUMBERS}; CREATE USER {name} PASSWORD '{postgres.password}'")
    tieout.write("numbers.csv", "id,v\n" + "".join(f"{n},row {n}\n" for n in range(1, ROWS + 1)))
    return name


def as_its_user(postgres: Postgres, table: str) -> str:
    return f"{postgres.url.replace(f'//{postgres.user}:', f'//{table}:')}#{table}"


def assert_read_over(connections: int, tieout: Tieout, location: str) -> None:
    outcome = tieout.run("diff", location, *IN_PARTS, tuning="split_size=1000")
    assert outcome.returncode == 0, outcome.stdout + outcome.stderr
    assert f"read over {connections} connection" in outcome.stderr


def test_ranges_of_pages_give_the_rows_in_order(postgres: Postgres, tieout: Tieout, numbers: str) -> None:
    postgres.execute(f"CREATE MATERIALIZED VIEW {numbers}_kept AS {NUMBERS}")
    assert_read_over(4, tieout, f"{postgres.url}#{numbers}")
    assert_read_over(4, tieout, f"{postgres.url}#{numbers}_kept")


def test_a_small_table_takes_one_connection(postgres: Postgres, tieout: Tieout, numbers: str) -> None:
    assert "read over 1 connection" in tieout.run("diff", f"{postgres.url}#{numbers}", *IN_PARTS).stderr


def test_partitioned_and_inherited_tables(postgres: Postgres, tieout: Tieout, numbers: str) -> None:
    postgres.execute(
        f"CREATE TABLE {numbers}_all (id int PRIMARY KEY, v text) PARTITION BY RANGE (id);"
        f"CREATE TABLE {numbers}_low PARTITION OF {numbers}_all FOR VALUES FROM (0) TO (1000);"
        f"CREATE TABLE {numbers}_high PARTITION OF {numbers}_all DEFAULT; INSERT INTO {numbers}_all {NUMBERS};"
        f"CREATE TABLE {numbers}_child (extra int) INHERITS ({numbers}); DELETE FROM {numbers} WHERE id >= 1000;"
        f"INSERT INTO {numbers}_child SELECT * FROM {numbers}_high"
    )
    assert_read_over(1, tieout, f"{postgres.url}#{numbers}_all")
    assert_read_over(1, tieout, f"{postgres.url}#{numbers}")


def test_a_server_that_takes_fewer_connections(postgres: Postgres, tieout: Tieout, numbers: str) -> None:
    postgres.execute(f"GRANT SELECT ON {numbers} TO {numbers}; ALTER USER {numbers} CONNECTION LIMIT 2")
    assert_read_over(2, tieout, as_its_user(postgres, numbers))


def test_a_server_that_exports_no_snapshot(postgres: Postgres, tieout: Tieout, numbers: str) -> None:
    postgres.execute(f"GRANT SELECT ON {numbers} TO {numbers}; REVOKE ALL ON FUNCTION pg_export_snapshot FROM PUBLIC")
    try:
        assert_read_over(1, tieout, as_its_user(postgres, numbers))
    finally:
        postgres.execute("GRANT ALL ON FUNCTION pg_export_snapshot TO PUBLIC")


def test_rights_to_some_columns_and_rows(postgres: Postgres, tieout: Tieout, numbers: str) -> None:
    postgres.execute(
        f"GRANT SELECT (id) ON {numbers} TO {numbers}; ALTER TABLE {numbers} ENABLE ROW LEVEL SECURITY;"
        f"CREATE POLICY most ON {numbers} USING (id > 10)"
    )
    result = diff(tieout, as_its_user(postgres, numbers), "numbers.csv", "--ignore", "v", tuning="split_size=1000")
    assert result["rows"]["added"] == 10
    assert "row_security" in [note["code"] for note in result["notes"]]


def test_row_security_behind_a_query_a_view_or_a_check(postgres: Postgres, tieout: Tieout, numbers: str) -> None:
    postgres.execute(
        f"CREATE VIEW {numbers}_seen WITH (security_invoker) AS TABLE {numbers};"
        f"GRANT SELECT ON {numbers}, {numbers}_seen TO {numbers}; ALTER TABLE {numbers} ENABLE ROW LEVEL SECURITY;"
        f"CREATE POLICY most ON {numbers} USING (id > 10)"
    )
    url = as_its_user(postgres, numbers).partition("#")[0]
    for table in (f"{numbers}_seen", f"SELECT * FROM {numbers}"):
        result = diff(tieout, f"{url}#{table}", f"{postgres.url}#{table}")
        assert result["rows"]["added"] == 10
        assert [note["code"] for note in result["notes"]] == ["row_security"]
    shop = {"name": "shop", "type": "postgresql", "uri": url}
    write_suite(tieout, {"type": "row_count", "dataset": numbers, "condition": "gt"}, datasources=[shop])
    (note,) = run_suite(tieout)["c0"]["notes"]
    assert note["message"].startswith(f"{numbers} in shop: row-level security")


def test_a_limit_on_index_searches_drops_no_row(postgres: Postgres, tieout: Tieout, numbers: str) -> None:
    postgres.execute(f"CREATE INDEX ON {numbers} USING gin (to_tsvector('simple', v))")
    query = f"SELECT * FROM {numbers} WHERE to_tsvector('simple', v) @@ 'row'"
    limited = environment(PGOPTIONS="-c gin_fuzzy_search_limit=10 -c enable_seqscan=off")
    assert_same(tieout, f"{postgres.url}#{query}", "numbers.csv", env=limited)


@contextlib.contextmanager
def repeating(postgres: Postgres, table: str, statements: str) -> Iterator[None]:
    """Commits the statements over and over, from before the block until after it."""
    postgres.execute(f"CREATE TABLE {table}_rounds (n int); INSERT INTO {table}_rounds VALUES (0)")
    loop = f"LOOP {statements}; COMMIT; UPDATE {table}_rounds SET n = n + 1; EXIT WHEN NOT FOUND; COMMIT; END LOOP"
    with subprocess.Popen([*postgres.client_command(), "-c", f"DO $$ BEGIN {loop}; END $$"]) as writer:
        try:
            wait_until(lambda: postgres.execute(f"SELECT n > 0 FROM {table}_rounds") == "t")
            yield
        finally:
            postgres.execute(f"DELETE FROM {table}_rounds")
    assert writer.returncode == 0


@pytest.mark.parametrize("threads", ["1", "4"])
@pytest.mark.parametrize(
    "rewrite", ["UPDATE {0} SET v = v", f"TRUNCATE {{0}}; INSERT INTO {{0}} {NUMBERS}"], ids=["update", "truncate"]
)
def test_a_table_that_is_being_rewritten(
    postgres: Postgres, tieout: Tieout, numbers: str, rewrite: str, threads: str
) -> None:
    with repeating(postgres, numbers, f"{rewrite.format(numbers)}; PERFORM pg_sleep(0.01)"):
        for _ in range(2):
            flags = ("-k", "id", "--threads", threads)
            assert_same(tieout, f"{postgres.url}#{numbers}", "numbers.csv", *flags, tuning="split_size=1000")


def test_a_column_that_changes_its_type_after_the_opening(postgres: Postgres, tieout: Tieout, numbers: str) -> None:
    before = len(postgres.log())
    command = [BINARY, "diff", f"{postgres.url}#{numbers}", "-"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    # The table is opened at once, but fetched only after the other side has arrived.
    with subprocess.Popen(command, env=environment(), text=True, **pipes) as process:
        wait_until(lambda: "ROLLBACK" in postgres.log()[before:])
        postgres.execute(f"ALTER TABLE {numbers} ALTER id TYPE real")
        _, message = process.communicate("id,v\n1,a\n", PATIENCE_SECONDS)
    assert process.returncode == 2
    assert "columns changed" in message


@pytest.mark.parametrize(
    ("declaration", "values", "special"),
    [
        ("date", ["4713-01-01 BC", "2024-02-29", "5874897-12-31"], ["infinity", "-infinity"]),
        ("timestamp", ["4713-01-01 BC", "1969-12-31 23:59:59.999999"], ["-infinity", "294276-12-31 23:59:59"]),
        ("timestamptz", ["2024-02-29 01:02:03.45+05", "200000-01-01"], ["infinity"]),
        ("numeric(18,0)", ["0", "10000", "-999999999999999999"], ["NaN"]),
        ("numeric(18,18)", ["0", "1e-18", "-0.999999999999999999", "0.00005"], ["NaN"]),
        ("numeric(12,5)", ["0.00001", "-1234567.89012", "1000000", "0.1"], ["NaN"]),
    ],
)
def test_values_are_decoded_directly_unless_one_does_not_fit(
    postgres: Postgres, tieout: Tieout, declaration: str, values: list[str], special: list[str]
) -> None:
    tieout.write("none.csv", "id,v\n")
    for more in ([], special):
        table = store(postgres, declaration, [f"'{value}'" for value in values + more])
        result, stats = diff_with_stats(tieout, table, "none.csv", "-k", "id")
        assert ("1 column decoded without text" in stats) == (not more)
        assert result == diff(tieout, table, "none.csv", "-k", "id", "--verify")
