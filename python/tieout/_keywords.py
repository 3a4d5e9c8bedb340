"""Turns keywords into the engine's options. Only their Python types are judged here; the engine judges the rest."""

import difflib
import numbers
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from tieout import _native
from tieout._errors import OptionError
from tieout._native import Type

Keywords = Mapping[str, Any]
#: Each item of an option's value is a column, which may be empty, and a text.
Items = list[tuple[str, str]]
SIDES = ("left", "right")
# pandas and datacompy have these names for our keywords.
SYNONYMS = {"on": "key", "join_columns": "key", "atol": "tolerance", "rtol": "tolerance", "abs_tol": "tolerance"}
TYPE_NAMES: dict[type, str] = {
    str: "text",
    int: "number",
    float: "number",
    Decimal: "number",
    bool: "boolean",
    date: "date",
    datetime: "timestamp",
    bytes: "bytes",
    dict: "json",
    list: "json",
}


def given(keywords: Keywords, known: Collection[str], function: str) -> dict[str, Any]:
    """Returns the keywords that are not None, and refuses unknown ones."""
    for name in keywords:
        if name not in known:
            near = difflib.get_close_matches(SYNONYMS.get(name, name), known, n=1)
            hint = f"did you mean {near[0]!r}?" if near else "its docstring says where they are listed"
            raise TypeError(f"{function}() has no option {name!r}; {hint}")
    return {name: value for name, value in keywords.items() if value is not None}


def wrong_type(name: str, value: object, wanted: str) -> TypeError:
    # The value itself could be a URL with a password.
    return TypeError(f"{name} takes {wanted}, not {type(value).__name__}")


def switch(name: str, value: object) -> bool:
    # NumPy's bool is no subclass of Python's, but has the same name.
    if type(value).__name__ != "bool":
        raise wrong_type(name, value, "True or False")
    return bool(value)


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong_type(name, value, "a string")
    if not value:
        raise OptionError(f"{name} is empty; give it a value, or leave it out")
    return value


def path(name: str, value: object) -> str:
    return text(name, os.fspath(value) if isinstance(value, os.PathLike) else value)


def count(name: str, value: object, least: int = 0, most: int = 1_000_000_000) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise wrong_type(name, value, "a whole number")
    if not least <= int(value) <= most:
        raise OptionError(f"{name}={value}: give a number from {least:,} to {most:,}")
    return int(value)


def names(name: str, value: object) -> list[str]:
    listed: list[Any] = list(value) if isinstance(value, Iterable) and not isinstance(value, str | Mapping) else [value]
    if not listed:
        raise OptionError(f"{name} names nothing; give some, or leave it out")
    for item in listed:
        if not isinstance(item, str):
            raise wrong_type(name, item, "a name or a list of names")
    return listed


def amount(name: str, value: object) -> str:
    if isinstance(value, timedelta):
        # A pandas Timedelta has nanoseconds too.
        nanoseconds = value // timedelta(microseconds=1) * 1000 + getattr(value, "nanoseconds", 0)
        return f"{Decimal(nanoseconds).scaleb(-9).normalize():f}s"
    if isinstance(value, bool) or not isinstance(value, str | numbers.Real | Decimal):
        raise wrong_type(name, value, "a number or a string")
    return str(value)


def by_column(name: str, value: object, spell: Callable[[str, object], str] = text) -> Items:
    if not isinstance(value, Mapping):
        raise wrong_type(name, value, "a dict by column")
    return [(text(f"a column in {name}", key), spell(name, item)) for key, item in value.items()]


def type_name(name: str, value: object) -> str:
    if isinstance(value, type) and value not in TYPE_NAMES:
        raise OptionError(f"{name} does not take {value.__name__}; give {', '.join(k.__name__ for k in TYPE_NAMES)}")
    return TYPE_NAMES[value] if isinstance(value, type) else text(name, value)


def tolerances(name: str, value: object) -> Items:
    if isinstance(value, Mapping):
        return by_column(name, value, amount)
    if isinstance(value, list | tuple):
        return [setting for item in value for setting in tolerances(name, item)]
    column, _, size = amount(name, value).rpartition("=")
    return [(column, size)]


def texts_of(option: _native.Option, name: str, value: object) -> list[str]:
    """Converts the value of an option that is neither a switch nor a map."""
    match option.type:
        case Type.TEXT:
            return [text(name, value)]
        case Type.PATH:
            return [path(name, value)]
        case Type.TIME_ZONE:
            return [text(name, value.key if isinstance(value, ZoneInfo) else value)]
        case Type.COUNT:
            return [str(count(name, value, option.least, option.most))]
        case Type.AMOUNT:
            return [amount(name, value)]
    is_empty = isinstance(value, Collection) and not isinstance(value, str) and not len(value)
    return [] if is_empty and option.type == Type.NAMES and not option.needs_items else names(name, value)


def items_of(option: _native.Option, name: str, value: object) -> Items | None:
    """Converts a keyword's value to the engine's form. Returns None for a switch that is off."""
    if option.type == Type.SWITCH or (option.type == Type.COLUMN_CHOICE and isinstance(value, bool)):
        return [] if switch(name, value) else None
    if option.type == Type.SETTINGS:
        return by_column(name, value, type_name if name == "type" else text)
    if option.type == Type.TOLERANCES:
        return tolerances(name, value)
    return [("", item) for item in texts_of(option, name, value)]


def settings(keywords: Keywords) -> _native.Settings:
    """Applies all options among the keywords. The caller still has to say where the tables are."""
    filled = _native.Settings()
    # The keywords for one side come last, so that they win.
    for side in ("", *SIDES):
        for option in _native.options():
            name = option.spelled(_native.Spelling.KEYWORD, side)
            items = items_of(option, name, keywords[name]) if name in keywords and side in option.sides() else None
            if items is not None:
                option.apply(items, side, filled)
    if switch("keep_rows", keywords.get("keep_rows", False)):
        filled.keep_rows()
    if switch("progress", keywords.get("progress", False)):
        filled.show_progress()
    return filled
