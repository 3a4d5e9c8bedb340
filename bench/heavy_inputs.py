"""Writes inputs whose shape strains the memory limit, or tempts a program into quadratic time.

Each writer takes the size of what grows, and returns tieout's arguments and the count of differences.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from growing_inputs import DIFF, Written, write_lines

PARQUET_DIFF = ["diff", "l.parquet", "r.parquet", "-k", "id"]


def no_key(folder: Path, count: int) -> Written:
    """Writes twenty columns that would each be a key, were the first row not repeated at the end."""
    header = ",".join(f"c{column}" for column in range(20))
    for name in DIFF[1:3]:
        lines = (",".join(str(row * 20 + column) for column in range(20)) for row in (*range(count), 0))
        write_lines(folder / name, header, lines)
    return [*DIFF[:3], "-k", "auto"], 0


def wide(flags: list[str], folder: Path, count: int) -> Written:
    """Writes 2,000 rows of many columns. Every row differs in its first column."""
    header = "id," + ",".join(f"c{column}" for column in range(count))
    for side, name in enumerate(DIFF[1:3]):
        lines = (
            f"{row},{row + side}," + ",".join(str(row * column) for column in range(1, count)) for row in range(2000)
        )
        write_lines(folder / name, header, lines)
    return [*DIFF, *flags], 2000


def passthrough(folder: Path, count: int) -> Written:
    """Writes rows that are equal in their one compared column, and that each have a text of their own."""
    for side, name in enumerate(DIFF[1:3]):
        lines = (f"{row % 2 == 0},row {row} of side {side}" for row in range(count + 3 * side))
        write_lines(folder / name, "flag,text", lines)
    return [*DIFF[:3], "--columns", "flag", "--passthrough", "text"], 3


def long_cells(flags: list[str], folder: Path, count: int) -> Written:
    """Writes distinct texts of 1 MB. One row differs in another column."""
    for side, name in enumerate(DIFF[1:3]):
        write_lines(
            folder / name, "id,text,v", (f"{row},{f'{row:09}x' * 100_000},{side * (row == 0)}" for row in range(count))
        )
    return [*DIFF, *flags], 1


def nested_dictionary(folder: Path, count: int) -> Written:
    """Writes a struct whose text has ten distinct values of 20 kB, which Parquet stores once. One row differs."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    texts = pa.array([str(digit) * 20_000 for digit in range(10)])
    for side, name in enumerate(PARQUET_DIFF[1:3]):
        codes = pa.array([(row + side * (row == 0)) % 10 for row in range(count)], pa.int32())
        nested = pa.StructArray.from_arrays([pa.DictionaryArray.from_arrays(codes, texts)], ["text"])
        pq.write_table(pa.table({"id": range(count), "nested": nested}), folder / name, store_schema=False)
    return PARQUET_DIFF, 1


def many_samples(folder: Path, count: int) -> Written:
    """Writes eight columns, in which every row differs, and asks for all rows as samples."""
    for side, name in enumerate(DIFF[1:3]):
        lines = (f"{row},{side}" + f",value {row}" * 6 for row in range(count))
        write_lines(folder / name, "id,a,b,c,d,e,f,g", lines)
    return [*DIFF, "--samples", str(count)], count


def sparse_json(folder: Path, count: int) -> Written:
    """Writes lines that each have one of 9,000 member names. One line differs."""
    for side, name in enumerate(("l.jsonl", "r.jsonl")):
        lines = (f'{{"id":{row},"m{row % 9000}":{row + side * (row == 0)}}}\n' for row in range(count))
        (folder / name).write_text("".join(lines))
    return ["diff", "l.jsonl", "r.jsonl", "-k", "id"], 1


def boolean_key(folder: Path, count: int) -> Written:
    """Writes rows under a key that has two values. Every second row differs, and so is both removed and added."""
    import numpy as np
    import pyarrow as pa
    import pyarrow.parquet as pq

    # With fewer rows, a key might not repeat.
    count = max(count, 6)
    for side, name in enumerate(PARQUET_DIFF[1:3]):
        rows = np.random.default_rng(side).permutation(count)
        numbers = {f"n{column}": rows * column for column in range(1, 10)}
        table = pa.table({"id": rows % 3 == 0, "v": rows % 2 * side, "text": pa.array(rows).cast("string")} | numbers)
        pq.write_table(table, folder / name)
    return PARQUET_DIFF, count // 2 * 2


@dataclass(frozen=True)
class HeavyInput:
    size: int
    write: Callable[[Path, int], Written]
    #: The memory limit in MB.
    limit: int = 128
    #: The run may end with an error that has these words, instead of an answer.
    refusal: str | None = None


HEAVY_INPUTS = {
    "no-key": HeavyInput(1_000_000, no_key, refusal="tells all rows apart"),
    "wide-export": HeavyInput(3000, partial(wide, ["--export", "rows.parquet"])),
    "wide-profile": HeavyInput(3000, partial(wide, ["--profile"]), refusal="compare fewer columns"),
    "wide-html": HeavyInput(3000, partial(wide, ["--html", "page.html"])),
    "passthrough": HeavyInput(2_000_000, passthrough),
    "long-cells-profile": HeavyInput(200, partial(long_cells, ["--profile"])),
    "long-cells-by": HeavyInput(200, partial(long_cells, ["--by", "text"])),
    "nested-dictionary": HeavyInput(50_000, nested_dictionary),
    "samples": HeavyInput(100_000, many_samples, refusal="lower --samples"),
    "sparse-json": HeavyInput(100_000, sparse_json),
    "boolean-key": HeavyInput(10_000_000, boolean_key, limit=256),
}
