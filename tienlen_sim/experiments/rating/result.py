"""Who is really best at our club?"""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.tables import Listing, table
from tienlen_sim.experiments.common.wording import counted, decimals_for, figure
from tienlen_sim.experiments.rating.ranking import RankedPlayer, Ranking
from tienlen_sim.experiments.rating.scores import ScoreSheet, read_scores
from tienlen_sim.stats.estimate import ALPHA, Estimate, Ratio
from tienlen_sim.stats.intervals import estimate
from tienlen_sim.stats.table_ratings import (
    EVENINGS_FOR_AN_INTERVAL,
    PRIOR_GAMES,
    Sittings,
    groups_of,
)

_SCORE = pl.col("score")
_MOST_GROUPS_TOLD = 3
LEGEND = (
    "A lead of 1 in rating wins about 73% of what changes hands between two players. "
    "Players share a rank, marked =, until it is clear who belongs above and who below."
)


def rate(
    sheet: str | os.PathLike[str] | pl.DataFrame | pl.LazyFrame,
    *,
    places: bool = False,
    lower_wins: bool = False,
    tab: str | Sequence[str] = (),
) -> "ClubRatings":
    """Rate and rank the players of a score sheet: a CSV file, a workbook or a Polars frame."""
    if isinstance(sheet, pl.LazyFrame):
        sheet = sheet.collect()
    if not isinstance(sheet, str | os.PathLike | pl.DataFrame):
        raise BadInput(f"A score sheet is a file or a Polars frame, not a {type(sheet).__name__}.")
    source = sheet if isinstance(sheet, pl.DataFrame) else Path(sheet)
    scores = read_scores(source, places, [tab] if isinstance(tab, str) else tab)
    return ClubRatings(scores, lower_wins)


class ClubRatings:
    """The result of `rate`."""

    kind = "rate"
    title = "Who is best?"

    def __init__(self, scores: ScoreSheet, lower_wins: bool) -> None:
        self._scores = scores
        self.layout = scores.layout
        self.has_points = not scores.are_places
        self.lower_wins = lower_wins or scores.are_places
        self.games, self.evenings = (scores.seats[n].n_unique() for n in ("game", "evening"))
        self._unit = "evening" if scores.is_dated else "game"
        seats = scores.seats.with_columns(-_SCORE if self.lower_wins else _SCORE)
        group = groups_of(Sittings(*(column.to_numpy() for column in seats)))
        parts = seats.with_columns(group=group[seats["player"]]).partition_by("group")
        parts.sort(key=lambda part: -part["game"].n_unique())
        # The groups share the 5% chance of a false claim.
        claims = sum(part["evening"].n_unique() >= EVENINGS_FOR_AN_INTERVAL for part in parts)
        alpha = ALPHA / max(claims, 1)
        self.groups = [Ranking(part, scores.names, self._unit, alpha) for part in parts]
        self._points = dict(self._points_by_name()) if self.has_points else {}

    @property
    def subtitle(self) -> str:
        parts = [counted(len(self._scores.names), "player"), counted(self.games, "game")]
        parts += [counted(self.evenings, "evening")] * self._scores.is_dated
        order = "by places" if not self.has_points else "the lower score wins"
        return " · ".join(parts + [order] * self.lower_wins)

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "kind": self.kind,
            "games": self.games,
            "evenings": self.evenings if self._scores.is_dated else None,
            "players": [self._player_json(group, player) for group, player in self._ranked()],
            "groups": [
                {"games": each.games, "luck_share": each.luck, "more_evenings": each.more_evenings}
                for each in self.groups
            ],
            "findings": self.findings(),
            "notes": self.notes(),
        }

    def findings(self) -> list[str]:
        """The answer in plain sentences, the most important first."""
        if len(self.groups) == 1:
            return list(self.groups[0].findings())
        return [
            f"The players form {len(self.groups)} groups that never met, even through others. "
            "Each group is ranked by itself.",
            *(
                f"Group {number}: {' '.join(group.findings())}"
                for number, group in enumerate(self.groups[:_MOST_GROUPS_TOLD], 1)
            ),
        ]

    def notes(self) -> list[str]:
        """What a reader must know before trusting the figures."""
        undated = (
            "The sheet has no dates, so each game counts as independent. If players have good and "
            "bad evenings, the intervals are too narrow."
        )
        return self._scores.notes + [undated] * (not self._scores.is_dated)

    def method(self) -> list[str]:
        margin = "points" if self.has_points else "places"
        return [
            "Each game is broken into its pairs of players. A win counts by its margin in "
            f"{margin}, and a tie is half a win each way. The ratings are the Plackett–Luce "
            f"strengths that fit those pairs best. Every player starts with {PRIOR_GAMES} even "
            "games.",
            f"The intervals come from how far each {self._unit} pulls the ratings. Ranks differ "
            "only where every player above is clearly better than every one below, allowing for "
            "the number of comparisons.",
        ]

    def tables(self) -> dict[str, pl.DataFrame]:
        """`ratings`, `running_totals` and, where there are points, `points`."""
        ranked = (
            (group, p.rank, p.tied, p.provisional, p.name, p.games, p.rating)
            for group, p in self._ranked()
        )
        ratings = table(
            ranked, group=int, rank=int, tied=bool, provisional=bool, player=str, games=int
        )
        gained = _SCORE if self.has_points else _SCORE.mean().over("game") - _SCORE
        running = self._scores.seats.with_columns(gained).select(
            pl.col("game") + 1,
            pl.col("player").replace_strict(dict(enumerate(self._scores.names))),
            total=_SCORE.cum_sum().over("player").round(9),
        )
        made = {"ratings": ratings, "running_totals": running}
        if self.has_points:
            points = ((name, *self._points[name]) for name in ratings["player"])
            made["points"] = table(points, player=str, points=float)
        return made

    def divisions(self) -> Iterator[tuple[str, dict[str, RankedPlayer]]]:
        """A heading and the players under it, by their label: a group's regulars, or the rest."""
        for number, group in enumerate(self.groups, 1):
            heading = f"Group {number}" if len(self.groups) > 1 else ""
            regulars = [player for player in group.players if not player.provisional]
            yield heading, {f"{p.rank}{'=' if p.tied else '.'} {p.name}": p for p in regulars}
            if visitors := group.players[len(regulars) :]:
                yield "Played too little to rank", {player.name: player for player in visitors}

    def listing(self) -> Listing:
        """The ranking as text, for a screen or a page."""
        decimals = decimals_for(each for _, each in self._points.values())
        whole = all(isinstance(total, int) for total, _ in self._points.values())
        rows: list[list[str]] = []
        for heading, players in self.divisions():
            rows += [[heading]] * bool(heading)
            for label, player in players.items():
                cells = [figure(player.rating, signed=True, decimals=2), f"{player.games:,}"]
                if self.has_points:
                    total, each = self._points[player.name]
                    cells += [f"{total:z,.{0 if whole else 2}f}", figure(each, decimals=decimals)]
                rows.append([label, *cells])
        columns = ["Rating", "Games"] + ["Points", "Per game"] * self.has_points
        return Listing("Rank", columns, rows)

    def __repr__(self) -> str:
        return "\n".join([self.title, self.subtitle, *self.findings(), *self.notes()])

    def _ranked(self) -> Iterator[tuple[int, RankedPlayer]]:
        for number, group in enumerate(self.groups, 1):
            yield from ((number, player) for player in group.players)

    def _player_json(self, group: int, player: RankedPlayer) -> dict[str, Any]:
        entry = vars(player) | {"group": group, "rating": player.rating.as_json()}
        if not self._scores.is_dated:
            entry["evenings"] = None
        if self.has_points:
            total, each = self._points[player.name]
            entry |= {"points": total, "points_per_game": each.as_json()}
        return entry

    def _points_by_name(self) -> Iterator[tuple[str, tuple[float, Estimate]]]:
        seats = self._scores.seats
        span = float(np.ptp(seats["score"].to_numpy()))
        evenings = seats.group_by("player", "evening", maintain_order=True).agg(
            _SCORE.sum(), games=pl.len().cast(float)
        )
        for own in evenings.partition_by("player"):
            ratio = Ratio(own["score"].to_numpy(), own["games"].to_numpy(), len(own), signed=True)
            total = round(float(ratio.amounts.sum()), 9)
            found = int(total) if total.is_integer() else total, estimate(ratio, span=span)
            yield self._scores.names[own["player"][0]], found
