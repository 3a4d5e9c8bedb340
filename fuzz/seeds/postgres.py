"""A row of each type as a binary COPY gives it, alone and in arrays."""

import struct
from collections.abc import Iterator

# The cells are in the order of the types in `Wire`.
CELLS = (
    b"\1",
    struct.pack(">h", -2),
    struct.pack(">i", 7),
    struct.pack(">q", 2**40),
    struct.pack(">I", 2**31),
    struct.pack(">f", 0.1),
    struct.pack(">d", 1e300),
    struct.pack(">7H", 3, 1, 0x4000, 2, 12, 3456, 7800),
    struct.pack(">i", 8840),
    struct.pack(">q", -1),
    struct.pack(">q", 2**63 - 1),
    struct.pack(">q", 3_600_000_001),
    struct.pack(">qii", 1_500_000, -2, 3),
    bytes(range(16)),
    b'a "b"',
    b"padded  ",
    b'\1{"a": 1}',
    b"\0\xff",
)
NULL = struct.pack(">i", -1)


def sized(cell: bytes) -> bytes:
    return struct.pack(">i", len(cell)) + cell


def copy(column_type: int, *cells: bytes) -> bytes:
    rows = b"".join(b"\0\1" + cell for cell in cells)
    return bytes([1, column_type]) + b"PGCOPY\n\xff\r\n\0" + bytes(8) + rows + b"\xff\xff"


def seeds() -> Iterator[bytes]:
    for wire, cell in enumerate(CELLS):
        yield copy(wire, sized(cell), NULL)
        yield copy(128 + wire, sized(struct.pack(">5i", 1, 1, 0, 2, 1) + sized(cell) + NULL), sized(bytes(12)))
    yield copy(128 + 2, sized(struct.pack(">7i", 2, 0, 0, 2, 0, 1, 5) + sized(CELLS[2]) * 2))
