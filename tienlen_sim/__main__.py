"""`python -m tienlen_sim` is the `tienlen` command."""

import sys

from tienlen_sim.cli import main

if __name__ == "__main__":
    sys.exit(main())
