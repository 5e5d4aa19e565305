"""A live game: the player's moves, the opponents' answers, and the list of both."""

from collections.abc import Callable, Sequence

from tienlen_sim.drivers.game import Game
from tienlen_sim.engine.move import PASS, PEEK, POCKET, Move, action_of
from tienlen_sim.errors import BadInput
from tienlen_sim.kit.view import View
from tienlen_sim.play.game.notation import read_deal, write_deal
from tienlen_sim.play.game.table import YOU, Table, seed_or_random
from tienlen_sim.play.game.time_limit import decide_in_time


class Session:
    """One game, from its start or from `deals`, the moves made so far.

    Each method ends on something that the whole table sees. An opponent's declined chop, peek
    or pocket is never a step of its own, so not even the pace of play gives it away.
    """

    def __init__(self, table: Table, deals: Sequence[str] = ()) -> None:
        self.table, self.seed = table, seed_or_random(table.seed)
        self.game = Game(table.rules, [None, *table.opponents], self.seed)
        self.moves: list[list[Move]] = []
        self.points: list[tuple[float, ...]] = []  # every seat's, for each finished deal
        self.hinted = False
        self.practice = False  # a daily game that does not count
        self.continued = bool(deals)
        self.on_change: Callable[[], None] = lambda: None
        self._chop: Move | None = None  # decided by a seat that has passed, and not yet made
        for text in deals or [""]:
            self._repeat_deal(text)
        self._settle_chop_offers()

    @property
    def view(self) -> View:
        return self.game.view_of(YOU)

    @property
    def your_turn(self) -> bool:
        return self.game.turn == YOU

    @property
    def opponents_turn(self) -> bool:
        return not (self.your_turn or self.game.deal_over)

    def plays(self) -> list[Move]:
        """The player's legal plays, in their lowest suits. There are none out of turn."""
        return [move for move in self.view.cheapest_moves() if move] if self.your_turn else []

    def knock_move(self) -> Move:
        """The move of a player whose time is up: a pass or, on the lead, the lowest card."""
        return self.view.cheapest() if self.view.leading else PASS

    def written_deals(self) -> list[str]:
        return [write_deal(moves) for moves in self.moves]

    def make(self, move: Move) -> None:
        """Make the player's move."""
        if not self.your_turn:
            raise BadInput("It is not your turn.")
        self._step(move)
        self._conclude()

    def advance(self) -> None:
        """Let the opponent whose turn it is play or pass."""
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
        opponent = self.table.opponents[self.game.turn - 1]
        return decide_in_time(self.game.decide, opponent, self.game.view)

    def _conclude(self) -> None:
        self.on_change()  # first, so that an opponent's failure cannot lose the move
        self._settle_chop_offers()

    def _settle_chop_offers(self) -> None:
        while self.opponents_turn and self.view.has_passed(self.game.turn):
            if move := self._decide():
                self._chop = move
                return
            self._step(PASS)

    def _start_deal(self) -> None:
        self.game.start_deal()
        self.moves.append([])
        self._note_points()

    def _step(self, move: Move) -> None:
        self.game.step(move)
        self.moves[-1].append(move)
        self._note_points()

    def _note_points(self) -> None:
        if self.game.deal_over:
            self.points.append(tuple(map(self.view.points, range(self.table.players))))

    def _repeat_deal(self, text: str) -> None:
        number = len(self.moves) + 1
        try:
            self._start_deal()
            for move in read_deal(self.view, text):
                self._repeat(move)
        except BadInput as error:
            done = len(self.moves[-1]) if len(self.moves) == number else 0
            raise BadInput(f"Deal {number}, move {done + 1}: {error}") from None

    def _repeat(self, move: Move) -> None:
        # Asking again brings a strategy's memory and random stream to where they were. Outside
        # the daily game it may have been edited since, and then the move that it made stands.
        if self.opponents_turn and self._decide() != move and self.table.day:
            raise BadInput(f"{self.table.seat_names[self.game.turn]} does not make that move.")
        self._step(move)
