"""What a hand is worth as it is dealt, and how many hands are worth less."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tienlen_sim.cards import DECK_SIZE, card_code, format_cards, parse_cards
from tienlen_sim.drivers.positions.judge import usual_players
from tienlen_sim.drivers.positions.move_values import dealt_outcomes, play_out_cost
from tienlen_sim.drivers.positions.position import position
from tienlen_sim.engine.cardset import cards_of
from tienlen_sim.engine.codes import NOBODY
from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.planning import choose_seed
from tienlen_sim.experiments.common.wording import figure
from tienlen_sim.rules import DEFAULT_PRESET, Rules, Seated, load_rules
from tienlen_sim.stats.estimate import Estimate, Floats
from tienlen_sim.stats.intervals import mean_of

_DEALS = 6_000  # for the hand itself, at a table of four
_OTHERS, _FEWEST_OTHERS = 800, 20  # random hands to compare it with
_ROUNDS = (8, 8, 16, 32)  # deals for each of those, for as long as it may be better or worse
_CLEAR = 2  # standard errors


@dataclass(frozen=True, repr=False)
class HandWorth:
    """The result of `hand_worth`."""

    hand: tuple[int, ...]
    rules: Rules
    players: int
    seed: int
    deals: int
    others: int
    par: float
    points: Estimate
    first_place: Estimate
    beats: Estimate  # a share of all hands

    @property
    def percentile(self) -> float:
        return 100 * (self.beats.mean or 0)

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "hand": list(map(card_code, self.hand)),
            **{key: getattr(self, key) for key in ("players", "seed", "deals", "par")},
            "points": self.points.as_json(),
            "first_place": self.first_place.as_json(),
            "percentile": self.percentile,
        }

    def findings(self) -> list[str]:
        """The answer in plain sentences."""
        return [
            f"This hand beats {figure(self.beats, percent=True)} of hands.",
            f"It is worth {figure(self.points, decimals=2)} points, "
            f"where the average hand gets {self.par:g}.",
            f"It comes first in {figure(self.first_place, percent=True)} of deals.",
        ]

    def __repr__(self) -> str:
        return "\n".join([format_cards(self.hand), *self.findings()])


def hand_worth(
    hand: str | Iterable[str],
    rules: Rules | str | Path = DEFAULT_PRESET,
    *,
    players: int | None = None,
    seed: int | None = None,
) -> HandWorth:
    """Rate a whole hand before the first move of a game's first deal."""
    chosen, cards, seed = load_rules(rules), parse_cards(hand), choose_seed(seed)
    seated = chosen.for_table(usual_players(chosen) if players is None else players)
    if len(cards) != seated.hand_size:
        raise BadInput(f"A hand is dealt {seated.hand_size} cards here, not {len(cards)}.")
    player = HandPlayer(seated, seed)
    points, firsts = player.play(cards, player.scaled(_DEALS))
    others = max(player.scaled(_OTHERS), _FEWEST_OTHERS)
    beats = mean_of(_beaten(player, float(points.mean()), others), share=True)
    table = chosen, seated.players, seed, len(points), others, seated.par
    return HandWorth(cards, *table, mean_of(points), mean_of(firsts, share=True), beats)


class HandPlayer:
    """Plays a hand at seat 0 again and again, against hands that are dealt afresh."""

    def __init__(self, seated: Seated, seed: int) -> None:
        self._seated, self._luck = seated, random.Random(seed)
        self._pack = [card for card in range(DECK_SIZE) for _ in range(seated.copies(card))]
        size = seated.hand_size
        self._view = position(seated.rules, self._pack[:size], [size] * (seated.players - 1))

    def play(
        self, hand: Sequence[int], deals: int, last_winner: int = NOBODY
    ) -> tuple[Floats, Floats]:
        """The points in each deal, and 1 wherever the hand came first."""
        self._seated.check_copies(hand)
        self._view._state.seats[0].hand = cards_of(hand)
        return dealt_outcomes(self._view, last_winner, deals, self._luck.getrandbits(62))

    def scaled(self, count: int) -> int:
        """As many as take the same time at this table."""
        return round(count / play_out_cost(self._seated.players))

    def random_hand(self) -> list[int]:
        return self._luck.sample(self._pack, self._seated.hand_size)


def _beaten(player: HandPlayer, worth: float, others: int) -> Floats:
    """For each of so many random hands: 1 if it is worth less, and a half if the same."""
    hands = [player.random_hand() for _ in range(others)]
    first = np.array([player.play(hand, _ROUNDS[0])[0] for hand in hands])
    spread = np.sqrt(first.var(axis=1, ddof=1).mean())  # one hand's few deals say too little
    totals, counts = first.sum(axis=1), np.full(others, _ROUNDS[0])
    for deals in _ROUNDS[1:]:
        is_open = np.abs(totals / counts - worth) <= _CLEAR * spread / np.sqrt(counts)
        for index in np.flatnonzero(is_open):
            totals[index] += player.play(hands[index], deals)[0].sum()
            counts[index] += deals
    means = totals / counts
    return np.where(np.isclose(means, worth), 0.5, means < worth)
