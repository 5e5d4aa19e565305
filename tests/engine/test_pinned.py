"""Stored seeds depend on the generator, the shuffle and the order of legal moves."""

import tienlen_sim as tl
from tienlen_sim.cards import card_code
from tienlen_sim.drivers.games.game import Game
from tienlen_sim.engine import chance
from tienlen_sim.kit.loader import load_entrant

WORD = 2**64


def test_the_generator_gives_the_published_splitmix64_numbers():
    stream, numbers = 1234567, []
    for _ in range(3):
        stream = chance.advance(stream)
        numbers.append(chance.scramble(stream) % WORD)
    assert numbers == [6457827717110365317, 3203168211198807973, 9817491932198370423]


def test_the_shuffle_is_fisher_and_yates_on_the_stream_of_seed_block_and_deal():
    seed, block = 2**53 - 1, 10**9
    game = Game(tl.load_rules(), [None] * 4, seed, block, seating=5)
    game.start_deal()
    stream = chance.branch(chance.branch(chance.branch(seed, block), -1), 0)
    deck = list(range(52))
    for position in range(52):
        if position % 2 == 0:
            stream = chance.advance(stream)
        half = divmod(chance.scramble(stream) % WORD, 2**32)[position % 2]
        drawn = position + half * (52 - position) // 2**32
        deck[position], deck[drawn] = deck[drawn], deck[position]
    expected = [[card_code(card) for card in sorted(deck[seat::4])] for seat in range(4)]
    assert game.record()["hands"] == expected


def test_seed_1_plays_the_deal_that_it_always_has():
    game = Game(tl.load_rules(), [load_entrant("random")] * 4, seed=1)
    game.play_deal()
    record = game.record()
    assert " ".join(record["hands"][0]) == "4C 5D 7H 8D 9C 9D 9H JS JC JD QS QD QH"
    leads = [" ".join(pile[0]["play"]) for pile in record["piles"][:6]]
    assert leads == ["3S 3C", "AS AH", "10C", "KH", "10S", "3D 4S 5S 6H 7D 8S"]
    assert record["places"] == [4, 1, 2, 3]


def test_legal_moves_go_by_shape_and_then_from_low_to_high():
    plays = [str(play) for play in tl.legal_plays("3S 3C 3D 4S 5S 5H")]
    assert plays == [
        *("3♠", "3♣", "3♦", "4♠", "5♠", "5♥"),
        *("3♠ 3♣", "3♠ 3♦", "3♣ 3♦", "5♠ 5♥", "3♠ 3♣ 3♦"),
        *("3♠ 4♠ 5♠", "3♣ 4♠ 5♠", "3♦ 4♠ 5♠", "3♠ 4♠ 5♥", "3♣ 4♠ 5♥", "3♦ 4♠ 5♥"),
    ]
