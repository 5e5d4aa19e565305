"""Makes the weights in strategies/weights/, in about 40 minutes of one core.

They are part of `champion@1` and `master@1`: write them elsewhere, unless you are making version 2.
"""

import argparse
from pathlib import Path

import tienlen_sim as tl
from tienlen_sim.learning.nearest import TrainedFor
from tienlen_sim.learning.training import Pace, Trainer
from tienlen_sim.learning.weights import read_weights
from tienlen_sim.rules import DEFAULT_PRESET, PRESETS

# With its returns resting less on the critic, a network learns slowly but gets further.
POLISH = Pace(
    first_rate=7e-4,
    last_rate=1e-5,
    first_entropy_bonus=0.01,
    last_entropy_bonus=0.004,
    decay=0.005,
    trace=0.9,
    deals_a_step=500,
)
# The preset whose four seats each starts from, and its games there.
ADAPTED = {
    "fayetteville": (DEFAULT_PRESET, 60_000),
    "new-orleans": (DEFAULT_PRESET, 50_000),
    "southern": (DEFAULT_PRESET, 80_000),
    "northern": (DEFAULT_PRESET, 100_000),
    "dem-la": ("southern", 80_000),
    "nhat-an-tat": ("dem-la", 50_000),
    "viet-cong": (DEFAULT_PRESET, 40_000),
}
OTHER_TABLE_GAMES = 40_000


def train(
    folder: Path, name: str, start: str | None, games: int, seed: int = 1, pace: Pace | None = None
) -> None:
    """Write NAME.npz, unless it is there already. A name starts with a preset and ends in seats."""
    path = folder / f"{name}.npz"
    if path.exists():
        return
    preset, _, players = name.removesuffix("-rough").rpartition("-")
    weights = read_weights((folder / f"{start}.npz").read_bytes()) if start else None
    trainer = Trainer(
        TrainedFor(tl.load_rules(preset), int(players)), weights, games, seed, pace=pace
    )
    while not trainer.is_done:
        trainer.step()
    path.write_bytes(trainer.trained().content())
    print(path, flush=True)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    usual = f"{DEFAULT_PRESET}-4"
    train(folder, f"{usual}-rough", None, 1_500_000)
    train(folder, usual, f"{usual}-rough", 700_000, seed=2, pace=POLISH)
    for preset, (parent, games) in ADAPTED.items():
        train(folder, f"{preset}-4", f"{parent}-4", games, seed=3)
    for preset in PRESETS:
        for players in (3, 2):
            train(
                folder,
                f"{preset}-{players}",
                f"{preset}-{players + 1}",
                OTHER_TABLE_GAMES,
                seed=players + 2,
            )
    train(folder, f"{DEFAULT_PRESET}-6", usual, OTHER_TABLE_GAMES, seed=6)
    train(folder, f"{DEFAULT_PRESET}-8", f"{DEFAULT_PRESET}-6", OTHER_TABLE_GAMES // 2, seed=8)
    (folder / f"{usual}-rough.npz").unlink()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the weights go")
    main(parser.parse_args().folder)
