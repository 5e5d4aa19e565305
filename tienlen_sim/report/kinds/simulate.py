"""The charts of a simulation."""

from collections.abc import Iterator

import polars as pl

from tienlen_sim.drivers.counting.counters import BOMB_FATES
from tienlen_sim.experiments.common.metrics import METRICS
from tienlen_sim.experiments.common.tables import ENDS
from tienlen_sim.experiments.simulation.bombs import ANY_KIND, HOLDINGS, MOST_TWOS
from tienlen_sim.experiments.simulation.result import Simulation
from tienlen_sim.report.charts import Across, Chart, Group, Plot, Rows, Scale, Section, Series
from tienlen_sim.report.kinds.shared import (
    GAMES_PLAYED,
    Strategies,
    categories,
    place_axis,
    points_of,
    points_scale,
    rows_of,
)

_FATES_IN_WORDS = {"chopped_with": "used to chop", "broken": "broken up"}
_MOST_POSITIONS = 6
_TOO_LOW_TO_SEE = 1 / 500  # of the tallest bar


def sections(result: Simulation) -> list[Section]:
    charts = _Charts(result)
    return [
        Section("Places and points", list(charts.standings())),
        Section("Your metrics", [charts.own_metrics()]),
        Section("Bombs", list(charts.bombs())),
        Section("The luck of the deal", list(charts.luck())),
        Section("House rules", list(charts.house_rules())),
        Section("Were there enough games?", [charts.convergence()]),
    ]


class _Charts:
    def __init__(self, result: Simulation) -> None:
        self._result = result
        self._tables, self._captions = result.tables(), result.captions()
        self._pooled = result.pooled_tables()
        self._strategies = Strategies(result)
        self._several = len(result.strategies) > 1

    def standings(self) -> Iterator[Chart]:
        if self._result.alike:
            yield self._position_places()
            yield self._mean_places()
        if self._several:
            yield self._strategies.points_chart()
            yield self._strategies.places_chart()
        yield self._strategies.places_chart("game_places", "game")
        yield self._game_scores()

    def bombs(self) -> Iterator[Chart]:
        dealt = rows_of(_per_hundred(self._pooled["bombs_dealt"]), "kind")
        caption = "By kind, at all seats, whether or not the rules let them chop."
        group = Group(dealt, Scale("Bombs in 100 hands"))
        yield Rows("bombs_dealt", "Bombs dealt", caption, [group], bars=True)
        yield from self._fates()
        made = _per_hundred(self._pooled["chops"].filter(role="made")).sort(
            "count", descending=True
        )
        chops = rows_of(made, pl.format("{} chops {}", "bomb", _in_words("target")))
        group = Group(chops, Scale("Chops in 100 hands"))
        caption = "Every kind of chop that happened, at all seats, the commonest first."
        yield Rows("chops", "What chopped what", caption, [group], bars=True)
        if self._several and chops:
            yield self._metrics(
                "chops_by_strategy",
                "Who chops, and who is chopped",
                "For one seat of each strategy.",
                ["chops_per_deal", "chopped_per_deal", "twos_chopped_share"],
            )

    def luck(self) -> Iterator[Chart]:
        strategies, scale = self._strategies, points_scale(self._result)
        twos = categories([*map(str, range(MOST_TWOS)), f"{MOST_TWOS}+"], "2s in the dealt hand")
        series = strategies.series(self._tables["twos_worth"], "twos")
        caption = strategies.caption("twos_worth")
        yield Plot("twos_worth", "What each 2 is worth", caption, series, twos, scale)
        bombs = categories(HOLDINGS, "Bombs in the dealt hand")
        series = strategies.series(self._tables["bomb_worth"], "holding", HOLDINGS.index)
        caption = strategies.caption("bomb_worth")
        yield Plot("bomb_worth", "What a bomb is worth", caption, series, bombs, scale)
        yield Plot(
            "opener_edge",
            "The opener's edge",
            self._captions["opener_edge"],
            [Series("", points_of(self._tables["opener_edge"], "deal"))],
            Across("Deal of the game"),
            Scale("Points above par", signed=True, mark=0),
        )

    def house_rules(self) -> Iterator[Chart]:
        seat = "For one seat of each strategy."
        shots = ["shots_per_game", "courtesy_shots_per_game", "blunders_per_game"]
        yield self._metrics("shots", "Who drinks", f"{seat} The chances are assumed.", shots)
        if "cheats" in self._tables:
            yield self._cheats()
        paid = ["paid_per_deal", "received_per_deal", "frozen_per_deal", "instant_wins_per_deal"]
        yield self._metrics("payments", "Payments and instant wins", seat, paid)

    def own_metrics(self) -> Rows:
        names = self._tables["metrics"]["metric"].unique(maintain_order=True)
        own = [name for name in names if name not in METRICS]
        return self._metrics("own_metrics", "Your metrics", "The mean over a strategy's rows.", own)

    def convergence(self) -> Plot:
        title = "How the estimates settled"
        if self._result.alike:  # points are then par, and the opener's edge is the finding
            series = [Series("", points_of(self._tables["opener_convergence"], "games"))]
            caption = self._captions["opener_convergence"]
            scale = Scale("The opener's points above par", signed=True)
            return Plot("convergence", title, caption, series, GAMES_PLAYED, scale)
        # Strategies lie much further apart than they wander, so each is drawn around its own end.
        errors = pl.col(ENDS) - pl.col("mean").last().over("strategy")
        return Plot(
            "convergence",
            title,
            self._strategies.caption("convergence"),
            self._strategies.series(self._tables["convergence"].with_columns(errors), "games"),
            GAMES_PLAYED,
            Scale("Points per deal, minus the final estimate", signed=True, mark=0),
            apart=True,
        )

    def _position_places(self) -> Plot:
        players, frame = self._result.players, self._tables["position_places"]
        shown = range(players) if players <= _MOST_POSITIONS else (0, 1, players // 2, players - 1)
        series = [
            Series(
                f"Opener + {position}" if position else "Opener",
                points_of(frame.filter(position=position), "place"),
            )
            for position in shown
        ]
        return Plot(
            "position_places",
            "Places per deal, by position",
            "All seats play alike, so what sets them apart is how soon after the opener they play.",
            series,
            place_axis(players),
            Scale("Share of deals; the line is an even share", percent=True, mark=1 / players),
            bars=True,
        )

    def _mean_places(self) -> Plot:
        return Plot(
            "positions",
            "Mean place by position",
            self._captions["positions"],
            [Series("", points_of(self._tables["positions"], "position"))],
            Across("Seats after the opener"),
            Scale("Mean place; 1 is first"),
        )

    def _game_scores(self) -> Plot:
        scores = self._tables["game_scores"]
        visible = pl.col("score").filter(pl.col("mean") >= pl.col("mean").max() * _TOO_LOW_TO_SEE)
        shown = scores.filter(pl.col("score").is_between(visible.min(), visible.max()))
        tails = " The rarest scores are only in the table." if len(shown) < len(scores) else ""
        return Plot(
            "game_scores",
            "Game scores",
            self._strategies.caption("game_scores") + tails,
            self._strategies.series(shown, "score"),
            Across("Points in a game"),
            Scale("Share of games", percent=True),
            bars=True,
        )

    def _fates(self) -> Iterator[Plot]:
        names = [_FATES_IN_WORDS.get(fate, fate) for fate in BOMB_FATES]
        axes = categories(names), Scale("Share of bombs dealt", percent=True)
        any_kind = self._tables["bomb_fates"].filter(kind=ANY_KIND)
        series = self._strategies.series(any_kind, "fate", BOMB_FATES.index)
        caption = self._strategies.caption("bomb_fates")
        yield Plot("bomb_fates", "The fate of bombs", caption, series, *axes, bars=True)
        kinds = self._pooled["bomb_fates"].filter(pl.col("kind") != ANY_KIND)
        series = [
            Series(kind, points_of(frame, "fate", BOMB_FATES.index))
            for (kind,), frame in kinds.group_by("kind", maintain_order=True)
        ]
        title, caption = "The fate of each kind of bomb", "At all seats together."
        yield Plot("bomb_fates_by_kind", title, caption, series, *axes, bars=True)

    def _cheats(self) -> Rows:
        cheats, scale = self._tables["cheats"], Scale("Per seat per deal")
        label = pl.format("{}, {}", "cheat", "outcome")
        groups = [
            Group(rows_of(frame, label, self._strategies.colours), scale, name)
            for (name,), frame in cheats.group_by("strategy", maintain_order=True)
            if frame["count"].sum()
        ]
        caption = f"{self._captions['cheats']} The chance of being caught is assumed."
        return Rows("cheats", "Who cheats", caption, groups, bars=True)

    def _metrics(self, name: str, title: str, caption: str, metrics: list[str]) -> Rows:
        """Bars for those of the `metrics` that the rules have."""
        frames = [self._tables["metrics"].filter(metric=metric) for metric in metrics]
        groups = [
            Group(self._strategies.rows(frame), Scale("", frame["is_share"][0]), frame["label"][0])
            for frame in frames
            if len(frame)
        ]
        return Rows(name, title, caption, groups, bars=True, own_ranges=name == "own_metrics")


def _per_hundred(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(pl.col(ENDS) * 100)


def _in_words(column: str) -> pl.Expr:
    """A chop table writes three 2s as `222`, which a reader could take for a number."""
    target = pl.col(column)
    twos = (
        pl.when(target == "2")
        .then(pl.lit("a 2"))
        .otherwise(pl.format("{} twos", target.str.len_chars()))
    )
    return pl.when(target.str.contains("^2+$")).then(twos).otherwise(target)
