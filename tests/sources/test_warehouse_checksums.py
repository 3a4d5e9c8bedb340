"""The SQL for filters and checksums in warehouses. Spark runs that of Databricks, and sqlglot parses the others."""

from collections.abc import Iterator
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import sqlglot

from harness.binary import Tieout
from harness.live_tables import diff_with_stats, findings, note_on
from harness.warehouses import BigQuery, Databricks, Snowflake, Warehouse, snowflake_value
from repair.spark_client import Spark, start_spark

ROWS = pa.table(
    {
        "id": [1, 2, 3, -4],
        "price": pa.array([Decimal("1.50"), Decimal(0), Decimal("-0.05"), None], pa.decimal128(9, 2)),
        "flag": [True, False, True, None],
        "word": ["é😀", "", "a", None],
        "raw": [b"\0\xff", b"", b"a", None],
        "day": [date(2024, 2, 29), date(1969, 12, 31), date(9999, 12, 31), None],
        "clock": [datetime(2024, 1, 10, 1, 2, 3, 450_000), datetime(1969, 1, 1), datetime(2024, 1, 1), None],
        "moment": [datetime(2024, 7, 10, 1, 2, 3, 1, UTC), datetime(1969, 1, 1, tzinfo=UTC), None, None],
    }
)
CHANGED = ROWS.set_column(3, "word", [["é😀", "", "A", None]])


class DatabricksOnSpark(Databricks):
    def __init__(self, spark: Spark) -> None:
        super().__init__()
        self.spark = spark

    def execute(self, sql: str) -> pa.Table:
        return self.spark.query(sql)


@pytest.fixture(scope="module")
def spark(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Spark]:
    with start_spark(tmp_path_factory.mktemp("spark")) as spark:
        yield spark


def test_databricks_on_spark(tieout: Tieout, spark: Spark, tmp_path: Path) -> None:
    pq.write_table(ROWS, tmp_path / "rows.parquet")
    pq.write_table(CHANGED, tmp_path / "changed.parquet")
    spark.query(f"CREATE TEMPORARY VIEW t USING parquet OPTIONS (path '{tmp_path}/rows.parquet')")
    with (warehouse := DatabricksOnSpark(spark)).serving():
        flags = ["changed.parquet", "-k", "id,day", "--where", "price >= -1 AND word <> 'b' OR id < 0"]
        result, stats = diff_with_stats(tieout, warehouse.location("t"), *flags, "--checksums", env=warehouse.env)
        plain, _ = diff_with_stats(tieout, warehouse.location("t"), *flags, "--verify", env=warehouse.env)
    assert "checksums proved 3 pairs identical, and left 1 and 1 row" in stats
    assert not note_on(result, "columns_not_hashed")
    assert findings(result) == findings(plain)


@pytest.mark.parametrize(("kind", "dialect"), [(Snowflake, "snowflake"), (BigQuery, "bigquery")])
def test_a_dialect_that_does_not_work_is_not_trusted(tieout: Tieout, kind: type[Warehouse], dialect: str) -> None:
    """DuckDB stands in for the warehouse, and lacks its functions."""
    pq.write_table(CHANGED, tieout.folder / "changed.parquet")
    warehouse, statements = kind(), []
    times = (
        ""
        if kind is BigQuery
        else f"REPLACE ({snowflake_value('timestamp_ntz(6)', None)} AS clock, "
        f"{snowflake_value('timestamp_tz(6)', None)} AS moment)"
    )
    warehouse.database.register("given", ROWS).execute(f"CREATE TABLE T AS SELECT * {times} FROM given")
    execute = warehouse.execute

    def record(sql: str) -> pa.Table:
        statements.append(sql)
        return execute(sql)

    warehouse.execute = record
    with warehouse.serving():
        for key in ROWS.column_names:
            flags = ["changed.parquet", "-k", key, "--columns", "word", "--where", "id <> 2", "--checksums"]
            result, stats = diff_with_stats(tieout, warehouse.location("T"), *flags, env=warehouse.env)
            assert "cannot hash" in note_on(result, "checksums_not_used")
            assert "sent WHERE" in stats
            assert (result["left"]["rows"], result["left"]["filtered"], result["equal"]) == (3, 1, False)
    hashing = [sql for sql in statements if "SHA2" in sql]
    assert len(hashing) == ROWS.num_columns
    for sql in hashing:
        assert sqlglot.parse_one(sql, read=dialect).find(sqlglot.exp.Sum)
