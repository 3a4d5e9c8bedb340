"""Plays a cloud warehouse and its ADBC driver, with the faults that the driver's source code shows.

DuckDB runs the SQL. tieout reaches it through tests/sources/relay_driver, which also describes the protocol.
"""

import json
import re
import socketserver
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any, ClassVar
from urllib.parse import parse_qsl, urlsplit

import duckdb
import pyarrow as pa

from harness.binary import BINARY, environment

RELAY = BINARY.parents[1] / "lib/libtieout_relay_driver.so"


class DriverError(Exception):
    pass


class Warehouse:
    """The base class announces the true number of rows, and changes no value."""

    address: ClassVar[str]

    def __init__(self) -> None:
        self.database = duckdb.connect()
        self.env: dict[str, str] = {}
        #: What the driver was last opened with. `parameters` are those of the address.
        self.options: dict[str, str] = {}
        self.parameters: dict[str, str] = {}
        #: Changes the rows of each result after they were counted, as a broken stream does.
        self.damage: Callable[[pa.Table], pa.Table] = lambda rows: rows
        #: Runs after each statement.
        self.meanwhile = "SELECT 1"

    def location(self, table: str, parameters: str = "") -> str:
        return f"{self.address}?driver={RELAY}{parameters and '&'}{parameters}#{table}"

    def open(self, options: dict[str, str]) -> None:
        self.options = options
        self.parameters = dict(parse_qsl(urlsplit(options.get("uri", "")).query))

    def execute(self, sql: str) -> pa.Table:
        return self.database.execute(sql.replace("`", '"')).to_arrow_table()

    def describe(self, sql: str) -> pa.Table:
        raise DriverError(f"cannot describe {sql}")

    def announce(self, rows: int) -> int:
        return rows

    def convert(self, rows: pa.Table) -> pa.Table:
        return rows

    def answer(self, request: bytes) -> bytes:
        verb, sql, *pairs = request.decode().split("\0")[:-1]
        rows, count = pa.table({}), -1
        try:
            if verb == "open":
                self.open(dict(zip(pairs[::2], pairs[1::2], strict=True)))
            elif verb == "describe":
                rows = self.describe(sql)
            else:
                rows = self.convert(self.execute(sql))
                rows, count = self.damage(rows) if len(rows) else rows, self.announce(len(rows))
                self.database.execute(self.meanwhile)
        except (DriverError, duckdb.Error) as error:
            return f"!{error}".encode()
        stream = pa.BufferOutputStream()
        with pa.ipc.new_stream(stream, rows.schema) as writer:
            writer.write_table(rows, max_chunksize=4)
        return f"{count}\n".encode() + stream.getvalue().to_pybytes()

    @contextmanager
    def serving(self) -> Iterator[None]:
        answer = self.answer

        class Handler(socketserver.StreamRequestHandler):
            def handle(self) -> None:
                self.wfile.write(answer(self.rfile.read()))

        with socketserver.TCPServer(("127.0.0.1", 0), Handler) as server, self.database:
            self.env = environment(TIEOUT_RELAY_PORT=str(server.server_address[1]))
            thread = threading.Thread(target=server.serve_forever, args=[0.01])
            thread.start()
            try:
                yield
            finally:
                server.shutdown()
                thread.join()


class BigQuery(Warehouse):
    address = "bigquery:///project"
    knows_the_count = True

    def announce(self, rows: int) -> int:
        return rows if self.knows_the_count else 0


class Databricks(Warehouse):
    address = "databricks://token:hunter2@host.invalid:443/sql"

    def open(self, options: dict[str, str]) -> None:
        if "uri" in options and len(options) > 1:
            raise DriverError("an address and other options were both given")
        super().open(options)

    def announce(self, rows: int) -> int:
        return -1

    def convert(self, rows: pa.Table) -> pa.Table:
        for place, field in enumerate(rows.schema):
            if pa.types.is_decimal(field.type) and self.parameters.get("useArrowNativeDecimal") != "true":
                name = {"Spark:DataType:SqlName": f"DECIMAL({field.type.precision},{field.type.scale})"}
                rows = rows.set_column(place, pa.field(field.name, pa.string(), metadata=name), rows[place].cast("str"))
        return rows


def snowflake_value(kind: str, text: str | None) -> str:
    """Returns SQL for a value of a type that DuckDB lacks, such as `timestamp_ntz(2)` or `variant`.

    It is a struct of the value's text, in a member that is named after the type.
    """
    return f"{{'{kind}': {'NULL' if text is None else repr(text)}::TEXT}}"


def split_time(text: str) -> tuple[datetime, str]:
    """Returns the whole seconds and the nine places of a time, or of a timestamp that may end in an offset."""
    seconds, places, offset = re.fullmatch(r"([^.]*)\.?(\d*)(.*)", text).groups()
    return datetime.fromisoformat(("" if "-" in seconds else "1970-01-01 ") + seconds + offset), places.ljust(9, "0")


def in_utc(time: datetime) -> datetime:
    return time.replace(tzinfo=None) - (time.utcoffset() or timedelta())


def convert_to_utc(zone: str, value: str) -> str:
    assert zone == "UTC"
    ((kind, text),) = json.loads(value).items()
    if text is None:
        return value
    time, places = split_time(text)
    return json.dumps({kind: f"{in_utc(time)}.{places}"})


def to_varchar(value: str, pattern: str) -> str | None:
    (text,) = json.loads(value).values()
    if text is None:
        return None
    time, places = split_time(text)
    codes = {"UUUU": f"{time.year:04}", "MM": "%m", "DD": "%d", "HH24": "%H", "MI": "%M", "SS": "%S", "FF9": places}
    return time.strftime(re.sub(r"\w+", lambda element: codes[element[0]], pattern))


class Snowflake(Warehouse):
    address = "snowflake://me:hunter2@account.invalid/db"

    def __init__(self) -> None:
        super().__init__()
        self.database.create_function("spell", to_varchar, ["TEXT", "TEXT"], "TEXT", null_handling="special")
        self.database.create_function("move", convert_to_utc, ["TEXT", "TEXT"], "JSON")
        self.database.execute("CREATE MACRO to_varchar(value, pattern) AS spell(to_json(value), pattern)")
        self.database.execute("CREATE MACRO convert_timezone(zone, value) AS move(zone, to_json(value))")

    def describe(self, sql: str) -> pa.Table:
        return self.convert(self.execute(f"SELECT * FROM ({sql}\n) LIMIT 0"), is_description=True)

    def convert(self, rows: pa.Table, *, is_description: bool = False) -> pa.Table:
        for place, field in enumerate(rows.schema):
            if pa.types.is_struct(field.type):
                kind, _, scale = field.type[0].name.rstrip(")").partition("(")
                texts = rows[place].flatten()[0]
                column = self.times(kind, int(scale), texts.to_pylist(), is_description) if scale else texts
                metadata = {"SNOWFLAKE_TYPE": kind} if is_description else None
                rows = rows.set_column(place, pa.field(field.name, column.type, metadata=metadata), column)
        return rows

    @staticmethod
    def times(kind: str, scale: int, texts: list[str | None], is_description: bool) -> Any:
        """Counts in units of the scale, and labels the counts with the unit of a third of the scale."""
        unit = "ns" if is_description and kind in ("time", "timestamp_ltz") else ["s", "ms", "us", "ns"][scale // 3]
        if kind == "time":
            label = pa.time32(unit) if unit in ("s", "ms") else pa.time64(unit)
        else:
            label = pa.timestamp(unit, None if kind == "timestamp_ntz" else "UTC")

        def count(text: str) -> int:
            time, places = split_time(text)
            seconds = (in_utc(time) - datetime(1970, 1, 1)) // timedelta(seconds=1)
            if abs(seconds * 10**scale) >= 2**63:
                raise DriverError(f"{text} does not fit in nanoseconds")
            return seconds * 10**scale + int(places) // 10 ** (9 - scale)

        return pa.array([text and count(text) for text in texts], f"int{label.bit_width}").view(label)
