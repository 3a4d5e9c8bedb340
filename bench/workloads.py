"""The benchmark's workloads, and the folder that holds one of them once it is written."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

STATUSES = ("added", "removed", "changed")


@dataclass(frozen=True)
class Layout:
    """The format and settings with which one side is written."""

    format: Literal["parquet", "csv"] = "parquet"
    writer: Literal["arrow", "duckdb", "polars"] = "arrow"  # DuckDB and Polars write with their own defaults.
    compression: str = "snappy"
    # The row group sizes repeat to the end of the file, and an empty tuple makes a single group. The default is
    # DuckDB's.
    row_groups: tuple[int, ...] = (122_880,)


@dataclass(frozen=True)
class Workload:
    rows: int = 10_000_000
    left: Layout = Layout()
    right: Layout | None = None  # None means the same layout as the left.
    key: tuple[str, ...] = ("id",)
    shuffled: bool = True
    changed: float = 0.01
    one_sided: float = 0.001
    extra_columns: int = 0


WORKLOADS = {
    "parquet-sorted": Workload(shuffled=False),
    "parquet-shuffled": Workload(),
    "parquet-identical": Workload(shuffled=False, changed=0, one_sided=0),
    "parquet-text-key": Workload(key=("region", "token")),
    "parquet-keyless": Workload(key=()),
    "parquet-half-changed": Workload(changed=0.5),
    "parquet-wide": Workload(1_000_000, extra_columns=188),
    "csv-sorted": Workload(5_000_000, Layout("csv"), shuffled=False),
    "csv-shuffled": Workload(5_000_000, Layout("csv")),
    # These workloads have shapes that the engine's shortcuts were not designed for.
    "parquet-by-duckdb": Workload(left=Layout(writer="duckdb")),
    "parquet-by-polars": Workload(left=Layout(writer="polars")),
    "parquet-zstd": Workload(left=Layout(compression="zstd")),
    "parquet-unequal-groups": Workload(right=Layout(row_groups=(1_000_000, 3_000, 250_000, 40_000)), shuffled=False),
    "parquet-one-group": Workload(left=Layout(row_groups=())),
    "csv-against-parquet": Workload(5_000_000, Layout("csv"), Layout()),
    "parquet-tiny": Workload(1_000),
}


@dataclass(frozen=True)
class Pair:
    """Two files, and how they are known to differ."""

    left: Path
    right: Path
    key: list[str]
    rows: dict[str, int]  # Counts the rows by status.
    columns: dict[str, int]  # Counts the changed cells of each column that has any.

    @classmethod
    def load(cls, folder: Path) -> Self:
        truth = json.loads((folder / "truth.json").read_text())
        left, right = folder / f"left.{truth['format']}", folder / f"right.{truth.get('right_format', truth['format'])}"
        return cls(left, right, truth["key"], {status: truth[status] for status in STATUSES}, truth["columns"])

    def save(self) -> None:
        formats = {"format": self.left.suffix[1:]}
        if self.right.suffix != self.left.suffix:
            formats["right_format"] = self.right.suffix[1:]
        truth = {**formats, "key": self.key, **self.rows, "columns": self.columns}
        self.left.with_name("truth.json").write_text(json.dumps(truth) + "\n")
