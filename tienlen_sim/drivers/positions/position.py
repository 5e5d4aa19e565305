"""Setting the engine up in the middle of a deal, from what one seat knows."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from tienlen_sim.cards import TWO, format_cards
from tienlen_sim.drivers.positions.refusals import refusal
from tienlen_sim.engine.cardset import NO_CARDS, Cards, cards_of
from tienlen_sim.engine.dealing import clear_deal, start_game
from tienlen_sim.engine.legality import combination
from tienlen_sim.engine.move import play_of
from tienlen_sim.engine.state import State
from tienlen_sim.engine.turns import put_on_pile
from tienlen_sim.errors import BadInput
from tienlen_sim.kit.scene import new_scene
from tienlen_sim.kit.view import View
from tienlen_sim.rules import Rules
from tienlen_sim.rules.shapes import MAX_HAND


def lone_view(rules: Rules, players: int, hand: Sequence[int], seed: int = 0) -> View:
    """Seat 0 to lead with this hand, and no other cards anywhere."""
    if len(hand) > MAX_HAND:
        raise BadInput(f"A hand holds at most {MAX_HAND} cards, not {len(hand)}.")
    scene = new_scene(rules, players)
    state = scene.state
    start_game(state, seed, 0, 0)
    clear_deal(state)
    state.turn, state.lowest_dealt = 0, -1
    state.seats[0].hand = cards_of(hand)
    return View(scene, state, 0)


def face_pile(view: View, pile: Sequence[int], owner: int, chopped: bool) -> None:
    """Put a play on the pile of a lone view. `chopped` says that it was itself a chop."""
    state, cards = view._state, cards_of(pile)
    leader = lone_view(replace(view.rules, finish_on_twos="allowed"), view.players, pile)
    width, ranks = combination(state.rules, cards)
    is_bomb = bool(width) and view.is_bomb(play_of(cards))
    if chopped and width and not is_bomb:
        raise BadInput(f"The pile {format_cards(pile)} is no bomb, so it cannot have been a chop.")
    if not (chopped and is_bomb) and (why := refusal(leader, play_of(cards))):
        raise BadInput(f"The pile {format_cards(pile)} cannot have been played. {why}")
    put_on_pile(state, owner, cards, width, ranks, chopped)
    if chopped:
        state.chopped_seat = (owner - 1) % view.players


def position(
    rules: Rules,
    hand: Sequence[int],
    cards_left: Sequence[int],
    *,
    pile: Sequence[int] = (),
    owner: int | None = None,
    seen: Sequence[int] = (),
    passed: Collection[int] = (),
    chopped: bool = False,
    opening: bool = False,
    seed: int = 0,
) -> View:
    """The view of seat 0, which is to move.

    `cards_left` is for seats 1, 2 and so on; those without cards went out in that order. `seen`
    are the cards played before the pile. The pile's owner defaults to the nearest seat before
    seat 0 that has not passed. `opening` says that seat 0 opens because of its lowest card.
    """
    players = len(cards_left) + 1
    seated = rules.for_table(players)
    seated.check_copies([*hand, *pile, *seen])
    sizes = [len(hand), *cards_left]
    if not 0 < len(hand) <= seated.hand_size:
        raise BadInput(f"Your hand must hold 1 to {seated.hand_size} cards, not {len(hand)}.")
    for seat, size in enumerate(sizes):
        if not 0 <= size <= seated.hand_size:
            raise BadInput(
                f"Seat {seat} cannot hold {size} cards: each is dealt {seated.hand_size}."
            )
    gone = players * seated.hand_size - sum(sizes)
    if gone < len(pile) + len(seen):
        raise BadInput(
            f"The counts do not add up: the hands hold {sum(sizes)} of the "
            f"{players * seated.hand_size} cards dealt, but {len(pile) + len(seen)} were played."
        )
    if not any(cards_left) or (rules.deal_ends == "first_out" and not all(cards_left)):
        raise BadInput("With those cards left, the deal is already over.")
    if rules.finish_on_twos == "forbidden" and not pile and [card // 4 for card in hand] == [TWO]:
        raise BadInput("You are stuck: under these rules a leader with only one 2 is out.")
    if opening and gone:
        raise BadInput("No card can have been played before the opening.")

    view = lone_view(rules, players, hand, seed)
    state = view._state
    state.played = cards_of([*pile, *seen])
    _seat_opponents(state, view.unseen, sizes)
    if opening:
        state.lowest_dealt = min(hand)
        state.must_include = rules.opening_includes_lowest << min(hand)
    if pile:
        _join_pile(view, pile, owner, passed, chopped)
    elif passed or chopped:
        raise BadInput("Without a pile, nobody has passed or chopped.")
    return view


def _seat_opponents(state: State, unseen: Cards, sizes: list[int]) -> None:
    """Give each opponent its number of cards. Which ones does not matter: no view shows them."""
    pool = list(unseen)
    for index, size in enumerate(sizes):
        seat = state.seats[index]
        if index:
            seat.hand = cards_of(pool.pop() for _ in range(size)) if size else NO_CARDS
        seat.dealt = cards_of(range(state.rules.cards_each))  # only their number matters
        if not size:
            seat.place = state.best_free_place
            seat.points = state.rules.place_points[seat.place - 1]
            state.winner = index if seat.place == 1 else state.winner
            state.best_free_place += 1
            state.still_in ^= 1 << index


def _join_pile(
    view: View, pile: Sequence[int], owner: int | None, passed: Collection[int], chopped: bool
) -> None:
    state, seats = view._state, range(view.players)
    if not all(seat in seats for seat in passed) or owner not in (None, *seats[1:]):
        raise BadInput(f"Your seat is 0, and the others are 1 to {view.players - 1}, clockwise.")
    able = [seat for seat in seats[1:] if owner in (None, seat) and (chopped or seat not in passed)]
    if not able:
        raise BadInput("The seat that played the pile cannot have passed on it.")
    able = [seat for seat in able if view.cards_left(seat) + len(pile) <= state.rules.cards_each]
    if not able:
        raise BadInput("The pile's owner must have played that many cards, but holds too many.")
    owner = owner or able[-1]
    face_pile(view, pile, owner, chopped)
    # The seats between the owner and seat 0 have had their turn.
    skipped = sum(1 << seat for seat in seats[owner + 1 :]) & state.still_in
    earlier = sum(1 << seat for seat in set(passed)) if view.rules.pass_locks_out else 0
    state.passed = skipped | earlier
    state.waiting = state.still_in & (1 << owner) - 1
