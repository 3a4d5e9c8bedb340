"""A column of each type, with one cell."""

import struct
from collections.abc import Iterator

BINARY, UTF8 = 63, 45
UNSIGNED = 32


def seeds() -> Iterator[bytes]:
    cell = struct.pack("<QHBBIBBIB", 7, 2024, 3, 15, 14, 5, 9, 250_000, 0) + b"0012.50\n"
    for column_type in (*range(14), 15, 16, *range(245, 256)):
        for flags, character_set in ((0, UTF8), (UNSIGNED, BINARY)):
            yield struct.pack("<BHBBB", column_type, flags, character_set, 2, 12) + cell
