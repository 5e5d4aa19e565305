"""What the review of a deal file found."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tienlen_sim.experiments.common.wording import counted, figure, ordinal, series
from tienlen_sim.experiments.review.judging import Mistake
from tienlen_sim.experiments.review.result import mistake_as_json, notes_on_the_judge
from tienlen_sim.rules import Rules
from tienlen_sim.rules.writing import rules_label
from tienlen_sim.stats.estimate import Estimate


@dataclass(frozen=True)
class MistakeAtLine:
    line: int
    is_written: bool  # a pass that was left out has the next move's line
    others: tuple[str, ...]  # the opponents, clockwise
    mistake: Mistake

    @property
    def place(self) -> str:
        return f"{'line' if self.is_written else 'before line'} {self.line}"

    def as_json(self) -> dict[str, Any]:
        described = mistake_as_json(self.mistake)
        return {"line": self.line} | {key: described[key] for key in described if key != "game"}


@dataclass(frozen=True)
class ReviewedHand:
    """One player's side of one deal."""

    deal: int  # from 0
    dealt: Estimate  # the points to expect before any move
    decisions: int
    lost: Estimate
    mistakes: list[MistakeAtLine]  # in the order of play
    course: dict[int, Estimate]  # by the player's turns: the points to expect after that move
    turns: int  # everyone's
    place: int | None
    outcome: Estimate  # the points or, where the moves stop early, those to expect from there
    is_settled: bool
    is_exact: bool  # not if the points depend on the cards left in unknown hands

    @property
    def points(self) -> float | None:
        return self.outcome.mean if self.is_settled else None

    def as_json(self) -> dict[str, Any]:
        course = [{"turn": turn, "points": each.as_json()} for turn, each in self.course.items()]
        return {
            **{key: getattr(self, key) for key in ("deal", "decisions", "place", "points")},
            "points_are_exact": self.is_exact,
            "dealt": self.dealt.as_json(),
            "points_lost": self.lost.as_json(),
            "course": course,
        }


@dataclass(frozen=True)
class PlayerReview:
    """The figures are sums over the player's known hands."""

    name: str
    hands: list[ReviewedHand]

    @property
    def dealt(self) -> Estimate:
        return _total([hand.dealt for hand in self.hands])

    @property
    def lost(self) -> Estimate:
        return _total([hand.lost for hand in self.hands])

    @property
    def outcome(self) -> Estimate:
        return _total([hand.outcome for hand in self.hands])

    @property
    def luck_in_play(self) -> float:
        """What neither the hands nor the decisions account for."""
        return (self.outcome.mean or 0) - (self.dealt.mean or 0) + (self.lost.mean or 0)

    @property
    def decisions(self) -> int:
        return sum(hand.decisions for hand in self.hands)

    @property
    def mistakes(self) -> list[MistakeAtLine]:
        return [each for hand in self.hands for each in hand.mistakes]

    def as_json(self) -> dict[str, Any]:
        worst = sorted(self.mistakes, key=lambda each: -(each.mistake.cost.mean or 0))
        return {
            "name": self.name,
            "decisions": self.decisions,
            "dealt": self.dealt.as_json(),
            "points_lost": self.lost.as_json(),
            "luck_in_play": self.luck_in_play,
            "outcome": self.outcome.as_json(),
            "worst": [each.as_json() for each in worst],
            "deals": [hand.as_json() for hand in self.hands],
        }

    def finding(self) -> str:
        """Luck and play, in a few sentences."""
        hands = "hand was" if len(self.hands) == 1 else f"{len(self.hands)} hands were"
        dealt = f"{self.name}'s {hands} worth {_points(self.dealt)} points as dealt"
        if not any(hand.turns or hand.is_settled for hand in self.hands):
            return f"{dealt}. No moves are written."
        cost = ", and no decision clearly cost anything"
        if self.mistakes or self.lost.sign > 0:
            cost = f", and decisions cost {_points(self.lost)}"
        return f"{dealt}{cost * bool(self.decisions)}. {self._ending()}"

    def _ending(self) -> str:
        outcome, (first, *others) = self.outcome, self.hands
        if early := [str(hand.deal + 1) for hand in self.hands if not hand.is_settled]:
            where = f" in deal{'s' * (len(early) > 1)} {series(early)}" * bool(others)
            heading = f"{self.name} heading for {_points(outcome)}{' in all' * bool(others)}"
            return f"The moves stop early{where}, with {heading}."
        is_exact = all(hand.is_exact for hand in self.hands)
        points = f"{'' if is_exact else 'about '}{round(outcome.mean or 0, 1 + is_exact):zg}"
        place = f"came {ordinal(first.place)} and " if first.place and not others else ""
        return f"{self.name} {place}scored {points}."


@dataclass(frozen=True, repr=False)
class DealReview:
    """The result of `review` for a deal file."""

    source: str
    rules: Rules
    seats: int
    seed: int
    deals: int
    par: float  # what the average hand gets in a deal
    players: list[PlayerReview]

    @property
    def title(self) -> str:
        return f"Review of {self.source}"

    @property
    def subtitle(self) -> str:
        size = f"{self.seats} players · {counted(self.deals, 'deal')}"
        return f"{rules_label(self.rules)} · {size} · seed {self.seed}"

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "kind": "review",
            **{key: getattr(self, key) for key in ("seed", "deals", "par")},
            "players": [each.as_json() for each in self.players],
            "notes": self.notes(),
        }

    def findings(self) -> list[str]:
        """For each player: what the hand was worth, what decisions cost, and what came of it."""
        return [each.finding() for each in self.players]

    def notes(self) -> list[str]:
        """What a reader must know before trusting the figures."""
        notes = notes_on_the_judge(self.rules, self.seats)
        if any(len(each.mistakes) > 1 and each.luck_in_play > 0 for each in self.players):
            notes.append(
                "Each cost is measured from its own position. So a chance that was let slip twice "
                "costs twice, and getting the second chance counts as luck."
            )
        hands = (hand for player in self.players for hand in player.hands)
        if any(hand.points is not None and not hand.is_exact for hand in hands):
            notes.append("Some points depend on the cards left in unknown hands, and are averages.")
        return notes

    def __repr__(self) -> str:
        return "\n".join([self.title, self.subtitle, *self.findings(), *self.notes()])


def _points(found: Estimate) -> str:
    return figure(found, decimals=2)


def _total(parts: Sequence[Estimate]) -> Estimate:
    """Of independent estimates."""
    ends = [(each.mean or 0, each.low or 0, each.high or 0) for each in parts]
    total = sum(mean for mean, _, _ in ends)
    below = math.hypot(*(mean - low for mean, low, _ in ends))
    above = math.hypot(*(high - mean for mean, _, high in ends))
    return Estimate(total, total - below, total + above)
