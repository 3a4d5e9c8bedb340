"""Writes and runs suites of checks."""

import json
from typing import Any

import yaml

from harness.binary import Tieout

HERE = {"name": "here", "type": "files", "path": "."}


def write_suite(tieout: Tieout, *checks: dict[str, Any], datasources: Any = (HERE,), **more: Any) -> None:
    """Writes a suite. By default a check is named after its index and uses the first datasource."""
    whole = [
        {"name": f"c{place}"} | ({} if check["type"] == "anomaly" else {"datasource": datasources[0]["name"]}) | check
        for place, check in enumerate(checks)
    ]
    tieout.write("s.yaml", yaml.safe_dump({"datasources": list(datasources), "checks": whole, **more}, sort_keys=False))


def run_suite(tieout: Tieout, *flags: str, **options: Any) -> dict[str, dict[str, Any]]:
    """Runs the suite and returns the results by name. The exit status must match the worst result."""
    outcome = tieout.run("run", "s.yaml", "--json", "-", *flags, **options)
    assert outcome.stdout, outcome.stderr
    results = json.loads(outcome.stdout)["results"]
    assert outcome.returncode == max(["pass", "fail", "error"].index(result["status"]) for result in results)
    return {result["name"]: result for result in results}


def verdicts(results: dict[str, dict[str, Any]]) -> dict[str, tuple[str, str | None]]:
    return {
        name: (result["status"], result["message" if result["status"] == "error" else "actual_text"])
        for name, result in results.items()
    }
