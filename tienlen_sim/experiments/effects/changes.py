"""From `--vary` and `--against` to the rule sets and table sizes to try."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tienlen_sim.errors import BadInput, unknown
from tienlen_sim.rules import (
    MAX_PLAYERS,
    SETTINGS,
    Rules,
    find_setting,
    load_rules,
    parse_override,
)
from tienlen_sim.rules.kinds import Several, Whole, plain_word
from tienlen_sim.rules.ruleset import Setting
from tienlen_sim.rules.seated import MIN_PLAYERS
from tienlen_sim.rules.writing import differences, rules_label, short_value

MOST_VARIANTS = 100
USUAL_TABLES = range(MIN_PLAYERS, 9)

_MOST_TO_TRY_ALL = 20  # values of a whole number
_LONGEST_REQUEST = 10_000
_TABLE_SIZE = Whole(MIN_PLAYERS, MAX_PLAYERS)

RulesLike = str | Path | Rules


@dataclass(frozen=True)
class Change:
    """A departure from the base: other settings, or another number of players."""

    name: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    players: int | None = None


def changes_asked(
    base: Rules, players: int, vary: Iterable[str], against: Iterable[RulesLike]
) -> list[Change]:
    """Each distinct change, in the order asked. Some may prove impossible at this table."""
    asked = [
        *(change for other in against for change in _toward(base, load_rules(other))),
        *(change for request in vary for change in _varied(base, players, request)),
    ]
    if not asked:
        raise BadInput(
            "Say what to change: --vary KEY, such as --vary chops, or --against RULES, such as "
            "--against southern. 'tienlen rules show' lists the settings."
        )
    distinct: dict[str, Change] = {}
    for change in asked:
        if distinct.setdefault(change.name, change) != change:
            raise BadInput(f"Two different rule sets are both called {change.name}. Rename one.")
    if len(distinct) > MOST_VARIANTS:
        raise BadInput(f"Try at most {MOST_VARIANTS} variants at once, not {len(distinct)}.")
    return list(distinct.values())


def as_requests(vary: str | Iterable[str] | Mapping[str, Any]) -> list[str]:
    """What the Python API takes for `vary`, as it would be typed after `--vary`."""
    if not isinstance(vary, Mapping):
        return [str(each) for each in _one_or_several(vary)]
    return [key if values is None else f"{key}={_written(values)}" for key, values in vary.items()]


def as_typed(rules: RulesLike) -> str:
    return rules_label(rules) if isinstance(rules, Rules) else os.fspath(rules)


def _one_or_several(given: object) -> list[object]:
    several = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    return list(given) if several else [given]  # type: ignore[call-overload]


def _written(values: object) -> str:
    plain = (list(each) if isinstance(each, tuple) else each for each in _one_or_several(values))
    return ",".join(map(short_value, plain))


def _toward(base: Rules, other: Rules) -> Iterator[Change]:
    """The other rule set as a whole, and then each of its differences alone."""
    theirs = {key: value for key, (_, value) in differences(base, other).items()}
    yield Change(rules_label(other), theirs)
    yield from (_setting_to(key, value) for key, value in theirs.items())


def _varied(base: Rules, players: int, request: str) -> list[Change]:
    if len(request) > _LONGEST_REQUEST:
        raise BadInput(f"A --vary may take at most {_LONGEST_REQUEST:,} characters.")
    key, equals, written = request.partition("=")
    if plain_word(key) == "players":
        sizes = (int(_TABLE_SIZE.read("players", text)) for text in _parted(written))
        others = (size for size in USUAL_TABLES if size != players)
        return [Change(f"players={size}", players=size) for size in (sizes if equals else others)]
    if plain_word(key) not in SETTINGS:
        raise unknown("setting", key, [*SETTINGS, "players"])
    setting = find_setting(key)
    if equals:
        return [_setting_to(*parse_override(f"{key}={text}")) for text in _parted(written)]
    return [
        _setting_to(setting.key, setting.kind.to_json(value))
        for value in _every_value(setting)
        if value != getattr(base, setting.key)
    ]


def _setting_to(key: str, value: object) -> Change:
    return Change(f"{key}={short_value(value)}", {key: value})


def _every_value(setting: Setting) -> Iterable[object]:
    kind = setting.kind
    if isinstance(kind, Several):
        return [(), *((name,) for name in kind.choices)]
    if isinstance(kind, Whole) and kind.high - kind.low < _MOST_TO_TRY_ALL:
        return range(kind.low, kind.high + 1)
    if not kind.choices:
        raise BadInput(
            f"{setting.key} is {kind.values}: too many to try them all. "
            f"Name some, as in --vary {setting.key}=A,B."
        )
    return kind.choices


def _parted(written: str) -> list[str]:
    """Split at each comma that is outside the brackets of a TOML list or table."""
    parts, depth = [""], 0
    for letter in written:
        depth += (letter in "[{") - (letter in "]}")
        if letter == "," and depth <= 0:
            parts.append("")
        else:
            parts[-1] += letter
    return [part.strip() for part in parts if part.strip()] or [""]
