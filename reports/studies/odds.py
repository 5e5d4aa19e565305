"""The odds of a dragon, which the Fayetteville rules call incalculable."""

import tienlen_sim as tl
from reports.lab import SEED, Lab
from reports.page import Figure, Page, bullets, table
from tienlen_sim.experiments.odds.result import Likelihood, Odds, one_in
from tienlen_sim.report.charts import Group, Row, Rows, Scale
from tienlen_sim.report.palette import AHEAD, BEHIND
from tienlen_sim.stats.estimate import Estimate

RULES = "fayetteville"
DEALS = 1_000_000  # for the chances at a table that cannot be counted quickly
LARGER_TABLE = 12


def study(lab: Lab) -> Page:
    deals = max(round(DEALS * lab.scale), 1000)
    odds = tl.odds(RULES, table=True, deals=deals, seed=SEED)
    larger = tl.odds(RULES, players=LARGER_TABLE)
    *dragons, hunch = odds.findings()
    rows = (
        [
            chance.label,
            _written(chance),
            _written(odds.table[f"somebody_{event}"]),
            _written(larger.hand[event]),
        ]
        for event, chance in odds.hand.items()
        # Where no run of pairs may hold 2s, this is the plain run of five again.
        if chance.probability and (event != "five_pair_run" or odds.seated.rules.twos_in_pair_runs)
    )
    return Page(
        "How rare is a dragon?",
        _headline(odds),
        [
            "A dragon is a hand with every rank from 3 to ace. The Fayetteville rules call its "
            "odds incalculable, but the hands can be counted.",
            bullets(dragons),
            table(
                [
                    "Holding",
                    "One hand",
                    f"Somebody among {odds.seated.players}",
                    f"{larger.seated.hand_size} cards from {larger.seated.decks_in_words}",
                ],
                rows,
            ),
            f"Each “1 in” is exact. A percentage comes from {deals:,} shuffles.",
            "## Does one long sequence bring another?",
            f"The same rules have a hunch that it does. {hunch}",
            Figure(_hunch_chart(odds), f"{odds.title} · exact"),
        ],
        [
            f"tienlen odds --rules {RULES} --table --deals {deals} --seed {SEED}",
            f"tienlen odds --rules {RULES} --players {LARGER_TABLE}",
        ],
    )


def _headline(odds: Odds) -> str:
    alone, given = odds.hunch()[max(odds.hunch())]
    return (
        f"Exactly counted, 1 hand in {one_in(alone)} holds every rank from 3 to ace. When one seat "
        f"has such a dragon, each other seat is {abs(given / alone - 1):.0%} "
        f"{'more' if given > alone else 'less'} likely to have one too."
    )


def _written(chance: Likelihood) -> str:
    if chance.interval:
        return Scale("", percent=True).write(Estimate(chance.probability, *chance.interval))
    return f"1 in {one_in(chance.probability)}" if chance.probability else "never"


def _hunch_chart(odds: Odds) -> Rows:
    changes = {length: given / alone - 1 for length, (alone, given) in odds.hunch().items()}
    rows = [
        Row(f"{length} ranks in a row", Estimate(x, x, x), AHEAD if x > 0 else BEHIND)
        for length, x in changes.items()
    ]
    scale = Scale("Change in the chance", percent=True, signed=True, mark=0)
    caption = "How a seat's chance of so long a sequence changes when another seat has one."
    return Rows("hunch", "One sequence, and then another", caption, [Group(rows, scale)], bars=True)
