"""`--metric`: measures that users define on the rows."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from tienlen_sim.drivers.counting.columns import NARROW, WIDE, named_columns
from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.metrics import METRICS, Metric
from tienlen_sim.experiments.common.totals import Sums
from tienlen_sim.runs.expressions import define
from tienlen_sim.runs.plan import OwnMetric, Plan
from tienlen_sim.runs.storage.rows import WHEREABOUTS
from tienlen_sim.stats.estimate import Ratio

MOST_METRICS = 20
_NAME = re.compile(r"[^\W\d]\w{0,39}")

# "NAME=SQL", a Polars expression with an alias, several of those, or a mapping of names to either.
MetricsLike = str | pl.Expr | Iterable[str | pl.Expr] | Mapping[str, str | pl.Expr]


@dataclass(frozen=True)
class RowMean(Metric):
    """An own metric, read like a built-in one. `counter` names one with the same limits, if any."""

    can_be_negative: bool = False

    def ratio(self, tally: Sums) -> Ratio:
        signed = tally.can_lose_points if self.counter == "points" else self.can_be_negative
        return tally.ratio(*(tally.sum(self.stored_as, key) for key in (0, 1)), signed=signed)

    @property
    def stored_as(self) -> str:
        return OwnMetric.counter_for(self.name)


def own_metrics(plan: Plan) -> list[RowMean]:
    def like(metric: OwnMetric) -> str:
        """The built-in counter whose limits it shares, if any."""
        if metric.columns == ("place",) or metric.source == "points":
            return metric.columns[0]
        return ""

    return [
        RowMean(
            each.name,
            each.name,
            like(each),
            is_share=each.is_share,
            can_be_negative=not (each.is_share or each.source in NARROW),
        )
        for each in plan.metrics
    ]


def with_metrics(plan: Plan, given: MetricsLike, taken: Collection[str]) -> Plan:
    """The plan with these metrics. `taken` are the other keys that they will stand beside."""
    named = list(_named(given))
    if not named:
        return plan
    if len(named) > MOST_METRICS:
        raise BadInput(f"Define at most {MOST_METRICS} metrics, not {len(named)}.")
    no_rows = np.zeros((len(NARROW), 0), np.int8), np.zeros((len(WIDE), 0))
    filled = (name for each in plan.variants for name in named_columns(*no_rows, each.rules, False))
    columns = list(dict.fromkeys([*WHEREABOUTS, *filled]))
    defined: dict[str, OwnMetric] = {}
    for name, expression in named:
        if not (isinstance(name, str) and _NAME.fullmatch(name)):
            raise BadInput(
                f'A metric is written NAME=EXPRESSION, as in "won=place = 1". A name is up to 40 '
                f"letters, digits and underscores, not {name!r:.50}."
            )
        if name in defined or name in METRICS or name in taken:
            raise BadInput(
                f"There is already a metric or a key called {name}. Choose another name."
            )
        if not isinstance(expression, str | pl.Expr):
            raise BadInput(f"The metric {name} must be SQL text or a Polars expression.")
        defined[name] = define(name, expression, columns, plan)
    return replace(plan, metrics=tuple(defined.values()))


def metric_options(plan: Plan) -> list[str]:
    """The words of a command that define the plan's metrics, but for those given in Python."""
    typed = (f"{each.name}={each.source}" for each in plan.metrics if each.is_sql)
    return [word for each in typed for word in ("--metric", each)]


def _named(given: MetricsLike) -> Iterator[tuple[object, object]]:
    if isinstance(given, Mapping):
        yield from given.items()
        return
    several = isinstance(given, Iterable) and not isinstance(given, str | pl.Expr)
    for each in given if several else [given]:  # type: ignore[union-attr]
        if isinstance(each, pl.Expr):
            yield each.meta.output_name(raise_if_undetermined=False), each
        elif "=" in str(each):
            name, _, sql = str(each).partition("=")
            yield name.strip(), sql
        else:
            raise BadInput(
                f'Write a metric as NAME=EXPRESSION, like "won=place = 1", not {each!r:.50}.'
            )
