"""Printed commands are tested by running them."""

import re
import shlex
from pathlib import Path

import pytest

import tienlen_sim as tl
from tienlen_sim import shell
from tienlen_sim.cli.output import wrapped


def pasted(tienlen, text, name, *more):
    """Run the one line of `text` that offers this command."""
    (line,) = re.findall(rf"(?m)(?:^ *|: )tienlen ({name} .*)$", text)
    return tienlen(*shlex.split(line, comments=True), *more)


def test_options_are_left_out_repeated_or_written_as_flags():
    rules = tl.load_rules("southern", hand_size=9)
    line = shell.command(
        "train", rules=rules, from_="a b.npz", vary=["x", "y"], seed=0, out=None, until_decided=True
    )
    assert shlex.split(line) == [
        *("tienlen", "train", "--rules", "southern", "--set", "hand_size=9", "--from", "a b.npz"),
        *("--vary", "x", "--vary", "y", "--seed", "0", "--until-decided"),
    ]


def test_on_windows_a_word_that_the_shell_would_act_on_is_quoted(monkeypatch):
    monkeypatch.setattr(shell.sys, "platform", "win32")
    assert (
        shell.shell_line("a\\b.py", "x=points>0", 'say "a"') == r'a\b.py "x=points>0" "say \"a\""'
    )


def test_a_command_at_the_end_of_a_sentence_is_never_broken():
    line = "tienlen train --set hand_size=9 --players 3"
    assert wrapped(f"It can do better. To adapt it: {line}", 20).splitlines() == [
        *("It can do better. To", "adapt it:", f"  {line}")
    ]


@pytest.mark.parametrize("folder", ["-run", "it's $HOME & more"])
def test_the_remedy_for_damage_works_whatever_the_folder_is_called(tienlen, folder):
    tienlen("simulate", "--games=5", f"--out={folder}")
    next(Path(folder, "totals").iterdir()).unlink()
    said = tienlen("report", f"./{folder}").refusal()
    assert pasted(tienlen, said, "resume", "--json").json()["games"] == 5
