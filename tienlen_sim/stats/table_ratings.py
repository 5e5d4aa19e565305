"""Ratings of people, who choose their own tables and evenings."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import expit

from tienlen_sim.stats.estimate import MIN_BLOCKS, Estimate, Floats
from tienlen_sim.stats.intervals import tidy
from tienlen_sim.stats.quantiles import students_t
from tienlen_sim.stats.ratings import fit

Ints = NDArray[np.int64]

EVENINGS_FOR_AN_INTERVAL = 4
REGULAR_EVENINGS, REGULAR_GAMES = MIN_BLOCKS, 20
PRIOR_GAMES = 4  # each player starts with so many even games, against all the others
_FOUR_IN_FIVE = 0.84  # a normal variable stays below this so often
_HOPELESS = 1000  # times the length of the sheet


class Sittings(NamedTuple):
    """An entry for each player in each game, with a game's entries together."""

    game: Ints
    evening: Ints
    player: Ints
    score: Floats  # more is better


def groups_of(seats: Sittings) -> Ints:
    """A number for each player, the same for those who met, even through others."""
    beside, players = seats.game[1:] == seats.game[:-1], seats.player.max() + 1
    links = seats.player[1:][beside], seats.player[:-1][beside]
    met = coo_array((np.ones(beside.sum()), links), shape=(players, players))
    return np.asarray(connected_components(met, directed=False)[1])


class TableRatings:
    """The ratings of one group, numbered from 0. Those of its regulars have a mean of 0.

    `Ratings` resamples buckets that all hold every side. Here a player misses most evenings, so
    the errors come from how far each evening pulls the fit: the sandwich estimator.
    """

    def __init__(self, seats: Sittings) -> None:
        count = int(seats.player.max()) + 1
        shape = int(seats.evening.max()) + 1, count
        played = coo_array((np.ones(len(seats.game)), (seats.evening, seats.player)), shape).tocsr()
        self.games: Floats = played.sum(axis=0)
        self.evenings: Ints = (played > 0).sum(axis=0)
        self.regular = _regulars(self.evenings, self.games)
        # One long evening among short ones says less than as many equal evenings.
        self._freedom = np.maximum(self.games**2 / played.power(2).sum(axis=0) - 1, 1)
        self._freedom[self.evenings < EVENINGS_FOR_AN_INTERVAL] = 0

        ahead, prior = np.zeros((count, count)), PRIOR_GAMES / 2 / (count - 1)
        for a, b, _, won, lost in _meetings(seats):
            np.add.at(ahead, (a, b), won)
            np.add.at(ahead, (b, a), lost)
        strengths = fit(ahead, prior)
        chance = expit(strengths[:, None] - strengths)

        pulls = coo_array(shape).tocsr()
        for a, b, evening, won, lost in _meetings(seats):
            surprise = won - (won + lost) * chance[a, b]
            pulls += coo_array((surprise, (evening, a)), shape)
            pulls -= coo_array((surprise, (evening, b)), shape)
        from_prior = _laplacian(2 * prior * chance * chance.T)
        firmness = _laplacian((ahead + ahead.T) * chance * chance.T) + from_prior
        # Ratings may all shift together, so a constant makes this invertible and changes no gap.
        centre = np.eye(count) - self.regular / self.regular.sum()
        response = centre @ np.linalg.inv(firmness + 1 / count)
        self.strengths: Floats = centre @ strengths
        self._luck = response @ (pulls.T @ pulls).toarray() @ response.T
        # What rests on the prior is doubtful too, such as the gap of two tables that seldom mix.
        self._doubt = self._luck + response @ from_prior @ response.T

    def rating(self, player: int) -> Estimate:
        return self._estimate(self.strengths[player], self._doubt[player, player], [player])

    def gap(self, a: int, b: int) -> Estimate:
        variance = self._doubt[a, a] + self._doubt[b, b] - 2 * self._doubt[a, b]
        return self._estimate(self.strengths[a] - self.strengths[b], variance, [a, b])

    def share_of_luck(self) -> float | None:
        """Of the variance of the regulars' ratings, the share that equal players would show."""
        if not (freedom := self._freedom[self.regular]).all():
            return None
        luck = float(self._luck.diagonal()[self.regular] @ (1 + 1 / freedom))
        spread = tidy(float(np.square(self.strengths[self.regular]).sum()))
        return min(luck / spread, 1.0) if spread else 1.0

    def _estimate(self, mean: float, variance: float, of: list[int]) -> Estimate:
        mean = tidy(float(mean))
        if not (freedom := min(map(self._freedom.item, of))):
            return Estimate(mean)
        error = float(variance * (1 + 1 / freedom)) ** 0.5
        half = students_t(freedom) * error
        return Estimate(mean, mean - half, mean + half, error, freedom)


def growth_to_tell(gap: Estimate, alpha: float) -> float | None:
    """How many times longer a sheet must be to show this gap, four times in five."""
    if not gap.mean or gap.error is None:
        return None
    for growth in np.geomspace(1, _HOPELESS, 400).tolist():
        needed = students_t((gap.freedom + 1) * growth - 1, alpha) + _FOUR_IN_FIVE
        if abs(gap.mean) * growth**0.5 >= needed * gap.error:
            return float(growth)
    return None


def _regulars(evenings: Ints, games: Floats) -> NDArray[np.bool_]:
    """In a young club the bar is lower: half of what the second busiest player has."""
    often = evenings >= min(REGULAR_EVENINGS, np.sort(evenings)[-2] / 2)
    return np.asarray(often & (games >= min(REGULAR_GAMES, np.sort(games[often])[-2] / 2)))


def _meetings(seats: Sittings) -> Iterator[tuple[Ints, Ints, Ints, Floats, Floats]]:
    """Two players, their evening, and what the first won and lost of their meeting.

    A win counts by its margin, in units of the usual one, and a tie is half a win each way. A
    player's meetings in one game weigh 1 together, at any size of table.
    """
    sizes = np.bincount(seats.game)[seats.game]

    def pairs() -> Iterator[tuple[Ints, Ints, Floats]]:
        for apart in range(1, sizes.max()):
            first = np.flatnonzero(seats.game[apart:] == seats.game[:-apart])
            yield first, first + apart, seats.score[first] - seats.score[first + apart]

    total, unequal = np.sum([(abs(by).sum(), np.count_nonzero(by)) for _, _, by in pairs()], axis=0)
    usual = total / unequal if unequal else 1.0
    for a, b, by in pairs():
        won, lost = (
            (np.maximum(side * by / usual, 0) + (by == 0) / 2) / (sizes[a] - 1) for side in (1, -1)
        )
        yield seats.player[a], seats.player[b], seats.evening[a], won, lost


def _laplacian(links: Floats) -> Floats:
    return np.asarray(np.diag(links.sum(axis=1)) - links)
