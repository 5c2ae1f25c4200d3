"""Finding a table's headers under whatever title and empty rows stand above them."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from ira_dsl.checkers.display import show
from ira_dsl.checkers.spreadsheets.book import Book
from ira_dsl.checkers.spreadsheets.cells import Cell
from ira_dsl.checkers.spreadsheets.grid import RichText, Row
from ira_dsl.checkers.spreadsheets.model import Position, StoredSheet
from ira_dsl.checkers.spreadsheets.references import address, column_letters
from ira_dsl.checkers.values import Untyped
from ira_dsl.outcomes import Absent

SEARCHED_ROWS = 100
_NEAR_ROWS = 10
_TITLE_ROWS = 3


def _key(text: str) -> str:
    return "".join(text.split()).casefold()


def _occurs_twice(header: str, found: list[Position]) -> Absent:
    return Absent(f"the header {show(header)} occurs twice, in {address(*found[0])} and {address(*found[1])}")


class HeadedRow(dict[str, Cell]):
    """A row's cells, which are found by header as a column is: whatever the case and spacing."""

    __slots__ = ("_headers",)

    def __init__(self, cells: dict[str, Cell], headers: "Headers") -> None:
        super().__init__(cells)
        self._headers = headers

    def __contains__(self, header: object) -> bool:
        return super().__contains__(header) or self._spelled(header) is not None

    def __missing__(self, header: str) -> Cell:
        if (spelled := self._spelled(header)) is None:
            raise KeyError(header)
        return self[spelled]

    def _spelled(self, header: object) -> str | None:
        found = _matches(header, self._headers.texts) if isinstance(header, str) else []
        if len(found) > 1:
            raise _occurs_twice(str(header), found)
        return self._headers.texts[found[0]] if found else None


def _filled(row: Row) -> list[int]:
    return [column for column, value in enumerate(row.values) if value is not None and value != ""]


def _wordy(row: Row) -> set[int]:
    """The columns that hold words, and not numbers."""
    return {
        column
        for column, value in enumerate(row.values)
        if isinstance(value, RichText)
        or (isinstance(value, str) and value and Untyped(value).as_number() is None)
    }


def _heads_an_annotated_row(rows: list[Row], first: int, wide: int) -> bool:
    """Is the wide row only one of the first one's table, with notes beside it?"""
    columns, below = set(_filled(rows[first])), rows[wide + 1 :] or rows[first + 1 : wide]
    if (
        len(columns) < 2
        or columns != _wordy(rows[first])
        or rows[wide].first - rows[first].first != wide - first
    ):
        return False
    words = _wordy(rows[wide])
    is_above_numbers = any(words & set(_filled(row)) - _wordy(row) for row in rows[wide + 1 :])
    return not is_above_numbers and 2 * sum(set(_filled(row)) <= columns for row in below) > len(below)


class Headers:
    """Unless `named`, the header row is the first that is more than half as full as the fullest near it."""

    def __init__(self, book: Book, sheet: StoredSheet, named: int | None = None) -> None:
        self._book, self._sheet = book, sheet
        searched = SEARCHED_ROWS if named is None else 0
        self._rows = list(islice((row for row in sheet.grid.rows() if _filled(row)), searched))
        self._fullest = max((len(_filled(row)) for row in self._rows[:_NEAR_ROWS]), default=0)
        self.row = self._detected() if named is None else named
        self.columns = _filled(sheet.grid.row(self.row))

    def _detected(self) -> int:
        rows = self._rows
        wide = next((at for at, row in enumerate(rows) if 2 * len(_filled(row)) > self._fullest), None)
        if wide is None:
            return 0
        near = rows[: wide + _NEAR_ROWS]
        return rows[next((at for at in range(wide) if _heads_an_annotated_row(near, at, wide)), wide)].first

    @cached_property
    def keys(self) -> dict[str, int]:
        """Each column by its header, which has its letter too if it occurs twice: `Q1 (C)`."""
        counts = Counter(self.texts.values())
        return {
            text if counts[text] == 1 else f"{text} ({column_letters(column)})": column
            for (_, column), text in self.texts.items()
        }

    @cached_property
    def texts(self) -> dict[Position, str]:
        return dict(self._texts(self.row, self.columns))

    def find(self, header: str) -> Position:
        found = _matches(header, self.texts) or _matches(header, dict(self._other_tables()))
        if not found:
            present = show(list(self.texts.values()))
            raise Absent(
                f"sheet {show(self._sheet.name)} has no column {show(header)}; its headers are {present}"
            )
        if len(found) > 1:
            raise _occurs_twice(header, found)
        return found[0]

    def _texts(self, index: int, columns: list[int]) -> Iterator[tuple[Position, str]]:
        row = self._sheet.grid.row(index)
        for column in columns:
            cell = Cell(self._book, self._sheet, row, index, column)
            yield (index, column), cell.text.strip()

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
                row.first, [column for column in starts if isinstance(row.values[column], str | RichText)]
            )


def _matches(header: str, texts: dict[Position, str]) -> list[Position]:
    alike = [position for position, text in texts.items() if _key(text) == _key(header)]
    return [position for position in alike if texts[position] == header] or alike
