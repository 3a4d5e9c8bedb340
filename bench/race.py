#!/usr/bin/env python3
"""Time tieout beside DuckDB and Polars on the same files, in turn, check every answer, and print a Markdown table.

Flags after `--` go to tieout, as in:  ./dev bench parquet-shuffled -- --memory-limit 256MB

Speed-up is the fastest peer's median time over tieout's. Tieout is timed as a whole process; the peers without
their start-up. The floor is the time to read and decompress both sides, and do nothing with them.
Memory is tieout's peak resident size over DuckDB's, and never reads below this script's own
(about 15 MiB). The files are written on first use and kept; all workloads together take about 40 GB of disk.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from workloads import STATUSES, WORKLOADS, Pair

HERE = Path(__file__).parent
PEERS = ("duckdb", "polars-streaming")
HEADINGS = ("workload", "rows", "floor", "tieout", *PEERS, "speed-up", "memory")


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_mib: int
    correct: bool

    def __str__(self) -> str:
        return f"{self.seconds:.{3 if self.seconds < 0.1 else 2}f} s, {self.peak_mib:,} MiB"


def run_tieout(tieout: Path, pair: Pair, flags: list[str], copies: Sequence[str | Path] = ()) -> Measurement:
    """Measures one diff of the pair. If `copies` gives two locations, it reads the tables from those instead."""
    rules = ["-k", ",".join(pair.key)] if pair.key else []
    rules += [f"--tolerance={column}={amount}" for column, amount in pair.tolerances.items()]
    command = [str(tieout), "diff", *map(str, copies or (pair.left, pair.right)), *rules, *flags, "--json", "-"]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    correct = False
    if os.waitstatus_to_exitcode(status) in (0, 1):
        result = json.loads(output)
        columns = {name: column["changed"] for name, column in result["columns"].items() if column["changed"]}
        correct = columns == pair.columns and {name: result["rows"][name] for name in STATUSES} == pair.rows
    return Measurement(seconds, usage.ru_maxrss // 1024, correct)


def floor_seconds(tieout: Path, pair: Pair) -> float:
    """Times reading and decompressing both sides and nothing else, with the program that is built from floor.cc."""
    files = [file for side in (pair.left, pair.right) for file in (side.rglob("*.*") if side.is_dir() else [side])]
    return float(subprocess.check_output([tieout.with_name("tieout_floor"), *files]))


def run_peer(peer: str, folder: Path, python: str = sys.executable) -> Measurement:
    return Measurement(**json.loads(subprocess.check_output([python, HERE / "peers.py", peer, folder])))


def prepare(name: str, rows: int, seed: int, data: Path) -> Path:
    folder = data / f"{name}-{rows}-{seed}"
    if not (folder / "truth.json").exists():
        print(f"writing {folder}", file=sys.stderr)
        # The data is made in a separate process, because a child's peak memory starts from its parent's.
        sizing = ["--rows", str(rows), "--seed", str(seed)]
        subprocess.run([sys.executable, HERE / "make_data.py", name, folder, *sizing], check=True)
    return folder


def medians(rounds: list[dict[str, Measurement]]) -> dict[str, Measurement]:
    return {
        who: Measurement(
            median(each[who].seconds for each in rounds),
            max(each[who].peak_mib for each in rounds),
            all(each[who].correct for each in rounds),
        )
        for who in rounds[0]
    }


def race(tieout: Path, flags: list[str], folder: Path, runs: int) -> dict[str, Measurement]:
    pair = Pair.load(folder)
    run_tieout(tieout, pair, flags)  # Warms the page cache.
    rounds = [
        {"tieout": run_tieout(tieout, pair, flags)} | {peer: run_peer(peer, folder) for peer in PEERS}
        for _ in range(runs)
    ]
    return medians(rounds)


def parse_arguments(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tieout", type=Path, help="the binary; ./dev bench supplies it")
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=f"default: all of {', '.join(WORKLOADS)}")
    parser.add_argument("--rows", type=int, help="in place of each workload's own size")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--data", type=Path, default=Path(tempfile.gettempdir(), "tieout-bench"))
    parser.add_argument("--min-speedup", type=float, default=0, help="fail below this")
    parser.add_argument("--max-memory", type=float, default=float("inf"), help="fail above this")
    end = words.index("--") if "--" in words else len(words)
    args = parser.parse_intermixed_args(words[:end], argparse.Namespace(flags=words[end + 1 :]))
    if unknown := set(args.workloads) - set(WORKLOADS):
        parser.error(f"no workload {', '.join(sorted(unknown))}; there are {', '.join(WORKLOADS)}")
    return args


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def main() -> int:
    args = parse_arguments(sys.argv[1:])
    sizes = {name: args.rows or WORKLOADS[name].rows for name in args.workloads or WORKLOADS}
    folders = {name: prepare(name, rows, args.seed, args.data) for name, rows in sizes.items()}

    print_row(*HEADINGS)
    print_row("---", *["---:"] * (len(HEADINGS) - 1))
    fell_short = False
    for name, folder in folders.items():
        results = race(args.tieout, args.flags, folder, args.runs)
        wrong = [who for who, result in results.items() if not result.correct]
        speedup = min(results[peer].seconds for peer in PEERS) / results["tieout"].seconds
        memory = results["tieout"].peak_mib / results["duckdb"].peak_mib
        fell_short |= bool(wrong) or speedup < args.min_speedup or memory > args.max_memory
        verdict = f"WRONG ANSWER from {', '.join(wrong)}" if wrong else f"{speedup:.1f}x"
        floor = min(floor_seconds(args.tieout, Pair.load(folder)) for _ in range(args.runs))
        print_row(name, f"{sizes[name]:,}", f"{floor:.2f} s", *results.values(), verdict, f"{memory:.2f}")
    return int(fell_short)


if __name__ == "__main__":
    sys.exit(main())
