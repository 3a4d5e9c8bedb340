"""Tests that nothing passes unseen, and what the reports of a run put on record."""

import hashlib
import json
from decimal import Decimal

import pytest

from harness.suites import HERE, run_suite, verdicts, write_suite
from insight.tables import write_csv, write_parquet

DIFF = {"type": "data_diff", "dataset": "l", "compare_datasource": "here", "compare_dataset": "r"}


def reports(tieout, *flags):
    """Returns the JSON report of a run, and its terminal, Markdown, JUnit and HTML reports as text."""
    outcome = tieout.run(
        "run", "s.yaml", "--json=.r.json", "--markdown=.r.md", "--junit=.r.xml", "--html=.r.html", *flags
    )
    whole, *texts = ((tieout.folder / f".r.{ending}").read_text() for ending in ("json", "md", "xml", "html"))
    return json.loads(whole), [" ".join(outcome.stdout.split()), *texts]


@pytest.mark.parametrize(("left", "right", "warns"), [("aab", "ab", True), ("aab", "abb", True), ("aab", "baa", False)])
def test_unequal_numbers_of_copies_give_a_warning_in_every_report(tieout, left, right, warns):
    write_csv(tieout, "l.csv", ["v"], left)
    write_csv(tieout, "r.csv", ["v"], right)
    write_suite(tieout, DIFF)
    run, texts = reports(tieout)
    assert run["passed"]
    assert len(run["warnings"]) == warns
    assert [("distinct: false" in text) for text in texts] == 4 * [warns]


def test_coverage_lists_what_no_check_compares_and_can_fail_on_it(tieout):
    tieout.write("l.csv", "id,a,b,c\n1,1,1,1\n")
    tieout.write("r.csv", "id,a,b,c\n1,1,1,1\n")
    for name in ("counted", "forgotten", "tmp_1"):
        tieout.write(f"{name}.csv", "id\n1\n")
    count = {"type": "row_count", "dataset": "counted.csv", "condition": "gt", "exclude": "tmp_*"}
    checks = [DIFF | {"key": "id", "fields": ["a"], "ignore": ["b"]}, count]
    write_suite(tieout, *checks, datasources=[HERE, {"name": "idle", "type": "sqlite", "path": "none.sqlite"}])
    run, texts = reports(tieout)
    here, idle = run["coverage"]["sources"]
    assert (run["passed"], run["coverage"]["complete"], idle["problem"]) == (True, False, "no check uses it")
    assert (here["uncovered"], here["not_compared"], here["excluded"]) == (["forgotten"], ["counted"], ["tmp_1"])
    assert here["columns"] == [{"table": table, "uncovered": ["c"], "ignored": ["b"]} for table in "lr"]
    assert all("forgotten" in text and "l.c" in text for text in texts[:2])
    assert verdicts(run_suite(tieout, "--require-coverage"))["coverage"] == ("fail", "5")
    assert reports(tieout, "--select", "c0")[0]["coverage"] is None

    rest = DIFF | {"key": "id", "fields": ["c"], "exclude": ["counted", "forgotten"]}
    write_suite(tieout, *checks, rest, require_coverage=True)
    assert verdicts(run_suite(tieout))["coverage"] == ("pass", "0")


def test_the_record_holds_the_suite_its_sources_rules_and_reasons(tieout):
    tieout.write("l.csv", "id,price,text,at\n1,1.004,abcdef,1\n2,2,ab,1\n3,3,c,1\n4,4,d,1\n")
    tieout.write("r.csv", "id,price,text,at\n1,1.00,abc,2\n2,2,ab,2\n")
    tieout.write(
        ".ok", '{"status":"removed","key":{"id":"3"},"left":{"price":"3","text":"c"},"reason":"A test order"}\n'
    )
    rules = {"tolerance": {"price": 0.005}, "set": {"text": "left(text, 3)"}, "ignore": ["at"], "filter": "id < 4"}
    reasons = {"price": "Cents only", "text": "Narrower column", "filter": "Closed books"}
    write_suite(tieout, DIFF | rules | {"key": "id", "accepted": ".ok", "reasons": reasons, "description": "Orders"})
    run, (_, markdown, _, page) = reports(tieout)
    [result] = run["results"]
    assert (run["verdict"], run["sources"][0]["name"]) == ("PASSED", "here")
    assert run["suite_sha256"] == hashlib.sha256((tieout.folder / "s.yaml").read_bytes()).hexdigest()
    assert [tuple(rule.values()) for rule in result["rules"]] == [
        ("filter: 'id < 4'", "1 row filtered out", "Closed books"),
        ("set: {text: 'left(text, 3)'}", "1 cell made equal", "Narrower column"),
        ("tolerance: {price: 0.005}", "1 cell made equal", "Cents only"),
        ("ignore: [at]", "1 column not compared", ""),
    ]
    size = (tieout.folder / "l.csv").stat().st_size
    assert result["tables"][0]["version"].startswith(f"{size} bytes, modified ")
    assert [(total["value"], total["compare_value"]) for total in run["totals"]] == [("3", "2")]
    for fact in (run["suite_sha256"], run["version"], "Orders", "A test order", f"{size} bytes", *reasons.values()):
        assert fact in markdown
        assert fact in page


def test_reports_say_where_each_table_is_and_call_a_query_by_its_check(tieout, postgres):
    tieout.write("r.csv", "id\n1\n")
    database = {"name": "warehouse", "type": "postgresql", "uri": postgres.url}
    write_suite(tieout, DIFF | {"name": "open_ids", "dataset": "SELECT 2 AS id"}, datasources=[database, HERE])
    run, texts = reports(tieout)
    [result] = run["results"]
    assert result["message"] == "There are 2 records that differ between r (1 records) and open_ids (1 records) in here"
    assert "open_ids in warehouse → r in here" in texts[0]
    assert "snapshot" in result["tables"][0]["version"]
    assert not [text for text in texts if postgres.password in text]


def test_each_result_is_marked_against_the_last_run(tieout):
    def run_with(**rows):
        for name, count in rows.items():
            write_csv(tieout, f"{name}.csv", ["id"], ([n] for n in range(count)))
        between = {"type": "row_count", "condition": "between", "threshold": [4, 6]}
        write_suite(tieout, *(between | {"name": name, "dataset": name} for name in rows))
        run, texts = reports(tieout)
        return {result["name"]: result["change"] for result in run["results"]}, texts

    assert set(run_with(broken=5, mended=1, nearer=1, farther=7, passing=4, failing=9)[0].values()) == {None}
    changes, texts = run_with(broken=9, mended=5, nearer=3, farther=1, passing=6, failing=9, added=5)
    assert list(changes.values()) == ["new", "fixed", "better", "worse", "same", "same", "new"]
    assert all("better (was 1)" in text for text in texts[:3])


def test_totals_are_compared_for_each_group_within_a_tolerance(tieout):
    tieout.write("l.csv", "Cur,paid,total\nEUR,t,10.004\nEUR,t,5\nCHF,f,7\nUSD,t,1\n")
    totals = [Decimal(text) for text in ("15.00", "7.10", "2.00")]
    write_parquet(tieout, "r.parquet", {"currency": ["EUR", "CHF", "GBP"], "paid": [1, 0, 1], "total": totals})
    check = DIFF | {"type": "aggregation_comparison", "expression": "sum(total)", "compare_expression": "sum(total)"}
    groups = {"dimensions": ["Cur", "paid"], "compare_dimensions": ["currency", "paid"]}
    write_suite(tieout, check | groups | {"condition": "eq", "tolerance": 0.01})
    results = run_suite(tieout)
    assert {name: result["status"] for name, result in results.items()} == {
        "c0_Cur_CHF_paid_0": "fail",
        "c0_Cur_EUR_paid_1": "pass",
        "c0_Cur_GBP_paid_1": "fail",
        "c0_Cur_USD_paid_1": "fail",
    }
    assert results["c0_Cur_EUR_paid_1"]["expected"] == "eq 15.00 within 0.01"
    assert "l has no rows in this group" in results["c0_Cur_GBP_paid_1"]["message"]
