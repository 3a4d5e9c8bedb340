"""tieout.spark.diff on two real executors gives the same JSON as a diff on one machine."""

import os
import signal
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random

import pyarrow as pa
import pytest
from pyspark import TaskContext
from pyspark.sql import DataFrame, SparkSession

import tieout
import tieout.spark
from harness.cases import mismatches
from spark_cluster import local_cluster

pytestmark = pytest.mark.xdist_group("spark")


@pytest.fixture(scope="module")
def spark(tmp_path_factory: pytest.TempPathFactory) -> Iterator[SparkSession]:
    quick_start = "-XX:TieredStopAtLevel=1"
    settings = {
        "spark.sql.shuffle.partitions": "3",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "700",
        "spark.sql.execution.arrow.localRelationThreshold": "0",
        "spark.driver.extraJavaOptions": quick_start,
        "spark.executor.extraJavaOptions": quick_start,
    }
    with local_cluster(tmp_path_factory.mktemp("spark"), **settings) as session:
        yield session


def orders(keys: list[int | None]) -> tuple[pa.Table, pa.Table]:
    """Returns two tables. The right one is shuffled, lacks and adds rows, and has changes of several kinds."""
    rng = Random(1)
    left = [
        {
            "id": key,
            "region": rng.choice(["EU", "US", None]),
            "price": Decimal(rng.randrange(100)) / 4,
            "weight": rng.choice([0.1, 2.5, float("nan"), None]),
            "day": date(2024, 1, rng.randint(1, 3)),
            "at": datetime(2024, 1, 1, tzinfo=UTC),
            "tags": [rng.randrange(2)],
        }
        for key in keys
    ]
    changes = {"price": Decimal("0.25"), "region": "eu ", "at": left[0]["at"] + timedelta(hours=1), "tags": []}
    right = [row | {name: new for name, new in changes.items() if rng.random() < 0.04} for row in left[20:]]
    right += [row | {"id": 2**53 + number} for number, row in enumerate(left[:9])]
    rng.shuffle(right)
    return pa.Table.from_pylist(left), pa.Table.from_pylist(right)


UNIQUE = orders(list(range(2000)))
REPEATED = orders([number % 300 for number in range(2000)])
WITH_NULLS = orders([None if number % 7 == 0 else number for number in range(2000)])


def distribute(spark: SparkSession, tables: tuple[pa.Table, pa.Table]) -> list[DataFrame]:
    """Returns DataFrames of three partitions each. The rows keep their order, on which the preview depends."""
    return [spark.createDataFrame(table) for table in tables]


def assert_as_on_one_machine(left: DataFrame, right: DataFrame, partitions: int | None = None, **options) -> dict:
    found = tieout.spark.diff(left, right, partitions=partitions, **options).to_dict()
    expected = tieout.diff(left.toArrow(), right.toArrow(), **options).to_dict()
    assert found == expected, list(mismatches(expected, found))
    return found


@pytest.mark.parametrize(
    ("tables", "options"),
    [
        pytest.param(UNIQUE, {"key": "id", "profile": True, "by": "region"}, id="keyed"),
        pytest.param(REPEATED, {"profile": True}, id="keyless"),
        pytest.param(REPEATED, {"key": "id", "profile": True, "samples": 50}, id="repeated keys"),
        pytest.param(WITH_NULLS, {"key": ["id", "day"], "profile": True}, id="NULL keys"),
        pytest.param(
            UNIQUE,
            {"key": "id", "where": "day > '2024-01-01'", "tolerance": {"price": 5}, "ignore_case": True, "mask": "at"},
            id="options",
        ),
    ],
)
def test_the_json_is_that_of_one_machine(spark: SparkSession, tables: tuple, options: dict) -> None:
    found = assert_as_on_one_machine(*distribute(spark, tables), **options)
    assert min(found["rows"][status] for status in ("equal", "removed", "added")) > 0


@pytest.mark.parametrize("key", ["cast(id AS decimal(22, 2))", "cast(id AS string)", "cast(id AS double)"])
def test_keys_of_other_types_meet_in_other_schemas(spark: SparkSession, key: str) -> None:
    left, right = distribute(spark, UNIQUE)
    right = right.selectExpr("price AS cost", f"{key} AS id", "region", "1 AS extra")
    found = assert_as_on_one_machine(left, right, key="id", rename={"price": "cost"}, profile=True)
    assert found["rows"]["equal"] + found["rows"]["changed"] == 1980


def test_many_partitions_merge_in_steps(spark: SparkSession) -> None:
    found = assert_as_on_one_machine(*distribute(spark, UNIQUE), partitions=18, key="id")
    assert found["rows"]["removed"] == 20


def test_an_empty_side_and_tables_of_the_catalog(spark: SparkSession) -> None:
    left, right = distribute(spark, UNIQUE)
    left.createOrReplaceTempView("old_orders")
    right.where("false").createOrReplaceTempView("new_orders")
    result = tieout.spark.diff("old_orders", "new_orders", key="id")
    assert result.rows.removed == 2000
    assert str(result).startswith("DIFFERENT  old_orders → new_orders")


def test_differences_are_written_by_the_executors(spark: SparkSession, tmp_path: Path) -> None:
    left, right = distribute(spark, UNIQUE)
    tieout.spark.diff(left, right, key="id").differences.write.parquet(str(tmp_path / "rows"))
    expected = tieout.diff(left.toArrow(), right.toArrow(), key="id").differences
    assert len(list((tmp_path / "rows").glob("*.parquet"))) > 1
    assert tieout.diff(tmp_path / "rows", expected).rows.equal == len(expected) > 100


@pytest.mark.parametrize(
    ("options", "kind", "message"),
    [
        ({"key": "idd"}, tieout.OptionError, "idd"),
        ({"key": "auto"}, tieout.OptionError, "name the key"),
        ({"by_position": True}, tieout.OptionError, "by_position"),
        ({"key": "id", "explain": True}, tieout.OptionError, "explain"),
        ({"export": "rows.csv"}, tieout.OptionError, "differences"),
        ({"key": "id", "duplicates": "error"}, tieout.Error, "duplicates"),
    ],
)
def test_errors_have_their_types(spark: SparkSession, options: dict, kind: type, message: str) -> None:
    with pytest.raises(kind, match=message):
        tieout.spark.diff(*distribute(spark, REPEATED), **options)


def test_an_executor_that_is_killed_changes_nothing(spark: SparkSession, tmp_path: Path) -> None:
    left, right = distribute(spark, REPEATED)
    record = tmp_path / "killed"

    def kill_this_executor_once(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        """Kills the executor in the last task that routes rows, so the shuffle files of earlier tasks are lost too."""
        for batch in batches:
            yield batch
            if TaskContext.get().partitionId() == 5 and not record.exists():
                process = os.getpid()
                while b"CoarseGrainedExecutorBackend" not in Path(f"/proc/{process}/cmdline").read_bytes():
                    process = int(Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[1])
                record.write_text(str(process))
                os.kill(process, signal.SIGKILL)

    options = {"key": "id", "profile": True}
    result = tieout.spark.diff(left, right.mapInArrow(kill_this_executor_once, right.schema), **options)
    assert not Path(f"/proc/{record.read_text()}").exists()
    assert result.to_dict() == tieout.diff(left.toArrow(), right.toArrow(), **options).to_dict()


def test_a_table_is_the_same_as_sparks_csv_and_json_of_it(spark: SparkSession, tmp_path: Path) -> None:
    texts = ["", None, 'a "b", c', "C:\\dir\\", "x, C:\\dir\\", "two\nlines", '\\"', '"']
    rows = [(n, text, Decimal(n) / 4, datetime(2024, 3, n + 1, 12, 0, 0, 250_000, UTC)) for n, text in enumerate(texts)]
    flat = spark.createDataFrame(rows, "id int, text string, price decimal(9, 2), at timestamp").coalesce(2)
    nested = flat.selectExpr("id", "struct(text, price) AS item", "array(struct(text), NULL) AS items")
    for name, frame, options in (
        ("csv", flat, {"right_dialect": "spark", "right_no_header": True}),
        ("json", nested, {}),
    ):
        frame.write.parquet(str(tmp_path / f"{name}.expected"))
        frame.write.format(name).save(str(tmp_path / name))
        result = tieout.diff(tmp_path / f"{name}.expected", tmp_path / name, key="id", **options)
        assert (result.equal, result.rows.equal) == (True, len(texts)), str(result)
