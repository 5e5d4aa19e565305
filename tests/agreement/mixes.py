"""Seeded random rules, hands and moves, leaning toward whatever is rare in a real game."""

from tests.reference.game import hand_size, pack
from tests.reference.plays import TWO, rank
from tienlen_sim import load_rules
from tienlen_sim.rules import INSTANT_WINS, SETTINGS, Role

TABLE_SIZES = (2, 2, 2, 3, 3, 3, 4, 4, 4, 4, 5, 5, 6, 7, 8, 9, 13)
SHAPES = ("single", "pair", "triple", "4 of a kind", "5 of a kind", "sequence of 3", "3 pairs")
LONG_SHAPES = ("4 pairs", "3 triples", "2 quads")
TARGETS = (*SHAPES, "2 quads", "2", "22", "222", "2222")


def with_role(role):
    return [key for key, each in SETTINGS.items() if each.role is role]


def random_rules(random, players):
    chosen = {key: random.choice(each.choices) for key, each in SETTINGS.items() if each.choices}
    chosen |= {key: random.choice([0, 0.5, 1, 3, 7]) for key in with_role(Role.STAKE)}
    chosen |= {key: random.choice([1, 1, 2, 3, 10]) for key in with_role(Role.FACTOR)}
    chosen |= {
        "deals_per_game": random.choice([1, 2, 3, 3, 6]),
        "decks": random.choice(["auto", "auto", 1, 2, 3, 13]),
        "hand_size": random.choice([1, 2, 3, 4, 6, 9, 13, 13, 17]),
        "instant_wins": [name for name in INSTANT_WINS if random.random() < 0.1],
        "bill_cap": random.choice([0, 0, 0.5, 3, 20]),
        "auto_knock_seconds": random.choice([0, 42]),
        "catch_chance": random.choice([0, 0.25, 0.6, 1]),
        "courtesy_chance": random.choice([0, 0.3, 0.75, 1]),
        "blunder_chance": random.choice([0, 0.02, 0.15]),
        "follow_suit": random.random() < 0.25,
        "shortest_sequence": random.choice([3, 3, 3, 4, 5, 12]),
    }
    if chosen["follow_suit"]:
        chosen["decks"] = 1
    if random.random() < 0.4:
        choppers = (*SHAPES, *LONG_SHAPES)
        chosen["chops"] = {each: random.sample(choppers, 2) for each in random.sample(TARGETS, 4)}
    if random.random() < 0.2:
        chosen["scoring"] = [random.randint(-6, 6) / 2 for _ in range(players)]
    if chosen["finish_on_twos"] == "forbidden":
        chosen["hand_size"] = max(chosen["hand_size"], 2)
    assert chosen.keys() == SETTINGS.keys(), "a setting is never varied"
    return load_rules(**chosen)


def stacked_hands(random, rules, players):
    """Hands of 2s and clumps of neighbouring cards, where bombs and chops are common."""
    cards = sorted(pack(rules, players).elements())
    twos = [card for card in cards if rank(card) == TWO]
    others = cards[: -len(twos)]
    pairs = [others[at : at + 2] for at in range(0, len(others), 2)]
    if random.random() < 0.5:
        pairs = pairs[::2] + pairs[1::2]  # runs of pairs, in place of fours of a kind
    cut = random.randrange(len(pairs))
    row = [card for pair in pairs[cut:] + pairs[:cut] for card in pair]
    size = hand_size(rules, players)
    for two in twos:
        row.insert(random.randrange(min(size * players, len(row))), two)
    hands = [row[seat * size : (seat + 1) * size] for seat in range(players)]
    random.shuffle(hands)
    return hands


def random_move(view, random):
    """A legal move. Chops and 2s are favoured, bombs are mostly kept, and cheats are tried."""
    moves = view.legal_moves()
    chops = [move for move in moves if view.is_chop(move)]
    twos = [move for move in moves if move and rank(next(iter(move.cards))) == TWO]
    spare = [
        move for move in moves if not (move and (view.is_bomb(move) or view.breaks_bomb(move)))
    ]
    liked = [(chops, 0.8), (twos, 0.3), (spare, 0.8), (moves, 1)]
    move = random.choice(next(some for some, odds in liked if some and random.random() < odds))
    if view.rules.cheating and random.random() < 0.25:
        card, target = random.choice(list(view.hand)), random.randrange(view.players)
        cheat = random.choice([view.peek(target), view.pocket(card), view.sneak(move, card)])
        if view.is_legal(cheat):
            return cheat
    return move
