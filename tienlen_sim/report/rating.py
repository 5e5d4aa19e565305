"""The charts and the page of a score sheet."""

from pathlib import Path

import numpy as np

from tienlen_sim.experiments.rating.result import LEGEND, ClubRatings
from tienlen_sim.files import write_new
from tienlen_sim.report.charts import Across, Group, Plot, Row, Rows, Scale, Section, Series
from tienlen_sim.report.drawing.pictures import picture, write_picture
from tienlen_sim.report.page import render
from tienlen_sim.report.palette import FAINT, colours_of
from tienlen_sim.stats.estimate import Estimate

_MOST_DRAWN = 36
_MOST_POINTS = 200  # on a running total


def write_chart(result: ClubRatings, path: Path) -> None:
    write_picture(path, _charts(result, result.findings()[0]), _source(result))


def write_page(result: ClubRatings, path: Path) -> None:
    ratings, totals = charts = _charts(result, "Ratings")
    sections = [
        Section("The ranking", [ratings], [result.listing()]),
        Section("Over time", [totals]),
    ]
    pictures = {chart.name: picture(chart, _source(result)) for chart in charts}
    write_new(path, render(result=result, is_run=False, sections=sections, pictures=pictures))


def _source(result: ClubRatings) -> str:
    return f"{result.subtitle} · 95% intervals"


def _charts(result: ClubRatings, title: str) -> tuple[Rows, Plot]:
    players = [player for group in result.groups for player in group.players]
    drawn = sorted(players, key=lambda player: (player.provisional, player.rank))[:_MOST_DRAWN]
    colours = colours_of(player.name for player in players if player in drawn)
    colours |= {player.name: FAINT for player in drawn if player.provisional}
    cut = f" Drawn: the first {len(drawn)} of {len(players)} players." * (len(drawn) < len(players))
    scale = Scale("Rating; the line is the average regular", signed=True, mark=0)
    groups = [
        Group(
            [Row(label, p.rating, colours[p.name]) for label, p in each.items() if p in drawn],
            scale,
            heading,
        )
        for heading, each in result.divisions()
        if not any(player.provisional for player in each.values())
    ]
    caption = LEGEND
    if len(result.groups) > 1:
        caption += " Ratings of different groups cannot be compared."
    if any(player.provisional for player in players):
        caption += " Those who played too little to rank are left out."
    if any(row.found.low is None for group in groups for row in group.rows):
        caption += " A dot alone had too few evenings for an interval."
    return Rows("ratings", title, caption + cut, groups, own_ranges=True), _running_totals(
        result, colours, cut
    )


def _running_totals(result: ClubRatings, colours: dict[str, str], cut: str) -> Plot:
    running = result.tables()["running_totals"]
    games = np.unique(np.linspace(0, result.games, _MOST_POINTS).round())
    series = []
    for name, colour in colours.items():
        own = running.filter(player=name)
        totals = np.append(0, own["total"])[np.searchsorted(own["game"], games, side="right")]
        points = {x: Estimate(y, y, y) for x, y in zip(games, totals, strict=True)}
        series.append(Series(name, points, colour))
    label = "Points" if result.has_points else "Places above the middle of the table"
    label += "; fewer is better" * (result.has_points and result.lower_wins)
    scale, across = Scale(label, signed=True, mark=0), Across("Games of the club")
    caption = f"A line stays level while its player sits out.{cut}"
    return Plot("running_totals", "Running totals", caption, series, across, scale, band=True)
