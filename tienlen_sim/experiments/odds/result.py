"""The odds as data, and in sentences."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tienlen_sim.rules import Seated
from tienlen_sim.rules.writing import rules_label

if TYPE_CHECKING:
    import polars as pl

LONG_SEQUENCES = range(5, 13)


@dataclass(frozen=True)
class Likelihood:
    """How likely an event is. A simulated one has a 95% interval, and None if never in play."""

    label: str
    probability: float | None
    interval: tuple[float, float] | None = None

    @property
    def exact(self) -> bool:
        return self.interval is None


@dataclass(frozen=True, repr=False)
class Odds:
    """Chances by event: for one hand and, if asked for, for the table and for long sequences."""

    seated: Seated
    hand: dict[str, Likelihood]
    table: dict[str, Likelihood]
    sequences: dict[str, Likelihood]
    deals: int
    seed: int

    @property
    def title(self) -> str:
        table = self.seated
        dealt = f"{table.players} players, {table.decks_in_words}, hands of {table.hand_size}"
        return f"Odds under {rules_label(table.rules)}: {dealt}"

    def summary(self) -> dict[str, dict[str, Any]]:
        """What `tienlen odds --json` prints."""
        summary: dict[str, dict[str, Any]] = {}
        for event, chance in (self.hand | self.table | self.sequences).items():
            summary[event] = {"probability": chance.probability, "exact": chance.exact}
            if chance.interval:
                low, high = chance.interval
                summary[event] |= {"low": low, "high": high, "deals": self.deals, "seed": self.seed}
        return summary

    def hunch(self) -> dict[int, tuple[float, float]]:
        """By length: a seat's chance of such a sequence, and the same when another seat has one."""
        chances = {name: chance.probability or 0.0 for name, chance in self.sequences.items()}
        return {
            length: (alone, chances[f"second_sequence_of_{length}"])
            for length in LONG_SEQUENCES
            if (alone := chances.get(f"sequence_of_{length}"))
        }

    def findings(self) -> list[str]:
        """The answers that people come for, in plain sentences."""
        if not self.hand["dragon"].probability:
            return ["A hand this small cannot hold a dragon.", *self._hunch_finding()]
        sentences = {
            "dragon": "A hand is a dragon {}.",
            "somebody_dragon": "Somebody at the table has one {}.",
            "dragon_beaten": "A dragon meets another with a higher ace {}.",
        }
        chances = self.hand | self.table
        found = [
            sentence.format(_how_often(chances[event]))
            for event, sentence in sentences.items()
            if event in chances
        ]
        return found + self._hunch_finding()

    def tables(self) -> dict[str, "pl.DataFrame"]:
        """A frame for each of `hand`, `table` and `sequences` that was worked out."""
        import polars as pl

        schema = {"event": str, "label": str, "exact": bool}
        schema |= dict.fromkeys(("mean", "low", "high"), float)
        parts = {"hand": self.hand, "table": self.table, "sequences": self.sequences}
        return {
            part: pl.DataFrame([_row(*each) for each in chances.items()], schema, orient="row")
            for part, chances in parts.items()
            if chances
        }

    def __repr__(self) -> str:
        return "\n".join([self.title, *self.findings()])

    def _hunch_finding(self) -> list[str]:
        if not (hunch := self.hunch()):
            return []
        ratios = {length: given / alone for length, (alone, given) in hunch.items()}
        likelier = [length for length, ratio in ratios.items() if ratio > 1]
        longest = max(ratios)
        verdict = "One long sequence makes another no likelier."
        if likelier:
            only = "only " if len(likelier) < len(ratios) else ""
            lengths = " or ".join(", ".join(map(str, likelier)).rsplit(", ", 1))
            verdict = f"One long sequence makes another likelier {only}at {lengths} ranks."
        return [
            f"{verdict} When a seat has {longest} ranks in a row, each other seat's chance of "
            f"as many is {ratios[longest]:.3g} times the usual."
        ]


def one_in(probability: float) -> str:
    """The N of "1 in N", to a precision that reads well."""
    odds = 1 / probability
    return f"{odds:,.{2 if odds < 10 else 1 if odds < 10_000 else 0}f}"


def _how_often(chance: Likelihood) -> str:
    if not chance.probability:
        return "in no deal at all" if chance.exact else "in none of the simulated deals"
    return f"{'' if chance.exact else 'about '}1 time in {one_in(chance.probability)}"


def _row(event: str, chance: Likelihood) -> tuple[object, ...]:
    interval = chance.interval or (chance.probability, chance.probability)
    return (event, chance.label, chance.exact, chance.probability, *interval)
