"""One game, a move at a time: for replays, live play and tests."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from tienlen_sim.cards import parse_cards
from tienlen_sim.drivers.counting.tally import deal_digest
from tienlen_sim.drivers.games.record import record_of
from tienlen_sim.drivers.positions.refusals import refusal
from tienlen_sim.drivers.seats.bots.seats import Bots
from tienlen_sim.drivers.seats.faults import Fault, Moment, moment_of
from tienlen_sim.drivers.seats.seated_entrant import SeatedEntrant
from tienlen_sim.engine.cardset import Cards, cards_of
from tienlen_sim.engine.codes import NOBODY
from tienlen_sim.engine.dealing import open_deal, start_deal, start_game
from tienlen_sim.engine.move import Move
from tienlen_sim.engine.state import State
from tienlen_sim.engine.turns import step
from tienlen_sim.errors import BadInput
from tienlen_sim.kit.entrant import Entrant
from tienlen_sim.kit.scene import new_scene
from tienlen_sim.kit.view import View
from tienlen_sim.rules import Rules


class Game:
    """The very game that a batch plays for this seed, block and seating.

    A seat without an entrant is moved by the caller. `entrant_ids` are the seats' entrants as
    the batch numbers them, on which their random streams depend. With `foreseen`, even if it is
    empty, a fault forfeits the deal, and those that it lists happen again.
    """

    def __init__(
        self,
        rules: Rules,
        seats: Sequence[Entrant | None],
        seed: int,
        block: int = 0,
        seating: int = 0,
        entrant_ids: Sequence[int] | None = None,
        *,
        bots: Bots | None = None,
        foreseen: Mapping[Moment, str] | None = None,
        forfeits_in_full: bool = True,
        dealer: Callable[[State], None] = start_deal,
    ) -> None:
        self.rules, self.players = rules, len(seats)
        self._scene = new_scene(rules, self.players)
        self._state = self._scene.state
        self._names = [entrant.name if entrant else "" for entrant in seats]
        ready = {
            entrant: SeatedEntrant(entrant, self._scene, bots) for entrant in set(seats) if entrant
        }
        self._seated = [ready[entrant] if entrant else None for entrant in seats]
        self._views = [View(self._scene, self._state, seat) for seat in range(self.players)]
        for seat, entrant in enumerate([] if entrant_ids is None else entrant_ids):
            self._state.seats[seat].entrant = int(entrant)
        self._foreseen, self._in_full, self._dealer = foreseen, forfeits_in_full, dealer
        self._forfeits: list[dict[str, Any]] = []
        self.restart(seed, block, seating)

    def restart(self, seed: int, block: int = 0, seating: int = 0) -> None:
        """Begin another game at the same table."""
        self._block, self._seating = block, seating
        self._scene.remembering = 0
        self._scene.games += 1
        start_game(self._state, seed, block, seating)

    @property
    def deal(self) -> int:
        """-1 before the first."""
        return self._state.deal

    @property
    def deal_over(self) -> bool:
        return self._state.turn == NOBODY

    @property
    def over(self) -> bool:
        return self.deal_over and self.deal + 1 == self.rules.deals_per_game

    @property
    def turn(self) -> int:
        """The seat to move; -1 between deals."""
        return self._state.turn

    @property
    def view(self) -> View:
        """What the seat to move sees."""
        return self._views[self.turn]

    @property
    def digest(self) -> int:
        """A small hash of the deal's plays."""
        return deal_digest(self._state)

    @property
    def glass(self) -> int:
        """Stations from the middle toward seat 1, at a table of two with `shots`."""
        return self._state.glass

    def view_of(self, seat: int) -> View:
        return self._views[seat]

    def hand(self, seat: int) -> Cards:
        return self._views[seat].hand

    def start_deal(self, hands: Sequence[str | Iterable[str]] | None = None) -> None:
        """Open the next deal: from the shuffle, or with the hands given."""
        if self.over or not self.deal_over:
            raise BadInput("The game is over." if self.over else "The deal is not over yet.")
        self._forfeits = []
        if hands is None:
            self._dealer(self._state)
        else:
            self._open_deal_with(hands)
        self._tell_if_over()

    def _open_deal_with(self, hands: Sequence[str | Iterable[str]]) -> None:
        cards = [parse_cards(hand) for hand in hands]
        seated = self.rules.for_table(self.players)
        if len(cards) != self.players or not all(0 < len(c) <= seated.hand_size for c in cards):
            raise BadInput(f"Each of the {self.players} seats needs 1 to {seated.hand_size} cards.")
        seated.check_copies([card for hand in cards for card in hand])
        for seat, hand in enumerate(cards):
            self._state.seats[seat].hand = cards_of(hand)
        open_deal(self._state)

    def decide(self) -> Move:
        """Ask the strategy of the seat to move."""
        seated = None if self.deal_over else self._seated[self.turn]
        if seated is None:
            raise BadInput("No strategy is to move.")
        return seated.decide(self.view)

    def refusal(self, move: Move) -> str | None:
        """Why the seat to move may not do this; None if it may."""
        return refusal(self.view, move)

    def step(self, move: Move) -> None:
        if step(self._state, move) < 0:
            raise BadInput(self.refusal(move))
        self._tell_if_over()

    def decide_or_forfeit(self) -> Move | None:
        """As `decide`, where faults forfeit. None means that the seat has been put out."""
        seated, view = self._seated[self.turn], self.view
        if self._foreseen is None or seated is None:
            return self.decide()
        moment = moment_of(self._state, self._block, self._seating)
        try:
            if moment in self._foreseen:
                raise seated.repeat(self._foreseen[moment], view)
            return self.decide()
        except Fault as fault:
            event = {"type": "forfeit", "seat": moment.seat, "turn": moment.turn}
            self._forfeits.append(event | {"fault": fault.kind})
            seated.forfeit(view, fault, self._in_full)
        self._tell_if_over()
        return None

    def _tell_if_over(self) -> None:
        if self.deal_over:
            for seated, view in zip(self._seated, self._views, strict=True):
                if seated:
                    seated.deal_ended(view)

    def play_deal(self, watch: Callable[[View, Move], None] | None = None) -> None:
        """Let the strategies finish the deal under way, or play the next one whole.

        `watch` is shown each move before it is made.
        """
        if self.deal_over:
            self.start_deal()
        while not self.deal_over:
            if (move := self.decide_or_forfeit()) is not None:
                if watch:
                    watch(self.view, move)
                self.step(move)

    def record(self) -> dict[str, Any]:
        """The deal so far, as JSON."""
        record = record_of(self._state, list(self._names))
        record["events"] = sorted([*self._forfeits, *record["events"]], key=lambda e: e["turn"])
        return record
