"""Random columns: one kind of value, stored on each side in a type of that side's own."""

from dataclasses import dataclass
from enum import Enum, auto
from random import Random

import pyarrow as pa

from property.meaning import NESTED, family
from property.sources import Source
from property.spelling import STYLES

INTEGERS = [pa.int8(), pa.int16(), pa.int32(), pa.int64(), pa.uint8(), pa.uint16(), pa.uint32(), pa.uint64()]
DECIMALS = [
    pa.decimal128(9, 2),
    pa.decimal128(18, 4),
    pa.decimal128(38, 0),
    pa.decimal128(38, 12),
    pa.decimal256(60, 20),
]
FLOATS = [pa.float16(), pa.float32(), pa.float32(), pa.float64(), pa.float64(), pa.float64()]
TIMESTAMPS = [pa.timestamp(unit, zone) for unit in ("s", "ms", "us", "ns") for zone in (None, "UTC")]
TEXTS = [pa.string(), pa.string(), pa.large_string()]

# Each side takes a type from the same list.
INFERRED = [INTEGERS, DECIMALS, TEXTS, TEXTS, TIMESTAMPS, [pa.date32()], [pa.bool_()]]
KEYS = [*INFERRED, INTEGERS, INTEGERS, INTEGERS + DECIMALS]
WITH_FLOATS = [FLOATS, INTEGERS + DECIMALS + FLOATS]
PARSED = [[pa.time32("s"), pa.time32("ms"), pa.time64("us"), pa.time64("ns")], [pa.date32(), *TIMESTAMPS[:4]]]
TYPED_ONLY = [[pa.binary(), pa.large_binary(), pa.binary(4)], [pa.duration(unit) for unit in ("s", "ms", "us", "ns")]]
SCALARS = INFERRED + WITH_FLOATS + PARSED + TYPED_ONLY
JSON_LEAVES = [INTEGERS + DECIMALS, TEXTS, [pa.bool_()]]


class Form(Enum):
    TYPED = auto()
    TEXT = auto()  # Values are written as text, in a typed column of text.
    UNTYPED = auto()  # Values are written as text, in a file that has no types.
    LITERAL = auto()  # Values are written as JSON literals, without quotes.


@dataclass(frozen=True)
class Storage:
    kind: pa.DataType
    form: Form
    # Selects how the values are usually written as text.
    style: int

    @property
    def stored_kind(self) -> pa.DataType:
        return self.kind if self.form is Form.TYPED else pa.string()

    @property
    def takes_any_text(self) -> bool:
        return self.form in (Form.TEXT, Form.UNTYPED)


@dataclass(frozen=True)
class Column:
    name: str
    sides: tuple[Storage, Storage]

    @property
    def family(self) -> str:
        return family(self.sides[0].kind)

    @property
    def is_inferred(self) -> bool:
        return all(side.form in (Form.UNTYPED, Form.LITERAL) for side in self.sides)

    @property
    def is_spelled(self) -> bool:
        return any(side.form is not Form.TYPED for side in self.sides)

    def leaf_families(self) -> set[str]:
        return _leaf_families(self.sides[0].kind)


def _leaf_families(kind: pa.DataType) -> set[str]:
    match name := family(kind):
        case "list":
            return _leaf_families(kind.value_type)
        case "map":
            return _leaf_families(kind.item_type)
        case "struct":
            return set().union(*(_leaf_families(field.type) for field in kind))
    return {name}


def _draw_nested(rng: Random, leaves: list[list[pa.DataType]], depth: int = 0) -> tuple[pa.DataType, pa.DataType]:
    if depth == 2 or (depth == 1 and rng.random() < 0.7):
        left, right = rng.choices(rng.choice(leaves), k=2)
        return left, right
    left, right = _draw_nested(rng, leaves, depth + 1)
    match rng.choice(["list", "map", "struct"]):
        case "list":
            return pa.list_(left), rng.choice([pa.list_, pa.large_list])(right)
        case "map":
            return pa.map_(pa.string(), left), pa.map_(pa.string(), right)
    second_left, second_right = _draw_nested(rng, leaves, depth + 1)
    return pa.struct({"a": left, "b": second_left}), pa.struct({"b": second_right, "a": right})


def _draw_form(rng: Random, source: Source, kind: pa.DataType) -> Form:
    if source.is_typed:
        return Form.TYPED
    is_bare = family(kind) in NESTED or (family(kind) in ("number", "boolean") and rng.random() < 0.7)
    return Form.LITERAL if source.has_literals and is_bare else Form.UNTYPED


def _propose(rng: Random, sources: list[Source], *, alike: bool, is_key: bool) -> tuple[Storage, Storage]:
    typed = [source.is_typed for source in sources]
    if is_key:
        choices = [*KEYS, FLOATS, TYPED_ONLY[0]] if all(typed) else KEYS
    else:
        choices = SCALARS if all(typed) else INFERRED + WITH_FLOATS + (PARSED if any(typed) else [])
    candidates = rng.choice(choices)
    kinds = rng.choices(candidates, k=2)
    may_nest = not is_key and any(source.is_typed or source.has_literals for source in sources)
    if is_nested := may_nest and rng.random() < 0.2:
        kinds = list(_draw_nested(rng, SCALARS if all(typed) else JSON_LEAVES))
    forms = [_draw_form(rng, source, kind) for source, kind in zip(sources, kinds, strict=True)]
    if all(typed) and not (alike or is_nested or candidates in TYPED_ONLY) and rng.random() < 0.1:
        forms[rng.randrange(2)] = Form.TEXT
    # Text is compared in the type of the other side, so it is written from that type.
    if alike or forms.count(Form.TYPED) == 1:
        kinds = [kinds[forms[1] is Form.TYPED]] * 2
    styles = [rng.choice(STYLES)] * 2 if alike else rng.choices(STYLES, k=2)
    left, right = map(Storage, kinds, forms, styles)
    return left, right


def draw_column(rng: Random, name: str, sources: list[Source], *, alike: bool, is_key: bool) -> Column:
    """Draws a column. `alike` stores both sides in the same way, as the shortcuts on raw bytes need."""
    while True:
        sides = _propose(rng, sources, alike=alike, is_key=is_key)
        if all(source.holds(side.stored_kind) for source, side in zip(sources, sides, strict=True)):
            return Column(name, sides)
