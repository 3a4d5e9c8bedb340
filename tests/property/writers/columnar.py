"""Arrow IPC, ORC and Delta, and tables in memory."""

import itertools
from pathlib import Path
from random import Random

import pyarrow as pa
import pyarrow.compute as pc
from deltalake import write_deltalake
from pyarrow import orc

from harness import avro
from harness.iceberg import IcebergTable, numbered
from property.table import Place, Table


def draw_cuts(rng: Random, rows: int, most: int) -> list[tuple[int, int]]:
    """Draws ranges that together cover the rows. Some may be empty."""
    shares = sorted(rng.random() for _ in range(rng.randrange(most)))
    return list(itertools.pairwise([0, *(round(share * rows) for share in shares), rows]))


def _recode(array: pa.Array, rng: Random) -> pa.Array:
    """Returns the same values, possibly in another of Arrow's layouts."""
    match rng.randrange(8):
        case 0 if array.type in (pa.string(), pa.binary(), pa.int64(), pa.date32()):
            return array.dictionary_encode()
        case 1 if array.type in (pa.string(), pa.binary()):
            return array.cast(pa.string_view() if array.type == pa.string() else pa.binary_view())
        case 2 if array.type in (pa.string(), pa.int32(), pa.bool_()):
            return pc.run_end_encode(array)
    return array


def make_frame(table: Table, _: Place, rng: Random) -> pa.Table:
    """Builds a table in memory. Its batches are slices, so that their buffers start at an offset."""
    whole = pa.record_batch(
        {name: _recode(pa.array(cells, table.kinds[name]), rng) for name, cells in table.cells.items()}
    )
    return pa.Table.from_batches([whole[begin:end] for begin, end in draw_cuts(rng, len(table), 5)])


def write_arrow(table: Table, place: Place, rng: Random) -> Path:
    frame, path = make_frame(table, place, rng), place.path(".arrow")
    options = pa.ipc.IpcWriteOptions(compression=rng.choice([None, None, "lz4", "zstd"]), use_threads=False)
    with rng.choice([pa.ipc.new_file, pa.ipc.new_stream])(str(path), frame.schema, options=options) as writer:
        writer.write_table(frame)
    return path


def write_orc(table: Table, place: Place, rng: Random) -> Path:
    orc.write_table(
        table.arrow(),
        path := place.path(".orc"),
        file_version=rng.choice(["0.11", "0.12"]),
        batch_size=rng.choice([7, 1024]),
        row_index_stride=rng.choice([8, 10_000]),
        stripe_size=rng.choice([1, 1 << 26]) if len(table) < 200 else 1 << 26,
        compression=rng.choice(["uncompressed", "snappy", "zlib", "zstd"]),
        dictionary_key_size_threshold=rng.choice([0.0, 1.0]),
    )
    return path


def write_delta(table: Table, place: Place, rng: Random) -> Path:
    """Writes a Delta table, sometimes over an older version whose file is still there."""
    rows = table.arrow()
    # The writer rounds a decimal's statistics through a float, and then cannot read them.
    settings = {"delta.dataSkippingNumIndexedCols": "0"} if "decimal" in str(table.kinds) else None
    if rng.random() < 0.5:
        write_deltalake(place.path(), rows[:3], configuration=settings)
    write_deltalake(place.path(), rows, mode="overwrite", configuration=settings)
    return place.path()


def write_avro(table: Table, place: Place, rng: Random) -> Path:
    codec = rng.choice(["null", "deflate", "snappy", "zstandard"])
    avro.write_avro(table.arrow(), place.path(), codec=codec, sync_interval=rng.choice([1, 200, 16_000]))
    return place.path()


def write_iceberg(table: Table, place: Place, rng: Random) -> Path:
    """Writes an Iceberg table of two files, the second of which begins with rows that are deleted."""
    rows = table.arrow()
    written = IcebergTable(place.path(), numbered(rows.schema), version=3)
    cut = rng.randint(0, len(rows))
    stale = min(cut, rng.randint(0, 3))
    files = [written.data(part, kind=rng.choice(["parquet", "avro"])) for part in (rows[:cut], rows[cut - stale :])]
    deletes = [written.position_deletes((files[1], range(stale)))] if stale else []
    written.commit(*files, *([written.deletion_vector(files[1], range(stale))] if stale == 2 else deletes))
    return place.path()
