"""Converts a pandas frame to an Arrow table. PyArrow's own conversion would silently drop or cut some values."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from tieout._errors import Error

# When pandas infers one of these kinds for a column of objects, PyArrow either converts it exactly or fails.
SAFE_OBJECTS = frozenset({"empty", "string", "bytes", "boolean", "integer", "floating", "decimal"})
SEQUENCES = (list, tuple, np.ndarray)


def is_kept(given: Any, converted: Any) -> bool:
    if isinstance(given, dict):
        members = converted if isinstance(converted, dict) else {}
        return given.keys() == members.keys() and all(is_kept(item, members[name]) for name, item in given.items())
    if isinstance(given, SEQUENCES):
        return isinstance(converted, list) and len(given) == len(converted) and all(map(is_kept, given, converted))
    if converted is None:
        return bool(pd.isna(given))
    return isinstance(given, bool | np.bool_) == isinstance(converted, bool) and bool(given == converted)


def converted_whole(values: Any, array: Any) -> bool:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return converted_whole(values.dtype.categories, pa.array(values.dtype.categories, from_pandas=True))
    if values.dtype != object or pd.api.types.infer_dtype(values) in SAFE_OBJECTS:
        return True
    return all(map(is_kept, values, array.to_pylist()))


def column_of(values: Any) -> Any:
    """Converts a column to Arrow.

    A column that cannot be converted exactly gets a stand-in, which the engine refuses only if it has to read it.
    """
    try:
        array = pa.array(values, from_pandas=True)
        if converted_whole(values, array):
            return array
    except (pa.ArrowException, TypeError, ValueError, OverflowError):
        pass  # The error is dropped because it quotes a value, which may be one to mask.
    kinds = {type(value).__name__ for value in values.dropna()} if values.dtype == object else {str(values.dtype)}
    reason = f"no one type of Arrow holds its values ({', '.join(sorted(kinds))}) exactly"
    return pa.ExtensionArray.from_storage(pa.opaque(pa.null(), reason, "tieout"), pa.nulls(len(values)))


def name_of(label: object) -> str:
    return "_".join(str(part) for part in label if part != "") if isinstance(label, tuple) else str(label)


def index_columns(frame: Any, side: str) -> list[tuple[str, Any]]:
    index = frame.index
    # An unnamed index of integers is not data. It holds the row numbers that sorting and filtering leave behind.
    if index.names == [None] and pd.api.types.is_integer_dtype(index):
        return []
    columns = {name_of(label): values for label, values in frame.items()}
    levels = []
    for level, label in enumerate(index.names):
        name = f"__index_level_{level}__" if label is None else name_of(label)
        values = pd.Series(index.get_level_values(level), copy=False)
        if name not in columns:
            levels.append((name, values))
        elif not values.equals(columns[name].reset_index(drop=True)):
            raise Error(f'the {side} table has an index "{name}" and another column of that name; rename one of them')
    return levels


def arrow_table(frame: Any, side: str) -> Any:
    columns = index_columns(frame, side) + [(name_of(label), values) for label, values in frame.items()]
    return pa.table([column_of(values) for _, values in columns], names=[name for name, _ in columns])
