"""What a table wants of its rules: the aims, and the requirements that must hold."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Self

from tienlen_sim.errors import BadInput, unknown
from tienlen_sim.experiments.common.own_metrics import own_metrics
from tienlen_sim.experiments.effects.measures import Measure, strategy_measures, table_measures
from tienlen_sim.runs.plan import Plan

MOST_AIMS, MOST_REQUIREMENTS = 4, 8
MORE, LESS = 1, -1

_LONGEST = 200  # characters of a requirement
_REQUIREMENT = re.compile(r"([^<>=]+)([<>])\s*=\s*([+-]?(?:\d+\.?\d*|\.\d+))\s*(%?)", re.ASCII)
_AS_TYPED = str.maketrans({"≥": ">=", "≤": "<=", "−": "-"})
_QUOTES = "\"'“”‘’"
_EXAMPLE = '--require "better_player_wins >= 0.72"'
_COLUMNS_OF_POINTS = {"points", "payments"}


@dataclass(frozen=True)
class Aim:
    measure: Measure
    sign: int  # MORE or LESS


@dataclass(frozen=True)
class Requirement:
    measure: Measure
    sign: int  # MORE for "at least", and LESS for "at most"
    limit: float

    def is_met_by(self, value: float | None) -> bool:
        return value is not None and self.sign * (value - self.limit) >= 0

    def __str__(self) -> str:
        limit = f"{Decimal(str(self.limit)).normalize():f}"
        return f"{self.measure.name} {'>=' if self.sign == MORE else '<='} {limit}"


@dataclass(frozen=True)
class Goal:
    aims: Sequence[Aim]
    requirements: Sequence[Requirement] = ()

    @classmethod
    def of(cls, plan: Plan) -> Self:
        """From the options `less`, `more` and `require`, as they were typed."""
        known, options = measures_of(plan), plan.options
        typed = [(name, LESS) for name in options["less"]] + [(n, MORE) for n in options["more"]]
        aims: dict[str, Aim] = {}
        for name, sign in typed:
            aim = Aim(_named(name, known), sign)
            if aims.setdefault(aim.measure.name, aim).sign != sign:
                raise BadInput(f"{aim.measure.name} is after both --less and --more. Keep one.")
        if not aims:
            wish = "Say what you want: --less MEASURE or --more MEASURE."
            raise BadInput(f"{wish}\n{_listing(known)}")
        if len(aims) > MOST_AIMS or len(options["require"]) > MOST_REQUIREMENTS:
            raise BadInput(f"Give at most {MOST_AIMS} aims and {MOST_REQUIREMENTS} requirements.")
        return cls(list(aims.values()), [_requirement(each, known) for each in options["require"]])

    @cached_property
    def measures(self) -> list[Measure]:
        """Each once, those of the aims first."""
        found = [*(each.measure for each in self.aims), *(e.measure for e in self.requirements)]
        return list({each.name: each for each in found}.values())

    @property
    def is_trade_off(self) -> bool:
        return len(self.aims) > 1

    def as_options(self) -> dict[str, list[str]]:
        """In one spelling."""
        return {
            "less": [each.measure.name for each in self.aims if each.sign == LESS],
            "more": [each.measure.name for each in self.aims if each.sign == MORE],
            "require": [*map(str, self.requirements)],
        }


def measures_of(plan: Plan) -> dict[str, Measure]:
    """Those of `effects` for the plan's two players, with its own metrics."""
    own, names = own_metrics(plan), dict(enumerate(each.name for each in plan.entrants))
    found = [*strategy_measures(names, False, own), *table_measures(False, own)]
    of_points = {each.name for each in plan.metrics if _COLUMNS_OF_POINTS & set(each.columns)}
    return {
        each.name: replace(each, in_points=True) if name in of_points else each
        for each in sorted(found, key=lambda each: each.strategy is not None)
        for name in [each.name.partition(":")[0]]
    }


def _named(typed: str, known: Mapping[str, Measure]) -> Measure:
    def plain(name: str) -> str:
        return re.sub(r"[\s-]+", "_", unicodedata.normalize("NFKC", name).strip().casefold())

    alike = (each for name, each in known.items() if plain(name) == plain(typed))
    if found := known.get(typed.strip()) or next(alike, None):
        return found
    complaint, _, _ = str(unknown("measure", typed.strip(), known)).partition(" Choices:")
    raise BadInput(f"{complaint}\n{_listing(known)}")


def _requirement(typed: str, known: Mapping[str, Measure]) -> Requirement:
    # The Windows shell hands single quotes on, and a pasted line may have curly ones.
    text = unicodedata.normalize("NFKC", typed).translate(_AS_TYPED).strip().strip(_QUOTES).strip()
    if len(text) > _LONGEST or not (match := _REQUIREMENT.fullmatch(text)):
        raise BadInput(
            f"{typed[:80]!r} is not a requirement. Write a measure, >= or <=, and a number, all in "
            f"quotes, as in {_EXAMPLE}.\n{_listing(known)}"
        )
    name, way, number, percent = match.groups()
    measure, limit = _named(name, known), float(Decimal(number) / (100 if percent else 1))
    if measure.is_share and not 0 <= limit <= 1:
        raise BadInput(
            f"{measure.name} is a share, from 0 to 1, so it cannot be held to {number}{percent}. "
            "Write 72 in 100 as 0.72 or as 72%."
        )
    if percent and not measure.is_share:
        raise BadInput(f"{measure.name} is not a share. Give its limit as a number, without %.")
    return Requirement(measure, MORE if way == ">" else LESS, limit)


def _listing(known: Mapping[str, Measure]) -> str:
    width = max(map(len, known))
    lines = (f"  {name:{width}}  {_in_plain_words(each)}" for name, each in known.items())
    return "\n".join(["The measures are these, and any that you define with --metric:", *lines])


def _in_plain_words(measure: Measure) -> str:
    """A label that is only the name again, as "Wildness" is, explains nothing."""
    if measure.words and measure.label == measure.name.capitalize():
        return measure.words.value.format("so many").capitalize()
    return measure.label
