"""A file that is cut short anywhere, or has a page that fails its checksum, gets no verdict."""

import bz2
import gzip

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from faults.forked_runs import Runs, forked_runs
from harness.binary import Tieout, assert_refused

CSV = "id,v\n" + "".join(f"{i},value {i}\n" for i in range(12))
OUTPUTS = ("--json", "out.json", "--export", "out.csv", "--temp-dir", "spill")


def assert_refused_cleanly(runs: Runs, name: str, content: bytes, *fragments: str) -> None:
    (runs.folder / name).write_bytes(content)
    before = set(runs.folder.rglob("*"))
    run = runs.run()
    assert_refused(run, name, *fragments)
    assert "internal error" not in run.stderr
    assert set(runs.folder.rglob("*")) == before


def parquet_of(table: pa.Table, **options: object) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, store_schema=False, write_statistics=False, **options)
    return sink.getvalue().to_pybytes()


WHOLE = {
    "cut.parquet": lambda: parquet_of(pa.table({"id": [1, 2]})),
    "cut.csv.gz": lambda: gzip.compress(CSV.encode(), mtime=0),
    "cut.csv.zst": lambda: pa.compress(CSV.encode(), "zstd", asbytes=True),
    "cut.csv.bz2": lambda: bz2.compress(CSV.encode()),
    "cut.csv.lz4": lambda: pa.compress(CSV.encode(), "lz4", asbytes=True),
}


@pytest.mark.parametrize("name", WHOLE)
def test_a_file_cut_at_every_length(tieout: Tieout, name: str) -> None:
    """The file is compared with itself, because that is where a partial read would report "equal"."""
    whole = WHOLE[name]()
    with forked_runs(tieout.folder, "diff", name, name, *OUTPUTS) as runs:
        for length in range(len(whole)):
            assert_refused_cleanly(runs, name, whole[:length])
        (tieout.folder / name).write_bytes(whole)
        assert runs.run().returncode == 0


@pytest.mark.parametrize("flags", [[], ["--verify"]], ids=["sieved", "verified"])
@pytest.mark.parametrize("other", ["good.parquet", "bad.parquet"])
@pytest.mark.parametrize(("version", "codec"), [("1.0", "snappy"), ("2.0", "none")])
def test_a_wrong_page_checksum(tieout: Tieout, version: str, codec: str, other: str, flags: list[str]) -> None:
    """Changes the last byte of each page in turn: those of a key, a dictionary, its codes, and a list."""
    table = pa.table({"id": range(40), "word": ["a", "b"] * 20, "items": [[i] for i in range(40)]})
    layout = {"data_page_version": version, "compression": codec, "use_dictionary": ["word"], "row_group_size": 20}
    whole = parquet_of(table, write_page_checksum=True, **layout)
    (tieout.folder / "good.parquet").write_bytes(whole)
    metadata = pq.read_metadata(tieout.folder / "good.parquet")
    ends = []
    for chunk in (metadata.row_group(group).column(column) for group in range(2) for column in range(3)):
        ends.append((chunk.dictionary_page_offset or chunk.data_page_offset) + chunk.total_compressed_size)
        ends += [chunk.data_page_offset] if chunk.has_dictionary_page else []
    with forked_runs(tieout.folder, "diff", other, "bad.parquet", "-k", "id", *OUTPUTS, *flags) as runs:
        for end in ends:
            damaged = whole[: end - 1] + bytes([whole[end - 1] ^ 1]) + whole[end:]
            assert_refused_cleanly(runs, "bad.parquet", damaged, "checksum")
