import re
from collections import Counter

import polars as pl
import pytest

import tienlen_sim as tl
from tests.stored.samples import RELEASE
from tienlen_sim.cards import parse_cards
from tienlen_sim.runs.replay import Replay

KEY = ["game", "deal", "seat"]
TIPSY = tl.load_rules("new-orleans", blunder_chance=0.1)


def replayed(run, games):
    stored = Replay(run.folder)
    return [deal for game in games for deal in stored.game(game).deals]


def moves_of(deal):
    turn = 0
    for pile in deal["piles"]:
        faced = []
        for move in pile:
            action = "chop" if move.get("chop") else "beat" if faced else "lead"
            whose = deal["game"], deal["deal"], move["seat"], deal["strategies"][move["seat"]]
            yield *whose, turn, action if move["play"] else "pass", move["play"], faced
            turn, faced = turn + 1, move["play"] or faced


@pytest.mark.parametrize(
    ("rules", "players", "strategy"),
    [("playpendium", 4, "planner"), ("southern", 3, "greedy"), ("dem-la", 4, "greedy"),
     (TIPSY, 4, "cheater"), ("playpendium", 8, "greedy")],
)  # fmt: skip
def test_hands_and_moves_are_those_of_the_replay(tmp_path, rules, players, strategy):
    run = tl.simulate(
        [strategy, "random"], rules=rules, players=players, games=24, seed=3, out=tmp_path / "run"
    )
    deals = replayed(run, range(24))

    moves = run.moves().select(*KEY, "strategy", "turn", "action", "cards", "pile").collect()
    assert moves.rows() == [move for deal in deals for move in moves_of(deal)]
    hands = run.hands().collect()
    assert hands["cards"].to_list() == [hand for deal in deals for hand in deal["hands"]]
    assert hands.select(*KEY, "strategy").equals(run.deals.select(*KEY, "strategy").collect())


def test_a_move_and_a_hand_are_described_as_the_view_would():
    seen, dealt = [], {}

    def noting(view):
        move = view.random_move()
        if not view.has_passed(view.seat):  # a declined chop is no move
            seen.append((len(view.legal_moves()) > 1, len(view.hand) - move.size))
        elif move:
            seen.append((True, len(view.hand) - move.size))
        dealt[tuple(view.hand)] = len(view.split(view.hand))
        return move

    run = tl.simulate(
        [noting],
        rules=tl.load_rules(twos_in_sequences=False, twos_in_pair_runs=False),
        games=8,
        seed=1,
        workers=1,
    )
    expected = list(seen)
    moves, hands = run.moves().collect(), run.hands().collect()

    assert moves.select("had_choice", "cards_left").rows() == expected
    for cards, shape in moves.select("cards", "shape").unique().rows():
        assert shape == (tl.judge(cards).combination if cards else "pass")
    for hand in hands.iter_rows(named=True):
        cards = tuple(parse_cards(hand["cards"]))
        ranks = Counter(card // 4 for card in cards)
        held = "".join(str(min(ranks[rank], 2)) for rank in range(12))
        longest = max(map(len, held.split("0")))
        assert hand["twos"] == ranks[12]
        assert hand["longest_sequence"] == (longest if longest >= 3 else 0)
        assert hand["bombs"] == list(ranks.values()).count(4) + len(re.findall("222+", held))
        assert hand["plays"] == dealt[cards]


def test_a_range_a_filter_and_a_head_give_their_part_of_the_whole():
    run = tl.effects("greedy", vary="chops", mixed=False, games=3000, seed=1, workers=1)
    moves = run.moves().collect()
    assert moves["game"].is_sorted()
    assert moves.group_by("game").len().height == run.games

    some = range(5, run.games, 700)
    assert run.moves(some).collect().equals(moves.filter(pl.col("game").is_in(some)))
    assert run.moves().head(3).collect().equals(moves.head(3))
    chops = run.moves().filter(action="chop").select("game").collect()
    assert chops.height == run.deals.select(pl.col("chops").sum()).collect().item() > 0
    assert run.moves(range(0)).collect().schema == moves.schema


def test_a_comparison_whose_mixes_have_their_own_shuffles_has_its_hands_and_moves():
    run = tl.compare("greedy", "random", games=28, seed=1)
    assert run.hands().collect()["twos"].sum() == 4 * 5 * run.games
    assert run.moves().collect()["game"].n_unique() == run.games


@pytest.mark.parametrize("kind", ["simulate", "compare", "effects"])
def test_a_run_of_the_first_release_has_hands_and_moves(kind):
    run = tl.open_run(RELEASE / "planner" / kind)
    games = range(min(run.games, 20))
    turns = run.moves(games).group_by(KEY).agg(left=pl.col("cards_left").last())
    joined = turns.join(run.hands(games), on=KEY).join(run.deals, on=KEY).collect()
    assert joined.height >= 20
    assert joined["left"].equals(joined["cards_left"])
    assert joined["twos"].equals(joined["twos_dealt"])


def test_moves_that_no_longer_match_the_rows_are_refused_and_hands_still_come():
    mood = [0]
    run = tl.simulate([lambda view: view.legal_moves()[mood[0]]], games=2, seed=1, workers=1)
    mood[0] = -1
    with pytest.raises(tl.BadInput, match="Game 0 no longer plays out as it did"):
        run.moves().collect()
    assert run.hands().collect().height == 40


@pytest.mark.parametrize("games", [range(11), range(-1, 2), 3, [0, 1]])
def test_games_that_are_not_a_range_of_the_run_are_refused_at_once(games):
    with pytest.raises(tl.BadInput, match="game"):
        tl.simulate(games=10, seed=1).hands(games)


@pytest.mark.parametrize("keep", ["rows", "totals"])
def test_export_writes_the_frame_and_never_over_anything(tienlen, keep):
    tienlen("simulate", "greedy", "random", "--games", 40, "--keep", keep, "--out", "run")
    said = tienlen("export", "run", "moves", "--out", "m", "--game", "3-9", "--json").json()

    written = pl.read_parquet("m/*.parquet")
    assert written.equals(tl.open_run("run").moves(range(3, 10)).collect())
    assert (said["games"], said["rows"]) == (7, written.height)
    assert "not empty" in tienlen("export", "run", "hands", "--out", "m").refusal()
    assert "no game 40" in tienlen("export", "run", "hands", "--out", "h", "--game", 40).refusal()


def test_the_manuals_questions_are_answered(pytestconfig):
    page = (pytestconfig.rootpath / "docs" / "moves.md").read_text(encoding="utf-8")
    code = "".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    exec(code.replace("100_000", "2_000"), answers := {})
    assert 0.25 < answers["wins"]["won"].item() <= 1
    assert answers["leads"].height > 3
