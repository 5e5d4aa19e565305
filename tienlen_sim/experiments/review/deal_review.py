"""Goes through the deals of a file from each known hand's side."""

import random
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from tienlen_sim.deals.hands import filled, missing_cards, spare_cards
from tienlen_sim.deals.parsing import player_named
from tienlen_sim.deals.reenacting import Reenactment, Step
from tienlen_sim.deals.written import BadLine, DealFile, WrittenDeal
from tienlen_sim.drivers.positions.move_values import appraise, guesses_for
from tienlen_sim.engine.codes import NOBODY
from tienlen_sim.engine.move import NO_MOVE, Move
from tienlen_sim.errors import BadInput, unknown
from tienlen_sim.experiments.common.planning import choose_seed
from tienlen_sim.experiments.review.deal_result import (
    DealReview,
    MistakeAtLine,
    PlayerReview,
    ReviewedHand,
)
from tienlen_sim.experiments.review.hand_worth import HandPlayer
from tienlen_sim.experiments.review.judging import CLOSE_LOOK, MistakeFinder
from tienlen_sim.kit.view import View
from tienlen_sim.rules import Seated
from tienlen_sim.runs.progress import Progress
from tienlen_sim.stats.estimate import Estimate, Floats
from tienlen_sim.stats.intervals import mean_of
from tienlen_sim.text import printable

DEFAULT_SEED = 0  # so that a file always gets the same review

_DEALS_AS_DEALT, _GUESSES_FOR_THE_COURSE = 3_000, 400
_FILLINGS = 40  # of the cards left in unknown hands, to see whether the points depend on them


def is_deal_file(
    path: Path | None, for_runs: Mapping[str, object], for_files: Mapping[str, object]
) -> bool:
    """Whether to review a deal file, and not a run. The other kind's options are refused."""
    is_file = path is not None and path.exists() and not path.is_dir()
    if path is not None and not path.exists() and for_runs["strategy"] is None:
        raise BadInput(f"There is no deal file or run folder {printable(str(path))}.")
    for option, given in (for_runs if is_file else for_files).items():
        if given is not None and given is not False:
            kinds = "a run's folder, not a file" if is_file else "a deal file, not a run"
            raise BadInput(f"--{option} is for {kinds}.")
    return is_file


def review_deals(
    file: DealFile, source: str, player: str | None, seed: int | None, progress: Progress
) -> DealReview:
    seed = choose_seed(DEFAULT_SEED if seed is None else seed)
    seated, chosen = file.rules.for_table(file.players), _known_hands(file, player)
    progress.start(0, sum(map(len, chosen.values())), None)
    players, done = [], 0
    for name, deals in chosen.items():
        hands = []
        for deal in deals:
            hands.append(_Reviewer(seated, deal, deal.names.index(name), seed).review())
            progress.advance(done := done + 1)
        players.append(PlayerReview(name, hands))
    table = file.rules, file.players, seed, len(file.deals), seated.par
    return DealReview(printable(source), *table, players)


def _known_hands(file: DealFile, player: str | None) -> dict[str, list[WrittenDeal]]:
    """By player, the deals in which their hand is known."""
    names = tuple(dict.fromkeys(name for deal in file.deals for name in deal.names))
    if player is not None:
        if (named := player_named(printable(player), names)) is None:
            raise unknown("player", player, names)
        names = (named,)
    known = {
        name: [d for d in file.deals if name in d.names and d.hands[d.names.index(name)]]
        for name in names
    }
    if not any(known.values()):
        whose = "No hand is" if player is None else f"{names[0]}'s hand is not"
        raise BadInput(f"{whose} known, so there is nothing to judge. Write a hand's cards.")
    return {name: deals for name, deals in known.items() if deals}


class _Reviewer:
    """One seat's side of one deal. Its guesses do not depend on what else is reviewed."""

    def __init__(self, seated: Seated, deal: WrittenDeal, seat: int, seed: int) -> None:
        self._seated, self._deal, self._seat = seated, deal, seat
        self._luck = random.Random(f"{seed} {deal.number} {seat}")
        self._finder = MistakeFinder(self._luck.getrandbits(62), CLOSE_LOOK)
        self._table = Reenactment(seated.rules, seated.players)
        self._decisions = 0
        self._losses: list[Floats] = []
        self._mistakes: list[MistakeAtLine] = []
        self._course: dict[int, Estimate] = {}

    def review(self) -> ReviewedHand:
        self._table.watch = self._watch
        self._table.play(self._deal)
        view, dealt = self._table.views[self._seat], self._as_dealt()
        points = self._points() if view.is_settled(self._seat) else None
        if points is not None:
            outcome = Estimate(*[float(np.mean(points))] * 3)
        else:
            outcome = self._value(view, NO_MOVE) if self._deal.moves else dealt
        lost = mean_of(np.sum(self._losses, axis=0)) if self._losses else Estimate(0.0, 0.0, 0.0, 0)
        return ReviewedHand(
            deal=self._deal.number,
            dealt=dealt,
            decisions=self._decisions,
            lost=lost,
            mistakes=self._mistakes,
            course=self._course,
            turns=view._state.turn_count,
            place=view.place(self._seat) or None,
            outcome=outcome,
            is_settled=points is not None,
            is_exact=points is not None and len(set(points)) == 1,
        )

    def _watch(self, step: Step) -> None:
        view = step.view
        if view.seat != self._seat:
            return
        if judged := self._finder.judge(view, step.move):
            self._decisions += 1
            if judged.losses is not None:
                self._losses.append(judged.losses)
            if judged.mistake:
                others = self._deal.names[self._seat + 1 :] + self._deal.names[: self._seat]
                self._mistakes.append(
                    MistakeAtLine(step.line, step.is_written, others, judged.mistake)
                )
        self._course[view._state.turn_count] = self._value(view, step.move)

    def _value(self, view: View, move: Move) -> Estimate:
        guesses = guesses_for(view, 1, _GUESSES_FOR_THE_COURSE)
        return mean_of(appraise(view, [move], guesses, self._luck.getrandbits(62))[:, 0])

    def _as_dealt(self) -> Estimate:
        winner, player = (
            self._deal.last_winner,
            HandPlayer(self._seated, self._luck.getrandbits(62)),
        )
        ahead = NOBODY if winner is None else (winner - self._seat) % self._seated.players
        hand = self._deal.stand_ins[self._seat]
        return mean_of(player.play(hand, player.scaled(_DEALS_AS_DEALT), ahead)[0])

    def _points(self) -> list[float]:
        """What the seat scored, for each of some ways that the unknown cards could lie."""
        deal, seated, seat = self._deal, self._seated, self._seat
        if not any(missing_cards(deal, seated)):
            return [self._table.views[seat].points(seat)]
        table, spare, points = (
            Reenactment(seated.rules, seated.players),
            spare_cards(deal, seated),
            [],
        )
        for _ in range(_FILLINGS):
            self._luck.shuffle(spare)
            with suppress(BadLine):  # such as a last 2 that would have left its holder stuck
                table.play(replace(deal, stand_ins=filled(deal, seated, spare)))
                points.append(table.views[seat].points(seat))
        return points or [self._table.views[seat].points(seat)]
