import pytest
from polars import col

import tienlen_sim as tl
from tests.experiments.by_hand import paired


def compare(a="greedy", b="random", **options):
    return tl.compare(a, b, **{"games": 700, "seed": 1, "workers": 1} | options)


def seatings(run):
    """Who sat where in each game of the first block."""
    first = run.deals.filter(block=0, deal=0).sort("game", "seat").collect()
    return [tuple(game["entrant"]) for game in first.partition_by("game")]


@pytest.fixture(scope="module")
def unequal():
    return compare()


def test_a_block_is_every_mixed_seating_once(unequal):
    tables = seatings(unequal)
    assert len(tables) == len(set(tables)) == 2**4 - 2
    assert all(set(table) == {0, 1} for table in tables)


def test_differences_equal_the_manuals_formula_on_the_rows(unequal):
    summary, rows = unequal.summary(), unequal.deals.collect()
    a, b = rows.filter(entrant=0), rows.filter(entrant=1)
    assert summary["difference"] == paired(a, b, col("points"))
    assert summary["first_places_difference"] == paired(a, b, col("place") == 1)
    assert [mix["a_seats"] for mix in summary["mixes"]] == [1, 2, 3]
    for variant, mix in enumerate(summary["mixes"]):
        expected = paired(a.filter(variant=variant), b.filter(variant=variant), col("points"))
        assert mix["difference"] == expected


def test_the_verdict_names_the_better_side_whichever_it_is(unequal):
    swapped = compare("random", "greedy")
    assert (unequal.verdict, swapped.verdict) == ("a", "b")
    for run in (unequal, swapped):
        assert run.findings()[0].startswith("greedy is better than random, by 1.")
    assert not unequal.summary()["mixes_disagree"]


def test_a_difference_inside_the_margin_is_equivalent():
    assert compare(margin=3).verdict == "equivalent"


def test_a_strategy_without_randomness_equals_itself_exactly():
    summary = compare("greedy", "greedy").summary()
    assert summary["difference"] == {"mean": 0, "low": 0, "high": 0}
    assert summary["verdict"] == "equivalent"


def test_sides_that_never_differed_are_told_so_and_how_many_games_would_settle_it():
    # Where nobody may cheat, cheater plays as planner does.
    short = compare("cheater", "planner", games=200)
    assert short.verdict == "undecided"
    assert "never differed" in short.notes()[0]
    needed = short.summary()["games_to_decide"]
    assert needed < 20_000
    assert compare("cheater", "planner", games=needed, keep="totals").verdict == "equivalent"


def test_two_random_sides_draw_apart_and_are_told_how_many_games_would_decide():
    run = compare("random", "random", field="greedy")
    summary = run.summary()
    assert run.strategies == ["random (A)", "random (B)", "greedy"]
    assert summary["difference"]["mean"] != 0
    assert summary["verdict"] == "undecided"
    assert summary["games_to_decide"] > summary["games"]


@pytest.mark.parametrize("players", [4, 7])
def test_against_a_field_both_sides_get_the_same_seats_and_cards(players):
    rows = compare(field="greedy", players=players, games=100).deals.sort("game", "deal").collect()
    dealt = ["block", "deal", "seat", "twos_dealt", "pair_runs_dealt"]
    assert rows.filter(entrant=0).select(dealt).equals(rows.filter(entrant=1).select(dealt))
    assert rows.filter(col("entrant") < 2).height * players == rows.height


@pytest.mark.parametrize("players", [2, 3, 5, 8])
def test_both_sides_hold_each_seat_equally_often(players):
    tables = seatings(compare(players=players, games=1))
    assert {2 * sum(seat) for seat in zip(*tables, strict=True)} == {len(tables)}


def test_mixes_that_favour_different_sides_are_pointed_out():
    # Only second place scores. Greedy alone comes first, and random alone comes last.
    run = compare(rules=tl.load_rules(scoring=[0, 1, 0, 0]), games=2800)
    assert run.summary()["mixes_disagree"]
    assert "1 against 3 favours random" in run.notes()[0]
    assert "3 against 1 favours greedy" in run.notes()[0]


def test_until_decided_stops_early_at_the_same_game_with_any_workers():
    one, two = (compare(until_decided=True, games=10**6, workers=n).summary() for n in (1, 2))
    assert one == two
    assert (one["verdict"], one["finished"]) == ("a", True)
    assert one["games"] < 10_000


def test_until_decided_pays_with_a_wider_interval_and_keeps_to_its_cap():
    fixed, watched = (
        compare("random", "random", until_decided=flag).summary() for flag in (False, True)
    )
    assert watched["games"] == fixed["games"] == 700
    assert watched["difference"]["mean"] == fixed["difference"]["mean"]
    assert watched["difference"]["high"] > fixed["difference"]["high"]


def test_one_block_decides_nothing():
    summary = compare(games=1).summary()
    assert (summary["verdict"], summary["difference"]["low"]) == ("undecided", None)


@pytest.mark.parametrize("margin", [-0.1, float("nan"), float("inf"), "wide"])
def test_a_margin_is_a_number_that_is_not_negative(margin):
    with pytest.raises(ValueError, match="margin"):
        compare(margin=margin)


def test_the_games_still_needed_are_promised_only_if_the_gap_holds():
    result = tl.compare("random", "random", games=280, seed=1, workers=1, margin=0)
    needed = result.summary()["games_to_decide"]
    assert f"If that gap holds, about {needed:,} games" in result.findings()[0]
