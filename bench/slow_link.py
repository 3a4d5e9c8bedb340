#!/usr/bin/env python3
"""Count the bytes and the time of diffs through a slow link to PostgreSQL, check every answer, and print a table.

Run it as:  ./dev exec python bench/slow_link.py build/release/bin/tieout

It starts its own server, which shares the machine's cores with tieout and the relay. pg_comparator races too if it is
on PATH. It needs its extension, so put the bin folder of a PostgreSQL that has that first on PATH.
"""

import argparse
import json
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from subprocess import run

from database_servers import Postgres, neutral_environment, start_postgres
from databases import CSV, PARQUET, load_postgres
from race import prepare, print_row
from relay import Relay
from workloads import Pair

# A job is given the server's URL through the relay, and returns how many changed rows it found.
Job = Callable[[str], int]


def load(server: Postgres, csv: Path, every: int) -> tuple[int, int]:
    """Makes `orders`, and a `replica` with some rows changed. Returns how many, and how many of them a filter keeps."""
    load_postgres(server, csv)
    server.execute(
        "CREATE TABLE replica AS TABLE orders;"
        f"UPDATE replica SET quantity = coalesce(quantity, 0) + 1 WHERE hashint8(id) % {every} = 0;"
        "ALTER TABLE orders ADD PRIMARY KEY (id); ALTER TABLE replica ADD PRIMARY KEY (id);"
        "CREATE INDEX ON orders (customer); CREATE INDEX ON replica (customer);"
        "VACUUM (FREEZE, ANALYZE) orders, replica; CHECKPOINT"
    )
    changed = f"SELECT count(*) FROM orders WHERE hashint8(id) % {every} = 0"
    return int(server.execute(changed)), int(server.execute(f"{changed} AND {one_percent(server)}"))


def one_percent(server: Postgres) -> str:
    return "customer <= " + server.execute("SELECT percentile_disc(0.01) WITHIN GROUP (ORDER BY customer) FROM orders")


def run_comparator(url: str) -> int:
    url = url.replace("postgresql://", "pgsql://")
    command = ["pg_comparator", "--max-ratio=1", f"{url}/orders", f"{url}/replica"]
    output = run(command, capture_output=True, text=True, env=neutral_environment(), check=False).stdout
    return len(re.findall(r"^UPDATE ", output, re.MULTILINE))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tieout", type=Path, help="the binary")
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--megabits", type=float, default=100, help="the speed of the link")
    parser.add_argument("--round-trip", type=float, default=20, help="in milliseconds")
    parser.add_argument("--data", type=Path, default=Path(tempfile.gettempdir(), "tieout-bench"))
    args = parser.parse_args()
    csv, parquet = (Pair.load(prepare(name, args.rows, 1, args.data)) for name in (CSV, PARQUET))

    def tieout(left: str, *flags: str) -> Job:
        def job(url: str) -> int:
            command = [args.tieout, "diff", left.format(url), f"{url}#replica", "-k", "id", *flags, "--json", "-"]
            return int(json.loads(run(command, capture_output=True, check=False).stdout)["rows"]["changed"])

        return job

    with start_postgres("shared_buffers=128MB", "log_statement=none") as server:
        changed, changed_in_filter = load(server, csv.right, every=10_000)
        jobs: dict[str, tuple[Job, int]] = {
            "two tables, full fetch": (tieout("{}#orders"), changed),
            "two tables, `--checksums`": (tieout("{}#orders", "--checksums"), changed),
            "two tables, a filter on 1% of the rows": (
                tieout("{}#orders", "--where", one_percent(server)),
                changed_in_filter,
            ),
            "Parquet and a table, full fetch": (tieout(str(parquet.right)), changed),
            "Parquet and a table, `--checksums`": (tieout(str(parquet.right), "--checksums"), changed),
        }
        if shutil.which("pg_comparator"):
            server.execute("CREATE EXTENSION pgcmp")
            jobs["two tables, pg_comparator"] = (run_comparator, changed)
        print(f"{args.rows:,} rows, of which {changed:,} changed\n")
        print_row("job", "moved", "time")
        print_row("---", "---:", "---:")
        is_right = True
        for name, (job, expected) in jobs.items():
            with (relay := Relay(args.megabits * 1e6, args.round_trip / 1000)).to(server.port) as port:
                start = time.perf_counter()
                found = job(server.url_at(port))
                seconds = time.perf_counter() - start
            is_right &= found == expected
            print_row(name, f"{relay.moved / 1e6:,.1f} MB", f"{seconds:.1f} s" if found == expected else "WRONG ANSWER")
    return int(not is_right)


if __name__ == "__main__":
    sys.exit(main())
