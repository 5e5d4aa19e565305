"""Each strategy file has its own copy of the modules beside it."""

import importlib
import os
import sys

import pytest

import tienlen_sim as tl
from tests.positions import rows_of
from tienlen_sim.kit.local_imports import LocalImports, enforce

# The number that a bot finds is the index of its move: the cheapest, or a pass when it may.
FIRST, LAST = 0, -1
BOT = """\
import importlib
from tienlen_sim import load_strategy, strategy
{top}

@strategy
def bot(view):
    {inside}
    return view.legal_moves()[INDEX] if view else INDEX
"""
WAYS = {
    "at the top": ("from logic import INDEX", "pass"),
    "in a function": ("", "from logic import INDEX"),
    "by importlib": ("", "INDEX = importlib.import_module('logic').INDEX"),
    "from a bare folder": ("", "from bare.logic import INDEX"),
    "within a package": ("import package", "INDEX = package.index()"),
    "by another strategy": ("base = load_strategy('base.py')", "INDEX = base(None)"),
}


def write_folder(folder, index, way="at the top"):
    top, inside = WAYS[way]
    files = {
        "bot.py": BOT.format(top=top, inside=inside),
        "base.py": BOT.format(top="", inside="from logic import INDEX"),
        "package/__init__.py": "def index():\n    from .logic import INDEX\n    return INDEX\n",
        **{f"{part}logic.py": f"INDEX = {index}\n" for part in ("", "bare/", "package/")},
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return str(folder / "bot.py")


def index_of(file):
    return tl.load_strategy(file)(None)


@pytest.mark.parametrize("way", WAYS)
def test_two_copies_of_a_folder_play_with_their_own_modules_at_one_table(tmp_path, way):
    files = [write_folder(tmp_path / f"v{index}", index, way) for index in (FIRST, LAST)]
    expected = [lambda view: view.legal_moves()[FIRST], lambda view: view.legal_moves()[LAST]]
    assert rows_of(files)["digest"].tolist() == rows_of(expected)["digest"].tolist()
    assert [index_of(file) for file in files] == [FIRST, LAST]
    assert not {"logic", "bare", "package"} & sys.modules.keys()


@pytest.mark.parametrize("way", ["at the top", "in a function", "by another strategy"])
def test_a_script_in_the_bots_folder_sees_an_edit_and_keeps_its_own_import(
    tmp_path, monkeypatch, way
):
    file = write_folder(tmp_path, FIRST, way)
    monkeypatch.syspath_prepend(tmp_path)
    the_scripts = importlib.import_module("logic")
    try:
        assert index_of(file) == FIRST
        write_folder(tmp_path, LAST, way)
        assert index_of(file) == LAST
        assert index_of(write_folder(tmp_path / "old", 7, way)) == 7
    finally:
        assert sys.modules.pop("logic") is the_scripts


def test_a_bot_that_lacks_a_module_does_not_borrow_anothers(tmp_path):
    assert index_of(write_folder(tmp_path / "v1", FIRST)) == FIRST
    file = write_folder(tmp_path / "v2", LAST)
    (tmp_path / "v2" / "logic.py").unlink()
    with pytest.raises(tl.BadInput, match="No module named 'logic'"):
        index_of(file)


@pytest.mark.skipif(os.name != "posix", reason="links may need special rights")
def test_a_module_may_be_a_link(tmp_path):
    write_folder(tmp_path / "shared", 7)
    file = write_folder(tmp_path / "v1", FIRST)
    (tmp_path / "v1" / "logic.py").unlink()
    (tmp_path / "v1" / "logic.py").symlink_to(tmp_path / "shared" / "logic.py")
    assert index_of(file) == 7


def test_a_file_replaces_neither_the_standard_library_nor_a_library_that_it_does_not_name(tmp_path):
    for name in ("random", "polars"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit\n")
    top = "import random\nINDEX = importlib.import_module('polars').Series([7]).item()"
    (tmp_path / "bot.py").write_text(BOT.format(top=top, inside="random.Random()"))
    assert index_of(str(tmp_path / "bot.py")) == 7


def test_ctrl_c_in_the_middle_of_a_swap_leaves_nothing_behind(tmp_path, monkeypatch):
    files = [write_folder(tmp_path / f"v{index}", index) for index in (FIRST, LAST)]
    bots = [tl.load_strategy(file) for file in files]
    enforce(None)  # an earlier test may have called its strategy directly
    go_out = LocalImports._go_out

    def interrupted(self):
        monkeypatch.undo()
        go_out(self)
        raise KeyboardInterrupt

    monkeypatch.setattr(LocalImports, "_go_out", interrupted)
    with pytest.raises(KeyboardInterrupt):
        rows_of(bots)
    assert not any(isinstance(finder, LocalImports) for finder in sys.meta_path)
    assert "logic" not in sys.modules
    assert [bot(None) for bot in bots] == [FIRST, LAST]
