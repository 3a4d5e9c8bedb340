#!/usr/bin/env python3
"""Time tieout.spark.diff beside a plain Spark full join on a cluster of two executors, and check every answer."""

import argparse
import operator
import sys
import tempfile
import time
from functools import reduce
from pathlib import Path
from statistics import median

from pyspark.sql import DataFrame
from pyspark.sql.functions import count_if

import tieout.spark
from race import prepare, print_row
from spark_cluster import local_cluster
from workloads import STATUSES, WORKLOADS, Pair


def with_tieout(left: DataFrame, right: DataFrame, key: str) -> dict[str, int]:
    rows = tieout.spark.diff(left, right, key=key).rows
    return {status: getattr(rows, status) for status in STATUSES}


def with_join(left: DataFrame, right: DataFrame, key: str) -> dict[str, int]:
    paired = left[key].isNotNull() & right[key].isNotNull()
    differs = [paired & ~left[name].eqNullSafe(right[name]) for name in left.columns if name != key]
    counts = left.join(right, left[key] == right[key], "full").agg(
        count_if(left[key].isNull()).alias("added"),
        count_if(right[key].isNull()).alias("removed"),
        count_if(reduce(operator.or_, differs)).alias("changed"),
        *map(count_if, differs),
    )
    (found,) = counts.collect()
    return {status: found[status] for status in STATUSES}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", nargs="?", default="parquet-shuffled", choices=WORKLOADS)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=2)
    parser.add_argument("--partitions", default="16", help="spark.sql.shuffle.partitions, for both")
    parser.add_argument("--data", type=Path, default=Path(tempfile.gettempdir(), "tieout-bench"))
    args = parser.parse_args()
    pair = Pair.load(prepare(args.workload, args.rows, 1, args.data))

    contenders = {"tieout.spark.diff": with_tieout, "full join": with_join}
    seconds: dict[str, list[float]] = {who: [] for who in contenders}
    settings = {"spark.sql.shuffle.partitions": args.partitions}
    with tempfile.TemporaryDirectory() as folder, local_cluster(Path(folder), **settings) as spark:
        left, right = spark.read.parquet(str(pair.left)), spark.read.parquet(str(pair.right))
        for run in contenders.values():
            # This starts the executors and their workers.
            run(left.coalesce(1).limit(1000), right.coalesce(1).limit(1000), pair.key[0])
        for _ in range(args.runs):
            for who, run in contenders.items():
                start = time.perf_counter()
                if run(left, right, pair.key[0]) != pair.rows:
                    print(f"WRONG ANSWER from {who}")
                    return 1
                seconds[who].append(time.perf_counter() - start)
    print_row("who", "median", "runs")
    print_row("---", "---:", "---:")
    for who, times in seconds.items():
        print_row(who, f"{median(times):.1f} s", ", ".join(f"{each:.1f}" for each in times))
    return 0


if __name__ == "__main__":
    sys.exit(main())
