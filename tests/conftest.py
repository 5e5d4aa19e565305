"""Fixtures for every test."""

import json
import os
import shutil
from dataclasses import dataclass

import pytest
from hypothesis import settings

from tienlen_sim.cli import main

# As in the command: BLAS's idle threads would take time from the other tests' core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@dataclass
class Finished:
    """What a command left behind."""

    status: int
    out: str
    err: str

    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    def refusal(self):
        """The message, having checked that it came the way bad input must."""
        assert (self.status, self.out) == (2, ""), self.err
        assert "Traceback" not in self.err
        return self.err


@pytest.fixture
def tienlen(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, from `tmp_path`, on a screen 80 columns wide."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")

    def run(*args):
        capsys.readouterr()
        status = main([str(arg) for arg in args])
        return Finished(status, *capsys.readouterr())

    return run


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """Saved games and the leaderboard go here, never to the user's own folder."""
    folder = tmp_path_factory.mktemp("user") / "data"
    monkeypatch.setenv("TIENLEN_DATA_DIR", str(folder))
    return folder


@pytest.fixture
def without_pngs(monkeypatch):
    """Over half of a report's time. Each chart is still drawn as SVG; tests/report checks PNGs."""
    monkeypatch.setattr("tienlen_sim.report.drawing.pictures._png", lambda figure: b"")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    if (chromium := next(found, None)) is None:
        give_up = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
        give_up("There is no chromium on PATH to open the pages in.")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        yield launched
        launched.close()
