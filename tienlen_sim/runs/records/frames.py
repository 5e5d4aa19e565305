"""The columns of hands and moves, and the LazyFrames that stream them."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from polars.io.plugins import register_io_source

from tienlen_sim.cards import DECK_SIZE, card_code
from tienlen_sim.engine import codes
from tienlen_sim.rules.shapes import SHAPES
from tienlen_sim.runs.records.tracing import Traced, Tracer
from tienlen_sim.runs.storage.store import Store

_CARDS = pl.List(pl.String)
_WHOSE = {"game": pl.Int64, "deal": pl.Int64, "seat": pl.Int64, "strategy": pl.String}
SCHEMAS: dict[str, dict[str, Any]] = {
    "hands": _WHOSE
    | {"cards": _CARDS}
    | dict.fromkeys(("twos", "bombs", "longest_sequence", "plays"), pl.Int64),
    "moves": _WHOSE
    | {"turn": pl.Int64, "action": pl.String, "cards": _CARDS, "shape": pl.String}
    | {"pile": _CARDS, "had_choice": pl.Boolean, "cards_left": pl.Int64},
}

_CODES = pl.Series([card_code(card) for card in range(DECK_SIZE)])
_SHAPES = pl.Series(["pass", *map(str, SHAPES)])
_ACTION_OF = {codes.LEAD: "lead", codes.BEAT: "beat", codes.CHOP: "chop", codes.PASSED: "pass"}
_ACTIONS = pl.Series([_ACTION_OF[kind] for kind in range(len(_ACTION_OF))])


def lazy_frame(store: Store, kind: str, games: range | None, stored_source: bool) -> pl.LazyFrame:
    tracer = Tracer(store, games, stored_source, moves=kind == "moves")

    def source(
        columns: list[str] | None, predicate: pl.Expr | None, most: int | None, _: int | None
    ) -> Iterator[pl.DataFrame]:
        for frame in frames(tracer, kind, columns):
            if most is not None:
                frame = frame.head(most)
                most -= frame.height
            yield frame if predicate is None else frame.filter(predicate)
            if most == 0:
                return

    return register_io_source(source, schema=SCHEMAS[kind])


def frames(
    tracer: Tracer, kind: str, columns: Sequence[str] | None = None
) -> Iterator[pl.DataFrame]:
    """In the order of the games. Only the columns that are wanted are made."""
    wanted, games = list(columns or SCHEMAS[kind]), tracer.games
    names = pl.Series([entry.name for entry in tracer.plan.entrants])
    game = pl.col("game")
    is_chosen = game.is_between(games.start, games.stop - 1)
    if games.step > 1:
        is_chosen &= (game - games.start) % games.step == 0
    table = _MoveColumns if kind == "moves" else _HandColumns
    for piece in tracer.pieces():
        frame = pl.concat(table(each, names).frame(["game", *wanted]) for each in piece)
        if len(piece) > 1:
            frame = frame.sort("game", maintain_order=True)
        yield frame.filter(is_chosen).select(wanted)


class _TracedColumns:
    """A subclass has a method for each column that is not simply a field of its records."""

    schema: dict[str, Any]

    def __init__(self, traced: Traced, names: pl.Series, row: NDArray[Any] | slice) -> None:
        self._rows, self._records, self._names, self._row = *traced, names, row

    def frame(self, columns: Sequence[str]) -> pl.DataFrame:
        made = {name: self._column(name) for name in dict.fromkeys(columns)}
        return pl.DataFrame(made).cast({name: self.schema[name] for name in made})

    def strategy(self) -> pl.Series:
        return self._names.gather(self._rows["entrant"][self._row])

    def _column(self, name: str) -> Any:
        method: Callable[[], Any] | None = getattr(self, name, None)
        if method:
            return method()
        return self._rows[name][self._row] if name in _WHOSE else self._records[name]


class _HandColumns(_TracedColumns):
    schema = SCHEMAS["hands"]

    def __init__(self, traced: Traced, names: pl.Series) -> None:
        super().__init__(traced, names, slice(None))

    def cards(self) -> pl.Series:
        return _card_lists(self._records["cards"])

    def twos(self) -> NDArray[Any]:
        return self._rows["twos_dealt"]

    def bombs(self) -> Any:
        return self._rows["quads_dealt"] + self._rows["pair_runs_dealt"]


class _MoveColumns(_TracedColumns):
    schema = SCHEMAS["moves"]

    def __init__(self, traced: Traced, names: pl.Series) -> None:
        super().__init__(traced, names, np.ascontiguousarray(traced.records["row"]))

    def action(self) -> pl.Series:
        return _ACTIONS.gather(self._records["kind"])

    def shape(self) -> pl.Series:
        return _SHAPES.gather(self._records["shape"] + 1)

    def cards(self) -> pl.Series:
        lists, which = self._plays
        return lists.gather(which)

    def pile(self) -> pl.Series:
        (lists, which), since = self._plays, self._records["since_pile"]
        return lists.gather(which[np.arange(len(since)) - since] * (since > 0))

    @cached_property
    def _plays(self) -> tuple[pl.Series, NDArray[Any]]:
        """The different plays, after the pass, and which of them each move is."""
        words = np.concatenate([np.zeros((1, 4), np.int64), self._records["cards"]])
        in_use = 4 if words[:, 1:].any() else 1
        moves = pl.DataFrame({str(word): words[:, word] for word in range(in_use)})
        distinct = moves.unique(maintain_order=True)
        which = moves.join(distinct.with_row_index(), on=moves.columns, maintain_order="left")
        return _card_lists(distinct.to_numpy()), which["index"].to_numpy()[1:]


def _card_lists(words: NDArray[np.int64]) -> pl.Series:
    """Sets of cards, each in the engine's words, as lists of codes."""
    as_bytes = np.ascontiguousarray(words, "<i8").view(np.uint8).reshape(*words.shape, 8)
    bits = np.unpackbits(as_bytes, axis=2, count=DECK_SIZE, bitorder="little")
    copies = np.bitwise_or.reduce(bits << np.arange(words.shape[1], dtype=np.uint8)[:, None], 1)
    owner, card = np.nonzero(copies)
    owner, card = np.repeat([owner, card], copies[owner, card], axis=1)
    cards = pl.DataFrame({"owner": owner, "cards": _CODES.gather(card)}).set_sorted("owner")
    lists = cards.group_by("owner", maintain_order=True).agg("cards")
    every = pl.DataFrame({"owner": np.arange(len(words))})
    return every.join(lists, on="owner", how="left", maintain_order="left")["cards"].fill_null([])
