from tienlen_sim import Move, View, strategy


@strategy(compiled=True)
def greedy(view: View) -> Move:
    """Beat whatever can be beaten, as cheaply as possible; lead from the lowest card."""
    if not view.leading:
        return view.cheapest()
    return view.longest_sequence() or view.lowest_set()
