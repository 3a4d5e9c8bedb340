#!/usr/bin/env python3
"""Diff a make_data.py pair the way a skilled user of another tool would, and print the measurement as JSON.

The clock covers the work alone, without starting Python or importing the library.
Peers get a head start: none looks for duplicate keys or keeps example rows.
"""

import argparse
import json
import resource
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from workloads import STATUSES, Pair

if TYPE_CHECKING:
    import polars as pl

Engine = Literal["in-memory", "streaming"]
# Each peer imports its library and then returns the work to be timed. The work returns the row counts by status.
Work = Callable[[], dict[str, int]]


def duckdb_table(path: Path) -> str:
    if path.suffix == ".jsonl":
        # The format that DuckDB guesses refuses a time without a fraction.
        return f"read_json('{path}', timestampformat = 'iso')"
    return f"'{path / '*/*.parquet' if path.is_dir() else path}'"


def duckdb_differs(column: str, tolerance: float | None) -> str:
    exact = f"l.{column} is distinct from r.{column}"
    return exact if tolerance is None else f"coalesce(abs(l.{column} - r.{column}) > {tolerance}, {exact})"


def with_duckdb(pair: Pair) -> Work:
    import duckdb

    def run() -> dict[str, int]:
        db, key = duckdb.connect(), pair.key
        db.execute("set enable_progress_bar = false")
        db.execute(f"create view l as from {duckdb_table(pair.left)}; create view r as from {duckdb_table(pair.right)}")
        if key:
            paired = f"l.{key[0]} is not null and r.{key[0]} is not null"
            differs = [duckdb_differs(c, pair.tolerances.get(c)) for c in db.sql("from l").columns if c not in key]
            query = (
                f"select count_if(l.{key[0]} is null), count_if(r.{key[0]} is null),"
                f" count_if({paired} and ({' or '.join(differs)})),"
                f" {', '.join(f'count_if({paired} and {d})' for d in differs)}"
                f" from l full join r on {' and '.join(f'l.{k} = r.{k}' for k in key)}"
            )
        else:
            query = (
                "select sum(greatest(-n, 0)), sum(greatest(n, 0)), 0 from (select columns(* exclude side), sum(side) n"
                " from (select *, 1 side from l union all select *, -1 from r) group by all)"
            )
        return dict(zip(STATUSES, db.sql(query).fetchall()[0], strict=False))

    return run


def join_in_polars(left: "pl.LazyFrame", right: "pl.LazyFrame", pair: Pair, engine: Engine) -> dict[str, int]:
    import polars as pl

    def cell_differs(name: str) -> pl.Expr:
        old, new = pl.col(name), pl.col(f"{name}_right")
        exact = old.ne_missing(new)
        return ((old - new).abs() > pair.tolerances[name]).fill_null(exact) if name in pair.tolerances else exact

    key = pair.key
    names = [c for c in left.collect_schema().names() if c not in key]
    if key:
        added, removed = pl.col(key[0]).is_null(), pl.col(f"{key[0]}_right").is_null()
        differs = {c: ~added & ~removed & cell_differs(c) for c in names}
        counts = left.join(right, on=key, how="full").select(
            added=added.sum(),
            removed=removed.sum(),
            changed=pl.any_horizontal(differs.values()).sum(),
            **{c: d.sum() for c, d in differs.items()},
        )
    else:
        both, n = pl.concat([left.with_columns(side=1), right.with_columns(side=-1)]), pl.col("side")
        counts = both.group_by(names).agg(n.sum()).select(added=(-n).clip(0).sum(), removed=n.clip(0).sum())
    found = counts.collect(engine=engine).row(0, named=True)
    return {status: found.get(status, 0) for status in STATUSES}


def with_polars(pair: Pair, engine: Engine) -> Work:
    import polars as pl

    def scan(path: Path, other: Path) -> pl.LazyFrame:
        if path.suffix in (".parquet", ".parts"):
            return pl.scan_parquet(path)
        # To be compared with a Parquet table, text has to be read in that table's types.
        schema = pl.read_parquet_schema(other) if other.suffix == ".parquet" else None
        if path.suffix == ".jsonl" and schema:
            # Polars reads a JSON number with a fraction only as a float.
            floats = {name: pl.Float64() for name, kind in schema.items() if kind.is_decimal()}
            return pl.scan_ndjson(path, schema={**schema, **floats})
        with path.open("rb") as file:
            header = b"," if path.suffix == ".gz" else file.readline()
        return pl.scan_csv(path, schema=schema, separator=next(mark for mark in ",;\t" if mark.encode() in header))

    def align(left: pl.LazyFrame, right: pl.LazyFrame) -> list[pl.LazyFrame]:
        """Converts only the columns whose types or spellings differ, as a skilled user would."""
        old, new = left.collect_schema(), right.collect_schema()
        if old.get("paid") == pl.Boolean and new["paid"] == pl.String:
            left = left.with_columns(pl.col("updated").str.to_datetime("%Y-%m-%d %H:%M:%S%.f"))
            right = right.with_columns(pl.col("updated").str.to_datetime("%Y-%m-%dT%H:%M:%S%.f"), pl.col("paid") == "t")
            return [left, right]
        return [left.cast({name: kind for name, kind in new.items() if old[name] != kind}), right]

    def run() -> dict[str, int]:
        left, right = align(scan(pair.left, pair.right), scan(pair.right, pair.left))
        return join_in_polars(left, right, pair, engine)

    return run


def load_frames(pair: Pair) -> "tuple[pl.DataFrame, pl.DataFrame]":
    import polars as pl

    return pl.read_parquet(pair.left), pl.read_parquet(pair.right)


def frames_in_polars(pair: Pair, engine: Engine) -> Work:
    left, right = load_frames(pair)
    return lambda: join_in_polars(left.lazy(), right.lazy(), pair, engine)


def frames_in_datacompy(pair: Pair) -> Work:
    from datacompy.polars import PolarsCompare

    left, right = load_frames(pair)

    def run() -> dict[str, int]:
        found = PolarsCompare(left, right, join_columns=pair.key)
        changed = len(found.intersect_rows) - found.count_matching_rows()
        return {"added": len(found.df2_unq_rows), "removed": len(found.df1_unq_rows), "changed": changed}

    return run


def frames_in_tieout(pair: Pair) -> Work:
    import tieout

    left, right = load_frames(pair)

    def run() -> dict[str, int]:
        rows = tieout.diff(left, right, key=pair.key).rows
        return {status: getattr(rows, status) for status in STATUSES}

    return run


PEERS: dict[str, Callable[[Pair], Work]] = {
    "duckdb": with_duckdb,
    "polars": partial(with_polars, engine="in-memory"),
    "polars-streaming": partial(with_polars, engine="streaming"),
    # These load both tables into Polars frames before the clock starts.
    "frames-tieout": frames_in_tieout,
    "frames-polars": partial(frames_in_polars, engine="in-memory"),
    "frames-polars-streaming": partial(frames_in_polars, engine="streaming"),
    "frames-datacompy": frames_in_datacompy,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("dir", type=Path)
    args = parser.parse_args()
    pair = Pair.load(args.dir)
    run = PEERS[args.peer](pair)
    start = time.perf_counter()
    counts = run()
    seconds = time.perf_counter() - start
    peak_mib = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(json.dumps({"seconds": seconds, "peak_mib": peak_mib, "correct": counts == pair.rows}))


if __name__ == "__main__":
    main()
