import pytest

from tienlen_sim.engine import chance
from tienlen_sim.engine.native import cache


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TIENLEN_CACHE_DIR", str(tmp_path / "cache"))
    cache._folder.cache_clear()
    yield tmp_path / "cache"
    cache._folder.cache_clear()


def test_a_damaged_entry_counts_as_missing(folder):
    cache.save(chance.advance, "part", ["stored"])
    assert cache.load(chance.advance, "part") == ["stored"]
    (entry,) = folder.rglob("*.part")
    entry.write_bytes(entry.read_bytes()[:-3])
    assert cache.load(chance.advance, "part") is None


def test_a_cache_that_cannot_be_written_is_done_without(folder):
    folder.write_text("a file, where the folder should be")
    cache.save(chance.advance, "part", ["stored"])
    assert cache.load(chance.advance, "part") is None
