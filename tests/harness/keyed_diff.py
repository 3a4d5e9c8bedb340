"""Diffs two tables by their `id` column, for tests of what a source reads."""

from random import Random
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from harness import report
from harness.binary import Tieout, assert_refused


def diff(tieout: Tieout, left: str, right: str, *flags: str, **options: Any) -> dict[str, Any]:
    return report.diff(tieout, left, right, "-k", "id", "--samples", "100", *flags, **options)


def changes(tieout: Tieout, left: str, right: str, *flags: str, **options: Any) -> dict[int, list[str]]:
    """Returns the changed columns of each id. Both sides must have the same ids and columns."""
    result = diff(tieout, left, right, *flags, **options)
    assert result["left"]["rows"] > 0
    assert (result["rows"]["added"], result["rows"]["removed"]) == (0, 0)
    assert result["schema"]["left_only"] == result["schema"]["right_only"] == []
    return {int(sample["key"]["id"]): sample["changed"] for sample in result["samples"]}


def with_ids(**columns: Any) -> pa.Table:
    return pa.table({"id": range(1, len(next(iter(columns.values()))) + 1), **columns})


def parquet(tieout: Tieout, table: pa.Table, name: str = "expected.parquet") -> str:
    pq.write_table(table, tieout.folder / name)
    return name


def rotated(table: pa.Table) -> pa.Table:
    """Returns the table with each id given the cells of the next row."""
    return pa.concat_tables([table.slice(1), table.slice(0, 1)]).set_column(0, "id", table["id"])


def assert_survives_damage(tieout: Tieout, name: str, *flags: str, rounds: int) -> None:
    """Overwrites bytes of a file. Each diff must give a verdict or refuse it, with no crash or internal error."""
    whole = (tieout.folder / name).read_bytes()
    rng = Random(1)
    refusals = 0
    for _ in range(rounds):
        damaged = bytearray(whole)
        for _ in range(4):
            damaged[rng.randrange(8, len(whole) - 8)] = rng.choice([0, 0x7F, 0xFF, rng.randrange(256)])
        (tieout.folder / f"damaged-{name}").write_bytes(damaged)
        outcome = tieout.run("diff", f"damaged-{name}", name, *flags)
        if outcome.returncode not in (0, 1):
            assert_refused(outcome, f"damaged-{name}")
            assert "internal error" not in outcome.stderr
            refusals += 1
    assert refusals > 0
