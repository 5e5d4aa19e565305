"""Thrift's compact encoding, as far as Parquet's headers and footer need it."""

from collections.abc import Mapping
from typing import Any

# Values by field number: bool, I8, int (an i32), I64, str, Struct, or a list. None is absent.
Struct = Mapping[int, Any]


class I8(int):
    """A field that is declared with 8 bits."""


class I64(int):
    """A field that is declared with 64 bits."""


_TYPE_CODES = {I8: 3, int: 5, I64: 6, str: 8, list: 9, dict: 12}
_BOOL_CODES = {True: 1, False: 2}  # a bool is told by its type alone
_LONG_LIST = 15


def encode(fields: Struct) -> bytes:
    """A field is marked by its step from the one before, which must be under 16."""
    encoded, previous = bytearray(), 0
    for number, value in sorted(fields.items()):
        if value is not None:
            code = _BOOL_CODES[value] if type(value) is bool else _TYPE_CODES[type(value)]
            encoded.append((number - previous) << 4 | code)
            encoded += _value(value)
            previous = number
    return bytes(encoded) + b"\0"


def varint(number: int) -> bytes:
    """Seven bits to a byte, the lowest first; the top bit says that more follow."""
    encoded = bytearray()
    while number >= 0x80:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*encoded, number])


def _value(value: Any) -> bytes:
    if isinstance(value, bool):
        return b""
    if isinstance(value, I8):
        return bytes([value])
    if isinstance(value, int):
        return varint(value << 1)  # zigzag, and none of ours is negative
    if isinstance(value, str):
        return varint(len(value.encode())) + value.encode()
    if isinstance(value, list):
        header = bytes([min(len(value), _LONG_LIST) << 4 | _TYPE_CODES[type(value[0])]])
        length = varint(len(value)) if len(value) >= _LONG_LIST else b""
        return header + length + b"".join(map(_value, value))
    return encode(value)
