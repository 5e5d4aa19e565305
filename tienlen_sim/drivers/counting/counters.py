"""What a batch counts. Stored totals hold each counter's name and keys, so neither may change.

Every entrant has a stretch of cells. A constant here is a counter's first cell in that stretch,
and a key is an offset from there.
"""

import math
from itertools import product
from typing import NamedTuple

from tienlen_sim.rules import MAX_PLAYERS, Rules, has_payments
from tienlen_sim.rules.shapes import SHAPES, TARGETS, Shape, Twos

MAX_ENTRANTS = 64
BOMB_KINDS = ("4 of a kind", "5+ of a kind", "3 pairs", "4 pairs", "5+ pairs")
BOMB_FATES = ("chopped_with", "played", "broken", "held")
CHEATS = ("peek", "sneak", "pocket")
FAULTS = ("crash", "timeout", "illegal_move", "bad_reply")
SCORE_STEPS = 512  # of the histogram of game scores, on each side of zero
LOSS_BARS = 128
SAME_SCORE = 1e-6  # split points are fractions, and their sums differ in the last bits
_MOST_DEALS = 100
_PRICED = ("black_two", "red_two", "three_pairs", "quad", "four_pairs", "frozen", "instant_win")


class Counter(NamedTuple):
    name: str
    first_cell: int
    keys: int


_declared: list[Counter] = []


def _counter(name: str, keys: int = 1) -> int:
    first_cell = sum(counter.keys for counter in _declared)
    _declared.append(Counter(name, first_cell, keys))
    return first_cell


DEALS = _counter("deals")
GAMES = _counter("games")
POINTS = _counter("points")
TURNS = _counter("turns")
CARDS_LEFT = _counter("cards_left")
TWOS_DEALT = _counter("twos_dealt")
TWOS_PLAYED = _counter("twos_played")
TWOS_CHOPPED = _counter("twos_chopped")
CHOPS = _counter("chops")
CHOPPED = _counter("chopped")
CHOPS_AFTER_PASS = _counter("chops_after_pass")
OVER_CHOPS = _counter("over_chops")
DRAGON = _counter("dragon")
INSTANT_WIN = _counter("instant_win")
FROZEN = _counter("frozen")
STUCK = _counter("stuck")
FAILED_TO_BLOCK = _counter("failed_to_block")
PAID = _counter("paid")
RECEIVED = _counter("received")
SHOTS = _counter("shots")
COURTESY_SHOTS = _counter("courtesy_shots")
CHEATS_TRIED = _counter("cheats")
CHEATS_CAUGHT = _counter("cheats_caught")
BLUNDERS = _counter("blunders")
REPEAT_CHANCES = _counter("repeat_chances")  # deals that follow one it won
REPEAT_WINS = _counter("repeat_wins")
PLAY_DIGEST = _counter("play_digest")  # equal when two variants played the same cards

TWOS_DEALS = _counter("twos_deals", 5)  # by 2s dealt; 4 means four or more
TWOS_POINTS = _counter("twos_points", 5)
BOMB_DEALS = _counter("bomb_deals", 4)  # dealt no bomb, one of a kind, one of pairs, or both
BOMB_POINTS = _counter("bomb_points", 4)
BOMB_FATE = _counter("bomb_fate", len(BOMB_KINDS) * len(BOMB_FATES))
CHEAT_TRIED = _counter("cheat_tried", len(CHEATS))
CHEAT_CAUGHT = _counter("cheat_caught", len(CHEATS))
FAULT = _counter("faults", len(FAULTS))
PLACE = _counter("place", MAX_PLAYERS)  # by place - 1
GAME_PLACE = _counter("game_place", MAX_PLAYERS)
# By the other entrant; equal points count a half. Release 1.0.0 stored "ahead_of", by place.
OUTSCORED = _counter("outscored", MAX_ENTRANTS)
OPENER_DEALS = _counter("opener_deals", _MOST_DEALS)  # by deal
OPENER_POINTS = _counter("opener_points", _MOST_DEALS)
OPENER_WINS = _counter("opener_wins", _MOST_DEALS)
OPENER_PLACES = _counter("opener_places", _MOST_DEALS)
POSITION_PLACE = _counter("position_place", MAX_PLAYERS**2)  # position * players + place - 1
GAME_SCORE = _counter("game_score", 2 * SCORE_STEPS + 1)  # see `score_of`
CHOP_MADE = _counter("chop_made", len(TARGETS) * len(SHAPES))  # see `chop_of`
CHOP_SUFFERED = _counter("chop_suffered", len(TARGETS) * len(SHAPES))

# These are counted only for a plan that names one of them. See extra_counters.py.
_ALWAYS = len(_declared)
CHOICES = _counter("choices")  # turns with two or more legal moves
COULD_BEAT = _counter("could_beat")  # turns with a legal answer to the pile
FREE_PASSES = _counter("free_passes")  # on such turns
EARLY_TWOS = _counter("early_twos")  # played from more than half of the dealt hand
OPENER_OUTSCORED = _counter("opener_outscored")  # other seats; a tie counts a half
GAME_WINS = _counter("game_wins")  # shared among those that tie
SCORE_SQUARES = _counter("score_squares")  # of game scores
COMEBACK_CHANCES = _counter("comeback_chances")  # being last at half-way, shared likewise
COMEBACKS = _counter("comebacks")
LOSS_GAMES = _counter("loss_games", LOSS_BARS)  # games that ended below the table's mean, by size
LOSS_POINTS = _counter("loss_points", LOSS_BARS)
WATCHED = frozenset(counter.name for counter in _declared[_ALWAYS:])

COUNTERS = tuple(_declared)
CELLS = sum(counter.keys for counter in COUNTERS)


def _keyed_chops() -> list[tuple[Shape | Twos, Shape]]:
    """Those of release 1.0.0 come first, so that their stored keys still hold."""
    first = SHAPES[: SHAPES.index(Shape(3, 3))]
    targets = [target for target in TARGETS if isinstance(target, Twos) or target in first]
    return list(dict.fromkeys([*product(targets, first), *product(TARGETS, SHAPES)]))


_CHOPS = _keyed_chops()
_KEYS = {chop: key for key, chop in enumerate(_CHOPS)}
CHOP_KEYS = [_KEYS[chop] for chop in product(TARGETS, SHAPES)]


def chop_of(key: int) -> tuple[Shape | Twos, Shape]:
    """What was chopped, and with what."""
    return _CHOPS[key]


def score_step(rules: Rules, players: int) -> float:
    """The width of a bar of game scores: half a point, doubled until a large score fits.

    Stored totals do not record it, so it may never change.
    """
    seated = rules.for_table(players)
    from_each_opponent = float(seated.hand_size if rules.scoring == "cards_left" else 0)
    if has_payments(rules):
        from_each_opponent += 2 * max(getattr(rules, f"price_{name}") for name in _PRICED)
    large_deal = max(map(abs, seated.place_points)) + (players - 1) * from_each_opponent
    needed = max(large_deal * rules.deals_per_game / SCORE_STEPS, 0.5)
    return 2.0 ** math.ceil(math.log2(needed))


def score_of(key: int, rules: Rules, players: int) -> float:
    """The middle of a bar of game scores. The outermost two bars take all that lies beyond."""
    return (key - SCORE_STEPS) * score_step(rules, players)
