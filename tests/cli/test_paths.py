"""Each shortcut runs where it should, as --stats shows, and gives the same result as --verify."""

import csv
import gzip
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

from harness.binary import Tieout, assert_refused
from harness.report import changed_ids, result_of
from make_data import make_pair
from workloads import WORKLOADS, Pair

ROWS = 20_000
STREAMED = "'s fingerprints of cells\n"
PATHS = {
    "csv-reordered": "path: fingerprints of cells",
    "csv-separators": "path: fingerprints of cells",
    "csv-respelled": "which carried 3 columns",
    "csv-gzip": "fingerprints of raw records",
    "csv-shifted": "which carried 1 column",
    "csv-sorted": "lock step over raw records",
    "csv-against-parquet": "the right table streamed past the left" + STREAMED,
    "jsonl-against-parquet": "the right table streamed past the left" + STREAMED,
    "parquet-widened": STREAMED,
    "parquet-nested": STREAMED,
    "parquet-shifted": "which carried 1 column",
    "parquet-scaled": "which carried 1 column",
    "parquet-uppercased": "which carried 1 column",
    "parquet-noisy": "which carried 1 column",
    "parquet-half-changed": "which carried 4 columns",
    "parquet-sorted": "lock step",
    "parquet-identical": "compared as stored bytes",
}


def checked_diff(tieout: Tieout, path: str, *arguments: str, tuning: str = "") -> dict:
    outcome = tieout.run("diff", *arguments, "--json", "-", "--stats", tuning=tuning)
    assert path in outcome.stderr
    verified = tieout.run("diff", *arguments, "--json", "-", "--verify", tuning="streaming_join=off,page_kernels=off")
    assert result_of(outcome) == result_of(verified)
    return result_of(outcome)


@pytest.mark.parametrize("name", PATHS)
def test_each_workload_takes_its_path(tieout: Tieout, name: str) -> None:
    make_pair(WORKLOADS[name], tieout.folder, ROWS, seed=1)
    pair = Pair.load(tieout.folder)
    tolerances = [f"--tolerance={column}={amount}" for column, amount in pair.tolerances.items()]
    result = checked_diff(tieout, PATHS[name], str(pair.left), str(pair.right), "-k", "id", *tolerances)
    assert {status: result["rows"][status] for status in pair.rows} == pair.rows


def table(ids, *, offset=0, id_type=None) -> pa.Table:
    ids = list(ids)
    columns = {"id": pa.array(ids, id_type), "day": [n % 7 for n in ids], "name": [f"n{n}" for n in ids]}
    return pa.table(columns | {"amount": [n * 3 + offset for n in ids], "code": pa.array(ids, id_type)})


def write(tieout: Tieout, left: pa.Table, right: pa.Table) -> tuple[str, ...]:
    for name, rows in (("l.parquet", left), ("r.parquet", right)):
        pq.write_table(rows, tieout.folder / name, row_group_size=5000)
    return ("l.parquet", "r.parquet", "-k", "id")


@pytest.mark.parametrize(
    ("flags", "removed"), [(["--where", "day < 3"], 0), (["--left-where", "day < 3", "--right-where", "day < 2"], 2857)]
)
def test_a_filter_keeps_the_shortcuts(tieout: Tieout, flags: list[str], removed: int) -> None:
    left = table(range(ROWS))
    edited = left.set_column(3, "amount", [[-1 if n in (7, 12) else n * 3 for n in range(ROWS)]])
    rows = checked_diff(tieout, "4 splits compared as stored bytes", *write(tieout, left, edited), *flags)["rows"]
    assert (rows["changed"], rows["removed"]) == (1, removed)
    rows = checked_diff(tieout, "lock step", *write(tieout, left, edited.slice(1)), *flags)["rows"]
    assert (rows["changed"], rows["removed"]) == (1, removed + 1)


@pytest.mark.parametrize("sides", [("folder", "l.parquet"), ("l.parquet", "folder")])
def test_a_folder_and_a_file_share_bytes_either_way_round(tieout: Tieout, sides: tuple[str, str]) -> None:
    write(tieout, table(range(ROWS)), table(range(ROWS)))
    (tieout.folder / "folder").mkdir()
    (tieout.folder / "r.parquet").rename(tieout.folder / "folder/part.parquet")
    assert checked_diff(tieout, "4 splits compared as stored bytes", *sides, "-k", "id")["equal"]


def test_a_streamed_key_that_repeats_late_starts_the_stream_again(tieout: Tieout) -> None:
    files = write(tieout, table([*range(ROWS), 5]), table(range(ROWS), offset=1))
    result = checked_diff(tieout, "the stream began again", *files, "--by", "day", "--samples", "10", "--threads", "1")
    assert (result["rows"]["changed"], result["left"]["duplicate_keys"]) == (ROWS - 1, 1)
    assert changed_ids(result) == [0, 1, 2, 3, 4, 6, 7, 8, 9, 10]


def test_samples_are_whole_and_first_when_the_table_descends(tieout: Tieout) -> None:
    ids = range(ROWS, 0, -1)
    files = write(tieout, table(ids, id_type=pa.int32()), table(ids, offset=1))
    samples = checked_diff(tieout, "which carried 1 column", *files, "--samples", "2")["samples"]
    assert [sample["right"] for sample in samples] == [
        {"day": str(n), "name": f"n{n}", "amount": str(3 * n + 1), "code": str(n)} for n in (1, 2)
    ]


def test_an_export_has_the_columns_that_were_only_fingerprinted(tieout: Tieout) -> None:
    files = write(tieout, table([*range(ROWS), 5], id_type=pa.int32()), table(range(ROWS), offset=1))

    def export(*flags: str) -> tuple[str, list[list[str]]]:
        stats = tieout.run("diff", *files, "--export", "rows.csv", "--stats", *flags).stderr
        with (tieout.folder / "rows.csv").open(encoding="utf-8") as rows:
            return stats, sorted(csv.reader(rows))

    stats, rows = export()
    assert "which carried 3 columns" in stats
    assert "began again" not in stats
    assert len(rows) > ROWS
    assert rows == export("--verify")[1]


def test_records_that_do_not_fit_in_memory_are_partitioned(tieout: Tieout) -> None:
    files = write(tieout, table(range(200_000)), table(range(200_000), offset=1))
    result = checked_diff(tieout, "lock step", *files, "--memory-limit", "16MB")
    assert result["rows"]["changed"] == 200_000


def test_gzip_may_have_several_members_but_nothing_after_them(tieout: Tieout) -> None:
    pyarrow.csv.write_csv(table(range(ROWS)), tieout.folder / "plain.csv")
    text = (tieout.folder / "plain.csv").read_bytes()
    members = b"".join(gzip.compress(part) for part in (text[:1000], b"", text[1000:]))
    (tieout.folder / "parts.csv.gz").write_bytes(members)
    assert tieout.run("diff", "plain.csv", "parts.csv.gz", "-k", "id").returncode == 0
    for damaged in (members + b"more rows, but not gzip", members[:-3], members[:-8] + bytes(8)):
        (tieout.folder / "parts.csv.gz").write_bytes(damaged)
        assert_refused(tieout.run("diff", "plain.csv", "parts.csv.gz", "-k", "id"), "gzip stream is damaged")


@pytest.mark.parametrize("at", [0, 3000, 5999])
def test_json_lines_may_turn_into_other_json_anywhere(tieout: Tieout, tmp_path: Path, at: int) -> None:
    rows = table(range(6000)).to_pylist()
    lines = [json.dumps(row, indent=2 if number == at else None) for number, row in enumerate(rows)]
    (tmp_path / "rows.jsonl").write_text("\r\n".join(lines))
    pq.write_table(table(range(6000)), tmp_path / "rows.parquet")
    outcome = tieout.run("diff", "rows.jsonl", "rows.parquet", "-k", "id", "--json", "-", tuning="split_size=5000")
    assert result_of(outcome)["rows"]["equal"] == 6000
