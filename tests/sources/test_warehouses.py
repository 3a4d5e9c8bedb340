"""The drivers of Snowflake, Databricks and BigQuery, each played by a stand-in with the real one's faults."""

from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal

import pyarrow as pa
import pytest

from harness.binary import Tieout, assert_refused
from harness.keyed_diff import changes, diff, parquet, with_ids
from harness.report import types_of
from harness.warehouses import RELAY, BigQuery, Databricks, Snowflake, Warehouse, snowflake_value

TABLE_AND_QUERY = pytest.mark.parametrize("table", ["T", "SELECT * FROM T; -- all"])
ROWS = with_ids(v=[f"v{number}" for number in range(1, 11)])


def each(*kinds: type[Warehouse]) -> pytest.MarkDecorator:
    return pytest.mark.parametrize("warehouse", kinds, indirect=True)


@pytest.fixture
def warehouse(request: pytest.FixtureRequest) -> Iterator[Warehouse]:
    warehouse = request.param()
    warehouse.database.execute("CREATE TABLE T AS SELECT range AS id, 'v' || range AS v FROM range(1, 11)")
    with warehouse.serving():
        yield warehouse


def fill(warehouse: Warehouse, values: list[str]) -> None:
    rows = ", ".join(f"({place}, {value})" for place, value in enumerate(values, 1))
    warehouse.database.execute(f"CREATE OR REPLACE TABLE T AS FROM (VALUES {rows}) AS rows(id, v)")


def assert_fails(tieout: Tieout, warehouse: Warehouse, location: str, rows: pa.Table, *words: str) -> None:
    outcome = tieout.run("diff", location, parquet(tieout, rows), env=warehouse.env)
    assert_refused(outcome, *words)
    assert "hunter2" not in outcome.stderr


@each(Snowflake, Databricks, BigQuery)
@TABLE_AND_QUERY
@pytest.mark.parametrize("kept", [0, 4, 9])
def test_a_stream_that_ends_early_gives_no_verdict(tieout: Tieout, warehouse: Warehouse, table: str, kept: int) -> None:
    assert changes(tieout, warehouse.location(table), parquet(tieout, ROWS), env=warehouse.env) == {}
    warehouse.damage = lambda rows: rows[:kept]
    assert_fails(tieout, warehouse, warehouse.location(table), ROWS[:kept], f"#{table}", f"broke off after {kept}")


@each(Databricks)
@TABLE_AND_QUERY
@pytest.mark.parametrize("place", [0, 3, 6])
def test_the_count_may_come_before_the_last_row(tieout: Tieout, warehouse: Warehouse, table: str, place: int) -> None:
    def reordered(rows: pa.Table) -> pa.Table:
        rows = rows.sort_by("id")
        return pa.concat_tables([rows[:place], rows[10:], rows[place:10]]).combine_chunks()

    warehouse.damage = reordered
    assert changes(tieout, warehouse.location(table), parquet(tieout, ROWS), env=warehouse.env) == {}
    warehouse.damage = lambda rows: reordered(rows)[: place + 1]
    assert_fails(tieout, warehouse, warehouse.location(table), ROWS[:place], f"after {place} of 10")


@each(Databricks, BigQuery)
@TABLE_AND_QUERY
@pytest.mark.parametrize("repeated", [0, -1])
def test_padding_rows_give_no_verdict(tieout: Tieout, warehouse: Warehouse, table: str, repeated: int) -> None:
    warehouse.damage = lambda rows: pa.concat_tables([rows, rows.take([repeated % len(rows)])])
    advice = "useCloudFetch=false" if isinstance(warehouse, Databricks) else "announced 10"
    assert_fails(tieout, warehouse, warehouse.location(table), ROWS, "gave 11", advice)


@each(Snowflake, Databricks, BigQuery)
@pytest.mark.parametrize("table", ["T", "SELECT * FROM T"])
def test_no_rows_are_not_a_broken_stream(tieout: Tieout, warehouse: Warehouse, table: str) -> None:
    warehouse.database.execute("DELETE FROM T")
    result = diff(tieout, warehouse.location(table), parquet(tieout, ROWS), env=warehouse.env)
    assert (result["left"]["rows"], result["rows"]["added"]) == (0, 10)


@each(BigQuery)
def test_bigquery_without_a_count(tieout: Tieout, warehouse: BigQuery) -> None:
    warehouse.knows_the_count = False
    assert changes(tieout, warehouse.location("T"), parquet(tieout, ROWS), env=warehouse.env) == {}
    warehouse.damage = lambda rows: rows[:4]
    assert_fails(tieout, warehouse, warehouse.location("T"), ROWS[:4], "broke off after 4")
    assert_fails(tieout, warehouse, warehouse.location("SELECT * FROM T"), ROWS[:4], "how many rows", "as a view")


@each(Databricks, BigQuery)
@TABLE_AND_QUERY
def test_a_table_may_grow_during_the_run(tieout: Tieout, warehouse: Warehouse, table: str) -> None:
    warehouse.meanwhile = "INSERT INTO T SELECT max(id) + 1, 'new' FROM T"
    rows = diff(tieout, warehouse.location(table), parquet(tieout, ROWS), env=warehouse.env)["rows"]
    assert (rows["added"], rows["changed"]) == (0, 0)


@each(Snowflake, Databricks, BigQuery)
def test_a_query_runs_once(tieout: Tieout, warehouse: Warehouse) -> None:
    warehouse.database.execute("CREATE SEQUENCE ids")
    query = "SELECT nextval('ids') AS id, v FROM T"
    assert changes(tieout, warehouse.location(query), parquet(tieout, ROWS), env=warehouse.env) == {}
    assert warehouse.database.execute("SELECT nextval('ids')").fetchall() == [(11,)]


@each(Databricks)
def test_columns_may_have_the_names_of_the_count(tieout: Tieout, warehouse: Warehouse) -> None:
    query = "SELECT 1 AS id, 2 AS tieout_count, 1 AS TIEOUT_IS_COUNT"
    expected = parquet(tieout, with_ids(tieout_count=[2], TIEOUT_IS_COUNT=[1]))
    assert changes(tieout, warehouse.location(query), expected, env=warehouse.env) == {}


@each(Snowflake)
@TABLE_AND_QUERY
@pytest.mark.parametrize("kind", ["time", "timestamp_ntz", "timestamp_ltz", "timestamp_tz"])
def test_snowflakes_times_are_exact_at_every_scale(tieout: Tieout, warehouse: Warehouse, table: str, kind: str) -> None:
    day, offset, seconds, label = {
        "time": ("", "", 3723, pa.time64("ns")),
        "timestamp_ntz": ("2024-03-15 ", "", 1710464523, pa.timestamp("ns")),
        "timestamp_ltz": ("2024-03-15 ", "-07:00", 1710464523 + 25200, pa.timestamp("ns", "UTC")),
        "timestamp_tz": ("2024-03-15 ", "+05:30", 1710464523 - 19800, pa.timestamp("ns", "UTC")),
    }[kind]
    cells, expected = [], {}
    for scale in range(10):
        places = "123456789"[:scale].ljust(9, "0")
        value, null = (snowflake_value(f"{kind}({scale})", text) for text in (f"{day}01:02:03.{places}{offset}", None))
        cells.append(f"if(id = 3, {null}, {value}) AS s{scale}")
        nanoseconds = seconds * 10**9 + int(places)
        expected[f"s{scale}"] = pa.array([nanoseconds, nanoseconds + 1, None]).view(label)
    warehouse.database.execute(f"CREATE OR REPLACE TABLE T AS SELECT id, {', '.join(cells)} FROM T WHERE id <= 3")
    other = parquet(tieout, with_ids(**expected))
    # An instant must not be taken for a local time.
    flags = ["--timezone", "Asia/Tokyo"]
    assert changes(tieout, warehouse.location(table), other, *flags, env=warehouse.env) == {2: list(expected)}


@each(Snowflake)
@TABLE_AND_QUERY
def test_snowflakes_first_and_last_days_in_nanoseconds(tieout: Tieout, warehouse: Warehouse, table: str) -> None:
    texts = ["0001-01-01 00:00:00", "9999-12-31 23:59:59.999999", "9999-12-31 23:59:59.999999999"]
    fill(warehouse, [snowflake_value("timestamp_ntz(9)", text) for text in texts])
    expected = parquet(tieout, with_ids(v=[datetime.min, datetime.max, datetime.max]))
    assert changes(tieout, warehouse.location(table), expected, env=warehouse.env) == {3: ["v"]}


@each(Snowflake)
@TABLE_AND_QUERY
@pytest.mark.parametrize("kind", ["variant", "object", "map"])
def test_snowflakes_variants_are_json(tieout: Tieout, warehouse: Warehouse, table: str, kind: str) -> None:
    texts = ['{ "a": 1, "b": 2 }', '{ "a": 1 }', None, '{ "a": [ undefined ] }']
    fill(warehouse, [snowflake_value(kind, text) for text in texts])
    expected = parquet(tieout, with_ids(v=['{"b":2,"a":1}', '{"a":2}', None, '{"a":[]}']))
    assert changes(tieout, warehouse.location(table), expected, env=warehouse.env) == {2: ["v"], 4: ["v"]}
    assert types_of(diff(tieout, warehouse.location(table), expected, env=warehouse.env)["left"])["v"] == "json"


@each(Snowflake, Databricks)
@pytest.mark.parametrize(("given", "sent"), [("", {"timezone": "UTC"}), ("TimeZone=Japan", {"TimeZone": "Japan"})])
def test_a_session_is_in_utc_by_default(tieout: Tieout, warehouse: Warehouse, given: str, sent: dict[str, str]) -> None:
    assert changes(tieout, warehouse.location("T", given), parquet(tieout, ROWS), env=warehouse.env) == {}
    assert {name: zone for name, zone in warehouse.parameters.items() if name.lower() == "timezone"} == sent


@each(Snowflake)
def test_snowflake_without_an_address_is_in_utc_too(tieout: Tieout, warehouse: Warehouse) -> None:
    assert changes(tieout, f"adbc://snowflake?driver={RELAY}#T", parquet(tieout, ROWS), env=warehouse.env) == {}
    assert warehouse.options["timezone"] == "UTC"


@each(Databricks)
@pytest.mark.parametrize(
    ("url", "read_as"),
    [
        (f"{Databricks.address}?", "decimal(5,2)"),
        (f"adbc://databricks?uri={Databricks.address}&", "decimal(5,2)"),
        ("adbc://databricks?databricks.server_hostname=host.invalid&", "number"),
    ],
)
def test_databricks_decimals_are_numbers(tieout: Tieout, warehouse: Warehouse, url: str, read_as: str) -> None:
    fill(warehouse, ["1.50::DECIMAL(5,2)", "2.25::DECIMAL(5,2)"])
    location, expected = f"{url}driver={RELAY}#T", parquet(tieout, with_ids(v=[Decimal("1.5"), Decimal("2.2")]))
    assert types_of(diff(tieout, location, expected, env=warehouse.env)["left"])["v"] == read_as
    assert changes(tieout, location, expected, env=warehouse.env) == {2: ["v"]}


@each(Databricks)
def test_databricks_dotted_parameters_go_into_the_address(tieout: Tieout, warehouse: Warehouse) -> None:
    location = warehouse.location("T", "databricks.catalog=a%26b&spark.sql.ansi.enabled=true&schema=s")
    assert changes(tieout, location, parquet(tieout, ROWS), env=warehouse.env) == {}
    assert warehouse.parameters.items() >= {"catalog": "a&b", "spark.sql.ansi.enabled": "true", "schema": "s"}.items()


@each(Databricks)
def test_a_databricks_option_that_no_address_can_hold(tieout: Tieout, warehouse: Warehouse) -> None:
    location = warehouse.location("T", "databricks.oauth.refresh_token=hunter2")
    assert_fails(tieout, warehouse, location, ROWS, '"databricks.oauth.refresh_token"', "adbc://databricks?")
