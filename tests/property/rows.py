"""Draws the rows of the left side, and then the right side from them."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

from property import values
from property.schemas import Column
from property.spelling import STYLES, spell

Record = dict[str, Any]
ROW_COUNTS = [0, 1, 2, 9, 40, 40, 40, 130, 130, 130, 400, 400, 1200]


@dataclass(frozen=True)
class Misfit:
    """Text that is no value of its column. A typed side holds NULL in its place."""

    text: str


def _fit_both(value: Any, column: Column) -> Any:
    return values.fit(values.fit(value, column.sides[0].kind), column.sides[1].kind)


def _draw_values(rng: Random, column: Column, count: int, *, is_key: bool) -> list[Any]:
    null_rate = rng.choice([0, 0, 0.03] if is_key else [0, 0, 0.03, 0.1, 0.5, 0.95])
    lossy_rate = 0 if is_key else rng.choice([0, 0, 0, 0.05])
    holds_text = column.family != "text" and any(side.style is not None for side in column.sides)
    misfit_rate = rng.choice([0, 0, 0.03]) if holds_text and not is_key else 0

    def draw_one() -> Any:
        if rng.random() < null_rate:
            return None
        if rng.random() < misfit_rate:
            return Misfit(rng.choice(["n/a", "007", "unknown"]))
        value = values.draw(rng, rng.choice(column.sides).kind)
        return value if rng.random() < lossy_rate else _fit_both(value, column)

    if is_key and column.family == "number" and rng.random() < 0.5:
        return [_fit_both(Fraction(index), column) for index in range(count)]
    if not is_key and rng.random() < 0.3:
        return rng.choices([draw_one() for _ in range(4)], k=count)
    return [draw_one() for _ in range(count)]


def _edit(rng: Random, record: Record, columns: list[Column]) -> Record:
    edited = dict(record)
    for column in rng.sample(columns, min(len(columns), rng.choice([1, 1, 2, 3]))):
        value, kind = record[column.name], column.sides[1].kind
        edited[column.name] = values.edit(rng, None if isinstance(value, Misfit) else values.fit(value, kind), kind)
    return edited


def _sort_key(record: Record, key: list[Column]) -> list[tuple[int, Any]]:
    cells = [record[column.name] for column in key]
    return [(0, 0) if cell is None else (2, 0) if cell != cell else (1, cell) for cell in cells]


def draw_records(rng: Random, key: list[Column], others: list[Column], *, in_step: bool) -> list[list[Record]]:
    """Both sides' records. `in_step` keeps them in one order."""
    count = rng.choice(ROW_COUNTS)
    drawn = {column.name: _draw_values(rng, column, count, is_key=column in key) for column in key + others}
    records = [dict(zip(drawn, cells, strict=True)) for cells in zip(*drawn.values(), strict=True)]
    repeat_rate = rng.choice([0, 0, 0.02, 0.3])
    if key and not repeat_rate:
        records = list({repr(_sort_key(record, key)): record for record in records}.values())
    for record in records[:]:
        while rng.random() < repeat_rate:
            records.append(rng.choice([record, _edit(rng, record, others)]))
    if key and rng.random() < 0.7:
        records.sort(key=lambda record: _sort_key(record, key))

    edit_rate, stray_rate = rng.choice([0, 0.02, 0.1, 0.1, 0.6]), rng.choice([0, 0, 0.01, 0.1])
    left, right = [], []
    for record in records:
        if rng.random() >= stray_rate:
            left.append(record)
        if rng.random() >= stray_rate:
            editable = key if key and rng.random() < 0.1 else others
            right.append(_edit(rng, record, editable) if rng.random() < edit_rate else record)
    if not in_step:
        for side in rng.choice([[left], [right], [left, right]]):
            rng.shuffle(side)
    return [left, right]


def store(rng: Random, records: list[Record], column: Column, side: int, *, reverse_maps: bool) -> list[Any]:
    """The cells that one side holds for a column."""
    storage = column.sides[side]
    respell_rate = rng.choice([0, 0, 0.05])

    def cell(value: Any) -> Any:
        if isinstance(value, Misfit):
            return None if storage.style is None else value.text
        fitted = values.fit(value, storage.kind)
        if storage.style is None:
            return values.to_cell(fitted, storage.kind, reverse_maps=reverse_maps)
        return spell(fitted, storage.kind, rng.choice(STYLES) if rng.random() < respell_rate else storage.style)

    return [cell(record[column.name]) for record in records]
