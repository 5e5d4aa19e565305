"""Finding plays in a hand: the cheapest that will do, or all of them."""

from tienlen_sim.engine import codes
from tienlen_sim.engine.cardset import (
    EACH_RANK,
    NO_CARDS,
    TWOS,
    Cards,
    faces,
    from_the_deck,
    lowest_of_each,
    only,
    rank_span,
    ranks_in_runs,
    ranks_with,
    run_ends,
    single,
    suits_of,
)
from tienlen_sim.engine.legality import ends_on_twos, judge_play, locks_suit, usable_ranks
from tienlen_sim.engine.move import (
    FIRST_PAIR_RUN,
    FIRST_QUAD_RUN,
    FIRST_SEQUENCE,
    FIRST_TRIPLE_RUN,
    SHAPE_COUNT,
    Move,
    play_of,
    width_and_ranks,
)
from tienlen_sim.engine.native.functions import compiled, inlined
from tienlen_sim.engine.native.machine import highest_bit, lowest_bit
from tienlen_sim.engine.native.structs import Array
from tienlen_sim.engine.setup import ALL_SHAPES, Setup
from tienlen_sim.engine.state import State, is_among

MOST_PLAYS = 8192  # no 17 cards make half as many
# The shapes that are made neither of four or more of a kind nor of pairs in a row.
_UNUSUAL_BOMBS = 0b111 | (1 << FIRST_PAIR_RUN) - (1 << FIRST_SEQUENCE)


@inlined
def top_ranks(rules: Setup, hand: Cards, width: int, ranks: int) -> int:
    """The rank mask of ranks on which a play of this shape from the hand can end."""
    return run_ends(ranks_with(hand, width) & usable_ranks(rules, width, ranks), ranks)


@inlined
def top_ranks_above(rules: Setup, hand: Cards, width: int, ranks: int, top: int) -> int:
    """As `top_ranks`, for the plays that beat the card `top`."""
    above = faces(hand) & -1 << top + 1
    return top_ranks(rules, hand, width, ranks) & -1 << (lowest_bit(above | 1 << 52) & ~3)


@inlined
def cheapest_above(rules: Setup, hand: Cards, width: int, ranks: int, top: int) -> Cards:
    """The play of this shape with the lowest top card above `top`, filled with the lowest cards."""
    above = faces(hand) & -1 << top + 1
    if width * ranks == 1:
        return Cards(above & -above, 0, 0, 0)
    ends = top_ranks_above(rules, hand, width, ranks, top)
    if not ends:
        return NO_CARDS
    play = lowest_of_each(hand, rank_span(lowest_bit(ends), ranks), width)
    if not faces(play) & above:  # it ends in the same rank as `top`, in too low a suit
        play = play - single(highest_bit(faces(play))) + single(lowest_bit(above))
    return from_the_deck(play)


@inlined
def cheapest_answer(state: State, seat: int, top: int) -> Cards:
    """The cheapest legal play of the pile's shape above `top`, else the cheapest chop, if any."""
    play = NO_CARDS
    if not is_among(state.passed, seat):
        hand = state.seats[seat].hand
        if state.rules.has_limits:
            play = from_the_deck(_cheapest_within_limits(state, seat, top))
        else:
            play = cheapest_above(state.rules, hand, state.pile_width, state.pile_ranks, top)
    if can_be_chopped(state) and not play and may_hold_bomb(state, seat):
        return from_the_deck(cheapest_chop(state, seat, top))
    return play


@inlined
def can_be_chopped(state: State) -> bool:
    return (state.pile_choppers != 0) | (state.chopped_seat != codes.NOBODY)


@inlined
def may_hold_bomb(state: State, seat: int) -> bool:
    """A quick test that rules most hands out."""
    hand = state.seats[seat].hand
    usual = ranks_with(hand, 4) | ranks_in_runs(ranks_with(hand, 2))
    return usual | state.rules.bombs & _UNUSUAL_BOMBS != 0


@compiled
def _cheapest_within_limits(state: State, seat: int, top: int) -> Cards:
    if state.chopped_seat != codes.NOBODY:  # only chops follow, and they ignore suits
        return NO_CARDS
    rules, hand, width, ranks = (
        state.rules,
        state.seats[seat].hand,
        state.pile_width,
        state.pile_ranks,
    )
    if rules.follow_suit:
        play = _cheapest_in_suit(state, seat, top)
    elif locks_suit(rules, state.pile, width, ranks):
        play = cheapest_of_one_suit(rules, hand, ranks, top)
    else:
        play = cheapest_above(rules, hand, width, ranks, top)
    return NO_CARDS if ends_on_twos(state, seat, play) else play


@compiled
def cheapest_of_one_suit(rules: Setup, hand: Cards, ranks: int, top: int) -> Cards:
    """The lowest sequence above `top` that is all of one suit, whichever."""
    best = NO_CARDS
    for suit in range(4):
        play = cheapest_above(rules, only(hand, EACH_RANK << suit), 1, ranks, top)
        if play and (not best or faces(play) < faces(best)):
            best = play
    return best


@compiled
def _cheapest_in_suit(state: State, seat: int, top: int) -> Cards:
    width, ranks = state.pile_width, state.pile_ranks
    usable = suits_of(state.pile) * EACH_RANK | (TWOS if ranks == 1 else 0)
    hand = only(state.seats[seat].hand, usable)
    if state.pile_shape < FIRST_PAIR_RUN:
        return cheapest_above(state.rules, hand, width, ranks, top)
    # The cheapest run of pairs may lack one of the pile's suits.
    ends = top_ranks(state.rules, hand, width, ranks)
    while ends:
        span = rank_span(lowest_bit(ends), ranks)
        play = lowest_of_each(hand, span, width)
        while play:
            if highest_bit(faces(play)) > top and _is_allowed(state, seat, play):
                return play
            play = _next_play(hand, play, span, width)
        ends &= ends - 1
    return NO_CARDS


@compiled
def cheapest_chop(state: State, seat: int, top: int) -> Cards:
    """A higher bomb of a chop's own shape, or else the weakest bomb that the table lists."""
    rules, hand = state.rules, state.seats[seat].hand
    allowed = rules.chops_after_pass if is_among(state.passed, seat) else ALL_SHAPES
    if ends_on_twos(state, seat, hand):
        allowed &= ~(1 << len(hand) - 1)
    if state.chopped_seat != codes.NOBODY and allowed >> state.pile_shape & 1:
        play = cheapest_above(rules, hand, state.pile_width, state.pile_ranks, top)
        if play:
            return play
    shapes, best, best_strength = state.pile_choppers & allowed, NO_CARDS, 64
    while shapes:
        width, ranks = width_and_ranks(lowest_bit(shapes))
        shapes &= shapes - 1
        # 3 pairs < 4 of a kind < 4 pairs < 5 of a kind
        strength = 2 * width - 1 if ranks == 1 else width * ranks
        if top_ranks(rules, hand, width, ranks) and strength < best_strength:
            best, best_strength = cheapest_above(rules, hand, width, ranks, -1), strength
    return best


@inlined
def _next_play(hand: Cards, play: Cards, span: int, width: int) -> Cards:
    """The next choice of suits for the same ranks, counting like an odometer; or no cards.

    The lowest card that can move up a suit does, and all below it go back to their lowest.
    """
    taken = faces(play)
    # Each card taken marks the higher suits of its rank.
    higher = taken << 1 & 14 * EACH_RANK | taken << 2 & 12 * EACH_RANK | taken << 3 & 8 * EACH_RANK
    spare = faces(hand - play) & higher
    if not spare:
        return NO_CARDS
    card = lowest_bit(spare)
    rank = 1 << (card & ~3)
    lower_in_rank = len(only(play, (1 << card) - rank))
    kept = only(play, -1 << card) + single(card) + lowest_of_each(hand, rank, lower_in_rank - 1)
    return from_the_deck(kept + lowest_of_each(hand, span & rank - 1, width))


@inlined
def _end_of_family(shape: int) -> int:
    if shape < FIRST_SEQUENCE:
        return FIRST_SEQUENCE
    if shape < FIRST_TRIPLE_RUN:
        return FIRST_PAIR_RUN if shape < FIRST_PAIR_RUN else FIRST_TRIPLE_RUN
    return FIRST_QUAD_RUN if shape < FIRST_QUAD_RUN else SHAPE_COUNT


@compiled
def list_legal_plays(state: State, seat: int, every_suit: bool, plays: Array[Move]) -> int:
    """Write and count the legal plays: by shape, then from low to high, as stored seeds need.

    Without `every_suit`, only the first of each shape and top rank.
    """
    hand, count = state.seats[seat].hand, 0
    shapes = state.pile_choppers | 1 << state.pile_shape if state.pile_width else ALL_SHAPES
    shapes &= state.rules.shapes
    # Usually every play of the right shape that is high enough is legal, and needs no judging.
    is_plain = not (state.rules.has_limits | is_among(state.passed, seat) | state.must_include)
    while shapes:
        shape = lowest_bit(shapes)
        must_beat = state.pile_width and not state.pile_choppers >> shape & 1
        above = -1 << state.pile_top + 1 if must_beat else -1
        if shape == 0 and is_plain and every_suit:
            singles = faces(hand) & above
            while singles:
                plays[count] = play_of(Cards(singles & -singles, 0, 0, 0))
                count += 1
                singles &= singles - 1
            shapes ^= 1
            continue
        width, ranks = width_and_ranks(shape)
        ends = top_ranks(state.rules, hand, width, ranks)
        # A hand without one shape has no larger one of that family.
        shapes &= -1 << (shape + 1 if ends else _end_of_family(shape))
        ends &= -1 << (lowest_bit(above) & ~3)
        while ends:
            span = rank_span(lowest_bit(ends), ranks)
            ends &= ends - 1
            play = lowest_of_each(hand, span, width)
            while play:
                if faces(play) & above and (is_plain or _is_allowed(state, seat, play)):
                    plays[count] = play_of(play)
                    count += 1
                    if not every_suit:
                        break
                play = _next_play(hand, play, span, width)
    return count


@compiled
def _is_allowed(state: State, seat: int, play: Cards) -> bool:
    return judge_play(state, seat, play) >= 0
