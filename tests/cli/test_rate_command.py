from xml.etree import ElementTree

import pytest

import tienlen_sim as tl

HOSTILE = "<b>$x$[red]\x1b[2J"
SHOWN = "<b>$x$[red]\\x1b[2J"


@pytest.fixture
def sheet(tmp_path):
    games = [f"2026-03-{day:02},{day % 3},-4,{4 - day % 3}" for day in range(1, 29)]
    file = tmp_path / "scores.csv"
    file.write_text("\n".join([f"date,An,Bình,{HOSTILE}", *games]), encoding="utf-8")
    return file


def test_the_json_is_the_summary(tienlen, sheet):
    printed = tienlen("rate", sheet, "--lower-wins", "--json").json()
    assert printed == tl.rate(sheet, lower_wins=True).summary()
    assert [player["name"] for player in printed["players"]] == ["Bình", "An", HOSTILE]


def test_a_name_stays_text_on_the_screen_the_chart_and_the_page(tienlen, sheet, tmp_path):
    done = tienlen("rate", sheet, "--chart", "c.svg", "--report", "r.html")
    assert f"{SHOWN} is the best" in done.out
    assert "\x1b" not in done.out
    drawn = list(ElementTree.parse(tmp_path / "c.svg").getroot().itertext())
    assert {f"1. {SHOWN}", SHOWN, "Running totals"} <= set(drawn)
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;$x$[red]" in page
    assert "<b>$x$" not in page


def test_a_file_in_the_way_or_a_missing_sheet_is_refused(tienlen, sheet, tmp_path):
    (tmp_path / "r.html").write_text("mine", encoding="utf-8")
    assert "already exists" in tienlen("rate", sheet, "--report", "r.html").refusal()
    assert "ends in .png or .svg" in tienlen("rate", sheet, "--chart", sheet).refusal()
    assert "none.csv: It cannot be read" in tienlen("rate", "none.csv").refusal()
