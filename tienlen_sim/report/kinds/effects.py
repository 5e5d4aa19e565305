"""The charts of what house rules change."""

from dataclasses import replace

import polars as pl

from tienlen_sim.experiments.common.tables import ENDS, estimates
from tienlen_sim.experiments.effects.contrasts import BASE
from tienlen_sim.experiments.effects.result import MAIN, MIXED, Effects
from tienlen_sim.report.charts import Group, Row, Rows, Scale, Section
from tienlen_sim.report.kinds.shared import rows_of
from tienlen_sim.report.palette import FAINT, NEUTRAL, colours_of

_MOST_IN_THE_FOREST = 24
_LEAST_FOR_A_VARIANT = 2  # so that one sweeping rule does not fill the plot
_MOST_FOR_A_MEASURE = 6
_MOST_MEASURES = 20
_MEASURE = pl.col("label") + pl.when(table=MIXED).then(pl.lit(" *")).otherwise(pl.lit(""))


def sections(result: Effects) -> list[Section]:
    return [
        Section("What changes", [forest(result)]),
        Section("Measure by measure", [_by_measure(result), _levels(result)]),
    ]


def forest(result: Effects, most: int = _MOST_IN_THE_FOREST) -> Rows:
    """The largest effects, each as a share of its measure, so that they can have one axis."""
    everything, headlines = result.tables()["effects"], _headlines(result)
    each = max(_LEAST_FOR_A_VARIANT, most // max(len(result.variants), 1))
    moved = headlines.filter((pl.col("mean") != 0) | (pl.col("mean") == 0).all())
    shown = moved.filter(pl.int_range(pl.len()).over("variant") < each).head(most)
    mixed = everything.filter(table=MIXED, headline=False)
    second = dict(
        zip(mixed.select("variant", "metric").rows(), estimates(_relative(mixed)), strict=True)
    )
    rows = [
        replace(row, found=size, second=second.get(key))
        for row, size, key in zip(
            _rows(result, shown, pl.format("{} → {}", "variant", _MEASURE)),
            estimates(_relative(shown)),
            shown.select("variant", "metric").rows(),
            strict=True,
        )
    ]
    caption = "The figures are in each measure's own units. A pale dot could be chance."
    caption += _footnote(result, [shown])
    if (shown["base"] == 0).any():
        caption += " A measure that the base rules lack changes by 100%, so it is put lower."
    if any(row.second for row in rows):
        caption += f" A hollow diamond is the same effect with {result.tables_played[MIXED]}."
    if len(shown) < len(headlines):
        caption += f" Drawn: {len(shown)} of {len(headlines)}, at most {each} for a variant."
    scale = Scale("Change, as a share of the larger value", percent=True, signed=True, mark=0)
    return Rows("effects", "Largest effects first", caption, [Group(rows, scale)])


def _by_measure(result: Effects) -> Rows:
    groups = [
        Group(
            _rows(result, frame.head(_MOST_FOR_A_MEASURE), pl.col("variant")),
            Scale("", frame["is_share"][0], signed=True, mark=0),
            frame.select(_MEASURE).item(0, 0),
        )
        for frame in _measures(result)
        if len(result.variants) > 1  # else the forest plot has said it all
    ]
    caption = f"Variant minus base rules, for up to {_MOST_FOR_A_MEASURE} variants a measure."
    caption += _footnote(result, _measures(result))
    return Rows("effects_by_measure", "What moves each measure", caption, groups, own_ranges=True)


def _levels(result: Effects) -> Rows:
    groups = []
    for frame in _measures(result):
        table, metric, label, is_share = frame.select("table", "metric", "label", "is_share").row(0)
        shown = [BASE, *frame["variant"][:_MOST_FOR_A_MEASURE]]
        levels = result.tables()["levels"].filter(table=table, metric=metric)
        rows = {row.label: row for row in rows_of(levels, "variant")}
        if table == MAIN and BASE in rows:
            rows[BASE] = replace(rows[BASE], colour=FAINT)
            groups.append(Group([rows[n] for n in shown if n in rows], Scale("", is_share), label))
    caption = (
        f"Under the base rules and those variants, at a table of {result.tables_played[MAIN]}."
    )
    return Rows("levels", "Before and after", caption, groups, bars=True, own_ranges=True)


def _footnote(result: Effects, drawn: list[pl.DataFrame]) -> str:
    starred = any(MIXED in frame["table"] for frame in drawn)
    return f" * is measured with {result.tables_played[MIXED]}." if starred else ""


def _headlines(result: Effects) -> pl.DataFrame:
    return result.tables()["effects"].filter("headline", pl.col("mean").is_not_null())


def _measures(result: Effects) -> list[pl.DataFrame]:
    """The effects on each measure, largest first. Once any is real, only those that are."""
    headlines = _headlines(result)
    shown = headlines.filter("real") if headlines["real"].any() else headlines
    return shown.partition_by("metric")[:_MOST_MEASURES]


def _relative(effects: pl.DataFrame) -> pl.DataFrame:
    return effects.with_columns(pl.col(ENDS) / pl.col("scale"))


def _rows(result: Effects, effects: pl.DataFrame, label: pl.Expr) -> list[Row]:
    colours = colours_of(result.strategies)
    facts = effects.select("real", "strategy", "is_share").rows()
    return [
        replace(
            row,
            colour=colours.get(strategy, NEUTRAL) if real else FAINT,
            text=Scale("", is_share, signed=True).write(row.found),
        )
        for row, (real, strategy, is_share) in zip(rows_of(effects, label), facts, strict=True)
    ]
