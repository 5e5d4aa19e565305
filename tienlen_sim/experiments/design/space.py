"""The rule sets that a search may try: single changes, and the ways in which they combine."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.effects.changes import PLAYERS, Change, Request, changes_asked, name_of
from tienlen_sim.experiments.effects.contrasts import points_comparable
from tienlen_sim.rules import SETTINGS, Role, Seated, Setting, load_rules
from tienlen_sim.rules.kinds import Several, plain_word

Single = tuple[str, Any]  # a setting's key, and another value for it as plain data
Candidate = tuple[int, ...]  # the numbers of some single changes, in order; () is the base

_USUAL_FACTORS = (1, 2, 3)
_CAPS = (1, 2, 4)  # times the dearest single thing


@dataclass(frozen=True)
class Space:
    base: Seated
    singles: Sequence[Single]
    _reduced: dict[Candidate, Candidate | None] = field(default_factory=dict, repr=False)

    def keys(self, candidate: Candidate) -> set[str]:
        return {self.singles[each][0] for each in candidate}

    def change(self, candidate: Candidate) -> Change:
        return change_of(dict(self.singles[each] for each in candidate))

    def allows(self, candidate: Candidate) -> bool:
        """Whether it can be played, and each of its changes is in force beside the others."""
        return self.reduced(candidate) == candidate

    def reduced(self, candidate: Candidate) -> Candidate | None:
        """Without the changes that would not be in force; None if it cannot be played."""
        if candidate not in self._reduced:
            table = seated(self.base, dict(self.singles[each] for each in candidate))
            if table is None or len(self.keys(candidate)) < len(candidate):
                return None
            in_force = (n for n in candidate if SETTINGS[self.singles[n][0]].in_force(table))
            self._reduced[candidate] = tuple(in_force)
        return self._reduced[candidate]

    def alone(self) -> list[Candidate]:
        """The single changes that need no other."""
        return [(number,) for number in range(len(self.singles)) if self.allows((number,))]

    def simpler(self, candidate: Candidate) -> list[Candidate]:
        """What is left without each of its changes, wherever that is still a change."""
        left = (self.reduced(tuple(n for n in candidate if n != dropped)) for dropped in candidate)
        return list(dict.fromkeys(filter(None, left)))


def change_of(settings: Mapping[str, Any]) -> Change:
    return Change(", ".join(name_of(*each) for each in settings.items()), settings)


def seated(base: Seated, settings: Mapping[str, Any]) -> Seated | None:
    """None if these changes cannot be played at this table."""
    with suppress(BadInput):
        return load_rules(base.rules, **settings).for_table(base.players)
    return None


def usual_singles(base: Seated, *, same_points: bool) -> list[Single]:
    """Every switch, factor and cap. With `same_points`, none that changes the stakes."""
    found = _others(base, ((e, value) for e in SETTINGS.values() for value in _usual(e, base)))
    tables = (seated(base, {key: value}) for key, value in found)
    return [
        single
        for single, table in zip(found, tables, strict=True)
        if not (same_points and table and not same_stakes(base, table))
    ]


def same_stakes(base: Seated, other: Seated) -> bool:
    """Whether the scoring asks as much of the losers.

    Where they pay by the card, playing on does not: all but the last get rid of theirs.
    """
    ends_alike = base.rules.deal_ends == other.rules.deal_ends or base.players == 2
    return points_comparable(base, other) and (ends_alike or base.rules.scoring != "cards_left")


def named_singles(base: Seated, vary: Sequence[str]) -> list[Single]:
    """`--vary` as in `effects`, except that a cap with no values gets the usual ones."""

    def with_values(request: str) -> str:
        setting = SETTINGS.get(plain_word(request))
        if setting and setting.role is Role.CAP:
            return f"{setting.key}={','.join(map(str, _usual(setting, base)))}"
        return request

    changes = changes_asked(base.rules, base.players, Request([*map(with_values, vary)]))
    found = [single for each in changes for single in each.settings.items()]
    if any(key == PLAYERS for key, _ in found):
        raise BadInput(
            "A rules file does not say how many play, so design cannot vary players. "
            "Run it for each size of table, with --players."
        )
    return _others(base, ((SETTINGS[key], value) for key, value in found))


def _others(base: Seated, values: Iterable[tuple[Setting, Any]]) -> list[Single]:
    """The distinct values that differ from the base's."""
    read = dict.fromkeys((setting.key, setting.read(value)) for setting, value in values)
    return [
        (key, SETTINGS[key].kind.to_json(value))
        for key, value in read
        if value != getattr(base.rules, key)
    ]


def _usual(setting: Setting, base: Seated) -> Iterator[Any]:
    present = getattr(base.rules, setting.key)
    if setting.role is Role.FACTOR:
        yield from _allowed(setting, [*_USUAL_FACTORS, 2 * present])
    elif setting.role is Role.CAP:
        yield from _allowed(setting, [0, *(times * _dearest(base) for times in _CAPS)])
    elif setting.role is Role.RULE and setting.affects:
        if isinstance(setting.kind, Several):
            yield from [(), *({*present} ^ {name} for name in setting.choices)]
        else:
            yield from setting.choices


def _dearest(base: Seated) -> float:
    """The most that any one thing costs.

    A cap as high as this trims only the bills that pile up. A lower one would lower the stakes.
    """
    stakes = [each for each in SETTINGS.values() if each.role is Role.STAKE]
    prices = [each for each in stakes if each.in_force(base)] or stakes
    last_place = -min(base.place_points) if any(base.place_points) else base.hand_size
    return float(max(1, last_place, *(getattr(base.rules, each.key) for each in prices)))


def _allowed(setting: Setting, values: Iterable[float]) -> Iterator[Any]:
    for value in values:
        with suppress(BadInput):
            yield setting.read(value)
