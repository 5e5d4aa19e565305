from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from tienlen_sim.engine.cardset import cards_of, ranks_with

some_cards = st.dictionaries(st.integers(0, 51), st.integers(1, 7)).map(Counter)


def as_cards(counted):
    return cards_of(counted.elements())


@given(some_cards, some_cards)
def test_cards_add_subtract_and_contain_like_multisets(left, right):
    assert list(as_cards(left) + as_cards(right)) == sorted((left + right).elements())
    assert list(as_cards(left) - as_cards(right)) == sorted((left - right).elements())
    assert as_cards(left).holds(as_cards(right)) == (left >= right)
    assert len(as_cards(left)) == left.total()


@given(st.dictionaries(st.integers(0, 51), st.integers(1, 13)).map(Counter), st.integers(1, 17))
def test_counts_of_a_rank_do_not_overflow_with_thirteen_decks(cards, width):
    by_rank = Counter(card // 4 for card in cards.elements())
    expected = sum(1 << 4 * rank for rank, count in by_rank.items() if count >= width)
    assert ranks_with(as_cards(cards), width) == expected


def test_a_card_is_formatted_as_text_unless_a_number_is_asked_for():
    card = cards_of([5]).lowest
    assert (f"{card}", f"{card:>4}", f"{card:02d}") == ("4♣", "  4♣", "05")
