"""Defines what may stand for a table, and hands it to the engine."""

import itertools
import os
import sys
import warnings
from typing import Any, Protocol

from tieout import _keywords, _native
from tieout._errors import Error


class ArrowStream(Protocol):
    """Describes any object that offers Arrow's stream protocol, as those of pandas, Polars, PyArrow and DuckDB do."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


#: A table is a path, a URL as the command line takes it, or rows in memory.
Table = str | os.PathLike[str] | ArrowStream

# These classes hold all their rows in memory already, so spilling them to disk would save nothing.
IN_MEMORY = {"pandas": ("DataFrame",), "polars": ("DataFrame",), "pyarrow": ("Table", "RecordBatch")}


def is_a(table: object, library: str, *classes: str) -> bool:
    """Returns whether the table is an instance of one of a library's classes.

    The library is not imported for this: if nothing has imported it yet, the table cannot come from it.
    """
    module = sys.modules.get(library)
    return module is not None and isinstance(table, tuple(getattr(module, name) for name in classes))


def refuse_garbled_booleans(relation: Any, side: str) -> None:
    """Raises for nested booleans under arrow_lossless_conversion.

    With that setting, DuckDB 1.5 announces them as bytes but sends bits.
    """
    setting = "arrow_lossless_conversion"
    if not any("BOOLEAN" in str(kind) and kind.id != "boolean" for kind in relation.types):
        return
    if relation.limit(0).aggregate(f"current_setting('{setting}'), count(*)").fetchall()[0][0]:
        raise Error(f"the {side} table has nested booleans, which DuckDB garbles; SET {setting} = false")


def whole_relation(relation: Any) -> Any:
    """Casts the types that DuckDB would cut on their way to Arrow."""
    expressions, is_changed = [], False
    for number, (name, kind) in enumerate(zip(relation.columns, map(str, relation.types), strict=True), 1):
        # A connection that tieout did not set up sends UHUGEINT values as signed numbers.
        column = f"CAST(#{number} AS VARCHAR)" if "UHUGEINT" in kind else f"#{number}"
        expression = _native.lossless_duckdb_expression(column, "VARCHAR" if "UHUGEINT" in kind else kind)
        is_changed |= expression != f"#{number}"
        expressions.append(expression + ' AS "' + name.replace('"', '""') + '"')
    return relation.project(", ".join(expressions)) if is_changed else relation


def polars_parts(frame: Any, side: str) -> list[Any]:
    pl = sys.modules["polars"]
    for name, kind in frame.schema.items():
        if kind == pl.Object:
            raise Error(f'the {side} table: column "{name}" holds Python objects; convert or drop it')
        if "Int128" in str(kind):
            raise Error(f'the {side} table: column "{name}" is {kind}, which Arrow lacks; cast it to Decimal or String')
    if frame.height == 0 or frame.width == 0:
        return [frame]
    # Polars copies each column into one chunk before it exports a stream. Slicing at the chunks' ends avoids that.
    ends = {end for column in frame for end in itertools.accumulate(column.chunk_lengths())}
    return [frame.slice(begin, end - begin) for begin, end in itertools.pairwise(sorted({0, *ends}))]


def parts_of(table: Any, side: str) -> list[Any]:
    """Returns objects that offer Arrow streams of one schema, and that together hold the whole table."""
    if is_a(table, "pandas", "DataFrame"):
        from tieout._pandas import arrow_table

        return [arrow_table(table, side)]
    if is_a(table, "polars", "DataFrame"):
        return polars_parts(table, side)
    if is_a(table, "duckdb", "DuckDBPyRelation"):
        refuse_garbled_booleans(table, side)
        return [whole_relation(table)]
    if is_a(table, "pyspark.sql", "DataFrame"):
        raise TypeError(f"the {side} table is a Spark DataFrame; compare those with tieout.spark.diff")
    if is_a(table, "pandas", "Series") or is_a(table, "polars", "Series"):
        raise TypeError(f"the {side} table is a Series; call its to_frame() first")
    if not hasattr(table, "__arrow_c_stream__"):
        fix = "call its collect() first" if hasattr(table, "collect") else "give a path, a URL or a data frame"
        raise TypeError(f"the {side} table is a {type(table).__name__}, which offers no Arrow stream; {fix}")
    return [table]


def streams_of(table: object, side: str) -> list[object]:
    parts = parts_of(table, side)
    try:
        return [part.__arrow_c_stream__() for part in parts]
    except Exception as error:
        raise Error(f"the {side} table gives no Arrow stream: {error}") from error


def read_frame(table: object, side: str, job: _native.Job) -> _native.Frame:
    streams = streams_of(table, side)
    try:
        if any(is_a(table, library, *classes) for library, classes in IN_MEMORY.items()):
            return _native.Frame.hold(streams)
        frame = _native.Frame.spool(streams[0], job)
    except Error as error:
        # Ctrl-C in a generator of batches comes back through Arrow as text.
        if "KeyboardInterrupt" in str(error):
            raise KeyboardInterrupt from None
        raise type(error)(f"the {side} table: {error}") from None
    if frame.row_count() == 0 and is_a(table, "pyarrow", "RecordBatchReader"):
        warnings.warn(
            f"the {side} table is a reader that gave no rows, as one does that was read before; "
            "DuckDB's also ends with the next query on its connection, so pass the relation itself",
            RuntimeWarning,
            stacklevel=4,
        )
    return frame


def open_both(
    left: Table, right: Table, keywords: _keywords.Keywords, settings: _native.Settings, job: _native.Job
) -> None:
    """Puts both tables into the settings.

    Streams are read at once and one after the other, because they may be bound to this thread or share a connection.
    """
    frame = None
    for number, (side, given) in enumerate(zip(_keywords.SIDES, (left, right), strict=True)):
        if isinstance(given, str | os.PathLike):
            settings.locate(number, os.fsencode(given))
            continue
        settings.locate(number, _keywords.text(f"{side}_name", keywords.get(f"{side}_name", side)).encode())
        frame = frame if frame is not None and right is left else read_frame(given, side, job)
        settings.set_frame(number, frame)
