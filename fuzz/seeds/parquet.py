"""The pages that pyarrow writes for each type, encoding and version, and a few whole files."""

import io
import itertools
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

NUMBERS = [None if row % 7 == 3 else row * row % 11 for row in range(36)]
ENCODINGS = {
    "PLAIN": 0,
    "RLE": 3,
    "DELTA_BINARY_PACKED": 5,
    "DELTA_LENGTH_BYTE_ARRAY": 6,
    "DELTA_BYTE_ARRAY": 7,
    "RLE_DICTIONARY": 8,
    "BYTE_STREAM_SPLIT": 9,
}
USUAL = ("PLAIN", "RLE_DICTIONARY")
# Each entry has an Arrow type, its Parquet description (physical type, converted type plus 1, length, precision and
# scale), and its encodings.
COLUMNS = (
    (pa.bool_(), (0, 0, 0, 0, 0), ("PLAIN", "RLE")),
    (pa.int8(), (1, 16, 0, 0, 0), (*USUAL, "DELTA_BINARY_PACKED")),
    (pa.int64(), (2, 0, 0, 0, 0), (*USUAL, "DELTA_BINARY_PACKED")),
    (pa.timestamp("ns"), (3, 0, 0, 0, 0), USUAL),
    (pa.float32(), (4, 0, 0, 0, 0), (*USUAL, "BYTE_STREAM_SPLIT")),
    (pa.float64(), (5, 0, 0, 0, 0), USUAL),
    (pa.string(), (6, 1, 0, 0, 0), (*USUAL, "DELTA_LENGTH_BYTE_ARRAY", "DELTA_BYTE_ARRAY")),
    (pa.decimal128(22, 2), (7, 6, 10, 22, 2), (*USUAL, "DELTA_BYTE_ARRAY", "BYTE_STREAM_SPLIT")),
)


def written(table: Any, **options: Any) -> bytes:
    file = io.BytesIO()
    pq.write_table(table, file, store_schema=False, use_deprecated_int96_timestamps=True, **options)
    return file.getvalue()


def body(page: bytes) -> bytes:
    """Returns a page's body.

    The header starts with three numbers, each after a tag byte; the third is the body's size.
    """
    rest, number = iter(page), 0
    for _ in range(3):
        next(rest)
        number = 0
        for shift, byte in zip(itertools.count(0, 7), rest, strict=False):
            number |= (byte & 0x7F) << shift
            if byte < 0x80:
                break
    return page[-(number >> 1) :]


def pages(values: Any, encoding: str, *, is_second: bool, is_snappy: bool) -> bytes:
    is_coded = encoding == "RLE_DICTIONARY"
    file = written(
        pa.table({"id": values}),
        compression="snappy" if is_snappy else "none",
        use_dictionary=is_coded,
        column_encoding=None if is_coded else encoding,
        data_page_version="2.0" if is_second else "1.0",
    )
    chunk = pq.read_metadata(io.BytesIO(file)).row_group(0).column(0)
    dictionary = b""
    if is_coded:
        entries = body(file[4 : chunk.data_page_offset])
        dictionary = bytes([1, 0, len(values.drop_null().unique()), 0, 0, len(entries)]) + entries
    # The levels are one run of packed bits.
    level_bytes = 1 + (len(values) + 7) // 8
    header = bytes([2 if is_second else 0, ENCODINGS[encoding], len(values), values.null_count, level_bytes, 255])
    return dictionary + header + body(file[chunk.data_page_offset : 4 + chunk.total_compressed_size])


def seeds() -> Iterator[bytes]:
    for kind, declared, encodings in COLUMNS:
        values = pa.array(NUMBERS).cast(kind)
        for encoding, (is_second, is_snappy) in itertools.product(encodings, ((0, 0), (0, 1), (1, 0))):
            start = bytes([*declared, 1, is_snappy])
            yield start + pages(values, encoding, is_second=bool(is_second), is_snappy=bool(is_snappy))
    for cells in ([[1, None], None, []], [{"a": "x", "b": 0.5}, None], [Decimal("1.5"), None], ["a", "b", "a"]):
        yield written(pa.table({"id": cells}), compression="none", row_group_size=2)
    yield written(pa.table({"id": pa.array([[1, None]], pa.list_(pa.timestamp("ns")))}), compression="none")
