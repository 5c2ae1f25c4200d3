"""Walking two versions of a sheet's rows side by side."""

from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ira_dsl.checkers.formats import Difference
from ira_dsl.checkers.office.alignment import align, common
from ira_dsl.checkers.spreadsheets.comparison.pair import Pair
from ira_dsl.checkers.spreadsheets.comparison.shifts import RowShift, runs_in
from ira_dsl.checkers.spreadsheets.grid import RichText, Row, Stored
from ira_dsl.checkers.spreadsheets.limits import RANGE_SIZE
from ira_dsl.checkers.spreadsheets.references import EVERYWHERE, ROWS, Area


class Band(NamedTuple):
    """Rows of the new version that are all alike, were all alike, and are all ignored alike."""

    top: int
    bottom: int
    old: Row
    new: Row
    source: int
    """Where its first row was in the old version."""

    unsorted: int
    """The old row that would stand here, had none been sorted."""


def bands(pair: Pair) -> Iterator[Band]:
    old, new, sources = pair.old.stored.grid, pair.new.stored.grid, pair.sources
    if pair.shift:
        for unsorted, top in zip(*pair.shift, strict=True):
            source = sources.get(top, unsorted)
            yield Band(top, top, old.row(source), new.row(top), source, unsorted)
        return
    before, after = ({row.first: row for row in grid.rows()} for grid in (old, new))
    edges = {0, ROWS, *sources, *(index + 1 for index in sources), *before, *after}
    edges.update([row.last + 1 for rows in (before, after) for row in rows.values()])
    for areas in pair.ignored.areas.values():
        edges.update(edge for area in areas for edge in (area.top, area.bottom + 1))
    for top, end in pairwise(sorted(edges)):
        source = sources.get(top, top)
        yield Band(
            top, end - 1, before.get(source) or old.row(source), after.get(top) or new.row(top), source, top
        )


def match_shifted_rows(pair: Pair) -> list[Difference]:
    """Find which rows were inserted or deleted, and return those that `ignore` does not allow."""
    if not (pair.ignored.areas["new rows"] or pair.ignored.areas["removed rows"]):
        return []
    old, new = pair.old.stored.grid, pair.new.stored.grid
    heights, width = (old.extent[0], new.extent[0]), old.extent[1]
    RANGE_SIZE.enforce(max(heights) * max(1, width), str(pair.new))
    columns = _compared_columns(pair, range(width), min(heights))
    now = [pair.column(column) for column in columns]
    before = [_words(old.row(index), columns) for index in range(heights[0])]
    after = [_words(new.row(index), now) for index in range(heights[1])]
    matched = _in_any_order(before, after) if pair.ignored.areas["row order"] else align(before, after)
    kept = [
        (was, at)
        for was, at in matched
        # Filling an empty row makes a new one too.
        if was is not None and at is not None and (old.row(was).width or not after[at])
    ]
    if len(kept) == heights[0] == heights[1]:
        return []
    pair.shift = RowShift(sorted(was for was, _ in kept), sorted(at for _, at in kept))
    added = sorted(set(range(heights[1])).difference(pair.shift.new))
    removed = [at for at in sorted(set(range(heights[0])).difference(pair.shift.old)) if old.row(at).width]
    for top, bottom in runs_in(added):
        for name in ("conditional formats", "validation"):
            pair.ignored.add(name, EVERYWHERE._replace(top=top, bottom=bottom))
    return [
        *_refused(pair, "new rows", added, "are new"),
        *_refused(pair, "removed rows", removed, "were removed"),
    ]


def _refused(pair: Pair, name: str, rows: list[int], change: str) -> Iterator[Difference]:
    allowed = pair.ignored.areas[name]
    for top, bottom in runs_in(
        at for at in rows if not any(each.top <= at <= each.bottom for each in allowed)
    ):
        area = EVERYWHERE._replace(top=top, bottom=bottom)
        yield pair.difference(f"the rows {pair.at(area)} {change}", name, area)


def _words(row: Row, columns: list[int]) -> str:
    """A word for each constant, so that a row with one cell edited is still like its old self."""
    return " ".join(
        f"{place}:{value!r}".replace(" ", "\0")
        for place, value in enumerate(_constants(row, columns))
        if value is not None
    )


def _in_any_order(before: list[str], after: list[str]) -> Iterator[tuple[int | None, int | None]]:
    olds, news = (sorted(range(len(rows)), key=rows.__getitem__) for rows in (before, after))
    same = [(olds[was], news[at]) for was, at in common(sorted(before), sorted(after))]
    yield from same
    left = sorted(set(olds) - {was for was, _ in same}), sorted(set(news) - {at for _, at in same})
    yield from zip(*left, strict=False)


def _compared_columns(pair: Pair, columns: range, height: int) -> list[int]:
    body = Area(pair.new.header_row.row + 1, 0, height - 1, 0)
    return [
        at
        for at in columns
        if at not in pair.ignored.deleted
        and not (
            body.size
            and pair.ignored.hides("value", body._replace(left=pair.column(at), right=pair.column(at)))
        )
    ]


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
    places = zip(*pair.shift, strict=True) if pair.shift else enumerate(range(height))
    movable = {
        index: was
        for was, index in places
        if was > pair.old.header_row.row
        and any(area.top <= index <= area.bottom for area in pair.ignored.areas["row order"])
    }
    table = range(pair.sorted_columns.start, min(width, pair.sorted_columns.stop))
    columns = _compared_columns(pair, table, min(height, new.extent[0]))
    unmatched: defaultdict[tuple[object, ...], deque[int]] = defaultdict(deque)
    for was in movable.values():
        unmatched[_constants(old.row(was), columns)].append(was)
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
    return tuple(map(_comparable, values))


def _comparable(value: Stored) -> object:
    if isinstance(value, float):
        return float(f"{value:.15g}")
    return value.value if isinstance(value, RichText) else value
