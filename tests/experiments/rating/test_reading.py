"""A sheet as people keep it reads like a clean one, or the message names the cell."""

import datetime
import re
import unicodedata

import numpy as np
import polars as pl
import pytest
import xlsxwriter

import tienlen_sim as tl
from tienlen_sim.experiments.rating import rows, scores

WIDE = """date,An,Bình,Chi
2026-03-06,8,-2.5,-5.5
2026-03-06,-3,3,
2026-03-13,28,-14,-14
2026-03-13,0,-1,1
"""
LONG = """date,game,player,points
2026-03-06,1,An,8
2026-03-06,1,Bình,-2.5
2026-03-06,1,Chi,-5.5
2026-03-06,2,An,-3
2026-03-06,2,Bình,3
2026-03-13,1,An,28
2026-03-13,1,Bình,-14
2026-03-13,1,Chi,-14
2026-03-13,2,An,0
2026-03-13,2,Bình,-1
2026-03-13,2,Chi,1
"""
BY_SEAT = """date,Player 1,Score 1,Player 2,Score 2,Player 3,Score 3
2026-03-06,An,8,Bình,-2.5,Chi,-5.5
2026-03-06,Bình,3,An,-3,,
2026-03-13,Chi,-14,An,28,Bình,-14
2026-03-13,An,0,Bình,-1,Chi,1
"""


def with_column(name, *cells):
    lines = zip((name, *cells), WIDE.splitlines(), strict=True)
    return "".join(f"{cell},{line}\n" for cell, line in lines)


SAME = {
    "long": LONG,
    "by seat": BY_SEAT,
    "semicolons and decimal commas": WIDE.replace(",", ";").replace(".", ","),
    "tabs": LONG.replace(",", "\t"),
    "a title": f"Friday club, since 2019\n\n{WIDE}",
    "empty rows": WIDE.replace("\n", "\n,,,\n\n"),
    "totals": f"{WIDE}Total,33,-14.5,-18.5\nAverage,8.25,-3.6,-6.2\n",
    "totals without a label": f"{WIDE},33,-14.5,-18.5\n",
    "totals by player": f"{LONG}Tổng cộng,,An,33\n,,Bình,-14.5\n,,Chi,-18.5\n",
    "totals that are not called so": f"{WIDE}Kết quả,33,-14.5,-18.5\nHạng,1,2,3\n",
    "totals on top": WIDE.replace("Chi\n", "Chi\n,33,-14.5,-18.5\n"),
    "an evening's totals": WIDE.replace("3,\n", "3,\nTC,5,0.5,-5.5\n") + "TC,28,-15,-13\n",
    "a remark on totals": with_column("notes", "", "total chaos", "", "").replace(
        "2026-03-06,-3", ",-3"
    ),
    "dates on lines of their own": "An,Bình,Chi\nNgày 06/03/2026\n8,-2.5,-5.5\n-3,3,\n"
    "13/03/2026\n28,-14,-14\n0,-1,1\n",
    "dates in words": re.sub(r"2026-03-(..)", r"Fri \1 Mar", WIDE.replace("date", "Friday")),
    "a total of all": f"{LONG},,,0\n",
    "a footer": f"{WIDE}Kept by Chi\n",
    "a footer with a year": f"{WIDE}Exported in 2026\n",
    "the header again": WIDE.replace("2026-03-13,28", "date,An,Bình,Chi\n2026-03-13,28"),
    "Vietnamese": LONG.replace("date,game,player,points", "Ngày,Ván số,Người chơi,Điểm"),
    "Vietnamese without accents": LONG.replace("date,game,player,points", "ngay,van,ten,diem"),
    "accents apart": unicodedata.normalize("NFD", WIDE.replace("date", "Ngày")),
    "sums and signs": WIDE.replace("28", "3+20+5").replace("-3,", "(3),").replace(",-14", ",−14"),
    "a dash for sitting out": WIDE.replace("3,\n", "3,-\n"),
    "dates written once": WIDE.replace("2026-03-06,-3", ",-3").replace("2026-03-13,0", ",0"),
    "games written once": re.sub(r"2026-03-\d\d,\d,(?=Bình|Chi)", ",,", LONG),
    "dates written two ways": WIDE.replace("2026-03-06,8", "6/3/2026 20:15,8"),
    "case and spacing": LONG.replace("2,An,0", "2, AN ,0").replace("2,Bình,3", "2,b ình,3"),
    "wide letters": LONG.replace("1,An,8", "１,Ａｎ,８"),
    "a column of game numbers": with_column("Van", 1, 2, 1, 2),
    "an index without a header": with_column("", 0, 1, 2, 3),
    "a column of remarks": with_column("Host", "total chaos", "", "Chi", "Chi"),
    "a column of totals": with_column("Tổng", 0, 0, 0, 0),
    "the newest first": "\n".join([WIDE.splitlines()[0], *WIDE.splitlines()[:0:-1]]),
}


@pytest.fixture
def rated(tmp_path):
    def rate(text, encoding="utf-8", **options):
        (file := tmp_path / "scores.csv").write_bytes(text.encode(encoding))
        return tl.rate(file, **options).summary()

    return rate


def figures(summary):
    players = [
        (p["name"], p["games"], p["points"], p["rating"]["mean"]) for p in summary["players"]
    ]
    return summary["games"], summary["evenings"], [(*p[:3], round(p[3], 6)) for p in players]


def workbook(file, **tabs):
    with xlsxwriter.Workbook(file, {"default_date_format": "d/m/yyyy"}) as book:
        for name, grid in tabs.items():
            tab = book.add_worksheet(name)
            for number, row in enumerate(grid):
                tab.write_row(number, 0, row)
    return file


def typed(text):
    header, *lines = (line.split(",") for line in text.splitlines())
    return [header] + [
        [datetime.date.fromisoformat(day), *(float(cell) if cell else None for cell in cells)]
        for day, *cells in lines
    ]


def test_a_clean_sheet_gives_each_players_games_and_total(rated):
    games, evenings, players = figures(rated(WIDE))
    assert (games, evenings) == (4, 2)
    assert {p[:3] for p in players} == {("An", 4, 33), ("Bình", 4, -14.5), ("Chi", 3, -18.5)}


@pytest.mark.parametrize("form", SAME)
def test_an_untidy_sheet_reads_like_the_clean_one(rated, form):
    assert figures(rated(SAME[form])) == figures(rated(WIDE))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_sheet_saved_on_windows_reads_the_same(rated, encoding):
    assert rated(WIDE.replace("\n", "\r\n"), encoding) == rated(WIDE)


def test_a_frame_and_a_workbook_read_like_the_file(rated, tmp_path):
    header, *games = typed(WIDE)
    assert tl.rate(pl.DataFrame(games, header, orient="row").lazy()).summary() == rated(WIDE)
    book = workbook(tmp_path / "club.xlsx", Scores=[["Our club"], [], header, *games])
    assert tl.rate(book).summary() == rated(WIDE)


def test_other_tabs_are_pointed_out_and_read_when_named(rated, tmp_path):
    header, *games = typed(WIDE)
    tabs = {"Cover": [["Read me"]], "A": [header, *games[:2]], "B": [header, *games[2:]]}
    book = workbook(tmp_path / "a.xlsx", **tabs)
    first = tl.rate(book)
    assert first.games == 2
    assert re.fullmatch("Only the tab 'A' was read.* --tab.*: B.", *first.notes())
    assert tl.rate(book, tab=["A", "B"]).summary() == rated(WIDE)
    with pytest.raises(tl.BadInput, match="Unknown tab 'C'"):
        tl.rate(book, tab="C")


@pytest.mark.parametrize("result", ["#REF!", ""])
def test_a_broken_formula_is_not_taken_for_sitting_out(tmp_path, result):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        tab = book.add_worksheet()
        for number, row in enumerate([["An", "Bình", "Chi"], [1, None, 2], [3, 4, 5]]):
            tab.write_row(number, 0, row)
        tab.write_formula("B2", "=Z9", None, result)
    with pytest.raises(tl.BadInput, match="Cell B2 holds 'a formula with no result'"):
        tl.rate(tmp_path / "a.xlsx")


def test_people_whose_names_are_also_headers_are_people(rated):
    names = ["Vân", "Diễm", "Hằng", "Tuan", "Cong", "Tran", "Tuấn (em)", "Player 1", "Thắng 2"]
    found = rated(f"{','.join(names)}\n9,8,7,6,5,4,3,2,1\n1,2,3,4,5,6,7,8,9\n")
    assert sorted(player["name"] for player in found["players"]) == sorted(names)


def test_names_that_differ_in_accents_stay_apart_and_are_pointed_out(rated):
    found = rated(LONG.replace("2,Bình,3", "2,Binh,3"))
    assert len(found["players"]) == 4
    assert found["notes"][0].startswith("Binh and Bình differ only in accents")


@pytest.mark.parametrize(("other", "total"), [("2.5", 1502.5), ('"2,5"', 4.0)])
def test_other_fractions_show_whether_a_comma_marks_thousands(rated, other, total):
    assert rated(f'An,Bình\n"1,500",0\n{other},0\n')["players"][0]["points"] == total


def test_round_sums_of_money_are_thousands(rated):
    assert rated("An;Bình\n11.000;-11.000\n-2.500;2.500\n")["players"][0]["points"] == 8500


def test_a_player_whose_name_begins_like_a_total_is_rated(rated):
    assert figures(rated(LONG.replace("An", "Tổng Tài")))[2][0][:3] == ("Tổng Tài", 4, 33)


def many_games(**more):
    an, chi = np.random.default_rng(1).integers(-9, 10, (2, 60))
    return pl.DataFrame({"An": an, "Bình": -an - chi, "Chi": chi}).with_columns(**more)


@pytest.mark.parametrize("column", [pl.lit(2026), pl.lit(10), pl.col("An").cum_sum()])
def test_a_year_a_stake_or_a_running_total_is_not_taken_for_a_player(column):
    with pytest.raises(tl.BadInput, match=r"The numbers of 'Năm' .* head it `notes`"):
        tl.rate(many_games(Năm=column))
    assert "D (notes)" in tl.rate(many_games(notes=column)).notes()[0]


@pytest.mark.parametrize(
    ("frame", "note"),
    [
        (pl.DataFrame({"An": [1, 2], "Bình": [2, 1]}), "If they are places, add --places"),
        (many_games(An=pl.col("An").shift(fill_value=2026)), "An's score of 2026 in game 1 "),
        (many_games(Balance=0), "Balance has the same score in every game"),
    ],
)
def test_what_looks_like_a_slip_is_pointed_out(frame, note):
    assert note in tl.rate(frame).notes()[0]


def test_a_game_with_one_score_is_left_out_with_a_note(rated):
    found = rated(f"{WIDE}2026-03-20,5,,\n")
    assert figures(found) == figures(rated(WIDE))
    assert found["notes"] == ["Rows left out, as they hold no whole game: 6."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WIDE.replace("28", "2B"), "Cell B4 holds '2B'. Write a number"),
        (WIDE.replace("28", "6-3"), "Cell B4 holds '6-3'"),
        (WIDE.replace("28", "1e400"), "Cell B4 holds '1e400'. A score lies within"),
        (WIDE.replace("2026-03-13,28", "Friday,28"), "Cell A4 holds 'Friday'. Write a date"),
        (WIDE.replace("-2.5", "-2,5"), "Cell E2 holds '-5.5'. This score has no player's name"),
        (WIDE.replace("Chi", "an"), "Cell D2 .* 'an' already has a score in this game"),
        (LONG.replace("1,Chi,-5.5", "1,,-5.5"), "Cell D4 .* no player's name"),
        (re.sub(r",(game|\d),", ",", LONG), "Cell C5 .* A column `game` must tell"),
        (LONG.replace("points", "place"), "Cell D3 holds '-2.5'. A place counts from 1"),
        (LONG.replace("player", "friend"), "Cell C2 holds 'An'. Games go down the sheet"),
        ("An,Bình\n10.250,-10.250\n", "Cell A2 holds '10.250'.* Write 10250 or 10.2500"),
        ("An,Bình\n10k,-10k\n", "Cell A2 holds '10k'"),
        (",G1,G2\nAn,1,2\nBình,2,1\n", "Cell A2 holds 'An'. Games go down"),
        ("1,2\n3,4\n", "It needs a header"),
        ("date,An,Bình\n", "It needs a header"),
        ("", "It needs a header"),
    ],
)
def test_what_cannot_be_read_is_refused_by_its_cell(rated, text, message):
    with pytest.raises(tl.BadInput, match=rf"scores\.csv: {message}"):
        rated(text)


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04 cut short", WIDE.encode()])
def test_a_file_that_is_no_workbook_is_refused(tmp_path, content):
    (tmp_path / "a.xlsx").write_bytes(content)
    with pytest.raises(tl.BadInput, match="cannot be read as a workbook"):
        tl.rate(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("module", "limit"),
    [
        (rows, "MOST_BYTES"),
        (rows, "MOST_ROWS"),
        (scores, "MOST_PLAYERS"),
        (scores, "MOST_AT_A_TABLE"),
        (scores, "MOST_SCORES"),
    ],
)
def test_a_sheet_past_a_limit_is_refused(rated, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(tl.BadInput, match=r"limit|at most"):
        rated(WIDE)


def test_the_manuals_sheets_and_example_run(rated, pytestconfig):
    page = (pytestconfig.rootpath / "docs" / "rate.md").read_text(encoding="utf-8")
    assert [rated(text)["games"] for text in re.findall(r"```csv\n(.*?)```", page, re.S)] == [
        2,
        1,
        1,
    ]
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], variables := {})
    summary = variables["club"].summary()
    keys = {*summary, *summary["players"][0], *summary["groups"][0]} - {"kind"}
    assert [key for key in keys if f"`{key}`" not in page] == []
