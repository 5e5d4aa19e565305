"""Two ways to compile a function: as a part for others to link, or whole, to be run.

Numba optimises every function together with all that it calls, and makes machine code for each,
so deep code is worked over again at every level. Here only a whole gets that, once.

A whole is built for a number of words. It takes the later words of every `Cards` in memory to be
zero, and the optimiser then removes all work on them. That is how one source serves thirteen
decks and still runs one deck at the speed of code written for it.

`merged` builds a whole from stored code alone, without starting Numba's compiler. It is for one
callee, which is merged into it, and for the bytes of one struct, whose fields become constants.
"""

from collections.abc import Callable
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from llvmlite import binding, ir
from numba import njit
from numba.core.cgutils import voidptr_t
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

ALL_WORDS = 4
_WORDS, _CONSTANT, _CALLEE = "tienlen_words", "tienlen_constant", "tienlen_callee"
TABLES = "tienlen_tables"  # see `tables`
# Numba's passes for `with`, closures, array expressions and its own inlining.
_IDLE_PASSES = {"with_lifting", "inline_closure_likes", "inline_overloads", "nopython_rewrites"}


class Linkable(NamedTuple):
    """A function with all that it calls, before any of it is built for a number of words."""

    name: str
    bitcode: bytes


class PartLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        passes, builder = self._codegen._function_pass_manager(opt=1)
        for function in module.functions:
            if not function.is_declaration:
                passes.run(function, builder)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage == binding.Linkage.external:
                function.linkage = "linkonce_odr"
        self._shared_module = self._final_module  # which Numba would first copy
        self._finalized = True


class _WholeLibrary(JITCodeLibrary):  # type: ignore[misc]
    def __init__(self, codegen: Any, name: str, words: int, constant: bytes = b"") -> None:
        super().__init__(codegen, name)
        self.enable_object_caching()
        self._words, self._constant = words, constant

    def _optimize_final_module(self) -> None:
        module = self._final_module
        self.unoptimised = module.as_bitcode()
        module.link_in(binding.parse_assembly(f"@{_WORDS} = constant i64 {self._words}"))
        module.link_in(binding.parse_assembly(_define_constant(self._constant)))
        for variable in module.global_variables:
            if variable.name in (_WORDS, _CONSTANT, _CALLEE, TABLES):
                variable.linkage = "internal"
        # Private functions may be given better signatures, without Numba's status codes.
        for function in module.functions:
            is_part = function.linkage == binding.Linkage.linkonce_odr
            if is_part and not function.name.startswith("NRT_"):
                function.linkage = "internal"
        # The loops here are a few steps long: unrolling pays only where their lengths are known.
        tuning = binding.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_vectorization = tuning.loop_interleaving = False
        tuning.loop_unrolling = bool(self._constant)
        builder = binding.create_pass_builder(self._codegen._tm, tuning)
        passes = builder.getModulePassManager()
        passes.add_refprune_pass()
        passes.run(module, builder)

    def serialize_using_object_code(self) -> Any:
        """Nothing links a whole. So of its bitcode, which is slow to load, only the names stay."""
        self._ensure_finalized()
        names = ir.Module()
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage == binding.Linkage.external:
                ir.GlobalVariable(names, ir.IntType(8), function.name).linkage = "common"
        bitcode = binding.parse_assembly(str(names)).as_bitcode()
        return self.name, "object", (self._get_compiled_object(), bitcode)


def merged(
    codegen: Any, name: str, caller: Linkable, callee: Linkable, words: int, constant: bytes
) -> Any:
    """A library that has the caller as `name`, and in which `emit_callee` gives this callee."""
    library = _WholeLibrary(codegen, name, words, constant)
    module, other = (binding.parse_bitcode(each.bitcode) for each in (caller, callee))
    function = module.get_function(caller.name)
    function.name, function.linkage = name, "external"
    other.get_function(callee.name).add_function_attribute("alwaysinline")
    pointer = f'declare void @"{callee.name}"()\n@{_CALLEE} = constant ptr @"{callee.name}"'
    module.link_in(binding.parse_assembly(pointer))
    module.link_in(other)
    module.get_function(callee.name).linkage = "internal"
    library._final_module.link_in(module)
    library.finalize()
    return library


def _define_constant(content: bytes) -> str:
    escaped = "".join(f"\\{byte:02X}" for byte in content)
    return (
        f'@content = private constant [{len(content)} x i8] c"{escaped}", align 8\n'
        f"@{_CONSTANT} = constant ptr {'@content' if content else 'null'}"
    )


def _emit_setting(builder: Any, name: str, default: Any) -> Any:
    """The default, unless a whole settles it."""
    known = builder.module.globals.get(name)
    if known is None:
        known = ir.GlobalVariable(builder.module, default.type, name)
        known.linkage, known.initializer = "weak", default
    return builder.load(known)


def emit_constant_or(builder: Any, struct: Any) -> Any:
    """The struct that the whole is built for, if it is built for one, and else this one."""
    address = _emit_setting(builder, _CONSTANT, voidptr_t(None))
    return builder.select(builder.icmp_unsigned("==", address, struct.type(None)), struct, address)


def emit_callee(builder: Any) -> Any:
    """The address of the callee that the whole is built for; 0 if it is built for none."""
    return builder.ptrtoint(_emit_setting(builder, _CALLEE, voidptr_t(None)), ir.IntType(64))


def emit_uses_word(builder: Any, index: Any) -> Any:
    """Whether the word of this index is in use: all are in a part, until a whole settles it."""
    words = _emit_setting(builder, _WORDS, ir.IntType(64)(ALL_WORDS))
    return builder.icmp_signed("<", index, words)


class _PartCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        context = self.state.targetctx
        self.state.library = PartLibrary(context.codegen(), function.__qualname__)
        self.state.flags.no_compile = True
        result = super().compile_extra(function)
        result.library._ensure_finalized()
        # Numba knows a function by its entry point. A part has none; any unique builtin will do.
        handle = object().__sizeof__
        context.insert_user_function(handle, result.fndesc, [result.library])
        return result._replace(entry_point=handle)


class _PlainPartCompiler(_PartCompiler):
    def define_pipelines(self) -> list[Any]:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [each for each in pipeline.passes if each[0].name() not in _IDLE_PASSES]
        pipeline.finalize()
        return [pipeline]


class _WholeCompiler(Compiler):  # type: ignore[misc]
    words = ALL_WORDS

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        codegen = self.state.targetctx.codegen()
        library = _WholeLibrary(codegen, function.__qualname__, self.words)
        self.state.library = library
        result = super().compile_extra(function)
        # A part needs its environment to reach Python, as `print` does.
        for environment in result._find_referenced_environments():
            library.codegen.set_env(environment.env_name, environment)
        return result


def as_part(function: Callable[..., Any], **options: Any) -> Any:
    options = {"pipeline_class": _PartCompiler, **options}
    return njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **options)(function)


def as_plain_part(function: Callable[..., Any], **options: Any) -> Any:
    """For this package's own code, which needs few of Numba's passes unless it has a closure."""
    if any(isinstance(each, CodeType) for each in function.__code__.co_consts):
        return as_part(function, **options)
    return as_part(function, pipeline_class=_PlainPartCompiler, **options)


def as_whole(function: Callable[..., Any], words: int, **options: Any) -> Any:
    # The forms need different symbols, as one process may load several.
    renamed = FunctionType(function.__code__, function.__globals__, None, function.__defaults__)
    renamed.__qualname__ = f"{function.__qualname__}.words{words}"
    compiler = type("Compiler", (_WholeCompiler,), {"words": words})
    return njit(pipeline_class=compiler, no_cfunc_wrapper=True, **options)(renamed)
