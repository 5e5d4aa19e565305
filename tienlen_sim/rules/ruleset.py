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
    without_numpy,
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
    "three_triples",
    "four_triples",
    "every_rank",
)
_PRICE = Number(0, 1000)
_FACTOR = Whole(1, 10)


def _setting(kind: Kind, sentence: str, words: str | dict[Any, str], vietnamese: str = "") -> Any:
    return field(
        metadata={"kind": kind, "sentence": sentence, "words": words, "vietnamese": vietnamese}
    )


@dataclass(frozen=True, kw_only=True, repr=False)
class Rules:
    """A whole rule set, one attribute for each setting. Get one from `load_rules`."""

    name: str = field(default="custom", compare=False)

    deals_per_game: int = _setting(
        Whole(1, 100), "How many deals make a game.", "the deals in a game"
    )
    decks: int | str = _setting(
        Whole(1, MAX_DECKS, besides="auto"),
        "How many decks are shuffled together; auto is one for every four players, rounded up.",
        "the number of decks",
    )
    hand_size: int = _setting(
        Whole(1, MAX_HAND),
        "How many cards each seat gets, if there are enough to go round.",
        "the hand size",
    )
    twos_in_sequences: bool = _setting(
        Flag(),
        "Whether a sequence may end in a 2.",
        {True: "allowing 2s in sequences", False: "barring 2s from sequences"},
    )
    pair_runs: bool = _setting(
        Flag(),
        "Whether three or more pairs in a row are a combination.",
        {True: "allowing runs of pairs", False: "barring runs of pairs"},
        "đôi thông",
    )
    twos_in_pair_runs: bool = _setting(
        Flag(),
        "Whether a run of pairs may end in 2s.",
        {True: "allowing 2s in runs of pairs", False: "barring 2s from runs of pairs"},
    )
    shortest_sequence: int = _setting(
        Whole(3, 12), "The fewest cards in a sequence.", "the shortest sequence"
    )
    triple_runs: bool = _setting(
        Flag(),
        "Whether three or more triples in a row, without 2s, are a combination.",
        {True: "allowing runs of triples", False: "barring runs of triples"},
    )
    quad_runs: bool = _setting(
        Flag(),
        "Whether two or more quads in a row, without 2s, are a combination.",
        {True: "allowing runs of quads", False: "barring runs of quads"},
    )
    suited_lock: bool = _setting(
        Flag(),
        "Whether a sequence of one suit can be beaten only by another of one suit.",
        {True: "locking one-suit sequences", False: "unlocking one-suit sequences"},
    )
    follow_suit: bool = _setting(
        Flag(),
        "Whether a sequence is of one suit, a pair of one colour, and a play in the pile's suits.",
        {True: "having to follow suit", False: "not having to follow suit"},
        "đồng chất, đồng màu",
    )
    chops: str | ChopRows = _setting(
        Chops(), "Which bombs take which plays.", "the chop table", "chặt"
    )
    chop_led_bombs: bool = _setting(
        Flag(),
        "Whether a bomb can be chopped even if it was not itself played as a chop.",
        {True: "letting led bombs be chopped", False: "keeping led bombs safe from chops"},
    )
    pass_locks_out: bool = _setting(
        Flag(),
        "Whether a seat that passes stays out until the pile clears.",
        {True: "locking out a player who passes", False: "letting a player back in after a pass"},
    )
    chop_after_pass: str = _setting(
        Choice("any", "four_pairs", "never"),
        "Which chops a locked-out seat may still make.",
        {
            "any": "allowing any chop after a pass",
            "four_pairs": "allowing only four pairs to chop after a pass",
            "never": "barring chops after a pass",
        },
        "chặt không cần vòng",
    )
    opening_includes_lowest: bool = _setting(
        Flag(),
        "Whether a seat that opens because of its lowest card has to play that card.",
        {True: "having to open with the lowest card", False: "letting the opener lead anything"},
    )
    later_leader: str = _setting(
        Choice("winner", "lowest_card"),
        "Who opens each deal after a game's first.",
        {
            "winner": "letting the winner open the next deal",
            "lowest_card": "letting the lowest card open every deal",
        },
    )
    after_going_out: str = _setting(
        Choice("beatable", "clear"),
        "Whether a seat's final play can still be beaten, or clears the pile at once.",
        {
            "beatable": "letting a final play be beaten",
            "clear": "clearing the pile when a player goes out",
        },
    )
    deal_ends: str = _setting(
        Choice("last_player", "first_out"),
        "Whether a deal goes on until one seat is left, or stops when first place is taken.",
        {
            "last_player": "playing on to the last player",
            "first_out": "ending at the first player out",
        },
    )
    finish_on_twos: str = _setting(
        Choice("allowed", "last_place", "forbidden"),
        "Whether a seat may go out on 2s, comes last for it, or may not.",
        {
            "allowed": "letting players go out on 2s",
            "last_place": "giving last place for going out on 2s",
            "forbidden": "forbidding going out on 2s",
        },
    )
    instant_wins: tuple[str, ...] = _setting(
        Several(*INSTANT_WINS),
        "Which dealt hands win without a card being played.",
        "instant wins",
        "tới trắng",
    )
    instant_win_scores: bool = _setting(
        Flag(),
        "Whether an instant win also brings the points of the scoring, or only its price.",
        {
            True: "scoring an instant win like any other",
            False: "paying an instant win only its price",
        },
    )
    scoring: str | tuple[float, ...] = _setting(
        Scoring("places", "winner", "stakes", "cards_left", "pot"),
        "How a deal's result becomes points.",
        {
            "places": "scoring by place",
            "winner": "scoring only the winner",
            "stakes": "playing for stakes by place",
            "cards_left": "paying for each card left",
            "pot": "letting the winner take the pot",
        },
    )
    chop_payments: bool = _setting(
        Flag(),
        "Whether the last seat chopped on a pile pays for all that was chopped on it.",
        {True: "paying for chops", False: "not paying for chops"},
    )
    rotten_payments: bool = _setting(
        Flag(),
        "Whether a loser pays for the 2s and bombs left in its hand.",
        {True: "paying for rotten cards", False: "not paying for rotten cards"},
        "thối",
    )
    rotten_bombs: bool = _setting(
        Flag(),
        "Whether bombs rot too, or only 2s.",
        {True: "letting bombs rot", False: "letting only 2s rot"},
        "thối hàng",
    )
    frozen: bool = _setting(
        Flag(),
        "Whether a seat that has played nothing when first place is taken is out, and pays.",
        {True: "freezing players who have not played", False: "freezing nobody"},
        "cóng",
    )
    frozen_factor: int = _setting(
        _FACTOR,
        "What a frozen seat's bill is multiplied by.",
        "the factor for being frozen",
        "cóng",
    )
    three_spades_win_factor: int = _setting(
        _FACTOR,
        "What every bill is multiplied by when the winner goes out on the 3♠ alone.",
        "the factor for winning on the 3♠",
        "về 3 bích",
    )
    three_spades_loss_factor: int = _setting(
        _FACTOR,
        "What the bill of a seat that is left holding the 3♠ is multiplied by.",
        "the factor for being left with the 3♠",
        "thối 3 bích",
    )
    must_block: bool = _setting(
        Flag(),
        "Whether a seat that lets the next one win on a single it could stop pays every bill.",
        {True: "having to block the winner", False: "not having to block the winner"},
        "đền bài",
    )
    bill_cap: float = _setting(
        _PRICE, "The most that one seat pays in bills in a deal; 0 is no cap.", "the cap on bills"
    )
    cheating: bool = _setting(
        Flag(),
        "Whether a seat may try to peek, sneak and pocket.",
        {True: "allowing cheating", False: "barring cheating"},
    )
    shots: bool = _setting(
        Flag(),
        "Whether losers and caught cheats drink.",
        {True: "playing for shots", False: "playing without shots"},
    )
    auto_knock_seconds: int = _setting(
        Whole(0, 3600),
        "How long a person has to move; 0 is no clock. Simulations ignore it.",
        "the seconds allowed for a move",
    )
    price_black_two: float = _setting(
        _PRICE, "What a chopped or rotten 2♠ or 2♣ costs.", "the price of a black 2", "heo đen"
    )
    price_red_two: float = _setting(
        _PRICE, "What a chopped or rotten 2♦ or 2♥ costs.", "the price of a red 2", "heo đỏ"
    )
    price_three_pairs: float = _setting(
        _PRICE,
        "What a chopped or rotten run of 3 pairs costs.",
        "the price of three pairs",
        "ba đôi thông",
    )
    price_quad: float = _setting(
        _PRICE, "What 4 or more of a kind cost, chopped or rotten.", "the price of a quad", "tứ quý"
    )
    price_four_pairs: float = _setting(
        _PRICE,
        "What a chopped or rotten run of 4 or more pairs costs.",
        "the price of four pairs",
        "bốn đôi thông",
    )
    price_frozen: float = _setting(
        _PRICE, "What a frozen seat pays the winner.", "the price of being frozen"
    )
    price_instant_win: float = _setting(
        _PRICE, "What each other seat pays for an instant win.", "the price of an instant win"
    )
    catch_chance: float = _setting(
        Chance(), "The chance that a cheat is caught.", "the chance of catching a cheat"
    )
    courtesy_chance: float = _setting(
        Chance(),
        "The chance that a seat joins in when another drinks.",
        "the chance of a courtesy shot",
    )
    blunder_chance: float = _setting(
        Chance(),
        "The chance, for each shot drunk, that a seat misses a turn it could pass on.",
        "the chance of a blunder",
    )

    def __post_init__(self) -> None:
        if self.follow_suit and self.decks not in ("auto", 1):
            raise BadInput(
                f"follow_suit needs a single deck, but decks is {self.decks}. "
                "Set decks = 1 or follow_suit = false."
            )

        if self.finish_on_twos == "forbidden" and self.hand_size == 1:
            raise BadInput(
                "finish_on_twos = forbidden needs hands of two cards or more, but hand_size is 1. "
                "Raise hand_size, or set finish_on_twos = last_place."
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


# Patterns for the settings that say only what is paid.
PAYING = ("price_*", "*_factor", "*_payments", "scoring")


def has_payments(rules: Rules) -> bool:
    """Whether one seat can come to pay another, apart from the scoring."""
    paid_wins = bool(rules.instant_wins and rules.price_instant_win)
    prices = rules.chop_payments or rules.rotten_payments or rules.frozen or paid_wins
    return prices or (adjusts_bills(rules) and rules.scoring in ("cards_left", "pot"))


def adjusts_bills(rules: Rules) -> bool:
    """Whether a loser's bill can be multiplied, be capped, or fall on another seat."""
    factors = rules.frozen_factor, rules.three_spades_win_factor, rules.three_spades_loss_factor
    return rules.must_block or max(factors) > 1 or rules.bill_cap > 0


@dataclass(frozen=True)
class Setting:
    """One house rule: its key, the values that it takes, and what it decides."""

    key: str
    kind: Kind
    sentence: str
    words: str | Mapping[Any, str]  # for findings: its plain name, or a name for each value
    vietnamese: str  # empty if players have no usual name for it

    @property
    def explanation(self) -> str:
        """The sentence, with the Vietnamese name."""
        return f"{self.sentence[:-1]} ({self.vietnamese})." if self.vietnamese else self.sentence

    @property
    def choices(self) -> tuple[Any, ...]:
        """The named values: both for a switch, none for a number."""
        return self.kind.choices

    def read(self, value: object) -> Any:
        """A value as people write it, checked and in the form that `Rules` holds."""
        return self.kind.read(self.key, without_numpy(value))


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
