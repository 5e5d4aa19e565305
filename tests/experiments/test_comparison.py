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


def test_the_seatings_of_a_mix_share_their_cards_and_each_mix_has_its_own(unequal):
    games = unequal.deals.sort("game", "deal", "seat").group_by("block", "variant", "game")
    dealt = games.agg("twos_dealt").filter(block=0).collect()
    assert dealt.n_unique(["variant", "twos_dealt"]) == dealt.n_unique("twos_dealt") == 3


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize(("settings", "games_a_block"), [({}, 4), ({"deal_ends": "first_out"}, 5)])
def test_a_side_that_is_the_field_plays_little_or_not_at_all_for_the_same_answer(
    settings, games_a_block, swapped
):
    def played(side, games):
        pair = ("random", side)[:: -1 if swapped else 1]
        return compare(*pair, field="planner", rules=tl.load_rules(**settings), games=games)

    # Where nobody may cheat, cheater plays as planner does, but that is not known beforehand.
    short, full = played("planner", 20 * games_a_block), played("cheater", 20 * 8)
    assert short.blocks == full.blocks == 20
    for table in ("differences", "points", "places"):
        ours, theirs = (
            run.tables()[table].head(8 if table == "places" else 2) for run in (short, full)
        )
        assert ours["mean"].to_list() == pytest.approx(theirs["mean"].to_list())
    assert short.summary()["difference"] == pytest.approx(full.summary()["difference"])


def test_a_slow_strategy_is_decided_on_fewer_blocks():
    def awake(view):
        return view.cheapest()

    def dozy(view):
        return view.cheapest() if view.leading or view.random() < 0.7 else tl.PASS

    def half_width(slow):
        pair = tl.strategy(slow=slow)(awake), tl.strategy(dozy)
        found = compare(*pair, until_decided=True, games=8 * 14).summary()["difference"]
        return found["high"] - found["mean"]

    assert half_width(slow=True) < half_width(slow=False) / 2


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
    rows = (
        compare("planner", field="greedy", players=players, games=100)
        .deals.sort("game", "deal")
        .collect()
    )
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
