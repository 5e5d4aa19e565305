"""A position as a player describes it to `advise`, with defaults for what they leave out."""

import contextlib
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from tienlen_sim.cards import card_code, card_symbol
from tienlen_sim.drivers.positions.position import position
from tienlen_sim.drivers.seats.seated_entrant import seated_at
from tienlen_sim.engine.move import Move
from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.wording import counted, figure
from tienlen_sim.experiments.review.situations import opponents_cards
from tienlen_sim.kit.entrant import Entrant
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.kit.view import View
from tienlen_sim.play.advice.advice import Advice, advise
from tienlen_sim.play.game.notation import write_move
from tienlen_sim.play.game.table import DEFAULT_PLAYERS, seed_or_random
from tienlen_sim.play.game.time_limit import decide_in_time
from tienlen_sim.rules import Rules


class Position(Protocol):
    @property
    def names(self) -> tuple[str, ...]:
        """The players' by seat, if they have any."""

    def view(self, seed: int) -> View:
        """Of the seat to move, at a new table each time."""


@dataclass(frozen=True)
class DescribedPosition:
    """The player is seat 0, and is to move. `cards_left` is for seats 1, 2 and so on."""

    rules: Rules
    hand: tuple[int, ...]
    pile: tuple[int, ...] = ()
    seen: tuple[int, ...] = ()
    cards_left: tuple[int, ...] | None = None
    passed: tuple[int, ...] = ()
    owner: int | None = None
    chopped: bool = False
    opening: bool = False
    players: int | None = None
    names: tuple[str, ...] = ()

    def view(self, seed: int) -> View:
        """The position on the engine. It is bad input if no deal could reach it."""
        if self.owner is not None and not self.pile:
            raise BadInput("Without a pile, nobody owns it. Add --pile, or leave out --owner.")
        left = self._cards_left()
        view = position(
            self.rules,
            self.hand,
            left,
            pile=self.pile,
            owner=self.owner,
            seen=self.seen,
            passed=self.passed,
            chopped=self.chopped,
            opening=self.opening,
            seed=seed,
        )
        if self.opening and len(view.unseen.above(self.hand[0] - 1)) < sum(left):
            lowest = card_symbol(self.hand[0])
            raise BadInput(f"You cannot be opening: a card lower than {lowest} must be dealt.")
        return view

    def _cards_left(self) -> tuple[int, ...]:
        if self.cards_left is None:
            return self._even_pace(DEFAULT_PLAYERS if self.players is None else self.players)
        if self.players not in (None, len(self.cards_left) + 1):
            raise BadInput(
                f"--left gives the cards of {counted(len(self.cards_left), 'opponent')}, "
                f"but the table has {self.players} players. Give one count for each opponent."
            )
        return self.cards_left

    def _even_pace(self, players: int) -> tuple[int, ...]:
        """As many cards each as the player has, or fewer if the cards played leave no more."""
        dealt = self.rules.for_table(players).hand_size
        left = dict.fromkeys(range(1, players), min(len(self.hand), dealt))
        able = [seat for seat in left if self.chopped or seat not in self.passed]
        owner = self.owner or max(able, default=0)
        if owner in left:
            left[owner] = max(min(left[owner], dealt - len(self.pile)), 0)
        room = players * dealt - len(self.hand) - len(self.pile) - len(self.seen)
        while sum(left.values()) > room and max(left.values()) > 1:
            left[max(left, key=left.__getitem__)] -= 1
        return tuple(left.values())


@dataclass(frozen=True, repr=False)
class PositionAdvice:
    """Seats are counted from the one to move, which is 0."""

    question: Position
    view: View  # the position, with the defaults filled in
    seed: int
    advice: Advice
    choices: dict[str, Move]  # what each strategy asked would do

    @property
    def cards_left(self) -> list[int]:
        return opponents_cards(self.view)

    @property
    def passed(self) -> list[int]:
        seats = range(self.view.players)
        return sorted(self._counted(seat) for seat in seats if self.view.has_passed(seat))

    def _counted(self, seat: int) -> int:
        return (seat - self.view.seat) % self.view.players

    def __repr__(self) -> str:
        return "\n".join(f"{each.move}: {figure(each.points)}" for each in self.advice.moves)

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        moves = [
            {"play": _codes(each.move), "points": each.points.as_json()}
            | {"behind_best": each.shortfall.as_json(), "first_place": each.first_place.as_json()}
            for each in self.advice.moves
        ]
        choices = [
            {"name": name, "play": _codes(move), "move": write_move(move)}
            for name, move in self.choices.items()
        ]
        names = self.question.names
        return {
            **({"player": names[self.view.seat]} if names else {}),
            "seed": self.seed,
            "guesses": self.advice.guesses,
            "cards_left": self.cards_left,
            "passed": self.passed,
            "owner": self._counted(self.view.pile_owner) if self.view.pile else None,
            "moves": moves,
            "strategies": choices,
        }


def answer(
    question: Position, strategies: Sequence[str] = (), seed: int | None = None
) -> PositionAdvice:
    seed = seed_or_random(seed)
    view = question.view(seed)
    with contextlib.redirect_stdout(sys.stderr):  # a strategy may print
        entrants = [load_entrant(spec) for spec in strategies]
        choices = {each.name: _choice(each, question.view(seed)) for each in entrants}
    return PositionAdvice(question, view, seed, advise(view, seed), choices)


def _choice(entrant: Entrant, view: View) -> Move:
    return decide_in_time(partial(seated_at(view, entrant).decide, view), entrant, view)


def _codes(move: Move) -> list[str] | None:
    """None for a peek or a pocket, which is no play and no pass."""
    return [card_code(card) for card in move.cards] if move.cards or move.is_pass else None
