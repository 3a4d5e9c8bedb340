#!/usr/bin/env python3
"""Write a benchmark pair of tables whose differences are known by construction.

DIR gets left.EXT, right.EXT and truth.json.
"""

import argparse
import itertools
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet
from numpy.typing import NDArray

from workloads import WORKLOADS, Layout, Pair, Workload

WORDS = "amber brook cedar delta ember fjord grove heath inlet jetty knoll larch marsh north oasis pine".split()


def pick(rng: np.random.Generator, values: list[str], n: int) -> pa.Array:
    return pa.array(values).take(rng.integers(0, len(values), n))


def cents(values: NDArray[Any]) -> pa.Array:
    halves = np.zeros((len(values), 2), np.int64)
    halves[:, 0] = values
    return pa.Array.from_buffers(pa.decimal128(12, 2), len(values), [None, pa.py_buffer(halves)])


def hex_tokens(rng: np.random.Generator, n: int) -> pa.Array:
    digits = np.frombuffer(b"0123456789abcdef", np.uint8)[rng.integers(0, 16, n * 32, np.uint8)]
    digits[::32] = ord("t")
    offsets = np.arange(n + 1, dtype=np.int32) * 32
    return pa.Array.from_buffers(pa.string(), n, [None, pa.py_buffer(offsets), pa.py_buffer(digits)])


def orders(rng: np.random.Generator, n: int, extra_columns: int) -> dict[str, pa.Array]:
    phrases = [" ".join(rng.choice(WORDS, rng.integers(1, 4))) for _ in range(4000)]
    columns = {
        "id": pa.array(np.cumsum(rng.integers(1, 200, n))),
        "token": hex_tokens(rng, n),
        "region": pick(rng, [f"{a}-{b}" for a in WORDS[:6] for b in WORDS[6:10]], n),
        "customer": pa.array(rng.integers(1, 2_000_000, n)),
        "quantity": pa.array(rng.integers(1, 100, n, np.int32)),
        "price": cents(rng.integers(100, 10_000_000, n)),
        "weight": pa.array(np.round(rng.random(n) * 1000, 4), mask=rng.random(n) < 0.05),
        "paid": pa.array(rng.random(n) < 0.8),
        "status": pick(rng, ["open", "packed", "shipped", "returned", "closed"], n),
        "ordered": pa.array(rng.integers(18000, 20500, n, np.int32)).cast(pa.date32()),
        "updated": pa.array(rng.integers(16 * 10**14, 17 * 10**14, n)).cast(pa.timestamp("us")),
        "note": pc.binary_join_element_wise(pick(rng, phrases, n), pick(rng, phrases, n), ", "),
    }
    for i in range(extra_columns):
        columns[f"m{i}"] = pa.array(rng.integers(0, 10**6, n) if i % 2 else np.round(rng.random(n) * 1e4, 3))
    return columns


def edit(columns: dict[str, pa.Array], masks: dict[str, NDArray[Any]]) -> dict[str, pa.Array]:
    edited = {
        "quantity": pc.add(columns["quantity"], pa.scalar(1, pa.int32())),
        "weight": pc.fill_null(pc.add(columns["weight"], 0.5), 1.0),
        "status": pa.scalar("disputed"),
        "note": pc.utf8_upper(columns["note"]),
    }
    return columns | {name: pc.if_else(mask, edited[name], columns[name]) for name, mask in masks.items()}


def write(table: pa.Table, layout: Layout, path: Path) -> None:
    if layout.writer == "duckdb":
        options = ", ".join(filter(None, ["format parquet" if layout.format == "parts" else "", layout.options]))
        with duckdb.connect() as db:
            db.register("orders", table)
            db.execute(f"copy (select {layout.select} from orders) to '{path}' {f'({options})' if options else ''}")
    elif layout.format == "csv":
        pyarrow.csv.write_csv(table, path)
    elif layout.writer == "polars":
        pl.DataFrame(table).write_parquet(path)
    else:
        with pyarrow.parquet.ParquetWriter(path, table.schema, compression=layout.compression) as writer:
            sizes = itertools.cycle(layout.row_groups or [table.num_rows])
            while table.num_rows:
                size = next(sizes)
                writer.write_table(table[:size], row_group_size=size)
                table = table[size:]


def make_pair(workload: Workload, folder: Path, rows: int, seed: int) -> None:
    rng = np.random.default_rng(seed)
    fate = rng.random(rows)
    removed, added = fate < workload.one_sided, fate > 1 - workload.one_sided
    changed = ~removed & ~added & (rng.random(rows) < workload.changed)
    which = rng.integers(1, 16, rows)
    masks = {
        name: changed & ((which >> bit) & 1 == 1) for bit, name in enumerate(["quantity", "weight", "status", "note"])
    }
    columns = orders(rng, rows, workload.extra_columns)

    def write_side(side: str, layout: Layout, values: dict[str, pa.Array], keep: NDArray[np.bool_]) -> Path:
        order = np.flatnonzero(keep)
        if workload.shuffled:
            rng.shuffle(order)
        path = folder / f"{side}.{layout.format}"
        write(pa.table(values).take(order), layout, path)
        return path

    folder.mkdir(parents=True, exist_ok=True)
    left = write_side("left", workload.left, columns, ~added)
    right = write_side("right", workload.right or workload.left, edit(columns, masks), ~removed)

    by_name: dict[str, NDArray[np.bool_]] = {workload.unruly: ~removed & ~added} if workload.unruly else {}
    for name, mask in masks.items():
        outer = workload.nested_in.get(name, name)
        by_name[outer] = by_name.get(outer, mask) | mask
    changed_rows = int(np.logical_or.reduce(list(by_name.values())).sum())
    counts = {"added": int(added.sum()), "removed": int(removed.sum()), "changed": changed_rows}
    by_column = {name: int(mask.sum()) for name, mask in by_name.items() if mask.any()}
    if not workload.key:
        both = counts["changed"]
        counts, by_column = {"added": counts["added"] + both, "removed": counts["removed"] + both, "changed": 0}, {}
    # This file is written last, because it marks the folder as complete.
    Pair(left, right, list(workload.key), counts, by_column, workload.tolerances).save()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", choices=WORKLOADS)
    parser.add_argument("dir", type=Path, metavar="DIR")
    parser.add_argument("--rows", type=int, help="writing takes about 0.55 GB of memory per million")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    workload = WORKLOADS[args.workload]
    make_pair(workload, args.dir, args.rows or workload.rows, args.seed)


if __name__ == "__main__":
    main()
