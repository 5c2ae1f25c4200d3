"""Where rows are after others were inserted or deleted."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple


class RowShift(NamedTuple):
    """The rows that both versions have, from the top: where each was, and where it is."""

    old: list[int]
    new: list[int]

    def kept(self, top: int, bottom: int, *, old: bool) -> range:
        """Find the rows that lie in a span of one version. Returns their places in the two lists."""
        rows = self.old if old else self.new
        return range(bisect_left(rows, top), bisect_right(rows, bottom))

    def span(self, top: int, bottom: int, *, old: bool) -> tuple[int, int] | None:
        """Say where a span is now. It ends on kept rows, since it may or may not take in new neighbours."""
        kept = self.kept(top, bottom, old=old)
        return (self.new[kept[0]], self.new[kept[-1]]) if kept else None


def runs_in(ascending: Iterable[int]) -> Iterator[tuple[int, int]]:
    """Yield the first and the last of each run of consecutive numbers."""
    for _, run in groupby(enumerate(ascending), lambda each: each[1] - each[0]):
        numbers = [number for _, number in run]
        yield numbers[0], numbers[-1]
