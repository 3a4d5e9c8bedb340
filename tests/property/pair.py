"""Two random tables, one drawn from the other, and what their cells mean."""

import functools
import re
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import pyarrow as pa

from property.meaning import NULL, Meaning, family, of_text, of_typed
from property.naive_diff import Cell
from property.rows import Shape, draw_records, store
from property.schemas import Column, Form, draw_column
from property.sources import Location, Source, draw_sources
from property.table import Place, Table
from property.writers.text import is_bare

SIDES = ("left", "right")
# This type stands for a column of numbers that both sides store as text, where all digits count.
ANY_NUMBER = pa.decimal128(38, 0)
# Spaces outside the strings of a JSON file are not part of a cell.
LAYOUT = re.compile(r'("(?:\\.|[^"\\])*")| ')


@dataclass(frozen=True)
class Pair:
    sources: list[Source]
    tables: list[Table]  # Both have the columns under their left names.
    columns: dict[str, Column]
    key: list[str]  # These columns were drawn to serve as the key.
    alike: bool
    in_step: bool

    def write(self, rng: Random, tables: list[Table], place: Place) -> list[Location]:
        """Writes both tables. Two tables with the same seed and schema get the same layout."""
        seed = rng.getrandbits(32)
        return [
            source.write(table, replace(place, stem=SIDES[side]), Random(seed + (0 if self.alike else side)))
            for side, (source, table) in enumerate(zip(self.sources, tables, strict=True))
        ]

    def reading_options(self) -> dict[str, Any]:
        options: dict[str, Any] = {}
        for side, table in zip(SIDES, self.tables, strict=True):
            options |= {f"{side}_null": table.null_token} if table.null_token else {}
            options |= {f"{side}_quoted_empty_is_text": True} if table.quoted_empty_is_text else {}
        return options

    def read_text(self, text: str | None, name: str, side: int) -> Meaning:
        """Returns the meaning of a cell that a file or a sample gives as text."""
        column = self.columns[name]
        if text == "" and self._empty_is_null:
            return NULL
        is_spelled = all(each.form is not Form.TYPED for each in column.sides)
        return of_text(text, ANY_NUMBER if is_spelled and column.family == "number" else column.sides[side].kind)

    @functools.cached_property
    def meanings(self) -> list[list[dict[str, Cell]]]:
        """Returns the meaning of every cell, indexed by side, row and column."""
        return [
            [
                {name: self._cell(cell, name, side) for name, cell in zip(table.cells, row, strict=True)}
                for row in table.rows()
            ]
            for side, table in enumerate(self.tables)
        ]

    def skips(self, side: int, table: Table, row: tuple[Any, ...]) -> bool:
        """Returns whether the reader skips this row, as it does a line of nothing but separators."""
        return not self.sources[side].has_empty_text and is_bare(table, row)

    @functools.cached_property
    def _empty_is_null(self) -> bool:
        sides = zip(self.sources, self.tables, strict=True)
        return any(not source.has_empty_text and not table.quoted_empty_is_text for source, table in sides)

    def _cell(self, stored: Any, name: str, side: int) -> Cell:
        if not isinstance(stored, str):
            return Cell(of_typed(stored, self.tables[side].kinds[name]), None)
        meaning = self.read_text(stored, name, side)
        if name in self.tables[side].literals:
            stored = LAYOUT.sub(r"\1", stored)
        return Cell(meaning, stored if self.columns[name].is_inferred and meaning != NULL else None)


def _draw_columns(rng: Random, sources: list[Source], *, alike: bool) -> tuple[list[Column], list[Column]]:
    key = [draw_column(rng, f"k{i}", sources, alike=alike, is_key=True) for i in range(rng.choice([1, 1, 2]))]
    others: list[Column] = []
    for name in (f"v{i}" for i in range(rng.randint(2, 5))):
        # Some columns copy the types of the one before, so that the two can trade cells.
        is_twin = others and rng.random() < 0.25
        others.append(
            replace(others[-1], name=name) if is_twin else draw_column(rng, name, sources, alike=alike, is_key=False)
        )
    return key, others


def _has_many_values(kind: pa.DataType) -> bool:
    return family(kind) == "text" or (family(kind) != "bytes" and kind.bit_width >= 32)


def draw_shape(rng: Random) -> Shape:
    return Shape(draw_sources(rng), rng.random() < 0.5, rng.random() < 0.6, rng.random() < 0.15)


def draw_pair(rng: Random, shape: Shape | None = None) -> Pair:
    shape = shape or draw_shape(rng)
    sources, alike, in_step = shape.sources, shape.alike, shape.in_step
    key, others = _draw_columns(rng, sources, alike=alike)
    # A key of few values, such as a boolean, would leave far fewer rows than were asked for.
    while shape.rows and not all(_has_many_values(side.kind) for side in key[0].sides):
        key, others = _draw_columns(rng, sources, alike=alike)
    records = draw_records(rng, key, others, shape)
    # A JSON file without rows has no columns, so the records are drawn again.
    while any(source.has_literals and not rows for source, rows in zip(sources, records, strict=True)):
        records = draw_records(rng, key, others, shape)

    order, tables, marks = key + others, [], {}
    for side, source in enumerate(sources):
        if not (alike and side == 1):
            order = rng.sample(order, len(order)) if rng.random() < 0.5 else order
            marks = rng.choice([{}] * 6 + [{"null_token": "\\N"}, {"quoted_empty_is_text": True}])
        kinds = {column.name: column.sides[side].stored_kind for column in order}
        cells = {
            column.name: [*map(source.keeps, store(rng, records[side], column, side, reverse_maps=side > alike))]
            for column in order
        }
        literals = frozenset(column.name for column in order if column.sides[side].form is Form.LITERAL)
        tables.append(Table(kinds, cells, literals, **(marks if source.is_csv else {})))
    columns = {column.name: column for column in key + others}
    return Pair(sources, tables, columns, [column.name for column in key], alike, in_step)
