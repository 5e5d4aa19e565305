"""Which of the many differences are real, and whether two tables tell the same story."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from tienlen_sim.experiments.effects.contrasts import Contrast
from tienlen_sim.stats.estimate import ALPHA, Estimate
from tienlen_sim.stats.multiplicity import holm, p_value

Agreement = Literal["agrees", "partly", "disagrees"]


@dataclass(frozen=True)
class Outcome:
    """What can be said of one variant as a whole."""

    name: str
    words: str  # these three are its `Departure`
    changes: Mapping[str, tuple[Any, Any]]
    is_whole: bool
    is_the_base: bool  # as `--vary chops=classic,none` asks for
    paired: bool
    came_into_play: bool
    points_comparable: bool
    is_in_force: bool  # whether any change could matter under these rules
    calls_for_other_play: bool
    rulings: Sequence[str]  # our own choices that it rests on
    # Of the mixed table with the main one; None without a mixed table or without intervals.
    agreement: Agreement | None = None
    disputed: tuple[str, ...] = ()  # the labels of the noticeable effects that are reversed


def mark_real(contrasts: Sequence[Contrast]) -> list[Contrast]:
    """The same, with the real ones marked. A difference that never left zero is no test.

    Holm's method allows for luck. The interval must exclude zero too, as it allows for the
    players' own error.
    """
    tested = [n for n, each in enumerate(contrasts) if each.change.mean or each.change.error]
    real = dict(zip(tested, holm([contrasts[n].change for n in tested]), strict=True))
    return [
        replace(each, real=real.get(n, False) and bool(each.change.sign))
        for n, each in enumerate(contrasts)
    ]


def agreement(
    main: Iterable[Contrast], mixed: Iterable[Contrast], comparisons: int
) -> tuple[Agreement | None, tuple[str, ...]]:
    """One variant's effects on the game at two tables, and the labels of those reversed.

    They disagree if a real effect is reversed. They partly agree if an effect that is real at one
    is missing at the other, by more than chance allows over so many `comparisons`.
    """
    theirs = {each.measure.name: each for each in mixed if each.measure.strategy is None}
    shared = (each for each in main if each.measure.name in theirs)
    pairs = [
        (ours, theirs[ours.measure.name])
        for ours in shared
        if ours.change.error is not None and theirs[ours.measure.name].change.error is not None
    ]
    opposed = [a for a, b in pairs if a.real and b.real and a.change.sign != b.change.sign]
    missing = [a for a, b in pairs if a.real != b.real and _apart(a, b, ALPHA / comparisons)]
    labels = tuple(each.measure.label for each in opposed if each.measure.words and each.size >= 1)
    if not pairs:
        return None, labels
    return "disagrees" if opposed else "partly" if missing else "agrees", labels


def _apart(a: Contrast, b: Contrast, alpha: float) -> bool:
    gap = (a.change.mean or 0) - (b.change.mean or 0)
    error = math.hypot(a.change.error or 0, b.change.error or 0)
    return p_value(Estimate(gap, gap, gap, error, min(a.change.freedom, b.change.freedom))) < alpha
