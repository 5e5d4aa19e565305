"""`tienlen advise`: what should I play here?"""

import re
from pathlib import Path
from typing import Annotated

from typer import Option

from tienlen_sim.cli.options import (
    DEFAULT_RULES,
    Json,
    Players,
    Seed,
    Settings,
    chosen_rules,
)
from tienlen_sim.cli.output import print_json
from tienlen_sim.errors import BadInput


def advise(
    hand: Annotated[
        str | None, Option("--hand", metavar="CARDS", help="Yours, such as '3S 4H 10D'.")
    ] = None,
    deal: Annotated[
        Path | None,
        Option(
            "--deal", metavar="FILE", help="In place of --hand: a deal as text, up to your turn."
        ),
    ] = None,
    dealt: Annotated[
        bool, Option("--dealt", help="Say how good the hand is, before any move.")
    ] = False,
    pile: Annotated[
        str | None, Option("--pile", metavar="CARDS", help="The play to beat.  [default: you lead]")
    ] = None,
    seen: Annotated[
        str | None,
        Option("--seen", metavar="CARDS", help="Cards played before that.  [default: none known]"),
    ] = None,
    left: Annotated[
        str | None,
        Option(
            "--left",
            metavar="N,N,N",
            help="Cards left in seats 1, 2 and so on.  [default: as many as you hold]",
        ),
    ] = None,
    passed: Annotated[
        str | None,
        Option("--passed", metavar="SEATS", help="Who has passed on this pile.  [default: nobody]"),
    ] = None,
    owner: Annotated[
        int | None,
        Option(
            "--owner",
            metavar="SEAT",
            help="Who played the pile.  [default: the last seat before you that has not passed]",
        ),
    ] = None,
    chopped: Annotated[bool, Option("--chopped", help="The play to beat was a chop.")] = False,
    opening: Annotated[
        bool, Option("--opening", help="You open the deal because of your lowest card.")
    ] = False,
    strategies: Annotated[
        list[str] | None,
        Option("--strategy", metavar="STRATEGY", help="Show what it would play. Repeatable."),
    ] = None,
    everything: Annotated[bool, Option("--all", help="List every move, not the best 12.")] = False,
    rules: Annotated[
        str | None,
        Option(
            "--rules",
            metavar="NAME|FILE",
            help=f"A preset or a TOML rules file.  [default: the deal's, or {DEFAULT_RULES}]",
        ),
    ] = None,
    settings: Settings = None,
    players: Players = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Rank the legal moves in a position by the points to expect, or rate a hand as dealt.

    With --hand you are seat 0, and it is your turn. Seat 1 plays after you.
    """
    position: dict[str, object] = {"pile": pile, "seen": seen, "left": left, "passed": passed}
    position |= {"owner": owner, "chopped": chopped or None, "opening": opening or None}
    if deal is not None:
        position |= {"hand": hand, "dealt": dealt or None, "players": players}
        _refuse(position, "--deal takes the position from its file")
    elif hand is None:
        raise BadInput("Give your cards with --hand, or a deal as text with --deal.")
    elif dealt:
        position |= {"strategy": strategies, "all": everything or None}
        _refuse(position, "--dealt rates a hand before any move")
    from tienlen_sim.cards import parse_cards
    from tienlen_sim.cli.compiling import say_when_compiling
    from tienlen_sim.cli.screens.advise import show_answer, show_worth
    from tienlen_sim.deals.reading import read_deals
    from tienlen_sim.experiments.review.hand_worth import hand_worth
    from tienlen_sim.play.advice.deal import WrittenPosition
    from tienlen_sim.play.advice.position import DescribedPosition, Position, answer
    from tienlen_sim.rules import parse_override

    say_when_compiling()
    question: Position
    source = DEFAULT_RULES if rules is None else rules
    if deal is not None:
        changes = dict(map(parse_override, settings or []))
        question = WrittenPosition(read_deals(deal, rules, changes))
    elif dealt:
        worth = hand_worth(hand or "", chosen_rules(source, settings), players=players, seed=seed)
        return print_json(worth.summary()) if as_json else show_worth(worth)
    else:
        question = DescribedPosition(
            chosen_rules(source, settings),
            parse_cards(hand or ""),
            pile=parse_cards(pile or ""),
            seen=parse_cards(seen or ""),
            cards_left=None if left is None else _numbers("--left", left, "9,13,4"),
            passed=_numbers("--passed", passed or "", "1,2"),
            owner=owner,
            chopped=chopped,
            opening=opening,
            players=players,
        )
    found = answer(question, strategies or (), seed)
    return print_json(found.summary()) if as_json else show_answer(found, everything=everything)


def _refuse(options: dict[str, object], reason: str) -> None:
    for name, given in options.items():
        if given is not None:
            raise BadInput(f"{reason}. Leave out --{name}.")


def _numbers(option: str, text: str, example: str) -> tuple[int, ...]:
    words = re.findall(r"[^\s,;\[\]]+", text)
    if not all(word.isdecimal() and len(word) <= 3 for word in words):
        raise BadInput(f"{option} takes whole numbers, such as {example}, not {text[:40]!r}.")
    return tuple(map(int, words))
