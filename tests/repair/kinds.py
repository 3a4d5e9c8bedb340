"""The types of each dialect, and awkward values for them. No two values of a kind are equal to tieout."""

import struct
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time
from decimal import Decimal
from math import inf, nan, nextafter
from typing import Any
from uuid import UUID

import pyarrow as pa

type Row = tuple[Any, ...]


@dataclass(frozen=True)
class Kind:
    # A kind without an Arrow type exists only in databases, which parse its values from text.
    arrow: pa.DataType | None
    values: list[Any]
    # Each dialect that has the kind maps to its name for the type.
    declared: dict[str, str]
    # These values are held by only the dialects that the key lists.
    more: dict[str, list[Any]] = field(default_factory=dict)
    can_be_key: bool = True


@dataclass(frozen=True)
class Column:
    name: str
    declared: str
    kind: Kind


def having(dialects: str = "", **declared: str) -> dict[str, str]:
    """`dialects` are those whose tables are made from Parquet files, and so need no name for the type."""
    return dict.fromkeys(dialects.split(), "") | declared


def single(value: float) -> float:
    return struct.unpack("f", struct.pack("f", value))[0]


def decimals(text: str) -> list[Decimal]:
    return [Decimal(word) for word in text.split()]


FILES = "spark snowflake bigquery sqlserver"
TEXTS = [
    *("", "it's", "''", '"a" `b` [c]', "\\", "\\'); --", "\\n\\0\\x41\\u0041%_", "a\r\nb\rc\td", "a\nb", "NULL"),
    *("-- x\n/* y", "*/ ;\n; # z", "\n\\.\n\\! echo x\n\\q\n", "\n.quit\nGO\n/\ndelimiter x\n", "\x1a\x08\x1b\x7f"),
    *(":var :'var' :DBNAME ? @a $1 $$", "${x} ${spark.app.name} $(x) &x {{x}}", "é ß 漢 😀", "\ufeff\u2028\x85", "a  "),
]
NUL = {f"mysql sqlite duckdb {FILES}": ["a\0b"]}
# A collation that is blind to case, accents or trailing spaces takes several of these for the same.
TWINS = ["a", "A", "a ", "A  ", "á", "", " ", "ss", "ß", "a'", "A'"]
DOUBLES = [0.1, nextafter(0.1, 1), 1 / 3, -0.0, 5e-324, 2.2250738585072014e-308, 1.7976931348623157e308, 1e23]
DOUBLES += [2.0**53 + 2, -(2.0**63), 1.0, 8.41e21, 4.1373305271452e-301, -6.123233995736766e-17]
SINGLES = [single(each) for each in (0.1, 0.10000001, 1 / 3, -0.0, 1e-45, 3.4028234e38, 16777216, 7.038531e-26, -1e15)]
NOT_FINITE = {"postgresql duckdb spark snowflake bigquery": [nan, inf, -inf]}
MOMENTS = [datetime(1970, 1, 2), datetime(2024, 3, 10, 2, 30), datetime(2024, 11, 3, 5, 30, 0, 1)]
MOMENTS += [datetime(2024, 11, 3, 6, 30, 0, 1), datetime(2024, 2, 1, 23, 59, 59, 999999), datetime(2038, 1, 19, 3, 14)]
FAR_MOMENTS = [datetime.min, datetime.max, datetime(1582, 10, 10, 12), datetime(1969, 12, 31, 23, 59, 59, 999999)]
DOCUMENTS = ["{}", "[]", '{"a": 1}', '{"a": "1"}', '{"A": 1}', '"it\'s \\"x\\" \\\\ \\n"', "true", "9007199254740993"]
DOCUMENTS += ['{"a": [1.5, null, {"é😀": "-- ;"}]}']
WORD_LISTS = [[], [None], [""], ["NULL"], ["a,b", "{c}", '"', " d "], ["\\", "'", "\n"], ["a"], ["A"], ["😀", "${x}"]]
NESTED = pa.struct([("n", pa.int64()), ("it's a", pa.string()), ("l", pa.list_(pa.float64()))])

INTEGER = Kind(
    pa.int64(),
    [0, 1, -1, 2**31, 2**53, 2**53 + 1, 2**63 - 1, 2**63 - 2, -(2**63)],
    having(FILES, postgresql="bigint", mysql="bigint", sqlite="INTEGER", duckdb="BIGINT"),
)
TEXT = Kind(pa.string(), TEXTS, having(FILES, postgresql="text", mysql="text", sqlite="TEXT", duckdb="VARCHAR"), NUL)
BLIND_TEXT = Kind(
    pa.string(),
    TWINS,
    having(
        FILES,
        postgresql="text COLLATE blind",
        mysql="varchar(20) COLLATE utf8mb4_general_ci",
        sqlite="TEXT COLLATE NOCASE",
        duckdb="VARCHAR COLLATE NOCASE.NOACCENT",
    ),
)
KINDS = [
    INTEGER,
    TEXT,
    BLIND_TEXT,
    Kind(
        pa.string(),
        TWINS,
        having(postgresql="citext", mysql="varchar(20) CHARACTER SET latin1", sqlite="TEXT COLLATE RTRIM"),
    ),
    Kind(pa.string(), ["a", "A", "", " a", "é'"], having(postgresql="char(5)", mysql="char(5)")),
    Kind(pa.int16(), [0, -32768, 32767], having(FILES, postgresql="smallint", mysql="smallint", duckdb="SMALLINT")),
    Kind(pa.uint64(), [0, 2**63, 2**64 - 1, 2**64 - 2], having(mysql="bigint unsigned", duckdb="UBIGINT")),
    Kind(pa.bool_(), [True, False], having(FILES, postgresql="boolean", mysql="boolean", duckdb="BOOLEAN")),
    Kind(
        pa.decimal128(38, 9),
        decimals(f"0 0.000000001 -0.1 100 {'9' * 29}.999999999 {'9' * 29}.999999998 -{'9' * 29}.999999999"),
        having(FILES, postgresql="numeric(38,9)", mysql="decimal(38,9)", duckdb="DECIMAL(38,9)"),
    ),
    Kind(
        pa.decimal256(65, 30),
        decimals(f"0 1e-30 {'9' * 35}.{'9' * 30} {'9' * 35}.{'9' * 29}8 -12.5"),
        having(postgresql="numeric(65,30)", mysql="decimal(65,30)"),
    ),
    Kind(
        pa.float64(),
        DOUBLES,
        having(FILES, postgresql="float8", mysql="double", sqlite="REAL", duckdb="DOUBLE"),
        NOT_FINITE | {"sqlite": [inf, -inf]},
    ),
    Kind(pa.float32(), SINGLES, having(FILES, postgresql="real", mysql="float", duckdb="FLOAT"), NOT_FINITE),
    Kind(
        pa.date32(),
        [
            date.min,
            date.max,
            date(1582, 10, 10),
            date(1969, 12, 31),
            date(2024, 2, 1),
            date(2024, 1, 2),
            date(69, 3, 4),
        ],
        having(FILES, postgresql="date", mysql="date", duckdb="DATE"),
    ),
    Kind(
        pa.timestamp("us"),
        MOMENTS + FAR_MOMENTS,
        having(FILES, postgresql="timestamp", mysql="datetime(6)", duckdb="TIMESTAMP"),
    ),
    Kind(
        pa.timestamp("us", "UTC"),
        [moment.replace(tzinfo=UTC) for moment in MOMENTS],
        having(FILES, postgresql="timestamptz", mysql="timestamp(6) NULL", duckdb="TIMESTAMPTZ"),
        {f"postgresql duckdb {FILES}": [moment.replace(tzinfo=UTC) for moment in FAR_MOMENTS]},
    ),
    Kind(
        pa.time64("us"),
        [time.min, time.max, time(0, 0, 0, 1), time(12, 30)],
        having("snowflake bigquery sqlserver", postgresql="time", mysql="time(6)", duckdb="TIME"),
    ),
    Kind(
        pa.binary(),
        [b"", b"\0", b"\0\0", b"a", b"A", b"a ", b"'\\", b"\\x41", b"\xff\xfe\r\n", bytes(range(256))],
        having(FILES, postgresql="bytea", mysql="varbinary(300)", sqlite="BLOB", duckdb="BLOB"),
    ),
    Kind(
        pa.uuid(),
        [UUID(int=0), UUID(int=2**128 - 1), UUID("80e1f2a3-0b4c-4d5e-8f60-718293a4b5c6")],
        having("sqlserver", postgresql="uuid", duckdb="UUID"),
    ),
    Kind(
        pa.json_(),
        DOCUMENTS,
        having("snowflake bigquery", postgresql="jsonb", mysql="json", duckdb="JSON"),
        can_be_key=False,
    ),
    Kind(pa.json_(), DOCUMENTS, having(postgresql="json"), can_be_key=False),
    Kind(
        pa.list_(pa.int64()),
        [[], [1, 2], [2, 1], [2**63 - 1, -(2**63)]],
        having("spark snowflake bigquery", postgresql="bigint[]", duckdb="BIGINT[]"),
        {"postgresql duckdb spark": [[None], [1, None]]},
        can_be_key=False,
    ),
    Kind(pa.list_(pa.string()), WORD_LISTS, having("spark", postgresql="text[]", duckdb="VARCHAR[]"), can_be_key=False),
    Kind(
        NESTED,
        [
            {"n": None, "it's a": None, "l": None},
            {"n": 1, "it's a": "\\'\n", "l": []},
            {"n": -(2**63), "it's a": "", "l": [0.1, None, nan, 5e-324]},
        ],
        having("spark", duckdb='STRUCT(n BIGINT, "it\'s a" VARCHAR, l DOUBLE[])'),
        can_be_key=False,
    ),
    Kind(
        pa.map_(pa.string(), pa.int64()),
        [[], [("a", 1)], [("A", 1)], [("a", None)], [("z'\\", 2**63 - 1), ("", 0)]],
        having("spark", duckdb="MAP(VARCHAR, BIGINT)"),
        can_be_key=False,
    ),
    Kind(None, ["NaN", "Infinity", "1e-40", "1" + "0" * 80, "-1.5"], having(postgresql="numeric")),
    Kind(None, [str(2**127 - 1), str(1 - 2**127), "0"], having(duckdb="HUGEINT")),
    Kind(
        None,
        ["infinity", "-infinity", "12345-06-07"],
        having(postgresql="date", duckdb="DATE"),
        {"postgresql": ["0044-03-15 BC"], "duckdb": ["0044-03-15 (BC)"]},
    ),
    Kind(
        None,
        ["infinity", "-infinity", "12345-06-07 01:02:03+00"],
        having(postgresql="timestamptz", duckdb="TIMESTAMPTZ"),
        {"postgresql": ["0044-03-15 01:02:03+00 BC"]},
    ),
    Kind(None, ["2024-01-01 00:00:00.000000001", "2024-01-01 00:00:00.000000002"], having(duckdb="TIMESTAMP_NS")),
    Kind(
        None,
        ["1 month", "30 days", "-1 month 2 days 3 microseconds", "-14 months", "1 microsecond"],
        having(postgresql="interval", duckdb="INTERVAL"),
        # PostgreSQL's days and hours are read as one length, so they come back regrouped.
        {"duckdb": ["-1 month 2 days -3 microseconds", "25 hours"]},
        can_be_key=False,
    ),
    Kind(None, ["{{1,2},{3,4}}", "{1,2,3,4}", "{}"], having(postgresql="integer[]"), can_be_key=False),
    Kind(None, ["10.0.0.1", "10.0.0.1/8", "::1"], having(postgresql="inet")),
    Kind(None, ["(1,2)", "(0.1,-3)"], having(postgresql="point")),
    Kind(None, ["-838:59:59", "838:59:59", "-00:00:00.000001", "01:00:00"], having(mysql="time(6)")),
    Kind(None, ["2", "1", "it's"], having(mysql="enum('2', '1', 'it''s')", duckdb="ENUM('2', '1', 'it''s')")),
    Kind(None, ["", "a", "a,b"], having(mysql="set('a', 'b')")),
    Kind(None, [0, 49, 2**64 - 1], having(mysql="bit(64)")),
    Kind(None, [0, 1901, 2155], having(mysql="year")),
    # A column of SQLite that has no type keeps the type of each value. Text there that spells a number is read as one.
    Kind(None, [1, 2**63 - 1, 2.5, "x7", "it's", b"\xff", b"it's"], having(sqlite="")),
]


def narrowed(kind: Kind, dialect: str) -> Kind:
    more = [value for dialects, values in kind.more.items() if dialect in dialects.split() for value in values]
    return replace(kind, values=kind.values + more, more={})


def kinds_of(dialect: str, *, in_parquet: bool) -> list[Kind]:
    return [kind for kind in KINDS if dialect in kind.declared and not (in_parquet and kind.arrow is None)]


def arrow_table(columns: list[Column], rows: list[Row]) -> pa.Table:
    arrays = [
        pa.array([row[place] for row in rows], column.kind.arrow or pa.string()) for place, column in enumerate(columns)
    ]
    return pa.table(arrays, [column.name for column in columns])
