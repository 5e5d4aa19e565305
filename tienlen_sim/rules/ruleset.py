"""Every setting, declared once. Validation, `rules show` and the manual derive from this."""

# ruff: noqa: RUF009  (_setting only wraps dataclasses.field)

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from types import MappingProxyType
from typing import Any

from tienlen_sim.errors import BadInput, unknown
from tienlen_sim.rules.chops import ChopRows, Chops
from tienlen_sim.rules.kinds import (
    Chance,
    Choice,
    Flag,
    Kind,
    Number,
    Scoring,
    Several,
    Whole,
    plain_word,
)
from tienlen_sim.rules.seated import MAX_DECKS, Seated, seat_table
from tienlen_sim.rules.shapes import MAX_HAND, Shape

INSTANT_WINS = (
    "dragon",
    "four_twos",
    "six_pairs",
    "five_pair_run",
    "one_colour",
    "four_threes",
    "three_triple_run",
)
_PRICE = Number(0, 1000)
_FACTOR = Whole(1, 10)


def _setting(kind: Kind, sentence: str) -> Any:
    return field(metadata={"kind": kind, "sentence": sentence})


@dataclass(frozen=True, kw_only=True, repr=False)
class Rules:
    """A whole rule set, one attribute for each setting. Get one from `load_rules`."""

    name: str = field(default="custom", compare=False)

    deals_per_game: int = _setting(Whole(1, 100), "How many deals make a game.")
    decks: int | str = _setting(
        Whole(1, MAX_DECKS, besides="auto"),
        "How many decks are shuffled together; auto is one for every four players, rounded up.",
    )
    hand_size: int = _setting(
        Whole(1, MAX_HAND), "How many cards each seat gets, if there are enough to go round."
    )
    twos_in_sequences: bool = _setting(Flag(), "Whether a sequence may end in a 2.")
    pair_runs: bool = _setting(Flag(), "Whether three or more pairs in a row are a combination.")
    twos_in_pair_runs: bool = _setting(Flag(), "Whether a run of pairs may end in 2s.")
    shortest_sequence: int = _setting(Whole(3, 12), "The fewest cards in a sequence.")
    triple_runs: bool = _setting(
        Flag(), "Whether three or more triples in a row, without 2s, are a combination."
    )
    quad_runs: bool = _setting(
        Flag(), "Whether two or more quads in a row, without 2s, are a combination."
    )
    suited_lock: bool = _setting(
        Flag(), "Whether a sequence of one suit can be beaten only by another of one suit."
    )
    follow_suit: bool = _setting(
        Flag(),
        "Whether a sequence is of one suit, a pair of one colour, and a play in the pile's suits.",
    )
    chops: str | ChopRows = _setting(Chops(), "Which bombs take which plays.")
    chop_led_bombs: bool = _setting(
        Flag(), "Whether a bomb can be chopped even if it was not itself played as a chop."
    )
    pass_locks_out: bool = _setting(
        Flag(), "Whether a seat that passes stays out until the pile clears."
    )
    chop_after_pass: str = _setting(
        Choice("any", "four_pairs", "never"), "Which chops a locked-out seat may still make."
    )
    opening_includes_lowest: bool = _setting(
        Flag(), "Whether a seat that opens because of its lowest card has to play that card."
    )
    later_leader: str = _setting(
        Choice("winner", "lowest_card"), "Who opens each deal after a game's first."
    )
    after_going_out: str = _setting(
        Choice("beatable", "clear"),
        "Whether a seat's final play can still be beaten, or clears the pile at once.",
    )
    deal_ends: str = _setting(
        Choice("last_player", "first_out"),
        "Whether a deal goes on until one seat is left, or stops when first place is taken.",
    )
    finish_on_twos: str = _setting(
        Choice("allowed", "last_place", "forbidden"),
        "What happens to a seat whose final play is only 2s.",
    )
    instant_wins: tuple[str, ...] = _setting(
        Several(*INSTANT_WINS), "Which dealt hands win without a card being played."
    )
    instant_win_scores: bool = _setting(
        Flag(), "Whether an instant win also brings the points of the scoring, or only its price."
    )
    scoring: str | tuple[float, ...] = _setting(
        Scoring("places", "winner", "stakes", "cards_left", "pot"),
        "How a deal's result becomes points.",
    )
    chop_payments: bool = _setting(
        Flag(), "Whether the last seat chopped on a pile pays for all that was chopped on it."
    )
    rotten_payments: bool = _setting(
        Flag(), "Whether a loser pays for the 2s and bombs left in its hand."
    )
    rotten_bombs: bool = _setting(Flag(), "Whether bombs rot too, or only 2s.")
    frozen: bool = _setting(
        Flag(), "Whether a seat that has played nothing when first place is taken is out, and pays."
    )
    frozen_factor: int = _setting(_FACTOR, "What a frozen seat's bill is multiplied by.")
    three_spades_win_factor: int = _setting(
        _FACTOR, "What every bill is multiplied by when the winner goes out on the 3♠ alone."
    )
    three_spades_loss_factor: int = _setting(
        _FACTOR, "What the bill of a seat that is left holding the 3♠ is multiplied by."
    )
    must_block: bool = _setting(
        Flag(),
        "Whether a seat that lets the next one win on a single it could stop pays every bill.",
    )
    cheating: bool = _setting(Flag(), "Whether a seat may try to peek, sneak and pocket.")
    shots: bool = _setting(Flag(), "Whether losers and caught cheats drink.")
    auto_knock_seconds: int = _setting(
        Whole(0, 3600), "How long a person has to move; 0 is no clock. Simulations ignore it."
    )
    price_black_two: float = _setting(_PRICE, "What a chopped or rotten 2♠ or 2♣ costs.")
    price_red_two: float = _setting(_PRICE, "What a chopped or rotten 2♦ or 2♥ costs.")
    price_three_pairs: float = _setting(_PRICE, "What a chopped or rotten run of 3 pairs costs.")
    price_quad: float = _setting(_PRICE, "What 4 or more of a kind cost, chopped or rotten.")
    price_four_pairs: float = _setting(
        _PRICE, "What a chopped or rotten run of 4 or more pairs costs."
    )
    price_frozen: float = _setting(_PRICE, "What a frozen seat pays the winner.")
    price_instant_win: float = _setting(_PRICE, "What each other seat pays for an instant win.")
    catch_chance: float = _setting(Chance(), "The chance that a cheat is caught.")
    courtesy_chance: float = _setting(
        Chance(), "The chance that a seat joins in when another drinks."
    )
    blunder_chance: float = _setting(
        Chance(), "The chance, for each shot drunk, that a seat misses a turn it could pass on."
    )

    def __post_init__(self) -> None:
        if self.follow_suit and self.decks not in ("auto", 1):
            raise BadInput(
                f"follow_suit needs a single deck, but decks is {self.decks}. "
                "Set decks = 1 or follow_suit = false."
            )

        if self.finish_on_twos == "forbidden" and self.hand_size == 1:
            raise BadInput(
                "finish_on_twos = forbidden needs hands of two cards or more, but hand_size is 1."
            )

    def __repr__(self) -> str:
        return f"<Rules {self.name!r}; .settings() lists them>"

    def settings(self) -> dict[str, Any]:
        """Every setting as plain data, fit for JSON."""
        return {key: each.kind.to_json(getattr(self, key)) for key, each in SETTINGS.items()}

    def for_table(self, players: int) -> Seated:
        """What these rules come to at a table of this size."""
        return seat_table(self, players)


def is_combination(shape: Shape, rules: Rules) -> bool:
    """Whether these rules let that shape be played."""
    sequences = shape.ranks >= rules.shortest_sequence
    runs = sequences, rules.pair_runs, rules.triple_runs, rules.quad_runs
    return shape.ranks == 1 or runs[shape.width - 1]


def has_payments(rules: Rules) -> bool:
    """Whether one seat can come to pay another, apart from the scoring."""
    paid_wins = bool(rules.instant_wins and rules.price_instant_win)
    prices = rules.chop_payments or rules.rotten_payments or rules.frozen or paid_wins
    return prices or (adjusts_bills(rules) and rules.scoring in ("cards_left", "pot"))


def adjusts_bills(rules: Rules) -> bool:
    """Whether a loser's bill can be multiplied, or fall on another seat."""
    factors = rules.frozen_factor, rules.three_spades_win_factor, rules.three_spades_loss_factor
    return rules.must_block or max(factors) > 1


@dataclass(frozen=True)
class Setting:
    """One house rule: its key, the values that it takes, and what it decides."""

    key: str
    kind: Kind
    sentence: str

    @property
    def choices(self) -> tuple[Any, ...]:
        """The named values: both for a switch, none for a number."""
        return self.kind.choices

    def read(self, value: object) -> Any:
        """A value as people write it, checked and in the form that `Rules` holds."""
        return self.kind.read(self.key, value)


SETTINGS: Mapping[str, Setting] = MappingProxyType(
    {each.name: Setting(each.name, **each.metadata) for each in fields(Rules) if each.metadata}
)


def find_setting(key: str) -> Setting:
    """The setting with this key, in any letter case and with hyphens or underscores."""
    name = plain_word(key)
    if name == "players":
        raise BadInput("'players' is not a setting of the rules. Use --players.")
    if name not in SETTINGS:
        raise unknown("setting", key, SETTINGS)
    return SETTINGS[name]
