"""Ratings of people, who choose their own tables and evenings."""

from collections.abc import Callable, Iterator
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
REGULAR_EVENINGS, FEWEST_REGULAR_GAMES, MOST_REGULAR_GAMES = MIN_BLOCKS, 20, 200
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
        for entry, b, won, lost in _meetings(seats):
            np.add.at(ahead, (seats.player[entry], b), won)
            np.add.at(ahead, (b, seats.player[entry]), lost)
        strengths = fit(ahead, prior)
        chance = expit(strengths[:, None] - strengths)

        by_game = coo_array((int(seats.game.max()) + 1, count)).tocsr()
        by_evening = coo_array(shape).tocsr()
        for entry, b, won, lost in _meetings(seats):
            a, game, evening = seats.player[entry], seats.game[entry], seats.evening[entry]
            residuals = won - (won + lost) * chance[a, b]
            for player, signed in ((a, residuals), (b, -residuals)):
                by_game += coo_array((signed, (game, player)), by_game.shape)
                by_evening += coo_array((signed, (evening, player)), shape)
        from_prior = _laplacian(2 * prior * chance * chance.T)
        information = _laplacian((ahead + ahead.T) * chance * chance.T) + from_prior
        # Ratings may all shift together, so a constant makes this invertible and changes no gap.
        centre = np.eye(count) - self.regular / self.regular.sum()
        inverse = centre @ np.linalg.inv(information + 1 / count)
        self.strengths: Floats = centre @ strengths
        # A few evenings may be alike by chance, so a variance is never below that of single games.
        self._covariances = [
            inverse @ (each.T @ each).toarray() @ inverse.T for each in (by_evening, by_game)
        ]
        # What rests on the prior is in doubt too, such as the gap of two tables that seldom mix.
        self._prior_covariance = inverse @ from_prior @ inverse.T

    def rating(self, player: int) -> Estimate:
        variance = self._variance(lambda matrix: matrix.item(player, player))
        return self._estimate(self.strengths[player], variance, [player])

    def gap(self, a: int, b: int) -> Estimate:
        variance = self._variance(lambda m: m.item(a, a) + m.item(b, b) - 2 * m.item(a, b))
        return self._estimate(self.strengths[a] - self.strengths[b], variance, [a, b])

    def _variance(self, part: Callable[[Floats], float]) -> float:
        return max(map(part, self._covariances)) + part(self._prior_covariance)

    def share_of_luck(self) -> float | None:
        """Of the variance of the regulars' ratings, the share that equal players would show."""
        if not (freedom := self._freedom[self.regular]).all():
            return None
        luck = float(self._covariances[0].diagonal()[self.regular] @ (1 + 1 / freedom))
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
    """One who seldom comes has so wide an interval that nobody would be clearly ahead of them.

    So the bar rises with the games of the usual player at a table. In a young club it falls to
    half of what the second busiest player has.
    """
    often = evenings >= min(REGULAR_EVENINGS, np.sort(evenings)[-2] / 2)
    usual = np.average(games, weights=games)
    needed = np.clip(usual / 10, FEWEST_REGULAR_GAMES, MOST_REGULAR_GAMES)
    return np.asarray(often & (games >= min(needed, np.sort(games[often])[-2] / 2)))


def _meetings(seats: Sittings) -> Iterator[tuple[Ints, Ints, Floats, Floats]]:
    """A player's entry, a rival in that game, and what the player won and lost against them.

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
        yield a, seats.player[b], won, lost


def _laplacian(links: Floats) -> Floats:
    return np.asarray(np.diag(links.sum(axis=1)) - links)
