"""Applies the documented row rules the slow and obvious way: it keeps rows in dictionaries and compares every cell."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from property.meaning import Leniency, Meaning

STATUSES = ("changed", "removed", "added")


class Cell(NamedTuple):
    meaning: Meaning
    # This is set only between two untyped files, where equal cells that are written differently count as respelled.
    spelling: str | None


class Row(NamedTuple):
    number: int
    cells: dict[str, Cell]


class Difference(NamedTuple):
    left: Row | None
    right: Row | None
    changed: tuple[str, ...] = ()


@dataclass(frozen=True)
class Rules:
    key: list[str]
    compared: list[str]  # The other columns, in the left table's order.
    leniency: dict[str, Leniency]
    pairing: str  # "match", "ignore" or "error" with a key; else "multiset", "distinct" or "position".
    only: tuple[str, ...]
    allow: str
    one_sided: dict[str, list[str]]  # Lists the columns under "left_only" and "right_only".

    def relaxed(self, row: Row, names: list[str]) -> tuple[Meaning, ...]:
        return tuple(self.leniency[name].relax(row.cells[name].meaning) for name in names)


@dataclass
class Tally:
    """A count with bounds: where several rows could cancel, the rules do not say which pairs are formed."""

    least: int = 0
    most: int = 0

    def allowed(self) -> range:
        return range(self.least, self.most + 1)


def group(rows: Iterable[Row], by: Callable[[Row], Hashable]) -> defaultdict[Hashable, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[by(row)].append(row)
    return groups


def cogroup(left: list[Row], right: list[Row], by: Callable[[Row], Hashable]) -> list[tuple[list[Row], list[Row]]]:
    lefts, rights = group(left, by), group(right, by)
    return [(lefts[value], rights[value]) for value in {**lefts, **rights}]


@dataclass
class NaiveDiff:
    rules: Rules
    equal: int = 0
    ignored: int = 0
    differences: dict[str, list[Difference]] = field(default_factory=lambda: {status: [] for status in STATUSES})
    # Counts the rows left over on both sides of a repeated key, which `--only changed` flags too.
    contested: Counter[str] = field(default_factory=Counter)
    cells: defaultdict[tuple[str, str], Tally] = field(default_factory=lambda: defaultdict(Tally))
    sides: dict[str, dict[str, int]] = field(default_factory=dict)

    def run(self, left: list[Row], right: list[Row]) -> "NaiveDiff":
        self.sides = {"left": self._describe(left), "right": self._describe(right)}
        match self.rules.pairing:
            case "multiset":
                self._cancel(left, right)
            case "distinct":
                self._compare_sets(left, right)
            case "position":
                for lefts, rights in cogroup(left, right, lambda row: row.number):
                    self._pair(lefts, rights)
            case _:
                for lefts, rights in cogroup(left, right, self._key):
                    self._settle_key(lefts, rights)
        return self

    def refuses(self) -> bool:
        return self.rules.pairing == "error" and any(side["duplicate_keys"] for side in self.sides.values())

    def flagged_as_changed(self) -> int:
        """Returns the number of contested rows that are flagged only because `changed` is."""
        unflagged = sum(rows for status, rows in self.contested.items() if status not in self.rules.only)
        return unflagged if "changed" in self.rules.only else 0

    def counts(self) -> dict[str, Any]:
        """Returns the members of the JSON result that hold counts, and the verdict."""
        rows = {status: len(found) for status, found in self.differences.items()}
        flagged = sum(rows[status] for status in self.rules.only) + self.flagged_as_changed()
        columns = {}
        for name in self.rules.compared:
            changed = self.cells[name, "changed"].most
            columns[name] = {"equal": self.equal + rows["changed"] - changed, "changed": changed}
            columns[name] |= {verdict: self.cells[name, verdict].allowed() for verdict in ("tolerated", "respelled")}
        change_sets = sorted(
            Counter(difference.changed for difference in self.differences["changed"]).items(),
            key=lambda entry: (-entry[1], [self.rules.compared.index(name) for name in entry[0]]),
        )
        unchanged = [name for name, counts in columns.items() if not counts["changed"]]
        shared, one_sided = len(self.rules.key) + len(columns), sum(map(len, self.rules.one_sided.values()))
        matching = 0 if rows["added"] or rows["removed"] else len(self.rules.key) + len(unchanged)
        return self.sides | {
            "equal": flagged <= self._allowed() and not one_sided,
            "key": self.rules.key,
            "schema": self.rules.one_sided | {"columns": shared + one_sided, "matching_columns": matching},
            "rows": rows | {"equal": self.equal, "ignored": self.ignored, "flagged": flagged},
            "columns": columns,
            "change_sets": [{"columns": list(names), "rows": count} for names, count in change_sets],
        }

    def _allowed(self) -> int:
        number, is_share, _ = self.rules.allow.partition("%")
        return int(number) * max(side["rows"] for side in self.sides.values()) // 100 if is_share else int(number)

    def _key(self, row: Row) -> Hashable:
        return self.rules.relaxed(row, self.rules.key)

    def _relaxed_values(self, row: Row) -> Hashable:
        return self.rules.relaxed(row, self.rules.compared)

    def _exact_values(self, row: Row) -> Hashable:
        return tuple(row.cells[name].meaning for name in self.rules.compared)

    def _describe(self, rows: list[Row]) -> dict[str, int]:
        repeats = [len(same) for same in group(rows, self._key).values() if len(same) > 1] if self.rules.key else []
        return {
            "rows": len(rows),
            "unique_key_rows": len(rows) - sum(repeats),
            "duplicate_key_rows": sum(repeats),
            "duplicate_keys": len(repeats),
        }

    def _settle_key(self, lefts: list[Row], rights: list[Row]) -> None:
        if len(lefts) <= 1 and len(rights) <= 1:
            self._pair(lefts, rights)
        elif self.rules.pairing == "ignore":
            self.ignored += sum(len(rows) for rows in (lefts, rights) if len(rows) > 1)
            self._pair(lefts if len(lefts) == 1 else [], rights if len(rights) == 1 else [])
        else:
            cancelled = self._cancel(lefts, rights)
            if cancelled < min(len(lefts), len(rights)):
                self.contested.update(removed=len(lefts) - cancelled, added=len(rights) - cancelled)

    def _pair(self, lefts: list[Row], rights: list[Row]) -> None:
        """Pairs the rows of a key that has at most one row on each side."""
        if not (lefts and rights):
            self._leave_unpaired(lefts, rights)
            return
        verdicts = self._count_cells(lefts, rights, pairs=1)
        if changed := tuple(name for name in self.rules.compared if "changed" in verdicts[name]):
            self.differences["changed"].append(Difference(lefts[0], rights[0], changed))
        else:
            self.equal += 1

    def _cancel(self, left: list[Row], right: list[Row]) -> int:
        """Cancels equal rows one for one, exact matches first. Returns the number of pairs."""
        cancelled = 0
        for lefts, rights in cogroup(left, right, self._relaxed_values):
            pairs = inexact_pairs = min(len(lefts), len(rights))
            spare_lefts, spare_rights = [], []
            for same_lefts, same_rights in cogroup(lefts, rights, self._exact_values):
                exact_pairs = min(len(same_lefts), len(same_rights))
                self._count_cells(same_lefts, same_rights, exact_pairs)
                inexact_pairs -= exact_pairs
                spare_lefts += same_lefts if len(same_lefts) > exact_pairs else []
                spare_rights += same_rights if len(same_rights) > exact_pairs else []
            self._count_cells(spare_lefts, spare_rights, inexact_pairs)
            self._leave_unpaired(lefts[pairs:], rights[pairs:])
            cancelled += pairs
        self.equal += cancelled
        return cancelled

    def _compare_sets(self, left: list[Row], right: list[Row]) -> None:
        for lefts, rights in cogroup(left, right, self._relaxed_values):
            self.ignored += len(lefts[1:]) + len(rights[1:])
            if lefts and rights:
                self.equal += 1
                self._count_cells(lefts, rights, pairs=1)
            else:
                self._leave_unpaired(lefts[:1], rights[:1])

    def _leave_unpaired(self, lefts: list[Row], rights: list[Row]) -> None:
        self.differences["removed"] += [Difference(row, None) for row in lefts]
        self.differences["added"] += [Difference(None, row) for row in rights]

    def _count_cells(self, lefts: list[Row], rights: list[Row], pairs: int) -> dict[str, set[str]]:
        """Counts the cells of `pairs` pairs, each of which may join any of `lefts` with any of `rights`."""
        verdicts = {}
        for name in self.rules.compared:
            olds, news = {row.cells[name] for row in lefts}, {row.cells[name] for row in rights}
            verdicts[name] = {self._verdict(name, old, new) for old in olds for new in news}
            for verdict in verdicts[name]:
                self.cells[name, verdict].most += pairs
                self.cells[name, verdict].least += pairs if len(verdicts[name]) == 1 else 0
        return verdicts

    def _verdict(self, name: str, old: Cell, new: Cell) -> str:
        if old.meaning == new.meaning:
            return "same" if old.spelling == new.spelling else "respelled"
        return "tolerated" if self.rules.leniency[name].accepts(old.meaning, new.meaning) else "changed"
