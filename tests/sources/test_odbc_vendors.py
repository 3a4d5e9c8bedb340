"""SQL Server, Oracle, Db2, Teradata and faulty drivers, as scripted_driver.cc plays them.

The scripts follow the vendors' documents. They show what tieout does with such answers, and that its SQL parses. They
cannot show that a real server answers so.
"""

import datetime as dt
import json
import math
import struct
import uuid
from decimal import Decimal
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import sqlglot

from harness.binary import BINARY, Tieout, assert_refused
from harness.database_diffs import assert_same, cells_of, diff
from harness.suites import run_suite, verdicts, write_suite

DRIVER = BINARY.parents[1] / "lib/libtieout_scripted_driver.so"
SQL_SERVER = "Microsoft SQL Server"
TEXT, DOUBLE, BINARY_DATA, WIDE_TEXT = "1", "8", "-2", "-8"
LONG = "a" + "😀" * 5000
UUID = uuid.UUID("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11")


class Column(NamedTuple):
    """Holds a driver's description of a column, and the cell that it gives in each row."""

    type_name: str
    type: int
    size: int
    digits: int
    cells: list[Any]


def forms_of(cell: str | bytes | float | None) -> dict[str, list[int]] | None:
    """Returns the bytes for each C type. Narrow text loses what ASCII lacks, as it does in the C locale."""
    if isinstance(cell, str):
        return {TEXT: list(cell.encode("ascii", "replace")), WIDE_TEXT: list(cell.encode("utf-16le", "surrogatepass"))}
    if isinstance(cell, float):
        return {DOUBLE: list(struct.pack("d", cell))}
    return None if cell is None else {BINARY_DATA: list(cell)}


def answer(words: str, columns: dict[str, Column]) -> dict[str, Any]:
    described = [column._asdict() | {"name": name, "cells": None} for name, column in columns.items()]
    rows = zip(*(map(forms_of, column.cells) for column in columns.values()), strict=True)
    return {"words": words, "columns": described, "rows": list(rows)}


def play(tieout: Tieout, dbms: str, *answers: dict[str, Any], habit: str = "", **more: str) -> str:
    """Writes a script, and returns the address that plays it."""
    tieout.write("script.json", json.dumps({"dbms": dbms, "log": "log", "habit": habit, "answers": answers, **more}))
    return f"odbc:Driver={DRIVER};PWD=hunter2;Script=script.json"


def with_ids(column: Column) -> dict[str, Column]:
    cells = [*column.cells, None]
    return {"id": Column("", 4, 10, 0, [str(row) for row in range(len(cells))]), "v": column._replace(cells=cells)}


def statements(tieout: Tieout) -> list[str]:
    return (tieout.folder / "log").read_text().splitlines()


def instant(nanoseconds: int) -> pa.Array:
    return pa.array([nanoseconds], pa.timestamp("ns", "UTC"))


def decimal(text: str, precision: int, scale: int) -> pa.Array:
    return pa.array([Decimal(text)], pa.decimal128(precision, scale))


# Each entry has a column and its value in Arrow.
TYPES = {
    SQL_SERVER: [
        (Column("bit", -7, 1, 0, ["1"]), pa.array([True])),
        (Column("tinyint", -6, 3, 0, ["255"]), pa.array([255], pa.uint8())),
        (Column("bigint", -5, 19, 0, [str(-(2**63))]), pa.array([-(2**63)])),
        (Column("money", 3, 19, 4, ["922337203685477.5807"]), decimal("922337203685477.5807", 19, 4)),
        (Column("decimal", 3, 38, 38, ["-." + "9" * 38]), decimal("-0." + "9" * 38, 38, 38)),
        (Column("real", 7, 24, 0, [1.0000001192092896]), pa.array([1.0000001], pa.float32())),
        (Column("float", 6, 53, 0, [0.1 + 0.2]), pa.array([0.1 + 0.2])),
        (Column("date", 91, 10, 0, ["0001-01-01"]), pa.array([dt.date.min])),
        (Column("datetime", 93, 23, 3, ["1970-01-01 00:00:00.003"]), pa.array([3000], pa.timestamp("us"))),
        (Column("datetime2", 93, 27, 7, ["1970-01-01 00:00:00.0000001"]), pa.array([100], pa.timestamp("ns"))),
        (Column("datetimeoffset", -155, 34, 7, ["1970-01-01 05:30:00.0000001 +05:30"]), instant(100)),
        (Column("time", -154, 16, 7, ["00:00:00.0000001"]), pa.array([100], pa.time64("ns"))),
        (Column("uniqueidentifier", -11, 36, 0, [str(UUID).upper()]), pa.array([UUID.bytes], pa.uuid())),
        (Column("nchar", -8, 5, 0, [" é   "]), pa.array([" é"])),
        (Column("varchar", 12, 0, 0, ["é\0 "]), pa.array(["é\0 "])),
        (Column("xml", -152, 0, 0, [f"<a>{LONG}</a>"]), pa.array([f"<a>{LONG}</a>"])),
        (Column("geography", -151, 0, 0, [b"\0\xff" * 5000]), pa.array([b"\0\xff" * 5000])),
    ],
    "Oracle": [
        (Column("NUMBER", 6, 38, 0, ["." + "1" * 38]), decimal("0." + "1" * 38, 38, 38)),
        (Column("FLOAT", 8, 126, 0, [str(2**53 + 1)]), pa.array([2**53 + 1])),
        (Column("NUMBER", 3, 5, 2, ["-.5"]), decimal("-0.5", 5, 2)),
        (Column("BINARY_DOUBLE", 8, 15, 0, [-math.inf]), pa.array([-math.inf])),
        (Column("BINARY_FLOAT", 7, 7, 0, [0.5]), pa.array([0.5], pa.float32())),
        (Column("DATE", 91, 19, 0, ["0001-12-31 00:00:10 BC"]), pa.array([10 - 719163 * 86400], pa.timestamp("s"))),
        (Column("TIMESTAMP", 93, 29, 0, ["1970-01-01 00:00:00.000000010"]), pa.array([10], pa.timestamp("ns"))),
        (Column("TIMESTAMP WITH TIME ZONE", 93, 29, 9, ["1970-01-01 00:00:00.000000010Z"]), instant(10)),
        (Column("CLOB", -1, 2**31 - 1, 0, [LONG]), pa.array([LONG])),
    ],
    "DB2/LINUXX8664": [
        (Column("DECFLOAT", -360, 34, 0, ["1." + "1" * 33 + "E+3"]), decimal("1111." + "1" * 30, 34, 30)),
        (Column("DECFLOAT", -360, 16, 0, ["-Infinity"]), pa.array([-math.inf])),
        (Column("BOOLEAN", 16, 1, 0, ["0"]), pa.array([False])),
        (Column("GRAPHIC", -95, 3, 0, ["漢  "]), pa.array(["漢"])),
        (Column("CLOB", -99, 0, 0, [LONG]), pa.array([LONG])),
        (Column("BLOB", -98, 0, 0, [b"\0"]), pa.array([b"\0"])),
    ],
    "Teradata": [
        (Column("NUMBER", 8, 15, 0, [str(2**53 + 1) + "."]), pa.array([2**53 + 1])),
        (Column("TIMESTAMP WITH TIME ZONE", 93, 32, 6, ["1970-01-01 01:00:00.000001+01:00"]), instant(1000)),
    ],
}
PARSERS = {SQL_SERVER: "tsql", "Oracle": "oracle", "Teradata": "teradata"}


@pytest.mark.parametrize("dbms", TYPES)
def test_types(tieout: Tieout, dbms: str) -> None:
    columns = {f"c{place}": column for place, (column, _) in enumerate(TYPES[dbms])}
    values = pa.table({f"c{place}": value for place, (_, value) in enumerate(TYPES[dbms])})
    pq.write_table(values, tieout.folder / "same.parquet")
    location = play(tieout, dbms, answer("ORDERS", columns)) + ("#orders" if dbms.startswith(("O", "D")) else "#ORDERS")
    assert_same(tieout, location, "same.parquet", *(["--strict-types"] if dbms == SQL_SERVER else []))
    select = statements(tieout)[-1]
    parsed = sqlglot.parse_one(select, PARSERS.get(dbms))
    assert isinstance(parsed, sqlglot.exp.Select)
    converted = [
        column.type_name for column, each in zip(columns.values(), parsed.selects, strict=True) if each.key != "column"
    ]
    assert converted == {
        "Oracle": ["NUMBER", "FLOAT", "NUMBER", "DATE", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE"],
        "Teradata": ["NUMBER", "TIMESTAMP WITH TIME ZONE"],
    }.get(dbms, [])


@pytest.mark.parametrize(
    ("column", "other"),
    [
        (Column("datetime2", 93, 27, 7, ["9999-12-31 23:59:59.9999999"]), "9999-12-31 23:59:59.9999998"),
        (Column("timestamp", 93, 32, 12, ["2024-01-01 00:00:00.000000000001"]), "2024-01-01 00:00:00"),
        (Column("timestamp", 93, 19, 0, ["2024-01-01 00:00:00.000000001"]), "2024-01-01 00:00:00"),
        (Column("decimal", 3, 5, 0, ["1.001"]), "1"),
        (Column("nvarchar", -9, 1, 0, ["\ud83d"]), "\ufffd"),
    ],
)
def test_nothing_is_rounded_to_the_described_type(tieout: Tieout, column: Column, other: str) -> None:
    tieout.write("other.csv", f"id,v\n0,{other}\n1,\n")
    location = play(tieout, SQL_SERVER, answer("orders", with_ids(column))) + "#orders"
    assert diff(tieout, location, "other.csv", "-k", "id")["rows"]["changed"] == 1


@pytest.mark.parametrize("habit", ["", "no total", "keeps pairs whole"])
def test_long_text_in_pieces(tieout: Tieout, habit: str) -> None:
    texts = [LONG, *("é" * size for size in (2046, 2047, 2048, 4102, 4103)), "é" * 2046 + "😀"]
    location = play(tieout, SQL_SERVER, answer("orders", with_ids(Column("nvarchar", -9, 0, 0, texts))), habit=habit)
    pq.write_table(pa.table({"id": range(len(texts) + 1), "v": [*texts, None]}), tieout.folder / "same.parquet")
    assert_same(tieout, f"{location}#orders", "same.parquet", "-k", "id")


@pytest.mark.parametrize(
    ("habit", "column", "words"),
    [
        ("gives one piece", Column("nvarchar", -9, 0, 0, [LONG]), "cut a value short"),
        ("gives one piece and no total", Column("image", -4, 0, 0, [b"x" * 5000]), "cut a value short"),
        ("understates", Column("nvarchar", -9, 0, 0, [LONG]), "cut a value short"),
        ("starts again", Column("nvarchar", -9, 0, 0, [LONG]), "cut a value short"),
        ("drops a fraction", Column("time", 92, 8, 0, ["12:00:00"]), "cut a value short"),
        ("", Column("money", 3, 19, 4, ["$1,234.56"]), "regional formats"),
        ("", Column("datetime", 93, 23, 3, ["15-MAR-24"]), "regional formats"),
        ("", Column("datetimeoffset", -155, 34, 7, ["2024-01-01 00:00:00"]), "CAST"),
        ("", Column("int", 4, 10, 0, ["4294967296"]), "no int32"),
        ("", Column("real", 7, 7, 0, [0.1 + 0.2]), "CAST"),
        ("", Column("varchar", 12, 1, 0, [b"x"]), "cannot give a value"),
        ("", Column("sql_variant", -150, 8000, 0, ["1"]), 'type "sql_variant"'),
    ],
)
def test_what_does_not_arrive_whole_is_an_error(tieout: Tieout, habit: str, column: Column, words: str) -> None:
    tieout.write("none.csv", "id,v\n")
    location = play(tieout, SQL_SERVER, answer("orders", with_ids(column)), habit=habit) + "#orders"
    assert_refused(tieout.run("diff", location, "none.csv"), 'column "v"', words)


def test_an_unknown_database_is_read_by_the_standard(tieout: Tieout) -> None:
    location = play(tieout, "Informix", answer("orders", with_ids(Column("interval", 110, 9, 0, ["1 02:00:00"]))))
    assert cells_of(tieout, f"{location}#orders") == ["1 02:00:00"]
    assert statements(tieout)[-1] == 'SELECT "id", "v" FROM "orders"'


def test_sql_server_runs_a_query_as_it_is_written(tieout: Tieout) -> None:
    tieout.write("sums.csv", "column2\n3\n")
    columns = {"id": Column("sql_variant", -150, 0, 0, ["1"]), "": Column("int", 4, 10, 0, ["3"])}
    query = "SELECT id, count(*) FROM #orders GROUP BY id"
    location = play(tieout, SQL_SERVER, answer("orders", columns))
    assert_same(tieout, f"{location}#({query});", "sums.csv", "--columns", "column2")
    assert statements(tieout)[-1] == f"({query})"


@pytest.mark.parametrize(("dbms", "fix"), [("Oracle", "NLS_LANG"), ("Teradata", "CharacterSet=UTF16")])
def test_a_session_that_replaces_characters(tieout: Tieout, dbms: str, fix: str) -> None:
    location = play(tieout, dbms, answer("6F22", {"t": Column("varchar", 12, 1, 0, ["?"])}))
    assert_refused(tieout.run("diff", f"{location}#orders", "none.csv"), "changes text", fix)


def test_a_password_that_the_driver_repeats(tieout: Tieout) -> None:
    outcome = tieout.run("diff", play(tieout, "Oracle", refusal="hunter2 is wrong") + "#orders", "none.csv")
    assert_refused(outcome, "*** is wrong", "check UID and PWD")
    location = play(tieout, "Oracle", refusal="no me@db over TCP/IP").replace("PWD=hunter2;", "")
    assert_refused(tieout.run("diff", f"{location}#orders", "none.csv"), "no me@db over TCP/IP")


@pytest.mark.parametrize(
    ("dbms", "limit"),
    [(SQL_SERVER, "TOP 2"), ("Teradata", "TOP 2"), ("Oracle", "FETCH FIRST 2"), ("DB2/NT64", "FETCH FIRST 2")],
)
def test_checks_are_written_in_the_dialect(tieout: Tieout, dbms: str, limit: str) -> None:
    uri = play(tieout, dbms, answer("count(*)", {"n": Column("int", 4, 10, 0, ["3"])}))
    check = {"type": "row_count", "dataset": "orders", "condition": "eq", "threshold": 3}
    write_suite(tieout, check, datasources=[{"name": "db", "type": "odbc", "uri": uri}])
    assert verdicts(run_suite(tieout))["c0"][0] == "pass"
    sql = next(line for line in statements(tieout) if "count(*)" in line)
    assert limit in sql
    assert ('"ORDERS"' in sql) == (limit != "TOP 2")
    assert sqlglot.parse_one(sql, PARSERS.get(dbms)).args["limit"]
