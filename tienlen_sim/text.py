"""Keeps a user's text as text, in a terminal, on a page and in a chart."""

import re

_HIDDEN = re.compile(
    r"""[\x00-\x1f\x7f-\x9f\u2028\u2029]  # controls and line breaks
      | [\u202a-\u202e\u2066-\u2069]      # the marks that reverse the text after them
      | [\ufffe\uffff]                    # what XML cannot hold""",
    re.VERBOSE,
)
# How Python holds the bytes of a file name or an argument that the locale cannot read.
_RAW_BYTES = re.compile(r"[\udc80-\udcff]+")


def well_formed(text: str) -> str:
    """`text` with its raw bytes read as UTF-8, and those that are not spelled out as escapes."""
    read = _RAW_BYTES.sub(_as_utf8, text)
    return read.encode(errors="backslashreplace").decode()


def printable(text: str, *, keep: str = "") -> str:
    """`text` with whatever has no printed form spelled out as an escape.

    The result is one line, unless the characters in `keep` include the line feed.
    """
    text = well_formed(text)
    return _HIDDEN.sub(lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)


def _as_utf8(raw: re.Match[str]) -> str:
    return raw[0].encode(errors="surrogateescape").decode(errors="surrogateescape")
