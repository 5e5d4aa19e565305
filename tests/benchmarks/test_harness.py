"""What the benchmarks rely on to judge and to record a figure. Nothing here is timed."""

import os
import sys

import pytest

from benchmarks.__main__ import PAGE, SECTIONS
from benchmarks.commands import timed
from benchmarks.table import Row, markdown, put_between_markers

posix_only = pytest.mark.skipif(os.name != "posix", reason="the stopwatch needs getrusage")


@pytest.mark.parametrize(
    ("row", "outcome"),
    [
        (Row.at_least("x", 2, 2, "{:.0f}"), "met"),
        (Row.at_least("x", 1.9, 2, "{:.0f}"), "MISSED"),
        (Row.at_most("x", 2, 2, "{:.0f}"), "met"),
        (Row.at_most("x", 2.1, 2, "{:.0f}"), "MISSED"),
        (Row.at_most("x", 2, None, "{:.0f}"), ""),
        (Row.skipped("x", "no compiler"), ""),
    ],
)
def test_a_target_is_met_only_by_the_unrounded_figure(row, outcome):
    assert markdown([row]).split("|")[-2].strip() == outcome


def test_writing_a_section_replaces_only_what_is_between_its_markers():
    page = "a\n<!-- bench: x -->\n{}\n<!-- end: x -->\n<!-- bench: y -->\nold\n<!-- end: y -->"
    assert put_between_markers(page.format("old"), "x", "new") == page.format("new")
    with pytest.raises(ValueError, match="bench: z"):
        put_between_markers(page, "z", "new")


@pytest.mark.parametrize("section", SECTIONS)
def test_the_manual_has_a_place_for_every_section(section):
    assert "\nnew\n" in put_between_markers(PAGE.read_text(encoding="utf-8"), section, "new")


@posix_only
def test_peak_memory_is_that_of_the_largest_process_under_the_command():
    size = 100 * 2**20
    fill = [sys.executable, "-c", f"b'x' * {size}"]
    assert (
        timed(sys.executable, "-c", f"import subprocess; subprocess.run({fill})").peak_bytes > size
    )
    assert timed(sys.executable, "-c", "pass").peak_bytes < size


@posix_only
def test_a_command_that_fails_gives_no_figure():
    with pytest.raises(RuntimeError, match="broken"):
        timed(sys.executable, "-c", "raise SystemExit('broken')")
