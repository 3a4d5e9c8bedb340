"""tieout dbt, on PostgreSQL.

dbt 1.11 wrote the manifests in dbt/ by building its project, and then again with the files of `branch` laid over it and
without retired.sql. dbt's own macros and docs were taken out of them. Both fit dbt's schema, manifest/v12.json.
"""

import json
import shutil
from pathlib import Path

import pytest

from harness.binary import assert_refused, environment

FILES = Path(__file__).with_name("dbt")
pytestmark = pytest.mark.xdist_group("dbt")


def manifest(name):
    return json.loads((FILES / f"{name}.json").read_text())


@pytest.fixture(scope="module")
def warehouse(postgres):
    for name in ("production", "branch"):
        models = [node for node in manifest(name)["nodes"].values() if node["resource_type"] == "model"]
        statements = [
            f"CREATE TABLE {model['relation_name']} AS {model['compiled_code']}"
            for model in sorted(models, key=lambda model: len(model["depends_on"]["nodes"]))
            if model["relation_name"]
        ]
        postgres.execute(";".join([f"CREATE SCHEMA dbt_{name}", *statements]))
    return postgres


@pytest.fixture
def dbt(tieout, warehouse):
    shutil.copytree(FILES / "project", tieout.folder, dirs_exist_ok=True)

    def run(*flags, branch=None, **variables):
        for folder, content in [("prod", manifest("production")), ("target", branch or manifest("branch"))]:
            (tieout.folder / folder).mkdir(exist_ok=True)
            tieout.write(f"{folder}/manifest.json", json.dumps(content))
        login = {"SHOP_PORT": str(warehouse.port), "DBT_ENV_SECRET_PASSWORD": warehouse.password} | variables
        env = {name: value for name, value in environment().items() if not name.startswith("DBT_")}
        return tieout.run("dbt", "--state", "prod", *flags, env=env | {k: v for k, v in login.items() if v})

    return run


def results_of(outcome):
    assert outcome.stdout, outcome.stderr
    return {result["name"]: result for result in json.loads(outcome.stdout)["results"]}


def test_changed_models_and_those_downstream_are_compared(tieout, dbt, warehouse):
    outcome = dbt("--json", "-", "--markdown", "comment.md")
    found = {name: (result["diff"]["key"], result["actual_value"]) for name, result in results_of(outcome).items()}
    assert found == {
        "customers": (["customer_id"], 1),
        "kinds": ([], 1),
        "invoices": (["id"], 18),
        "order_counts": (["customer_id"], 0),
    }
    assert outcome.returncode == 1
    comment, suite = ((tieout.folder / name).read_text() for name in ("comment.md", "target/tieout.yaml"))
    for words in ["FAILED", "only in the branch, so not compared: fresh", "so not compared: retired", "rounded to 1"]:
        assert words in comment
    assert warehouse.password not in outcome.stdout + comment + suite
    assert not list(tieout.folder.rglob("history.db"))
    again = tieout.run(
        "run", "target/tieout.yaml", env=environment(DBT_PRODUCTION=warehouse.url, DBT_BRANCH=warehouse.url)
    )
    assert "1 passed, 3 failed" in again.stdout


def test_a_branch_that_changes_no_model_passes_and_says_so(dbt):
    branch = manifest("production")
    branch["nodes"]["model.shop.orders"]["unrendered_config"]["tags"] = ["nightly"]
    outcome = dbt("--markdown", "-", branch=branch, SHOP_PORT="")
    assert (outcome.returncode, "affects no model" in outcome.stdout) == (0, True)


@pytest.mark.parametrize(("unique_key", "key"), [("id, gross", ["id", "gross"]), (['"id"'], ["id"]), ("id || 'x'", [])])
def test_the_forms_of_a_unique_key(dbt, unique_key, key):
    branch = manifest("branch")
    branch["nodes"]["model.shop.invoices"]["config"]["unique_key"] = unique_key
    assert results_of(dbt("--json", "-", "--select", "invoices", branch=branch))["invoices"]["diff"]["key"] == key


def test_a_projects_text_is_never_a_variable(dbt):
    branch = manifest("branch")
    branch["nodes"]["model.shop.invoices"]["config"]["meta"]["tieout"]["description"] = "{{ DBT_BRANCH }}"
    assert results_of(dbt("--json", "-", branch=branch))["invoices"]["description"] == "{{ DBT_BRANCH }}"


def test_a_uri_takes_the_place_of_the_profile(tieout, dbt, warehouse):
    (tieout.folder / "profiles.yml").unlink()
    assert_refused(dbt("--profiles-dir", "."), "profiles.yml", "--profiles-dir")
    assert dbt("--uri", warehouse.url, "--select", "order_counts").returncode == 0


def test_what_is_wrong_is_named(tieout, dbt):
    assert_refused(dbt(SHOP_PORT=""), "profiles.yml:7", "SHOP_PORT")
    assert_refused(dbt("--state-target", "produktion"), 'did you mean "production"')
    assert_refused(dbt("--target-path", "absent"), "absent/manifest.json", "dbt build")
    assert_refused(dbt("--target-path", "prod"), "the branch's own manifest")
    assert_refused(dbt(branch={"results": []}), "not a whole manifest")
    assert_refused(
        dbt(branch=json.loads(json.dumps(manifest("branch")).replace("dbt_branch", "dbt_production"))), "itself"
    )
    profile = (tieout.folder / "profiles.yml").read_text()
    tieout.write("profiles.yml", profile.replace("type: postgres", "type: athena"))
    assert_refused(dbt(), "athena", "--uri")
