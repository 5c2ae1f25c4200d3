"""What operators do to values. An operand of the wrong shape is absent, never an error or a false."""

import operator
from collections.abc import Callable, Hashable
from datetime import datetime, timedelta
from typing import Any

from ira_dsl.checkers.core.sets import Distinct, Searchable
from ira_dsl.checkers.display import as_text, kind_of, show
from ira_dsl.checkers.values import Length, Untyped, equal, is_list, is_number
from ira_dsl.limits import Limit
from ira_dsl.outcomes import Absent

VALUE_LENGTH = Limit("a text or list that a rule builds", 20_000_000, "items")
NUMBER_SIZE = Limit("a number that a rule computes", 4096, "bits")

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


def described(value: Any) -> str:
    return "nothing (None)" if value is None else f"the {kind_of(value)} {show(value)}"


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
    lengths = isinstance(left, Length) + isinstance(right, Length)
    scaled = lengths == 1 and (symbol == "*" or (symbol == "/" and isinstance(left, Length)))
    return Length(result) if scaled or (lengths and symbol in "+-") else result


def _compute_sequences(symbol: str, left: Any, right: Any) -> Any:
    left, right = (right, left) if is_number(left) else (left, right)
    right = whole(right) if symbol == "*" else right
    VALUE_LENGTH.enforce(len(left) * right if symbol == "*" else len(left) + len(right), "the result")
    return _ARITHMETIC[symbol](*(list(side) if is_list(side) else side for side in (left, right)))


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
        return (
            _compute_numbers(symbol, left, right)
            if is_number(left) and is_number(right)
            else (_ARITHMETIC[symbol](left, right))
        )
    except ArithmeticError as error:
        raise Absent(f"{show(left)} {symbol} {show(right)} has no result: {error.args[-1]}") from None


def whole(value: Any) -> int:
    value = _typed(value, None)
    if not is_number(value) or value % 1 != 0:
        raise Absent(f"found {described(value)} where a whole number is needed")
    return int(value)


def order(left: Any, right: Any) -> int:
    """Return -1, 0 or 1. Values that are equal within the tolerance are neither less nor greater."""
    left, right = _typed(left, right), _typed(right, left)
    if is_list(left) and is_list(right):
        unequal = (order(a, b) for a, b in zip(left, right, strict=False) if not equal(a, b))
        return next(unequal, 0) or order(len(left), len(right))
    kind = kind_of(left)
    if kind != kind_of(right) or kind not in ("number", "text", "date", "duration", "bool"):
        raise Absent(f"{described(left)} and {described(right)} cannot be put in order")
    return 0 if equal(left, right) else -1 if left < right else 1


def at_most(left: Any, right: Any) -> bool:
    if isinstance(left, Distinct) or isinstance(right, Distinct):
        return Distinct(items_of(right)).covers(items_of(left))
    return order(left, right) <= 0


def less(left: Any, right: Any) -> bool:
    if isinstance(left, Distinct) or isinstance(right, Distinct):
        return at_most(left, right) and not at_most(right, left)
    return order(left, right) < 0


def searchable(container: Any) -> Any:
    if isinstance(container, str | Distinct):
        return container
    return Searchable(items_of(container))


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


def map_key(value: Any) -> Hashable:
    key = tuple(map(map_key, value)) if is_list(value) else value
    if not isinstance(key, Hashable):
        raise Absent(f"{described(value)} cannot be a key")
    return key


def make_map(pairs: Any) -> dict[Any, Any]:
    return {map_key(key): value for key, value in pairs}


def look_up(mapping: dict[Any, Any], key: Any) -> list[Any]:
    """Return the value in a list, which is empty if there is none."""
    key = map_key(key)
    if key in mapping:
        return [mapping[key]]
    if type(key) is str and type(next(iter(mapping), "")) in (str, Untyped):
        return []
    return [value for other, value in mapping.items() if equal(other, key)][:1]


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
