"""A plan says, as plain data, exactly which games a run plays."""

from __future__ import annotations

import hashlib
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

from tienlen_sim.cards import DECK_SIZE
from tienlen_sim.errors import BadInput, unknown
from tienlen_sim.kit.versions import newest
from tienlen_sim.rules import Rules, Seated
from tienlen_sim.runs.seating import Seating
from tienlen_sim.text import well_formed

if TYPE_CHECKING:
    from tienlen_sim.kit.entrant import Entrant

FORMAT_VERSION = 3
LABEL = "cmd:…"  # how a bot's name begins once it is shortened for display
KEEP_CHOICES = ("rows", "totals")
ON_FAULT_CHOICES = ("stop", "forfeit")
MOST_BUCKETS = 1024
MOST_ENTRANTS = 64
MOST_GAMES = 10**12
SEED_LIMIT = 2**53


@dataclass(frozen=True)
class EntrantRecord:
    """What a run records about an entrant: enough to describe it without running its code."""

    name: str
    spec: str | None
    values: Mapping[str, Any]
    fingerprint: str
    builtin: bool
    compiled: bool
    slow: bool
    function_name: str
    path: str | None  # of a plug-in's file
    # Its helpers and data, by path from that file; None from 1.0.0, which did not keep them.
    files: tuple[str, ...] | None = None
    builtins: tuple[str, ...] = ()  # the versions that it loads
    trained_for: Mapping[str, Any] | None = None  # the table of a weights file, as JSON
    # None in a plan that was read from a folder.
    loaded: Entrant | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", well_formed(self.name))  # tables hold only Unicode

    @property
    def is_bot(self) -> bool:
        """Whether it is a command, which starts a program."""
        return str(self.spec).startswith("cmd:")

    @property
    def is_file(self) -> bool:
        """Whether it is a plug-in's file or a weights file, of which a run keeps a copy."""
        return self.path is not None and not self.builtin and not self.is_bot

    @property
    def is_weights(self) -> bool:
        return str(self.path).lower().endswith(".npz")

    @property
    def as_typed(self) -> str:
        """What seats it again in a command, where a bare name means the newest version."""
        is_old = self.builtin and self.fingerprint != str(newest(self.fingerprint.split("@")[0]))
        is_labelled = self.is_bot and self.name.startswith(LABEL)
        return str(self.spec) if is_old or is_labelled else self.name

    @classmethod
    def of(cls, entrant: Entrant) -> EntrantRecord:
        plug_in = None if entrant.builtin else entrant.file
        return cls(
            name=entrant.name,
            spec=entrant.spec,
            values=dict(entrant.values),
            fingerprint=entrant.fingerprint,
            builtin=entrant.builtin,
            compiled=entrant.compiled,
            slow=entrant.slow,
            function_name=entrant.function_name,
            path=plug_in.filename if plug_in else None,
            files=tuple(plug_in.files or ()) if plug_in else (),
            builtins=plug_in.builtins if plug_in else (),
            trained_for=_trained_for(entrant),
            loaded=entrant,
        )


def _trained_for(entrant: Entrant) -> dict[str, Any] | None:
    if not (entrant.file and entrant.file.is_weights):
        return None
    from tienlen_sim.learning.nearest import table_in

    (content,) = (entrant.file.files or {}).values()
    return table_in(content).as_json()


@dataclass(frozen=True)
class Variant:
    """One rule set and one way of seating entrants."""

    name: str
    rules: Rules
    seating: Seating
    shuffles: int = 0  # variants with the same number play the same cards

    @property
    def players(self) -> int:
        return self.seating.players

    @property
    def entrants(self) -> tuple[int, ...]:
        """Indexes into the plan's entrants, which rows and totals also use."""
        return self.seating.entrants

    @property
    def games_per_block(self) -> int:
        return self.seating.games

    @property
    def rows_per_block(self) -> int:
        return self.games_per_block * self.rules.deals_per_game * self.players


@dataclass(frozen=True)
class OwnMetric:
    """A user's measure: the mean of an expression over the rows. See runs/expressions.py."""

    name: str
    source: str  # SQL, or the JSON of a Polars expression
    is_sql: bool
    columns: tuple[str, ...]  # those that it reads
    is_share: bool
    polars: str | None = None  # the version that wrote that JSON

    @staticmethod
    def counter_for(name: str) -> str:
        """Key 0 of this counter sums the values, and key 1 counts the rows that have one."""
        return f"metric:{name}"


class FixedDeal(NamedTuple):
    names: tuple[str, ...]
    hands: tuple[tuple[int, ...] | None, ...]  # by seat; None for one that is dealt afresh
    last_winner: int | None  # -1 if the lowest card opens; None to go by the game so far

    def fits(self, table: Seated) -> bool:
        cards = [card for hand in self.hands for card in hand or ()]
        table.check_copies(cards)
        return (
            len(self.hands) == len(self.names) == table.players
            and all(len(hand or ()) <= table.hand_size for hand in self.hands)
            and all(0 <= card < DECK_SIZE for card in cards)
            and -1 <= (self.last_winner or 0) < table.players
        )


class GameAddress(NamedTuple):
    variant: int
    block: int
    seating: int


@dataclass(frozen=True)
class Plan:
    """Every variant plays blocks 0 to `blocks` - 1.

    Games are numbered through the whole run: by block, then variant, then seating.
    """

    kind: str
    seed: int
    entrants: tuple[EntrantRecord, ...]
    variants: tuple[Variant, ...]
    blocks: int
    keep: str = "rows"
    # The experiment's own settings, as JSON. A run stores them and never reads them.
    options: Mapping[str, Any] = field(default_factory=dict)
    # An experiment that reads few totals can ask for just those counters, in fewer buckets.
    counters: tuple[str, ...] | None = None
    buckets: int = MOST_BUCKETS
    # Left out, it follows from the cost of a block.
    shard_blocks: int | None = None
    # The first shard is halved this many times, and the next ones double back up to full size.
    shard_halvings: int = 0
    # Or else the shards grow from single blocks, and none is over an eighth of those before it.
    shards_grow: bool = False
    metrics: tuple[OwnMetric, ...] = ()
    on_fault: str = "stop"
    time_limit: float | None = None  # as given; where faults forfeit, it decides results
    # If there are any, every game is these deals, which came from this file.
    deals: tuple[FixedDeal, ...] = ()
    deal_file: str | None = None
    # A run goes on in the format that it began in. Before 3, counts were stored in bytes, and a
    # seat that forfeited escaped some payments.
    format_version: int = FORMAT_VERSION

    def __post_init__(self) -> None:
        if self.keep not in KEEP_CHOICES:
            raise unknown("value of keep", str(self.keep), KEEP_CHOICES)
        if self.on_fault not in ON_FAULT_CHOICES:
            raise unknown("value of on_fault", str(self.on_fault), ON_FAULT_CHOICES)
        if not 0 <= self.seed < SEED_LIMIT:
            raise BadInput(f"A seed is a whole number from 0 to {SEED_LIMIT - 1}.")
        if len(self.entrants) > MOST_ENTRANTS:
            raise BadInput(
                f"A run holds at most {MOST_ENTRANTS} strategies, not {len(self.entrants)}."
            )
        if not 0 <= self.games <= MOST_GAMES:
            raise BadInput(f"A run plays at most {MOST_GAMES:,} games, over all its variants.")

    @cached_property
    def _first_games(self) -> list[int]:
        return [0, *accumulate(variant.games_per_block for variant in self.variants)]

    @property
    def games_per_block(self) -> int:
        """Over all variants."""
        return self._first_games[-1]

    @property
    def games(self) -> int:
        return self.blocks * self.games_per_block

    @property
    def rows_per_block(self) -> int:
        return sum(variant.rows_per_block for variant in self.variants)

    @property
    def forfeits(self) -> bool:
        return self.on_fault == "forfeit"

    @property
    def given_hands(self) -> list[tuple[tuple[tuple[int, ...] | None, ...], int | None]]:
        """The deals, as a batch takes them."""
        return [(deal.hands, deal.last_winner) for deal in self.deals]

    @property
    def forfeits_in_full(self) -> bool:
        return self.format_version >= 3

    def loaded_entrants(self) -> list[Entrant]:
        loaded = [entry.loaded for entry in self.entrants if entry.loaded is not None]
        assert len(loaded) == len(self.entrants), "a stored plan's strategies must be loaded first"
        return loaded

    def seed_of(self, variant: Variant) -> int:
        """Hashed for further sets of shuffles, so that no seed that someone types repeats them."""
        if not variant.shuffles:
            return self.seed
        name = f"shuffles {self.seed} {variant.shuffles}"
        return int.from_bytes(hashlib.sha256(name.encode()).digest()[:6])

    def game_number(self, address: GameAddress) -> int:
        first = address.block * self.games_per_block + self._first_games[address.variant]
        return first + address.seating

    def locate(self, game: int) -> GameAddress:
        block, within = divmod(game, self.games_per_block)
        variant = bisect_right(self._first_games, within) - 1
        return GameAddress(variant, block, within - self._first_games[variant])

    def bucket_width(self, blocks: int) -> int:
        """The smallest power of two that fits so many blocks into the plan's buckets."""
        return 1 << (max(blocks - 1, 0) // self.buckets).bit_length()


def blocks_for(games: int, variants: Sequence[Variant]) -> int:
    """The fewest blocks in which these variants together play at least so many games."""
    return -(-games // sum(variant.games_per_block for variant in variants))
