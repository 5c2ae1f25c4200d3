"""What operators do to values. An operand of the wrong shape is absent, never an error or a false."""

import math
import operator
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from ira_dsl.checkers.core.maps import look_up
from ira_dsl.checkers.core.sets import Distinct, Searchable
from ira_dsl.checkers.display import as_text, described, kind_of, show
from ira_dsl.checkers.effort import CHARACTERS_PER_STEP, LIST_LENGTH, TEXT_LENGTH, spend
from ira_dsl.checkers.values import Length, Untyped, equal, is_list, is_number
from ira_dsl.limits import Limit
from ira_dsl.outcomes import Absent

NUMBER_SIZE = Limit("a number that a rule computes", 1000, "bits")

_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
}
_SET_OPERATIONS: dict[str, Callable[[Distinct[Any], Distinct[Any]], list[Any]]] = {
    "|": lambda left, right: [*left, *right],
    "&": lambda left, right: [item for item in left if item in right],
    "-": lambda left, right: [item for item in left if item not in right],
}

# Operator, left, right: result. The type checker reads this table too.
RESULTS = {
    **{(symbol, "number", "number"): "number" for symbol in _ARITHMETIC},
    **{(symbol, "set", "set"): "set" for symbol in _SET_OPERATIONS},
    ("+", "text", "text"): "text",
    ("*", "text", "number"): "text",
    ("*", "number", "text"): "text",
    ("+", "list", "list"): "list",
    ("*", "list", "number"): "list",
    ("*", "number", "list"): "list",
    ("+", "date", "duration"): "date",
    ("+", "duration", "date"): "date",
    ("-", "date", "duration"): "date",
    ("-", "date", "date"): "duration",
    ("+", "duration", "duration"): "duration",
    ("-", "duration", "duration"): "duration",
    ("*", "duration", "number"): "duration",
    ("*", "number", "duration"): "duration",
    ("/", "duration", "number"): "duration",
    ("/", "duration", "duration"): "number",
}


def _typed(value: Any, other: Any) -> Any:
    """Untyped text is a number or a date where it spells one, unless it is put next to real text."""
    if not isinstance(value, Untyped) or type(other) is str:
        return value
    number = value.as_number()
    return number if number is not None else value.as_date() or value


def _compute_numbers(symbol: str, left: float, right: float) -> float:
    if symbol == "**" and abs(left) > 1:
        NUMBER_SIZE.enforce(right * (int(abs(left)).bit_length() - 1), "this power")
    result = _ARITHMETIC[symbol](left, right)
    if isinstance(result, complex):
        raise Absent(f"{show(left)} has no real root")
    if isinstance(result, int):
        NUMBER_SIZE.enforce(result.bit_length(), "the result")
    elif not math.isfinite(result):
        raise OverflowError("it is too large")
    lengths = isinstance(left, Length) + isinstance(right, Length)
    scaled = lengths == 1 and (symbol == "*" or (symbol == "/" and isinstance(left, Length)))
    return Length(result) if scaled or (lengths and symbol in "+-") else result


def _compute_sequences(symbol: str, left: Any, right: Any) -> Any:
    left, right = (right, left) if is_number(left) else (left, right)
    right = whole(right) if symbol == "*" else right
    limit = TEXT_LENGTH if isinstance(left, str) else LIST_LENGTH
    limit.enforce(len(left) * right if symbol == "*" else len(left) + len(right), "the result")
    result = _ARITHMETIC[symbol](*(list(side) if is_list(side) else side for side in (left, right)))
    if is_list(result):  # A long text is cheap to list many times, and dear to compare as often.
        spend(sum(len(item) for item in result if isinstance(item, str)) // CHARACTERS_PER_STEP)
    return result


def compute(symbol: str, left: Any, right: Any) -> Any:
    try:
        if is_number(left) and is_number(right) and symbol in _ARITHMETIC:
            return _compute_numbers(symbol, left, right)
        left, right = _typed(left, right), _typed(right, left)
        if isinstance(left, Distinct) and isinstance(right, Distinct) and symbol in _SET_OPERATIONS:
            return Distinct(_SET_OPERATIONS[symbol](left, right))
        result = RESULTS.get((symbol, kind_of(left), kind_of(right)))
        if result is None:
            raise Absent(f"`{symbol}` cannot be applied to {described(left)} and {described(right)}")
        if result in ("text", "list"):
            return _compute_sequences(symbol, left, right)
        if is_number(left) and is_number(right):
            return _compute_numbers(symbol, left, right)
        return _ARITHMETIC[symbol](left, right)
    except ArithmeticError as error:
        raise Absent(f"{show(left)} {symbol} {show(right)} has no result: {error.args[-1]}") from None


def multiplied(left: Any, right: Any) -> Any:
    """`*` where neither side is known to be text or a list: a cell's text is not repeated, but absent."""
    for side in (left, right):
        if kind_of(_typed(side, None)) in ("text", "list"):
            raise Absent(f"found {described(side)} where a number is needed")
    return compute("*", left, right)


def concatenated(left: Any, right: Any) -> Any:
    """`+` where one side is known to be text, so that the other is not read as a number."""
    return compute("+", *(str(side) if isinstance(side, Untyped) else side for side in (left, right)))


def first_true(*values: Any) -> Any:
    return next(filter(None, values), values[-1])


def whole(value: Any) -> int:
    value = _typed(value, None)
    if not is_number(value) or value % 1 != 0:
        raise Absent(f"found {described(value)} where a whole number is needed")
    return int(value)


def order(left: Any, right: Any) -> int:
    """Return -1, 0 or 1. Values that are equal within the tolerance are neither less nor greater."""
    left, right = _typed(left, right), _typed(right, left)
    if is_number(left) and is_number(right):
        return 0 if equal(left, right) else -1 if left < right else 1
    spend()
    if is_list(left) and is_list(right):
        unequal = (order(a, b) for a, b in zip(left, right, strict=False) if not equal(a, b))
        return next(unequal, 0) or order(len(left), len(right))
    kind = kind_of(left)
    if kind != kind_of(right) or kind not in ("text", "date", "duration", "bool"):
        raise Absent(f"{described(left)} and {described(right)} cannot be put in order")
    return 0 if equal(left, right) else -1 if left < right else 1


def at_most(left: Any, right: Any) -> bool:
    if isinstance(left, Distinct) or isinstance(right, Distinct):
        return (right if isinstance(right, Distinct) else Distinct(items_of(right))).covers(items_of(left))
    return order(left, right) <= 0


def less(left: Any, right: Any) -> bool:
    if isinstance(left, Distinct) or isinstance(right, Distinct):
        return at_most(left, right) and not at_most(right, left)
    return order(left, right) < 0


def searchable(container: Any) -> Any:
    return container if isinstance(container, str) else Searchable(items_of(container))


def within(item: Any, container: Any) -> bool:
    if isinstance(container, str) and not isinstance(item, str):
        raise Absent(f"cannot look for {described(item)} in text")
    return item in container


COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": equal,
    "!=": lambda left, right: not equal(left, right),
    "<": less,
    "<=": at_most,
    ">": lambda left, right: less(right, left),
    ">=": lambda left, right: at_most(right, left),
    "in": within,
    "not in": lambda item, container: not within(item, container),
}


def items_of(value: Any) -> Any:
    """Return what `for` goes through: a list's items, a text's characters, a map's keys."""
    if not is_list(value) and not isinstance(value, str | dict):
        raise Absent(f"found {described(value)} where a list is needed")
    return value


def item_at(owner: Any, key: Any) -> Any:
    if isinstance(owner, dict):
        if found := look_up(owner, key):
            return found[0]
        raise Absent(f"there is no key {show(key)}; there are {show(list(owner))}")
    items, position = items_of(owner), whole(key)
    if not -len(items) <= position < len(items):
        raise Absent(f"there is no item {position}; there are {len(items)}")
    return items[position]


def slice_of(owner: Any, *bounds: Any) -> Any:
    cut = slice(*(None if bound is None else whole(bound) for bound in bounds))
    if isinstance(owner, dict) or cut.step == 0:
        raise Absent(f"{described(owner)} cannot be sliced like this")
    return items_of(owner)[cut]


def formatted(value: Any, specification: str) -> str:
    """A field of an f-string."""
    if not specification:
        return as_text(value)
    if isinstance(value, Untyped) and specification[-1] in "dfeg%,":
        value = _typed(value, None)
    if isinstance(value, float) and value.is_integer() and specification[-1] not in "feg%":
        value = int(value)
    try:
        if is_number(value) or isinstance(value, str | datetime):
            return format(value, specification)
    except (ValueError, OverflowError):
        pass
    raise Absent(f"{described(value)} cannot be formatted with `{specification}`")


def negated(value: Any) -> Any:
    return -value if isinstance(value, timedelta) else compute("-", 0, value)
