#!/usr/bin/env python3
"""Measure how tieout's time and memory grow with its input, and check every answer.

The first table compares a usual size with ten times it, along each way that an input can grow, on one thread. The
second runs heavy inputs under a memory limit, at a tenth of their size and at all of it, on two threads.

It takes CPU time and peak memory, which other work on the machine hardly changes, from the best of a few runs. Growth
is the ratio of the two sizes' figures, each less that of the smallest input, which is start-up.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

from growing_inputs import DIMENSIONS, Written
from heavy_inputs import HEAVY_INPUTS
from race import print_row

#: A run may exceed its memory limit by this many MB, for the libraries and the result.
ALLOWANCE = 100


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mib: float
    correct: bool
    error: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.peak_mib:,.0f} MiB" + (", refused" if self.error else "")


def run_once(command: list[str], folder: Path) -> tuple[float, float, str]:
    """Returns the CPU seconds, the peak memory in MiB, and the error if there was one."""
    with (
        (folder / "errors.txt").open("w") as errors,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors) as process,
    ):
        _, status, usage = os.wait4(process.pid, 0)
    error = (folder / "errors.txt").read_text() if os.waitstatus_to_exitcode(status) == 2 else ""
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, error


def count_differences(folder: Path) -> int | None:
    """Returns the number of failed checks, or of changed cells and rows without a partner."""
    if not (folder / "result.json").exists():
        return None
    result = json.loads((folder / "result.json").read_text())
    if "results" in result:
        statuses = [check["status"] for check in result["results"]]
        return None if "error" in statuses else statuses.count("fail")
    changed = sum(column["changed"] for column in result["columns"].values())
    return int(changed + result["rows"]["added"] + result["rows"]["removed"])


def measure(tieout: Path, write: Callable[[Path, int], Written], size: int, flags: list[str], runs: int) -> Cost:
    # Files are written and read in another process: a child's peak memory starts from its parent's.
    with tempfile.TemporaryDirectory() as path, ProcessPoolExecutor(1, get_context("spawn")) as aside:
        folder = Path(path)
        arguments, differences = aside.submit(write, folder, size).result()
        command = [str(tieout.resolve()), *arguments, *flags, "--json", "result.json"]
        seconds, peaks, errors = zip(*(run_once(command, folder) for _ in range(runs)), strict=True)
        correct = aside.submit(count_differences, folder).result() == differences
        return Cost(min(seconds), min(peaks), correct, errors[0])


def time_growth(least: Cost, small: Cost, large: Cost) -> float:
    # The lower bound avoids dividing by a difference that is only noise.
    return (large.seconds - least.seconds) / max(small.seconds - least.seconds, 0.01)


def grows_in_proportion(args: argparse.Namespace, name: str) -> bool:
    size = max(int(DIMENSIONS[name].usual * args.scale), 2)
    costs = [
        measure(args.tieout, DIMENSIONS[name].write, each, ["--threads", "1"], args.runs)
        for each in (2, size, 10 * size)
    ]
    least, usual, large = costs
    time = time_growth(*costs)
    memory = (large.peak_mib - least.peak_mib) / max(usual.peak_mib - least.peak_mib, 1)
    correct = all(cost.correct for cost in costs)
    print_row(name, f"{size:,}", usual, large, f"{time:.1f}x" if correct else "WRONG ANSWER", f"{memory:.1f}x")
    return correct and max(time, memory) <= float(args.max_growth)


def keeps_to_the_limit(args: argparse.Namespace, name: str) -> bool:
    heavy = HEAVY_INPUTS[name]
    size = max(int(heavy.size * args.scale), 20)
    flags = ["--threads", "2", "--memory-limit", f"{heavy.limit}MB"]
    costs = [measure(args.tieout, heavy.write, each, flags, args.runs) for each in (2, size // 10, size)]
    time = time_growth(*costs)
    correct = all(cost.correct or (heavy.refusal is not None and heavy.refusal in cost.error) for cost in costs)
    print_row(name, f"{size:,}", f"{heavy.limit} MB", *costs[1:], f"{time:.1f}x" if correct else "WRONG ANSWER")
    peak_mb = max(cost.peak_mib for cost in costs) * 2**20 / 1e6
    return correct and time <= float(args.max_growth) and peak_mb <= heavy.limit + ALLOWANCE


def main() -> int:
    known = [*DIMENSIONS, *HEAVY_INPUTS]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tieout", type=Path, help="the binary")
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help=f"default: all of {', '.join(known)}")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the sizes")
    parser.add_argument("--max-growth", type=float, default=20, help="fail above this")
    args = parser.parse_args()
    if unknown := set(args.inputs) - set(known):
        parser.error(f"no input {', '.join(sorted(unknown))}; there are {', '.join(known)}")

    failed = []
    for table, check, header in (
        (
            DIMENSIONS,
            grows_in_proportion,
            ("what grows", "usual size", "usual", "ten times", "CPU growth", "memory growth"),
        ),
        (HEAVY_INPUTS, keeps_to_the_limit, ("input", "size", "limit", "a tenth", "all", "CPU growth")),
    ):
        if names := [name for name in args.inputs or known if name in table]:
            print_row(*header)
            print_row("---", *["---:"] * 5)
            failed += [name for name in names if not check(args, name)]
            print()
    if failed:
        print("Fell short:", ", ".join(failed))
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
