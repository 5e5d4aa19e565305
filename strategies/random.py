from tienlen_sim import Move, View, strategy


@strategy(compiled=True)
def random(view: View) -> Move:
    """Choose evenly among the legal moves, passing included."""
    moves = view.legal_moves()
    return moves[view.random_below(len(moves))]
