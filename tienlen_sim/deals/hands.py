"""Where each card of a written deal lies, and cards to stand in for the unknown ones."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from tienlen_sim.cards import DECK_SIZE, card_symbol
from tienlen_sim.deals.written import BadLine, CardNumbers, WrittenDeal, WrittenMove
from tienlen_sim.rules import Seated


def check_cards(deal: WrittenDeal, seated: Seated) -> None:
    """Refuses a hand of the wrong size, and a card that is in two places."""
    where: defaultdict[int, list[str]] = defaultdict(list)

    def claim(card: int, line: int, doing: str, place: str) -> None:
        if len(where[card]) == seated.copies(card):
            copies = "it is" if len(where[card]) == 1 else "the last copy is"
            raise BadLine(line, f"{doing} {card_symbol(card)}: {copies} {where[card][-1]}.")
        where[card].append(f"{place}, at line {line}")

    for seat in sorted(range(seated.players), key=deal.hand_lines.__getitem__):
        name, hand, line = deal.names[seat], deal.hands[seat], deal.hand_lines[seat]
        for card in hand or ():
            claim(card, line, f"{name} cannot hold", f"already in {name}'s hand")
        if hand is not None and len(hand) != seated.hand_size:
            raise BadLine(
                line,
                f"Each player is dealt {seated.hand_size} cards, but {name} has {len(hand)}. "
                "Write the whole hand as it was dealt, or a ? for all of it.",
            )
    played = [Counter[int]() for _ in deal.names]
    for move in deal.moves:
        name, hand = deal.names[move.seat], deal.hands[move.seat]
        for card in move.cards:
            played[move.seat][card] += 1
            if hand is None:
                claim(card, move.line, f"{name} cannot play", f"already played by {name}")
            elif played[move.seat][card] > hand.count(card):
                raise BadLine(move.line, _not_held(deal, move, card))
        if played[move.seat].total() > seated.hand_size:
            raise BadLine(move.line, f"{name} plays more than the {seated.hand_size} cards dealt.")


def _not_held(deal: WrittenDeal, move: WrittenMove, card: int) -> str:
    name, symbol = deal.names[move.seat], card_symbol(card)
    if card not in (deal.hands[move.seat] or ()):
        return f"{name} was not dealt {symbol}."
    first = next(each for each in deal.moves if each.seat == move.seat and card in each.cards)
    return f"{name} has already played {symbol}, at line {first.line}."


def shown_cards(deal: WrittenDeal) -> list[CardNumbers]:
    """Each seat's hand or, where that is unknown, the cards that it played."""
    return [hand or tuple(deal.played_by(seat)) for seat, hand in enumerate(deal.hands)]


def spare_cards(deal: WrittenDeal, seated: Seated) -> list[int]:
    """Those that the file does not place and that may have been dealt, lowest first."""
    shown = Counter(card for hand in shown_cards(deal) for card in hand)
    pack = Counter({card: seated.copies(card) for card in range(DECK_SIZE)})
    lowest = min(shown) if deal.moves and deal.last_winner is None and shown else 0
    return sorted(card for card in (pack - shown).elements() if card >= lowest)


def missing_cards(deal: WrittenDeal, seated: Seated) -> list[int]:
    """How many cards of each seat the file does not show."""
    return [seated.hand_size - len(cards) for cards in shown_cards(deal)]


def filled(deal: WrittenDeal, seated: Seated, spare: Sequence[int]) -> tuple[CardNumbers, ...]:
    """Whole hands. The seat that misses the fewest cards takes the first of the spare ones."""
    hands, missing, taken = shown_cards(deal), missing_cards(deal, seated), 0
    for seat in sorted(range(seated.players), key=missing.__getitem__):
        hands[seat] += tuple(spare[taken : taken + missing[seat]])
        taken += missing[seat]
    return tuple(hands)
