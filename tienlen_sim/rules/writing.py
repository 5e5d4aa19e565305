"""Writes rules back out: as TOML, as command-line options, and as differences."""

import json
import re
import textwrap
from pathlib import Path
from typing import Any

from tienlen_sim.files import write_new
from tienlen_sim.rules.loading import DEFAULT_PRESET, PRESETS, load_rules
from tienlen_sim.rules.ruleset import SETTINGS, Rules


def differences(first: Rules, second: Rules) -> dict[str, tuple[Any, Any]]:
    """Both values, as plain data, of each setting that differs."""
    ours, theirs = first.settings(), second.settings()
    return {key: (ours[key], theirs[key]) for key in SETTINGS if ours[key] != theirs[key]}


def toml_value(value: object) -> str:
    """A setting's plain data as TOML."""
    if isinstance(value, dict):
        rows = (f"{toml_value(key)} = {toml_value(row)}" for key, row in value.items())
        return f"{{ {', '.join(rows)} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(toml_value, value))}]"
    return re.sub(r"\.0$", "", json.dumps(value))


def short_value(value: object) -> str:
    """A setting's plain data as `--set` takes it, with no quotes or brackets that it can spare."""
    if isinstance(value, list):
        return "+".join(map(short_value, value)) or "none"
    return value if isinstance(value, str) else toml_value(value)


def rules_options(rules: Rules) -> list[str]:
    """The `--rules` and `--set` arguments that give these rules, with no need of a file."""
    preset = base_preset(rules)
    options = [] if preset == DEFAULT_PRESET else ["--rules", preset]
    for change in _changes_from(preset, rules):
        options += ["--set", change]
    return options


def rules_label(rules: Rules) -> str:
    """The name, and how the rules depart from a preset of that name: `southern, frozen=false`."""
    changes = _changes_from(rules.name, rules) if rules.name in PRESETS else []
    return ", ".join([rules.name, *changes])


def commented_toml(rules: Rules) -> str:
    """A rules file to start from: every setting, explained."""
    lines = ["# Tiến Lên house rules. Change what your table plays differently."]
    lines += ["# A setting that you delete takes its value from this preset."]
    lines += [f"extends = {toml_value(base_preset(rules))}"]
    for key, value in rules.settings().items():
        setting = SETTINGS[key]
        notes = (setting.explanation, f"Values: {setting.kind.values}.")
        lines += ["", *(f"# {line}" for note in notes for line in textwrap.wrap(note, 78))]
        if key == "chops":
            lines += ['# For example: { "2" = ["4 of a kind", "3 pairs"], "22" = ["4 pairs"] }']
        lines += [f"{key} = {toml_value(value)}"]
    return "\n".join(lines) + "\n"


def write_rules(rules: Rules, path: Path) -> None:
    """Writes a new commented rules file, never over an old one."""
    write_new(path, commented_toml(rules))


def base_preset(rules: Rules) -> str:
    """The preset of this name, or else the one that differs least."""
    if rules.name in PRESETS:
        return rules.name
    return min(PRESETS, key=lambda preset: len(differences(load_rules(preset), rules)))


def _changes_from(preset: str, rules: Rules) -> list[str]:
    changed = differences(load_rules(preset), rules)
    return [f"{key}={short_value(value)}" for key, (_, value) in changed.items()]
