"""Changes that a careless hash or shortcut would miss: they keep the cells, the bytes, the sums or the row count."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

from property import values
from property.schemas import Column
from property.spelling import spell

Record = dict[str, Any]


@dataclass(frozen=True)
class Verbatim:
    """Text that need not be a valid value of its column. A side that cannot store it has NULL in its place."""

    text: str


def edit(rng: Random, record: Record, columns: list[Column], most: int = 3) -> Record:
    edited = dict(record)
    for column in rng.sample(columns, min(len(columns), most, rng.choice([1, 1, 2, 3]))):
        value, kind = record[column.name], column.sides[1].kind
        edited[column.name] = values.edit(rng, None if isinstance(value, Verbatim) else values.fit(value, kind), kind)
    return edited


def _trade(rng: Random, first: Any, second: Any) -> tuple[Any, Any]:
    """Returns two cells of one type, changed so that together they still hold the same content."""
    if type(first) is type(second) and rng.random() < 0.5:
        if isinstance(first, str | bytes | list):
            return first[:-1], first[-1:] + second
        if isinstance(first, Fraction):
            return first + 1, second - 1
    return second, first


def _trade_between_rows(rng: Random, records: list[Record], at: int, columns: list[Column]) -> None:
    name = rng.choice(columns).name
    nulls = [index for index, record in enumerate(records) if record[name] is None]
    other = rng.choice([(at + 1) % len(records), rng.randrange(len(records)), *nulls[:1]])
    first, second = _trade(rng, records[at][name], records[other][name])
    records[at], records[other] = records[at] | {name: first}, records[other] | {name: second}


def _trade_between_columns(rng: Random, records: list[Record], at: int, columns: list[Column]) -> None:
    twins = [(a.name, b.name) for index, a in enumerate(columns) for b in columns[index + 1 :] if a.sides == b.sides]
    if not twins:
        _trade_between_rows(rng, records, at, columns)
        return
    names = rng.choice(twins)
    records[at] = records[at] | dict(zip(names, _trade(rng, *(records[at][name] for name in names)), strict=True))


def _edit_one_cell(rng: Random, records: list[Record], at: int, columns: list[Column]) -> None:
    records[at] = edit(rng, records[at], columns, most=1)


def _add_digits(rng: Random, records: list[Record], at: int, columns: list[Column]) -> None:
    """Adds a leading zero to a number, or a decimal digit beyond the precision of its type."""
    record = records[at]
    spelled = [each for each in columns if each.sides[1].takes_any_text and isinstance(record[each.name], Fraction)]
    if not spelled:
        _edit_one_cell(rng, records, at, columns)
        return
    column = rng.choice(spelled)
    text = spell(record[column.name], column.sides[1].kind, 1)
    longer = text + "0" * rng.choice([0, 8, 17, 40, 80]) + "1"
    records[at] = record | {column.name: Verbatim(rng.choice([longer, longer, "0" + text.lstrip("-")]))}


def _miscount(rng: Random, records: list[Record], at: int, _: list[Column]) -> None:
    """Repeats, replaces, drops or moves a row. Two extra copies cancel in an XOR, and a replacement keeps the count."""
    other = rng.randrange(len(records))
    match rng.choice(["once more", "twice more", "in another's place", "dropped", "moved"]):
        case "once more":
            records.insert(rng.choice([at, other]), records[at])
        case "twice more":
            records[other:other] = [records[at]] * 2
        case "in another's place":
            records[other] = records[at]
        case "dropped":
            del records[at]
        case "moved":
            records[at], records[other] = records[other], records[at]


def plant_near_miss(rng: Random, records: list[Record], columns: list[Column]) -> None:
    if records:
        at = rng.choice([0, len(records) - 1, rng.randrange(len(records)), rng.randrange(len(records))])
        plant = rng.choice([_edit_one_cell, _trade_between_rows, _trade_between_columns, _add_digits, _miscount])
        plant(rng, records, at, columns)
