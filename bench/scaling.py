#!/usr/bin/env python3
"""Measure tieout at a usual size and at ten times it, along each way that an input can grow, and check every answer.

It takes CPU time and peak memory, which other work on the machine hardly changes, from the best of a few runs on one
thread. Growth is the ratio of the two sizes' figures, each less that of the smallest input, which is start-up.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

from growing_inputs import DIMENSIONS
from race import print_row


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mib: float
    correct: bool

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.peak_mib:,.0f} MiB"


def run_once(tieout: Path, folder: Path, arguments: list[str]) -> tuple[float, float]:
    command = [str(tieout.resolve()), *arguments, "--threads", "1", "--json", "result.json"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        _, _, usage = os.wait4(process.pid, 0)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def count_differences(folder: Path) -> int | None:
    """Returns the number of failed checks, or of changed cells if every row has a partner."""
    if not (folder / "result.json").exists():
        return None
    result = json.loads((folder / "result.json").read_text())
    if "results" in result:
        statuses = [check["status"] for check in result["results"]]
        return None if "error" in statuses else statuses.count("fail")
    changed: int = sum(column["changed"] for column in result["columns"].values())
    return None if result["rows"]["added"] or result["rows"]["removed"] else changed


def measure(tieout: Path, name: str, size: int, runs: int) -> Cost:
    # Files are written and read in another process: a child's peak memory starts from its parent's.
    with tempfile.TemporaryDirectory() as path, ProcessPoolExecutor(1, get_context("spawn")) as aside:
        folder = Path(path)
        arguments, differences = aside.submit(DIMENSIONS[name].write, folder, size).result()
        seconds, peaks = zip(*(run_once(tieout, folder, arguments) for _ in range(runs)), strict=True)
        return Cost(min(seconds), min(peaks), aside.submit(count_differences, folder).result() == differences)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tieout", type=Path, help="the binary")
    parser.add_argument("dimensions", nargs="*", metavar="DIMENSION", help=f"default: all of {', '.join(DIMENSIONS)}")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the usual sizes")
    parser.add_argument("--max-growth", type=float, default=20, help="fail above this")
    args = parser.parse_args()
    if unknown := set(args.dimensions) - set(DIMENSIONS):
        parser.error(f"no dimension {', '.join(sorted(unknown))}; there are {', '.join(DIMENSIONS)}")

    print_row("what grows", "usual size", "usual", "ten times", "CPU growth", "memory growth")
    print_row("---", *["---:"] * 5)
    fell_short = False
    for name in args.dimensions or DIMENSIONS:
        size = max(int(DIMENSIONS[name].usual * args.scale), 2)
        least, usual, large = (measure(args.tieout, name, each, args.runs) for each in (2, size, 10 * size))
        # The lower bounds avoid dividing by a difference that is only noise.
        time = (large.seconds - least.seconds) / max(usual.seconds - least.seconds, 0.01)
        memory = (large.peak_mib - least.peak_mib) / max(usual.peak_mib - least.peak_mib, 1)
        correct = least.correct and usual.correct and large.correct
        fell_short |= not correct or max(time, memory) > args.max_growth
        print_row(name, f"{size:,}", usual, large, f"{time:.1f}x" if correct else "WRONG ANSWER", f"{memory:.1f}x")
    return int(fell_short)


if __name__ == "__main__":
    sys.exit(main())
