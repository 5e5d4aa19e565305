"""Random tables from the whole range that `champion` learns, most of them near a preset."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from random import Random
from typing import Any, TypeVar

import tienlen_sim as tl
from tienlen_sim.learning.nearest import TrainedFor
from tienlen_sim.rules import PRESETS, SETTINGS

T = TypeVar("T")
Draw = Callable[[Random, tl.Rules, int], dict[str, Any]]

SEATS = {2: 15, 3: 16, 4: 44, 5: 10, 6: 10, 7: 1.5, 8: 3.5}
CHANGES = {0: 14, 1: 32, 2: 24, 3: 16, 4: 6, 6: 6, 9: 3}
_PRESETS = dict.fromkeys(PRESETS, 1.0) | {
    "playpendium": 3.5,
    "southern": 1.8,
    "northern": 1.5,
    "dem-la": 2.0,
    "viet-cong": 0.5,
}
_TWOS, _BOMBS = ("black_two", "red_two"), ("three_pairs", "quad", "four_pairs")


def random_table(
    random: Random, seats: Mapping[int, float] = SEATS, changes: Mapping[int, float] = CHANGES
) -> TrainedFor:
    """A preset with some changes."""
    while True:
        preset, players = _pick(random, _PRESETS), _pick(random, seats)
        rules, changed = tl.load_rules(preset), dict[str, Any](cheating=False, shots=False)
        for _ in range(_pick(random, changes)):
            changed |= _pick(random, _DRAWS)(random, rules, players)
        if changed.get("follow_suit", rules.follow_suit):
            changed["decks"] = 1
        with suppress(tl.BadInput):
            seated = tl.load_rules(preset, **changed).for_table(players)
            return TrainedFor(seated.rules, players)


def _pick(random: Random, weights: Mapping[T, float]) -> T:
    return random.choices(list(weights), list(weights.values()))[0]


def _other(key: str, values: Any = None, **also: Any) -> Draw:
    def draw(random: Random, rules: tl.Rules, _players: int) -> dict[str, Any]:
        others = [each for each in values or SETTINGS[key].choices if each != getattr(rules, key)]
        return {key: random.choice(others), **also}

    return draw


def _prices(*names: str) -> Draw:
    def draw(random: Random, rules: tl.Rules, _players: int) -> dict[str, Any]:
        factor = 2 ** random.gauss(0.5, 2.2) * (random.random() > 0.05)
        keys = [f"price_{name}" for name in names]
        paid = [key for key in ("chop_payments", "rotten_payments") if getattr(rules, key)]
        needed = paid or [random.choice(["chop_payments", "rotten_payments"])]
        switches = dict.fromkeys(["frozen"] if names == ("frozen",) else needed, True)
        prices = {key: min(round((getattr(rules, key) or 4) * factor, 2), 1000) for key in keys}
        return switches | prices

    return draw


def _bills(key: str, values: Any = None) -> Draw:
    """A setting that needs bills, with bills if the rules have none."""

    def draw(random: Random, rules: tl.Rules, players: int) -> dict[str, Any]:
        has_bills = rules.scoring in ("cards_left", "pot")
        bills = {} if has_bills else {"deal_ends": "first_out", "scoring": "cards_left"}
        return _other(key, values)(random, rules, players) | (
            bills if random.random() < 0.7 else {}
        )

    return draw


def _long_hand(random: Random, _rules: tl.Rules, players: int) -> dict[str, Any]:
    cards = random.randint(14, 17)
    return {"hand_size": cards, "decks": -(-cards * players // 51)}


def _places(direction: int) -> Draw:
    def draw(random: Random, _rules: tl.Rules, players: int) -> dict[str, Any]:
        gaps = random.choices([0, 0, 1, 1, 1, 2, 3, 6], k=players - 1)
        if random.random() < 0.3:
            gaps = [1] * (players - 1)
        scale = direction * random.choice([1, 1, 1, 5])
        return {"scoring": [scale * math.fsum(gaps[place:]) for place in range(players)]}

    return draw


_DRAWS: dict[Draw, float] = {
    _other("hand_size", range(3, 13)): 8,
    _long_hand: 3,
    _other("decks", (1, 2, 2, 2, 3, 4)): 2,
    _other("twos_in_sequences"): 2,
    _other("pair_runs"): 2,
    _other("shortest_sequence", (3, 4, 4, 4, 5, 5, 6, 9, 12)): 4,
    _other("suited_lock"): 1,
    _other("follow_suit"): 3,
    _other("chops"): 4,
    _other("pass_locks_out"): 4,
    _other("chop_after_pass"): 2,
    _other("later_leader"): 3,
    _other("after_going_out"): 3,
    _other("deal_ends"): 7,
    _other("finish_on_twos"): 6,
    _other("scoring"): 9,
    _places(1): 6,
    _places(-1): 9,
    _other("chop_payments"): 4,
    _other("rotten_payments"): 5,
    _other("rotten_bombs"): 1.5,
    _other("frozen"): 4,
    _other("frozen_factor", (1, 2, 3, 5, 10), frozen=True): 1,
    _bills("three_spades_win_factor", (1, 2, 3, 5, 10)): 1.5,
    _bills("three_spades_loss_factor", (1, 2, 3, 5, 10)): 1.5,
    _bills("must_block"): 2,
    _bills("bill_cap", (2, 4, 6, 10, 15, 20, 30, 50)): 3,
    _prices(*_TWOS, *_BOMBS): 6,
    _prices("black_two"): 1,
    _prices("red_two"): 1.5,
    _prices(*_BOMBS): 2,
    _prices("frozen"): 3,
}
