from caution import is_too_early

from tienlen_sim import PASS, load_strategy, strategy

planner = load_strategy("planner")


@strategy(slow=True)  # for short shards
def cautious(view):
    move = planner(view)
    return PASS if is_too_early(view, move) else move
