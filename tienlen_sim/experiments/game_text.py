"""Writes a game of a run as a deal file."""

import os
from contextlib import closing
from pathlib import Path

from tienlen_sim.deals.writing import DealText, write_deals
from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.planning import whole
from tienlen_sim.experiments.common.result import Result
from tienlen_sim.files import write_new
from tienlen_sim.kit.view import View
from tienlen_sim.runs.replay import Replay
from tienlen_sim.runs.run import Folder


def write_game(
    run: Result | Folder,
    game: int,
    out: str | os.PathLike[str],
    *,
    variant: str | None = None,
    stored_source: bool = False,
) -> list[str]:
    """Write a game to a new file. Returns sentences on what could not be written, if anything."""
    if whole("game", game) < 0:
        raise BadInput(f"Games count from 0, so there is no game {game}.")
    stored = Replay(run._run.store if isinstance(run, Result) else run, stored_source)
    with closing(stored):
        chosen = None if variant is None else stored.variant_named(str(variant))
        written = game_text(stored, int(game), chosen)
    write_new(Path(out), written.text)
    return written.left_out


def game_text(stored: Replay, game: int, variant: int | None) -> DealText:
    """A game that a strategy's fault ended stops in the position where it failed."""
    (replayed,) = stored.games(game, game, variant)
    strategies, to_move = replayed.deals[0]["strategies"], None
    comments = [f"Game {replayed.number} of a run with seed {stored.plan.seed}"]
    comments += [f"Seat {seat} is {name}" for seat, name in enumerate(strategies)]
    if replayed.failure:
        views: list[View] = []  # a view goes on showing its table
        stored.game(replayed.number, lambda view, _: views.append(view))
        to_move = views[0]._state.turn if views else None
        comments.append("It stops where a strategy failed.")
    rules = stored.plan.variants[replayed.address.variant].rules
    return write_deals(rules, replayed.deals, comments=comments, to_move=to_move)
