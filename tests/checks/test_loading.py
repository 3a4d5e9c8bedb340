import json

import jsonschema
import pytest
import yaml

from harness.binary import ROOT, assert_refused, environment
from harness.suites import run_suite, write_suite

SOURCES = "datasources: [{name: here, type: files, path: .}]\n"
COUNT = "{name: %s, type: row_count, datasource: here, dataset: t, condition: gt}"


@pytest.fixture(autouse=True)
def _table(tieout):
    tieout.write("t.csv", "id,v\n1,a\n2,b: [c]\n")


def suite_with(check):
    return f"{SOURCES}checks:\n  - {{name: n, datasource: here, dataset: t, {check}}}\n"


def test_all_problems_are_told_at_once_with_file_line_and_nearest_name(tieout):
    tieout.write("more.yaml", "checks:\n  - " + COUNT % "a" + "\n  - {name: b, type: row_cuont}\n")
    tieout.write(
        "s.yaml",
        SOURCES + "includes: [more.yaml]\nchecks:\n  - name: a\n    type: sum\n    datasource: hear\n"
        "    dataset: '{{ NOT_SET }}'\n    condition: gte\n    meassure: v\n",
    )
    outcome = tieout.run("run", "s.yaml")
    lines = outcome.stderr.splitlines()
    for place, fragment in [
        ("more.yaml:3", '"row_count"'),
        ("s.yaml:4", "more.yaml:2"),
        ("s.yaml:4", "needs measure"),
        ("s.yaml:6", '"here"'),
        ("s.yaml:7", "NOT_SET"),
        ("s.yaml:8", "gte"),
        ("s.yaml:9", '"measure"'),
    ]:
        assert any(line.strip().startswith(place + ":") and fragment in line for line in lines), (place, lines)
    assert_refused(outcome)
    assert not (tieout.folder / ".tieout").exists()


@pytest.mark.parametrize(
    ("text", "fragments"),
    [
        ("checks: [\n", ["s.yaml:", "not YAML"]),
        ("", ["no enabled check"]),
        ("- a\n", ["s.yaml:1", "map"]),
        ("version: 2\n", ["version"]),
        ("checks: []\nchecks: []\n", ["s.yaml:2", "twice"]),
        ("checks: []\n---\nchecks: []\n", ["second document"]),
        ("{checks: []}\n,\n", ["s.yaml:2", "stray comma"]),
        ("includes: [s.yaml]\n", ["cycle"]),
        ("includes: [gone/*.yaml]\n", ["gone/*.yaml"]),
        ("x-a: &a [*a]\n", ["alias"]),
        (
            "x-0: &0 [a, a, a, a, a, a, a, a]\n"
            + "".join(f"x-{n}: &{n} [{f'*{n - 1}, ' * 20}]\n" for n in range(1, 9)),
            ["alias"],
        ),
        ("x-a: " + "[" * 5000, ["s.yaml:1"]),
        ("datasources: [{name: a, type: sqlite, uri: x}]\n", ["takes path"]),
        ("datasources: [{name: a, type: mysql, uri: 'postgresql://u:hunter2@h'}]\n", ["mysql://"]),
        ("webhook: file:///hunter2\n", ["https://"]),
        (suite_with("type: row_count, condition: between, threshold: [2, 1]"), ["s.yaml:3", "lower"]),
        (suite_with("type: row_count, condition: le, threshold: 5%"), ["0.05"]),
        (suite_with("type: row_count, condition: gt, timeout: soon"), ["timeout"]),
        (suite_with("type: row_count, condition: gt, enabled: maybe"), ["true or false"]),
        (suite_with("type: row_count, condition: gt, filter: ''"), ["filter is empty"]),
        (suite_with("type: row_count, condition: gt, read: {timezone: Mars}"), ["Mars"]),
        (suite_with("type: data_diff, compare_datasource: here"), ["compare_dataset"]),
        (suite_with("type: data_diff, compare_datasource: here, compare_dataset: t, tolerance: 1"), ["give key"]),
        (suite_with("type: equal_to_field, field: a, compare_field: b, comparators: {numeric: {}}"), ["absolute"]),
        (SOURCES + "checks: [" + COUNT % "rows" + ", {name: z, type: anomaly, check: rowz}]", ['"rows"']),
    ],
    ids=lambda value: value[-40:] if isinstance(value, str) else "",
)
def test_a_fault_is_named_before_anything_runs(tieout, text, fragments):
    tieout.write("s.yaml", text)
    outcome = tieout.run("run", "s.yaml", "--dry-run")
    assert_refused(outcome, *fragments)
    assert "hunter2" not in outcome.stderr


def test_includes_come_first_once_and_take_paths_from_their_own_folder(tieout):
    (tieout.folder / "more").mkdir()
    tieout.write("more/a.yaml", "includes: ['*.yml']\nchecks: [" + COUNT % "a" + "]")
    tieout.write("more/b.yaml", "includes: sources.yml\nchecks: [" + COUNT % "b" + "]")
    tieout.write("more/sources.yml", SOURCES.replace("path: .", "path: .."))
    tieout.write("s.yaml", "includes: [more/*.yaml, '*.yaml']\nchecks: [" + COUNT % "c" + "]")
    assert list(run_suite(tieout)) == ["a", "b", "c"]
    tieout.write("more/sources.yml", "includes: [../s.yaml]\n")
    assert_refused(tieout.run("run", "s.yaml"), "more/sources.yml:1", "cycle")


def test_a_variable_is_only_ever_text(tieout):
    tieout.write(".env", "# a comment\nexport TABLE=t # the table\nWANTED='from the file'\nLOW=\"1\"\n")
    tieout.write(
        "s.yaml",
        SOURCES + "checks:  # {{ UNSET_IN_A_COMMENT }}\n  - {name: n-{{TABLE}}, type: row_count, datasource: here, "
        "dataset: {{ TABLE }}, description: {{ NASTY }},\n"
        "     condition: eq, threshold: {{ LOW }}, filter: \"v = '{{ WANTED }}'\"}\n",
    )
    nasty = 'x", enabled: false}\n  - {name: "{{ TABLE }}'
    results = run_suite(tieout, env=environment(WANTED="b: [c]", NASTY=nasty))
    assert [(name, result["status"]) for name, result in results.items()] == [("n-t", "pass")]


def test_anchors_selection_and_disabled_checks(tieout):
    tieout.write(
        "s.yaml",
        SOURCES
        + "x-base: &base {type: row_count, datasource: here, dataset: t, condition: gt, tags: nightly}\nchecks:\n"
        "  - {<<: *base, name: one, tags: [quick]}\n  - {<<: *base, name: two}\n"
        "  - {<<: *base, name: off, enabled: false}\n",
    )
    assert list(run_suite(tieout)) == ["one", "two"]
    assert list(run_suite(tieout, "--select", "nightly")) == ["two"]
    assert list(run_suite(tieout, "-s", "t*,quick")) == ["one", "two"]
    assert_refused(tieout.run("run", "s.yaml", "-s", "quik"), '"quick"')
    assert_refused(tieout.run("run", "s.yaml", "-s", "off"), "no enabled check")


def test_the_schema_takes_what_the_loader_takes(tieout):
    schema = json.loads(tieout.run("schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    validator.validate(yaml.safe_load((ROOT / "examples/suite.yaml").read_text()))
    assert validator.is_valid(yaml.safe_load(suite_with("type: row_count, condition: gt, enabled: '{{ ON }}'")))
    for fault in (
        "type: row_count, condition: more",
        "type: row_count, condition: gt, treshold: 1",
        "type: count",
        "type: sum, condition: gt, field: [a, b]",
    ):
        assert not validator.is_valid(yaml.safe_load(suite_with(fault)))


def test_init_writes_a_suite_that_runs_and_overwrites_nothing(tieout):
    for name, value in (("old", "a"), ("new [2]", "b")):
        (tieout.folder / name).mkdir()
        tieout.write(f"{name}/same.csv", "a,b\n1,1\n1,1\n")
        tieout.write(f"{name}/t.csv", f"id,v\n1,{value}\n")
    assert tieout.run("init", "old", "new [2]", "-o", "s.yaml").returncode == 0
    assert [name for name, result in run_suite(tieout).items() if result["status"] != "pass"] == ["rows_t"]
    assert_refused(tieout.run("init", "old", "old", "-o", "s.yaml"), "exists")
    assert_refused(tieout.run("init", "old", "t.csv"), "one table")
    assert tieout.run("init", "old/t.csv", "old/t.csv", "-o", "old/one.yaml").returncode == 0
    assert tieout.run("run", "old/one.yaml").returncode == 0


def test_a_dry_run_opens_no_table(tieout):
    write_suite(tieout, {"type": "row_count", "dataset": "gone", "condition": "gt"})
    outcome = tieout.run("run", "s.yaml", "--dry-run")
    assert (outcome.returncode, "here: gone" in outcome.stdout) == (0, True)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"where": "nope > 1"}, "where on "),
        ({"compare_filter": "nope > 1"}, "compare_filter on "),
        ({"compare_set": {"v": "nope"}}, "compare_set on "),
        ({"fields": "a --key b"}, 'fields: no column "a --key b"'),
    ],
)
def test_an_error_names_the_key_and_leaves_the_users_text_alone(tieout, keys, words):
    for name in ("l.csv", "r.csv"):
        tieout.write(name, "id,v\n1,2\n")
    write_suite(
        tieout, {"type": "data_diff", "dataset": "l", "compare_datasource": "here", "compare_dataset": "r", **keys}
    )
    assert run_suite(tieout)["c0"]["message"].startswith(words)
