import re
from pathlib import Path

import polars as pl
import pytest

import tienlen_sim as tl
from tests.experiments import by_hand
from tienlen_sim.experiments.effects.changes import as_requests, changes_asked
from tienlen_sim.experiments.effects.contrasts import Contrast
from tienlen_sim.experiments.effects.measures import Measure, table_measures
from tienlen_sim.experiments.effects.verdicts import agreement, controlled
from tienlen_sim.rules import PRESETS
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


def names(*vary, against=(), rules="playpendium"):
    return [change.name for change in changes_asked(tl.load_rules(rules), 4, vary, against)]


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


def test_another_scoring_leaves_play_alone_and_makes_points_incomparable():
    result = measure(["greedy", "random"], vary=["scoring=winner,3+2+1+0", "chop_payments"])
    winner, same, paying = by_name(result).values()
    assert winner["came_into_play"]
    assert not winner["points_comparable"]
    assert {name for name, each in winner["effects"].items() if each != ZERO} == {"skill"}
    assert "points_per_deal:greedy" not in winner["effects"]
    assert same["effects"]["points_per_deal:greedy"] == ZERO
    assert paying["effects"]["chops_per_deal"] == ZERO
    assert "paid_per_deal" in paying["real"]
    assert "Points are incomparable under scoring=winner," in " ".join(result.notes())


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


def test_the_change_in_a_share_is_told_in_percentage_points():
    (finding,) = measure(vary="chops=none").findings()
    assert re.search(r"2s chopped from [\d.]+% to 0\.0% \(-[\d.]+ ±[\d.]+ percentage", finding)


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


def test_skill_ignores_places_that_pay_nothing():
    rules = tl.load_rules(scoring="winner")
    result = measure(["greedy", "random"], rules=rules, vary="deal_ends")
    assert by_name(result)["deal_ends=first_out"]["effects"]["skill"]["mean"] == 0


def test_an_impossible_variant_is_skipped_with_its_reason():
    result = measure(
        ["greedy", "random", "planner"], rules="northern", vary=["decks=2", "players=2,3"]
    )
    assert list(by_name(result)) == ["players=3"]
    assert "follow_suit needs a single deck" in result.skipped["decks=2"]
    assert "leave out" in result.skipped["players=2"]


def test_the_default_table_is_planner_and_the_mixed_table_shows_skill():
    result = measure((), vary="chops=none", mixed=True)
    assert result.summary()["lineup"] == ["planner"] * 4
    assert result.tables()["levels"].filter(table="mixed", metric="skill")["low"].min() > 0
    assert "mixed table" in result.findings()[-1]


def test_a_stored_run_opens_to_the_same_result_and_its_command_repeats_it(tienlen):
    asked = ["greedy", "random", "--against", "northern", "--vary", "players=3", "--no-mixed"]
    first = tienlen("effects", *asked, "--games", 300, "--out", "run", "--json").json()
    result = tl.open_run("run")
    assert result.summary() == first
    assert tienlen(*result.command.split()[1:], "--json").json() == first


def test_the_forest_plot_fits_the_screen_with_the_largest_effect_first(tienlen):
    asked = ["--vary", "twos_in_sequences", "--vary", "chops=none", "--vary", "shots"]
    screen = tienlen("effects", "greedy", *asked, "--games", 3000, "--seed", 1).out
    plot = screen[screen.index("Variant and measure") :]
    assert plot.index("chops=none") < plot.index("twos_in_sequences=false")
    assert re.search(r"Chops per deal .* ●", plot)
    assert max(map(len, screen.splitlines())) <= 80


def test_a_single_block_gives_no_interval_and_no_finding(tienlen):
    done = tienlen("effects", "greedy", "--vary", "chops=none", "--games", 1)
    assert "Too few blocks" in done.out
    assert "●" not in done.out.replace("● is real", "")


def contrast(mean, error=1.0, name="chops_per_deal"):
    change = Estimate(mean, mean - 2 * error, mean + 2 * error, error, 1000)
    return Contrast("main", "v", Measure(name, name, None), True, 100.0, change, False)


def test_an_effect_that_stands_alone_may_be_luck_among_many():
    # 2.5 standard errors is p = 0.013: under 0.05, but not under 0.05 / 20.
    assert controlled([contrast(2.5)])[0].real
    assert not controlled([contrast(2.5), *[contrast(0.1)] * 19])[0].real
    assert controlled([contrast(2.5), *[contrast(0.0, 0.0)] * 19])[0].real


@pytest.mark.parametrize(
    ("main", "mixed", "expected"),
    [(9, 20, "agrees"), (3, 1, "agrees"), (9, 0.1, "partly"), (9, -9, "disagrees")],
)
def test_two_tables_agree_unless_an_effect_is_missing_or_reversed(main, mixed, expected):
    ours, theirs = controlled([contrast(main), contrast(mixed)])
    assert agreement([ours], [theirs], 1)[0] == expected


def test_the_manual_names_every_measure():
    manual = (Path(__file__).parents[2] / "docs" / "effects.md").read_text(encoding="utf-8")
    for each in table_measures(map(tl.load_rules, PRESETS)):
        assert f"`{each.name}`" in manual
