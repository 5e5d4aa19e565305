import re

import pytest

from tienlen_sim.experiments.common.metrics import METRICS


@pytest.fixture
def page(pytestconfig):
    return lambda name: (pytestconfig.rootpath / "docs" / name).read_text(encoding="utf-8")


def test_the_manual_defines_every_metric(page):
    assert [name for name in METRICS if f"`{name}`" not in page("results.md")] == []


def test_the_manuals_examples_run_and_name_every_table(page):
    for name in ("results.md", "statistics.md"):
        (example,) = re.findall(r"```python\n(.*?)```", page(name), re.DOTALL)
        exec(example, variables := {})
        assert all(f"`{table}`" in page("results.md") for table in variables["run"].tables())
