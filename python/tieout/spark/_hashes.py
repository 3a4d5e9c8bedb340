"""Writes the Spark SQL that hashes a row.

Spark's xxhash64 passes over NULLs, does not see where an array ends, and hashes a decimal without its scale. So values
are framed, and the two sides are first given one type.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from pyspark.sql import types as t

INTEGER_DIGITS: dict[type, int] = {t.ByteType: 3, t.ShortType: 5, t.IntegerType: 10, t.LongType: 19}
MOST_DIGITS = 38
#: Spark hashes the values of these types alike exactly when tieout finds them equal, NaN and -0.0 included.
PLAIN_TYPES = (
    t.BinaryType,
    t.BooleanType,
    t.DateType,
    t.DayTimeIntervalType,
    t.DecimalType,
    t.DoubleType,
    t.FloatType,
    t.IntegralType,
    t.NullType,
    t.TimestampNTZType,
    t.TimestampType,
)
BITS_IN_MASK = 62


class UnhashableError(Exception):
    """Says that equal hashes would not prove two values identical, or that equal keys might hash differently."""


@dataclass(frozen=True)
class Cell:
    """Describes one side's value: its SQL, its type, and the type of its partner."""

    sql: str
    own: t.DataType
    other: t.DataType


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def digits_and_scale(kind: t.DataType) -> tuple[int, int]:
    if isinstance(kind, t.DecimalType):
        return kind.precision - kind.scale, kind.scale
    if type(kind) not in INTEGER_DIGITS:
        raise UnhashableError
    return INTEGER_DIGITS[type(kind)], 0


def in_common_type(cell: Cell) -> str:
    if isinstance(cell.own, t.IntegralType) and isinstance(cell.other, t.IntegralType):
        return f"cast({cell.sql} AS bigint)"
    digits, scale = map(max, digits_and_scale(cell.own), digits_and_scale(cell.other))
    if digits + scale > MOST_DIGITS:
        raise UnhashableError
    return f"cast({cell.sql} AS decimal({digits + scale}, {scale}))"


def framed_items(array: str, own: t.DataType, other: t.DataType, identifies: bool) -> str:
    item = f"item{len(array)}"
    framed_item = framed([Cell(item, own, other)], identifies)
    return f"size({array}), transform({array}, {item} -> struct({framed_item}))"


def arguments_for(cell: Cell, identifies: bool) -> str:
    own, other = cell.own, cell.other
    if isinstance(own, t.StringType) and isinstance(other, t.StringType):
        # Under any other collation, texts that differ may have one hash.
        return cell.sql if own.isUTF8BinaryCollation() else f"cast({cell.sql} AS binary)"
    if isinstance(own, t.ArrayType) and isinstance(other, t.ArrayType):
        return framed_items(cell.sql, own.elementType, other.elementType, identifies)
    # Equal maps may list their entries in different orders.
    if isinstance(own, t.MapType) and isinstance(other, t.MapType) and not identifies:
        keys = framed_items(f"map_keys({cell.sql})", own.keyType, other.keyType, identifies)
        return f"{keys}, {framed_items(f'map_values({cell.sql})', own.valueType, other.valueType, identifies)}"
    if isinstance(own, t.StructType) and isinstance(other, t.StructType) and own.names == other.names:
        if not 0 < len({name.lower() for name in own.names}) == len(own.names):
            raise UnhashableError
        members = [
            Cell(f"{cell.sql}.{quoted(a.name)}", a.dataType, b.dataType) for a, b in zip(own, other, strict=True)
        ]
        return framed(members, identifies)
    return cell.sql if own == other and isinstance(own, PLAIN_TYPES) else in_common_type(cell)


def framed(cells: Sequence[Cell], identifies: bool) -> str:
    """Returns the arguments of xxhash64 for these cells: masks that say which are NULL, and then their values."""
    masks = [
        " + ".join(f"if({cell.sql} IS NULL, {1 << bit}L, 0L)" for bit, cell in enumerate(cells[at : at + BITS_IN_MASK]))
        for at in range(0, len(cells), BITS_IN_MASK)
    ]
    return ", ".join([*masks, *(arguments_for(cell, identifies) for cell in cells)])


def salted_hash(cells: Sequence[Cell], salt: int, identifies: bool) -> str:
    """Returns the SQL of a 64-bit hash. If the cells identify a row, equal values are sure to have equal hashes."""
    return f"xxhash64({salt}L, {framed(cells, identifies)})"
