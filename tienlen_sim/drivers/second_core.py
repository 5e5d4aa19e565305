"""The engine's first compile, shared with a second process. The two meet in the cache.

The loop's code for the end of a deal is the last that a run compiles. If it is not in the cache by
then, the run compiles it, so nothing depends on the second process.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tienlen_sim.drivers.batches.loop import next_deal
from tienlen_sim.engine.native import cache


def is_first_compile() -> bool:
    return not cache.has(next_deal, "part")


@contextmanager
def compiling_alongside() -> Iterator["subprocess.Popen[bytes]"]:
    quiet, command = subprocess.DEVNULL, [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet) as process:
        try:
            yield process
        finally:
            process.kill()


if __name__ == "__main__":
    vars(next_deal)["native"].part  # noqa: B018
