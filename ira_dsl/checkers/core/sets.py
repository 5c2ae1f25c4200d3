"""Lists and sets in which values are looked up by the language's equality."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, Generic, TypeVar

from ira_dsl.checkers.core.index import Buckets, Index
from ira_dsl.checkers.values import Tolerant, equal, is_list
from ira_dsl.outcomes import Pending

T = TypeVar("T")


def _positions(index: Index, value: Any, buckets: Buckets) -> Iterator[int]:
    return (at for at in index.candidates(buckets) if equal(value, index.items[at]))


class Searchable:
    """A list that values are looked for in. It is indexed once it has been searched enough to repay that."""

    SCANS_BEFORE_INDEXING = 8

    def __init__(self, items: Iterable[Any]) -> None:
        self.items = items
        self._scans = 0
        self._index: Index | None = None
        self._counts: dict[tuple[type, Any], int] = {}

    def positions(self, value: Any) -> Iterator[int]:
        self._scans += 1
        if self._index is None and self._scans >= self.SCANS_BEFORE_INDEXING:
            self._index = Index(self.items)
        if self._index is not None:
            return _positions(self._index, value, self._index.buckets(value))
        return self._scan(value)

    def _scan(self, value: Any) -> Iterator[int]:
        try:
            yield from (at for at, item in enumerate(self.items) if equal(value, item))
        except Pending:
            self._index = Index(self.items)  # Filing the items asks for the evidence of all at once.
            raise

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
        self._index, rest = Index(), iter(items)
        try:
            for item in rest:
                buckets = self._index.buckets(item)
                if next(_positions(self._index, item, buckets), None) is None:
                    self._index.add(item, buckets)
                    self.append(item)
        except Pending:
            Index(rest)  # Filing the items asks for the evidence of all at once.
            raise

    def __contains__(self, value: object) -> bool:
        return next(_positions(self._index, value, self._index.buckets(value)), None) is not None

    def covers(self, items: Iterable[Any]) -> bool:
        return all(item in self for item in items)

    def same_as(self, other: Any) -> bool:
        if not is_list(other) or not self.covers(other):
            return False
        return (other if isinstance(other, Distinct) else Distinct(other)).covers(self)
