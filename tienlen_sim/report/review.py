"""The chart of a review."""

from pathlib import Path

from tienlen_sim.experiments.review.result import StrategyReview
from tienlen_sim.files import write_new
from tienlen_sim.report.charts import Group, Row, Rows, Scale
from tienlen_sim.report.drawing.pictures import picture


def write_chart(review: StrategyReview, path: Path) -> None:
    """Write a new SVG file if the name says so, and otherwise a PNG."""
    rows = [Row(each.name.capitalize(), each.lost) for each in review.shown]
    group = Group(rows or [Row("All", review.lost)], Scale("Points lost per deal", mark=0))
    chart = Rows("review", review.findings()[0], " ".join(review.notes()), [group], bars=True)
    drawn = picture(chart, review.subtitle + " · 95% intervals" * (review.lost.low is not None))
    write_new(path, drawn.svg if path.suffix.lower() == ".svg" else drawn.png)
