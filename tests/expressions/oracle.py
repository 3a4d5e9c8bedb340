"""Asks a real Spark what the expressions give."""

import json
import logging
import os
from pathlib import Path

import pyarrow.parquet as pq
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from expressions.table import TABLE

ZONES = ("UTC", "America/New_York")


def listed(name: str) -> list[str]:
    lines = Path(__file__).with_name(f"{name}.sql").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("--")]


ANY_SOURCE, TYPED, REFUSED = listed("any_source"), listed("typed"), listed("refused")
# Maps each expression to the column that holds its values.
COLUMN_OF = {expression: f"e{index}" for index, expression in enumerate(ANY_SOURCE + TYPED)}


def answers_file(folder: Path, zone: str) -> Path:
    return folder / f"{ZONES.index(zone)}.parquet"


def _start(folder: Path) -> SparkSession:
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.local.dir": str(folder),
        "spark.log.level": "OFF",
        "spark.sql.ansi.enabled": "true",
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    return SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()


def ask_spark(folder: Path) -> None:
    """Writes an `answers_file` for each zone, and last `refused.json`, the expressions that Spark refused."""
    spark = _start(folder)
    for logger in ("SQLQueryContextLogger", "DataFrameQueryContextLogger"):
        logging.getLogger(logger).disabled = True
    try:
        # So small a table is a local relation, which the optimizer evaluates without starting a job.
        table = spark.createDataFrame(TABLE, from_arrow_schema(TABLE.schema, prefer_timestamp_ntz=True))
        refused = []
        for expression in REFUSED:
            try:
                table.selectExpr(f"({expression})").collect()
            except PySparkException:
                refused.append(expression)
        for zone in ZONES:
            spark.conf.set("spark.sql.session.timeZone", zone)
            answers = table.selectExpr("id", *(f"({text}\n) as {column}" for text, column in COLUMN_OF.items()))
            pq.write_table(answers.toArrow(), answers_file(folder, zone))
    finally:
        spark.stop()
    (folder / "refused.json").write_text(json.dumps(refused))
