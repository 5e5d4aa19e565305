"""Cards on the felt. Whatever colour says, shape says too."""

from collections.abc import Collection, Sequence

from rich.text import Text
from textual import events
from textual.message import Message
from textual.widget import Widget

from tienlen_sim.cards import RANKS, SUITS
from tienlen_sim.play.terminal.selection import Selection

RED_ON_FELT = "#ffaaa0"

_HEIGHT = 4
_PLAIN, _UNDER_CURSOR = "╭─╮│╰╯", "╔═╗║╚╝"
# The width of a card and the gap after it, roomiest first.
_SIZES = ((5, 1), (5, 0), (4, 0), (3, 0), (2, 0))


def with_red_suits(text: Text) -> Text:
    text.highlight_regex(r"(10|[2-9JQKA])[♦♥]", RED_ON_FELT)
    return text


class CardRow(Widget):
    """Cards side by side, centred, and narrower when there are many."""

    cards: Sequence[int] = ()

    def show(self, cards: Sequence[int]) -> None:
        self.cards = cards
        self.refresh()

    def render(self) -> Text:
        return self._draw(_HEIGHT)

    def _layout(self) -> tuple[int, int, int]:
        """The left margin, a card's width, and the gap between two."""
        room, count = self.size.width, len(self.cards)
        width, gap = next((size for size in _SIZES if sum(size) * count <= room), _SIZES[-1])
        return max(room - (width + gap) * count + gap, 0) // 2, width, gap

    def _draw(self, height: int, raised: Collection[int] = (), cursor: int = -1) -> Text:
        margin, width, gap = self._layout()
        rows = [Text(" " * margin) for _ in range(height)]
        for place, card in enumerate(self.cards):
            ink = "#c01818" if card % 4 >= 2 else "#101010"
            style = f"{ink} on {'#ffe9a0' if place in raised else '#fafaf2'}"
            face = _face(card, width, _UNDER_CURSOR if place == cursor else _PLAIN)
            top = 0 if place in raised else height - _HEIGHT
            for index, row in enumerate(rows):
                if top <= index < top + _HEIGHT:
                    row.append(face[index - top], style)
                else:
                    row.append(" " * width)
                row.append(" " * gap)
        return Text("\n", no_wrap=True).join(rows)


class Hand(CardRow):
    """The player's cards. Those picked stand a row higher."""

    ALLOW_SELECT = False

    class Changed(Message):
        """A click has picked a card or put one back."""

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self.selection = selection

    def render(self) -> Text:
        return self._draw(_HEIGHT + 1, self.selection.picked, self.selection.cursor)

    def on_click(self, click: events.Click) -> None:
        margin, width, gap = self._layout()
        self.selection.toggle((click.x - margin) // (width + gap))
        self.post_message(self.Changed())


def _face(card: int, width: int, frame: str) -> list[str]:
    rank, suit = RANKS[card // 4], SUITS[card % 4]
    if width < 4:
        return [text.ljust(width) for text in ("", rank, suit, "")]
    top_left, across, top_right, side, bottom_left, bottom_right = list(frame)
    inside = width - 2
    return [
        f"{top_left}{across * inside}{top_right}",
        f"{side}{rank:<{inside}}{side}",
        f"{side}{suit:^{inside}}{side}",
        f"{bottom_left}{across * inside}{bottom_right}",
    ]
