"""The events of a deal in words."""

from collections.abc import Sequence

from tienlen_sim.cards import format_cards, parse_cards
from tienlen_sim.experiments.common.wording import ordinal
from tienlen_sim.play.game.story import Record, bill_sum
from tienlen_sim.play.game.table import YOU
from tienlen_sim.rules.phrases import PAID_FOR

_CHEATING = {"peek": "peeking", "sneak": "sneaking a card", "pocket": "pocketing a card"}
_SHOT_REASONS = {"glass": " the glass", "losses": ": last again", "caught": " for cheating"}


def describe(event: Record, names: Sequence[str]) -> str:
    """What follows the name of the event's seat."""
    seat, kind = event["seat"], event["type"]
    if event.get("caught"):
        return f"{_verb(seat, 'are', 'is')} caught {_CHEATING[kind]}!"
    match kind:
        case "play":
            return _cards(event["cards"])
        case "pass":
            return _verb(seat, "pass", "passes")
        case "chop":
            return f"{_verb(seat, 'chop')}! {_cards(event['cards'])}"
        case "out":
            return f"{_verb(seat, 'go', 'goes')} out, {ordinal(event['place'])}"
        case "peek":
            return f"peek at {names[event['target']]}, unseen"
        case "sneak" | "pocket":
            return f"{kind} {_cards([event['card']])}, unseen"
        case "swap":
            return f"swap {_cards([event['gave']])} for the pocketed {_cards([event['card']])}"
        case "blunder":
            return "miss a turn, drunk"
        case "shot":
            return _verb(seat, "drink") + _SHOT_REASONS[event["reason"]]
        case "courtesy_shot" if event["others"]:
            return f"and {event['others']} more drink along"
        case "courtesy_shot":
            return f"{_verb(seat, 'drink')} along"
        case "dragon":
            return f"{_verb(seat, 'were', 'was')} dealt a DRAGON: every rank from 3 to A!"
        case "instant_win":
            return f"{_verb(seat, 'win')} at once: {event['hand'].replace('_', ' ')}"
        case "frozen":
            return f"{_verb(seat, 'are', 'is')} frozen"
        case "stuck":
            return f"{_verb(seat, 'are', 'is')} stuck with a 2"
        case "failed_to_block":
            return f"could have blocked, and {_verb(seat, 'pay')} every bill"
        case "bill":
            bill, payer = bill_sum(event, "en"), event["paid_by"]
            if payer == seat:
                return f"{_verb(seat, 'owe')} {bill}"
            return f"{_verb(seat, 'leave')} {'you' if payer == YOU else names[payer]} to pay {bill}"
    payee = "you" if event["to"] == YOU else names[event["to"]]
    return f"{_verb(seat, 'pay')} {payee} {event['amount']:g} for {PAID_FOR[event['reason']]}"


def _verb(seat: int, yours: str, theirs: str = "") -> str:
    return yours if seat == YOU else theirs or f"{yours}s"


def _cards(codes: list[str]) -> str:
    return format_cards(parse_cards(codes))
