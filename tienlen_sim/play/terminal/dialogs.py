"""What lies over the table for a moment: a list to choose from, and the help."""

from collections.abc import Sequence
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static

from tienlen_sim.cards import RANKS
from tienlen_sim.play.advice.advice import Advice
from tienlen_sim.play.game.house_rules import house_rules
from tienlen_sim.play.terminal.cards import with_red_suits
from tienlen_sim.play.terminal.panels import ACCENT, FAINT
from tienlen_sim.rules import Rules
from tienlen_sim.rules.writing import rules_options
from tienlen_sim.runs.storage.commands import shell_line

HINTS_SHOWN = 6

_STAKES: dict[object, str] = {
    "cards_left": "Each loser pays the winner 1 for every card left.",
    "pot": "Each loser pays the winner 1.",
}
_HOUSE_RULES = {
    "follow_suit": "Follow the pile's suits; 2s are exempt. A sequence is of one suit, and a pair "
    "of one colour.",
    "suited_lock": "A sequence of one suit is beaten only by another of one suit.",
    "last_on_twos": "Going out on 2s puts you last.",
    "no_finish_on_twos": "You may not go out on 2s. Left to lead a last 2, you are stuck and last.",
    "first_out": "The deal ends when the first seat goes out.",
    "chop_payments": "Whoever is chopped last on a pile pays.",
    "rotten_payments": "2s and bombs left in a losing hand cost points.",
    "prices": "Black 2: {r.price_black_two:g}. Red 2: {r.price_red_two:g}. 3 pairs: "
    "{r.price_three_pairs:g}. Quad: {r.price_quad:g}. 4 pairs: {r.price_four_pairs:g}.",
    "frozen": "Play a card before the first seat goes out, or you are frozen and pay.",
    "frozen_factor": "A frozen seat's bill is ×{r.frozen_factor}.",
    "three_spades_win_factor": "A win on the 3♠ makes every bill ×{r.three_spades_win_factor}.",
    "three_spades_loss_factor": "Left with the 3♠, your bill is ×{r.three_spades_loss_factor}.",
    "must_block": "If the next seat wins on your single when you could have blocked, you pay all.",
    "instant_wins": "Wins as it is dealt: {wins}.",
    **dict.fromkeys(("going_out_clears", "clock", "cheating", "shots"), ""),  # plain at the table
}


class Dialog(ModalScreen[int]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close")]

    def action_close(self, answer: int | None = None) -> None:
        if self.is_active:  # a second key or click, already queued, must not close the table
            self.dismiss(answer)


class Chooser(Dialog):
    """Gives the number of the option chosen, or None. It leaves the hand in view."""

    def __init__(self, question: str, options: Sequence[str], footnote: str = "") -> None:
        super().__init__()
        self.question, self.options, self.footnote = question, options, footnote

    def compose(self) -> ComposeResult:
        options = OptionList(*map(Text, self.options))
        options.border_title = Text(self.question)
        options.border_subtitle = Text(f"{self.footnote or 'Enter chooses'} · Esc closes")
        yield options

    def on_option_list_option_selected(self, chosen: OptionList.OptionSelected) -> None:
        self.action_close(chosen.option_index)

    def on_click(self, click: events.Click) -> None:
        if click.widget is self:
            self.action_close()


def hint_chooser(advice: Advice) -> Chooser:
    best = [(each.points, each.move) for each in advice.moves[:HINTS_SHOWN]]
    options = [f"{p.mean:z5.2f}  ({p.low:z.2f} to {p.high:z.2f})  {move}" for p, move in best]
    return Chooser("Hint: points to expect from this deal (95%)", options, "Enter selects the move")


class Help(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,question_mark", "close")]

    def __init__(self, rules: Rules, players: int) -> None:
        super().__init__()
        self.rules, self.players = rules, players

    def compose(self) -> ComposeResult:
        with VerticalScroll() as box:
            box.border_title, box.border_subtitle = "How to play", "Esc closes"
            yield Static(with_red_suits(Text(self._rules_in_brief())))
            yield Static(self._keys())

    def on_click(self) -> None:
        self.action_close()

    def _rules_in_brief(self) -> str:
        rules = self.rules
        chops = [
            f"{target} ← {', '.join(map(str, sorted(shapes, key=str)))}"
            for target, shapes in rules.for_table(self.players).chop_table.items()
        ]
        passing = "A pass lasts until the pile clears." if rules.pass_locks_out else ""
        return (
            f"Be first to shed your cards. Lead any combination: {_combinations(rules)}. "
            f"Beat the pile with the same shape and a higher top card, or pass. {passing}\n"
            f"Low to high: {' '.join(RANKS)}, and then ♠ ♣ ♦ ♥.\n"
            f"Chops: {' · '.join(chops[:4]) or 'none'}{' …' * (len(chops) > 4)}\n"
            + "".join(f"{rule}\n" for rule in _house_rules(rules))
        )

    def _keys(self) -> Table:
        keys = [
            ("Click, ← → Space", "Select a card, or put it back. Esc puts all back."),
            ("3…9 T J Q K A 2", "Select by rank: 5 5 is a pair, 9 T J a sequence."),
            ("Tab, Shift+Tab", "Step through the plays that you can make."),
            ("Enter, P", "Play, and pass. Enter also hurries the others."),
            ("H", "Hint: the best moves, with the points to expect."),
            *[("L, S, O", "Peek, sneak, pocket: each once a deal.")] * self.rules.cheating,
            ("PgUp PgDn, [ ]", "Scroll the moves, and the seats of a large table."),
            ("X, Ctrl+C", "Leave. The game is saved after every move."),
        ]
        table = Table.grid(padding=(0, 2))
        for key, meaning in keys:
            table.add_row(Text(key, f"bold {ACCENT}"), meaning)
        command = shell_line("tienlen", "rules", "show", *rules_options(self.rules))
        table.add_row(Text("All of the rules", FAINT), Text(command, FAINT))
        return table


def _combinations(rules: Rules) -> str:
    runs = {
        f"a sequence of {rules.shortest_sequence} or more": True,
        "3 or more pairs in a row": rules.pair_runs,
        "3 or more triples in a row": rules.triple_runs,
        "2 or more quads in a row": rules.quad_runs,
    }
    *most, last = ["a single", "cards of one rank", *(run for run in runs if runs[run])]
    return f"{', '.join(most)}, or {last}"


def _house_rules(rules: Rules) -> list[str]:
    wins = ", ".join(name.replace("_", " ") for name in rules.instant_wins)
    told = [_HOUSE_RULES[rule] for rule in house_rules(rules)]
    stake = [_STAKES[rules.scoring]] if rules.scoring in _STAKES else []
    return [words.format(r=rules, wins=wins) for words in (*stake, *told) if words]
