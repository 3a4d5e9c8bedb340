"""The formats and databases that a side may be stored in: what each can hold, and how often it is drawn."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import pyarrow as pa

from property.table import Place, Table
from property.writers import columnar, databases, text
from property.writers.folder import write_folder
from property.writers.parquet import write_parquet
from property.writers.workbook import write_workbook

Location = Path | str | pa.Table


@dataclass(frozen=True)
class Source:
    name: str
    weight: float
    write: Callable[[Table, Place, Random], Location]
    holds: Callable[[pa.DataType], bool] = lambda _: True
    # Returns a cell as this source stores it.
    keeps: Callable[[Any], Any] = lambda cell: cell
    is_typed: bool = True
    has_literals: bool = False
    is_csv: bool = False
    has_checksums: bool = False

    @property
    def has_empty_text(self) -> bool:
        """Returns whether the source can hold empty text. One that cannot has no empty rows either."""
        return self.is_typed or self.has_literals


def _nested_or(*leaves: pa.DataType) -> Callable[[pa.DataType], bool]:
    def holds(kind: pa.DataType) -> bool:
        members = [kind.field(index).type for index in range(kind.num_fields)]
        return all(map(holds, members)) if members else kind in leaves

    return holds


EVERYWHERE = [pa.int8(), pa.int16(), pa.int32(), pa.int64(), pa.float32(), pa.float64(), pa.bool_(), pa.date32()]
EVERYWHERE += [pa.decimal128(9, 2), pa.decimal128(18, 4), pa.decimal128(38, 0), pa.decimal128(38, 12)]
EVERYWHERE += [pa.string(), pa.binary()]
MICROSECONDS = [pa.timestamp("us"), pa.timestamp("us", "UTC")]


def _orc_holds(kind: pa.DataType) -> bool:
    """Returns whether ORC can hold a type. Arrow's writer shifts the values of a nested struct that has NULLs."""
    members = [kind.field(index).type for index in range(kind.num_fields)]
    if pa.types.is_struct(kind) and any(map(pa.types.is_struct, members)):
        return False
    return all(map(_orc_holds, members)) if members else kind in EVERYWHERE


SOURCES = [
    Source("Parquet", 30, write_parquet),
    Source("CSV", 26, text.write_csv, is_typed=False, is_csv=True),
    Source("JSON Lines", 7, text.write_json_lines, is_typed=False, has_literals=True),
    Source("JSON array", 2, text.write_json_array, is_typed=False, has_literals=True),
    Source("xlsx", 2, write_workbook, is_typed=False),
    Source("Arrow IPC", 6, columnar.write_arrow),
    Source("Arrow in memory", 8, columnar.make_frame),
    Source("ORC", 2, columnar.write_orc, _orc_holds),
    Source("Parquet folder", 5, functools.partial(write_folder, write_parquet)),
    Source("CSV folder", 4, functools.partial(write_folder, text.write_csv), is_typed=False, is_csv=True),
    Source("Delta", 0.7, columnar.write_delta, _nested_or(*EVERYWHERE, *MICROSECONDS)),
    Source("Avro", 2, columnar.write_avro, _nested_or(*EVERYWHERE, *MICROSECONDS, pa.time64("us"))),
    Source("Iceberg", 1.5, columnar.write_iceberg, _nested_or(*EVERYWHERE, *MICROSECONDS, pa.time64("us"))),
    Source("SQLite", 5, databases.write_sqlite, databases.SQLITE_TYPES.__contains__, databases.without_nan),
    Source(
        "DuckDB",
        0.7,
        databases.write_duckdb,
        _nested_or(*EVERYWHERE, *MICROSECONDS, pa.uint64(), pa.time64("us")),
        has_checksums=True,
    ),
    Source("PostgreSQL", 1, databases.write_postgres, databases.POSTGRES_TYPES.__contains__, has_checksums=True),
    Source(
        "MySQL", 1, databases.write_mysql, databases.MYSQL_TYPES.__contains__, databases.only_finite, has_checksums=True
    ),
]


def draw_sources(rng: Random) -> list[Source]:
    """Draws a source for each side. They are often the same, as the cheapest proofs need."""
    left, right = rng.choices(SOURCES, [source.weight for source in SOURCES], k=2)
    return [left, left if rng.random() < 0.45 else right]
