"""The leaderboard's two tables: one day, and all time."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any

from tienlen_sim.play.daily.days import today
from tienlen_sim.play.daily.editions import builtin_scores
from tienlen_sim.play.daily.leaderboard import Leaderboard
from tienlen_sim.play.daily.scores import Score, ranks


@dataclass(frozen=True)
class Career:
    """A player's line in the all-time table."""

    player: str
    points: float
    days: int
    days_won: int  # with nobody ahead
    days_hinted: int

    @property
    def points_per_day(self) -> float:
        return self.points / self.days


@dataclass(frozen=True)
class Standings:
    day: date
    scores: list[Score]  # of that day, best first, without their moves
    strategies: dict[str, float]  # what the built-ins score in the same seat
    careers: list[Career]  # most points first

    def ranked_scores(self) -> list[tuple[int, Score]]:
        return list(zip(ranks([each.points for each in self.scores]), self.scores, strict=True))

    def ranked_careers(self) -> list[tuple[int, Career]]:
        return list(zip(ranks([each.points for each in self.careers]), self.careers, strict=True))

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "day": str(self.day),
            "daily": [
                {"rank": rank, "player": each.player, "points": each.points, "hinted": each.hinted}
                for rank, each in self.ranked_scores()
            ],
            "strategies": [
                {"name": name, "points": points} for name, points in self.strategies.items()
            ],
            "all_time": [{"rank": rank, **asdict(each)} for rank, each in self.ranked_careers()],
        }


def standings(
    day: date | None = None, builtins: Callable[[date], dict[str, float]] = builtin_scores
) -> Standings:
    """By default, for the last day that has a score."""
    scores = Leaderboard().scores(with_moves=False)
    day = day or max((score.day for score in scores), default=today())
    of_the_day = [score for score in scores if score.day == day]
    of_the_day.sort(key=lambda score: (-score.points, score.hinted, score.player))
    return Standings(day, of_the_day, builtins(day) if of_the_day else {}, _careers(scores))


def _careers(scores: Sequence[Score]) -> list[Career]:
    best: dict[date, float] = {}
    by_player = defaultdict(list)
    for score in scores:
        best[score.day] = max(score.points, best.get(score.day, score.points))
        by_player[score.player].append(score)
    careers = (
        Career(
            player,
            points=sum(score.points for score in own),
            days=len(own),
            days_won=sum(score.points == best[score.day] for score in own),
            days_hinted=sum(score.hinted for score in own),
        )
        for player, own in by_player.items()
    )
    return sorted(careers, key=lambda career: (-career.points, career.days, career.player))
