"""One source, built for one, two and four words."""

import re
from typing import ClassVar

import numpy as np
import pytest

from tienlen_sim.engine.native.functions import compiled, entry, entry_point, inlined
from tienlen_sim.engine.native.machine import uses_word
from tienlen_sim.engine.native.structs import Array
from tienlen_sim.engine.native.values import Value


class FourWords(Value):
    _is_words: ClassVar[bool] = True
    a: int
    b: int
    c: int
    d: int

    def __init__(self, a, b, c, d):
        self.a, self.b, self.c, self.d = a, b, c, d


@inlined
def merged_part(words: FourWords) -> int:
    return words.a + words.b + words.c + words.d


@compiled
def separate_part(cells: Array[FourWords]) -> int:
    cells[1] = FourWords(5, 6, 7, 8)
    return merged_part(cells[0])


@entry
def read_and_write(cells: Array[FourWords]) -> int:
    return separate_part(cells)


@entry
def last_word_only(number: int) -> int:
    return number * 987654321 if uses_word(3) else number


def code_of(function, words):
    return function.native.whole(words).library.get_llvm_str()


@pytest.mark.parametrize(
    ("words", "read", "written"),
    [(1, 1, [5, 0, 0, 0]), (2, 21, [5, 6, 0, 0]), (4, 4321, [5, 6, 7, 8])],
)
def test_a_form_reads_later_words_as_zero_and_does_not_write_them(words, read, written):
    memory = np.array([1, 20, 300, 4000, 0, 0, 0, 0], np.int64)
    assert entry_point(read_and_write, words)(Array.over(FourWords, memory)) == read
    assert list(memory[4:]) == written


def test_forms_live_side_by_side_in_a_process():
    forms = [entry_point(last_word_only, words) for words in (1, 4)]
    assert [form(1) for form in forms] == [1, 987654321]


def test_the_optimiser_removes_the_work_on_unused_words():
    assert "987654321" in code_of(last_word_only, 4)
    assert "987654321" not in code_of(last_word_only, 1)


def test_a_whole_merges_inlined_parts_and_keeps_the_others_private():
    defined = "\n".join(re.findall(r"^define .*", code_of(read_and_write, 4), re.MULTILINE))
    assert re.search(r"define internal .*separate_part", defined)
    assert "merged_part" not in defined
