"""The lines of a deal file, as people type them. Nothing here knows what is legal."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from tienlen_sim.cards import parse_cards
from tienlen_sim.cards.parsing import fold_accents
from tienlen_sim.deals.written import (
    MAX_DEALS,
    MAX_NAME,
    BadLine,
    CardNumbers,
    WrittenDeal,
    WrittenMove,
)
from tienlen_sim.errors import BadInput, unknown
from tienlen_sim.rules import MAX_PLAYERS, PRESETS, parse_override
from tienlen_sim.text import printable

_INVISIBLE = str.maketrans("", "", "\ufeff\u200b\x1a")
_COMMENT = re.compile(r"(#|^\s*```).*")  # or the fence of a Markdown block
_LIST_MARK = re.compile(r"^(\d+[.)] ?|[-*•>] )")
_NEXT_DEAL = re.compile(r"deal ?:? ?\d* ?:?", re.IGNORECASE)
_MOVES = re.compile(r"moves? ?:?", re.IGNORECASE)
_RULES, _SET = ("rules", "rule"), ("set",)
# Without accents: "bỏ lượt" is "bo luot".
_PASSES = {"pass", "passes", "passed", "p", "knock", "knocks", "bo", "bo luot", "bo qua", "qua"}
_IF_NO_HAND = "If this line is not a hand, begin it with #."
_REGIONS = {"miennam": "southern", "mienbac": "northern"}
_UNKNOWN = re.compile(r"\?+|unknown|khong (biet|ro|nho)")


@dataclass
class ParsedFile:
    preset: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    deals: list[WrittenDeal] = field(default_factory=list)


@dataclass
class _Draft:
    """A deal whose lines are still being read. Both dictionaries go by name."""

    hands: dict[str, CardNumbers | None] = field(default_factory=dict)
    hand_lines: dict[str, int] = field(default_factory=dict)
    names: tuple[str, ...] = ()  # by seat, once the hands have ended
    moves: list[WrittenMove] = field(default_factory=list)


def parse_deals(text: str) -> ParsedFile:
    if "\0" in text:
        raise BadInput("This is not a text file. Save the deal as plain text.")
    parsed, draft = ParsedFile(), _Draft()
    for number, line in _lines(text):
        with at_line(number):
            label, _, rest = (part.strip() for part in line.partition(":"))
            if _NEXT_DEAL.fullmatch(line):
                _finish(draft, parsed.deals)
                draft = _Draft()
            elif _MOVES.fullmatch(line):
                draft.names = _seats(draft, parsed.deals)
            elif label.lower() in (*_RULES, *_SET):
                _note_rules(parsed, label.lower(), rest)
            elif draft.names:
                draft.moves.append(_move(number, line, draft.names))
            else:
                _note_hand(draft, number, line)
    _finish(draft, parsed.deals)
    if not parsed.deals:
        raise BadInput("It holds no deal. Write a line for each hand, such as 'An: 3S 4H …'.")
    return parsed


def is_keyword(name: str) -> bool:
    """Whether a line that began with this name would be read as something else."""
    is_heading = _NEXT_DEAL.fullmatch(name) or _MOVES.fullmatch(name)
    return bool(is_heading or _LIST_MARK.match(name) or name.lower() in (*_RULES, *_SET))


def player_named(typed: str, names: tuple[str, ...]) -> str | None:
    """Case never matters. Accents matter only where they tell two players apart."""
    typed = plain_line(typed)
    for plain in (str, str.casefold, fold_accents):
        if len(found := [name for name in names if plain(name) == plain(typed)]) == 1:
            return found[0]
    return None


def plain_line(line: str) -> str:
    """With single spaces, and one form for each letter, colon and space."""
    return " ".join(unicodedata.normalize("NFKC", line.translate(_INVISIBLE)).split())


@contextmanager
def at_line(number: int) -> Iterator[None]:
    """Puts a line's number in front of any refusal that has none."""
    try:
        yield
    except BadLine:
        raise
    except BadInput as error:
        raise BadLine(number, str(error)) from None


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(re.split(r"\r{0,2}\n|\r", text), 1):
        if content := _LIST_MARK.sub("", _COMMENT.sub("", plain_line(line))).strip():
            yield number, content


def _note_rules(parsed: ParsedFile, label: str, rest: str) -> None:
    """A later deal may repeat the rules, as it does where two files were joined."""
    if label in _SET:
        if re.search(r"^[^{]*[,;] ?\w+ ?=", rest):
            raise BadInput("Give each setting a 'set:' line of its own.")
        key, value = parse_override(rest)
        if parsed.settings.get(key, None if parsed.deals else value) != value:
            raise BadInput(f"A file has one set of rules. Set {key} once, in the first deal.")
        parsed.settings[key] = value
    else:
        preset = _preset(rest.strip("\"'“”‘’"))
        if (parsed.preset or (None if parsed.deals else preset)) != preset:
            raise BadInput("A file has one set of rules. Name them once, in the first deal.")
        parsed.preset = preset


def _preset(typed: str) -> str:
    """Never a rules file: a deal that someone sends must not make us open another."""
    letters = re.sub(r"[ _-]", "", fold_accents(typed))
    for preset in PRESETS:
        if preset.replace("-", "") == _REGIONS.get(letters, letters):
            return preset
    raise unknown("preset", typed, PRESETS)


def _note_hand(draft: _Draft, number: int, line: str) -> None:
    typed, colon, cards = (part.strip() for part in line.partition(":"))
    if not (typed and colon):
        raise BadInput(
            f"{line[:60]!r} cannot be read. A hand is a name, a colon and its cards, such as "
            "'An: 3S 4H …' or 'An: ?'. A remark begins with #."
        )
    if len(typed) > MAX_NAME:
        raise BadInput(f"A name has at most {MAX_NAME} characters. A remark begins with #.")
    name = printable(typed)
    for other, earlier in draft.hand_lines.items():
        if other.casefold() == name.casefold():
            raise BadInput(
                f"{other} already has a hand, at line {earlier}. Put a line 'moves' before the "
                "moves, and a line 'deal' before the next deal."
            )
    if len(draft.hands) == MAX_PLAYERS:
        raise BadInput(f"A table has at most {MAX_PLAYERS} players.")
    is_unknown = _UNKNOWN.fullmatch(_words(cards))
    if "?" in cards and not is_unknown:
        raise BadInput(f"Write the whole of {name}'s hand, or only a ? for all of it.")
    try:
        hand = None if is_unknown else parse_cards(cards)
    except BadInput as error:
        raise BadInput(f"{error} {_IF_NO_HAND}") from None
    if hand == ():
        raise BadInput(f"Write the cards of {name}, or a ? if they are unknown. {_IF_NO_HAND}")
    draft.hands[name] = hand
    draft.hand_lines[name] = number


def _seats(draft: _Draft, earlier: list[WrittenDeal]) -> tuple[str, ...]:
    """Players keep the seats of the deal before, unless the list shows that they have moved."""
    if not draft.hands:
        raise BadInput("The hands come before the moves. Write 'NAME: ?' for an unknown one.")
    first_line = min(draft.hand_lines.values())
    if not earlier:
        if len(draft.hands) == 1:
            raise BadLine(first_line, "List every player, with 'NAME: ?' for an unknown hand.")
        return tuple(draft.hands)
    before = earlier[-1].names
    listed = tuple(player_named(name, before) or name for name in draft.hands)
    if len(set(listed)) < len(listed):  # a newcomer's name differs only by its accents
        listed = tuple(draft.hands)
    draft.hands = dict(zip(listed, draft.hands.values(), strict=True))
    draft.hand_lines = dict(zip(listed, draft.hand_lines.values(), strict=True))
    is_same_circle = any(listed == before[start:] + before[:start] for start in range(len(before)))
    if is_same_circle or set(listed) < set(before):
        return before
    if len(listed) != len(before):
        raise BadLine(
            first_line,
            f"This deal lists {len(listed)} of a table of {len(before)}, and not the same people. "
            "Give a table of another size a file of its own.",
        )
    return listed


def _move(number: int, line: str, names: tuple[str, ...]) -> WrittenMove:
    name, done = _mover(line, names)
    if _words(done) in _PASSES:
        return WrittenMove(number, names.index(name), ())
    if "?" in done or not (cards := parse_cards(done)):
        raise BadInput(
            f"Write the cards that {name} played, or 'pass'. If nobody remembers, end the moves."
        )
    return WrittenMove(number, names.index(name), cards)


def _mover(line: str, names: tuple[str, ...]) -> tuple[str, str]:
    """Who moved, and the rest of the line. The colon may be missing."""
    typed, colon, rest = line.partition(":")
    if colon:
        if name := player_named(printable(typed), names):
            return name, rest
        raise unknown("player", typed.strip(), names)
    words = line.split(" ", MAX_NAME)
    for count in range(max(name.count(" ") for name in names) + 1, 0, -1):
        if name := player_named(" ".join(words[:count]), names):
            return name, " ".join(words[count:])
    raise BadInput(
        f"{line[:60]!r} cannot be read. A move is a name, a colon and the cards or 'pass', such "
        f"as '{names[0]}: 5S 5H'. A remark begins with #."
    )


def _words(text: str) -> str:
    return fold_accents(text).strip(" .,;!()-–—")


def _finish(draft: _Draft, deals: list[WrittenDeal]) -> None:
    if not draft.hands:
        return
    first_line = min(draft.hand_lines.values())
    if len(deals) == MAX_DEALS:
        raise BadLine(first_line, f"A file holds at most {MAX_DEALS} deals.")
    names = draft.names or _seats(draft, deals)
    hands = tuple(map(draft.hands.get, names))
    lines = tuple(draft.hand_lines.get(name, first_line) for name in names)
    deals.append(WrittenDeal(len(deals), names, hands, lines, tuple(draft.moves)))
