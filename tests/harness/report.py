"""Reads what a diff's JSON result says about its inputs."""

import json
from typing import Any

from harness.binary import Outcome, Tieout


def result_of(outcome: Outcome) -> dict[str, Any]:
    assert outcome.returncode in (0, 1), outcome.stderr
    return json.loads(outcome.stdout)


def diff(tieout: Tieout, *arguments: str, **options: Any) -> dict[str, Any]:
    return result_of(tieout.run("diff", *arguments, "--json", "-", **options))


def notes_of(result: dict[str, Any]) -> dict[str, str]:
    return {note["code"]: note["message"] for note in result["notes"]}


def changed_ids(result: dict[str, Any]) -> list[int]:
    return [int(sample["key"]["id"]) for sample in result["samples"] if sample["status"] == "changed"]


def types_of(side: dict[str, Any]) -> dict[str, str]:
    return {column["name"]: column["type"] for column in side["columns"]}


def rows_as_read(tieout: Tieout, name: str, *flags: str, tuning: str = "") -> list[dict[str, str | None]]:
    """Returns every row of a small table as text, in order, by diffing it against an empty side."""
    flags += ("--by-position", "--right-where", "false", "--samples", "1000")
    return [sample["left"] for sample in diff(tieout, name, name, *flags, tuning=tuning)["samples"]]
