from tienlen_sim import PASS, TWO, Move, View, strategy


@strategy
def keep_twos(view: View) -> Move:
    """A first attempt in plain Python: `greedy`, but saving its 2s for the end."""
    if view.leading:
        return view.longest_sequence() or view.lowest_set()
    move = view.cheapest()
    return PASS if move and move.rank == TWO and len(view.hand) > 5 else move
