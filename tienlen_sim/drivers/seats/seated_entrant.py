"""An entrant made ready to move, and what is said when it fails to."""

import signal
import sys
import traceback
from functools import partial
from importlib import import_module
from pathlib import Path
from weakref import WeakKeyDictionary

from tienlen_sim.cards import format_cards
from tienlen_sim.drivers.positions.refusals import refusal
from tienlen_sim.drivers.seats.bots.process import BotFailed
from tienlen_sim.drivers.seats.bots.seats import Bots, NeverStarted
from tienlen_sim.drivers.seats.faults import CRASH, ILLEGAL_MOVE, Fault
from tienlen_sim.engine.move import PASS, Move
from tienlen_sim.engine.native.structs import Array
from tienlen_sim.engine.places import put_out
from tienlen_sim.engine.turns import step
from tienlen_sim.kit import local_imports
from tienlen_sim.kit.code_hash import reaches
from tienlen_sim.kit.compiler import ask, values_for
from tienlen_sim.kit.entrant import Entrant
from tienlen_sim.kit.scene import Scene, objects_of
from tienlen_sim.kit.view import View, expire

_PACKAGE = Path(__file__).parents[2]
_OWN_LAYERS = {_PACKAGE / name for name in ("drivers", "engine", "kit")}


# Hashing a strategy is slow, and every variant of a plan seats the same entrants.
_Ready = tuple[int, Array[float], list[str]]
_ready: WeakKeyDictionary[Entrant, dict[int, _Ready]] = WeakKeyDictionary()
_WEIGHTS = ("tienlen_sim.learning.shipped", "tienlen_sim.learning.version_1")


def _made_ready(entrant: Entrant, words: int) -> _Ready:
    """Its address, what it is called with, and the modules of the shipped weights that it uses."""
    if not entrant.compiled:
        return 0, Array.zeros(float, 1), []
    forms, strategy = _ready.setdefault(entrant, {}), entrant.strategy
    if words not in forms:
        weights = [module for module in _WEIGHTS if reaches(strategy._function, module)]
        forms[words] = entrant.prepare(words), values_for(strategy, entrant.values), weights
    return forms[words]


class SeatedEntrant:
    def __init__(self, entrant: Entrant, scene: Scene, bots: Bots | None = None) -> None:
        self.entrant, self._bots = entrant, bots or Bots()
        self.code, self.values, weights = _made_ready(entrant, scene.state.rules.words)
        for module in weights:
            import_module(module).with_weights(scene)
        if not entrant.builtin and sys.platform != "win32":
            # Polars tells the system to go on with a read after Ctrl-C, such as that of a reply.
            signal.siginterrupt(signal.SIGINT, True)
        self.in_python = (
            partial(self._bots.ask, entrant) if entrant.command else entrant.in_python()
        )

    def decide(self, view: View) -> Move:
        """The strategy's move, which is legal."""
        with local_imports.enforcing(None):
            try:
                move = ask(self.code, view, self.values) if self.code else self._lend(view)
            except (Exception, SystemExit) as error:
                raise self.raised(view, error) from error
        if refusal(view, move) is not None:
            raise self.returned(view, move)
        return move

    def _lend(self, view: View) -> Move:
        lent = objects_of(view._scene).lent
        lent.append(View(view._scene, view._state, view.seat))
        try:
            return self.in_python(lent[-1])
        finally:
            expire(lent)

    def deal_ended(self, view: View) -> None:
        if self.entrant.command:
            self._bots.tell_of_the_end(self.entrant, view)

    def forfeit(self, view: View, fault: Fault, in_full: bool = True) -> None:
        """Put the seat to move out of the deal.

        It also forgets the game, so that later deals do not depend on how far it had got.
        """
        scene, state, faces_a_pile = view._scene, view._state, not view.leading
        expire(objects_of(scene).lent)
        view.notes.clear()
        view.memory.fill(0.0)
        if fault.kind != ILLEGAL_MOVE:
            self._bots.end(self.entrant, view.seat)
        state.forfeited |= in_full << view.seat
        put_out(state)
        if faces_a_pile and not view.over:
            step(state, PASS)

    def returned(self, view: View, move: object) -> Fault:
        shown = str(move) or "no cards" if isinstance(move, Move) else repr(move)[:200]
        why = refusal(view, move)
        return self.fault(ILLEGAL_MOVE, f"made an illegal move: {shown}. {why}", view)

    def raised(self, view: View, error: BaseException) -> Fault | NeverStarted:
        if isinstance(error, Fault | NeverStarted):
            return error
        if isinstance(error, BotFailed):
            return self.fault(error.kind, str(error), view)
        if self.code:
            error = self._raise_again_in_python(view, error)
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if _OWN_LAYERS.isdisjoint(Path(frame.filename).parents)]
        lines = ["Traceback (most recent call last):\n", *traceback.format_list(theirs)]
        text = "".join([*(lines if theirs else []), *traceback.format_exception_only(error)])
        return self.fault(CRASH, f"raised {type(error).__name__}.\n{text.rstrip()}", view)

    def _raise_again_in_python(self, view: View, error: BaseException) -> BaseException:
        """Compiled code leaves no traceback, but the same source in the same position does."""
        try:
            self.in_python(view)
        except Exception as again:
            return again
        return error  # it depended on chance or on memory, which have moved on

    def fault(self, kind: str, what: str, view: View) -> Fault:
        fault = Fault(f"The strategy {self.entrant.name} {what}\n{describe_position(view)}")
        fault.kind = kind
        return fault

    def repeat(self, kind: str, view: View) -> Fault:
        """A fault that is known to have happened here, and is not tried again."""
        return self.fault(kind, f"had a {kind.replace('_', ' ')}.", view)


def describe_position(view: View) -> str:
    seats = range(view.players)
    passed = ", ".join(str(seat) for seat in seats if view.has_passed(seat)) or "nobody"
    pile = f"{view.pile}, from seat {view.pile_owner}" if view.pile else "clear"
    return (
        f"Position: deal {view.deal}, seat {view.seat} to move\n"
        f"  hand: {format_cards(view.hand)}\n"
        f"  pile: {pile}\n"
        f"  cards left: {' '.join(str(view.cards_left(seat)) for seat in seats)}\n"
        f"  passed: {passed}"
    )


def seated_at(view: View, entrant: Entrant) -> SeatedEntrant:
    """The entrant, made ready for the table of this view."""
    return SeatedEntrant(entrant, view._scene)
