from functools import cache

import pytest

import tienlen_sim as tl
from tests.report.runs import RUNS


@pytest.fixture(scope="session")
def reported(tmp_path_factory):
    """`reported(name)` is the result of that one of RUNS, and the folder with its report."""

    @cache
    def make(name):
        result, folder = RUNS[name](), tmp_path_factory.mktemp(name)
        tl.write_report(result, folder)
        return result, folder

    return make
