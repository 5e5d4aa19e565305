"""Plays a game on the engine and on the reference in step, and checks that they never differ.

What chance decides is read from the engine's record. The referee checks that it was possible,
and keeps the odds and the outcome in `chances`, for the rates to be tested.
"""

from collections import Counter, defaultdict
from types import SimpleNamespace

import pytest

from tests.reference import game as reference
from tests.reference.plays import is_chop, without
from tienlen_sim import PASS
from tienlen_sim.cards import card_code, parse_cards

CHEATS = ("peek", "sneak", "pocket")


def plain(rules):
    return SimpleNamespace(**rules.settings())


def codes(cards):
    return [card_code(card) for card in cards]


def with_int_cards(event):
    cards = {key: parse_cards(event[key])[0] for key in ("card", "gave") if key in event}
    return event | cards


def tally_of(events):
    """Events within one turn have no set order."""
    rounded = (e | {"amount": round(e["amount"], 9)} if "amount" in e else e for e in events)
    return Counter(tuple(sorted(event.items())) for event in rounded)


def before_swaps(hands, events):
    for swap in reversed([event for event in events if event["type"] == "swap"]):
        card, gave = swap["card"], swap["gave"]
        hands[swap["seat"]] = (*without(hands[swap["seat"]], [card]), gave)
        if swap["target"] is not None:
            hands[swap["target"]] = (*without(hands[swap["target"]], [gave]), card)
    return hands


class Referee:
    def __init__(self, game):
        self.game = game
        self.rules = plain(game.rules)
        self.reference = reference.Game(self.rules, game.players, self.joins_in)
        self.chances = defaultdict(list)
        self._events = None

    @property
    def deal(self):
        return self.reference.deal

    @property
    def events(self):
        """The engine's, in this deal. A record is slow to make, so it is asked for late."""
        if self._events is None:
            self._events = [with_int_cards(event) for event in self.game.record()["events"]]
        return self._events

    def play_deal(self, choose, hands=None):
        """`choose()` gives each move. Without `hands`, the engine shuffles."""
        try:
            self.start_deal(hands)
            while self.deal.turn is not None:
                self.check_position()
                self.step(choose())
            self.check_record()
        except Exception as failure:
            failure.add_note(f"{self.game.players} players, {self.game.rules.settings()}")
            failure.add_note(str(self.game.record()))
            raise

    def start_deal(self, hands):
        self.game.start_deal(hands and [codes(hand) for hand in hands])
        self._events = None
        if hands is None:
            dealt = [parse_cards(hand) for hand in self.game.record()["hands"]]
            hands = before_swaps(dealt, self.events)
            assert set(map(len, hands)) == {reference.hand_size(self.rules, len(hands))}
        self.reference.start_deal(hands, self.drawn_opener)

    def step(self, move):
        cards = tuple(move.cards)
        is_honest = move == (self.game.view.move(move.cards) if cards else PASS)
        self.game.step(move)
        self._events = None
        if not is_honest:
            self.cheat(cards, [event for event in self.events if event["type"] in CHEATS][-1])
        elif cards:
            self.reference.play(cards)
        else:
            self.reference.pass_()
        if is_honest or cards:  # after a peek or a pocket, nobody new may pass
            self.follow_blunders()

    # Chance

    def happened(self, what, chance, outcome):
        assert chance != (0 if outcome else 1), f"{what} was {outcome} with a chance of {chance}"
        self.chances[what].append((chance, outcome))
        return outcome

    def engine_has_another(self, **details):
        theirs, ours = (
            sum(details.items() <= event.items() for event in events)
            for events in (self.events, self.deal.events)
        )
        return theirs > ours

    def drawn_opener(self, holders):
        if self.game.deal_over:  # won at once: any holder from whom the winner is reached first
            (winner,) = (event["seat"] for event in self.events if event["type"] == "instant_win")
            return min(holders, key=lambda seat: (winner - seat) % self.game.players)
        self.happened("opener", 1 / len(holders), self.game.turn == holders[0])
        return self.game.turn

    def joins_in(self, seat):
        joined = self.engine_has_another(type="courtesy_shot", seat=seat)
        return self.happened("courtesy_shot", self.rules.courtesy_chance, joined)

    def cheat(self, cards, event):
        caught = self.happened("caught", self.rules.catch_chance, event["caught"])
        if event["type"] == "peek":
            self.reference.peek(event["target"], caught)
            seen = tuple(self.game.view.peeked(event["target"]))
            assert seen == (() if caught else self.deal.hands[event["target"]])
        elif event["type"] == "pocket":
            self.reference.pocket(event["card"], caught)
        else:
            self.reference.sneak(cards, event["card"], caught)

    def follow_blunders(self):
        while self.deal.turn is not None and (chance := self.reference.chance_of_blunder()):
            seat = self.deal.turn
            if self.deal.is_locked_out(seat):  # it leaves no event: the seat is just not asked
                blundered = self.game.turn != seat or self.game.view.leading
            else:
                turn = len(self.deal.turns())
                blundered = self.engine_has_another(type="blunder", seat=seat, turn=turn)
            if not self.happened("blunder", chance, blundered):
                return
            self.reference.blunder()

    # Checks

    def check_position(self):
        deal, seat = self.deal, self.deal.turn
        assert self.game.turn == seat
        view = self.game.view
        assert tuple(view.hand) == deal.hands[seat]
        moves = view.legal_moves()
        if deal.may_pass():
            assert moves.pop() == PASS
        assert sorted(tuple(move.cards) for move in moves) == sorted(deal.legal_plays(seat))

    def check_table(self):
        """All else that the seat to move is told."""
        deal, view = self.deal, self.game.view
        pile = deal.pile[-1] if deal.pile else None
        assert tuple(view.pile.cards) == (pile.cards if pile else ())
        for seat in deal.seats:
            assert view.cards_left(seat) == len(deal.hands[seat])
            assert view.place(seat) == deal.places.get(seat, 0)
            assert view.shots(seat) == self.reference.drunk[seat]
            if seat not in deal.places:
                assert view.has_passed(seat) == (seat in deal.passed)
        for move in view.legal_moves() if pile else ():
            chops = bool(move) and is_chop(tuple(move.cards), pile.cards, pile.chop, self.rules)
            assert view.is_chop(move) == chops

    def check_refusals(self, random):
        """Tries moves that are mostly illegal, without making them."""
        deal, view, rules = self.deal, self.game.view, self.reference
        hand = deal.hands[deal.turn]
        first = random.randrange(len(hand))
        cards = tuple(card for card in hand[first : first + 7] if random.random() < 0.5) or hand[:1]
        card, target = random.choice([*hand, random.randrange(52)]), random.choice(deal.seats)
        attempts = {
            "pass": (PASS, deal.may_pass()),
            "play": (view.move(" ".join(codes(cards))), deal.may_play(deal.turn, cards)),
            "peek": (view.peek(target), rules.may_peek(target)),
            "pocket": (view.pocket(card), rules.may_pocket(card)),
        }
        move = random.choice([attempts["play"][0], *view.legal_moves()])
        attempts["sneak"] = (view.sneak(move, card), rules.may_sneak(tuple(move.cards), card))
        for kind, (attempt, allowed) in attempts.items():
            assert (self.game.refusal(attempt) is None) == allowed, (kind, attempt, codes(hand))

    def check_record(self):
        assert self.game.deal_over
        deal, record = self.deal, self.game.record()
        assert record["hands"] == [codes(hand) for hand in deal.dealt]
        assert record["piles"] == [
            [
                {"seat": turn.seat, "play": codes(turn.cards)}
                | ({"chop": True} if turn.chop else {})
                for turn in pile
            ]
            for pile in deal.piles
        ]
        assert [tuple(self.game.hand(seat)) for seat in deal.seats] == deal.hands
        assert record["places"] == [deal.places[seat] for seat in deal.seats]
        theirs, ours = tally_of(self.events), tally_of(deal.events)
        assert theirs == ours, f"only the engine: {theirs - ours}; only the rules: {ours - theirs}"
        assert record["points"] == pytest.approx(deal.points)
        if self.rules.scoring in ("stakes", "cards_left", "pot"):
            assert sum(record["points"]) == pytest.approx(0, abs=1e-9)
        if "bills" in record:
            assert record["bills"] == sorted(deal.bills, key=lambda bill: bill["seat"])
        else:
            assert not any(
                bill["factors"] or bill["paid_by"] != bill["seat"] for bill in deal.bills
            )
        drinkers = [event["seat"] for event in deal.events if event["type"] == "shot"]
        assert record["shots"] == [drinkers.count(seat) for seat in deal.seats]
