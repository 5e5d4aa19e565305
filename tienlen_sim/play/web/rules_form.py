"""A table's rules for the page: how to play them, how they are unusual, and the form for them."""

import contextlib
from dataclasses import replace
from typing import Any

from tienlen_sim.errors import BadInput
from tienlen_sim.play.game.how_to_play import TITLES, departures, how_to_play
from tienlen_sim.play.web import menu
from tienlen_sim.rules import SETTINGS, Role, Rules, Seated, Setting
from tienlen_sim.rules.chops import Chops
from tienlen_sim.rules.kinds import Chance, Flag, Number, Scoring, Several, Whole
from tienlen_sim.rules.telling import hand_name, said, sentence
from tienlen_sim.rules.writing import base_preset, commented_toml

_GAP = "\0"  # where a field's own control stands in its sentence


def rules_message(table: Seated, language: str) -> dict[str, Any]:
    return {
        "base": base_preset(table.rules),
        "departures": departures(table, language),
        "sections": [vars(section) for section in how_to_play(table, language)],
        "file": commented_toml(table.rules),
    }


def form_message(table: Seated, start: Rules, language: str) -> dict[str, Any]:
    """A field for each setting in force. `start` is the rules before the visitor's changes."""
    parts = {
        said(language, title): [
            _field(setting, table, start, language)
            for setting in SETTINGS.values()
            if setting.part is part and setting.in_force(table)
        ]
        for part, title in TITLES.items()
    }
    return {
        "form": [{"title": title, "fields": fields} for title, fields in parts.items() if fields],
        "levels": menu.levels(table.rules),
        "sizes": menu.sizes(table.rules),
    }


def _field(setting: Setting, table: Seated, start: Rules, language: str) -> dict[str, Any]:
    kind, value, usual = (
        setting.kind,
        getattr(table.rules, setting.key),
        getattr(start, setting.key),
    )
    field = {"key": setting.key, "value": kind.to_json(value), "changed": value != usual}

    def around_a_gap(example: object) -> list[str]:
        return sentence(setting, example, table, language, shown=_GAP).split(_GAP)

    if isinstance(kind, Flag):
        return field | {"kind": "switch", "text": around_a_gap(True)}
    if isinstance(kind, Whole | Number):
        return field | {
            "kind": "percent" if isinstance(kind, Chance) else "number",
            "text": around_a_gap(value),
            "low": kind.low,
            "high": min(kind.high, menu.most_for(setting.key, start)),
            "whole": isinstance(kind, Whole),
            "blank": kind.besides if isinstance(kind, Whole) else None,
            "zero_is_off": kind.low == 0 and setting.role in (Role.RULE, Role.CAP),
        }
    if isinstance(kind, Several):
        hands = [{"value": hand, "text": hand_name(hand, language)} for hand in kind.choices]
        return field | {"kind": "several", "text": around_a_gap(value), "options": hands}
    # The value that the rules started with is sent as null, which also serves for a file's own.
    options = [
        {
            "value": None if each == usual else each,
            "text": _option(setting, each, table, language),
            "chosen": each == value,
        }
        for each in dict.fromkeys([*kind.choices, usual])
    ]
    return field | {"kind": "points" if isinstance(kind, Scoring) else "choice", "options": options}


def _option(setting: Setting, value: Any, table: Seated, language: str) -> str:
    """Its sentence as it would be with this value, which the points by place depend on."""
    with contextlib.suppress(BadInput):  # then choosing it will be refused
        table = replace(table.rules, **{setting.key: value}).for_table(table.players)
    text = sentence(setting, value, table, language)
    is_named_table = isinstance(setting.kind, Chops) and isinstance(value, str) and value != "none"
    return f"{value.title()}. {text}" if is_named_table else text
