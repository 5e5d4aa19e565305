"""`champion` and `master`: their weights, their guesses, and what is said of them."""

import json
import os
import pickle
import subprocess
import sys
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest

import tienlen_sim as tl
from tests.positions import move_of, rows_of
from tienlen_sim.drivers.games.game import Game
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.learning import nearest, policy
from tienlen_sim.learning.eager_rivals import eager_rivals
from tienlen_sim.learning.reading import fit_guess, new_reading, read_table
from tienlen_sim.learning.shipped import fitting_model
from tienlen_sim.learning.weights import read_weights

SEATS = ["champion", "champion", "master:guesses=8", "champion"]


def views(strategy="champion", deals=1, preset="playpendium"):
    game = Game(tl.load_rules(preset, deals_per_game=deals), [load_entrant(strategy)] * 4, 1)
    while not game.over:
        game.start_deal()
        while not game.deal_over:
            yield game, game.view
            game.step(game.decide())


def test_plain_python_makes_the_moves_of_the_compiled_network():
    for game, view in views():
        assert policy.best_move.__wrapped__(view, fitting_model(view)) == game.decide()


def test_the_games_are_the_same_on_a_processor_without_wide_vectors(tmp_path):
    code = (
        f"from tests.positions import rows_of\nprint(rows_of({SEATS}, games=30)['place'].tolist())"
    )
    generic = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    root = Path(__file__).parents[2]
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=root, env=generic)
    assert json.loads(printed) == rows_of(SEATS, games=30)["place"].tolist()


def test_the_weights_of_version_1_are_named_for_their_tables():
    files = sorted(nearest.SHIPPED.glob("*.npz"))
    assert files
    for file in files:
        table = read_weights(file.read_bytes()).table
        assert file.stem == f"{table.rules.name}-{table.players}"
        assert table.rules == tl.load_rules(table.rules.name)


def test_a_result_says_when_the_weights_are_for_other_rules():
    def notes(name, **settings):
        rules = tl.load_rules(**settings)
        return " ".join(tl.simulate(name, rules=rules, games=8, workers=1).notes())

    assert notes("champion@1") == notes("champion@1", deals_per_game=3, price_red_two=9) == ""
    assert "its weights are for playpendium at 4 seats" in notes("champion@1", chops="none")
    assert notes("champion", chops="none") == ""
    assert "tienlen train --set hand_size=2 --players 4" in notes("champion", hand_size=2)


def test_a_weights_file_plays_as_the_champion_that_it_came_from():
    file = nearest.SHIPPED / "playpendium-4.npz"
    ours, theirs = (rows_of([name] * 4, games=20) for name in (file, "champion@1"))
    assert np.array_equal(ours["place"], theirs["place"])
    assert load_entrant(f"{file}:master:guesses=8").slow


@pytest.mark.parametrize("preset", ["playpendium", "southern", "northern"])
def test_the_first_look_seldom_misses_a_move_that_the_policy_much_prefers(preset):
    gaps = []
    for game, view in views(deals=60, preset=preset):
        scores = dict(policy.ranked_moves(view, fitting_model(view)))
        gaps.append(max(scores.values()) - scores[game.decide()])
    assert 0 < np.mean(gaps) < 0.15


def test_both_versions_can_sit_at_one_table():
    mixed = rows_of(["champion@1", "champion"], "dem-la")
    by_file = rows_of([nearest.SHIPPED / "dem-la-4.npz", "champion"], "dem-la")
    assert np.array_equal(mixed["points"], by_file["points"])


def test_a_shipped_file_can_be_seated_by_its_path():
    files = [nearest.SHIPPED / name for name in ("northern-4.npz", "southern-4.npz")]
    assert len({load_entrant(file).fingerprint for file in files}) == 2
    notes = tl.simulate(files[0], games=8, workers=1).notes()
    assert "its weights are for northern at 4 seats" in notes[0]


@pytest.mark.parametrize(("rivals", "are_eager"), [("greedy", True), ("champion", False)])
def test_master_tells_rivals_that_always_play_low_from_those_that_choose(rivals, are_eager):
    for game, _ in views(rivals, deals=3):
        if not game.view.history:
            at_the_start = eager_rivals(game.view_of(0))
        eager_rivals(game.view_of(0))
    assert at_the_start == 0b1110 * are_eager


def saved(**arrays):
    file = BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def altered(content, **changes):
    with np.load(BytesIO(content)) as stored:
        return saved(**dict(stored) | changes)


def about(content, **changes):
    with np.load(BytesIO(content)) as stored:
        text = json.dumps(json.loads(stored["about"].tobytes()) | changes)
    return altered(content, about=np.frombuffer(text.encode(), np.uint8))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda content: b"", "damaged"),
        (lambda content: content[:-100], "damaged"),
        (lambda content: content[:9000] + bytes([content[9000] ^ 1]) + content[9001:], "damaged"),
        (lambda content: pickle.dumps({"weights": 1}), "damaged"),
        (lambda content: saved(w=np.zeros(3)), "not a weights file"),
        (lambda content: saved(about=np.array([{}], object)), "damaged"),
        (lambda content: saved(about=np.zeros(5_000_000, np.uint8)), "too large"),
        (lambda content: altered(content, policy_bias=np.full(32, np.nan)), "damaged"),
        (lambda content: altered(content, policy_rows=np.zeros((3, 64))), "damaged"),
        (lambda content: about(content, format_version=2), "newer tienlen"),
        (lambda content: about(content, unit=0), "damaged"),
    ],
)
def test_a_damaged_or_foreign_weights_file_gets_a_plain_message(tienlen, tmp_path, spoil, message):
    (tmp_path / "w.npz").write_bytes(spoil((nearest.SHIPPED / "playpendium-4.npz").read_bytes()))
    refusal = " ".join(tienlen("simulate", "w.npz", "--games", 4).refusal().split())
    assert "w.npz: It " in refusal
    assert message in refusal


@tl.strategy(compiled=True)
def guesser(view):
    """Keeps in its memory the hands of the next seat in 100 fair guesses, and in 100 fitted."""
    model, table, rival = fitting_model(view), new_reading(), (view.seat + 1) % 4
    read_table(view, model, table)
    view.memory[:] = 0
    for _ in range(100):
        guess = view.guess()
        for fitted in range(2):
            fit_guess(view, model, table, guess, 40 * fitted)
            cards = guess.hand(0) + guess.hand(1) + guess.hand(2) + guess.hand(3) - view.hand
            if cards != view.unseen or len(guess.hand(rival)) != view.cards_left(rival):
                raise ValueError("a guess does not fit the table")
            for card in guess.hand(rival):
                view.memory[52 * fitted + card] += 1
    return view.cheapest()


def test_guesses_fitted_to_the_play_hold_more_of_the_true_cards():
    found = np.zeros(2)
    for game, view in views(deals=5):
        move_of(guesser, view)
        found += (
            view.memory[:104].reshape(2, 52)[:, list(game.hand((view.seat + 1) % 4))].sum(axis=1)
        )
    assert found[1] > 1.02 * found[0]
