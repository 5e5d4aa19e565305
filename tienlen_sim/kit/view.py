"""`View`: all that a seat knows, and nothing that it does not.

Every method here is one definition for plain and compiled strategies alike.
"""

from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from tienlen_sim.engine import chance, codes
from tienlen_sim.engine.cardset import NO_CARDS, Cards, as_card, as_cards, single
from tienlen_sim.engine.legality import judge_play
from tienlen_sim.engine.move import PASS, PEEK, POCKET, SNEAK, Move, cheat, play_of, play_or_pass
from tienlen_sim.engine.native.functions import compiled, entry, inlined, inlined_entry, primitive
from tienlen_sim.engine.native.machine import lower_identity, window
from tienlen_sim.engine.native.values import Value
from tienlen_sim.engine.plays import cheapest_answer, list_legal_plays
from tienlen_sim.engine.state import State, is_among
from tienlen_sim.engine.turns import judge_move, step
from tienlen_sim.kit import knowledge, leads
from tienlen_sim.kit.guess import Guess, check_seat, guess_for, imagine
from tienlen_sim.kit.scene import MEMORY_SIZE, CompiledRules, Scene, objects_of, rules_of
from tienlen_sim.kit.split import Split, best_split
from tienlen_sim.rules import Rules

_WHAT_TO_KEEP = "It shows the live table. Keep what you read from it, such as view.hand or a move."


class View(Value):
    """The table as one seat sees it. Seats count from 0, clockwise."""

    __slots__ = ("_scene", "_seat", "_state")
    _scene: Scene
    _state: State
    _seat: int

    def __init__(self, scene: Scene, state: State, seat: int) -> None:
        self._scene, self._state, self._seat = scene, state, seat

    def __repr__(self) -> str:
        facing = f"to beat {self.pile}" if self.pile else "to lead"
        return f"<View of seat {self.seat}: holding {self.hand}, {facing}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"A View cannot be copied or pickled. {_WHAT_TO_KEEP}")

    @property
    @inlined
    def seat(self) -> int:
        """Your seat."""
        return self._seat

    @property
    @inlined
    def players(self) -> int:
        """The number of seats."""
        return self._state.rules.players

    @property
    @inlined
    def deal(self) -> int:
        """Which deal of the game this is, from 0."""
        return self._state.deal

    @property
    def rules(self) -> Rules:
        """The rules. Compiled code sees the flags, prices, chances and `deals_per_game`."""
        return objects_of(self._scene).rules

    @property
    @inlined
    def may_finish_on_twos(self) -> bool:
        """False where going out on 2s takes the last place, or is forbidden."""
        return not (self._state.rules.twos_finish_last | self._state.rules.twos_cannot_finish)

    @property
    @inlined
    def ends_at_first_out(self) -> bool:
        """Whether the deal stops when first place is taken, as it always does at two seats."""
        return self._state.rules.ends_at_first_out | (self.players == 2)

    @property
    @inlined_entry
    def hand(self) -> Cards:
        """Your cards."""
        return self._state.seats[self._seat].hand

    @property
    @inlined
    def leading(self) -> bool:
        """Whether the pile is clear, so that you must play."""
        return self._state.pile_width == 0

    @property
    @inlined_entry
    def pile(self) -> Move:
        """The play to beat; `PASS` when the pile is clear."""
        return play_or_pass(self._state.pile)

    @property
    @inlined
    def pile_owner(self) -> int:
        """The seat that made that play; -1 when the pile is clear."""
        return codes.NOBODY if self.leading else self._state.pile_owner

    @property
    @entry
    def history(self) -> list[tuple[int, Move]]:
        """The deal's plays and passes so far, each as (seat, move)."""
        moves = []
        for index in range(self._state.turn_count):
            turn = self._state.turns[index]
            moves.append((turn.seat, PASS if turn.kind == codes.PASSED else play_of(turn.cards)))
        return moves

    @property
    @inlined
    def played(self) -> Cards:
        """The cards played in this deal."""
        return self._state.played

    @property
    @inlined_entry
    def unseen(self) -> Cards:
        """The cards that are neither yours nor played: in other hands, or set aside."""
        return knowledge.unseen_by(self._state, self._seat)

    @property
    @inlined_entry
    def fewest_cards(self) -> int:
        """The size of the shortest hand among the opponents still in."""
        return knowledge.shortest_hand(self._state, self._state.still_in & ~(1 << self._seat))

    @entry
    def played_by(self, seat: int) -> Cards:
        """The cards that a seat has played in this deal."""
        check_seat(self._state, seat)
        return knowledge.played_since(self._state, seat, 0)

    @inlined_entry
    def cards_left(self, seat: int) -> int:
        """How many cards a seat holds."""
        check_seat(self._state, seat)
        return len(self._state.seats[seat].hand)

    @inlined
    def has_passed(self, seat: int) -> bool:
        """Whether a seat has passed on this pile (without the lock-out: on the last play)."""
        check_seat(self._state, seat)
        return is_among(self._state.passed, seat)

    @inlined
    def place(self, seat: int) -> int:
        """A seat's place in this deal, from 1; 0 while it is still in."""
        check_seat(self._state, seat)
        return self._state.seats[seat].place

    @inlined
    def points(self, seat: int) -> float:
        """A seat's points in this deal so far, with payments."""
        check_seat(self._state, seat)
        return self._state.seats[seat].points

    @inlined
    def is_settled(self, seat: int) -> bool:
        """Whether a seat's points for this deal can no longer change."""
        rules = self._state.rules
        may_be_paid = rules.pays_cards_left | rules.chop_payments | rules.rotten_payments
        may_be_paid |= rules.adjusts_bills
        return self.over or (self.place(seat) > 0 and not may_be_paid)

    @inlined
    def score(self, seat: int) -> float:
        """A seat's points from the game's finished deals."""
        check_seat(self._state, seat)
        return self._state.seats[seat].score

    @inlined
    def shots(self, seat: int) -> int:
        """The shots that a seat has drunk in this game, courtesy shots included."""
        check_seat(self._state, seat)
        return self._state.seats[seat].drunk

    @entry
    def legal_moves(self) -> list[Move]:
        """Every legal play, by shape and from low to high; then `PASS`, if you may pass."""
        return self._moves(True)

    @inlined_entry
    def cheapest_moves(self) -> list[Move]:
        """As `legal_moves`, with only the lowest suits for each shape and rank."""
        return self._moves(self._state.rules.follow_suit)

    @inlined_entry
    def random_move(self) -> Move:
        """One of `legal_moves`, each as likely as any other."""
        plays = self._scene.plays
        count = list_legal_plays(self._state, self._seat, True, plays)
        plays[count] = PASS
        return plays[self.random_below(count + (not self.leading))]

    @compiled
    def _moves(self, every_suit: bool) -> list[Move]:
        plays = self._scene.plays
        count = list_legal_plays(self._state, self._seat, every_suit, plays)
        moves = [PASS] * (count + (not self.leading))
        for index in range(count):
            moves[index] = plays[index]
        return moves

    @inlined_entry
    def cheapest(self) -> Move:
        """The lowest play of the pile's shape that beats it, else the weakest chop, else `PASS`.

        When leading, your lowest card.
        """
        if self.leading:
            return play_of(single(self.hand.lowest))
        return play_or_pass(cheapest_answer(self._state, self._seat, self._state.pile_top))

    @inlined_entry
    def next_answer(self, move: Move) -> Move:
        """After one answer to the pile, the cheapest in a higher rank, then a chop, then `PASS`."""
        if self.leading or move.size != self.pile.size or move.length != self._state.pile_ranks:
            return PASS
        play = play_or_pass(cheapest_answer(self._state, self._seat, 4 * move.rank + 3))
        # A chop table may list the pile's own shape, at any height.
        goes_back = play.size == move.size and play.rank <= move.rank
        return PASS if goes_back and play.length == move.length else play

    @inlined_entry
    def longest_sequence(self) -> Move:
        """The longest sequence that starts on your lowest card; `PASS` if there is none."""
        return play_or_pass(leads.sequence_from(self._state.rules, self.hand, self.hand.lowest))

    @inlined_entry
    def lowest_set(self) -> Move:
        """Your lowest card, with all of its rank that can be played with it."""
        return play_of(leads.set_with(self._state.rules, self.hand, self.hand.lowest))

    @inlined
    def move(self, cards: Cards | int | str) -> Move:
        """The move that plays a card or cards, legal or not. Plain Python may give text."""
        return play_of(as_cards(cards))

    @inlined_entry
    def is_legal(self, move: Move) -> bool:
        """Whether you may make this move now."""
        return judge_move(self._state, self._seat, move) >= 0

    @inlined_entry
    def is_bomb(self, move: Move) -> bool:
        """Whether the rules let a play of this shape chop anything."""
        return knowledge.is_bomb(self._state.rules, move.cards)

    @inlined_entry
    def is_chop(self, move: Move) -> bool:
        """Whether this play would chop the pile."""
        return judge_play(self._state, self._seat, move.cards) == codes.CHOP

    @entry
    def breaks_bomb(self, move: Move) -> bool:
        """Whether a play that is no bomb itself would cost you one."""
        return knowledge.breaks_bomb(self._state.rules, self.hand, move.cards)

    @inlined_entry
    def can_be_beaten(self, move: Move, chops: bool = True) -> bool:
        """Whether the unseen cards hold an answer that someone has enough cards to play."""
        return knowledge.can_be_beaten(self._state, self._seat, move.cards, chops)

    @inlined_entry
    def split(self, cards: Cards) -> Split:
        """The plays that shed these cards most easily, to loop over. Try `view.hand`."""
        return best_split(self._scene.splitter, cards)

    @inlined_entry
    def random(self) -> float:
        """A number from 0 up to 1, from your seat's own stream."""
        return chance.fraction(self._random_bits())

    @inlined_entry
    def random_below(self, limit: int) -> int:
        """A whole number from 0 to `limit` - 1, from the same stream."""
        if not 0 < limit < 2**31:
            raise ValueError("the limit must be from 1 to 2**31 - 1")
        return chance.below(self._random_bits(), limit)

    @inlined
    def _random_bits(self) -> int:
        seat = self._state.seats[self._seat]
        seat.stream = chance.advance(seat.stream)
        return chance.scramble(seat.stream)

    @property
    @inlined
    def memory(self) -> NDArray[np.float64]:
        """256 numbers of your own, zero at the start of each game."""
        numbers = window(self._scene.memory, MEMORY_SIZE * self._seat, MEMORY_SIZE)
        if not is_among(self._scene.remembering, self._seat):
            self._scene.remembering |= 1 << self._seat
            numbers.fill(0.0)
        return numbers

    @property
    def notes(self) -> dict[Any, Any]:
        """A dictionary of your own, empty at the start of each game. Plain Python only."""
        kept, owner = objects_of(self._scene).notes, self._state.address + self._seat
        if owner not in kept or kept[owner][0] != self._scene.games:
            kept[owner] = self._scene.games, {}
        return kept[owner][1]

    @inlined
    def guess(self) -> Guess:
        """Deal the unseen cards at random, in a way that fits what you have seen."""
        if self._scene.is_imagined:
            raise ValueError("an imagined view cannot guess")
        key = self.random_below(1 << 30) << 30 | self.random_below(1 << 30)
        return guess_for(self._scene, self._seat, key)

    @entry
    def rollout(self, guess: Guess, move: Move) -> float:
        """Your points for the deal, if the guess is true and all play greedily after `move`."""
        imagined = self.imagine(guess).after(move)
        while not imagined.is_settled(self._seat):
            step(imagined._state, leads.quick_move(imagined._state))
        return imagined.points(self._seat)

    @inlined
    def imagine(self, guess: Guess) -> "View":
        """Your view at an imagined table where the guess is true. It replaces any earlier one."""
        imagine(guess)
        imagined = guess._scene.imagined
        return _lent(View(imagined, imagined.state, guess._seat))

    @compiled
    def after(self, move: Move) -> "View":
        """Make a move at an imagined table, and return the view of the next seat to move."""
        if not self._scene.is_imagined:
            raise ValueError("only an imagined view can be played on; return the move instead")
        if step(self._state, move) < 0:
            raise ValueError("that move is not legal at the imagined table")
        return _lent(View(self._scene, self._state, self._seat if self.over else self._state.turn))

    @property
    @inlined
    def over(self) -> bool:
        """Whether the deal has ended, as an imagined one can."""
        return self._state.turn == codes.NOBODY

    @inlined
    def peek(self, seat: int) -> Move:
        """The cheat of looking at a hand. You then move again."""
        return cheat(PEEK, seat, NO_CARDS)

    @entry
    def peeked(self, seat: int) -> Cards:
        """The cards that you saw in that hand, less those that it has played since."""
        check_seat(self._state, seat)
        return knowledge.peeked_by(self._state, self._seat, seat)

    @inlined
    def sneak(self, move: Move, card: int | str) -> Move:
        """The cheat of shedding one more card under a play."""
        return cheat(SNEAK, as_card(card), move.cards)

    @inlined
    def pocket(self, card: int | str) -> Move:
        """The cheat of keeping a card for the next deal. You then move again."""
        return cheat(POCKET, as_card(card), NO_CARDS)


class _ExpiredView(View):
    """What a view becomes if a strategy keeps it past its turn."""

    __slots__ = ()

    def __getattribute__(self, name: str) -> Any:
        if name.startswith("__"):
            return super().__getattribute__(name)
        raise TypeError(f"This View was kept past its turn. {_WHAT_TO_KEEP}")

    def __repr__(self) -> str:
        return "<View that was kept past its turn>"


def expire(views: list[View]) -> None:
    """End the use of these views, which would otherwise show the cards of later turns."""
    while views:
        views.pop().__class__ = _ExpiredView


@primitive(lower_identity)
def _lent(imagined: View) -> View:
    objects_of(imagined._scene).lent.append(imagined)
    return imagined


@inlined
def _compiled_rules(view: View) -> CompiledRules:
    return rules_of(view._state.rules)


vars(View)["rules"].fget.native = vars(_compiled_rules)["native"]
