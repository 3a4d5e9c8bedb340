#!/usr/bin/env python3
"""Time --sql and the accepted rows beside --export, on a million differing rows, and check every answer."""

import argparse
import sys
import tempfile
from pathlib import Path

from race import medians, prepare, print_row, run_tieout
from workloads import Pair


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tieout", type=Path)
    parser.add_argument("--workload", default="parquet-half-changed")
    parser.add_argument("--rows", type=int, default=2_000_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--memory-limit", default="256MB")
    parser.add_argument("--data", type=Path, default=Path(tempfile.gettempdir(), "tieout-bench"))
    args = parser.parse_args()
    pair = Pair.load(prepare(args.workload, args.rows, 1, args.data))

    with tempfile.TemporaryDirectory(dir=args.data) as folder:
        jobs = {
            "--export": [f"--export={folder}/rows.csv"],
            "--sql": [f"--sql={folder}/fix.sql", "--sql-dialect=postgresql", "--sql-table=t"],
            "--write-accepted": [f"--write-accepted={folder}/known.jsonl"],
            "--accepted": [f"--accepted={folder}/known.jsonl"],
        }
        rounds = []
        for _ in range(args.runs):
            Path(folder, "known.jsonl").unlink(missing_ok=True)
            limit = f"--memory-limit={args.memory_limit}"
            rounds.append({job: run_tieout(args.tieout, pair, [*flags, limit]) for job, flags in jobs.items()})
    results = medians(rounds)
    print_row("job", "time and memory", "over --export's")
    print_row("---", "---:", "---:")
    for job, result in results.items():
        ratio = result.seconds / results["--export"].seconds
        print_row(job, result, f"{ratio:.1f}" if result.correct else "WRONG ANSWER")
    return int(not all(result.correct for result in results.values()))


if __name__ == "__main__":
    sys.exit(main())
