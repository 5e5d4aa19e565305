"""Whether cards make a combination, and whether a seat may play them."""

from tienlen_sim.engine import codes
from tienlen_sim.engine.cardset import (
    BLACK,
    FIRST_TWO,
    RED,
    TWOS,
    Cards,
    count_each_rank,
    faces,
    has_repeats,
    only,
    rank_span,
    ranks_with,
    suits_of,
)
from tienlen_sim.engine.move import SHAPE_COUNT, shape_number
from tienlen_sim.engine.native.functions import compiled, inlined
from tienlen_sim.engine.native.machine import bit_count, choose, highest_bit, lowest_bit
from tienlen_sim.engine.setup import WIDEST, Setup
from tienlen_sim.engine.state import State, is_among


@inlined
def usable_ranks(rules: Setup, width: int, ranks: int) -> int:
    """The rank mask that a shape may lie in."""
    return choose(ranks == 1, -1, rules.usable_ranks[16 * min(width, WIDEST) + ranks])


@inlined
def combination(rules: Setup, cards: Cards) -> tuple[int, int]:
    """The width and the ranks of the combination that cards make; a width of 0 if none."""
    present = faces(cards)
    if not present & present - 1 and not has_repeats(cards):  # most plays are singles
        return int(present != 0), 1
    top_digit = highest_bit(present) & ~3
    ranks = (top_digit >> 2) - (lowest_bit(present) >> 2) + 1
    span = rank_span(top_digit, ranks)
    if has_repeats(cards):
        width = _even_width(cards, span)
    else:
        counts = count_each_rank(present)
        width = choose(counts == span * (counts >> top_digit), counts >> top_digit, 0)
    return choose(span & ~usable_ranks(rules, width, ranks) == 0, width, 0), ranks


@compiled
def _even_width(cards: Cards, span: int) -> int:
    width = len(only(cards, -1 << highest_bit(span)))
    even = ranks_with(cards, width) == span and len(cards) == width * bit_count(span)
    return width if even else 0


@inlined
def choppers_of(rules: Setup, cards: Cards, width: int, ranks: int, is_chop: bool) -> int:
    """A bit for each shape that the chop table lists against this play."""
    as_twos = rules.choppers[SHAPE_COUNT + width - 1]
    is_twos = lowest_bit(faces(cards)) >= FIRST_TWO
    by_shape = rules.choppers if is_chop else rules.led_choppers
    return by_shape[shape_number(width, ranks)] | choose(is_twos, as_twos, 0)


@inlined
def judge_play(state: State, seat: int, cards: Cards) -> int:
    """LEAD, BEAT or CHOP if the seat could play these cards were they its own, else a refusal."""
    width, ranks = combination(state.rules, cards)
    return judge_combination(state, seat, cards, width, ranks)


@inlined
def judge_combination(state: State, seat: int, cards: Cards, width: int, ranks: int) -> int:
    """As `judge_play`, given what `combination` makes of the cards."""
    rules = state.rules
    if not width:
        return codes.NO_COMBINATION
    if not state.pile_width:
        if state.must_include & ~faces(cards):
            return codes.MUST_INCLUDE_LOWEST
        return _judge_lead(state, seat, cards, width, ranks) if rules.has_limits else codes.LEAD

    shape = shape_number(width, ranks)
    higher = (shape == state.pile_shape) & (highest_bit(faces(cards)) > state.pile_top)
    locked_out = is_among(state.passed, seat)
    if state.pile_choppers >> shape & 1 or (state.chopped_seat != codes.NOBODY and higher):
        if locked_out and not rules.chops_after_pass >> shape & 1:
            return codes.LOCKED_OUT
        return codes.ENDS_ON_TWOS if ends_on_twos(state, seat, cards) else codes.CHOP
    if locked_out:
        return codes.LOCKED_OUT
    if not higher:
        return codes.TOO_LOW if shape == state.pile_shape else codes.WRONG_SHAPE
    return _judge_answer(state, seat, cards) if rules.has_limits else codes.BEAT


@inlined
def ends_on_twos(state: State, seat: int, cards: Cards) -> bool:
    """Whether the seat would go out on these cards, all 2s, where that is forbidden."""
    if not state.rules.twos_cannot_finish:
        return False
    return not faces(cards) & ~TWOS and cards == state.seats[seat].hand


@inlined
def locks_suit(rules: Setup, cards: Cards, width: int, ranks: int) -> bool:
    """Whether only a sequence of one suit can beat this play."""
    return rules.suited_lock and width == 1 and ranks > 1 and bit_count(suits_of(cards)) == 1


@compiled
def _judge_lead(state: State, seat: int, cards: Cards, width: int, ranks: int) -> int:
    if state.rules.follow_suit and mixes_suits(cards, width, ranks):
        return codes.MIXED_SUITS
    return codes.ENDS_ON_TWOS if ends_on_twos(state, seat, cards) else codes.LEAD


@compiled
def mixes_suits(cards: Cards, width: int, ranks: int) -> bool:
    """Whether `follow_suit` forbids this combination."""
    if width == 1:
        return bit_count(suits_of(cards)) > 1
    present = faces(cards)
    is_pair = width == 2 and ranks == 1 and lowest_bit(present) < FIRST_TWO
    return is_pair and present & BLACK != 0 and present & RED != 0


@compiled
def _judge_answer(state: State, seat: int, cards: Cards) -> int:
    if ends_on_twos(state, seat, cards):
        return codes.ENDS_ON_TWOS
    if not state.rules.follow_suit:
        is_locked = locks_suit(state.rules, state.pile, state.pile_width, state.pile_ranks)
        return codes.SUIT_IS_LOCKED if is_locked and bit_count(suits_of(cards)) > 1 else codes.BEAT
    if lowest_bit(faces(cards)) >= FIRST_TWO or suits_of(cards) == suits_of(state.pile):
        return codes.BEAT
    mixed = mixes_suits(cards, state.pile_width, state.pile_ranks)
    return codes.MIXED_SUITS if mixed else codes.WRONG_SUITS
