"""What the selectors of `ignore` come to on one sheet."""

from collections.abc import Iterable, Iterator, Sequence

from ira_dsl.checkers.formats import Selector
from ira_dsl.checkers.spreadsheets.comparison.selectors import IMPLIED, PROPERTIES, parse_place
from ira_dsl.checkers.spreadsheets.model import Position
from ira_dsl.checkers.spreadsheets.references import EVERYWHERE, ROWS, Area
from ira_dsl.checkers.spreadsheets.sheets import Sheet
from ira_dsl.limits import Limit
from ira_dsl.outcomes import Absent

FRAGMENTS = Limit("steps to compare the ranges of a sheet's rules", 2_000_000, "steps")


class Ignored:
    """Areas are those of the new version. A sheet that was added or removed is given as both versions."""

    def __init__(self, selectors: Sequence[Selector], old: Sheet, new: Sheet, *, first: bool) -> None:
        self.areas: dict[str, list[Area]] = {name: [] for name in PROPERTIES}
        self.inserted: list[int] = []
        """The ignored columns that pushed others to the right."""

        self.is_named = False
        columns: set[str] = set()
        for name, text in selectors:
            place = parse_place(text) if text else None
            if place is None:
                self.add(name, EVERYWHERE)
            elif place.header:
                columns |= set() if name else {place.header}
                if header := _find(new, place.header) or _find(old, place.header):
                    self.add(name, Area(*header, ROWS - 1, header[1]))
            elif place.sheet in (old.name, new.name) or (place.sheet is None and first):
                self.is_named = True
                self.add(name, place.area)
        self._find_inserted(columns, old, new)

    def add(self, name: str | None, area: Area) -> None:
        for each in PROPERTIES if name is None else (name, *IMPLIED.get(name, ())):
            self.areas[each].append(area)

    def hides(self, name: str, area: Area = EVERYWHERE) -> bool:
        return any(each.covers(area) for each in self.areas[name]) or not self.left_of(name, area)

    def hides_all(self) -> bool:
        return all(map(self.hides, self.areas))

    def left_of(self, name: str, area: Area) -> Area | None:
        return next(uncovered([area], self.areas[name]), None)

    def _find_inserted(self, headers: set[str], old: Sheet, new: Sheet) -> None:
        if not headers:
            return
        kept = {column for _, column in old.header_row.texts}
        kept -= {found[1] for header in headers if not _find(new, header) and (found := _find(old, header))}
        added = {found[1] for header in headers if not _find(old, header) and (found := _find(new, header))}
        for column in sorted(added):
            if column - len(self.inserted) in kept:
                self.inserted.append(column)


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
