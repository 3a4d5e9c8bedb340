"""--allow lets a diff pass with up to a given number of flagged rows, and hides none of them."""

import pytest

from harness.binary import Tieout, assert_refused
from insight.tables import diff, write_csv


@pytest.fixture(autouse=True)
def files(tieout: Tieout) -> None:
    """Writes two tables. Of the 1,000 rows in the larger one, 4 are changed and 3 have no partner."""
    write_csv(tieout, "small.csv", ["id", "v"], [(key, 0) for key in range(997)])
    write_csv(tieout, "large.csv", ["id", "v"], [(key, int(key < 4)) for key in range(1000)])


@pytest.mark.parametrize("sides", ["small.csv large.csv", "large.csv small.csv"])
@pytest.mark.parametrize(
    ("allowance", "rows"),
    [("0", 0), ("6", 6), ("7", 7), ("5000", 5000), ("0%", 0), ("0.69999%", 6), ("0.7%", 7), ("100%", 1000)],
)
def test_the_boundary_is_exact_and_included(tieout: Tieout, sides: str, allowance: str, rows: int) -> None:
    result = diff(tieout, *sides.split(), "-k", "id", "--allow", allowance)
    assert (result["allowed"], result["equal"]) == (rows, rows >= 7)
    assert result["rows"]["flagged"] == len(result["samples"]) == 7


@pytest.mark.parametrize(("allowance", "passes"), [("2", False), ("3", True)])
def test_only_flagged_rows_count(tieout: Tieout, allowance: str, passes: bool) -> None:
    result = diff(tieout, "small.csv", "large.csv", "-k", "id", "--only", "added", "--allow", allowance)
    assert result["equal"] == passes


def test_a_missing_column_is_never_allowed(tieout: Tieout) -> None:
    write_csv(tieout, "narrow.csv", ["id"], [(key,) for key in range(997)])
    assert not diff(tieout, "small.csv", "narrow.csv", "-k", "id", "--allow", "100%")["equal"]


def test_the_report_does_not_call_allowed_tables_the_same(tieout: Tieout) -> None:
    report = tieout.run("diff", "small.csv", "large.csv", "-k", "id", "--allow", "1%").stdout
    assert report.startswith("PASSED")
    assert "--allow lets 10 rows pass; 7 flagged" in report


@pytest.mark.parametrize("allowance", ["-1", "1.5", "101%", "-1%", "%", "few", "nan%"])
def test_nonsense_is_refused(tieout: Tieout, allowance: str) -> None:
    assert_refused(tieout.run("diff", "small.csv", "large.csv", f"--allow={allowance}"), "--allow", allowance)
