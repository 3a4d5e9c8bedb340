"""An explanation reaches suites and every report, and reads each kind of source once."""

import json

import yaml

from explain.explained import causes_of, explain
from harness.binary import ROOT, Tieout
from harness.database_diffs import fresh_name
from harness.servers import Postgres
from harness.suites import run_suite, write_suite
from insight.tables import diff, write_csv

OLD, NEW = (str(ROOT / "examples" / name) for name in ("invoices_old.csv", "invoices_new.parquet"))
CAUSES = [("amount", "rounding"), ("client", "renamed"), ("issued", "time_shift"), ("paid", "recoded")]
REMAINING = {"changed": 2, "added": 0, "removed": 12}


def test_a_suite_prints_yaml_that_gives_the_remainder(tieout: Tieout) -> None:
    examples = [{"name": "here", "type": "files", "path": str(ROOT / "examples")}]
    tables = {"dataset": "invoices_old", "compare_datasource": "here", "compare_dataset": "invoices_new"}
    check = {"type": "data_diff", "key": ["id"], **tables}
    write_suite(tieout, check | {"explain": True}, datasources=examples)
    explanation = run_suite(tieout)["c0"]["diff"]["explanation"]
    assert (causes_of(explanation), explanation["remaining"]) == (CAUSES, REMAINING)
    printed = tieout.run("run", "s.yaml").stdout
    assert all(line in printed for line in explanation["yaml"].splitlines())

    write_suite(tieout, check | yaml.safe_load(explanation["yaml"]), datasources=examples)
    assert REMAINING.items() <= run_suite(tieout)["c0"]["diff"]["rows"].items()


def test_markdown_has_the_funnel_the_flags_and_the_slice(tieout: Tieout) -> None:
    text = tieout.run("diff", OLD, NEW, "-k", "id", "--explain", "--markdown", "-").stdout
    for part in ("1,000 differing rows → 919 → 14", "--tolerance amount=0.005", "all 12 removed rows have issued >="):
        assert part in text


def test_only_a_diff_with_many_differences_suggests_it(tieout: Tieout) -> None:
    assert "--explain" in tieout.run("diff", OLD, NEW, "-k", "id").stdout
    assert (
        "--explain"
        not in tieout.run("diff", OLD, NEW, "-k", "id", "--where", "id < 11000", "--ignore", "issued").stdout
    )


def test_every_path_gives_the_same_explanation(tieout: Tieout) -> None:
    usual = explain(tieout, OLD, NEW, "-k", "id")
    for flags in (["--verify"], ["--threads", "1"], ["--memory-limit", "64MB"]):
        assert diff(tieout, OLD, NEW, "-k", "id", "--explain", *flags)["explanation"] == usual


def test_standard_input_serves_every_round(tieout: Tieout) -> None:
    text = (ROOT / "examples/invoices_old.csv").read_text(encoding="utf-8")
    outcome = tieout.run("diff", "-", NEW, "-k", "id", "--explain", "--json", "-", input=text)
    assert json.loads(outcome.stdout)["explanation"]["remaining"] == REMAINING


def test_a_database_is_fetched_once(tieout: Tieout, postgres: Postgres) -> None:
    # A second fetch would draw other numbers.
    name = fresh_name()
    postgres.execute(
        f"CREATE VIEW {name} AS SELECT i AS id, i * 31 % 97 + 1 AS total, random() AS drawn "
        "FROM generate_series(1, 200) i"
    )
    write_csv(tieout, "r.csv", ["id", "cents", "drawn"], [(i, (i * 31 % 97 + 1) * 100, 7) for i in range(1, 201)])
    result = diff(tieout, f"{postgres.url}#{name}", "r.csv", "-k", "id", "--explain")
    assert causes_of(result["explanation"]) == [("total", "renamed"), ("total", "scale")]
    first, last = result["samples"][0], result["explanation"]["remaining_samples"][0]
    assert first["left"]["drawn"] == last["left"]["drawn"]
