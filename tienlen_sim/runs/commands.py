"""Commands that a user can paste into a shell."""

import shlex
import subprocess
import sys
from pathlib import Path


def shell_line(*words: object) -> str:
    texts = [str(word) for word in words]
    return subprocess.list2cmdline(texts) if sys.platform == "win32" else shlex.join(texts)


def resume_command(folder: Path) -> str:
    return shell_line("tienlen", "resume", folder)


def replay_command(folder: Path, game: int) -> str:
    return shell_line("tienlen", "replay", folder, "--game", game)
