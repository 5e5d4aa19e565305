import re
import unicodedata
from pathlib import Path

import pytest

from tienlen_sim.cards import parse_cards
from tienlen_sim.deals.reading import deals_in, read_deals
from tienlen_sim.deals.reenacting import Reenactment
from tienlen_sim.errors import BadInput
from tienlen_sim.rules import load_rules

STORED = Path(__file__).parents[1] / "stored" / "deals_1"
FRIDAY = (STORED / "friday.txt").read_text(encoding="utf-8")
SMALL = "set: hand_size=2\nAn: 3S 5S\nBình: 7S JS\nChi: 4S 9S\nDũng: 8D QS\nmoves\n"


def last_piles(file):
    table = Reenactment(file.rules, file.players)
    table.play(file.deals[-1])
    piles = table.record()["piles"]
    return [[(turn["seat"], " ".join(turn["play"])) for turn in pile] for pile in piles]


def test_the_stored_deal_from_memory_gets_back_the_pass_that_was_left_out():
    file = read_deals(STORED / "friday.txt")
    (deal,) = file.deals
    assert (file.rules, deal.names) == (load_rules("southern"), ("An", "Bình", "Chi", "Dũng"))
    assert deal.hands == (parse_cards("3S 4H 5C 5D 6S 7H 9C 10D JS QS KH 2D 2H"), None, None, None)
    assert last_piles(file) == [
        [(0, "3S 4H 5C"), (1, ""), (2, "8S 9H 10C"), (3, ""), (0, "10D JS QS")]
    ]


@pytest.mark.parametrize(
    "saved",
    [
        FRIDAY.replace("\n", "\r\n").encode("utf-8-sig"),
        FRIDAY.replace("\n", "\r\n").encode("utf-16"),
        FRIDAY.replace("\n", "\r").encode(),
        unicodedata.normalize("NFD", FRIDAY).encode(),
        FRIDAY.replace(" ", "\N{NO-BREAK SPACE}\t").replace(":", " \N{FULLWIDTH COLON}").encode(),
        FRIDAY.replace("moves", "MOVES:").replace("rules: southern", "Rules: Southern").encode(),
        FRIDAY.replace("Bình: pass", "2.BINH - bỏ lượt.").encode(),
        FRIDAY.replace("Bình: pass", "2. bình: Bỏ  # too slow").encode(),
        FRIDAY.replace("8S 9H 10C", "8♠, 9♥️, 10♣").encode(),
        FRIDAY.replace("10D JS QS\n", "mười rô, bồi bích, đầm bích\n").encode(),
        FRIDAY.replace("Chi: ?", "Chi: ???").replace("southern", "miền Nam").encode(),
    ],
    ids=range(11),
)
def test_a_file_as_people_type_and_save_it_reads_like_a_clean_one(tmp_path, saved):
    (tmp_path / "deal.txt").write_bytes(saved)
    assert read_deals(tmp_path / "deal.txt") == deals_in(FRIDAY)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (FRIDAY.replace("8S 9H", "8S 9C"), "Line 11: Chi cannot play 9♣: it is already in An's"),
        (FRIDAY.replace("KH 2D", "KH KH"), "Line 3: An cannot hold K♥: it is already in An's"),
        (FRIDAY.replace(" KH", ""), "Line 3: Each player is dealt 13 cards, but An has 12."),
        (FRIDAY.replace("KH", "?"), "Line 3: Write the whole of An's hand"),
        (FRIDAY.replace("KH", "KX"), "Line 3: 'KX' is not a card."),
        (FRIDAY + "An: AS", "Line 13: An was not dealt A♠."),
        (FRIDAY + "An: JS", "Line 13: An has already played J♠, at line 12."),
        (FRIDAY + "Chi: 8S", "Line 13: Chi cannot play 8♠: it is already played by Chi"),
        (FRIDAY + "Chi: AS", "Line 13: Chi cannot play A♠ on An's 10♦ J♠ Q♠. A single does not"),
        (FRIDAY + "Bình: QH KS AS", "Bình passed at line 10. A seat that has passed may only"),
        (FRIDAY + "Dũng: QH KS AS", "Dũng was skipped at line 12, which counts as a pass."),
        (FRIDAY + "Chi: pass\nChi: AS", "Line 14: Chi cannot play A♠: An leads."),
        (FRIDAY + "Chi: pass\nAn: pass", "Line 14: An has nothing to pass on: An must lead."),
        (FRIDAY + "An: pass", "Line 13: An cannot pass on An's own 10♦ J♠ Q♠."),
        (FRIDAY + "An: 5D 7H", "Line 13: An cannot play 5♦ 7♥. These cards make no combination"),
        (FRIDAY + "Chii: pass", "Line 13: Unknown player 'Chii'. Choices: An, Bình, Chi, Dũng."),
        (FRIDAY + "Chi: ?", "Line 13: Write the cards that Chi played"),
        (FRIDAY.replace("moves\n", ""), "Line 8: An already has a hand, at line 3."),
        (FRIDAY.replace("# Friday", "Friday"), "Line 1: 'Friday' cannot be read."),
        (FRIDAY.replace("southern", "house.toml"), "Line 2: Unknown preset 'house.toml'."),
        (FRIDAY.replace("6S 7H", "2S 2C"), "An's hand is an instant win (four twos)"),
        (FRIDAY + "deal\nrules: northern", "Line 14: A file has one set of rules."),
        (FRIDAY + "deal\nAn: ?\nEm: ?", "Line 14: This deal lists 2 of a table of 4"),
        (SMALL + "An: 3S\nAn: 5S\nAn: pass", "Line 9: An cannot move, being already out"),
        (SMALL + "Chi: pass", "Line 7: Chi has nothing to pass on"),
        ("An: ?\nmoves\nAn: 3S", "Line 1: List every player"),
        ("Hands:\n" + FRIDAY, "Line 1: Write the cards of Hands, or a ?"),
        ("Date: 6 March\n" + FRIDAY, "If this line is not a hand, begin it with #."),
        ("set: frozen=false, shots=true", "Line 1: Give each setting a 'set:' line of its own."),
        ("# nothing\n", "It holds no deal."),
        ("An: ?\nChi: ?\ndeal\n" * 101, "Line 301: A file holds at most 100 deals."),
    ],
    ids=range(31),
)
def test_an_impossible_deal_is_refused_with_its_line_and_the_reason(text, reason):
    with pytest.raises(BadInput, match=re.escape(reason)):
        deals_in(text)


def test_a_file_over_the_limit_is_refused(tmp_path):
    (tmp_path / "long.txt").write_text(FRIDAY + "#" * 10**6, encoding="utf-8")
    with pytest.raises(BadInput, match=r"long\.txt: It is over 1 MB"):
        read_deals(tmp_path / "long.txt")


def test_a_play_after_someone_went_out_is_a_lead_only_if_later_moves_need_it():
    start = SMALL + "An: 3S\nChi: 4S\nAn: 5S\n"  # Bình and Dũng have passed, and An is out
    assert len(last_piles(deals_in(start + "Chi: 9S"))) == 1
    start = SMALL + "An: 3S\nAn: 5S\nBình: 7S\n"
    assert len(last_piles(deals_in(start + "Chi: 9S"))) == 2
    start = "set: hand_size=3\nAn: 3S 5S 10S\nBình: 7S JS AS\nChi: ?\nmoves\n"
    start += "An: 3S\nAn: 5S\nBình: 7S\nAn: 10S\n"  # Chi is locked out of this pile
    assert last_piles(deals_in(start + "Bình: JS\nChi: KS"))[2] == [(1, "JS"), (2, "KS")]


def test_a_pass_written_again_for_a_seat_that_is_locked_out_changes_nothing():
    again = FRIDAY + "Bình: pass\nChi: pass\nDũng: pass\nAn: 5D"
    assert last_piles(deals_in(again)) == last_piles(deals_in(FRIDAY + "An: 5D"))


@pytest.mark.parametrize(("first", "winner"), [("An: 3S", None), ("An: 5D", 0), ("Chi: 3C", 2)])
def test_whoever_opens_without_the_lowest_card_is_the_last_winner(first, winner):
    text = FRIDAY.partition("moves")[0] + f"moves\n{first}"
    assert deals_in(text).deals[0].last_winner == winner


def test_a_later_deal_keeps_the_seats_and_its_opener_is_the_winner_of_the_one_before():
    later = "deal\nChi: 3S 4S\nDung: ?\nAn: KS AS\nbình: ?\ndeal 3\nChi: 5S 6S"
    _, second, third = deals_in(SMALL + "An: 3S\nAn: 5S\n" + later).deals
    assert second.names == third.names == ("An", "Bình", "Chi", "Dũng")
    assert second.hands == (parse_cards("KS AS"), None, parse_cards("3S 4S"), None)
    assert (second.last_winner, third.hands) == (0, (None, None, parse_cards("5S 6S"), None))


def test_given_rules_replace_the_files_and_given_settings_change_either(tmp_path):
    (path := tmp_path / "deal.txt").write_text("set: frozen=false\n" + FRIDAY, encoding="utf-8")
    assert read_deals(path).rules == load_rules("southern", frozen=False)
    assert read_deals(path, "dem-la").rules == load_rules("dem-la")
    assert read_deals(path, settings={"frozen": True}).rules == load_rules("southern")
