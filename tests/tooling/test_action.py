"""The GitHub Action's step and the GitLab job, run as their services would run them."""

import io
import subprocess
import tarfile

import pytest
import yaml

from harness.binary import BINARY, ROOT, environment
from harness.suites import write_suite

FAILING = {"type": "row_count", "dataset": "a", "condition": "eq", "threshold": 5}


@pytest.fixture(autouse=True)
def _suite(tieout):
    tieout.write("a.csv", "id\n1\n")
    write_suite(tieout, FAILING, FAILING | {"threshold": 1, "name": "one row"})


def run_action(tieout, **inputs):
    launcher = f'#!/bin/sh\nexec "{BINARY}" "$@"\n'.encode()
    with tarfile.open(tieout.folder / "t.tar.gz", "w:gz") as archive:
        entry = tarfile.TarInfo("tieout/bin/tieout")
        entry.size, entry.mode = len(launcher), 0o755
        archive.addfile(entry, io.BytesIO(launcher))
    (step,) = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    runner = {
        "GITHUB_ACTION_PATH": str(ROOT),
        "RUNNER_TEMP": ".",
        "GITHUB_STEP_SUMMARY": "summary",
        "GITHUB_OUTPUT": "out",
    }
    variables = environment(**dict.fromkeys(step["env"], "") | runner | {"TARBALL": "t.tar.gz"} | inputs)
    outcome = subprocess.run(["bash", "-c", step["run"]], cwd=tieout.folder, env=variables, check=False)
    assert f"status={outcome.returncode}\n" in (tieout.folder / "out").read_text()
    return outcome.returncode, (tieout.folder / "summary").read_text()


@pytest.mark.parametrize(
    ("inputs", "status", "verdict"),
    [
        ({"SUITE": "s.yaml"}, 1, "FAILED"),
        ({"SUITE": "s.yaml", "ARGUMENTS": "--select=one row\n--no-store\n"}, 0, "PASSED"),
        ({"SUITE": "absent.yaml"}, 2, "could not run"),
    ],
)
def test_the_action_publishes_a_summary_however_the_run_ends(tieout, inputs, status, verdict):
    found, summary = run_action(tieout, **inputs)
    assert (found, verdict in summary) == (status, True)


def test_the_gitlab_job_leaves_its_artifacts(tieout):
    job = yaml.safe_load((ROOT / "examples/gitlab-ci.yml").read_text())["tieout"]
    (tieout.folder / "s.yaml").rename(tieout.folder / "checks.yaml")
    assert tieout.run(*job["script"][0].split()[1:]).returncode == 1
    for path in [*job["artifacts"]["paths"], job["artifacts"]["reports"]["junit"], *job["cache"]["paths"]]:
        assert (tieout.folder / path).exists()
