"""The benchmark's workloads, and the folder that holds one of them once it is written."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

STATUSES = ("added", "removed", "changed")
# "parts" is a folder of Parquet files.
Format = Literal["parquet", "parts", "csv", "csv.gz", "jsonl"]


@dataclass(frozen=True)
class Layout:
    """The format and settings with which one side is written."""

    format: Format = "parquet"
    writer: Literal["arrow", "duckdb", "polars"] = "arrow"  # DuckDB and Polars write with their own defaults.
    compression: str = "snappy"
    # The row group sizes repeat to the end of the file, and an empty tuple makes a single group. The default is
    # DuckDB's.
    row_groups: tuple[int, ...] = (122_880,)
    # DuckDB writes these columns, with these options of its COPY statement.
    select: str = "*"
    options: str = ""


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
    # The right side's `select` changes this column in every row.
    unruly: str = ""
    tolerances: dict[str, float] = field(default_factory=dict)
    # `select` has moved each of these columns into a nested one.
    nested_in: dict[str, str] = field(default_factory=dict)


def by_duckdb(file_format: Format = "parquet", select: str = "*", options: str = "") -> Layout:
    return Layout(file_format, "duckdb", select=select, options=options)


def migration(left: Layout, right: Layout, rows: int = 5_000_000, **more: Any) -> Workload:
    return Workload(rows, left, right, **more)


REORDERED = "note, updated, ordered, status, paid, weight, price, quantity, customer, region, token, id"
RESPELLED = (
    "id, token, region, customer, quantity, price::decimal(18,4) price, weight, if(paid, 't', 'f') paid, status,"
    " ordered, strftime(updated, '%Y-%m-%dT%H:%M:%S.%f') updated, note"
)
WIDENED = (
    "* replace (id::decimal(38,0) as id, customer::decimal(38,0) as customer, quantity::decimal(38,0) as quantity,"
    " price::decimal(38,9) as price, updated::timestamp_ns as updated)"
)
NESTED = "id, token, [quantity, customer] items, {price: price, weight: weight, status: status} detail, note"
SHIFTED = "* replace (updated + interval 2 hour as updated)"
CSV, PARQUET, ZSTD = by_duckdb("csv"), by_duckdb(), "compression zstd"

# In these pairs the two sides are written differently, or one column is off in every row, as after a real migration.
MIGRATIONS = {
    "csv-reordered": migration(CSV, by_duckdb("csv", REORDERED)),
    "csv-respelled": migration(CSV, by_duckdb("csv", RESPELLED, "force_quote *")),
    "csv-separators": migration(by_duckdb("csv", options="sep ';'"), by_duckdb("csv", options="sep '\t'")),
    "csv-gzip": migration(by_duckdb("csv.gz"), by_duckdb("csv.gz")),
    "csv-shifted": migration(CSV, by_duckdb("csv", SHIFTED), unruly="updated"),
    "csv-against-parquet": migration(CSV, PARQUET),
    "jsonl-against-parquet": migration(by_duckdb("jsonl"), PARQUET, rows=2_000_000),
    "parquet-widened": migration(PARQUET, by_duckdb(select=WIDENED, options=ZSTD)),
    "parquet-parts": migration(by_duckdb("parts", options="partition_by region"), by_duckdb(options=ZSTD)),
    "parquet-nested": migration(
        by_duckdb(select=NESTED),
        by_duckdb(select=NESTED),
        nested_in={"quantity": "items", "weight": "detail", "status": "detail"},
    ),
    "parquet-shifted": migration(PARQUET, by_duckdb(select=SHIFTED), unruly="updated"),
    "parquet-scaled": migration(PARQUET, by_duckdb(select="* replace (price * 100 as price)"), unruly="price"),
    "parquet-uppercased": migration(PARQUET, by_duckdb(select="* replace (upper(region) as region)"), unruly="region"),
    "parquet-noisy": migration(
        PARQUET, by_duckdb(select="* replace (weight * (1 + 1e-12) as weight)"), tolerances={"weight": 0.000001}
    ),
}

WORKLOADS = MIGRATIONS | {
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
    tolerances: dict[str, float]

    @classmethod
    def load(cls, folder: Path) -> Self:
        truth = json.loads((folder / "truth.json").read_text())
        left, right = folder / f"left.{truth['format']}", folder / f"right.{truth.get('right_format', truth['format'])}"
        rows = {status: truth[status] for status in STATUSES}
        return cls(left, right, truth["key"], rows, truth["columns"], truth.get("tolerances", {}))

    def save(self) -> None:
        formats = {"format": self.left.name.partition(".")[2], "right_format": self.right.name.partition(".")[2]}
        truth = {**formats, "key": self.key, **self.rows, "columns": self.columns, "tolerances": self.tolerances}
        self.left.with_name("truth.json").write_text(json.dumps(truth) + "\n")
