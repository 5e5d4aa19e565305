"""Plays a written deal on the engine, and puts back the passes that were left out."""

from collections.abc import Callable
from typing import Any, NamedTuple

from tienlen_sim.deals.written import BadLine, WrittenDeal, WrittenMove
from tienlen_sim.drivers.games.record import record_of
from tienlen_sim.drivers.positions.refusals import refusal, shape_of
from tienlen_sim.engine.cardset import cards_of
from tienlen_sim.engine.codes import NO_CARD, NOBODY
from tienlen_sim.engine.dealing import clear_deal, instant_wins_in, start_game
from tienlen_sim.engine.move import PASS, Move, play_of
from tienlen_sim.engine.native.machine import lowest_bit
from tienlen_sim.engine.places import win_instantly
from tienlen_sim.engine.state import is_among
from tienlen_sim.engine.turns import step
from tienlen_sim.kit.scene import new_scene
from tienlen_sim.kit.view import View
from tienlen_sim.rules import INSTANT_WINS, Rules

_CHECK_ORDER = "(Are the hands listed in the order of play?)"


class Step(NamedTuple):
    """A move that is about to be made. A pass that was left out has the next move's line."""

    view: View
    move: Move
    line: int
    is_written: bool


class Reenactment:
    """A table for the deals of one file. A move that cannot have been made is a `BadLine`."""

    def __init__(self, rules: Rules, players: int, seed: int = 0) -> None:
        scene = new_scene(rules, players)
        self._state = scene.state
        self.views = [View(scene, scene.state, seat) for seat in range(players)]
        self.watch: Callable[[Step], None] = lambda _: None
        # Plays that beat the pile, but may instead have been leads after its owner left the deal.
        self.doubtful: list[WrittenMove] = []
        self._names: tuple[str, ...] = ()
        self._passes: dict[int, str] = {}  # how each seat passed on the latest pile
        self.ended = ""  # when, as in "at line 12"
        start_game(self._state, seed, 0, 0)

    @property
    def turn(self) -> int:
        """The seat to move; -1 once the deal is over."""
        return self._state.turn

    @property
    def is_over(self) -> bool:
        return self.turn == NOBODY

    @property
    def winner(self) -> int | None:
        return next((view.seat for view in self.views if view.place(view.seat) == 1), None)

    def record(self) -> dict[str, Any]:
        return record_of(self._state, list(self._names))

    def play(self, deal: WrittenDeal) -> None:
        """As far as its moves go."""
        self.open(deal)
        for move in deal.moves:
            self.make(move)
        # A stand-in's cards must not earn it the offer of a chop.
        while not self.is_over and self._has_passed(self.turn) and not deal.hands[self.turn]:
            step(self._state, PASS)

    def open(self, deal: WrittenDeal) -> None:
        """As `open_deal`, but the file says who opens, and no stand-in wins at once.

        The test that written games read back holds the two together.
        """
        state, last_winner = self._state, deal.last_winner
        self._names, self._passes, self.doubtful = deal.names, {}, []
        state.deal, state.winner = deal.number - 1, NOBODY if last_winner is None else last_winner
        state.unsteady = 0  # a blunder is written as a pass, so none may happen by chance
        clear_deal(state)
        for index, hand in enumerate(deal.stand_ins):
            seat = state.seats[index]
            seat.hand = seat.dealt = cards_of(hand)
            seat.drunk = 0
        state.opener, state.lowest_dealt = state.winner, NO_CARD
        if last_winner is None:
            state.lowest_dealt, holder = min((min(h), s) for s, h in enumerate(deal.stand_ins))
            state.opener = holder if deal.opener is None else deal.opener
            state.must_include = state.rules.opening_includes_lowest << state.lowest_dealt
        state.turn = state.opener
        if state.rules.instant_wins:
            self._look_for_instant_win(deal)

    def _look_for_instant_win(self, deal: WrittenDeal) -> None:
        state, players = self._state, len(self.views)
        for seat in ((state.opener + ahead) % players for ahead in range(players)):
            held = instant_wins_in(state.seats[seat].hand, deal.last_winner is None)
            if deal.hands[seat] and (wins := held & state.rules.instant_wins):
                win_instantly(state, seat, lowest_bit(wins))
                kind = INSTANT_WINS[lowest_bit(wins)].replace("_", " ")
                self.ended = f"at once, as {deal.names[seat]}'s hand is an instant win ({kind})"
                return

    def make(self, move: WrittenMove) -> None:
        """With whatever passes must come before it."""
        name, place = self._names[move.seat], self.views[0].place(move.seat)
        if self.is_over:
            raise BadLine(move.line, f"{name} cannot move: the deal ended {self.ended}.")
        if place:
            raise BadLine(move.line, f"{name} cannot move, being already out of the deal.")
        if move.cards:
            self._play(move)
        else:
            self._pass(move)

    def decline(self, line: int) -> None:
        """The seat to move passes, though no line says so."""
        self._step(PASS, line, is_written=False)

    def _pass(self, move: WrittenMove) -> None:
        view, name = self.views[move.seat], self._names[move.seat]
        # People write a pass again for a seat that is locked out, even after the pile has cleared.
        if view.leading:
            if move.seat in self._passes and move.seat != self._state.pile_owner:
                return
            leader = self._names[self.turn]
            raise BadLine(move.line, f"{name} has nothing to pass on: {leader} must lead.")
        if self._has_passed(move.seat) and self.turn != move.seat:
            return
        if view.pile_owner == move.seat:
            raise BadLine(move.line, f"{name} cannot pass on {name}'s own {view.pile}.")
        while self.turn != move.seat:
            self.decline(move.line)
        self._step(PASS, move.line)

    def _play(self, move: WrittenMove) -> None:
        view, name = self.views[move.seat], self._names[move.seat]
        play, owner = play_of(cards_of(move.cards)), view.pile_owner
        if not shape_of(view, play.cards):
            raise BadLine(move.line, f"{name} cannot play {play}. {refusal(view, play)}")
        no_answer = self._why_no_answer(view, play)
        if is_among(self._state.waiting, move.seat) and not (no_answer or move.leads):
            if view.place(owner) or self._state.rules.twos_cannot_finish:
                self.doubtful.append(move)
            while self.turn != move.seat:
                self.decline(move.line)
        else:
            while not (view.leading or self.is_over):
                self.decline(move.line)
            if self.turn != move.seat:
                lead = "the deal is over" if self.is_over else f"{self._names[self.turn]} leads"
                why = f"{no_answer} If everyone passed, {lead}." if no_answer else f": {lead}."
                raise BadLine(move.line, f"{name} cannot play {play}{why}")
            if why_not := refusal(view, play):
                raise BadLine(move.line, f"{name} cannot lead {play}. {why_not}")
            self._passes = {}
        self._step(play, move.line)

    def _why_no_answer(self, view: View, play: Move) -> str:
        """The end of a sentence that begins "An cannot play 5♠"; empty if it answers the pile."""
        if view.leading or not (why := refusal(view, play)):
            return ""
        if self._has_passed(view.seat):
            why = f"{self._names[view.seat]} {self._passes[view.seat]} {why}"
        return f" on {self._names[view.pile_owner]}'s {view.pile}. {why}"

    def _has_passed(self, seat: int) -> bool:
        return self.views[0].has_passed(seat)

    def _step(self, move: Move, line: int, *, is_written: bool = True) -> None:
        seat = self.turn
        self.watch(Step(self.views[seat], move, line, is_written))
        if not (move or self._has_passed(seat)):
            skipped = f"was skipped at line {line}, which counts as a pass. {_CHECK_ORDER}"
            self._passes[seat] = f"passed at line {line}." if is_written else skipped
        step(self._state, move)
        self.ended = f"at line {line}"
