#!/usr/bin/env python3
"""Time diffs of files on S3 through a relay, with and without a delay, and check every answer.

MinIO and the relay share the machine's cores with tieout.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from pyarrow import fs

from minio_server import client_of, confine, start_minio
from race import Measurement, medians, prepare, print_row, run_tieout
from relay import Relay
from workloads import WORKLOADS, Pair


def upload(pair: Pair, bucket: str, endpoint: str) -> list[str]:
    client = client_of(endpoint)
    client.create_dir(bucket)
    for side in (pair.left, pair.right):
        for file in side.rglob("*.*") if side.is_dir() else [side]:
            key = f"{bucket}/{file.relative_to(side.parent)}"
            fs.copy_files(str(file), key, destination_filesystem=client)
    return [f"s3://{bucket}/{side.name}" for side in (pair.left, pair.right)]


def run_delayed(tieout: Path, pair: Pair, urls: list[str], endpoint: str, delay: float) -> Measurement:
    with Relay(round_trip=delay).to(urlsplit(endpoint).port or 80) as port:
        os.environ["AWS_ENDPOINT_URL"] = f"http://127.0.0.1:{port}"
        return run_tieout(tieout, pair, [], urls)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tieout", type=Path)
    parser.add_argument("workloads", nargs="*", default=["parquet-shuffled", "parquet-parts", "csv-shuffled"])
    parser.add_argument("--delay", type=float, default=0.03, help="of each round trip, in seconds")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--data", type=Path, default=Path(tempfile.gettempdir(), "tieout-bench"))
    args = parser.parse_args()
    is_right = True
    with tempfile.TemporaryDirectory() as folder, start_minio(Path(folder)) as endpoint:
        confined = confine(os.environ, endpoint)
        os.environ.clear()
        os.environ.update(confined)
        print_row("workload", "no delay", f"{args.delay * 1000:.0f} ms", "ratio")
        print_row("---", "---:", "---:", "---:")
        for name in args.workloads:
            pair = Pair.load(prepare(name, WORKLOADS[name].rows, 1, args.data))
            urls, delays = upload(pair, name, endpoint), {"near": 0, "far": args.delay}
            rounds = [
                {link: run_delayed(args.tieout, pair, urls, endpoint, delay) for link, delay in delays.items()}
                for _ in range(args.runs)
            ]
            near, far = medians(rounds).values()
            is_right &= near.correct and far.correct
            print_row(name, *(f"{each.seconds:.2f} s" for each in (near, far)), f"{far.seconds / near.seconds:.2f}")
    if not is_right:
        print("WRONG ANSWER")
    return int(not is_right)


if __name__ == "__main__":
    sys.exit(main())
