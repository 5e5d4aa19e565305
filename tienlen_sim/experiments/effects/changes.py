"""From `--vary` and `--against` to the rule sets and table sizes to try."""

import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice, product
from pathlib import Path
from typing import Any, NamedTuple, Self

from tienlen_sim.errors import BadInput, unknown
from tienlen_sim.learning.learned_range import beyond_range
from tienlen_sim.rules import (
    MAX_PLAYERS,
    PRESETS,
    SETTINGS,
    Affects,
    Role,
    Rules,
    Seated,
    Setting,
    find_setting,
    load_rules,
    parse_override,
)
from tienlen_sim.rules.kinds import Number, Several, Whole, plain_word
from tienlen_sim.rules.phrases import change_in_words
from tienlen_sim.rules.seated import MIN_PLAYERS
from tienlen_sim.rules.writing import differences, rules_label, short_value
from tienlen_sim.runs.plan import Variant

MOST_VARIANTS = 100
USUAL_TABLES = range(MIN_PLAYERS, 9)

_MOST_TO_TRY_ALL = 20  # values of a whole number
_LONGEST_REQUEST = 10_000
_TABLE_SIZE = Whole(MIN_PLAYERS, MAX_PLAYERS)
_NUMBER = r"\s*(-?(?:\d{1,9}(?:\.\d{1,9})?|\.\d{1,9})%?)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?", re.ASCII)
_SPELLINGS = {"dem-la": "Đếm lá", "nhat-an-tat": "Nhất ăn tất"}
PLAYERS = "players"

RulesLike = str | Path | Rules


@dataclass(frozen=True)
class Change:
    """A departure from the base: other settings, or another number of players."""

    name: str
    settings: Mapping[str, Any] = field(default_factory=dict)  # `players` may be among them


@dataclass(frozen=True)
class Request:
    """What to change, as it was typed."""

    vary: Sequence[str] = ()
    against: Sequence[RulesLike] = ()
    cross: bool = False
    whole: bool = False


class Departure(NamedTuple):
    """How a planned variant differs from the base."""

    name: str
    words: str  # "ending at the first player out"
    changes: Mapping[str, tuple[Any, Any]]  # each setting that differs, before and after
    is_whole: bool  # a rule set from `--against`

    @classmethod
    def of(cls, base: Variant, variant: Variant) -> Self:
        changes = differences(base.rules, variant.rules)
        if variant.players != base.players:
            changes[PLAYERS] = base.players, variant.players
        if not changes:
            is_whole = variant.name.partition("=")[0] not in (*SETTINGS, PLAYERS)
            return cls(variant.name, rules_in_words(variant.name), changes, is_whole)
        keys = sorted(changes, key=lambda key: f", {variant.name}".find(f", {key}="))
        if variant.name != ", ".join(name_of(key, changes[key][1]) for key in keys):
            old, new = map(rules_in_words, (rules_label(base.rules), variant.name))
            return cls(variant.name, f"switching from {old} to the {new} rules", changes, True)
        words = (_one_change_in_words(key, *changes[key]) for key in keys)
        return cls(variant.name, " and ".join(words), {key: changes[key] for key in keys}, False)


def changes_asked(base: Rules, players: int, request: Request) -> list[Change]:
    """Each distinct change, in the order asked. Some may prove impossible at this table."""
    if request.whole and (request.vary or not request.against):
        raise BadInput(
            "--whole sets rule sets side by side. Name each with --against, and leave --vary out."
        )
    varied = [change for typed in request.vary for change in _varied(base, players, typed)]
    others = (_toward(base, load_rules(other)) for other in request.against)
    asked = [
        *(change for each in others for change in islice(each, 1 if request.whole else None)),
        *(_crossed(base, players, varied) if request.cross else varied),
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
    if hasattr(given, "tolist"):  # a NumPy number or array, or a Polars series
        given = given.tolist()
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        return [given]
    if len(values := list(islice(given, _LONGEST_REQUEST))) == _LONGEST_REQUEST:
        raise BadInput(f"Try at most {MOST_VARIANTS} variants at once.")
    return values


def _written(values: object) -> str:
    return ",".join(short_value(_plain(each)) for each in _one_or_several(values))


def _plain(value: object) -> object:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        return [*map(_plain, value)]
    return round(value, 12) if isinstance(value, float) else value  # 0.1 + 0.2 is 0.3


def _toward(base: Rules, other: Rules) -> Iterator[Change]:
    """The other rule set as a whole, and then each of its differences alone."""
    theirs = {key: value for key, (_, value) in differences(base, other).items()}
    yield Change(rules_label(other), theirs)
    yield from (_setting_to(key, value) for key, value in theirs.items())


def _varied(base: Rules, players: int, request: str) -> list[Change]:
    if len(request) > _LONGEST_REQUEST:
        raise BadInput(f"A --vary may take at most {_LONGEST_REQUEST:,} characters.")
    key, equals, written = request.partition("=")
    if plain_word(key) == PLAYERS:
        sizes = (_TABLE_SIZE.read(PLAYERS, text) for text in _values(written))
        others = (size for size in USUAL_TABLES if size != players)
        return [_setting_to(PLAYERS, size) for size in (sizes if equals else others)]
    if plain_word(key) not in SETTINGS:
        raise unknown("setting", key, [*SETTINGS, PLAYERS])
    setting = find_setting(key)
    if ".." in written and not isinstance(setting.kind, Whole | Number):
        raise BadInput(f"{setting.key} takes no range: it is {setting.kind.values}.")
    if equals:
        return [_setting_to(*parse_override(f"{key}={text}")) for text in _values(written)]
    return [
        _setting_to(setting.key, setting.kind.to_json(value))
        for value in _every_value(setting)
        if value != getattr(base, setting.key)
    ]


def _crossed(base: Rules, players: int, singles: Sequence[Change]) -> list[Change]:
    """Every combination, where each setting may also keep its base value; the simplest first."""
    unchanged = base.settings() | {PLAYERS: players}
    axes: dict[str, dict[str, Change]] = {}
    for change in singles:
        ((key, value),) = change.settings.items()
        if short_value(value) != short_value(unchanged[key]):
            axes.setdefault(key, {})[change.name] = change
    if len(axes) < 2:
        raise BadInput(
            "--cross combines the changes of two or more settings, as in "
            "--vary chops --vary deal_ends --cross."
        )
    sizes = [len(axis) + 1 for axis in axes.values()]
    if math.prod(sizes) - 1 > MOST_VARIANTS:
        raise BadInput(
            f"With the base's values, this grid is {' × '.join(map(str, sizes))}: "
            f"{math.prod(sizes) - 1:,} variants. Try at most {MOST_VARIANTS} at once."
        )
    cells = product(*([*axis.values(), None] for axis in axes.values()))
    _, *changed = sorted(([part for part in cell if part] for cell in cells), key=len)
    return [
        Change(
            ", ".join(part.name for part in parts),
            {key: value for part in parts for key, value in part.settings.items()},
        )
        for parts in changed
    ]


def calls_for_other_play(one: Seated, other: Seated) -> bool:
    """Whether a player who knew the rules might play differently at these two tables."""
    # A chance that champion has not learned, as of a blunder, is one that it trains for.
    is_new = any(beyond_range(each.rules, each.players) for each in (one, other))
    return one.players != other.players or any(
        each.learned or (is_new and Affects.CHANCE in each.affects) for each in in_force(one, other)
    )


def in_force(one: Seated, other: Seated) -> list[Setting]:
    """The settings that differ between two tables, and matter at either."""
    changed = (SETTINGS[key] for key in differences(one.rules, other.rules))
    return [each for each in changed if each.in_force(one) or each.in_force(other)]


def rulings_behind(one: Seated, other: Seated) -> list[str]:
    """Our own choices that a changed setting rests on, or that hold at only one of the tables."""
    found, changed = [], differences(one.rules, other.rules)
    # Assumed chances have a note of their own.
    for each in (each for each in SETTINGS.values() if each.role is not Role.ASSUMPTION):
        ours, theirs = ({*each.rulings(t)} if each.in_force(t) else set() for t in (one, other))
        found += sorted(ours | theirs if each.key in changed else ours ^ theirs)
    return list(dict.fromkeys(found))


def setting_in_words(key: str) -> str | None:
    """Its plain name, or None for a setting that has words only for each of its values."""
    words = "the number of players" if key == PLAYERS else SETTINGS[key].words
    return words if isinstance(words, str) else None


def rules_in_words(label: str) -> str:
    """A preset as people write it, `Đếm lá` or `Southern (frozen=false)`; other names stay."""
    name, _, changes = label.partition(", ")
    if name not in PRESETS:
        return label
    return _SPELLINGS.get(name, name.replace("-", " ").title()) + f" ({changes})" * bool(changes)


def _one_change_in_words(key: str, before: Any, after: Any) -> str:
    if key == PLAYERS:
        return f"seating {after} players"
    unit = " point" if after == 1 else " points"
    return change_in_words(key, before, after) + unit * (SETTINGS[key].role is Role.STAKE)


def name_of(key: str, value: object) -> str:
    return f"{key}={short_value(value)}"


def _setting_to(key: str, value: object) -> Change:
    return Change(name_of(key, value), {key: value})


def _every_value(setting: Setting) -> Iterable[object]:
    kind = setting.kind
    if isinstance(kind, Several):
        return [(), *((name,) for name in kind.choices)]
    if isinstance(kind, Whole) and kind.high - kind.low < _MOST_TO_TRY_ALL:
        return range(kind.low, kind.high + 1)
    if not kind.choices:
        raise BadInput(
            f"{setting.key} is {kind.values}: too many to try them all. "
            f"Name some, as in --vary {setting.key}=A,B or --vary {setting.key}=A..B:STEP."
        )
    return kind.choices


def _values(written: str) -> Iterator[str]:
    for part in _parted(written):
        yield from _range(part) if ".." in part else [part]


def _range(written: str) -> list[str]:
    """`2..12` or `2..12:2`, with both ends. Decimals keep 0..1:0.1 free of rounding errors."""
    match = _RANGE.fullmatch(written)
    if not match or "..." in written:
        raise BadInput(f"{written[:40]!r} is not a range. Write 2..12, or 2..12:2 with a step.")
    first, last, step = (
        Decimal(text.rstrip("%")) / (100 if text.endswith("%") else 1)
        for text in match.groups(default="1")
    )
    if step <= 0:
        raise BadInput(f"The step of the range {written} must be above 0.")
    if last < first:
        raise BadInput(f"The range {written} runs backwards. Write {match[2]}..{match[1]}.")
    if step > last - first > 0:
        raise BadInput(
            f"A step of {step} is longer than the range {written}. Give a shorter one, as in "
            f"{match[1]}..{match[2]}:{(last - first) / 2 if step < 2 else 1}."
        )
    count = int((last - first) / step) + 1
    if count > MOST_VARIANTS:
        raise BadInput(
            f"The range {written} has {count:,} values. Try at most {MOST_VARIANTS} at once, with "
            "a longer step after a colon."
        )
    if (last - first) % step:
        raise BadInput(
            f"The range {written} steps over its end, {match[2]}. End it at "
            f"{(first + (count - 1) * step).normalize():f}, or give another step after a colon."
        )
    return [f"{first + n * step:f}" for n in range(count)]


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
