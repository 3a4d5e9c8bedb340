"""A small table with a NULL in every column and values at the edges of each type."""

import csv
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa


def _decimals(*numbers: str | None) -> list[Decimal | None]:
    return [None if number is None else Decimal(number) for number in numbers]


def _clocks(*times: str | None) -> list[datetime | None]:
    return [None if time is None else datetime.fromisoformat(time) for time in times]


# New York's clocks went forward on 10 March 2024 and back on 3 November.
_TIMES = _clocks(
    "2024-02-29 23:59:59.5",
    "2024-03-10 02:30:00",
    "1969-12-31 23:59:59.999999",
    None,
    "2024-11-03 06:30:00",
    "2024-03-09 17:00:00",
    "2021-01-03 00:00:00",
)
_DAYS = ["2024-02-29", "2024-03-10", "1969-12-31", "2021-01-03", None, "2024-12-30", "2023-01-31"]

PLAIN_COLUMNS = {
    "id": pa.array(range(7), pa.int32()),
    "i": pa.array([7, -3, 0, None, 25, 7, None], pa.int32()),
    "j": pa.array([2, 0, -4, 3, None, 7, None], pa.int32()),
    "big": pa.array([9007199254740993, -1, None, 0, 9007199254740992, 12345678901, 5], pa.int64()),
    "price": pa.array(_decimals("12.50", "-0.25", "0.00", "999.99", "2.35", None, "-7.50"), pa.decimal128(9, 2)),
    "unit price": pa.array([1, 2, 3, 4, 5, 6, None], pa.int32()),
    "real": pa.array([1.5, -0.0, float("nan"), None, 2.25, -1e-5, float("inf")], pa.float64()),
    "flag": pa.array([True, False, None, True, None, False, None]),
    "name": pa.array(["Ann Lee", "bob", None, " größe Öl ", "100%_sure", "o'neil mcDONALD", "日本語 😀"]),
    "code": pa.array(["007", "n/a", "2024", None, "1", "00420", "x0"]),
    "day": pa.array([day and date.fromisoformat(day) for day in _DAYS]),
    "at": pa.array([time and time.replace(tzinfo=UTC) for time in _TIMES], pa.timestamp("us", "UTC")),
}

TYPED_COLUMNS = {
    "tiny": pa.array([1, -60, 0, 63, None, 5, 9], pa.int8()),
    "wide": pa.array(
        _decimals("1234567890123456789012345.0123456789", "-0.0000000005", None, "1", "0", "2.5", "-77"),
        pa.decimal128(38, 10),
    ),
    "single": pa.array([0.1, -2.5, None, 16777216.0, 0.25, 1e-10, 3.0], pa.float32()),
    "digits": pa.array(["7", " 12 ", "-3", None, "007", "+8", "0"]),
    "clock": pa.array(_TIMES, pa.timestamp("us")),
    "address": pa.array(
        [{"city": "Oslo", "zip": 150}, {"city": None, "zip": 1}, None, *[{"city": "Lima", "zip": None}] * 4],
        pa.struct([("city", pa.string()), ("zip", pa.int32())]),
    ),
    "tags": pa.array([[1, 2], [], None, [None, 3], [2], [4, 5, 6], [None]], pa.list_(pa.int32())),
    "labels": pa.array(
        [[("a", "x"), ("b", None)], [], None, *[[("b", "y")]] * 4],
        pa.map_(pa.string(), pa.string()),
    ),
}

TABLE = pa.table(PLAIN_COLUMNS | TYPED_COLUMNS)


def write_csv(path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(PLAIN_COLUMNS)
        for row in pa.table(PLAIN_COLUMNS).to_pylist():
            writer.writerow(str(cell).lower() if isinstance(cell, bool) else cell for cell in row.values())
