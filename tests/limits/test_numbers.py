"""A number such as 1e999999999 is never expanded, since subtracting from it would take a gigabyte."""

import pyarrow as pa
import pytest

from harness.binary import Tieout
from harness.suites import write_suite
from harness.workbooks import column_of, pack, parts_of
from limits.capped import changed_cells, refuses

HUGE = "1e999999999"
FORMS = {"csv": ("v\n1\n2\n3\n", "{}\n"), "jsonl": ('{"v":1}\n', '{{"v":{}}}\n')}


@pytest.mark.parametrize(
    ("left", "right", "changed"),
    [
        ("1e9999", "10e9998", {}),
        ("1e9999", "1e-9999", {"v": 1}),
        (HUGE, HUGE, {}),
        (HUGE, "10e999999998", {"v": 1}),
        (HUGE, "1", {"v": 1}),
        ("1e-999999999", "0", {"v": 1}),
        ("9" * 200_000, "9" * 199_999 + "7", {"v": 1}),
    ],
    ids=lambda value: str(value)[:12],
)
@pytest.mark.parametrize("ending", FORMS)
def test_past_an_exponent_of_9999_a_cell_is_text(
    tieout: Tieout, ending: str, left: str, right: str, changed: dict[str, int]
) -> None:
    head, row = FORMS[ending]
    for name, number in (("l", left), ("r", right)):
        tieout.write(f"{name}.{ending}", head + row.format(number))
    assert changed_cells(tieout, f"l.{ending}", f"r.{ending}", "--tolerance", "1", "--profile") == changed


@pytest.mark.parametrize(
    ("flag", "value"),
    [("--tolerance", HUGE), ("--allow", f"{HUGE}%"), ("--where", f"v < {HUGE}"), ("--where", f"v < {HUGE}BD")],
)
def test_in_a_flag_it_is_refused(tieout: Tieout, flag: str, value: str) -> None:
    tieout.write("t.csv", "v\n1\n")
    refuses(tieout, ["diff", "t.csv", "t.csv", "--by-position", flag, value], flag, HUGE)


def test_in_a_suite_it_is_refused(tieout: Tieout) -> None:
    tieout.write("t.csv", "v\n1\n")
    write_suite(tieout, {"type": "row_count", "dataset": "t", "condition": "lt", "threshold": HUGE})
    refuses(tieout, ["run", "s.yaml"], "s.yaml:", "threshold")


def test_in_a_workbook_it_is_text_too(tieout: Tieout) -> None:
    for name, number in (("l.xlsx", HUGE), ("r.xlsx", "2" + HUGE)):
        pack(tieout.folder / name, parts_of(column_of([f"<c><v>{number}</v></c>"])))
    assert changed_cells(tieout, "l.xlsx", "r.xlsx", "--tolerance", "1") == {"v": 1}


@pytest.mark.parametrize("sign", [1, -1])
def test_the_scale_of_a_decimal_may_be_9999(tieout: Tieout, sign: int) -> None:
    tieout.write("one.csv", "v\n1\n")
    for name, scale in (("within.arrow", 9999), ("beyond.arrow", 999_999_999)):
        one = pa.Array.from_buffers(pa.decimal128(10, sign * scale), 1, [None, pa.py_buffer(b"\1" + bytes(15))])
        with pa.ipc.new_file(tieout.folder / name, pa.schema([("v", one.type)])) as writer:
            writer.write(pa.record_batch({"v": one}))
    assert changed_cells(tieout, "within.arrow", "one.csv") == {"v": 1}
    refuses(tieout, ["diff", "beyond.arrow", "one.csv", "--by-position"], "beyond.arrow", '"v"', "scale")
