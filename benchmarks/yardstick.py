"""The speed of bare_loop.c, which makes figures from different machines comparable."""

import json
import shutil
import subprocess
from functools import cache
from pathlib import Path

from benchmarks.commands import HERE, new_folder
from benchmarks.machine import Unavailable


def deals_per_cpu_second(deals: int) -> float:
    printed = subprocess.check_output([_program(), str(deals)])
    return float(json.loads(printed)["deals_per_cpu_second"])


@cache
def _program() -> Path:
    if not shutil.which("cc"):
        raise Unavailable("the yardstick needs a C compiler, `cc`")
    program = new_folder() / "bare_loop"
    command = ["cc", "-O3", "-march=native", str(HERE / "bare_loop.c"), "-o", str(program)]
    if subprocess.call(command):
        raise Unavailable("`cc` could not build the yardstick")
    return program
