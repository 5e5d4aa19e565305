"""Format 1 has no checksum, so an edit to run.json must be told from the stored games."""

import json
import shutil

import pytest

from tests.runs.support import manifest, snapshot
from tests.stored.samples import RELEASE


def edited(tmp_path, sample, path, value):
    run = shutil.copytree(RELEASE / sample, tmp_path / "run")
    stored = part = manifest(run)
    *parents, last = (int(key) if key.isdigit() else key for key in path.split("."))
    for key in parents:
        part = part[key]
    part[last] = value
    (run / "run.json").write_text(json.dumps(stored))
    return run


@pytest.mark.parametrize(
    ("kind", "path", "value"),
    [
        ("simulate", "blocks", 10),
        ("simulate", "blocks", 1000),
        ("simulate", "buckets", 2),
        ("simulate", "keep", "totals"),
        ("simulate", "kind", "compare"),
        ("simulate", "kind", "tournament"),
        ("simulate", "entrants.0.name", "cheater"),
        ("simulate", "variants.0.rules.deals_per_game", 1),
        ("simulate", "variants.0.rules.scoring", "winner"),
        ("simulate", "variants.0.seating.seats", [0, 0, 0, 1]),
        ("compare", "options", {}),
        ("effects", "options.mixed", "yes"),
        ("tune", "options.generations", 2),
        ("tune", "seed", 2),
    ],
)
def test_an_edit_that_the_totals_contradict_is_refused(tienlen, tmp_path, kind, path, value):
    run = edited(tmp_path, f"planner/{kind}", path, value)
    before = snapshot(run)
    for command in ("report", "resume"):
        assert "run.json" in tienlen(command, "run").refusal()
    assert before.items() <= snapshot(run).items()


@pytest.mark.parametrize(("path", "value"), [("seed", 2), ("variants.0.rules.price_red_two", 9)])
def test_an_edit_that_only_playing_shows_stops_resume(tienlen, tmp_path, path, value):
    run = edited(tmp_path, "planner/simulate", path, value)
    next(run.glob("totals/*")).unlink()
    assert "run.json was edited" in tienlen("resume", "run", "--workers=1").refusal()
