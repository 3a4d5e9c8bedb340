"""Runs the console blocks of the docs, and compares what they print.

In a console block, a command starts with `$ ` and goes on past a backslash. Of its output, a line of just `  …`
stands for any lines.
"""

import re
import subprocess
from pathlib import Path

from harness.binary import BINARY, PATIENCE_SECONDS, environment

BLOCK = re.compile(r"^```console\n(.*?)^```$", re.MULTILINE | re.DOTALL)
STEP = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def shows(shown: str, printed: str) -> bool:
    """Returns whether the output matches the docs, ignoring trailing spaces and blank lines at the end."""
    lines = shown.rstrip().splitlines()
    pattern = "".join(r"(?:.*\n)*" if line == "  …" else re.escape(line.rstrip()) + r" *\n" for line in lines)
    return re.fullmatch(pattern + r"\n*", printed) is not None


def run_steps(blocks: list[str], folder: Path, mark: str = "$ ", **variables: str) -> int:
    """Runs each command that starts with the mark, checks its output, and returns how many there were."""
    steps = [step for step in STEP.findall("".join(blocks)) if f"$ {step[0]}".startswith((mark, "$ echo "))]
    status = 0
    for command, shown in steps:
        outcome = subprocess.run(
            # This restores the status of the previous command, for `echo $?`.
            ["bash", "-c", f"(exit {status}); {command}"],
            cwd=folder,
            env=environment(PATH=f"{Path(BINARY).parent}:{environment()['PATH']}", **variables),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=PATIENCE_SECONDS,
            check=False,
        )
        status = outcome.returncode
        assert shows(shown, outcome.stdout), f"$ {command}\nprints\n{outcome.stdout}"
    return len(steps)
