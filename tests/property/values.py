"""Random values of an Arrow type, small edits to them, and the cells that store them.

Until it is stored, a number is a Fraction (or a float for NaN, the infinities and -0), a time of any kind is whole
nanoseconds, and a struct or a map is a dict.
"""

import functools
import math
import unicodedata
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np
import pyarrow as pa

from property.meaning import DAY, FLOATS, NESTED, family, nearest_float, of_float, tick

WORDS = [
    "amber",
    "Brook",
    "CEDAR",
    "NA",
    "null",
    "007",
    "x" * 70,
    "école",
    "e\u0301cole",
    "Straße",
    "Жук",
    "東京",
    "🙂",
]
PUNCTUATION = [" ", " ", " ", "  ", ",", '"', '""', "\n", "\r\n", "\t", ";", "\\", '","']
FLOAT_EDGES = [math.nan, math.inf, -math.inf, -0.0, 0.0, 0.1, 1e23, 2.0**53, 2.0**63, 1e300, 5e-324, 0.1 + 0.2]
# Edits are of the sizes that tolerances have, so that many land exactly on a boundary.
NUMBER_STEPS = ["0.01", "0.5", "1", "2"]
PERCENT_STEPS = ["1", "10"]
TIME_STEPS = {"25ms": 25 * 10**6, "2s": 2 * 10**9, "5m": 300 * 10**9, "3h": DAY // 8, "1d": DAY}


@functools.cache
def _bounds(kind: pa.DataType) -> tuple[int, int]:
    """Returns the least and greatest number of steps that an exact type holds."""
    if pa.types.is_decimal(kind):
        return 1 - 10**kind.precision, 10**kind.precision - 1
    if pa.types.is_unsigned_integer(kind):
        return 0, 2**kind.bit_width - 1
    if pa.types.is_integer(kind):
        return -(2 ** (kind.bit_width - 1)), 2 ** (kind.bit_width - 1) - 1
    if pa.types.is_time(kind):
        return 0, DAY // tick(kind) - 1
    if pa.types.is_duration(kind) or tick(kind) == 1:
        return 1 - 2**63, 2**63 - 1
    # The range is 0001-01-03 to 9999-12-29, so that the year has four digits in any zone.
    return -719_160 * DAY // tick(kind), 2_932_894 * DAY // tick(kind)


@functools.cache
def _step(kind: pa.DataType) -> Fraction | int:
    if pa.types.is_decimal(kind):
        return Fraction(1, 10**kind.scale)
    return Fraction(1) if pa.types.is_integer(kind) else tick(kind)


def member_kind(kind: pa.DataType, name: str) -> pa.DataType:
    return kind.item_type if pa.types.is_map(kind) else kind.field(name).type


def _draw_member(rng: Random, kind: pa.DataType) -> Any:
    return None if rng.random() < 0.15 else draw(rng, kind)


def draw(rng: Random, kind: pa.DataType) -> Any:
    if pa.types.is_floating(kind):
        ordinary = [Fraction(rng.randint(-9999, 9999), 100), rng.uniform(-1, 1) * 10 ** rng.randint(-8, 18)]
        return fit(rng.choice(FLOAT_EDGES if rng.random() < 0.12 else ordinary), kind)
    match family(kind):
        case "boolean":
            return rng.random() < 0.5
        case "text":
            return "".join(rng.choice(rng.choice([WORDS, WORDS, PUNCTUATION])) for _ in range(rng.randrange(6)))
        case "bytes":
            return bytes(rng.choices(b"\0\1a A\x7f\x80\xff", k=rng.randrange(7)))
        case "list":
            return [_draw_member(rng, kind.value_type) for _ in range(rng.randrange(4))]
        case "map":
            return {key: _draw_member(rng, kind.item_type) for key in rng.sample("pqrs", rng.randrange(4))}
        case "struct":
            return {field.name: _draw_member(rng, field.type) for field in kind}
    least, greatest = _bounds(kind)
    if rng.random() < 0.05:
        return rng.choice([least, greatest, 0]) * _step(kind)
    reach = 10 ** rng.randint(1, len(str(greatest)))
    return rng.randint(max(least, -reach), min(greatest, reach)) * _step(kind)


def _flip_bit(rng: Random, value: Any, kind: pa.DataType) -> Any:
    if pa.types.is_floating(kind):
        bits = np.array(nearest_float(value, kind.bit_width), FLOATS[kind.bit_width])
        bits.view(f"u{kind.byte_width}")[...] ^= 1 << rng.randrange(kind.bit_width)
        return fit(float(bits), kind)
    if isinstance(value, str | bytes):
        at = rng.randrange(len(value))
        if isinstance(value, bytes):
            return value[:at] + bytes([value[at] ^ 1 << rng.randrange(8)]) + value[at + 1 :]
        return value[:at] + (chr(ord(value[at]) ^ 1) if value[at].isalpha() else "_") + value[at + 1 :]
    return (value // _step(kind) ^ 1 << rng.randrange(_bounds(kind)[1].bit_length())) * _step(kind)


def edit(rng: Random, value: Any, kind: pa.DataType) -> Any:
    """Returns an edited value: mostly a near miss, which an exact comparison detects and a relaxation may absorb."""
    if value is None or isinstance(value, float) or rng.random() < 0.2:
        return rng.choice([None, draw(rng, kind)])
    sign = rng.choice([-1, 1])
    match family(kind):
        case "boolean":
            return not value
        case name if name not in NESTED and value and rng.random() < 0.2:
            return _flip_bit(rng, value, kind)
        case "number" if rng.random() < 0.25:
            if pa.types.is_floating(kind):
                stored = FLOATS[kind.bit_width](nearest_float(value, kind.bit_width))
                return fit(float(np.nextafter(stored, FLOATS[kind.bit_width](0))), kind)
            return value + sign * _step(kind)
        case "number":
            absolute, share = Fraction(rng.choice(NUMBER_STEPS)), Fraction(rng.choice(PERCENT_STEPS)) / 100
            return value + sign * rng.choice([absolute, value * share])
        case "instant" | "time" | "duration":
            return value + sign * (rng.choice([0, *TIME_STEPS.values()]) + rng.choice([0, tick(kind)]))
        case "text":
            other_forms = [value.upper(), value.lower(), unicodedata.normalize("NFD", value)]
            spaced = [f" {value} ", f"{value} ", f"{value}\u00a0", value.replace(" ", " \t"), value.replace("\r", "")]
            return rng.choice([*other_forms, *spaced, value + "x", value[:-1]])
        case "bytes":
            return value + b"\0"
        case "list" if value and rng.random() < 0.7:
            return rng.choice(
                [value[::-1], [*value, None], value[1:], [edit(rng, value[0], kind.value_type), *value[1:]]]
            )
        case "map" | "struct" if value:
            name = rng.choice(sorted(value))
            return value | {name: edit(rng, value[name], member_kind(kind, name))}
    return draw(rng, kind)


def fit(value: Any, kind: pa.DataType) -> Any:
    """Returns what is left of a value in a type that may be too narrow for it."""
    if value is None:
        return None
    if pa.types.is_floating(kind):
        stored = nearest_float(value, kind.bit_width)
        has_no_fraction = not math.isfinite(stored) or repr(stored) == "-0.0"
        return stored if has_no_fraction else of_float(stored, kind.bit_width)[1]
    match family(kind):
        case "number" | "instant" | "time" | "duration":
            least, greatest = _bounds(kind)
            steps = 0 if isinstance(value, float) else value // _step(kind)
            return min(max(steps, least), greatest) * _step(kind)
        case "bytes" if pa.types.is_fixed_size_binary(kind):
            return value[: kind.byte_width].ljust(kind.byte_width, b"\0")
        case "list":
            return [fit(item, kind.value_type) for item in value]
        case "map":
            return {key: fit(item, kind.item_type) for key, item in value.items()}
        case "struct":
            return {field.name: fit(value[field.name], field.type) for field in kind}
    return value


def to_cell(value: Any, kind: pa.DataType, *, reverse_maps: bool) -> Any:
    """Converts a value that fits `kind` to the form that pyarrow.array takes."""
    if value is None:
        return None
    match family(kind):
        case "number" if pa.types.is_floating(kind):
            return FLOATS[kind.bit_width](float(value))
        case "number" if pa.types.is_decimal(kind):
            return Decimal(f"{value // _step(kind)}e-{kind.scale}")
        case "number" | "instant" | "time" | "duration":
            return value // _step(kind)
        case "list":
            return [to_cell(item, kind.value_type, reverse_maps=reverse_maps) for item in value]
        case "map":
            keys = sorted(value, reverse=reverse_maps)
            return [(key, to_cell(value[key], kind.item_type, reverse_maps=reverse_maps)) for key in keys]
        case "struct":
            return {field.name: to_cell(value[field.name], field.type, reverse_maps=reverse_maps) for field in kind}
    return value
