"""The language's values, and when two of them are equal.

They are Python's `bool`, `int`, `float`, `str`, `None`, sequences and `dict`; `datetime` (naive, and at
midnight for a plain date) and `timedelta` (also for a time of day); records; and the subclasses below.
"""

import math
import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, TypeGuard

from ira_dsl.checkers.effort import spend
from ira_dsl.outcomes import in_one_trip

NUMBER_TOLERANCE = 1e-9
POINTS_PER_CM = 72 / 2.54

_DECIMAL = re.compile(r"[+-]?(\d{1,200}(\.\d*)?|\.\d+)([eE][+-]?\d{1,2})?", re.ASCII)
_TRUTH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


class Tolerant:
    """A value that has other spellings, or that is only known to some precision."""

    __slots__ = ()

    def same_as(self, other: Any) -> bool:
        raise NotImplementedError


class Respelled(str, Tolerant):
    """Text whose other spellings all have the same `gist`, by which it is found among many."""

    __slots__ = ()

    @staticmethod
    def gist(text: str) -> str:
        raise NotImplementedError


class Valued:
    """A record that equals another of its kind when their values are equal."""

    __slots__ = ()

    @property
    def value(self) -> Any:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and equal(self.value, other.value)


class Untyped(str, Tolerant):
    """Text from a format with no types, read as the type it is compared with."""

    __slots__ = ()

    def as_number(self) -> float | None:
        text = self.strip()
        if not _DECIMAL.fullmatch(text):
            return None
        return int(text) if text.lstrip("+-").isdigit() else float(text)

    def as_bool(self) -> bool | None:
        return _TRUTH.get(self.strip().lower())

    def as_date(self) -> datetime | None:
        try:
            return datetime.fromisoformat(self.strip()).replace(tzinfo=None)
        except ValueError:
            return None

    def read_like(self, other: Any) -> Any:
        """Return the text as a value of `other`'s type, or as plain text if it is no such value."""
        read: Any = None
        if isinstance(other, bool):
            read = self.as_bool()
        elif isinstance(other, int | float):
            read = self.as_number()
        elif isinstance(other, datetime):
            read = self.as_date()
        return str(self) if read is None else read

    def same_as(self, other: Any) -> bool:
        return equal(self.read_like(other), str(other) if isinstance(other, Untyped) else other)


class Declared(Untyped):
    """Untyped text that is known to be a number or a switch, and is shown as one. It compares as before."""

    stored: Untyped
    meant: float | bool

    def __new__(cls, stored: Untyped, meant: float | bool) -> "Declared":
        self = super().__new__(cls, stored)
        self.stored, self.meant = stored, meant
        return self

    def as_number(self) -> float | None:
        return self.stored.as_number()

    def as_bool(self) -> bool | None:
        return self.stored.as_bool()

    def same_as(self, other: Any) -> bool:
        return self.stored.same_as(other)


class ErrorValue(str):
    """A spreadsheet error such as `#DIV/0!`."""

    __slots__ = ()


class Length(float, Tolerant):
    """A distance in points. Dialogs round to 0.01 inch and saving rounds again, so it is not exact."""

    __slots__ = ()
    TOLERANCE = 0.4

    def same_as(self, other: Any) -> bool:
        return is_number(other) and abs(self - other) <= self.TOLERANCE


class TargetPath(str, Tolerant):
    """An absolute path found on a target. It equals its spelling with `~`, and follows `~` to `before`."""

    portable: str

    def __new__(cls, path: str, home: str) -> "TargetPath":
        self = super().__new__(cls, path)
        self.portable = "~" + path[len(home) :] if f"{path}/".startswith(f"{home}/") else path
        return self

    def same_as(self, other: Any) -> bool:
        if isinstance(other, TargetPath) and self.portable == other.portable:
            return True
        return isinstance(other, str) and other in (str(self), self.portable)


def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_list(value: object) -> TypeGuard[Sequence[Any]]:
    return type(value) is list or (isinstance(value, Sequence) and not isinstance(value, str | bytes))


def same_number(left: float, right: float) -> bool:
    if left == right:
        return True
    if left % 1 == 0 and right % 1 == 0:
        return False
    try:
        return math.isclose(left, right, rel_tol=NUMBER_TOLERANCE, abs_tol=NUMBER_TOLERANCE)
    except OverflowError:
        return False


_NUMBERS = frozenset({int, float})
_PLAIN = _NUMBERS | {str, bool, type(None), datetime, timedelta}


def equal(left: Any, right: Any) -> bool:
    """The language's `==`: `True` is not `1`, and `"1"` is not `1`."""
    first, second = type(left), type(right)
    if first in _PLAIN and second in _PLAIN:
        if first in _NUMBERS and second in _NUMBERS:
            return left == right or same_number(left, right)
        return first is second and bool(left == right)
    if isinstance(left, Tolerant):
        return left.same_as(right)
    if isinstance(right, Tolerant):
        return right.same_as(left)
    if isinstance(left, int | float) or isinstance(right, int | float):
        return is_number(left) and is_number(right) and same_number(left, right)
    spend()
    if is_list(left) and is_list(right):
        return len(left) == len(right) and in_one_trip(all, map(equal, left, right))
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and equal(list(left.values()), [right[key] for key in left])
    return bool(left == right)
