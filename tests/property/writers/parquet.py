"""Parquet, in every encoding, codec and layout of pages that Arrow writes."""

from pathlib import Path
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq

from property.meaning import family
from property.table import Place, Table


def _encodings(kind: pa.DataType, *, int96: bool) -> list[str]:
    """Returns the encodings that Parquet allows for a type, apart from the dictionary."""
    if int96 and pa.types.is_timestamp(kind):
        return ["PLAIN"]
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return ["PLAIN", "BYTE_STREAM_SPLIT"]
    if pa.types.is_fixed_size_binary(kind):
        return ["PLAIN", "BYTE_STREAM_SPLIT", "DELTA_BYTE_ARRAY"]
    match family(kind):
        case "boolean":
            return ["PLAIN", "RLE"]
        case "text" | "bytes":
            return ["PLAIN", "DELTA_LENGTH_BYTE_ARRAY", "DELTA_BYTE_ARRAY"]
        case "number" | "instant" | "time" | "duration":
            return ["PLAIN", "DELTA_BINARY_PACKED", "BYTE_STREAM_SPLIT"]
    return []


def write_parquet(table: Table, place: Place, rng: Random) -> Path:
    int96, all_dictionaries, may_require = rng.random() < 0.1, rng.random() < 0.35, rng.random() < 0.4
    # INT96 has no zone, and tieout refuses a folder whose files disagree about the zone of a nested value.
    int96 &= not any(pa.types.is_nested(kind) and "tz=" in str(kind) for kind in table.kinds.values())
    fields, arrays, encodings = [], [], {}
    for name, cells in table.cells.items():
        array = pa.array(cells, table.kinds[name])
        choices = _encodings(array.type, int96=int96)
        if choices and not all_dictionaries and rng.random() < 0.7:
            encodings[name] = rng.choice(["PLAIN", *choices])
        elif array.type == pa.string() and rng.random() < 0.2:
            array = array.dictionary_encode()
        fields.append(pa.field(name, array.type, nullable=array.null_count > 0 or not may_require))
        arrays.append(array)
    # Asked for pages of one byte, Arrow gives nested columns empty pages, at which its own reader stops.
    smallest_page = 200 if any(pa.types.is_nested(field.type) for field in fields) else 1
    pq.write_table(
        pa.table(arrays, schema=pa.schema(fields)),
        path := place.path(".parquet"),
        use_dictionary=[name for name in table.cells if name not in encodings] if encodings else True,
        column_encoding=encodings or None,
        # A small dictionary overflows, and the rest of the chunk falls back to plain pages.
        dictionary_pagesize_limit=rng.choice([64, 1 << 20, 1 << 20]),
        data_page_version=rng.choice(["1.0", "2.0"]),
        data_page_size=rng.choice([smallest_page, 200, 1 << 20]),
        write_batch_size=rng.choice([3, 16, 1024]),
        row_group_size=rng.choice([7, 50, 300, 1 << 20, 1 << 20]),
        compression=rng.choice(["none", "snappy", "snappy", "zstd", "gzip", "lz4", "brotli"]),
        store_decimal_as_integer=rng.random() < 0.5,
        use_deprecated_int96_timestamps=int96,
        write_statistics=rng.random() < 0.7,
        write_page_index=rng.random() < 0.5,
        write_page_checksum=rng.random() < 0.3,
        use_compliant_nested_type=rng.random() < 0.8,
    )
    return path
