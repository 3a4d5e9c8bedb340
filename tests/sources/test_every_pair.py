"""One table of awkward values in every source: each pair agrees, and each shows a planted change of each type."""

import csv
import gzip
import itertools
import json
import math
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime
from decimal import Decimal
from uuid import UUID

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from deltalake import write_deltalake
from pyarrow import feather, orc

from harness.avro import write_avro
from harness.binary import Tieout
from harness.iceberg import write_iceberg
from harness.keyed_diff import changes
from harness.minio import confined_environment, minio  # noqa: F401

# Each column has its type in Arrow, PostgreSQL and MySQL, its values, and the smallest change to the first of them.
COLUMNS = {
    "big": (pa.int64(), "bigint", "bigint", [2**53 + 1, -(2**63), 2**63 - 1], 2**53),
    "money": (
        pa.decimal128(38, 10),
        "numeric(38,10)",
        "decimal(38,10)",
        [Decimal("1234567890123456789012345678.0123456789"), Decimal("-0.0000000001"), Decimal(0)],
        Decimal("1234567890123456789012345678.0123456788"),
    ),
    "measure": (pa.float64(), "float8", "double", [0.1, 5e-324, -1.5e300], math.nextafter(0.1, 1)),
    "special": (pa.float64(), "float8", None, [math.nan, -math.inf, -0.0], math.inf),
    "flag": (pa.bool_(), "boolean", "boolean", [True, False, True], False),
    "words": (pa.string(), "text", "text", ['Zoë, "q" \\ \n😀 ', "NULL", "007"], 'Zoë, "q" \\ \n😀'),
    "day": (pa.date32(), "date", "date", [date(1969, 12, 31), date(1000, 1, 1), date(9999, 12, 31)], date(1970, 1, 1)),
    "clock": (
        pa.timestamp("us"),
        "timestamp",
        "datetime(6)",
        [datetime(2024, 2, 29, 12, 0, 0, 1), datetime(1969, 12, 31, 23, 59, 58, 999999), datetime(1700, 1, 1)],
        datetime(2024, 2, 29, 12),
    ),
    "far": (
        pa.timestamp("us"),
        "timestamp",
        "datetime(6)",
        [datetime(9999, 12, 31, 23, 59, 59, 999999), datetime(1000, 1, 1), datetime(2262, 4, 12)],
        datetime(9999, 12, 31, 23, 59, 59, 999998),
    ),
    "instant": (
        pa.timestamp("us", "UTC"),
        "timestamptz",
        "timestamp(6) NULL",
        [datetime(2024, 10, 27, hour, 30, tzinfo=UTC) for hour in range(3)],
        datetime(2024, 10, 27, 1, 30, tzinfo=UTC),
    ),
    "raw": (pa.binary(), "bytea", "blob", [b"\x00\xff\x00", b"\\x41", b"'"], b"\x00\xff"),
    "token": (
        pa.string(),
        "uuid",
        "char(36)",
        [str(UUID(int=n)) for n in (2**128 - 1, 0, 2**64)],
        str(UUID(int=2**128 - 2)),
    ),
    "items": (pa.list_(pa.int64()), "bigint[]", "json", [[1, None, 2**53 + 1], [], [None]], [1, None, 2**53]),
}
CANNOT_HOLD = {
    "csv": {"raw"},
    "csv.gz": {"raw"},
    "jsonl": {"raw"},
    "json": {"raw"},
    "xlsx": {"raw"},
    "orc": {"far"},
    "sqlite": {"special"},
    "mysql": {"special"},
}


def table_for(source, *, planted):
    columns = {"id": [1, 2, 3, 4]}
    for name, (kind, _, _, values, change) in COLUMNS.items():
        if name not in CANNOT_HOLD.get(source, ()):
            columns[name] = pa.array([change if planted else values[0], *values[1:], None], kind)
    return pa.table(columns)


def text_of(value):
    if isinstance(value, list):
        return json.dumps(value)
    return f"{value:f}" if isinstance(value, Decimal) else None if value is None else str(value)


def rows_of(table, convert):
    return [[convert(value) for value in row.values()] for row in table.to_pylist()]


def write_csv(table, path, opener=open):
    with opener(path, "wt", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([table.column_names, *rows_of(table, text_of)])


def json_objects(table):
    def spell(value):
        return f"{value:f}" if isinstance(value, Decimal) else json.dumps(value, default=str)

    names = table.column_names
    return ["{" + ",".join(map('"{}":{}'.format, names, row)) + "}" for row in rows_of(table, spell)]


def write_xlsx(table, path):
    def is_native(value):
        return isinstance(value, bool) or (isinstance(value, float) and math.isfinite(value))

    class Exact(float):
        """A float that is formatted with all its digits, of which the writer would otherwise keep 16."""

        def __format__(self, _):
            return repr(float(self))

    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([table.column_names, *rows_of(table, lambda v: v if is_native(v) else text_of(v))]):
            for column, value in enumerate(row):
                sheet.write_number(at, column, Exact(value)) if isinstance(value, float) else sheet.write(
                    at, column, value
                )


def write_sqlite(table, path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(f"CREATE TABLE t ({', '.join(n + ' boolean' * (n == 'flag') for n in table.column_names)})")
        rows = rows_of(table, lambda v: v if isinstance(v, int | float | bytes) else text_of(v))
        database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * table.num_columns)})", rows)


def write_duckdb(table, path):
    with duckdb.connect(path, config={"autoinstall_known_extensions": False}) as database:
        database.register("given", table).execute(
            "CREATE TABLE t AS SELECT * REPLACE (token::UUID AS token) FROM given"
        )


def write_folder(table, path):
    for row in range(len(table)):
        (path / f"id={row + 1}").mkdir(parents=True)
        pq.write_table(table.slice(row, 1).drop_columns("id"), path / f"id={row + 1}/part.parquet")


WRITERS = {
    "parquet": pq.write_table,
    "arrow": feather.write_feather,
    "orc": orc.write_table,
    "csv": write_csv,
    "csv.gz": lambda table, path: write_csv(table, path, gzip.open),
    "jsonl": lambda table, path: path.write_text("\n".join(json_objects(table))),
    "json": lambda table, path: path.write_text("[" + ",\n".join(json_objects(table)) + "]"),
    "xlsx": write_xlsx,
    "folder": write_folder,
    "delta": lambda table, path: write_deltalake(path, table),
    "avro": write_avro,
    "iceberg": write_iceberg,
    "sqlite": write_sqlite,
    "duckdb": write_duckdb,
}
SOURCES = [*WRITERS, "s3", "postgresql", "mysql"]


def store_in_server(server, table, name, *, is_postgres):
    def literal(value):
        if value is None or isinstance(value, bool):
            return str(value).replace("None", "NULL")
        if isinstance(value, bytes):
            return f"'\\x{value.hex()}'" if is_postgres else f"x'{value.hex()}'"
        if isinstance(value, list) and is_postgres:
            return "'" + json.dumps(value).translate(str.maketrans("[]", "{}")) + "'"
        return "'" + text_of(value).replace("\\", "\\" if is_postgres else "\\\\") + "'"

    columns = ", ".join(f"{n} {COLUMNS[n][1 if is_postgres else 2]}" for n in table.column_names[1:])
    rows = ", ".join(f"({', '.join(row)})" for row in rows_of(table, literal))
    server.execute(f"CREATE TABLE {name} (id integer, {columns}); INSERT INTO {name} VALUES {rows}")
    return f"{server.url}#{name}"


@pytest.fixture(scope="module")
def compare(tmp_path_factory, postgres, mysql, minio):  # noqa: F811
    folder = tmp_path_factory.mktemp("every")
    endpoint, client = minio
    client.create_dir("every")
    places = {}
    for source, planted in itertools.product(SOURCES, (False, True)):
        table, name = table_for(source, planted=planted), f"every_{planted}".lower()
        if source in WRITERS:
            WRITERS[source](table, folder / f"{name}.{source}")
            places[source, planted] = f"{name}.{source}" + "#t" * (source in ("sqlite", "duckdb"))
        elif source == "s3":
            pq.write_table(table, f"every/{name}.parquet", filesystem=client)
            places[source, planted] = f"s3://every/{name}.parquet"
        else:
            server = postgres if source == "postgresql" else mysql
            places[source, planted] = store_in_server(server, table, name, is_postgres=server is postgres)

    def run(left, right, *flags, planted=False):
        shared = [name for name in COLUMNS if all(name not in CANNOT_HOLD.get(s, ()) for s in (left, right))]
        tables = places[left, False], places[right, planted]
        found = changes(
            Tieout(folder), *tables, "--columns", ",".join(shared), *flags, env=confined_environment(endpoint)
        )
        return found, shared

    return run


@pytest.mark.parametrize(("left", "right"), list(itertools.combinations(SOURCES, 2)))
def test_a_pair_agrees(compare, left, right):
    assert compare(left, right)[0] == {}


@pytest.mark.parametrize("source", SOURCES)
def test_a_change_of_each_type_is_found(compare, source):
    for other, flags in ((source, []), ("parquet", []), ("postgresql", ["--verify"])):
        found, shared = compare(other, source, *flags, planted=True)
        assert found == {1: shared}, other
