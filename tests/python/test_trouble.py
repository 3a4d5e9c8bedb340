"""Errors, Ctrl-C and other threads."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import tieout
from harness.binary import PATIENCE_SECONDS

TABLE = pa.table({"id": [1, 2], "name": ["a", "b"]})


@pytest.mark.parametrize(
    ("options", "kind", "message"),
    [
        ({"kye": "id"}, TypeError, "no option 'kye'; did you mean 'key'"),
        ({"on": "id"}, TypeError, "did you mean 'key'"),
        ({"key": 1}, TypeError, "key takes a name or a list of names, not int"),
        ({"verify": "no"}, TypeError, "verify takes True or False"),
        ({"key": "idd"}, tieout.OptionError, 'idd.*"id"'),
        ({"key": []}, tieout.OptionError, "names nothing"),
        ({"key": "id", "by_position": True}, tieout.OptionError, "^(?!.*--).*by_position"),
        ({"samples": -1}, tieout.OptionError, "samples=-1"),
        ({"memory_limit": "lots"}, tieout.OptionError, "256MB"),
        ({"tolerance": "wide"}, tieout.OptionError, "wide"),
        ({"where": "id >"}, tieout.Error, "where"),
        ({"json": "/no/such/folder/r.json"}, tieout.Error, "/no/such/folder"),
    ],
)
def test_bad_options_are_named(options: dict, kind: type, message: str) -> None:
    with pytest.raises(kind, match=message):
        tieout.diff(TABLE, TABLE, **options)


@pytest.mark.parametrize(
    ("table", "kind", "message"),
    [
        ("missing.csv", tieout.Error, "missing.csv"),
        ([1, 2], TypeError, "the right table is a list"),
        (pl.LazyFrame({"id": [1]}), TypeError, r"collect\(\)"),
        (pd.DataFrame({"id": [1, "a"]}), tieout.Error, "one type"),
        (pd.Series([1]), TypeError, r"to_frame\(\)"),
        (pa.chunked_array([[1]]), tieout.Error, "the right table"),
    ],
)
def test_what_is_no_table_is_refused(table: object, kind: type, message: str) -> None:
    with pytest.raises(kind, match=message):
        tieout.diff(TABLE, table)


def test_a_stream_that_fails_gives_no_verdict() -> None:
    def batches() -> Iterator[pa.RecordBatch]:
        yield from TABLE.to_batches()
        raise OSError("the line dropped")

    with pytest.raises(tieout.Error, match=r"the right table.*the line dropped"):
        tieout.diff(TABLE, pa.RecordBatchReader.from_batches(TABLE.schema, batches()))


def test_an_error_holds_no_password(tmp_path: Path) -> None:
    with pytest.raises(tieout.Error) as caught:
        tieout.diff(TABLE, f"postgresql://me:hunter2@/shop?host={tmp_path}#orders")
    assert "hunter2" not in repr(caught.value)


def test_python_runs_while_the_engine_waits(tmp_path: Path) -> None:
    os.mkfifo(pipe := tmp_path / "rows.csv")
    with ThreadPoolExecutor() as pool:
        result = pool.submit(tieout.diff, TABLE, pipe)
        # Opening the pipe blocks until the engine opens it too, and the engine then waits for these bytes.
        pipe.write_text("id,name\n1,a\n2,b\n")
        assert result.result(PATIENCE_SECONDS).equal


def test_diffs_run_side_by_side() -> None:
    table = pa.table({"id": range(20_000)})
    with ThreadPoolExecutor(4) as pool:
        removed = pool.map(lambda cut: tieout.diff(table, table.slice(cut), key="id").rows.removed, range(16))
    assert list(removed) == list(range(16))


def test_ctrl_c_raises_and_leaves_the_module_usable(tmp_path: Path) -> None:
    os.mkfifo(pipe := tmp_path / "rows.csv")
    (tmp_path / "t.csv").write_text("id\n1\n")
    program = """
import signal, tieout
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    tieout.diff("t.csv", "rows.csv", json="result.json")
except KeyboardInterrupt:
    print(tieout.diff("t.csv", "t.csv").equal)
"""
    with subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path, stdout=subprocess.PIPE, text=True) as python:
        with pipe.open("w"):
            python.send_signal(signal.SIGINT)
            printed, _ = python.communicate(timeout=PATIENCE_SECONDS)
        assert (python.returncode, printed) == (0, "True\n")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["rows.csv", "t.csv"]
