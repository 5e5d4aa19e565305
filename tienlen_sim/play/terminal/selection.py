"""The cards that the player has picked from their hand, and the cursor that picks them."""

from collections import Counter
from collections.abc import Iterable


class Selection:
    """It keeps places in the hand and not cards, since several decks can deal a card twice."""

    def __init__(self) -> None:
        self.hand: tuple[int, ...] = ()
        self.picked: set[int] = set()
        self.cursor = 0

    @property
    def cards(self) -> tuple[int, ...]:
        return tuple(self.hand[place] for place in sorted(self.picked))

    def hold(self, hand: tuple[int, ...]) -> None:
        """Follow the hand. Nothing stays picked once it changes."""
        if hand != self.hand:
            self.hand, self.picked = hand, set()
            self.cursor = max(min(self.cursor, len(hand) - 1), 0)

    def move_cursor(self, steps: int) -> None:
        self.cursor = (self.cursor + steps) % max(len(self.hand), 1)

    def toggle(self, place: int) -> None:
        if 0 <= place < len(self.hand):
            self.picked ^= {place}
            self.cursor = place

    def add_rank(self, rank: int) -> None:
        """Pick one more card of the rank, lowest suit first; if all are picked, drop them."""
        places = [place for place, card in enumerate(self.hand) if card // 4 == rank]
        if free := [place for place in places if place not in self.picked]:
            self.toggle(free[0])
        else:
            self.picked -= set(places)

    def pick(self, cards: Iterable[int]) -> None:
        """Pick exactly these."""
        wanted, self.picked = Counter(cards), set()
        for place, card in enumerate(self.hand):
            if wanted[card]:
                wanted[card] -= 1
                self.toggle(place)
