"""A game whose hands and moves a test spells out."""

from tienlen_sim import PASS, load_rules
from tienlen_sim.drivers.games.game import Game


class Script:
    """Hands are parted by `|`, and moves by commas."""

    def __init__(self, preset, hands, **overrides):
        self.game = Game(load_rules(preset, **overrides), [None] * len(hands.split("|")), seed=1)
        self.deal(hands)

    @property
    def turn(self):
        return self.game.turn

    @property
    def view(self):
        return self.game.view

    def __getitem__(self, key):
        return self.game.record()[key]

    def deal(self, hands):
        self.game.start_deal(hands.split("|"))
        return self

    def play(self, moves):
        for move in moves.split(","):
            self.game.step(self._move(move))
        return self

    def allows(self, move):
        return self.game.refusal(self._move(move)) is None

    def events(self, kind):
        return [event for event in self["events"] if event["type"] == kind]

    def _move(self, text):
        return PASS if text.strip() == "pass" else self.view.move(text)
