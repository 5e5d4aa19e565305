"""Teaching the first look to find the policy's moves."""

import math

from tienlen_sim.engine.native.functions import compiled
from tienlen_sim.engine.native.structs import Array
from tienlen_sim.engine.native.vectors import where_positive, zeros_like
from tienlen_sim.kit.view import View
from tienlen_sim.learning.features import new_features
from tienlen_sim.learning.first_look import (
    FirstLook,
    glance_at,
    look_at_move,
    look_at_position,
    move_rows,
)
from tienlen_sim.learning.policy import new_scores

_LEAST_GRADIENT = 0.002


@compiled
def teach_first_look(
    view: View, look: FirstLook, gradient: FirstLook, count: int, wanted: Array[float]
) -> None:
    """`wanted` has the policy's chance of each listed candidate.

    The loss is -log of the chance that the two would draw the same move. So where several moves
    are about as good, the look may settle on one, and the policy need not be asked.
    """
    plays, position, chances = view._scene.plays, new_features(), new_scores().of
    glance = glance_at(view, position)
    seen, highest = look_at_position(look, position), -math.inf
    for index in range(count):
        chances[index] = look_at_move(look, seen, move_rows(view, glance, plays[index]))
        highest = max(highest, chances[index])
    all_chances = agreement = 0.0
    for index in range(count):
        chances[index] = math.exp(max(chances[index] - highest, -30.0))
        all_chances += chances[index]
        agreement += chances[index] * wanted[index]

    seen_gradients = zeros_like(seen)
    for index in range(count):
        change = chances[index] * (1 / all_chances - wanted[index] / agreement)
        if abs(change) > _LEAST_GRADIENT:
            for row in move_rows(view, glance, plays[index]):
                gradient.rows[row] = gradient.rows[row] + seen * change
                seen_gradients = seen_gradients + look.rows[row] * change
    seen_gradients = where_positive(seen_gradients, seen)
    for index in range(position.count):
        row = position.numbers[index]
        gradient.rows[row] = gradient.rows[row] + seen_gradients
