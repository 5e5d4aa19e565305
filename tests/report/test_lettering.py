from hypothesis import given
from hypothesis import strategies as st

from tienlen_sim.report.drawing.lettering import LABEL


@given(st.text(st.characters(), max_size=200), st.integers(40, 400))
def test_any_text_wraps_into_three_lines_that_fit(text, width):
    lines = LABEL.wrap(text, width)
    assert 1 <= len(lines) <= 3
    assert max(map(LABEL.width, lines)) <= width


def test_a_long_name_keeps_the_end_that_tells_it_from_another():
    first, second = (LABEL.wrap("planner:" + "weight=1," * 50 + end, 150) for end in "AB")
    assert first[0].startswith("planner:")
    assert (first[-1][-1], second[-1][-1]) == ("A", "B")


def test_accents_typed_apart_from_their_letters_are_joined():
    assert LABEL.wrap("Tie\u0302\u0301n", 100) == ["Tiến"]
