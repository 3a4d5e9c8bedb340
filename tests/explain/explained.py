"""Runs a diff with --explain, and holds it to its promise."""

from typing import Any

from harness.binary import Tieout
from insight.tables import diff

STATUSES = ("changed", "added", "removed")


def explain(tieout: Tieout, *arguments: str) -> dict[str, Any]:
    """Returns the explanation, once the same diff with its flags has given exactly the remainder that it states."""
    explanation = diff(tieout, *arguments, "--explain")["explanation"]
    followed = diff(tieout, *arguments, *explanation["flags"])
    assert {status: followed["rows"][status] for status in STATUSES} == explanation["remaining"]
    assert followed["samples"] == explanation["remaining_samples"]
    return explanation


def causes_of(explanation: dict[str, Any]) -> list[tuple[str, str]]:
    return sorted((rule["column"], rule["cause"]) for rule in explanation["rules"])


def remaining_keys(explanation: dict[str, Any]) -> list[str]:
    return [sample["key"]["id"] for sample in explanation["remaining_samples"]]
