"""The options that commands share, each declared once. Use them as `seed: Seed = None`."""

import re
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from tienlen_sim.errors import BadInput

if TYPE_CHECKING:
    from tienlen_sim.rules import Rules

DEFAULT_RULES = "playpendium"
STRATEGY_HELP = (
    "A name such as greedy, search:rollouts=500, a file my_bot.py, or 'cmd:node bot.js'."
)

_COUNT = re.compile(
    r"(?P<number>(\d{1,3}(,\d{3})+|\d+(_\d+)*)(\.\d+)?(e\+?\d{1,2})?) ?(?P<unit>[kmb]?)", re.ASCII
)
_GAMES = re.compile(r"(\d{1,15})(?:\s*[-–]\s*(\d{1,15}))?", re.ASCII)
_LONGEST_COUNT = 30
_UNITS = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}


def parse_count(text: str | int) -> int:
    """A count as people write it: 1000000, 1_000_000, 1,000,000, 1e6, 1M or 50k."""
    typed = str(text)[: _LONGEST_COUNT + 1]
    # Much of the world writes a thousand as 1.000, which must not pass for 1.
    dotted = typed.strip().replace(".", "").isdigit() and not typed.strip().isdigit()
    match = _COUNT.fullmatch(typed.strip().lower())
    if match and not dotted and len(typed) <= _LONGEST_COUNT:
        count = Decimal(match["number"].replace(",", "")) * _UNITS[match["unit"]]
        if count >= 1 and count == int(count):
            return int(count)
    raise typer.BadParameter(f"{typed!r} is not a whole number above 0, such as 5000, 50k or 1M.")


def parse_games(text: str) -> range:
    """A game, such as 12, or a range, such as 0-9."""
    match = _GAMES.fullmatch(re.sub(r"(?<=\d)[_,](?=\d{3}(?!\d))", "", text.strip()))
    if not match:
        raise BadInput(f"{text[:40]!r} is not a game, such as 12, or a range, such as 0-9.")
    first, last = int(match[1]), int(match[2] or match[1])
    if last < first:
        raise BadInput(f"The range {first}-{last} runs backwards. Did you mean {last}-{first}?")
    return range(first, last + 1)


def chosen_rules(source: str, settings: list[str] | None) -> "Rules":
    """The rules that `--rules` and `--set` ask for."""
    from tienlen_sim.rules import load_rules, parse_override

    return load_rules(source, **dict(map(parse_override, settings or [])))


RulesName = Annotated[
    str, Option("--rules", metavar="NAME|FILE", help="A preset or a TOML rules file.")
]
RulesIfGiven = Annotated[
    str | None,
    Option(
        "--rules",
        metavar="NAME|FILE",
        help=f"A preset or a TOML rules file.  [default: {DEFAULT_RULES}]",
    ),
]
FixedHands = Annotated[
    Path | None,
    Option("--deal", metavar="FILE", help="Deal this file's hands in every game, under its rules."),
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change one setting of the rules. Repeatable."),
]
Players = Annotated[
    int | None,
    Option("--players", metavar="N", help="Seats at the table, 2 to 52.  [default: 4]"),
]
Games = Annotated[
    int | None,
    Option(
        "--games",
        metavar="N",
        parser=parse_count,
        help="Games to play, such as 5000, 50k or 1M.  [default: 100k; fewer if slow]",
    ),
]
Seed = Annotated[
    int | None,
    Option("--seed", metavar="N", help="The same seed plays the same games.  [default: random]"),
]
Workers = Annotated[
    int | None,
    Option("--workers", metavar="N", help="Processes to play in.  [default: one a core]"),
]
Scheduler = Annotated[
    str | None,
    Option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster at this address."),
]
Out = Annotated[
    Path | None,
    Option("--out", metavar="DIR", help="The run's folder.  [default: a new one under runs/]"),
]
Keep = Annotated[
    Literal["rows", "totals"],
    Option("--keep", help="Store a row per seat per deal, or only the totals for reports."),
]
TimeLimit = Annotated[
    float | None,
    Option("--time-limit", metavar="SECONDS", help="Stop a strategy that takes longer on a move."),
]
Metrics = Annotated[
    list[str] | None,
    Option(
        "--metric",
        metavar="NAME=EXPRESSION",
        help='Your own measure: a mean over the rows, in SQL, as in "won=place = 1". Repeatable.',
    ),
]
OnFault = Annotated[
    Literal["stop", "forfeit"],
    Option(
        "--on-fault",
        help="What a crash, timeout or illegal move does: end the run, or lose a deal.",
    ),
]
Report = Annotated[bool, Option("--report", help="Also write charts and report.html.")]
Json = Annotated[bool, Option("--json", help="Print JSON and nothing else.")]
RunFolder = Annotated[Path, Argument(metavar="RUN", help="A run's folder.", show_default=False)]
GameRange = Annotated[
    str | None, Option("--game", metavar="K|K-L", help="A game, or a range. They count from 0.")
]
StoredSource = Annotated[
    bool,
    Option("--stored-source", help="Allow the plug-ins and cmd: bots that the run names to run."),
]
