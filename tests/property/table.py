"""The cells of one side, before they are written anywhere."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from database_servers import Mysql, Postgres


@dataclass(frozen=True)
class Table:
    kinds: dict[str, pa.DataType]
    cells: dict[str, list[Any]]  # In the table's column order.
    # JSON holds the cells of these columns without quotes.
    literals: frozenset[str] = frozenset()
    # These two say how a CSV file tells NULL from empty text, if it does.
    null_token: str = ""
    quoted_empty_is_text: bool = False

    def __len__(self) -> int:
        return len(next(iter(self.cells.values())))

    def rows(self) -> list[tuple[Any, ...]]:
        return list(zip(*self.cells.values(), strict=True))

    def part(self, begin: int, end: int, names: list[str]) -> "Table":
        return replace(self, cells={name: self.cells[name][begin:end] for name in names})

    def arrow(self) -> pa.Table:
        return pa.table({name: pa.array(cells, self.kinds[name]) for name, cells in self.cells.items()})


@dataclass(frozen=True)
class Place:
    """The place where a table is to be written."""

    folder: Path
    stem: str
    postgres: Callable[[], Postgres]
    mysql: Callable[[], Mysql]

    def path(self, ending: str = "") -> Path:
        return self.folder / (self.stem + ending)
