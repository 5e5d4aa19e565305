"""What the declaration of a setting must say. `ruleset.py` holds the declarations."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, Flag, auto
from typing import Any

from tienlen_sim.rules.kinds import Kind, without_numpy
from tienlen_sim.rules.seated import Seated

LANGUAGES = ("en", "vi")
TOPICS = ("skill", "swings", "comebacks", "opener", "length", "choices", "chops")  # of `effects`

Condition = Callable[[Seated], object]
Wording = str | Mapping[Any, str]  # one text, or one for each value; `...` is any other value


class Affects(Flag):
    """What a setting changes for players who take no notice of it."""

    NOTHING = 0  # that a simulation could meet
    DEALING = auto()  # the hands, who opens, and which deals are played
    PLAY = auto()  # the legal moves, the turns or the places
    PAY = auto()  # the points that the same moves bring
    CHANCE = auto()  # what is drawn by lot during play


Role = Enum("Role", "RULE STAKE FACTOR CAP ASSUMPTION")  # a stake is a price, in points
Part = Enum("Part", "DEAL COMBINATIONS TURNS CHOPS ENDING POINTS PRICES EXTRAS")  # of the help


@dataclass(frozen=True)
class Setting:
    """One house rule, and all that the rest of the program may know about it."""

    key: str
    kind: Kind
    explanation: str  # for the manual and `rules show`
    words: Wording  # for findings: its plain name, or a name for each value
    role: Role
    part: Part
    affects: Affects
    learned: bool  # whether it bears on a self-taught player, who never cheats or drinks
    needs: Condition  # to be in force
    truisms: tuple[str, ...]  # the topics on which its effect is no news
    rests_on: Mapping[str, Condition]  # our own rulings, each with when it applies
    # For players. `{}` is the value; `telling.sentence` fills in any other {name}.
    en: Wording
    vi: Wording
    on_a_bill: tuple[str, ...] = ()  # in each language, if it changes a bill: "×2 for …"

    def __post_init__(self) -> None:
        en, vi = ({...} if isinstance(each, str) else set(each) for each in (self.en, self.vi))
        lacks = {
            "a sentence in each language": not (self.en and self.vi) or en != vi,
            "a sentence for each value": ... not in en and not en.issuperset(self.choices),
            "its words on a bill": self.role in (Role.FACTOR, Role.CAP) and not self.on_a_bill,
            f"truisms among {TOPICS}": not set(self.truisms) <= set(TOPICS),
        }
        if missing := [fact for fact, is_lacking in lacks.items() if is_lacking]:
            raise TypeError(f"The setting {self.key} needs {' and '.join(missing)}.")

    @property
    def choices(self) -> tuple[Any, ...]:
        """The named values: both for a switch, none for a number."""
        return self.kind.choices

    def read(self, value: object) -> Any:
        """A value as people write it, checked and in the form that `Rules` holds."""
        return self.kind.read(self.key, without_numpy(value))

    def in_force(self, table: Seated) -> bool:
        """Whether its value matters here. If not, no other value would change a move or a point."""
        return bool(self.needs(table))

    def is_off(self, value: object) -> bool:
        """Whether this value is as good as not having the rule."""
        return value == 1 if self.role is Role.FACTOR else not value or value == "none"

    def rulings(self, table: Seated) -> list[str]:
        """Our own choices on which its effect here rests, as in "ranking losers by cards left"."""
        return [ruling for ruling, applies in self.rests_on.items() if applies(table)]
