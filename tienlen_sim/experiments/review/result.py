"""What the review of a run found."""

from dataclasses import dataclass
from typing import Any

from tienlen_sim.cards import card_code
from tienlen_sim.experiments.common.wording import counted, figure
from tienlen_sim.experiments.review.judging import JUDGE, Mistake
from tienlen_sim.learning.learned_range import beyond_range
from tienlen_sim.rules import Rules
from tienlen_sim.rules.writing import rules_label
from tienlen_sim.stats.estimate import MIN_BLOCKS, Estimate


def notes_on_the_judge(rules: Rules, players: int) -> list[str]:
    notes = [
        f"Each move is judged as if {JUDGE} then played every seat. A move that exploits weaker "
        "opponents can count as a loss."
    ]
    if reason := beyond_range(rules, players):
        notes.append(f"{JUDGE} is a weaker judge at this table: {reason}.")
    return notes


@dataclass(frozen=True)
class Situation:
    name: str
    lost: Estimate  # points per deal
    decisions: int


def mistake_as_json(mistake: Mistake) -> dict[str, Any]:
    plain = ("game", "seat", "turn", "situation", "cards_left", "advise")
    moves = {"pile": mistake.pile, "play": mistake.made, "better": mistake.better}
    return {
        **{key: getattr(mistake, key) for key in plain},
        "deal": mistake.deal - 1,
        "hand": list(map(card_code, mistake.hand)),
        **{key: list(map(card_code, move.cards)) for key, move in moves.items()},
        "points_lost": mistake.cost.as_json(),
    }


@dataclass(frozen=True, repr=False)
class StrategyReview:
    """The result of `review`."""

    strategy: str
    rules: Rules
    players: int
    seed: int
    deals: int
    lost: Estimate  # points per deal
    situations: list[Situation]  # costliest first
    shown: list[Situation]  # the same, with the minor ones as one
    worst: list[Mistake]
    forfeits: int  # among the deals

    @property
    def decisions(self) -> int:
        return sum(each.decisions for each in self.situations)

    @property
    def title(self) -> str:
        return f"Review of {self.strategy}"

    @property
    def subtitle(self) -> str:
        size = f"{counted(self.decisions, 'decision')} in {counted(self.deals, 'deal')}"
        return f"{rules_label(self.rules)} · {self.players} players · {size} · seed {self.seed}"

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        situations = [
            {"name": s.name, "points_lost_per_deal": s.lost.as_json(), "decisions": s.decisions}
            for s in self.situations
        ]
        return {
            "kind": "review",
            **{key: getattr(self, key) for key in ("strategy", "seed", "deals", "decisions")},
            "points_lost_per_deal": self.lost.as_json(),
            "situations": situations,
            "worst": list(map(mistake_as_json, self.worst)),
            "notes": self.notes(),
        }

    def findings(self) -> list[str]:
        """The answer in plain sentences."""
        if not self.situations:
            return [f"{self.strategy} never had a choice in these deals."]
        lost, first = f"{figure(self.lost)} points a deal", self.situations[0]
        if self.lost.sign <= 0:
            return [f"No clear loss was found in the decisions of {self.strategy}: {lost}."]
        most = f", most of all where it {first.name}: {figure(first.lost)}" * (first.lost.sign > 0)
        return [f"{self.strategy} loses {lost}{most}."]

    def notes(self) -> list[str]:
        """What a reader must know before trusting the figures."""
        notes = notes_on_the_judge(self.rules, self.players)
        if self.forfeits:
            notes.append(
                f"{self.strategy} forfeited {self.forfeits:,} of the {counted(self.deals, 'deal')} "
                "judged. What that cost is in none of these figures, and may be its largest loss."
            )
        if self.lost.low is None:
            notes.append(f"Too few games for intervals, which need {MIN_BLOCKS} blocks.")
        return notes

    def __repr__(self) -> str:
        lines = (f"  {each.name}: {figure(each.lost)}" for each in self.shown)
        return "\n".join([self.title, self.subtitle, *self.findings(), *lines, *self.notes()])
