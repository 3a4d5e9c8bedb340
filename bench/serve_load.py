#!/usr/bin/env python3
"""Load `tieout serve` with clients that read and write while it diffs a large table, and check that no write is lost.

Run it as:  ./dev exec python bench/serve_load.py build/release/bin/tieout
"""

import argparse
import itertools
import json
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from api_client import Api, serve
from race import prepare
from workloads import Pair


def client(api: Api, body: dict[str, object], number: int, deadline: float) -> tuple[Counter[int], dict[int, str]]:
    """Runs one client.

    Returns the HTTP statuses that it got, and the description that each of its checks should have.
    """
    statuses: Counter[int] = Counter()
    written = {}
    for turn in itertools.takewhile(lambda _: time.monotonic() < deadline, itertools.count()):
        status, check = api.call("POST", "/quality-checks", body)
        statuses[status] += 1
        if status != 201:
            continue
        written[check["id"]] = f"client {number}, turn {turn}"
        statuses[api.call("PUT", f"/quality-checks/{check['id']}", {"description": written[check["id"]]})[0]] += 1
        statuses.update(api.call("GET", path)[0] for path in ("/quality-checks?size=10", "/anomalies", "/operations"))
    return statuses, written


def keep_diffing(api: Api, check: int, deadline: float) -> list[str]:
    flagged = []
    while time.monotonic() < deadline:
        flagged.append(api.run(check)["results"][0]["actual_text"])
    return flagged


def watch_health(api: Api, deadline: float) -> list[float]:
    waits = []
    while (began := time.monotonic()) < deadline:
        api.ok("GET", "/health")
        waits.append(time.monotonic() - began)
        time.sleep(0.1)
    return waits


def load(api: Api, pair: Pair, clients: int, seconds: float) -> bool:
    tables = api.containers()
    properties = {"ref_container_id": tables["right"], "id_field_names": pair.key}
    body: dict[str, object] = {"rule": "dataDiff", "container_id": tables["left"], "properties": properties}
    check = api.ok("POST", "/quality-checks", body)["id"]
    deadline = time.monotonic() + seconds
    with ThreadPoolExecutor(clients + 2) as pool:
        diffs, health = pool.submit(keep_diffing, api, check, deadline), pool.submit(watch_health, api, deadline)
        outcomes = list(pool.map(lambda number: client(api, body, number, deadline), range(clients)))
    statuses = sum((found for found, _ in outcomes), Counter[int]())
    written = {key: text for _, own in outcomes for key, text in own.items()}
    lost = sum(api.ok("GET", f"/quality-checks/{key}")["description"] != text for key, text in written.items())
    right = diffs.result().count(str(sum(pair.rows.values())))
    print(f"{statuses.total():,} requests, by status {dict(statuses)}; {lost} of {len(written):,} written checks lost")
    print(f"{right} of {len(diffs.result())} diffs right; slowest of {len(health.result())} health checks", end=" ")
    print(f"{max(health.result()):.2f} s")
    return max(statuses) < 300 and lost == 0 and right == len(diffs.result())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tieout", type=Path)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--data", type=Path, default=Path(tempfile.gettempdir(), "tieout-bench"))
    args = parser.parse_args()
    folder = prepare("parquet-shuffled", args.rows, 1, args.data).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        suite = Path(scratch, "suite.yaml")
        suite.write_text(json.dumps({"datasources": [{"name": "bench", "type": "files", "path": str(folder)}]}))
        with serve(args.tieout, suite) as api:
            return 0 if load(api, Pair.load(folder), args.clients, args.seconds) else 1


if __name__ == "__main__":
    sys.exit(main())
