"""No value of a masked column appears in any output. Each run is repeated unmasked, to show that it would."""

import shlex
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from harness.binary import Tieout, assert_refused
from insight.tables import diff, write_csv, write_parquet

# Every secret holds one of these, in either letter case.
MARKS = ["hunter", "73519"]
LEFT = [(1, "hunter-a", 1), (2, "hunter-b", 2), (3, "hunter-b", 3), (4, "hunter-c", 4), (5, "hunter-d", 5)]
RIGHT = [(1, "hunter-a", 9), (2, "hunter-x", 2), (3, "hunter-x", 3), (4, "hunter-c", 4), (6, "hunter-e", 6)]


@pytest.fixture(autouse=True)
def files(tieout: Tieout) -> None:
    (tieout.folder / "out").mkdir()
    write_csv(tieout, "l.csv", ["id", "secret", "v"], LEFT)
    write_csv(tieout, "r.csv", ["id", "secret", "v"], RIGHT)
    write_csv(tieout, "renamed.csv", ["id", "password", "v"], RIGHT)
    write_csv(tieout, "upper.csv", ["id", "SECRET", "v"], RIGHT)
    write_csv(tieout, "without.csv", ["id", "v"], [(key, v) for key, _, v in RIGHT])
    for stem, step in (("l", 0), ("r", 1)):
        ids = [1, 2, 3 + step]
        write_parquet(tieout, f"{stem}_pin.parquet", {"id": ids, "secret": [7351900, 7351910 + step, 7351920]})
        write_parquet(tieout, f"{stem}_nested.parquet", {"id": ids, "secret": [{"a": [f"hunter{step}"]}] * 3})
        write_csv(tieout, f"{stem}_json.csv", ["id", "secret"], [(key, f'{{"hunter": {step}}}') for key in ids])


def text_of(path: Path) -> str:
    if path.suffix != ".parquet":
        return path.read_text(encoding="utf-8")
    return f"{pq.read_table(path).to_pylist()} {pq.read_metadata(path).to_dict()}"


def leaks(text: str) -> bool:
    return any(mark in text.lower() for mark in MARKS)


def outputs_that_leak(tieout: Tieout, arguments: list[str], extension: str) -> list[str]:
    flags = f"--profile --stats --json out/a.json --markdown out/a.md --junit out/a.xml --export out/rows.{extension}"
    if "-k" in arguments or "--by-position" in arguments:
        flags += f" --export-cells out/cells.{extension}"
    outcome = tieout.run("diff", *arguments, *flags.split())
    assert outcome.returncode == 1, outcome.stderr
    outputs = {path.name: text_of(path) for path in (tieout.folder / "out").iterdir()}
    return [name for name, text in (outputs | {"terminal": outcome.stdout + outcome.stderr}).items() if leaks(text)]


@pytest.mark.parametrize("extension", ["csv", "tsv", "jsonl", "parquet"])
def test_every_output(tieout: Tieout, extension: str) -> None:
    arguments = ["l.csv", "r.csv", "-k", "id", "--by", "secret"]
    assert len(outputs_that_leak(tieout, arguments, extension)) == 6
    assert outputs_that_leak(tieout, [*arguments, "--mask", "secret"], extension) == []


@pytest.mark.parametrize(
    ("line", "mask"),
    [
        ("l.csv r.csv", "secret"),
        ("l.csv r.csv --distinct", "secret"),
        ("l.csv r.csv --by-position", "secret"),
        ("l.csv r.csv -k secret", "secret"),
        ("l.csv r.csv -k secret --duplicates ignore --ignore-case=secret", "secret"),
        ("l.csv r.csv -k auto", "secret,id"),
        ("l.csv r.csv -k id --passthrough secret", "secret"),
        ("l.csv r.csv -k id --ignore secret --by secret", "secret"),
        ("l.csv without.csv -k id", "secret"),
        ("l.csv without.csv -k id --passthrough secret", "secret"),
        ("l.csv upper.csv -k id", "secret"),
        ("l.csv upper.csv -k id", "SECRET"),
        ("l.csv renamed.csv -k id --rename secret=password", "secret"),
        ("renamed.csv l.csv -k id --rename password=secret", "password"),
        ("l.csv r.csv -k id --left-set 'v=upper(secret)'", "secret"),
        ("l.csv r.csv -k id --left-set 'copy=secret' --right-set 'copy=substring(secret, 1, 7)'", "secret"),
        ("l.csv renamed.csv -k id --rename secret=password --right-set 'v=upper(password)'", "secret"),
        ("l_pin.parquet r_pin.parquet -k id --by secret", "secret"),
        ("l_pin.parquet r_pin.parquet -k secret", "secret"),
        ("l_nested.parquet r_nested.parquet -k id", "secret"),
        ("l_json.csv r_json.csv -k id --type secret=json", "secret"),
    ],
)
def test_every_role_of_a_column(tieout: Tieout, line: str, mask: str) -> None:
    arguments = shlex.split(line)
    assert outputs_that_leak(tieout, arguments, "parquet")
    assert outputs_that_leak(tieout, [*arguments, "--mask", mask], "parquet") == []


@pytest.mark.parametrize(
    "line",
    [
        "l.csv r.csv -k secret --duplicates error",
        "l.csv r.csv --where 'secret > 1'",
        "l.csv r.csv --where 'cast(upper(secret) as int) = 1'",
        "l.csv r.csv --left-set 'v=cast(secret as date)'",
        "l.csv upper.csv --right-where 'secret > 1'",
        "l.csv renamed.csv --rename secret=password --right-where 'password > 1'",
    ],
)
def test_errors(tieout: Tieout, line: str) -> None:
    assert leaks(tieout.run("diff", *shlex.split(line)).stderr)
    outcome = tieout.run("diff", *shlex.split(line), "--mask", "secret")
    assert_refused(outcome)
    assert not leaks(outcome.stderr)


@pytest.mark.parametrize("row", ["2,hunter-b,2,extra", "2,hunter-b", '2,"hunter-b,2'])
def test_a_malformed_row_is_not_quoted(tieout: Tieout, row: str) -> None:
    tieout.write("bad.csv", f"id,secret,v\n1,hunter-a,1\n{row}\n")
    outcome = tieout.run("diff", "l.csv", "bad.csv", "--mask", "secret")
    assert_refused(outcome, "bad.csv:3")
    assert not leaks(outcome.stderr)


def test_a_masked_column_is_still_compared(tieout: Tieout) -> None:
    result = diff(tieout, "l.csv", "r.csv", "-k", "id", "--mask", "secret")
    assert result["rows"] | {"equal": 1, "changed": 3, "added": 1, "removed": 1, "flagged": 5} == result["rows"]
    assert result["columns"]["secret"]["changed"] == 2
    assert result["samples"][0]["right"] == {"secret": "***", "v": "9"}


def test_a_masked_profile_has_only_counts(tieout: Tieout) -> None:
    result = diff(tieout, "l_pin.parquet", "r_pin.parquet", "-k", "id", "--mask", "secret", "--profile")
    delta = result["profile"]["inner"]["by_column"]["secret"]
    assert delta["left"] == {"count": 2, "nulls": 0, "distinct": 2, "estimated": False, "masked": True}
    assert delta["error"].keys().isdisjoint({"min", "max", "mean", "top"})


def test_a_mistyped_column_is_refused(tieout: Tieout) -> None:
    assert_refused(tieout.run("diff", "l.csv", "r.csv", "--mask", "secert"), "--mask", "secert", "secret")
