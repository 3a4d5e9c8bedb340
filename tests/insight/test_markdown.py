"""--markdown fits a pull-request comment, and no data in it acts as markup."""

import re

import pytest

from harness.binary import Tieout
from insight.tables import write_csv

# In CommonMark, a code span goes from a run of backticks to the next run of the same length.
CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)")
MARKUP = [
    "**MARK**",
    "<b>MARK</b></details>",
    "[MARK](x)",
    "@MARK #12",
    "a|MARK|b",
    "a\\|MARK",
    "`MARK",
    "MARK`",
    "``a` MARK ```",
    "a\n\n# MARK",
    "a\rMARK",
]


def markdown(tieout: Tieout, *arguments: str) -> str:
    outcome = tieout.run("diff", *arguments, "--markdown", "-")
    assert outcome.returncode in {0, 1}, outcome.stderr
    return outcome.stdout


def cells_of(line: str) -> list[str]:
    """Splits a table row as GitHub does: at each unescaped bar, before it looks for code spans."""
    if not line.startswith("|"):
        return [line]
    return [cell.replace("\\|", "|").strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]]


def assert_tables_are_rectangular(report: str) -> None:
    for block in report.split("\n\n"):
        assert len({len(cells_of(line)) for line in block.splitlines()}) == 1, block


def test_counts_causes_groups_and_samples(tieout: Tieout) -> None:
    tieout.write("l.csv", "id,region,price\n1,EU,1.256\n2,US,2\n3,US,3\n4,US,4\n")
    tieout.write("r.csv", "id,region,price\n1,EU,1.26\n2,US,2\n3,US,3\n")
    report = markdown(tieout, "l.csv", "r.csv", "-k", "id", "--by", "region")
    rows = [cells_of(line) for line in report.splitlines()]
    assert "DIFFERENT" in rows[0][0]
    assert ["2", "1", "1", "0", "0"] in rows
    assert ["`price`", "1", "`33.3%`", "rounded to 2 places; try `--tolerance price=0.005`"] in rows
    assert ['`"US"`', "0", "1", "0", "2"] in rows
    assert ["changed", "`id=1`", "`price`: `1.256` → `1.26`"] in rows


def test_a_pass_states_its_relaxation(tieout: Tieout) -> None:
    tieout.write("l.csv", "id,price\n1,1.256\n")
    tieout.write("r.csv", "id,price\n1,1.26\n")
    report = markdown(tieout, "l.csv", "r.csv", "-k", "id", "--tolerance", "0.01")
    assert report.startswith("### ✅")
    assert "1 cell equal only by --tolerance" in report


@pytest.mark.parametrize("text", MARKUP)
def test_markup_stays_text(tieout: Tieout, text: str) -> None:
    """The text is a file name, a column name, a key, a group and a value, so it also reaches flags and notes."""
    left = text.replace("/", "") + ".csv"
    old = [(f"{text}{row}", text, text, 1) for row in (1, 2, 3, 4, 4)]
    new = [(f"{text}1", text, text + " ", 1), (f"{text}2", text, "new", 1), (f"{text}3", text, "new", 1)]
    write_csv(tieout, left, ["id", "group", text, f"old {text}"], old)
    write_csv(tieout, "r.csv", ["id", "group", text, f"new {text}"], new)
    report = markdown(tieout, left, "r.csv", "-k", "id", "--by", "group")

    assert report.count("MARK") > 15
    assert_tables_are_rectangular(report)
    prose = " ".join(CODE_SPAN.sub("", cell) for line in report.splitlines() for cell in cells_of(line))
    assert "MARK" not in prose
    assert "`" not in prose
    assert prose.count("</details>") == 1


def test_a_wide_diff_with_many_samples_fits_a_comment(tieout: Tieout) -> None:
    names = [f"column {number} with a long name {'n' * 60}" for number in range(300)]
    for name, word in (("l.csv", "old"), ("r.csv", "new")):
        header = ["id", *names, *(f"{word} {column}" for column in names[:40])]
        write_csv(tieout, name, header, [(key, *[f"{word} |{key % 12}| " * 8] * 340) for key in range(60)])
    report = markdown(tieout, "l.csv", "r.csv", "-k", "id", "--samples", "1000", "--by", names[0])
    assert len(report) < 65_536
    assert_tables_are_rectangular(report)
    listed = sum(line.startswith("| `column ") for line in report.splitlines())
    assert f"…and {300 - listed} more." in report
    assert "</details>" in report
