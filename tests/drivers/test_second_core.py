"""A second process takes a share of the first compile."""

from tienlen_sim.drivers import second_core
from tienlen_sim.engine.native import cache


def test_what_the_second_process_compiles_is_found_by_the_first(tmp_path, monkeypatch):
    monkeypatch.setenv("TIENLEN_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "_folder", cache._folder.__wrapped__)
    assert second_core.is_first_compile()
    with second_core.compiling_alongside() as process:
        assert process.wait() == 0
    assert not second_core.is_first_compile()


def test_the_second_process_does_not_outlast_the_compile():
    with second_core.compiling_alongside() as process:
        pass
    assert process.returncode not in (None, 0)
