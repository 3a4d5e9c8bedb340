"""Runs the binary under test."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("TIEOUT_BINARY", ROOT / "build/release/bin/tieout")).resolve()
# This timeout only turns a hang into a failure, so it is long enough even for a sanitizer.
PATIENCE_SECONDS = 180

Outcome = subprocess.CompletedProcess[str]


def environment(**overrides: str) -> dict[str, str]:
    """Returns the caller's environment without the variables that would change what tieout does or prints."""
    personal = ("TIEOUT_TUNING", "NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "FORCE_COLOR", "COLUMNS")
    inherited = {name: value for name, value in os.environ.items() if name not in personal}
    return inherited | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"} | overrides


@dataclass(frozen=True)
class Tieout:
    folder: Path

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_bytes(text.encode())

    def run(self, *arguments: str, tuning: str = "", **options: Any) -> Outcome:
        """Runs tieout and waits for it to exit. `options` are passed to subprocess.run."""
        defaults: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        defaults["env"] = environment(TIEOUT_TUNING=tuning) if tuning else environment()
        if "input" not in options:
            defaults["stdin"] = subprocess.DEVNULL
        return subprocess.run(
            [BINARY, *arguments],
            cwd=self.folder,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE_SECONDS,
            check=False,
            **(defaults | options),
        )


def assert_refused(outcome: Outcome, *fragments: str) -> None:
    """Asserts that the run exited with 2, printed no verdict, and gave a message with each fragment in any case."""
    assert outcome.returncode == 2, outcome.stderr
    assert not outcome.stdout
    assert outcome.stderr.strip()
    for fragment in fragments:
        assert fragment.lower() in outcome.stderr.lower()
