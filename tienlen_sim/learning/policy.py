"""Choosing a move: the policy scores each candidate, and the highest score wins."""

import math

from tienlen_sim.engine.cardset import FIRST_TWO, faces, single
from tienlen_sim.engine.legality import judge_play
from tienlen_sim.engine.move import PASS, Move, play_of
from tienlen_sim.engine.native.functions import compiled, entry, inlined
from tienlen_sim.engine.native.machine import highest_bit, on_stack
from tienlen_sim.engine.native.structs import Array, Struct, inline
from tienlen_sim.engine.native.vectors import Wide
from tienlen_sim.engine.plays import list_legal_plays
from tienlen_sim.kit.view import View
from tienlen_sim.learning.features import (
    Features,
    describe_move,
    describe_position,
    new_features,
    threats,
)
from tienlen_sim.learning.first_look import (
    FirstLook,
    glance_at,
    look_at_move,
    look_at_position,
    move_rows,
)
from tienlen_sim.learning.network import (
    POLICY,
    Model,
    Network,
    add_rows,
    output,
    second_layer,
    subtract_rows,
    sum_rows,
)

MOST_CANDIDATES = 120
_FEW_THREATS = 4


class Scores(Struct):
    of: Array[float] = inline(MOST_CANDIDATES)


new_scores = on_stack(Scores)


@compiled
def list_candidates(view: View) -> int:
    """Put the moves worth scoring in the scene's list, and count them.

    They are the lowest suits for each shape and rank, the highest suit too where that makes a
    play harder to beat, and a pass.
    """
    state, plays, rules = view._state, view._scene.plays, view._state.rules
    cheapest = list_legal_plays(state, view.seat, rules.follow_suit, plays)
    count = min(cheapest, MOST_CANDIDATES - 1)
    for index in range(0 if rules.follow_suit or state.must_include else count):
        play = plays[index]
        top = highest_bit(faces(play.cards))
        higher_suits = faces(view.hand) & 15 << (top & ~3) & -2 << top
        if higher_suits and count < MOST_CANDIDATES - 1:
            twin = play_of(play.cards - single(top) + single(highest_bit(higher_suits)))
            is_legal = not rules.has_limits or judge_play(state, view.seat, twin.cards) >= 0
            if is_legal and (top >= FIRST_TWO or _is_safer(view, twin, play)):
                plays[count] = twin
                count += 1
    plays[count] = PASS
    return count + (not view.leading)


@inlined
def _is_safer(view: View, twin: Move, play: Move) -> bool:
    rules, width, ranks = view._state.rules, play.width, play.length
    danger = threats(rules, view.unseen, twin, width, ranks)
    return danger <= _FEW_THREATS and danger < threats(rules, view.unseen, play, width, ranks)


@inlined
def first_layer(policy: Network, position: Wide, added: Features, lost: Features) -> Wide:
    return subtract_rows(policy, lost, add_rows(policy, added, position))


@compiled
def score_candidates(view: View, model: Model, count: int, scores: Array[float]) -> int:
    """Score the listed candidates, and return the index of the best."""
    policy, added, lost = model.networks[POLICY], new_features(), new_features()
    outlook = describe_position(view, added)
    position, best = sum_rows(policy, added), 0
    for index in range(count):
        describe_move(view, outlook, view._scene.plays[index], added, lost)
        second = second_layer(policy, first_layer(policy, position, added, lost))
        scores[index] = output(policy, second, 0)
        best = index if scores[index] > scores[best] else best
    return best


@compiled
def _keep_promising(view: View, look: FirstLook, count: int, margin: float) -> int:
    """Keep listed only what the first look puts within the margin of its best, and count that."""
    plays, rows, looks = view._scene.plays, new_features(), new_scores().of
    glance = glance_at(view, rows)
    seen, highest, kept = look_at_position(look, rows), -math.inf, 0
    for index in range(count):
        looks[index] = look_at_move(look, seen, move_rows(view, glance, plays[index]))
        highest = max(highest, looks[index])
    for index in range(count):
        plays[kept] = plays[index]
        kept += looks[index] >= highest - margin
    return kept


@inlined
def best_candidate(view: View, model: Model, count: int, margin: float) -> Move:
    if model.look_margin and count > 1:
        count = _keep_promising(view, model.first_look[0], count, margin)
    best = score_candidates(view, model, count, new_scores().of) if count > 1 else 0
    return view._scene.plays[best]


@entry
def best_move(view: View, model: Model) -> Move:
    return best_candidate(view, model, list_candidates(view), model.look_margin)


@entry
def ranked_moves(view: View, model: Model) -> list[tuple[Move, float]]:
    """The candidates with their scores, best first. A score is the logarithm of a preference."""
    count, scores = list_candidates(view), new_scores().of
    score_candidates(view, model, count, scores)
    ranked = [(view._scene.plays[index], scores[index]) for index in range(count)]
    for end in range(1, count):  # an insertion sort keeps ties in order
        while end and ranked[end][1] > ranked[end - 1][1]:
            ranked[end], ranked[end - 1] = ranked[end - 1], ranked[end]
            end -= 1
    return ranked
