"""After a game: the player's decisions that cost the most, judged on what they could see."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from tienlen_sim.drivers.games.game import Game
from tienlen_sim.engine.move import PEEK, POCKET, Move, action_of, play_or_pass
from tienlen_sim.kit.view import View
from tienlen_sim.play.advice.advice import play_out
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.table import YOU
from tienlen_sim.stats.estimate import Estimate, Floats
from tienlen_sim.stats.intervals import mean_of

SHOWN = 3

_SUSPECTS = 6
_GLANCE, _CLOSE_LOOK = 800, 4_000  # play-outs


@dataclass(frozen=True)
class Mistake:
    deal: int  # from 1
    hand: tuple[int, ...]
    pile: Move
    cards_left: tuple[int, ...]  # the opponents', clockwise
    made: Move
    better: Move
    cost: Estimate  # in expected points


def review(
    session: Session, wanted: Callable[[], bool] = lambda: True, seat: int = YOU
) -> list[Mistake]:
    """Costliest first. It gives up as soon as it is no longer `wanted`."""

    def decisions() -> Iterator[tuple[int, tuple[View, Move]]]:
        return takewhile(lambda _: wanted(), enumerate(_decisions(session, seat)))

    # A glance at every decision picks a few for a closer look.
    glanced = {n: _gains(view, made, n, _GLANCE).max() for n, (view, made) in decisions()}
    suspects = sorted(glanced, key=lambda n: -glanced[n])[:_SUSPECTS]
    examined = [_examine(view, made, n) for n, (view, made) in decisions() if n in suspects]
    mistakes = [mistake for mistake in examined if mistake.cost.sign > 0]
    return sorted(mistakes, key=lambda mistake: -(mistake.cost.mean or 0))[:SHOWN]


def _decisions(session: Session, seat: int) -> Iterator[tuple[View, Move]]:
    """Each play or pass that had an alternative. Its view is good until the next is taken."""
    game = Game(session.table.rules, [None] * session.table.players, session.seed)
    for moves in session.moves:
        game.start_deal()
        for move in moves:
            is_yours = game.turn == seat and action_of(move) not in (PEEK, POCKET)
            if is_yours and len(game.view.legal_moves()) > 1:
                yield game.view, play_or_pass(move.cards)  # a sneak is judged by its play
            game.step(move)


def _gains(view: View, made: Move, seed: int, play_outs: int) -> Floats:
    """What each legal move would have gained over the one made."""
    moves = view.legal_moves()
    means: Floats = play_out(view, moves, seed, play_outs).mean(axis=0)
    gains: Floats = means - means[moves.index(made)]
    return gains


def _examine(view: View, made: Move, number: int) -> Mistake:
    better = view.legal_moves()[int(_gains(view, made, 10**6 + number, _CLOSE_LOOK).argmax())]
    # The best of many noisy means is flattered, so its lead is measured on fresh guesses.
    points = play_out(view, [better, made], 2 * 10**6 + number, _CLOSE_LOOK)
    left = tuple(view.cards_left((view.seat + n) % view.players) for n in range(1, view.players))
    cost = mean_of(points[:, 0] - points[:, 1])
    return Mistake(view.deal + 1, tuple(view.hand), view.pile, left, made, better, cost)
