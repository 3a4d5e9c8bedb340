#!/usr/bin/env python3
"""Time a diff of two versions of a Delta table beside DuckDB's join of their files, and check both answers."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
from deltalake import DeltaTable, write_deltalake

from make_data import orders
from race import medians, print_row, run_peer, run_tieout
from workloads import Pair


def link_version(table: DeltaTable, folder: Path) -> Path:
    """Gives DuckDB a folder of one version's files, so that it needs no Delta extension."""
    (folder / "files").mkdir(parents=True)
    for path in map(Path, table.file_uris()):
        (folder / "files" / path.name).hardlink_to(path)
    return folder


def make_versions(folder: Path, rows: int, files: int, rewritten: int) -> None:
    """Appends the files, and then updates 1% of the rows in some. The keys are in no order, within files or across."""
    rng = np.random.default_rng(1)
    path, keys = folder / "orders", np.split(rng.permutation(rows), files)
    for number, ids in enumerate(keys):
        columns = orders(rng, len(ids), 0) | {"id": pa.array(ids), "batch": pa.repeat(number, len(ids))}
        write_deltalake(path, pa.table(columns), mode="append")
    table = DeltaTable(path)
    left = link_version(table, folder / "left.parts")
    batches = rng.choice(files, rewritten, replace=False).tolist()
    table.update({"quantity": "quantity + 1"}, predicate=f"batch IN ({', '.join(map(str, batches))}) AND id % 100 = 0")
    changed = sum(int(np.sum(keys[batch] % 100 == 0)) for batch in batches)
    counts = {"added": 0, "removed": 0, "changed": changed}
    Pair(left, link_version(table, folder / "right.parts"), ["id"], counts, {"quantity": changed}, {}).save()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tieout", type=Path)
    parser.add_argument("--rows", type=int, default=20_000_000)
    parser.add_argument("--files", type=int, default=200)
    parser.add_argument("--rewritten", type=int, default=2)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--data", type=Path, default=Path(tempfile.gettempdir(), "tieout-bench"))
    args = parser.parse_args()
    folder = args.data / f"versions-{args.rows}-{args.files}-{args.rewritten}"
    if not (folder / "truth.json").exists():
        shutil.rmtree(folder, ignore_errors=True)
        make_versions(folder, args.rows, args.files, args.rewritten)
    pair, versions = Pair.load(folder), [f"{folder}/orders@{args.files - 1}", f"{folder}/orders@{args.files}"]
    rounds = [
        {"tieout": run_tieout(args.tieout, pair, [], versions), "DuckDB": run_peer("duckdb", folder)}
        for _ in range(args.runs)
    ]
    results = medians(rounds)
    print_row("tieout", "DuckDB", "speed-up")
    print_row("---:", "---:", "---:")
    is_right = all(result.correct for result in results.values())
    ratio = results["DuckDB"].seconds / results["tieout"].seconds
    print_row(*results.values(), f"{ratio:.1f}x" if is_right else "WRONG ANSWER")
    return int(not is_right)


if __name__ == "__main__":
    sys.exit(main())
