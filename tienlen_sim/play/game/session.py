"""A live game: the people's moves, the computers' answers, and the list of both."""

import copy
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from tienlen_sim.drivers.games.game import Game
from tienlen_sim.engine.move import PASS, PEEK, POCKET, Move, action_of
from tienlen_sim.errors import BadInput
from tienlen_sim.kit.view import View
from tienlen_sim.play.game.notation import read_deal, write_move
from tienlen_sim.play.game.table import Table, seed_or_random
from tienlen_sim.play.game.time_limit import decide_in_time


class Session:
    """One game, from its start or from `deals`, the moves made so far.

    Each method ends on something that the whole table sees. A computer's declined chop, peek
    or pocket is never a step of its own, so not even the pace of play gives it away.
    """

    def __init__(self, table: Table, deals: Sequence[str] = ()) -> None:
        self.table, self.seed = table, seed_or_random(table.seed)
        self.game = Game(table.rules, table.seats, self.seed)
        self.moves: list[list[Move]] = []
        self.moves_made: Counter[int] = Counter()  # by seat
        self.last_shown = 0  # the index in its deal of the last move that was no declined chop
        self.points: list[tuple[float, ...]] = []  # every seat's, for each finished deal
        self.hinted = False
        self.practice = False  # a daily game that does not count
        self.continued = bool(deals)
        self.on_change: Callable[[], None] = lambda: None
        self._written: list[list[str]] = []  # the moves as text, kept as each is saved many times
        self._record: dict[str, Any] | None = None
        self._chop: Move | None = None  # decided by a seat that has passed, and not yet made
        for text in deals or [""]:
            self._repeat_deal(text)
        self._settle_chop_offers()

    @property
    def person_to_move(self) -> bool:
        return not (self.game.deal_over or self.computer_to_move)

    @property
    def computer_to_move(self) -> bool:
        return not self.game.deal_over and self.table.seats[self.game.turn] is not None

    @property
    def hint_would_mark_the_score(self) -> bool:
        return bool(self.table.day) and not (self.hinted or self.practice)

    def view_of(self, seat: int) -> View:
        return self.game.view_of(seat)

    def plays(self, seat: int) -> list[Move]:
        """A seat's legal plays, in their lowest suits. There are none out of turn."""
        moves = self.view_of(seat).cheapest_moves() if self.game.turn == seat else []
        return [move for move in moves if move]

    def written_deals(self) -> list[str]:
        return [", ".join(moves) for moves in self._written]

    @property
    def record(self) -> dict[str, Any]:
        """The engine's, of the deal so far. It is slow to read, and every seat is told from it."""
        self._record = self._record or self.game.record()
        return self._record

    def copy_of_game(self, deals: Sequence[Sequence[Move]] | None = None) -> Game:
        """The same position, or that after these moves, with no strategy in any seat."""
        *_, game = self._replay(self.moves if deals is None else deals)
        return game

    def earlier(self, deals: Sequence[Sequence[Move]]) -> "Session":
        """The game as it stood after these moves. It is only to be looked at."""
        then = copy.copy(self)
        then.game, then._record = self.copy_of_game(deals), None
        then.points = self.points[: then.game.deal + then.game.deal_over]
        return then

    def records(self) -> list[dict[str, Any]]:
        """The engine's record of each deal, with every hand."""
        return [game.record() for game in self._replay(self.moves)]

    def _replay(self, deals: Sequence[Sequence[Move]]) -> Iterator[Game]:
        game = Game(self.table.rules, [None] * self.table.players, self.seed)
        for moves in deals:
            game.start_deal()
            for move in moves:
                game.step(move)
            yield game

    def check_turn(self, seat: int) -> None:
        if not (self.person_to_move and self.game.turn == seat):
            raise BadInput("It is not your turn.")

    def make(self, seat: int, move: Move) -> None:
        """Make a person's move."""
        self.check_turn(seat)
        self._step(move)
        self._conclude()

    def advance(self) -> None:
        """Let the computer whose turn it is play or pass."""
        move, self._chop = self._chop or self._decide(), None
        while action_of(move) in (PEEK, POCKET):
            self._step(move)
            move = self._decide()
        self._step(move)
        self._conclude()

    def next_deal(self) -> None:
        self._start_deal()
        self._conclude()

    def mark_hinted(self) -> None:
        self.hinted = True
        self.on_change()

    def _decide(self) -> Move:
        entrant = self.table.seats[self.game.turn]
        assert entrant is not None
        return decide_in_time(self.game.decide, entrant, self.game.view)

    def _conclude(self) -> None:
        self.on_change()  # first, so that an opponent's failure cannot lose the move
        self._settle_chop_offers()

    def _settle_chop_offers(self) -> None:
        while self.computer_to_move and self.game.view.has_passed(self.game.turn):
            if move := self._decide():
                self._chop = move
                return
            self._step(PASS)

    def _start_deal(self) -> None:
        self.game.start_deal()
        self.moves.append([])
        self._written.append([])
        self.last_shown = 0
        self._note_change()

    def _step(self, move: Move) -> None:
        seat = self.game.turn
        declines = move.is_pass and not self.game.deal_over and self.game.view.has_passed(seat)
        self.game.step(move)
        if not declines:
            self.last_shown = len(self.moves[-1])
        self.moves[-1].append(move)
        self.moves_made[seat] += 1
        self._written[-1].append(write_move(move))
        self._note_change()

    def _note_change(self) -> None:
        self._record = None
        if self.game.deal_over:
            self.points.append(tuple(map(self.view_of(0).points, range(self.table.players))))

    def _repeat_deal(self, text: str) -> None:
        number = len(self.moves) + 1
        try:
            self._start_deal()
            for move in read_deal(self.view_of(0), text):
                self._repeat(move)
        except BadInput as error:
            done = len(self.moves[-1]) if len(self.moves) == number else 0
            raise BadInput(f"Deal {number}, move {done + 1}: {error}") from None

    def _repeat(self, move: Move) -> None:
        # Asking again brings a strategy's memory and random stream to where they were. Outside
        # the daily game it may have been edited since, and then the move that it made stands.
        if self.computer_to_move and self._decide() != move and self.table.day:
            raise BadInput(f"{self.table.seat_names[self.game.turn]} does not make that move.")
        self._step(move)
