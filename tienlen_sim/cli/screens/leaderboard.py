"""The leaderboard, for people to read."""

from rich import box
from rich.table import Table
from rich.text import Text

from tienlen_sim.cli.output import console, safe
from tienlen_sim.play.daily.standings import Standings


def show_standings(standings: Standings) -> None:
    out = console()
    if standings.scores:
        out.print(Text(f"Daily game of {standings.day}", "bold"))
        out.print(_day(standings))
    else:
        command = "--daily" if not standings.careers else f"--date {standings.day}"
        out.print(f"No scores for {standings.day} yet. Make one: tienlen play {command}")
    if standings.careers:
        out.print(Text("\nAll time", "bold"))
        out.print(_all_time(standings))


def _day(standings: Standings) -> Table:
    """The built-in strategies stand among the players, but take no rank."""
    rows = [
        (score.points, str(rank), score.player, "hinted" if score.hinted else "", "")
        for rank, score in standings.ranked_scores()
    ]
    rows += [
        (points, "", name, "built-in, in the same seat", "dim")
        for name, points in standings.strategies.items()
    ]
    table = _table("Points")
    table.add_column("")
    for points, rank, name, remark, style in sorted(rows, key=lambda row: -row[0]):
        table.add_row(rank, Text(safe(name)), f"{points:g}", remark, style=style)
    return table


def _all_time(standings: Standings) -> Table:
    table = _table("Points", "Days", "Per day", "Won", "Hinted")
    for rank, career in standings.ranked_careers():
        counts = (f"{career.points:g}", career.days, f"{career.points_per_day:.1f}")
        rest = map(str, (*counts, career.days_won, career.days_hinted))
        table.add_row(str(rank), Text(safe(career.player)), *rest)
    return table


def _table(*figures: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, border_style="dim")
    table.add_column("", justify="right", no_wrap=True)
    table.add_column("Player", overflow="fold")
    for heading in figures:
        table.add_column(heading, justify="right", no_wrap=True)
    return table
