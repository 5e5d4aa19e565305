from tienlen_sim import Move, View, strategy


@strategy(compiled=True)
def random(view: View) -> Move:
    """Choose evenly among the legal moves, passing included."""
    return view.random_move()
