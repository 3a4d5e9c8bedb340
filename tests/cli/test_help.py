import re

import pytest

from harness.binary import Tieout
from harness.modes import simd_kernels

DIFF_FLAGS = """
    --key --distinct --by-position --duplicates --columns --ignore --passthrough --rename --tolerance
    --ignore-whitespace --ignore-case --ignore-unicode-form --only --strict-types --type --samples --verify --json
    --threads --memory-limit --temp-dir --stats
"""


@pytest.mark.parametrize("line", ["--help", "-h", "diff --help"])
def test_help_shows_an_example(tieout: Tieout, line: str) -> None:
    outcome = tieout.run(*line.split())
    assert (outcome.returncode, outcome.stderr) == (0, "")
    assert re.search(r"tieout diff \S+\.(csv|parquet) ", outcome.stdout)


@pytest.mark.parametrize("command", ["diff", "assert", "init", "run", "dbt", "history", "serve"])
def test_a_command_shows_only_its_own_examples_whose_flags_it_has(tieout: Tieout, command: str) -> None:
    flags, examples = tieout.run(command, "--help").stdout.split("Examples:")
    assert set(re.findall(r"^  tieout (\w+)", examples, re.MULTILINE)) == {command}
    assert set(re.findall(r"--[a-z-]+", examples)) <= set(re.findall(r"--[a-z-]+", flags))


def test_help_lists_every_flag(tieout: Tieout) -> None:
    listed = set(re.findall(r"--[a-z-]+", tieout.run("diff", "--help").stdout))
    assert set(DIFF_FLAGS.split()) - listed == set()


def test_version(tieout: Tieout) -> None:
    outcome = tieout.run("--version")
    assert outcome.returncode == 0
    assert re.match(r"tieout \d+\.\d+\.\d+", outcome.stdout)
    assert simd_kernels()[-1] == "scalar"


def test_runs_with_no_environment(tieout: Tieout) -> None:
    tieout.write("a.csv", "id,at\n1,2030-01-01 10:00:00\n")
    outcome = tieout.run("diff", "a.csv", "a.csv", "-k", "id", env={})
    assert outcome.returncode == 0, outcome.stderr
