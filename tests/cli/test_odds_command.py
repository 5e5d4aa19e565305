def test_the_json_holds_one_exact_probability_for_each_event(tienlen):
    events = tienlen("odds", "--rules", "southern", "--json").json()
    assert events["dragon"] == {"probability": 369_098_752 / 635_013_559_600, "exact": True}
    assert all(list(each) == ["probability", "exact"] for each in events.values())


def test_the_screen_gives_the_odds_and_leaves_out_what_cannot_happen(tienlen):
    screen = tienlen("odds").out
    assert "1 time in 1,720.4" in screen
    assert "5 of a kind" not in screen
    assert "5 of a kind" in tienlen("odds", "--set", "decks=2").out


def test_table_odds_say_which_were_simulated_and_repeat_with_the_seed(tienlen):
    command = ("odds", "--table", "--deals", "1k", "--seed", 7)
    screen = tienlen(*command).out
    assert "Simulated over 1,000 deals with seed 7" in screen
    assert "makes another likelier" in screen
    assert tienlen(*command).out == screen
