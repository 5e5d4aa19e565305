"""Short names for bots, whose own name is a whole command."""

import re
from collections import Counter
from collections.abc import Iterable

from tienlen_sim.runs.plan import LABEL, EntrantRecord

_LONGEST = 18  # as wide as a table's heading
_FILE = re.compile(r"""([^\s/\\'"=]+\.[A-Za-z]\w{0,4})(?=['"\s]|$)""")


def bot_labels(entrants: Iterable[EntrantRecord]) -> dict[str, str]:
    """For each name that is too long: the first file in the command, or else its program."""
    labels, seen = {}, Counter[str]()
    for name in dict.fromkeys(each.name for each in entrants if each.is_bot):
        if len(name) > _LONGEST and not name.startswith(LABEL):
            words = name.partition(":")[2]
            file = next(iter(_FILE.findall(words)), re.split(r"[/\\]", words.split()[0])[-1])
            label = LABEL + file[len(LABEL) - _LONGEST :]
            seen[label] += 1
            labels[name] = label + f" ({seen[label]})" * (seen[label] > 1)
    return labels
