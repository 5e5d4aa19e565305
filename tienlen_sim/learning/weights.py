"""Weights files: NumPy's zip of plain arrays, with a note of what they were trained for.

Nothing in one is a pickle. The rows of features are nearly all of it, and are stored in 128ths.
"""

import json
import math
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tienlen_sim.engine.native.vectors import Narrow, Wide, aligned_zeros, bytes_of
from tienlen_sim.errors import BadInput
from tienlen_sim.files import MB
from tienlen_sim.learning.features import (
    CRITIC_FEATURES,
    DESCRIBED_SEATS,
    POLICY_FEATURES,
    READER_FEATURES,
)
from tienlen_sim.learning.first_look import LOOK_ROWS
from tienlen_sim.learning.nearest import TrainedFor
from tienlen_sim.learning.network import CRITIC, POLICY, READER, Model, Network, model_in

Floats = NDArray[np.float32]

FORMAT, FORMAT_VERSION = "tienlen-weights", 1
ROW_STEPS = 128
_MOST_UNPACKED_BYTES = 4 * MB


def new_memory() -> NDArray[np.uint8]:
    """Room for a `Model`, all zeros."""
    return aligned_zeros(Model.size)


def model_of(memory: NDArray[np.uint8]) -> Model:
    return model_in(bytes_of(memory))


def arrays_of(memory: NDArray[np.uint8]) -> dict[str, NDArray[np.float32]]:
    """The weights of a model by name, sharing its memory."""
    arrays = {}
    for name, index, features, outputs in (
        ("policy", POLICY, POLICY_FEATURES, 1),
        ("critic", CRITIC, CRITIC_FEATURES, DESCRIBED_SEATS),
        ("reader", READER, READER_FEATURES, 1),
    ):
        shapes = {
            "rows": (features, Wide.lanes),
            "mixing": (Wide.lanes, Narrow.lanes),
            "bias": (Narrow.lanes,),
            "outputs": (outputs, Narrow.lanes),
        }
        for part, shape in shapes.items():
            start = index * Network.size + Network.fields[part].offset
            arrays[f"{name}_{part}"] = np.ndarray(shape, np.float32, memory, start)
    return arrays


def all_arrays_of(memory: NDArray[np.uint8]) -> dict[str, Floats]:
    """With the first look, which weights files do not hold."""
    start = Model.fields["first_look"].offset
    look: Floats = np.ndarray((LOOK_ROWS, Wide.lanes), np.float32, memory, start)
    return {"first_look_rows": look} | arrays_of(memory)


def flat(memory: NDArray[np.uint8]) -> Floats:
    """All the weights in a row, padded to whole vectors."""
    parts = [array.ravel() for array in all_arrays_of(memory).values()]
    return np.concatenate([*parts, np.zeros(-sum(map(len, parts)) % Wide.lanes, np.float32)])


def set_flat(memory: NDArray[np.uint8], weights: Floats) -> None:
    start = 0
    for array in all_arrays_of(memory).values():
        array.ravel()[:] = weights[start : start + array.size]
        start += array.size


@dataclass(frozen=True, eq=False)
class Trained:
    """A model, and how it came to be."""

    memory: NDArray[np.uint8]
    table: TrainedFor
    games: int  # of self-play, counting those of the weights that it started from

    def content(self) -> bytes:
        """The weights file."""
        model = model_of(self.memory)
        about = {"format": FORMAT, "format_version": FORMAT_VERSION, **self.table.as_json()}
        about |= {"games": self.games, "unit": model.unit, "lead_worth": model.lead_worth}
        about["pride"] = [model.pride[place] for place in range(self.table.players)]
        stored: dict[str, Any] = {"about": np.frombuffer(json.dumps(about).encode(), np.uint8)}
        for name, array in arrays_of(self.memory).items():
            in_steps = np.rint(array * ROW_STEPS).clip(-(2**15), 2**15 - 1).astype("<i2")
            stored[name] = in_steps if name.endswith("rows") else array.astype("<f4")
        file = BytesIO()
        np.savez_compressed(file, **stored)
        return file.getvalue()


def read_weights(content: bytes) -> Trained:
    """The model in a weights file. A refusal says "It", for the caller to name the file."""
    with refusing_damage():
        with zipfile.ZipFile(BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED_BYTES:
                raise BadInput("It is too large to be a weights file from 'tienlen train'.")
        with np.load(BytesIO(content), allow_pickle=False) as stored:
            return _unpacked(stored)


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except KeyError:
        raise BadInput("It is not a weights file from 'tienlen train'.") from None
    except Exception:  # zipfile, zlib, NumPy and json have a dozen kinds between them
        raise BadInput("It is damaged, or is not a weights file from 'tienlen train'.") from None


def _unpacked(stored: Any) -> Trained:
    about = json.loads(stored["about"].tobytes())
    if about["format"] != FORMAT:
        raise KeyError("format")
    if about["format_version"] > FORMAT_VERSION:
        raise BadInput("It was written by a newer tienlen. Upgrade to use it.")
    memory = new_memory()
    for name, array in arrays_of(memory).items():
        found = stored[name]
        if found.shape != array.shape or not np.isfinite(found).all():
            raise ValueError(name)
        array[:] = found / ROW_STEPS if name.endswith("rows") else found
    model, table = model_of(memory), TrainedFor.from_json(about)
    model.unit, model.lead_worth = float(about["unit"]), float(about["lead_worth"])
    if not (0 < model.unit < math.inf and math.isfinite(model.lead_worth)):
        raise ValueError("unit")
    for place, pride in enumerate(
        np.asarray_chkfinite(about.get("pride", ()), float)[: table.players]
    ):
        model.pride[place] = pride
    model.par, model.rules_key = table.par, table.key
    return Trained(memory, table, int(about["games"]))
