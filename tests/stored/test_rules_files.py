import tomllib

import pytest

import tienlen_sim as tl
from tests.stored.samples import RELEASE, printed

SETTINGS = printed("rules-settings.json")


@pytest.mark.parametrize("name", SETTINGS)
def test_a_rules_file_keeps_its_settings_and_has_later_ones_at_their_defaults(tienlen, name):
    defaults = tienlen("rules", "show", "--json").json()
    shown = tienlen("rules", "show", RELEASE / "rules" / f"{name}.toml", "--json").json()
    assert shown == defaults | SETTINGS[name]


@pytest.mark.parametrize("name", SETTINGS)
def test_a_rules_file_is_the_same_rules_as_its_settings_given_in_python(name):
    assert tl.load_rules(RELEASE / "rules" / f"{name}.toml") == tl.load_rules(**SETTINGS[name])


def test_a_rules_file_with_the_settings_of_the_money_games_keeps_them():
    path = RELEASE.with_name("more_tables") / "house.toml"
    written = tomllib.loads(path.read_text(encoding="utf-8"))
    del written["extends"]
    assert tl.load_rules(path).settings() == tl.load_rules("dem-la").settings() | written
