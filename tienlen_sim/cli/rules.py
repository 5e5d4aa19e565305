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
OptionalSource = Annotated[
    str | None, Argument(metavar="[RULES]", help="A preset or a TOML rules file.")
]
SourceAsOption = Annotated[
    str | None, Option("--rules", metavar="NAME|FILE", help="The same as RULES.")
]

# Another program would be asked to open these, and would fail.
_NOT_RULES_FILES = (
    *(".pdf", ".html", ".htm", ".png", ".svg", ".jpg", ".jpeg", ".doc", ".docx", ".md"),
    *(".json", ".csv", ".tsv", ".xlsx", ".parquet", ".yaml", ".yml", ".py", ".zip"),
)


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
    source: OptionalSource = None,
    named: SourceAsOption = None,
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

    chosen = _named_once(source, named, settings)
    table = None if players is None else chosen.for_table(players)
    if out is not None:
        if out.suffix.lower() in _NOT_RULES_FILES:
            raise BadInput(
                f"--out writes a TOML rules file, not {out.suffix}. Name one such as ours.toml. "
                "For a page to print, use 'tienlen rules sheet --out sheet.html'."
            )
        write_rules(chosen, out)
        note(f"Wrote {out}. Edit it, then pass it to --rules.")
    if as_json:
        print_json(chosen.settings())
    elif out is None:
        show_rules(chosen, table)


@rules.command()
def sheet(
    source: OptionalSource = None,
    named: SourceAsOption = None,
    settings: Settings = None,
    players: Players = None,
    language: Annotated[
        str, Option("--lang", metavar="en|vi", help="English or Vietnamese.")
    ] = "en",
    out: Annotated[
        Path | None, Option("--out", metavar="FILE.html", help="Where to write the page.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Write one page to print, from which a newcomer could play."""
    if out is None and not as_json:
        raise BadInput("Say where to write the page, as in --out sheet.html.")
    if out is not None and out.suffix.lower() not in (".html", ".htm"):
        raise BadInput(
            "The sheet is a web page, so --out must end in .html. "
            "For a PDF, open the page in a browser and print it."
        )
    from tienlen_sim.files import write_new
    from tienlen_sim.play.rule_sheet import rule_sheet, sheet_content

    chosen, language = _named_once(source, named, settings), language.strip().lower()
    if out is not None:
        write_new(out, rule_sheet(chosen, players, language))
        note(f"Wrote {out}. Open it in a browser to print it.")
    if as_json:
        _, sections = sheet_content(chosen, players, language)
        keys = ("title", "lines", "examples")
        print_json({"sections": [{key: getattr(each, key) for key in keys} for each in sections]})


def _named_once(source: str | None, named: str | None, settings: Settings) -> "Rules":
    if source is not None and named is not None:
        raise BadInput("Name the rules once: as RULES or with --rules.")
    given = [each for each in (source, named, DEFAULT_RULES) if each is not None]
    return chosen_rules(given[0], settings)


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
