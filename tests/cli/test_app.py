import os
import subprocess
import sys

import pytest
import typer

from tienlen_sim.cli.app import COMMANDS
from tienlen_sim.cli.options import parse_count
from tienlen_sim.cli.output import safe

TIENLEN = [sys.executable, "-m", "tienlen_sim"]


@pytest.mark.parametrize(
    "text", ["1000000", "1_000_000", "1,000,000", "1e6", "1M", "1000k", "0.001b"]
)
def test_a_million_can_be_written_many_ways(text):
    assert parse_count(text) == 1_000_000


@pytest.mark.parametrize("text", ["", "0", "-5", "1.5", "1,5", "1.000", "nan", "1e999", "9" * 50])
def test_anything_else_is_no_count(text):
    with pytest.raises(typer.BadParameter):
        parse_count(text)


def test_a_terminal_cannot_be_steered_by_a_name():
    assert safe("Tiến\x1b[2J\r\u202e[red]") == r"Tiến\x1b[2J\r\u202e[red]"


@pytest.mark.parametrize(
    ("args", "named"),
    [
        (["simulat"], "'simulate'"),
        (["rules", "shw"], "Did you mean 'show'? See 'tienlen rules --help'."),
        (["simulate", "gredy"], "'greedy'"),
        (["simulate", "--game", "5"], "--games"),
        (["simulate", "--games", "lots"], "50k"),
        (["simulate", "--rules", "suothern"], "'southern'"),
        (["simulate", "--set", "chop=none"], "'chops'"),
        (["simulate", "--keep", "total"], "'totals'"),
        (["simulate", "--players", "53"], "2 to 52"),
        (["simulate", "--workers", "0"], "workers"),
        (["simulate", "--seed", "x"], "--seed"),
        (["compare", "greedy"], "'B'"),
        (["tournament", "greedy"], "two or more"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_fix_and_touches_nothing(
    tienlen, tmp_path, args, named
):
    (message,) = tienlen(*args).refusal().splitlines()
    assert named in message
    assert not list(tmp_path.iterdir())


def test_no_arguments_list_the_commands(tienlen):
    done = tienlen()
    assert done.status == 0
    assert [name for name in COMMANDS if f"\n  {name} " not in done.out] == []


def test_help_loads_none_of_the_heavy_libraries(pytestconfig):
    command = [sys.executable, "-X", "importtime", *TIENLEN[1:], "--help"]
    done = subprocess.run(command, capture_output=True, check=True, cwd=pytestconfig.rootpath)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "numba", "polars", "scipy", "matplotlib", "textual"}


def test_output_is_utf8_whatever_the_locale(pytestconfig):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "LC_ALL": "C"}
    output = subprocess.check_output([*TIENLEN, "-h"], env=environment, cwd=pytestconfig.rootpath)
    assert "Tiến Lên" in output.decode("utf-8")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no broken-pipe error")
def test_a_reader_that_leaves_early_causes_no_complaint(pytestconfig):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [*TIENLEN, "rules", "list"],
        stdout=writing,
        stderr=subprocess.PIPE,
        cwd=pytestconfig.rootpath,
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")
