"""Draws the rows of the left side, and then the right side from them."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

from property import values
from property.near_misses import Record, Verbatim, edit, plant_near_miss
from property.schemas import Column, Form
from property.sources import Source
from property.spelling import STYLES, spell

JSON_WORDS = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}
JSON_WORDS |= {"t": "true", "true": "true", "f": "false", "false": "false"}
# Maps each row count to its weight. The largest is more than a batch, and more than type inference looks at.
ROW_COUNTS = {0: 6, 1: 12, 2: 20, 5: 40, 9: 50, 20: 70, 40: 50, 70: 25, 130: 20, 400: 6, 2300: 1}


@dataclass(frozen=True)
class Shape:
    """Says how the two tables of a pair relate."""

    sources: list[Source]
    alike: bool  # Both sides have the same types and layout.
    in_step: bool  # Both sides have their rows in the same order.
    unruly: bool  # One column is edited in every row.
    rows: int | None = None  # If this is given, few other cells are edited, as after a migration.


def _fit_both(value: Any, column: Column) -> Any:
    return values.fit(values.fit(value, column.sides[0].kind), column.sides[1].kind)


def _draw_values(rng: Random, column: Column, count: int, *, is_key: bool) -> list[Any]:
    null_rate = rng.choice([0, 0, 0.03] if is_key else [0, 0, 0.03, 0.1, 0.5, 0.95])
    lossy_rate = 0.05 if not is_key and rng.random() < 0.1 else 0
    holds_text = column.family != "text" and any(side.takes_any_text for side in column.sides)
    misfit_rate = rng.choice([0, 0, 0.03]) if holds_text and not is_key else 0

    def draw_one() -> Any:
        if rng.random() < null_rate:
            return None
        if rng.random() < misfit_rate:
            return Verbatim(rng.choice(["n/a", "007", "unknown"]))
        value = values.draw(rng, rng.choice(column.sides).kind)
        return value if rng.random() < lossy_rate else _fit_both(value, column)

    if is_key and column.family == "number" and rng.random() < 0.5:
        return [_fit_both(Fraction(index), column) for index in range(count)]
    if not is_key and rng.random() < 0.3:
        return rng.choices([draw_one() for _ in range(4)], k=count)
    if is_key and count > max(ROW_COUNTS):
        # Small values come up so often that most of a large table's keys would repeat.
        distinct: dict[Any, None] = {}
        for _ in range(5 * count):
            distinct[draw_one()] = None
            if len(distinct) == count:
                return list(distinct)
    return [draw_one() for _ in range(count)]


def _sort_key(record: Record, key: list[Column]) -> list[tuple[int, Any]]:
    cells = [record[column.name] for column in key]
    return [(0, 0) if cell is None else (2, 0) if cell != cell else (1, cell) for cell in cells]


def draw_records(rng: Random, key: list[Column], others: list[Column], shape: Shape) -> list[list[Record]]:
    """Draws the records of both sides."""
    (count,) = rng.choices(list(ROW_COUNTS), list(ROW_COUNTS.values()))
    count = shape.rows or count
    drawn = {column.name: _draw_values(rng, column, count, is_key=column in key) for column in key + others}
    records = [dict(zip(drawn, cells, strict=True)) for cells in zip(*drawn.values(), strict=True)]
    repeat_rate = rng.choice([0, 0, 0.02, 0.3])
    if key and not repeat_rate:
        records = list({repr(_sort_key(record, key)): record for record in records}.values())
    for record in records[:]:
        while rng.random() < repeat_rate:
            records.append(rng.choice([record, edit(rng, record, others)]))
    if key and rng.random() < 0.7:
        records.sort(key=lambda record: _sort_key(record, key))

    edit_rate, stray_rate = rng.choice([0, 0.02, 0.1, 0.1, 0.6]), rng.choice([0, 0, 0.01, 0.1])
    if shape.rows:
        edit_rate, stray_rate = min(edit_rate, 0.02), min(stray_rate, 0.01)
    if rng.random() < 0.4:
        edit_rate = stray_rate = 0  # The verdict then depends on a single near miss.
    left, right = [], []
    for record in records:
        if rng.random() >= stray_rate:
            left.append(record)
        if rng.random() >= stray_rate:
            editable = key if key and rng.random() < 0.1 else others
            right.append(edit(rng, record, editable) if rng.random() < edit_rate else record)
    if shape.unruly:
        right = [edit(rng, record, others[:1]) for record in right]
    for _ in range(rng.choice([0, 1, 1, 1, 1, 3])):
        plant_near_miss(rng, right, key + others if rng.random() < 0.3 else others)
    if not shape.in_step:
        for side in rng.choice([[left], [right], [left, right]]):
            rng.shuffle(side)
    return [left, right]


def store(rng: Random, records: list[Record], column: Column, side: int, *, reverse_maps: bool) -> list[Any]:
    """Returns the cells that one side stores for a column."""
    storage = column.sides[side]
    respell_rate = rng.choice([0, 0, 0.05])

    def cell(value: Any) -> Any:
        if isinstance(value, Verbatim):
            return value.text if storage.takes_any_text else None
        fitted = values.fit(value, storage.kind)
        if storage.form is Form.TYPED:
            return values.to_cell(fitted, storage.kind, reverse_maps=reverse_maps)
        text = spell(fitted, storage.kind, rng.choice(STYLES) if rng.random() < respell_rate else storage.style)
        return JSON_WORDS.get(text.lower(), text) if text and storage.form is Form.LITERAL else text

    return [cell(record[column.name]) for record in records]
