"""Where the samples of release 1.0.0 are, and how to compare with what it printed."""

import json
from pathlib import Path

import pytest

RELEASE = Path(__file__).with_name("release_1_0_0")


def printed(name):
    return json.loads((RELEASE / name).read_bytes())


def assert_still_says(now, then, where="the JSON"):
    """Every key of `then` has the same value in `now`, which may have gained keys."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{where} has lost {key!r}"
            assert_still_says(now[key], value, f"{where}[{key!r}]")
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for index, value in enumerate(then):
            assert_still_says(now[index], value, f"{where}[{index}]")
    else:
        assert now == (pytest.approx(then, rel=1e-9) if type(then) is float else then), where
