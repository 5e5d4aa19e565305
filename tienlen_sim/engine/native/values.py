"""Small immutable objects, with one definition for Python and for compiled code."""

import operator
import sys
import typing
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl, lower_cast, lower_constant
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_getattr,
    infer_global,
    signature,
)
from numba.extending import (
    NativeValue,
    box,
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

from tienlen_sim.engine.native.functions import Native, native_type

_OPERATORS: dict[Callable[..., Any], str] = {
    len: "__len__",
    bool: "__bool__",
    operator.not_: "_is_false",
    operator.eq: "_equals",
    operator.ne: "_differs",
    operator.contains: "__contains__",
    operator.add: "__add__",
    operator.iadd: "__add__",
    operator.sub: "__sub__",
    operator.isub: "__sub__",
}
_DEFINED_FOR_NONE = (bool, operator.not_, operator.eq, operator.ne)


class Value:
    """A subclass annotates its fields, and its `__init__` takes them in that order.

    Compiled code sees the fields, and the methods, properties and operators that are compiled.
    A class with `_first` and `_without` can be looped over until it is false.
    """

    __slots__ = ()
    _is_words: ClassVar[bool] = False  # whether later fields may go unused; see `linking`
    _rebuild: ClassVar[Callable[..., Any] | None] = None  # stands in for `__init__` in boxing

    def __init_subclass__(cls) -> None:
        def construct(template: Any, arguments: Any, keywords: Any) -> Any:
            return signature(cls._native_type(), *cls._native_type().fields.values())

        def lower(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
            return _pack(context, builder, sig.return_type, arguments)

        template = type(cls.__name__, (AbstractTemplate,), {"key": cls, "generic": construct})
        infer_global(cls, types.Function(template))
        lower_builtin(cls, types.VarArg(types.Any))(lower)

    @classmethod
    def _native_type(cls) -> "ValueType":
        return IterableValueType(cls) if hasattr(cls, "_without") else ValueType(cls)


class ValueType(types.Type):  # type: ignore[misc]
    def __init__(self, cls: type[Value]) -> None:
        self.cls: Any = cls
        super().__init__(cls.__name__)

    @property
    def fields(self) -> dict[str, Any]:
        return {name: native_type(hint) for name, hint in field_hints(self.cls).items()}

    def member(self, name: str) -> Native | None:
        found = getattr(self.cls, name, None)
        return getattr(getattr(found, "fget", found), "native", None)

    def call(self, context: Any, builder: Any, name: str, *arguments: Any) -> Any:
        native = self.member(name)
        assert native is not None
        return native.lower(context, builder, None, arguments)


class IterableValueType(ValueType, types.IterableType):  # type: ignore[misc]
    @property
    def iterator_type(self) -> "CursorType":
        return CursorType(self)


class CursorType(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, source: ValueType) -> None:
        self.source = source
        first = source.member("_first")
        assert first is not None
        super().__init__(f"iter({source})", first.signature.return_type)


@cache
def field_hints(cls: type) -> dict[str, Any]:
    hints = typing.get_type_hints(cls)
    return {name: hint for name, hint in hints.items() if typing.get_origin(hint) is not ClassVar}


def _pack(context: Any, builder: Any, value_type: ValueType, fields: Any) -> Any:
    packed = context.get_constant_undef(value_type)
    for index, field in enumerate(fields):
        packed = builder.insert_value(packed, field, index)
    return packed


@register_model(ValueType)
@register_model(IterableValueType)
class _ValueModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, value_type: ValueType) -> None:
        super().__init__(manager, value_type, list(value_type.fields.items()))


@register_model(CursorType)
class _CursorModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, cursor: CursorType) -> None:
        super().__init__(manager, cursor, [("left", types.CPointer(cursor.source))])


@infer_getattr
class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = ValueType

    def generic_resolve(self, value_type: ValueType, name: str) -> Any:
        native = value_type.member(name)
        if native is None:
            return value_type.fields.get(name)
        if isinstance(getattr(value_type.cls, name), property):
            return native.signature.return_type
        return types.BoundFunction(native.template, value_type)


def _get(context: Any, builder: Any, value_type: ValueType, value: Any, name: str) -> Any:
    if name in value_type.fields:
        return builder.extract_value(value, list(value_type.fields).index(name))
    if isinstance(getattr(value_type.cls, name), property):
        return value_type.call(context, builder, name, value)
    return context.get_bound_function(builder, value, value_type)


def _constant(context: Any, builder: Any, value_type: ValueType, value: Value) -> Any:
    fields = [
        context.get_constant_generic(builder, field_type, getattr(value, name))
        for name, field_type in value_type.fields.items()
    ]
    return _pack(context, builder, value_type, fields)


def _from_int(context: Any, builder: Any, given: Any, value_type: ValueType, number: Any) -> Any:
    word = context.cast(builder, number, given, types.int64)
    return value_type.call(context, builder, "_from_int", word)


def _kept(api: Any, value: object) -> Any:
    """A Python object that is unpickled once and then kept, as a borrowed reference."""
    builder = api.builder
    kept = cgutils.add_global_variable(builder.module, api.pyobj, "kept")
    kept.linkage, kept.initializer = "internal", api.pyobj(None)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.load(kept))):
        builder.store(api.unserialize(api.serialize_object(value)), kept)
    return builder.load(kept)


class _Name(str):
    """Unpickles as an interned string, which is quick to look up as an attribute."""

    def __reduce__(self) -> tuple[Any, ...]:
        return sys.intern, (str(self),)


def get_attribute(api: Any, owner: Any, name: str) -> Any:
    return api.object_getattr(owner, _kept(api, _Name(name)))


def _box(value_type: ValueType, value: Any, boxer: Any) -> Any:
    api = boxer.pyapi
    fields = [
        boxer.box(field_type, boxer.builder.extract_value(value, index))
        for index, field_type in enumerate(value_type.fields.values())
    ]
    boxed = api.call_function_objargs(_kept(api, value_type.cls._rebuild or value_type.cls), fields)
    for field in fields:
        api.decref(field)
    return boxed


def _unbox(value_type: ValueType, boxed: Any, unboxer: Any) -> Any:
    api, builder = unboxer.pyapi, unboxer.builder
    value = cgutils.alloca_once_value(builder, unboxer.context.get_constant_null(value_type))
    expected = _kept(api, value_type.cls)
    found = api.object_type(boxed)
    with builder.if_else(builder.icmp_unsigned("==", found, expected)) as (fits, misfits):
        with fits:
            fields = []
            for name, field_type in value_type.fields.items():
                field = get_attribute(api, boxed, name)
                fields.append(unboxer.unbox(field_type, field).value)
                api.decref(field)
            builder.store(_pack(unboxer.context, builder, value_type, fields), value)
        with misfits:
            api.err_format(
                "PyExc_TypeError",
                f"expected {value_type.cls.__name__}, not %R",
                boxed,
            )
    api.decref(found)
    return NativeValue(builder.load(value), is_error=api.c_api_error())


def _start_loop(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
    cursor = context.make_helper(builder, sig.return_type)
    cursor.left = cgutils.alloca_once(builder, context.get_data_type(sig.args[0]))
    context.pack_value(builder, sig.args[0], arguments[0], cursor.left)
    return cursor._getvalue()


def _continue_loop(context: Any, builder: Any, sig: Any, arguments: Any, result: Any) -> None:
    source = sig.args[0].source
    cursor = context.make_helper(builder, sig.args[0], arguments[0])
    left = context.unpack_value(builder, source, cursor.left)
    more = source.call(context, builder, "__bool__", left)
    result.set_valid(more)
    with builder.if_then(more):
        first = source.call(context, builder, "_first", left)
        result.yield_(first)
        rest = source.call(context, builder, "_without", left, first)
        context.pack_value(builder, source, rest, cursor.left)


def _register_operator(function: Callable[..., Any], name: str) -> None:
    def generic(template: Any, arguments: Any, keywords: Any) -> Any:
        native = arguments and isinstance(arguments[0], ValueType) and arguments[0].member(name)
        return native.check(template.context, arguments, keywords) if native else None

    def lower(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
        return sig.args[0].call(context, builder, name, *arguments)

    def as_given(template: Any, arguments: Any, keywords: Any) -> Any:
        """Leaves what may be None to others: Numba would unwrap it, and raise if it is."""
        may_be_none = any(isinstance(argument, types.Optional) for argument in arguments)
        return None if may_be_none else generic(template, arguments, keywords)

    members = {"generic": generic} | ({"apply": as_given} if function in _DEFINED_FOR_NONE else {})
    infer_global(function)(type(name, (AbstractTemplate,), members))
    lower_builtin(function, ValueType, types.VarArg(types.Any))(lower)


typeof_impl.register(Value)(lambda value, _context: value._native_type())
lower_getattr_generic(ValueType)(_get)
lower_constant(ValueType)(_constant)
lower_cast(types.Integer, ValueType)(_from_int)
for _kind in (ValueType, IterableValueType):
    box(_kind)(_box)
    unbox(_kind)(_unbox)
lower_builtin("getiter", IterableValueType)(_start_loop)
lower_builtin("iternext", CursorType)(iternext_impl(RefType.UNTRACKED)(_continue_loop))
for _function, _name in _OPERATORS.items():
    _register_operator(_function, _name)
