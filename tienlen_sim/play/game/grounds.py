"""What each payment rests on: who is paid, and the cards that anyone can check it by."""

from collections.abc import Iterable, Iterator

from tienlen_sim.cards import THREE_OF_SPADES, card_code
from tienlen_sim.engine.cardset import cards_of
from tienlen_sim.engine.payments import price_of_rotten
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.story import Record


def with_grounds(story: Iterable[Record], session: Session) -> Iterator[Record]:
    """The events, with the cards `shown` for each. Of a hand, only those that count are shown."""
    pile: list[str] = []
    chopped: list[str] = []
    for event in story:
        kind, seat, shown = event["type"], event["seat"], []
        if kind in ("play", "chop"):
            chopped, pile = [*chopped, *pile] if kind == "chop" else [], event["cards"]
        elif event.get("reason") == "chop":
            shown = chopped
        elif session.game.deal_over:
            shown = [card_code(card) for card in _from_the_hand(event, session, seat)]
        told = event | {"to": session.record["places"].index(1)} if kind == "bill" else event
        yield told | {"shown": shown} if shown else told


def _from_the_hand(event: Record, session: Session, seat: int) -> list[int]:
    if event["type"] == "instant_win":
        return list(session.game.hand(seat))
    if event["type"] == "failed_to_block":
        return [session.game.hand(seat).highest]
    rots = event.get("reason") == "rotten" or "rotten" in event.get("parts", ())
    keeps_three = "three_spades_loss_factor" in event.get("factors", ())
    return [THREE_OF_SPADES] * keeps_three + (_rotten(session, seat, keeps_three) if rots else [])


def _rotten(session: Session, seat: int, three_is_shown: bool) -> list[int]:
    """The cards without which the hand would have another price."""
    rules, kept = session.view_of(seat)._state.rules, list(session.game.hand(seat))
    price = price_of_rotten(rules, cards_of(kept))
    for card in reversed(kept.copy()):
        rest = kept.copy()
        rest.remove(card)
        if price_of_rotten(rules, cards_of(rest)) == price:
            kept = rest
    return [card for card in kept if not (three_is_shown and card == THREE_OF_SPADES)]
