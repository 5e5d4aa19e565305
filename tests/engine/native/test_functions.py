import math

import pytest
from numba import njit, types
from numba.core.errors import TypingError

from tienlen_sim.engine.native import cache
from tienlen_sim.engine.native.functions import (
    compiled,
    entry,
    entry_point,
    inlined,
    native_type,
)


@compiled
def scaled(number: int, factor: int = 10) -> int:
    if number < 0:
        raise ValueError("negative")
    return number * factor


@inlined
def halves(number: int) -> tuple[int, float]:
    return number // 2, number / 2


@entry
def calls(number: int, extra: int = 1) -> tuple[int, int, tuple[int, float]]:
    return scaled(number), scaled(factor=extra, number=number), halves(number)


@entry
def ratio(top: float, bottom: float) -> float:
    return top / bottom


@entry
def up_to(limit: int) -> list[int]:
    return list(range(limit))


@entry
def one() -> int:
    return 1


@entry
def two() -> int:
    return 2


@pytest.mark.parametrize(
    ("annotation", "native"),
    [
        (bool, types.boolean),
        (int | str, types.int64),
        (list[float], types.List(types.float64)),
        (tuple[int, float], types.Tuple([types.int64, types.float64])),
    ],
)
def test_an_annotation_stands_for_a_numba_type(annotation, native):
    assert native_type(annotation) == native


def test_compiled_code_calls_parts_with_defaults_and_keywords():
    assert calls(7, 3) == calls.__wrapped__(7, 3) == (70, 21, (3, 3.5))


def test_python_calls_an_entry_with_defaults_and_keywords_or_directly():
    assert calls(7) == calls(extra=1, number=7) == entry_point(calls)(7, 1) == (70, 7, (3, 3.5))


def test_python_runs_a_compiled_function_as_python():
    assert scaled(2**70) == 10 * 2**70


def test_an_entry_runs_as_machine_code_where_division_by_zero_is_infinite():
    assert ratio(1, 0) == math.inf


def test_an_entry_returns_a_list():
    assert up_to(3) == [0, 1, 2]


def test_an_exception_in_a_part_reaches_python():
    with pytest.raises(ValueError, match="negative"):
        calls(-1)


@pytest.mark.parametrize(
    ("caller", "complaint"),
    [
        (lambda: scaled(1.5), "number must be int64, not float64"),
        (lambda: scaled((1, 2)), "number must be int64"),
        (lambda: scaled(), "missing a required argument"),
    ],
)
def test_a_call_that_does_not_fit_the_annotations_does_not_compile(caller, complaint):
    with pytest.raises(TypingError, match=complaint):
        njit(caller)()


def test_a_listener_hears_once_that_compiling_starts():
    heard = []
    cache.on_compile(lambda: heard.append("compiling"))
    assert (one(), two()) == (1, 2)
    assert heard == ["compiling"]
    assert not cache.is_compiling()
