"""The built-in strategies and their behaviour versions.

`strategies/NAME.py` is the newest version of NAME. Each earlier one is `strategies/old/NAME_N.py`.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tienlen_sim.errors import BadInput

# A wheel has the folder inside the package, and a checkout beside it.
_PACKAGE = Path(__file__).resolve().parents[1]
_IN_WHEEL = _PACKAGE / "strategies"
BUILTINS = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.with_name("strategies")


class Version(NamedTuple):
    """A built-in strategy that plays the same games for good."""

    name: str
    number: int

    def __str__(self) -> str:
        return f"{self.name}@{self.number}"

    @property
    def path(self) -> Path:
        if self == newest(self.name):
            return BUILTINS / f"{self.name}.py"
        return BUILTINS / "old" / f"{self.name}_{self.number}.py"


def builtin_names() -> list[str]:
    return sorted(file.stem for file in BUILTINS.glob("[!_]*.py"))


def newest(name: str) -> Version:
    return Version(name, 1 + len(list(BUILTINS.glob(f"old/{name}_[0-9]*.py"))))


def versions_of(name: str) -> list[Version]:
    return [Version(name, number + 1) for number in range(newest(name).number)]


def find_version(typed: str, preferred: Iterable[str] = ()) -> Version | None:
    """The built-in that `planner` or `planner@1` names; None if it is no built-in.

    A bare name means its latest version among the `preferred`, and otherwise the newest.
    """
    name, at, number = (part.strip() for part in typed.lower().partition("@"))
    if name not in builtin_names():
        return None
    known = {str(version): version for version in versions_of(name)}
    if not at:
        return max((known[each] for each in preferred if each in known), default=newest(name))
    if f"{name}@{number}" not in known:
        raise BadInput(
            f"There is no {typed[:40]!r}. This release has {', '.join(known)}; "
            "a later version needs an upgrade."
        )
    return known[f"{name}@{number}"]


# What the names meant in release 1.0.0, which stored them bare.
FIRST_RELEASE = ("cheater@1", "greedy@1", "planner@1", "random@1", "search@1")
NETWORKS = ("champion", "master")  # the built-ins that play by trained weights
