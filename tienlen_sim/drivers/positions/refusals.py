"""Why the engine refuses a move, in a sentence."""

from tienlen_sim.cards import SUITS, card_symbol
from tienlen_sim.engine import codes
from tienlen_sim.engine.cardset import Cards, single, suits_of
from tienlen_sim.engine.legality import combination
from tienlen_sim.engine.move import POCKET, SNEAK, Move, action_of, subject_of
from tienlen_sim.engine.native.machine import lowest_bit
from tienlen_sim.engine.turns import judge_move
from tienlen_sim.kit.view import View
from tienlen_sim.rules.shapes import SHAPES, Shape

_PLAIN = {
    codes.NOT_A_MOVE: "That is not a move.",
    codes.DEAL_IS_OVER: "The deal is over.",
    codes.LEADER_MUST_PLAY: "The leader must play.",
    codes.SUIT_IS_LOCKED: "A sequence of one suit is beaten only by another of one suit.",
    codes.ENDS_ON_TWOS: "These rules forbid going out on 2s.",
    codes.NO_CHEATING: "These rules have no cheating.",
    codes.CHEAT_USED: "Each cheat may be tried only once a deal.",
    codes.NO_SUCH_OPPONENT: "That seat is not an opponent's.",
    codes.CARD_MUST_STAY: "Neither the last card nor the one that must open can be pocketed.",
}


_RUNS = {1: "sequence", 2: "run of pairs", 3: "run of triples", 4: "run of quads"}


def shape_of(view: View, cards: Cards) -> Shape | None:
    """The combination that the cards make under the rules, suits aside."""
    width, ranks = combination(view._state.rules, cards)
    return Shape(width, ranks) if width else None


def named(shape: Shape | None) -> str:
    """As in "a pair" and "3 pairs"."""
    return str(shape) if str(shape)[0].isdigit() else f"a {shape}"


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def refusal(view: View, move: object) -> str | None:
    """None if the move is legal."""
    if not isinstance(move, Move):
        return "A strategy must return a Move, such as PASS or one of view.legal_moves()."
    code = judge_move(view._state, view.seat, move)
    return None if code >= 0 else _PLAIN.get(code) or sentence(_reason(view, move, code))


def _reason(view: View, move: Move, code: int) -> str:
    shape, pile = shape_of(view, move.cards), view.pile
    match code:
        case codes.NOT_IN_HAND:
            return _missing(view, move)
        case codes.NO_COMBINATION:
            return _no_combination(view, move)
        case codes.MUST_INCLUDE_LOWEST:
            lowest = card_symbol(lowest_bit(view._state.must_include))
            return f"the opening play must include the lowest card dealt, {lowest}"
        case codes.MIXED_SUITS:
            return f"{named(shape)} must be of one {'suit' if move.width == 1 else 'colour'}"
        case codes.LOCKED_OUT:
            return _locked_out(view)
        case codes.TOO_LOW:
            return f"its top card, {move.top}, is not higher than the pile's {pile.top}"
        case codes.WRONG_SUITS:
            suits = [suit for bit, suit in enumerate(SUITS) if suits_of(pile.cards) >> bit & 1]
            return f"it must follow the pile's {' and '.join(suits)}"
    return f"{named(shape)} does not beat {named(shape_of(view, pile.cards))}{_choppers(view)}"


def _missing(view: View, move: Move) -> str:
    wanted = move.cards
    if action_of(move) in (SNEAK, POCKET):
        if not 0 <= subject_of(move) < 52:
            return "that is not a card"
        wanted += single(subject_of(move))
    return f"the hand lacks {wanted - view.hand}"


def _no_combination(view: View, move: Move) -> str:
    if not move.cards:
        return "a play needs at least one card"
    counts = {move.cards.count(rank) for rank in range(move.rank - move.length + 1, move.rank + 1)}
    rules, width = view.rules, min(counts)
    if len(counts) > 1 or width not in _RUNS:
        return "these cards make no combination: not one rank, nor a run of singles or of pairs"
    if not (True, rules.pair_runs, rules.triple_runs, rules.quad_runs)[width - 1]:
        return f"these rules have no {_RUNS[width].replace('run', 'runs')}"
    if move.length < 3 and width < 4:
        return "these cards make no combination: a run needs at least three ranks"
    if width == 1 and move.length < rules.shortest_sequence:
        return f"a sequence needs at least {rules.shortest_sequence} cards under these rules"
    return f"these rules allow no 2 in a {_RUNS[width]}"


def _locked_out(view: View) -> str:
    after = {"any": "chop", "four_pairs": "chop with 4 pairs", "never": ""}
    allowed = after[view.rules.chop_after_pass]
    return "a seat that has passed " + (f"may only {allowed}" if allowed else "is out of this pile")


def _choppers(view: View) -> str:
    state = view._state
    shapes = [named(shape) for bit, shape in enumerate(SHAPES) if state.pile_choppers >> bit & 1]
    return f"; this pile is chopped only by {' or '.join(shapes)}" if shapes else ""
