"""One deal, from the dealt hands to the points."""

from itertools import pairwise
from typing import NamedTuple

from tests.reference.hands import INSTANT_WINS, price_of_play, price_of_rotten
from tests.reference.plays import (
    ends_on_forbidden_twos,
    is_chop,
    may_play,
    only_twos,
    patterns_in,
    without,
)

THREE_OF_SPADES = 0


class Turn(NamedTuple):
    """A play, or with no cards a pass."""

    seat: int
    cards: tuple
    chop: bool = False
    after_pass: bool = False


def points_by_place(scoring, players):
    if isinstance(scoring, list):
        return scoring
    if scoring == "places":
        return [players - place for place in range(1, players + 1)]
    if scoring == "winner":
        return [1] + [0] * (players - 1)
    if scoring == "stakes":
        gains = list(range(players // 2, 0, -1))
        return gains + [0] * (players % 2) + [-gain for gain in reversed(gains)]
    return [0] * players


class Deal:
    """`turn` is the seat to move, or None once the deal is over."""

    def __init__(self, rules, hands, opener, must_open_with, lowest_card_opens):
        self.rules = rules
        self.seats = range(len(hands))
        self.dealt = [tuple(sorted(hand)) for hand in hands]
        self.hands = list(self.dealt)
        self.opener = self.turn = opener
        self.must_open_with = must_open_with
        self.lowest_card_opens = lowest_card_opens
        self.piles = []
        self.events = []
        self.pile = []  # the plays on the table, without the passes
        self.passed = set()
        self.yet_to_ask = []
        self.places = {}
        self.free_places = [seat + 1 for seat in self.seats]
        self.frozen = []
        self.stuck = []
        self.failed_to_block = None
        self.won_on_three_of_spades = False
        self.bills = []
        self.points = [0] * len(hands)
        self.won_at_once = False
        self.check_dealt_hands()

    # What anyone may ask

    def clockwise_after(self, seat):
        return [(seat + step) % len(self.seats) for step in self.seats[1:]]

    def still_in(self):
        return [seat for seat in self.seats if seat not in self.places]

    def turns(self):
        return [turn for pile in self.piles for turn in pile]

    def winner(self):
        return next((seat for seat, place in self.places.items() if place == 1), None)

    def is_locked_out(self, seat):
        return self.rules.pass_locks_out and seat in self.passed

    def may_pass(self):
        return bool(self.pile)

    def may_play(self, seat, cards):
        if ends_on_forbidden_twos(cards, len(self.hands[seat]) - len(cards), self.rules):
            return False
        if not self.pile:
            return self.must_open_with in (None, *cards) and may_play(cards, None, self.rules)
        top, locked_out = self.pile[-1], self.is_locked_out(seat)
        return may_play(
            cards, top.cards, self.rules, pile_is_a_chop=top.chop, locked_out=locked_out
        )

    def legal_plays(self, seat):
        return {cards for cards in patterns_in(self.hands[seat]) if self.may_play(seat, cards)}

    def note(self, kind, seat, **details):
        self.events.append({"type": kind, "seat": seat, "turn": len(self.turns()), **details})

    # Moves

    def play(self, cards, sneaked=()):
        seat = self.turn
        assert self.may_play(seat, cards)
        if self.pile:
            chop = is_chop(cards, self.pile[-1].cards, self.pile[-1].chop, self.rules)
        else:
            chop = False
            self.piles.append([])
        self.pile.append(Turn(seat, cards, chop, self.is_locked_out(seat)))
        self.piles[-1].append(self.pile[-1])
        self.hands[seat] = without(self.hands[seat], cards + sneaked)
        self.must_open_with = None
        self.yet_to_ask = self.clockwise_after(seat)
        if not self.rules.pass_locks_out:
            self.passed = set()
        if self.hands[seat]:
            self.ask_the_next_seat()
        else:
            self.go_out(seat, cards)

    def pass_(self):
        assert self.may_pass()
        if not self.is_locked_out(self.turn):  # declining a chop leaves no mark
            self.piles[-1].append(Turn(self.turn, ()))
            self.passed.add(self.turn)
        self.ask_the_next_seat()

    def ask_the_next_seat(self):
        while self.yet_to_ask:
            seat = self.yet_to_ask.pop(0)
            if seat not in self.places and (not self.is_locked_out(seat) or self.legal_plays(seat)):
                self.turn = seat
                return
        self.clear_pile()

    def clear_pile(self):
        last = self.pile[-1].seat
        self.settle_chops()
        self.pile, self.passed = [], set()
        in_order = [last, *self.clockwise_after(last)]
        self.turn = next(seat for seat in in_order if seat not in self.places)
        self.skip_a_stuck_leader()

    def skip_a_stuck_leader(self):
        seat, hand = self.turn, self.hands[self.turn]
        if self.pile or len(hand) > 1 or not ends_on_forbidden_twos(hand, 0, self.rules):
            return
        self.stuck.append(seat)
        self.note("stuck", seat)
        self.take_worst_places([seat])
        self.must_open_with = None
        if len(self.still_in()) <= 1:
            self.end()
        else:
            self.turn = next(each for each in self.clockwise_after(seat) if each not in self.places)
            self.skip_a_stuck_leader()

    # Places

    def check_dealt_hands(self):
        for seat in self.seats:
            if INSTANT_WINS["dragon"](self.dealt[seat]):
                self.note("dragon", seat)
        for seat in [self.opener, *self.clockwise_after(self.opener)]:
            for name in self.rules.instant_wins:
                counts = name != "four_threes" or self.lowest_card_opens
                if counts and INSTANT_WINS[name](self.dealt[seat]):
                    self.win_at_once(seat, name)
                    return

    def win_at_once(self, winner, hand):
        self.won_at_once = True
        self.note("instant_win", winner, hand=hand)
        self.take_best_places([winner])
        for seat in self.still_in():
            self.pay(seat, winner, self.rules.price_instant_win, "instant_win")
        self.take_best_places(self.still_in())
        self.end()

    def go_out(self, seat, last_play):
        if self.rules.finish_on_twos == "last_place" and only_twos(last_play):
            self.take_worst_places([seat])
        else:
            self.take_best_places([seat])
        if self.places[seat] == 1:
            self.won_on_three_of_spades = last_play == (THREE_OF_SPADES,)
            if self.rules.must_block:
                self.find_who_failed_to_block(seat)
            if self.rules.frozen:
                self.freeze_idle_seats()
        first_is_out = self.rules.deal_ends == "first_out" and self.winner() is not None
        if first_is_out or len(self.still_in()) <= 1:
            self.end()
        elif self.rules.after_going_out == "clear":
            self.clear_pile()
        else:
            self.ask_the_next_seat()

    def find_who_failed_to_block(self, winner):
        if len(self.pile) < 2:
            return
        under, last = self.pile[-2:]
        before = [seat for seat in self.clockwise_after(winner) if seat not in self.places][-1]
        singles = len(under.cards) == len(last.cards) == 1
        if singles and under.seat == before and max(self.hands[before]) > last.cards[0]:
            self.failed_to_block = before

    def freeze_idle_seats(self):
        have_played = {turn.seat for turn in self.turns() if turn.cards}
        self.frozen = [seat for seat in self.still_in() if seat not in have_played]
        self.take_worst_places(self.frozen)
        for seat in self.frozen:
            self.note("frozen", seat)
            self.pay(seat, self.winner(), self.rules.price_frozen, "frozen")

    def take_best_places(self, seats):
        self.share(seats, [self.free_places.pop(0) for _ in seats])

    def take_worst_places(self, seats):
        self.share(seats, [self.free_places.pop() for _ in seats])

    def share(self, seats, places):
        points = points_by_place(self.rules.scoring, len(self.seats))
        for seat in seats:
            self.places[seat] = min(places)
            if self.is_scored():
                self.points[seat] += sum(points[place - 1] for place in places) / len(places)

    def is_scored(self):
        return self.rules.instant_win_scores or not self.won_at_once

    def end(self):
        self.turn = None
        self.settle_chops()
        holding = self.still_in()
        for size in sorted({len(self.hands[seat]) for seat in holding}):
            self.take_best_places([seat for seat in holding if len(self.hands[seat]) == size])
        for seat in self.clockwise_after(self.winner()):
            if self.is_scored():
                self.points[seat] -= self.stake_of(seat)
                self.points[self.winner()] += self.stake_of(seat)
            if not self.won_at_once:
                self.settle_bill(seat)
        self.cap_bills()
        if self.failed_to_block is not None:
            self.note("failed_to_block", self.failed_to_block)

    # Payments

    def stake_of(self, seat):
        if self.rules.scoring == "cards_left":
            return len(self.hands[seat])
        return int(self.rules.scoring == "pot")

    def factors_of(self, seat):
        applies = {
            "frozen_factor": seat in self.frozen,
            "three_spades_win_factor": self.won_on_three_of_spades,
            "three_spades_loss_factor": THREE_OF_SPADES in self.hands[seat],
        }
        return {name: getattr(self.rules, name) for name in applies if applies[name]}

    def settle_bill(self, seat):
        """The stake and the price of freezing have been paid by now."""
        parts = {"stake": self.stake_of(seat)}
        if seat in self.frozen:
            parts["frozen"] = self.rules.price_frozen
        if self.rules.rotten_payments and self.hands[seat]:
            price = price_of_rotten(self.hands[seat], self.rules)
            self.pay(seat, self.paid_for_rotten_cards_of(seat), price, "rotten")
            if self.paid_for_rotten_cards_of(seat) == self.winner():
                parts["rotten"] = price
        total, factors = sum(parts.values()), self.factors_of(seat)
        for name, factor in factors.items():
            self.pay(seat, self.winner(), total * factor - total, name)
            total *= factor
        payer = seat if self.failed_to_block is None else self.failed_to_block
        if payer != seat:
            self.pay(payer, seat, total, "must_block")
        if total:
            parts = {name: part for name, part in parts.items() if part}
            factors = {name: factor for name, factor in factors.items() if factor > 1}
            self.bills.append(
                {"seat": seat, "paid_by": payer, "parts": parts, "factors": factors, "total": total}
            )

    def cap_bills(self):
        """A seat pays its bills in the order of the seats, until it has paid the cap."""
        for payer in self.seats if self.rules.bill_cap else ():
            purse, spared = self.rules.bill_cap, 0
            for bill in sorted(self.bills, key=lambda bill: bill["seat"]):
                if bill["paid_by"] == payer:
                    if bill["total"] > purse:
                        bill["over_cap"], bill["total"] = bill["total"] - purse, purse
                        spared += bill["over_cap"]
                    purse -= bill["total"]
            self.pay(self.winner(), payer, spared, "bill_cap")

    def paid_for_rotten_cards_of(self, seat):
        if self.rules.deal_ends == "first_out" or seat in self.frozen + self.stuck:
            return self.winner()
        (above,) = (other for other in self.seats if self.places[other] == self.places[seat] - 1)
        return above

    def settle_chops(self):
        chops = [(under, over) for under, over in pairwise(self.pile) if over.chop]
        if chops and self.rules.chop_payments:
            price = sum(price_of_play(under.cards, self.rules) for under, _ in chops)
            chopped, chopper = chops[-1]
            self.pay(chopped.seat, chopper.seat, price, "chop")

    def pay(self, seat, to, amount, reason):
        if amount:
            self.points[seat] -= amount
            self.points[to] += amount
            self.note("payment", seat, to=to, amount=amount, reason=reason)
