"""Combinations, and what beats what."""

from collections import Counter
from functools import lru_cache
from itertools import combinations, groupby, product

ACE, TWO = 11, 12


def rank(card):
    return card // 4


def suit(card):
    return card % 4


def is_red(card):
    return suit(card) >= 2


def only_twos(play):
    return all(rank(card) == TWO for card in play)


@lru_cache(maxsize=100_000)
def pattern(play):
    """The shape that the ranks make, before any house rule has its say."""
    counts = Counter(map(rank, play))
    if len(counts) == 1:
        return f"{len(play)} of a kind"
    if max(counts) - min(counts) + 1 != len(counts):
        return None
    if set(counts.values()) == {4}:
        return f"{len(counts)} quads"
    if len(counts) < 3:
        return None
    if set(counts.values()) == {1}:
        return f"sequence of {len(counts)}"
    if set(counts.values()) == {2}:
        return f"{len(counts)} pairs"
    if set(counts.values()) == {3}:
        return f"{len(counts)} triples"
    return None


def is_sequence(play):
    return pattern(play).startswith("sequence")


def is_pair_run(play):
    return pattern(play).endswith("pairs")


def is_combination(play, rules):
    """Whether the ranks make a combination under these rules. Suits are judged apart."""
    if pattern(play) is None:
        return False
    has_a_two = rank(play[-1]) == TWO
    if is_sequence(play):
        return len(play) >= rules.shortest_sequence and (rules.twos_in_sequences or not has_a_two)
    if is_pair_run(play):
        return rules.pair_runs and (rules.twos_in_pair_runs or not has_a_two)
    if pattern(play).endswith("triples"):
        return rules.triple_runs and not has_a_two
    if pattern(play).endswith("quads"):
        return rules.quad_runs and not has_a_two
    return True


def is_suited_sequence(play):
    return is_sequence(play) and len(set(map(suit, play))) == 1


def suits_are_right(play, pile, rules):
    if rules.suited_lock and pile and is_suited_sequence(pile) and not is_suited_sequence(play):
        return False
    if not rules.follow_suit or only_twos(play):
        return True
    suits = set(map(suit, play))
    if is_sequence(play) and len(suits) > 1:
        return False
    if pattern(play) == "2 of a kind" and is_red(play[0]) != is_red(play[1]):
        return False
    return pile is None or suits == set(map(suit, pile))


CHOP_TABLES = {
    "classic": {"2": ["4 of a kind", "3 pairs"], "22": ["4 pairs"], "222": ["5 pairs"]},
    "fayetteville": {"2" * k: [f"{k + 3} of a kind", f"{k + 2} pairs"] for k in range(1, 18)},
    "southern": {
        "2": ["3 pairs", "4 of a kind", "4 pairs"],
        "22": ["4 of a kind", "4 pairs"],
        "3 pairs": ["4 of a kind", "4 pairs"],
        "4 of a kind": ["4 pairs"],
    },
    "northern": {"2": ["4 of a kind"]},
    "none": {},
    "viet-cong": {
        "2": ["4 of a kind", "3 pairs"],
        "22": ["2 quads", "5 pairs"],
        "222": ["3 quads", "7 pairs"],
    },
}
SHORT_NAMES = {"1 of a kind": "single", "2 of a kind": "pair", "3 of a kind": "triple"}


def shape_name(play):
    return SHORT_NAMES.get(pattern(play), pattern(play))


def is_higher(play, pile):
    return pattern(play) == pattern(pile) and play[-1] > pile[-1]


def is_chop(play, pile, pile_is_a_chop, rules):
    if pile is None:
        return False
    table = CHOP_TABLES[rules.chops] if isinstance(rules.chops, str) else rules.chops
    takers = table.get(shape_name(pile), []) if rules.chop_led_bombs or pile_is_a_chop else []
    if only_twos(pile):
        takers = takers + table.get("2" * len(pile), [])
    return shape_name(play) in takers or (pile_is_a_chop and is_higher(play, pile))


def may_play(play, pile, rules, *, pile_is_a_chop=False, locked_out=False):
    if not is_combination(play, rules):
        return False
    if is_chop(play, pile, pile_is_a_chop, rules):
        if not locked_out or rules.chop_after_pass == "any":
            return True
        return rules.chop_after_pass == "four_pairs" and pattern(play) == "4 pairs"
    if locked_out:
        return False
    return (pile is None or is_higher(play, pile)) and suits_are_right(play, pile, rules)


@lru_cache(maxsize=1_000)
def patterns_in(hand):
    """Every distinct set of the hand's cards that has a pattern."""
    by_rank = {each: list(cards) for each, cards in groupby(hand, rank)}
    found = set()
    for low, cards in by_rank.items():
        for size in range(1, len(cards) + 1):
            found.update(combinations(cards, size))
        for width in (1, 2, 3, 4):
            runs, high = set(combinations(cards, width)), low + 1
            while runs:  # grow every run by one rank
                more = set(combinations(by_rank.get(high, []), width))
                runs = {run + step for run, step in product(runs, more)}
                if high - low >= (1 if width == 4 else 2):
                    found.update(runs)
                high += 1
    return found


def ends_on_forbidden_twos(play, cards_left, rules):
    return rules.finish_on_twos == "forbidden" and only_twos(play) and not cards_left


def subsets_of(hand):
    """Every distinct set of the hand's cards: the brute force that `patterns_in` shortens."""
    return {cards for size in range(1, len(hand) + 1) for cards in combinations(hand, size)}


def without(hand, cards):
    left = list(hand)
    for card in cards:
        left.remove(card)
    return tuple(left)
