"""--junit is well-formed XML that fails exactly when the diff does."""

from xml.etree import ElementTree

import pytest

from harness.binary import Tieout
from insight.tables import write_csv, write_parquet


def junit(tieout: Tieout, *arguments: str) -> dict[str, str | None]:
    """Returns each test case's failure message, after checking that the totals and the exit status agree."""
    outcome = tieout.run("diff", *arguments, "--junit", "o.xml")
    root = ElementTree.parse(tieout.folder / "o.xml").getroot()
    cases = list(root.iter("testcase"))
    failures = len(list(root.iter("failure")))
    for totals in (root, *root.iter("testsuite")):
        assert (totals.get("tests"), totals.get("failures")) == (str(len(cases)), str(failures))
    assert all(failure.text for failure in root.iter("failure")), "GitLab shows only the body"
    assert outcome.returncode == (1 if failures else 0), outcome.stderr
    return {
        case.attrib["name"]: next((each.attrib["message"] for each in case.iter("failure")), None) for case in cases
    }


@pytest.mark.parametrize(
    ("line", "failing"),
    [
        ("l.csv l.csv -k id", []),
        ("l.csv r.csv -k id", ["rows", "column price"]),
        ("l.csv r.csv", ["rows"]),
        ("l.csv r.csv --by-position", ["rows", "column price"]),
        ("l.csv r.csv -k id --allow 1", ["rows", "column price"]),
        ("l.csv r.csv -k id --allow 2", []),
        ("l.csv r.csv -k id --only added", []),
        ("l.csv r.csv -k id --only removed", ["rows"]),
        ("l.csv r.csv -k id --only changed --tolerance 0.01", []),
        ("l.csv narrow.csv -k id --allow 100%", ["schema"]),
        ("int.parquet double.parquet -k id", []),
        ("int.parquet double.parquet -k id --strict-types", ["schema"]),
    ],
)
def test_what_fails(tieout: Tieout, line: str, failing: list[str]) -> None:
    tieout.write("l.csv", "id,name,price\n1,ann,1.256\n2,bob,2\n")
    tieout.write("r.csv", "id,name,price\n1,ann,1.26\n")
    tieout.write("narrow.csv", "id,name\n1,ann\n2,bob\n")
    write_parquet(tieout, "int.parquet", {"id": [1], "v": [1]})
    write_parquet(tieout, "double.parquet", {"id": [1], "v": [1.0]})
    assert [name for name, message in junit(tieout, *line.split()).items() if message is not None] == failing


def test_messages_give_counts_and_causes(tieout: Tieout) -> None:
    name = '<a href="x">&amp;\''
    write_csv(tieout, "l.csv", ["id", name, "same"], [(1, "1.256", 0), (2, "2", 0)])
    write_csv(tieout, "r.csv", ["id", name, "same"], [(1, "1.26", 0)])
    setting = "'" + name.replace("'", r"'\''") + "=0.005'"
    assert junit(tieout, "l.csv", "r.csv", "-k", "id") == {
        "schema": None,
        "rows": "1 changed, 1 removed, 0 added",
        f"column {name}": f"1 cell changed; rounded to 2 places; try --tolerance {setting}",
        "column same": None,
    }


@pytest.mark.parametrize(
    "text", [b"]]></failure>", b"\x01\x1b[31m\x0b", b"\xef\xbf\xbe\xef\xbf\xbf", b"\xff\xed\xa0\x80"]
)
def test_any_bytes_leave_it_well_formed(tieout: Tieout, text: bytes) -> None:
    for name, word in (("l.csv", b"old"), ("r.csv", b"new")):
        (tieout.folder / name).write_bytes(b"id,v%s\n1,%s%s\n" % (text, word, text))
    assert junit(tieout, "l.csv", "r.csv", "-k", "id")["rows"] == "1 changed, 0 removed, 0 added"
