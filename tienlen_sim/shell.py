"""The one writer of the commands that are printed for a user to paste.

A command ends its sentence, after a colon. Screens find it there, and never break it across lines.
"""

import re
import shlex
import subprocess
import sys

from tienlen_sim.rules import Rules
from tienlen_sim.rules.writing import rules_options


def command(name: str, *arguments: object, rules: Rules | None = None, **options: object) -> str:
    """`command("simulate", "greedy", rules=rules, on_fault="forfeit", report=True)`

    An option that is None or False is left out, and one that is a list or a tuple is repeated.
    `from_` stands for `--from`.
    """
    words = ["tienlen", *name.split(), *map(_not_an_option, arguments)]
    words += rules_options(rules) if rules else []
    for key, given in options.items():
        option = "--" + key.strip("_").replace("_", "-")
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is not None and value is not False:
                words += [option] if value is True else [option, str(value)]
    return shell_line(*words)


def shell_line(*words: object) -> str:
    quote = _quoted_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(word)) for word in words)


def _not_an_option(argument: object) -> str:
    """Only a path can begin with a dash."""
    return re.sub("^-", "./-", str(argument))


def _quoted_for_windows(word: str) -> str:
    if re.fullmatch(r"[\w@+=:./\\-]+", word):
        return word
    # Python quotes a word only if it has a space, but the shell also acts on < > & | and more.
    return '"' + subprocess.list2cmdline([f" {word}"])[2:]
