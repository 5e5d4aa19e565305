"""What a rule can change. Each measure is declared once, with the words that tell of it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from enum import Enum
from functools import partial
from typing import Literal, NamedTuple

from tienlen_sim.experiments.common.metrics import FIRST_PLACES, METRICS, POINTS, Metric
from tienlen_sim.experiments.common.totals import Sums
from tienlen_sim.experiments.effects import ratios
from tienlen_sim.experiments.effects.ratios import VariantSums
from tienlen_sim.rules import Rules
from tienlen_sim.stats.estimate import Ratio

# A run of many variants stays small by storing only the totals that its measures read.
COUNTERS = (
    *("deals", "games", "points", "place", "outscored", "turns", "play_digest"),
    *("chops", "bomb_fate", "twos_dealt", "twos_played", "twos_chopped"),
    *("opener_deals", "opener_places", "opener_wins", "opener_outscored"),
    *("repeat_chances", "repeat_wins", "comeback_chances", "comebacks", "game_wins"),
    *("score_squares", "loss_games", "loss_points"),
    *("choices", "could_beat", "free_passes", "early_twos"),
    *("instant_win", "frozen", "paid", "shots", "courtesy_shots", "cheats"),
)


class Topic(Enum):
    """What measures are about. A variant gets at most one sentence on each."""

    SKILL = "how much skill counts"
    SWINGS = "how far scores swing"
    COMEBACKS = "the chance of a comeback"
    OPENER = "what opening is worth"
    LENGTH = "the length of a deal"
    CHOICES = "how often there is a choice"
    CHOPS = "how often 2s are chopped"
    HABITS = "how players play"
    EXTRAS = "what only some rules have"
    OWN = "your own metrics"


class Words(NamedTuple):
    """`Playing with six makes deals longer: a deal takes 88 turns, up from 50.`"""

    more: str
    less: str
    value: str
    times: int = 1  # for a count per 100 deals


@dataclass(frozen=True)
class Measure:
    name: str
    label: str
    ratio: Callable[[VariantSums], Ratio]
    topic: Topic = Topic.EXTRAS
    words: Words | None = None  # one without is for tables only
    _: KW_ONLY
    # The least change that a player would notice: of a share itself, or else relative to the value.
    noticeable: float = 0.05
    is_share: bool = False
    in_points: bool = False  # so that it grows with the stakes
    fewest_games: int = 0  # counting each seat's; with fewer, a change has no interval
    strategy: str | None = None
    counter: str = "deals"  # one that it needs, and that a run of an earlier release may lack
    # What two variants must have in common for their values to be compared.
    needs_same: Literal["scoring", "players", "seats"] | None = None
    applies: Callable[[Rules], object] = lambda rules: True
    settled_by_the_deal: bool = False  # whatever is played afterwards
    # For one that calls first place a win: its label and words where another place scores more.
    literal: tuple[str, Words] | None = None

    @property
    def is_literal(self) -> bool:
        return self.literal == (self.label, self.words)

    def taken_literally(self) -> "Measure":
        return replace(self, label=self.literal[0], words=self.literal[1]) if self.literal else self

    @property
    def needs_unlike_players(self) -> bool:
        return self.strategy is not None or self.topic is Topic.SKILL

    def noticeable_between(self, before: float, after: float) -> float:
        """The least change that a player would notice, in the measure's own unit."""
        return self.noticeable * (1 if self.is_share else max(abs(before), abs(after)) or 1.0)


def _counted(name: str, label: str, topic: Topic, words: Words, noticeable: float) -> Measure:
    """One of the metrics of a seat, added up over the table."""
    metric = METRICS[name]

    def ratio(played: VariantSums) -> Ratio:
        if metric.is_share:
            return metric.ratio(played.table)
        return played.per(played.table.sum(metric.counter), metric.per)

    facts = {"noticeable": noticeable, "is_share": metric.is_share, "applies": metric.applies}
    return Measure(name, label, ratio, topic, words, **facts)  # type: ignore[arg-type]


def _share(
    name: str, label: str, topic: Topic, words: Words, of: tuple[str, str], noticeable: float = 0.02
) -> Measure:
    def ratio(played: VariantSums) -> Ratio:
        return played.table.per(*of)

    return Measure(
        name, label, ratio, topic, words, noticeable=noticeable, is_share=True, counter=of[0]
    )


def _extra(name: str, label: str, things: str, value: str, times: int = 1) -> Measure:
    words = Words(f"means more {things}", f"means fewer {things}", value, times)
    return _counted(name, label, Topic.EXTRAS, words, 0.2)


def _out_first(label: str, who: str, value: str) -> tuple[str, Words]:
    more, less = (f"lets {who} go out first {how} often" for how in ("more", "less"))
    return label, Words(more, less, value)


_SKILL_COUNTS = "makes skill count for more", "makes skill count for less"
_FOR_TWENTY_BAD_NIGHTS = round(20 / ratios.BAD_NIGHTS)
_SWINGS = (
    Measure(
        "score_spread",
        "Spread of a game's scores",
        ratios.score_spread,
        Topic.SWINGS,
        Words(
            "makes scores swing more",
            "makes scores swing less",
            "the standard deviation of a game's scores is {} points",
        ),
        in_points=True,
        counter="score_squares",
    ),
    Measure(
        "bad_night_loss",
        "Points lost on a bad night",
        ratios.bad_night,
        Topic.SWINGS,
        Words(
            "makes a bad night dearer",
            "makes a bad night cheaper",
            "your worst 5% of games average {} points below the table's mean",
        ),
        in_points=True,
        fewest_games=_FOR_TWENTY_BAD_NIGHTS,
        counter="loss_games",
    ),
    Measure(
        "wildness",
        "Wildness",
        ratios.wildness,
        Topic.SWINGS,
        Words(
            "makes the game wilder",
            "makes the game tamer",
            "a bad night costs {} times the usual swing",
        ),
        fewest_games=_FOR_TWENTY_BAD_NIGHTS,
        counter="loss_games",
    ),
)
_COMEBACKS = _share(
    "comebacks_share",
    "Last in mid-game, then wins",
    Topic.COMEBACKS,
    Words(
        "makes comebacks more common",
        "makes comebacks rarer",
        "whoever is last half-way through a game wins it {} of the time",
    ),
    ("comebacks", "comeback_chances"),
)
_OPENER = (
    replace(
        _share(
            "opener_wins_share",
            "Opener wins the deal",
            Topic.OPENER,
            Words(
                "makes opening worth more",
                "makes opening worth less",
                "the opener wins {} of deals",
            ),
            ("opener_wins", "opener_deals"),
        ),
        literal=_out_first("Opener goes out first", "the opener", "it does so in {} of deals"),
    ),
    replace(
        _counted(
            "repeat_wins_share",
            "Winner wins again",
            Topic.OPENER,
            Words(
                "makes winning streaks more common",
                "makes winning streaks rarer",
                "a winner wins the next deal {} of the time",
            ),
            0.03,
        ),
        literal=_out_first("First out again", "the same seat", "it does so again {} of the time"),
    ),
)
_PACE = (
    _counted(
        "turns_per_deal",
        "Turns per deal",
        Topic.LENGTH,
        Words("makes deals longer", "makes deals shorter", "a deal takes {} turns"),
        0.05,
    ),
    _share(
        "choices_share",
        "Turns with a choice",
        Topic.CHOICES,
        Words(
            "gives players more to decide",
            "gives players less to decide",
            "{} of turns offer a choice",
        ),
        ("choices", "turns"),
    ),
)
_CHOPS = (
    _counted(
        "chops_per_deal",
        "Chops per deal",
        Topic.CHOPS,
        Words(
            "makes chops more common", "makes chops rarer", "there are {} chops in 100 deals", 100
        ),
        0.15,
    ),
    _counted(
        "twos_chopped_share",
        "2s chopped",
        Topic.CHOPS,
        Words("makes 2s riskier", "makes 2s safer", "{} of the 2s played are chopped"),
        0.02,
    ),
    replace(
        _counted(
            "bombs_per_deal",
            "Bombs dealt per deal",
            Topic.CHOPS,
            Words("deals more bombs", "deals fewer bombs", "there are {} bombs in 100 deals", 100),
            0.25,
        ),
        settled_by_the_deal=True,
    ),
    Measure(
        "bombs_played_per_deal",
        "Bombs played per deal",
        lambda played: played.per(ratios.bombs_that_were(played, "chopped_with", "played")),
        Topic.CHOPS,
        noticeable=0.25,
    ),
)
HABITS = (
    _share(
        "free_passes_share",
        "Passing though able to play",
        Topic.HABITS,
        Words("pass more", "pass less", "they pass on {} of the plays that they could beat"),
        ("free_passes", "could_beat"),
    ),
    _share(
        "early_twos_share",
        "2s spent early",
        Topic.HABITS,
        Words(
            "spend their 2s sooner",
            "hold their 2s longer",
            "{} of 2s go in the first half of the hand",
        ),
        ("early_twos", "twos_dealt"),
        0.04,
    ),
    Measure(
        "bombs_kept_share",
        "Bombs kept whole",
        ratios.bombs_kept,
        Topic.HABITS,
        Words("keep more bombs", "break up more bombs", "they keep {} of bombs whole"),
        noticeable=0.04,
        is_share=True,
    ),
)
_EXTRAS = (
    _extra(
        "instant_wins_per_deal",
        "Instant wins per deal",
        "instant wins",
        "{} deals in 100 are won at once",
        100,
    ),
    _extra(
        "frozen_per_deal",
        "Seats frozen per deal",
        "frozen seats",
        "{} seats freeze in 100 deals",
        100,
    ),
    replace(
        _extra(
            "paid_per_deal",
            "Points paid per deal",
            "payments",
            "{} points a deal go in side payments",
        ),
        in_points=True,
    ),
    _extra("shots_per_game", "Shots per game", "shots", "the table drinks {} shots in a game"),
    _extra(
        "courtesy_shots_per_game",
        "Courtesy shots per game",
        "courtesy shots",
        "a game has {} courtesy shots",
    ),
    _extra("cheats_per_deal", "Cheats per deal", "cheats", "{} cheats are tried in a deal"),
)


def table_measures(by_places: bool, own: Sequence[Metric] = ()) -> list[Measure]:
    """Those of any table. Standings go `by_places`, or else by points."""
    edge = Measure(
        "opener_edge",
        "Opener's edge",
        partial(ratios.opener_edge, by_places=by_places),
        Topic.OPENER,
        noticeable=0.5,
    )
    comebacks = replace(_COMEBACKS, noticeable=0.01, applies=lambda r: r.deals_per_game > 1)
    built_in = *_SWINGS, comebacks, *_OPENER, edge, *_PACE, *_CHOPS, *HABITS, *_EXTRAS
    return [*map(_own, own), *built_in]


def measure_names() -> set[str]:
    """The keys that a user's metric may not take."""
    measures = (*table_measures(True), *strategy_measures({0: "", 1: ""}, True, ()))
    return {each.name.partition(":")[0] for each in measures}


def strategy_measures(
    names: Mapping[int, str], by_places: bool, own: Sequence[Metric]
) -> Iterator[Measure]:
    """For a table of two or more entrants, given with their names."""
    yield Measure(
        "better_player_wins",
        "Better player wins the game",
        ratios.better_player_wins,
        Topic.SKILL,
        Words(*_SKILL_COUNTS, "the game goes to the better player {} of the time"),
        noticeable=0.015,
        is_share=True,
        counter="game_wins",
        needs_same="seats",  # the best of several seats wins more often than one does
    )
    words = Words(
        *_SKILL_COUNTS, "seat against seat, the better player leads by {} deals in 100", 100
    )
    yield Measure(
        "skill", "Better player's lead per deal", ratios.skill, Topic.SKILL, words, noticeable=0.1
    )
    for entrant, name in names.items():
        yield from _of_entrant(entrant, name, by_places, own)


def _own(metric: Metric) -> Measure:
    words = Words(f"raises {metric.name}", f"lowers {metric.name}", f"{metric.name} is {{}}")
    return Measure(
        metric.name,
        metric.name,
        lambda played: metric.ratio(played.table),
        Topic.OWN,
        words,
        noticeable=0.01,
        is_share=metric.is_share,
    )


def _of_entrant(
    entrant: int, strategy: str, by_places: bool, own: Sequence[Metric]
) -> Iterator[Measure]:
    def measure(name: str, label: str, ratio: Callable[[Sums], Ratio]) -> Measure:
        return Measure(
            f"{name}:{strategy}",
            f"{label}: {strategy}",
            lambda played: ratio(played.entrants[entrant]),
            Topic.SKILL,
            noticeable=0.2,
            strategy=strategy,
        )

    yield measure("scaled_place", "Scaled place", partial(ratios.standing, by_places=by_places))
    yield replace(
        measure(FIRST_PLACES.name, "Deals won", FIRST_PLACES.ratio),
        words=Words(f"helps {strategy}", f"hurts {strategy}", "each of its seats wins {} of deals"),
        noticeable=0.04,
        is_share=True,
        needs_same="players",
        literal=_out_first(
            f"First out: {strategy}", strategy, "each of its seats does so in {} of deals"
        ),
    )
    yield replace(
        measure(POINTS.name, "Points", POINTS.ratio), in_points=True, needs_same="scoring"
    )
    for metric in own:
        yield replace(measure(metric.name, metric.name, metric.ratio), is_share=metric.is_share)
