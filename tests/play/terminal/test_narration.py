from tests.play.helpers import events_of_every_kind, lowest, play_on, seated, story, timid
from tienlen_sim.play.terminal.narration import describe


def test_every_kind_of_event_has_words():
    events = [event for event in events_of_every_kind() if event["type"] != "cleared"]
    assert {"bill", "failed_to_block", "instant_win"} <= {each["type"] for each in events}
    assert [event for event in events if "_" in describe(event, "ABCD")] == []


def test_a_bill_shows_its_parts_and_factors_in_place_of_its_payments(monkeypatch):
    session = play_on(seated(monkeypatch, ["3S", "4S 5C 2H"], [timid], "dem-la"))
    assert story(session)[2:] == [
        "North is frozen",
        "North owes 138: (3 for cards left + 20 for rotten cards), ×2 for being frozen, "
        "×3 for the win on the 3♠",
    ]
    assert session.points == [(138, -138)]


def test_a_seat_that_could_have_blocked_is_told_that_it_pays_for_all(monkeypatch):
    hands = ["3S 4C KH", "9S", "5S 6C"]
    session = play_on(seated(monkeypatch, hands, [lowest, lowest], "dem-la"))
    assert story(session)[-3:] == [
        "You could have blocked, and pay every bill",
        "You owe 2 for cards left",
        "East leaves you to pay 4: 2 for cards left, ×2 for being frozen",
    ]
    assert session.points == [(-6, 6, 0)]


def test_a_stuck_seat_is_named(monkeypatch):
    session = seated(monkeypatch, ["3S 2H", "4S 5S"], [timid], finish_on_twos="forbidden")
    assert "You are stuck with a 2" in story(play_on(session))


def test_a_bill_over_the_cap_says_what_was_taken_off(monkeypatch):
    session = play_on(seated(monkeypatch, ["3S", "4S 5C 2H"], [timid], "dem-la", bill_cap=100))
    assert story(session)[-1].endswith("×3 for the win on the 3♠, less 38 over the cap")
    assert "North owes 100: " in story(session)[-1]
