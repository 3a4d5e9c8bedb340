"""The length of a row, the number of columns, and what a workbook unpacks to."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness.binary import Tieout
from harness.workbooks import column_of, pack, parts_of, text_cell
from limits.capped import changed_cells, refuses, run_capped

MB = 1_000_000
MOST_COLUMNS = 100_000


def test_a_csv_row_may_take_a_quarter_of_the_memory_limit(tieout: Tieout) -> None:
    for name, text in (("l", "x" * (8 * MB - 9)), ("r", "x" * (8 * MB - 10) + "y"), ("long", "x" * 9 * MB)):
        tieout.write(f"{name}.csv", f'v\n"{text}"\nlast\n')
    assert changed_cells(tieout, "l.csv", "r.csv", "--memory-limit", "32MB") == {"v": 1}
    refuses(tieout, ["diff", "l.csv", "long.csv", "--memory-limit", "32MB"], "long.csv:2", "8 MB", "--memory-limit")


def test_a_json_row_may_take_64_mb(tieout: Tieout) -> None:
    tieout.write("short.jsonl", '{"v": 2}')
    tieout.write("t.jsonl", '{"v": 1' + " " * (64 * MB - 8) + "}")
    assert changed_cells(tieout, "t.jsonl", "short.jsonl") == {"v": 1}
    tieout.write("t.jsonl", '{"v": 1' + " " * (64 * MB - 7) + "}")
    refuses(tieout, ["diff", "t.jsonl", "short.jsonl"], "t.jsonl:1", "64 MB")
    (tieout.folder / "t.jsonl").unlink()


def test_a_cell_of_a_workbook_may_take_16_mb(tieout: Tieout) -> None:
    tieout.write("short.csv", "v\nx\n")
    pack(tieout.folder / "t.xlsx", parts_of(column_of([text_cell("x" * 16 * MB)])))
    assert changed_cells(tieout, "t.xlsx", "short.csv") == {"v": 1}
    pack(tieout.folder / "t.xlsx", parts_of(column_of([text_cell("x" * (16 * MB + 1))])))
    refuses(tieout, ["diff", "t.xlsx", "short.csv"], "t.xlsx", "16 MB")


def test_a_part_of_a_workbook_may_unpack_to_64_mb_however_small_it_is(tieout: Tieout) -> None:
    tieout.write("short.csv", "v\ny\n")
    padding = f"<!--{' ' * MB}--><row/>"
    pack(tieout.folder / "t.xlsx", parts_of(column_of([text_cell("x")]) + padding * 63))
    assert changed_cells(tieout, "t.xlsx", "short.csv") == {"v": 1}
    pack(tieout.folder / "t.xlsx", parts_of(column_of([text_cell("x")]) + padding * 64))
    refuses(tieout, ["diff", "t.xlsx", "short.csv"], "t.xlsx", "500 times")


@pytest.mark.parametrize(
    ("cell", "codec", "field"), [([1], "none", "stored size"), ([1], "zstd", "size"), (1, "zstd", "size")]
)
def test_a_parquet_page_that_claims_2_gb_is_damage(tieout: Tieout, cell: object, codec: str, field: str) -> None:
    path = tieout.folder / "t.parquet"
    pq.write_table(pa.table({"v": [cell]}), path, compression=codec, use_dictionary=False)
    whole = path.read_bytes()
    # In Thrift's compact protocol the header's type, size and stored size each take a tag and, here, one byte.
    assert whole[4:10:2] == b"\x15\x15\x15"
    # The false size takes four more bytes, so the stored size, which is encoded doubled, shrinks by four.
    sizes = {"size": whole[7:8], "stored size": bytes([whole[9] - 8]), field: b"\xfe\xff\xff\xff\x0f"}
    path.write_bytes(whole[:7] + b"\x15".join(sizes.values()) + whole[10:])
    reason = "claims more bytes" if field == "size" else "page was smaller"
    refuses(tieout, ["diff", "t.parquet", "t.parquet", "--verify"], "t.parquet", reason)


def test_a_parquet_page_may_take_300_mb(tieout: Tieout) -> None:
    table = pa.table({"v": ["x" * 1_000_000] * 300})
    options = {"compression": "zstd", "use_dictionary": False, "data_page_size": 1 << 30, "write_statistics": False}
    pq.write_table(table, tieout.folder / "t.parquet", **options)
    assert tieout.run("diff", "t.parquet", "t.parquet", "--by-position", "--verify").returncode == 0


def test_a_small_parquet_file_may_unpack_to_600_mb_in_one_list(tieout: Tieout) -> None:
    words = pa.DictionaryArray.from_arrays([0] * 6000, ["x" * 100_000])
    table = pa.table({"v": pa.ListArray.from_arrays(range(0, 6001, 10), words)})
    pq.write_table(table, tieout.folder / "t.parquet", store_schema=False)
    flags = ("--by-position", "--verify", "--samples", "0")
    assert tieout.run("diff", "t.parquet", "t.parquet", *flags).returncode == 0


def names(count: int) -> list[str]:
    return [f"c{i}" for i in range(count)]


def test_a_csv_file_may_have_100_000_columns(tieout: Tieout) -> None:
    for name, last in (("l.csv", 1), ("r.csv", 2)):
        tieout.write(name, ",".join(names(MOST_COLUMNS)) + "\n" + "0," * (MOST_COLUMNS - 1) + f"{last}\n")
    assert changed_cells(tieout, "l.csv", "r.csv") == {"c99999": 1}
    assert run_capped(tieout, "assert", "l.csv", "r.csv").stdout.startswith("Column c99999 different")


@pytest.mark.parametrize("count", [MOST_COLUMNS + 1, 20 * MB])
def test_a_wider_csv_file_is_refused(tieout: Tieout, count: int) -> None:
    tieout.write("t.csv", "a," * (count - 1) + "a\n")
    refuses(tieout, ["diff", "t.csv", "t.csv"], "t.csv", f"{count:,} columns", "100,000")


@pytest.mark.parametrize("name", ["t.parquet", "t.arrow"])
def test_a_wider_columnar_file_is_refused(tieout: Tieout, name: str) -> None:
    schema = pa.schema([(each, pa.int8()) for each in names(MOST_COLUMNS + 1)])
    (pq.ParquetWriter if name == "t.parquet" else pa.ipc.new_file)(tieout.folder / name, schema).close()
    refuses(tieout, ["diff", name, name], name, "100,001 columns")


def test_files_that_are_wider_together_are_refused(tieout: Tieout) -> None:
    (tieout.folder / "t").mkdir()
    for part in "ab":
        tieout.write(f"t/{part}.csv", "id," + ",".join(part + name for name in names(MOST_COLUMNS // 2)) + "\n")
    tieout.write("r.csv", "id\n")
    refuses(tieout, ["diff", "t", "r.csv"], "t has 100,001 columns")


def test_json_may_have_10_000_columns(tieout: Tieout) -> None:
    row = dict.fromkeys(names(10_000), 0)
    for name, more in (("l", {}), ("r", {"c7": 1}), ("wide", {"more": 0})):
        tieout.write(f"{name}.jsonl", json.dumps(row | more))
    assert changed_cells(tieout, "l.jsonl", "r.jsonl") == {"c7": 1}
    refuses(tieout, ["diff", "l.jsonl", "wide.jsonl"], "wide.jsonl:1", "10,000 columns")


def test_bytes_that_windows_1252_lacks_cost_no_more_than_others(tieout: Tieout) -> None:
    (tieout.folder / "l.csv").write_bytes(b"v\n" + b"\x81" * 4 * MB)
    tieout.write("r.csv", "v\n" + "\x81" * 4 * MB)
    assert changed_cells(tieout, "l.csv", "r.csv", "--left-encoding", "cp1252") == {}
