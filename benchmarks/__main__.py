"""Measure the sections named, or the usual ones. The exit status is 1 if a target is missed."""

import argparse
import io
import math
import sys
import time
from importlib import import_module
from pathlib import Path

from benchmarks import machine
from benchmarks.table import Row, markdown, put_between_markers

# Half an hour in all, on two cores.
USUAL = ("speed", "scale", "rules", "strength", "champion", "peers", "web", "lab")
# These train players, or repeat an experiment hundreds of times.
LONG = ("calibration", "sheets", "effects", "design", "response", "learned")
SECTIONS = USUAL + LONG
PAGE = Path(__file__).parent.parent / "docs" / "performance.md"


def main() -> int:
    options = _options()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    caption = machine.description()
    if options.scale != 1:
        caption += f" Runs were {options.scale:g} times their usual length."
    print(caption)
    missed = 0
    chosen = {*options.sections, *(LONG if options.long else ())} or USUAL
    started = time.monotonic()
    for name in sorted(chosen, key=SECTIONS.index):
        print(f"\n## {name}\n")
        rows = _measure(name, options.scale)
        print(markdown(rows))
        print(f"\n{(time.monotonic() - started) / 60:.1f} minutes so far.")
        missed += sum(row.met is False for row in rows)
        if options.write:
            page = PAGE.read_text(encoding="utf-8")
            page = put_between_markers(page, name, f"{markdown(rows)}\n\n{caption}")
            PAGE.write_text(page, encoding="utf-8")
    print(f"\nTargets missed: {missed}.")
    return 1 if missed else 0


def _measure(name: str, scale: float) -> list[Row]:
    rows: list[Row] = []
    try:
        for row in import_module(f"benchmarks.{name}").measure(scale):
            if sys.stderr.isatty():
                print(f"  {row.measure}: {row.figure}", file=sys.stderr)
            rows.append(row)
    except machine.Unavailable as reason:
        rows.append(Row.skipped("The rest" if rows else "All", reason))
    return rows


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument(
        "--long", action="store_true", help=f"the sections that take hours: {', '.join(LONG)}"
    )
    parser.add_argument(
        "--scale", type=float, default=1.0, metavar="X", help="multiply every run's length by X"
    )
    parser.add_argument("--write", action="store_true", help=f"put the tables in docs/{PAGE.name}")
    options = parser.parse_args()
    for name in options.sections:
        if name not in SECTIONS:
            parser.error(f"there is no section {name!r}; choose from {', '.join(SECTIONS)}")
    if not 0 < options.scale < math.inf:
        parser.error("--scale must be a number above 0")
    return options


if __name__ == "__main__":
    sys.exit(main())
