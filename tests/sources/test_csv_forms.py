"""One small table, saved in the ways that people save it."""

import bz2
import csv
import gzip
import io
import json
import random
import shlex
import zipfile
from datetime import datetime, timedelta
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness.binary import assert_refused
from harness.report import notes_of

HEADER = ["id", "name", "amount", "joined", "seen"]
ROWS = [
    [1, "Zoë, M.", Decimal("1250.50"), datetime(2024, 3, 15), datetime(2024, 3, 15, 14, 5, 9)],
    [2, "Ben", Decimal("-1234567.25"), datetime(2024, 11, 2), datetime(2024, 11, 2, 0, 30)],
    [3, 'José "Pepe"', Decimal("0.75"), datetime(1999, 1, 28), datetime(1999, 1, 28, 12, 0)],
]


def saved(number=str, date="%Y-%m-%d", time="%Y-%m-%d %H:%M:%S", header=HEADER, **dialect):
    text = io.StringIO()
    rows = [[key, name, number(amount), day.strftime(date), at.strftime(time)] for key, name, amount, day, at in ROWS]
    csv.writer(text, **({"lineterminator": "\n"} | dialect)).writerows([header, *rows] if header else rows)
    return text.getvalue()


def grouped(thousands, mark="."):
    return lambda number: f"{number:,}".translate({ord(","): thousands, ord("."): mark})


def packed(codec, data):
    return pa.compress(data, codec, asbytes=True)


def zipped(text):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        files.writestr("export/t.csv", text)
        files.writestr("__MACOSX/export/._t.csv", "")
    return archive.getvalue()


CLEAN = saved()
FORMS = {
    "utf-16 with a mark": (CLEAN.encode("utf-16"), "encoding_detected"),
    "utf-16 big-endian without": (CLEAN.encode("utf-16-be"), "encoding_detected"),
    "utf-32": (CLEAN.encode("utf-32"), "encoding_detected"),
    "windows-1252": (CLEAN.encode("cp1252"), "encoding_detected"),
    "gzip": (gzip.compress(CLEAN.encode()), None),
    "gzip in two members": (gzip.compress(CLEAN[:50].encode()) + gzip.compress(CLEAN[50:].encode()), None),
    "gzip of utf-16": (gzip.compress(CLEAN.encode("utf-16")), "encoding_detected"),
    "zip": (zipped(CLEAN), None),
    "bzip2": (bz2.compress(CLEAN.encode()), None),
    "zstd": (packed("zstd", CLEAN.encode()), None),
    "lz4": (packed("lz4", CLEAN.encode()), None),
    "old Mac line ends": (saved(lineterminator="\r"), None),
    "a quoted separator line": ('"sep=;"\r\n' + saved(delimiter=";"), "separator_detected"),
    "a bare title": ("Customers\n" + CLEAN, "title_rows_skipped"),
    "a title with a comma": ("Customers, March\n\n" + saved(delimiter=";"), "title_rows_skipped"),
    "labels above": ("Report,Customers,,,\nAs of,2024-03-15,,,\n,,,,\n" + CLEAN, "title_rows_skipped"),
    "comments above": ("# by a, b, and c\n# v2\n" + CLEAN, "title_rows_skipped"),
    "spaces before quotes": (saved(delimiter="\1", quoting=csv.QUOTE_ALL).replace("\1", ", "), "spaces_trimmed"),
    "two empty last columns": (saved(lineterminator=",,\n"), "empty_columns_skipped"),
    "an empty first column": ("".join("," + line for line in CLEAN.splitlines(True)), "empty_columns_skipped"),
    "German": (saved(grouped(".", ","), "%d.%m.%Y", "%d.%m.%Y %H:%M:%S", delimiter=";"), "number_format_detected"),
    "French": (saved(grouped("\u202f", ","), "%d/%m/%Y", delimiter=";"), "number_format_detected"),
    "Swiss": (saved(grouped("'")), "number_format_detected"),
    "Indian": (saved(lambda n: f"{n:,}".replace("1,234", "12,34")), "number_format_detected"),
    "accountants' brackets": (saved(lambda n: f"({-n:,})" if n < 0 else f"{n:,}"), "number_format_detected"),
    "a trailing minus": (saved(lambda n: f"{-n}-" if n < 0 else str(n)), "number_format_detected"),
    "American": (saved(date="%-m/%-d/%y", time="%-m/%-d/%Y %-I:%M:%S %p"), "date_format_detected"),
    "month names": (saved(date="%B %-d, %Y", time="%a, %d %b %Y %H:%M:%S GMT"), "date_format_detected"),
    "Oracle": (saved(date="%d-%^b-%y"), "date_format_detected"),
    "year first": (saved(date="%Y/%-m/%-d", time="%Y.%m.%d %H:%M:%S.000"), "date_format_detected"),
}


def diff(tieout, left, right, flags="", tuning=""):
    for name, content in (("l.csv", left), ("r.csv", right)):
        (tieout.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return tieout.run("diff", "l.csv", "r.csv", "-k", "id", "--json", "-", *shlex.split(flags), tuning=tuning)


def result_of(*arguments, **options):
    outcome = diff(*arguments, **options)
    assert outcome.returncode in (0, 1), outcome.stderr
    return json.loads(outcome.stdout)


@pytest.mark.parametrize("form", FORMS)
def test_a_form_equals_the_clean_file_and_its_parquet_and_shows_a_change(tieout, form):
    content, code = FORMS[form]
    result = result_of(tieout, CLEAN, content)
    assert (result["equal"], result["rows"]["equal"]) == (True, 3)
    assert code is None or "(--right-" in notes_of(result)[code]
    pq.write_table(pa.table(list(map(list, zip(*ROWS, strict=True))), HEADER), tieout.folder / "t.parquet")
    assert tieout.run("diff", "t.parquet", "r.csv", "--verify").returncode == 0
    changed = CLEAN.replace("1250.50", "1250.51").replace("2024-11-02,", "2024-02-11,").replace("14:05", "02:05")
    columns = result_of(tieout, changed, content)["columns"]
    assert [columns[name]["changed"] for name in HEADER[1:]] == [0, 1, 1, 1]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Съешь ещё этих мягких французских булок да выпей чаю"),
        ("shift_jis", "東京都の天気は晴れです。明日は雨が降るでしょう"),
        ("gb18030", "今天北京的天气很好我们一起去公园散步"),
        ("cp1250", "Příliš žluťoučký kůň úpěl ďábelské ódy a šťastně řekl že už ještě přijde"),
    ],
)
def test_a_legacy_code_page_is_detected_or_named(tieout, encoding, text):
    table = "id,text\n" + "".join(f"{row},{text}\n" for row in range(5))
    assert result_of(tieout, table, table.encode(encoding))["equal"]
    assert result_of(tieout, table, table.encode(encoding), f"--right-encoding {encoding}")["notes"] == []


@pytest.mark.parametrize("split_size", [7, 16, 100])
def test_a_small_copy_may_end_in_a_row_that_spans_splits(tieout, split_size):
    unended = gzip.compress(CLEAN.rstrip().encode())
    assert result_of(tieout, unended, CLEAN, tuning=f"split_size={split_size}")["rows"]["equal"] == len(ROWS)


@pytest.mark.parametrize("flags", ["", "--verify"])
@pytest.mark.parametrize("filler_rows", [0, 12_000])
def test_a_stray_byte_in_utf8_equals_only_itself(tieout, filler_rows, flags):
    table = "id,name\n" + "".join(f"{row},{'x' * 100}\n" for row in range(filler_rows)) + "-1,Zoë\n-2,café\n"
    damaged = table.encode().replace("é".encode(), b"\xe9")
    result = result_of(tieout, table, damaged, flags)
    assert result["rows"]["changed"] == 1
    assert [cause["cause"] for cause in result["columns"]["name"]["causes"]] == ["encoding"]
    assert "in 1 row" in notes_of(result)["encoding_mixed"]
    assert result_of(tieout, damaged, damaged, flags)["equal"]


@pytest.mark.parametrize(
    "text",
    ["Zoë", "José Müller", "São Paulo", "señor Muñoz", "Søren Åberg", "€ 12", "£5", "crème brûlée", "Straße", "20°C"],
)
@pytest.mark.parametrize("rows", [1, 300])
def test_western_text_is_read_as_windows_1252(tieout, text, rows):
    table = "id,name\n" + "".join(f"{row},{text}\n" for row in range(rows))
    assert result_of(tieout, table, table.encode("cp1252"))["equal"]


def test_a_code_page_whose_first_accent_comes_late_is_detected(tieout):
    table = "id,name\n" + "".join(f"{row},{'x' * 100}\n" for row in range(12_000)) + "-1,Zoë\n"
    result = result_of(tieout, table, table.encode("cp1252"))
    assert result["equal"]
    assert "WINDOWS-1252" in notes_of(result)["encoding_detected"]
    assert result_of(tieout, table, table.encode("cp1252"), "--encoding utf-8")["rows"]["changed"] == 1


@pytest.mark.parametrize("flags", ["", "--verify"])
def test_a_late_code_page_also_covers_rows_that_are_utf8_by_chance(tieout, flags):
    before, between = ("".join(f"{start + row},{'x' * 100}\n" for row in range(12_000)) for start in (0, 12_000))
    # In Windows-1252, the last name is the bytes C9 94, which UTF-8 reads as one letter.
    table = f"id,name\n{before}-1,Zoë\n{between}-2,CAFÉ”\n"
    result = result_of(tieout, table, table.encode("cp1252"), flags)
    assert result["equal"]
    assert "WINDOWS-1252" in notes_of(result)["encoding_detected"]


def test_the_order_of_dates_is_looked_for_to_the_end_of_the_file(tieout):
    days = [datetime(2024, 1, 1) + timedelta(days=row // 2500) for row in range(31_000)]
    left, right = ("id,d\n" + "".join(f"{i},{d:{form}}\n" for i, d in enumerate(days)) for form in ("%F", "%d/%m/%Y"))
    assert result_of(tieout, left, right)["equal"]


def test_random_numbers_and_times_keep_their_values(tieout):
    rng = random.Random(5)
    numbers = [Decimal(rng.randrange(-(10**12), 10**12) // 10 ** rng.randrange(12)) / 100 for _ in range(500)]
    times = [datetime(1900, 1, 1) + timedelta(microseconds=rng.randrange(6 * 10**15)) for _ in numbers]
    pq.write_table(pa.table({"id": range(500), "n": numbers, "t": times}), tieout.folder / "t.parquet")
    for number, time in (
        (str, "%FT%T.%fZ"),
        (grouped(".", ","), "%d.%m.%Y %T,%f"),
        (grouped(","), "%m/%d/%Y %I:%M:%S.%f %p"),
    ):
        lines = [f"{i};{number(n)};{t:{time}}\n" for i, (n, t) in enumerate(zip(numbers, times, strict=True))]
        tieout.write("r.csv", "id;n;t\n" + "".join(lines))
        outcome = tieout.run("diff", "t.parquet", "r.csv", "-k", "id,t,n")
        assert outcome.returncode == 0, outcome.stdout


@pytest.mark.parametrize(
    ("left", "right", "flags", "equal"),
    [
        ("id;v\n1;1250\n", "id;v\n1;1.250\n", "", False),
        ("id;v\n1;1250\n", "id;v\n1;1.250\n", "--right-decimal-comma", True),
        ("id;v;w\n1;1250;2.5\n", "id;v;w\n1;1.250;2,5\n", "", True),
        ("id;v\n1;1250\n", "id;v\n1;1,250\n", "", True),
        ("id;v\n1;1.25\n", "id;v\n1;1,250\n", "--right-decimal-comma", True),
        ("id;v\n1;1.25\n2;2.5\n", "id;v\n1;1,250\n2;2,5\n", "--decimal-point", False),
        ("id;v\n1;1.250\n2;2.5\n", "id;v\n1;1.250\n2;2,5\n", "", False),
        ("id;v\n1;1250\n", "id;v\n1;1,250\n", "--type v=text", False),
        ("id;v\n1;1250\n", "id;v\n1;1,250\n", "--all-text", False),
        ("id;v\n1;12345\n2;1000\n", "id;v\n1;1,23,45\n2;1,000\n", "", False),
        ("id;v\n1;7.5\n2;1.5\n", "id;v\n1;007,5\n2;1,5\n", "", False),
        ("id,v\n1,1.2.13\n", "id,v\n1,1.02.13\n", "", False),
        ("id,v\n1,03/04/2024\n2,13/04/2024\n", "id,v\n1,03/04/2024\n2,04/13/2024\n", "", False),
        ("id,v\n1,03/04/2024\n", "id,v\n1,04/03/2024\n", "", False),
        ("id,v\n1,2024-03-04\n", "id,v\n1,20240304\n", "--right-date-format %Y%m%d", True),
        ("id,v\n1,2024-03-04 10:30\n", "id,v\n1,04/03/2024 10:30\n", "--date-format %d/%m/%Y", True),
        ("id,v,w\n1,a,2024-03-04\n", "id,v,w\n1,a,03/04/2024\n", "--ignore w", True),
        ("id,v\n1,2024-03-04\n", "id,v\n1,03/04/2024\n", "--right-set \"v=to_date(v, 'MM/dd/yyyy')\"", True),
        ("id,v\n1,2024-03-14\n", "id,v\n1,03/14/2024\n", "--right-set \"v=to_date(v, 'MM/dd/yyyy')\"", True),
        ("id,v\n1,2024-04-03\n", "id,v\n1,2024-03-04\n", "--left-date-format %Y-%d-%m", True),
        ('id,v,w\n1,1.250,"1,2"\n', 'id,v,w\n1,1250,"1,2"\n', "", False),
        ("id,v,\n\nAnn,a,x\nBob,b,y\n", "id,v,\nAnn,a,x\nBob,b,y\n", "", True),
        (CLEAN, saved(header=None), "--right-no-header", True),
        (saved(grouped("", ","), header=None, delimiter=";"), CLEAN, "--left-no-header", True),
        (CLEAN, "a,b,c,d,e\n\n" + CLEAN, "--right-skip-rows 2", True),
        (CLEAN, CLEAN + "Total,,1,,\n,,,,\n3 rows\n\n", "--right-skip-last-rows 2", True),
        ("id,v\n1,a\n", "id, v\n1, a\n", "--no-trim", False),
        ("id,v\n1,a\n2,b\n", "id,v,\n1,a,\n2,b,hidden\n", "", False),
        ("id,v\n1,a\n2,b\n", "id, v\n1, a\n2,  b\n", "", False),
    ],
)
def test_what_is_settled_and_what_overrides_it(tieout, left, right, flags, equal):
    for tuning in ("", "raw_records=on", "fingerprints=off,split_size=16"):
        assert result_of(tieout, left, right, flags, tuning=tuning)["equal"] == equal


@pytest.mark.parametrize(
    "table",
    [
        "id,name\n1,@\nk,c,x,y\nm,d,x,y\nn,d,x,y\n",
        "name,city,,\nAnn,@,,\nBob,Bern,moved,ask HR\nCy,Oslo,,\n",
        "name,city,,\n" + "Ann,@,,\n" * 30 + ",,,\nteam,lead,size,floor\nA,Bob,3,1\n",
        "tags\n@\nred;blue\ngreen;blue\n",
        "genre\n@\nAction|Drama\nAction|Crime\n",
        "id,tags\n1,@\n2,a;b\n3,c;d\n4,e;f\nTotal: 4;\n",
    ],
)
def test_rows_of_data_are_not_taken_for_titles(tieout, table):
    tieout.write("l.csv", table.replace("@", "old"))
    tieout.write("r.csv", table.replace("@", "new"))
    outcome = tieout.run("diff", "l.csv", "r.csv")
    assert outcome.returncode != 0
    assert "above the header" not in outcome.stdout


def test_filters_and_tolerances_see_values_and_samples_show_what_was_written(tieout):
    german = FORMS["German"][0]
    flags = "--where \"amount > 1000 and joined >= '2024-01-01' and coalesce(amount, amount) = 1250.5\""
    assert result_of(tieout, german, german, flags)["rows"]["equal"] == 1
    other = german.replace("1.250,50", "1.250,52")
    assert result_of(tieout, german, other, "--tolerance 0.02")["equal"]
    assert result_of(tieout, german, other)["samples"][0]["right"]["amount"] == "1.250,52"


def test_text_in_a_typed_column_is_compared_as_written(tieout):
    pq.write_table(pa.table({"id": [1], "v": ["1.250,50"], "d": ["03/04/2024"]}), tieout.folder / "t.parquet")
    tieout.write("r.csv", "id;v;d\n1;1.250,50;03/04/2024\n")
    assert tieout.run("diff", "t.parquet", "r.csv").returncode == 0


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        ("1250.50", '"$1,250.50"'),
        ("2024-03-15", "45366"),
        ("2024-03-15 14:05:09", "45366.5869097222"),
        ("2024-03-15 14:05:09", "1710511509"),
        ("2024-03-15 14:05:09.5", "1710511509500"),
        ("2024-03-15", "20240315"),
        ("true", "Yes"),
    ],
)
def test_a_spelling_that_is_not_read_is_named_with_a_flag_that_works(tieout, usual, odd):
    left, right = f"id,the v\n1,{usual}\n", f"id,the v\n1,{odd}\n"
    _, flag = notes_of(result_of(tieout, left, right))["other_spelling"].split("; try ")
    assert result_of(tieout, left, right, flag)["equal"]


@pytest.mark.parametrize(
    ("right", "code"),
    [
        (CLEAN + "Grand Total,,-1233316.00,,\n", "total_row"),
        (CLEAN + ",,-1233316.00,,\n", "total_row"),
        (CLEAN.replace("seen\n", "seen\n,,EUR,,UTC\n"), "second_header"),
        (saved(quotechar="|").replace('"Pepe"', "\u201cPepe\u201d").replace("|", '"'), "other_spelling"),
    ],
)
def test_a_row_that_is_no_data_is_counted_and_named(tieout, right, code):
    result = result_of(tieout, CLEAN, right)
    assert result["rows"]["flagged"] == 1
    assert code in notes_of(result)


@pytest.mark.parametrize(
    ("right", "flags", "fragments"),
    [
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "", ["r.csv", "gzip", "cut short"]),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-8] + bytes(8), "", ["r.csv", "damaged"]),
        (packed("zstd", CLEAN.encode())[:-1], "", ["zstd", "cut short"]),
        (bz2.compress(CLEAN.encode())[:-5], "", ["bzip2", "cut short"]),
        (gzip.compress(b"", mtime=0), "", ["empty"]),
        (CLEAN.encode("utf-16")[:-1], "", ["r.csv:4", "UTF-16"]),
        (CLEAN, "--encoding klingon", ["error: --encoding klingon", "utf-8"]),
        (CLEAN, "--right-encoding klingon", ["error: --right-encoding klingon"]),
        (CLEAN, "--format cvs", ['error: --format: no format "cvs"']),
        (CLEAN, "--format xlsx", ["its real format with --left-format"]),
        (CLEAN, "--encoding ascii//IGNORE", ["no such encoding"]),
        (CLEAN, "--encoding ascii", ["l.csv:2"]),
        (CLEAN, "--date-format dd/MM/yyyy", ["%d/%m/%Y"]),
        (CLEAN, "--date-format %Q", ["%Q"]),
        (CLEAN, "--skip-rows 9", ["--left-skip-rows"]),
        (CLEAN, "--skip-last-rows 9", ["--left-skip-last-rows"]),
        (CLEAN + "3 rows\n", "", ["r.csv:5", "--right-skip-last-rows 1"]),
        ("Title\n\n" + CLEAN + "4,a\n5,b,1,,\n", "", ["r.csv:7", "2 fields"]),
        (saved(date="%m.01.%Y"), "", ["joined", "--right-date-format %m.%d.%Y"]),
        (saved(date="%m.01.%Y"), "--ignore joined --where \"joined > '2024-04-04'\"", ["joined", "--date-format"]),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "", [".xls"]),
        (b"\xfd7zXZ\0" + bytes(60), "", ["xz -dc"]),
    ],
)
def test_trouble_names_the_place_and_the_fix(tieout, right, flags, fragments):
    assert_refused(diff(tieout, CLEAN, right, flags), *fragments)
