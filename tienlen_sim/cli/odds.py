"""`tienlen odds`: how often a dragon, a bomb or four 2s is dealt."""

from typing import Annotated

from typer import Option

from tienlen_sim.cli.options import (
    DEFAULT_RULES,
    Json,
    Players,
    RulesName,
    Seed,
    Settings,
    chosen_rules,
    parse_count,
)
from tienlen_sim.cli.output import print_json

WholeTable = Annotated[
    bool, Option("--table", help="Add the odds for the whole table, and of two long sequences.")
]
Deals = Annotated[
    int | None,
    Option(
        "--deals",
        metavar="N",
        parser=parse_count,
        help="Deals to simulate for table odds that cannot be counted.  [default: 1M hands]",
    ),
]


def odds(
    rules: RulesName = DEFAULT_RULES,
    settings: Settings = None,
    players: Players = None,
    table: WholeTable = False,
    deals: Deals = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """How often is a dragon, a bomb or four 2s dealt?"""
    from tienlen_sim.cli.screens.odds import show_odds
    from tienlen_sim.experiments.odds import ask

    chosen = chosen_rules(rules, settings)
    result = ask.odds(chosen, players=players, table=table, deals=deals, seed=seed)
    if as_json:
        print_json(result.summary())
    else:
        show_odds(result)
