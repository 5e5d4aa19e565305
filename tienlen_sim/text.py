"""Keeps a user's text as text, in a terminal, on a page and in a chart."""

import re

_HIDDEN = re.compile(
    r"""[\x00-\x1f\x7f-\x9f\u2028\u2029]  # controls and line breaks
      | [\u202a-\u202e\u2066-\u2069]      # the marks that reverse the text after them
      | [\ud800-\udfff\ufffe\uffff]       # what UTF-8 or XML cannot hold""",
    re.VERBOSE,
)


def printable(text: str, *, keep: str = "") -> str:
    """`text` with whatever has no printed form spelled out as an escape.

    The result is one line, unless the characters in `keep` include the line feed.
    """
    return _HIDDEN.sub(lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)
