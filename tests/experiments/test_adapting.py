import json
import shutil
from pathlib import Path

import pytest

import tienlen_sim as tl
from tests.stored.samples import assert_still_says
from tienlen_sim.experiments.effects.adapting import trainings_of
from tienlen_sim.experiments.effects.own_error import OF_THE_NOTICEABLE
from tienlen_sim.learning.shipped import fitting
from tienlen_sim.learning.training import train_weights
from tienlen_sim.learning.weights import read_weights

TINY = {"adapt": True, "trainings": 2, "train_games": 400, "games": 360, "seed": 1, "workers": 1}


@pytest.fixture(scope="module")
def adapted(tmp_path_factory):
    out = tmp_path_factory.mktemp("adapted") / "run"
    return tl.effects(vary="scoring=winner", metric="paid=points > 0", out=out, **TINY)


def test_every_rule_set_trains_as_long_and_with_its_own_seed(adapted):
    files = {path.stem: path.read_bytes() for path in (adapted.folder / "trained").iterdir()}
    assert sorted(files) == ["0-1", "0-2", "1-1", "1-2"]
    assert len(set(files.values())) == 4
    trained = {name: read_weights(content) for name, content in files.items()}
    assert {each.games for each in trained.values()} == {fitting(adapted.rules, 4).games + 400}
    assert [trained[name].table.rules.scoring for name in ("0-1", "1-1")] == ["places", "winner"]


def test_each_rule_set_starts_from_champions_weights_for_its_own_rules(adapted):
    variant = tl.load_rules(scoring="winner")
    job = trainings_of(adapted._plan)[1][0]
    again = train_weights(variant, 4, start=fitting(variant, 4).content(), games=400, seed=job.seed)
    assert (adapted.folder / "trained/1-1.npz").read_bytes() == again


def test_champion_trains_unasked_for_just_the_rule_sets_that_it_has_not_learned(tienlen):
    asked = ["--vary", "hand_size=2,5", "--trainings", 2, "--train-games", 40, "--games", 120]
    done = tienlen("effects", *asked, "--workers", 1, "--out", "run", "--json")
    assert "has not learned hand_size=2" in done.err
    assert "will take about" in done.err
    assert sorted(path.stem for path in Path("run/trained").iterdir()) == ["1-1", "1-2"]
    found = done.json()
    assert found["trained"] == {"trainings": 2, "train_games": 40, "variants": ["hand_size=2"]}
    assert all(each["effects"]["turns_per_deal"]["high"] < 0 for each in found["variants"])
    assert "by_itself" not in found["variants"][0]
    result = tl.open_run("run")
    assert tienlen(*result.command.split()[1:], "--workers", 1, "--json").json() == found
    shutil.rmtree("run/rounds/0002")
    assert tienlen("resume", "run", "--workers", 1, "--json").json() == found


def test_a_variant_that_calls_for_no_other_play_has_the_players_that_trained_for_the_base(tmp_path):
    asked = TINY | {"adapt": False, "train_games": 40, "out": tmp_path / "run"}
    result = tl.effects(rules=tl.load_rules(hand_size=2), vary=["price_quad=9", "frozen"], **asked)
    assert result.summary()["trained"]["variants"] == ["base", "frozen=true"]
    assert len(list((result.folder / "trained").iterdir())) == 4
    moot, freezing = result.summary()["variants"]
    assert all(each["mean"] == 0 for each in moot["effects"].values())
    assert freezing["came_into_play"]
    notes = " ".join(result.notes())
    assert "9 points cannot matter" in notes
    assert "has not learned playpendium, hand_size=2 at 4 seats and frozen=true" in notes


def test_the_own_error_counts_where_only_one_side_trained_for_a_chance():
    asked = TINY | {"adapt": False, "train_games": 20, "games": 1200, "mixed": False}
    result = tl.effects(rules="new-orleans", vary="blunder_chance=0.2", **asked)
    effect = result.story.effects["blunder_chance=0.2", "turns_per_deal"]
    assert effect.change.high - effect.change.mean > OF_THE_NOTICEABLE * effect.noticeable


def test_a_stored_run_of_the_first_champion_resumes_to_the_figures_that_it_had(tienlen):
    stored = Path(__file__).parents[1] / "stored/champion_1"
    shutil.copytree(stored / "adapt", "run")
    then = json.loads((stored / "adapt.json").read_bytes())
    assert_still_says(tienlen("resume", "run", "--workers", 1, "--json").json(), then)
    assert "the base has a head start" in " ".join(tl.open_run("run").method())


def test_an_effect_is_the_rule_itself_plus_what_players_do_about_it(adapted):
    (variant,) = adapted.summary()["variants"]
    itself, response = (variant[part]["effects"] for part in ("by_itself", "adaptation"))
    assert {"score_spread", "better_player_wins", "free_passes_share", "paid"} <= response.keys()
    for name, effect in variant["effects"].items():
        assert effect["mean"] == pytest.approx(itself[name]["mean"] + response[name]["mean"])
    assert itself["paid"]["mean"] == pytest.approx(1 / 4 - 3 / 4)
    assert response["turns_per_deal"]["mean"] != 0


def test_a_figure_is_the_mean_over_the_trainings_of_that_rule_set(adapted):
    rows = adapted.deals.filter(round=1).collect()
    own = rows.filter(rows["variant"] < 2)
    level = adapted.tables()["levels"].filter(table="main", variant="scoring=winner")
    assert level.filter(metric="chops_per_deal")["mean"].item() == pytest.approx(
        4 * own["chops"].mean()
    )
    assert set(own["strategy"]) == {"champion"}


def test_a_moved_run_that_lost_a_training_and_a_round_resumes_to_the_same_result(adapted, tienlen):
    shutil.copytree(adapted.folder, "moved")
    lost = Path("moved/trained/1-2.npz")
    whole = lost.read_bytes()
    lost.write_bytes(whole[:-100])
    shutil.rmtree("moved/rounds/0001")
    assert not tl.open_run("moved").finished
    assert tienlen("resume", "moved", "--workers", 2, "--json").json() == adapted.summary()
    assert lost.read_bytes() == whole


def test_the_report_says_what_players_did_and_gives_no_warning(adapted):
    page = tl.write_report(adapted).read_text(encoding="utf-8")
    assert "What players do about it" in page
    assert "could overturn" not in page
    assert "head start" not in page
    assert "--adapt --trainings 2 --train-games 400" in adapted.command


def test_a_weights_file_can_be_the_one_that_learns(tmp_path):
    start = train_weights(tl.load_rules(), 4, start=None, games=20, seed=1)
    (tmp_path / "mine.npz").write_bytes(start)
    asked = TINY | {"games": 1, "mixed": False, "out": tmp_path / "run"}
    tl.effects([tmp_path / "mine.npz", "greedy"], vary="frozen", **asked)
    assert read_weights((tmp_path / "run/trained/1-1.npz").read_bytes()).games == 420


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["planner", "--adapt"], "one strategy that can train"),
        (["--adapt", "--trainings", 1], "2 to 20"),
        (["--adapt", "--train-games", "2B"], "1 to 1,000,000,000"),
        (["--trainings", 3], "belong to --adapt"),
    ],
)
def test_a_bad_request_is_refused_before_any_training(tienlen, tmp_path, arguments, message):
    assert message in tienlen("effects", "--vary", "frozen", *arguments).refusal()
    assert not list(tmp_path.iterdir())


def test_a_review_of_the_whole_run_asks_for_one_of_its_rounds(adapted):
    with pytest.raises(tl.BadInput, match="Choose one of them"):
        tl.review(adapted.folder, "champion")
