import pytest

from tests.runs.support import Process, write_bot


@pytest.fixture
def python(tmp_path):
    """Starts real processes in `tmp_path`, and ends those that a failed test leaves."""
    started = []

    def start(*args, **options):
        started.append(Process(tmp_path, *args, **options))
        return started[-1]

    yield start
    for process in started:
        process.end()


@pytest.fixture
def command(python, tmp_path):
    """Starts `tienlen LINE` as a real process, next to bot.py."""
    write_bot(tmp_path)

    def start(line, trap="none 0", env=None, **options):
        environment = {"TRAP": trap, **(env or {})}
        return python("-m", "tienlen_sim", *line.split(), env=environment, **options)

    return start
