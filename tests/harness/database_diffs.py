"""What the tests of the database servers share."""

import json
import time
import uuid
from collections.abc import Callable
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from database_servers import Server
from harness.binary import PATIENCE_SECONDS, Tieout


def fresh_name() -> str:
    return f"t{uuid.uuid4().hex[:12]}"


def wait_until(holds: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def diff(tieout: Tieout, left: str, right: str, *flags: str, **options: Any) -> dict[str, Any]:
    outcome = tieout.run("diff", left, right, *flags, "--json", "-", **options)
    assert outcome.returncode in (0, 1), outcome.stderr
    assert outcome.stderr == ""
    return json.loads(outcome.stdout)


def assert_same(tieout: Tieout, left: str, right: str, *flags: str, **options: Any) -> dict[str, Any]:
    result = diff(tieout, left, right, *flags, **options)
    assert result["equal"], (result["schema"], result["samples"])
    assert result["left"]["rows"] > 0
    return result


def store(server: Server, declaration: str, literals: list[str]) -> str:
    """Creates a table whose `id` counts from 0 and whose `v` holds the literals and a NULL. Returns its location."""
    table = fresh_name()
    rows = ", ".join(f"({place}, {literal})" for place, literal in enumerate([*literals, "NULL"]))
    lenient = "SET sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+00:00';" if server.scheme == "mysql" else ""
    server.execute(f"{lenient} CREATE TABLE {table} (id int, v {declaration}); INSERT INTO {table} VALUES {rows}")
    return f"{server.url}#{table}"


def assert_holds(tieout: Tieout, location: str, values: pa.Array, *, same_type: bool = True) -> None:
    """Asserts that a table from `store` equals these values in Parquet, and differs in every row once they rotate."""
    column = pa.concat_arrays([values, pa.nulls(1, values.type)])
    ids = pa.array(range(len(column)), pa.int32())
    pq.write_table(pa.table({"id": ids, "v": column}), tieout.folder / "same.parquet")
    rotated = pa.concat_arrays([column[1:], column[:1]])
    pq.write_table(pa.table({"id": ids, "v": rotated}), tieout.folder / "rotated.parquet")
    assert_same(tieout, location, "same.parquet", "-k", "id", *(["--strict-types"] if same_type else []))
    assert diff(tieout, location, "rotated.parquet", "-k", "id")["rows"]["changed"] == len(column)


def cells_of(tieout: Tieout, location: str) -> list[str]:
    """Returns the values of a table from `store` as tieout prints them, without the last NULL."""
    tieout.write("none.csv", "id,v\n")
    *cells, null = (
        sample["left"]["v"] for sample in diff(tieout, location, "none.csv", "-k", "id", "--samples", "99")["samples"]
    )
    assert null is None
    return cells
