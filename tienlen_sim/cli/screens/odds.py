"""Draws the odds on the terminal."""

from decimal import Decimal

from rich.table import Column, Table
from rich.text import Text

from tienlen_sim.cli.output import console, safe
from tienlen_sim.cli.screens.plain import plain_table
from tienlen_sim.experiments.odds.result import Likelihood, Odds, one_in


def show_odds(odds: Odds) -> None:
    screen = console()
    screen.print(Text(safe(odds.title), style="bold"))
    screen.print("\n".join(odds.findings()))
    screen.print("", _chances("One hand holds", odds.hand))
    if not odds.table:
        screen.print("\nFor the odds that somebody at the table holds one, add --table.")
        return
    somebody = {event: odds.table[f"somebody_{event}"] for event in odds.hand}
    rivals = {event: odds.table[event] for event in ("two_dragons", "dragon_beaten")}
    screen.print("", _chances("Somebody holds", somebody))
    if odds.hand["dragon"].probability:
        screen.print("", _chances("Rival dragons", rivals))
    if not all(chance.exact for chance in odds.table.values()):
        screen.print(f"\nSimulated over {odds.deals:,} deals with seed {odds.seed}; 95% intervals.")
    if odds.hunch():
        screen.print("", _hunch(odds))


def _chances(heading: str, chances: dict[str, Likelihood]) -> Table:
    table = _table(heading, "Chance", "1 in")
    table.add_column("")
    for chance in chances.values():
        if chance.exact and not chance.probability:
            continue  # it cannot happen under these rules
        how = "exact"
        if chance.interval:
            how = "simulated: {} to {}".format(*map(_percent, chance.interval))
        rarity = one_in(chance.probability) if chance.probability else ""
        table.add_row(
            chance.label.removeprefix("somebody has "), _percent(chance.probability), rarity, how
        )
    return table


def _hunch(odds: Odds) -> Table:
    table = _table("Ranks in a row (exact)", "One hand", "If another seat has as many", "Ratio")
    for length, (alone, given) in odds.hunch().items():
        table.add_row(f"{length} or more", _percent(alone), _percent(given), f"{given / alone:.3f}")
    return table


def _table(first: str, *figures: str) -> Table:
    columns = [Column(first), *(Column(name, justify="right", no_wrap=True) for name in figures)]
    return plain_table(*columns)


def _percent(probability: float | None) -> str:
    if probability is None:
        return "no cases"
    significant = Decimal(f"{100 * probability:#.3g}")
    return f"{significant:f}%" if probability else "0%"
