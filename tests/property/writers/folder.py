"""A folder of files, each with a layout and an order of columns of its own."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from random import Random

from property.table import Place, Table
from property.writers.columnar import draw_cuts


def write_folder(write_file: Callable[[Table, Place, Random], Path], table: Table, place: Place, rng: Random) -> Path:
    folder, names = place.path(), list(table.cells)
    folder.mkdir()
    (folder / "_SUCCESS").touch()
    # The numbers start at 8, so that the natural order of the names differs from their byte order.
    for number, (begin, end) in enumerate(draw_cuts(rng, len(table), 4), start=8):
        write_file(table.part(begin, end, names), replace(place, folder=folder, stem=f"part-{number}"), rng)
        if rng.random() < 0.3:
            names = rng.sample(names, len(names))
    return folder
