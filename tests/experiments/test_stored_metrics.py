"""Own metrics: rows without a value, and other versions of Polars."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest

import tienlen_sim as tl
from tests.runs.support import forge, manifest


def test_the_share_of_rows_without_a_value_stands_with_the_figure(tienlen):
    screen = tienlen("simulate", "--metric=x=points / (place - 1)", "--games=10", "--out=run").out
    assert "rows with no value 25%" in " ".join(screen.split())  # one seat of four comes first
    said = tl.open_run("run").summary()
    assert said["rows_left_out"] == {"x": {"greedy": 0.25}}
    assert "in 25% of the rows" in said["notes"][0]


def test_a_running_total_in_sql_is_a_metric():
    metric = "a=SUM(1 + 0 * place) OVER (PARTITION BY game, seat ORDER BY deal)"
    result = tl.simulate(metric=[metric, "b=place IN (1, 2)"], games=8, workers=1)
    (said,) = result.summary()["strategies"]
    assert (said["a"]["mean"], said["b"]["mean"]) == ((1 + 2 + 3 + 4 + 5) / 5, 0.5)


@pytest.fixture
def stored_by_2_0(tienlen):
    """A run that lacks its totals, with its metric as that version of Polars wrote it."""

    def store(window, version="2.0.0a1"):
        tl.simulate(metric={"a": pl.col("points").sum().over("game")}, games=8, out="run")
        shutil.rmtree("run/totals")
        stored = manifest(Path("run"))
        stored["metrics"][0] |= {"source": json.dumps({"Over": window}), "polars": version}
        forge(Path("run"), stored)
        return tienlen("resume", "run", "--json")

    return store


WINDOW = {
    "function": {"Agg": {"Sum": {"Column": "points"}}},
    "partition_by": [{"Column": "game"}],
    "order_by": None,
    "mapping": "GroupsToRows",
}


def test_a_window_that_polars_2_0_stored_resumes(stored_by_2_0):
    assert stored_by_2_0(WINDOW).json()["strategies"][0]["a"]["mean"] == 5 * (3 + 2 + 1)


def test_an_expression_that_cannot_be_read_names_the_version_to_install(stored_by_2_0):
    assert "pip install polars==2.0.0a1" in stored_by_2_0(WINDOW | {"mapping": 7}).refusal()


def test_only_a_version_reaches_the_command_that_installs_it(stored_by_2_0):
    said = stored_by_2_0(WINDOW | {"mapping": 7}, "2/../run/theirs").refusal()
    assert "polars<=2.2" in said
    assert "theirs" not in said
