"""The operators and functions that conditional formats and validation commonly use."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property, partial
from typing import Any, TypeAlias

from ira_dsl.checkers.spreadsheets.book import Plain
from ira_dsl.checkers.spreadsheets.numbers.codes import COMPARISONS
from ira_dsl.checkers.spreadsheets.numbers.digits import general
from ira_dsl.checkers.values import ErrorValue, Untyped, is_number
from ira_dsl.outcomes import Unknown

_CRITERION = re.compile(r"(<=|>=|<>|<|>|=)?(.*)", re.DOTALL)


class Values:
    """The values of a range, indexed so that asking about each of its cells in turn is not quadratic."""

    def __init__(self, items: list[Plain]) -> None:
        self.items = items

    @cached_property
    def numbers(self) -> list[float]:
        return sorted(item for item in self.items if is_number(item))

    @cached_property
    def total(self) -> float:
        return math.fsum(self.numbers)

    @cached_property
    def counts(self) -> Counter[tuple[int, Any]]:
        return Counter(_order(item) for item in self.items if item is not None)


Operand: TypeAlias = Plain | Values


def scalar(operand: Operand) -> Plain:
    """Errors travel as `ValueError`, as do operands of the wrong type."""
    if isinstance(operand, Values):
        if len(operand.items) != 1:
            raise Unknown("a formula that treats a range as one value is not evaluated here")
        operand = operand.items[0]
    if isinstance(operand, ErrorValue):
        raise ValueError(operand)
    return operand


def number(operand: Operand) -> float:
    value = scalar(operand)
    return 0 if value is None else float(value)


def text(operand: Operand) -> str:
    value = scalar(operand)
    if isinstance(value, bool):
        return str(value).upper()
    return general(value) if is_number(value) else str(value or "")


def truth(operand: Operand) -> bool:
    return number(operand) != 0


def _order(value: float | str) -> tuple[int, Any]:
    """Numbers come before text, and case is ignored."""
    return (1, value.casefold()) if isinstance(value, str) else (0, float(f"{value:.15g}"))


def compare(sign: str, left: Operand, right: Operand) -> bool:
    first, second = scalar(left), scalar(right)
    empty = "" if isinstance(first, str) or isinstance(second, str) else 0
    keys = (_order(empty if value is None else value) for value in (first, second))
    return bool(COMPARISONS[sign](*keys))


def _each(operands: tuple[Operand, ...]) -> Iterator[Values]:
    return (each if isinstance(each, Values) else Values([number(each)]) for each in operands)


def _extremes(operands: tuple[Operand, ...], end: int) -> list[float]:
    return [values.numbers[end] for values in _each(operands) if values.numbers] or [0]


def _sum(*operands: Operand) -> float:
    return sum(values.total for values in _each(operands))


def _count(*operands: Operand) -> int:
    return sum(len(values.numbers) for values in _each(operands))


def _without_wildcards(pattern: str) -> str:
    if any(character in pattern for character in "*?~"):
        raise Unknown("wildcards in a formula are not evaluated here")
    return pattern


def _count_if(values: Values, criterion: Operand) -> int:
    wanted, sign = scalar(criterion), "="
    if isinstance(wanted, str) and (match := _CRITERION.fullmatch(_without_wildcards(wanted))):
        as_number = Untyped(match[2]).as_number()
        wanted, sign = match[2] if as_number is None else as_number, match[1] or "="
    key = _order(0 if wanted is None else wanted)
    if sign in ("=", "<>"):
        return values.counts[key] if sign == "=" else len(values.items) - values.counts[key]
    return sum(
        count for each, count in values.counts.items() if each[0] == key[0] and COMPARISONS[sign](each, key)
    )


def _rank(value: Operand, values: Values, ascending: Operand = 0) -> int:
    if not is_number(wanted := scalar(value)):
        return 0
    if truth(ascending):
        return bisect_left(values.numbers, wanted) + 1
    return len(values.numbers) - bisect_right(values.numbers, wanted) + 1


def _round(value: Operand, places: Operand = 0) -> float:
    shift = max(-300, min(300, int(number(places))))
    return float(
        Decimal(f"{number(value):.15g}").scaleb(shift).to_integral_value(ROUND_HALF_UP).scaleb(-shift)
    )


def _weekday(serial: Operand, kind: Operand = 1) -> int:
    """Day 0 was a Saturday."""
    if number(kind) not in (1, 2, 3):
        raise Unknown("this kind of WEEKDAY is not evaluated here")
    day = math.floor(number(serial))
    return (day - 1) % 7 + 1 if number(kind) == 1 else (day - 2) % 7 + (number(kind) == 2)


def _is(test: Callable[[Plain], bool], operand: Operand) -> bool:
    return test(
        operand.items[0] if isinstance(operand, Values) and len(operand.items) == 1 else scalar(operand)
    )


FUNCTIONS: dict[str, Callable[..., Plain]] = {
    **{sign: partial(compare, sign) for sign in COMPARISONS},
    "+": lambda left, right: number(left) + number(right),
    "-": lambda left, right: number(left) - number(right),
    "*": lambda left, right: number(left) * number(right),
    "/": lambda left, right: number(left) / number(right),
    "^": lambda left, right: math.pow(number(left), number(right)),
    "&": lambda left, right: text(left) + text(right),
    "AND": lambda *operands: False not in [truth(each) for each in operands],
    "OR": lambda *operands: True in [truth(each) for each in operands],
    "NOT": lambda operand: not truth(operand),
    "ISNUMBER": lambda operand: _is(lambda value: isinstance(value, int | float), operand),
    "ISTEXT": lambda operand: _is(
        lambda value: isinstance(value, str) and not isinstance(value, ErrorValue), operand
    ),
    "ISBLANK": lambda operand: _is(lambda value: value is None, operand),
    "ISERROR": lambda operand: _is(lambda value: isinstance(value, ErrorValue), operand),
    "ISEVEN": lambda value: int(number(value)) % 2 == 0,
    "ISODD": lambda value: int(number(value)) % 2 == 1,
    "ABS": lambda value: abs(number(value)),
    "INT": lambda value: math.floor(number(value)),
    "MOD": lambda value, divisor: number(value) % number(divisor),
    "ROUND": _round,
    "WEEKDAY": _weekday,
    "SUM": _sum,
    "COUNT": _count,
    "AVERAGE": lambda *operands: _sum(*operands) / _count(*operands),
    "MIN": lambda *operands: min(_extremes(operands, 0)),
    "MAX": lambda *operands: max(_extremes(operands, -1)),
    "LARGE": lambda values, place: values.numbers[-int(number(place))],
    "SMALL": lambda values, place: values.numbers[int(number(place)) - 1],
    "RANK": _rank,
    "COUNTIF": _count_if,
    "LEN": lambda value: len(text(value)),
    "TRIM": lambda value: " ".join(word for word in text(value).split(" ") if word),
    "UPPER": lambda value: text(value).upper(),
    "LOWER": lambda value: text(value).lower(),
    "LEFT": lambda value, count=1: text(value)[: int(number(count))],
    "RIGHT": lambda value, count=1: text(value)[max(0, len(text(value)) - int(number(count))) :],
    "EXACT": lambda left, right: text(left) == text(right),
    "FIND": lambda part, whole: text(whole).index(text(part)) + 1,
    "SEARCH": lambda part, whole: text(whole).lower().index(_without_wildcards(text(part)).lower()) + 1,
}
