"""One random diff: two tables, a command line, and the same again in the naive diff's terms."""

from dataclasses import dataclass
from random import Random
from typing import Any

import pyarrow as pa

from property.files import Table
from property.leniency import draw_leniency
from property.meaning import NULL, Meaning, of_text, of_typed
from property.naive_diff import STATUSES, Cell, Row, Rules
from property.rows import draw_records, store
from property.schemas import Column, draw_column

FORMATS = [("parquet", "parquet")] * 6 + [("csv", "csv")] * 3
FORMATS += [("tsv", "tsv"), ("csv", "tsv"), ("csv", "parquet"), ("parquet", "csv"), ("parquet", "tsv")]
PAIRING_FLAGS = {
    "match": [],
    "ignore": ["--duplicates", "ignore"],
    "error": ["--duplicates", "error"],
    "multiset": [],
    "distinct": ["--distinct"],
    "position": ["--by-position"],
}
PAIRINGS = [*PAIRING_FLAGS, "match", "match", "match", "match", "multiset"]
# Stands for a column of numbers between two untyped files, where all digits count.
ANY_NUMBER = pa.decimal128(38, 0)


@dataclass(frozen=True)
class Scenario:
    tables: list[Table]
    columns: dict[str, Column]  # Those that are compared, and the key.
    flags: list[str]
    rules: Rules
    samples: int
    passthrough: list[str]
    one_sided: dict[str, list[str]]

    def arguments(self) -> list[str]:
        types = [word for column in self.columns.values() for word in self._type_flag(column)]
        return ["diff", *(table.file_name for table in self.tables), *self.flags, *types, "--json", "-"]

    def read_text(self, text: str | None, name: str, side: int) -> Meaning:
        """The meaning of a cell that is given as text, by a file or by a sample."""
        column, untyped = self.columns[name], [table.untyped for table in self.tables]
        if text == "" and any(untyped):
            return NULL
        return of_text(text, ANY_NUMBER if all(untyped) and column.family == "number" else column.sides[side].kind)

    def rows(self, side: int) -> list[Row]:
        table = self.tables[side]
        records = [dict(zip(table.cells, cells, strict=True)) for cells in zip(*table.cells.values(), strict=True)]
        if table.untyped:
            records = [record for record in records if any(record.values())]  # Bare separators are no row.
        return [
            Row(number, {name: self._cell(record[name], name, side) for name in self.columns})
            for number, record in enumerate(records, start=1)
        ]

    def _cell(self, stored: Any, name: str, side: int) -> Cell:
        if not isinstance(stored, str):
            return Cell(of_typed(stored, self.tables[side].kinds[name]), None)
        both_untyped = all(table.untyped for table in self.tables)
        return Cell(self.read_text(stored, name, side), stored if both_untyped and stored else None)

    def _type_flag(self, column: Column) -> list[str]:
        """Names the type of an untyped column whose cells leave inference any doubt."""
        if not all(table.untyped for table in self.tables):
            return []
        for side, table in enumerate(self.tables):
            families = [self.read_text(cell, column.name, side)[0] for cell in table.cells[column.name] if cell]
            if families.count(column.family) <= 0.75 * len(families):
                temporal = "date" if pa.types.is_date(column.sides[0].kind) else "timestamp"
                return ["--type", f"{column.name}={temporal if column.family == 'instant' else column.family}"]
        return []


def _draw_tables(
    rng: Random, formats: tuple[str, str], key: list[Column], others: list[Column], *, alike: bool, in_step: bool
) -> list[Table]:
    records = draw_records(rng, key, others, in_step=in_step)
    order, layout_seed = key + others, rng.getrandbits(32)
    tables = []
    for side, stem in enumerate(("left", "right")):
        if rng.random() < 0.5 and not (alike and side == 1):
            order = rng.sample(order, len(order))
        kinds = {column.name: column.sides[side].stored_kind for column in order}
        reverse_maps = side == 1 and not alike
        cells = {column.name: store(rng, records[side], column, side, reverse_maps=reverse_maps) for column in order}
        tables.append(Table(f"{stem}.{formats[side]}", kinds, cells, layout_seed + (0 if alike else side)))
    return tables


def draw_scenario(rng: Random) -> Scenario:
    formats, pairing, alike = rng.choice(FORMATS), rng.choice(PAIRINGS), rng.random() < 0.5
    untyped = (formats[0] != "parquet", formats[1] != "parquet")
    key_count = rng.choice([1, 1, 2]) if pairing in ("match", "ignore", "error") else 0
    pairs_rows = key_count > 0 or pairing == "position"
    key = [draw_column(rng, f"k{i}", untyped, alike=alike, is_key=True) for i in range(key_count)]
    others = [draw_column(rng, f"v{i}", untyped, alike=alike, is_key=False) for i in range(rng.randint(2, 6))]
    tables = _draw_tables(rng, formats, key, others, alike=alike, in_step=pairing == "position" or rng.random() < 0.5)

    key_names = [column.name for column in key]
    flags = (["--key", ",".join(key_names)] if key else []) + PAIRING_FLAGS[pairing]
    passthrough, one_sided = [], {"left_only": [], "right_only": []}
    if len(others) > 2 and rng.random() < 0.3:
        spare = others.pop().name
        match fate := rng.choice(["--ignore", "--passthrough", *one_sided]):
            case "--ignore" | "--passthrough":
                flags += [fate, spare]
                passthrough += [spare] if fate == "--passthrough" else []
            case _:
                one_sided[fate].append(spare)
                del tables[fate == "left_only"].cells[spare]

    only = STATUSES
    if pairs_rows and rng.random() < 0.2:
        only = tuple(rng.sample(STATUSES, rng.randint(1, 2)))
        flags += ["--only", ",".join(only)]
    samples = rng.choice([0, 3, 10, 10, 10_000])
    flags += [] if samples == 10 else ["--samples", str(samples)]
    leniency_flags, leniency = draw_leniency(rng, key, others, pairs_rows=pairs_rows)

    columns = {column.name: column for column in key + others}
    compared = [name for name in tables[0].cells if name in columns and name not in key_names]
    rules = Rules(key_names, compared, leniency, pairing, only)
    return Scenario(tables, columns, flags + leniency_flags, rules, samples, passthrough, one_sided)
