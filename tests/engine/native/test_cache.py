import shutil
import subprocess
import sys

import pytest

from tienlen_sim.engine import chance
from tienlen_sim.engine.native import cache

PROGRAM = """
from tienlen_sim.engine.native.functions import compiled, entry

@compiled
def square(n: int) -> int:
    return n * n

@entry
def first(n: int) -> int:
    return square(n) + 1

@entry
def second(n: int) -> int:
    return square(n) + 2

@entry
def below(n: int) -> list[int]:
    return list(range(n))
"""


def test_another_process_runs_a_stored_whole_and_links_a_stored_part(tmp_path, cache_folder):
    module = tmp_path / "sample" / "engine" / "program.py"  # the second name is the layer
    module.parent.mkdir(parents=True)
    module.write_text(PROGRAM)

    def run(calls):
        code = f"import sys; sys.path.append({str(tmp_path)!r}); "
        code += f"from sample.engine.program import *; print({calls})"
        return subprocess.check_output([sys.executable, "-B", "-c", code], text=True).split()

    assert run("first(3), *below(2)") == ["10", "0", "1"]
    assert run("*below(2)") == ["0", "1"]  # it allocates, in a process that starts no compiler
    # The hash does not cover this file, so the edit shows in whatever is compiled again.
    module.write_text(PROGRAM.replace("n * n", "0").replace("+ 1", "+ 0"))
    assert run("first(3), second(3)") == ["10", "11"]
    assert len(list(cache_folder.rglob("program.*"))) == 4


def test_a_damaged_entry_counts_as_missing(cache_folder):
    cache.save(chance.advance, "part", ["stored"])
    assert cache.load(chance.advance, "part") == ["stored"]
    (entry,) = cache_folder.rglob("*.part")
    entry.write_bytes(entry.read_bytes()[:-3])
    assert cache.load(chance.advance, "part") is None


def test_a_cache_that_cannot_be_written_is_done_without(cache_folder):
    cache_folder.write_text("a file, where the folder should be")
    cache.save(chance.advance, "part", ["stored"])
    assert cache.load(chance.advance, "part") is None


@pytest.mark.parametrize(
    "name",
    [
        *("numba.__version__", "llvmlite.__version__", "tienlen_sim.cards.TWO"),
        *("tienlen_sim.rules.INSTANT_WINS", "tienlen_sim.rules.shapes.SHAPES"),
    ],
)
def test_another_compiler_or_constant_does_not_see_what_this_one_stored(monkeypatch, name):
    cache.save(chance.advance, "part", ["stored"])
    monkeypatch.setattr(name, "another")
    cache._folder.cache_clear()
    assert cache.load(chance.advance, "part") is None


@pytest.mark.parametrize(
    ("edited", "renewed"),
    [("engine", {"engine", "kit", "drivers"}), ("kit", {"kit", "drivers"}), ("cli", set())],
)
def test_an_edit_renews_its_layer_and_those_above(tmp_path, monkeypatch, edited, renewed):
    def folders():
        cache._folder.cache_clear()
        return {layer: cache._folder(layer) for layer in ("engine", "kit", "drivers")}

    package = shutil.copytree(
        cache._PACKAGE, tmp_path / "package", ignore=lambda *_: ["__pycache__"]
    )
    monkeypatch.setattr(cache, "_PACKAGE", package)
    before = folders()
    (package / edited / "__init__.py").write_text("# edited")
    assert {layer for layer, folder in folders().items() if folder != before[layer]} == renewed
