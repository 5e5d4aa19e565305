"""Run a command, and print as JSON what it and all the processes under it used.

This is a small process of its own because a child's peak memory starts at its parent's.
"""

import contextlib
import ctypes
import json
import os
import resource
import subprocess
import sys
import time

PR_SET_CHILD_SUBREAPER = 36


def main(command: list[str]) -> int:
    if sys.platform == "win32":
        raise SystemExit("Measuring a command needs Linux or macOS.")
    if sys.platform == "linux":
        # Only a process that is waited for is counted, so adopt any that the command leaves.
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    started = time.perf_counter()
    status = subprocess.call(command, stdout=subprocess.DEVNULL)
    wall = time.perf_counter() - started
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps({"wall": wall, "cpu": used.ru_utime + used.ru_stime, "peak_bytes": peak}))
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
