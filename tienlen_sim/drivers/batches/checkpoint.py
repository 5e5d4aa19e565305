"""The finished games of a shard that is still being played, kept in a file every few seconds.

It holds each batch's own arrays, so a shard that goes on from it ends with the very same bits.
"""

import time
from collections import defaultdict
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np
from numpy.typing import NDArray

from tienlen_sim.drivers.counting import columns
from tienlen_sim.drivers.counting.counters import CELLS
from tienlen_sim.files import write_whole
from tienlen_sim.version import __version__

Counted = dict[str, NDArray[Any]]

SECONDS_BETWEEN_SAVES = 2.0
_PLAY_FOR_EACH_SAVE = 20  # saving takes at most a twentieth of the time
# Another release may lay the arrays out differently. Its games are then played again.
_LAYOUT = f"{__version__} {CELLS} {columns.NARROW} {columns.WIDE}"


class Checkpoint:
    def __init__(self, path: Path) -> None:
        self._path, self._due = path, time.monotonic() + SECONDS_BETWEEN_SAVES
        self._batches, self._begun = _read(path), 0

    def next_batch(self) -> Counted:
        """What was kept of the shard's next batch, if anything. The batch updates it."""
        self._begun += 1
        return self._batches[self._begun - 1]

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    def save(self) -> None:
        began, file = time.monotonic(), BytesIO()
        arrays: dict[str, Any] = {
            f"{number} {name}": array
            for number, counted in self._batches.items()
            for name, array in counted.items()
        }
        np.savez_compressed(file, layout=_LAYOUT, **arrays)
        with suppress(OSError):  # a full disk is reported when the shard is stored
            self._path.parent.mkdir(exist_ok=True)
            write_whole(self._path, file.getvalue())
        now = time.monotonic()
        self._due = now + max(SECONDS_BETWEEN_SAVES, _PLAY_FOR_EACH_SAVE * (now - began))


def checkpoint_path(folder: Path, blocks: range) -> Path:
    return folder / f"{blocks[0]}-{blocks[-1]}.npz"


def games_in(path: Path) -> int:
    return sum(int(counted["games"]) for counted in _read(path).values())


def _read(path: Path) -> defaultdict[int, Counted]:
    """Nothing, if the file is missing or damaged."""
    batches: defaultdict[int, Counted] = defaultdict(dict)
    try:
        with np.load(BytesIO(path.read_bytes())) as stored:
            if stored["layout"] == _LAYOUT:
                for key in set(stored) - {"layout"}:
                    number, name = key.split()
                    batches[int(number)][name] = stored[key]
    except (OSError, EOFError, ValueError, KeyError, BadZipFile, ZlibError):
        batches.clear()
    return batches
