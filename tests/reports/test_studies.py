"""The studies' sentences follow their data, and publishing touches only what is marked."""

import re
import shutil
from pathlib import Path

import pytest
import typer

import tienlen_sim as tl
from reports.__main__ import main
from reports.page import Page
from reports.publishing import publish, update_summaries
from reports.rule_changes import BASES, each_alone
from reports.studies import STUDIES
from reports.studies.new_orleans import break_even, first_zero
from reports.studies.tips import Imposed, Tip
from tienlen_sim.rules import SETTINGS
from tienlen_sim.stats.estimate import Estimate

ROOT = Path(__file__).parents[2]


def around(mean, half):
    return Estimate(mean, mean - half, mean + half)


@pytest.mark.parametrize(
    ("curve", "zero"),
    [({0: 3, 0.5: 1, 1: -3}, 0.625), ({0: -1, 1: 1}, 0), ({0: 2, 1: 0}, 1), ({0: 2, 1: 1}, None)],
)
def test_a_curve_crosses_zero_between_its_points(curve, zero):
    assert first_zero(curve) == zero


def test_a_break_even_point_has_the_range_of_its_intervals():
    assert break_even({0: around(1, 0.2), 1: around(-1, 0.2)}) == "50% (40–60)"
    assert break_even({0: around(2, 0.2), 0.1: around(1, 0.2)}) == "more than 10%"


@pytest.mark.parametrize(
    ("worth", "real", "verdict"),
    [
        (around(0.05, 0.01), True, "wins"),
        (around(-0.05, 0.01), True, "loses"),
        (around(0.004, 0.001), True, "hardly matters"),
        (around(0.009, 0.003), True, "too small to call"),
        (around(0, 0.005), False, "hardly matters"),
        (around(0.05, 0.04), False, "undecided"),
    ],
)
def test_a_tip_wins_only_if_its_gain_is_both_real_and_large(worth, real, verdict):
    assert Tip("", worth, worth, real).verdict == verdict
    imposed = {"wins": "gains", "loses": "costs"}.get(verdict, verdict)
    assert Imposed("", "", worth, real).verdict == imposed


def test_making_one_study_keeps_the_others_findings_and_the_rest_of_the_readme(tmp_path):
    readme, out = tmp_path / "README.md", tmp_path / "reports"
    readme.write_text("Top\n<!-- findings -->\nold\n<!-- /findings -->\nEnd\n", encoding="utf-8")
    for name, headline in [("tips", "Stale."), ("presets", r"Rare \1."), ("tips", "Few.")]:
        publish(name, Page(f"{name}?", headline, [], []), out, scale=1)
        update_summaries(out, ["tips", "bombs", "presets"])
    assert readme.read_text(encoding="utf-8").splitlines() == [
        "Top",
        "<!-- findings -->",
        r"- **[presets?](reports/presets.md)** Rare \1.<br>`python -m reports presets`",
        "- **[tips?](reports/tips.md)** Few.<br>`python -m reports tips`",
        "<!-- /findings -->",
        "End",
    ]


@pytest.mark.parametrize("summary", ["README.md", "reports/README.md"])
def test_the_published_findings_are_those_of_the_studies_pages(tmp_path, summary):
    (tmp_path / "reports").mkdir()
    for page in (ROOT / "README.md", *ROOT.glob("reports/*.md")):
        shutil.copy(page, tmp_path / page.relative_to(ROOT))
    update_summaries(tmp_path / "reports", list(STUDIES))
    published, now = ((each / summary).read_text(encoding="utf-8") for each in (ROOT, tmp_path))
    assert published == now


def test_a_draft_has_its_charts_commands_and_the_known_odds(tmp_path):
    out = tmp_path / "drafts"
    main(["odds", "bombs"], scale=0.002, workers=1, out=out)
    odds, bombs = ((out / f"{name}.md").read_text(encoding="utf-8") for name in ("odds", "bombs"))
    assert f"1 hand in {635_013_559_600 / 369_098_752:,.1f}" in odds
    assert "A draft" in bombs
    assert "tienlen simulate planner --players 4 --games 600 --seed" in bombs
    shown = {*re.findall(r'src="charts/(.+?)"', odds + bombs), "readme.png"}
    assert shown == {chart.name for chart in (out / "charts").iterdir()}


def test_every_setting_is_changed_somewhere_that_it_is_in_force():
    tables = ((tl.load_rules(base.rules).for_table(4), base) for base in BASES)
    changed = (
        (change.partition("=")[0], table) for table, base in tables for change in base.changes
    )
    tried = {key for key, table in changed if key in SETTINGS and SETTINGS[key].in_force(table)}
    assert tried == set(SETTINGS)


def test_a_change_read_out_of_a_long_run_is_what_its_command_prints(tienlen):
    asked = {"vary": ["frozen", "deal_ends"], "games": 900, "seed": 1, "workers": 1, "out": "run"}
    alone = each_alone(tl.effects("planner", **asked))["deal_ends=first_out"]
    assert tienlen(*alone.command.split()[1:], "--json").json() == alone.summary()


def test_an_unknown_study_is_refused_with_the_nearest(tmp_path):
    with pytest.raises(typer.BadParameter, match="Did you mean 'tips'"):
        main(["tip"], out=tmp_path / "drafts")
    assert not list(tmp_path.iterdir())
