"""What the selectors of `ignore` come to on one sheet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from ira_dsl.checkers.formats import Selector
from ira_dsl.checkers.spreadsheets.comparison.selectors import IMPLIED, MOVES, PROPERTIES, parse_place
from ira_dsl.checkers.spreadsheets.limits import FRAGMENTS
from ira_dsl.checkers.spreadsheets.model import Position
from ira_dsl.checkers.spreadsheets.references import COLUMNS, EVERYWHERE, ROWS, Area
from ira_dsl.checkers.spreadsheets.sheets import Sheet
from ira_dsl.outcomes import Absent

_CONTENT = [name for name in PROPERTIES if name not in MOVES]


class Ignored:
    """Areas are those of the new version. A sheet that was added or removed is given as both versions."""

    def __init__(self, selectors: Sequence[Selector], old: Sheet, new: Sheet, *, first: bool) -> None:
        self.areas: dict[str, list[Area]] = {name: [] for name in PROPERTIES}
        self.inserted: list[int] = []
        """The ignored columns that pushed others to the right."""

        self.deleted: list[int] = []
        """The ignored columns of the old version whose place others have taken."""

        self._moved: dict[int, int] = {}
        """Where the order of columns is ignored: the new place of each old one that was not deleted."""

        self.is_named = False
        columns: set[str] = set()
        gone: list[tuple[str | None, Position]] = []
        for name, text in selectors:
            place = parse_place(text) if text else None
            if place is None:
                self.add(name, EVERYWHERE)
            elif place.header:
                columns |= set() if name else {place.header}
                if header := _find(new, place.header):
                    self.add(name, Area(*header, ROWS - 1, header[1]))
                elif header := _find(old, place.header):
                    gone.append((name, header))
            elif place.sheet in (old.name, new.name) or (place.sheet is None and first):
                self.is_named = True
                self.add(name, place.area)
        if self.areas["column order"] and self._follow_headers(columns, old, new):
            gone = [(name, header) for name, header in gone if header[1] not in self.deleted]
        else:
            self._find_inserted(columns, old, new)
        for name, header in sorted(gone, key=lambda each: each[1][1]):
            column = self.column(header[1])
            if name is None and _is_closed_up(old, new, header, column):
                self.deleted.append(header[1])
            else:
                self.add(name, Area(min(header[0], new.header_row.row), column, ROWS - 1, column))

    @property
    def moves_columns(self) -> bool:
        return bool(self._moved)

    @property
    def shifts_columns(self) -> bool:
        return bool(self.inserted or self.deleted or self._moved)

    def column(self, old: int) -> int:
        """Say where an old column is now. A deleted one gives the one that took its place."""
        if old in self._moved:
            return self._moved[old]
        column = old - sum(deleted < old for deleted in self.deleted)
        for inserted in self.inserted:
            column += column >= inserted
        return min(column, COLUMNS - 1)

    def sources(self, width: int) -> list[tuple[int, int]]:
        """List the first `width` columns that are not new, each with where it was."""
        olds = range(min(COLUMNS, max(width, len(self._moved)) + len(self.deleted)))
        places = ((self.column(old), old) for old in olds if old not in self.deleted)
        return sorted(place for place in places if place[0] < width)

    def add(self, name: str | None, area: Area) -> None:
        for each in _CONTENT if name is None else (name, *IMPLIED.get(name, ())):
            self.areas[each].append(area)

    def hides(self, name: str, area: Area = EVERYWHERE) -> bool:
        return any(each.covers(area) for each in self.areas[name]) or not self.left_of(name, area)

    def hides_all(self) -> bool:
        return all(map(self.hides, _CONTENT))

    def left_of(self, name: str, area: Area) -> Area | None:
        return next(uncovered([area], self.areas[name]), None)

    def _follow_headers(self, ignored: set[str], old: Sheet, new: Sheet) -> bool:
        """Columns with no header, or with one that is gone, take the places left over, in order."""
        added, gone = _only_in(new, old, ignored), _only_in(old, new, ignored)
        places: defaultdict[str, list[int]] = defaultdict(list)
        for (_, column), text in reversed(new.header_row.texts.items()):
            places[text].append(column)
        moved = {at: places[text].pop() for (_, at), text in old.header_row.texts.items() if places[text]}
        if all(self._may_move(at) and self._may_move(now) for at, now in moved.items() if at != now):
            taken = {*moved.values(), *added}
            free = (column for column in count() if column not in taken)
            width = max(old.stored.grid.extent[1], max(taken, default=0) + 1 + len(gone) - len(added))
            self._moved = {
                at: moved[at] if at in moved else next(free) for at in range(width) if at not in gone
            }
            self.inserted, self.deleted = sorted(added), sorted(gone)
        return bool(self._moved)

    def _may_move(self, column: int) -> bool:
        return any(area.left <= column <= area.right for area in self.areas["column order"])

    def _find_inserted(self, headers: set[str], old: Sheet, new: Sheet) -> None:
        if not headers:
            return
        kept = {column for _, column in old.header_row.texts} - _only_in(old, new, headers)
        for column in sorted(_only_in(new, old, headers)):
            if column - len(self.inserted) in kept:
                self.inserted.append(column)


def _only_in(sheet: Sheet, other: Sheet, headers: set[str]) -> set[int]:
    return {found[1] for header in headers if not _find(other, header) and (found := _find(sheet, header))}


def _is_closed_up(old: Sheet, new: Sheet, header: Position, column: int) -> bool:
    """Tell a deleted column from one that was emptied or given another header."""
    later = {text for (_, at), text in old.header_row.texts.items() if at > header[1]}
    return new.header_row.texts.get((new.header_row.row, column)) in later


def uncovered(areas: Iterable[Area], holes: Sequence[Area]) -> Iterator[Area]:
    """Yield the parts of `areas` that lie in no hole."""
    steps = 0
    for area in areas:
        pieces = [area]
        for hole in holes:
            steps += len(pieces)
            pieces = [rest for piece in pieces for rest in piece.without(hole)]
        FRAGMENTS.enforce(steps, "a sheet")
        yield from pieces


def _find(sheet: Sheet, header: str) -> Position | None:
    try:
        return sheet.header_row.find(header)
    except Absent:
        return None
