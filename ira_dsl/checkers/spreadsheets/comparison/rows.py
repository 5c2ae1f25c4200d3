"""Walking two versions of a sheet's rows side by side."""

from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ira_dsl.checkers.spreadsheets.comparison.pair import Pair
from ira_dsl.checkers.spreadsheets.grid import RichText, Row
from ira_dsl.checkers.spreadsheets.limits import RANGE_SIZE
from ira_dsl.checkers.spreadsheets.references import ROWS, Area


class Band(NamedTuple):
    """Rows of the new version that are all alike, were all alike, and are all ignored alike."""

    top: int
    bottom: int
    old: Row
    new: Row
    source: int
    """Where its first row was in the old version."""


def bands(pair: Pair) -> Iterator[Band]:
    old, new, sources = pair.old.stored.grid, pair.new.stored.grid, pair.sources
    before, after = ({row.first: row for row in grid.rows()} for grid in (old, new))
    edges = {0, ROWS, *sources, *(index + 1 for index in sources), *before, *after}
    edges.update([row.last + 1 for rows in (before, after) for row in rows.values()])
    for areas in pair.ignored.areas.values():
        edges.update(edge for area in areas for edge in (area.top, area.bottom + 1))
    for top, end in pairwise(sorted(edges)):
        source = sources.get(top, top)
        yield Band(
            top, end - 1, before.get(source) or old.row(source), after.get(top) or new.row(top), source
        )


def match_sorted_rows(pair: Pair) -> None:
    if pair.ignored.areas["row order"]:
        pair.sorted_columns = _sorted_columns(pair)
        pair.sources = _sources(pair)


def _sorted_columns(pair: Pair) -> range:
    """Sorting takes the named range or else the table, which ends at the first empty column."""
    areas = pair.ignored.areas["row order"]
    rows = pair.old.stored.grid.rows()
    filled = {at for row in rows for at, value in enumerate(row.values) if value is not None}
    if len(areas) == 1 and areas[0].left < areas[0].right and not areas[0].all_columns:
        return range(areas[0].left, areas[0].right + 1)
    left = right = min(pair.old.header_row.columns, default=0)
    while right in filled:
        right += 1
    return range(min(left, *filled) if filled else left, right)


def _sources(pair: Pair) -> dict[int, int]:
    old, new = pair.old.stored.grid, pair.new.stored.grid
    height, width = old.extent
    RANGE_SIZE.enforce(height * width, str(pair.old))
    below = range(pair.old.header_row.row + 1, height)
    movable = [
        index
        for index in below
        if any(area.top <= index <= area.bottom for area in pair.ignored.areas["row order"])
    ]
    table = Area(below.start, 0, height - 1, 0)
    columns = [
        at
        for at in pair.sorted_columns
        if at < width and not pair.ignored.hides("value", pair.area(table._replace(left=at, right=at)))
    ]
    unmatched: defaultdict[tuple[object, ...], deque[int]] = defaultdict(deque)
    for index in movable:
        unmatched[_constants(old.row(index), columns)].append(index)
    sources, moved_columns = {}, [pair.column(column) for column in columns]
    for index in movable:
        if candidates := unmatched.get(_constants(new.row(index), moved_columns)):
            sources[index] = candidates.popleft()
    left = sorted(index for indices in unmatched.values() for index in indices)
    return sources | dict(zip([index for index in movable if index not in sources], left, strict=True))


def _constants(row: Row, columns: list[int]) -> tuple[object, ...]:
    values = (
        row.values[at] if at < len(row.values) and at not in (row.formulas or ()) else None for at in columns
    )
    return tuple(
        value.value
        if isinstance(value, RichText)
        else float(f"{value:.15g}")
        if isinstance(value, float)
        else value
        for value in values
    )
