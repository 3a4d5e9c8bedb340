"""CSV and JSON, in their dialects, encodings and compressions."""

import json
import zipfile
from pathlib import Path
from random import Random

import pyarrow as pa

from property.table import Place, Table

CODECS = {".gz": "gzip", ".zst": "zstd", ".bz2": "bz2", ".lz4": "lz4"}


def _save(text: str, place: Place, ending: str, rng: Random) -> Path:
    encoding, mark = rng.choice([("utf-8", "")] * 12 + [(name, "\ufeff") for name in ("utf-8", "utf-16le", "utf-16be")])
    data = (mark + text).encode(encoding)
    packing = rng.choice([*CODECS, ".zip"]) if rng.random() < 0.15 else ""
    path = place.path(ending + packing)
    if packing == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(path.stem, data)
    else:
        with pa.output_stream(path, compression=CODECS.get(packing)) as stream:
            stream.write(data)
    return path


def write_csv(table: Table, place: Place, rng: Random) -> Path:
    separator = rng.choice(",,,,;|\t\t")
    line_ends = rng.choice([["\n"], ["\n"], ["\n"], ["\r\n"], ["\r\n"], ["\r"], ["\n", "\r\n"], ["\n"] * 9 + ["\n\n"]])
    quoting = rng.choice(["usual", "usual", "all", "least"])
    needs_quotes = {separator, "\r", "\n"} | (set() if quoting == "least" else {'"'})
    above = rng.choice([[]] * 18 + [[f"sep={separator}"], ["# an export"]])
    below = rng.choice([[]] * 9 + [[separator * (len(table.cells) - 1)]])

    def field(text: str | None) -> str:
        if text is None and (table.null_token or table.quoted_empty_is_text):
            return table.null_token
        text = text or ""
        is_marked = text.startswith('"') if text else table.quoted_empty_is_text
        if quoting == "all" or is_marked or not needs_quotes.isdisjoint(text):
            return '"' + text.replace('"', '""') + '"'
        return text

    def line(row: tuple[str | None, ...]) -> str:
        return separator * (len(row) - 1) if is_bare(table, row) else separator.join(map(field, row))

    ends_open = rng.random() < 0.3
    *lines, last = [*above, line(tuple(table.cells)), *map(line, table.rows()), *below]
    ending = Random(rng.getrandbits(32))  # A separate generator keeps the row count from affecting later draws.
    text = "".join(each + ending.choice(line_ends) for each in lines) + last + ("" if ends_open else line_ends[0])
    return _save(text, place, ".tsv" if separator == "\t" else ".csv", rng)


def is_bare(table: Table, row: tuple[str | None, ...]) -> bool:
    """Returns whether a CSV file has nothing but separators for this row."""
    empty = [""] * (not table.quoted_empty_is_text) + [None] * (not table.null_token)
    return all(cell in empty for cell in row)


def _json_objects(table: Table, rng: Random) -> list[str]:
    escapes, omits_nulls, shuffles = (rng.random() < 0.3 for _ in range(3))
    comma, colon = rng.choice([(",", ":"), (", ", ": ")])

    def value(name: str, cell: str | None) -> str:
        is_literal = cell is not None and name in table.literals
        return cell if is_literal else json.dumps(cell, ensure_ascii=escapes)

    objects = []
    for row in table.rows():
        members = list(zip(table.cells, row, strict=True))
        # The first row settles the columns and their order.
        if objects and shuffles:
            rng.shuffle(members)
        if objects and omits_nulls:
            members = [(name, cell) for name, cell in members if cell is not None]
        objects.append("{" + comma.join(f'"{name}"{colon}{value(name, cell)}' for name, cell in members) + "}")
    return objects


def write_json_lines(table: Table, place: Place, rng: Random) -> Path:
    line_end = rng.choice(["\n", "\n", "\r\n", "\n\n"])
    return _save(line_end.join(_json_objects(table, rng)) + rng.choice([line_end, ""]), place, ".jsonl", rng)


def write_json_array(table: Table, place: Place, rng: Random) -> Path:
    return _save("[" + rng.choice([",", ",\n  "]).join(_json_objects(table, rng)) + "]", place, ".json", rng)
