"""The one rule for the names that people choose, in the terminal and in the browser."""

import re
import unicodedata
from collections.abc import Iterable

from tienlen_sim.errors import BadInput
from tienlen_sim.kit.versions import builtin_names
from tienlen_sim.play.daily.scores import BadName, read_name

# Letters, symbols and marks that are drawn as nothing.
_BLANKS = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U0001d159\U000e0100-\U000e01ef]"
)
_YOU = ("you", "bạn")  # what each screen calls its own player


class NameTaken(BadInput):
    """The name is somebody else's, or is one that the game itself uses."""


def as_seen(name: str) -> str:
    """Equal for names that differ only in letter case, spacing, or what cannot be seen."""
    drawn = (each for each in _BLANKS.sub("", name) if unicodedata.category(each)[0] not in "CZ")
    return unicodedata.normalize("NFKC", "".join(drawn)).casefold()


def same_name(name: str, names: Iterable[str]) -> str | None:
    """The one of these that a reader would take for this name; itself, if it is among them."""
    seen = as_seen(name)
    alike = [each for each in names if as_seen(each) == seen]
    return name if name in alike else next(iter(alike), None)


def new_name(text: str, taken: Iterable[str] = ()) -> str:
    """It is stricter than `read_name`, which must open every stored name."""
    name = read_name(text)
    if not as_seen(name):
        raise BadName("A name needs a character that can be seen.")
    if same_name(name, [*taken, *_YOU, *builtin_names()]):
        raise NameTaken(f"The name {name} is taken. Choose another with --name.")
    return name
