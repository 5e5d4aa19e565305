"""After a game: the player's decisions that cost the most, judged on what they could see."""

from collections.abc import Iterator
from dataclasses import dataclass

from tienlen_sim.drivers.game import Game
from tienlen_sim.engine.move import PEEK, POCKET, Move, action_of, play_or_pass
from tienlen_sim.kit.view import View
from tienlen_sim.play.advice import PLAY_OUTS, mean_of, play_out
from tienlen_sim.play.sitting import Sitting
from tienlen_sim.play.table import YOU
from tienlen_sim.stats.estimate import Estimate, Floats

SHOWN = 3

_SUSPECTS = 8
_GLANCE = PLAY_OUTS // 16


@dataclass(frozen=True)
class Mistake:
    deal: int  # from 1
    hand: tuple[int, ...]
    pile: Move
    cards_left: tuple[int, ...]  # the opponents'
    made: Move
    better: Move
    cost: Estimate  # in expected points


def review(sitting: Sitting) -> list[Mistake]:
    """Costliest first. A glance at every decision picks a few for a closer look."""
    glanced = {
        number: float(_gains(view, made, number).max())
        for number, (view, made) in enumerate(_decisions(sitting))
    }
    suspects = sorted(glanced, key=lambda number: -glanced[number])[:_SUSPECTS]
    examined = [
        _examine(view, made, number)
        for number, (view, made) in enumerate(_decisions(sitting))
        if number in suspects
    ]
    mistakes = [mistake for mistake in examined if mistake.cost.sign > 0]
    return sorted(mistakes, key=lambda mistake: -(mistake.cost.mean or 0))[:SHOWN]


def _decisions(sitting: Sitting) -> Iterator[tuple[View, Move]]:
    """Each play or pass that had an alternative. Its view is good until the next is taken."""
    game = Game(sitting.table.rules, [None] * sitting.table.players, sitting.seed)
    for moves in sitting.moves:
        game.start_deal()
        for move in moves:
            is_yours = game.turn == YOU and action_of(move) not in (PEEK, POCKET)
            if is_yours and len(game.view.legal_moves()) > 1:
                yield game.view, play_or_pass(move.cards)  # a sneak is judged by its play
            game.step(move)


def _gains(view: View, made: Move, seed: int, play_outs: int = _GLANCE) -> Floats:
    """What each legal move would have gained over the one made."""
    moves = view.legal_moves()
    means: Floats = play_out(view, moves, seed, play_outs).mean(axis=0)
    gains: Floats = means - means[moves.index(made)]
    return gains


def _examine(view: View, made: Move, number: int) -> Mistake:
    better = view.legal_moves()[int(_gains(view, made, 10**6 + number, PLAY_OUTS // 2).argmax())]
    # The best of many noisy means is flattered, so its lead is measured on fresh guesses.
    points = play_out(view, [better, made], 2 * 10**6 + number)
    left = tuple(map(view.cards_left, range(1, view.players)))
    cost = mean_of(points[:, 0] - points[:, 1])
    return Mistake(view.deal + 1, tuple(view.hand), view.pile, left, made, better, cost)
