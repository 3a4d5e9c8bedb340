"""Tables in SQLite, DuckDB, PostgreSQL and MySQL."""

import math
import os
import sqlite3
from contextlib import closing
from random import Random
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa

from property.meaning import family, tick
from property.spelling import spell
from property.table import Place, Table

SQLITE_TYPES = {
    **dict.fromkeys([pa.int8(), pa.int16(), pa.int32(), pa.int64(), pa.uint32()], "integer"),
    pa.float64(): "real",
    pa.bool_(): "boolean",
    pa.string(): "text",
    pa.binary(): "blob",
}
POSTGRES_TYPES = {
    pa.int16(): "smallint",
    pa.int32(): "integer",
    pa.int64(): "bigint",
    pa.decimal128(9, 2): "numeric(9,2)",
    pa.decimal128(18, 4): "numeric",
    pa.decimal128(38, 12): "numeric(38,12)",
    pa.decimal256(60, 20): "numeric(60,20)",
    pa.float32(): "real",
    pa.float64(): "float8",
    pa.bool_(): "boolean",
    pa.string(): "text",
    pa.large_string(): "varchar",
    pa.binary(): "bytea",
    pa.date32(): "date",
    pa.time64("us"): "time",
    pa.timestamp("us"): "timestamp",
    pa.timestamp("us", "UTC"): "timestamptz",
    pa.duration("us"): "interval",
}
POSTGRES_TYPES |= {pa.list_(kind): f"{name}[]" for kind, name in POSTGRES_TYPES.items()}
MYSQL_TYPES = {
    pa.int8(): "tinyint",
    pa.int16(): "smallint",
    pa.int32(): "int",
    pa.int64(): "bigint",
    pa.uint8(): "tinyint unsigned",
    pa.uint32(): "int unsigned zerofill",
    pa.uint64(): "bigint unsigned",
    pa.decimal128(9, 2): "decimal(9,2)",
    pa.decimal128(18, 4): "decimal(18,4)",
    pa.decimal128(38, 12): "decimal(38,12)",
    pa.decimal256(60, 20): "decimal(60,20)",
    pa.float32(): "float",
    pa.float64(): "double",
    # These collations ignore case and accents, and the first also ignores spaces at the end.
    pa.string(): "longtext COLLATE utf8mb4_general_ci",
    pa.large_string(): "longtext",
    pa.binary(): "longblob",
    pa.date32(): "date",
    pa.timestamp("s"): "datetime",
    pa.timestamp("us"): "datetime(6)",
}


def _declaration(table: Table, types: dict[pa.DataType, str]) -> str:
    return ", ".join(f'"{name}" {types[table.kinds[name]]}' for name in table.cells)


def _relation(rng: Random, name: str) -> str:
    return rng.choice([name, name, f"SELECT * FROM {name}"])


def without_nan(cell: Any) -> Any:
    """Replaces NaN with NULL, as SQLite does."""
    return None if isinstance(cell, float) and math.isnan(cell) else cell


def only_finite(cell: Any) -> Any:
    """Replaces NaN and the infinities, which MySQL lacks, with NULL."""
    return None if isinstance(cell, float | np.floating) and not math.isfinite(cell) else cell


def write_sqlite(table: Table, place: Place, rng: Random) -> str:
    with closing(sqlite3.connect(path := place.path(".sqlite"))) as database, database:
        database.executescript("PRAGMA synchronous = off; PRAGMA journal_mode = off")
        database.execute(f"PRAGMA encoding = '{rng.choice(['UTF-8', 'UTF-8', 'UTF-16le'])}'")
        database.execute(f"CREATE TABLE t ({_declaration(table, SQLITE_TYPES)})")
        database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * len(table.cells))})", table.rows())
    return f"{path}#{_relation(rng, 't')}"


def write_duckdb(table: Table, place: Place, rng: Random) -> str:
    settings = {"autoinstall_known_extensions": False, "threads": 1}
    with duckdb.connect(path := place.path(".duckdb"), config=settings) as database:
        database.register("given", table.arrow()).execute("CREATE TABLE t AS FROM given")
    return f"{path}#{_relation(rng, 't')}"


def _postgres_literal(cell: Any, kind: pa.DataType) -> str:
    if cell is None:
        return "NULL"
    match family(kind):
        case "list":
            items = ", ".join(_postgres_literal(item, kind.value_type) for item in cell)
            return f"ARRAY[{items}]::{POSTGRES_TYPES[kind]}"
        case "instant" | "time":
            text = spell(cell * tick(kind), kind, 1)
        case "duration":
            text = f"{cell} microseconds"
        case "bytes":
            text = "\\x" + cell.hex()
        case _:
            text = str(cell)
    escaped = text.translate({ord("\\"): "\\\\", ord("'"): "''", ord("\r"): "\\r", ord("\n"): "\\n"})
    return f"E'{escaped}'::{POSTGRES_TYPES[kind]}"


def write_postgres(table: Table, place: Place, rng: Random) -> str:
    """Writes a table, which replaces the last one that this process wrote for the same side."""
    server, name = place.postgres(), f"drawn_{place.stem}_{os.getpid()}"
    kinds = [table.kinds[column] for column in table.cells]
    rows = ", ".join(f"({', '.join(map(_postgres_literal, row, kinds))})" for row in table.rows())
    # An INSERT may put a short row into an earlier page, whereas CREATE TABLE AS keeps the rows in order.
    written = f"INSERT INTO declared VALUES {rows} RETURNING *" if rows else "TABLE declared"
    server.execute(
        f"DROP TABLE IF EXISTS {name}; CREATE TEMP TABLE declared ({_declaration(table, POSTGRES_TYPES)});"
        f"CREATE TABLE {name} AS WITH written AS ({written}) TABLE written; DROP TABLE declared"
    )
    return f"{server.url}#{_relation(rng, name)}"


def _mysql_literal(cell: Any, kind: pa.DataType) -> str:
    if cell is None:
        return "NULL"
    match family(kind):
        case "instant":
            return f"'{spell(cell * tick(kind), kind, 1).removesuffix('Z')}'"
        case "bytes":
            return f"X'{cell.hex()}'"
        case "text":
            return f"_utf8mb4 X'{cell.encode().hex()}'"
    return f"{float(cell):.17e}" if pa.types.is_floating(kind) else f"'{cell}'"


def write_mysql(table: Table, place: Place, rng: Random) -> str:
    """Writes a table, which replaces the last one that this process wrote for the same side."""
    server, name = place.mysql(), f"drawn_{place.stem}_{os.getpid()}"
    kinds = [table.kinds[column] for column in table.cells]
    rows = ", ".join(f"({', '.join(map(_mysql_literal, row, kinds))})" for row in table.rows())
    server.execute(
        f"SET sql_mode = 'ANSI_QUOTES,STRICT_ALL_TABLES'; DROP TABLE IF EXISTS {name};"
        f"CREATE TABLE {name} ({_declaration(table, MYSQL_TYPES)});"
        + (f"INSERT INTO {name} VALUES {rows}" if rows else "")
    )
    return f"{server.url}#{_relation(rng, name)}"
