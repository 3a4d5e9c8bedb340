"""One random diff of a pair of tables: its options, and the equivalent rules for the naive diff."""

from dataclasses import dataclass, replace
from random import Random
from typing import Any

import pyarrow as pa

from property.filters import Test, draw_filters
from property.leniency import draw_leniency
from property.meaning import NESTED
from property.naive_diff import STATUSES, Row, Rules
from property.pair import Pair
from property.table import Table

PAIRING_OPTIONS = {
    "match": {},
    "ignore": {"duplicates": "ignore"},
    "error": {"duplicates": "error"},
    "multiset": {},
    "distinct": {"distinct": True},
    "position": {"by_position": True},
}
PAIRINGS = [*PAIRING_OPTIONS, "match", "match", "match", "match", "multiset"]


@dataclass(frozen=True)
class Scenario:
    pair: Pair
    tables: list[Table]  # These are as written: a column may be missing, or renamed on the right.
    options: dict[str, Any]  # The keywords of tieout.diff.
    rules: Rules
    filters: list[Test]

    def rows(self, side: int) -> tuple[list[Row], int]:
        """Returns the rows of a side that are compared, and the number that the filter excludes."""
        table = self.tables[side]
        rows = zip(table.rows(), self.pair.meanings[side], strict=True)
        read = [cells for stored, cells in rows if not self.pair.skips(side, table, stored)]
        kept = [Row(number, cells) for number, cells in enumerate(filter(self.filters[side], read), start=1)]
        return kept, len(read) - len(kept)


def _named_types(pair: Pair, names: list[str]) -> dict[str, str]:
    """Returns explicit types for the untyped columns whose type might not be inferred from their cells."""
    types = {}
    for column in (pair.columns[name] for name in names if pair.columns[name].is_inferred):
        if column.family in NESTED:
            # Only a JSON file's own lists and objects tell that the other side's text is JSON.
            literals = [table.cells[column.name] for table in pair.tables if column.name in table.literals]
            if all(cell is None for cells in literals for cell in cells):
                types[column.name] = "json"
            continue
        for rows in pair.meanings:
            families = [cells[column.name].meaning[0] for cells in rows if cells[column.name].spelling]
            if families.count(column.family) <= 0.75 * len(families):
                temporal = "date" if pa.types.is_date(column.sides[0].kind) else "timestamp"
                types[column.name] = temporal if column.family == "instant" else column.family
    return types


def _renamed(table: Table, old: str, new: str) -> Table:
    def renamed(by_name: dict[str, Any]) -> dict[str, Any]:
        return {new if name == old else name: value for name, value in by_name.items()}

    literals = frozenset(renamed(dict.fromkeys(table.literals)))
    return replace(table, kinds=renamed(table.kinds), cells=renamed(table.cells), literals=literals)


def draw_scenario(rng: Random, pair: Pair) -> Scenario:
    pairing = rng.choice(PAIRINGS + ["position"] * pair.in_step)
    key = pair.key[: rng.choice([1, 2, 2, 2])] if pairing in ("match", "ignore", "error") else []
    pairs_rows = bool(key) or pairing == "position"
    options = PAIRING_OPTIONS[pairing] | pair.reading_options() | ({"key": key} if key else {})
    tables, compared = list(pair.tables), [name for name in pair.tables[0].cells if name not in key]

    one_sided: dict[str, list[str]] = {"left_only": [], "right_only": []}
    if rng.random() < 0.3:
        spare = compared.pop(rng.randrange(len(compared)))
        match fate := rng.choice(["ignore", "passthrough", "columns", *one_sided]):
            case "ignore" | "passthrough":
                options[fate] = [spare]
            case "columns":
                options[fate] = compared
            case _:
                one_sided[fate].append(spare)
                lacking = tables[fate == "left_only"]
                names = [name for name in lacking.cells if name != spare]
                tables[fate == "left_only"] = lacking.part(0, len(lacking), names)
    if types := _named_types(pair, key + compared):
        options["type"] = types

    filter_options, filters = draw_filters(rng, pair, key + compared)
    if not filter_options and rng.random() < 0.1:
        old = rng.choice(key + compared)
        new = rng.choice([old.upper(), "other"])
        tables[1] = _renamed(tables[1], old, new)
        options |= {"rename": {old: new}} if new == "other" else {}
    if pairs_rows and rng.random() < 0.2:
        options["only"] = rng.sample(STATUSES, rng.randint(1, 2))
    if rng.random() < 0.1:
        options["allow"] = rng.choice(["1", "2", "5%", "50%"])
    if rng.random() < 0.1:
        options["by"] = rng.choice(key + compared)
    # So many samples of a large table would be refused under the tightest memory limits.
    options["samples"] = rng.choice([0, 3, 10, 10, 10_000 if len(tables[0]) < 10_000 else 1000])
    by_role = ([pair.columns[name] for name in names] for names in (key, compared))
    leniency_options, leniency = draw_leniency(rng, *by_role, pairs_rows=pairs_rows)

    only, allow = tuple(options.get("only", STATUSES)), options.get("allow", "0")
    rules = Rules(key, compared, leniency, pairing, only, allow, one_sided)
    return Scenario(pair, tables, options | filter_options | leniency_options, rules, filters)
