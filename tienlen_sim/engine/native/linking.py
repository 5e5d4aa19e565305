"""Two ways to compile a function: as a part for others to link, or whole, to be run.

Numba optimises every function together with all that it calls, and makes machine code for each,
so deep code is worked over again at every level. Here only a whole gets that, once.

A whole is wide or narrow. A narrow one takes the wide fields of every `Value` in memory to be
zero, and the optimiser then removes all work on them. That is how one source serves thirteen
decks and still runs one deck at the speed of code written for it.
"""

from collections.abc import Callable
from types import FunctionType
from typing import Any

from llvmlite import binding, ir
from numba import njit
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

_WIDE = "tienlen_is_wide"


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
        self._finalized = True


class _WholeLibrary(JITCodeLibrary):  # type: ignore[misc]
    def __init__(self, codegen: Any, name: str, wide: bool) -> None:
        super().__init__(codegen, name)
        self._wide = wide

    def _optimize_final_module(self) -> None:
        module = self._final_module
        module.link_in(binding.parse_assembly(f"@{_WIDE} = constant i1 {int(self._wide)}"))
        module.get_global_variable(_WIDE).linkage = "internal"
        # Private functions may be given better signatures, without Numba's status codes.
        for function in module.functions:
            is_part = function.linkage == binding.Linkage.linkonce_odr
            if is_part and not function.name.startswith("NRT_"):
                function.linkage = "internal"
        # The loops here are a few steps long: unrolling and vectorising them only costs time.
        tuning = binding.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_unrolling = tuning.loop_vectorization = tuning.loop_interleaving = False
        builder = binding.create_pass_builder(self._codegen._tm, tuning)
        passes = builder.getModulePassManager()
        passes.add_refprune_pass()
        passes.run(module, builder)


def emit_is_wide(builder: Any) -> Any:
    """The switch's value: true in a part, until a whole settles it."""
    switch = builder.module.globals.get(_WIDE)
    if switch is None:
        switch = ir.GlobalVariable(builder.module, ir.IntType(1), _WIDE)
        switch.linkage, switch.initializer = "weak", ir.IntType(1)(1)
    return builder.load(switch)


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


class _WideCompiler(Compiler):  # type: ignore[misc]
    wide = True

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        library = _WholeLibrary(self.state.targetctx.codegen(), function.__qualname__, self.wide)
        library.enable_object_caching()
        self.state.library = library
        result = super().compile_extra(function)
        # A part needs its environment to reach Python, as `print` does.
        for environment in result._find_referenced_environments():
            library.codegen.set_env(environment.env_name, environment)
        return result


class _NarrowCompiler(_WideCompiler):
    wide = False


def as_part(function: Callable[..., Any], **options: Any) -> Any:
    jit = njit(
        pipeline_class=_PartCompiler, no_cpython_wrapper=True, no_cfunc_wrapper=True, **options
    )
    return jit(function)


def as_whole(function: Callable[..., Any], wide: bool, **options: Any) -> Any:
    # The two forms need different symbols, as one process may load both.
    renamed = FunctionType(function.__code__, function.__globals__, None, function.__defaults__)
    renamed.__qualname__ = f"{function.__qualname__}.{'wide' if wide else 'narrow'}"
    compiler = _WideCompiler if wide else _NarrowCompiler
    return njit(pipeline_class=compiler, no_cfunc_wrapper=True, **options)(renamed)
