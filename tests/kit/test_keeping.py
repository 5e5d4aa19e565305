"""Nothing that Python does to a View, a Guess or a Split may crash, or give other cards."""

import copy
import gc
import pickle

import pytest

import tienlen_sim as tl
from tienlen_sim.drivers.games.game import Game
from tienlen_sim.kit.loader import load_entrant

DUPLICATES = [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))]


@pytest.fixture
def view():
    game = Game(tl.load_rules(), [None] * 4, seed=1)
    game.start_deal()
    return game.view


@pytest.mark.parametrize("duplicate", DUPLICATES)
def test_what_follows_the_table_cannot_be_copied_and_says_what_to_keep(view, duplicate):
    for live in (view, view.guess(), view.imagine(view.guess())):
        with pytest.raises(TypeError, match="Keep"):
            duplicate(live)


@pytest.mark.parametrize("duplicate", DUPLICATES)
def test_a_copy_of_a_split_cards_or_a_move_is_the_same(view, duplicate):
    split = view.split(view.hand)
    assert list(duplicate(split)) == list(split) != []
    for value in (view.hand, view.cheapest(), tl.PASS, view.history, view.rules):
        assert duplicate(value) == value


def in_a_batch(keeper):
    tl.simulate([keeper, "greedy"], games=4, seed=1, workers=1)


def in_a_game(keeper):
    Game(tl.load_rules(), [load_entrant(keeper)] * 4, seed=1).play_deal()


@pytest.mark.parametrize("play", [in_a_batch, in_a_game])
def test_what_is_kept_past_its_turn_refuses_or_still_holds_its_cards(play):
    kept = []

    def keeper(view):
        guess = view.guess()
        kept.append((view, view.imagine(guess), guess, view.split(view.hand), view.legal_moves))
        kept.append(list(view.split(view.hand)))
        return view.cheapest()

    play(keeper)
    gc.collect()
    assert len(kept) > 20
    for (view, imagined, guess, split, method), plays in zip(kept[::2], kept[1::2], strict=True):
        for use in (lambda: view.hand, lambda: imagined.hand, lambda: guess.hand(0), method):  # noqa: B023
            with pytest.raises(TypeError, match="kept past its turn"):
                use()
        assert list(split) == plays


def test_a_helper_that_the_user_compiled_with_numba_plays(tmp_path):
    (tmp_path / "helper.py").write_text(
        "from numba import njit\n@njit\ndef twice(x):\n    return 2 * x\n"
    )
    (tmp_path / "bot.py").write_text(
        "from helper import twice\nfrom tienlen_sim import strategy\n"
        "@strategy(compiled=True)\ndef bot(view):\n    return view.legal_moves()[twice(0)]\n"
    )
    assert tl.simulate([tmp_path / "bot.py"], games=4, seed=1, workers=1).games == 4
