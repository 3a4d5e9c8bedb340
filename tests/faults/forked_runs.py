"""Runs one command many times under the library of injector/, which can make its calls fail."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from harness.binary import BINARY, environment
from harness.sanitizers import IS_SANITIZED

INJECTOR = BINARY.parents[1] / "lib/libtieout_fault_injector.so"


@dataclass(frozen=True)
class Fault:
    call: str
    lasts: bool
    # The error message must contain one of these.
    words: tuple[str, ...]


# SQLite words its errors itself, so they are recognized by this part of tieout's message.
SQLITE = "cannot use this history"
FAULTS = {
    "one read": Fault("r", False, ("input/output error", SQLITE)),
    "one write": Fault("w", False, ("input/output error", SQLITE)),
    "full disk": Fault("w", True, ("no space left", SQLITE)),
    "one allocation": Fault("a", False, ("memory", "cannot start a thread")),
    "no more memory": Fault("a", True, ("memory", "cannot start a thread")),
}


@dataclass(frozen=True)
class Run:
    returncode: int
    stdout: str
    stderr: str
    # Counts the calls of the fault's kind that the run made.
    calls: int
    failed_function: str


@dataclass(frozen=True)
class Runs:
    process: subprocess.Popen[bytes]
    folder: Path

    def run(self, fault: Fault = FAULTS["one read"], nth: int = 0) -> Run:
        """Runs the command once, and fails the `nth` call of the fault's kind. If `nth` is 0, nothing fails."""
        self.process.stdin.write(f"{fault.call} {nth} {fault.lasts:d}\n".encode())
        self.process.stdin.flush()
        status, calls, function = self.process.stdout.readline().decode().split()
        stdout, stderr = ((self.folder.parent / name).read_text(errors="replace") for name in ("stdout", "stderr"))
        return Run(os.waitstatus_to_exitcode(int(status)), stdout, stderr, int(calls), function)


@contextmanager
def forked_runs(folder: Path, *arguments: str, tuning: str = "") -> Iterator[Runs]:
    """Starts the process that forks the runs. Their output goes to files beside `folder`."""
    if IS_SANITIZED:
        pytest.skip("a sanitizer stands in for the same functions")
    assert INJECTOR.exists(), "build with TIEOUT_TESTS=ON, as ./dev test does"
    # LD_BIND_NOW resolves the symbols once, so that each fork need not do it again.
    variables = environment(LD_PRELOAD=str(INJECTOR), LD_BIND_NOW="1", TIEOUT_TUNING=tuning)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([BINARY, *arguments], cwd=folder, env=variables, **pipes) as process:
        yield Runs(process, folder)
