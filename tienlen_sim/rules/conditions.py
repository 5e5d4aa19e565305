"""What several settings need in order to be in force, and the rulings that several rest on."""

from tienlen_sim.rules.seated import Seated
from tienlen_sim.rules.setting import Condition
from tienlen_sim.rules.shapes import Shape


def always(table: Seated) -> bool:
    return True


def three_players(table: Seated) -> bool:
    return table.players > 2


def play_after_going_out(table: Seated) -> bool:
    plays_on = table.rules.deal_ends == "last_player" or table.rules.finish_on_twos == "last_place"
    return plays_on and three_players(table)


def chops_of_bombs(table: Seated) -> bool:
    return any(isinstance(target, Shape) for target in table.chop_table)


def priced_twos(table: Seated) -> bool:
    return table.rules.rotten_payments or (table.rules.chop_payments and bool(table.chop_table))


def priced_bombs(table: Seated) -> bool:
    rules = table.rules
    rot = rules.rotten_payments and rules.rotten_bombs
    return rot or (rules.chop_payments and bool(table.chop_table))


def priced_pairs(table: Seated) -> bool:
    return table.rules.pair_runs and priced_bombs(table)


def rots_to_the_next(table: Seated) -> bool:
    plays_on = table.rules.deal_ends == "last_player" and three_players(table)
    return table.rules.rotten_payments and plays_on


def bills(table: Seated) -> bool:
    """Whether a loser can owe the winner anything at the end of a played deal."""
    rules = table.rules
    to_winner = rules.frozen or rules.finish_on_twos != "allowed" or not rots_to_the_next(table)
    return bool(
        rules.scoring in ("cards_left", "pot")
        or (rules.frozen and rules.price_frozen)
        or (rules.rotten_payments and to_winner)
    )


RANKING_LOSERS: dict[str, Condition] = {
    "ranking losers by cards left": lambda table: (
        table.rules.deal_ends == "first_out" and len(set(table.place_points[1:])) > 1
    )
}
FACTORS_MULTIPLY: dict[str, Condition] = {
    "multiplying a bill's factors by each other, and leaving chops out of it": bills
}
ASSUMED: dict[str, Condition] = {"a chance that is assumed, and not measured": always}
