"""A1 references. Rows and columns count from 0 everywhere but in text."""

import re
from functools import cache
from typing import Annotated, NamedTuple

from ira_dsl.checkers.declare import Checked

ROWS = 1_048_576
COLUMNS = 16_384

_CORNER = re.compile(r"(?:\$?([A-Za-z]{1,3}))?(?:\$?([0-9]{1,7}))?")
_QUALIFIED = re.compile(r"(?:'((?:[^']|'')+)'|([^'!](?:[^!]*[^'!])?))!([^!]*)")


@cache
def column_index(letters: str) -> int:
    if not re.fullmatch(r"[A-Za-z]{1,3}", letters):
        raise ValueError(f"{letters!r} names no column")
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def column_letters(index: int) -> str:
    rest, last = divmod(index, 26)
    return (column_letters(rest - 1) if rest else "") + chr(ord("A") + last)


def address(row: int, column: int) -> str:
    return f"{column_letters(column)}{row + 1}"


class Area(NamedTuple):
    """A rectangle of cells, with its last row and column."""

    top: int
    left: int
    bottom: int
    right: int

    def __str__(self) -> str:
        if self.all_rows:
            return f"{column_letters(self.left)}:{column_letters(self.right)}"
        if self.all_columns:
            return f"{self.top + 1}:{self.bottom + 1}"
        first = address(self.top, self.left)
        return first if self.size == 1 else f"{first}:{address(self.bottom, self.right)}"

    @property
    def all_rows(self) -> bool:
        return self.top == 0 and self.bottom == ROWS - 1

    @property
    def all_columns(self) -> bool:
        return self.left == 0 and self.right == COLUMNS - 1

    @property
    def size(self) -> int:
        return max(0, self.bottom - self.top + 1) * max(0, self.right - self.left + 1)

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right

    def covers(self, other: "Area") -> bool:
        return self.holds(other.top, other.left) and self.holds(other.bottom, other.right)

    def without(self, hole: "Area") -> list["Area"]:
        top, left = max(self.top, hole.top), max(self.left, hole.left)
        bottom, right = min(self.bottom, hole.bottom), min(self.right, hole.right)
        if top > bottom or left > right:
            return [self]
        around = (
            self._replace(bottom=top - 1),
            Area(top, self.left, bottom, left - 1),
            Area(top, right + 1, bottom, self.right),
            self._replace(top=bottom + 1),
        )
        return [area for area in around if area.size]


EVERYWHERE = Area(0, 0, ROWS - 1, COLUMNS - 1)


def parse_area(text: str) -> Area:
    """Read `B2`, `A1:C9`, `A:C` or `2:5`. Raises `ValueError`."""
    corners = [_CORNER.fullmatch(corner) for corner in text.strip().split(":")]
    rows = [int(corner[2]) - 1 for corner in corners if corner and corner[2]]
    columns = [column_index(corner[1]) for corner in corners if corner and corner[1]]
    if (len(corners), len(rows), len(columns)) not in ((1, 1, 1), (2, 2, 2), (2, 2, 0), (2, 0, 2)):
        raise ValueError(f'{text!r} is not a cell or a range; write "B2", "A1:C9", "A:C" or "2:5"')
    rows, columns = rows or [0, ROWS - 1], columns or [0, COLUMNS - 1]
    area = Area(min(rows), min(columns), max(rows), max(columns))
    if not EVERYWHERE.covers(area):
        raise ValueError(f"{text!r} is outside a sheet, which runs from A1 to XFD{ROWS}")
    return area


def parse_address(text: str) -> Area:
    if ":" in text:
        raise ValueError(f'{text!r} is a range; name one cell, such as "B2"')
    return parse_area(text)


def split_sheet(text: str) -> tuple[str | None, str]:
    """Split `'Q1 sales'!A1` into the sheet's name, if there is one, and the rest."""
    if "!" not in text:
        return None, text
    match = _QUALIFIED.fullmatch(text.strip())
    if match is None:
        raise ValueError(f"""{text!r} is not a reference; write "Sheet2!B2" or "'Q1 sales'!B2\"""")
    return (match[1].replace("''", "'") if match[1] else match[2]), match[3]


def qualified(sheet: str, place: object) -> str:
    quoted = sheet if re.fullmatch(r"[^\W\d]\w*", sheet) else "'" + sheet.replace("'", "''") + "'"
    return f"{quoted}!{place}"


Address = Annotated[str, Checked("cell", parse_address)]
Range = Annotated[str, Checked("range", parse_area)]
Reference = Annotated[str, Checked("reference", lambda text: parse_address(split_sheet(text)[1]))]
