from tests.play.helpers import lowest, play_on, seated, timid
from tienlen_sim.play.advice.advice import advise
from tienlen_sim.play.advice.review import review
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.table import free_table
from tienlen_sim.rules import load_rules


def test_passing_up_the_winning_card_costs_the_deals_one_point(monkeypatch):
    session = play_on(seated(monkeypatch, ["2H", "3S 4C"], [lowest]), timid)
    (mistake,) = review(session)
    assert (str(mistake.pile), str(mistake.made), str(mistake.better)) == ("3♠", "pass", "2♥")
    assert mistake.cost.mean == 1


def test_the_best_moves_leave_nothing_to_review(monkeypatch):
    assert review(play_on(seated(monkeypatch, ["2H", "3S 4C"], [lowest]))) == []


def test_the_review_shows_three_decisions_with_the_costliest_first():
    table = free_table(load_rules(deals_per_game=2), ["greedy"], seed=2)
    costs = [mistake.cost.mean for mistake in review(play_on(Session(table), timid))]
    assert len(costs) == 3
    assert costs == sorted(costs, reverse=True)


def test_asking_for_a_hint_does_not_change_the_game():
    def hinted(view):
        if len(view.hand) == 13:
            advise(view, seed=1)
        return lowest(view)

    table = free_table(load_rules(deals_per_game=1), ["random", "planner"], seed=2)
    assert play_on(Session(table), hinted).moves == play_on(Session(table)).moves
