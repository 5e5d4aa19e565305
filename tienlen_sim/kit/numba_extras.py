"""What strategies reach for and Numba lacks: `any`, `all`, `key=` in `min`/`max`, `if best:`."""

import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import intrinsic, overload

from tienlen_sim.engine.native.values import ValueType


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


def _add_truth_of_optional(test: Callable[[Any], bool], if_none: bool) -> None:
    """For a variable that starts as None, as in `best = None` … `if best:`."""

    def decide(value: Any) -> bool:
        return if_none if value is None else bool(_present(value)) != if_none

    overload(test, strict=False)(lambda value: decide if _may_be_none(value) else None)


def _add_equality_of_optional(test: Callable[[Any, Any], bool], if_equal: bool) -> None:
    def decide(left: Any, right: Any) -> bool:
        if left is None or right is None:
            return (left is None and right is None) == if_equal
        return bool(_present(left) == _present(right)) == if_equal

    def choose(left: Any, right: Any) -> Any:
        are_values = all(isinstance(_unwrapped(side), ValueType) for side in (left, right))
        return decide if are_values and (_may_be_none(left) or _may_be_none(right)) else None

    overload(test, strict=False)(choose)


def _may_be_none(kind: Any) -> bool:
    return isinstance(kind, types.Optional)


def _unwrapped(kind: Any) -> Any:
    return kind.type if _may_be_none(kind) else kind


@intrinsic  # type: ignore[untyped-decorator]
def _present(_context: Any, kind: Any) -> Any:
    def lower(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return context.cast(builder, arguments[0], kind, _unwrapped(kind))

    return _unwrapped(kind)(kind), lower


def extend_numba() -> None:
    _add_truth_of_optional(bool, if_none=False)
    _add_truth_of_optional(operator.not_, if_none=True)
    _add_equality_of_optional(operator.eq, if_equal=True)
    _add_equality_of_optional(operator.ne, if_equal=False)
    _add_test(any, deciding=True)
    _add_test(all, deciding=False)
    _add_keyed(min, operator.lt)
    _add_keyed(max, operator.gt)
