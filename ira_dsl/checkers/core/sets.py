"""Looking values up by the language's equality, without comparing each with each."""

import math
from collections.abc import Hashable, Iterable
from typing import Any, Generic, TypeVar

from ira_dsl.checkers.values import Tolerant, Untyped, equal, is_list, same_number

T = TypeVar("T")

_ANY_BUCKET = object()


def _bucket(value: Any) -> Hashable:
    """Equal values share a bucket. One that could equal anything has `_ANY_BUCKET`."""
    if isinstance(value, Tolerant) and not isinstance(value, Untyped):
        return _ANY_BUCKET
    if isinstance(value, str):
        text = Untyped(value)
        readings = (text.as_number(), text.as_bool(), text.as_date() if value[4:5] == "-" else None)
        value = next((reading for reading in readings if reading is not None), str(value))
    if isinstance(value, float) and math.isfinite(value):
        return round(value) if same_number(value, round(value)) else ("near", int(math.asinh(value) * 1e6))
    if is_list(value):
        buckets = tuple(map(_bucket, value))
        return _ANY_BUCKET if any(bucket is _ANY_BUCKET for bucket in buckets) else buckets
    return value if type(value).__module__ in ("builtins", "datetime") and isinstance(value, Hashable) else 0


class _Index:
    def __init__(self, items: Iterable[Any] = ()) -> None:
        self._buckets: dict[Hashable, list[Any]] = {}
        for item in items:
            self.add(item)

    def add(self, item: Any) -> None:
        self._buckets.setdefault(_bucket(item), []).append(item)

    def __contains__(self, value: object) -> bool:
        bucket = _bucket(value)
        near = self._buckets.keys() if bucket is _ANY_BUCKET else (bucket, _ANY_BUCKET)
        return any(equal(value, item) for key in near for item in self._buckets.get(key, ()))


class Distinct(list[T], Tolerant, Generic[T]):
    """A set: each value once, in the order first seen. It equals any list with the same members."""

    def __init__(self, items: Iterable[T] = ()) -> None:
        super().__init__()
        self._index = _Index()
        for item in items:
            if item not in self._index:
                self._index.add(item)
                self.append(item)

    def __contains__(self, value: object) -> bool:
        return value in self._index

    def covers(self, items: Iterable[Any]) -> bool:
        return all(item in self for item in items)

    def same_as(self, other: Any) -> bool:
        return is_list(other) and self.covers(other) and Distinct(other).covers(self)


class Searchable:
    """A list on the right of `in`. It is indexed once it has been searched often enough to repay that."""

    SCANS_BEFORE_INDEXING = 8

    def __init__(self, items: Iterable[Any]) -> None:
        self._items = items
        self._scans = 0
        self._index: _Index | None = None

    def __contains__(self, value: object) -> bool:
        self._scans += 1
        if self._scans == self.SCANS_BEFORE_INDEXING:
            self._index = _Index(self._items)
        if self._index is not None:
            return value in self._index
        return any(equal(value, item) for item in self._items)
