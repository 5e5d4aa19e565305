"""A browser is sent only what its seat may see, and can move only its own seat."""

import json
import re
import time

import pytest

from tests.play.web.conftest import SEED
from tests.play.web.visitors import seat_friends
from tienlen_sim.cards import card_code
from tienlen_sim.play.game import flow
from tienlen_sim.play.web.room import new_seed

CARD = re.compile(r"\b(?:10|[2-9JQKA])[SCDH]\b")


def known_to(session, seat):
    """By the engine's own record: its hand as dealt, the cards played, and those peeked at."""
    record, view = session.game.record(), session.view_of(seat)
    peeked = [card for other in range(view.players) for card in view.peeked(other)]
    swapped = [e["gave"] for e in record["events"] if e["type"] == "swap" and e["seat"] == seat]
    return {*record["hands"][seat], *swapped, *map(card_code, [*view.played, *peeked])}


def cheat_or_act(visitor):
    turn = visitor.game["turn"]
    if turn and turn["peek"]:
        assert visitor.move(f"peek {turn['peek'][-1]}") is None
    elif turn and turn["pocket"]:
        assert visitor.move(f"pocket {turn['pocket'][-1]}") is None
    else:
        visitor.act()


@pytest.mark.parametrize(
    ("preset", "level"), [("new-orleans", "cheater"), ("dem-la", "planner"), ("northern", "greedy")]
)
def test_all_that_a_seat_is_sent_in_a_whole_game_holds_no_hidden_card(server, preset, level):
    people, onlooker = [server.visitor(), server.visitor()], server.visitor()
    seat_friends(*people, preset=preset, level=level)
    onlooker.enter(people[0].room_id)
    session, read, cards_seen = server.session(people[0]), [0, 0], 0
    for step in range(5000):
        for seat, person in enumerate(people):
            person.catch_up()
            news, read[seat] = person.heard[read[seat] :], len(person.heard)
            text = "".join(news)
            if session.game.deal_over:  # then the cards that are paid for are laid down
                text = re.sub(r'"shown":\[.*?\]', "", text)
            cards = set(CARD.findall(text))
            assert cards <= known_to(session, seat)
            cards_seen += len(cards)
        if session.game.over:
            break
        cheat_or_act(people[step % 2])
    assert session.game.over
    assert cards_seen > 1000
    onlooker.catch_up()
    assert not CARD.findall("".join(onlooker.heard))
    everything = "".join(text for each in (*people, onlooker) for text in each.heard)
    assert session.seed == SEED
    assert str(SEED) not in everything
    for person in people:
        assert person.cookie.partition("=")[2] not in everything


def test_a_hint_names_only_the_players_own_cards(server):
    player = server.visitor().start()
    player.say("hint")
    assert set() < set(CARD.findall(json.dumps(player.hear("hint")))) <= set(player.game["hand"])


def test_an_uncaught_cheat_sends_the_others_nothing_at_all(server):
    people = [server.visitor(), server.visitor()]
    seat_friends(*people, preset="fayetteville", players=2, changes={"catch_chance": 0})
    cheat, other = sorted(people, key=lambda person: not person.game["turn"])
    before = len(other.heard)
    cheat.move(f"peek {other.room['you']}")
    assert cheat.game["seats"][other.room["you"]]["peeked"] == other.game["hand"]
    other.catch_up()
    assert [json.loads(text)["type"] for text in other.heard[before:]] == ["refused"]


def test_a_seed_is_too_long_to_be_found_from_ones_own_hand():
    assert max(new_seed() for _ in range(8)) > 2**45


def test_only_a_seats_owner_can_move_it(server):
    people, onlooker = [server.visitor(), server.visitor()], server.visitor()
    seat_friends(*people, players=2)
    mover, other = sorted(people, key=lambda person: not person.game["turn"])
    request = {"mark": mover.room["mark"], "move": mover.game["hand"][0], "seat": mover.room["you"]}
    assert other.do("move", **request) == "not_your_turn"
    assert onlooker.enter(mover.room_id).do("move", **request) == "no_seat"
    assert onlooker.do("check", cards="3S") == "no_seat"
    assert server.session(mover).written_deals() == [""]
    assert mover.do("move", **request) is None


def test_a_move_sent_twice_is_made_once(server):
    player = server.visitor().start()
    while player.game["turn"]["leading"]:
        player.act()
    request = {"mark": player.room["mark"], "move": "pass"}
    assert player.do("move", **request) is None
    assert not player.game["turn"]["leading"]  # so a second pass would be legal
    after_one = server.session(player).written_deals()
    assert player.do("move", **request) == "not_your_turn"
    assert server.session(player).written_deals() == after_one


@pytest.mark.parametrize("answer", [None, "pass"])
def test_the_frames_that_a_seat_receives_are_the_same_whether_a_friend_holds_a_bomb(
    server, deal, monkeypatch, answer
):
    monkeypatch.setattr(flow, "CHOP_SECONDS", 1000)  # the test ends the window itself
    frames = []
    for fourth in ("QH", "KH"):
        deal("3S 4C 2H 9D", f"QS QC QD {fourth}", "5S 6C")
        you, friend, third = people = [server.visitor() for _ in range(3)]
        seat_friends(*people, players=3)
        you.catch_up()
        first = len(you.heard)
        for person, move in [(you, "3S"), (friend, "pass"), (third, "5S"), (you, "2H")]:
            person.catch_up()
            assert person.move(move) is None
        assert bool(friend.catch_up()["game"]["turn"]) == (fourth == "QH")
        server.site.live_rooms.live[you.room_id].room.flow.idle.add(1)
        third.do("wake")
        if friend.game["turn"]:  # her page chooses the bomb by itself, and asks what it makes
            friend.do("check", cards=" ".join(friend.game["turn"]["chop"]))
        if answer and friend.game["turn"]:
            assert friend.move(answer) is None
        assert third.catch_up()["game"]["turn"] is None
        server.site.live_rooms.live[you.room_id].room.flow.turn_began = time.monotonic() - 1000
        third.do("wake")
        assert third.move("pass") is None
        you.catch_up()
        rooms = [json.loads(text) for text in you.heard[first:] if '"room"' in text]
        assert all(900 < room["seconds_left"] <= 1000 for room in rooms[3:5])
        frames.append([room | {"seconds_left": None} for room in rooms])
    assert frames[0] == frames[1]
    assert [room["game"]["chop_window"] for room in frames[0]] == [0, 0, 0, 1, 1, 0, 0]
