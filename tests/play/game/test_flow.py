"""The flow of a game, without a screen."""

import random

import pytest

from tests.play.helpers import FakeClock, lowest, play_on, seated
from tienlen_sim import PASS
from tienlen_sim.errors import BadInput
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.play.game.flow import Flow
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.snapshot import snapshot_of
from tienlen_sim.play.game.table import Table, free_table
from tienlen_sim.rules import load_rules

HANDS = ["3S 6H 9S", "4S 8C JH", "5S 10D KD"]


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def flow(monkeypatch, clock):
    """People in seats 0 and 1 with 42 s a turn, and a computer that takes 2 s in seat 2."""
    return Flow(seated(monkeypatch, HANDS, [None, lowest], "fayetteville"), pace=2, clock=clock)


def wait(flow, seconds):
    flow.clock.now += seconds
    flow.tick()
    return flow.session.written_deals()[0]


def play(flow, seat, cards):
    flow.make(seat, flow.session.view_of(seat).move(cards))


def test_each_person_gets_a_whole_turn_on_the_clock(flow):
    assert wait(flow, 40) == ""
    play(flow, 0, "3S")
    assert (wait(flow, 41), flow.seconds_left) == ("3S", 1)
    assert wait(flow, 1) == "3S, pass"
    assert flow.knocked == {1: PASS}


def test_a_computer_moves_after_its_pause_and_shows_no_clock(flow):
    play(flow, 0, "3S")
    play(flow, 1, "4S")
    assert (flow.due_in, flow.seconds_left) == (2, None)
    assert wait(flow, 1) == "3S, 4S"
    assert wait(flow, 1) == "3S, 4S, 5S"


def test_a_late_tick_knocks_only_the_person_whose_time_ran_out(flow):
    assert wait(flow, 1000) == "3S"
    assert flow.seconds_left == 42


@pytest.mark.parametrize("seat", [1, 2])
def test_nobody_moves_or_gets_a_hint_out_of_turn(flow, seat):
    with pytest.raises(BadInput, match="not your turn"):
        flow.make(seat, PASS)
    with pytest.raises(BadInput, match="not your turn"):
        flow.hint(seat, lambda view, seed: None)
    assert not flow.session.hinted


def test_a_hint_is_for_the_askers_hand_and_leaves_the_clock_running(flow):
    play(flow, 0, "3S")
    wait(flow, 10)
    assert flow.hint(1, lambda view, seed: str(view.hand)) == "4♠ 8♣ J♥"
    assert (flow.session.hinted, flow.seconds_left) == (True, 32)


def test_each_person_sees_only_their_own_hand_and_their_own_uncaught_cheat(monkeypatch):
    flow = Flow(seated(monkeypatch, HANDS, [None, lowest], "fayetteville", catch_chance=0))
    before = snapshot_of(flow.session, 1)
    flow.make(0, flow.session.view_of(0).peek(2))
    assert snapshot_of(flow.session, 1) == before
    assert before.hand == tuple(flow.session.game.hand(1))
    assert snapshot_of(flow.session, 0).seats[2].peeked == tuple(flow.session.game.hand(2))


def test_a_person_who_is_offered_a_chop_is_not_named_to_the_others(monkeypatch):
    flow = Flow(seated(monkeypatch, ["3S 2H 4C", "5S 5C 5D 5H", "6S 8C"], [None, None]))
    play(flow, 0, "3S")
    flow.make(1, PASS)
    play(flow, 2, "6S")
    play(flow, 0, "2H")
    shown = [snapshot_of(flow.session, viewer).seats[1].to_move for viewer in range(3)]
    assert shown == [False, True, False]


def test_two_tables_in_one_process_each_play_the_game_that_they_would_alone(clock):
    tables = [free_table(load_rules(deals_per_game=1), ["random"], seed=seed) for seed in (1, 2)]
    flows = [Flow(Session(table), pace, clock) for pace, table in enumerate(tables, 1)]
    while not all(flow.session.game.over for flow in flows):
        clock.now += 1
        for flow in flows:
            flow.tick()
            if flow.session.person_to_move:
                flow.make(0, lowest(flow.session.view_of(0)))
    assert [flow.session.moves for flow in flows] == [play_on(Session(t)).moves for t in tables]


def two_is_played(monkeypatch, clock, second, third="6S 8C", others=(None, None), **settings):
    """Seat 1 has passed when seat 0 plays a 2."""
    flow = Flow(seated(monkeypatch, ["3S 2H 4C", second, third], others, **settings), clock=clock)
    play(flow, 0, "3S")
    flow.make(1, PASS)
    play(flow, 2, "6S")
    play(flow, 0, "2H")
    return flow


@pytest.mark.parametrize("second", ["5S 5C 5D 5H", "5S 5C 5D 7H"])
def test_the_table_waits_four_seconds_for_a_person_who_might_chop(monkeypatch, clock, second):
    flow = two_is_played(monkeypatch, clock, second)
    if flow.may_move(1):
        flow.make(1, PASS)
    wait(flow, 3)
    assert (flow.due_in, flow.may_move(2)) == (1, False)
    wait(flow, 1)
    assert (flow.due_in, flow.may_move(2)) == (120, True)


@pytest.mark.parametrize(
    ("second", "settings"),
    [("5S 5C 5D", {}), ("5S 5C 5D 5H", {"chop_after_pass": "four_pairs"})],
)
def test_nobody_waits_for_a_seat_that_plainly_cannot_chop(monkeypatch, clock, second, settings):
    assert two_is_played(monkeypatch, clock, second, **settings).may_move(2)


def test_a_chop_ends_the_wait_and_only_a_chop_is_taken(monkeypatch, clock):
    flow = two_is_played(monkeypatch, clock, "5S 5C 5D 5H 9S")
    with pytest.raises(BadInput):
        play(flow, 1, "9S")
    play(flow, 1, "5S 5C 5D 5H")
    assert wait(flow, 0) == "3S, pass, 6S, 2H, 5S 5C 5D 5H"


@pytest.mark.parametrize("seed", range(3))
def test_nobody_is_ever_offered_a_chop_outside_a_window_and_windows_change_no_game(clock, seed):
    rules = load_rules(chops={"2": ["pair"], "pair": ["triple"]}, shots=True, blunder_chance=0.1)
    flow = Flow(Session(Table(rules, (None, None, load_entrant("random"), None), seed)), 0, clock)
    session, chance, chops = flow.session, random.Random(seed), 0
    while not session.game.over or flow.window:
        if flow.deal_over:
            flow.next_deal()
        for seat in filter(flow.may_move, session.table.people):
            view = flow.shown_to(seat).view_of(seat)
            assert flow.window or not view.has_passed(seat)
            move = chance.choice([view.cheapest(), view.cheapest() if view.leading else PASS])
            chops += bool(flow.window and move)
            flow.make(seat, move)
        wait(flow, 4 * bool(flow.window))
    assert chops
    assert Session(session.table, session.written_deals()).points == session.points


def test_a_paused_clock_goes_on_from_where_it_stood(monkeypatch, clock):
    flow = Flow(seated(monkeypatch, HANDS, [lowest, lowest], "fayetteville"), clock=clock)
    wait(flow, 40)
    flow.pause(True)
    assert wait(flow, 1000) == ""
    flow.pause(False)
    assert flow.seconds_left == 2


@pytest.mark.parametrize(("other", "made"), [(None, "3S"), (lowest, "")])
def test_without_a_clock_a_turn_ends_after_120_seconds_only_if_another_person_waits(
    monkeypatch, clock, other, made
):
    flow = Flow(seated(monkeypatch, HANDS, [other, lowest]), clock=clock)
    assert (wait(flow, 119), wait(flow, 1)) == ("", made)


def test_a_hints_view_stays_as_it_was_while_the_game_goes_on(flow):
    view = flow.hint(0, lambda view, seed: view)
    play(flow, 0, "3S")
    assert (str(view.hand), view.leading) == ("3♠ 6♥ 9♠", True)
