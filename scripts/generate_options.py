#!/usr/bin/env python3
"""Write the files that list every option: Python's type hints and the manual's table. `./dev generate` runs this."""

from collections.abc import Iterator
from pathlib import Path

from tieout._native import Group, Option, Spelling, Type, options

ROOT = Path(__file__).resolve().parent.parent
DIFF_GROUPS = (Group.ROWS, Group.COLUMNS, Group.DIFFERENCES, Group.RESULTS)
ANNOTATIONS = {
    Type.SWITCH: "bool",
    Type.TEXT: "str | None",
    Type.PATH: "FilePath | None",
    Type.TIME_ZONE: "str | ZoneInfo | None",
    Type.COUNT: "int | None",
    Type.AMOUNT: "Amount | None",
    Type.NAMES: "Names | None",
    Type.TEXTS: "Names | None",
    Type.COLUMN_CHOICE: "bool | Names | None",
    Type.SETTINGS: "Mapping[str, str] | None",
    Type.TOLERANCES: "Tolerance | None",
}
HEADINGS = {
    Group.ROWS: "Rows",
    Group.COLUMNS: "Columns",
    Group.DIFFERENCES: "What counts as a difference",
    Group.RESULTS: "Results",
    Group.REPORTS: "Reports",
    Group.READING: "Reading",
    Group.RESOURCES: "Resources",
    Group.ASSERTION: "`tieout assert`",
    Group.SUITE: "`tieout run`",
}


def annotation(option: Option) -> str:
    if option.placeholder == "COL=TYPE":
        return "Mapping[str, TypeName] | None"
    if option.type != Type.TEXT or not option.choices:
        return ANNOTATIONS[option.type]
    words = ", ".join(f'"{word}"' for word in option.choices.split(","))
    written = f"Literal[{words}] | None"
    # The formatter would break a longer line in just this way.
    return written if len(option.spelled(Spelling.KEYWORD, "") + written) <= 114 else f"(\n        {written}\n    )"


def members(*groups: Group) -> str:
    return "\n".join(
        f"    {option.spelled(Spelling.KEYWORD, side)}: {annotation(option)}"
        for option in options()
        if option.group in groups
        for side in option.sides()
    )


def type_hints() -> str:
    return f'''# `./dev generate` writes this file from src/options/option_table.cc.
"""Types of the keywords. Each means what the flag of the same name does, and None is the same as leaving it out."""

import os
from collections.abc import Mapping, Sequence
from datetime import timedelta
from decimal import Decimal
from typing import Literal, TypedDict
from zoneinfo import ZoneInfo

#: One name, or several. A comma is part of a name.
Names = str | Sequence[str]
FilePath = str | os.PathLike[str]
#: A number or a string, such as 0.01, "10%", "25ms" or "4GB", or a timedelta.
Amount = int | float | Decimal | timedelta | str
#: A name such as "number", or a Python type such as int.
TypeName = str | type
#: An amount for every column of its kind, or amounts by column, or a list of both.
Tolerance = Amount | Mapping[str, Amount] | Sequence[Amount | Mapping[str, Amount]]


class Limits(TypedDict, total=False):
{members(Group.RESOURCES)}
    #: True draws a bar on stderr, if that is a terminal.
    progress: bool


class Reports(TypedDict, total=False):
{members(Group.REPORTS)}


class RunOptions(Limits, Reports, total=False):
    """All keywords of `tieout.run`."""

{members(Group.SUITE)}


class ReadOptions(Limits, total=False):
    """How the tables are read. An option for one side wins over that for both."""

    #: Reports call a table that is in memory by this name.
    left_name: str | None
    right_name: str | None
{members(Group.READING)}


class DiffOptions(ReadOptions, Reports, total=False):
    """All keywords of `tieout.diff`."""

{members(*DIFF_GROUPS)}
    #: False saves the time and space that `Result.differences` takes.
    keep_rows: bool
'''


def manual_row(option: Option) -> str:
    sides = [""] if "" in option.sides() else option.sides()
    value = option.placeholder if option.placeholder[:2] in ("", "[=") else " " + option.placeholder
    flags = [option.spelled(Spelling.FLAG, side) + value for side in sides]
    keys = [key for side in sides if not (key := option.spelled(Spelling.SUITE_KEY, side)).startswith("--")]
    cells = [", ".join(f"`{name}`" for name in names) for names in (flags, keys)]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in (*cells, option.help)) + " |"


def manual_lines() -> Iterator[str]:
    yield "<!-- `./dev generate` writes this file from src/options/option_table.cc. -->"
    yield "# Options\n"
    yield "Each option is a flag on the command line and a keyword in Python, and most are keys of a"
    yield "[`data_diff` check](checks.md). The keyword is the flag with underscores: `--left-where` is `left_where`."
    yield "Each reading option also exists for one side, as `--left-…` and `--right-…`; in a suite, those are the"
    yield "sections `read` and `compare_read`.\n"
    yield "`tieout COMMAND --help` also lists the flags that only the command line has, such as `--stats`, `--dry-run`"
    yield "and those of `init`, `history` and `serve`. `-k` is short for `--key`."
    for group, heading in HEADINGS.items():
        yield f"\n## {heading}\n\n| Flag | In a suite | Meaning |\n|---|---|---|"
        yield from (manual_row(option) for option in options() if option.group == group)


def generated_files() -> dict[Path, str]:
    return {
        ROOT / "python/tieout/_options.py": type_hints(),
        ROOT / "docs/options.md": "\n".join(manual_lines()) + "\n",
    }


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8")
