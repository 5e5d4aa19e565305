"""Release 1.0.0 counted who finished ahead by place, and later ones count by points."""

import shutil

import tienlen_sim as tl
from tests.stored.samples import RELEASE, assert_still_says


def test_where_places_decide_the_points_an_old_tournament_says_what_a_new_one_does():
    old = tl.open_run(RELEASE / "planner" / "tournament")
    names = [f"{name}@1" for name in old.strategies]
    new = tl.tournament(names, games=old.games, seed=old.seed, workers=1)
    for table in ("ratings", "head_to_head"):
        then, now = (run.tables()[table].select("mean", "low", "high") for run in (old, new))
        assert then.equals(now)
        assert then["low"].null_count() == 0


def test_where_only_the_winner_scores_an_old_tournament_ranks_by_points_and_says_why(tienlen):
    folder = RELEASE / "by_place" / "tournament"
    run = tl.open_run(folder)
    found = run.summary()["strategies"]
    assert [each["name"] for each in found] == ["planner", "greedy", "random"]
    assert {each["rating"]["mean"] for each in found} == {None}
    assert found[0]["ahead_of"]["greedy"]["mean"] is None
    assert "cannot give ratings" in " ".join(run.notes())
    assert tienlen("report", folder, "--out", "report").status == 0


def test_old_effects_give_skill_only_for_rules_whose_points_follow_places():
    run = tl.open_run(RELEASE / "by_place" / "effects")
    assert run.tables()["levels"].filter(metric="skill")["variant"].to_list() == ["base"]
    assert "cannot say how much skill counts" in " ".join(run.notes())


def test_old_effects_whose_totals_are_played_again_keep_their_skill(tienlen, tmp_path):
    sample = RELEASE / "planner" / "effects"
    shutil.copytree(sample, tmp_path / "run")
    shutil.rmtree(tmp_path / "run" / "totals")
    again = tienlen("resume", "run", "--workers", 1, "--json").json()
    assert "skill" in again["variants"][0]["mixed_table"]["effects"]
    assert_still_says(again, tl.open_run(sample).summary())
