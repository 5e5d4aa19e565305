"""Mutable memory with named fields, which Python and compiled code share through a pointer.

Nothing here checks an index, so none of it is handed to a strategy.
"""

import ctypes
import operator
import typing
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, NoReturn, Self, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, errors
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_getattr,
    infer_global,
    signature,
)
from numba.extending import (
    NativeValue,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    unbox,
)

from tienlen_sim.engine.native.functions import native_type
from tienlen_sim.engine.native.linking import emit_constant_or, emit_uses_word
from tienlen_sim.engine.native.values import Value, ValueType, field_hints, get_attribute

T = TypeVar("T")
WORD = 8


if TYPE_CHECKING:
    Byte = int
else:

    class Byte(int):
        """An element of one signed byte. All other numbers take a word."""

        @staticmethod
        def _native_type():
            return types.int8


class Lanes:
    """32-bit floats side by side, as an element or a field. `vectors` has the kinds."""

    lanes: ClassVar[int]


class Memory:
    """An address, and the Python objects that keep the memory there alive."""

    __slots__ = ("address", "owners")

    def __init__(self, address: int, owners: list[object]) -> None:
        self.address = address
        self.owners = owners

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"{type(self).__name__} is an address, and cannot be copied or pickled.")

    def copy_bytes(self, source: "Memory", count: int) -> None:
        ctypes.memmove(self.address, source.address, count)


class Array(Memory, Generic[T]):
    """Elements side by side. As a field it is a pointer, unless declared with `inline`."""

    __slots__ = ("_element",)

    def __init__(self, element: Any, address: int, owners: list[object]) -> None:
        super().__init__(address, owners)
        self._element = element

    @classmethod
    def zeros(cls, element: Callable[..., T], length: int) -> "Array[T]":
        return cls.over(element, np.zeros(length * size_of(element), np.uint8))

    @classmethod
    def over(cls, element: Callable[..., T], buffer: np.ndarray[Any, Any]) -> "Array[T]":
        return cls(element, buffer.ctypes.data, [buffer])

    def __getitem__(self, index: int) -> T:
        address = self.address + index * size_of(self._element)
        return cast(T, _read(self._element, address, self.owners))

    def __setitem__(self, index: int, value: T) -> None:
        _write(self._element, self.address + index * size_of(self._element), value, self.owners)

    @staticmethod
    def _native_type(element: Any) -> "PointerType":
        return PointerType(element, many=True)


class _Inline(NamedTuple):
    length: int


def inline(length: int) -> Any:
    """Declares an `Array` field whose elements lie in the struct itself."""
    return _Inline(length)


class _Field:
    """A struct's field, as Python reads and writes it."""

    def __init__(self, declared: object) -> None:
        self.length = declared.length if isinstance(declared, _Inline) else 0
        self.hint: Any = None
        self.offset = 0

    def __get__(self, struct: "Struct | None", owner: type) -> Any:
        if struct is None:
            return self
        address = struct.address + self.offset
        if self.hint is int:
            return ctypes.c_int64.from_address(address).value
        if self.length:
            return Array(_element_of(self.hint), address, struct.owners)
        if _is_pointer(self.hint):
            address = ctypes.c_int64.from_address(address).value
        return _read(self.hint, address, struct.owners)

    def __set__(self, struct: "Struct", value: Any) -> None:
        _write(self.hint, struct.address + self.offset, value, struct.owners)


class Struct(Memory):
    """A subclass annotates its fields. A field that is another struct is a pointer to it."""

    __slots__ = ()
    size: ClassVar[int]
    writable: ClassVar[bool] = True
    may_be_constant: ClassVar[bool] = False  # for one layout only; see `linking`
    fields: ClassVar[dict[str, _Field]]

    def __init_subclass__(cls) -> None:
        cls.size, cls.fields = 0, {}
        for name, hint in typing.get_type_hints(cls, localns={cls.__name__: cls}).items():
            if typing.get_origin(hint) is ClassVar:
                continue
            field = cls.fields[name] = _Field(vars(cls).get(name))
            field.hint, field.offset = hint, cls.size
            setattr(cls, name, field)
            if field.length:
                cls.size += field.length * size_of(typing.get_args(hint)[0])
            else:
                cls.size += WORD if _is_pointer(hint) else size_of(hint)

    @classmethod
    def zeros(cls) -> Self:
        return Array.zeros(cls, 1)[0]

    @classmethod
    def _native_type(cls) -> "PointerType":
        return PointerType(cls, many=False)


@cache
def _is_pointer(hint: Any) -> bool:
    return issubclass(typing.get_origin(hint) or hint, Memory)


@cache
def _element_of(hint: Any) -> Any:
    """None for anything but an array."""
    return typing.get_args(hint)[0] if typing.get_origin(hint) is Array else None


@cache
def size_of(element: Any) -> int:
    if issubclass(element, Struct):
        return int(element.size)
    if issubclass(element, Value):
        return WORD * len(field_hints(element))
    if issubclass(element, Lanes):
        return 4 * int(element.lanes)
    return 1 if element is Byte else WORD


_CELLS: dict[type, Any] = {
    bool: ctypes.c_bool,
    int: ctypes.c_int64,
    float: ctypes.c_double,
    Byte: ctypes.c_int8,
}


@cache
def _words(value_class: type) -> Any:
    return ctypes.c_int64 * len(field_hints(value_class))


def _read(hint: Any, address: int, owners: list[object]) -> Any:
    if hint in _CELLS:
        return _CELLS[hint].from_address(address).value
    if element := _element_of(hint):
        return Array(element, address, owners)
    if issubclass(hint, Struct):
        return hint(address, owners)
    if issubclass(hint, Lanes):
        lanes = np.frombuffer(ctypes.string_at(address, size_of(hint)), np.float32)
        return lanes if hint.lanes > 1 else float(lanes[0])
    return (hint._rebuild or hint)(*_words(hint).from_address(address))


def _write(hint: Any, address: int, value: Any, owners: list[object]) -> None:
    if hint in _CELLS:
        _CELLS[hint].from_address(address).value = value
    elif isinstance(value, Memory):
        ctypes.c_int64.from_address(address).value = value.address
        owners.append(value.owners)
    elif issubclass(hint, Lanes):
        ctypes.memmove(address, np.asarray(value, np.float32).tobytes(), size_of(hint))
    else:
        _words(hint).from_address(address)[:] = [getattr(value, name) for name in field_hints(hint)]


class PointerType(types.Type):  # type: ignore[misc]
    def __init__(self, target: Any, many: bool) -> None:
        self.target, self.many = target, many
        super().__init__(target.__name__ + "[]" * many)


register_model(PointerType)(models.OpaqueModel)


def _cell(context: Any, builder: Any, address: Any, value_type: Any) -> Any:
    return builder.bitcast(address, context.get_data_type(value_type).as_pointer())


def _alignment(value_type: Any) -> int | None:
    return getattr(value_type, "alignment", None)


def _words_in_use(builder: Any, value_type: Any) -> list[Any]:
    """A condition for each field of a value that is made of words; none for any other type."""
    if not (isinstance(value_type, ValueType) and value_type.cls._is_words):
        return []
    later = range(1, len(value_type.fields))
    return [cgutils.true_bit, *(emit_uses_word(builder, ir.IntType(64)(n)) for n in later)]


def _load(context: Any, builder: Any, value_type: Any, address: Any) -> Any:
    cell, alignment = _cell(context, builder, address, value_type), _alignment(value_type)
    value = context.unpack_value(builder, value_type, cell, alignment)
    for index, in_use in enumerate(_words_in_use(builder, value_type)):
        word = builder.extract_value(value, index)
        value = builder.insert_value(value, builder.select(in_use, word, word.type(0)), index)
    return value


def _store(context: Any, builder: Any, value_type: Any, value: Any, address: Any) -> None:
    cell, words = _cell(context, builder, address, value_type), _words_in_use(builder, value_type)
    if not words:
        context.pack_value(builder, value_type, value, cell, _alignment(value_type))
    for index, in_use in enumerate(words):
        with builder.if_then(in_use):
            word = cgutils.gep_inbounds(builder, cell, 0, index)
            builder.store(builder.extract_value(value, index), word)


def _field_address(builder: Any, struct: Any, field: _Field) -> Any:
    return builder.gep(struct, [ir.IntType(64)(field.offset)], inbounds=True)


def _element_address(builder: Any, sig: Any, arguments: Any) -> Any:
    offset = builder.mul(arguments[1], ir.IntType(64)(size_of(sig.args[0].target)))
    return builder.gep(arguments[0], [offset], inbounds=True)


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = PointerType

    def generic_resolve(self, pointer: PointerType, name: str) -> Any:
        field = None if pointer.many else pointer.target.fields.get(name)
        return field and native_type(field.hint)


def _get_field(context: Any, builder: Any, pointer: PointerType, struct: Any, name: str) -> Any:
    field = pointer.target.fields[name]
    if pointer.target.may_be_constant:
        struct = emit_constant_or(builder, struct)
    address, field_type = _field_address(builder, struct, field), native_type(field.hint)
    if field.length:
        return address
    return _load(context, builder, field_type, address)


def _set_field(context: Any, builder: Any, sig: Any, arguments: Any, name: str) -> None:
    if not sig.args[0].target.writable:
        raise errors.TypingError(f"{name} cannot be changed")
    field = sig.args[0].target.fields[name]
    address, field_type = _field_address(builder, arguments[0], field), native_type(field.hint)
    value = context.cast(builder, arguments[1], sig.args[1], field_type)
    _store(context, builder, field_type, value, address)


def _get_element(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
    address, element = _element_address(builder, sig, arguments), sig.return_type
    if isinstance(element, PointerType):
        return address
    return _load(context, builder, element, address)


def _set_element(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
    address, element = _element_address(builder, sig, arguments), sig.args[2]
    _store(context, builder, element, arguments[2], address)
    return context.get_dummy_value()


def _type_indexing(_template: Any, arguments: Any, _keywords: Any) -> Any:
    array = arguments[0]
    if not (isinstance(array, PointerType) and array.many):
        return None
    element = native_type(array.target)
    if len(arguments) == 2:
        return signature(element, array, types.int64)
    return signature(types.none, array, types.int64, element)


def _unbox(_pointer: PointerType, boxed: Any, unboxer: Any) -> Any:
    api, builder = unboxer.pyapi, unboxer.builder
    address = cgutils.alloca_once_value(builder, cgutils.voidptr_t(None))
    number = get_attribute(api, boxed, "address")
    with cgutils.if_likely(builder, cgutils.is_not_null(builder, number)):
        builder.store(api.long_as_voidptr(number), address)
        api.decref(number)
    return NativeValue(builder.load(address), is_error=api.c_api_error())


for _operator in (operator.getitem, operator.setitem):
    infer_global(_operator)(type("Indexing", (AbstractTemplate,), {"generic": _type_indexing}))
lower_builtin(operator.getitem, PointerType, types.int64)(_get_element)
lower_builtin(operator.setitem, PointerType, types.int64, types.Any)(_set_element)
lower_getattr_generic(PointerType)(_get_field)
lower_setattr_generic(PointerType)(_set_field)
unbox(PointerType)(_unbox)
