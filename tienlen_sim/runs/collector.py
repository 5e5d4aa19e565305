"""The garbage collector's setting for a process of our own: the command, or a worker."""

import gc

# Starting makes some 200,000 objects that live to the end, most of them in the libraries.
_OBJECTS_BETWEEN_PASSES = 300_000


def collect_rarely() -> None:
    """So rarely that starting needs no pass, which would take long and find nothing."""
    gc.set_threshold(_OBJECTS_BETWEEN_PASSES)
