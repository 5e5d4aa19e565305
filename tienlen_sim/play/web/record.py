"""All that is stored of a room, and who owns its seats."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from tienlen_sim.play.daily.names import same_name
from tienlen_sim.play.web.limits import Refused
from tienlen_sim.rules import PRESETS, Rules, load_rules, rules_from_settings

_MOST_BARRED = 100


@dataclass(frozen=True)
class Member:
    visitor: str
    name: str


@dataclass
class RoomRecord:
    """Add fields only with a default: old records lack them."""

    id: str
    kind: Literal["solo", "daily", "friends"]
    preset: str  # or the name of a file that the server offered
    opponent: str  # the computers' strategy, with its version
    members: list[Member | None]  # by seat; a computer plays an empty one
    totals: list[float]  # by seat, over the finished games
    settings: dict[str, Any] | None = None  # all of them, unless the rules are just the preset
    changed: bool = False  # whether the host departed from the rules of that name
    day: str | None = None
    practice: bool = False
    host_seat: int = 0
    left_with: dict[str, float] = field(default_factory=dict)  # former members' totals
    barred: list[str] = field(default_factory=list)
    ready: list[int] = field(default_factory=list)  # the seats that want the next deal or game
    games_finished: int = 0
    # The latest game.
    game: int = 0  # from 1
    playing: list[Member | None] = field(default_factory=list)  # the members who were dealt in
    scored_before: dict[int, float] = field(
        default_factory=dict
    )  # by a seat, until it changed hands
    seed: int = 0
    hinted: bool = False
    deals: list[str] = field(default_factory=list)
    in_chop_window: bool = False

    def as_json(self) -> dict[str, Any]:
        plain = {key: getattr(self, key) for key in self.__dataclass_fields__}
        return plain | {k: [m and vars(m) for m in plain[k]] for k in ("members", "playing")}

    @cached_property
    def rules(self) -> Rules:
        if self.settings is not None:
            return rules_from_settings(self.settings, self.preset)
        if self.preset not in PRESETS:
            raise Refused("damaged_room", 410)
        return load_rules(self.preset)

    @property
    def level(self) -> str:
        return self.opponent.partition("@")[0]

    @property
    def under_way(self) -> bool:
        return self.game > self.games_finished

    @property
    def visitors(self) -> list[str]:
        return [member.visitor for member in self.members if member]

    @property
    def host(self) -> int | None:
        """Whoever opened the table, until they give up the seat. Then the next person round."""
        seats = [*range(self.host_seat, len(self.members)), *range(self.host_seat)]
        return next((seat for seat in seats if self.members[seat]), None)

    @property
    def waiting(self) -> list[int]:
        """The seats of those who sat down during this deal, and will be dealt in at the next."""
        pairs = enumerate(zip(self.members, self.playing, strict=True) if self.under_way else ())
        return [seat for seat, (member, player) in pairs if member != player]

    def settle(self, seat: int, score: float) -> None:
        """Add to a seat's total what it has scored in this game since it last changed hands."""
        if seat not in self.waiting:
            self.totals[seat] += score - self.scored_before.get(seat, 0)
        self.scored_before = self.scored_before | {seat: score}

    def seat_of(self, visitor: str) -> int | None:
        seats = enumerate(self.members)
        return next((seat for seat, member in seats if member and member.visitor == visitor), None)

    def sit(self, member: Member) -> int:
        """Only an empty seat can be taken. Someone who comes back has their total again."""
        if member.visitor in self.barred:
            raise Refused("barred")
        if None not in self.members:
            raise Refused("table_full")
        if same_name(member.name, (each.name for each in self.members if each)):
            raise Refused("name_taken")
        seat, host = self.members.index(None), self.host
        self.host_seat = seat if host is None else host
        self.members[seat], self.totals[seat] = member, self.left_with.pop(member.visitor, 0)
        return seat

    def vacate(self, seat: int, *, bar: bool = False) -> None:
        """A computer takes over, also in a game that is under way."""
        member = self.members[seat]
        assert member is not None
        if self.totals[seat]:
            self.left_with[member.visitor] = self.totals[seat]
        if bar:
            self.barred = [*self.barred, member.visitor][-_MOST_BARRED:]
        self.members[seat], self.totals[seat] = None, 0
        self.ready = [each for each in self.ready if each != seat]
        if self.under_way:
            self.playing[seat] = None
