"""Starting a game and a deal: the shuffle, the opener and instant wins."""

from tienlen_sim.cards import TWO
from tienlen_sim.engine import chance, codes, setup
from tienlen_sim.engine.cardset import (
    BLACK,
    EACH_RANK,
    NO_CARDS,
    RED,
    TWOS,
    Cards,
    faces,
    ranks_with,
    run_ends,
    single,
)
from tienlen_sim.engine.cheats import empty_pockets
from tienlen_sim.engine.native.functions import compiled, entry, inlined, primitive
from tienlen_sim.engine.native.machine import bit_count, lower_copy, lowest_bit
from tienlen_sim.engine.native.structs import Array, Byte
from tienlen_sim.engine.places import win_instantly
from tienlen_sim.engine.state import State, note
from tienlen_sim.rules import MAX_PLAYERS

_THREE_TO_ACE = EACH_RANK & ~TWOS
# Labels of streams. A seat's label is made from its number and its entrant, and is never negative.
_SHUFFLES, _GAMES, _LUCK, _OPENER = -1, -2, -3, -4


@entry
def start_game(state: State, seed: int, block: int, seating: int) -> None:
    """Begin a game. The caller sets each seat's entrant."""
    block_key = chance.branch(seed, block)
    state.shuffle_key = chance.branch(block_key, _SHUFFLES)
    state.game_key = chance.branch(chance.branch(block_key, _GAMES), seating)
    state.deal, state.winner, state.turn = -1, codes.NOBODY, codes.NOBODY
    state.glass, state.unsteady = 0, 0
    for index in range(state.rules.players):
        seat = state.seats[index]
        seat.score, seat.drunk, seat.pocket, seat.came_last = 0.0, 0, codes.NO_CARD, False


@primitive(lower_copy)
def _copy_deck(target: Array[Byte], source: Array[Byte], count: int) -> None:
    target.copy_bytes(source, count)


@inlined
def _swap_into(deck: Array[Byte], position: int, size: int, bits: int) -> None:
    drawn = position + chance.below(bits, size - position)
    deck[position], deck[drawn] = deck[drawn], deck[position]


@inlined
def shuffle(deck: Array[Byte], size: int, needed: int, stream: int) -> None:
    """Fisher and Yates's shuffle, as far as is needed, with two draws from each random number."""
    position = 0
    while position < needed:
        stream = chance.advance(stream)
        bits = chance.scramble(stream)
        _swap_into(deck, position, size, bits)
        _swap_into(deck, position + 1, size, bits << 32)
        position += 2


@entry
def start_deal(state: State) -> None:
    """Shuffle, deal one card at a time round the table, and open the game's next deal."""
    rules, deck = state.rules, state.deck
    players, dealt = rules.players, rules.players * rules.cards_each
    _copy_deck(deck, rules.deck, rules.deck_size)
    shuffle(deck, rules.deck_size, dealt, chance.branch(state.shuffle_key, state.deal + 1))
    for seat in range(players):
        hand, position = NO_CARDS, seat
        if rules.deck_size == 52:
            bits = 0
            while position < dealt:
                bits |= 1 << deck[position]
                position += players
            hand = Cards(bits, 0, 0, 0)
        while position < dealt:
            hand += single(deck[position])
            position += players
        state.seats[seat].hand = hand
    open_deal(state)


@entry
def open_deal(state: State) -> None:
    """Open the game's next deal with the hands that the seats hold."""
    rules = state.rules
    clear_deal(state)
    if rules.cheating:
        empty_pockets(state)
    for index in range(rules.players):
        seat = state.seats[index]
        seat.dealt = seat.hand
        if _is_dragon(seat.hand):
            note(state, codes.DRAGON_DEALT, index)
    state.opener, state.lowest_dealt = state.winner, codes.NO_CARD
    if state.winner == codes.NOBODY or not rules.winner_leads:
        _find_lowest_card(state)
        if rules.opening_includes_lowest:
            state.must_include = 1 << state.lowest_dealt
    state.turn = state.opener
    if rules.instant_wins:
        _look_for_instant_win(state)


@entry
def clear_deal(state: State) -> None:
    """Move on to the next deal, with nothing played and nobody placed."""
    players = state.rules.players
    state.deal += 1
    deal_key = chance.branch(state.game_key, state.deal)
    state.luck = chance.branch(deal_key, _LUCK)
    for index in range(players):
        seat = state.seats[index]
        seat.hidden, seat.place, seat.points, seat.turns, seat.twos_played = NO_CARDS, 0, 0.0, 0, 0
        seat.cheats_used, seat.peeked_seat = 0, codes.NOBODY
        seat.stream = chance.branch(deal_key, seat.entrant * MAX_PLAYERS + index)
    state.last_winner = state.winner
    state.turn_count, state.event_count, state.played, state.digest = 0, 0, NO_CARDS, 0
    state.still_in, state.passed, state.waiting = (1 << players) - 1, 0, 0
    state.best_free_place, state.worst_free_place = 1, players
    state.pile, state.pile_width, state.pile_choppers, state.must_include = NO_CARDS, 0, 0, 0
    state.chopped_seat, state.chop_debt = codes.NOBODY, 0.0
    state.frozen, state.stuck, state.forfeited = 0, 0, 0
    state.won_on_three_spades, state.failed_to_block = False, codes.NOBODY


@compiled
def _find_lowest_card(state: State) -> None:
    dealt, holders = 0, 0
    for seat in range(state.rules.players):
        dealt |= faces(state.seats[seat].hand)
    state.lowest_dealt = lowest_bit(dealt)
    for seat in range(state.rules.players):
        holders |= (faces(state.seats[seat].hand) >> state.lowest_dealt & 1) << seat
    draw = chance.branch(chance.branch(state.shuffle_key, _OPENER), state.deal)
    for _ in range(chance.below(draw, bit_count(holders))):
        holders &= holders - 1
    state.opener = lowest_bit(holders)


@inlined
def _is_dragon(hand: Cards) -> bool:
    return ranks_with(hand, 1) & _THREE_TO_ACE == _THREE_TO_ACE


@compiled
def instant_wins_in(hand: Cards, lowest_card_opens: bool) -> int:
    """A bit for each of `INSTANT_WINS` that the hand holds."""
    pairs, width, triples = 0, 2, bit_count(ranks_with(hand, 3))
    while ranks_with(hand, width):
        pairs += bit_count(ranks_with(hand, width))
        width += 2
    return (
        _is_dragon(hand) << setup.DRAGON
        | (hand.count(TWO) >= 4) << setup.FOUR_TWOS
        | (pairs >= 6) << setup.SIX_PAIRS
        | (run_ends(ranks_with(hand, 2) & _THREE_TO_ACE, 5) != 0) << setup.FIVE_PAIR_RUN
        | (faces(hand) & BLACK == 0 or faces(hand) & RED == 0) << setup.ONE_COLOUR
        | (lowest_card_opens and hand.count(0) >= 4) << setup.FOUR_THREES
        | (run_ends(ranks_with(hand, 3) & _THREE_TO_ACE, 3) != 0) << setup.THREE_TRIPLE_RUN
        | (triples >= 3) << setup.THREE_TRIPLES
        | (triples >= 4) << setup.FOUR_TRIPLES
        | (ranks_with(hand, 1) == EACH_RANK) << setup.EVERY_RANK
    )


@compiled
def _look_for_instant_win(state: State) -> None:
    for step in range(state.rules.players):
        seat = (state.opener + step) % state.rules.players
        held = instant_wins_in(state.seats[seat].hand, state.lowest_dealt != codes.NO_CARD)
        wins = held & state.rules.instant_wins
        if wins:
            win_instantly(state, seat, lowest_bit(wins))
            return
