"""May I play this? The engine's answer for one play or one hand."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tienlen_sim.cards import parse_cards
from tienlen_sim.drivers.positions.position import face_pile, lone_view
from tienlen_sim.drivers.positions.refusals import named, refusal, sentence, shape_of
from tienlen_sim.engine.cardset import Card, Cards, as_cards
from tienlen_sim.engine.move import PASS, Move
from tienlen_sim.errors import BadInput
from tienlen_sim.kit.view import View
from tienlen_sim.rules import DEFAULT_PRESET, Rules, load_rules

Written = str | Iterable[str] | Move | Cards | Card


@dataclass(frozen=True)
class Verdict:
    """Whether a play is legal, and why. It is true if the play is."""

    legal: bool
    reason: str
    combination: str | None  # such as "3 pairs"; None if the cards make none
    chop: bool

    def __bool__(self) -> bool:
        return self.legal


def judge(
    play: Written,
    pile: Written | None = None,
    rules: Rules | str | Path | None = None,
    *,
    passed: bool = False,
    chopped: bool = False,
    players: int | None = None,
) -> Verdict:
    """Whether `play` may be led, or played on `pile`. No cards, or "pass", are a pass.

    `passed`: the seat has passed on this pile. `chopped`: the pile's play was itself a chop.
    `players` matters only for the number of decks, and defaults to 4.
    """
    if isinstance(play, str) and play.strip().lower() == "pass":
        play = ""
    chosen = load_rules(DEFAULT_PRESET if rules is None else rules)
    # The rest of the hand is not known, so the play is not taken to be its last.
    view = _view(play, pile, load_rules(chosen, finish_on_twos="allowed"), passed, chopped, players)
    move = view.move(view.hand) if view.hand else PASS
    shape, why_not = shape_of(view, move.cards), refusal(view, move)
    reason = why_not or sentence(_why(view, move))
    if not why_not and move.is_twos and chosen.finish_on_twos == "forbidden":
        reason += " As your last cards it would be illegal: these rules forbid going out on 2s."
    return Verdict(not why_not, reason, shape and str(shape), view.is_chop(move))


def legal_plays(
    hand: Written,
    pile: Written | None = None,
    rules: Rules | str | Path | None = None,
    *,
    passed: bool = False,
    chopped: bool = False,
    players: int | None = None,
) -> list[Move]:
    """Every distinct play that the hand can make, without the pass. The options are `judge`'s."""
    return [
        move for move in _view(hand, pile, rules, passed, chopped, players).legal_moves() if move
    ]


def usual_players(rules: Rules) -> int:
    """Four, unless the scoring lists the places."""
    return len(rules.scoring) if isinstance(rules.scoring, tuple) else 4


def _cards(written: Written | None) -> tuple[int, ...]:
    if isinstance(written, Move | Cards | Card):
        return tuple(as_cards(written.cards if isinstance(written, Move) else written))
    return () if written is None else parse_cards(written)


def _view(
    hand: Written,
    pile: Written | None,
    rules: Rules | str | Path | None,
    passed: bool,
    chopped: bool,
    players: int | None,
) -> View:
    chosen = load_rules(DEFAULT_PRESET if rules is None else rules)
    players = usual_players(chosen) if players is None else players
    held, faced = _cards(hand), _cards(pile)
    chosen.for_table(players).check_copies([*held, *faced])
    view = lone_view(chosen, int(players), held)
    if faced:
        face_pile(view, faced, players - 1, chopped)
        view._state.passed = passed and chosen.pass_locks_out
    elif passed or chopped:
        raise BadInput("Without a pile, nobody has passed or chopped.")
    return view


def _why(view: View, move: Move) -> str:
    if not move:
        return "any seat but the leader may pass"
    name = named(shape_of(view, move.cards))
    if view.leading:
        return f"{name} may be led"
    if view.is_chop(move):
        return f"{name} chops {view.pile}"
    return f"its top card, {move.top}, is higher than the pile's {view.pile.top}"
