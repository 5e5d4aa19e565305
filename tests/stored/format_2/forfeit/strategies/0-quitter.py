import tienlen_sim as tl


@tl.strategy
def quitter(view):
    return None if view.random() < 0.1 else view.legal_moves()[0]
