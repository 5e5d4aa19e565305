"""A game of several deals, with its cheats and shots.

Nothing here is random. The caller says who was caught, who blundered and which of several holders
of the lowest card opens, and `joins_in(seat)` says whether a seat takes a courtesy shot.
"""

from collections import Counter
from math import ceil

from tests.reference.deal import Deal
from tests.reference.plays import ends_on_forbidden_twos, without


def pack(rules, players):
    decks = ceil(players / 4) if rules.decks == "auto" else rules.decks
    return Counter({card: 1 if card == 0 else decks for card in range(52)})


def hand_size(rules, players):
    return min(rules.hand_size, pack(rules, players).total() // players)


class Game:
    def __init__(self, rules, players, joins_in):
        self.rules = rules
        self.seats = range(players)
        self.joins_in = joins_in
        self.deals = []
        self.pockets = {}
        self.tried = set()
        self.drunk = [0] * players  # courtesy shots too
        self.glass = 2  # stations 0 to 4; seat 0 sits at station 0
        self.came_last = set()

    @property
    def deal(self):
        return self.deals[-1]

    def places(self):
        totals = self.totals()
        return [1 + sum(other > total for other in totals) for total in totals]

    def totals(self):
        return [round(sum(deal.points[seat] for deal in self.deals), 6) for seat in self.seats]

    # Dealing

    def start_deal(self, hands, drawn_opener):
        assert Counter(card for hand in hands for card in hand) <= pack(self.rules, len(hands))
        hands = [sorted(hand) for hand in hands]
        swaps = [self.swap_in(seat, card, hands) for seat, card in sorted(self.pockets.items())]
        lowest_card_opens = not self.deals or self.rules.later_leader == "lowest_card"
        if not lowest_card_opens:
            opener, must_open_with = self.deal.winner(), None
        else:
            lowest = min(map(min, hands))
            holders = [seat for seat in self.seats if lowest in hands[seat]]
            opener = drawn_opener(holders)
            assert opener in holders
            must_open_with = lowest if self.rules.opening_includes_lowest else None
        self.pockets, self.tried = {}, set()
        self.deals.append(Deal(self.rules, hands, opener, must_open_with, lowest_card_opens))
        self.deal.events += [swap for swap in swaps if swap]
        self.drink_if_over()

    def swap_in(self, seat, card, hands):
        if card in hands[seat]:
            return None
        gave = min(hands[seat])
        holders = (other for other in self.deal.clockwise_after(seat) if card in hands[other])
        holder = next(holders, None)
        hands[seat] = [*without(hands[seat], [gave]), card]
        if holder is not None:
            hands[holder] = [*without(hands[holder], [card]), gave]
        details = {"card": card, "gave": gave, "target": holder}
        return {"type": "swap", "seat": seat, "turn": 0, **details}

    # Moves

    def play(self, cards):
        self.deal.play(cards)
        self.drink_if_over()

    def pass_(self):
        self.deal.pass_()
        self.drink_if_over()

    def chance_of_blunder(self):
        if not self.deal.may_pass():
            return 0
        return min(1, self.rules.blunder_chance * self.drunk[self.deal.turn])

    def blunder(self):
        assert self.chance_of_blunder() > 0
        if not self.deal.is_locked_out(self.deal.turn):
            self.deal.note("blunder", self.deal.turn)
        self.pass_()

    # Cheats

    def may_try(self, cheat):
        seat = self.deal.turn
        if not self.rules.cheating or (seat, cheat) in self.tried:
            return False
        return cheat == "sneak" or not self.deal.is_locked_out(seat)

    def may_peek(self, target):
        return self.may_try("peek") and target != self.deal.turn

    def may_pocket(self, card):
        hand = self.deal.hands[self.deal.turn]
        if not self.may_try("pocket") or card not in hand or len(hand) == 1:
            return False
        return self.deal.must_open_with in (None, *without(hand, [card]))

    def may_sneak(self, cards, card):
        seat = self.deal.turn
        is_legal = cards in self.deal.legal_plays(seat)
        if ends_on_forbidden_twos(cards, len(self.deal.hands[seat]) - len(cards) - 1, self.rules):
            return False
        return self.may_try("sneak") and is_legal and card in without(self.deal.hands[seat], cards)

    def peek(self, target, caught):
        assert self.may_peek(target)
        self.try_cheat("peek", caught, target=target)

    def pocket(self, card, caught):
        assert self.may_pocket(card)
        self.try_cheat("pocket", caught, card=card)
        if not caught:
            seat = self.deal.turn
            self.deal.hands[seat] = without(self.deal.hands[seat], [card])
            self.pockets[seat] = card
            self.deal.skip_a_stuck_leader()
            self.drink_if_over()

    def sneak(self, cards, card, caught):
        assert self.may_sneak(cards, card)
        self.try_cheat("sneak", caught, card=card)
        self.deal.play(cards, sneaked=() if caught else (card,))
        self.drink_if_over()

    def try_cheat(self, cheat, caught, **details):
        seat = self.deal.turn
        self.tried.add((seat, cheat))
        self.deal.note(cheat, seat, caught=caught, **details)
        if caught and self.rules.shots:
            self.drink(seat, "caught")

    # Shots

    def drink_if_over(self):
        if self.deal.turn is not None or not self.rules.shots:
            return
        worst = max(self.deal.places.values())
        last = {seat for seat in self.seats if self.deal.places[seat] == worst}
        if len(self.seats) == 2:
            self.move_glass_toward(*last)
        else:
            for seat in sorted(last & self.came_last):
                self.drink(seat, "losses")
        self.came_last = last

    def move_glass_toward(self, loser):
        self.glass += 1 if loser == 1 else -1
        if self.glass in (0, 4):
            self.drink(loser, "glass")
            self.glass = 2

    def drink(self, seat, reason):
        self.drunk[seat] += 1
        self.deal.note("shot", seat, reason=reason)
        for other in self.deal.clockwise_after(seat):
            if self.joins_in(other):
                self.drunk[other] += 1
                self.deal.note("courtesy_shot", other)
