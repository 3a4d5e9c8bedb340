"""Tests the ways to write a rule once: defaults, patterns, and names that pair loosely."""

import json
import re

import jsonschema
import pytest
import yaml

from harness.binary import assert_refused
from harness.suites import run_suite, verdicts
from insight.tables import diff

SOURCES = """datasources:
  - {name: old, type: files, path: old}
  - {name: new, type: files, path: new}
"""
BOTH = "type: data_diff, datasource: old, compare_datasource: new"


@pytest.fixture(autouse=True)
def _tables(tieout):
    for folder in ("old", "new"):
        (tieout.folder / folder).mkdir()
    tieout.write("old/orders.csv", "id,price,note,_at\n1,1.004,a,1\n2,2,b,1\n")
    tieout.write("new/orders.csv", "id,price,note,_at,_by\n1,1.00,A,2,x\n2,2,b,2,x\n")
    tieout.write("old/OrderItems.csv", "id,ItemCode,Cents\n1,x,100\n")
    tieout.write("new/order_items.csv", "id,item_code,cents\n1,x,1\n")
    tieout.write("old/users.csv", "id,email\n1,ann@old.example\n")
    tieout.write("new/users.csv", "id,email\n1,ann@new.example\n")


def suite(tieout, defaults, *checks):
    listed = "".join(f"  - {{{check}}}\n" for check in checks)
    tieout.write("s.yaml", f"{SOURCES}defaults: {{{BOTH}, {defaults}}}\nchecks:\n{listed}")


def both(table, more=""):
    return f"name: {table}, dataset: {table}, compare_dataset: {table}, {more}"


def test_a_shared_rule_passes_over_a_table_that_lacks_its_column(tieout):
    rules = """key: id, match_names: true, ignore: ['_*', email], tolerance: {price: 0.005}, ignore_case: [note],
        set: {cents: cents / 100}, mask: ['e*'], types: {item_code: text}, by: note, where: price > 0"""
    suite(tieout, rules, "name: all, dataset: '*'")
    assert set(verdicts(run_suite(tieout)).values()) == {("pass", "0")}
    suite(
        tieout, rules, both("orders"), both("users"), "name: items, dataset: OrderItems, compare_dataset: order_items"
    )
    assert set(verdicts(run_suite(tieout)).values()) == {("pass", "0")}
    schema = json.loads(tieout.run("schema").stdout)
    jsonschema.validate(yaml.safe_load((tieout.folder / "s.yaml").read_text()), schema)


def test_shared_fields_are_those_that_each_table_has(tieout):
    suite(tieout, "key: id, fields: [price, 'em*']", both("orders"), both("users"))
    assert [list(result["diff"]["columns"]) for result in run_suite(tieout).values()] == [["price"], ["email"]]


@pytest.mark.parametrize("rule", ["mask: [emial]", "ignore: ['x*']", "set: {price: prise * 2}", "tolerance: {note: 1}"])
def test_a_shared_rule_that_fits_no_table_is_an_error(tieout, rule):
    suite(tieout, f"key: id, {rule}", both("orders"), both("users"))
    assert re.match(rf's\.yaml:4: "{rule.split(":")[0]}: .*" fits no table', run_suite(tieout)["defaults"]["message"])
    assert "defaults" not in run_suite(tieout, "--select", "users")
    suite(tieout, "key: id", f"name: all, dataset: [orders, users], compare_dataset: [orders, users], {rule}")
    assert "fits no table" in run_suite(tieout)["all"]["message"]


def test_a_check_s_own_rule_must_fit_and_overrides_the_default(tieout):
    defaults = "key: id, ignore: [email], mask: [email], tolerance: {price: 0.005}"
    suite(
        tieout, defaults, both("users", "ignore: [], mask: id"), both("orders", "tolerance: {_at: 1}, ignore: [nope]")
    )
    results = run_suite(tieout)
    assert results["users"]["actual_value"] == 1
    assert ".example" not in json.dumps(results)
    assert 'no column "nope"' in results["orders"]["message"]
    suite(tieout, defaults, both("users"), both("orders", "tolerance: {_at: 1}, ignore: [_by, note]"))
    assert verdicts(run_suite(tieout)) == {"users": ("pass", "0"), "orders": ("pass", "0")}


def test_defaults_reach_only_the_types_that_take_them_and_included_checks_too(tieout):
    tieout.write(
        "more.yaml", "defaults: {condition: eq}\nchecks: [{name: n, type: row_count, dataset: users, threshold: 1}]"
    )
    suite(tieout, "key: id, ignore: [email]", both("users"))
    tieout.write("s.yaml", "includes: more.yaml\n" + (tieout.folder / "s.yaml").read_text())
    assert verdicts(run_suite(tieout)) == {"n": ("pass", "1"), "users": ("pass", "0")}
    suite(tieout, "condition: eq, ignroe: [a]", both("users"))
    assert_refused(tieout.run("run", "s.yaml"), "s.yaml:4", 'did you mean "ignore"')
    suite(tieout, "condition: eq", both("users"))
    assert_refused(tieout.run("run", "s.yaml"), "s.yaml:4", "no check is of a type that takes condition")


def test_patterns_choose_and_exclude_tables(tieout):
    suite(tieout, "match_names: true", "name: c, dataset: 'order*'")
    assert list(run_suite(tieout)) == ["c_OrderItems", "c_orders"]
    suite(tieout, "exclude: ['order_*']", "name: c, dataset: '*', match_names: true")
    assert list(run_suite(tieout)) == ["c_orders", "c_users"]


def test_a_wildcard_with_a_reference_still_reads_files_as_one_table(tieout):
    suite(tieout, "key: id", "name: c, dataset: 'user*', compare_dataset: 'user*'")
    assert verdicts(run_suite(tieout)) == {"c": ("fail", "1")}


def test_keys_may_be_spelled_as_flags_are(tieout):
    own = "left_set: {note: upper(note)}, right_set: {price: price + 0}, left_timezone: UTC, 'null': NA, only: [added]"
    suite(tieout, "key: id, columns: [note, price]", both("orders", own))
    result = run_suite(tieout)["orders"]
    assert (result["status"], result["diff"]["rows"]["changed"]) == ("pass", 2)
    jsonschema.validate(yaml.safe_load((tieout.folder / "s.yaml").read_text()), json.loads(tieout.run("schema").stdout))
    suite(tieout, "key: id", both("orders", "left_set: {a: b}, set: {c: d}"))
    assert_refused(tieout.run("run", "s.yaml"), "left_set and set say the same thing")


def test_a_hint_in_a_suite_is_yaml_that_can_be_pasted(tieout):
    tieout.write("new/orders.csv", "id,price,note,_at\n1,1.00,A,1\n2,2,b,1\n")
    suite(tieout, "key: id", both("orders"))
    hints = [
        column["causes"][0]["hint"]
        for column in run_suite(tieout)["orders"]["diff"]["columns"].values()
        if column["causes"]
    ]
    assert hints == ["tolerance: {price: 0.005}", "ignore_case: [note]"]
    outcome = tieout.run("run", "s.yaml", "--markdown", "r.md", "--junit", "r.xml")
    for report in (outcome.stdout, (tieout.folder / "r.md").read_text(), (tieout.folder / "r.xml").read_text()):
        assert hints[0] in report
        assert not re.search(r"--[a-z]", report)
    suite(tieout, "key: id", both("orders", ", ".join(hints)))
    assert run_suite(tieout)["orders"]["status"] == "pass"


def test_a_hint_of_two_keys_is_yaml_too(tieout):
    tieout.write("new/users.csv", "id,email\n1,ann@\n")
    suite(tieout, "key: id", both("users"))
    hint = run_suite(tieout)["users"]["diff"]["columns"]["email"]["causes"][0]["hint"]
    assert list(yaml.safe_load(hint)) == ["set", "compare_set"]
    suite(tieout, "key: id", both("users", hint.replace("\n", ", ")))
    assert run_suite(tieout)["users"]["status"] == "pass"


def test_a_row_rule_takes_a_shared_mask(tieout):
    rule = "type: exists_in, field: email, compare_field: email"
    suite(tieout, "mask: ['em*', note]", both("users", rule), both("orders"))
    results = run_suite(tieout)
    assert (results["users"]["status"], len(results["users"]["examples"])) == ("fail", 1)
    assert ".example" not in json.dumps(results)


def test_a_dry_run_checks_expressions(tieout):
    suite(tieout, "set: {note: \"nulif(note, '')\"}", both("orders", "compare_filter: 'id >'"))
    assert_refused(
        tieout.run("run", "s.yaml", "--dry-run"), "2 problems", 's.yaml:4: set: no function "nulif"', "s.yaml:6"
    )
    total = (
        "type: aggregation_comparison, condition: eq, expression: stddev(price), compare_expression: round(sum(id), 1"
    )
    suite(
        tieout, "key: id", both("users"), both("orders", total.replace(", 1", "")).replace("round(sum(id)", "count(*)")
    )
    assert tieout.run("run", "s.yaml", "--dry-run").returncode == 0


def test_a_dry_run_can_do_without_secrets_and_still_finds_mistakes(tieout):
    text = """datasources:
  - {name: old, type: mysql, uri: "{{ OLD_URL }}"}
  - {name: new, type: postgresql, host: "{{ HOST }}", port: "{{ PORT }}", password: "{{ PASSWORD }}"}
checks:
  - {name: c, type: row_count, datasource: old, dataset: t, condition: ge, threshold: "{{ LEAST }}"}
  - {name: d, BOTH, dataset: t, compare_dataset: t, filter: "day > {{ DAY }}", samples: "{{ SAMPLES }}"}
""".replace("BOTH", BOTH)
    tieout.write("s.yaml", text)
    assert_refused(tieout.run("run", "s.yaml", "--dry-run"), "OLD_URL")
    assert tieout.run("run", "s.yaml", "--dry-run", "--no-secrets").stdout.startswith("VALID")
    tieout.write("s.yaml", text.replace("samples", "sample"))
    assert_refused(tieout.run("run", "s.yaml", "--no-secrets"), "s.yaml:6", 'no key "sample"')


def test_an_export_creates_its_folder(tieout):
    suite(tieout, "key: id, export: 'out/today/{name}.csv'", both("users"))
    run_suite(tieout)
    assert "changed" in (tieout.folder / "out/today/users.csv").read_text()


def test_diff_suggests_pairing_names_loosely_and_then_takes_either_name(tieout):
    tieout.write("l.csv", "CustomerId,FullName,Secret Word,n\n1,Ann,x1,1\n2,Bo,x2,1\n")
    tieout.write("r.csv", "customer_id,full_name,secret_word,n\n1,Anne,y1,1\n2,Bob,y2,1\n")
    for key in ("auto", "CustomerId"):
        assert_refused(
            tieout.run("diff", "l.csv", "r.csv", "-k", key), "--match-names", '"CustomerId" with "customer_id"'
        )
    assert "names_respelled" in [note["code"] for note in diff(tieout, "l.csv", "r.csv")["notes"]]
    flags = ["--match-names", "-k", "auto", "--where", "customer_id < 2", "--mask", "secret_*"]
    result = diff(tieout, "l.csv", "r.csv", *flags)
    assert (result["key"], result["rows"]["changed"], result["schema"]["left_only"]) == (["CustomerId"], 1, [])
    assert not re.search("[xy][12]", json.dumps(result))


def test_a_pattern_of_diff_spares_the_key_and_must_fit(tieout):
    pair = ["old/orders.csv", "new/orders.csv", "-k", "id"]
    assert list(diff(tieout, *pair, "--ignore", "_*,*i*")["columns"]) == ["note"]
    assert_refused(tieout.run("diff", *pair, "--ignore", "z*"), "--ignore", "no column fits")
