import json
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from random import Random

import pyarrow as pa
import pytest

from harness.binary import assert_refused
from harness.modes import every_mode
from harness.suites import run_suite, write_suite
from insight.tables import diff, write_csv, write_parquet

PAIR = ("l.csv", "r.csv", "-k", "id")
CHANGED = {"status": "changed", "key": {"id": "2"}, "left": {"price": "1.26"}, "right": {"price": "1.3"}}
REMOVED = {"status": "removed", "key": {"id": "9"}, "left": {"name": "Zoë", "price": None}}
ADDED = {"status": "added", "key": {"id": "10"}, "right": {"name": "Cy", "price": "7"}}


@pytest.fixture(autouse=True)
def _tables(tieout):
    tieout.write("l.csv", "id,name,price\n9,Zoë,\n1,Ann,4\n2,Bo,1.26\n")
    tieout.write("r.csv", "id,name,price\n10,Cy,7\n1,Ann,4\n2,Bo,1.3\n")


def as_text(*lines):
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


def lines_of(tieout, name="ok.jsonl"):
    return [json.loads(line) for line in (tieout.folder / name).read_text().splitlines()]


def accepting(tieout, *lines, flags=()):
    tieout.write("ok.jsonl", as_text(*lines))
    return diff(tieout, *PAIR, "--accepted", "ok.jsonl", *flags)


def notes_of(result):
    return {note["code"]: note["message"] for note in result["notes"]}


def test_the_flagged_rows_are_recorded_in_key_order_and_then_pass(tieout):
    assert diff(tieout, *PAIR, "--write-accepted", "ok.jsonl")["rows"]["flagged"] == 3
    assert lines_of(tieout) == [CHANGED, REMOVED, ADDED]
    result = diff(tieout, *PAIR, "--accepted", "ok.jsonl", "--export", "rows.jsonl")
    assert (
        result["rows"] | {"equal": 1, "changed": 1, "added": 1, "removed": 1, "flagged": 0, "accepted": 3}
        == result["rows"]
    )
    assert (result["verdict"], result["samples"], result["notes"]) == ("PASSED", [], [])
    assert lines_of(tieout, "rows.jsonl") == []


@pytest.mark.parametrize(
    "right",
    ["2,Bo,1.4", "2,Bob,1.3", "3,Bo,1.3", "2,Bo,"],
    ids=["another value", "another cell too", "another key", "NULL"],
)
def test_a_row_is_flagged_again_once_it_differs_in_another_way(tieout, right):
    tieout.write("r.csv", f"id,name,price\n10,Cy,7\n1,Ann,4\n{right}\n")
    result = accepting(tieout, REMOVED, CHANGED, ADDED)
    assert (result["equal"], result["rows"]["accepted"], result["accepted"]["unused"]) == (False, 2, 1)
    assert "ok.jsonl:2" in notes_of(result)["accepted_unused"]


def test_a_cell_that_is_equal_may_change_and_a_number_may_be_respelled(tieout):
    tieout.write("l.csv", "id,name,price\n2,Bob,1.260\n")
    write_parquet(tieout, "r.parquet", {"id": [2], "name": ["Bob"], "price": [Decimal("1.30")]})
    tieout.write(
        "ok.jsonl", '{"right": {"price": 1.3}, "left": {"price": 1.26}, "key": {"id": 2}, "status": "changed"}'
    )
    assert diff(tieout, "l.csv", "r.parquet", "-k", "id", "--accepted", "ok.jsonl")["equal"]


def test_a_line_holds_through_the_day_on_which_it_expires(tieout):
    today = datetime.now(UTC).date()
    result = accepting(tieout, CHANGED | {"expires": str(today - timedelta(1))}, ADDED | {"expires": str(today)})
    if datetime.now(UTC).date() != today:
        pytest.skip("the day ended during the test")
    assert [sample["status"] for sample in result["samples"]] == ["changed", "removed"]
    assert notes_of(result) == {"accepted_expired": "1 line of accepted rows has expired, at ok.jsonl:1"}


@pytest.mark.parametrize("also", [[], ["--accepted", "./ok.jsonl"]])
def test_rewriting_keeps_the_reasons_of_the_lines_that_still_hold(tieout, also):
    kept = CHANGED | {"reason": 'the "new"\nrounding', "expires": "2999-01-01"}
    stale = ADDED | {"right": {"name": "Cy", "price": "8"}, "reason": "stale"}
    tieout.write("ok.jsonl", as_text(stale, REMOVED | {"reason": "lapsed", "expires": "2001-01-01"}, kept))
    diff(tieout, *PAIR, "--write-accepted", "ok.jsonl", *also)
    assert lines_of(tieout) == [kept, REMOVED, ADDED]


def test_a_line_still_holds_in_a_run_that_does_not_flag_its_status(tieout):
    kept = REMOVED | {"reason": "gone"}
    result = accepting(tieout, kept, flags=["--only", "added", "--write-accepted", "ok.jsonl"])
    assert (result["rows"]["accepted"], result["accepted"]["reasons"], result["notes"]) == (0, [], [])
    assert lines_of(tieout) == [kept, ADDED]


def test_the_remainder_of_an_explanation_leaves_accepted_rows_out(tieout):
    write_csv(tieout, "l.csv", ["id", "name", "price"], [[9, "Zoë", None], *([n, f"a{n}", 1] for n in range(20, 60))])
    write_csv(tieout, "r.csv", ["id", "name", "price"], ([n, f"A{n}", 1] for n in range(20, 60)))
    explanation = accepting(tieout, REMOVED, flags=["--explain"])["explanation"]
    assert (len(explanation["rules"]), explanation["remaining_samples"]) == (1, [])


def test_each_of_very_many_reasons_is_kept(tieout):
    write_csv(tieout, "l.csv", ["id"], ([number] for number in range(6000)))
    tieout.write("r.csv", "id\n")
    lines = [{"status": "removed", "key": {"id": str(n)}, "reason": f"{n} " + "x" * 600} for n in range(6000)]
    result = accepting(tieout, *reversed(lines), flags=["--write-accepted", "ok.jsonl"])
    assert (result["rows"]["accepted"], len(result["accepted"]["reasons"])) == (6000, 100)
    assert lines_of(tieout) == lines


def test_one_line_accepts_one_copy(tieout):
    tieout.write("l.csv", "v\na\na\na\nb\n")
    tieout.write("r.csv", "v\nb\n")
    tieout.write("ok.jsonl", as_text(*2 * [{"status": "removed", "left": {"v": "a"}}]))
    rows = diff(tieout, "l.csv", "r.csv", "--accepted", "ok.jsonl")["rows"]
    assert (rows["accepted"], rows["flagged"]) == (2, 1)


def test_masked_values_are_digests_that_stay_the_same_and_still_notice_a_change(tieout):
    flags = [*PAIR, "--mask", "id,name,price"]
    diff(tieout, *flags, "--write-accepted", "ok.jsonl")
    first = lines_of(tieout)
    cells = [cell for line in first for part in ("key", "left", "right") for cell in line.get(part, {}).values()]
    assert len({cell["digest"] for cell in cells}) == 9
    diff(tieout, *flags, "--write-accepted", "ok.jsonl")
    assert lines_of(tieout) == first
    diff(tieout, *flags, "--write-accepted", "other.jsonl")
    assert lines_of(tieout, "other.jsonl")[0]["salt"] != first[0]["salt"]
    assert diff(tieout, *PAIR, "--accepted", "ok.jsonl")["equal"]
    tieout.write("r.csv", "id,name,price\n10,Cy,7\n1,Ann,4\n2,Bo,1.31\n")
    assert diff(tieout, *flags, "--accepted", "ok.jsonl")["rows"]["flagged"] == 1


def test_a_mask_hides_plain_values_of_the_file_too(tieout):
    result = accepting(tieout, REMOVED | {"reason": "left"}, flags=["--mask", "name", "--write-accepted", "ok.jsonl"])
    assert result["accepted"]["samples"][0]["left"] == {"name": "***", "price": None}
    assert "Zo" not in json.dumps([result, lines_of(tieout)])
    assert lines_of(tieout)[1]["reason"] == "left"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-8"])
def test_the_file_may_be_saved_by_any_editor(tieout, encoding):
    text = "\n" + as_text(CHANGED, REMOVED, ADDED).replace("\n", " \r\n\r\n  ").rstrip()
    (tieout.folder / "ok.jsonl").write_bytes(text.encode(encoding))
    assert diff(tieout, *PAIR, "--accepted", "ok.jsonl")["rows"]["accepted"] == 3


@pytest.mark.parametrize(
    ("line", "fragment"),
    [
        ("[", "one JSON object"),
        ("<<<<<<< HEAD", "merge conflict"),
        (json.dumps(ADDED | {"expire": "2031-01-01"}), 'did you mean "expires"'),
        (json.dumps(ADDED | {"expires": "01/02/2031"}), "YYYY-MM-DD"),
        (json.dumps(ADDED | {"status": "removed"}), "only in left"),
        (json.dumps(CHANGED | {"right": {}}), "both left and right"),
        (json.dumps({"key": {"id": "1"}}), "needs a status"),
    ],
)
@pytest.mark.parametrize("flag", ["--accepted", "--write-accepted"])
def test_a_damaged_line_is_named_and_the_file_is_left_as_it_was(tieout, flag, line, fragment):
    text = as_text(CHANGED) + f"\n{line}\n"
    tieout.write("ok.jsonl", text)
    assert_refused(tieout.run("diff", *PAIR, flag, "ok.jsonl"), "ok.jsonl:3", fragment)
    assert (tieout.folder / "ok.jsonl").read_text() == text


def test_the_file_must_exist_and_no_other_output_may_replace_it(tieout):
    assert_refused(tieout.run("diff", *PAIR, "--accepted", "ok.jsonl"), "no such file", "--write-accepted")
    assert not diff(tieout, *PAIR, "--accepted", "ok.jsonl", "--write-accepted", "ok.jsonl")["equal"]
    assert_refused(tieout.run("diff", *PAIR, "--accepted", "ok.jsonl", "--export", "ok.jsonl"), "an input")


def test_every_report_shows_accepted_rows_with_their_reason_as_text(tieout):
    tieout.write("ok.jsonl", as_text(CHANGED | {"reason": "<b>agreed</b>\x1b[2J"}))
    outcome = tieout.run("diff", *PAIR, "--accepted", "ok.jsonl", "--markdown", "r.md", "--junit", "r.xml")
    for report in (outcome.stdout, (tieout.folder / "r.md").read_text(), (tieout.folder / "r.xml").read_text()):
        assert "1 row accepted (1 changed)" in report
        assert "agreed" in report
        assert "\x1b" not in report


def test_a_suite_keeps_a_file_for_each_table_beside_itself(tieout):
    check = {"type": "data_diff", "dataset": ["l", "r"], "compare_datasource": "here", "compare_dataset": ["r", "r"]}
    write_suite(tieout, check | {"key": "id", "write_accepted": "{name}.known"})
    run_suite(tieout)
    assert lines_of(tieout, "c0_l.known") == [CHANGED, REMOVED, ADDED]
    (tieout.folder / "c0_r.known").unlink()
    write_suite(tieout, check | {"key": "id", "accepted": "{name}.known"})
    (tieout.folder / "elsewhere").mkdir()
    outcome = type(tieout)(tieout.folder / "elsewhere").run("run", "../s.yaml")
    assert outcome.returncode == 0, outcome.stdout
    assert "c0_l: 3 rows accepted" in outcome.stdout


@pytest.mark.parametrize("matching", [["-k", "id"], ["-k", "id", "--explain"], ["--by-position"], [], ["--distinct"]])
def test_exactly_the_recorded_rows_pass_on_every_path(tieout, matching):
    rng = Random(7)
    for name in ("l", "r"):
        ids = [number for number in range(300) for _ in range(rng.choice([0, 1, 1, 1, 1, 1, 2]))]
        columns = {
            "id": ids,
            "steady": [f"s{number}" for number in ids],
            "noisy": pa.array([rng.choice([0.1, float("nan"), None]) for _ in ids], pa.float32()),
            "nested": [[number % 7, rng.choice([1, 1, 1, None])] for number in ids],
        }
        write_parquet(tieout, f"{name}.parquet", columns)
    arguments = ["diff", "l.parquet", "r.parquet", *matching, "--json", "-"]
    diff(tieout, *arguments[1:-2], "--write-accepted", "all.jsonl")
    everything = lines_of(tieout, "all.jsonl")
    tieout.write("ok.jsonl", as_text(*everything[::2]))
    results = []
    for mode in every_mode(large=False, has_csv=False, has_parquet=True):
        (tieout.folder / "again.jsonl").unlink(missing_ok=True)
        outcome = mode.run(tieout, [*arguments, "--accepted", "ok.jsonl", "--write-accepted", "again.jsonl"])
        results.append(json.loads(outcome.stdout))
        assert results[-1] == results[0], mode
        assert lines_of(tieout, "again.jsonl") == everything, mode
    assert (results[0]["rows"]["accepted"], results[0]["rows"]["flagged"]) == (
        len(everything[::2]),
        len(everything[1::2]),
    )
