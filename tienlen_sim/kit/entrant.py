"""A strategy as it takes a seat: with a name, and a value for each parameter."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tienlen_sim.kit import local_imports
from tienlen_sim.kit.fingerprint import fingerprint
from tienlen_sim.kit.parameters import Parameter, Setting, keywords_for, read_values
from tienlen_sim.kit.source import Source
from tienlen_sim.kit.strategy import Choosing, Strategy

if TYPE_CHECKING:
    from tienlen_sim.engine.move import Move
    from tienlen_sim.kit.view import View


@dataclass(frozen=True, eq=False)
class Entrant:
    name: str  # as the user typed it
    strategy: Strategy
    function_name: str
    values: Mapping[str, Setting]
    address: str | None = None  # what finds the strategy again from any folder
    file: Source | None = None
    builtin: bool = False
    command: tuple[str, ...] = ()  # of a bot, which is a program of its own

    @property
    def spec(self) -> str | None:
        """Text that loads this entrant again; None for a function that was passed in memory."""
        return self.address and self._with_changes(self.address)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.strategy._parameters

    @property
    def compiled(self) -> bool:
        return self.strategy._compiled

    @property
    def slow(self) -> bool:
        return self.strategy._slow

    @property
    def source(self) -> str | None:
        return self.file.text if self.file else None

    @property
    def path(self) -> Path | None:
        return Path(self.file.filename) if self.file else None

    @functools.cached_property
    def fingerprint(self) -> str:
        """A built-in's version. For a plug-in, a hash of its code, helpers and data."""
        if self.builtin or self.command:
            return str(self.address)
        if self.file:
            return fingerprint(self.file)
        from tienlen_sim.kit.code_hash import code_hash

        return code_hash(self.strategy._function, with_tables=True)[:16]

    def with_values(self, given: Mapping[str, object]) -> "Entrant":
        """The same strategy with these parameters changed, under the name that says so."""
        values = read_values(self.parameters, {**self.values, **given}, self.function_name)
        changed = replace(self, values=values)
        stem = ":".join(part for part in self.name.split(":") if "=" not in part)
        return replace(changed, name=changed._with_changes(stem))

    def prepare(self, words: int = 1) -> int:
        """Compile the strategy for `Setup.words` and return its address; 0 in plain Python."""
        if not self.compiled:
            return 0
        from tienlen_sim.kit.compiler import address_of

        return address_of(self.strategy, words)

    def in_python(self) -> Callable[["View"], "Move"]:
        """The strategy as a plain function. Call it within `local_imports.enforcing`."""
        function: Choosing = self.strategy._function
        if keywords := keywords_for(function, self.values):
            function = functools.partial(function, **keywords)
        own = self.strategy._local_imports

        def choose(view: "View") -> "Move":
            if own is not local_imports.in_force:  # they stay so: swapping at every move is slow
                local_imports.enforce(own)
            return function(view)

        return choose

    def _with_changes(self, stem: str) -> str:
        changes = [
            f"{parameter.name}={str(value).lower() if parameter.kind is bool else value}"
            for parameter in self.parameters
            if (value := self.values[parameter.name]) != parameter.default
        ]
        return f"{stem}:{','.join(changes)}" if changes else stem

    def __deepcopy__(self, _: object) -> "Entrant":
        return self  # it never changes, and loading it again would be slow

    def __reduce__(self) -> tuple[Any, ...]:
        strategy = None if self.file else self.strategy
        fields = (self.function_name, self.values, self.address, self.file, self.builtin)
        return _unpickle, (self.name, strategy, *fields, self.command)


def _unpickle(name: str, strategy: Strategy | None, *fields: Any) -> Entrant:
    function_name, _, _, file, *_ = fields
    return Entrant(name, strategy or file.load(function_name)[1], *fields)
