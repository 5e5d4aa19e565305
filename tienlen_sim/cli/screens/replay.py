"""A replayed game, move by move."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from tienlen_sim.cards import format_cards, parse_cards
from tienlen_sim.cli.output import console, print_json, safe
from tienlen_sim.rules.phrases import PAID_FOR, WINNING_HANDS, bill_in_words
from tienlen_sim.rules.writing import rules_label
from tienlen_sim.runs.plan import Plan
from tienlen_sim.runs.replay import BadGame, ReplayedGame

Record = dict[str, Any]

_WIDEST_NAME = 24
_SHOT_REASONS = {
    "glass": "the glass reached its end",
    "losses": "last again",
    "caught": "caught cheating",
}


def describe_bad_game(strategy: str, bad: BadGame) -> str:
    return f"{strategy} scored {bad.points:g} in seat {bad.seat}"


def show_game(plan: Plan, game: ReplayedGame, remark: str, *, as_json: bool) -> None:
    if as_json:
        for deal in game.deals:
            print_json(deal, one_line=True)
        return
    text = Text("\n").join(_game_lines(plan, game, remark))
    text.highlight_regex(r"\w+[♦♥]", "red")
    console().print(text, soft_wrap=True)


def _game_lines(plan: Plan, game: ReplayedGame, remark: str) -> Iterator[Text]:
    variant = plan.variants[game.address.variant]
    rules = rules_label(variant.rules)
    if len(plan.variants) > 1:  # a variant may be named after its last change of the rules
        rules = f"variant {variant.name}, {rules.removesuffix(f', {variant.name}')}"
    facts = [rules, f"seed {plan.seed}", f"block {game.address.block}"]
    title = f"Game {game.number}: {remark}" if remark else f"Game {game.number}"
    yield Text.assemble((safe(title), "bold"), safe(f" ({', '.join(facts)})"))
    seats = _seat_labels(game.deals[0]["strategies"])
    for deal in game.deals:
        yield Text()
        yield Text(f"Deal {deal['deal']}", "bold")
        for seat, hand in zip(seats, deal["hands"], strict=True):
            yield Text(f"  {seat}  {_cards(hand)}")
        yield from _move_lines(deal, seats)
        if game.failure and deal is game.deals[-1]:
            return
        yield from _bill_lines(deal, seats)
        yield from _result_lines(deal, seats)
    yield Text()
    yield Text(f"Game {game.number} in all", "bold")
    for index, seat in enumerate(seats):
        yield Text(f"  {seat}  {_points(sum(deal['points'][index] for deal in game.deals))}")
    yield Text()


def _seat_labels(names: list[str]) -> list[str]:
    shown = [" ".join(safe(name).split()) for name in names]
    width, digits = min(max(map(cell_len, shown)), _WIDEST_NAME), len(str(len(names) - 1))
    return [f"seat {seat:<{digits}} {_fitted(name, width)}" for seat, name in enumerate(shown)]


def _fitted(name: str, width: int) -> str:
    """Cut in the middle: a name starts with its strategy, and ends with what tells it apart."""
    if cell_len(name) <= width:
        return set_cell_size(name, width)
    end = set_cell_size(name[::-1], width // 2 - 1)[::-1]
    return f"{set_cell_size(name, width - width // 2)}…{end}"


def _move_lines(deal: Record, seats: list[str]) -> Iterator[Text]:
    events = defaultdict(list)
    for event in (each for each in deal["events"] if not _is_in_a_bill(each, deal)):
        events[event["turn"]].append(
            Text(f"  {seats[event['seat']]}  {describe_event(event)}", "italic")
        )
    turn = 0
    for pile in deal["piles"]:
        yield Text()
        for move in pile:
            yield from events.pop(turn, [])
            yield _move_line(move, seats[move["seat"]], leads=move is pile[0])
            turn += 1
    for lines in events.values():
        yield from lines


def _is_in_a_bill(event: Record, deal: Record) -> bool:
    if event["type"] != "payment" or event["reason"] == "chop" or not deal.get("bills"):
        return False
    return bool(event["reason"] != "rotten" or deal["places"][event["to"]] == 1)


def _bill_lines(deal: Record, seats: list[str]) -> Iterator[Text]:
    for bill in deal.get("bills", []):
        payer = "" if bill["paid_by"] == bill["seat"] else f", which seat {bill['paid_by']} pays"
        owed = f"owes the winner {_points(bill['total'])}{payer}: {bill_in_words(bill)}"
        yield Text(f"  {seats[bill['seat']]}  {owed}", "italic")


def _move_line(move: Record, seat: str, *, leads: bool) -> Text:
    if not move["play"]:
        return Text(f"  {seat}  passes", "dim")
    if move.get("chop"):
        return Text(f"  {seat}  chops  {_cards(move['play'])}", "bold")
    return Text(f"  {seat}  {'leads' if leads else 'plays'}  {_cards(move['play'])}")


def _result_lines(deal: Record, seats: list[str]) -> Iterator[Text]:
    yield Text()
    for seat in sorted(range(len(seats)), key=deal["places"].__getitem__):
        shots = deal["shots"][seat]
        drinks = f", {shots} shot{'s' * (shots != 1)}" if shots else ""
        points = _points(deal["points"][seat])
        yield Text(f"  {seats[seat]}  place {deal['places'][seat]}, {points}{drinks}")


def describe_event(event: Record) -> str:
    caught = ", and is caught" if event.get("caught") else ""
    match event["type"]:
        case "peek":
            return f"peeks at seat {event['target']}{caught}"
        case "sneak":
            return f"sneaks {_cards([event['card']])} under its play{caught}"
        case "pocket":
            return f"pockets {_cards([event['card']])}{caught}"
        case "swap":
            holder = "the cards set aside" if event["target"] is None else f"seat {event['target']}"
            return f"swaps {_cards([event['gave']])} for {_cards([event['card']])} with {holder}"
        case "shot":
            return f"drinks: {_SHOT_REASONS[event['reason']]}"
        case "courtesy_shot":
            return "takes a courtesy shot"
        case "blunder":
            return "blunders, and misses its turn"
        case "dragon":
            return "holds a dragon"
        case "instant_win":
            return f"wins at once with {WINNING_HANDS[event['hand']]}"
        case "forfeit":
            return f"forfeits the deal: {event['fault'].replace('_', ' ')}"
        case "frozen":
            return "is frozen"
        case "stuck":
            return "is stuck with a 2, which it may not go out on"
        case "failed_to_block":
            return "could have blocked the winner, and pays every bill"
        case "payment":
            reason = PAID_FOR[event["reason"]]
            return f"pays seat {event['to']} {_points(event['amount'])} for {reason}"
    raise AssertionError(f"no words for the event {event['type']}")


def _cards(codes: list[str]) -> str:
    return format_cards(parse_cards(codes))


def _points(amount: float) -> str:
    return f"{round(amount, 3) + 0:g} point{'s' * (abs(amount) != 1)}"
