"""Ranking the legal moves, by playing each out on the same guesses at the hidden hands."""

from dataclasses import dataclass, replace

import numpy as np

from tienlen_sim.drivers.positions.move_values import guesses_for, outcomes
from tienlen_sim.engine.move import Move
from tienlen_sim.kit.view import View
from tienlen_sim.rules import has_payments
from tienlen_sim.stats.estimate import Estimate
from tienlen_sim.stats.intervals import mean_of

PLAY_OUTS = 16_000  # for one position at a table of four


@dataclass(frozen=True)
class Advised:
    """A move's expected points for the deal, how far short of the best, and its chance of first."""

    move: Move
    points: Estimate
    shortfall: Estimate
    first_place: Estimate


@dataclass(frozen=True)
class Advice:
    moves: list[Advised]  # best first
    guesses: int


def advise(view: View, seed: int) -> Advice:
    moves = view.legal_moves()
    points, firsts = outcomes(view, moves, guesses_for(view, len(moves), PLAY_OUTS), seed)
    order = np.argsort(-points.mean(axis=0), kind="stable")
    best = points[:, order[0]]
    ranked = [
        Advised(
            moves[index],
            _within_the_rules(view, mean_of(points[:, index])),
            mean_of(best - points[:, index]) if index != order[0] else Estimate(0.0, 0.0, 0.0),
            mean_of(firsts[:, index], share=True),
        )
        for index in order
    ]
    return Advice(ranked, len(points))


def _within_the_rules(view: View, found: Estimate) -> Estimate:
    """Where only places score, an interval ends at the points of the first and the last."""
    rules = view.rules
    only_places = rules.scoring != "cards_left" and not has_payments(rules)
    if not only_places or found.low is None or found.high is None:
        return found
    places = rules.for_table(view.players).place_points
    return replace(found, low=max(found.low, min(places)), high=min(found.high, max(places)))
