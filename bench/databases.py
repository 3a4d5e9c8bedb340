#!/usr/bin/env python3
"""Time tieout on PostgreSQL and MySQL beside psql's own COPY, check every answer, and print a Markdown table.

Run it as:  ./dev exec python bench/databases.py build/release/bin/tieout

It starts its own servers, which share the machine's cores with tieout. Times are medians of runs taken in turn, and
memory is tieout's peak resident size.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from database_servers import Mysql, Postgres, neutral_environment, start_mysql, start_postgres
from race import Measurement, prepare, print_row, run_tieout
from workloads import Pair

# These workloads share a seed, so they hold the same tables. The servers load them from CSV.
CSV, PARQUET = "csv-shuffled", "csv-against-parquet"
COLUMNS = """id bigint, token text, region text, customer bigint, quantity integer, price decimal(12,2),
    weight double precision, paid boolean, status text, ordered date, updated {timestamp}, note text"""


def load_postgres(server: Postgres, csv: Path) -> str:
    server.execute(
        f"CREATE TABLE orders ({COLUMNS.format(timestamp='timestamp')});\n"
        f"\\copy orders FROM '{csv}' (FORMAT csv, HEADER)\n"
        # Without this, the first reader would write every page again.
        "VACUUM (FREEZE, ANALYZE) orders; CHECKPOINT"
    )
    return f"{server.url}#orders"


def load_mysql(server: Mysql, csv: Path) -> str:
    server.execute(
        f"CREATE TABLE orders ({COLUMNS.format(timestamp='datetime(6)')});"
        f"LOAD DATA LOCAL INFILE '{csv}' INTO TABLE orders FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '\"' "
        "IGNORE 1 LINES (id, token, region, customer, quantity, price, @weight, @paid, status, ordered, updated, note) "
        "SET weight = NULLIF(@weight, ''), paid = @paid = 'true'"
    )
    return f"{server.url}#orders"


def run_psql(server: Postgres) -> Measurement:
    start = time.perf_counter()
    command = [*server.client_command(), "--command=COPY orders TO STDOUT"]
    subprocess.run(command, stdout=subprocess.DEVNULL, env=neutral_environment(), check=True)
    return Measurement(time.perf_counter() - start, peak_mib=0, correct=True)


def report(jobs: dict[str, Callable[[], Measurement]], rows: int, runs: int) -> bool:
    """Times the jobs against the first one, prints the results, and returns whether all answers were right."""
    rounds = [{name: job() for name, job in jobs.items()} for _ in range(runs)]
    seconds = {name: median(each[name].seconds for each in rounds) for name in jobs}
    wrong = {name for each in rounds for name in jobs if not each[name].correct}
    print_row("job", "rows", "time", "over psql's", "memory")
    print_row("---", *["---:"] * 4)
    for name in jobs:
        peak = max(each[name].peak_mib for each in rounds)
        ratio = "WRONG ANSWER" if name in wrong else f"{seconds[name] / seconds[next(iter(jobs))]:.2f}"
        print_row(name, f"{rows:,}", f"{seconds[name]:.2f} s", ratio, f"{peak:,} MiB" if peak else "")
    return not wrong


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tieout", type=Path, help="the binary")
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--data", type=Path, default=Path(tempfile.gettempdir(), "tieout-bench"))
    args = parser.parse_args()
    csv, parquet = (Pair.load(prepare(name, args.rows, 1, args.data)) for name in (CSV, PARQUET))

    with start_postgres("shared_buffers=128MB") as postgres, start_mysql("innodb-buffer-pool-size=2G") as mysql:
        left, right = load_postgres(postgres, csv.left), load_mysql(mysql, csv.right)

        def against(other: str | Path, *flags: str) -> Callable[[], Measurement]:
            return lambda: run_tieout(args.tieout, parquet, list(flags), (left, other))

        jobs = {
            "psql COPY to /dev/null": lambda: run_psql(postgres),
            "PostgreSQL against Parquet": against(parquet.right),
            "the same with `--memory-limit 256MB`": against(parquet.right, "--memory-limit", "256MB"),
            "PostgreSQL against MySQL": against(right),
        }
        return int(not report(jobs, args.rows, args.runs))


if __name__ == "__main__":
    sys.exit(main())
