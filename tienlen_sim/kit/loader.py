"""Finding a strategy by what the user typed: a name, a file, or a function."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tienlen_sim.errors import BadInput, unknown
from tienlen_sim.kit import local_imports
from tienlen_sim.kit.commands import bot_entrant, is_command
from tienlen_sim.kit.entrant import Entrant
from tienlen_sim.kit.parameters import read_values, with_defaults
from tienlen_sim.kit.source import IN_A_FILE, Source, loading
from tienlen_sim.kit.strategy import Choosing, Strategy
from tienlen_sim.kit.versions import FIRST_RELEASE, find_version
from tienlen_sim.kit.versions import builtin_names as builtin_names

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINT_GROUP = "tienlen_sim.strategies"
MAX_SPEC = 10_000


def installed() -> dict[str, "EntryPoint"]:
    """The strategies that other packages offer, not yet loaded."""
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group=ENTRY_POINT_GROUP)}


class _Loaded(Strategy):
    """An entrant as a function, which another process loads again from its source."""

    def __init__(self, entrant: Entrant) -> None:
        function = with_defaults(entrant.strategy._function, entrant.values)
        super().__init__(function, entrant.compiled, entrant.slow)
        self._entrant, self._local_imports = entrant, entrant.strategy._local_imports

    def __reduce__(self) -> tuple[object, ...]:
        return _Loaded, (self._entrant,)


def load_strategy(name: str) -> Strategy:
    """A strategy, to call from your own: `load_strategy("planner:hold_twos=false")(view)`."""
    if is_command(str(name)):
        raise BadInput("A cmd: bot can take a seat, but another strategy cannot call it.")
    return _Loaded(load_entrant(name))


def load_stored(spec: str, builtins: tuple[str, ...] = FIRST_RELEASE) -> Entrant:
    """The entrant of a stored spec. `builtins` are the versions that bare names then had."""
    if is_command(spec):
        raise BadInput(f"The stored command {spec!r} is not run unless you name it.")
    return load_entrant(spec, builtins)


def load_entrant(spec: str | Path | Choosing | Entrant, builtins: tuple[str, ...] = ()) -> Entrant:
    if isinstance(spec, Entrant):
        return spec
    if isinstance(spec, _Loaded):
        return spec._entrant
    if not isinstance(spec, str | Path):
        chosen = spec if isinstance(spec, Strategy) else Strategy(spec, compiled=False, slow=False)
        name = chosen._function.__name__
        return Entrant(name, chosen, name, read_values(chosen._parameters, {}, name))
    typed = str(spec)
    if len(typed) > MAX_SPEC:
        raise BadInput(f"A strategy and its parameters may take at most {MAX_SPEC:,} characters.")
    if is_command(typed):
        return bot_entrant(typed)
    if in_file := IN_A_FILE.fullmatch(typed.strip()):
        function_name, given = _parse_tail(in_file[2] or "")
        source = Source.read(_locate(Path(in_file[1]).expanduser()))
        return entrant_from(replace(source, builtins=builtins), function_name, given, typed)
    return load_by_name(typed, builtins)


def load_by_name(typed: str, builtins: tuple[str, ...] = ()) -> Entrant:
    """A built-in or installed strategy. This never runs a file or a command."""
    name, _, tail = typed.strip().partition(":")
    stray, given = _parse_tail(tail)
    if stray is not None:
        raise BadInput(f"Write parameters as {name}:NAME=VALUE, not {typed!r}.")
    return _by_name(name, given, typed, builtins)


def _locate(path: Path) -> Path:
    """A strategy that loads another means the one beside it, wherever the command is run."""
    beside = local_imports.in_force.folder / path if local_imports.in_force else path
    return beside if beside.is_file() else path


def _parse_tail(tail: str) -> tuple[str | None, dict[str, str]]:
    """`hoarder:a=1,b=2` as a function's name and parameters."""
    items = [item.strip() for item in re.split(r"[:,]", tail) if item.strip()]
    name = items.pop(0) if items and "=" not in items[0] else None
    given = {}
    for item in items:
        key, equals, value = item.partition("=")
        if not equals:
            raise BadInput(f"A parameter is written NAME=VALUE, not {item!r}.")
        given[key] = value.strip()
    return name, given


def entrant_from(
    source: Source, function_name: str | None, given: Mapping[str, object], typed: str
) -> Entrant:
    function_name, chosen, source = source.load(function_name)
    values = read_values(chosen._parameters, given, function_name)
    address = f"{source.filename}:{function_name}"
    return Entrant(typed, chosen, function_name, values, address, source)


def _by_name(
    name: str, given: Mapping[str, object], typed: str, builtins: tuple[str, ...]
) -> Entrant:
    if version := find_version(name, loading[-1].preferred if loading else builtins):
        if loading:
            loading[-1].builtins.add(str(version))
        entrant = entrant_from(Source.read(version.path), None, given, typed)
        return replace(entrant, address=str(version), builtin=True)
    offered = installed()
    if name not in offered:
        if name.lower().endswith(".js"):
            raise BadInput(f'A bot in another language is a command. Write "cmd:node {name}".')
        files = [f"{name}.py"] if name in (file.stem for file in Path().glob("*.py")) else []
        raise unknown("strategy", name, [*builtin_names(), *offered, *files])
    try:
        loaded = offered[name].load()
    except Exception as error:
        raise BadInput(f"The installed strategy {name} cannot be loaded: {error!r}") from None
    entrant = load_entrant(loaded)
    values = read_values(entrant.parameters, given, name)
    return replace(entrant, name=typed, values=values, address=name)
