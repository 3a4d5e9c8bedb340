"""Holds random diffs against a naive diff in Python, against --verify, and against each other in every mode.

Exits 0 if all agree, and 1 if not. A seed gives the same diffs in every run.
"""

import argparse
import faulthandler
import gc
import math
import multiprocessing
import shutil
import sys
import tempfile
import time
import traceback
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from database_servers import Mysql, Postgres, start_mysql, start_postgres
from harness.binary import PATIENCE_SECONDS
from property.engines import Answer, Call, ask_module
from property.pair import draw_shape
from property.rows import Shape
from property.sources import SOURCES
from property.table import Place
from property.trial import MODES, DisagreementError, run_trial

ROUNDS = 3
PROGRESS_SECONDS = 30
MOST_FAILURES = 10
# The naive diff is far quicker than this, even on a busy machine.
ROWS_A_SECOND = 100

# An outcome is the counts of a seed's diffs, or a description of what went wrong.
Outcome = Counter[tuple[str, str]] | str


@dataclass(frozen=True)
class Focus:
    """Fixes the source of one side, the number of rows or the number of modes, to reach what is otherwise rare."""

    source: str | None
    rows: int | None
    modes: int

    def shape(self, seed: int) -> Shape | None:
        if not self.source and not self.rows:
            return None
        rng = Random(f"shape {seed}")
        shape = draw_shape(rng)
        sources = [*(source for source in SOURCES if source.name == self.source), *shape.sources][:2]
        return replace(shape, sources=rng.sample(sources, 2), rows=self.rows)

    def flags(self) -> str:
        return "".join(f" --{name} '{value}'" for name, value in vars(self).items() if value)


def try_seed(seed: int, focus: Focus, postgres: Postgres, mysql: Mysql) -> Outcome:
    """Runs one seed. A failure leaves its files in place, and a hang ends the process."""
    # A large table is millions of objects, which the collector would look through again and again.
    gc.set_threshold(1_000_000)
    folder = Path(tempfile.mkdtemp(prefix=f"tieout-soak-{seed}-"))

    def renew_patience() -> None:
        faulthandler.dump_traceback_later(PATIENCE_SECONDS + (focus.rows or 0) // ROWS_A_SECOND, exit=True)

    def ask(call: Call) -> Answer:
        if focus.rows:
            renew_patience()
        return ask_module(call)

    renew_patience()
    try:
        place = Place(folder, "", lambda: postgres, lambda: mysql)
        counts = run_trial(seed, ROUNDS, place, ask, focus.shape(seed), modes=focus.modes)
    except DisagreementError as error:
        return str(error)
    except Exception:
        return traceback.format_exc()
    finally:
        faulthandler.cancel_dump_traceback_later()
    shutil.rmtree(folder)
    return counts


def outcomes(seeds: range, focus: Focus, jobs: int, servers: tuple[Postgres, Mysql]) -> Iterator[tuple[int, Outcome]]:
    """Runs the seeds in other processes, so that a crash of the engine can be traced to those that were running."""
    waiting, running = deque(seeds), deque[tuple[int, Future[Outcome]]]()
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), faulthandler.enable) as pool:
        try:
            while waiting or running:
                while waiting and len(running) < 2 * jobs:
                    running.append((waiting[0], pool.submit(try_seed, waiting.popleft(), focus, *servers)))
                yield running[0][0], running[0][1].result()
                running.popleft()
        except BrokenProcessPool:
            yield from ((seed, "the engine crashed or hung on this seed, or on one beside it") for seed, _ in running)


def print_summary(counts: Counter[tuple[str, str]]) -> None:
    titles = {
        "source": "source, on either side",
        "size": "size of the smaller table",
        "pairing": "pairing",
        "verdict": "verdict",
        "checksums": "use of checksums",
    }
    for heading, title in titles.items():
        print(f"\nDiffs by {title}")
        for (under, entry), diffs in counts.most_common():
            if under == heading:
                print(f"  {entry:28}{diffs:10,}")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("give a number from 1 up")
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev soak", description=__doc__)
    parser.add_argument("--diffs", type=positive, default=100_000, help="at least so many")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--jobs", type=positive, default=1, help="processes")
    parser.add_argument("--source", choices=[source.name for source in SOURCES], help="of one side of every pair")
    parser.add_argument("--rows", type=positive, help="drawn for every table, less any that repeat a unique key")
    parser.add_argument("--modes", type=positive, default=MODES, help="diffs for each set of options")
    arguments = parser.parse_args()
    focus = Focus(arguments.source, arguments.rows, arguments.modes)
    diffs_per_seed = ROUNDS * focus.modes
    seeds = range(arguments.seed, arguments.seed + math.ceil(arguments.diffs / diffs_per_seed))

    counts: Counter[tuple[str, str]] = Counter()
    agreed = failed = 0
    began = reported = time.monotonic()
    with start_postgres() as postgres, start_mysql() as mysql:
        for seed, outcome in outcomes(seeds, focus, arguments.jobs, (postgres, mysql)):
            if isinstance(outcome, str):
                failed += 1
                again = f"./dev soak --seed {seed} --diffs 1{focus.flags()}"
                print(f"\nseed {seed}: {outcome}\nTo repeat it: {again}", flush=True)
                if failed == MOST_FAILURES:
                    break
            else:
                agreed += 1
                counts += outcome
            if time.monotonic() > reported + PROGRESS_SECONDS:
                reported = time.monotonic()
                print(f"{reported - began:.0f} s: {agreed * diffs_per_seed:,} diffs agree, to seed {seed}", flush=True)
    print_summary(counts)
    print(
        f"\n{agreed * diffs_per_seed:,} diffs agree, of {agreed:,} pairs of tables under {agreed * ROUNDS:,} sets of "
        f"options, in {time.monotonic() - began:.0f} s. Seeds that failed: {failed}"
    )
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
