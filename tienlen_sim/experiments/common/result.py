"""What every kind of run gives back."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import polars as pl

from tienlen_sim.drivers.counting.counters import FAULTS
from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.given_hands import (
    CAPTION,
    HandResult,
    hand_results,
    hands_table,
)
from tienlen_sim.experiments.common.labels import bot_labels
from tienlen_sim.experiments.common.tables import ENDS
from tienlen_sim.experiments.common.totals import Sums, Totals
from tienlen_sim.experiments.common.untrained import untrained
from tienlen_sim.experiments.common.wording import counted, series, share_of
from tienlen_sim.rules import DEFAULT_PRESET, Rules
from tienlen_sim.rules.writing import rules_label, rules_options
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import LABEL, EntrantRecord, Plan
from tienlen_sim.runs.run import Folder, Run
from tienlen_sim.runs.seating import Lineup
from tienlen_sim.shell import shell_line
from tienlen_sim.stats.estimate import MIN_BLOCKS
from tienlen_sim.text import printable

if TYPE_CHECKING:
    from tienlen_sim.runs.rounds import Rounds


class Caution(NamedTuple):
    """What a reader must know before any finding, and the command that would settle it."""

    sentence: str
    command: str


class Result(ABC):
    """A run, read as the answer to its question. All but `deals` comes from its totals."""

    kind: ClassVar[str]
    _CAPTIONS: ClassVar[dict[str, str]]
    _SHOWN_IN_NOTEBOOKS: ClassVar[tuple[str, ...]]

    def __init__(self, run: Run) -> None:
        self._run = run
        self._plan = run.plan
        self.rules: Rules = run.plan.variants[0].rules
        self.players: int = run.plan.variants[0].players
        self.seed: int = run.plan.seed
        self.games: int = run.games
        self.planned_games: int = run.plan.games
        self.blocks: int = run.blocks
        self._games_per_block = run.plan.games_per_block
        self.finished: bool = run.finished
        self.folder: Path | None = run.folder

    @property
    def deals(self) -> pl.LazyFrame:
        """A row for each seat in each deal."""
        return self._run.deals

    def hands(self, games: range | None = None, *, stored_source: bool = False) -> pl.LazyFrame:
        """A row for each hand dealt, in these games or in all."""
        from tienlen_sim.runs.records.frames import lazy_frame

        return lazy_frame(self._run.store, "hands", games, stored_source)

    def moves(self, games: range | None = None, *, stored_source: bool = False) -> pl.LazyFrame:
        """A row for each play and pass, in these games or in all. Collecting plays them again."""
        from tienlen_sim.runs.records.frames import lazy_frame

        return lazy_frame(self._run.store, "moves", games, stored_source)

    def faults(self) -> dict[str, dict[str, int]]:
        """The deals that each strategy forfeited, by kind of fault; empty if faults stop runs."""
        if not self._plan.forfeits:
            return {}
        return {
            name: {kind: self._counted("faults", entrant, key) for key, kind in enumerate(FAULTS)}
            for entrant, name in enumerate(self.strategies)
        }

    @property
    def strategies(self) -> list[str]:
        """A distinct name for each entrant, in the order of the `entrant` column."""
        seen: Counter[str] = Counter()
        names = []
        for entry in self._plan.entrants:
            seen[entry.name] += 1
            names.append(entry.name + (f" #{seen[entry.name]}" if seen[entry.name] > 1 else ""))
        return names

    @cached_property
    def given_hands(self) -> list[HandResult]:
        """Empty without a deal file."""
        return list(hand_results(self._plan, self._sides)) if self._plan.deals else []

    def labelled(self) -> Self:
        """This result for a screen or a chart, where a bot's long command would not fit."""
        labels = bot_labels(self._plan.entrants)
        if not labels:
            return self
        run, entrants = copy(self._run), self._plan.entrants
        renamed = (replace(each, name=labels.get(each.name, each.name)) for each in entrants)
        run.plan = replace(self._plan, entrants=tuple(renamed))
        return type(self)(run)

    def legend(self) -> list[str]:
        """What each of those labels stands for."""
        entrants = (each for each in self._plan.entrants if each.name.startswith(LABEL))
        return list(dict.fromkeys(f"{each.name} is {each.spec}" for each in entrants))

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    def subtitle(self) -> str:
        games = counted(self.games, "game") + ("" if self.finished else " so far")
        hands = f" · hands from {self._plan.deal_file}" if self._plan.deal_file else ""
        table = f"{rules_label(self.rules)} · {self.players} players{hands}"
        return f"{table} · {games} · seed {self.seed}"

    @property
    def command(self) -> str:
        """The command line that plays these games again."""
        line = self._command(self.planned_games)
        if in_memory := [entry.name for entry in self._plan.entrants if entry.spec is None]:
            return (
                f"{line}  # put {printable(series(in_memory))} in a file, and name that file here"
            )
        if in_python := [metric.name for metric in self._plan.metrics if not metric.is_sql]:
            return f"{line}  # and write {printable(series(in_python))} in SQL, after --metric"
        return line

    def _command(self, games: int) -> str:
        plan = self._plan
        words = ["tienlen", self.kind, *self._arguments()]
        if plan.deal_file:  # the file's own rules would replace the default ones
            words += ["--deal", plan.deal_file]
            words += ["--rules", DEFAULT_PRESET] * ("--rules" not in rules_options(self.rules))
        words += [*rules_options(self.rules), "--players", str(self.players)]
        words += ["--games", str(games), "--seed", str(self.seed)]
        words += ["--on-fault", "forfeit"] * plan.forfeits
        words += ["--time-limit", f"{plan.time_limit:.15g}"] if plan.time_limit else []
        return shell_line(
            *words, *["--keep", "totals"] * (plan.keep == "totals" and plan.blocks > 0)
        )

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "kind": self.kind,
            "finished": self.finished,
            "seed": self.seed,
            "games": self.games,
            "planned_games": self.planned_games,
            "blocks": self.blocks,
            "players": self.players,
            "rules": self.rules.settings(),
            **self._summary(),
            **(
                {"hands": [each.as_json() for each in self.given_hands]} if self._plan.deals else {}
            ),
            **({"faults": self.faults()} if self._plan.forfeits else {}),
            "notes": self.notes(),
        }

    def findings(self) -> list[str]:
        """The answer in plain sentences, the most important first."""
        if not self.blocks:
            too_few = "Too few games have been played for any result yet."
            return [too_few if self._run.games_under_way else "No game has been played yet."]
        caution = self.caution()
        return [" ".join(caution), *self._findings()] if caution else self._findings()

    def caution(self) -> Caution | None:
        """The first of the findings, if that is a warning about the others."""
        return None

    def notes(self) -> list[str]:
        """What a reader must know before trusting the figures."""
        notes = []
        if not self.finished:
            notes.append(f"Unfinished: {self.games:,} of {self.planned_games:,} games were played.")
            if more := self._run.games_under_way:
                notes[-1] += f" Another {more:,} are kept, and count once the run goes on."
        if 0 < self.blocks < MIN_BLOCKS:
            notes.append(
                f"Too few blocks for intervals: {self.blocks} played and {MIN_BLOCKS} needed, "
                f"which is {MIN_BLOCKS * self._games_per_block:,} games."
            )
        if assumed := self._assumed_chances():
            notes.append(f"These figures rest on assumed chances: {series(assumed)}.")
        notes += self._rows_left_out()
        return notes + self._forfeited() + self._short_hands() + self._untrained() + self._notes()

    def method(self) -> list[str]:
        """How the games were played and the intervals made, in paragraphs."""
        return [
            f"The run is {counted(self.blocks, 'block')} of "
            f"{counted(self._games_per_block, 'game')}, with "
            f"{counted(self.rules.deals_per_game, 'deal')} in a game. Games within a block share "
            "shuffles. Blocks are independent of each other; deals are not.",
            "Each figure is a ratio of sums. Its 95% interval comes from how that ratio varies "
            f"over {counted(self._totals.buckets, 'bucket')} of whole blocks. An event that at "
            "least half of the buckets never saw gets a wider, lopsided interval, which keeps a "
            "width even at a count of zero.",
            *self._method(),
        ]

    def tables(self) -> dict[str, pl.DataFrame]:
        """Every figure, in tidy frames that end in the columns `mean`, `low` and `high`."""
        return dict(self._tables)

    def captions(self) -> dict[str, str]:
        """A sentence on each of the tables."""
        return {name: {"hands": CAPTION, **self._CAPTIONS}[name] for name in self._tables}

    @classmethod
    def play(cls, plan: Plan, machine: Machine, out: Folder | None = None) -> Self:
        """Play a plan of this kind into the folder `out`, or leaving nothing behind."""
        # These import Numba, which reading a run must not.
        from tienlen_sim.runs.rounds import start_rounds
        from tienlen_sim.runs.runner import Runner

        if not plan.blocks:
            with start_rounds(plan, machine, out) as rounds:
                return cls(cls.play_rounds(rounds))
        with Runner(machine) as runner:
            return cls(runner.execute(plan, out, cls.stop_rule(plan)))

    @classmethod
    def resume(cls, plan: Plan, machine: Machine, folder: Path, stored_source: bool) -> Self:
        """Finish the run of `plan` in `folder`, stopping where it would have stopped."""
        from tienlen_sim.runs.rounds import resume_rounds
        from tienlen_sim.runs.runner import Runner

        machine = machine.resuming(plan)
        if not plan.blocks:
            with resume_rounds(folder, machine, stored_source) as rounds:
                return cls(cls.play_rounds(rounds))
        with Runner(machine) as runner:
            return cls(runner.resume(folder, cls.stop_rule(plan), stored_source))

    @classmethod
    def stop_rule(cls, plan: Plan) -> Callable[[Run], bool] | None:
        """What may end a run of this kind before its last block."""
        return None

    @classmethod
    def play_rounds(cls, rounds: "Rounds") -> Run:
        """Play a plan that has no blocks of its own, as rounds that this kind plans one by one."""
        raise BadInput(f"This run of {cls.kind} plans no games.")

    def __repr__(self) -> str:
        return "\n".join([self.title, self.subtitle, *self.findings(), *self.notes()])

    def _repr_html_(self) -> str:
        sentences = "".join(f"<li>{escape(line)}</li>" for line in self.findings() + self.notes())
        shown = [name for name in self._SHOWN_IN_NOTEBOOKS if name in self._tables]
        return "".join(
            [
                f"<h3>{escape(self.title)}</h3><p>{escape(self.subtitle)}</p><ul>{sentences}</ul>",
                *(_html_table(self._tables[name], self._CAPTIONS[name]) for name in shown),
                f"<p><code>.tables()</code> holds: {', '.join(self._tables)}.</p>",
            ]
        )

    @abstractmethod
    def _arguments(self) -> list[str]:
        """The words of the command that are particular to this kind of run."""

    @abstractmethod
    def _summary(self) -> dict[str, Any]: ...

    @abstractmethod
    def _findings(self) -> list[str]: ...

    @abstractmethod
    def _make_tables(self) -> dict[str, pl.DataFrame]: ...

    @abstractmethod
    def _method(self) -> Iterable[str]: ...

    def _untrained(self) -> list[str]:
        return untrained(self._plan)

    def _notes(self) -> list[str]:
        return []

    @cached_property
    def _tables(self) -> dict[str, pl.DataFrame]:
        hands = {"hands": hands_table(self.given_hands)} if self._plan.deals else {}
        return hands | self._make_tables()

    @cached_property
    def _totals(self) -> Totals:
        return Totals(self._run)

    @cached_property
    def _sides(self) -> dict[str, Sums]:
        return {name: self._totals.of([index]) for index, name in enumerate(self.strategies)}

    @property
    def _lineup(self) -> tuple[int, ...]:
        """The entrant in each seat, for a kind of run whose first variant is one fixed table."""
        seating = self._plan.variants[0].seating
        assert isinstance(seating, Lineup)
        return seating.seats

    def _lineup_as_typed(self) -> list[str]:
        """The last name fills the table, so it is given once."""
        names = [self._plan.entrants[entrant].as_typed for entrant in self._lineup]
        while len(names) > 1 and names[-1] == names[-2]:
            names.pop()
        return names

    def _counted(self, counter: str, entrant: int, key: int = 0) -> int:
        runs = [self._run] if self._plan.blocks else self._run.rounds
        rows = (run.totals().filter(counter=counter, entrant=entrant, key=key) for run in runs)
        return round(sum(each["value"].sum() for each in rows))

    def _forfeited(self) -> list[str]:
        notes = []
        for entrant, (name, counts) in enumerate(self.faults().items()):
            if kinds := [f"{n:,} by {kind.replace('_', ' ')}" for kind, n in counts.items() if n]:
                deals = self._counted("deals", entrant)
                notes.append(
                    f"{name} forfeited {sum(counts.values()):,} of its {counted(deals, 'deal')}: "
                    f"{series(kinds)}. Its figures include those losses."
                )
        return notes

    def _rows_left_out(self) -> list[str]:
        notes = []
        for metric in self._plan.metrics:
            runs = [self._run] if self._plan.blocks else self._run.rounds
            totals = [run.totals() for run in runs if metric in run.plan.metrics]
            rows = sum(float(each.filter(counter="deals")["value"].sum()) for each in totals)
            counter = metric.counter_for(metric.name)
            known = sum(float(t.filter(counter=counter, key=1)["value"].sum()) for t in totals)
            if known < rows:
                notes.append(
                    f"{metric.name} is null or not finite in {share_of(rows - known, rows)} of the "
                    "rows. Its figures are means of the rest."
                )
        return notes

    def _short_hands(self) -> list[str]:
        tables = (variant.rules.for_table(variant.players) for variant in self._plan.variants)
        notes = (
            f"At {table.players} seats with {table.decks_in_words}, a hand has "
            f"{counted(table.hand_size, 'card')}: there are too few for "
            f"{table.rules.hand_size} each."
            for table in tables
            if table.hand_size < table.rules.hand_size
        )
        return list(dict.fromkeys(notes))

    def _assumed_chances(self) -> list[str]:
        cheated = not self._totals.rows("cheats").is_empty()
        assumed: dict[str, None] = {}
        for rules in (variant.rules for variant in self._plan.variants):
            used = {
                "catch_chance": rules.cheating and cheated,
                "courtesy_chance": rules.shots,
                "blunder_chance": rules.shots and rules.blunder_chance,
            }
            assumed |= {f"{key} = {getattr(rules, key):g}": None for key in used if used[key]}
        return list(assumed)


def play_alike(entries: Sequence[EntrantRecord]) -> bool:
    """Whether these are one version of a built-in, or one function of one file, with equal values.

    Equal code is not enough: two copies of a file may read different data.
    """
    specs = {entry.spec for entry in entries}
    return len(entries) == 1 or (len(specs) == 1 and None not in specs)


def _html_table(frame: pl.DataFrame, caption: str) -> str:
    def row(tag: str, cells: Sequence[object]) -> str:
        texts = ("" if cell is None else escape(str(cell)) for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

    body = "".join(row("td", cells) for cells in frame.with_columns(pl.col(ENDS).round(4)).rows())
    return f"<table><caption>{escape(caption)}</caption>{row('th', frame.columns)}{body}</table>"
