"""`tienlen odds`: how often a dragon, a bomb or four 2s is dealt."""

from typing import Annotated

from typer import Option

from tienlen_sim.cli import options
from tienlen_sim.cli.output import print_json

WholeTable = Annotated[
    bool, Option("--table", help="Add the odds for the whole table, and of two long sequences.")
]
Deals = Annotated[
    int | None,
    Option(
        "--deals",
        metavar="N",
        parser=options.parse_count,
        help="Deals to simulate for table odds that cannot be counted.  [default: 1M hands]",
    ),
]


def odds(
    rules: options.RulesName = options.DEFAULT_RULES,
    settings: options.Settings = None,
    players: options.Players = None,
    table: WholeTable = False,
    deals: Deals = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """How often is a dragon, a bomb or four 2s dealt?"""
    from tienlen_sim.cli.screens.odds import show_odds
    from tienlen_sim.experiments.odds import ask

    chosen = options.chosen_rules(rules, settings)
    result = ask.odds(chosen, players=players, table=table, deals=deals, seed=seed)
    if as_json:
        print_json(result.summary())
    else:
        show_odds(result)
