"""Advice for whoever is to move at the end of a deal file."""

import os
from collections.abc import Sequence
from pathlib import Path

from tienlen_sim.deals.reading import read_deals
from tienlen_sim.deals.reenacting import Reenactment
from tienlen_sim.deals.written import DealFile
from tienlen_sim.errors import BadInput
from tienlen_sim.kit.view import View
from tienlen_sim.play.advice.position import PositionAdvice, answer
from tienlen_sim.rules import Rules


def advise_deal(
    file: str | os.PathLike[str],
    rules: Rules | str | Path | None = None,
    *,
    strategies: Sequence[str] = (),
    seed: int | None = None,
) -> PositionAdvice:
    """Rank the moves of whoever is to move after the last one written."""
    asked = [strategies] if isinstance(strategies, str) else strategies
    return answer(WrittenPosition(read_deals(file, rules)), asked, seed)


class WrittenPosition:
    def __init__(self, file: DealFile) -> None:
        self._file, self.rules, self.names = file, file.rules, file.deals[-1].names

    def view(self, seed: int) -> View:
        table, last = Reenactment(self.rules, self._file.players, seed), self._file.deals[-1]
        for deal in self._file.deals:
            table.play(deal)
        if table.is_over:
            raise BadInput(
                f"The deal ended {table.ended}, so nobody is to move. Delete the moves from the "
                "one that you wonder about, or use review."
            )
        if last.hands[table.turn]:
            return table.views[table.turn]
        if not last.moves:
            raise BadInput(
                "Nobody has moved, and the lowest card may be in an unknown hand. Write the moves "
                "up to your turn or, if you open, give your cards with --hand."
            )
        unknown, passes = self.names[table.turn], []
        while not (table.is_over or last.hands[table.turn] or table.views[0].leading):
            if not table.views[0].has_passed(table.turn):
                passes.append(f"'{self.names[table.turn]}: pass'")
            table.decline(0)
        mend = "Write the moves up to your turn."
        if not table.is_over and last.hands[table.turn]:
            mend = f"Write the moves up to your turn. If nobody has played since, add {passes[-1]}."
        raise BadInput(
            f"After line {last.moves[-1].line} it is {unknown}'s turn, and that hand is unknown. "
            + mend
        )
