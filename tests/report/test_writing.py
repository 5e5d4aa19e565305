"""What a report holds, and where it may be written."""

import csv
import html
import json
import re

import matplotlib
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import tienlen_sim as tl
from tests.report.runs import QUICKLY, RUNS, interrupted
from tienlen_sim.experiments.registry import result_of
from tienlen_sim.report.charts import Rows
from tienlen_sim.report.palette import colours_of
from tienlen_sim.report.tables import csv_of
from tienlen_sim.report.writing import sections_of
from tienlen_sim.rules import SETTINGS
from tienlen_sim.text import printable


def words_of(folder):
    page = (folder / "report.html").read_text(encoding="utf-8")
    return html.unescape(re.sub(r"<[^>]*>", "", page[page.index("<body>") :]))


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def charts_of(result):
    return {chart.name: chart for section in sections_of(result) for chart in section.charts}


@pytest.fixture
def run(tmp_path):
    """A stored run whose report is quick to draw."""
    return tl.compare("greedy", "random", games=140, out=tmp_path / "run", **QUICKLY).folder


@pytest.mark.parametrize("name", ["mixed", "compare", "effects", "tune"])
def test_the_page_goes_from_findings_to_the_command(reported, name):
    result, folder = reported(name)
    words, at = words_of(folder), 0
    parts = [*result.findings(), *result.notes(), *(c.title for c in charts_of(result).values())]
    parts += [*result.captions().values(), *result.method(), *SETTINGS, result.command]
    for part in parts:
        at = words.index(printable(part), at)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("mixed", "points places game_places game_scores bomb_fates chops twos_worth bomb_worth"),
        ("mixed", "bombs_dealt opener_edge convergence payments"),
        ("fifty_alike", "position_places positions convergence"),
        ("compare", "differences mixes convergence"),
        ("effects", "effects score_spread"),
        ("tune", "edges trials generations"),
    ],
)
def test_each_chart_is_there_as_png_and_svg(reported, name, expected):
    charts = reported(name)[1] / "charts"
    for chart in expected.split():
        assert (charts / f"{chart}.png").read_bytes().startswith(b"\x89PNG")
        assert b"95% intervals" in (charts / f"{chart}.svg").read_bytes() or chart == "generations"


def test_shots_and_cheats_are_drawn_only_where_played(reported):
    assert {"shots", "cheats"} <= charts_of(RUNS["twelve_names"]()).keys()
    assert not {"shots", "cheats"} & charts_of(reported("mixed")[0]).keys()


def test_the_csv_files_are_the_tables_in_full(reported):
    result, folder = reported("mixed")
    for name, frame in result.tables().items():
        assert_frame_equal(pl.read_csv(folder / f"tables/{name}.csv", schema=frame.schema), frame)


def test_the_places_that_are_drawn_are_those_in_the_rows(reported):
    result, _ = reported("mixed")
    rows = result.deals.collect()
    for series in charts_of(result)["places"].series:
        places = rows.filter(strategy=series.label)["place"]
        drawn = [series.points[place].mean for place in (1, 2, 3, 4)]
        assert drawn == pytest.approx([(places == place).mean() for place in (1, 2, 3, 4)])


def test_a_strategy_has_one_colour_in_every_chart():
    result = RUNS["twelve_names"]()
    used = set()
    for chart in charts_of(result).values():
        rows = isinstance(chart, Rows)
        marks = [row for group in chart.groups for row in group.rows] if rows else chart.series
        used |= {(mark.label, mark.colour) for mark in marks if mark.label in result.strategies}
    assert used == set(colours_of(result.strategies).items())
    assert len({colour for _, colour in used}) == 12


def test_an_effects_chart_is_titled_by_its_finding_and_drawn_to_an_honest_scale():
    result = tl.effects("greedy", vary="scoring=9+6+3+0", mixed=False, games=600, seed=1, workers=1)
    charts = charts_of(result)
    finding = "With greedy playing, scoring the places 9, 6, 3, 0 makes scores swing more"
    assert charts["score_spread"].title == charts["effects"].title == finding
    before, after = (row.found.mean for row in charts["score_spread"].groups[0].rows)
    assert after == pytest.approx(3 * before)
    tripled = {row.label: row.found.mean for row in charts["effects"].groups[0].rows}
    assert tripled["Spread of a game's scores"] == pytest.approx(2)  # +200%


def test_a_sweep_is_a_curve_with_a_band_and_is_not_drawn_again_as_bars():
    vary = ["hand_size=11..12", "frozen"]
    charts = charts_of(tl.effects("greedy", vary=vary, mixed=False, games=2000, seed=1, workers=1))
    curve = charts["hand_size_turns_per_deal"]
    assert curve.band
    assert list(curve.series[0].points) == [11, 12, 13]
    assert "hand size" not in " ".join(row.label for row in charts["score_spread"].groups[0].rows)


def test_charts_without_intervals_say_so(reported):
    charts = charts_of(reported("one_block")[0]).values()
    assert {chart.caption.rpartition(". ")[2] for chart in charts} == {
        "Too few games for intervals."
    }


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "  =1"])
def test_a_spreadsheet_takes_a_name_for_text_and_a_number_for_a_number(text):
    written = csv_of(pl.DataFrame({"strategy": [text, "a=b"], "mean": [-1.5, 2.0]})).decode()
    rows = list(csv.reader(written.split("\n")[1:-1]))
    assert rows == [[f"'{text}", "-1.5"], ["a=b", "2.0"]]


def test_controls_in_a_name_are_spelled_out_in_a_csv_file():
    written = csv_of(pl.DataFrame({"strategy": ["\t=1", "a\x1b[2J\r\n", None]})).decode()
    assert written.split("\n") == ["strategy", r"\t=1", r"a\x1b[2J\r\n", "", ""]


@pytest.mark.usefixtures("without_pngs")
def test_an_unfinished_run_says_so_on_the_page_and_on_each_chart(tmp_path):
    result = interrupted(tmp_path)
    assert 0 < result.games < result.planned_games
    tl.write_report(tmp_path)
    assert f"Unfinished: {result.games:,} of 1,000,000 games" in words_of(tmp_path)
    assert {b"Unfinished" in svg.read_bytes() for svg in tmp_path.glob("charts/*.svg")} == {True}


def test_a_run_that_played_nothing_gets_a_page_without_charts(tmp_path):
    @tl.strategy
    def quitter(view):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stop:
        tl.simulate([quitter], games=10, **QUICKLY)
    tl.write_report(result_of(stop.value.run), tmp_path)
    assert "No game has been played yet." in words_of(tmp_path)
    assert not (tmp_path / "charts").exists()


@pytest.mark.usefixtures("without_pngs")
def test_the_command_writes_into_the_run_and_names_the_page(tienlen, run):
    done = tienlen("report", run)
    assert (done.status, done.out.strip()) == (0, str(run / "report.html"))
    assert "greedy is better than random" in words_of(run)


@pytest.mark.usefixtures("without_pngs")
def test_json_is_the_summary_and_the_page(tienlen, run, tmp_path):
    printed = tienlen("report", run, "--out", "a/b", "--json").json()
    assert (tmp_path / printed.pop("report")).samefile(tmp_path / "a/b/report.html")
    assert printed == tl.open_run(run).summary()
    assert not (run / "report.html").exists()


@pytest.mark.usefixtures("without_pngs")
def test_the_report_option_leaves_json_alone(tienlen, tmp_path):
    size = ["--games", 140, "--workers", 1]
    done = tienlen("compare", "greedy", "random", *size, "--out", "run", "--report", "--json")
    assert done.json()["verdict"] == "a"
    assert "report.html" in done.err
    assert (tmp_path / "run/report.html").is_file()


def test_a_second_report_is_the_same_whatever_the_users_matplotlib_style(run):
    tl.write_report(run)
    first = files_in(run)
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30, "savefig.bbox": "tight"}):
        tl.write_report(run)
        assert matplotlib.rcParams["font.size"] == 30
    assert files_in(run) == first


@pytest.mark.parametrize(
    ("in_the_way", "out"),
    [
        ("out/notes.txt", "out"),
        ("out/report.html", "out"),
        ("out", "out"),
        ("out", "out/below"),
        ("run/report.html", "run"),
        ("run/tables/points.csv", "run"),
        ("run/charts", "run"),
    ],
)
@pytest.mark.usefixtures("without_pngs")
def test_a_users_file_is_never_replaced(tienlen, run, tmp_path, in_the_way, out):
    (tmp_path / in_the_way).parent.mkdir(exist_ok=True)
    (tmp_path / in_the_way).write_text("mine", encoding="utf-8")
    before = files_in(tmp_path)
    assert "Choose" in tienlen("report", run, "--out", out).refusal()
    assert files_in(tmp_path) == before


@pytest.mark.usefixtures("without_pngs")
def test_a_report_on_another_run_is_never_replaced(tienlen, run, tmp_path):
    tl.write_report(tl.compare("random", "greedy", games=140, **QUICKLY), tmp_path / "out")
    assert "something else" in tienlen("report", run, "--out", "out").refusal()


@pytest.mark.usefixtures("without_pngs")
def test_only_the_reports_own_stale_files_are_removed(run, tmp_path):
    tl.write_report(run)
    record = json.loads((run / ".report.json").read_bytes())
    record["files"] += ["charts/stale.png", "../outside.txt", "run.json"]
    (run / ".report.json").write_text(json.dumps(record), encoding="utf-8")
    made = [run / "charts/stale.png", run / "charts/mine.png", tmp_path / "outside.txt"]
    for path in made:
        path.touch()
    tl.write_report(run)
    assert [path.exists() for path in [*made, run / "run.json"]] == [False, True, True, True]


def test_a_missing_run_is_refused(tienlen, tmp_path):
    assert "nowhere" in tienlen("report", "nowhere").refusal()
    assert not list(tmp_path.iterdir())


def test_a_result_without_a_folder_needs_one(reported):
    with pytest.raises(ValueError, match="out="):
        tl.write_report(reported("compare")[0])


@pytest.mark.usefixtures("without_pngs")
def test_reporting_runs_no_stored_strategy(tienlen, tmp_path):
    (tmp_path / "bot.py").write_text(
        "from pathlib import Path\nfrom tienlen_sim import strategy\nPath('loaded').touch()\n"
        "@strategy\ndef bot(view):\n    return view.legal_moves()[0]\n",
        encoding="utf-8",
    )
    tienlen("compare", "bot.py", "random", "--games", 14, "--workers", 1, "--out", "run")
    (tmp_path / "loaded").unlink()
    (tmp_path / "bot.py").unlink()
    assert tienlen("report", "run").status == 0
    assert not (tmp_path / "loaded").exists()
