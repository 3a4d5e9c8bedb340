"""Writes small inputs, and reads the JSON result of a diff."""

import csv
import json
from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from harness.binary import Tieout


def write_csv(tieout: Tieout, name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Writes a CSV file, in which None becomes an empty field."""
    with (tieout.folder / name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def write_parquet(tieout: Tieout, name: str, columns: dict[str, Any], **options: Any) -> None:
    pq.write_table(pa.table(columns), tieout.folder / name, **options)


def diff(tieout: Tieout, *arguments: str, tuning: str = "") -> dict[str, Any]:
    """Returns the JSON result of a diff, which must not end in an error."""
    outcome = tieout.run("diff", *arguments, "--json", "-", tuning=tuning)
    assert outcome.returncode in {0, 1}, outcome.stderr
    result = json.loads(outcome.stdout)
    assert result["equal"] == (outcome.returncode == 0)
    return result
