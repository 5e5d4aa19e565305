"""report.html: one page that needs no other file, no network and no script."""

import re
from collections.abc import Mapping, Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tienlen_sim.experiments.common.result import Result
from tienlen_sim.report.charts import Section
from tienlen_sim.report.drawing.pictures import Picture
from tienlen_sim.report.palette import colours_of
from tienlen_sim.report.tables import for_page
from tienlen_sim.rules import DEFAULT_PRESET, SETTINGS, Rules, load_rules
from tienlen_sim.rules.chops import chop_rows, chop_table
from tienlen_sim.rules.writing import differences, rules_label, short_value
from tienlen_sim.text import printable
from tienlen_sim.version import __version__

# A figure with its interval, as experiments.common.wording writes it.
_FIGURE = re.compile(r"(?<![^\s(])([+-]?\d+\.\d+%?)( ±[\d.]+\d| \(-?[\d.]+(?:–| to )-?[\d.]+\))")


def page_of(result: Result, sections: Sequence[Section], pictures: Mapping[str, Picture]) -> str:
    frames = result.tables() if result.blocks else {}
    return render(
        result=result,
        is_run=True,
        colours=colours_of(result.strategies),
        sections=sections,
        pictures=pictures,
        tables=[for_page(name, result.captions()[name], frame) for name, frame in frames.items()],
        rules_label=rules_label(result.rules),
        settings=_settings(result.rules),
        default_preset=DEFAULT_PRESET,
        chops=chop_rows(chop_table(result.rules.chops)),
    )


def render(**parts: object) -> str:
    """Unless it `is_run`, a page needs only `result`, `sections` and `pictures`."""
    templates = Environment(
        loader=PackageLoader("tienlen_sim.report"),
        autoescape=True,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["with_figures"] = _with_figures
    return templates.get_template("report.html").render({"tables": []} | parts, version=__version__)


def _as_text(value: object) -> object:
    return printable(value) if type(value) is str else value


def _with_figures(sentence: str) -> Markup:
    """The sentence, escaped, with its figures picked out."""
    marked = r'<span class="figure"><b>\1</b><small>\2</small></span>'
    return Markup(_FIGURE.sub(marked, str(Markup.escape(printable(sentence)))))


def _settings(rules: Rules) -> list[tuple[str, str, str, bool]]:
    """Each setting's key, value and sentence, and whether it departs from the default rules."""
    changed = differences(load_rules(), rules)
    return [
        (key, short_value(value), SETTINGS[key].explanation, key in changed)
        for key, value in rules.settings().items()
    ]
