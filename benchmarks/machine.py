"""What the measurements ran on."""

import platform
import re
from datetime import date
from importlib.metadata import version
from pathlib import Path

from loky import cpu_count


class Unavailable(Exception):
    """This machine lacks something that a measurement needs. The message says what."""


def cores() -> int:
    return int(cpu_count())


def description() -> str:
    return (
        f"Measured on {date.today()}: {_processor()}, cores: {cores()}, {platform.system()}, "
        f"Python {platform.python_version()}, Numba {version('numba')}."
    )


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    text = details.read_text(encoding="utf-8") if details.exists() else ""
    named = re.search(r"^model name\s*: (.+)", text, re.MULTILINE)
    return named[1] if named else platform.processor() or platform.machine()
