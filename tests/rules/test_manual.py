"""The manual's tables come from the declarations. To write them again, run this file."""

import re
from pathlib import Path

from tienlen_sim.rules import DEFAULT_PRESET, PRESETS, SETTINGS, load_rules
from tienlen_sim.rules.writing import short_value

MANUAL = Path(__file__).parents[2] / "docs" / "rules.md"


def markdown(header, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def settings_table():
    defaults = load_rules().settings()
    rows = [
        [f"`{key}`", each.explanation, each.kind.values, short_value(defaults[key])]
        for key, each in SETTINGS.items()
    ]
    return markdown(["Setting", "What it decides", "Values", "Default"], rows)


def presets_table(names):
    defaults = load_rules().settings()
    others = {name: load_rules(name).settings() for name in names}
    rows = [
        [
            f"`{key}`",
            short_value(default),
            *("" if each[key] == default else short_value(each[key]) for each in others.values()),
        ]
        for key, default in defaults.items()
        if any(each[key] != default for each in others.values())
    ]
    table = markdown(["Setting", DEFAULT_PRESET, *others], rows)
    return table.replace("+", ", ")


def with_current_tables(text):
    tables = {
        "settings": settings_table(),
        "presets": presets_table(PRESETS[1:5]),
        "more presets": presets_table(PRESETS[5:]),
    }
    for name, table in tables.items():
        start = f"<!-- {name}: written by tests/rules/test_manual.py -->\n"
        end = "<!-- end -->"
        text, found = re.subn(f"{start}.*?{end}", f"{start}\n{table}\n{end}", text, flags=re.S)
        assert found == 1
    return text


def test_the_manual_lists_the_settings_and_presets_as_declared():
    text = MANUAL.read_text(encoding="utf-8")
    assert text == with_current_tables(text)


def test_the_manual_explains_the_vietnamese_terms_outside_its_table_of_settings():
    prose = re.sub("<!-- .*?<!-- end -->", "", MANUAL.read_text(encoding="utf-8"), flags=re.S)
    assert [term for term in ("cóng", "thối", "tới trắng", "đền bài") if term not in prose] == []


def test_the_example_file_of_the_manual_loads(tmp_path):
    (example,) = re.findall(r"```toml\n(.*?)```", MANUAL.read_text(encoding="utf-8"), flags=re.S)
    (tmp_path / "ours.toml").write_text(example, encoding="utf-8")
    assert load_rules(tmp_path / "ours.toml").settings()["chops"]["22"] == ["4 pairs"]


if __name__ == "__main__":
    MANUAL.write_text(with_current_tables(MANUAL.read_text(encoding="utf-8")), encoding="utf-8")
