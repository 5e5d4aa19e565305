"""Builds a rule set from a preset or a file, whatever that extends, and overrides."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from tienlen_sim.cards.parsing import fold_accents
from tienlen_sim.errors import BadInput, unknown
from tienlen_sim.files import naming
from tienlen_sim.rules.kinds import plain_word
from tienlen_sim.rules.reading import parse_toml, rules_text
from tienlen_sim.rules.ruleset import SETTINGS, Rules, find_setting
from tienlen_sim.text import printable

DEFAULT_PRESET = "playpendium"
PRESETS = (
    DEFAULT_PRESET,
    "fayetteville",
    "new-orleans",
    "southern",
    "northern",
    "dem-la",
    "nhat-an-tat",
    "viet-cong",
)
MAX_EXTENDS = 32

_PRESET_FOLDER = Path(__file__).with_name("presets")


def load_rules(source: str | Path | Rules = DEFAULT_PRESET, **overrides: object) -> Rules:
    """The rules of a preset or a TOML file, with any settings changed.

    >>> load_rules("southern", chop_after_pass="any").chop_after_pass
    'any'
    """
    changes = _read_settings(overrides)
    if isinstance(source, Rules):
        return replace(source, **changes)
    if not isinstance(source, str | os.PathLike):
        raise BadInput(f"Rules are a preset's name or a file's path, not {type(source).__name__}.")
    if preset := _preset_named(source):
        return Rules(name=preset, **_preset_values(preset) | changes)
    path = _existing_file(source, Path())
    values = _file_values(path, ())
    with naming(path):
        return Rules(name=printable(path.name), **values | changes)


def rules_from_settings(settings: Mapping[str, object], name: str = "custom") -> Rules:
    """The inverse of `Rules.settings`. A setting that is left out takes its default."""
    return Rules(name=name, **_preset_values(DEFAULT_PRESET) | _read_settings(settings))


def parse_override(text: str) -> tuple[str, Any]:
    """The key and the checked value, as plain data, of a `--set KEY=VALUE`."""
    key, equals, written = (part.strip() for part in text.partition("="))
    setting = find_setting(key)
    if not equals or not written:
        raise BadInput(f"Write {setting.key}=VALUE, where VALUE is {setting.kind.values}.")
    value: object = written
    if written[0] in "[{\"'“‘":
        try:
            (value,) = parse_toml(f"value = {written}").values()
        except ValueError:
            raise setting.kind.refusal(setting.key, written) from None
    return setting.key, setting.kind.to_json(setting.read(value))


def preset_summary(preset: str) -> str:
    """What a preset is, from the comment that opens its file."""
    return rules_text(_PRESET_FOLDER / f"{preset}.toml").splitlines()[0].removeprefix("# ")


def _read_settings(written: Mapping[str, object]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in written.items():
        setting = find_setting(key)
        if setting.key in values:
            raise BadInput(f"{setting.key} is set twice. Keep one.")
        values[setting.key] = setting.read(value)
    return values


def _preset_named(source: str | Path) -> str | None:
    """The preset, however it is spaced, capitalised or accented."""
    letters = plain_word(fold_accents(source)).replace("_", "") if isinstance(source, str) else None
    return next((name for name in PRESETS if name.replace("-", "") == letters), None)


@cache
def _preset_values(preset: str) -> dict[str, Any]:
    base, values = _read_file(_PRESET_FOLDER / f"{preset}.toml")
    return values if preset == DEFAULT_PRESET else _preset_values(base) | values


def _file_values(path: Path, extended_by: tuple[Path, ...]) -> dict[str, Any]:
    chain = (*extended_by, path)
    with naming(path):
        base, values = _read_file(path)
        if preset := _preset_named(base):
            return _preset_values(preset) | values
        parent = _existing_file(base.replace("\\", "/"), path.parent, "extends")
        if any(parent.samefile(earlier) for earlier in chain):
            loop = " → ".join(printable(each.name) for each in (*chain, parent))
            raise BadInput(f"extends goes round in a loop: {loop}. Make one extend a preset.")
        if len(chain) >= MAX_EXTENDS:
            raise BadInput(f"extends goes through more than {MAX_EXTENDS} files. Merge some.")
    return _file_values(parent, chain) | values


def _read_file(path: Path) -> tuple[str, dict[str, Any]]:
    """What a file extends, and its own settings."""
    written = parse_toml(rules_text(path))
    bases = [written.pop(key) for key in list(written) if plain_word(key) == "extends"]
    if len(bases) > 1 or not all(isinstance(base, str) for base in bases):
        raise BadInput('extends names one preset or file, such as extends = "southern".')
    for key in written:
        if plain_word(key) not in (*SETTINGS, "players"):
            raise unknown("setting", key, ("extends", *SETTINGS))
    return bases[0] if bases else DEFAULT_PRESET, _read_settings(written)


def _existing_file(source: str | Path, folder: Path, what: str = "rules") -> Path:
    text = os.fspath(source)
    path = folder / os.path.expanduser(text)  # noqa: PTH111  (Path's raises for an unknown user)
    # Unlike Path's, these answer False for a name that no file could have.
    if text and os.path.isdir(path):  # noqa: PTH112
        raise BadInput(f"{what}: {text[:200]!r} is a folder. Name a TOML file or a preset.")
    if text and os.path.exists(path):  # noqa: PTH110
        return path
    if isinstance(source, str) and not any(mark in text for mark in "./\\"):
        raise unknown(what if what == "rules" else f"{what} preset", text, PRESETS)
    raise BadInput(
        f"{what}: there is no file {str(path)[:200]!r}. "
        f"Check the path, or name a preset: {', '.join(PRESETS)}."
    )
