import json
import pickle

import numpy as np
import polars as pl
import pytest
from polars import col

import tienlen_sim as tl
from tests.experiments.by_hand import interval, row_of
from tienlen_sim.experiments.simulation import figures
from tienlen_sim.rules import rules_from_settings


def simulate(strategies="greedy", **options):
    return tl.simulate(strategies, **{"games": 200, "seed": 1, "workers": 1} | options)


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """2,501 blocks: buckets of four, and a last one that is short."""
    folder = tmp_path_factory.mktemp("mixed") / "run"
    run = simulate(["random", "greedy"], games=10_001, out=folder)
    return run, pl.read_parquet(folder / "deals/*.parquet")


@pytest.fixture(scope="module")
def alike():
    run = simulate(games=3000)
    return run, run.deals.collect()


def test_games_are_rounded_up_to_whole_blocks(mixed):
    run, rows = mixed
    assert run.summary()["games"] == rows["game"].n_unique() == 10_004


@pytest.mark.parametrize(
    ("metric", "amount", "base"),
    [
        ("points_per_deal", col("points"), None),
        ("first_places", col("place") == 1, None),
        ("cards_left_per_deal", col("cards_left"), None),
        ("bombs_per_deal", col("quads_dealt") + col("pair_runs_dealt"), None),
        ("chops_per_deal", col("chops"), None),
        ("chopped_per_deal", col("chopped"), None),
        ("chops_after_pass_per_deal", col("chops_after_pass"), None),
        ("over_chops_per_deal", col("over_chops"), None),
        ("dragons_per_deal", col("dragon"), None),
        ("twos_chopped_share", col("twos_chopped"), col("twos_played")),
    ],
)
def test_a_metric_equals_the_manuals_formula_on_the_rows(mixed, metric, amount, base):
    run, rows = mixed
    for strategy in run.summary()["strategies"]:
        assert strategy[metric] == interval(rows.filter(strategy=strategy["name"]), amount, base)


def test_places_scores_and_games_won_equal_the_formula_on_the_rows(mixed):
    run, rows = mixed
    games = rows.group_by("block", "game", "seat", "strategy").agg(score=col("points").sum())
    games = games.with_columns(place=col("score").rank("min", descending=True).over("game"))
    for strategy in run.summary()["strategies"]:
        for key, own in (("places", rows), ("game_places", games)):
            own = own.filter(strategy=strategy["name"])
            assert strategy[key] == [interval(own, col("place") == p) for p in (1, 2, 3, 4)]
    found = row_of(run.tables()["game_scores"], strategy="greedy", score=8)
    assert found == interval(games.filter(strategy="greedy"), col("score") == 8)


def test_bomb_fates_and_the_worth_of_hands_equal_the_formula_on_the_rows(mixed):
    run, rows = mixed
    made, own = run.tables(), rows.filter(strategy="greedy")
    quads, runs = col("quads_dealt"), col("pair_runs_dealt")
    for fate in ("chopped_with", "played", "broken", "held"):
        found = row_of(made["bomb_fates"], strategy="greedy", kind="any", fate=fate)
        assert found == interval(own, col(f"bombs_{fate}"), quads + runs)
    two = col("twos_dealt") == 2
    found = row_of(made["twos_worth"], strategy="greedy", twos=2)
    assert found == interval(own, col("points") * two, two)
    only_runs = (runs > 0) & (quads == 0)
    found = row_of(made["bomb_worth"], strategy="greedy", holding="run of pairs")
    assert found == interval(own, col("points") * only_runs, only_runs)


def test_every_chop_is_made_once_and_suffered_once(mixed):
    run, rows = mixed
    counts = run.pooled_tables()["chops"].pivot("role", index=["target", "bomb"], values="count")
    assert counts["made"].to_list() == counts["suffered"].to_list()
    assert counts["made"].sum() == rows["chops"].sum() > 0


def test_convergence_is_what_a_shorter_run_would_have_said(mixed):
    run, rows = mixed
    history = run.tables()["convergence"].filter(strategy="random")
    games, mean = history.select("games", "mean").row(10)
    assert mean == pytest.approx(
        rows.filter(col("game") < games, strategy="random")["points"].mean()
    )
    assert row_of(history, games=run.games) == row_of(run.tables()["points"], strategy="random")


def test_the_gain_from_changing_seats_is_measured(mixed):
    run, rows = mixed
    own = rows.filter(strategy="random")
    by_game, by_block = (
        own.group_by(key).agg(col("points").mean())["points"] for key in ("game", col("block") // 4)
    )
    gain = by_game.var() / by_game.len() / (by_block.var() / by_block.len())
    stated = float(run.method()[-1].split(" by ")[-1].split()[0])
    assert stated == pytest.approx(gain, abs=0.06)


def test_seats_that_play_alike_score_par_exactly_and_are_told_apart_by_position(alike):
    run, rows = alike
    summary = run.summary()
    assert summary["strategies"][0]["points_per_deal"] == {"mean": 1.5, "low": 1.5, "high": 1.5}
    for position, places in enumerate(summary["position_places"]):
        own = rows.filter(position=position)
        assert places == [interval(own, col("place") == p) for p in (1, 2, 3, 4)]


def test_the_openers_edge_equals_the_formula_on_the_rows(alike):
    run, rows = alike
    for deal in (0, 4):
        openers = rows.filter(position=0, deal=deal)
        found = row_of(run.tables()["opener_edge"], deal=deal)
        assert found == interval(openers, col("points") - 1.5)
    found = row_of(run.tables()["opener_convergence"], games=run.games)
    assert found == interval(rows.filter(position=0), col("points") - 1.5)


def test_a_mixed_table_has_no_places_by_position_and_warns_of_the_openers_edge(mixed):
    run, _ = mixed
    assert "position_places" not in run.tables()
    assert "measures skill too" in run.captions()["opener_edge"]


def test_a_stored_run_opens_to_the_same_result(mixed):
    run, _ = mixed
    opened = tl.open_run(run.folder)
    assert (opened.summary(), opened.findings()) == (run.summary(), run.findings())


def test_keeping_only_totals_changes_no_figure():
    assert simulate(keep="totals").summary() == simulate().summary()


def test_equal_names_are_pooled_and_the_last_fills_the_table():
    strategies = simulate(["greedy", "random", "greedy"], players=6).summary()["strategies"]
    assert [(each["name"], each["seats"]) for each in strategies] == [("greedy", 5), ("random", 1)]


def test_two_functions_with_one_name_are_kept_apart():
    def nth(index):
        @tl.strategy
        def bot(view):
            return view.legal_moves()[index]

        return bot

    run = simulate([nth(0), nth(-1)], games=4)
    assert run.strategies == ["bot", "bot #2"]
    assert not run.alike


def test_too_few_blocks_give_no_interval_and_say_so():
    summary = simulate(["greedy", "random"], games=8).summary()
    assert summary["strategies"][0]["points_per_deal"]["low"] is None
    assert "Too few blocks" in summary["notes"][0]


def test_chops_that_never_happened_have_an_interval_with_width():
    chops = simulate(rules=tl.load_rules(chops="none")).summary()["strategies"][0]["chops_per_deal"]
    assert chops == pytest.approx({"mean": 0, "low": 0, "high": -np.log(0.025) / 200})


def test_house_rules_bring_their_own_metrics_and_assumptions(mixed):
    run = simulate(["cheater", "greedy"], rules="new-orleans", games=400)
    cheater, own = run.summary()["strategies"][0], run.deals.filter(entrant=0).collect()
    assert cheater["shots_per_game"] == interval(own, col("shots"), col("deal") == 0)
    assert cheater["cheats_caught_share"] == interval(own, col("cheats_caught"), col("cheats"))
    tried = run.tables()["cheats"].filter(outcome="tried")
    assert tried["count"].sum() == own["cheats"].sum()
    assert "catch_chance = 0.25 and courtesy_chance = 0.75" in run.notes()[0]
    assert "shots_per_game" not in mixed[0].summary()["strategies"][0]


def test_payments_received_less_paid_equal_the_rows():
    run = simulate(["random", "greedy"], rules="southern", games=400)
    random = run.summary()["strategies"][0]
    net = random["received_per_deal"]["mean"] - random["paid_per_deal"]["mean"]
    assert net == pytest.approx(run.deals.filter(entrant=0).collect()["payments"].mean())


@pytest.mark.parametrize("players", [2, 7])
@pytest.mark.parametrize("rules", ["fayetteville", "new-orleans", "southern", "northern"])
def test_every_preset_gives_strict_json_with_ordered_intervals(rules, players):
    run = simulate(["random", "greedy"], rules=rules, players=players, games=70)
    json.dumps([run.summary(), run.findings(), run.method(), run.captions()], allow_nan=False)
    for table in run.tables().values():
        assert table.filter((col("low") > col("mean")) | (col("mean") > col("high"))).is_empty()


def test_a_notebook_shows_a_name_as_text():
    run = simulate(rules=rules_from_settings({}, "<i>x</i>"), games=4)
    page = run._repr_html_()
    assert "&lt;i&gt;x" in page
    assert "<i>" not in page
    assert "<td>greedy</td>" in page


def test_the_api_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert simulate(games=2).deals.collect().height == 2 * 5 * 4
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "options",
    [
        {"games": 0},
        {"games": 2.5},
        {"games": "many"},
        {"games": float("inf")},
        {"games": 10**30},
        {"seed": -1},
        {"seed": 2**53},
        {"seed": True},
        {"players": 1},
        {"keep": "all"},
        {"strategies": ["greedy"] * 3, "players": 2},
        {"strategies": 7},
    ],
)
def test_bad_input_is_a_value_error(options):
    with pytest.raises(ValueError, match=r"\w"):
        simulate(**options)


def test_a_folder_that_is_no_path_is_bad_input():
    for call in (lambda: tl.simulate(games=1, out=True), lambda: tl.open_run(None)):
        with pytest.raises(tl.BadInput, match="given by its path"):
            call()


def test_the_command_says_when_a_function_has_no_file_to_name():
    def first(view):
        return view.legal_moves()[0]

    run = tl.simulate([first, "greedy"], games=4, seed=1, workers=1)
    assert run.command.endswith("# put first in a file, and name that file here")


def test_a_note_says_when_the_cards_do_not_stretch_to_the_hand_size():
    run = simulate(rules=rules_from_settings({"hand_size": 17}, "long"), games=40)
    assert run.notes() == [
        "At 4 seats with one deck, a hand has 13 cards: there are too few for 17 each."
    ]


def test_an_exact_tie_is_called_a_tie():
    # Where nobody may cheat, cheater plays as planner does.
    first, second, *_ = tl.simulate(["cheater", "planner"], games=200, seed=1).findings()
    assert first.startswith("cheater and planner tie, with 1.5")
    assert "least" not in second


def test_points_that_can_be_negative_have_an_interval_on_both_sides_of_zero():
    rules = tl.load_rules(scoring="stakes")
    run = tl.simulate(["cheater", "planner"], rules=rules, games=200, seed=1)
    points = run.summary()["strategies"][0]["points_per_deal"]
    assert points["mean"] == 0 < points["high"] == -points["low"]


def test_a_whole_tables_places_are_not_certain_where_seats_could_tie():
    rules = tl.load_rules(instant_wins="dragon")
    first, second, *_ = tl.simulate(rules=rules, games=10, seed=1).summary()["strategies"][0][
        "places"
    ]
    assert first["low"] == first["high"] == 0.25
    assert second["low"] < second["mean"] == 0.25 < second["high"]


def test_the_screen_and_the_summary_make_no_table_that_only_charts_need(tienlen, monkeypatch):
    monkeypatch.setattr(figures, "_convergence", lambda _: 1 / 0)
    assert tienlen("simulate", "--games", 20).status == 0
    run = simulate()
    assert run.summary()["games"] == 200
    with pytest.raises(ZeroDivisionError):
        run.tables()


def test_a_result_can_be_pickled_with_some_of_its_tables_made(mixed):
    run = tl.open_run(mixed[0].folder)
    summary = run.summary()
    copy = pickle.loads(pickle.dumps(run))
    assert copy.summary() == summary
    assert copy.tables()["convergence"].equals(run.tables()["convergence"])
