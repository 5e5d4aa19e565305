import os
import subprocess
import sys

import pytest

ASK = """
import polars, tienlen_sim.runs.pools.local
from tienlen_sim.runs.pools.forking import can_fork
before = can_fork()
polars.DataFrame({"n": [2, 1] * 9999}).lazy().sort("n").group_by("n").len().collect()
print(before, can_fork())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_workers_are_forked_only_until_polars_has_started_its_threads():
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    answers = subprocess.check_output([sys.executable, "-c", ASK], env=environment, text=True)
    assert answers.split() == ["True", "False"]
