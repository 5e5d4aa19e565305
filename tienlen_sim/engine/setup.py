"""A rule set at a table of some size, as the numbers that compiled code reads."""

from typing import ClassVar

from tienlen_sim.engine.cardset import EACH_RANK, TWOS, Cards, cards_of
from tienlen_sim.engine.native.linking import ALL_WORDS
from tienlen_sim.engine.native.structs import Array, Byte, Struct, inline
from tienlen_sim.rules import INSTANT_WINS, MAX_PLAYERS, Rules, adjusts_bills
from tienlen_sim.rules.shapes import SHAPES, TARGETS, Shape

DECK_ROOM = 680  # thirteen decks, and the shuffle's last step beyond them
(
    DRAGON,
    FOUR_TWOS,
    SIX_PAIRS,
    FIVE_PAIR_RUN,
    ONE_COLOUR,
    FOUR_THREES,
    THREE_TRIPLE_RUN,
    THREE_TRIPLES,
    FOUR_TRIPLES,
    EVERY_RANK,
) = range(len(INSTANT_WINS))
WIDEST = 5  # in `usable_ranks`, this width stands for all wider ones
ALL_SHAPES = (1 << len(SHAPES)) - 1

_AFTER_PASS = {"any": ALL_SHAPES, "four_pairs": 1 << SHAPES.index(Shape(2, 4)), "never": 0}


class Setup(Struct):
    """Fields without a comment are the settings of the same name."""

    may_be_constant: ClassVar[bool] = True

    players: int
    cards_each: int  # as dealt, which may be fewer than `hand_size`
    deals_per_game: int
    deck: Array[Byte] = inline(DECK_ROOM)
    deck_size: int
    all_cards: Cards
    run_ranks: Array[int] = inline(WIDEST + 1)  # by width: the rank mask that a run may use
    usable_ranks: Array[int] = inline(16 * (WIDEST + 1))  # the same, by 16 * width + ranks
    shapes: int  # a bit for each shape that is a combination
    pair_ranks: int  # where pairs count as being in a row, even without `pair_runs`
    choppers: Array[int] = inline(len(TARGETS))  # by target: a bit for each shape that chops it
    led_choppers: Array[int] = inline(len(SHAPES))  # the same, for a play that was no chop
    bombs: int  # a bit for each shape that chops anything
    chops_after_pass: int  # a bit for each shape that a seat may chop with after passing
    instant_wins: int  # a bit for each of INSTANT_WINS
    place_points: Array[float] = inline(MAX_PLAYERS)
    pays_cards_left: bool
    pays_pot: bool
    adjusts_bills: bool
    has_limits: bool  # whether suits, or going out on 2s, can bar a play that is high enough
    twos_cannot_finish: bool
    shortest_sequence: int
    triple_runs: bool
    quad_runs: bool
    suited_lock: bool
    chop_led_bombs: bool
    instant_win_scores: bool
    rotten_bombs: bool
    must_block: bool
    bill_cap: float
    frozen_factor: int
    three_spades_win_factor: int
    three_spades_loss_factor: int
    twos_in_sequences: bool
    pair_runs: bool
    twos_in_pair_runs: bool
    follow_suit: bool
    pass_locks_out: bool
    opening_includes_lowest: bool
    winner_leads: bool
    going_out_clears: bool
    ends_at_first_out: bool
    twos_finish_last: bool
    chop_payments: bool
    rotten_payments: bool
    frozen: bool
    cheating: bool
    shots: bool
    price_black_two: float
    price_red_two: float
    price_three_pairs: float
    price_quad: float
    price_four_pairs: float
    price_frozen: float
    price_instant_win: float
    catch_chance: float
    courtesy_chance: float
    blunder_chance: float

    @property
    def words(self) -> int:
        """The words of `Cards` that code for this table is built for. Few forms, few compiles."""
        decks = -(-self.deck_size // 52)
        return 1 if decks == 1 else 2 if decks <= 3 else ALL_WORDS


def set_up(rules: Rules, players: int) -> Setup:
    seated = rules.for_table(players)
    setup = Setup.zeros()
    for name, field in Setup.fields.items():
        if field.hint in (bool, int, float) and isinstance(getattr(rules, name, None), int | float):
            setattr(setup, name, getattr(rules, name))
    setup.players, setup.cards_each = players, seated.hand_size

    deck = [*range(52), *list(range(1, 52)) * (seated.decks - 1)]  # only one 3♠
    setup.deck_size, setup.all_cards = len(deck), cards_of(deck)
    for index, card in enumerate(deck):
        setup.deck[index] = Byte(card)

    setup.run_ranks[1] = EACH_RANK if rules.twos_in_sequences else EACH_RANK & ~TWOS
    setup.pair_ranks = EACH_RANK if rules.twos_in_pair_runs else EACH_RANK & ~TWOS
    setup.run_ranks[2] = setup.pair_ranks if rules.pair_runs else 0
    setup.run_ranks[3] = EACH_RANK & ~TWOS if rules.triple_runs else 0
    setup.run_ranks[4] = EACH_RANK & ~TWOS if rules.quad_runs else 0
    for number, (width, ranks) in enumerate(SHAPES):
        is_too_short = width == 1 and ranks < rules.shortest_sequence
        usable = -1 if ranks == 1 else 0 if is_too_short else setup.run_ranks[width]
        setup.usable_ranks[16 * min(width, WIDEST) + ranks] = usable
        setup.shapes |= bool(usable) << number
    for target, shapes in seated.chop_table.items():
        choppers = sum(1 << SHAPES.index(shape) for shape in shapes)
        setup.choppers[TARGETS.index(target)] = choppers
        setup.bombs |= choppers
        if rules.chop_led_bombs and isinstance(target, Shape):
            setup.led_choppers[SHAPES.index(target)] = choppers
    setup.chops_after_pass = _AFTER_PASS[rules.chop_after_pass]

    setup.instant_wins = sum(1 << INSTANT_WINS.index(name) for name in set(rules.instant_wins))
    for place, points in enumerate(seated.place_points):
        setup.place_points[place] = points
    setup.pays_cards_left = rules.scoring == "cards_left"
    setup.winner_leads = rules.later_leader == "winner"
    setup.going_out_clears = rules.after_going_out == "clear"
    setup.ends_at_first_out = rules.deal_ends == "first_out"
    setup.twos_finish_last = rules.finish_on_twos == "last_place"
    setup.twos_cannot_finish = rules.finish_on_twos == "forbidden"
    setup.has_limits = rules.follow_suit or rules.suited_lock or setup.twos_cannot_finish
    setup.pays_pot, setup.adjusts_bills = rules.scoring == "pot", adjusts_bills(rules)
    return setup
