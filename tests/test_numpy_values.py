"""NumPy's numbers, arrays and strings work wherever Python's do."""

import json

import numpy as np
import pytest

import tienlen_sim as tl

RUN = {"rules": "southern", "players": 4, "games": 24, "seed": 1, "workers": 1, "time_limit": 9.5}
CALLS = {
    "simulate": ([["greedy", "random"]], RUN | {"keep": "totals"}),
    "compare": (["greedy", "random"], RUN | {"margin": 0.5, "until_decided": True}),
    "tournament": ([["greedy", "random"]], RUN),
    "tune": (["planner"], RUN | {"against": ["greedy"], "only": ["tempo"], "generations": 1}),
    "odds": (["southern"], {"players": 2, "table": False, "deals": 100, "seed": 1}),
    "judge": ([["3S", "3C"], ["2S", "2H"]], {"passed": True, "chopped": False, "players": 5}),
    "legal_plays": ([["3S", "4C"], "3H"], {"players": 2}),
    "load_rules": (
        ["southern"],
        {"scoring": [3, 1, 0, -4], "instant_wins": ["dragon"], "frozen": True, "hand_size": 12}
        | {"catch_chance": 0.5, "deal_ends": "first_out", "chops": {"2": ["3 pairs", "4 pairs"]}},
    ),
}


def in_numpy(value):
    if isinstance(value, dict):
        return {key: in_numpy(each) for key, each in value.items()}
    narrow = {int: np.int8, float: np.float32}
    return np.array(value, narrow.get(type(value)))[()]


def said(result):
    return json.dumps(result.summary()) if hasattr(result, "summary") else result


@pytest.mark.parametrize("name", CALLS)
def test_a_public_function_gives_the_same_for_numpy_values(name):
    function, (args, options) = getattr(tl, name), CALLS[name]
    expected = said(function(*args, **options))
    assert said(function(*map(in_numpy, args), **in_numpy(options))) == expected
