"""The tables that `champion` has learned. This imports no compiler.

`master@2` searches otherwise beyond this range. To keep its games, add only new settings here.
"""

from itertools import pairwise

from tienlen_sim.rules import SETTINGS, Rules, Seated
from tienlen_sim.rules.shapes import Shape, Twos

MOST_SEATS, MOST_DECKS, FEWEST_CARDS = 8, 4, 3


def beyond_range(rules: Rules, players: int) -> str | None:
    """Why this table is outside what was learned; None if it is inside."""
    table = rules.for_table(players)
    steps = [later - earlier for earlier, later in pairwise(table.place_points)]
    if players > MOST_SEATS:
        return f"it knows tables of up to {MOST_SEATS} seats"
    if table.decks > MOST_DECKS:
        return f"it knows packs of up to {MOST_DECKS} decks"
    if table.hand_size < FEWEST_CARDS:
        return f"it knows hands of {FEWEST_CARDS} cards or more"
    if min(steps) < 0 < max(steps):
        return "it knows only points that fall, or rise, from first place to last"
    if rules.frozen and max(steps) > 0:
        # It was trained here, but expects everyone to hang back, and `greedy` can beat that.
        return "it plays badly where points rise toward last place and a seat can be frozen"
    if not _has_usual_chops(table):
        return "it knows only chops in which a bomb takes 2s or another bomb"
    if rules.blunder_chance and SETTINGS["blunder_chance"].in_force(table):
        return "it has not played among drinkers who miss their turns"
    return None


def _has_usual_chops(table: Seated) -> bool:
    def is_bomb(shape: Shape) -> bool:
        return shape.width > 1 and shape.width * shape.ranks >= 4

    return all(
        (isinstance(target, Twos) or is_bomb(target)) and all(map(is_bomb, choppers))
        for target, choppers in table.chop_table.items()
    )
