"""Reads a deal file, and checks on the engine that its deals could have been played."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from tienlen_sim.deals.hands import check_cards, filled, missing_cards, shown_cards, spare_cards
from tienlen_sim.deals.parsing import at_line, parse_deals
from tienlen_sim.deals.reenacting import Reenactment
from tienlen_sim.deals.written import MAX_FILE_BYTES, BadLine, DealFile, WrittenDeal
from tienlen_sim.files import naming, read_text
from tienlen_sim.rules import DEFAULT_PRESET, Rules, Seated, load_rules

# How many doubtful plays before a refused line are tried as leads. An older one is on a pile that
# has cleared since, or two players went out with nobody passing.
_DOUBTS_TRIED = 3


def read_deals(
    file: str | os.PathLike[str],
    rules: Rules | str | Path | None = None,
    settings: Mapping[str, object] | None = None,
) -> DealFile:
    """`rules` replace the file's `rules:` and `set:` lines. `settings` then change single ones."""
    path, chosen = Path(file), None if rules is None else load_rules(rules)
    with naming(path):
        return deals_in(read_text(path, MAX_FILE_BYTES), chosen, settings)


def deals_in(
    text: str, rules: Rules | None = None, settings: Mapping[str, object] | None = None
) -> DealFile:
    parsed = parse_deals(text)
    if rules is None:
        rules = load_rules(
            parsed.preset or DEFAULT_PRESET, **{**parsed.settings, **(settings or {})}
        )
    else:
        rules = load_rules(rules, **settings or {})
    with at_line(parsed.deals[0].hand_lines[0]):
        seated = rules.for_table(len(parsed.deals[0].names))
    table, deals, winner = Reenactment(rules, seated.players), [], None
    for deal in parsed.deals:
        check_cards(deal, seated)
        seat = deal.names.index(winner) if winner in deal.names else None
        deals.append(_checked(table, with_opening(deal, seated, seat), seated))
        winner = None if table.winner is None else deal.names[table.winner]
    return DealFile(rules, tuple(deals))


def with_opening(deal: WrittenDeal, seated: Seated, winner: int | None) -> WrittenDeal:
    """Settles by what right the deal is opened. `winner` won the one before, if that is known."""
    if (
        seated.rules.later_leader == "winner"
        and winner is not None
        and deal.opener in (None, winner)
    ):
        return replace(deal, last_winner=winner)
    if not deal.moves:
        return deal
    lowest = min((card for hand in shown_cards(deal) for card in hand), default=None)
    has_enough_above = len(spare_cards(deal, seated)) >= sum(missing_cards(deal, seated))
    is_by_lowest = lowest in deal.moves[0].cards and has_enough_above
    return deal if is_by_lowest else replace(deal, last_winner=deal.opener)


def _checked(table: Reenactment, deal: WrittenDeal, seated: Seated) -> WrittenDeal:
    """The deal in a reading that the engine accepts. The table is left at its end."""
    spare = spare_cards(deal, seated)
    try:
        return _with_leads(table, replace(deal, stand_ins=filled(deal, seated, spare)))
    except BadLine as refused:
        if seated.rules.finish_on_twos != "forbidden":
            raise
        try:  # an unknown last card may be a 2, which leaves its holder stuck
            return _with_leads(table, replace(deal, stand_ins=filled(deal, seated, spare[::-1])))
        except BadLine as again:
            raise max(refused, again, key=lambda error: error.line) from None


def _with_leads(table: Reenactment, deal: WrittenDeal) -> WrittenDeal:
    """A doubtful play beats the pile, unless the later moves make sense only if it was a lead."""
    while refused := _refusal(table, deal):
        for doubtful in reversed(table.doubtful[-_DOUBTS_TRIED:]):
            moves = tuple(replace(m, leads=True) if m is doubtful else m for m in deal.moves)
            again = _refusal(table, replace(deal, moves=moves))
            if again is None or again.line > refused.line:
                deal = replace(deal, moves=moves)
                break
        else:
            raise refused
    return deal


def _refusal(table: Reenactment, deal: WrittenDeal) -> BadLine | None:
    try:
        table.play(deal)
    except BadLine as error:
        return error
    return None
