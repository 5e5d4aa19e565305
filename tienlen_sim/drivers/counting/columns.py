"""The columns that a batch fills in, with one row for each seat in each deal."""

import numpy as np
from numpy.typing import NDArray

from tienlen_sim.rules import Rules, has_payments

# Most fit in a byte. The two lists are the two buffers that compiled code writes.
NARROW = (
    "entrant", "place", "cards_left", "position", "chops", "chopped", "chops_after_pass",
    "over_chops", "twos_dealt", "twos_played", "twos_chopped", "quads_dealt", "pair_runs_dealt",
    "bombs_chopped_with", "bombs_played", "bombs_broken", "bombs_held", "dragon", "instant_win",
    "frozen", "shots", "cheats", "cheats_caught", "stuck", "failed_to_block",
)  # fmt: skip
(
    ENTRANT, PLACE, CARDS_LEFT, POSITION, CHOPS, CHOPPED, CHOPS_AFTER_PASS,
    OVER_CHOPS, TWOS_DEALT, TWOS_PLAYED, TWOS_CHOPPED, QUADS_DEALT, PAIR_RUNS_DEALT,
    FIRST_FATE, _, _, _, DRAGON, INSTANT_WIN,
    FROZEN, SHOTS, CHEATS, CHEATS_CAUGHT, STUCK, FAILED_TO_BLOCK,
) = range(len(NARROW))  # fmt: skip
WIDE = ("points", "payments", "courtesy_shots", "digest")
POINTS, PAYMENTS, COURTESY_SHOTS, DIGEST = range(len(WIDE))

DIGEST_BITS = 15


def named_columns(
    narrow: NDArray[np.int8], wide: NDArray[np.float64], rules: Rules, with_digest: bool
) -> dict[str, NDArray[np.generic]]:
    """The buffers as columns, without those that the rules never fill."""
    present = {
        "instant_win": rules.instant_wins,
        "frozen": rules.frozen,
        "payments": has_payments(rules),
        "shots": rules.shots,
        "courtesy_shots": rules.shots,
        "cheats": rules.cheating,
        "cheats_caught": rules.cheating,
        "stuck": rules.finish_on_twos == "forbidden",
        "failed_to_block": rules.must_block,
        "digest": with_digest,
    }
    found = dict(zip(NARROW, narrow, strict=True)) | dict(zip(WIDE, wide, strict=True))
    order = dict.fromkeys(("entrant", "place", "points", *found))
    return {
        name: found[name].astype(np.int16) if name in ("courtesy_shots", "digest") else found[name]
        for name in order
        if present.get(name, True)
    }
