"""A plug-in is its code, its helpers and its data files."""

import pickle
import shutil

import cloudpickle
import numpy as np
import pytest

import tienlen_sim as tl
from tienlen_sim.drivers.games.game import Game
from tienlen_sim.kit.fingerprint import fingerprint
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.kit.source import Source

PICKER = """\
import numpy as np
from helper import pick
from tienlen_sim import open_data, strategy
PICKS = np.load(open_data("data/picks.npy"))
BOTH = (PICKS.T, 1)

@strategy(compiled={compiled})
def bot(view):
    assert BOTH[0][2, BOTH[1]] == PICKS[1, 2]
    return pick(view, PICKS[len(PICKS) - 1, 2])
"""
HELPER = "def pick(view, index):\n    return view.legal_moves()[index]\n"
TWIN = """\
from pathlib import Path
from tienlen_sim import strategy
WILD_HANDS = Path(__file__).with_name("mode.txt").read_text(encoding="utf-8")

@strategy
def bot(view):
    return view.legal_moves()[-1] if WILD_HANDS in str(view.hand) else view.cheapest()
"""


def write_picker(folder, index, rows=2, compiled=False):
    (folder / "data").mkdir(parents=True, exist_ok=True)
    picks = np.zeros((rows, 3), np.int64)
    picks[-1, 2] = index
    np.save(folder / "data" / "picks.npy", picks)
    (folder / "helper.py").write_text(HELPER)
    (folder / "bot.py").write_text(PICKER.format(compiled=compiled))
    return folder / "bot.py"


def index_picked(entrant):
    game = Game(tl.load_rules(), [entrant] * 4, seed=1)
    game.start_deal()
    moves = game.view.legal_moves()
    return {moves[0]: 0, moves[-1]: -1}[game.decide()]


def test_data_is_read_again_after_an_edit_and_changes_the_fingerprint(tmp_path):
    before = load_entrant(write_picker(tmp_path, 0))
    after = load_entrant(write_picker(tmp_path, -1))
    assert (index_picked(before), index_picked(after)) == (0, -1)
    assert before.fingerprint != after.fingerprint


def test_compiled_code_gets_arrays_of_other_values_and_sizes_without_a_new_compile(tmp_path):
    first = load_entrant(write_picker(tmp_path / "a", 0, compiled=True))
    second = load_entrant(write_picker(tmp_path / "b", -1, rows=500_000, compiled=True))
    assert first.prepare() == second.prepare()
    assert [index_picked(each) for each in (first, second, first)] == [0, -1, 0]


def test_helpers_and_data_reach_a_machine_that_lacks_the_folder(tmp_path):
    entrant = load_entrant(write_picker(tmp_path / "bot", -1))
    sent = cloudpickle.dumps(entrant)
    shutil.rmtree(tmp_path / "bot")
    arrived = pickle.loads(sent)
    assert (index_picked(arrived), arrived.fingerprint) == (-1, entrant.fingerprint)


def test_a_run_notices_new_data_and_replays_from_its_own_copy(tienlen, tmp_path):
    tl.simulate([write_picker(tmp_path / "bot", 0), "greedy"], games=4, workers=1, out="run")
    before = tienlen("replay", "run", "--game", 0, "--json").out
    write_picker(tmp_path / "bot", -1)
    assert "data/picks.npy differs" in tienlen("replay", "run", "--game", 0).refusal()
    shutil.rmtree(tmp_path / "bot")
    assert tienlen("replay", "run", "--game", 0, "--json", "--stored-source").out == before != ""


@pytest.mark.parametrize(
    ("name", "message"),
    [("absent.npy", "absent.npy: It cannot be read"), ("../up.npy", "outside the strategy's")],
)
def test_data_that_cannot_be_kept_is_refused(tmp_path, name, message):
    (tmp_path / "bot.py").write_text(f"import tienlen_sim as tl\ntl.open_data({name!r})\n")
    with pytest.raises(tl.BadInput, match=message):
        load_entrant(tmp_path / "bot.py")


def write_twin(folder, wild_hands):
    folder.mkdir(exist_ok=True)
    (folder / "mode.txt").write_text(wild_hands, encoding="utf-8")
    (folder / "bot.py").write_text(TWIN)
    return folder / "bot.py"


def test_the_same_source_in_two_folders_is_not_said_to_play_alike(tmp_path):
    twins = [write_twin(tmp_path / "wild", ""), write_twin(tmp_path / "calm", "none")]
    run = tl.simulate(twins, games=40, seed=1, workers=1)
    assert not run.alike
    assert "alike" not in " ".join(run.findings())


def test_resume_notices_a_change_of_play_that_spares_the_first_shard(tienlen, tmp_path):
    bot = write_twin(tmp_path / "bot", "none")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tienlen_sim.runs.storage.store.Store.finish", interrupt)
        with pytest.raises(KeyboardInterrupt):
            tl.simulate([bot], games=200, seed=1, workers=1, out="run")
    last_game = Game(tl.load_rules(), [None] * 4, seed=1, block=199)
    last_game.start_deal()
    write_twin(tmp_path / "bot", str(last_game.view.hand))
    bot.write_text(TWIN + "# loaded anew, as in another process\n")
    assert "no longer play out" in tienlen("resume", "run", "--workers", 1).refusal()


def interrupt(_store):
    raise KeyboardInterrupt


def test_a_fingerprint_is_the_same_on_every_version_of_python():
    text = "def f(d, *, x=()):\n    return f\"{d['k']:>{x}} é\", u'a', lambda: 0\n"
    assert fingerprint(Source(text, "bot.py")) == "fe6fb4d8de1026b0"
