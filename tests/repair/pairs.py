"""Random pairs of a table to fix and its reference, with what a repair must make of them."""

from collections import Counter
from dataclasses import dataclass, field, replace
from random import Random

from repair.kinds import BLIND_TEXT, INTEGER, TEXT, TEXTS, Column, Kind, Row, kinds_of, narrowed

NAMES = ["select", "Mixed Case", "it's", 'a"b', "a`b", "a]b[", "a.b", "a;b", "-- a", "/* a", "é漢", "1st", ":a", "a\\b"]
NAMES += ["a,b", "a%s?", "$a", "t", "n", "count"]
# BigQuery allows few signs in a name.
BIGQUERY_NAMES = ["select", "Mixed Case", "it's", "é漢", "1st", ":a", "a-b", "a%s", "t", "n", "count"]


@dataclass(frozen=True)
class Pair:
    """The key's columns come first, and the ignored one last."""

    columns: list[Column]
    key_width: int
    broken: list[Row]
    reference: list[Row]
    reference_is_file: bool
    ignores: bool = False
    fixes_right: bool = False
    # This maps a name in the broken table to its name in the reference.
    renamed: dict[str, str] = field(default_factory=dict)

    @property
    def compared_width(self) -> int:
        return len(self.columns) - self.ignores

    @property
    def reference_columns(self) -> list[Column]:
        return [replace(column, name=self.renamed.get(column.name, column.name)) for column in self.columns]

    def flags(self) -> list[str]:
        sides = [self.columns, self.reference_columns][:: -1 if self.fixes_right else 1]
        left, right = ([column.name for column in side] for side in sides)
        listed = [name.replace(",", "\\,") for name in left]
        flags = [f"--key={','.join(listed[: self.key_width])}"] if self.key_width else []
        flags += [f"--ignore={listed[-1]}"] if self.ignores else []
        return flags + [f"--rename={old}={new}" for old, new in zip(left, right, strict=True) if old != new]

    def key(self, row: Row) -> str:
        return repr(row[: self.key_width])

    def partners(self) -> dict[int, int | None]:
        """Maps the place of each broken row whose key repeats on neither side to that of its partner, if it has one."""
        if not self.key_width:
            return {}
        ours, theirs = (Counter(map(self.key, rows)) for rows in (self.broken, self.reference))
        places = {self.key(row): place for place, row in enumerate(self.reference)}
        keys = enumerate(map(self.key, self.broken))
        return {place: places.get(key) for place, key in keys if ours[key] == 1 and theirs[key] <= 1}

    def updated(self) -> list[Row]:
        """Returns the broken rows as the updates alone would leave them."""
        rows, width = list(self.broken), self.compared_width
        for place, partner in self.partners().items():
            if partner is not None:
                rows[place] = self.reference[partner][:width] + rows[place][width:]
        return rows

    def changed(self, row: Row, rng: Random) -> Row:
        """Returns the row with another value in one compared cell outside the key."""
        place = rng.randrange(self.key_width, self.compared_width)
        others = [value for value in (*self.columns[place].kind.values, None) if repr(value) != repr(row[place])]
        return (*row[:place], rng.choice(others), *row[place + 1 :])

    def meddled(self, rng: Random) -> "Pair":
        """Changes a row that is to be updated and one that is to be deleted, and expects both to stay that way."""
        broken, reference, width = list(self.broken), list(self.reference), self.compared_width
        partners = self.partners()
        doomed = [place for place, partner in partners.items() if partner is None]
        stale = [
            (place, partner)
            for place, partner in partners.items()
            if partner is not None and repr(broken[place][:width]) != repr(reference[partner][:width])
        ]
        if not self.key_width:
            # Without a key, the changed row must not become a copy of another, which a statement could rightly take.
            copies = Counter(repr(row[:width]) for row in broken + reference)
            for place, row in enumerate(broken):
                new = self.changed(row, rng)
                if copies[repr(row[:width])] == 1 and repr(new[:width]) not in copies:
                    broken[place] = new
                    reference.append(new)
                    break
        if stale:
            place, partner = rng.choice(stale)
            broken[place] = reference[partner] = self.changed(broken[place], rng)
        if doomed:
            place = rng.choice(doomed)
            broken[place] = self.changed(broken[place], rng)
            reference.append(broken[place])
        return replace(self, broken=broken, reference=reference)


def named(kinds: list[Kind], names: list[str], dialect: str) -> list[Column]:
    return [
        Column(name, kind.declared[dialect], narrowed(kind, dialect)) for name, kind in zip(names, kinds, strict=False)
    ]


def every_value(dialect: str, *, reference_is_file: bool) -> Pair:
    """Returns a pair in which each value of each kind is inserted, is matched by an update, and is set by one."""
    kinds = [INTEGER, *kinds_of(dialect, in_parquet=reference_is_file)]
    columns = named(kinds, [f"c{place}" for place in range(len(kinds))], dialect)
    pools = [[*column.kind.values, None] for column in columns[1:]]
    count = max(map(len, pools))

    def row(key: int, turn: int) -> Row:
        return (key, *(pool[turn % len(pool)] for pool in pools))

    broken = [row(key, key) for key in range(count)]
    reference = [row(key, key + 1) for key in range(2 * count)]
    return Pair(columns, 1, broken, reference, reference_is_file)


def random_pair(dialect: str, seed: int, *, files_only: bool = False) -> Pair:
    rng = Random(f"{dialect} {seed}")
    # The shapes take turns, so that a few seeds reach them all.
    key_width = (2, 0, 1)[seed % 3]
    reference_is_file = files_only or seed % 4 == 3
    ignores = seed % 5 in (0, 1)
    kinds = kinds_of(dialect, in_parquet=reference_is_file)
    keys = [rng.choice([BLIND_TEXT, rng.choice([kind for kind in kinds if kind.can_be_key])]) for _ in range(key_width)]
    chosen = [*keys, *rng.sample([BLIND_TEXT, *rng.sample(kinds, 4)], rng.randint(1, 5)), *[TEXT] * ignores]
    names = rng.sample(BIGQUERY_NAMES if dialect == "bigquery" else NAMES, len(chosen))
    columns = named(chosen, names, dialect)
    renamed = {name: f"{name} 2" for name in names[: len(names) - ignores] if rng.random() < 0.2}
    pair = Pair(columns, key_width, [], [], reference_is_file, ignores, rng.random() < 0.4, renamed)

    def cells(part: slice) -> Row:
        return tuple(rng.choice([*column.kind.values, None]) for column in columns[part])

    fates = ["changed", "removed", "added", "copies", "copies", "equal", "mixed"]
    fates += rng.choices(fates, k=2 if files_only else 8)
    used = set()
    for fate in fates:
        # Many keys hold a NULL, since a plain equality never finds those.
        key = tuple(None if rng.random() < 0.15 else cell for cell in cells(slice(key_width)))
        if key and repr(key) in used:
            continue
        used.add(repr(key))
        row = key + cells(slice(key_width, pair.compared_width))
        near = pair.changed(row, rng)
        ours, theirs = {
            "changed": ([row], [near]),
            "removed": ([row], []),
            "added": ([], [row]),
            "copies": ([row] * rng.randrange(4), [row] * rng.randrange(4)),
            "equal": ([row], [row]),
            "mixed": ([row, row, near], [row, pair.changed(near, rng)]),
        }[fate]
        pair.broken.extend(ours)
        pair.reference.extend(theirs)
    for side, rows in (("old", pair.broken), ("new", pair.reference)):
        rng.shuffle(rows)
        if ignores:
            # Each ignored cell is unique, and so tells where its row came from.
            rows[:] = [(*row, f"{side} {place} {rng.choice(TEXTS)}") for place, row in enumerate(rows)]
    return pair
