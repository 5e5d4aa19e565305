"""One set of weights for every rule set: a sum of layers, each times one of the table's terms.

The sum is taken once for a table, so a move costs what it would with weights of the table's own.
It goes element by element in a fixed order, which gives the same bits on every processor.
"""

import json
import math
import zipfile
import zlib
from collections.abc import Mapping
from functools import cache
from io import BytesIO

import numpy as np
from numpy.typing import NDArray

from tienlen_sim.learning.learned_range import beyond_range
from tienlen_sim.learning.nearest import TrainedFor
from tienlen_sim.learning.rewards import leads_again, set_rewards
from tienlen_sim.learning.terms import terms_of
from tienlen_sim.learning.weights import (
    ROW_STEPS,
    Floats,
    Trained,
    all_arrays_of,
    flat,
    model_of,
    new_memory,
    set_flat,
)

_MIDDLE = 128  # added to every count of steps, so that nearly all of them fit in the low byte

_USUAL_MARGIN, _MARGIN_A_STEP = 3.8, 0.8  # a wider margin is slower, and misses less


@cache
def _steps() -> Floats:
    """For each weight, what it is stored as a whole count of."""
    memory = new_memory()
    for name, array in all_arrays_of(memory).items():
        array[:] = 1 / ROW_STEPS if name.endswith("rows") else 1 / 2048
    return np.maximum(flat(memory), np.float32(1 / 2048))


def stack_file(layers: Mapping[str, Floats], lead_worths: Mapping[str, float], games: int) -> bytes:
    """A zip of the layers. Each has its low bytes and then its high ones, which packs well."""
    file = BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("about", json.dumps({"games": games, "lead_worths": lead_worths}))
        for name, layer in layers.items():
            counts = np.rint(layer / _steps()) + _MIDDLE
            if np.abs(counts).max() >= 2**15:
                raise ValueError(f"a weight of {name} is too large to store")
            planes = counts.astype("<i2").view(np.uint8).reshape(-1, 2).T.tobytes()
            # Weights hold few true repeats, so this packs a tenth tighter than a zip's own way.
            packer = zlib.compressobj(memLevel=9, strategy=zlib.Z_RLE)
            archive.writestr(name, packer.compress(planes) + packer.flush())
    return file.getvalue()


def _look_margin(terms: Mapping[str, float]) -> float:
    """The further a table is from the usual one, the less the first look knows its moves."""
    squares = (term * term for name, term in terms.items() if name != "base")
    return _USUAL_MARGIN + _MARGIN_A_STEP * math.sqrt(math.fsum(squares))


class Stack:
    def __init__(self, content: bytes) -> None:
        self._archive = zipfile.ZipFile(BytesIO(content))
        about = json.loads(self._archive.read("about"))
        self.games: int = about["games"]
        self.lead_worths: dict[str, float] = about["lead_worths"]  # for each layer
        self._unpacked: dict[str, NDArray[np.int16] | None] = {}

    def weights_for(self, table: TrainedFor) -> Trained:
        terms = {name: term for name, term in terms_of(table).items() if term}
        counts = np.zeros_like(_steps())
        for name, term in terms.items():
            counts += self._counts(name) * np.float32(term)
        memory = new_memory()
        # Whole steps again, so that a weights file of these holds just the same.
        set_flat(memory, np.rint(counts) * _steps())

        model = model_of(memory)
        set_rewards(model, table)
        model.look_margin = _look_margin(terms)
        if beyond_range(table.rules, table.players):  # so that `master` does not trust the critic
            model.rules_key = 0
        edge = math.fsum(term * self.lead_worths[name] for name, term in terms.items())
        model.lead_worth = model.unit * edge * leads_again(table)
        return Trained(memory, table, self.games)

    def layer(self, name: str) -> Floats:
        return self._counts(name) * _steps()

    def _counts(self, name: str) -> NDArray[np.int16]:
        """Kept from its second use on: a search seats hundreds of tables, and most runs one."""
        if (layer := self._unpacked.get(name)) is None:
            planes = zlib.decompress(self._archive.read(name))
            low, high = np.frombuffer(planes, np.uint8).reshape(2, -1)
            layer = high.view(np.int8) * np.int16(256) + low - np.int16(_MIDDLE)
            self._unpacked[name] = layer if name in self._unpacked else None
        return layer
