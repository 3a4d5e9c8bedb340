"""What a cell means under the documented value rules, in exact arithmetic. Shares no code with the engine.

A meaning is a hashable pair (kind, payload), and two cells are equal when their meanings are.
"""

import datetime
import functools
import json
import math
import re
import unicodedata
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import pyarrow as pa

Meaning = tuple[str, Any]

NULL: Meaning = ("null", None)
NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}
DAY = 86_400 * 10**9
EPOCH = datetime.date(1970, 1, 1)
FLOATS = {16: np.float16, 32: np.float32, 64: np.float64}
NESTED = ("list", "map", "struct")
BOOLEANS = {"true": True, "t": True, "1": True, "false": False, "f": False, "0": False}

NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?", re.IGNORECASE)
NOT_FINITE = re.compile(r"nan|-?inf(inity)?", re.IGNORECASE)
CLOCK = re.compile(r"(\d\d):(\d\d)(?::(\d\d(?:\.\d+)?))?")
INSTANT = re.compile(r"(\d{4}-\d\d-\d\d)(?:[T ]([\d:.]+) ?(?:Z|([-+])(\d\d:\d\d))?)?")


@functools.cache
def family(kind: pa.DataType) -> str:
    """Returns the family of a type. The types of one family compare with each other by value."""
    tests = {
        "number": (pa.types.is_integer, pa.types.is_decimal, pa.types.is_floating),
        "instant": (pa.types.is_timestamp, pa.types.is_date),
        "time": (pa.types.is_time,),
        "duration": (pa.types.is_duration,),
        "boolean": (pa.types.is_boolean,),
        "text": (pa.types.is_string, pa.types.is_large_string),
        "bytes": (pa.types.is_binary, pa.types.is_large_binary, pa.types.is_fixed_size_binary),
        "map": (pa.types.is_map,),
        "list": (pa.types.is_list, pa.types.is_large_list),
        "struct": (pa.types.is_struct,),
    }
    return next(name for name, members in tests.items() if any(test(kind) for test in members))


@functools.cache
def tick(kind: pa.DataType) -> int:
    """Returns the nanoseconds in one step of a temporal type."""
    return DAY if pa.types.is_date(kind) else NANOSECONDS[kind.unit]


def nearest_float(value: Fraction | float, bits: int) -> float:
    with np.errstate(over="ignore"):
        return float(FLOATS[bits](float(value)))


def shortest_decimal(value: float, bits: int) -> str:
    return np.format_float_scientific(FLOATS[bits](value), unique=True, trim="-")


def of_float(value: float, bits: int) -> Meaning:
    if not math.isfinite(value):
        return ("not finite", repr(value))
    return ("number", Fraction(value) if value.is_integer() else Fraction(shortest_decimal(value, bits)))


def of_typed(cell: Any, kind: pa.DataType) -> Meaning:
    """Returns the meaning of `cell`, which is what pyarrow.array takes for `kind`, with times as whole ticks."""
    if cell is None:
        return NULL
    match name := family(kind):
        case "number":
            return of_float(float(cell), kind.bit_width) if pa.types.is_floating(kind) else (name, Fraction(cell))
        case "instant" | "time" | "duration":
            return (name, cell * tick(kind))
        case "list":
            return ("members", tuple((index, of_typed(item, kind.value_type)) for index, item in enumerate(cell)))
        case "map":
            return ("members", tuple(sorted((key, of_typed(item, kind.item_type)) for key, item in cell)))
        case "struct":
            return ("members", tuple(sorted((field.name, of_typed(cell[field.name], field.type)) for field in kind)))
    return (name, cell)


def _of_number_text(text: str, kind: pa.DataType) -> Meaning:
    exact = Fraction(text)
    if pa.types.is_floating(kind) and math.isfinite(nearest := nearest_float(exact, kind.bit_width)):
        shortest = Decimal(shortest_decimal(nearest, kind.bit_width))
        digits = len(Decimal(text).as_tuple().digits)
        longer = digits > len(shortest.as_tuple().digits) and Context(prec=digits).plus(Decimal(nearest)) == exact
        if exact == shortest or longer:
            return of_float(nearest, kind.bit_width)
    return ("number", exact)


def _clock_nanoseconds(text: str) -> Fraction:
    hours, minutes, seconds = CLOCK.fullmatch(text).groups("0")
    return (int(hours) * 3600 + int(minutes) * 60 + Fraction(seconds)) * 10**9


def _of_json(value: Any) -> Meaning:
    match value:
        case None:
            return NULL
        case list():
            return ("members", tuple(enumerate(map(_of_json, value))))
        case dict():
            return ("members", tuple(sorted((name, _of_json(member)) for name, member in value.items())))
    return ({bool: "boolean", Fraction: "number", str: "text"}[type(value)], value)


def of_text(text: str | None, kind: pa.DataType) -> Meaning:
    """Returns the meaning of text that is compared with a value of `kind`. Text that does not parse stays text."""
    if text is None:
        return NULL
    name = family(kind)
    if name == "number" and NUMBER.fullmatch(text):
        return _of_number_text(text, kind)
    if name == "number" and NOT_FINITE.fullmatch(text):
        return of_float(float(text), 64)
    if name == "boolean" and text.lower() in BOOLEANS:
        return (name, BOOLEANS[text.lower()])
    if name == "time" and CLOCK.fullmatch(text):
        return (name, _clock_nanoseconds(text))
    if name == "instant" and (found := INSTANT.fullmatch(text)):
        day, clock, sign, offset = found.groups("00:00")
        local = (datetime.date.fromisoformat(day) - EPOCH).days * DAY + _clock_nanoseconds(clock)
        return (name, local + _clock_nanoseconds(offset) * (1 if sign == "-" else -1))
    if name in NESTED and text.startswith(("[", "{")):
        return _of_json(json.loads(text, parse_int=Fraction, parse_float=Fraction))
    return ("text", text)


@dataclass(frozen=True)
class Leniency:
    """The differences that the options tolerate in one column, down to the leaves of nested values."""

    text: frozenset[str] = frozenset()  # May hold "whitespace", "case" and "unicode_form".
    absolute: Fraction = Fraction(0)
    percent: Fraction = Fraction(0)
    nanoseconds: Fraction = Fraction(0)

    def relax(self, meaning: Meaning) -> Meaning:
        if not self.text:
            return meaning
        kind, payload = meaning
        if kind == "members":
            return (kind, tuple((name, self.relax(member)) for name, member in payload))
        if kind != "text":
            return meaning
        if "whitespace" in self.text:
            payload = " ".join(payload.split())
        if "case" in self.text:
            payload = payload.casefold()
        if "unicode_form" in self.text:
            payload = unicodedata.normalize("NFC", payload)
        return (kind, payload)

    def accepts(self, left: Meaning, right: Meaning) -> bool:
        (kind, old), (right_kind, new) = left, right
        if kind != right_kind:
            return False
        if kind == "number":
            return abs(new - old) <= max(self.absolute, self.percent / 100 * abs(old))
        if kind in ("instant", "time", "duration"):
            return abs(new - old) <= self.nanoseconds
        if kind == "members":
            same_names = [name for name, _ in old] == [name for name, _ in new]
            return same_names and all(self.accepts(a, b) for (_, a), (_, b) in zip(old, new, strict=True))
        return self.relax(left) == self.relax(right)
