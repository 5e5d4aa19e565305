import shlex
import sys

import pytest
from rich.cells import cell_len

import tienlen_sim as tl

SMALL = ["--games", 300, "--seed", 1, "--workers", 1]
BOT = """
from tienlen_sim import strategy

@strategy
def first(view):
    return view.legal_moves()[0]
"""


def line_of(screen, label):
    return next(line for line in screen.splitlines() if line.strip().startswith(label))


def test_json_is_the_apis_summary_and_the_folder_is_named_apart(tienlen, tmp_path):
    done = tienlen("simulate", "greedy", "random", *SMALL, "--json")
    assert done.json() == tl.simulate(["greedy", "random"], games=300, seed=1, workers=1).summary()
    (folder,) = (tmp_path / "runs").iterdir()
    assert folder.name in done.err


def test_the_screen_shows_the_figures_of_the_summary(tienlen):
    screen = tienlen("simulate", "greedy", "random", *SMALL, "--out", "run").out
    random = tl.open_run("run").summary()["strategies"][1]
    assert f"{random['points_per_deal']['mean']:.2f} ±" in line_of(screen, "random")
    assert f"{100 * random['places'][3]['mean']:.1f}% ±" in screen
    assert f"{100 * random['chops_per_deal']['mean']:.1f} ±" in line_of(screen, "made")
    assert "seed 1" in screen


def test_a_table_that_plays_alike_shows_positions_not_a_flat_quarter(tienlen):
    screen = tienlen("simulate", *SMALL).out
    assert "opener + 3" in screen
    assert "Places per deal" not in screen


def test_a_seed_left_out_is_drawn_and_shown(tienlen):
    first, second = (tienlen("simulate", "--games", 1, "--json").json() for _ in range(2))
    assert first["seed"] != second["seed"]
    assert tienlen("simulate", "--games", 1, "--seed", first["seed"], "--json").json() == first


@pytest.mark.skipif(sys.platform == "win32", reason="the command is quoted for cmd.exe there")
@pytest.mark.parametrize(
    "command",
    [
        "simulate random greedy random --players 5 --rules southern --set scoring=[5,1,0,0,0]",
        "compare greedy random --field random --margin 0.2 --until-decided",
        "tournament greedy random random --players 2",
    ],
)
def test_a_results_command_plays_the_same_games_again(tienlen, command):
    first = tienlen(*command.split(), "--games", 90, "--out", "run", "--json").json()
    again = shlex.split(tl.open_run("run").command)[1:]
    assert tienlen(*again, "--json").json() == first


@pytest.mark.parametrize(
    "command",
    [
        "simulate greedy --players 50 --games 10",
        "simulate cheater greedy random --rules new-orleans --games 120",
        "simulate greedy random --rules southern --games 1",
        "compare greedy random --players 50 --games 1",
        "compare random random --field greedy --games 80",
        "tournament" + " greedy random" * 6 + " --games 120",
    ],
)
def test_any_result_fits_80_columns_with_nothing_cut(tienlen, command):
    done = tienlen(*command.split(), "--seed", 1, "--workers", 1)
    assert done.status == 0, done.err
    assert 10 < len(done.out.splitlines()) < 90
    assert max(map(cell_len, done.out.splitlines())) <= 80
    assert "…" not in done.out


def test_a_name_that_looks_like_markup_stays_text(tienlen, tmp_path):
    name = "[red]Tiến[blink].py"
    (tmp_path / name).write_text(BOT, encoding="utf-8")
    assert line_of(tienlen("simulate", name, "greedy", "--games", 4).out, name)


def test_a_folder_in_use_is_left_as_it_is(tienlen, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/notes.txt").write_text("keep")
    assert "mine" in tienlen("simulate", *SMALL, "--out", "mine").refusal()
    assert [file.name for file in (tmp_path / "mine").iterdir()] == ["notes.txt"]


def test_long_names_fold_before_a_table_is_split(tienlen, tmp_path):
    name = "chiến_lược_rất_dài_của_người_chơi_miền_nam.py"
    (tmp_path / name).write_text(BOT, encoding="utf-8")
    screen = tienlen("simulate", name, "greedy", *SMALL).out
    assert screen.count("Places per deal") == 1
    assert max(map(cell_len, screen.splitlines())) <= 80
