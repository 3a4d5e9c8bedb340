"""A float of 16 bits has few enough values to try them all."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness.binary import Tieout
from property.meaning import shortest_decimal


@pytest.mark.parametrize("stored_as", [float, str])
def test_every_fraction_equals_its_shortest_decimal(tieout: Tieout, stored_as: type) -> None:
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    halves = halves[np.isfinite(halves)]
    halves = halves[halves != np.floor(halves)]
    pq.write_table(pa.table({"v": halves}), tieout.folder / "l.parquet")
    shortest = [stored_as(shortest_decimal(half, 16)) for half in halves]
    pq.write_table(pa.table({"v": shortest}), tieout.folder / "r.parquet")
    outcome = tieout.run("diff", "l.parquet", "r.parquet", "--by-position")
    assert outcome.returncode == 0, outcome.stdout
    assert "49,152 equal" in outcome.stdout
