"""What the ratings of a score sheet allow for, and what they will not claim."""

import math

import numpy as np
import polars as pl
import pytest

import tienlen_sim as tl
from benchmarks.sheets import among_equals, with_a_better_player, with_good_evenings


def rated(games, dates=None, **options):
    frame = pl.DataFrame(games, infer_schema_length=None)
    if dates is not None:
        frame = frame.with_columns(date=pl.Series(dates))
    return tl.rate(frame, **options).summary()


def by_name(summary, key="rating"):
    return {p["name"]: p[key]["mean"] if key == "rating" else p[key] for p in summary["players"]}


def duels(winner, loser, wins, losses):
    return [{winner: 1, loser: 0}] * wins + [{winner: 0, loser: 1}] * losses


def drawn(strengths, games, seed=1):
    """Sorting strengths plus Gumbel noise draws a Plackett-Luce order."""
    noisy = np.array([*strengths.values()]) + np.random.default_rng(seed).gumbel(
        size=(games, len(strengths))
    )
    return [dict(zip(strengths, row, strict=True)) for row in noisy.argsort().argsort().tolist()]


def test_a_gap_is_the_log_odds_of_winning_after_four_even_games():
    found = by_name(rated(duels("An", "Bình", 28, 8)))
    assert found == pytest.approx({"An": math.log(30 / 10) / 2, "Bình": -math.log(30 / 10) / 2})


def test_a_tie_is_half_a_win_each_way():
    tied = rated(duels("An", "Bình", 20, 0) + [{"An": 5, "Bình": 5}] * 16)
    assert by_name(tied) == pytest.approx(by_name(rated(duels("An", "Bình", 28, 8))))


def test_players_who_always_tie_share_first_rank():
    found = rated([{"An": 0, "Bình": 0, "Chi": 0}] * 30)
    assert [(p["rank"], p["tied"], p["rating"]["mean"]) for p in found["players"]] == [
        (1, True, 0)
    ] * 3
    assert found["groups"] == [{"games": 30, "luck_share": 1, "more_evenings": None}]


def test_one_who_wins_seldom_but_more_points_is_rated_higher():
    found = rated(([{"An": -1, "Bình": 1}] * 3 + [{"An": 9, "Bình": -9}]) * 50)
    assert by_name(found, "rank") == {"An": 1, "Bình": 2}


def test_beating_a_strong_player_counts_for_more_than_beating_a_weak_one():
    games = duels("Strong", "Weak", 90, 10) + duels("An", "Strong", 25, 25)
    found = by_name(rated(games + duels("Bình", "Weak", 35, 15)))
    assert found["An"] > found["Bình"] + 0.5


def test_the_points_of_a_larger_table_do_not_make_a_player_stronger():
    even = dict.fromkeys(["An", "Bình", "Chi", "Dũng", "Em", "Gia"], 0)
    found = rated(drawn(even, 300) + drawn({"An": 0, "Hoa": 0}, 300))
    assert set(by_name(found, "rank").values()) == {1}
    assert max(map(abs, by_name(found).values())) < 0.3


def test_places_and_penalties_rate_like_the_points_that_they_mirror():
    points = drawn({"An": 1, "Bình": 0, "Chi": -1}, 40)
    places = [{name: 3 - score for name, score in game.items()} for game in points]
    as_places, as_penalties = rated(places, places=True), rated(places, lower_wins=True)
    assert by_name(as_places) == by_name(as_penalties) == pytest.approx(by_name(rated(points)))
    assert "points" not in as_places["players"][0]
    assert by_name(as_penalties, "points")["An"] == sum(game["An"] for game in places)


@pytest.mark.parametrize(("games", "visits"), [(12, 3), (300, 3), (300, 12)])
def test_a_visitors_lucky_games_do_not_put_them_first(games, visits):
    lucky = [{"Khách": 9, "An": 0, "Bình": 0}] * visits
    found = rated(drawn({"An": 1, "Bình": 0, "Chi": -1}, games) + lucky)
    assert [(p["name"], p["rank"]) for p in found["players"] if p["provisional"]] == [("Khách", 4)]
    assert found["players"][-1]["name"] == "Khách"


def test_a_guest_of_an_old_club_does_not_keep_its_best_from_being_named():
    games = drawn({"An": 0.5, "Bình": 0, "Chi": 0}, 1000) + drawn({"Khách": 0.5, "Chi": 0}, 24)
    found = rated(games)
    assert (found["players"][0]["name"], found["players"][0]["tied"]) == ("An", False)
    assert by_name(found, "provisional")["Khách"]


def test_evenings_that_happen_to_be_alike_prove_no_more_than_their_games():
    # 16 wins in 24 come by chance about one time in seven.
    found = rated(duels("An", "Bình", 2, 1) * 8, sorted([*range(1, 9)] * 3))
    assert found["players"][0]["tied"]


def test_players_who_never_met_are_ranked_apart():
    found = rated(duels("An", "Bình", 50, 10) + duels("Chi", "Dũng", 40, 0))
    ranks = [(p["name"], p["group"], p["rank"]) for p in found["players"]]
    assert ranks == [("An", 1, 1), ("Bình", 1, 2), ("Chi", 2, 1), ("Dũng", 2, 2)]
    assert "2 groups that never met" in found["findings"][0]


def test_one_game_between_two_tables_does_not_rank_their_best():
    games = duels("An", "Bình", 900, 100) + duels("Chi", "Dũng", 700, 300)
    found = rated([*games, {"Bình": 0, "Dũng": 0}])
    assert found["players"][0]["tied"]


def test_playing_each_evenings_games_again_does_not_narrow_an_interval():
    games = drawn({"An": 0.5, "Bình": 0, "Chi": -0.5}, 200)
    evenings = [1 + game // 10 for game in range(200)]

    def width(summary):
        rating = summary["players"][0]["rating"]
        return rating["high"] - rating["low"]

    once = width(rated(games * 3, evenings * 3))
    assert width(rated(games * 9, evenings * 9)) == pytest.approx(once, rel=0.1)
    assert width(rated(games * 9)) < once / 2


def test_three_evenings_give_no_interval_and_no_winner():
    found = rated(duels("An", "Bình", 90, 0), [1, 2, 3] * 30)
    assert [(p["tied"], p["rating"]["low"]) for p in found["players"]] == [(True, None)] * 2
    assert "each needs 4 evenings" in found["findings"][0]


def test_the_evenings_that_it_asks_for_are_enough_if_the_gap_holds():
    games = duels("An", "Bình", 11, 9)
    more = rated(games * 5)["groups"][0]["more_evenings"]
    assert rated(games * (5 + more // 20))["groups"][0]["more_evenings"] == 0
    assert rated(games * (5 + more // 80))["players"][0]["tied"]


def test_luck_is_the_variance_of_a_coin_over_that_of_the_result():
    # 60 wins in 100 are 2 standard deviations from even, and 1 / 2² is a quarter.
    luck = rated(duels("An", "Bình", 60, 40))["groups"][0]["luck_share"]
    assert luck == pytest.approx(1 / 4, abs=0.02)


def test_a_running_total_follows_the_dates():
    frame = pl.DataFrame({"date": ["2026-02-01", "2026-01-01"], "An": [5, -2], "Bình": [-5, 2]})
    running = tl.rate(frame).tables()["running_totals"].filter(player="An")
    assert running.select("game", "total").rows() == [(1, -2), (2, 3)]


def test_simulated_sheets_name_no_winner_among_equals_and_find_a_better_player():
    rates = [
        *among_equals("playpendium", 4, evenings=30, sheets=30),
        *with_good_evenings(sheets=30),
        *with_a_better_player("playpendium", evenings=30, sheets=15),
    ]
    assert [rate for rate in rates if not rate.holds] == []
