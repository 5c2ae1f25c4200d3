"""An opened workbook: its sheets by name, and the value of each cell."""

import math
from collections.abc import Iterator
from functools import cache
from typing import Any, TypeAlias

from ira_dsl.checkers.display import show
from ira_dsl.checkers.office.budget import Budget
from ira_dsl.checkers.spreadsheets.grid import NOT_CALCULATED, Row, SharedFormula
from ira_dsl.checkers.spreadsheets.limits import RANGE_SIZE, REFERENCED_CELLS
from ira_dsl.checkers.spreadsheets.model import Position, StoredSheet
from ira_dsl.checkers.spreadsheets.opening import read_book
from ira_dsl.checkers.spreadsheets.references import Area, address
from ira_dsl.checkers.state import Content
from ira_dsl.outcomes import Absent, Unknown

# As formulas see it: dates are numbers, and truth values and errors are subclasses of the first two.
Plain: TypeAlias = float | str | None


class Book:
    """Get one with `content.parse(Book)`."""

    def __init__(self, content: Content) -> None:
        self.content = content
        stored = read_book(content)
        self.format, self.sheets, self.names, self.epoch = (
            stored.format,
            stored.sheets,
            stored.names,
            stored.epoch,
        )
        self.active, self.separator, self.language = stored.active, stored.separator, stored.language
        self.swaps_fonts = cache(stored.swaps_fonts)
        self.referenced = Budget(REFERENCED_CELLS, content.path)
        self.ranges: dict[tuple[StoredSheet, Area], Any] = {}
        """What formulas have read, so that a rule over a long column reads it once."""

    def sheet(self, name: str | None) -> StoredSheet:
        found = next((sheet for sheet in self.sheets if name in (None, sheet.name)), None)
        if found is None:
            names = [sheet.name for sheet in self.sheets]
            raise Absent(f"{self.content.path} has no sheet {show(name)}, only {show(names)}")
        return found

    def plain(self, sheet: StoredSheet, row: Row, position: Position) -> Plain:
        column = position[1]
        stored = row.values[column] if column < len(row.values) else None
        if isinstance(stored, tuple):
            return self._calculated(sheet, position) if stored is NOT_CALCULATED else stored.value
        if isinstance(stored, float) and not math.isfinite(stored):
            raise Absent(f"{self.content.path} is damaged: {address(*position)} holds {stored}")
        return stored

    def _calculated(self, sheet: StoredSheet, position: Position) -> Plain:
        book = self.content.parse(_recalculated)
        twin = book.sheet(sheet.name)
        row = twin.grid.row(position[0])
        if row.values[position[1] : position[1] + 1] == [NOT_CALCULATED]:
            raise Unknown(f"the formula in {address(*position)} could not be calculated", "target")
        result = book.plain(twin, row, position)
        if result == "#NAME?" and "_xlfn." in (stored_formula(sheet.grid.row(position[0]), position) or ""):
            raise Unknown(f"the formula in {address(*position)} needs a newer LibreOffice to be calculated")
        return result


def _recalculated(content: Content) -> Book:
    from ira_dsl.checkers.spreadsheets.recalculation import recalculated

    return Book(recalculated(content, content.parse(Book).format))


def stored_formula(row: Row, position: Position) -> str | None:
    """Return a cell's formula without its `=`. An array formula is in braces."""
    formula = row.formulas.get(position[1]) if row.formulas else None
    if isinstance(formula, SharedFormula):
        from ira_dsl.checkers.spreadsheets.formulas.tokens import moved

        return moved(formula.text, position[0] - formula.row, position[1] - formula.column)
    return formula


def clipped(sheet: StoredSheet, area: Area) -> Area:
    """End whole rows and columns where the sheet's content ends."""
    if area.all_rows:
        area = area._replace(bottom=sheet.grid.extent[0] - 1)
    if area.all_columns:
        area = area._replace(right=sheet.grid.extent[1] - 1)
    RANGE_SIZE.enforce(area.size, f"the range {area}" if area.size else "")
    return area


def positions(sheet: StoredSheet, area: Area) -> Iterator[tuple[Row, Position]]:
    area = clipped(sheet, area)
    columns = range(area.left, area.right + 1)
    for index, row in rows_in(sheet, area):
        for column in columns:
            yield row, (index, column)


def rows_in(sheet: StoredSheet, area: Area) -> Iterator[tuple[int, Row]]:
    return ((index, sheet.grid.row(index)) for index in range(area.top, area.bottom + 1))
