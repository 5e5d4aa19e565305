"""How a search shares out its games."""

import math
from dataclasses import dataclass
from typing import Self

from tienlen_sim.experiments.design.goal import Goal
from tienlen_sim.stats.estimate import MIN_BLOCKS

DEFAULT_GAMES = 1_000_000
HEATS = (1, 1, 2, 4, 8)  # the length of each heat of a race, where the first is 1
BEST_SINGLES = 2  # go to the final, in case the first fails there

_RACE, _AUDIT, _FINAL, _TRAINING, _CHECK = 0.5, 0.14, 0.2, 0.09, 0.07  # shares of the games
_WIDTHS = (120, 60, 40, 24, 12)
_TELLING_BLOCKS = 64  # a first heat shorter than this is too much of a lottery: race fewer
_SMALLEST_RACE = 200  # in first heats. A smaller race does not lengthen its heats, but ends sooner
_USUAL_AUDIT = 12  # rule sets
_ENOUGH_IN_THE_FINAL = 6000  # games for each rule set


@dataclass(frozen=True)
class Budget:
    width: int  # the most combinations of each size that race
    leaders: int  # how many a race keeps to its end
    finalists: int
    first_heat: int  # blocks
    audit: int  # blocks, over all the rule sets
    # The games for each rule set: in the final, in training, and with the players so trained.
    final: int
    training: int
    check: int
    expected: int  # games in all

    @classmethod
    def of(cls, games: int, goal: Goal, singles: int, changes: int) -> Self:
        leaders, finalists = (8, 6) if goal.is_trade_off else (6, 4)
        block = sum(games_at_tables(goal))
        for width in _WIDTHS:
            fields = [singles, *(min(width, math.comb(singles, n)) for n in range(2, changes + 1))]
            heats = sum(HEATS) + sum(
                length * runners(field, heat, leaders)
                for field in fields
                for heat, length in enumerate(HEATS)
            )
            first_heat = max(int(_RACE * games / block / max(heats, _SMALLEST_RACE)), MIN_BLOCKS)
            if first_heat >= _TELLING_BLOCKS:
                break
        audit = int(_AUDIT * games / block) if sum(fields) > singles else 0
        in_final, trained = 1 + finalists + BEST_SINGLES, 1 + finalists
        final = max(int(_FINAL * games / in_final), 3 * MIN_BLOCKS)
        training = max(int(_TRAINING * games / trained), 1)
        check = max(int(_CHECK * games / trained), 3 * MIN_BLOCKS)
        in_final, trained = min(in_final, 1 + sum(fields)), min(trained, 1 + sum(fields))
        searching = block * (first_heat * heats + audit) + training * trained
        # What a small race leaves goes to the figures, which few games would leave unclear.
        grown = (games - searching) / (final * in_final + check * trained)
        grown = max(min(grown, _ENOUGH_IN_THE_FINAL / final), 1)
        final, check = int(final * grown), int(check * grown)
        expected = searching + final * in_final + check * trained
        return cls(width, leaders, finalists, first_heat, audit, final, training, check, expected)

    def audit_blocks(self, rule_sets: int) -> int:
        return max(self.audit // max(rule_sets, _USUAL_AUDIT), MIN_BLOCKS)


def runners(field: int, heat: int, leaders: int) -> int:
    """The most of a field that play this heat: half as many each time, down to the leaders."""
    return min(field, max(math.ceil(field / 2**heat), leaders))


def games_at_tables(goal: Goal) -> tuple[int, int]:
    """A block's games at the main table and at the mixed one. A race plays only what it reads."""
    unlike = [each.needs_unlike_players for each in goal.measures]
    return int(not all(unlike)), 2 * any(unlike)
