"""What a simulation found, in sentences."""

from collections.abc import Iterator
from math import comb

from tienlen_sim.experiments.common.metrics import FIRST_PLACES, METRICS, POINTS
from tienlen_sim.experiments.common.tables import Sides
from tienlen_sim.experiments.common.totals import Sums
from tienlen_sim.experiments.common.wording import figure, series
from tienlen_sim.experiments.simulation import bombs
from tienlen_sim.experiments.simulation.positions import opener_edge, opener_wins
from tienlen_sim.stats.estimate import ALPHA, Ratio
from tienlen_sim.stats.intervals import difference, estimate

_EXACT = 9  # decimals: split points differ in their last bits


def findings(sides: Sides, everyone: Sums, *, alike: bool) -> list[str]:
    first = _opener(everyone) if alike else _standings(sides, everyone.par)
    return [*first, *_bombs(everyone), *_worth(everyone), *_house_rules(everyone)]


def _standings(sides: Sides, par: float) -> Iterator[str]:
    scores = {name: round(POINTS.ratio(tally).mean, _EXACT) for name, tally in sides.items()}
    best, second, *_ = ranked = sorted(scores, key=lambda name: -scores[name])
    top, bottom = ([n for n in ranked if scores[n] == scores[end]] for end in (best, ranked[-1]))
    # These two were picked for being on top, so the test allows for every pair.
    lead = difference(
        POINTS.ratio(sides[best]),
        POINTS.ratio(sides[second]),
        span=sides[best].points_span,
        alpha=ALPHA / comb(len(sides), 2),
    )
    points = f"{figure(POINTS.estimate(sides[best]))} points per deal, where par is {par:g}"
    if len(top) > 1:
        yield f"{series(top)} tie, with {points}."
    elif lead.sign:
        wins = figure(FIRST_PLACES.estimate(sides[best]), percent=True)
        yield f"{best} does best: {points}. It wins {wins} of its deals."
    else:
        yield f"{best} is ahead with {points}, but these games cannot tell it from {second}."
    if bottom != top:
        least = figure(POINTS.estimate(sides[ranked[-1]]))
        yield f"{series(bottom)} {'score' if bottom[1:] else 'scores'} least: {least} per deal."


def _opener(everyone: Sums) -> Iterator[str]:
    wins = estimate(opener_wins(everyone), share=True)
    if wins.mean is not None:
        edge = estimate(opener_edge(everyone), span=everyone.points_span)
        yield (
            f"All seats play alike. The opener wins {figure(wins, percent=True)} of deals, against "
            f"an even {100 / everyone.table.players:.3g}%. Against par, it scores "
            f"{figure(edge, signed=True)} points."
        )


def _bombs(everyone: Sums) -> Iterator[str]:
    holders = everyone.per("bomb_deals", "deals", bombs.WITH_A_BOMB)
    if holders.count:
        chopped, broken = (
            _percent(bombs.fate_share(everyone, bombs.ANY_KIND, fate))
            for fate in ("chopped_with", "broken")
        )
        yield (
            f"{_percent(holders)} of hands are dealt a bomb. "
            f"Of those bombs, {chopped} chop something and {broken} are broken up."
        )
    twos = METRICS["twos_chopped_share"].estimate(everyone)
    if twos.mean is not None:
        yield f"{figure(twos, percent=True)} of the 2s that are played get chopped."


def _worth(everyone: Sums) -> Iterator[str]:
    for held, keys, hand in (("twos", 1, "one 2"), ("bomb", bombs.WITH_A_BOMB, "a bomb")):
        gain = difference(
            bombs.worth(everyone, held, keys),
            bombs.worth(everyone, held, 0),
            span=everyone.points_span,
        )
        if gain.low is not None:
            gap = figure(gain, signed=True)
            yield f"Hands dealt {hand} score {gap} points against hands dealt none."


def _house_rules(everyone: Sums) -> Iterator[str]:
    sentences = {
        "instant_wins_per_deal": ("{} of hands win unplayed.", True),
        "paid_per_deal": ("A seat pays the others {} points per deal.", False),
        "shots_per_game": ("A seat drinks {} shots per game, courtesy shots aside.", False),
        "cheats_caught_share": ("{} of the cheats that are tried get caught.", True),
    }
    for name, (sentence, percent) in sentences.items():
        metric = METRICS[name]
        if metric.applies(everyone.table.rules) and metric.ratio(everyone).base:
            yield sentence.format(figure(metric.estimate(everyone), percent=percent))


def _percent(share: Ratio) -> str:
    return figure(estimate(share, share=True), percent=True)
