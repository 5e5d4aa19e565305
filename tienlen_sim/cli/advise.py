"""`tienlen advise`: what should I play here?"""

import re
from typing import Annotated

from typer import Option

from tienlen_sim.cli.options import (
    DEFAULT_RULES,
    Json,
    Players,
    RulesName,
    Seed,
    Settings,
    chosen_rules,
)
from tienlen_sim.cli.output import print_json
from tienlen_sim.errors import BadInput


def advise(
    hand: Annotated[str, Option("--hand", metavar="CARDS", help="Yours, such as '3S 4H 10D'.")],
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
    rules: RulesName = DEFAULT_RULES,
    settings: Settings = None,
    players: Players = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Rank the legal moves in a position by the points to expect.

    You are seat 0, and it is your turn. Seat 1 plays after you, and the last seat before you.
    """
    from tienlen_sim.cards import parse_cards
    from tienlen_sim.cli.compiling import say_when_compiling
    from tienlen_sim.play.advice.position import DescribedPosition, answer

    question = DescribedPosition(
        chosen_rules(rules, settings),
        parse_cards(hand),
        pile=parse_cards(pile or ""),
        seen=parse_cards(seen or ""),
        cards_left=None if left is None else _numbers("--left", left, "9,13,4"),
        passed=_numbers("--passed", passed or "", "1,2"),
        owner=owner,
        chopped=chopped,
        opening=opening,
        players=players,
    )
    say_when_compiling()
    found = answer(question, strategies or (), seed)
    if as_json:
        print_json(found.summary())
    else:
        from tienlen_sim.cli.screens.advise import show_answer

        show_answer(found, everything=everything)


def _numbers(option: str, text: str, example: str) -> tuple[int, ...]:
    words = re.findall(r"[^\s,;\[\]]+", text)
    if not all(word.isdecimal() and len(word) <= 3 for word in words):
        raise BadInput(f"{option} takes whole numbers, such as {example}, not {text[:40]!r}.")
    return tuple(map(int, words))
