"""The ways to run one diff, which must all give one answer.

TIEOUT_TUNING pushes tiny inputs down the paths that only huge ones would take, and forces each shortcut on or off.
"""

import functools
import os
import re
from dataclasses import dataclass
from pathlib import Path
from random import Random

from harness.binary import Outcome, Tieout

# `./dev test --quick` sets this, and each case then runs only in the default mode.
QUICK = "TIEOUT_QUICK" in os.environ


@dataclass(frozen=True)
class Mode:
    tuning: str = ""
    flags: str = ""

    def run(self, tieout: Tieout, arguments: list[str]) -> Outcome:
        return tieout.run(*arguments, *self.flags.split(), tuning=self.tuning)

    def __str__(self) -> str:
        return f"TIEOUT_TUNING={self.tuning} {self.flags}".strip()


@functools.cache
def simd_kernels() -> list[str]:
    version = Tieout(Path.cwd()).run("--version").stdout
    listed = re.search(r"^SIMD kernels: (.+)$", version, re.MULTILINE)
    assert listed, f"--version lists no SIMD kernels: {version!r}"
    return listed[1].split()


def every_mode(*, large: bool, has_csv: bool, has_parquet: bool) -> list[Mode]:
    """Lists the modes, the default first. A `large` input skips tiny pieces and weak hashes, which take minutes."""
    batches, splits = ("batch_rows=1000", "split_size=30000") if large else ("batch_rows=1", "split_size=16")
    # A cheaper proof would settle most rows before the shortcut under test saw them.
    past_lock_step = "same_bytes=off,lock_step=off"
    if QUICK:
        return [Mode()]
    modes = [
        Mode(),
        Mode("streaming_join=off", "--verify --threads 1"),
        Mode(f"{batches},{splits}", "--threads 5"),
        Mode(f"{batches},{splits},streaming_join=on", "--verify --threads 5"),
        Mode(f"{splits},{past_lock_step},streaming_join=on,carry=on,fingerprints=on", "--threads 5"),
        Mode(f"spill=on,{splits},{past_lock_step},raw_records=off,fingerprints=on"),
        Mode(f"spill=on,{past_lock_step},fingerprints=off", "--threads 1"),
        Mode("same_bytes=off,lock_step=on"),
    ]
    if has_csv:
        # The other modes run the best kernel.
        modes += [Mode(f"simd={kernel},raw_records=on") for kernel in simd_kernels()[1:]]
    if has_parquet:
        modes += [Mode("page_kernels=off")]
    if not large:
        modes += [Mode("hash_bits=0,streaming_join=on"), Mode("hash_bits=3,spill=on,streaming_join=on", "--verify")]
    return modes


def draw_tuning(rng: Random, *, rows: int = 0) -> str:
    """Draws a random combination of the tuning switches. More rows get larger pieces, or they would take minutes."""
    if rows > 30_000:
        # A weak hash fills one end of the hash index, which then takes quadratic time.
        batches, splits, hash_bits = [1000, 5000], [30000, 300_000], [64]
    elif rows > 300:
        batches, splits, hash_bits = [64, 1000], [1000, 30000], [8]
    else:
        batches, splits, hash_bits = [1, 3, 64], [16, 100, 1000], [0, 3]
    switches = {
        "batch_rows": batches,
        "split_size": splits,
        "simd": simd_kernels(),
        "hash_bits": hash_bits,
        "spill": ["on"],
        "same_bytes": ["off"],
        "lock_step": ["on", "off"],
        "raw_records": ["on", "off"],
        "fingerprints": ["on", "off"],
        "streaming_join": ["on", "off"],
        "carry": ["on"],
        "page_kernels": ["off"],
    }
    return ",".join(f"{name}={rng.choice(values)}" for name, values in switches.items() if rng.random() < 0.35)


def draw_mode(rng: Random) -> Mode:
    """Draws a random mode that suits a small input."""
    tuning = draw_tuning(rng)
    flags = rng.choice(["", "", "", "--verify "]) + rng.choice(["", "--threads 1", "--threads 5"])
    return Mode(tuning, flags)
