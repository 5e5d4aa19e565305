"""How far champion's answer may lie from that of players who trained long for both rule sets.

More games do not shrink this error. reports/studies/own_error.py measures it.
"""

import math
from dataclasses import replace

from tienlen_sim.stats.estimate import Estimate

# Its reach is made of a part of the change itself, and a part of the least noticeable change.
OF_THE_CHANGE = 0.1
OF_THE_NOTICEABLE = 0.5


def with_own_error(change: Estimate, noticeable: float) -> Estimate:
    """With a wider interval. Its `error` remains that of the luck, which Holm's method tests."""
    if change.mean is None or change.low is None or change.high is None:
        return change
    reach = math.hypot(OF_THE_CHANGE * change.mean, OF_THE_NOTICEABLE * noticeable)
    below, above = (math.hypot(reach, end - change.mean) for end in (change.low, change.high))
    return replace(change, low=change.mean - below, high=change.mean + above)
