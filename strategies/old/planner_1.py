"""`planner` as it was before it heeded bills, and when it still counted seats that were out."""

import sys

from tienlen_sim import Move, View, load_strategy, strategy

_newest = sys.modules[load_strategy("planner@2")._function.__module__]
Tips, Weights, choose = _newest.Tips, _newest.Weights, _newest.choose
TIPS, WEIGHTS, HEEDLESS = Tips(), Weights(), _newest.Bills(0.0, 0.0, 0.0)


@strategy(compiled=True)
def planner(view: View, tips: Tips = TIPS, weights: Weights = WEIGHTS) -> Move:  # type: ignore[valid-type]
    """Split the hand into its best plays, count cards, and follow the published tips."""
    move: Move = choose(view, tips, weights, HEEDLESS, True)
    return move
