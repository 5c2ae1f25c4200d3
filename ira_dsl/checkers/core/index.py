"""Files values in buckets, so that those which may be equal are found without comparing each with each."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from heapq import merge
from itertools import groupby, product
from typing import Any

from ira_dsl.checkers.effort import spend
from ira_dsl.checkers.spelled import Field, Spelled
from ira_dsl.checkers.values import (
    NUMBER_TOLERANCE,
    Respelled,
    TargetPath,
    Tolerant,
    Untyped,
    Valued,
    is_list,
    same_number,
)
from ira_dsl.outcomes import NoValue

Buckets = Sequence[Hashable] | None
"""Equal values share one. None is for a value that could equal anything."""

_BUCKETS_PER_UNIT = 1e6
_MOST_BUCKETS = 32
_READ_AS_SPELLED: tuple[type, ...] = (Untyped, Field)


def _of_number(number: float) -> Buckets:
    if not math.isfinite(number):
        return [number]
    if same_number(number, round(number)):
        return [round(number)]
    place, slack = math.asinh(number), 2 * NUMBER_TOLERANCE
    return list({("near", round((place + side) * _BUCKETS_PER_UNIT)) for side in (-slack, slack)})


class Index:
    """Where an item is an outcome, or cannot be read, it may equal anything: comparing it will tell."""

    def __init__(self, items: Iterable[Any] = ()) -> None:
        self.items: list[Any] = []
        self._positions: dict[Hashable, list[int]] = {}
        self._loose: list[int] = []
        self._gist: Callable[[str], str] | None = None
        for item in items:
            self.add(item, self.buckets(item))

    def buckets(self, value: Any) -> Buckets:
        """The first text with other spellings decides how all texts are filed."""
        gist = self._gist
        buckets = self._buckets(value)
        if self._gist is gist:
            return buckets
        items, self.items, self._positions, self._loose = self.items, [], {}, []
        for item in items:
            self.add(item, self._buckets(item))
        return self._buckets(value)

    def add(self, item: Any, buckets: Buckets) -> None:
        spend(2)
        if buckets is None:
            self._loose.append(len(self.items))
        for bucket in buckets or ():
            self._positions.setdefault(bucket, []).append(len(self.items))
        self.items.append(item)

    def candidates(self, buckets: Buckets) -> Iterator[int]:
        """Yield, in order, the positions of all that may equal a value with these buckets."""
        spend()
        if buckets is None:
            return iter(range(len(self.items)))
        near = [positions for positions in (*map(self._positions.get, buckets), self._loose) if positions]
        return iter(near[0]) if len(near) == 1 else (at for at, _ in groupby(merge(*near)))

    def _buckets(self, value: Any) -> Buckets:
        if type(value) is int:
            return [value]
        if isinstance(value, str):
            return self._of_text(value)
        if isinstance(value, Tolerant | NoValue):
            return None
        if isinstance(value, float):
            return _of_number(value)
        if isinstance(value, dict):
            rows = self._of_parts(value.values())
            return rows and [frozenset(zip(value, row, strict=True)) for row in rows]
        if is_list(value):
            return self._of_parts(value)
        try:
            return self._buckets(value.value) if isinstance(value, Valued) else [hash(value)]
        except TypeError:
            return [type(value).__name__]
        except NoValue:
            return None

    def _of_parts(self, parts: Iterable[Any]) -> list[tuple[Hashable, ...]] | None:
        spend()
        each = list(map(self._buckets, parts))
        known = [buckets for buckets in each if buckets is not None]
        if len(known) < len(each) or math.prod(map(len, known)) > _MOST_BUCKETS:
            return None
        return list(product(*known))

    def _of_text(self, text: str) -> Buckets:
        if isinstance(text, Respelled):
            self._gist = self._gist or text.gist
            return [text.gist(text)] if text.gist is self._gist else None
        if self._gist:
            return None if isinstance(text, Tolerant) else [self._gist(text)]
        if type(text) is TargetPath:
            return list({str(text), text.portable})
        if isinstance(text, Spelled):
            forms = (str(text), *text.readings)
            return list({bucket for form in forms for bucket in self._buckets(form) or ()})
        if isinstance(text, Tolerant) and type(text) not in _READ_AS_SPELLED:
            return None
        read = Untyped(text)
        readings = (read.as_number(), read.as_bool(), read.as_date() if text[4:5] == "-" else None)
        reading = next((each for each in readings if each is not None), None)
        return [str(text)] if reading is None else self._buckets(reading)
