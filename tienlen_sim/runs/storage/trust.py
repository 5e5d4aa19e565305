"""What this user has already run or allowed.

It is kept in the user's own data folder, where a run folder from somebody else has no say. Each
fact is an empty file, named by its hash.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

from tienlen_sim.environment import data_folder
from tienlen_sim.errors import BadInput
from tienlen_sim.runs.storage.manifest import read_manifest


def remember(fact: object) -> None:
    """Where that is impossible, the user is asked again."""
    with suppress(OSError):
        _mark(fact).parent.mkdir(parents=True, exist_ok=True)
        _mark(fact).touch()


def is_remembered(fact: object) -> bool:
    with suppress(OSError):
        return _mark(fact).is_file()
    return False


def allow(run: Path) -> None:
    """Note that the user has run all that this run stores, so printed commands may say so too."""
    with suppress(BadInput, OSError):
        remember(_identity(run))


def was_allowed(run: Path) -> bool:
    with suppress(BadInput, OSError):
        return is_remembered(_identity(run))
    return False


def _identity(run: Path) -> object:
    plan = read_manifest(run).plan
    seated = [(each.spec, each.fingerprint) for each in plan.entrants]
    return str(run.resolve()), str(Path.cwd()), plan.seed, seated


def _mark(fact: object) -> Path:
    return data_folder() / "allowed" / hashlib.sha256(ascii(fact).encode()).hexdigest()
