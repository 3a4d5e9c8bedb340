"""Holds what runs on the driver: planning, describing the job to Spark, and the last merge."""

import math
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

import pyarrow as pa
from pyspark.errors import PythonException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from tieout import _errors, _keywords, _native
from tieout._options import DiffOptions, Reports
from tieout._result import Findings
from tieout.spark._sieve import Sieved, first_rows, sieve
from tieout.spark._tasks import MESSAGES, Plan

# About this many partial results are merged in one task, and at most this many reach the driver.
FAN_IN = 16
# A task has one core, and shares its executor's memory with the others.
DEFAULTS = {"threads": 1, "memory_limit": "512MB"}
NOT_ON_SPARK = {
    "export": "write result.differences with Spark",
    "export_cells": "write result.differences with Spark",
    "export_raw": "write result.differences with Spark",
    "sql": "write the repair with tieout.diff",
    "accepted": "filter result.differences with Spark",
    "write_accepted": "write result.differences with Spark",
    "keep_rows": "result.differences costs nothing until it is used",
    "progress": "Spark shows its own",
}


class UnsteadyTableError(Exception):
    """Says that the suspects were not the rows that the sieve had seen."""


class SparkResult(Findings):
    """Holds what `tieout.spark.diff` found, which is the same as a diff on one machine would find."""

    def __init__(self, found: _native.Result, plan: Plan, shuffled: DataFrame, sieved_pairs: int) -> None:
        super().__init__(found)
        #: This many pairs were proven identical inside Spark, and never reached Python.
        self.sieved_pairs = sieved_pairs
        self._plan = plan
        self._shuffled = shuffled

    @property
    def differences(self) -> DataFrame:
        """Returns every flagged row as a DataFrame. It is lazy, so each action on it reads both tables again."""
        plan = self._plan
        schema = from_arrow_schema(plan.differences([]).schema, prefer_timestamp_ntz=True)
        return self._shuffled.mapInArrow(lambda batches: iter(plan.differences(batches)), schema)


def diff(
    left: DataFrame | str, right: DataFrame | str, *, partitions: int | None = None, **options: Unpack[DiffOptions]
) -> SparkResult:
    """Compares two DataFrames, or two tables of the catalog, with the options of `tieout.diff`.

    `partitions` is spark.sql.shuffle.partitions unless given. `threads`, `memory_limit` and `temp_dir` are each task's.
    """
    keywords = DEFAULTS | _keywords.given(options, DiffOptions.__annotations__, "diff")
    for name in NOT_ON_SPARK.keys() & keywords.keys():
        raise _errors.OptionError(f"{name} is not for Spark; {NOT_ON_SPARK[name]}")
    tables = open_tables(left, right, keywords)
    if "key" in keywords and _keywords.names("key", keywords["key"]) == ["auto"] and "auto" not in tables[0].columns:
        raise _errors.OptionError('key="auto" is not for Spark, where no task sees all rows; name the key')
    if partitions is None:
        configured = str(tables[0].sparkSession.conf.get("spark.sql.shuffle.partitions"))
        partitions = int(configured) if configured.isdigit() else 200

    reports = {name: keywords.pop(name) for name in Reports.__annotations__ if name in keywords}
    plan = Plan(
        keywords=keywords,
        schemas=(arrow_schema(tables[0]), arrow_schema(tables[1])),
        partitions=_keywords.count("partitions", partitions, least=1, most=1_000_000),
        seed=secrets.randbits(64),
        now=time.time_ns() // 1000,
    )
    # PySpark cannot hand over a column whose name has a dot or repeats, so columns go by their places.
    tables = [table.toDF(*(f"c{place}" for place in range(len(table.columns)))) for table in tables]
    with errors_from_executors():
        if sieved := sieve(plan, tables):
            # A table such as `rows.limit(9)` may give other rows each time, and must then be read only once.
            with suppress(UnsteadyTableError):
                return compare(plan, tables, reports, sieved)
        return compare(replace(plan, head_rows=plan.part().head_rows()), tables, reports, None)


def compare(plan: Plan, tables: list[DataFrame], reports: dict[str, Any], sieved: Sieved | None) -> SparkResult:
    """Sends the suspects to the engine, or every row if there was no sieve."""
    inputs = sieved.suspects if sieved else tables
    routed = [table.mapInArrow(partial(plan.route, side), MESSAGES) for side, table in enumerate(inputs)]
    shuffled = shuffle(routed[0].union(routed[1]), plan.partitions)
    if plan.keywords.get("profile"):
        plan = with_change_sets(plan, shuffled)
    found = finish(plan.with_keywords(**reports), summarize(plan, shuffled), tables, sieved)
    return SparkResult(found, plan, shuffled, sieved.identical_pairs if sieved else 0)


def open_tables(left: object, right: object, keywords: dict[str, Any]) -> list[DataFrame]:
    """Returns both tables as DataFrames, and adds their names to `keywords` unless the user gave some."""
    session = next((table.sparkSession for table in (left, right) if isinstance(table, DataFrame)), None)
    tables = []
    for side, table in zip(_keywords.SIDES, (left, right), strict=True):
        if not isinstance(table, DataFrame | str):
            raise _keywords.wrong_type(side, table, "a Spark DataFrame or the name of a table")
        _keywords.text(f"{side}_name", keywords.setdefault(f"{side}_name", table if isinstance(table, str) else side))
        tables.append((session or SparkSession.active()).table(table) if isinstance(table, str) else table)
    return tables


def arrow_schema(table: DataFrame) -> pa.Schema:
    return table.limit(0).toArrow().schema


def shuffle(messages: DataFrame, partitions: int) -> DataFrame:
    # Before Spark 4.1 the numbers are hashed, so some tasks get several partitions and others none.
    if hasattr(DataFrame, "repartitionById"):
        return messages.repartitionById(partitions, "partition")
    return messages.repartition(partitions, "partition")


def summarize(plan: Plan, shuffled: DataFrame) -> pa.Table:
    """Matches each partition, and merges the summaries on the executors until few are left."""
    count = plan.partitions
    while count > FAN_IN:
        count = math.ceil(count / FAN_IN)
        shuffled = shuffle(shuffled.mapInArrow(partial(plan.reduce, count), MESSAGES), count)
    return shuffled.mapInArrow(partial(plan.reduce, 1), MESSAGES).toArrow()


def with_change_sets(plan: Plan, shuffled: DataFrame) -> Plan:
    """Finds the commonest change sets in a pass of its own, because a profile describes each of them."""
    counting = plan.with_keywords(profile=False, samples=0)
    part = counting.part()
    counting.gather(summarize(counting, shuffled).to_batches(), part)
    return replace(plan, change_sets=tuple(part.frequent_change_sets()))


def finish(plan: Plan, summaries: pa.Table, tables: list[DataFrame], sieved: Sieved | None) -> _native.Result:
    total = plan.gather(summaries.to_batches(), merged := plan.part())
    if sieved:
        if (total.routed, total.checksum) != (sieved.suspect_rows, sieved.checksum):
            raise UnsteadyTableError
        merged.add_identical(sieved.identical_pairs)
        # The sieve took rows out, so the first rows must be read apart.
        heads = [plan.named(side, first_rows(table, merged.head_rows())) for side, table in enumerate(tables)]
    else:
        heads = [pa.concat_tables(head.values()) if head else None for head in total.heads]
    part = plan.part(*heads)
    part.merge(merged.save())
    return part.finish(*total.filtered)


@contextmanager
def errors_from_executors() -> Iterator[None]:
    """Raises an executor's tieout error again with its own type. Spark hands back only the text of its traceback."""
    try:
        yield
    except PythonException as failure:
        found = re.search(r"^tieout\.(\w*Error): (.*?)\s*(?:^\tat |\Z)", str(failure), re.MULTILINE | re.DOTALL)
        if not found:
            raise
        raise getattr(_errors, found[1])(found[2]) from failure
