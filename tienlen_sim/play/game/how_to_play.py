"""How to play under one table's rules: the text of the help and of the rule sheet."""

from dataclasses import dataclass, field
from functools import partial

from tienlen_sim.cards import RANKS
from tienlen_sim.drivers.positions.hand_check import check_hand
from tienlen_sim.play.game.story import bill_sum
from tienlen_sim.rules import SETTINGS, Seated, load_rules
from tienlen_sim.rules.conditions import bills, priced_twos
from tienlen_sim.rules.ruleset import is_combination
from tienlen_sim.rules.setting import Part
from tienlen_sim.rules.shapes import Shape, Twos
from tienlen_sim.rules.telling import number, possible_chops, rules_told, said, sentence, shape_name
from tienlen_sim.rules.writing import base_preset, differences

TITLES = {
    Part.DEAL: ("The deal", "Chia bài"),
    Part.COMBINATIONS: ("Combinations", "Các bộ bài"),
    Part.TURNS: ("Taking turns", "Lượt đánh"),
    Part.CHOPS: ("Bombs", "Hàng và chặt"),
    Part.ENDING: ("Going out", "Về bài"),
    Part.POINTS: ("Points", "Tính điểm"),
    Part.PRICES: ("Prices", "Bảng giá"),
    Part.EXTRAS: ("At the table", "Trên bàn"),
}
# What holds under all rules.
_ALWAYS = {
    Part.DEAL: [
        (
            "Be the first to shed your cards. The highest total over all deals wins the game.",
            "Ai đánh hết bài trước là về nhất. Tổng điểm các ván cao nhất thì thắng trận.",
        )
    ],
    Part.COMBINATIONS: [
        (
            f"From low to high: {' '.join(RANKS)}. Within a rank: ♠ ♣ ♦ ♥.",
            f"Từ nhỏ đến lớn: {' '.join(RANKS)}. Cùng số thì so chất: ♠ ♣ ♦ ♥.",
        )
    ],
    Part.TURNS: [
        (
            "Lead any combination. In turn, clockwise, beat the pile with the same kind and "
            "number of cards and a higher top card, or pass.",
            "Người đi trước đánh bộ nào cũng được. Lần lượt theo chiều kim đồng hồ, chặn bằng bộ "
            "cùng loại, cùng số lá và có lá cao nhất lớn hơn, hoặc bỏ lượt.",
        ),
        (
            "When nobody beats a play, the pile clears and its player leads.",
            "Khi không ai chặn nữa thì hết vòng, và người đánh sau cùng được đi trước.",
        ),
    ],
}


_OVER_CHOP = (
    "Some combinations are bombs: they beat, or chop, the plays shown here. A higher bomb of the "
    "same kind chops a chop.",
    "Hàng là những bộ chặt được các bài dưới đây. Hàng cùng loại mà lớn hơn thì chặt chồng được.",
)
_MIXED_SUITS = (
    "The suits in a combination may be mixed.",
    "Các lá trong một bộ không cần cùng chất.",
)
_PRICED = ("Prices, of cards chopped or rotten", "Bảng giá khi bị chặt hoặc thối")
_A_BILL = (
    "Your bill is all that you owe the winner when a deal ends, apart from chops.",
    "Khoản phải trả là tất cả điểm bạn thua người về nhất khi hết ván, không kể chặt.",
)
_LEFT_OVER = ("2H", "3S", "9C", "KD")  # for the worked bill; the first are kept in a smaller hand


@dataclass
class HelpSection:
    title: str
    lines: list[str]
    examples: list[tuple[str, list[str]]] = field(default_factory=list)  # a caption, and cards
    examples_first: bool = False


def how_to_play(table: Seated, language: str) -> list[HelpSection]:
    say, told = partial(said, language), rules_told(table, language)
    if chops := _chops(table, language):
        told[Part.CHOPS]["chops"] = say(_OVER_CHOP)  # the pictures tell the rest
    sections = {
        part: HelpSection(say(title), [*map(say, _ALWAYS.get(part, ())), *told[part].values()])
        for part, title in TITLES.items()
    }
    sections[Part.COMBINATIONS].examples = _combinations(table, language)
    sections[Part.CHOPS].examples = chops
    if not table.rules.follow_suit:
        sections[Part.COMBINATIONS].lines.append(say(_MIXED_SUITS))
    if priced_twos(table) and sections[Part.PRICES].lines:
        sections[Part.PRICES].title = say(_PRICED)
    if bills(table) and any(SETTINGS[key].on_a_bill for key in told[Part.POINTS]):
        sections[Part.POINTS].lines.insert(0, say(_A_BILL))
    *before, extras = sections.values()
    return [each for each in (*before, _worked_bill(table, language), extras) if each.lines]


def departures(table: Seated, language: str) -> list[str]:
    """How the rules in force differ from those of the nearest preset."""
    preset = load_rules(base_preset(table.rules))
    told = {
        key: text for part in rules_told(table, language).values() for key, text in part.items()
    }
    lines = []
    for key in differences(preset, table.rules):
        usual = sentence(SETTINGS[key], getattr(preset, key), table, language)
        if key in told:
            lines.append(told[key])
        elif usual and SETTINGS[key].in_force(table):
            lines.append(said(language, ("Not at this table: ", "Bàn này bỏ luật: ")) + usual)
    return lines


def _combinations(table: Seated, language: str) -> list[tuple[str, list[str]]]:
    shapes = [Shape(width, 1) for width in range(1, 5)]
    shapes += [Shape(1, table.rules.shortest_sequence), Shape(2, 3), Shape(3, 3), Shape(4, 2)]
    return [
        (shape_name(shape, language), _example(shape, table))
        for shape in shapes
        if is_combination(shape, table.rules) and shape.width * shape.ranks <= table.hand_size
    ]


def _chops(table: Seated, language: str) -> list[tuple[str, list[str]]]:
    row, either = (
        said(language, ("{}: chopped by {}", "{}: bị chặt bởi {}")),
        said(language, (" or ", " hoặc ")),
    )
    name = partial(shape_name, language=language)
    return [
        (row.format(name(target), either.join(map(name, bombs))), _example(target, table))
        for target, bombs in possible_chops(table.rules.chops, table).items()
    ]


def _example(shape: Shape | Twos, table: Seated) -> list[str]:
    """Its suits are mixed wherever the rules allow that."""
    width = shape.cards if isinstance(shape, Twos) else shape.width
    suits = (("SCDH" if table.rules.follow_suit or width > 2 else "HS") * width)[:width]
    if isinstance(shape, Twos):
        return [f"2{suit}" for suit in suits]
    first = max(min(2 * width, len(RANKS) - 1 - shape.ranks), 0)
    ranks = RANKS[first : first + shape.ranks]
    if width == 1 and not table.rules.follow_suit:
        return [rank + "CHSD"[step % 4] for step, rank in enumerate(ranks)]
    return [rank + suit for rank in ranks for suit in suits]


def _worked_bill(table: Seated, language: str) -> HelpSection:
    """The engine itself works it out."""
    say, rules = partial(said, language), table.rules
    cards = list(_LEFT_OVER[: max(table.hand_size - 1, 1)])
    owed = check_hand(" ".join(cards), rules, table.players)
    # A pot's stake is on the bill, and also among its points by place.
    by_place = 0 if "stake" in owed.bill["parts"] else table.place_points[-1]
    lines = []
    if "stake" not in owed.bill["parts"]:
        lines.append(
            say(("Last place scores {}.", "Về bét được {} điểm.")).format(number(by_place))
        )
    if owed.bill["parts"]:
        parts = {rules.scoring if k == "stake" else k: v for k, v in owed.bill["parts"].items()}
        bill = bill_sum(owed.bill | {"parts": parts}, language)
        lines.append(say(("You pay the winner {}.", "Bạn trả người về nhất {}.")).format(bill))
    if owed.to_seat_above:
        words = (
            "You pay {} for the 2 to the player above.",
            "Bạn trả người xếp trên {} vì thối heo.",
        )
        lines.append(say(words).format(number(owed.to_seat_above)))
    if len(lines) > 1:
        total = number(by_place - owed.bill["total"] - owed.to_seat_above)
        lines.append(say(("In all, you score {}.", "Tổng cộng bạn được {} điểm.")).format(total))
    left = say(("You come last, holding", "Bạn về bét, trên tay còn"))
    return HelpSection(
        say(("A worked bill", "Ví dụ tính điểm")), lines, [(left, cards[1:] + cards[:1])], True
    )
