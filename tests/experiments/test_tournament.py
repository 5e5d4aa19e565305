import numpy as np
import polars as pl
import pytest
from polars import col

import tienlen_sim as tl
from tests.experiments.by_hand import interval

NAMES = ["random", "greedy", "random", "greedy", "random"]


@pytest.fixture(scope="module")
def played():
    return tl.tournament(NAMES, rules="southern", games=1000, seed=1, workers=1)


@pytest.fixture(scope="module")
def meetings(played):
    """A row for each ordered pair of seats in each deal."""
    rows = played.deals.collect()
    pairs = rows.join(rows, on=["block", "game", "deal"]).filter(col("seat") != col("seat_right"))
    ahead = ((col("points") - col("points_right")).round(6).sign() + 1) / 2
    return pairs.with_columns(ahead=ahead)


def test_copies_of_a_strategy_tie_and_the_better_strategy_ranks_first(played):
    ranks = {each["name"]: (each["rank"], each["tied"]) for each in played.summary()["strategies"]}
    assert ranks == {
        **dict.fromkeys(["greedy", "greedy #2"], (1, True)),
        **dict.fromkeys(["random", "random #2", "random #3"], (3, True)),
    }
    assert "share first rank" in played.findings()[0]
    assert played.summary()["circles"] == []


def test_every_strategy_takes_every_seat_equally_often(played):
    counts = played.deals.group_by("entrant", "seat").len().collect()
    assert counts["len"].to_list() == [200 * 5] * (5 * 4)


def test_head_to_head_equals_the_manuals_formula_on_the_rows(played, meetings):
    (greedy,) = (each for each in played.summary()["strategies"] if each["name"] == "greedy")
    met = meetings.filter(entrant=1, entrant_right=2)
    assert greedy["ahead_of"]["random #2"] == interval(met, col("ahead"))


def test_ratings_expect_as_many_finishes_ahead_as_there_were(played, meetings):
    """That is the condition for a maximum of the likelihood."""
    rated = dict(played.tables()["ratings"].select("strategy", "mean").iter_rows())
    ratings = np.array([rated[name] for name in played.strategies])
    wins = 0.5 * (1 - np.eye(len(NAMES)))
    for a, b, ahead in meetings.group_by("entrant", "entrant_right").agg(col("ahead").sum()).rows():
        wins[a, b] += ahead
    chance = 1 / (1 + np.exp(ratings[None, :] - ratings[:, None]))
    assert ((wins + wins.T) * chance).sum(axis=1) == pytest.approx(wins.sum(axis=1))
    assert ratings.sum() == pytest.approx(0, abs=1e-9)


def test_where_only_the_winner_scores_the_lower_places_change_no_rating():
    def ratings(deal_ends):
        rules = tl.load_rules(scoring="winner", deal_ends=deal_ends, deals_per_game=1)
        run = tl.tournament(["random", "greedy", "planner"], rules=rules, games=600, seed=1)
        return run.tables()["ratings"]

    assert ratings("first_out").equals(ratings("last_player"))


def test_under_fayetteville_the_ranks_follow_the_points():
    names = ["random", "greedy", "planner", "cheater"]
    run = tl.tournament(names, rules="fayetteville", games=2000, seed=1, workers=1)
    points = [each["points_per_deal"]["mean"] for each in run.summary()["strategies"]]
    assert points == sorted(points, reverse=True)


def test_copies_without_randomness_have_ratings_that_hold_zero():
    run = tl.tournament(["greedy"] * 5, games=200, seed=2, workers=1)
    for each in run.summary()["strategies"]:
        assert each["rating"]["low"] <= each["rating"]["mean"] == 0 <= each["rating"]["high"]


def test_a_large_field_stores_a_bounded_number_of_totals(tmp_path):
    rules = tl.load_rules(deals_per_game=1)
    tl.tournament(["greedy"] * 64, rules=rules, games=64 * 130, seed=1, workers=1, out=tmp_path)
    totals = pl.read_parquet(tmp_path / "totals")
    assert totals["bucket"].n_unique() == 65  # 130 blocks are too many for 128 buckets of one
    assert totals.height <= 65 * 64 * (64 + 8)


def test_fewer_strategies_than_seats_still_fill_the_table():
    run = tl.tournament(["random", "greedy"], games=200, seed=1, workers=1)
    assert run.findings()[0].startswith("greedy ranks first.")


def test_too_few_blocks_separate_nobody():
    run = tl.tournament(["random", "greedy"], games=2, seed=1, workers=1)
    assert [(each["rank"], each["rating"]["low"]) for each in run.summary()["strategies"]] == [
        (1, None),
        (1, None),
    ]


@pytest.mark.parametrize("names", ["greedy", [], ["greedy"] * 65])
def test_a_tournament_takes_2_to_64_strategies(names):
    with pytest.raises(ValueError, match="strategies"):
        tl.tournament(names)
