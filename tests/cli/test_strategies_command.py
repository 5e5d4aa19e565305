import json
import shlex
from pathlib import Path

import pytest

from tienlen_sim.kit.loader import builtin_names, load_entrant


def write_bot(body, options=""):
    header = "import random\nfrom tienlen_sim import PASS, strategy\n"
    header += f"@strategy{options}\ndef bot(view):\n"
    Path("bot.py").write_text(header + "".join(f"    {line}\n" for line in body), encoding="utf-8")


def test_list_names_every_built_in_with_its_parameters(tienlen):
    listed = {each["name"]: each for each in tienlen("strategies", "list", "--json").json()}
    assert list(listed) == builtin_names()
    assert all(each["description"] for each in listed.values())
    screen = tienlen("strategies", "list").out
    assert all(name in screen for name in load_entrant("planner").values)


def test_list_shows_a_users_text_as_text(tienlen):
    write_bot(['"""[bold]Mine \\x1b[2J"""', "return view.cheapest()"])
    assert "[bold]Mine \\x1b[2J" in tienlen("strategies", "list", "bot.py").out


@pytest.mark.parametrize(
    "file", ["my_bot.py", "Bài của tôi.py", "2-fast.py", "class.py", "len.py", "strategy.py", "bot"]
)
def test_new_writes_a_strategy_that_plays_under_any_file_name(tienlen, file):
    written = tienlen("strategies", "new", file, "--json").json()["file"]
    played = tienlen("simulate", written, "--games", 2, "--workers", 1, "--json").json()
    assert played["games"] == 2


def test_new_never_overwrites_a_file(tienlen):
    Path("mine.py").write_text("precious")
    assert "already exists" in tienlen("strategies", "new", "mine.py").refusal()
    assert Path("mine.py").read_text() == "precious"


@pytest.mark.parametrize("file", ["bot.txt", "missing/bot.py", "."])
def test_new_refuses_a_file_that_could_not_be_a_strategy(tienlen, tmp_path, file):
    assert file in tienlen("strategies", "new", file).refusal()
    assert not list(tmp_path.iterdir())


def test_check_passes_greedy_and_finds_it_between_random_and_planner(tienlen, tmp_path):
    found = tienlen("strategies", "check", "greedy", "--games", 2000, "--seed", 1, "--json").json()
    assert (found["legal"], found["repeatable"]) == (True, True)
    assert len({(table["rules"], table["players"]) for table in found["tables"]}) == 8 * 4
    alone = {
        each["opponent"]: each["points_per_deal"]
        for each in found["strength"]
        if each["alone"] == "strategy"
    }
    assert alone["planner"]["high"] < 1.5 < alone["random"]["low"]
    assert not list(tmp_path.iterdir())


def test_check_gives_every_table_an_interval_however_few_games_are_asked_for(tienlen):
    found = tienlen("strategies", "check", "greedy", "--games", 1, "--workers", 1, "--json").json()
    assert all(table["points_per_deal"]["low"] is not None for table in found["tables"])


def test_check_finds_the_rules_that_a_strategy_breaks_and_shows_it_again(tienlen):
    write_bot(["return PASS if view.rules.follow_suit else view.cheapest()"])
    done = tienlen("strategies", "check", "bot.py", "--games", 1)
    assert done.status == 1
    assert "failed at 4 of 38 tables" in done.out
    failure, _, command = done.out.partition("players:\n")[2].partition("To see it again: tienlen")
    again = tienlen(*shlex.split(command))
    assert again.status == 1
    assert "The leader must play" in failure
    assert failure in again.err


def test_check_gives_a_slow_strategy_short_games_that_still_reach_a_second_deal(tienlen):
    write_bot(["assert view.deal == 0", "return view.cheapest()"], "(slow=True)")
    found = json.loads(tienlen("strategies", "check", "bot.py", "--seed", 1, "--json").out)
    # An instant win can end the second deal before anyone moves.
    may_end_at_once = ("southern", "dem-la", "nhat-an-tat")
    played_out = [table for table in found["tables"] if table["rules"] not in may_end_at_once]
    assert all("--set deals_per_game=2" in table["failure"] for table in played_out)
    assert all(each["points_per_deal"]["low"] is not None for each in found["strength"])


def test_check_finds_chance_that_does_not_come_from_the_view(tienlen):
    write_bot(["return random.choice(view.legal_moves())"])
    done = tienlen("strategies", "check", "bot.py", "--games", 1, "--json")
    found = json.loads(done.out)
    assert (done.status, found["legal"], found["repeatable"]) == (1, True, False)
