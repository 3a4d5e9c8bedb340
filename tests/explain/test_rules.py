"""Each kind of rule is found, is as tight as its cause, and leaves the real errors."""

import shlex
import subprocess
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import pyarrow as pa
import pytest

from explain.explained import causes_of, explain, remaining_keys
from harness.binary import BINARY, PATIENCE_SECONDS, Tieout, environment
from insight.tables import diff, write_csv, write_parquet

IDS = range(200)
NOTHING = {"changed": 0, "added": 0, "removed": 0}


def write_pair(tieout: Tieout, left: list, right: list, column: str = "v") -> list[str]:
    write_csv(tieout, "l.csv", ["id", column], enumerate(left))
    write_csv(tieout, "r.csv", ["id", column], enumerate(right))
    return ["l.csv", "r.csv", "-k", "id"]


def local(moment: datetime, zone: str) -> datetime:
    return moment.replace(tzinfo=UTC).astimezone(ZoneInfo(zone)).replace(tzinfo=None)


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/Chicago", "Australia/Adelaide"])
def test_a_shift_that_follows_daylight_saving_names_its_zone(tieout: Tieout, zone: str) -> None:
    times = [datetime(2024, 1, 1, 12, 7) + timedelta(days=2 * row) for row in IDS]
    shifted = [local(time, zone) for time in times]
    shifted[9] += timedelta(seconds=1)
    explanation = explain(tieout, *write_pair(tieout, times, shifted))
    assert explanation["flags"] == ["--right-timezone", zone]
    assert remaining_keys(explanation) == ["9"]


@pytest.mark.parametrize("key", [["-k", "id"], []])
def test_the_hour_that_the_clocks_repeat_is_no_error(tieout: Tieout, key: list[str]) -> None:
    times = [datetime(2024, 10, 26, 12) + timedelta(minutes=7 * row) for row in IDS]
    write_pair(tieout, times, [local(time, "Europe/Berlin") for time in times])
    assert explain(tieout, "l.csv", "r.csv", *key)["remaining"] == NOTHING


def test_a_zone_is_not_given_to_a_table_whose_other_times_agree(tieout: Tieout) -> None:
    times = [datetime(2024, 1, 1) + timedelta(minutes=17 * row) for row in IDS]
    write_csv(tieout, "l.csv", ["id", "a", "b"], zip(IDS, times, times, strict=True))
    write_csv(tieout, "r.csv", ["id", "a", "b"], [(row, times[row] - timedelta(hours=5), times[row]) for row in IDS])
    explanation = explain(tieout, "l.csv", "r.csv", "-k", "id")
    assert (causes_of(explanation), explanation["remaining"]) == ([("a", "time_shift")], NOTHING)


def test_mojibake_is_undone(tieout: Tieout) -> None:
    names = [f"Zoë “{row}” €" if row % 2 else f"Ann {row}" for row in IDS]
    garbled = ["".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in n.encode()) for n in names]
    garbled[5] = garbled[7]
    explanation = explain(tieout, *write_pair(tieout, names, garbled))
    assert (causes_of(explanation), remaining_keys(explanation)) == ([("v", "encoding")], ["5"])


def test_one_cause_hides_another(tieout: Tieout) -> None:
    prices = [Decimal(row * 7919 % 100_003) / 1000 for row in IDS]
    write_csv(tieout, "l.csv", ["id", "price", "n"], [(f"C-{row:05}", prices[row], row * 3) for row in IDS])
    write_csv(tieout, "r.csv", ["id", "cost", "n"], [(row, round(prices[row], 1), row * 3) for row in IDS])
    explanation = explain(tieout, "l.csv", "r.csv", "-k", "id")
    by_step = sorted(explanation["rules"], key=lambda rule: rule["step"])
    assert [(rule["cause"], rule["loses_information"]) for rule in by_step] == [
        ("key_spelling", False),
        ("renamed", False),
        ("rounding", True),
    ]
    assert explanation["remaining"] == NOTHING


@pytest.mark.parametrize(
    "change",
    [lambda n: -n, lambda n: n * 100, lambda n: n + 1, lambda _: None, lambda _: 0],
    ids=["sign", "scale", "offset", "nulled", "zeroed"],
)
def test_a_change_in_only_some_rows_gets_no_rule(tieout: Tieout, change) -> None:
    numbers = [1000 + 37 * row for row in IDS]
    changed = [change(number) if row % 10 else number for row, number in enumerate(numbers)]
    assert explain(tieout, *write_pair(tieout, numbers, changed))["rules"] == []


def test_a_rule_that_makes_one_equal_cell_differ_is_dropped(tieout: Tieout) -> None:
    rows = range(20_000)
    write_parquet(tieout, "l.parquet", {"id": rows, "v": [row + 1 for row in rows]})
    write_parquet(tieout, "r.parquet", {"id": rows, "v": [-row - 1 if row else 1 for row in rows]})
    assert explain(tieout, "l.parquet", "r.parquet", "-k", "id")["rules"] == []


def test_small_errors_are_not_taken_for_a_narrower_float(tieout: Tieout) -> None:
    numbers = [100 + row / 7 for row in IDS]
    noisy = [number + 1e-7 if row < 4 else number * (1 + 2**-52) for row, number in enumerate(numbers)]
    assert remaining_keys(explain(tieout, *write_pair(tieout, numbers, noisy))) == ["0", "1", "2", "3"]


def test_a_double_that_was_stored_as_a_float(tieout: Tieout) -> None:
    numbers = pa.array([100 + row / 7 for row in IDS])
    write_parquet(tieout, "l.parquet", {"id": IDS, "v": numbers})
    write_parquet(tieout, "r.parquet", {"id": IDS, "v": numbers.cast(pa.float32(), safe=False).cast(pa.float64())})
    explanation = explain(tieout, "l.parquet", "r.parquet", "-k", "id")
    assert (causes_of(explanation), explanation["remaining"]) == ([("v", "float_noise")], NOTHING)


def test_three_alike_errors_do_not_hide_the_rules_of_a_diff_without_a_key(tieout: Tieout) -> None:
    write_csv(tieout, "l.csv", ["id", "n", "price"], [(row, 7 * row, f"{row}.25") for row in IDS])
    write_csv(tieout, "r.csv", ["id", "n", "price"], [(row, 7 * row + (row < 3), f"{row}25") for row in IDS])
    explanation = explain(tieout, "l.csv", "r.csv")
    assert causes_of(explanation) == [("price", "scale")]
    assert explanation["remaining"] == {"changed": 0, "added": 3, "removed": 3}


def test_the_rules_add_to_the_options_that_were_given(tieout: Tieout) -> None:
    write_csv(tieout, "l.csv", ["id", "a", "b", "c"], [(row, "x", f"Ann{row}", row) for row in IDS])
    write_csv(tieout, "r.csv", ["id", "a", "b", "c"], [(row, "X", f"ANN{row}", row * 6) for row in IDS])
    flags = ["-k", "id", "--ignore-case=a", "--right-set", "c=c / 2", "--where", "id > 9"]
    explanation = explain(tieout, "l.csv", "r.csv", *flags)
    assert (causes_of(explanation), explanation["remaining"]) == ([("b", "case"), ("c", "factor")], NOTHING)


def test_it_changes_neither_the_result_nor_the_export(tieout: Tieout) -> None:
    arguments = write_pair(tieout, [f"a{row}" for row in IDS], [f"A{row}" for row in IDS])
    explained = diff(tieout, *arguments, "--explain", "--export", "explained.csv")
    assert explained.pop("explanation")["remaining"] == NOTHING
    assert explained == diff(tieout, *arguments, "--export", "plain.csv")
    exports = [sorted((tieout.folder / name).read_text().splitlines()) for name in ("explained.csv", "plain.csv")]
    assert exports[0] == exports[1]


def test_the_printed_command_runs_in_a_shell(tieout: Tieout) -> None:
    codes = ["it's", '$(x) "y"', "a\\b`c`"]
    column = "o'dd `name`=1"
    arguments = write_pair(tieout, [codes[row % 3] for row in IDS], [f"n{row % 3}" for row in IDS], column)
    command = tieout.run("diff", *arguments, "--explain").stdout.split("To accept the rules, run:\n")[1]
    assert shlex.split(command)[0] == str(BINARY)
    pasted = subprocess.run(
        ["bash", "-c", command],
        cwd=tieout.folder,
        env=environment(),
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
        check=False,
    )
    assert (pasted.returncode, pasted.stdout[:4]) == (0, "SAME"), pasted.stderr


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (lambda row: ["EUR", "USD"][row % 2], lambda _: None),
        (lambda row: ["paid", "refunded"][row % 2], lambda row: ["paid", None][row % 2]),
        (lambda row: f"0.{row % 40 + 1:02}", lambda _: 0),
        (lambda row: f"A{row}", lambda _: "A"),
    ],
    ids=["wiped", "one value lost", "zeroed", "overwritten"],
)
def test_lost_data_gets_no_rule(tieout: Tieout, left, right) -> None:
    assert explain(tieout, *write_pair(tieout, list(map(left, IDS)), list(map(right, IDS))))["rules"] == []


@pytest.mark.parametrize("token", ["N/A", "(null)", "-", "-999", "1900-01-01", "9999-12-31 23:59:59"])
def test_a_placeholder_that_became_null_is_a_rule(tieout: Tieout, token: str) -> None:
    arguments = write_pair(
        tieout, [token if row % 3 else "a" for row in IDS], [None if row % 3 else "a" for row in IDS]
    )
    explanation = explain(tieout, *arguments)
    assert (causes_of(explanation), explanation["remaining"]) == ([("v", "null_token")], NOTHING)


@pytest.mark.parametrize("rows", [200, 20_000])
@pytest.mark.parametrize("spelling", ["{:.2f}", "{:.4f}"])
def test_rounding_does_not_absorb_a_value_that_gained_digits(tieout: Tieout, rows: int, spelling: str) -> None:
    left = [Decimal(row * 7919 % 100_003 * 10 + 1).scaleb(-4) for row in range(rows)]
    right = [spelling.format(round(number, 2)) for number in left]
    left[7], right[7] = "12.34", "12.344"
    explanation = explain(tieout, *write_pair(tieout, left, right))
    assert (causes_of(explanation), remaining_keys(explanation)) == ([("v", "rounding")], ["7"])


def test_rounding_to_whole_numbers_that_are_written_as_floats(tieout: Tieout) -> None:
    left = [row * 1.3713 for row in IDS]
    explanation = explain(tieout, *write_pair(tieout, left, [float(round(number)) for number in left]))
    assert (causes_of(explanation), explanation["remaining"]) == ([("v", "rounding")], NOTHING)


def test_constant_columns_are_not_taken_for_each_other(tieout: Tieout) -> None:
    write_csv(tieout, "l.csv", ["id", "deleted", "currency"], [(row, 0, "EUR") for row in IDS])
    write_csv(tieout, "r.csv", ["id", "retries", "unit"], [(row, 0, "EUR") for row in IDS])
    assert explain(tieout, "l.csv", "r.csv", "-k", "id")["flags"] == ["--rename", "currency=unit"]


def test_a_row_that_a_conversion_missed_is_a_near_miss(tieout: Tieout) -> None:
    arguments = write_pair(tieout, [row + 1 for row in IDS], [row + 1 if row == 6 else 100 * (row + 1) for row in IDS])
    explanation = explain(tieout, *arguments)
    (miss,) = explanation["near_misses"]
    assert (explanation["rules"], miss["cause"], miss["cells"], miss["broken_cells"]) == ([], "scale", 199, 1)
    assert [sample["key"]["id"] for sample in diff(tieout, *arguments, *miss["flags"])["samples"]] == ["6"]
    assert "fits 199 cells, but not 1" in tieout.run("diff", *arguments, "--explain").stdout


def test_a_shift_spares_the_dates_that_mean_no_end(tieout: Tieout) -> None:
    left = [datetime(2024, 1, 1) + timedelta(minutes=17 * row) if row % 3 else datetime(9999, 12, 31) for row in IDS]
    right = [time if time.year == 9999 else time + timedelta(hours=2) for time in left]
    explanation = explain(tieout, *write_pair(tieout, left, right))
    assert (causes_of(explanation), explanation["remaining"]) == ([("v", "time_shift")], NOTHING)


@pytest.mark.parametrize(("hours", "cause"), [(0, "type"), (2, "time_shift")])
def test_times_that_are_stored_as_text(tieout: Tieout, hours: int, cause: str) -> None:
    times = [datetime(2024, 1, 1) + timedelta(minutes=17 * row) for row in IDS]
    write_parquet(tieout, "l.parquet", {"id": IDS, "v": [str(time) for time in times]})
    write_parquet(
        tieout, "r.parquet", {"id": IDS, "v": [(time + timedelta(hours=hours)).isoformat() for time in times]}
    )
    explanation = explain(tieout, "l.parquet", "r.parquet", "-k", "id")
    assert (causes_of(explanation), explanation["remaining"]) == ([("v", cause)], NOTHING)


@pytest.mark.parametrize("nulls", range(480, 530, 10))
def test_two_causes_that_each_have_about_half_of_a_column(tieout: Tieout, nulls: int) -> None:
    left = [None if row <= nulls else f"{row * 37}.{row % 90 + 10}3" for row in range(1000)]
    right = [round(Decimal(number), 1) if number else -999 for number in left]
    explanation = explain(tieout, *write_pair(tieout, left, right))
    assert (causes_of(explanation), explanation["remaining"]) == ([("v", "null_token"), ("v", "rounding")], NOTHING)


def test_a_change_that_most_rows_lack_costs_no_second_diff(tieout: Tieout) -> None:
    write_csv(tieout, "l.csv", ["id", "a", "n"], [(row, f"a{row}", 7 * row) for row in range(2000)])
    write_csv(tieout, "r.csv", ["id", "a", "n"], [(row, f"a{row}", 7 * row + (row % 50 == 0)) for row in range(2000)])
    outcome = tieout.run("diff", "l.csv", "r.csv", "--explain", "--stats")
    assert "No rule explains" in outcome.stdout
    assert "sample partners" in outcome.stderr
    assert "round 2" not in outcome.stderr


@pytest.mark.parametrize("key", [["-k", "id"], []])
def test_ties_that_were_rounded_in_binary(tieout: Tieout, key: list[str]) -> None:
    numbers = [row * 7919 % 100_003 / 1000 for row in range(3000)]
    write_parquet(tieout, "l.parquet", {"id": range(3000), "v": numbers})
    write_parquet(tieout, "r.parquet", {"id": range(3000), "v": [round(number * 100) / 100 for number in numbers]})
    explanation = explain(tieout, "l.parquet", "r.parquet", *key)
    assert (causes_of(explanation), explanation["remaining"]) == ([("v", "rounding")], NOTHING)
