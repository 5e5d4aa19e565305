"""How to play under one table's rules, as one page to print."""

import re
from pathlib import Path

import jinja2

from tienlen_sim.drivers.positions.judge import usual_players
from tienlen_sim.errors import unknown
from tienlen_sim.play.game.how_to_play import HelpSection, how_to_play
from tienlen_sim.rules import DEFAULT_PRESET, Rules, Seated, load_rules
from tienlen_sim.rules.setting import LANGUAGES
from tienlen_sim.rules.telling import said
from tienlen_sim.rules.writing import rules_label

_TEMPLATE = Path(__file__).with_name("rule_sheet.html")
_SUITS = dict(zip("SCDH", "♠♣♦♥", strict=True))


def rule_sheet(
    rules: str | Path | Rules = DEFAULT_PRESET, players: int | None = None, lang: str = "en"
) -> str:
    """A whole HTML page with the rules in force, in English ("en") or Vietnamese ("vi")."""
    table, sections = sheet_content(load_rules(rules), players, lang)
    name = table.rules.name.removesuffix(".toml")
    if rules_label(table.rules) != table.rules.name:
        name += said(lang, (", with house rules", ", có luật riêng"))
    # Smaller type for more rules, so that the longest still fit one page of A4 or Letter.
    length = sum(len("".join(each.lines)) + 90 * len(each.examples) for each in sections)
    template: jinja2.Template = jinja2.Template(
        _TEMPLATE.read_text(encoding="utf-8"), autoescape=True
    )
    return template.render(
        language=lang,
        name=name,
        players=said(lang, ("{} players", "{} người chơi")).format(table.players),
        sections=sections,
        suits=_SUITS,
        pieces=re.compile("[♦♥]|[^♦♥]+").findall,
        size=round(min(11.5, 1350 / length**0.62), 1),
    )


def sheet_content(rules: Rules, players: int | None, lang: str) -> tuple[Seated, list[HelpSection]]:
    if lang not in LANGUAGES:
        raise unknown("language", lang, LANGUAGES)
    table = rules.for_table(usual_players(rules) if players is None else players)
    return table, how_to_play(table, lang)
