"""Workbooks as openpyxl and XlsxWriter save them."""

import json
from datetime import date, datetime, time, timedelta
from random import Random
from typing import Any

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from harness.binary import Tieout, assert_refused
from harness.modes import every_mode
from harness.report import changed_ids, diff, notes_of, rows_as_read, types_of

Rows = list[list[Any]]
TABLE: Rows = [["id", "name", "amount"], [1, "Zoë", 1250.5], [2, "Ben", 99.9], [3, "Al", 7]]
CSV = "id,name,amount\n1,Zoë,1250.50\n2,Ben,99.90\n3,Al,7\n"
FORMATS = {date: "dd/mm/yyyy", datetime: "yyyy-mm-dd hh:mm", time: "h:mm AM/PM", timedelta: "[h]:mm:ss"}


def book_of(rows: Rows, *, from_1904: bool = False) -> openpyxl.Workbook:
    book = openpyxl.Workbook()
    if from_1904:
        book.epoch = CALENDAR_MAC_1904
    for row in rows:
        book.active.append(row)
    return book


def save(tieout: Tieout, rows: Rows, name: str = "t.xlsx") -> None:
    book_of(rows).save(tieout.folder / name)


def save_by(writer: str, tieout: Tieout, rows: Rows) -> None:
    path = tieout.folder / "t.xlsx"
    if writer.startswith("openpyxl"):
        book = book_of(rows, from_1904="1904" in writer)
        book.iso_dates = "ISO" in writer
        book.save(path)
        return
    with xlsxwriter.Workbook(path, {"date_1904": "1904" in writer, "constant_memory": "inline" in writer}) as book:
        sheet = book.add_worksheet()
        formats = {kind: book.add_format({"num_format": code}) for kind, code in FORMATS.items()}
        for r, row in enumerate(rows):
            for c, value in enumerate(row):
                sheet.write(r, c, value, formats.get(type(value)))


def against_csv(tieout: Tieout, *flags: str, csv: str = CSV) -> dict[str, Any]:
    tieout.write("t.csv", csv)
    return diff(tieout, "t.xlsx", "t.csv", *flags)


@pytest.mark.parametrize(
    "writer", ["openpyxl", "openpyxl 1904", "openpyxl ISO", "xlsxwriter", "xlsxwriter 1904", "xlsxwriter inline"]
)
def test_every_kind_of_value_equals_its_typed_self(tieout: Tieout, writer: str) -> None:
    rng = Random(2)
    moments = [datetime(1905, 1, 1) + timedelta(milliseconds=rng.randrange(6 * 10**12)) for _ in range(300)]
    columns = {
        "id": list(range(300)),
        "text": [rng.choice([" Zoë <&> 😀 ", "two\nlines", "007", None]) for _ in moments],
        "number": [round(rng.uniform(-1000, 1000), 12) for _ in moments],
        "flag": [rng.choice([True, False, None]) for _ in moments],
        "day": [moment.date() for moment in moments],
        "moment": moments,
        "clock": [moment.time() for moment in moments],
        "length": [timedelta(milliseconds=rng.randrange(10**9)) for _ in moments],
    }
    save_by(writer, tieout, [list(columns), *map(list, zip(*columns.values(), strict=True))])
    pq.write_table(pa.table(columns), tieout.folder / "t.parquet")
    result = diff(tieout, "t.xlsx", "t.parquet", "-k", "id")
    assert (result["samples"], result["rows"]["equal"]) == ([], 300)
    assert list(types_of(result["left"]).values())[:6] == ["number", "text", "number", "boolean", "date", "timestamp"]

    nudged = {name: [values[1], *values[1:]] for name, values in columns.items() if name not in ("id", "text", "flag")}
    nudged["moment"][0] = moments[0] + timedelta(microseconds=1)
    pq.write_table(pa.table(columns | nudged), tieout.folder / "t.parquet")
    assert [sample["changed"] for sample in diff(tieout, "t.xlsx", "t.parquet", "-k", "id")["samples"]] == [
        list(nudged)
    ]


def test_times_equal_their_usual_spellings(tieout: Tieout) -> None:
    save(tieout, [["id", "at", "took"], [1, time(9, 5), timedelta(hours=26)], [2, time(9, 5), timedelta(minutes=1)]])
    csv = 'id,at,took\n1,9:05,"1 day, 2:00:00"\n2,09:05:01,0:01:00\n'
    assert [sample["changed"] for sample in against_csv(tieout, "-k", "id", csv=csv)["samples"]] == [["at"]]


@pytest.fixture
def several_sheets(tieout: Tieout) -> None:
    with xlsxwriter.Workbook(tieout.folder / "t.xlsx") as book:
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Orders!$A$2:$A$2"})
        book.add_chartsheet("Chart").set_chart(chart)
        book.add_worksheet("Blank").write_blank(0, 0, None, book.add_format({"bold": True}))
        for name in ("Secret", "Orders", "2"):
            book.add_worksheet(name).write_column(0, 0, ["sheet", name])
        book.get_worksheet_by_name("Secret").hide()


@pytest.mark.usefixtures("several_sheets")
def test_the_first_visible_sheet_with_cells_is_read(tieout: Tieout) -> None:
    result = diff(tieout, "t.xlsx", "t.xlsx")
    assert result["left"]["preview"] == [{"sheet": "Orders"}]
    assert '"Orders" and skipped 3 others: "Blank", "Secret" (hidden), "2"' in notes_of(result)["sheet_chosen"]
    assert_refused(tieout.run("diff", "t.xlsx", "t.xlsx", "-k", "id"), "t.xlsx:Orders", 'no column "id"')


@pytest.mark.usefixtures("several_sheets")
def test_a_first_sheet_without_the_columns_names_the_flag(tieout: Tieout) -> None:
    tieout.write("t.csv", "id\n1\n")
    for arguments in (["t.csv"], ["t.csv", "-k", "id"], ["t.xlsx", "-k", "id"]):
        assert_refused(tieout.run("diff", "t.xlsx", *arguments), "--sheet or --left-sheet", '"Secret" (hidden), "2"')
    assert "-sheet" not in tieout.run("diff", "t.xlsx", "t.csv", "--sheet", "2").stderr


@pytest.mark.usefixtures("several_sheets")
@pytest.mark.parametrize(("wanted", "read"), [("Secret", "Secret"), ("orders", "Orders"), ("4", "Orders"), ("2", "2")])
def test_a_sheet_is_named_or_numbered(tieout: Tieout, wanted: str, read: str) -> None:
    result = diff(tieout, "t.xlsx", "t.xlsx", "--sheet", wanted)
    assert (result["left"]["preview"], result["notes"]) == ([{"sheet": read}], [])


@pytest.mark.usefixtures("several_sheets")
@pytest.mark.parametrize(
    ("wanted", "fragment"), [("Odrers", 'mean "Orders"'), ("9", "1 to 5"), ("Chart", "a chart"), ("Blank", "no table")]
)
def test_a_wrong_sheet_is_refused(tieout: Tieout, wanted: str, fragment: str) -> None:
    assert_refused(tieout.run("diff", "t.xlsx", "t.xlsx", "--sheet", wanted), "t.xlsx", "--sheet", fragment)


def test_a_workbook_without_cells_is_refused(tieout: Tieout) -> None:
    save(tieout, [])
    assert_refused(tieout.run("diff", "t.xlsx", "t.xlsx"), "t.xlsx", "no visible sheet")


def test_a_table_as_people_lay_it_out(tieout: Tieout) -> None:
    header, *body = [[None, None, row[0], None, *row[1:]] for row in TABLE]
    book = book_of(
        [["Customer export"], [None, None, "As of", date(2024, 3, 15)], [], header, body[0], [], [], *body[1:]]
    )
    book.active.merge_cells("A1:F1")
    book.active.row_dimensions[5].hidden = True
    book.active["H20"].number_format = "0.00"
    book.save(tieout.folder / "t.xlsx")
    result = against_csv(tieout)
    assert result["equal"]
    notes = notes_of(result)
    assert "3 rows" in notes["title_rows_skipped"]
    assert "2 rows" in notes["blank_lines_skipped"]
    assert "1 column" in notes["empty_columns_skipped"]
    assert "merged_cells" not in notes


def test_merged_cells_in_the_table_are_noted(tieout: Tieout) -> None:
    book = book_of(TABLE)
    book.active.merge_cells("B2:B3")
    book.save(tieout.folder / "t.xlsx")
    result = against_csv(tieout, "-k", "id")
    assert changed_ids(result) == [2]
    assert "1 range" in notes_of(result)["merged_cells"]


def test_a_filled_column_without_a_name_gets_one(tieout: Tieout) -> None:
    rows = [[None, "a", "b", "c"], *[[None, i, i, i] for i in range(100)], ["left", 1, 1, 1, "right"]]
    save(tieout, rows)
    read = rows_as_read(tieout, "t.xlsx", tuning="batch_rows=2")
    assert [list(row.values()) for row in read[-2:]] == [
        [None, "99", "99", "99", None],
        ["left", "1", "1", "1", "right"],
    ]
    assert "column1, column5" in notes_of(diff(tieout, "t.xlsx", "t.xlsx"))["unnamed_columns"]


def test_a_blank_row_in_a_single_column_is_null(tieout: Tieout) -> None:
    save(tieout, [["v"], ["a"], [], ["b"]])
    assert rows_as_read(tieout, "t.xlsx") == [{"v": "a"}, {"v": None}, {"v": "b"}]


def test_a_header_alone_is_an_empty_table(tieout: Tieout) -> None:
    save(tieout, TABLE[:1])
    assert against_csv(tieout, "-k", "id")["rows"]["added"] == 3


def test_repeated_names_are_refused(tieout: Tieout) -> None:
    save(tieout, [["a", "a"], [1, 2]])
    assert_refused(tieout.run("diff", "t.xlsx", "t.xlsx"), "t.xlsx:Sheet", 'both named "a"')


def test_rows_are_skipped_as_asked(tieout: Tieout) -> None:
    save(tieout, [["not", "the", "header"], [], *TABLE, [], ["Total", None, "=SUM(C4:C6)"], ["Printed today"]])
    result = against_csv(tieout, "--left-skip-rows", "2", "--left-skip-last-rows", "2")
    assert result["equal"]
    assert "2 rows" in notes_of(result)["last_rows_skipped"]
    assert_refused(tieout.run("diff", "t.xlsx", "t.csv", "--left-skip-rows", "20"), "no table", "--left-skip-rows")


def test_without_a_header_columns_keep_their_places(tieout: Tieout) -> None:
    save(tieout, [[None, 1, None, "a"], [None, 2, None, "b"]])
    assert rows_as_read(tieout, "t.xlsx", "--no-header") == [
        {"column1": "1", "column2": None, "column3": "a"},
        {"column1": "2", "column2": None, "column3": "b"},
    ]


def test_null_tokens_are_for_text_cells(tieout: Tieout) -> None:
    save(tieout, [["v"], ["#N/A"], ["#DIV/0!"], ["0"], [0]])
    read = rows_as_read(tieout, "t.xlsx", "--null", "#N/A", "--null", "0")
    assert [row["v"] for row in read] == [None, "#DIV/0!", None, "0"]


@pytest.mark.parametrize("flags", [[], ["--left-decimal-comma"]])
def test_a_number_cell_is_never_read_with_a_decimal_comma(tieout: Tieout, flags: list[str]) -> None:
    values = [1.234, -12.345, 1.234e25, 1234, "2,5", "1.234,5", "1.234"]
    save(tieout, [["id", "mixed", "numbers"], *[[i, value, 1.234] for i, value in enumerate(values)]])
    meant = ["1.234", "-12.345", "1.234e25", "1234", "2.5", "1234.5", "1234"]
    csv = "id,mixed,numbers\n" + "".join(f"{i},{value},1.234\n" for i, value in enumerate(meant))
    assert against_csv(tieout, "-k", "id", *flags, csv=csv)["samples"] == []


def test_a_date_format_is_for_text_cells(tieout: Tieout) -> None:
    save(tieout, [["id", "on"], [1, date(2024, 3, 4)], [2, "2024-03-04"], [3, "2024-25-12"]])
    meant = {"id": [1, 2, 3], "on": [date(2024, 3, 4), date(2024, 4, 3), date(2024, 12, 25)]}
    pq.write_table(pa.table(meant), tieout.folder / "t.parquet")
    assert diff(tieout, "t.xlsx", "t.parquet", "-k", "id", "--left-date-format", "%Y-%d-%m")["rows"]["equal"] == 3


def test_a_formula_gives_its_stored_value(tieout: Tieout) -> None:
    with xlsxwriter.Workbook(tieout.folder / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "v")
        for row, value in enumerate([2.5, "text", True, "#REF!"], 1):
            sheet.write_formula(row, 0, "=Z1", None, value)
    assert [row["v"] for row in rows_as_read(tieout, "t.xlsx")] == ["2.5", "text", "true", "#REF!"]
    assert "4 formulas" in notes_of(diff(tieout, "t.xlsx", "t.xlsx"))["formulas_not_calculated"]


def test_a_formula_without_a_value_is_refused(tieout: Tieout) -> None:
    save(tieout, [*TABLE, [4, "Di", "=1+1"]])
    assert_refused(tieout.run("diff", "t.xlsx", "t.xlsx"), "t.xlsx:Sheet!C5", "never calculated")


def test_every_mode_gives_one_answer(tieout: Tieout) -> None:
    rows = [[i, f"name {i}", i / 8] for i in range(80)]
    save(tieout, [TABLE[0], *rows], "l.xlsx")
    save_by("xlsxwriter", tieout, [TABLE[0], *rows[:1:-1], [1, "other", 0.125]])
    arguments = ["diff", "l.xlsx", "t.xlsx", "-k", "id", "--json", "-"]
    answers = {mode.run(tieout, arguments).stdout for mode in every_mode(large=False, has_csv=False, has_parquet=False)}
    assert len(answers) == 1
    counts = json.loads(answers.pop())["rows"]
    assert (counts["equal"], counts["changed"], counts["removed"]) == (78, 1, 1)
