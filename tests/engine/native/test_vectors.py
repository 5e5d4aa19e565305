"""Vector code gives the very bits that NumPy does."""

import numpy as np
import pytest
from numba import njit
from numba.extending import typeof_impl

from tienlen_sim.engine.native.structs import Array
from tienlen_sim.engine.native.vectors import (
    Wide,
    aligned_zeros,
    lanes_of,
    positive_lanes,
    square_root,
    total,
    where_positive,
    wide_of,
    zeros_like,
)


def work(rows):
    a, b = rows[0], rows[1]
    rows[2] = (a * b + a * 0.3 - b) / (square_root(b * b) + 1e-4)
    rows[3] = where_positive(a, b)
    lanes = lanes_of(zeros_like(a))
    lanes[5] = total(a * b)
    rows[4] = wide_of(lanes)
    return positive_lanes(a)


@pytest.mark.parametrize("offset", [0, 4])
def test_vector_and_plain_code_agree_to_the_bit_at_any_alignment(offset):
    class Rows(Array):
        __slots__ = ()

    typeof_impl.register(Rows)(lambda *_: Array._native_type(Wide))
    results = []
    for run in (work, njit(work)):
        memory = aligned_zeros(5 * 256 + 4)[offset:][: 5 * 256].view(np.float32).reshape(5, 64)
        memory[:2] = np.random.default_rng(1).normal(size=(2, 64))
        results.append((run(Rows.over(Wide, memory)) % 2**64, memory.tobytes()))
    assert results[0] == results[1]
    a, b = memory[:2].astype(float)
    assert memory[4, 5] == pytest.approx(a @ b, rel=1e-5)
    assert results[0][0] == sum(1 << lane for lane in range(64) if a[lane] > 0)


def test_aligned_memory_starts_on_a_cache_line():
    assert [aligned_zeros(size).ctypes.data % 64 for size in (1, 100, 10**6)] == [0, 0, 0]
