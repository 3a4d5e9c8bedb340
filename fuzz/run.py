"""Fuzz tieout's parsers side by side, under ASan and UBSan. Exits 1 if any finds a fault."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from seeds import SEEDS, write_seeds

# Longer inputs are slower, and would only find the stated limits on nesting and size.
LONGEST = {"expressions": 200, "values": 200, "postgres": 400, "csv": 600, "json": 600, "dialects": 600, "mysql": 200}
USUAL_LONGEST = 3000
LIMITS = ("-timeout=60", "-rss_limit_mb=2000", "-malloc_limit_mb=1000")
SANITIZERS = {
    # Arrow's own allocator would hide its buffers from ASan.
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "ASAN_OPTIONS": "allow_addr2line=1:malloc_context_size=2:quarantine_size_mb=32:detect_stack_use_after_return=0",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}


def fuzz(tree: Path, target: str, minutes: float) -> bool:
    """Fuzzes one target and returns whether it ran clean. The corpus is kept, so each run continues from the last."""
    folder = tree / "runs" / target
    corpus, log_path = folder / "corpus", folder / "log"
    corpus.mkdir(parents=True, exist_ok=True)
    write_seeds(target, corpus)
    command = [
        str(tree / "bin/tieout_fuzz"),
        f"-max_total_time={max(round(minutes * 60), 1)}",
        f"-max_len={LONGEST.get(target, USUAL_LONGEST)}",
        f"-artifact_prefix={folder}/",
        "-print_funcs=0",
        "-reload=0",
        *LIMITS,
        str(corpus),
    ]
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch, log_path.open("w") as log:
        # The caller's variables are not passed on, because a suite's templates could read them.
        variables = SANITIZERS | {"TIEOUT_FUZZ_TARGET": target, "TMPDIR": scratch, "PATH": os.environ["PATH"]}
        process = subprocess.Popen(command, env=variables, cwd=scratch, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    progress = re.findall(r"^#(\d+)\s.* cov: (\d+) ", log_path.read_text(errors="replace"), re.MULTILINE)
    inputs, edges = map(int, progress[-1]) if progress else (0, 0)
    # The line and its end are written together, because the targets finish at the same moment.
    print(
        f"{target:12} {time.monotonic() - started:5.0f} s {usage.ru_utime + usage.ru_stime:5.0f} s of CPU"
        f" {inputs:11,} inputs {edges:7,} edges  {'clean' if status == 0 else f'FAULT: see {log_path}'}\n",
        end="",
        flush=True,
    )
    return status == 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("tree", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"{', '.join(SEEDS)}; all unless given")
    parser.add_argument("--minutes", type=float, default=10, help="of wall time; 10 unless given")
    args = parser.parse_intermixed_args()
    targets = list(dict.fromkeys(args.targets or SEEDS))
    if unknown := [target for target in targets if target not in SEEDS]:
        parser.error(f"no target {unknown[0]}; there are {', '.join(SEEDS)}")
    with ThreadPoolExecutor(len(targets)) as pool:
        clean = list(pool.map(lambda target: fuzz(args.tree, target, args.minutes), targets))
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
