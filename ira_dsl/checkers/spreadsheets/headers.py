"""Finding a table's headers under whatever title and empty rows stand above them."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from ira_dsl.checkers.display import show
from ira_dsl.checkers.spreadsheets.book import Book
from ira_dsl.checkers.spreadsheets.cells import Cell
from ira_dsl.checkers.spreadsheets.grid import RichText, Row
from ira_dsl.checkers.spreadsheets.model import Position, StoredSheet
from ira_dsl.checkers.spreadsheets.references import address
from ira_dsl.outcomes import Absent

SEARCHED_ROWS = 100
_TITLE_ROWS = 3


def _key(text: str) -> str:
    return "".join(text.split()).casefold()


class HeadedRow(dict[str, Cell]):
    """A row's cells, which are found by header as a column is: whatever the case and spacing."""

    __slots__ = ()

    def __contains__(self, header: object) -> bool:
        return super().__contains__(header) or self._spelled(header) is not None

    def __missing__(self, header: str) -> Cell:
        if (spelled := self._spelled(header)) is None:
            raise KeyError(header)
        return self[spelled]

    def _spelled(self, header: object) -> str | None:
        alike = [text for text in self if isinstance(header, str) and _key(text) == _key(header)]
        return alike[0] if len(alike) == 1 else None


def _filled(row: Row) -> list[int]:
    return [column for column, value in enumerate(row.values) if value is not None and value != ""]


class Headers:
    """The header row is the first that is more than half as full as the fullest row near it."""

    def __init__(self, book: Book, sheet: StoredSheet) -> None:
        self._book, self._sheet = book, sheet
        self._rows = list(islice((row for row in sheet.grid.rows() if _filled(row)), SEARCHED_ROWS))
        self._fullest = max((len(_filled(row)) for row in self._rows[:10]), default=0)
        row = next((row for row in self._rows if 2 * len(_filled(row)) > self._fullest), None)
        self.row = row.first if row else 0
        self.columns = _filled(row) if row else []

    @cached_property
    def texts(self) -> dict[Position, str]:
        return dict(self._texts(self._sheet.grid.row(self.row), self.columns))

    def find(self, header: str) -> Position:
        found = _matches(header, self.texts) or _matches(header, dict(self._other_tables()))
        if not found:
            present = show(list(self.texts.values()))
            raise Absent(
                f"sheet {show(self._sheet.name)} has no column {show(header)}; its headers are {present}"
            )
        if len(found) > 1:
            raise Absent(
                f"the header {show(header)} occurs twice, in {address(*found[0])} and {address(*found[1])}"
            )
        return found[0]

    def _texts(self, row: Row, columns: list[int]) -> Iterator[tuple[Position, str]]:
        for column in columns:
            cell = Cell(self._book, self._sheet, row, row.first, column)
            yield (row.first, column), cell.text.strip()

    def _other_tables(self) -> Iterator[tuple[Position, str]]:
        """Beside or below the first table, a header is text with nothing above it but perhaps a title."""
        for place, row in enumerate(self._rows):
            columns, above = _filled(row), set(_filled(self._sheet.grid.row(row.first - 1)))
            if row.first < self.row and columns == [min(columns[0], *self.columns)]:
                continue
            under_title = len(above) == 1 and (
                len(columns) > 1 or (self._fullest == 1 and place < _TITLE_ROWS)
            )
            starts = [column for column in columns if under_title or column not in above]
            yield from self._texts(
                row, [column for column in starts if isinstance(row.values[column], str | RichText)]
            )


def _matches(header: str, texts: dict[Position, str]) -> list[Position]:
    alike = [position for position, text in texts.items() if _key(text) == _key(header)]
    return [position for position in alike if texts[position] == header] or alike
