"""The `@strategy` decorator."""

import functools
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, overload

from tienlen_sim.errors import BadInput
from tienlen_sim.kit import local_imports
from tienlen_sim.kit.parameters import parameters_of

if TYPE_CHECKING:
    from tienlen_sim.engine.move import Move

Choosing = Callable[..., "Move"]


class Strategy:
    """A function from a `View` to a `Move`. It can still be called, by other strategies too."""

    def __init__(self, function: Choosing, compiled: bool, slow: bool) -> None:
        if not inspect.isfunction(function):
            raise BadInput(f"A strategy must be a function, not {type(function).__name__}.")
        functools.update_wrapper(self, function)
        self._function, self._compiled, self._slow = function, compiled, slow
        self._parameters = parameters_of(function)
        self._local_imports = local_imports.in_force

    def __call__(self, *arguments: Any, **keywords: Any) -> "Move":
        function: Choosing = self._function
        if self._local_imports in (None, local_imports.in_force):
            return function(*arguments, **keywords)
        with local_imports.enforcing(self._local_imports):
            return function(*arguments, **keywords)

    def __repr__(self) -> str:
        return f"<strategy {self._function.__name__}>"


@overload
def strategy(function: Choosing, /) -> Strategy: ...
@overload
def strategy(*, compiled: bool = False, slow: bool = False) -> Callable[[Choosing], Strategy]: ...
def strategy(
    function: Choosing | None = None, /, *, compiled: bool = False, slow: bool = False
) -> Strategy | Callable[[Choosing], Strategy]:
    """Mark a function as a strategy. Its arguments after the view are its parameters.

    `compiled` runs it at engine speed. `slow` says that a decision takes about a millisecond or
    more, so that runs default to fewer games.
    """
    if function is None:
        return lambda function: Strategy(function, compiled, slow)
    return Strategy(function, compiled, slow)
