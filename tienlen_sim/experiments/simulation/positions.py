"""What opening a deal is worth, and each seat after the opener."""

from collections.abc import Iterator

import numpy as np

from tienlen_sim.experiments.common.tables import Maker, history, maker
from tienlen_sim.experiments.common.totals import Sums
from tienlen_sim.stats.estimate import Estimate, Floats, Ratio
from tienlen_sim.stats.intervals import estimate

CAPTIONS = {
    "opener_edge": "The opener's points above par, in each deal of a game (the first is 0).",
    "opener_wins": "How often the opener wins, in each deal of a game (the first is 0).",
    "opener_convergence": "The opener's edge as estimated after the first so many games.",
    "position_places": "Places by position: 0 opens the deal, 1 plays next, and so on.",
    "positions": "The mean place by position: 0 opens the deal, 1 plays next, and so on.",
}


def opener_edge(tally: Sums, deal: int | None = None) -> Ratio:
    """The opener's points above par, in one deal of the game or in all."""
    opened = tally.sum("opener_deals", deal)
    return tally.ratio(tally.sum("opener_points", deal) - tally.par * opened, opened, signed=True)


def opener_wins(tally: Sums, deal: int | None = None) -> Ratio:
    return tally.ratio(tally.sum("opener_wins", deal), tally.sum("opener_deals", deal))


def opener_makers(tally: Sums) -> dict[str, Maker]:
    return {
        "opener_edge": maker(_edges, tally, deal=int),
        "opener_wins": maker(_wins, tally, deal=int),
    }


def position_makers(tally: Sums) -> dict[str, Maker]:
    return {
        "position_places": maker(_place_shares, tally, position=int, place=int),
        "positions": maker(_mean_places, tally, position=int),
        "opener_convergence": maker(_convergence, tally, games=int),
    }


def _edges(tally: Sums) -> Iterator[tuple[int, Estimate]]:
    for deal in tally.by_key("opener_deals"):
        yield deal, estimate(opener_edge(tally, deal), span=tally.points_span)


def _wins(tally: Sums) -> Iterator[tuple[int, Estimate]]:
    for deal in tally.by_key("opener_deals"):
        yield deal, estimate(opener_wins(tally, deal), share=True)


def _convergence(tally: Sums) -> Iterator[tuple[int, Estimate]]:
    return history(tally, opener_edge(tally), tally.points_span)


def _place_shares(tally: Sums) -> Iterator[tuple[int, int, Estimate]]:
    for position, taken in enumerate(_places_taken(tally)):
        deals = taken.sum(axis=0)
        for place, count in enumerate(taken, 1):
            yield position, place, estimate(tally.ratio(count, deals), share=True)


def _mean_places(tally: Sums) -> Iterator[tuple[int, Estimate]]:
    players = tally.table.players
    for position, taken in enumerate(_places_taken(tally)):
        place_sums = np.arange(1, players + 1) @ taken
        yield position, estimate(tally.ratio(place_sums, taken.sum(axis=0)), span=players - 1)


def _places_taken(tally: Sums) -> Iterator[Floats]:
    """For each position, how often it took each place in each bucket."""
    players = tally.table.players
    for position in range(players):
        keys = range(position * players, (position + 1) * players)
        yield np.array([tally.sum("position_place", key) for key in keys])
