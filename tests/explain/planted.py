"""Makes random pairs of tables with known causes of differences and known errors."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal
from random import Random
from typing import Any
from zoneinfo import ZoneInfo

import pyarrow as pa

from harness.binary import Tieout
from insight.tables import write_csv, write_parquet

WORDS = ["Amber", "Birch", "Cedar", "Delta", "Ember", "Fjord", "Grove", "Heath", "Inlet", "Juniper", "Knoll", "Larch"]
ACCENTED = ["Müller", "García", "Chloé", "Zoë", "Françoise", "Ångström", "Núñez", "Šárka"]
Draw = Callable[[Random], Any]


@dataclass(frozen=True)
class Column:
    draw: Draw
    #: This gives a value that is wrong, but by little, so that a loose rule would absorb it.
    spoil: Callable[[Any], Any]
    migrate: Callable[[Any], Any] = lambda value: value
    null_becomes: Any = None
    needs_parquet: bool = False


def name(rng: Random) -> str:
    return f"{rng.choice(WORDS)} {rng.choice(WORDS)} {rng.randrange(100)}"


def accented(rng: Random) -> str:
    return f"{rng.choice(ACCENTED)} {rng.randrange(1000)}"


def amount(places: int) -> Draw:
    return lambda rng: Decimal(rng.randrange(10**places, 10 ** (places + 4))).scaleb(-places)


def count(rng: Random) -> int:
    return rng.randrange(1, 100_000)


def moment(rng: Random) -> datetime:
    return datetime(2023, 1, 1) + timedelta(microseconds=rng.randrange(700 * 86_400 * 10**6))


def day(rng: Random) -> date:
    return date(2023, rng.randint(1, 12), rng.randint(1, 12))


def misspell(text: str) -> str:
    return "9" + text[1:] if text[0] != "9" else "8" + text[1:]


def plus(step: Any) -> Callable[[Any], Any]:
    return lambda value: value + step


def rounded(rng: Random, mode: str) -> Column:
    unit = Decimal(1).scaleb(-rng.randint(0, 2))
    return Column(amount(rng.randint(3, 4)), plus(2 * unit), lambda value: value.quantize(unit, mode))


def multiplied(factor: Decimal, unit: Decimal | None = None) -> Column:
    def migrate(value: Decimal) -> Decimal:
        return (value * factor).quantize(unit, ROUND_HALF_UP) if unit else value * factor

    return Column(amount(2), plus(Decimal("0.05") if unit else Decimal("0.01")), migrate)


def in_zone(zone: str) -> Column:
    def migrate(value: datetime) -> datetime:
        return value.replace(tzinfo=UTC).astimezone(ZoneInfo(zone)).replace(tzinfo=None)

    return Column(moment, plus(timedelta(hours=1)), migrate)


def recoded(codes: dict[str, Any]) -> Column:
    order = list(codes)
    return Column(lambda rng: rng.choice(order), lambda code: order[order.index(code) - 1], codes.get)


def cut(length: int) -> Column:
    return Column(name, misspell, lambda text: text[:length])


SECOND = timedelta(seconds=1)
CAUSES: dict[str, Callable[[Random], Column]] = {
    "null_vs_empty": lambda _: Column(name, misspell, null_becomes="", needs_parquet=True),
    "whitespace": lambda _: Column(name, misspell, lambda text: text.ljust(24)),
    "case": lambda rng: Column(name, misspell, rng.choice([str.upper, str.lower])),
    "unicode_form": lambda _: Column(accented, misspell, lambda text: unicodedata.normalize("NFD", text)),
    "encoding": lambda _: Column(accented, misspell, lambda text: text.encode().decode("cp1252")),
    "leading_zeros": lambda _: Column(lambda rng: f"{rng.randrange(1, 9999):06}", misspell, int),
    "float_noise": lambda _: Column(lambda rng: rng.uniform(1, 999), plus(1e-6), lambda value: value * (1 + 2**-52)),
    "rounding": lambda rng: rounded(rng, rng.choice([ROUND_HALF_UP, ROUND_HALF_EVEN])),
    "cut digits": lambda rng: rounded(rng, ROUND_DOWN),
    "cut text": lambda rng: cut(rng.randint(7, 11)),
    "sign": lambda _: multiplied(Decimal(-1)),
    "scale": lambda rng: multiplied(Decimal(rng.choice(["100", "1000", "0.01"]))),
    "factor": lambda rng: multiplied(Decimal(rng.choice(["1.19", "2.54", "3"]))),
    "rounded factor": lambda rng: multiplied(Decimal(rng.choice(["1.19", "0.9144"])), Decimal("0.01")),
    "offset": lambda rng: Column(count, plus(1), plus(rng.choice([1, -40, 100_000]))),
    "time_precision": lambda _: Column(moment, plus(SECOND), lambda value: value.replace(microsecond=0)),
    "time_shift": lambda rng: Column(moment, plus(SECOND), plus(timedelta(minutes=rng.choice([-300, 60, 330])))),
    "daylight saving": lambda rng: in_zone(rng.choice(["Europe/Berlin", "America/New_York", "Australia/Sydney"])),
    "day_month_swap": lambda _: Column(
        day, lambda value: value.replace(year=2022), lambda value: date(value.year, value.day, value.month)
    ),
    "flags": lambda _: recoded({"Y": True, "N": False}),
    "codes": lambda _: recoded({"O": "open", "S": "shipped", "R": "returned"}),
    "null word": lambda rng: Column(name, misspell, null_becomes=rng.choice(["N/A", "unknown", "-"])),
    "null number": lambda _: Column(count, plus(1), null_becomes=-1),
    "null date": lambda _: Column(day, plus(timedelta(days=1)), null_becomes=date(1900, 1, 1)),
}
PLAIN = [
    Column(name, misspell),
    Column(count, plus(1)),
    Column(amount(2), plus(Decimal("0.01"))),
    Column(moment, plus(SECOND)),
    Column(day, plus(timedelta(days=1))),
]
KEY_SPELLINGS: list[tuple[str, str]] = [("C-{}", "{}"), ("{:08}", "{}"), ("ab{}", "AB{}"), ("k{}", "k{}  ")]


@dataclass
class Pair:
    """Holds two tables, whose column `row` says which rows belong together, and the rows that really differ."""

    left: dict[str, list[Any]] = field(default_factory=dict)
    right: dict[str, list[Any]] = field(default_factory=dict)
    causes: list[str] = field(default_factory=list)
    #: This maps a row to the column in which it is wrong, or to None if the right side lacks the row.
    errors: dict[int, str | None] = field(default_factory=dict)
    needs_parquet: bool = False

    def add(self, title: str, column: Column, rng: Random) -> None:
        null_share = rng.choice([0, 0.05]) if column.null_becomes is None else 0.25
        self.left[title], self.right[title] = [], []
        for row in self.left["row"]:
            is_wrong = self.errors.get(row) == title
            value = None if rng.random() < null_share and not is_wrong else column.draw(rng)
            migrated = column.null_becomes if value is None else column.migrate(value)
            if is_wrong:
                migrated = wrong_value(column, value)
            self.left[title].append(value)
            self.right[title].append(migrated)
        self.needs_parquet |= column.needs_parquet

    def write(self, tieout: Tieout, rng: Random) -> list[str]:
        """Writes each side as CSV or Parquet, in an order of its own, and returns the files' names."""
        names = []
        for stem, table in (("l", self.left), ("r", self.right)):
            kept = [row for row in table["row"] if stem == "l" or self.errors.get(row, "") is not None]
            rng.shuffle(kept)
            columns = {title: [cells[row] for row in kept] for title, cells in table.items()}
            if self.needs_parquet or rng.random() < 0.5:
                names.append(f"{stem}.parquet")
                write_parquet(tieout, names[-1], {title: pa.array(cells) for title, cells in columns.items()})
            else:
                names.append(f"{stem}.csv")
                write_csv(tieout, names[-1], list(columns), zip(*columns.values(), strict=True))
        return names


def wrong_value(column: Column, value: Any) -> Any:
    spoiled = column.spoil(value)
    # In the hour that the clocks repeat, one step is not enough.
    while column.migrate(spoiled) == column.migrate(value):
        spoiled = column.spoil(spoiled)
    return column.migrate(spoiled)


def start_pair(rng: Random, key_spelling: tuple[str, str] = ("{}", "{}")) -> Pair:
    rows = range(rng.randint(100, 600))
    ids = rng.sample(range(1000, 900_000), len(rows))
    left, right = ({"id": [spelling.format(key) for key in ids], "row": list(rows)} for spelling in key_spelling)
    return Pair(left, right)


def with_causes(rng: Random) -> Pair:
    """Plants one to four causes, and one to five errors, most of them in columns that also have a cause."""
    causes = rng.sample([*CAUSES, "key_spelling", "renamed"], rng.randint(1, 4))
    pair = start_pair(rng, rng.choice(KEY_SPELLINGS)) if "key_spelling" in causes else start_pair(rng)
    pair.causes = causes
    columns = [CAUSES[cause](rng) for cause in causes if cause in CAUSES] + rng.sample(PLAIN, 2)
    titles = [f"c{place}" for place in range(len(columns))]
    pair.errors = {row: rng.choice([*titles, None]) for row in rng.sample(pair.left["row"], rng.randint(1, 5))}
    for title, column in zip(titles, columns, strict=True):
        pair.add(title, column, rng)
    if "renamed" in causes:
        pair.right["other"] = pair.right.pop(rng.choice(titles))
    return pair


def with_noise(rng: Random) -> Pair:
    """Gives random cells random values, and loses random rows."""
    pair = start_pair(rng)
    for place, column in enumerate(rng.sample(PLAIN, 3)):
        title = f"c{place}"
        pair.add(title, column, rng)
        share = rng.choice([0, 0.01, 0.05, 0.3])
        pair.right[title] = [column.draw(rng) if rng.random() < share else cell for cell in pair.right[title]]
    pair.errors = dict.fromkeys(rng.sample(pair.left["row"], rng.choice([0, 5, 30])))
    return pair
