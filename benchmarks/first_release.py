"""Release 1.0.0, taken from the repository's history, to be timed beside this one."""

import io
import subprocess
import sys
import zipfile
from functools import cache
from pathlib import Path

from benchmarks.commands import HERE, Cost, new_folder, timed
from benchmarks.machine import Unavailable

COMMIT = "22f06be"


def tienlen(*arguments: object, **environment: str) -> Cost:
    """It runs on today's libraries, with a compile cache of its own."""
    own = {"PYTHONPATH": str(_source()), "TIENLEN_CACHE_DIR": str(_source() / "cache")}
    return timed(sys.executable, "-P", "-m", "tienlen_sim", *arguments, **own | environment)


@cache
def _source() -> Path:
    command = ["git", "-C", str(HERE.parent), "archive", "--format=zip", COMMIT]
    try:
        archive = subprocess.run(command, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        raise Unavailable("release 1.0.0 needs `git` and a clone with its history") from None
    folder = new_folder()
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    check = "import tienlen_sim; assert tienlen_sim.__version__ == '1.0.0'"
    timed(sys.executable, "-P", "-c", check, PYTHONPATH=str(folder))
    return folder
