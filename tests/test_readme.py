"""The README's examples run, and the manual's links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from tienlen_sim.kit.loader import load_entrant

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
COMMANDS = [
    line
    for line in re.findall(r"\| `tienlen (.+)` \|", README)
    if "--daily" not in line and "RUN" not in line
]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("reports/*.md"))]


def python_in(text):
    return re.search(r"```python\n(.*?)```", text, re.DOTALL)[1]


@pytest.mark.usefixtures("without_pngs")
@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_of_the_readme_answers(tienlen, tmp_path, command):
    words = shlex.split(command)
    shutil.copy(ROOT / "tests/stored/deals_1/friday.txt", tmp_path)
    (tmp_path / "scores.csv").write_text("An,Chi\n3,-3\n-1,1\n2,-2\n")
    if words[0] in ("simulate", "compare", "tournament", "effects", "train"):
        words += ["--games", "500", "--workers", "1"]
    if words[0] == "design":
        words += ["--games", "500", "--workers", "1", "--vary", "frozen_factor=1"]
    finished = tienlen(*words)
    assert finished.status == 0, finished.err
    assert finished.out or finished.err


def test_the_readmes_python_runs(capsys):
    exec(python_in(README), {"__name__": "__main__"})
    assert "greedy" in capsys.readouterr().out


def test_the_manuals_judge_runs(capsys):
    exec(python_in((ROOT / "docs/rules.md").read_text(encoding="utf-8")), {})
    assert "chops" in capsys.readouterr().out


def test_the_manuals_strategy_compiles(tmp_path):
    file = tmp_path / "bots.py"
    file.write_text(python_in((ROOT / "docs/strategies.md").read_text(encoding="utf-8")))
    assert load_entrant(f"{file}:hoarder:until=3").prepare()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parent.name}/{page.name}")
def test_every_link_leads_to_a_file(page):
    links = re.findall(r'(?:\]\(|src=")(?!https?:|#)([^)"#]+)', page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
