"""Random columns: one kind of value, stored on each side in a type of that side's own."""

from dataclasses import dataclass
from random import Random

import pyarrow as pa

from property.meaning import family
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


@dataclass(frozen=True)
class Storage:
    kind: pa.DataType
    # Set when the side holds the values as text: how they are usually spelled.
    style: int | None = None

    @property
    def stored_kind(self) -> pa.DataType:
        return self.kind if self.style is None else pa.string()


@dataclass(frozen=True)
class Column:
    name: str
    sides: tuple[Storage, Storage]

    @property
    def family(self) -> str:
        return family(self.sides[0].kind)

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


def _draw_nested(rng: Random, depth: int = 0) -> tuple[pa.DataType, pa.DataType]:
    if depth == 2 or (depth == 1 and rng.random() < 0.7):
        left, right = rng.choices(rng.choice(SCALARS), k=2)
        return left, right
    left, right = _draw_nested(rng, depth + 1)
    match rng.choice(["list", "map", "struct"]):
        case "list":
            return pa.list_(left), rng.choice([pa.list_, pa.large_list])(right)
        case "map":
            return pa.map_(pa.string(), left), pa.map_(pa.string(), right)
    second_left, second_right = _draw_nested(rng, depth + 1)
    return pa.struct({"a": left, "b": second_left}), pa.struct({"b": second_right, "a": right})


def draw_column(rng: Random, name: str, untyped: tuple[bool, bool], *, alike: bool, is_key: bool) -> Column:
    """`alike` stores both sides in one way, as the shortcuts on raw bytes need."""
    if is_key:
        choices = KEYS if any(untyped) else [*KEYS, FLOATS, TYPED_ONLY[0]]
    elif any(untyped):
        choices = INFERRED + WITH_FLOATS + ([] if all(untyped) else PARSED)
    else:
        choices = SCALARS
    kinds = rng.choice(choices)
    left, right = rng.choices(kinds, k=2)
    spelled = list(untyped)
    if not any(untyped) and not is_key and rng.random() < 0.2:
        left, right = _draw_nested(rng)
    elif not any(untyped) and not alike and kinds not in TYPED_ONLY and rng.random() < 0.1:
        spelled[rng.randrange(2)] = True
    # Text is compared in the type of the other side, so it is written from that type.
    if alike or spelled == [False, True]:
        right = left
    elif spelled == [True, False]:
        left = right
    styles = [rng.choice(STYLES)] * 2 if alike else rng.choices(STYLES, k=2)
    left_style, right_style = (style if as_text else None for style, as_text in zip(styles, spelled, strict=True))
    return Column(name, (Storage(left, left_style), Storage(right, right_style)))
