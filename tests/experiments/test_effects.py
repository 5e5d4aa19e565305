import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import tienlen_sim as tl
from tests.experiments import by_hand
from tests.test_shell import pasted
from tienlen_sim.experiments.common.planning import Conditions
from tienlen_sim.experiments.effects.ask import plan_effects
from tienlen_sim.experiments.effects.changes import Request, as_requests, changes_asked
from tienlen_sim.experiments.effects.contrasts import Contrast
from tienlen_sim.experiments.effects.duration import forecast
from tienlen_sim.experiments.effects.listings import listings
from tienlen_sim.experiments.effects.measures import Measure, measure_names
from tienlen_sim.experiments.effects.sentences import claim
from tienlen_sim.experiments.effects.significance import agreement, mark_real
from tienlen_sim.report.kinds.effects import sections
from tienlen_sim.runs.machine import Machine
from tienlen_sim.stats.estimate import Estimate

ZERO = {"mean": 0, "low": 0, "high": 0}
LEAD = (pl.col("place_right") - pl.col("place")).sign()


def measure(strategies="greedy", *, games=600, mixed=False, **asked):
    return tl.effects(strategies, games=games, mixed=mixed, seed=1, workers=1, **asked)


def by_name(result):
    return {variant["name"]: variant for variant in result.summary()["variants"]}


def meetings(rows):
    """A row for each seat of greedy with each seat of random in the same deal."""
    return rows.filter(strategy="greedy").join(rows.filter(strategy="random"), on=["game", "deal"])


def names(*vary, rules="playpendium", **asked):
    return [each.name for each in changes_asked(tl.load_rules(rules), 4, Request(vary, **asked))]


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ("Pass-Locks-Out", ["pass_locks_out=false"]),
        ("chop_after_pass", ["chop_after_pass=four_pairs", "chop_after_pass=never"]),
        ("chops = NONE, southern,none", ["chops=none", "chops=southern"]),
        (
            "instant_wins=dragon+four_twos,none",
            ["instant_wins=dragon+four_twos", "instant_wins=none"],
        ),
        ("scoring=[3,1,0,0],winner", ["scoring=3+1+0+0", "scoring=winner"]),
        ("players=2..6:2,7", ["players=2", "players=4", "players=6", "players=7"]),
        ("hand_size = 9 .. 11", ["hand_size=9", "hand_size=10", "hand_size=11"]),
        ("catch_chance=0.1..0.3:0.1", [f"catch_chance=0.{n}" for n in (1, 2, 3)]),
        ("catch_chance=0%..50%:50%", ["catch_chance=0", "catch_chance=0.5"]),
        ("players=2,6", ["players=2", "players=6"]),
        ("players", [f"players={size}" for size in (2, 3, 5, 6, 7, 8)]),
        ("hand_size", [f"hand_size={size}" for size in range(1, 18) if size != 13]),
    ],
)
def test_vary_tries_the_values_named_or_else_every_other(request_, expected):
    assert names(request_) == expected


def test_python_may_give_a_mapping_in_place_of_the_words_of_the_command():
    asked = {"chops": None, "frozen": True, "instant_wins": [("dragon", "four_twos"), "none"]}
    assert as_requests(asked) == ["chops", "frozen=true", "instant_wins=dragon+four_twos,none"]


def test_numpy_values_and_ranges_read_like_plain_ones():
    asked = {"hand_size": np.arange(11, 13), "players": range(2, 4), "frozen": np.True_}
    asked |= {"scoring": [np.array([3, 1, 0, 0])], "catch_chance": np.arange(1, 4) * 0.1}
    assert as_requests(asked) == [
        *("hand_size=11,12", "players=2,3", "frozen=true"),
        *("scoring=3+1+0+0", "catch_chance=0.1,0.2,0.3"),
    ]


def test_cross_tries_every_combination_and_each_part_alone():
    assert names("chops=classic,none", "players=2,3", cross=True) == [
        *("chops=none", "players=2", "players=3"),
        *("chops=none, players=2", "chops=none, players=3"),
    ]


def test_whole_leaves_out_the_single_settings():
    assert names(against=["northern", "southern"], whole=True) == ["northern", "southern"]


def test_against_tries_the_whole_set_and_then_each_difference_alone():
    assert names(against=["new-orleans"], rules="fayetteville") == [
        "new-orleans",
        "after_going_out=clear",
        "deal_ends=last_player",
        "scoring=places",
        "shots=true",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Say what to change"),
        (["--vary", "chop"], "Did you mean 'chops'"),
        (["--vary", "player=2"], "Did you mean 'players'"),
        (["--vary", "chops="], "Write chops=VALUE"),
        (["--vary", "chops=sothern"], "southern"),
        (["--vary", "players=1"], "from 2 to 52"),
        (["--vary", "catch_chance"], "Name some"),
        (["--vary", "hand_size=12..2"], "runs backwards"),
        (["--vary", "hand_size=2..12:0"], "above 0"),
        (["--vary", "hand_size=2..12:3"], "End it at 11"),
        (["--vary", "hand_size=9...13"], "not a range"),
        (["--vary", "hand_size=2..x"], "not a range"),
        (["--vary", "hand_size=2..18"], "from 1 to 17"),
        (["--vary", "hand_size=2..3:0.5"], "whole number"),
        (["--vary", "catch_chance=0..0.5"], "longer than the range"),
        (["--vary", "price_quad=0..999999999"], "at most 100"),
        (["--vary", "chops=1..3"], "takes no range"),
        (["--vary", "chops", "--cross"], "two or more settings"),
        (["--vary", "hand_size", "--vary", "players", "--cross"], "17 × 7"),
        (["--vary", "chops", "--whole"], "--against"),
        (["--vary", "chops", "--metric", "skill=place"], "already"),
        (["--against", "sothern"], "Did you mean 'southern'"),
        (["--vary", "follow_suit", "--players", 6], "needs a single deck"),
        (["--vary", "auto_knock_seconds=" + ",".join(map(str, range(101)))], "at most 100"),
    ],
)
def test_a_bad_request_is_refused_and_touches_no_file(tienlen, tmp_path, arguments, message):
    assert message in tienlen("effects", "greedy", *arguments).refusal()
    assert not list(tmp_path.iterdir())


def test_a_variant_that_cannot_change_play_measures_exactly_zero_at_both_tables():
    result = measure(["random", "greedy"], vary="auto_knock_seconds=42", mixed=True)
    (variant,) = result.summary()["variants"]
    for found in (variant["effects"], variant["mixed_table"]["effects"]):
        assert {"chops_per_deal", "turns_per_deal", "opener_edge", "skill"} <= found.keys()
        assert all(each == ZERO for each in found.values())
    assert not variant["came_into_play"]
    assert "not the same as having no effect" in " ".join(result.notes())


def test_greedy_never_meets_the_lock_out_but_random_does():
    assert not by_name(measure(vary="pass_locks_out"))["pass_locks_out=false"]["came_into_play"]
    assert by_name(measure("random", vary="pass_locks_out"))["pass_locks_out=false"][
        "came_into_play"
    ]


@pytest.mark.parametrize(("who", "vary"), [("greedy", "price_quad=9"), ("champion", "cheating")])
def test_a_rule_that_the_players_make_no_use_of_is_said_to_be_their_result(who, vary):
    (finding,) = [e for e in measure(who, vary=vary, games=60).findings() if "no deal" in e]
    assert finding.startswith(f"With {who} playing, ")


def test_another_scoring_leaves_play_alone_and_makes_points_incomparable():
    result = measure(["greedy", "random"], vary=["scoring=winner,3+2+1+0", "chop_payments"])
    winner, same, paying = by_name(result).values()
    assert winner["came_into_play"]
    assert not winner["points_comparable"]
    assert winner["effects"]["turns_per_deal"] == ZERO
    assert winner["effects"]["first_places:greedy"]["mean"] == 0
    assert "points_per_deal:greedy" not in winner["effects"]
    assert same["effects"]["points_per_deal:greedy"] == ZERO
    assert paying["effects"]["chops_per_deal"] == ZERO
    assert "paid_per_deal" in paying["real"]
    assert "left out under scoring=winner," in " ".join(result.method())


def test_without_a_chop_table_every_chop_is_lost():
    summary = measure(vary={"chops": "none"}).summary()
    (variant,) = summary["variants"]
    for name in ("chops_per_deal", "twos_chopped_share"):
        assert variant["effects"][name]["mean"] == pytest.approx(-summary["base"][name]["mean"])
        assert name in variant["real"]


def test_a_rule_of_play_changes_the_bombs_dealt_by_exactly_zero():
    playing, dealing = by_name(measure(vary=["chops=none", "hand_size=12"])).values()
    assert playing["effects"]["bombs_per_deal"] == ZERO
    assert dealing["effects"]["bombs_per_deal"]["high"] < 0


def test_a_variant_equal_to_the_base_is_called_that_and_not_a_rule_that_never_came_up():
    result = measure(vary="chops=classic")
    assert result.findings() == ["Nothing differs from the base rules under chops=classic."]
    assert result.notes() == []


def test_differences_and_intervals_equal_a_query_of_the_rows():
    result = measure(["greedy", "random"], vary="deal_ends", games=2000)
    rows = result.deals.collect()
    base, variant = (rows.filter(variant=index) for index in (0, 1))
    found = by_name(result)["deal_ends=first_out"]["effects"]
    scaled = (4 - pl.col("place")) / 3
    opened = pl.col("position") == 0
    # A row is one seat of four, so a count for the table is four times its mean.
    assert found["chops_per_deal"] == by_hand.paired(variant, base, 4 * pl.col("chops"))
    assert found["opener_edge"] == by_hand.paired(variant, base, scaled * (4 * opened - 1))
    assert found["skill"] == by_hand.paired(meetings(variant), meetings(base), LEAD)
    mine = (side.filter(strategy="greedy") for side in (variant, base))
    assert found["points_per_deal:greedy"] == by_hand.paired(*mine, pl.col("points"))


def test_table_sizes_are_compared_unpaired_on_scaled_places():
    result = measure(["greedy", "random"], vary="players=2")
    variant = by_name(result)["players=2"]
    mine = result.deals.filter(strategy="greedy").collect()
    four, two = (mine.filter(variant=index)["place"] for index in (0, 1))
    expected = (2 - two).mean() - ((4 - four) / 3).mean()
    assert variant["effects"]["scaled_place:greedy"]["mean"] == pytest.approx(expected)
    assert not variant["paired"]
    assert not {"points_per_deal:greedy", "first_places:greedy"} & variant["effects"].keys()


def test_skill_is_the_lead_of_seat_over_seat_whatever_the_size_of_the_table():
    result = measure(["greedy", "random"], vary="players=2,3")
    levels = result.tables()["levels"].filter(metric="skill")["mean"]
    rows = result.deals.collect()
    leads = [meetings(rows.filter(variant=n)).select(LEAD.mean()).item() for n in range(3)]
    assert levels.to_list() == pytest.approx(leads)


def test_no_measure_of_standing_reads_places_that_pay_nothing():
    rules = tl.load_rules(scoring="winner")
    result = measure(["greedy", "random"], rules=rules, vary="deal_ends")
    found = by_name(result)["deal_ends=first_out"]["effects"]
    moved = {name for name, each in found.items() if each["mean"]}
    assert "turns_per_deal" in moved
    standings = {"skill", "opener_edge", "scaled_place:greedy", "better_player_wins"}
    assert standings <= found.keys() - moved


def test_the_measures_of_a_game_equal_a_query_of_the_rows():
    result = measure(["greedy", "random"], rules="southern", vary="chops=none", games=4000)
    base, points, score = result.summary()["base"], pl.col("points"), pl.col("score")
    rows = result.deals.filter(variant=0).collect()
    games = rows.group_by("game", "seat", "strategy").agg(
        score=points.sum().round(6), half=points.filter(pl.col("deal") < 2).sum().round(6)
    )
    won, last = score == score.max(), pl.col("half") == pl.col("half").min()
    games = games.with_columns(
        won=(won / won.sum()).over("game"),
        last=(last / last.sum() * (last.sum() < 4)).over("game"),
    )
    expected = {
        "score_spread": games["score"].std(ddof=0),
        "better_player_wins": games.filter(strategy="greedy")["won"].mean(),
        "comebacks_share": (games["won"] * games["last"]).sum() / games["last"].sum(),
    }
    expected["opener_wins_share"] = (rows.filter(position=0)["place"] == 1).mean()
    assert {name: base[name]["mean"] for name in expected} == pytest.approx(expected)
    worst = games["score"].sort().head(len(games) // 20).mean()
    assert base["bad_night_loss"]["mean"] == pytest.approx(games["score"].mean() - worst, rel=0.01)


def test_doubling_every_score_doubles_the_spread_and_leaves_the_wildness():
    summary = measure(vary="scoring=6+4+2+0").summary()
    found = summary["variants"][0]["effects"]
    for name in ("score_spread", "bad_night_loss"):
        assert found[name] == pytest.approx(summary["base"][name])
    assert found["wildness"]["mean"] == found["comebacks_share"]["mean"] == 0


@pytest.mark.parametrize("rules", ["playpendium", "northern", "dem-la"])
def test_choices_passes_and_early_twos_are_those_that_a_strategy_sees(rules):
    seen = Counter()

    @tl.strategy
    def noting(view):
        move = view.random_move()
        if view.rules.deals_per_game == 5 and (move or not view.has_passed(view.seat)):
            has_choice = len(view.legal_moves()) > 1
            seen.update(turns=1, choices=has_choice, answers=has_choice and not view.leading)
            seen.update(passes=has_choice and not move)
            seen.update(twos=move.cards.count(tl.TWO) * (len(view.hand) > 6))
        return move

    result = measure(noting, rules=rules, vary="deals_per_game=1", games=24)
    base = {name: each["mean"] for name, each in result.summary()["base"].items()}
    assert base["choices_share"] == pytest.approx(seen["choices"] / seen["turns"])
    assert base["free_passes_share"] == pytest.approx(seen["passes"] / seen["answers"])
    assert base["early_twos_share"] == pytest.approx(seen["twos"] / (12 * 5 * 4))


def test_prices_that_only_add_have_no_interaction():
    vary = ["price_red_two=4", "price_black_two=3"]
    (crossed,) = measure(rules="southern", vary=vary, cross=True).summary()["interactions"]
    assert crossed["name"] == "price_red_two=4, price_black_two=3"
    assert crossed["effects"]["paid_per_deal"] == ZERO


def test_a_price_interacts_with_the_payment_that_uses_it():
    result = measure(vary=["chop_payments", "price_red_two=9"], cross=True)
    paying, _, both = (each["effects"] for each in by_name(result).values())
    (crossed,) = result.summary()["interactions"]
    extra = both["paid_per_deal"]["mean"] - paying["paid_per_deal"]["mean"]
    assert crossed["effects"]["paid_per_deal"]["mean"] == pytest.approx(extra)
    assert "paid_per_deal" in crossed["real"]
    assert "do not simply add up" in " ".join(result.findings())


def test_neither_a_truism_nor_an_interaction_with_nothing_left_is_a_finding():
    result = measure(vary=["chops=none", "players=2,3"], cross=True, games=3000)
    assert "chops_per_deal" in result.summary()["interactions"][0]["real"]
    assert "chops in 100 deals, where" not in " ".join(result.findings())
    assert "are 0 chops" not in " ".join(result.findings())


def test_a_rule_that_merely_did_not_come_up_is_zero_without_certainty():
    result = measure(vary="chop_after_pass=never", games=40)
    (variant,) = result.summary()["variants"]
    chops = variant["effects"]["chops_per_deal"]
    assert not variant["came_into_play"]
    assert chops["low"] < chops["mean"] == 0 < chops["high"]
    assert result.notes()[0].startswith("In 20 games each way")


def test_only_skill_compares_the_better_player_across_table_sizes():
    result = measure((), vary="players=2", mixed=True, games=200)
    found = by_name(result)["players=2"]["effects"]
    assert "skill" in found
    assert "better_player_wins" not in found
    assert "champion, against greedy; luck alone would give it 50%" in result.who_plays()


def test_a_small_change_is_called_slight():
    story = measure(vary="deal_ends").story
    key = "deal_ends=first_out", "turns_per_deal"
    large = story.effects[key]
    small = replace(large, change=Estimate(-0.06 * large.base))
    assert claim(story, large).endswith("makes deals shorter")
    assert claim(story, small).endswith("makes deals slightly shorter")
    assert story.rank(large) < story.rank(small)


def test_a_title_names_presets_as_people_write_them():
    result = measure(against="dem-la", games=1)
    assert result.title == "The effects of switching from Playpendium to the Đếm lá rules"


def test_an_impossible_variant_is_skipped_with_its_reason():
    result = measure(
        ["greedy", "random", "planner"], rules="northern", vary=["decks=2", "players=2,3"]
    )
    assert list(by_name(result)) == ["players=3"]
    assert "follow_suit needs a single deck" in result.skipped["decks=2"]
    assert "leave out" in result.skipped["players=2"]


def test_the_default_table_is_champion_and_the_mixed_table_shows_skill():
    result = measure((), vary="chops=none", mixed=True)
    assert result.summary()["lineup"] == ["champion"] * 4
    assert result.tables()["levels"].filter(table="mixed", metric="skill")["low"].min() > 0
    (variant,) = result.summary()["variants"]
    for name in ("skill", "better_player_wins"):
        assert variant["effects"][name] == variant["mixed_table"]["effects"][name]


def test_a_stored_run_opens_to_the_same_result_and_its_command_repeats_it(tienlen):
    asked = ["greedy", "random", "--against", "northern", "--vary", "players=3", "--no-mixed"]
    first = tienlen("effects", *asked, "--games", 300, "--out", "run", "--json").json()
    result = tl.open_run("run")
    assert result.summary() == first
    assert tienlen(*result.command.split()[1:], "--json").json() == first


def test_findings_warn_first_and_then_put_the_large_before_the_slight():
    result = measure(vary="deal_ends", games=4000)
    caution, *told = result.findings()
    assert caution.endswith("To seat champion instead: tienlen effects --vary deal_ends --no-mixed")
    assert 1 < len(told) < 5
    assert told[0].startswith("With greedy playing, ending at the first player out ")
    assert all(line.startswith("With greedy playing, ") for line in told)
    shorter = next(n for n, line in enumerate(told) if "makes deals shorter" in line)
    assert any("slightly more to decide" in line for line in told[shorter + 1 :])
    assert not any("=" in line or "_" in line for line in told)


def test_a_change_that_nobody_could_adapt_to_gets_no_warning():
    said = " ".join(measure(vary="deals_per_game=3").findings())
    assert "tienlen" not in said
    assert "With greedy" not in said


def test_players_who_know_the_rule_have_less_to_decide_and_chop_more_at_the_first_out():
    result = measure((), vary="deal_ends", games=8000)
    (variant,) = result.summary()["variants"]
    assert variant["effects"]["choices_share"]["high"] < 0
    assert variant["effects"]["chops_per_deal"]["mean"] > 0
    assert result.caution() is None
    assert result.findings()[0].startswith("Ending at the first player out ")


def test_champions_own_error_widens_only_what_its_play_could_change():
    result = measure((), vary=["hand_size=12", "deals_per_game=4"], games=1200)
    found = {(each.variant, each.measure.name): each.change for each in result.contrasts}

    def errors_wide(*key):
        return (found[key].high - found[key].low) / 2 / found[key].error

    assert errors_wide("hand_size=12", "turns_per_deal") > 3
    assert errors_wide("hand_size=12", "bombs_per_deal") == pytest.approx(1.96, abs=0.02)
    assert errors_wide("deals_per_game=4", "turns_per_deal") == pytest.approx(1.96, abs=0.02)


@pytest.mark.parametrize(
    ("named", "pair"),
    [("random", "champion"), ("planner", "planner"), (["planner", "champion@1"], "champion@1")],
)
def test_at_the_mixed_table_a_named_champion_or_planner_keeps_its_seats(named, pair):
    result = measure(named, vary="frozen", mixed=True, games=1)
    assert result.tables_played["mixed"] == f"{pair} and greedy in alternate seats"


def test_the_better_player_is_the_one_that_scores_more_under_those_rules():
    result = measure(["greedy", "random"], vary="scoring=0+1+2+3", games=800)
    leads = result.tables()["levels"].filter(metric="skill")["mean"]
    assert leads[1] == pytest.approx(leads[0])  # the same cards, with the places turned round
    assert leads[0] > 0
    assert "is greedy, against random" in result.who_plays()
    assert "Under scoring=0+1+2+3, it is random instead." in result.who_plays()
    # Three seats of random would win more games than one of greedy, skill or no.
    assert "better_player_wins" not in result.summary()["variants"][0]["effects"]


def test_going_out_first_is_not_called_a_gain_where_another_place_scores_more():
    result = measure((), vary="scoring=0+1+2+3", mixed=True)
    said = [claim(result.story, each) for each in result.story.clear]
    assert "Scoring the places 0, 1, 2, 3 lets the opener go out first more often" in said
    assert not re.search("worth|winning|helps|hurts", " ".join(said))


def test_no_rule_set_is_called_fairest_where_the_opener_may_not_want_to_be_first():
    def said(scoring):
        others = [tl.load_rules("fayetteville", scoring=scoring), "southern"]
        return " ".join(measure(against=others, whole=True, games=3000).findings())

    assert "fairest" in said([3, 1, 0, 0])
    assert "fairest" not in said([1, 3, 0, 0])


def test_the_suggested_check_seats_the_same_players(tienlen):
    table = ["champion@1", "champion@1", "planner", "greedy"]
    small = ["--games", 1, "--workers", 1]
    screen = tienlen("effects", *table, "--vary", "frozen", "--no-mixed", *small).out
    trained = "--trainings", 2, "--train-games", 20
    checked = pasted(tienlen, screen, "effects", *small, *trained, "--json").json()
    assert checked["lineup"] == table
    assert checked["adapt"] == {"trainings": 2, "train_games": 20}


@pytest.mark.parametrize(
    ("rules", "vary", "is_ours"),
    [("playpendium", "deal_ends", True), ("nhat-an-tat", "deal_ends", False)],
)
def test_ranking_losers_by_cards_is_called_our_choice_where_their_places_pay(rules, vary, is_ours):
    notes = " ".join(measure(rules=rules, vary=vary, games=20).notes())
    assert ("rests on ranking losers by cards left" in notes) == is_ours


def test_a_ruling_names_the_change_that_rests_on_it_and_not_each_combination():
    notes = " ".join(measure(vary=["deal_ends", "hand_size=9"], cross=True, games=40).notes())
    assert "ranking losers by cards left (deal_ends=first_out)." in notes


def test_a_price_that_nothing_uses_is_said_not_to_matter():
    (note,) = measure(vary="price_quad=9", games=20).notes()
    assert "cannot matter" in note


def test_a_handful_of_bad_nights_gives_no_interval():
    (variant,) = measure(vary="follow_suit", games=60).summary()["variants"]
    assert variant["effects"]["bad_night_loss"]["low"] is None
    assert variant["effects"]["score_spread"]["low"] is not None


def test_the_spread_is_not_called_typical():
    assert "standard deviation" in " ".join(measure(vary="scoring=9+6+3+0").findings())


def charts_of(result):
    return {chart.name: chart for section in sections(result) for chart in section.charts}


def test_the_chart_of_one_change_has_the_clear_changes_of_the_screen_and_a_finding_for_a_title():
    result = measure(vary="deal_ends", games=2000)
    chart, (listing,) = charts_of(result)["effects"], listings(result.story)
    lines = [row[0].strip() for row in listing.rows] + ["No clear change"]
    on_screen = lines[1 : lines.index("No clear change")]
    assert [row.label for row in chart.groups[0].rows] == on_screen
    assert chart.caption.startswith(f"The {len(on_screen)} clear changes")
    assert result.findings()[1].startswith(chart.title)


@pytest.mark.parametrize(
    "vary", [["frozen", "deal_ends", "follow_suit"], ["scoring=6+4+2+0", "players=2,3"]]
)
def test_with_several_variants_the_bad_night_is_on_the_screen_and_on_a_chart(vary):
    result = measure(["greedy", "random"], vary=vary, games=4000)
    shown = [cell for each in listings(result.story) for row in each.rows for cell in row]
    assert "Points lost on a bad night" in shown
    assert "bad_night_loss" in charts_of(result)


def test_a_sweep_is_shown_in_order_with_the_base_among_its_values(tienlen):
    screen = tienlen("effects", "greedy", "--vary", "hand_size=12,9..10", "--games", 900).out
    rows = [line.split()[0] for line in screen.splitlines() if line.startswith("hand_size=")]
    assert rows[:4] == [f"hand_size={size}" for size in (9, 10, 12, 13)]
    assert max(map(len, screen.splitlines())) <= 80


def test_whole_rule_sets_stand_side_by_side_and_the_extremes_are_named(tienlen):
    asked = ["--against", "fayetteville", "--against", "southern", "--whole", "--games", 2000]
    screen = tienlen("effects", "greedy", "--no-mixed", *asked, "--seed", 1).out
    assert "deals are shortest under Fayetteville" in screen
    header = next(line for line in screen.splitlines() if line.startswith("Side by side"))
    assert header.split()[3:] == ["Playpendium", "Fayetteville", "Southern", "±"]


def test_a_single_block_gives_no_interval_and_no_finding(tienlen):
    done = tienlen("effects", "greedy", "--vary", "chops=none", "--games", 1)
    assert "Too few blocks" in done.out
    assert "Clear changes" not in done.out


def test_only_a_long_run_says_how_long_it_will_take():
    def said(games):
        asked = Conditions("playpendium", games=games)
        return forecast(
            plan_effects([], Request(["frozen"]), asked, (), None, mixed=True), Machine(2)
        )

    assert said(10_000) is None
    assert "minutes on 2 cores" in said(10**7)


def contrast(mean, error=1.0, name="chops_per_deal"):
    change = Estimate(mean, mean - 2 * error, mean + 2 * error, error, 1000)
    return Contrast("main", "v", Measure(name, name, None), True, 100.0, change, False)


def test_an_effect_that_stands_alone_may_be_luck_among_many():
    # 2.5 standard errors is p = 0.013: under 0.05, but not under 0.05 / 20.
    assert mark_real([contrast(2.5)])[0].real
    assert not mark_real([contrast(2.5), *[contrast(0.1)] * 19])[0].real
    assert mark_real([contrast(2.5), *[contrast(0.0, 0.0)] * 19])[0].real


def test_an_effect_beyond_luck_is_not_clear_while_its_interval_holds_zero():
    lucky = contrast(9.0)
    assert mark_real([lucky])[0].real
    assert not mark_real([replace(lucky, change=replace(lucky.change, low=-1.0))])[0].real


@pytest.mark.parametrize(
    ("main", "mixed", "expected"),
    [(9, 20, "agrees"), (3, 1, "agrees"), (9, 0.1, "partly"), (9, -9, "disagrees")],
)
def test_two_tables_agree_unless_an_effect_is_missing_or_reversed(main, mixed, expected):
    ours, theirs = mark_real([contrast(main), contrast(mixed)])
    assert agreement([ours], [theirs], 1)[0] == expected


def test_the_manual_names_every_measure():
    manual = (Path(__file__).parents[2] / "docs" / "effects.md").read_text(encoding="utf-8")
    for name in measure_names():
        assert f"`{name}`" in manual or f"`{name}:NAME`" in manual
