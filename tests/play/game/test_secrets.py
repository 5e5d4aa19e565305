"""Nothing that the player sees depends on what is hidden from them."""

from dataclasses import replace

import pytest

from tests.play.helpers import lowest, play_on, seated, story, timid
from tienlen_sim.cards import card_code
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.snapshot import snapshot_of
from tienlen_sim.play.game.table import free_table
from tienlen_sim.rules import PRESETS, load_rules

DRAGON = "3S 4H 5C 6C 7C 8S 9S 10D JD QH KC AD 2D"


def snapshots(session, steps, choose=lowest):
    """One for each step that the screen would show, without the strategies' names."""
    seen = []
    for _ in range(steps):
        snapshot = snapshot_of(session, 0)
        seen.append(
            replace(snapshot, seats=[replace(seat, strategy="") for seat in snapshot.seats])
        )
        play_on(session, choose, steps=1)
    return seen


def test_a_declined_chop_shows_neither_on_the_screen_nor_in_its_pace():
    seen, moves = [], []
    for west in ("5S 5C 5D 5H", "5S 5C 5D 7H"):
        with pytest.MonkeyPatch.context() as patch:
            session = seated(patch, ["3S 2H 4C", west, "6S 8C 9D"], [timid, lowest])
            seen.append(snapshots(session, 6))
            moves.append(session.written_deals()[0])
    assert moves == ["3S, pass, 6S, 2H, pass, pass, 4C", "3S, pass, 6S, 2H, pass, 4C"]
    assert seen[0] == seen[1]


def test_an_opponent_that_has_passed_may_still_chop(monkeypatch):
    def chopper(view):
        return view.cheapest() if view.has_passed(view.seat) else timid(view)

    hands = ["3S 2H 4C", "5S 5C 5D 5H 7S", "6S 8C 9D"]
    session = play_on(seated(monkeypatch, hands, [chopper, lowest]), steps=5)
    assert story(session)[-1] == "West chops! 5♠ 5♣ 5♦ 5♥"


def test_an_uncaught_peek_shows_neither_on_the_screen_nor_in_its_pace():
    def peeker(view):
        return view.peek(0) if view.is_legal(view.peek(0)) else view.cheapest()

    seen = []
    for opponent in (peeker, lowest):
        with pytest.MonkeyPatch.context() as patch:
            session = seated(patch, ["3S 9H", "5S 7C"], [opponent], "new-orleans", catch_chance=0)
            seen.append(snapshots(session, 4))
            assert ("peek" in session.written_deals()[0]) == (opponent is peeker)
    assert seen[0] == seen[1]


def crook(view):
    highest = view.hand.highest
    cheats = (view.pocket(highest), view.sneak(view.cheapest(), highest), view.cheapest())
    return next(move for move in cheats if view.is_legal(move))


@pytest.mark.parametrize("caught", [False, True])
def test_an_opponents_cheat_is_told_only_if_caught_and_its_card_never(monkeypatch, caught):
    hands = ["3S 9H", "5S 7C KD AH"]
    session = seated(monkeypatch, hands, [crook], "fayetteville", catch_chance=int(caught))
    news = ["North is caught pocketing a card!", "North is caught sneaking a card!"] * caught
    assert story(play_on(session, steps=2)) == ["You 3♠", *news, "North 5♠"]
    assert "pocket AH, 5S sneak" in session.written_deals()[0]


def test_an_opponents_swap_for_its_pocketed_card_is_not_told(monkeypatch):
    hands = ["3S 9H", "5S 7C KD AH"]
    session = seated(monkeypatch, hands, [crook], "fayetteville", catch_chance=0, deals_per_game=2)
    play_on(session, steps=3)
    hands[1] = "5S 7C KD QH"
    session.next_deal()
    assert [event["type"] for event in session.game.record()["events"]] == ["swap"]
    assert story(session) == []


def test_the_players_own_dragon_is_announced_at_once(monkeypatch):
    assert "You were dealt a DRAGON" in story(seated(monkeypatch, [DRAGON, "4S"], [lowest]))[0]


@pytest.mark.parametrize(("opponent", "steps"), [("greedy", 1), (lowest, 2)])
def test_an_opponents_dragon_is_announced_once_played_or_the_deal_ends(
    monkeypatch, opponent, steps
):
    session = seated(monkeypatch, ["4S", DRAGON], [opponent], "fayetteville")
    for _ in range(steps):
        assert "DRAGON" not in str(story(session))
        play_on(session, steps=1)
    assert "North was dealt a DRAGON" in story(session)[-1]


def test_an_instant_win_and_its_payment_are_told(monkeypatch):
    session = seated(monkeypatch, ["4S", DRAGON], [lowest], "southern")
    assert story(session)[1:] == [
        "North wins at once: dragon",
        "You pay North 4 for the instant win",
    ]
    assert session.points == [(-5, 5)]


@pytest.mark.parametrize("preset", PRESETS)
def test_no_card_of_another_hand_is_ever_in_sight(preset):
    rules = load_rules(preset, blunder_chance=0.1, deals_per_game=3)
    session = Session(free_table(rules, ["cheater", "random", "greedy"], seed=7))
    while not session.game.over:
        snapshot = snapshot_of(play_on(session, steps=1), 0)
        hidden = {card for seat in (1, 2, 3) for card in session.game.hand(seat)}
        assert not [card for card in hidden if repr(card) in repr(snapshot)]
        assert not [card for card in hidden if repr(card_code(card)) in repr(snapshot)]
    assert [seat.score for seat in snapshot.seats] == pytest.approx(
        [sum(deals) for deals in zip(*session.points, strict=True)]
    )


def test_courtesy_shots_take_one_line(monkeypatch):
    hands, chances = ["3S 9H", "4S", "5S", "6S"], {"catch_chance": 1, "courtesy_chance": 1}
    session = seated(monkeypatch, hands, [lowest] * 3, "new-orleans", **chances)
    session.make(0, session.view_of(0).peek(1))
    assert story(session) == [
        "You are caught peeking!",
        "You drink for cheating",
        "West and 2 more drink along",
    ]
