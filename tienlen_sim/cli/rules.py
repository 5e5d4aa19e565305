"""`tienlen rules`: what the rules are, and whether a play is allowed."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from tienlen_sim.cli.options import DEFAULT_RULES, Json, Players, RulesName, Settings, chosen_rules
from tienlen_sim.cli.output import note, print_json, safe
from tienlen_sim.errors import BadInput

if TYPE_CHECKING:
    from tienlen_sim.rules import Rules

rules = typer.Typer(help="What are the rules, and may I play this?", no_args_is_help=True)

Source = Annotated[str, Argument(metavar="RULES", help="A preset or a TOML rules file.")]


@rules.command("list")
def list_presets(as_json: Json = False) -> None:
    """Name the presets."""
    from tienlen_sim.cli.screens.rules import show_presets
    from tienlen_sim.rules.loading import PRESETS, preset_summary

    summaries = {preset: preset_summary(preset) for preset in PRESETS}
    if as_json:
        print_json(summaries)
    else:
        show_presets(summaries)


@rules.command()
def show(
    source: Annotated[
        str | None, Argument(metavar="[RULES]", help="A preset or a TOML rules file.")
    ] = None,
    named: Annotated[
        str | None, Option("--rules", metavar="NAME|FILE", help="The same as RULES.")
    ] = None,
    settings: Settings = None,
    players: Players = None,
    out: Annotated[
        Path | None,
        Option("--out", metavar="FILE", help="Write a commented rules file to start from."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Explain every setting of a rule set."""
    from tienlen_sim.cli.screens.rules import show_rules
    from tienlen_sim.rules.writing import write_rules

    if source is not None and named is not None:
        raise BadInput("Name the rules once: as RULES or with --rules.")
    given = [each for each in (source, named, DEFAULT_RULES) if each is not None]
    chosen = chosen_rules(given[0], settings)
    table = None if players is None else chosen.for_table(players)
    if out is not None:
        write_rules(chosen, out)
        note(f"Wrote {out}. Edit it, then pass it to --rules.")
    if as_json:
        print_json(chosen.settings())
    elif out is None:
        show_rules(chosen, table)


@rules.command()
def diff(first: Source, second: Source, as_json: Json = False) -> None:
    """Show the settings in which two rule sets differ."""
    from tienlen_sim.cli.screens.rules import show_differences
    from tienlen_sim.rules import load_rules
    from tienlen_sim.rules.writing import differences

    changed = differences(load_rules(first), load_rules(second))
    if as_json:
        print_json(changed)
    else:
        show_differences(first, second, changed)


@rules.command()
def check(
    play: Annotated[
        str | None, Option("--play", metavar="CARDS", help="The cards, such as '5S 5H'.")
    ] = None,
    hand: Annotated[
        str | None, Option("--hand", metavar="CARDS", help="A hand to check, in place of a play.")
    ] = None,
    pile: Annotated[
        str | None, Option("--pile", metavar="CARDS", help="The play to beat.  [default: a lead]")
    ] = None,
    passed: Annotated[bool, Option("--passed", help="You have passed on this pile.")] = False,
    chopped: Annotated[bool, Option("--chopped", help="The play to beat was a chop.")] = False,
    source: RulesName = DEFAULT_RULES,
    settings: Settings = None,
    players: Players = None,
    as_json: Json = False,
) -> None:
    """Say whether a play beats the pile, or whether a hand wins at once and what it may owe."""
    chosen = chosen_rules(source, settings)
    if hand is not None:
        if play is not None or pile is not None or passed or chopped:
            raise BadInput("--hand goes without --play, --pile, --passed and --chopped.")
        _check_hand(hand, chosen, players, as_json)
        return
    if play is None:
        raise BadInput("Say what to check: --play CARDS, or --hand CARDS.")
    from tienlen_sim.drivers.positions.judge import judge

    verdict = judge(play, pile, chosen, passed=passed, chopped=chopped, players=players)
    if as_json:
        keys = ("legal", "combination", "chop", "reason")
        print_json({key: getattr(verdict, key) for key in keys})
    else:
        named = f" ({verdict.combination})" if verdict.combination else ""
        print(safe(f"{'Legal' if verdict.legal else 'Not legal'}{named}. {verdict.reason}"))


def _check_hand(hand: str, chosen: "Rules", players: int | None, as_json: bool) -> None:
    from tienlen_sim.cli.screens.hand_check import show_hand_check
    from tienlen_sim.drivers.positions.hand_check import check_hand

    found = check_hand(hand, chosen, players)
    if as_json:
        print_json({"wins_at_once": bool(found.instant_wins)} | asdict(found))
    else:
        show_hand_check(found, chosen)
