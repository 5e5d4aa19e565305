"""What a hand holds: instant wins, bombs, and what its cards cost."""

from collections import Counter

from tests.reference.plays import ACE, TWO, is_pair_run, is_red, only_twos, pattern, rank


def rank_counts(hand):
    return Counter(map(rank, hand))


def pair_runs(hand, top_rank):
    """The ranks of each longest run of three or more pairs."""
    counts = rank_counts(hand)
    runs = [[]]
    for each in range(top_rank + 1):
        if counts[each] >= 2:
            runs[-1].append(each)
        else:
            runs.append([])
    return [run for run in runs if len(run) >= 3]


INSTANT_WINS = {
    "dragon": lambda hand: all(each in map(rank, hand) for each in range(ACE + 1)),
    "four_twos": lambda hand: rank_counts(hand)[TWO] >= 4,
    "six_pairs": lambda hand: sum(count // 2 for count in rank_counts(hand).values()) >= 6,
    "five_pair_run": lambda hand: any(len(run) >= 5 for run in pair_runs(hand, ACE)),
    "one_colour": lambda hand: len(set(map(is_red, hand))) == 1,
    "four_threes": lambda hand: rank_counts(hand)[0] >= 4,
    "three_triple_run": lambda hand: any(
        all(rank_counts(hand)[low + step] >= 3 for step in range(3)) for low in range(ACE - 1)
    ),
    "three_triples": lambda hand: sum(count >= 3 for count in rank_counts(hand).values()) >= 3,
    "four_triples": lambda hand: sum(count >= 3 for count in rank_counts(hand).values()) >= 4,
    "every_rank": lambda hand: len(rank_counts(hand)) == 13,
}


def bombs_in(hand, rules):
    """Each bomb as (cards in each rank, its ranks). They may overlap."""
    runs = pair_runs(hand, TWO if rules.twos_in_pair_runs else ACE)
    kinds = [(count, [each]) for each, count in rank_counts(hand).items() if count >= 4]
    return kinds + [(2, run) for run in runs]


def price_of_twos(cards, rules):
    return sum(rules.price_red_two if is_red(card) else rules.price_black_two for card in cards)


def price_of_pairs(pairs, rules):
    return rules.price_three_pairs if pairs == 3 else rules.price_four_pairs


def price_of_play(play, rules):
    if only_twos(play):
        return price_of_twos(play, rules)
    if is_pair_run(play):
        return price_of_pairs(len(play) // 2, rules)
    if pattern(play).endswith("of a kind") and len(play) >= 4:
        return rules.price_quad
    if pattern(play).endswith("quads"):
        return rules.price_quad
    return 0


def price_of_rotten(hand, rules):
    price = price_of_twos([card for card in hand if rank(card) == TWO], rules)
    if not rules.rotten_bombs:
        return price
    rest = [card for card in hand if rank(card) != TWO]
    quads = [each for each, count in rank_counts(rest).items() if count >= 4]
    price += rules.price_quad * len(quads)
    rest = [card for card in rest if rank(card) not in quads]
    if rules.pair_runs:
        price += sum(price_of_pairs(len(run), rules) for run in pair_runs(rest, ACE))
    return price
