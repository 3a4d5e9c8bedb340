"""A flag that tieout suggests, pasted into a shell, does what it was suggested for."""

import shlex
from datetime import UTC, date, datetime, time
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pytest

from harness.binary import Tieout
from insight.tables import diff, write_csv, write_parquet

NOON = datetime(2024, 1, 1, 12, 17, 3)
# A list of str is a CSV column, and an Arrow array a Parquet one.
Cells = list[str] | pa.Array

EXPLAINED: dict[str, tuple[str, Cells, Cells]] = {
    "empty text": ("null_vs_empty", pa.array(["", None]), pa.array([None, ""])),
    "empty bytes": ("null_vs_empty", pa.array([b"", None]), pa.array([None, b""])),
    "padding": ("whitespace", ["a b", "c"], ["a  b", "c "]),
    "padded digits": ("whitespace", pa.array(["12 ", "3 "]), pa.array(["12", "3"])),
    "case": ("case", ["Straße", "a"], ["STRASSE", "A"]),
    "case in a list": ("case", pa.array([["a"]]), pa.array([["A"]])),
    "unicode form": ("unicode_form", ["caf\u00e9"], ["cafe\u0301"]),
    "zeros": ("leading_zeros", ["007", "0120"], ["7", "120"]),
    "zeros against integers": ("leading_zeros", ["007", "-01"], pa.array([7, -1])),
    "double noise": ("float_noise", pa.array([0.3, 1e300]), pa.array([0.1 + 0.2, 1.0000000000000002e300])),
    "float noise": ("float_noise", pa.array([0.1], pa.float32()), pa.array([0.10000000149011612])),
    "rounding": ("rounding", ["1.256", "7.995", "-0.004"], ["1.26", "8.00", "0.00"]),
    "rounding of doubles": ("rounding", pa.array([2.675, 1.005]), pa.array([2.68, 1.01])),
    "rounding in a struct": ("rounding", pa.array([{"a": 1.25}]), pa.array([{"a": 1.3}])),
    "cut digits": ("truncation", ["1.259", "-3.999"], ["1.25", "-3.99"]),
    "cut text": ("truncation", ["Zoë Müller", "Alexandria"], ["Zoë M", "Alexa"]),
    "sign": ("sign", ["5", "-1.25"], ["-5", "1.25"]),
    "sign of doubles": ("sign", pa.array([0.1, float("inf")]), pa.array([-0.1, float("-inf")])),
    "larger": ("scale", ["12.34", "0.07"], ["1234", "7"]),
    "smaller": ("scale", pa.array([1234, 7]), pa.array([Decimal("12.34"), Decimal("0.07")])),
    "larger doubles": ("scale", pa.array([1.1, 0.07]), pa.array([110.0, 7.0])),
    "larger than int32": ("scale", pa.array([1_700_000_000], pa.int32()), pa.array([1_700_000_000_000])),
    "nanoseconds": ("time_precision", ["2024-01-01 10:00:00.123456001"], ["2024-01-01 10:00:00.123456"]),
    "microseconds": ("time_precision", pa.array([NOON.replace(microsecond=999_999)]), pa.array([NOON])),
    "seconds": ("time_precision", pa.array([time(10, 17, 59)]), pa.array([time(10, 17)])),
    "time of day": ("time_precision", pa.array([NOON]), pa.array([date(2024, 1, 1)])),
    "east": ("time_shift", ["2024-01-01 10:17:03"], ["2024-01-01 15:47:03"]),
    "west": ("time_shift", pa.array([NOON]), pa.array([NOON.replace(hour=8, minute=47)])),
    "zone on the right": ("time_shift", ["2024-01-01 10:17:03"], pa.array([NOON.replace(tzinfo=UTC)])),
    "zone in the right text": ("time_shift", ["2024-01-01 10:17:03"], ["2024-01-01 12:17:03Z"]),
    "zone in the left text": ("time_shift", ["2024-01-01 10:17:03Z"], pa.array([NOON])),
}


def write_sides(tieout: Tieout, left: Cells, right: Cells, column: str = "v") -> list[str]:
    """Writes both sides, and returns the arguments that diff them."""
    names = []
    for stem, cells in (("l", left), ("r", right)):
        names.append(f"{stem}.csv" if isinstance(cells, list) else f"{stem}.parquet")
        if isinstance(cells, list):
            write_csv(tieout, names[-1], ["id", column], enumerate(cells))
        else:
            write_parquet(tieout, names[-1], {"id": range(len(cells)), column: cells})
    return [*names, "-k", "id"]


def only_cause(tieout: Tieout, arguments: list[str], column: str = "v") -> dict[str, Any]:
    [cause] = diff(tieout, *arguments)["columns"][column]["causes"]
    return cause


@pytest.mark.parametrize("name", EXPLAINED)
def test_the_flag_absorbs_its_cells(tieout: Tieout, name: str) -> None:
    expected, left, right = EXPLAINED[name]
    arguments = write_sides(tieout, left, right)
    cause = only_cause(tieout, arguments)
    assert (cause["cause"], cause["cells"]) == (expected, len(left))
    assert diff(tieout, *arguments, *shlex.split(cause["flag"]))["rows"]["equal"] == len(left), cause["flag"]


@pytest.mark.parametrize("column", ["Unit Price", "it's", "a,b", "a=b", "a`b", '$HOME "x"', "größe", "2nd", "case"])
@pytest.mark.parametrize("name", ["padding", "rounding", "larger", "cut text"])
def test_any_column_name_survives_the_shell(tieout: Tieout, name: str, column: str) -> None:
    _, left, right = EXPLAINED[name]
    arguments = write_sides(tieout, left, right, column)
    flag = only_cause(tieout, arguments, column)["flag"]
    assert diff(tieout, *arguments, *shlex.split(flag))["equal"], flag


@pytest.mark.parametrize(
    ("left", "right"),
    [
        pytest.param(["007", "1.2"], ["7", "1.4"], id="zeros beside fractions"),
        pytest.param(["007", "A12"], ["7", "B12"], id="zeros beside codes"),
        pytest.param(["Alexandria", "Bob", "Carla"], ["Alexa", "Bo", "Carlo"], id="texts cut at two lengths"),
        pytest.param(["2024-01-01 10:17:03Z"], pa.array([NOON.replace(tzinfo=UTC)]), id="zones on both sides"),
    ],
)
def test_a_flag_is_left_out_unless_it_helps_and_hides_nothing(tieout: Tieout, left: Cells, right: Cells) -> None:
    arguments = write_sides(tieout, left, right)
    cause = only_cause(tieout, arguments)
    unexplained = len(left) - cause["cells"]
    changed = diff(tieout, *arguments, *shlex.split(cause["flag"] or ""))["rows"]["changed"]
    assert changed in (range(unexplained, len(left)) if cause["flag"] else [len(left)]), cause["flag"]


@pytest.mark.parametrize("name", ["order_id", "order no", "it's, an id"])
def test_the_suggested_key_pairs_the_rows(tieout: Tieout, name: str) -> None:
    write_csv(tieout, "l.csv", [name, "v"], [(1, "a"), (2, "a")])
    write_csv(tieout, "r.csv", [name, "v"], [(1, "a"), (2, "b")])
    [note] = diff(tieout, "l.csv", "r.csv")["notes"]
    result = diff(tieout, "l.csv", "r.csv", *shlex.split(note["message"][note["message"].index("--key") :]))
    assert (result["key"], result["rows"]["changed"]) == ([name], 1)


@pytest.mark.parametrize("name", ["total", "Ann's total", "a=b"])
def test_the_suggested_rename_pairs_the_columns(tieout: Tieout, name: str) -> None:
    write_csv(tieout, "l.csv", ["id", name], [(1, 15), (2, 27)])
    write_csv(tieout, "r.csv", ["id", "amount"], [(1, 15), (2, 27)])
    [note] = diff(tieout, "l.csv", "r.csv")["notes"]
    assert diff(tieout, "l.csv", "r.csv", *shlex.split(note["message"][note["message"].index("--rename") :]))["equal"]


# In each pair the last row holds a real error, which a careless conversion would hide.
SPELLED_OTHERWISE: dict[str, tuple[Cells, Cells]] = {
    "a currency": (pa.array([1250.5, -99.9, 5.0]), ["$1,250.50", "($99.90)", "($5.00)"]),
    "a currency against text": (["12.5", "1250", "7"], ["12.50 EUR", "1,250.00 EUR", "7.00 USD"]),
    "yes and no": (pa.array([True, False, False]), ["Y", "N", "?"]),
    "yes and no against text": (["True", "False", "False"], ["yes", "no", "maybe"]),
    "a word for NULL": (pa.array(["a", None, None]), ["a", "NA", "na"]),
    "JSON": (['{"a":1,"b":2}', "[1]", "[1,2]"], ['{"b": 2, "a": 1}', "[1]", "[2,1]"]),
    "hexadecimal": (pa.array([b"AB", b"\0\x10", b"c"]), ["4142", "0010", "64"]),
    "Base64": (pa.array([b"AB", b"\0\xff", b"c"]), ["QUI=", "AP8=", "ZA=="]),
    "bare dates": (pa.array([date(2024, 3, day) for day in (1, 2, 3)]), ["20240301", "20240302", "20240304"]),
    "epoch seconds": (pa.array([NOON] * 3), ["1704111423", "1704111423", "1704111424"]),
}


@pytest.mark.parametrize("name", SPELLED_OTHERWISE)
def test_the_suggested_conversion_leaves_the_real_error(tieout: Tieout, name: str) -> None:
    arguments = write_sides(tieout, *SPELLED_OTHERWISE[name])
    [hint] = (note["message"] for note in diff(tieout, *arguments)["notes"] if note["code"] == "other_spelling")
    result = diff(tieout, *arguments, *shlex.split(hint.partition("; try ")[2]))
    assert [sample["key"]["id"] for sample in result["samples"]] == ["2"], hint


def test_advice_on_a_late_footer_names_its_side(tieout: Tieout) -> None:
    rows = "".join(f"{n},a\n" for n in range(100_000))
    tieout.write("l.csv", f"id,v\n{rows}100000,a\n")
    tieout.write("r.csv", f"id,v\n{rows}(100000 rows)\n")
    assert "pass --right-skip-last-rows 1" in tieout.run("diff", "l.csv", "r.csv", "-k", "id").stderr
    assert diff(tieout, "l.csv", "r.csv", "-k", "id", "--right-skip-last-rows", "1")["rows"]["removed"] == 1
