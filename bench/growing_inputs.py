"""Writes inputs of any size along one dimension.

Each writer returns tieout's arguments and the count of differences.
"""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

Written = tuple[list[str], int]
DIFF = ["diff", "l.csv", "r.csv", "-k", "id"]


def write_lines(path: Path, header: str, lines: Iterable[str]) -> None:
    with path.open("w") as file:
        file.write(header + "\n")
        file.writelines(line + "\n" for line in lines)


def rows(folder: Path, count: int) -> Written:
    """Writes two tables whose rows are in opposite orders. Every hundredth row differs."""
    write_lines(folder / "l.csv", "id,price,note", (f"{i},{i % 997}.5,note {i}" for i in range(count)))
    changed = (f"{i},{i % 997 + (i % 100 == 0)}.5,note {i}" for i in reversed(range(count)))
    write_lines(folder / "r.csv", "id,price,note", changed)
    return DIFF, len(range(0, count, 100))


def columns(folder: Path, count: int) -> Written:
    """Writes twenty rows, of which one differs in every column. The right header is in capitals and reversed."""
    names = [f"column_{i}" for i in range(count)]
    for side, header in enumerate((",".join(names), ",".join(reversed(names)).upper())):
        lines = (str(i) + f",{i + side * (i == 0)}" * count for i in range(20))
        write_lines(folder / DIFF[1 + side], "id," + header, lines)
    return DIFF, count


def parquet_columns(folder: Path, count: int) -> Written:
    import pyarrow.csv
    import pyarrow.parquet

    _, differences = columns(folder, count)
    for side in "lr":
        pyarrow.parquet.write_table(pyarrow.csv.read_csv(folder / f"{side}.csv"), folder / f"{side}.parquet")
    return ["diff", "l.parquet", "r.parquet", "-k", "id"], differences


def field_length(folder: Path, length: int) -> Written:
    """Writes twenty long quoted fields, of which one differs at its end."""
    for side in range(2):
        lines = (f'{i},"{"a, b" * (length // 4)}x{side * (i == 0)}"' for i in range(20))
        write_lines(folder / DIFF[1 + side], "id,text", lines)
    return DIFF, 1


def files(folder: Path, count: int) -> Written:
    """Writes many files, each in a partition of its own. Each has ten rows, of which one differs."""
    for side, name in enumerate("lr"):
        for file in range(count):
            (part := folder / name / f"day={file}").mkdir(parents=True)
            write_lines(part / "rows.csv", "id,v", (f"{10 * file + i},{side * (i == 0)}" for i in range(10)))
    return ["diff", "l", "r", "-k", "id"], count


def checks(folder: Path, count: int) -> Written:
    """Writes a suite in which passing counts alternate with failing diffs. Its run writes a history and a page."""
    rows(folder, 10)
    kinds: list[dict[str, object]] = [
        {"type": "row_count", "condition": "eq", "threshold": 10},
        {"type": "data_diff", "compare_datasource": "here", "compare_dataset": "r", "key": ["id"]},
    ]
    listed = ({"name": f"check_{i}", "datasource": "here", "dataset": "l"} | kinds[i % 2] for i in range(count))
    header = "datasources: [{name: here, type: files, path: .}]\nchecks:"
    write_lines(folder / "suite.yaml", header, (f"- {json.dumps(check)}" for check in listed))
    return ["run", "suite.yaml", "--html", "page.html"], count // 2


def tables(folder: Path, count: int) -> Written:
    """Writes a suite whose one check pairs all tables of two folders. Every second table differs."""
    for side, name in enumerate("lr"):
        (folder / name).mkdir()
        for table in range(count):
            write_lines(folder / name / f"table_{table}.csv", "id,v", [f"1,{side * (table % 2)}"])
    header = "datasources: [{name: l, type: files, path: l}, {name: r, type: files, path: r}]\nchecks:"
    check = "- {name: all, type: data_diff, datasource: l, dataset: '*', compare_datasource: r}"
    write_lines(folder / "suite.yaml", header, [check])
    return ["run", "suite.yaml"], count // 2


@dataclass(frozen=True)
class Dimension:
    usual: int
    write: Callable[[Path, int], Written]


DIMENSIONS = {
    "rows": Dimension(500_000, rows),
    "columns": Dimension(2000, columns),
    "parquet-columns": Dimension(2000, parquet_columns),
    "field-length": Dimension(500_000, field_length),
    "files": Dimension(1000, files),
    "checks": Dimension(500, checks),
    "tables": Dimension(200, tables),
}
