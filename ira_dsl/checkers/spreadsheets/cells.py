"""A cell, as its reader sees it."""

from datetime import datetime, timedelta
from math import isfinite
from typing import TYPE_CHECKING, Any, Literal, cast

from ira_dsl.checkers.colors import Color
from ira_dsl.checkers.declare import member, record
from ira_dsl.checkers.display import show
from ira_dsl.checkers.office.budget import collector_paused
from ira_dsl.checkers.office.fonts import ExactFontName, FontName, SwappedFontName
from ira_dsl.checkers.spelled import Field
from ira_dsl.checkers.spreadsheets.book import Book, Plain, clipped, rows_in, stored_formula
from ira_dsl.checkers.spreadsheets.grid import RichText, Row, Style
from ira_dsl.checkers.spreadsheets.model import Position, StoredSheet, Validation
from ira_dsl.checkers.spreadsheets.numbers.serials import to_serial, typed_number
from ira_dsl.checkers.spreadsheets.references import Area, address
from ira_dsl.checkers.values import Valued, equal, is_number
from ira_dsl.outcomes import Absent, Unknown

if TYPE_CHECKING:
    from ira_dsl.checkers.spreadsheets.formulas.evaluation import Evaluation

Align = Literal["general", "left", "center", "right", "justify", "fill"]
VerticalAlign = Literal["top", "middle", "bottom", "justify"]
Side = Literal["bottom", "left", "right", "top"]


@record("cell", 'sheet("~/sales.xlsx").cell("C3")')
class Cell(Valued):
    """Its look includes conditional formats. Two cells are equal when their values are."""

    __slots__ = ("_book", "_column", "_index", "_row", "_sheet", "_supposed")

    def __init__(
        self,
        book: Book,
        sheet: StoredSheet,
        row: Row,
        index: int,
        column: int,
        supposed: tuple[Plain] | None = None,
    ) -> None:
        self._book, self._sheet, self._row = book, sheet, row
        self._index, self._column, self._supposed = index, column, supposed

    def __str__(self) -> str:
        return self.address

    @property
    @member("cell.value == 1234.5")
    def value(self) -> Any:
        """Number, text, truth value, date, duration or error; None if empty."""
        row, column = self._row, self._column
        plain = row.values[column] if column < len(row.values) else None
        if self._supposed or not (type(plain) is str or (type(plain) is float and isfinite(plain))):
            plain = self._plain  # The usual cell is worth the short cut: rules read them by the thousand.
        if not isinstance(plain, float):
            return self._sheet.field(plain, self._position) if type(plain) is Field else plain
        return typed_number(plain, self._sheet.grid.style(row, column).number_format, self._book.epoch)

    @property
    @member('cell.text == "1,234.50"')
    def text(self) -> str:
        """As displayed: in US English, unless its number format names a locale. "" if empty."""
        from ira_dsl.checkers.spreadsheets.numbers.shown import shown_text

        return str(shown_text(self._plain, self.number_format, self._book.epoch))

    @property
    @member("cell.formula == None")
    def formula(self) -> str | None:
        """Such as "=SUM(A1:A3)", in ods too; None for a constant."""
        from ira_dsl.checkers.spreadsheets.formulas.tokens import canonical

        formula = stored_formula(self._row, self._position)
        if formula is None:
            return None
        return "{=" + canonical(formula[1:]) if formula.startswith("{") else "=" + canonical(formula)

    @property
    @member('cell.address == "C3"')
    def address(self) -> str:
        """Its place, without the sheet."""
        return address(*self._position)

    @property
    @member("cell.row == 3")
    def row(self) -> int:
        """From 1."""
        return self._index + 1

    @property
    @member("cell.column == 3")
    def column(self) -> int:
        """From 1."""
        return self._column + 1

    @property
    @member('cell.number_format == "#,##0.00"')
    def number_format(self) -> str:
        """Its code, which has many spellings: prefer `text`."""
        return cast(str, self._shown("number_format"))

    @property
    @member('cell.font == "Calibri"')
    def font(self) -> FontName:
        """The font's name."""
        name = self._shown("font")
        return SwappedFontName(name) if self._book.swaps_fonts() else ExactFontName(name)

    @property
    @member("cell.size == 11")
    def size(self) -> float:
        """The font's size in points."""
        return cast(float, self._shown("size"))

    @property
    @member("not cell.bold")
    def bold(self) -> bool:
        """Is its text bold?"""
        return bool(self._shown("bold"))

    @property
    @member("not cell.italic")
    def italic(self) -> bool:
        """Is its text italic?"""
        return bool(self._shown("italic"))

    @property
    @member("not cell.underline")
    def underline(self) -> bool:
        """Is its text underlined?"""
        return bool(self._shown("underline"))

    @property
    @member("not cell.strike")
    def strike(self) -> bool:
        """Is its text struck through?"""
        return bool(self._shown("strike"))

    @property
    @member('cell.color == "black"')
    def color(self) -> Color:
        """Of its text, whether from the font, a conditional format or the number format."""
        from ira_dsl.checkers.spreadsheets.numbers.shown import shown_color

        return shown_color(self._plain, self.number_format) or cast(Color, self._shown("color"))

    @property
    @member('cell.fill == "yellow"')
    def fill(self) -> Color | None:
        """Its background, conditional or not."""
        return cast(Color | None, self._shown("fill"))

    @property
    @member('cell.align == "general"')
    def align(self) -> Align:
        """Horizontal; "general" puts numbers right and text left."""
        return cast(Align, self._style.align)

    @property
    @member('cell.valign == "bottom"')
    def valign(self) -> VerticalAlign:
        """Vertical."""
        return cast(VerticalAlign, self._style.valign)

    @property
    @member("not cell.wrap")
    def wrap(self) -> bool:
        """Does its text wrap?"""
        return self._style.wrap

    @property
    @member("cell.borders == []")
    def borders(self) -> list[Side]:
        """The sides on which it sets a line, in alphabetical order."""
        return list(self._shown("borders"))

    @property
    @member("not cell.hidden")
    def hidden(self) -> bool:
        """Is its row or column hidden or filtered out?"""
        return self._row.hidden or self._sheet.grid.column(self._column).hidden

    @property
    @member("cell.comment == None")
    def comment(self) -> str | None:
        """The text of its note."""
        return self._sheet.layout.comments.get(self._position)

    @property
    @member("cell.link == None")
    def link(self) -> str | None:
        """Where its hyperlink leads."""
        return self._sheet.layout.links.get(self._position)

    @property
    @member("cell.choices == []")
    def choices(self) -> list[Any]:
        """What its drop-down list offers, typed in or read from cells."""
        rule = self._validation
        return list(self._listed(rule)) if rule and rule.drop_down else []

    @member("not cell.accepts(-1)")
    def accepts(self, value: Any) -> bool:
        """Would its validation let this value be entered?"""
        rule = self._validation
        if rule is None or not rule.rejects:
            return True
        if rule.is_list:
            return any(equal(value, choice) for choice in self._listed(rule))
        return self.holding(value)._evaluation(rule.origin).holds(rule.formula)

    @property
    @member("cell.error_message == None")
    def error_message(self) -> str | None:
        """What its validation says to a wrong entry."""
        rule = self._validation
        return (rule and rule.message) or None

    @property
    @member("cell.locked")
    def locked(self) -> bool:
        """Is editing barred once the sheet is protected? `unchanged` leaves this out."""
        return self._style.locked

    @member("cell.holding(999).fill == None")
    def holding(self, value: Any) -> "Cell":
        """The cell as it would look with this value: the way to test a conditional format."""
        if isinstance(value, datetime | timedelta):
            value = to_serial(value, self._book.epoch)
        elif is_number(value):
            value = float(value)
        elif not isinstance(value, str | bool | None):
            raise Absent(f"a cell cannot hold {show(value)}")
        return Cell(self._book, self._sheet, self._row, self._index, self._column, (value,))

    @property
    def _position(self) -> Position:
        return self._index, self._column

    @property
    def _plain(self) -> Plain:
        return (
            self._supposed[0] if self._supposed else self._book.plain(self._sheet, self._row, self._position)
        )

    @property
    def _style(self) -> Style:
        return self._sheet.grid.style(self._row, self._column)

    @property
    def _validation(self) -> Validation | None:
        return next(
            (rule for rule in reversed(self._sheet.layout.validations) if self._within(rule.areas)), None
        )

    def _within(self, areas: tuple[Area, ...]) -> bool:
        return any(area.holds(*self._position) for area in areas)

    def _evaluation(self, origin: Position) -> "Evaluation":
        from ira_dsl.checkers.spreadsheets.formulas.evaluation import Evaluation

        return Evaluation(self._book, self._sheet, origin, self._position, self._supposed)

    def _listed(self, rule: Validation) -> list[Any]:
        items = source_items(self._evaluation(rule.origin), rule.formula)
        return [value for item in items if (value := item_value(item)) not in (None, "")]

    def _shown(self, field: str) -> Any:
        for condition in self._sheet.layout.conditions:
            if field in condition.changes and self._within(condition.areas):
                if condition.formula is None:
                    raise Unknown(f"{self} has a kind of conditional format that is not evaluated here")
                if self._evaluation(condition.origin).holds(condition.formula):
                    return condition.changes[field]
        own, values, column = getattr(self._style, field), self._row.values, self._column
        stored = values[column] if column < len(values) and not self._supposed else None
        if not isinstance(stored, RichText):
            return own
        found = list(dict.fromkeys(part.get(field, own) for part in stored.parts))
        if len(found) > 1:
            raise Absent(f"parts of the text in {self} differ in {field}: {show(found)}")
        return found[0]


def cells_in(book: Book, sheet: StoredSheet, area: Area) -> list[Cell]:
    area = clipped(sheet, area)
    columns = range(area.left, area.right + 1)
    with collector_paused():
        return [Cell(book, sheet, row, index, at) for index, row in rows_in(sheet, area) for at in columns]


def lines_in(book: Book, sheet: StoredSheet, area: Area) -> list[list[Cell]]:
    area = clipped(sheet, area)
    cells, width = cells_in(book, sheet, area), max(1, area.right - area.left + 1)
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def source_items(evaluation: "Evaluation", formula: str) -> list[Cell | Plain]:
    """List the cells and constants that the source of a list, a series or a pivot table names."""
    items: list[Cell | Plain] = []
    for part in evaluation.parts(formula):
        items += cells_in(evaluation.book, *part) if isinstance(part, tuple) else [part]
    return items


def item_value(item: Cell | Plain) -> Any:
    return item.value if isinstance(item, Cell) else item
