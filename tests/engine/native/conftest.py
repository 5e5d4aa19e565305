import pytest

from tienlen_sim.engine.native import cache


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    """An empty cache. The real one hashes no test's source, so it would serve stale code."""
    monkeypatch.setenv("TIENLEN_CACHE_DIR", str(tmp_path / "cache"))
    cache._folder.cache_clear()
    yield tmp_path / "cache"
    cache._folder.cache_clear()
