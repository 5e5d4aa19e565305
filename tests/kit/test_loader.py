import pickle

import cloudpickle
import pytest

import tienlen_sim as tl
from tienlen_sim.kit.loader import load_entrant

BOTS = """\
from typing import Annotated
from tienlen_sim import Param, strategy

@strategy
def hoarder(view, twos: Annotated[int, Param(0, 4)] = 2, risk: float = 0, bold=False):
    return view.cheapest()  # giữ heo
"""
SECOND = "\n@strategy\ndef spender(view):\n    return view.cheapest()\n"


@pytest.fixture(autouse=True)
def bots(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bots.py").write_text(BOTS + SECOND, encoding="utf-8")
    (tmp_path / "one.py").write_text(BOTS, encoding="utf-8")
    return tmp_path


def test_parameters_come_last_and_keep_their_types():
    entrant = load_entrant("bots.py:hoarder:twos=3, Risk=1e-1,bold=YES")
    assert entrant.values == {"twos": 3, "risk": 0.1, "bold": True}
    assert load_entrant(entrant.spec).values == entrant.values
    assert load_entrant("one.py:twos=0").values == {"twos": 0, "risk": 0.0, "bold": False}


def test_a_colon_in_a_path_is_part_of_the_path():
    with pytest.raises(tl.BadInput, match=r"strategy file '.*missing\.py'"):
        load_entrant(r"C:\bots\missing.py:hoarder:twos=1")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("gready", "Did you mean 'greedy'"),
        ("one", "Did you mean 'one.py'"),
        ("bot.py", "Did you mean 'bots.py'"),
        ("bots.py", "several strategies: hoarder, spender"),
        ("bots.py:horder", "Did you mean 'hoarder'"),
        ("one.py:two=1", "Did you mean 'twos'"),
        ("one.py:twos=5", "whole number from 0 to 4"),
        ("one.py:twos=1.5", "whole number"),
        ("one.py:risk=nan", "must be a number"),
        ("one.py:bold=maybe", "true or false"),
        ("greedy:fast=true", "no parameters"),
        ("planner:hold_twos", "NAME=VALUE"),
    ],
)
def test_a_mistyped_strategy_names_the_cause(spec, message):
    with pytest.raises(tl.BadInput, match=message):
        load_entrant(spec)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def bot(view): pass", "Put @strategy above"),
        ("\ndef bot(view)", "line 2 cannot be loaded. SyntaxError"),
        ("import no_such_library", "line 1 cannot be loaded. ModuleNotFoundError"),
        ("import sys; sys.exit(3)", "SystemExit"),
        (BOTS.replace("bold=False", "*, bold"), "bold of the strategy hoarder needs a default"),
        ("#" * 1_000_001, "over 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_file_is_bad_input(bots, text, message):
    (bots / "broken.py").write_text(text, encoding="utf-8")
    with pytest.raises(tl.BadInput, match=message):
        load_entrant("broken.py")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same_strategy(bots, encoding):
    (bots / "saved.py").write_bytes(BOTS.replace("\n", "\r\n").encode(encoding))
    assert load_entrant("saved.py").fingerprint == load_entrant("one.py").fingerprint


def test_the_fingerprint_follows_the_code_and_not_the_comments(bots):
    original = load_entrant("one.py").fingerprint
    (bots / "one.py").write_text(BOTS + "# a remark\n", encoding="utf-8")
    assert load_entrant("one.py").fingerprint == original
    (bots / "one.py").write_text(BOTS.replace("= 2", "= 3"), encoding="utf-8")
    assert load_entrant("one.py").fingerprint != original


def test_an_entrant_travels_without_its_file(bots):
    entrant = load_entrant("one.py:twos=1")
    sent = cloudpickle.dumps(entrant)
    (bots / "one.py").unlink()
    arrived = pickle.loads(sent)
    assert (arrived.values, arrived.fingerprint) == (entrant.values, entrant.fingerprint)


def test_an_installed_package_offers_strategies_by_entry_point(bots, monkeypatch):
    about = bots / "club_bots-1.0.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: club-bots\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text("[tienlen_sim.strategies]\nclub = club_bots:hoarder\n")
    (bots / "club_bots.py").write_text(BOTS, encoding="utf-8")
    monkeypatch.syspath_prepend(bots)
    run = tl.simulate(["club:twos=1", "greedy"], games=4, seed=1, workers=1)
    assert run.summary()["strategies"][0]["name"] == "club:twos=1"


def write_bot_with_sibling(folder, level):
    folder.mkdir(exist_ok=True)
    (folder / "logic.py").write_text(f"LEVEL = {level}\n")
    (folder / "bot.py").write_text(
        "from logic import LEVEL\nfrom tienlen_sim import strategy\nprint('loading')\n"
        "@strategy\ndef bot(view):\n    return LEVEL\n"
    )
    return load_entrant(folder / "bot.py")


def test_two_copies_of_a_folder_each_import_their_own_modules(bots):
    old, new = write_bot_with_sibling(bots / "old", 1), write_bot_with_sibling(bots / "new", 2)
    assert (old.strategy(None), new.strategy(None)) == (1, 2)


def test_the_fingerprint_follows_a_constant_in_a_module_beside_the_file(bots):
    before = write_bot_with_sibling(bots / "bot", 1).fingerprint
    after = write_bot_with_sibling(bots / "bot", 22)
    assert after.fingerprint != before
    assert after.strategy(None) == 22


def test_what_a_file_prints_as_it_loads_stays_out_of_the_results(bots, capsys):
    write_bot_with_sibling(bots / "bot", 1)
    assert capsys.readouterr() == ("", "loading\n")


def test_a_file_that_is_not_text_is_named_without_its_hidden_characters(bots):
    (bots / "a\u202eb.py").write_bytes(b"# \xff\xfe\xfd")
    with pytest.raises(tl.BadInput, match=r"a\\u202eb.py: It is not UTF-8"):
        load_entrant("a\u202eb.py")
