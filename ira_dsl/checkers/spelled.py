"""Untyped text that spells a number or a date as people do, such as `1,200.50` or `9 Mar 2025`."""

from datetime import datetime
from typing import Any, TypeVar

from ira_dsl.checkers.values import Untyped, equal
from ira_dsl.outcomes import Unknown

Reading = TypeVar("Reading")


class Field(Untyped):
    """A field in its clean spelling, which equals the others."""

    __slots__ = ()

    def same_as(self, other: Any) -> bool:
        return other.same_as(self) if isinstance(other, Spelled) else super().same_as(other)


class Spelled(Untyped):
    """With two readings, it can only be used as text: all else is unknown, for the reason in `doubt`."""

    readings: tuple[float | datetime, ...]
    doubt: str

    def __new__(cls, text: str, readings: tuple[float | datetime, ...] = (), doubt: str = "") -> "Spelled":
        self = super().__new__(cls, text)
        self.readings, self.doubt = readings, doubt
        return self

    def as_number(self) -> float | None:
        first = self.readings[0]
        return None if isinstance(first, datetime) else self._certain(first)

    def as_date(self) -> datetime | None:
        first = self.readings[0]
        return self._certain(first) if isinstance(first, datetime) else None

    def same_as(self, other: Any) -> bool:
        if not isinstance(other, Untyped):
            return super().same_as(other)
        if str(self) == str(other) and (not isinstance(other, Spelled) or self.readings == other.readings):
            return True
        theirs = other.readings if isinstance(other, Spelled) else (other.read_like(self.readings[0]),)
        if not any(equal(mine, each) for mine in self.readings for each in theirs):
            return False
        return equal(self._certain(self.readings[0]), other)

    def _certain(self, reading: Reading) -> Reading:
        if self.doubt:
            raise Unknown(self.doubt, "target")
        return reading
