from tienlen_sim import ACE


def is_too_early(view, move):
    return bool(move) and not view.leading and move.rank >= ACE and len(view.hand) > 8
