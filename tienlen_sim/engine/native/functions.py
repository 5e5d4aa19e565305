"""Functions that compiled code can call, each with the one signature that its annotations give."""

import functools
import hashlib
import inspect
import typing
from collections.abc import Callable
from types import NoneType, UnionType
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite.binding import add_symbol, parse_bitcode
from numba import config, types
from numba.core import errors
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import _nrt_python
from numba.core.typing.templates import AbstractTemplate, signature
from numba.extending import lower_builtin
from numpy.typing import NDArray

from tienlen_sim.engine.native import cache
from tienlen_sim.engine.native.linking import (
    ALL_WORDS,
    Linkable,
    PartLibrary,
    as_plain_part,
    as_whole,
    merged,
)
from tienlen_sim.errors import BadInput

F = TypeVar("F", bound=Callable[..., Any])
Lowering = Callable[[Any, Any, Any, Any], Any]

_SCALARS = {NoneType: types.none, bool: types.boolean, int: types.int64, float: types.float64}


def native_type(annotation: Any) -> Any:
    """The Numba type that an annotation stands for."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is UnionType:  # the other members are conveniences for plain Python
        return native_type(arguments[0])
    if origin is list:
        return types.List(native_type(arguments[0]))
    if origin is tuple:
        return types.Tuple([native_type(item) for item in arguments])
    if origin in (np.ndarray, NDArray):  # the latter from NumPy 2.5 on
        return types.float64[::1]
    if origin is not None:
        return origin._native_type(*arguments)
    return _SCALARS.get(annotation) or annotation._native_type()


@functools.cache
def _expose_runtime() -> None:
    """All that loading a whole needs. `rtsys.initialize` also compiles what a whole has in it."""
    for name, address in _nrt_python.c_helpers.items():
        add_symbol(name if name.startswith("_") else f"NRT_{name}", address)


class Native:
    """The compiled side of a Python function."""

    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        self.function = function
        self.options = {"forceinline": False, **options}  # or Numba copies the caller's
        self._wholes: dict[int, Any] = {}
        self._merged: dict[str, Any] = {}  # machine code lives as long as its library

    @functools.cached_property
    def _hints(self) -> dict[str, Any]:
        owner = self.function.__globals__.get(self.function.__qualname__.split(".")[0])
        return {"self": owner, **typing.get_type_hints(self.function)}

    @functools.cached_property
    def signature(self) -> Any:
        hints, parameters = self._hints, inspect.signature(self.function)
        arguments = [native_type(hints[name]) for name in parameters.parameters]
        return signature(native_type(hints["return"]), *arguments).replace(pysig=parameters)

    def whole(self, words: int = ALL_WORDS) -> Any:
        """The function as machine code, from the disk if it is there."""
        form = f"words{words}"
        with global_compiler_lock:
            if words not in self._wholes and (stored := cache.load(self.function, form)):
                _expose_runtime()
                self._wholes[words] = CompileResult._rebuild(cpu_target.target_context, *stored)
            if words not in self._wholes:
                result = self._wholes[words] = self._compile(as_whole, words=words)
                if not result.library.has_dynamic_globals:
                    if self.options.get("no_cpython_wrapper"):  # it is for compiled callers
                        kept = Linkable(result.fndesc.llvm_func_name, result.library.unoptimised)
                        cache.save(self.function, f"linkable{words}", kept)
                    cache.save(self.function, form, result._reduce())
        return self._wholes[words]

    def merged_address(self, callee: "Native", words: int, constant: bytes, *, build: bool) -> int:
        """Of this part, built for one callee and one struct. 0 if it is not stored or built."""
        made_for = f"{callee.function.__name__} {words}".encode() + constant
        name = f"merged_{hashlib.sha256(made_for).hexdigest()[:24]}"
        codegen = cpu_target.target_context.codegen()
        with global_compiler_lock:
            _expose_runtime()
            if name not in self._merged and (stored := cache.load(self.function, name)):
                self._merged[name] = codegen.unserialize_library(stored)
            if name not in self._merged:
                if not build or not (inner := cache.load(callee.function, f"linkable{words}")):
                    return 0
                description, part = self.part
                outer = Linkable(description.llvm_func_name, part._final_module.as_bitcode())
                with cache.compiling():
                    self._merged[name] = merged(codegen, name, outer, inner, words, constant)
                cache.save(self.function, name, self._merged[name].serialize_using_object_code())
            return int(self._merged[name].get_pointer_to_function(name))

    def address(self, words: int) -> int:
        """Where the whole's machine code starts, for `lower_call`."""
        result = self.whole(words)
        return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))

    @functools.cached_property
    def part(self) -> tuple[Any, Any]:
        """The function for others to link: its description and its library."""
        if stored := cache.load(self.function, "part"):
            library = PartLibrary(cpu_target.target_context.codegen(), self.function.__qualname__)
            library._final_module = parse_bitcode(stored[1])
            library._finalize_final_module()
            return stored[0], library
        result = self._compile(as_plain_part)
        if not self.options["forceinline"]:  # keeps what is rare out of the hot loops
            result.library.get_function(result.fndesc.mangled_name).add_function_attribute(
                "noinline"
            )
        result.fndesc.typemap = result.fndesc.calltypes = None
        cache.save(
            self.function, "part", (result.fndesc, result.library._final_module.as_bitcode())
        )
        return result.fndesc, result.library

    def _compile(self, form: Callable[..., Any], **options: int) -> Any:
        if config.DISABLE_JIT:
            raise BadInput("The engine cannot run uncompiled. Unset NUMBA_DISABLE_JIT.")
        with cache.compiling():
            dispatcher = form(self.function, error_model="numpy", **self.options, **options)
            dispatcher.compile(self.signature.replace(pysig=None))
        return dispatcher.overloads[self.signature.args]

    def lower(self, context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        description, library = self.part
        context.add_linking_libs([library])
        return context.call_internal(builder, description, self.signature, arguments)

    def check(self, context: Any, arguments: Any, keywords: Any) -> Any:
        """The signature, if a call with these types fits it."""
        name, declared = self.function.__name__, self.signature
        try:
            given = declared.pysig.bind(*arguments, **keywords).arguments
        except TypeError as error:
            raise errors.TypingError(f"{name}(): {error}") from None
        for parameter, wanted in zip(declared.pysig.parameters, declared.args, strict=True):
            found = types.unliteral(given.get(parameter, wanted))
            truncates = isinstance(found, types.Float) and wanted == types.int64
            if isinstance(found, types.Integer) and int in typing.get_args(self._hints[parameter]):
                continue  # a `Value` that is declared `| int` is made by its `_from_int`
            if truncates or context.can_convert(found, wanted) is None:
                raise errors.TypingError(f"{name}(): {parameter} must be {wanted}, not {found}")
        return declared

    @functools.cached_property
    def template(self) -> Any:
        """How Numba types a call, as a function or (with `this`) as a method."""

        def generic(template: Any, arguments: Any, keywords: Any) -> Any:
            if not hasattr(template, "this"):
                return self.check(template.context, arguments, keywords)
            return self.check(template.context, (template.this, *arguments), keywords).as_method()

        members = {"key": self.function, "generic": generic}
        return type(self.function.__name__, (AbstractTemplate,), members)


def _attach(function: F, native: Native, lowering: Lowering | None = None) -> F:
    vars(function).update(native=native, _numba_type_=types.Function(native.template))
    lower_builtin(native.function, types.VarArg(types.Any))(lowering or native.lower)
    return function


def compiled(function: F) -> F:
    """Compiled when compiled code calls it, and plain Python when Python does."""
    return _attach(function, Native(function))


def inlined(function: F) -> F:
    """As `compiled`, and always merged into its caller: for the hot path."""
    return _attach(function, Native(function, forceinline=True))


def primitive(lowering: Lowering) -> Callable[[F], F]:
    """For a function whose compiled form is the LLVM code that `lowering` emits."""
    return lambda function: _attach(function, Native(function), lowering)


def entry(function: F, **options: bool) -> F:
    """Compiled whoever calls it: for what is slow in Python, or relies on 64-bit wrapping."""
    native = Native(function, **options)
    arity = function.__code__.co_argcount
    run = None

    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        nonlocal run
        if run is None:
            run = native.whole().entry_point
        if keywords or len(arguments) != arity:
            bound = native.signature.pysig.bind(*arguments, **keywords)
            bound.apply_defaults()
            arguments = bound.args
        return run(*arguments)

    return _attach(cast(F, call), native)


def inlined_entry(function: F) -> F:
    """As `entry`, and always merged into a compiled caller."""
    return entry(function, forceinline=True)


def long_entry(function: F) -> F:
    """As `entry`, and other threads run meanwhile."""
    return entry(function, nogil=True)


def entry_point(function: F, words: int = ALL_WORDS) -> F:
    """An entry's machine code, for a Python loop that passes every argument by position."""
    return cast(F, vars(function)["native"].whole(words).entry_point)


def entry_address(function: Callable[..., Any], words: int) -> int:
    """For compiled code that calls an entry only in some runs, and so does not link it."""
    return cast(Native, vars(function)["native"]).address(words)
