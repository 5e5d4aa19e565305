"""`python -m tienlen_sim` is the `tienlen` command."""

import sys

from tienlen_sim.cli import main

if __name__ == "__main__":
    status = main()
    # Under -m, Python 3.11 kills itself at exit if Ctrl-C ended its latest `exec`, even if handled.
    exec("")
    sys.exit(status)
