"""Why a strategy cannot be compiled: the user's line and one reason, out of Numba's many."""

import dis
import linecache
import re
from types import FunctionType

from tienlen_sim.kit.code_hash import codes_in, functions_reached

USE_THE_VIEW = "take chance from view.random(), view.random_below(n) or view.random_move()"
_NO_DICT = (
    "compiled code has no dict; use an array with a place for each key, such as "
    "np.zeros(13) by rank, or view.memory to keep numbers between turns"
)
_REWRITE = "\nRewrite that line in the compiled subset of Python, or remove compiled=True."
_DICTS = ("dict", "defaultdict", "Counter")
_NOISE = re.compile(r"Failed in |No implementation of|There are \d+|- Of which|- Resol|Overload")
_JARGON = re.compile(
    r"During:.*|<iv=None>|type\(CPUDispatcher\(.*?>\)\)|\s*\(<.*|: Cannot determine.*| for '.*"
    r"|\. Raised from.*"
)
_IN_PLAIN_WORDS = {
    r"No conversion from (.+?) to Move": r"it must return a Move, not \1",
    r"yield in a closure": "compiled code has no generators; put [ ] around the expression",
    r"Cannot capture the non-constant value associated with variable '(\w+)'": (
        r"a key= function cannot use the variable \1; write a loop"
    ),
    r"Type of variable '\$": "a value's type is unclear; in place of :=, assign on a line above",
    r"cards must be Cards, not list": "cards cannot be a list; join them with +, or use of_rank",
    r">>> (m(?:in|ax))\(.*key=": r"the key= function of \1 cannot be compiled for these items",
    r"Unknown attribute '(\w+)' of type Module": r"import \1 by name: from MODULE import \1",
    r"reflected|global name.*<class '(list|dict|set)'>": (
        "a global cannot be a list, a set or a dict; use a tuple or a NumPy array"
    ),
    r">>> (.*)": r"compiled code has no \1",
}


def explain(function: FunctionType, error: Exception) -> str:
    if place := _first_dict(function):
        return refusal(function, _NO_DICT, *place)
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    lines = (line.strip() for line in text.splitlines())
    reason = next((line for line in lines if line and not _NOISE.match(line)), repr(error))
    for pattern, words in _IN_PLAIN_WORDS.items():
        if found := re.search(pattern, reason):
            reason = found.expand(words)
            break
    return refusal(function, _JARGON.sub("", reason)[:300], *_culprit(function, text))


def refusal(
    function: FunctionType, reason: str, file: str, line: int, advice: str = _REWRITE
) -> str:
    return (
        f"The strategy {function.__name__} cannot be compiled: {reason}\n"
        f"  {file}, line {line}: {linecache.getline(file, line).strip()}{advice}"
    )


def _first_dict(function: FunctionType) -> tuple[str, int] | None:
    """Numba's own errors about one seldom mention it."""
    for reached in functions_reached(function):
        for code in codes_in(reached.__code__):
            for step in dis.get_instructions(code):
                names_one = step.opname == "LOAD_GLOBAL" and step.argval in _DICTS
                if (names_one or step.opname.endswith("_MAP")) and step.positions:
                    return code.co_filename, step.positions.lineno or code.co_firstlineno
    return None


def _culprit(function: FunctionType, text: str) -> tuple[str, int]:
    """The innermost place in the user's files that an error names."""
    files = {reached.__code__.co_filename for reached in functions_reached(function)}
    for match in re.finditer(r'File "(.+?)", line (\d+)|(?:at|in|from) (\S.*?) \((\d+)\)', text):
        name = re.split(r"[\\/]", match[1] or match[3])[-1]
        for file in files:
            if file.endswith(name):
                return file, int(match[2] or match[4])
    return function.__code__.co_filename, function.__code__.co_firstlineno
