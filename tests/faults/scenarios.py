"""Small runs that together read, spill and write in every way. Each writes its inputs and returns its command."""

import gzip
import json
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq

from harness.binary import Tieout
from harness.suites import write_suite
from harness.workbooks import column_of, pack, parts_of, text_cell

HISTORY = "history.db"


def rows_of(side: int, count: int = 12) -> list[tuple[int, Decimal, str]]:
    """Returns rows that each fill a block under `spill=on`, so that every run spills. Two rows in three differ."""
    return [(i, Decimal(i) / 4 + (i % 3 > 0) * side, f"note {i:0260}") for i in range(side, count + side)]


def csv_of(side: int) -> str:
    return "id,price,note\n" + "".join(f"{i},{price},{note}\n" for i, price, note in rows_of(side))


def csv(tieout: Tieout) -> str:
    # A number of more than 38 digits goes through GMP.
    tieout.write("l.csv", csv_of(0) + f"99,{10**45},x\n")
    (tieout.folder / "r.csv.gz").write_bytes(gzip.compress(f"{csv_of(1)}99,{10**46},x\n".encode()))
    reports = "--json out.json --html out.html --markdown out.md --junit out.xml"
    return f"diff l.csv r.csv.gz -k id --samples 1 --threads 2 --export out.csv {reports}"


def parquet(tieout: Tieout) -> str:
    for side, name in enumerate(("l.parquet", "r.parquet")):
        ids, prices, notes = zip(*rows_of(side), strict=True)
        table = pa.table({"id": ids, "prices": [[price] for price in prices], "note": notes})
        pq.write_table(table, tieout.folder / name, compression=("snappy", "zstd")[side], write_page_checksum=True)
    return "diff l.parquet r.parquet -k id --samples 1 --threads 1 --export out.parquet --json -"


def glob(tieout: Tieout) -> str:
    for part in "ab":
        (tieout.folder / f"t/{part}").mkdir(parents=True)
        tieout.write(f"t/{part}/rows.jsonl", json.dumps({"v": part}))
    pack(tieout.folder / "r.xlsx", parts_of(column_of([text_cell("a")])))
    # If the file of b were skipped, the tables would be equal.
    return "diff t/*/rows.jsonl r.xlsx --threads 1 --json -"


def suite(tieout: Tieout) -> str:
    for side, name in enumerate(("l.csv", "r.csv")):
        tieout.write(name, "".join(csv_of(side).splitlines(keepends=True)[:4]))
    tieout.write(".env", "LEAST=1\n")
    count = {"type": "row_count", "datasource": "here", "dataset": "l", "condition": "gt", "threshold": "{{ LEAST }}"}
    (tieout.folder / "more").mkdir()
    tieout.write("more/count.yaml", json.dumps({"checks": [count | {"name": "count"}]}))
    compared = {"dataset": "l", "compare_datasource": "here", "compare_dataset": "r", "key": ["id"]}
    write_suite(tieout, {"type": "data_diff", **compared}, includes=["more/*.yaml"])
    command = f"run s.yaml --threads 1 --store {HISTORY} --json -"
    assert tieout.run(*command.split()).returncode == 1
    return command


SCENARIOS = {scenario.__name__: scenario for scenario in (csv, parquet, glob, suite)}
