"""A club's ranking on the screen."""

from rich.text import Text

from tienlen_sim.cli.output import console, say
from tienlen_sim.cli.screens.grid import grids
from tienlen_sim.experiments.rating.result import LEGEND, ClubRatings


def show_ratings(result: ClubRatings) -> None:
    screen, listing = console(), result.listing()
    screen.print(Text(result.title, "bold"))
    screen.print(Text(result.subtitle, "dim"), end="\n\n")
    for caveat in result.notes():  # first, as they may say that the sheet was misread
        say(screen, caveat, "yellow", end="\n\n")
    for number, finding in enumerate(result.findings()):
        say(screen, finding, "" if number else "bold cyan")
    screen.line()
    for table in grids([listing.title, *listing.columns], listing.rows, screen.width):
        screen.print(table)
        screen.line()
    legend = f"± is a 95% interval. {LEGEND}"
    say(screen, legend, "dim")
    say(screen, result.layout, "dim")
