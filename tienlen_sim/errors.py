"""The errors that users meet. Each message is complete, and is shown without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches

_LEAST_LIKENESS = 0.7  # no hint is better than a far one


class BadInput(ValueError):
    """What was asked cannot be done as written. Nothing was changed."""


class RunFailed(RuntimeError):
    """A run started and could not finish. Its finished shards are kept."""


class StrategyFailed(RunFailed):
    """A strategy raised an exception or made an illegal move.

    A batch sets `block` and `seating`, so that the run can name the game to replay.
    """

    block: int | None = None
    seating: int | None = None


def unknown(what: str, given: str, choices: Iterable[str]) -> BadInput:
    """The error for a name that is not among `choices`, with the nearest one that is."""
    names = list(choices)
    hint = _hint(given.lower(), names)
    listing = f" Choices: {', '.join(names)}." if names and (len(names) <= 12 or not hint) else ""
    return BadInput(f"Unknown {what} {given[:80]!r}.{hint}{listing}")


def _hint(given: str, names: list[str]) -> str:
    if "," in given and all(part.strip() in names for part in given.split(",")):
        return " Give each one separately, without commas."
    nearest = [name for name in names if name.startswith(given)]
    if len(nearest) != 1:
        nearest = get_close_matches(given, names, n=1, cutoff=_LEAST_LIKENESS)
    return f" Did you mean {nearest[0]!r}?" if nearest else ""
