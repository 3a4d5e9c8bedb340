"""Bad input exits with 2 and a message that gives the place and the fix. It never crashes or gets a verdict."""

import json
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness.binary import Tieout, assert_refused, environment

ROWS = 2000
with_and_without_shortcuts = pytest.mark.parametrize("flags", [[], ["--verify"]], ids=["sieved", "verified"])


@pytest.fixture(autouse=True)
def good_files(tieout: Tieout) -> None:
    tieout.write("good.csv", "id,price,note\n1,9.5,a\n2,3,b\n")
    table = pa.table({"id": range(ROWS), "note": [f"note {i % 50}" for i in range(ROWS)]})
    pq.write_table(table, tieout.folder / "good.parquet", row_group_size=500)


@pytest.mark.parametrize(
    ("flags", "fragments"),
    [
        ("--key idd", ["idd", "--key"]),
        ("--key id --columns prise", ["prise", "price"]),
        ("--key id --ignore nots", ["nots", "note"]),
        ("--key id --passthrough nots", ["nots", "note"]),
        ("--key id --rename prise=price", ["prise", "price"]),
        ("--key id --rename price", ["--rename", "="]),
        ("--key id --tolerance prise=1", ["prise", "price"]),
        ("--key id --tolerance note=1", ["note", "tolerance"]),
        ("--key id --tolerance id=1", ["id", "key"]),
        ("--key id --tolerance wide", ["wide", "--tolerance"]),
        ("--key id --tolerance=-1", ["-1", "--tolerance"]),
        ("--key id --ignore-case=nots", ["nots", "note"]),
        ("--key id --type price=numbr", ["numbr", "number"]),
        ("--key id --only chnged", ["chnged", "changed"]),
        ("--key id --duplicates first", ["first", "match"]),
        ("--key id --ignore id", ["id", "--ignore"]),
        ("--key id --by-position", ["--key", "--by-position"]),
        ("--key id --distinct", ["--key", "--distinct"]),
        ("--by-position --distinct", ["--by-position", "--distinct"]),
        ("--key id --threads 0", ["--threads"]),
        ("--key id --samples many", ["--samples"]),
        ("--key id --memory-limit lots", ["--memory-limit", "lots"]),
        ("--key id --tolerence 1", ["--tolerence", "--tolerance"]),
        ("--key id --json no/such/folder/out.json", ["no/such/folder/out.json"]),
    ],
)
def test_bad_flags(tieout: Tieout, flags: str, fragments: list[str]) -> None:
    assert_refused(tieout.run("diff", "good.csv", "good.csv", *flags.split()), *fragments)


@pytest.mark.parametrize("line", ["", "diff", "diff good.csv", "diff good.csv good.csv good.csv", "dif a.csv b.csv"])
def test_incomplete_command(tieout: Tieout, line: str) -> None:
    assert_refused(tieout.run(*line.split()), "diff")


def test_mistyped_tuning_is_refused(tieout: Tieout) -> None:
    """If a typo were ignored, a mode of these tests could silently test nothing."""
    outcome = tieout.run("diff", "good.csv", "good.csv", env=environment(TIEOUT_TUNING="spil=on"))
    assert_refused(outcome, "TIEOUT_TUNING", "spil")


def test_no_shared_column(tieout: Tieout) -> None:
    tieout.write("other.csv", "a,b\n1,2\n")
    assert_refused(tieout.run("diff", "good.csv", "other.csv"), "column", "--rename")


@pytest.mark.parametrize("name", ["gone.csv", "gone.parquet"])
def test_missing_file(tieout: Tieout, name: str) -> None:
    assert_refused(tieout.run("diff", name, "good.csv", "--json", "-"), name, "no such file")


@with_and_without_shortcuts
@pytest.mark.parametrize("bad_line", ["7", "7,1,a,b", '7,1,"a'], ids=["short", "long", "unclosed"])
def test_first_bad_line_is_named_from_any_thread(tieout: Tieout, bad_line: str, flags: list[str]) -> None:
    lines = ["id,price,note", *(f"{i},1,a" for i in range(100, 30_100))]
    lines[25_000], lines[29_000] = bad_line, "8"
    tieout.write("bad.csv", "\n".join(lines) + "\n")
    outcome = tieout.run("diff", "bad.csv", "bad.csv", "-k", "id", "--threads", "5", *flags, tuning="split_size=4000")
    assert_refused(outcome, "bad.csv:25001")


@pytest.mark.parametrize("kept", [0, 3, 4, 12, 5000, -8, -1])
def test_truncated_parquet(tieout: Tieout, kept: int) -> None:
    (tieout.folder / "cut.parquet").write_bytes((tieout.folder / "good.parquet").read_bytes()[:kept])
    assert_refused(tieout.run("diff", "cut.parquet", "cut.parquet", "-k", "id"), "cut.parquet")


@with_and_without_shortcuts
@pytest.mark.parametrize("part", ["footer", "key page", "value page"])
def test_corrupt_parquet(tieout: Tieout, part: str, flags: list[str]) -> None:
    data = bytearray((tieout.folder / "good.parquet").read_bytes())
    metadata = pq.read_metadata(tieout.folder / "good.parquet")
    start = {
        "footer": len(data) - 8 - metadata.serialized_size,
        "key page": metadata.row_group(2).column(0).data_page_offset,
        "value page": metadata.row_group(2).column(1).data_page_offset,
    }[part]
    data[start : start + 24] = b"\xff" * 24
    (tieout.folder / "bad.parquet").write_bytes(data)
    assert_refused(tieout.run("diff", "good.parquet", "bad.parquet", "-k", "id", *flags), "bad.parquet")


@pytest.mark.parametrize("page_version", ["1.0", "2.0"])
@pytest.mark.parametrize("encoding", [None, "PLAIN", "DELTA_BYTE_ARRAY"])
def test_damaged_bytes_never_crash(tieout: Tieout, encoding: str | None, page_version: str) -> None:
    rng = Random(f"{encoding} {page_version}")
    table = pa.table({"id": range(60), "note": [None if i % 7 == 0 else f"n{i % 9}" for i in range(60)]})
    layout = {"use_dictionary": False, "column_encoding": {"note": encoding}} if encoding else {}
    pq.write_table(table, tieout.folder / "small.parquet", compression="none", data_page_version=page_version, **layout)
    for _ in range(12):
        data = bytearray((tieout.folder / "small.parquet").read_bytes())
        for place in rng.sample(range(len(data)), 3):
            data[place] = rng.randrange(256)
        (tieout.folder / "bad.parquet").write_bytes(data)
        outcome = tieout.run("diff", "small.parquet", "bad.parquet", "-k", "id")
        # Damage that leaves a valid file gets a verdict.
        assert outcome.returncode in (0, 1, 2), outcome.stderr
        assert bool(outcome.stdout) == (outcome.returncode != 2)


@with_and_without_shortcuts
def test_rows_after_an_empty_page_are_not_lost(tieout: Tieout, flags: list[str]) -> None:
    """Arrow's reader takes an empty page for the end of its column, and returns no rows and no error."""
    for name, items in (("left.parquet", [1, 2]), ("right.parquet", [1, 3])):
        pq.write_table(pa.table({"items": [items]}), tieout.folder / name, data_page_size=1)
    outcome = tieout.run("diff", "left.parquet", "right.parquet", "--by-position", "--json", "-", *flags)
    if outcome.returncode == 2:
        assert_refused(outcome, ".parquet")
    else:
        assert json.loads(outcome.stdout)["rows"]["changed"] == 1
