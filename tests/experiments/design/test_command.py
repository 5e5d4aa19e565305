"""`design` on real games. A cap of 5 cuts đếm lá's losses so far that few games show it."""

import json
import shlex
import shutil
from pathlib import Path
from types import SimpleNamespace

import polars as pl
import pytest

import tienlen_sim as tl
from tienlen_sim.experiments.design import search
from tienlen_sim.experiments.design.ask import design
from tienlen_sim.experiments.design.goal import MORE, Aim, Goal, measures_of
from tienlen_sim.experiments.design.heats import Heats
from tienlen_sim.runs.rounds import Rounds
from tienlen_sim.runs.run import open_folder

QUICKLY = {"rules": "dem-la", "games": 6000, "seed": 1, "workers": 1}
# champion never cheats, so allowing it changes nothing.
GENTLER = QUICKLY | {"less": "score_spread", "vary": ["bill_cap=5", "cheating"], "changes": 2}
TYPED = ("design", "--rules", "dem-la", "--seed", 1, "--workers", 1)


@pytest.fixture(scope="module")
def gentler(tmp_path_factory):
    out = tmp_path_factory.mktemp("design") / "run"
    return design(**GENTLER, require="better_player_wins >= 55%", out=out)


def without_files(summary):
    return json.loads(json.dumps(summary), object_hook=lambda part: part | {"file": None})


def test_the_change_that_helps_is_proposed_without_the_idle_one(gentler):
    summary = gentler.summary()
    (proposal,) = summary["proposals"]
    assert proposal["changes"] == {"bill_cap": 5}
    assert summary["best_single"] == proposal
    assert proposal["measures"].keys() == summary["base"].keys()
    assert proposal["measures"]["score_spread"]["high"] < summary["base"]["score_spread"]["low"]
    assert tl.load_rules(proposal["file"]) == tl.load_rules("dem-la", bill_cap=5)
    assert gentler.findings()[0].startswith("Setting the cap on bills at 5 makes scores swing less")


def test_a_gain_in_points_is_told_with_how_much_less_is_at_stake(gentler):
    summary = gentler.summary()
    was, now = (
        each["bad_night_loss"]["mean"] / each["wildness"]["mean"]
        for each in (summary["base"], summary["proposals"][0]["measures"])
    )
    told = f"on an ordinary night: a score's usual swing is {now:.0f} points, down from {was:.0f}."
    assert f"Less is at stake {told}" in gentler.findings()[1]


def test_where_vary_allows_other_stakes_a_note_says_so():
    result = design(**QUICKLY, less="paid_per_deal", vary="deal_ends")
    assert [each.changes for each in result.proposals] == [{"deal_ends": "last_player"}]
    assert any("Proposal 1 would change the stakes" in each for each in result.notes())


def test_a_proposal_is_ready_for_effects_and_for_a_rule_sheet(gentler, tienlen):
    file = gentler.proposals[0].file
    found = tienlen("effects", *TYPED[1:], "--against", file, "--games", 60, "--json").json()
    assert found["variants"][0]["effects"]["score_spread"]["mean"] < 0
    assert tienlen("rules", "sheet", file, "--out", "sheet.html").status == 0
    assert "Nobody pays more than 5 in bills" in Path("sheet.html").read_text(encoding="utf-8")


def test_the_figures_are_those_of_effects_on_shuffles_that_the_search_never_saw(gentler):
    rounds = [each.plan for each in open_folder(gentler.folder).rounds]
    seeds = {
        kind: {plan.seed_of(each) for plan in rounds if plan.kind == kind for each in plan.variants}
        for kind in ("design heat", "effects")
    }
    assert len(seeds["design heat"]) > 1
    assert seeds["design heat"].isdisjoint(seeds["effects"])
    (final,) = (each for each in rounds if each.kind == "effects")
    again = tl.effects(vary="bill_cap=5", **QUICKLY | {"games": 6 * final.blocks}).summary()
    ours = gentler.summary()["proposals"][0]["effects"]["score_spread"]["mean"]
    assert ours == pytest.approx(again["variants"][0]["effects"]["score_spread"]["mean"])


def test_players_train_for_the_base_and_for_each_proposal(gentler):
    last = open_folder(gentler.folder).rounds[-2:]
    trained_for = [each.plan.entrants[-1].trained_for["rules"]["bill_cap"] for each in last]
    assert trained_for == [0, 5]
    (proposal,) = gentler.summary()["proposals"]
    assert proposal["trained"]["score_spread"] != proposal["measures"]["score_spread"]


def test_a_gain_that_training_undoes_is_no_proposal(monkeypatch):
    """The trained players are handed the base's rules, so nothing of the gain is left."""
    check_plan = search.plans.check_plan

    def undone(whole, finalists):
        return check_plan(whole, [type(each)(each.name, {"cheating": True}) for each in finalists])

    monkeypatch.setattr(search.plans, "check_plan", undone)
    result = design(**GENTLER | {"vary": "bill_cap=5"})
    assert result.proposals == []
    assert "did not hold once players had trained for it" in result.findings()[1]


def test_an_interrupted_search_resumes_to_the_same_answer(gentler, tienlen, monkeypatch):
    play = Rounds.play

    def three_rounds(rounds, plan):
        if len(rounds.so_far().rounds) == 3:
            raise KeyboardInterrupt
        return play(rounds, plan)

    with monkeypatch.context() as patch:
        patch.setattr(Rounds, "play", three_rounds)
        stopped = tienlen(*shlex.split(gentler.command)[1:], "--workers", 1, "--out", "run")
    assert stopped.status == 130
    assert "The search is not over" in stopped.out
    assert tienlen("report", "run").status == 0
    resumed = tienlen("resume", "run", "--workers", 1, "--json").json()
    assert without_files(resumed) == without_files(gentler.summary())


def test_resuming_a_finished_search_keeps_an_edited_proposal(gentler, tienlen):
    shutil.copytree(gentler.folder, "run")
    Path("run/proposal-1.toml").write_text("bill_cap = 7\n")
    shown = tienlen("resume", "run", "--workers", 1)
    assert "Proposal 1, the best single change: setting the cap on bills at 5." in shown.out
    assert Path("run/proposal-1.toml").read_text() == "bill_cap = 7\n"


def test_where_nothing_beats_the_base_it_says_so_and_names_the_nearest_miss(tienlen):
    done = tienlen(*TYPED, "--less", "score_spread", "--vary", "cheating", "--games", 1000)
    said = " ".join(done.out.split())
    assert "Nothing clearly beats the base" in said
    assert "The nearest miss is allowing cheating" in said
    assert not list(Path().rglob("*.toml"))


def test_a_requirement_that_cannot_be_met_leaves_no_proposal():
    result = design(**GENTLER | {"games": 2000}, require="better_player_wins >= 0.999")
    assert result.summary()["proposals"] == []
    assert result.summary()["nearest_miss"]["changes"].keys() <= {"bill_cap", "cheating"}
    lead, miss = result.findings()
    assert "could not be met" in lead
    assert "where you require at least 99.9%" in miss


def test_two_aims_give_the_unbeaten_proposals_and_a_chart_with_the_base(tienlen, without_pngs):
    aims = "--less", "turns_per_deal", "--metric", "mean=points", "--less", "mean"
    vary = "--vary", "hand_size=5,9", "--vary", "scoring=winner", "--changes", 1
    found = tienlen("design", *aims, *vary, *TYPED[3:], "--games", 2000, "--report", "--json")
    changes = [each["changes"] for each in found.json()["proposals"]]
    # Five cards are played sooner than nine, and a seat's mean falls from 1.5 points to 0.25.
    assert sorted(changes, key=str) == [{"hand_size": 5}, {"scoring": "winner"}]
    (chart,) = Path().rglob("trade_off_1.svg")
    assert ">Base<" in chart.read_text(encoding="utf-8")


def test_beyond_what_champion_has_learned_the_figures_come_from_trained_players():
    result = design(less="turns_per_deal", vary="hand_size=2", games=1500, seed=1, workers=1)
    (proposal,) = result.summary()["proposals"]
    assert (proposal["changes"], proposal["file"]) == ({"hand_size": 2}, None)
    assert result.final.effects.summary()["trained"]["variants"] == ["base", "hand_size=2"]
    assert "the figures come from players who trained" in result.notes()[0]


def test_every_measure_reads_the_same_from_only_its_own_counters(gentler):
    """A race keeps just the counters that its first round read."""
    run = open_folder(gentler.folder)
    (final,) = (each for each in run.rounds if each.plan.kind == "effects")
    rounds = SimpleNamespace(plan=run.plan)
    space = search.space_of(run.plan)

    def play(plan):
        kept = final.totals().filter(pl.col("counter").is_in(plan.counters))
        return SimpleNamespace(**vars(final), totals=lambda: kept)

    rounds.play = play
    field = [()] * (len(final.plan.variants) // 2)
    for measure in measures_of(run.plan).values():
        heats = Heats(rounds, space, Goal([Aim(measure, MORE)]))
        first, second = (heats.play(field, 0, 1)[0][0] for _ in range(2))
        assert (first.amounts == second.amounts).all(), measure.name
        assert (first.bases == second.bases).all(), measure.name


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "Say what you want"),
        (["--less", "bad_night"], "Did you mean 'bad_night_loss'?"),
        (["--less", "wildness", "--require", "luck >= 1"], "Unknown measure 'luck'"),
        (["--less", "wildness", "--require", "skill"], "is not a requirement"),
        (["--less", "wildness", "--require", "skill > 0.1"], "is not a requirement"),
        (["--less", "wildness", "--require", "skill >= 0,1"], "is not a requirement"),
        (["--less", "wildness", "--require", "skill >= nan"], "is not a requirement"),
    ],
)
def test_a_wrong_measure_or_requirement_gets_the_measures_in_plain_words(tienlen, options, message):
    refusal = tienlen(*TYPED, *options).refusal()
    assert message in refusal
    assert "bad_night_loss Points lost on a bad night" in " ".join(refusal.split())
    assert "wildness A bad night costs so many times the usual swing" in " ".join(refusal.split())
    assert not Path("runs").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--more", "Wildness"], "both --less and --more"),
        (["--require", "better_player_wins >= 72"], "0.72 or as 72%"),
        (["--require", "turns_per_deal <= 90%"], "not a share"),
        (["--changes", 0], "--changes must be 1 to 8"),
        (["--vary", "frozen=true"], "have already"),
        (["--vary", "after_going_out"], "after_going_out cannot matter"),
        (["--vary", "follow_suit", "--players", 6], "needs a single deck"),
        (["--vary", "frozen", "--less", "shots_per_game"], "no shots_per_game"),
    ],
)
def test_a_search_that_could_find_nothing_is_refused(tienlen, options, message):
    assert message in tienlen(*TYPED, "--less", "wildness", *options).refusal()
