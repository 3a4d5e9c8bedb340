"""Spark as a client. It runs in a process of its own, since a process keeps its JVM, and with it the class path."""

import os
import subprocess
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pyspark
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from harness.database_diffs import fresh_name
from repair.clients import FAR_ZONES, Client, Spelled
from repair.kinds import Column, Row, arrow_table

PLAIN = {
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.ansi.enabled": "true",
}


def _start(folder: Path) -> None:
    jars = Path(pyspark.__file__).parent / "jars"
    source = Path(__file__).with_name("MemoryCatalog.java")
    quick_start = "-XX:TieredStopAtLevel=1"
    subprocess.run(["javac", f"-J{quick_start}", "-proc:none", "-cp", jars / "*", "-d", folder, source], check=True)
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.extraClassPath": str(folder),
        "spark.driver.extraJavaOptions": f"{quick_start} -XX:+UseSerialGC",
        "spark.local.dir": str(folder / "local"),
        "spark.log.level": "OFF",
        "spark.sql.catalog.memory": "MemoryCatalog",
        "spark.sql.defaultCatalog": "memory",
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        # For a few rows, compiling a statement takes longer than interpreting it.
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.codegen.factoryMode": "NO_CODEGEN",
        "spark.sql.codegen.wholeStage": "false",
        "spark.sql.shuffle.partitions": "1",
    }
    SparkSession.builder.master("local[1]").config(map=settings | PLAIN).getOrCreate()


def _stop() -> None:
    SparkSession.active().stop()


def _load(table: str, file: Path) -> None:
    spark = SparkSession.active()
    spark.sql(f"DROP TABLE IF EXISTS {table}")
    spark.read.parquet(str(file)).writeTo(table).create()


def _read(table: str) -> pa.Table:
    return SparkSession.active().table(table).toArrow()


def _query(sql: str) -> pa.Table:
    return SparkSession.active().sql(sql).toArrow()


def _execute(statements: list[str], settings: dict[str, str]) -> None:
    spark = SparkSession.active()
    try:
        for name, value in settings.items():
            spark.conf.set(name, value)
        for statement in statements:
            try:
                spark.sql(statement)
            except PySparkException as error:
                # Spark's own exceptions cannot be sent to another process.
                raise AssertionError(f"{settings}\n{statement}\n{str(error)[:2000]}") from None
    finally:
        for name, value in PLAIN.items():
            spark.conf.set(name, value)


def spelled(table: pa.Table) -> list[Spelled]:
    return [tuple(map(repr, row.values())) for row in table.to_pylist()]


class Spark(Client):
    dialect = "spark"
    quote = "`"
    files_only = True

    def __init__(self, process: Executor, folder: Path) -> None:
        self.process = process
        self.folder = folder

    def create(self, table: str, columns: list[Column], rows: list[Row]) -> None:
        file = self.folder / f"{fresh_name()}.parquet"
        pq.write_table(arrow_table(columns, rows), file)
        self.process.submit(_load, self.quoted(table), file).result()

    def location(self, table: str) -> str:
        """Returns a file with the rows that the table has now."""
        file = self.folder / f"{fresh_name()}.parquet"
        pq.write_table(self.process.submit(_read, self.quoted(table)).result(), file)
        return str(file)

    def query(self, sql: str) -> pa.Table:
        return self.process.submit(_query, sql).result()

    def flags(self, table: str) -> list[str]:
        return ["--sql-dialect=spark", f"--sql-table={self.quoted(table)}"]

    def run(self, script: Path, rng: Random) -> None:
        settings = {
            "spark.sql.session.timeZone": rng.choice(FAR_ZONES),
            "spark.sql.parser.escapedStringLiterals": rng.choice(["true", "false"]),
            "spark.sql.ansi.enabled": rng.choice(["true", "false"]),
        }
        lines = [line for line in script.read_bytes().decode().split("\n") if not line.startswith("--")]
        statements = [statement for statement in "\n".join([*lines, ""]).split(";\n") if statement.strip()]
        self.process.submit(_execute, statements, settings).result()

    def read(self, table: str, columns: list[Column]) -> list[Spelled]:
        return spelled(self.process.submit(_read, self.quoted(table)).result())

    def spell(self, columns: list[Column], rows: list[Row]) -> list[Spelled]:
        return spelled(arrow_table(columns, rows))


@contextmanager
def start_spark(folder: Path) -> Iterator[Spark]:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        process.submit(_start, folder).result()
        try:
            yield Spark(process, folder)
        finally:
            process.submit(_stop).result()
