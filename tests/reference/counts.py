"""What a finished deal or game adds to a run's rows and totals, from the manual's definitions."""

from collections import Counter
from itertools import pairwise

from tests.reference.hands import bombs_in, rank_counts
from tests.reference.plays import TWO, is_pair_run, only_twos, rank, shape_name

FATES = ("chopped_with", "played", "broken", "held")
CHEATS = ("peek", "sneak", "pocket")


def chops_in(deal):
    """Each chop, as the play that was chopped and the play that chopped it."""
    for pile in deal.piles:
        plays = [turn for turn in pile if turn.cards]
        yield from (pair for pair in pairwise(plays) if pair[1].chop)


def bomb_kind(width, ranks):
    if len(ranks) == 1:
        return "4 of a kind" if width == 4 else "5+ of a kind"
    return f"{len(ranks)} pairs" if len(ranks) < 5 else "5+ pairs"


def bomb_fate(deal, seat, width, ranks):
    def uses_it(play):
        if len(ranks) == 1:
            return rank_counts(play)[ranks[0]] >= 4
        return is_pair_run(play) and set(map(rank, play)) <= set(ranks)

    uses = [
        turn for turn in deal.turns() if turn.seat == seat and turn.cards and uses_it(turn.cards)
    ]
    if uses:
        return "chopped_with" if any(turn.chop for turn in uses) else "played"
    left = rank_counts(deal.hands[seat])
    return "held" if all(left[each] >= width for each in ranks) else "broken"


def events_of(deal, seat, *kinds):
    return [event for event in deal.events if event["seat"] == seat and event["type"] in kinds]


def paid_and_received(deal, seat):
    payments = [event for event in deal.events if event["type"] == "payment"]
    return [sum(each["amount"] for each in payments if each[end] == seat) for end in ("seat", "to")]


def row_of(deal, seat):
    made = [(under, over) for under, over in chops_in(deal) if over.seat == seat]
    lost = [under.cards for under, _ in chops_in(deal) if under.seat == seat]
    plays = [turn.cards for turn in deal.turns() if turn.seat == seat]
    bombs = bombs_in(deal.dealt[seat], deal.rules)
    fates = [bomb_fate(deal, seat, *bomb) for bomb in bombs]
    cheats = events_of(deal, seat, *CHEATS)
    paid, received = paid_and_received(deal, seat)
    return {
        "place": deal.places[seat],
        "points": deal.points[seat],
        "cards_left": len(deal.hands[seat]),
        "position": (seat - deal.opener) % len(deal.seats),
        "chops": len(made),
        "chopped": len(lost),
        "chops_after_pass": sum(over.after_pass for _, over in made),
        "over_chops": sum(under.chop for under, _ in made),
        "twos_dealt": rank_counts(deal.dealt[seat])[TWO],
        "twos_played": sum(len(play) for play in plays if only_twos(play)),
        "twos_chopped": sum(len(play) for play in lost if only_twos(play)),
        "quads_dealt": sum(len(ranks) == 1 for _, ranks in bombs),
        "pair_runs_dealt": sum(len(ranks) > 1 for _, ranks in bombs),
        **{f"bombs_{fate}": fates.count(fate) for fate in FATES},
        "dragon": len(events_of(deal, seat, "dragon")),
        "instant_win": len(events_of(deal, seat, "instant_win")),
        "frozen": int(seat in deal.frozen),
        "stuck": int(seat in deal.stuck),
        "failed_to_block": int(seat == deal.failed_to_block),
        "payments": received - paid,
        "shots": len(events_of(deal, seat, "shot")),
        "courtesy_shots": len(events_of(deal, seat, "courtesy_shot")),
        "cheats": len(cheats),
        "cheats_caught": sum(cheat["caught"] for cheat in cheats),
    }


SUMMED_COLUMNS = (
    *("points", "cards_left", "chops", "chopped", "chops_after_pass", "over_chops"),
    *("twos_dealt", "twos_played", "twos_chopped", "dragon", "instant_win", "frozen"),
    *("shots", "courtesy_shots", "cheats", "cheats_caught", "stuck", "failed_to_block"),
)


def totals_of(game, seat, entrants):
    """A seat's share of the totals, by counter and key."""
    totals = Counter({("games", 0): 1, ("game_place", game.places()[seat] - 1): 1})
    for number, deal in enumerate(game.deals):
        for name, key, value in deal_totals(deal, number, seat):
            totals[name, key] += value
        if number and game.deals[number - 1].winner() == seat:
            totals["repeat_chances", 0] += 1
            totals["repeat_wins", 0] += deal.winner() == seat
        for other in deal.clockwise_after(seat):
            ours, theirs = (round(deal.points[each], 6) for each in (seat, other))
            totals["outscored", entrants[other]] += (ours > theirs) + (ours == theirs) / 2
    return totals


def deal_totals(deal, number, seat):
    row = row_of(deal, seat)
    paid, received = paid_and_received(deal, seat)
    yield from ((column, 0, row[column]) for column in SUMMED_COLUMNS)
    yield from [("deals", 0, 1), ("paid", 0, paid), ("received", 0, received)]
    yield "turns", 0, sum(turn.seat == seat for turn in deal.turns())
    yield "blunders", 0, len(events_of(deal, seat, "blunder"))
    yield "place", row["place"] - 1, 1
    yield "position_place", row["position"] * len(deal.seats) + row["place"] - 1, 1
    twos = min(row["twos_dealt"], 4)
    bombs = bool(row["quads_dealt"]) + 2 * bool(row["pair_runs_dealt"])
    yield from [("twos_deals", twos, 1), ("twos_points", twos, row["points"])]
    yield from [("bomb_deals", bombs, 1), ("bomb_points", bombs, row["points"])]
    if seat == deal.opener:
        yield from [("opener_deals", number, 1), ("opener_points", number, row["points"])]
        yield "opener_wins", number, row["place"] == 1
        yield "opener_places", number, row["place"]
    for bomb in bombs_in(deal.dealt[seat], deal.rules):
        yield "bomb_fate", (bomb_kind(*bomb), bomb_fate(deal, seat, *bomb)), 1
    for under, over in chops_in(deal):
        target = "2" * len(under.cards) if only_twos(under.cards) else shape_name(under.cards)
        yield "chop_made", (target, shape_name(over.cards)), over.seat == seat
        yield "chop_suffered", (target, shape_name(over.cards)), under.seat == seat
    for cheat in events_of(deal, seat, *CHEATS):
        yield "cheat_tried", cheat["type"], 1
        yield "cheat_caught", cheat["type"], cheat["caught"]
