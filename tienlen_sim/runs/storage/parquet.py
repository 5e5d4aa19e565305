"""Writes the small part of Parquet that a shard needs: flat columns without nulls.

A general writer looks at each value to find a column's dictionary and its runs, which takes a large
share of a whole run. We know both beforehand, so a column is a few whole-array operations. Field
numbers and codes are those of `parquet.thrift` in the format's specification. The tests read every
kind of column back with both Polars and DuckDB.
"""

import struct
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from zstandard import ZstdCompressor

from tienlen_sim.runs.storage.thrift import I8, I64, Struct, encode, varint

_MAGIC = b"PAR1"
_INT32, _INT64, _DOUBLE, _BYTE_ARRAY = 1, 2, 5, 6  # Type
_UTF8, _INT_8, _INT_16 = 0, 15, 16  # ConvertedType
_PLAIN, _RLE, _RLE_DICTIONARY = 0, 3, 8  # Encoding
_DATA_PAGE, _DICTIONARY_PAGE = 0, 2  # PageType
_REQUIRED, _ZSTD = 0, 6
# The LogicalType of each ConvertedType. Older readers know only the latter.
_LOGICAL: dict[int | None, Struct] = {
    _UTF8: {1: {}},
    _INT_8: {10: {1: I8(8), 2: True}},
    _INT_16: {10: {1: I8(16), 2: True}},
}

# For each NumPy type: Parquet's type, what that stands for, and the layout of a value.
_TYPES = {
    "int8": (_INT32, _INT_8, "<i4"),
    "int16": (_INT32, _INT_16, "<i4"),
    "int32": (_INT32, None, "<i4"),
    "int64": (_INT64, None, "<i8"),
    "float64": (_DOUBLE, None, "<f8"),
    "object": (_BYTE_ARRAY, _UTF8, None),
}


class Column(NamedTuple):
    """Row i holds `values[index i]`; or, without indexes, `values[i]`."""

    rows: int
    values: NDArray[Any]
    indexes: bytes | None = None


def repeated(values: NDArray[Any], times: int) -> Column:
    """Each value so many times in a row."""
    header = np.frombuffer(varint(times << 1), np.uint8)
    index_bytes = (len(values).bit_length() + 7) // 8
    indexes = np.arange(len(values), dtype="<u4").view(np.uint8).reshape(-1, 4)[:, :index_bytes]
    runs = np.hstack([np.tile(header, (len(values), 1)), indexes])
    return Column(len(values) * times, values, bytes([8 * index_bytes]) + runs.tobytes())


def chosen(values: NDArray[Any], indexes: NDArray[Any]) -> Column:
    """`values[indexes]`, for at most 256 values."""
    if len(values) == 1:
        return repeated(values, len(indexes))
    bits = next(bits for bits in (1, 2, 4, 8) if len(values) <= 1 << bits)
    groups = -(-len(indexes) // 8)
    packed = np.zeros(groups * 8, np.uint8)
    packed[: len(indexes)] = indexes
    while len(packed) > groups * bits:
        packed = _halved(packed, groups * 8 // len(packed) * bits)
    return Column(len(indexes), values, bytes([bits]) + varint(groups << 1 | 1) + packed.tobytes())


def numbers(array: NDArray[Any]) -> Column:
    """Any numbers. Those that are small and whole, as nearly all of ours are, take few bits."""
    if not len(array):
        return Column(0, array)
    low, high = array.min(), array.max()
    if low >= -128 and high <= 127:
        small = array.astype(np.int8, copy=False)
        if array.dtype.kind == "i" or np.array_equal(small, array):
            values = np.arange(int(low), int(high) + 1).astype(array.dtype)
            return chosen(values, (small - np.int8(low)).view(np.uint8))
    return Column(len(array), array)


def parquet_file(row_groups: Sequence[Mapping[str, Column]]) -> bytes:
    """Every row group must have the same columns, in the same order."""
    file = bytearray(_MAGIC)
    groups = []
    for columns in row_groups:
        rows = next(iter(columns.values())).rows
        chunks = [_write_chunk(file, name, column) for name, column in columns.items()]
        uncompressed = sum(chunk[3][6] for chunk in chunks)
        groups.append({1: chunks, 2: I64(uncompressed), 3: I64(rows)})
    schema: list[Struct] = [{4: "schema", 5: len(row_groups[0])}]
    for name, column in row_groups[0].items():
        physical, converted, _ = _TYPES[column.values.dtype.name]
        logical = _LOGICAL.get(converted)
        schema.append({1: physical, 3: _REQUIRED, 4: name, 6: converted, 10: logical})
    rows = sum(next(iter(columns.values())).rows for columns in row_groups)
    footer = encode({1: 1, 2: schema, 3: I64(rows), 4: groups, 6: "tienlen-sim version 1"})
    return bytes(file + footer + struct.pack("<I", len(footer)) + _MAGIC)


def _halved(packed: NDArray[np.uint8], bits: int) -> NDArray[np.uint8]:
    """Join each two bytes of which `bits` are in use, the first in the low bits.

    Read as one 16-bit number, a shift brings the second byte's bits down beside the first's.
    """
    pairs: NDArray[np.uint16] = packed.view("<u2")
    return (pairs | pairs >> (8 - bits)).astype(np.uint8)


def _write_chunk(file: bytearray, name: str, column: Column) -> Struct:
    """Append a column's pages, and return what the footer says of them."""
    physical, _, layout = _TYPES[column.values.dtype.name]
    values = column.values.astype(layout).tobytes() if layout else _texts(column.values)
    start, size, encoding = len(file), 0, _PLAIN
    if column.indexes is not None:
        size = _write_page(
            file, values, {1: _DICTIONARY_PAGE, 7: {1: len(column.values), 2: _PLAIN}}
        )
        encoding = _RLE_DICTIONARY
    data_start = len(file)
    header: Struct = {1: _DATA_PAGE, 5: {1: column.rows, 2: encoding, 3: _RLE, 4: _RLE}}
    size += _write_page(file, column.indexes or values, header)
    metadata: Struct = {
        1: physical,
        2: sorted({_PLAIN, encoding}),
        3: [name],
        4: _ZSTD,
        5: I64(column.rows),
        6: I64(size),
        7: I64(len(file) - start),
        9: I64(data_start),
        11: I64(start) if data_start > start else None,
    }
    return {2: I64(0), 3: metadata}


def _write_page(file: bytearray, content: bytes, header: Struct) -> int:
    """Append a page, and return its size before compression."""
    compressed = ZstdCompressor(level=1).compress(content)
    encoded = encode({**header, 2: len(content), 3: len(compressed)})
    file += encoded + compressed
    return len(encoded) + len(content)


def _texts(values: NDArray[Any]) -> bytes:
    encoded = [text.encode(errors="backslashreplace") for text in values]
    return b"".join(struct.pack("<I", len(text)) + text for text in encoded)
