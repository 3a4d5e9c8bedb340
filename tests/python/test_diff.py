"""tieout.diff: what it takes, and that it answers as the command line does."""

import json
import re
import runpy
from datetime import timedelta
from decimal import Decimal
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import tieout
from harness.binary import ROOT, Tieout

OLD, NEW = ROOT / "examples/orders_old.csv", ROOT / "examples/orders_new.parquet"
LEFT = pa.table({"id": [1, 2, 3, 2**53], "name": ["a", "b", None, "d"], "price": [1.5, 2.5, 3.5, 4.5]})
RIGHT = pa.table({"id": [2**53 + 1, 3, 2, 1], "name": ["d", "", "b", "a"], "price": [4.5, 3.5, 2.5, 1.5]})

KINDS = {
    "table": lambda table: table,
    "batch": lambda table: table.to_batches()[0],
    "chunks": lambda table: pa.concat_tables([table.slice(0, 1), table.slice(1, 0), table.slice(1)]),
    "reader": lambda table: table.to_reader(max_chunksize=3),
    "pandas": lambda table: table.to_pandas(),
    "pandas sorted": lambda table: table.to_pandas().sort_values("price", ascending=False),
    "pandas indexed": lambda table: table.to_pandas().set_index("id"),
    "polars": pl.DataFrame,
    "polars chunks": lambda table: pl.concat([pl.DataFrame(table)[:1], pl.DataFrame(table)[1:]], rechunk=False),
    "duckdb": duckdb.from_arrow,
}


@pytest.mark.parametrize("kind", ["table", "reader"])
def test_an_explanation_gives_keywords_that_leave_its_remainder(kind: str) -> None:
    old, new = ROOT / "examples/invoices_old.csv", pq.read_table(ROOT / "examples/invoices_new.parquet")
    explanation = tieout.diff(old, KINDS[kind](new), key="id", explain=True).explanation
    assert {rule.cause for rule in explanation.rules} == {"renamed", "time_shift", "recoded", "rounding"}
    assert [(part.status, part.rows) for part in explanation.slices] == [("removed", 12)]
    followed = tieout.diff(old, new, key="id", **explanation.keywords)
    assert (followed.rows, followed.rows.changed, followed.explanation) == (explanation.remaining, 2, None)


@pytest.mark.parametrize("kind", KINDS)
def test_any_kind_of_frame_gives_the_exact_answer(kind: str) -> None:
    for right in (RIGHT, KINDS[kind](RIGHT)):
        result = tieout.diff(KINDS[kind](LEFT), right, key="id")
        assert result.rows == tieout.RowCounts(equal=2, changed=1, removed=1, added=1, ignored=0, flagged=3)
        assert {name: counts.changed for name, counts in result.columns.items()} == {"name": 1, "price": 0}
        assert not result.equal


@pytest.mark.parametrize("kind", KINDS)
def test_a_frame_equals_itself_and_its_file(kind: str, tmp_path: Path) -> None:
    pq.write_table(LEFT, tmp_path / "left.parquet")
    assert tieout.diff(tmp_path / "left.parquet", KINDS[kind](LEFT)).equal
    frame = KINDS[kind](LEFT)
    assert tieout.diff(frame, frame).rows.equal == 4


def test_the_generated_lists_of_options_are_current() -> None:
    generated = runpy.run_path(str(ROOT / "scripts/generate_options.py"))["generated_files"]()
    assert len(generated) == 2
    for path, text in generated.items():
        assert path.read_text(encoding="utf-8") == text, "run ./dev generate"


def test_an_error_spells_options_as_keywords_and_leaves_the_users_text_alone() -> None:
    table = pa.table({"id": [1]})
    with pytest.raises(tieout.OptionError, match=r'^ignore: no column "a --key b"'):
        tieout.diff(table, table, ignore="a --key b")
    with pytest.raises(tieout.OptionError, match=r"^right_skip_rows x: give a whole number"):
        tieout.diff(table, table, right_skip_rows="x")


def test_every_flag_is_a_keyword(tmp_path: Path) -> None:
    flags = set(
        re.findall(r"--([a-z][a-z-]*)", Tieout(tmp_path).run("diff", "--help").stdout.replace("--max-diffs", ""))
    )
    keywords = {name.replace("_", "-") for name in tieout.DiffOptions.__annotations__}
    assert {flag for flag in flags - keywords if not flag.endswith("-")} <= {"help", "stats"}


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ("", {}),
        ("-k order_id --samples 2 --by region", {"key": "order_id", "samples": 2, "by": "region"}),
        ("-k auto --profile --mask customer", {"key": "auto", "profile": True, "mask": ["customer"]}),
        (
            "-k order_id --tolerance price=0.005 --tolerance 19800s --ignore-whitespace --allow 5",
            {
                "key": ["order_id"],
                "tolerance": [{"price": Decimal("0.005")}, timedelta(hours=5.5)],
                "ignore_whitespace": True,
                "allow": 5,
            },
        ),
        (
            "-k order_id --where quantity>1 --right-set price=price*2 --ignore status --only changed",
            {
                "key": "order_id",
                "where": "quantity>1",
                "right_set": {"price": "price*2"},
                "ignore": "status",
                "only": "changed",
            },
        ),
        (
            "--by-position --left-null EU --right-timezone +05:30 --threads 1 --memory-limit 64MB",
            {"by_position": True, "left_null": "EU", "right_timezone": "+05:30", "threads": 1, "memory_limit": "64MB"},
        ),
    ],
)
def test_keywords_mean_what_flags_do(flags: str, keywords: dict, tmp_path: Path) -> None:
    printed = Tieout(tmp_path).run("diff", str(OLD), str(NEW), *flags.split(), "--json", "result.json")
    result = tieout.diff(OLD, str(NEW), **keywords)
    assert json.loads(result.to_json()) == json.loads((tmp_path / "result.json").read_text())
    assert result.equal == (printed.returncode == 0)
    assert str(result) == printed.stdout.rstrip("\n")


def test_differences_are_the_exported_rows_and_can_be_read_again(tmp_path: Path) -> None:
    result = tieout.diff(OLD, NEW, key="order_id", export=tmp_path / "rows.parquet")
    exported = pq.read_table(tmp_path / "rows.parquet").sort_by("order_id").to_pylist()
    assert len(result.differences) == len(exported) == 42
    assert pa.table(result.differences).sort_by("order_id").to_pylist() == exported
    assert pl.DataFrame(result).sort("order_id").to_dicts() == exported
    assert duckdb.from_arrow(result.differences).count("*").fetchone() == (42,)


def test_a_stream_and_differences_beyond_the_memory_limit_are_whole(tmp_path: Path) -> None:
    rows = 300_000
    left, right = (duckdb.sql(f"SELECT i, repeat('{mark}', 40) || i AS t FROM range({rows}) r(i)") for mark in "ab")
    result = tieout.diff(left, right, key="i", memory_limit="32MB", temp_dir=tmp_path)
    assert pl.DataFrame(result)["i"].sort().to_list() == list(range(rows))
    assert not list(tmp_path.iterdir())


def test_a_frame_is_not_copied_and_is_let_go() -> None:
    before = pa.total_allocated_bytes()
    table = pa.table({"id": pa.array(range(100_000))})
    size = pa.total_allocated_bytes() - before
    result = tieout.diff(table, table.slice(1), key="id")
    assert pa.total_allocated_bytes() - before < 1.1 * size
    del table, result
    assert pa.total_allocated_bytes() <= before


def test_reports_are_returned_or_written(tmp_path: Path) -> None:
    paths = {kind: tmp_path / f"report.{kind}" for kind in ("json", "html", "markdown", "junit")}
    result = tieout.diff(LEFT, RIGHT, key="id", left_name="before", right_name="after", **paths)
    nonce = re.compile(r"\b[0-9a-f]{32}\b")
    for kind, path in paths.items():
        assert nonce.sub("", getattr(result, f"to_{kind}")()) == nonce.sub("", path.read_text())
    assert str(result).startswith("DIFFERENT  before → after")


def test_a_notebook_gets_the_viewer_in_a_frame_that_text_cannot_leave() -> None:
    shown = tieout.diff(pd.DataFrame({"a": ['"></iframe><b>']}), pd.DataFrame({"a": ["x"]}))._repr_html_()
    assert re.fullmatch(
        r'<iframe [^<>]*sandbox="allow-scripts allow-downloads"[^<>]* srcdoc="[^"<>]+"></iframe>', shown
    )


def test_a_result_is_no_verdict_by_itself() -> None:
    with pytest.raises(TypeError, match=r"result\.equal"):
        bool(tieout.diff(LEFT, RIGHT))


def test_rows_of_frames_are_accepted_and_the_others_repaired(tmp_path):
    old, new = pa.table({"id": [1, 2], "v": [1, 2]}), pa.table({"id": [1, 2], "v": [5, 2]})
    tieout.diff(old, new, key="id", write_accepted=tmp_path / "ok.jsonl")
    newer = pa.table({"id": [1, 2], "v": [5, 6]})
    script = {"sql": tmp_path / "fix.sql", "sql_dialect": "duckdb", "sql_table": "t"}
    result = tieout.diff(old, newer, key="id", accepted=tmp_path / "ok.jsonl", **script)
    assert (result.rows.changed, result.rows.accepted, result.rows.flagged) == (2, 1, 1)
    updates = [line for line in (tmp_path / "fix.sql").read_text().splitlines() if line.startswith("UPDATE")]
    assert updates == ['UPDATE "t" SET "v" = 6 WHERE "id" = 2 AND "v" = 2;']


def test_an_odbc_location(tmp_path: Path) -> None:
    (tmp_path / "empty.sqlite").touch()
    location = f"odbc:Driver=SQLite3;Database={tmp_path}/empty.sqlite;PWD=hunter2"
    assert tieout.diff(f"{location}#SELECT 1 AS id", pa.table({"id": [1]})).equal
    with pytest.raises(tieout.Error, match=r"PWD=\*\*\*#orders: no table"):
        tieout.diff(f"{location}#orders", LEFT)
