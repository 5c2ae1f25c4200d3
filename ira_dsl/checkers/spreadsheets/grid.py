"""A sheet's cells, kept compactly and read only as far as they are needed."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

from ira_dsl.checkers.colors import BLACK, Rgb
from ira_dsl.checkers.office.budget import Budget
from ira_dsl.checkers.spreadsheets.references import Area
from ira_dsl.outcomes import Absent, NoValue

# Readers share the styles of rows that look alike, and remember this many looks at a time.
REMEMBERED_SHAPES = 1024


class Style(NamedTuple):
    number_format: str = "General"
    font: str = "Liberation Sans"
    size: float = 10
    bold: bool = False
    italic: bool = False
    underline: bool = False
    strike: bool = False
    color: Rgb = BLACK
    fill: Rgb | None = None
    align: str = "general"
    valign: str = "bottom"
    wrap: bool = False
    rotation: int = 0
    borders: tuple[str, ...] = ()
    regional: Literal["built-in", "order", "system"] | None = None
    """How the region decides the number format: it spells one of xlsx's own, or in ods orders or picks it."""

    locked: bool = True


class Boxed(NamedTuple):
    """A truth value or an error, which Python would otherwise find equal to a number or to text."""

    value: Any


class RichText(NamedTuple):
    """Text whose parts each change some fields of the cell's `Style`."""

    value: str
    parts: tuple[Mapping[str, Any], ...]


NOT_CALCULATED = Boxed(None)

# Dates and times are numbers, as in the application: the cell's number format tells them apart.
Stored: TypeAlias = float | str | Boxed | RichText | None


class SharedFormula(NamedTuple):
    """A formula that was written for another cell, and moves with the distance from it."""

    text: str
    row: int
    column: int


class Column(NamedTuple):
    style: Style
    hidden: bool = False


class Row(NamedTuple):
    """One row, or a run of equal ones. `values` and `styles` start at column A."""

    first: int
    last: int
    values: Sequence[Stored] = ()
    styles: Sequence[Style] = ()
    formulas: Mapping[int, str | SharedFormula] | None = None
    hidden: bool = False
    rest: Style | None = None
    """The style of the cells beyond `styles`, where the columns do not decide it."""

    @property
    def width(self) -> int:
        """Count the columns up to the last cell that holds something."""
        width = len(self.values)
        while width and self.values[width - 1] is None:
            width -= 1
        return width


NO_ROW = Row(0, 0)


class Arrays:
    """An array formula is stored on its first cell alone, but belongs to every cell of its area."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self.open: list[tuple[Area, str]] = []

    def add(self, area: Area, formula: str) -> None:
        self.open.append((area, "{" + formula + "}"))

    def spread(self, row: int, width: int, formulas: dict[int, str | SharedFormula]) -> None:
        for area, formula in self.open:
            self._budget.spend(1 + max(0, min(area.right, width) - area.left) // 16)
            if area.top <= row <= area.bottom:
                formulas |= dict.fromkeys(range(area.left, min(area.right + 1, width)), formula)
        self.open = [(area, formula) for area, formula in self.open if area.bottom > row]


def drop_constant_formulas(values: list[Stored], formulas: dict[int, str | SharedFormula]) -> None:
    """LibreOffice saves a truth value or an error as a formula that gives it."""
    for column, formula in list(formulas.items()):
        if formula in ("TRUE()", "FALSE()"):
            values[column] = Boxed(formulas.pop(column) == "TRUE()")
        elif values[column] == (formula,):
            del formulas[column]


class Grid:
    """`columns` is filled by the reader before it gives the first row."""

    def __init__(self, rows: Iterator[Row], columns: Sequence[Column], default: Style) -> None:
        self._unread = rows
        self._rows: list[Row] = []
        self._starts: list[int] = []
        self._problem: NoValue | None = None
        self._columns = columns
        self._default = Column(default)

    def row(self, index: int) -> Row:
        if not self._rows or self._rows[-1].last < index:
            self._read_to(index)
        place = bisect_right(self._starts, index) - 1
        return self._rows[place] if place >= 0 and self._rows[place].last >= index else NO_ROW

    def rows(self) -> list[Row]:
        self._read_to(float("inf"))
        return self._rows

    @cached_property
    def columns(self) -> Sequence[Column]:
        self.row(0)
        return self._columns

    def column(self, index: int) -> Column:
        return self.columns[index] if index < len(self.columns) else self._default

    def style(self, row: Row, column: int) -> Style:
        return row.styles[column] if column < len(row.styles) else row.rest or self.column(column).style

    @cached_property
    def extent(self) -> tuple[int, int]:
        """Count the rows and columns up to the last that hold something."""
        height = width = 0
        for row in self.rows():
            if filled := row.width:
                height, width = row.last + 1, max(width, filled)
        return height, width

    def _read_to(self, index: float) -> None:
        if self._problem:
            raise self._problem.with_traceback(None)
        try:
            for row in self._unread:
                if self._rows and row.first <= self._rows[-1].last:
                    raise Absent(f"the sheet is damaged: row {row.first + 1} is out of order")
                self._rows.append(row)
                self._starts.append(row.first)
                if row.last >= index:
                    return
        except NoValue as problem:
            self._problem = problem
            raise
