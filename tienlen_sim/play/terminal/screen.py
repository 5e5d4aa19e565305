"""The table's screen: what each key and button does."""

import math
from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.timer import Timer

from tienlen_sim.cards import RANKS
from tienlen_sim.engine.move import PASS, Move
from tienlen_sim.errors import BadInput, RunFailed
from tienlen_sim.play.advice.advice import Advice, advise
from tienlen_sim.play.game.cheats import CHEATS, ways_to_cheat
from tienlen_sim.play.game.flow import Flow
from tienlen_sim.play.game.table import YOU
from tienlen_sim.play.terminal.dialogs import Chooser, Help, hint_chooser
from tienlen_sim.play.terminal.felt import CHEAT_KEYS, Felt
from tienlen_sim.play.terminal.prompts import Proposal, proposal_of
from tienlen_sim.play.terminal.results import Results
from tienlen_sim.play.terminal.selection import Selection

_RANK_KEYS = [{"t", "T", "1"} if rank == "10" else {rank, rank.lower()} for rank in RANKS]
_GLANCE, _CLOCK_STEP = 0.5, 0.2  # seconds
_HOW_TO_SELECT = "Click cards, type their ranks, or use ← → and Space. Tab finds a play."


class TableScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "cursor(-1)"),
        Binding("right", "cursor(1)"),
        Binding("space,up,down", "toggle_card"),
        Binding("escape,backspace", "put_back"),
        Binding("tab", "next_play(1)"),
        Binding("shift+tab", "next_play(-1)"),
        Binding("pageup", "turn_pages('story', -1)"),
        Binding("pagedown", "turn_pages('story', 1)"),
        Binding("left_square_bracket", "turn_pages('seats', -1)"),
        Binding("right_square_bracket", "turn_pages('seats', 1)"),
        Binding("enter", "proceed"),
        Binding("p,P", "pass"),
        Binding("h,H", "hint"),
        Binding("question_mark,f1", "help"),
        *(Binding(",".join(keys), f"rank({rank})") for rank, keys in enumerate(_RANK_KEYS)),
        *(Binding(f"{key.lower()},{key}", f"cheat('{name}')") for name, key in CHEAT_KEYS.items()),
    ]

    def __init__(self, flow: Flow) -> None:
        super().__init__()
        self.flow, self.session, self.view = flow, flow.session, flow.session.view_of(YOU)
        self.selection = Selection()
        self.felt = Felt(self.selection, cheating=self.view.rules.cheating)
        self._notice = "Your game continues where you left it." if self.session.continued else ""
        self._timer: Timer | None = None

    def compose(self) -> ComposeResult:
        yield self.felt

    def on_mount(self) -> None:
        self._carry_on()
        width, height = self.app.size
        if width < 80 or height < 24:
            self.notify(f"The table needs 80×24, and this window is {width}×{height}.")

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw)

    def _carry_on(self, change: Callable[[], object] = lambda: None) -> None:
        """Change the game, make the moves that are due, and draw it."""
        try:
            change()
            self.flow.tick()
        except (BadInput, RunFailed, OSError) as error:  # such as a failed strategy, or a full disk
            self.app.exit(error)
            return
        self._draw()
        self._wait()

    def _wait(self) -> None:
        if self._timer:
            self._timer.stop()
        if (seconds := self.flow.due_in) is not None:
            self._timer = self.set_timer(min(seconds + 0.001, _CLOCK_STEP), self._wake)

    def _wake(self) -> None:
        if self.flow.due_in != 0:
            self._draw_clock()
            self._wait()
            return
        if self.session.person_to_move:
            self.selection.pick(())
            if isinstance(self.app.screen, Chooser):
                self.app.screen.action_close()
        self._carry_on()

    def _make(self, move: Move) -> None:
        self._notice = ""
        self.selection.pick(())
        self._carry_on(lambda: self.flow.make(YOU, move))

    # Keys and buttons

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.is_active  # a key may have been queued here before a dialog opened

    def action_cursor(self, steps: int) -> None:
        self.selection.move_cursor(steps)
        self._draw_choice()

    def action_toggle_card(self) -> None:
        self.selection.toggle(self.selection.cursor)
        self._draw_choice()

    def action_rank(self, rank: int) -> None:
        self.selection.add_rank(rank)
        self._draw_choice()

    def action_put_back(self) -> None:
        self._select(PASS)

    def action_next_play(self, steps: int) -> None:
        plays = self.session.plays(YOU)
        if plays:
            chosen = self._choice().move
            at = plays.index(chosen) + steps if chosen in plays else min(steps, 0)
            self._select(plays[at % len(plays)])

    def action_turn_pages(self, of: str, pages: int) -> None:
        self.felt.turn_pages(of, pages)

    def on_hand_changed(self) -> None:
        self._draw_choice()

    def action_proceed(self) -> None:
        """Enter: play, or else do the only thing that can be done."""
        session, flow = self.session, self.flow
        if session.game.deal_over and flow.clock() < flow.turn_began + min(flow.pace, _GLANCE):
            return  # it was meant to hurry the others, and must not skip the deal's result
        if self.selection.picked or session.game.deal_over:
            self.action_play()
        elif session.computer_to_move:
            self._carry_on(flow.hurry)
        elif not session.plays(YOU):
            self.action_pass()

    def action_play(self) -> None:
        session = self.session
        if session.game.over:
            self.app.switch_screen(Results(session))
        elif session.game.deal_over:
            self._notice, self.selection.cursor = "", 0
            self._carry_on(self.flow.next_deal)
        elif move := self._choice().move:
            self._make(move)

    def action_pass(self) -> None:
        if self.session.person_to_move and not self.view.leading:
            self._make(PASS)

    def action_help(self) -> None:
        self.app.push_screen(Help(self.session.table.rules, self.session.table.players))

    def action_hint(self) -> None:
        session = self.session
        if not session.person_to_move:
            return
        if session.hint_would_mark_the_score:
            question = "A hint marks this game as hinted on the leaderboard"
            asking = Chooser(question, ["Play on without one", "Show the hint"])
            self._ask(asking, lambda yes: self._show_hint() if yes else None)
        else:
            self._show_hint()

    def _show_hint(self) -> None:
        self._carry_on(lambda: self._offer_hint(self.flow.hint(YOU, advise)))

    def _offer_hint(self, advice: Advice) -> None:
        self._ask(hint_chooser(advice), lambda index: self._take_hint(advice.moves[index].move))

    def _take_hint(self, move: Move) -> None:
        self.flow.knocked.clear()
        self._notice = "" if move else "The hint is to pass: press P."
        self._select(move)

    def action_cheat(self, cheat: str) -> None:
        if ways := ways_to_cheat(self.session, YOU, cheat, self._choice().move):
            risk = f"Caught {self.session.table.rules.catch_chance:.0%} of the time"
            asking = Chooser(CHEATS[cheat], list(ways), risk)
            self._ask(asking, lambda index: self._make([*ways.values()][index]))

    def _ask(self, chooser: Chooser, then: Callable[[int], None]) -> None:
        """An answer counts only for the position in which the question was put."""
        asked_at = self.session.written_deals()

        def answered(index: int | None) -> None:
            if index is not None and self.session.written_deals() == asked_at:
                then(index)

        self.app.push_screen(chooser, answered)

    def _select(self, move: Move) -> None:
        self.selection.pick(move.cards)
        self._draw_choice()

    def _choice(self) -> Proposal:
        cards = self.selection.cards
        return proposal_of(self.session, cards) if cards else Proposal("")

    # Drawing

    def _draw(self) -> None:
        self.felt.show(self.session)
        self._draw_choice()
        self._draw_clock()

    def _draw_choice(self) -> None:
        session, felt, choice = self.session, self.felt, self._choice()
        notice = self._notice
        if (knock := self.flow.knocked.get(YOU)) is not None:
            notice = f"Time was up, so you {f'led {knock}' if knock else 'passed'}."
        felt.show_choice(choice, f"{notice}\n{self._what_to_do()}".strip())
        onward = "Results" if session.game.over else "Next deal" if session.game.deal_over else ""
        felt.offer("play", bool(onward or choice.move), onward)
        felt.offer("pass", session.person_to_move and not self.view.leading)
        felt.offer("hint", session.person_to_move)
        for cheat in CHEATS if felt.cheating else ():
            felt.offer(cheat, bool(ways_to_cheat(session, YOU, cheat, choice.move)))

    def _what_to_do(self) -> str:
        if not self.session.person_to_move:
            return "Enter hurries the others." if self.session.computer_to_move else ""
        if not self.session.plays(YOU):
            return "P or Enter passes."
        if self.view.has_passed(YOU):
            return "Tab selects the chop. P declines it, and nobody will know."
        return _HOW_TO_SELECT

    def _draw_clock(self) -> None:
        left = self.flow.seconds_left
        self.felt.show_clock(None if left is None else math.ceil(left))
