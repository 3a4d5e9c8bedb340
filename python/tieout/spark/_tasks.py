"""Holds what runs on the executors: routing rows, matching a partition, and merging partial results."""

import os
import pickle
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark import TaskContext

from tieout import _keywords, _native
from tieout._errors import Error
from tieout._result import Rows

Batches = Iterable[pa.RecordBatch]

# This is the schema of the shuffled rows. Each payload is a parcel of the engine's rows or a pickled Summary.
MESSAGES = "partition int, is_summary boolean, payload binary"
# Rows are routed in chunks that give parcels of about this size. Java's garbage collector is slow with larger ones.
PARCEL_BYTES = 256 << 10
LARGEST_CHUNK = 32 << 20
# A summary grows this large only with very many samples, or with counts by a column of very many values.
LARGEST_SUMMARY = 256 << 20


@dataclass
class Summary:
    """Holds everything that a task passes on towards the driver."""

    partial: bytes | None = None
    routed: list[int] = field(default_factory=lambda: [0, 0])
    checksum: int = 0
    filtered: list[int] = field(default_factory=lambda: [0, 0])
    #: For each side, this maps a task's number to the first rows that it read and that passed the filters.
    heads: list[dict[int, pa.Table]] = field(default_factory=lambda: [{}, {}])

    def absorb(self, other: "Summary", head_rows: int) -> None:
        """Adds another summary to this one, except for its partial result, which the engine merges."""
        self.checksum ^= other.checksum
        for side in (0, 1):
            self.routed[side] += other.routed[side]
            self.filtered[side] += other.filtered[side]
            kept, room = {}, head_rows
            for task, rows in sorted((self.heads[side] | other.heads[side]).items()):
                if room > 0 and rows.num_rows > 0:
                    kept[task] = rows
                    room -= rows.num_rows
            self.heads[side] = kept


@dataclass(frozen=True)
class Plan:
    """Holds what all processes of one diff must agree on."""

    keywords: dict[str, Any]
    schemas: tuple[pa.Schema, pa.Schema]
    partitions: int
    seed: int
    now: int
    head_rows: int = 0
    change_sets: tuple[bytes, ...] = ()
    version: str = _native.version

    def with_keywords(self, **changes: object) -> "Plan":
        return replace(self, keywords=self.keywords | changes)

    def part(self, left: pa.Table | None = None, right: pa.Table | None = None) -> _native.Part:
        if self.version != _native.version:
            raise Error(f"the driver has tieout {self.version}, and an executor {_native.version}; install one version")
        # The cluster has set this folder aside for spilling.
        local = os.environ.get("SPARK_LOCAL_DIRS", "").split(",")[0] if TaskContext.get() else ""
        settings = _keywords.settings(({"temp_dir": local} if local else {}) | self.keywords)
        for side, (name, schema, rows) in enumerate(zip(_keywords.SIDES, self.schemas, (left, right), strict=True)):
            settings.locate(side, self.keywords[f"{name}_name"].encode())
            stream = (schema.empty_table() if rows is None else rows).__arrow_c_stream__()
            settings.set_frame(side, _native.Frame.hold([stream]))
        return _native.Part(settings, self.seed, self.now, self.change_sets, _native.Job(settings))

    def named(self, side: int, rows: pa.Table) -> pa.Table:
        """Gives rows that Spark handed over their table's names and types, and drops any further column."""
        schema = self.schemas[side]
        # Spark may hand over other widths of offsets, or other zones, than the driver saw.
        return rows.select(range(len(schema))).rename_columns(schema.names).cast(schema)

    def route(self, side: int, batches: Batches) -> Iterator[pa.RecordBatch]:
        summary = Summary()
        head = self.schemas[side].empty_table()
        for chunk in chunks(batches, min(self.partitions * PARCEL_BYTES, LARGEST_CHUNK)):
            rows = self.named(side, chunk)
            if chunk.num_columns > rows.num_columns:
                summary.checksum ^= int(np.bitwise_xor.reduce(chunk.columns[-1].to_numpy()))
            part = self.part(rows, None) if side == 0 else self.part(None, rows)
            parcels, filtered, first = part.route(side, self.partitions, self.head_rows - head.num_rows)
            summary.routed[side] += len(rows)
            summary.filtered[side] += filtered
            if first:
                head = pa.concat_tables([head, rows.take(first)])
            yield messages({partition: parcel for partition, parcel in enumerate(parcels) if parcel}, is_summary=False)
        summary.heads[side][task_number()] = head
        yield messages({task_number() % self.partitions: pickle.dumps(summary)}, is_summary=True)

    def gather(self, batches: Batches, part: _native.Part) -> Summary:
        """Gives parcels and partial results to the engine, and sums up the rest."""
        total = Summary()
        for batch in batches:
            for is_summary, payload in zip(batch["is_summary"].to_pylist(), batch["payload"], strict=True):
                if not is_summary:
                    part.add_parcel(payload.as_py())
                    continue
                summary: Summary = pickle.loads(payload.as_py())
                total.absorb(summary, self.head_rows)
                if summary.partial is not None:
                    part.merge(summary.partial)
        part.match()
        return total

    def reduce(self, next_partitions: int, batches: Batches) -> Iterator[pa.RecordBatch]:
        part = self.part()
        summary = self.gather(batches, part)
        summary.partial = part.save()
        if len(summary.partial) > LARGEST_SUMMARY:
            raise Error("the result is too large for the driver; count by a column of fewer values, or lower samples")
        yield messages({task_number() % next_partitions: pickle.dumps(summary)}, is_summary=True)

    def differences(self, batches: Batches) -> pa.RecordBatchReader:
        part = self.with_keywords(keep_rows=True, profile=False, samples=0).part()
        self.gather(batches, part)
        return pa.RecordBatchReader.from_stream(Rows(part.differences()))


def task_number() -> int:
    task = TaskContext.get()
    return task.partitionId() if task else 0


def chunks(batches: Batches, least_bytes: int) -> Iterator[pa.Table]:
    pending, size = [], 0
    for batch in batches:
        pending.append(batch)
        size += batch.nbytes
        if size >= least_bytes:
            yield pa.Table.from_batches(pending)
            pending, size = [], 0
    if pending:
        yield pa.Table.from_batches(pending)


def messages(payloads: dict[int, bytes], is_summary: bool) -> pa.RecordBatch:
    return pa.record_batch(
        {
            "partition": pa.array(payloads.keys(), pa.int32()),
            "is_summary": pa.array([is_summary] * len(payloads), pa.bool_()),
            "payload": pa.array(payloads.values(), pa.binary()),
        }
    )
