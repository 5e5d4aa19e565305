"""A version of a built-in plays the same games for good. docs/design.md says how to add one."""

import hashlib
import shutil

import pytest

import tienlen_sim as tl
from tienlen_sim.drivers.batches.batch import Batch
from tienlen_sim.drivers.counting.counters import COUNTERS
from tienlen_sim.kit import source, versions
from tienlen_sim.kit.loader import load_entrant, load_stored
from tienlen_sim.learning import nearest

TABLES = [
    *(("playpendium", 4), ("fayetteville", 3), ("new-orleans", 2)),
    *(("southern", 4), ("northern", 4), ("southern", 6)),
    *(("dem-la", 4), ("nhat-an-tat", 3), ("viet-cong", 4)),
]
# Sums of the digests of all cards played at each table, from the release that brought the version.
PINNED = {
    "champion@1": (
        16518673, 16801814, 15739903, 16275466, 16285076, 14819337, 15917892, 15842604, 16965595,
    ),
    "champion@2": (
        16406371, 16162397, 16275635, 15467553, 15942860, 15001188, 16161819, 15309971, 15846402,
    ),
    "cheater@1": (
        16816203, 16493069, 16368241, 15685565, 16242581, 14796767, 15918953, 15894512, 16211606,
    ),
    "greedy@1": (
        16944561, 16099490, 16729704, 16122127, 16742233, 14813171, 15624814, 15816111, 16657796,
    ),
    "master@1": (
        89617, 85461, 22107, 60093, 125068, 65273, 37813, 87081, 91280,
    ),
    "master@2": (
        87282, 116738, 64909, 102494, 91590, 87339, 48581, 76995, 89426,
    ),
    "planner@1": (
        16816203, 16563644, 16371228, 15685565, 16242581, 14796767, 15918953, 15894512, 16211606,
    ),
    "planner@2": (
        16816203, 16563644, 16371228, 15737890, 16242581, 14822018, 16171332, 15752901, 16211606,
    ),
    "random@1": (
        16308226, 16346079, 15791953, 15986350, 16577879, 14555809, 15985387, 15942322, 16594178,
    ),
    "search@1": (
        61730, 63424, 82682, 125883, 76390, 48246, 66539, 66377, 52190,
    ),
}  # fmt: skip


def cards_played(spec, preset, players):
    entrant = load_entrant(spec)
    games = 1 if entrant.slow else 200
    batch = Batch(tl.load_rules(preset), players, [entrant])
    totals = batch.play(1, 0, games, [[[0] * players]], bucket_width=games, keep_rows=False).totals
    digests = totals["counter"] == [counter.name for counter in COUNTERS].index("play_digest")
    return int(totals["value"][digests].sum())


def test_every_version_is_pinned():
    shipped = [each for name in versions.builtin_names() for each in versions.versions_of(name)]
    assert sorted(map(str, shipped)) == sorted(PINNED)


@pytest.mark.parametrize("version", PINNED)
def test_a_version_plays_the_cards_that_it_always_has(version):
    assert tuple(cards_played(version, *table) for table in TABLES) == PINNED[version]


def test_the_first_networks_keep_their_weights_and_their_choice_of_them():
    files = sorted(nearest.SHIPPED.glob("*.npz"))
    digest = hashlib.sha256(b"".join(file.name.encode() + file.read_bytes() for file in files))
    assert digest.hexdigest()[:16] == "881419b99c68a1bc"
    changes = [
        *(
            {"follow_suit": True},
            {"scoring": "winner"},
            {"scoring": "pot", "deal_ends": "first_out"},
        ),
        *({"pass_locks_out": False}, {"scoring": "stakes", "rotten_payments": True}),
    ]
    purposes = [nearest.TrainedFor(tl.load_rules(**each), 4) for each in changes]
    purposes += [nearest.TrainedFor(tl.load_rules(preset), 7) for preset in ("southern", "dem-la")]
    assert [nearest.nearest_shipped(each)[:-4] for each in purposes] == [
        "northern-4",
        "playpendium-4",
        "nhat-an-tat-4",
        "new-orleans-4",
        "southern-4",
        "southern-4",
        "dem-la-4",
    ]


def test_a_spec_names_the_version_and_a_name_stays_as_typed():
    entrant = load_entrant("Planner:hold_twos=no")
    assert (entrant.name, entrant.spec) == ("Planner:hold_twos=no", "planner@2:hold_twos=false")
    assert load_entrant("search@1:rollouts=200").values["rollouts"] == 200


@pytest.mark.parametrize("typed", ["planner@9", "planner@0", "planner@", "planner@one"])
def test_a_version_that_does_not_exist_is_refused_with_those_that_do(typed):
    with pytest.raises(tl.BadInput, match="This release has planner@1"):
        load_entrant(typed)


def test_a_plug_in_that_loads_two_versions_means_the_later_by_the_bare_name():
    assert load_stored("planner", ("planner@1", "planner@2")).spec == "planner@2"


@pytest.fixture
def release_with_greedy_2(tmp_path, monkeypatch):
    def upgrade():
        folder = shutil.copytree(versions.BUILTINS, tmp_path / "builtins")
        (folder / "old").mkdir(exist_ok=True)
        shutil.copy(folder / "greedy.py", folder / "old" / "greedy_1.py")
        shutil.copy(folder / "random.py", folder / "greedy.py")
        for module in (versions, source):
            monkeypatch.setattr(module, "BUILTINS", folder)

    return upgrade


def test_a_bare_name_is_the_newest_unless_it_was_stored(release_with_greedy_2):
    release_with_greedy_2()
    assert (load_entrant("greedy").spec, load_stored("greedy").spec) == ("greedy@2", "greedy@1")
    assert cards_played("greedy@1", *TABLES[0]) == PINNED["greedy@1"][0]
    assert cards_played("greedy", *TABLES[0]) == PINNED["random@1"][0]


def test_a_run_replays_after_a_built_in_and_one_that_its_plug_in_loads_have_moved_on(
    tienlen, tmp_path, release_with_greedy_2
):
    (tmp_path / "bot.py").write_text(
        "from tienlen_sim import load_strategy, strategy\n"
        "greedy = load_strategy('greedy')\n"
        "@strategy\ndef bot(view):\n    return greedy(view)\n"
    )
    tl.simulate(["bot.py", "greedy"], games=4, seed=1, workers=1, out="run")
    before = tienlen("replay", "run", "--game", "0-3", "--json")
    release_with_greedy_2()
    assert tienlen("replay", "run", "--game", "0-3", "--json").out == before.out
    assert before.status == 0
