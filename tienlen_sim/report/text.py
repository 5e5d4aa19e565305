"""Keeps a user's text as text."""

import unicodedata

# Controls, surrogates and line breaks; the marks that reverse text; two that XML forbids.
_UNPRINTABLE_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}
_UNPRINTABLE = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufffe\uffff")


def printable(text: str) -> str:
    """`text` on one line, with whatever has no printed form spelled out as an escape."""
    return text if text.isprintable() else "".join(map(_spelled, text))


def _spelled(char: str) -> str:
    hidden = char in _UNPRINTABLE or unicodedata.category(char) in _UNPRINTABLE_CATEGORIES
    return ascii(char)[1:-1] if hidden else char
