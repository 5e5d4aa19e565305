"""What opening a deal is worth, and each seat after the opener."""

import numpy as np
import polars as pl

from tienlen_sim.experiments.common.tables import history, table
from tienlen_sim.experiments.common.totals import Sums
from tienlen_sim.stats.estimate import Ratio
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


def opener_tables(tally: Sums) -> dict[str, pl.DataFrame]:
    deals = list(tally.by_key("opener_deals"))
    edges = ((deal, estimate(opener_edge(tally, deal), span=tally.points_span)) for deal in deals)
    wins = ((deal, estimate(opener_wins(tally, deal), share=True)) for deal in deals)
    return {"opener_edge": table(edges, deal=int), "opener_wins": table(wins, deal=int)}


def position_tables(tally: Sums) -> dict[str, pl.DataFrame]:
    players = tally.table.players
    shares, means = [], []
    for position in range(players):
        keys = range(position * players, (position + 1) * players)
        taken = np.array([tally.sum("position_place", key) for key in keys])
        deals = taken.sum(axis=0)
        for place, count in enumerate(taken, 1):
            shares.append((position, place, estimate(tally.ratio(count, deals), share=True)))
        place_sums = np.arange(1, players + 1) @ taken
        means.append((position, estimate(tally.ratio(place_sums, deals), span=players - 1)))
    return {
        "position_places": table(shares, position=int, place=int),
        "positions": table(means, position=int),
        "opener_convergence": table(
            history(tally, opener_edge(tally), tally.points_span), games=int
        ),
    }
