"""A table's rules as a short list of numbers, its *terms*. Each has a layer in the stack.

A term of play is 0 or 1, or a share. A term of pay is what something costs, in the table's unit,
and moves smoothly with every price. A larger term's layer learns faster and goes further, so what
changes the game most is doubled. Only exactly rounded arithmetic is used: these numbers are part
of `champion@2`, and a change to any of them needs a new version.
"""

import math
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from tienlen_sim.learning.nearest import TrainedFor
from tienlen_sim.learning.rewards import unit_of
from tienlen_sim.rules import Rules, Seated, load_rules
from tienlen_sim.rules.shapes import Shape, Twos

Terms = dict[str, float]

_QUAD, _THREE_PAIRS, _FOUR_PAIRS = Shape(4, 1), Shape(2, 3), Shape(2, 4)
# Terms of play and pay that mean something else at another size of table.
_BY_SEATS = ("first_out", "no_lock_out", "follow_suit", "rising", "card", "rotten", "short_hand")
_TOGETHER = (
    *(("follow_suit", name) for name in ("first_out", "rotten", "frozen", "short_hand")),
    ("first_out", "short_hand"),
    ("many_seats", "frozen"),
)
_WHEN_RISING = ("first_out", "follow_suit", "no_lock_out", "rotten", "short_hand", "frozen")


def terms_of(table: TrainedFor) -> Terms:
    """`base` is always 1. The rest are 0 at four seats under `playpendium`."""
    usual = _usual_terms()
    return {"base": 1.0} | {name: term - usual[name] for name, term in _measured(table).items()}


@cache
def _usual_terms() -> Terms:
    return _measured(TrainedFor(load_rules("playpendium"), 4))


def _measured(table: TrainedFor) -> Terms:
    seated, unit = table.rules.for_table(table.players), unit_of(table)
    seats = {
        "two_seats": float(table.players == 2),
        "three_seats": float(table.players == 3),
        "many_seats": _share(table.players - 4, 4),
    }
    terms = _of_dealing(seated) | _of_play(seated) | _of_chops(seated)
    terms |= _of_places(seated, unit) | _of_payments(seated, unit)
    # Who plays to go out last is playing another game, to which little else applies.
    terms |= {f"rising_{name}": terms["rising"] * terms[name] / 2 for name in _WHEN_RISING}
    for name, share in seats.items():
        terms[name] = 2 * share
        terms |= {f"{name}_{other}": share * terms[other] / 2 for other in _BY_SEATS}
    for name, other in _TOGETHER:
        terms[f"{name}_{other}"] = terms[name] * terms[other] / 2
    del terms["two_seats_first_out"], terms["two_seats_no_lock_out"]  # which are always 0
    return terms


def _share(amount: float, whole: float) -> float:
    return min(max(amount / whole, 0.0), 1.0)


def _worth(points: float, unit: float) -> float:
    """From 0 toward 1, and a half at one unit."""
    return max(points, 0.0) / (max(points, 0.0) + unit)


def _ends_at_first_out(seated: Seated) -> bool:
    return seated.rules.deal_ends == "first_out" and seated.players > 2


def _of_dealing(seated: Seated) -> Terms:
    rules, hand = seated.rules, seated.hand_size
    keeps_lead = rules.later_leader == "winner"
    return {
        "short_hand": 2 * _share(13 - hand, 8),
        "tiny_hand": 1.5 * _share(7 - hand, 4),
        "long_hand": _share(hand - 13, 4),
        "two_decks": 1.5 * (seated.decks > 1),
        "more_decks": _share(seated.decks - 2, 3),
        "set_aside": 2 * (1 - min(seated.players * hand / (52 * seated.decks), 1)),
        "lead": 0.8 * (keeps_lead and rules.deals_per_game > 1),
    }


def _of_play(seated: Seated) -> Terms:
    rules, first_out = seated.rules, _ends_at_first_out(seated)
    plays_on = seated.players > 2 and not first_out
    return {
        "twos_in_sequences": float(rules.twos_in_sequences),
        "pair_runs": 0.7 * rules.pair_runs,
        "no_short_sequences": 1.5 * (rules.shortest_sequence > 3),
        "few_sequences": 1.5 * _worth(rules.shortest_sequence - 4, 1),
        "suited_lock": 0.5 * (rules.suited_lock and not rules.follow_suit),
        "follow_suit": 2.0 * rules.follow_suit,
        "no_lock_out": 1.5 * (not rules.pass_locks_out and seated.players > 2),
        "going_out_clears": float(rules.after_going_out == "clear" and plays_on),
        "first_out": 1.5 * first_out,
        "twos_come_last": 1.5 * (rules.finish_on_twos == "last_place"),
        "twos_cannot_finish": 1.5 * (rules.finish_on_twos == "forbidden"),
    }


def _of_chops(seated: Seated) -> Terms:
    rules = seated.rules

    def takes(bomb: Shape, target: Shape | Twos) -> bool:
        is_playable = bomb == _QUAD or rules.pair_runs
        return is_playable and bomb in seated.chop_table.get(target, ())

    by_pairs, by_quad = takes(_THREE_PAIRS, Twos(1)), takes(_QUAD, Twos(1))
    must_wait = rules.pass_locks_out and rules.chop_after_pass != "any" and seated.players > 2
    return {
        "two_chopped_by_pairs": float(by_pairs),
        "two_chopped_by_quad": 0.7 * by_quad,
        "larger_chops": 0.25 * (takes(_QUAD, Twos(2)) + takes(_QUAD, _THREE_PAIRS)),
        "no_chop_after_pass": 0.7 * (must_wait and (by_pairs or by_quad)),
    }


def _of_places(seated: Seated, unit: float) -> Terms:
    """What it is worth to be first and not second, to climb the middle, and not to be last."""
    gaps = [better - worse for better, worse in pairwise(seated.place_points)]
    top, middle, bottom = gaps[0], math.fsum(gaps[1:-1]), gaps[-1] * (len(gaps) > 1)
    first_out = _ends_at_first_out(seated)
    rise = seated.place_points[-1] - seated.place_points[0]
    return {
        "top": 2 * _worth(top, unit),
        "middle": 2 * _worth(middle, unit) * (not first_out),
        "bottom": 2 * _worth(bottom, unit) * (not first_out),
        "losers_ranked": 2 * _worth(middle + bottom, 2 * unit) * first_out,
        "last_ranked": 1.5 * _worth(bottom, unit) * first_out,
        "rising": 4 * _worth(rise, unit / 2),
        "rising_top": 2 * _worth(-top, unit),
        "rising_bottom": 2 * _worth(-bottom, unit),
    }


class _Loser(NamedTuple):
    """A hand at the end of a deal."""

    cards: int
    rotten: float = 0.0  # the price of what it holds
    is_frozen: bool = False
    factor: int = 1


def _owed(seated: Seated, loser: _Loser) -> float:
    """All that a loser pays apart from its place. Whom it pays makes little difference to it."""
    rules = seated.rules
    stake = {"cards_left": loser.cards, "pot": 1}.get(str(rules.scoring), 0)
    rotten = rules.rotten_payments * loser.rotten
    is_billed = rules.deal_ends == "first_out" or seated.players == 2 or loser.is_frozen
    bill = (stake + loser.is_frozen * rules.price_frozen + is_billed * rotten) * loser.factor
    bill *= rules.frozen_factor if loser.is_frozen else 1
    return _capped(rules, bill) + (not is_billed) * rotten - (rules.scoring == "pot")


def _capped(rules: Rules, bill: float) -> float:
    return min(bill, rules.bill_cap) if rules.bill_cap else bill


def _of_payments(seated: Seated, unit: float) -> Terms:
    rules, hand, first_out = seated.rules, seated.hand_size, _ends_at_first_out(seated)
    plays_on = seated.players > 2 and not first_out
    black, red, quad = rules.price_black_two, rules.price_red_two, rules.price_quad
    bomb = (rules.price_three_pairs * 2 + quad) / 3 if rules.pair_runs else quad
    losers = [_Loser(-(-hand * tenths // 10)) for tenths in (1, 3, 5, 8)]

    def cost(cards: int = 0, rotten: float = 0.0, factor: int = 1) -> float:
        """What so much more costs the usual losers, on average."""
        worse = [_Loser(each.cards + cards, rotten, factor=factor) for each in losers]
        return (
            math.fsum(
                _owed(seated, a) - _owed(seated, b) for a, b in zip(worse, losers, strict=True)
            )
            / 4
        )

    payers = seated.players - 1 if first_out else 1
    usual_bill = math.fsum(_owed(seated, each) for each in losers) / 4 + cost(rotten=red) / 4
    frozen = _owed(seated, _Loser(hand, (black + red) / 2, True)) - _owed(seated, losers[-1])
    held_two = (cost(rotten=black) + cost(rotten=red)) / 2
    is_chopped = rules.chop_payments and bool(seated.chop_table)
    must_block = rules.must_block and seated.players > 2
    blocked = _capped(rules, payers * usual_bill + (rules.scoring == "pot") * payers)
    return {
        "card": 2 * _worth(5 * cost(cards=1), unit),
        "card_playing_on": _worth(5 * cost(cards=1), unit) * plays_on,
        "winnings": 2 * _worth(payers * usual_bill, unit),
        "rotten": 2 * _worth(2 * held_two, unit),
        "rotten_first_out": 1.5 * _worth(2 * held_two, unit) * first_out,
        "rotten_red": _worth(2 * cost(rotten=red), unit) - _worth(2 * cost(rotten=black), unit),
        "rotten_bomb": _worth(cost(rotten=bomb), unit) * rules.rotten_bombs,
        "chopped_black": 1.5 * _worth(2 * black, unit) * is_chopped,
        "chopped_red": 1.5 * _worth(2 * red, unit) * is_chopped,
        "chopped_bomb": 0.5 * _worth(bomb + rules.price_four_pairs / 10, unit) * is_chopped,
        "frozen": rules.frozen * (0.2 + _worth(frozen, 2 * unit)),
        "frozen_playing_on": rules.frozen * plays_on * (0.5 + 1.5 * _worth(frozen, 2 * unit)),
        "must_block": must_block * _worth(2 * (blocked - min(usual_bill, blocked)), unit),
        "three_spades_win": _worth(payers * cost(factor=rules.three_spades_win_factor), 2 * unit),
        "three_spades_loss": _worth(cost(factor=rules.three_spades_loss_factor), unit),
        "capped": _capped_share(
            rules, hand * (rules.scoring == "cards_left") + rules.rotten_payments * red
        ),
    }


def _capped_share(rules: Rules, large_bill: float) -> float:
    return 1 - _capped(rules, large_bill) / large_bill if large_bill else 0.0
