"""What the tests of filters, checksums and rechecks in a database share."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import pytest

from database_servers import Server
from harness.binary import Tieout


@dataclass(frozen=True)
class DuckdbFile:
    """Offers a file under the names by which a `Server` is used."""

    path: Path
    scheme = "duckdb"

    @property
    def url(self) -> str:
        return str(self.path)

    def execute(self, sql: str) -> None:
        with duckdb.connect(self.path, config={"autoinstall_known_extensions": False}) as database:
            database.execute(sql)


Database = Server | DuckdbFile


def database_for(request: pytest.FixtureRequest, name: str, folder: Path) -> Database:
    return DuckdbFile(folder / "db.duckdb") if name == "duckdb" else request.getfixturevalue(name)


def numbers(database: Database, count: int) -> str:
    """Returns a relation whose column `n` counts from 1. In MySQL, `count` must not exceed 100,000."""
    if database.scheme != "mysql":
        return f"generate_series(1, {count}) AS numbers (n)"
    digit = "(" + " UNION ALL ".join(f"SELECT {each} AS d" for each in range(10)) + ")"
    places = range(len(str(count - 1)))
    total = " + ".join(f"{10**place} * p{place}.d" for place in places)
    tables = ", ".join(f"{digit} AS p{place}" for place in places)
    return f"(SELECT 1 + {total} AS n FROM {tables} HAVING n <= {count}) AS numbers"


def diff_with_stats(tieout: Tieout, *arguments: str, **options: Any) -> tuple[dict[str, Any], str]:
    """Returns the result, and the text of --stats on one line."""
    outcome = tieout.run("diff", *arguments, "--stats", "--json", "-", **options)
    assert outcome.returncode in (0, 1), outcome.stderr
    return json.loads(outcome.stdout), " ".join(outcome.stderr.split())


def findings(result: dict[str, Any]) -> dict[str, Any]:
    """Leaves out what depends on how the rows were fetched: the notes, and which rows came first."""
    return result | {"notes": [], "remarks": []} | {side: result[side] | {"preview": []} for side in ("left", "right")}


def note_on(result: dict[str, Any], code: str) -> str:
    return " ".join(note["message"] for note in result["notes"] if note["code"] == code)
