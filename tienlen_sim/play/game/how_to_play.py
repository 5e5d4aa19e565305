"""How to play under one table's rules: the text of the terminal's and the browser's help."""

from dataclasses import dataclass, field
from functools import partial

from tienlen_sim.cards import RANKS
from tienlen_sim.rules import Seated
from tienlen_sim.rules.ruleset import is_combination
from tienlen_sim.rules.setting import Part
from tienlen_sim.rules.shapes import Shape
from tienlen_sim.rules.telling import rules_told, said, shape_name

_TITLES = {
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
    Part.DEAL: [("Be the first to shed your cards.", "Ai đánh hết bài trước là về nhất.")],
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


@dataclass
class Section:
    title: str
    lines: list[str]
    examples: list[tuple[str, list[str]]] = field(default_factory=list)  # a name, and cards


def how_to_play(table: Seated, language: str) -> list[Section]:
    say, sections = partial(said, language), {}
    for part, told in rules_told(table, language).items():
        lines = [*map(say, _ALWAYS.get(part, ())), *told.values()]
        sections[part] = Section(say(_TITLES[part]), lines)
    shapes = [Shape(width, 1) for width in range(1, 5)]
    shapes += [Shape(1, table.rules.shortest_sequence), Shape(2, 3), Shape(3, 3), Shape(4, 2)]
    sections[Part.COMBINATIONS].examples = [
        (shape_name(shape, language), _example(shape, table))
        for shape in shapes
        if is_combination(shape, table.rules) and shape.width * shape.ranks <= table.hand_size
    ]
    return [section for section in sections.values() if section.lines]


def _example(shape: Shape, table: Seated) -> list[str]:
    """Its suits are mixed wherever the rules allow that."""
    first = min(2 * shape.width, len(RANKS) - 1 - shape.ranks)
    ranks = RANKS[first : first + shape.ranks]
    if shape.width == 1:
        suits = "H" if table.rules.follow_suit else "CHSD"
        return [rank + suits[step % len(suits)] for step, rank in enumerate(ranks)]
    suits = "SCDH" if table.rules.follow_suit or shape.width > 2 else "SH"
    return [rank + suit for rank in ranks for suit in suits[: shape.width]]
