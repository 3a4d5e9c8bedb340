"""Runs tieout under caps on memory, CPU time and stack, so that a limit that fails to hold ends the run."""

import json
import resource
from collections.abc import Callable
from typing import Any

from harness.binary import Outcome, Tieout, assert_refused
from harness.sanitizers import IS_SANITIZED

MEMORY_BYTES = 2 << 30
CPU_SECONDS = 20
# Threads get this stack size too. It is the C library's smallest default, and a quarter of the usual size.
STACK_BYTES = 2 << 20


def caps() -> Callable[[], None] | None:
    """Returns a `preexec_fn` that applies the caps, or None under a sanitizer, which needs far more of all three."""

    def apply() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
        resource.setrlimit(resource.RLIMIT_STACK, (STACK_BYTES, STACK_BYTES))

    return None if IS_SANITIZED else apply


def run_capped(tieout: Tieout, *arguments: str) -> Outcome:
    return tieout.run(*arguments, "--threads", "2", preexec_fn=caps())


def refuses(tieout: Tieout, arguments: list[str], *fragments: str) -> None:
    outcome = run_capped(tieout, *arguments)
    assert_refused(outcome, *fragments)
    assert "internal error" not in outcome.stderr


def changed_cells(tieout: Tieout, left: str, right: str, *flags: str) -> dict[str, int]:
    """Diffs two tables by position, and returns the number of changed cells in each column."""
    outcome = run_capped(tieout, "diff", left, right, "--by-position", "--json", "-", *flags)
    assert outcome.returncode in (0, 1), outcome.stderr
    result: dict[str, Any] = json.loads(outcome.stdout)
    assert result["left"]["rows"] == result["right"]["rows"] > 0
    return {name: column["changed"] for name, column in result["columns"].items() if column["changed"]}
