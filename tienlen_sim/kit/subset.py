"""Built-ins that strategies reach for and Numba lacks: `any`, `all`, and `key=` in `min`/`max`."""

import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import overload


def _add_test(builtin: Callable[..., bool], deciding: bool) -> None:
    def decide(items: Any) -> bool:
        for item in items:
            if bool(item) == deciding:
                return deciding
        return not deciding

    def choose(items: Any) -> Any:
        return decide if isinstance(items, types.IterableType) else None

    overload(builtin, strict=False)(choose)


def _add_keyed(builtin: Callable[..., Any], is_better: Callable[[Any, Any], bool]) -> None:
    def first_best(items: Any, key: Any) -> Any:
        listed = list(items)
        best, best_key = listed[0], key(listed[0])
        for item in listed[1:]:
            item_key = key(item)
            if is_better(item_key, best_key):
                best, best_key = item, item_key
        return best

    def choose(items: Any, key: Any) -> Any:
        fits = isinstance(items, types.IterableType) and isinstance(key, types.Callable)
        return first_best if fits else None

    overload(builtin, strict=False)(choose)


def extend_numba() -> None:
    _add_test(any, deciding=True)
    _add_test(all, deciding=False)
    _add_keyed(min, operator.lt)
    _add_keyed(max, operator.gt)
