"""Small ORC files, and the messages that describe their tails."""

import io
from collections.abc import Iterator

import pyarrow as pa
from pyarrow import orc


def seeds() -> Iterator[bytes]:
    for values in ([1], ["a"], [[1, None]], [{"a": [1.5]}]):
        for codec in ("uncompressed", "zlib", "snappy", "zstd", "lz4"):
            file = io.BytesIO()
            orc.write_table(pa.table({"c": values}), file, compression=codec)
            yield b"\0" + file.getvalue()
        yield b"\1" + orc.ORCFile(file).reader.serialized_file_tail()
