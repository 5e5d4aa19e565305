"""The rules of one table as sentences for its players, in English ("en") or Vietnamese ("vi")."""

from dataclasses import replace
from functools import partial
from typing import Any

from tienlen_sim.rules.chops import Chops, chop_rows, chop_table
from tienlen_sim.rules.conditions import rots_to_the_next
from tienlen_sim.rules.kinds import Chance, Several
from tienlen_sim.rules.ruleset import SETTINGS, WINNING_HAND_NAMES, is_combination
from tienlen_sim.rules.seated import Seated
from tienlen_sim.rules.setting import LANGUAGES, Part, Setting
from tienlen_sim.rules.shapes import Shape, Twos

# What a payment, or a part or factor of a bill, is for.
REASONS = {
    "chop": ("a chop", "bị chặt"),
    "stake": ("the stake", "tiền cược"),
    "cards_left": ("cards left", "lá còn lại"),
    "pot": ("the pot", "tiền cược"),
    "rotten": ("rotten cards", "thối bài"),
    "frozen": ("being frozen", "cóng"),
    "instant_win": ("the instant win", "tới trắng"),
    **{key: each.on_a_bill for key, each in SETTINGS.items() if each.on_a_bill},
}
_OF_ONE_RANK = (
    ("single", "lá lẻ"), ("pair", "đôi"), ("triple", "sám cô"), ("four of a kind", "tứ quý"),
)  # fmt: skip
_RUNS = (
    ("sequence of {}", "sảnh {} lá"), ("{} pairs in a row", "{} đôi thông"),
    ("{} triples in a row", "{} sám cô liền"), ("{} quads in a row", "{} tứ quý liền"),
)  # fmt: skip
_TWOS = (
    ("one 2", "một heo"),
    ("two 2s", "đôi heo"),
    ("three 2s", "ba heo"),
    ("four 2s", "bốn heo"),
)
# Where a hand's name does not say enough to play by.
_HAND_NOTES = {
    "dragon": (" (3 to ace)", " (từ 3 đến át)"),
    "four_threes": (" when the lowest card opens", " ở ván mà lá nhỏ nhất đi trước"),
}
_CARDS_NEEDED = {
    "dragon": 12, "four_twos": 4, "six_pairs": 12, "five_pair_run": 10, "one_colour": 1,
    "four_threes": 4, "three_triple_run": 9, "three_triples": 9, "four_triples": 12,
    "every_rank": 13,
}  # fmt: skip
_TO_THE_WINNER = ("the winner", "người về nhất")
_TO_THE_NEXT = (
    "the player one place above (the winner, if frozen or stuck)",
    "người xếp ngay trên (người về nhất, nếu bị cóng hoặc kẹt)",
)


def said(language: str, texts: tuple[str, ...]) -> str:
    """The one of these texts that is in this language."""
    return texts[LANGUAGES.index(language)]


def rules_told(table: Seated, language: str) -> dict[Part, dict[str, str]]:
    """For each part of the help, the sentence of each setting in force that has one."""
    told: dict[Part, dict[str, str]] = {part: {} for part in Part}
    wins = tuple(
        hand for hand in table.rules.instant_wins if _CARDS_NEEDED[hand] <= table.hand_size
    )
    table = replace(table, rules=replace(table.rules, instant_wins=wins))
    # These two come to a number only once the players are counted.
    dealt = {"decks": table.decks, "hand_size": table.hand_size}
    for key, setting in SETTINGS.items():
        value = dealt.get(key, getattr(table.rules, key))
        if setting.in_force(table) and (text := sentence(setting, value, table, language)):
            told[setting.part][key] = text
    return told


def sentence(
    setting: Setting, value: Any, table: Seated, language: str, shown: str | None = None
) -> str:
    """What a value means, or "" if it goes without saying. `shown` stands in for the value."""
    wording = getattr(setting, language)
    texts = {...: wording} if isinstance(wording, str) else wording
    if shown is None and value not in texts and setting.is_off(value):
        return ""
    payee = _TO_THE_NEXT if rots_to_the_next(table) else _TO_THE_WINNER
    text: str = texts[value if value in texts else ...].format(
        shown or _value_in_words(setting, value, table, language),
        s="s" * (value != 1),
        points=", ".join(number(each) for each in table.place_points),
        rotten_payee=said(language, payee),
    )
    return text


def number(value: float) -> str:
    return f"{value:.10g}".replace("-", "−")


def shape_name(shape: Shape | Twos, language: str) -> str:
    if isinstance(shape, Twos):
        many = (f"{shape.cards} twos", f"{shape.cards} heo")
        return said(language, _TWOS[shape.cards - 1] if shape.cards <= len(_TWOS) else many)
    if shape.ranks > 1:
        return said(language, _RUNS[shape.width - 1]).format(shape.ranks)
    many = (f"{shape.width} of a kind", f"bộ {shape.width} lá")
    return said(language, _OF_ONE_RANK[shape.width - 1] if shape.width <= 4 else many)


def hand_name(hand: str, language: str) -> str:
    return "".join(
        said(language, by.get(hand, ("", ""))) for by in (WINNING_HAND_NAMES, _HAND_NOTES)
    )


def possible_chops(chops: Any, table: Seated) -> dict[Shape | Twos, list[Shape]]:
    """The rows of a chop table, without what nobody at this table could hold or play."""

    def can_be_played(shape: Shape | Twos) -> bool:
        shape = Shape(shape.cards, 1) if isinstance(shape, Twos) else shape
        fits = shape.width <= 4 * table.decks and shape.width * shape.ranks <= table.hand_size
        return fits and is_combination(shape, table.rules)

    rows = {row: list(filter(can_be_played, by)) for row, by in chop_rows(chop_table(chops))}
    return {row: by for row, by in rows.items() if by and can_be_played(row)}


def _value_in_words(setting: Setting, value: Any, table: Seated, language: str) -> str:
    if isinstance(setting.kind, Chops):
        by, either = said(language, ("by", "bằng")), said(language, (" or ", " hoặc "))
        name = partial(shape_name, language=language)
        rows = (
            f"{name(row)} {by} {either.join(map(name, bombs))}"
            for row, bombs in possible_chops(value, table).items()
        )
        return "; ".join(rows) or said(language, ("none can be held", "không ai có thể có hàng"))
    if isinstance(setting.kind, Several):
        return ", ".join(hand_name(hand, language) for hand in value)
    if isinstance(value, int | float):
        return number(100 * value if isinstance(setting.kind, Chance) else value)
    return str(value)
