"""Workbooks and sheets, and the built-ins that open them."""

from functools import cached_property, lru_cache, partial
from typing import Annotated, Any

from ira_dsl.checkers.declare import Doc, builtin, member, record
from ira_dsl.checkers.display import show
from ira_dsl.checkers.spreadsheets.book import Book, clipped
from ira_dsl.checkers.spreadsheets.cells import Cell, cells_in, lines_in
from ira_dsl.checkers.spreadsheets.charts import Chart
from ira_dsl.checkers.spreadsheets.headers import HeadedRow, Headers
from ira_dsl.checkers.spreadsheets.limits import RANGE_SIZE
from ira_dsl.checkers.spreadsheets.model import StoredSheet
from ira_dsl.checkers.spreadsheets.pivots import Pivot
from ira_dsl.checkers.spreadsheets.references import (
    EVERYWHERE,
    ROWS,
    Address,
    Area,
    Range,
    Reference,
    column_letters,
    parse_address,
    parse_area,
    split_sheet,
)
from ira_dsl.checkers.state import Content, State
from ira_dsl.outcomes import Absent

_REMEMBERED_RANGES = 8


@record("sheet", 'sheet("~/sales.xlsx", "Sales")')
class Sheet:
    """One tab of a workbook. Two are equal, whatever their names, if `unchanged` would find no difference."""

    name: Annotated[str, Doc("On its tab.", 'sheet.name == "Sales"')]
    hidden: Annotated[bool, Doc("Is its tab hidden?", "not sheet.hidden")]

    def __init__(self, book: Book, stored: StoredSheet, header_index: int | None = None) -> None:
        self.book, self.stored, self._header_index = book, stored, header_index
        self.name, self.hidden = stored.name, stored.hidden
        # A rule may ask for the same range at each turn of a loop.
        self._cells = lru_cache(_REMEMBERED_RANGES)(partial(cells_in, book, stored))
        self._lines = lru_cache(_REMEMBERED_RANGES)(partial(lines_in, book, stored))
        self._columns: dict[str, list[Cell]] = {}

    def __str__(self) -> str:
        return f"sheet {show(self.name)}"

    def __eq__(self, other: object) -> bool:
        from ira_dsl.checkers.spreadsheets.comparison.workbooks import same_content

        return isinstance(other, Sheet) and same_content(self, other)

    @member('sheet.cell("A2").value == "North"')
    def cell(self, address: Address) -> Cell:
        """One cell."""
        area = parse_address(address)
        return self.at(area.top, area.left)

    @member('[c.value for c in sheet.range("A1:B2")] == ["Region", "Date", "North", date(2025, 3, 9)]')
    def range(self, range: Range) -> list[Cell]:
        """A flat list, in reading order. "A:C" and "2:2" end with the content."""
        return self._cells(parse_area(range))

    @member('sheet.grid("A1:C3")[2][0].value == "South"')
    def grid(self, range: Range | None = None) -> list[list[Cell]]:
        """A list of rows; by default from A1 to the end of the content."""
        return self._lines(parse_area(range) if range else EVERYWHERE)

    @member('sum(c.value for c in sheet.column("Amount")) == 2634.5')
    def column(self, header: str) -> list[Cell]:
        """The cells below a header, down to the sheet's last non-empty row."""
        if header not in self._columns:
            self._columns[header] = self._cells(self.below(header))
        return self._columns[header]

    @property
    @member('sheet.headers[:2] == ["Region", "Date"]')
    def headers(self) -> list[str]:
        """The texts of the header row, which may be under a title."""
        return list(self.header_row.texts.values())

    @cached_property
    @member('[r["Amount"].value for r in sheet.rows if r["Region"].value == "East"] == [300]')
    def rows(self) -> list[dict[str, Cell]]:
        """The non-empty rows below the headers, each a map from header to cell."""
        columns = self.header_row.keys
        stored = [row for row in self.stored.grid.rows() if row.last > self.header_row.row and row.width]
        RANGE_SIZE.enforce(sum(row.last - row.first + 1 for row in stored) * max(3, len(columns)), str(self))
        return [
            HeadedRow(
                {text: Cell(self.book, self.stored, row, index, at) for text, at in columns.items()},
                self.header_row,
            )
            for row in stored
            for index in range(max(row.first, self.header_row.row + 1), row.last + 1)
        ]

    @property
    @member('sheet.used_range == "A1:D5"')
    def used_range(self) -> str | None:
        """From A1 to the last row and column that hold something; None if it is empty."""
        height, width = self.stored.grid.extent
        return str(Area(0, 0, height - 1, width - 1)) if height else None

    @cached_property
    @member("sheet.merges == []")
    def merges(self) -> list[str]:
        """Merged ranges, such as "A1:E1"."""
        return [str(area) for area in sorted(self.stored.layout.merges)]

    @cached_property
    @member("sheet.hidden_rows == []")
    def hidden_rows(self) -> list[int]:
        """Hidden by hand or by a filter, from 1."""
        hidden = (row for row in self.stored.grid.rows() if row.hidden)
        return [index + 1 for row in hidden for index in range(row.first, row.last + 1)]

    @cached_property
    @member("sheet.hidden_columns == []")
    def hidden_columns(self) -> list[str]:
        """Their letters."""
        return [
            column_letters(index) for index, column in enumerate(self.stored.grid.columns) if column.hidden
        ]

    @property
    @member('sheet.filter == "A1:D5"')
    def filter(self) -> str | None:
        """The range of its AutoFilter."""
        area = self.stored.layout.filter
        return str(area) if area else None

    @property
    @member("sheet.frozen_rows == 1")
    def frozen_rows(self) -> int:
        """How many stay in view at the top."""
        return self.stored.view().frozen_rows

    @property
    @member("sheet.frozen_columns == 0")
    def frozen_columns(self) -> int:
        """How many stay in view at the left."""
        return self.stored.view().frozen_columns

    @property
    @member("sheet.zoom == 100")
    def zoom(self) -> int:
        """In percent."""
        return self.stored.view().zoom

    @property
    @member("not sheet.protected")
    def protected(self) -> bool:
        """Is it protected against editing?"""
        return self.stored.layout.protected

    @property
    @member("not sheet.landscape")
    def landscape(self) -> bool:
        """Is it printed on pages that lie sideways?"""
        return self.stored.printing().landscape

    @property
    @member("sheet.print_ranges == []")
    def print_ranges(self) -> list[str]:
        """Such as "A1:D9"; whole columns end with the content."""
        return [str(clipped(self.stored, area)) for area in self.stored.printing().areas]

    @property
    @member("sheet.print_titles == []")
    def print_titles(self) -> list[str]:
        """The rows and columns repeated on every page, such as "1:1"."""
        return sorted(map(str, self.stored.printing().titles))

    @property
    @member("sheet.fit_pages == [0, 0]")
    def fit_pages(self) -> list[int]:
        """How many pages wide and tall it is scaled to; 0 for any."""
        return list(self.stored.printing().fit)

    @cached_property
    @member("len(sheet.charts) == 1")
    def charts(self) -> list[Chart]:
        """The charts placed on it."""
        return [Chart(self.book, self.stored, each) for each in self.stored.charts()]

    @cached_property
    @member("sheet.pivots == []")
    def pivots(self) -> list[Pivot]:
        """The pivot tables placed on it, from the top."""
        return [Pivot(self.book, self.stored, each) for each in sorted(self.stored.pivots())]

    @cached_property
    def header_row(self) -> Headers:
        return Headers(self.book, self.stored, self._header_index)

    def at(self, row: int, column: int) -> Cell:
        return Cell(self.book, self.stored, self.stored.grid.row(row), row, column)

    def below(self, header: str) -> Area:
        row, column = self.header_row.find(header)
        row = next((area.bottom for area in self.stored.layout.merges if area.holds(row, column)), row)
        return Area(row + 1, column, self.stored.grid.extent[0] - 1, column)


@record("workbook", 'workbook("~/sales.xlsx")')
class Workbook:
    """An xlsx, ods or csv file."""

    sheets: Annotated[
        list[Sheet],
        Doc("In the order of their tabs.", '[s.name for s in workbook.sheets] == ["Sales", "Summary"]'),
    ]

    def __init__(self, content: Content) -> None:
        self.book = content.parse(Book)
        self._by_stored = {stored: Sheet(self.book, stored) for stored in self.book.sheets}
        self.sheets = list(self._by_stored.values())
        self._headed_at = lru_cache(_REMEMBERED_RANGES)(partial(Sheet, self.book))

    def __str__(self) -> str:
        return self.book.content.path

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Workbook) and [(sheet.name, sheet) for sheet in self.sheets] == [
            (sheet.name, sheet) for sheet in other.sheets
        ]

    @member('workbook.named("Rate") == None')
    def named(self, name: str) -> str | None:
        """What a defined name stands for, such as "Rates!B1"; None if there is none."""
        from ira_dsl.checkers.spreadsheets.formulas.tokens import canonical, with_references

        formula = next((text for (_, own), text in self.book.names.items() if own == name.lower()), None)
        return formula and with_references(canonical(formula), lambda on, cells: (on, cells.replace("$", "")))

    def sheet(self, name: str | None, header_row: int | None = None) -> Sheet:
        stored = self.book.sheet(name)
        if header_row is None:
            return self._by_stored[stored]
        if not 1 <= header_row <= ROWS:
            raise Absent(f"there is no row {header_row}; rows count from 1")
        return self._headed_at(stored, header_row - 1)


@builtin('len(workbook("~/sales.xlsx").sheets) == 2')
def workbook(state: State, path: str) -> Workbook:
    """An xlsx, ods or csv file."""
    return state.read(path).parse(Workbook)


@builtin('sheet("~/sales.xlsx", "Sales").cell("A1").bold')
def sheet(state: State, path: str, name: str | None = None, header_row: int | None = None) -> Sheet:
    """The sheet with exactly this name, or the first. A new sheet may be put first, so name the old.
    `header_row`, from 1, overrides the one that is found."""
    return workbook(state, path).sheet(name, header_row)


@builtin('cell_value("~/sales.xlsx", "Sales!C3") == 1234.5')
def cell_value(state: State, path: str, reference: Reference) -> Any:
    """A cell's number, text, truth value, date or error; None if empty. With no sheet named, the first."""
    name, address = split_sheet(reference)
    return sheet(state, path, name).cell(address).value
