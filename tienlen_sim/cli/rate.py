"""`tienlen rate`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tienlen_sim.cli import options
from tienlen_sim.cli.new_files import check_new_file
from tienlen_sim.cli.output import note, print_json


def rate(
    sheet: Annotated[
        Path, Argument(metavar="FILE", help="A CSV or Excel file of scores.", show_default=False)
    ],
    places: Annotated[
        bool, Option("--places", help="The numbers are places, and 1 is first.")
    ] = False,
    lower_wins: Annotated[
        bool, Option("--lower-wins", help="Fewer points are better, as with penalties.")
    ] = False,
    tab: Annotated[
        list[str] | None,
        Option(
            "--tab", metavar="NAME", help="A workbook's tab; repeatable.  [default: the longest]"
        ),
    ] = None,
    chart: Annotated[
        Path | None, Option("--chart", metavar="FILE", help="Also draw a new .png or .svg file.")
    ] = None,
    report: Annotated[
        Path | None, Option("--report", metavar="FILE", help="Also write a new .html page.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Who is best at your club? Rate the players of a score sheet.

    The sheet has a column for each player (date,An,Bình,Chi), or a row for each player in each
    game (date,game,player,points).
    """
    check_new_file(chart, "chart", ".png", ".svg")
    check_new_file(report, "report", ".html", ".htm")
    from tienlen_sim.cli.screens.rate import show_ratings
    from tienlen_sim.experiments.rating import result

    found = result.rate(sheet, places=places, lower_wins=lower_wins, tab=tab or ())
    try:
        if as_json:
            print_json(found.summary())
        else:
            show_ratings(found)
    finally:  # a reader such as `head` may have left
        if chart:
            from tienlen_sim.report.rating import write_chart

            write_chart(found, chart)
            note(f"Chart: {chart}")
        if report:
            from tienlen_sim.report.rating import write_page

            write_page(found, report)
            note(f"Report: {report}")
