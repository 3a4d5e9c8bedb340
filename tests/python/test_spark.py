"""tieout.spark.diff on two real executors gives the same JSON as a diff on one machine."""

import os
import signal
import subprocess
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
from database_servers import free_port
from harness.binary import ROOT
from spark_cluster import local_cluster
from tieout.spark import _sieve

pytestmark = pytest.mark.xdist_group("spark")
# This is set when the last test runs this file again, as a client of Spark Connect.
CONNECT_SERVER = os.environ.get("TIEOUT_CONNECT_SERVER")


@pytest.fixture(scope="module")
def spark(tmp_path_factory: pytest.TempPathFactory) -> Iterator[SparkSession]:
    if CONNECT_SERVER:
        yield SparkSession.builder.remote(CONNECT_SERVER).getOrCreate()
        return
    quick_start = "-XX:TieredStopAtLevel=1"
    settings = {
        "spark.sql.shuffle.partitions": "3",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "700",
        "spark.sql.execution.arrow.localRelationThreshold": "0",
        "spark.driver.extraJavaOptions": quick_start,
        "spark.executor.extraJavaOptions": quick_start,
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": str(free_port()),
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
    result = tieout.spark.diff(left, right, partitions=partitions, **options)
    found, expected = result.to_dict(), tieout.diff(left.toArrow(), right.toArrow(), verify=True, **options).to_dict()
    assert found == expected
    return found | {"sieved": result.sieved_pairs}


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


@pytest.mark.parametrize(
    ("tables", "options"),
    [
        pytest.param(UNIQUE, {"key": "id", "tolerance": {"price": 5}, "mask": "at"}, id="keyed"),
        pytest.param(orders([number % 1500 for number in range(2000)]), {"key": "id"}, id="repeated keys"),
        pytest.param(WITH_NULLS, {"ignore": "day"}, id="keyless"),
    ],
)
def test_the_sieve_settles_identical_pairs(spark: SparkSession, tables: tuple, options: dict) -> None:
    found = assert_as_on_one_machine(*distribute(spark, tables), **options)
    assert found["sieved"] > 800


def test_the_sieve_with_more_suspects_than_are_broadcast(spark: SparkSession, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(_sieve, "MOST_BROADCAST_KEYS", 10)
    found = assert_as_on_one_machine(*distribute(spark, UNIQUE), key="id")
    assert found["sieved"] == found["rows"]["equal"]


def test_the_sieve_sees_the_changes_that_a_bare_hash_misses(spark: SparkSession) -> None:
    before_and_after = {
        "a": ("5", "NULL"),
        "b": ("NULL", "5"),
        "`a list.`": ("array(array(1), array(2))", "array(array(1, 2), array())"),
        "gaps": ("array(1, NULL)", "array(NULL, 1)"),
        "nested": ("named_struct('x', 1, 'y', cast(NULL AS int))", "named_struct('x', cast(NULL AS int), 'y', 1)"),
        "pairs": ("map('a', 1, 'b', NULL)", "map('a', NULL, 'b', 1)"),
        "cased": ("collate('a', 'UTF8_LCASE')", "collate('A', 'UTF8_LCASE')"),
        "zero": ("0.0D", "-0.0D"),
    }
    # Row 1 swaps a NULL between the first two columns, and each later row changes one column.
    changes = {name: f"id = {max(at, 1)}" for at, name in enumerate(before_and_after)}
    rows = spark.range(40, numPartitions=2)
    left = rows.selectExpr(
        "cast(id AS int) AS id",
        "cast(10 AS decimal(9, 1)) AS scaled",
        *(f"if(id < 0, {after}, {before}) AS {name}" for name, (before, after) in before_and_after.items()),
    )
    right = rows.selectExpr(
        "id",
        "cast(if(id = 0, 1, 10) AS decimal(9, 2)) AS scaled",
        *(f"if({changes[name]}, {after}, {before}) AS {name}" for name, (before, after) in before_and_after.items()),
    )
    found = assert_as_on_one_machine(left, right, key="id")
    assert (found["rows"]["changed"], found["sieved"]) == (7, 33)


def test_the_sieve_leaves_keys_that_only_the_engine_can_pair(spark: SparkSession) -> None:
    left, right = (spark.createDataFrame(rows, "k string, v int") for rows in ([("a", 1), ("A", 2)], [("a", 1)]))
    found = assert_as_on_one_machine(left, right, key="k", ignore_case="k")
    assert (found["sieved"], found["left"]["duplicate_keys"]) == (0, 1)


def test_a_table_that_changes_between_the_passes_is_read_once_more_without_the_sieve(spark: SparkSession) -> None:
    rows = spark.range(2000, numPartitions=2)
    unsteady = rows.selectExpr("if(reflect('java.lang.Math', 'random') < '0.3', -1 - id, id) AS id")
    found = tieout.spark.diff(rows, unsteady, key="id")
    assert found.sieved_pairs == 0
    assert found.rows.added == found.rows.removed == 2000 - found.rows.equal > 0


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


@pytest.mark.skipif(bool(CONNECT_SERVER), reason="it names its task by a number that differs through Spark Connect")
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


@pytest.mark.skipif(bool(CONNECT_SERVER), reason="this is the run that it starts")
def test_through_spark_connect(spark: SparkSession) -> None:
    """By default it runs one test of each way through the code. With TIEOUT_CONNECT_TESTS empty, it runs all."""
    chosen = os.environ.get(
        "TIEOUT_CONNECT_TESTS", "(json_is_that and keyed) or bare_hash or written_by or errors_have"
    )
    kept = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    server = f"sc://127.0.0.1:{spark.conf.get('spark.connect.grpc.binding.port')}"
    command = [os.environ["TIEOUT_CONNECT_PYTHON"], "-m", "pytest", "-p", "no:cacheprovider", __file__, "-k", chosen]
    outcome = subprocess.run(
        command, cwd=ROOT, env=kept | {"TIEOUT_CONNECT_SERVER": server}, capture_output=True, text=True, check=False
    )
    assert outcome.returncode == 0, outcome.stdout + outcome.stderr
