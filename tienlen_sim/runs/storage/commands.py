"""The commands that go on with a stored run, and the folders that they name.

They carry `--stored-source` only for a run that the user has allowed already.
"""

import re
from pathlib import Path

from tienlen_sim.runs.storage.manifest import MANIFEST
from tienlen_sim.runs.storage.trust import was_allowed
from tienlen_sim.shell import command


def round_folder(folder: Path, number: int) -> Path:
    return folder / "rounds" / f"{number:04}"


def whole_run(folder: Path) -> Path:
    """The run of which `folder` is a round, or else the folder itself."""
    is_round = folder.parent.name == "rounds" and re.fullmatch("[0-9]{4}", folder.name)
    return (
        folder.parent.parent if is_round and (folder.parent.parent / MANIFEST).exists() else folder
    )


def resume_command(folder: Path) -> str:
    return command("resume", whole_run(folder), stored_source=was_allowed(whole_run(folder)))


def replay_command(folder: Path, game: int) -> str:
    is_allowed = was_allowed(folder) or was_allowed(whole_run(folder))
    return command("replay", folder, game=game, stored_source=is_allowed)
