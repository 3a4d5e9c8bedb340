"""The real clients that run repair scripts.

Rows go in as hexadecimal, as parameters or as Arrow, and come out as exact text. So no literal is written the way that
tieout writes it, and no comparison is left to a collation.
"""

import sqlite3
import subprocess
from collections.abc import Sequence
from contextlib import closing
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from random import Random
from typing import Any, ClassVar

import duckdb

from database_servers import Mysql, Postgres, neutral_environment
from harness.binary import PATIENCE_SECONDS
from harness.database_diffs import fresh_name
from repair.kinds import Column, Row, arrow_table

type Spelled = tuple[str | None, ...]

FAR_ZONES = ["Pacific/Kiritimati", "America/New_York", "Asia/Kathmandu"]


def some(rng: Random, *choices: str) -> list[str]:
    return [choice for choice in choices if rng.random() < 0.6]


def feed(command: Sequence[str | Path], script: Path, **variables: str) -> None:
    with script.open("rb") as stdin:
        outcome = subprocess.run(
            command,
            stdin=stdin,
            capture_output=True,
            env=neutral_environment() | variables,
            cwd=script.parent,
            timeout=PATIENCE_SECONDS,
            check=False,
        )
    assert outcome.returncode == 0, f"{command} {variables}\n{outcome.stderr.decode(errors='replace')}"


def text_of(value: Any) -> str:
    """Returns the text that a server parses as the value. Only PostgreSQL is given lists, or bytes as text."""
    match value:
        case bool():
            return str(int(value))
        case bytes():
            return f"\\x{value.hex()}"
        case Decimal():
            return f"{value:f}"
        case datetime():
            return value.replace(tzinfo=None).isoformat(" ")
        case list():
            escapes = str.maketrans({"\\": "\\\\", '"': '\\"'})
            items = ("NULL" if item is None else f'"{text_of(item).translate(escapes)}"' for item in value)
            return f"{{{','.join(items)}}}"
    return str(value)


def from_hexadecimal(output: str) -> list[Spelled]:
    def cell(text: str) -> str | None:
        return None if text == "NULL" else bytes.fromhex(text[1:]).decode(errors="surrogateescape")

    return [tuple(map(cell, line.split("\t"))) for line in output.splitlines()]


class Client:
    dialect: ClassVar[str]
    quote: ClassVar[str] = '"'
    # This is set where tieout cannot read the client's tables, and diffs Parquet files in their place.
    files_only: ClassVar[bool] = False

    def quoted(self, name: str) -> str:
        return self.quote + name.replace(self.quote, self.quote * 2) + self.quote

    def creation(self, table: str, columns: list[Column]) -> str:
        declarations = ", ".join(f"{self.quoted(column.name)} {column.declared}" for column in columns)
        return f"DROP TABLE IF EXISTS {self.quoted(table)}; CREATE TABLE {self.quoted(table)} ({declarations});"

    def create(self, table: str, columns: list[Column], rows: list[Row]) -> None:
        """Creates the table, or replaces it."""
        raise NotImplementedError

    def location(self, table: str) -> str:
        raise NotImplementedError

    def flags(self, table: str) -> list[str]:
        """Returns what tieout needs beside --sql to write a script for the table."""
        return []

    def run(self, script: Path, rng: Random) -> None:
        """Runs a script in a session with random hostile settings, and fails at its first error."""
        raise NotImplementedError

    def read(self, table: str, columns: list[Column]) -> list[Spelled]:
        raise NotImplementedError

    def spell(self, columns: list[Column], rows: list[Row]) -> list[Spelled]:
        """Returns what `read` gives for a table of these rows."""
        table = fresh_name()
        self.create(table, columns, rows)
        return self.read(table, columns)


class Psql(Client):
    dialect = "postgresql"

    def __init__(self, server: Postgres) -> None:
        self.server = server
        server.execute(
            "CREATE EXTENSION IF NOT EXISTS citext; CREATE COLLATION IF NOT EXISTS blind"
            " (provider = icu, locale = 'und-u-ks-level1-ka-shifted', deterministic = false)"
        )

    def create(self, table: str, columns: list[Column], rows: list[Row]) -> None:
        def cell(value: Any, column: Column) -> str:
            if value is None:
                return "NULL"
            return f"convert_from('\\x{text_of(value).encode().hex()}', 'UTF8')::{column.declared.split()[0]}"

        inserts = (f"INSERT INTO {self.quoted(table)} VALUES ({', '.join(map(cell, row, columns))});" for row in rows)
        self.server.execute(f"SET TimeZone = 'UTC'; {self.creation(table, columns)} {''.join(inserts)}")

    def location(self, table: str) -> str:
        return f"{self.server.url}#{self.quoted(table)}"

    def run(self, script: Path, rng: Random) -> None:
        settings = some(
            rng,
            "standard_conforming_strings=off",
            f"TimeZone={rng.choice(FAR_ZONES)}",
            f"DateStyle={rng.choice(['SQL,DMY', 'German', 'Postgres,YMD'])}",
            "IntervalStyle=sql_standard",
            "extra_float_digits=-3",
            "bytea_output=escape",
            "array_nulls=off",
        )
        feed(
            [self.server.client, "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--set=var=1", self.server.url],
            script,
            PGOPTIONS=" ".join(f"-c {setting}" for setting in settings),
            PGCLIENTENCODING=rng.choice(["UTF8", "LATIN1", "SJIS"]),
        )

    def read(self, table: str, columns: list[Column]) -> list[Spelled]:
        names = (self.quoted(column.name) for column in columns)
        cells = ", ".join(f"coalesce('x' || encode(convert_to({name}::text, 'UTF8'), 'hex'), 'NULL')" for name in names)
        return from_hexadecimal(self.server.execute(f"SET TimeZone = 'UTC'; SELECT {cells} FROM {self.quoted(table)}"))


class MysqlShell(Client):
    dialect = "mysql"
    quote = "`"

    def __init__(self, server: Mysql) -> None:
        self.server = server

    def create(self, table: str, columns: list[Column], rows: list[Row]) -> None:
        def cell(value: Any) -> str:
            match value:
                case None:
                    return "NULL"
                case int():
                    return text_of(value)
                case bytes():
                    return f"x'{value.hex()}'"
            return f"CONVERT(x'{text_of(value).encode().hex()}' USING utf8mb4)"

        inserts = (f"INSERT INTO {self.quoted(table)} VALUES ({', '.join(map(cell, row))});" for row in rows)
        self.server.execute(f"SET time_zone = '+00:00'; {self.creation(table, columns)} {''.join(inserts)}")

    def location(self, table: str) -> str:
        return f"{self.server.url}#{self.quoted(table)}"

    def run(self, script: Path, rng: Random) -> None:
        modes = some(rng, "NO_BACKSLASH_ESCAPES", "ANSI_QUOTES", "PIPES_AS_CONCAT", "STRICT_ALL_TABLES")
        zone = rng.choice(["+00:00", "+13:45", "-11:00"])
        login = [f"--socket={self.server.socket}", "--user=root", f"--database={self.server.database}"]
        session = [
            f"--default-character-set={rng.choice(['utf8mb4', 'latin1'])}",
            f"--init-command=SET sql_mode = '{','.join(modes)}', time_zone = '{zone}'",
        ]
        feed([self.server.client, "--no-defaults", *login, *session], script)

    def read(self, table: str, columns: list[Column]) -> list[Spelled]:
        def cell(column: Column) -> str:
            # MySQL prints only six digits of a FLOAT.
            form = {"float": "CAST({} AS DOUBLE)", "bit(64)": "HEX({})", "varbinary(300)": "HEX({})"}
            value = form.get(column.declared, "{}").format(self.quoted(column.name))
            return f"CONCAT('x', HEX(CONVERT({value} USING utf8mb4)))"

        query = f"SELECT {', '.join(map(cell, columns))} FROM {self.quoted(table)}"
        return from_hexadecimal(self.server.execute(f"SET time_zone = '+00:00'; {query}"))


class SqliteLibrary(Client):
    """The library is the pinned one, while the shell is the system's, and versions parse floats differently."""

    dialect = "sqlite"

    def __init__(self, folder: Path) -> None:
        self.path = folder / "tables.sqlite"

    def connect(self) -> closing[sqlite3.Connection]:
        connection = sqlite3.connect(self.path, isolation_level=None)
        connection.execute("PRAGMA synchronous = OFF")
        return closing(connection)

    def create(self, table: str, columns: list[Column], rows: list[Row]) -> None:
        with self.connect() as connection:
            connection.executescript(self.creation(table, columns))
            connection.executemany(f"INSERT INTO {self.quoted(table)} VALUES ({', '.join('?' * len(columns))})", rows)

    def location(self, table: str) -> str:
        return f"{self.path}#{self.quoted(table)}"

    def run(self, script: Path, rng: Random) -> None:
        with self.connect() as connection:
            connection.executescript(script.read_bytes().decode())

    def read(self, table: str, columns: list[Column]) -> list[Spelled]:
        with self.connect() as connection:
            return [tuple(map(repr, row)) for row in connection.execute(f"SELECT * FROM {self.quoted(table)}")]


class SqliteShell(SqliteLibrary):
    def run(self, script: Path, rng: Random) -> None:
        feed(["sqlite3", "-bail", "-init", "/dev/null", self.path], script)


class DuckdbShell(Client):
    dialect = "duckdb"
    # A test must never fetch an extension.
    offline = "SET autoinstall_known_extensions = false"

    def __init__(self, folder: Path) -> None:
        self.path = folder / "tables.duckdb"

    def connect(self, path: Path | str) -> duckdb.DuckDBPyConnection:
        return duckdb.connect(path).execute(f"{self.offline}; SET TimeZone = 'UTC'")

    def fill(self, connection: duckdb.DuckDBPyConnection, table: str, columns: list[Column], rows: list[Row]) -> None:
        connection.register("given", arrow_table(columns, rows))
        connection.execute(f"{self.creation(table, columns)} INSERT INTO {self.quoted(table)} FROM given")

    def dump(self, connection: duckdb.DuckDBPyConnection, table: str) -> list[Spelled]:
        return connection.execute(f"SELECT COLUMNS(*)::VARCHAR FROM {self.quoted(table)}").fetchall()

    def create(self, table: str, columns: list[Column], rows: list[Row]) -> None:
        with self.connect(self.path) as connection:
            self.fill(connection, table, columns, rows)

    def location(self, table: str) -> str:
        return f"{self.path}#{self.quoted(table)}"

    def run(self, script: Path, rng: Random) -> None:
        settings = some(rng, f"SET TimeZone = '{rng.choice(FAR_ZONES)}'", "SET default_collation = 'nocase'")
        feed(["duckdb", "-bail", "-init", "/dev/null", "-cmd", "; ".join([self.offline, *settings]), self.path], script)

    def read(self, table: str, columns: list[Column]) -> list[Spelled]:
        with self.connect(self.path) as connection:
            return self.dump(connection, table)

    def spell(self, columns: list[Column], rows: list[Row]) -> list[Spelled]:
        with self.connect(":memory:") as connection:
            self.fill(connection, "t", columns, rows)
            return self.dump(connection, "t")
