"""Looking values up by the language's equality, without comparing each with each."""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from datetime import datetime
from heapq import merge
from itertools import islice, product
from typing import Any, Generic, TypeVar, cast

from ira_dsl.checkers.effort import spend
from ira_dsl.checkers.spelled import Spelled
from ira_dsl.checkers.values import TargetPath, Tolerant, Untyped, equal, is_list, same_number

T = TypeVar("T")

_ANY_BUCKET = object()
_BUCKETS_PER_UNIT = 1e6
_MOST_FORMS = 32


def _place(number: float) -> int:
    """Numbers that are equal within the tolerance have the same place, or neighbouring ones."""
    return round(math.asinh(number) * _BUCKETS_PER_UNIT)


def _bucket(value: Any) -> Hashable:
    """Equal values share a bucket, but see `_buckets`. One that could equal anything has `_ANY_BUCKET`."""
    if type(value) is int:
        return value
    if isinstance(value, Tolerant) and (isinstance(value, Spelled) or not isinstance(value, Untyped)):
        return _ANY_BUCKET
    if isinstance(value, str):
        text = Untyped(value)
        readings = (text.as_number(), text.as_bool(), text.as_date() if value[4:5] == "-" else None)
        value = next((reading for reading in readings if reading is not None), str(value))
    if isinstance(value, float) and math.isfinite(value):
        return round(value) if same_number(value, round(value)) else ("near", _place(value))
    if isinstance(value, dict):
        return frozenset(value)
    if not is_list(value):
        try:
            hash(value)
        except TypeError:
            return type(value).__name__
        return cast(Hashable, value)
    spend()
    buckets = tuple(map(_bucket, value))
    return _ANY_BUCKET if any(bucket is _ANY_BUCKET for bucket in buckets) else buckets


def _plain_forms(value: Any) -> list[Any]:
    """List all that a spelled field, or a row with some, could be equal to."""

    def forms(item: Any) -> tuple[Any, ...]:
        return (str(item), *item.readings) if isinstance(item, Spelled) else (item,)

    if type(value) in (list, tuple):
        return list(islice(product(*map(forms, value)), _MOST_FORMS + 1))
    return list(forms(value))


def _buckets(value: Any) -> Sequence[Hashable]:
    """Where a value is filed, and looked for."""
    if isinstance(value, TargetPath):
        return list({str(value), value.portable})
    bucket = _bucket(value)
    if bucket is _ANY_BUCKET and 1 < len(forms := _plain_forms(value)) <= _MOST_FORMS:
        buckets = {each for form in forms for each in _buckets(form)}
        return [_ANY_BUCKET] if _ANY_BUCKET in buckets else list(buckets)
    if type(bucket) is tuple and not is_list(value):
        return [bucket, ("near", bucket[1] + 1)]
    return [bucket]


class _Index:
    def __init__(self, items: Iterable[Any] = ()) -> None:
        self._items: list[Any] = []
        self._positions: dict[Hashable, list[int]] = {}
        for item in items:
            self.add(item, _buckets(item))

    def add(self, item: Any, buckets: Sequence[Hashable]) -> None:
        spend(2)
        for bucket in buckets:
            self._positions.setdefault(bucket, []).append(len(self._items))
        self._items.append(item)

    def positions(self, value: Any, buckets: Sequence[Hashable]) -> Iterator[int]:
        """Yield where the items that equal `value` are, in order."""
        spend()
        near: list[Sequence[int]] = [
            self._positions[it] for it in (*buckets, _ANY_BUCKET) if it in self._positions
        ]
        if buckets[0] is _ANY_BUCKET:
            near = [range(len(self._items))]
        last = -1
        for at in merge(*near) if len(near) > 1 else near[0] if near else ():
            if at != last and equal(value, self._items[at]):
                yield at
            last = at


class Searchable:
    """A list that values are looked for in. It is indexed once it has been searched enough to repay that."""

    SCANS_BEFORE_INDEXING = 8

    def __init__(self, items: Iterable[Any]) -> None:
        self.items = items
        self._scans = 0
        self._index: _Index | None = None
        self._counts: dict[tuple[type, Any], int] = {}

    def positions(self, value: Any) -> Iterator[int]:
        self._scans += 1
        if self._scans == self.SCANS_BEFORE_INDEXING:
            self._index = _Index(self.items)
        if self._index is not None:
            return self._index.positions(value, _buckets(value))
        return (at for at, item in enumerate(self.items) if equal(value, item))

    def __contains__(self, value: object) -> bool:
        if isinstance(self.items, Distinct):
            return value in self.items
        return next(self.positions(value), None) is not None

    def count(self, value: Any) -> int:
        """A plain value is counted once, since a column may hold few values many times."""
        if not isinstance(value, str | int | float | datetime | None):
            return sum(1 for _ in self.positions(value))
        if (key := (type(value), value)) not in self._counts:
            self._counts[key] = sum(1 for _ in self.positions(value))
        return self._counts[key]


class Distinct(list[T], Tolerant, Generic[T]):
    """A set: each value once, in the order first seen. It equals any list with the same members."""

    def __init__(self, items: Iterable[T] = ()) -> None:
        super().__init__()
        self._index = _Index()
        for item in items:
            buckets = _buckets(item)
            if next(self._index.positions(item, buckets), None) is None:
                self._index.add(item, buckets)
                self.append(item)

    def __contains__(self, value: object) -> bool:
        return next(self._index.positions(value, _buckets(value)), None) is not None

    def covers(self, items: Iterable[Any]) -> bool:
        return all(item in self for item in items)

    def same_as(self, other: Any) -> bool:
        if not is_list(other) or not self.covers(other):
            return False
        return (other if isinstance(other, Distinct) else Distinct(other)).covers(self)
