"""Tests as text: the format of tests/cases/*.yaml.

A case has a `name`, `files`, a `run` line and an `exit` status, and may expect
  json                    a subset of the result; lists match item by item
  stdout                  the exact text
  stdout_has, stderr_has  fragments, in any letter case
A file is its text, or {text, encoding}, or {sql: QUERY} for a Parquet or CSV file that DuckDB writes.
"""

import json
import math
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb
import yaml

from harness.binary import Outcome


@dataclass(frozen=True)
class Case:
    name: str
    run: str
    exit: int
    files: dict[str, str | dict[str, str]] = field(default_factory=dict)
    json: dict[str, Any] | None = None
    stdout: str | None = None
    stdout_has: list[str] = field(default_factory=list)
    stderr_has: list[str] = field(default_factory=list)

    def arguments(self) -> list[str]:
        return shlex.split(self.run) + ([] if self.json is None else ["--json", "-"])

    def write_files(self, folder: Path) -> None:
        for name, content in self.files.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                path.write_bytes(content.encode())
            elif "sql" in content:
                with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
                    database.execute(f"copy ({content['sql']}) to '{path}'")
            else:
                path.write_bytes(content["text"].encode(content["encoding"]))

    def problems(self, outcome: Outcome) -> Iterator[str]:
        if outcome.returncode != self.exit:
            yield f"exit {outcome.returncode}, expected {self.exit}; stderr: {outcome.stderr}"
            return
        if self.stdout is not None and outcome.stdout != self.stdout:
            yield f"stdout is {outcome.stdout!r}, expected {self.stdout!r}"
        for text, fragments in ((outcome.stdout, self.stdout_has), (outcome.stderr, self.stderr_has)):
            yield from (f"no {part!r} in {text!r}" for part in fragments if part.lower() not in text.lower())
        if self.json is not None:
            yield from mismatches(self.json, json.loads(outcome.stdout))


def load_cases(path: Path) -> list[Case]:
    """Loads a file of cases. A mistyped member raises a TypeError, so no expectation goes unchecked."""
    return [Case(**members) for members in yaml.safe_load(path.read_text(encoding="utf-8"))]


def mismatches(expected: Any, actual: Any, place: str = "json") -> Iterator[str]:
    """Yields where `actual` differs from `expected`.

    An expected dict may omit members, and a range matches any value in it.
    """
    if isinstance(expected, dict) and isinstance(actual, dict):
        for name, value in expected.items():
            yield from mismatches(value, actual.get(name, "<absent>"), f"{place}.{name}")
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        for index, (wanted, found) in enumerate(zip(expected, actual, strict=True)):
            yield from mismatches(wanted, found, f"{place}[{index}]")
    elif not _fits(expected, actual):
        yield f"{place}: expected {expected!r}, got {actual!r}"


def _fits(expected: Any, actual: Any) -> bool:
    if isinstance(expected, range):
        return actual in expected
    if isinstance(expected, float) and isinstance(actual, int | float):
        return math.isclose(expected, actual, rel_tol=0, abs_tol=1e-9)
    return type(expected) is type(actual) and expected == actual
