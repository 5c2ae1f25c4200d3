"""One table's rows, which stay run-length encoded."""

import re
from datetime import datetime
from functools import lru_cache

from ira_dsl.checkers.office.odf_styles import DRAW, OFFICE, TABLE, TEXT, XLINK
from ira_dsl.checkers.office.odf_text import Context, pieces, plain_text
from ira_dsl.checkers.office.package import Element
from ira_dsl.checkers.spreadsheets.grid import (
    NOT_CALCULATED,
    Arrays,
    Boxed,
    Budget,
    Column,
    RichText,
    Row,
    SharedFormula,
    Stored,
    Style,
)
from ira_dsl.checkers.spreadsheets.model import Layout, Position
from ira_dsl.checkers.spreadsheets.numbers.serials import to_serial
from ira_dsl.checkers.spreadsheets.ods.notation import a1_formula
from ira_dsl.checkers.spreadsheets.ods.styles import CellStyles
from ira_dsl.checkers.spreadsheets.references import COLUMNS, ROWS, Area
from ira_dsl.checkers.values import ErrorValue

CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"

_TYPE, _VALUE, _CALC_TYPE = f"{OFFICE}value-type", f"{OFFICE}value", f"{CALC}value-type"
_STYLE, _REPEAT, _PARAGRAPH = f"{TABLE}style-name", f"{TABLE}number-columns-repeated", f"{TEXT}p"
_FORMULA, _DEFAULT_STYLE = f"{TABLE}formula", f"{TABLE}default-cell-style-name"
# A cell with any of these is more than a value and a style.
_RARE = frozenset(
    TABLE + name
    for name in (
        "number-columns-spanned",
        "number-rows-spanned",
        "number-matrix-rows-spanned",
        "content-validation-name",
    )
)
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_UNSTYLED = {"date": "mm/dd/yy", "time": "hh:mm:ss AM/PM", "percentage": "0.00%"}
# Sheets were once this wide, and a format that reaches so far was meant for the whole row.
_WHOLE_ROW = 1024


class TableReader:
    def __init__(self, table: Element, styles: CellStyles, budget: Budget, epoch: datetime) -> None:
        self.table, self._styles, self._budget, self._epoch = table, styles, budget, epoch
        self.rows: list[Row] = []
        self.columns: list[Column] = []
        self.layout = Layout()
        self.frames: list[Element] = table.findall(f"{TABLE}shapes//{DRAW}frame")
        self.validated: dict[str, list[Area]] = {}
        self._arrays = Arrays()
        self._next = 0
        for declared in table.iter(f"{TABLE}table-column"):
            column = Column(styles[declared.get(_DEFAULT_STYLE)], _hidden(declared))
            self.columns += [column] * min(int(declared.get(_REPEAT, 1)), COLUMNS - len(self.columns))
        budget.spend(len(self.columns) // 16)
        self._inherited = [column.style for column in self.columns]

    def add(self, element: Element) -> None:
        first = self._next
        self._next = min(ROWS, first + max(1, int(element.get(f"{TABLE}number-rows-repeated", 1))))
        if first < ROWS:
            self.rows.append(self._row(element, first, self._next - 1))

    def _row(self, element: Element, first: int, last: int) -> Row:
        values: list[Stored] = []
        styles: list[Style] = []
        formulas: dict[int, str | SharedFormula] = {}
        rest = self._styles[name] if (name := element.get(_DEFAULT_STYLE)) else None
        for cell in element:
            own = dict(cell.items())
            column = len(values)
            repeat = min(int(own[_REPEAT]), COLUMNS - column) if _REPEAT in own else 1
            style = self._styles[own[_STYLE]] if _STYLE in own else rest
            value = self._value(cell, own, (first, column))
            if _FORMULA in own:
                formulas |= dict.fromkeys(range(column, column + repeat), a1_formula(own[_FORMULA]))
                value = NOT_CALCULATED if value is None and not len(cell) else value or _empty_result(value)
            if not _RARE.isdisjoint(own):
                self._note(own, Area(first, column, last, column + repeat - 1))
            if value is None and column + repeat >= _WHOLE_ROW and cell.getnext() is None:
                rest = style
                break
            if repeat == 1:
                values.append(value)
                style = style or self._column_style(column)
                styles.append(_typed(style, own[_TYPE]) if own.get(_TYPE) in _UNSTYLED else style)
            else:
                values += [value] * repeat
                inherited = (style or self._column_style(at) for at in range(column, column + repeat))
                styles += (_typed(each, own.get(_TYPE)) for each in inherited)
            if column >= COLUMNS:
                raise ValueError(f"row {first + 1} is wider than a sheet")
        if self._arrays.open:
            self._arrays.spread(first, len(values), formulas)
        self._budget.spend(len(values) + 1)
        return Row(first, last, values, styles, formulas or None, _hidden(element), rest)

    def _column_style(self, column: int) -> Style:
        return self._inherited[column] if column < len(self._inherited) else self._styles[None]

    def _value(self, cell: Element, own: dict[str, str], position: Position) -> Stored:
        kind = own.get(_TYPE)
        text: str | RichText | None = None
        if len(cell) == 1 and _VALUE in own and own.get(_CALC_TYPE) != "error":
            return float(own[_VALUE])
        if len(cell):
            text = self._contents(cell, position)
        if own.get(_CALC_TYPE) == "error":
            return Boxed(ErrorValue(text))
        if kind == "date":
            return to_serial(datetime.fromisoformat(own[f"{OFFICE}date-value"]), self._epoch)
        if kind == "time":
            return _days(own[f"{OFFICE}time-value"])
        if kind == "boolean":
            return Boxed(own.get(f"{OFFICE}boolean-value") in ("true", "1"))
        if _VALUE in own and kind != "string":
            return float(own[_VALUE])
        return own.get(f"{OFFICE}string-value", text or None)

    def _contents(self, cell: Element, position: Position) -> str | RichText | None:
        """Return the cell's text, and note what else is anchored in it."""
        if len(cell) == 1 and (only := cell[0]).tag == _PARAGRAPH and not len(only):
            return plain_text(only)
        self.frames += cell.iter(f"{DRAW}frame")
        if (comment := cell.find(f"{OFFICE}annotation")) is not None:
            self.layout.comments[position] = "\n".join(map(plain_text, comment.iter(_PARAGRAPH))).strip()
        if (link := cell.find(f"{_PARAGRAPH}//{TEXT}a")) is not None:
            self.layout.links[position] = link.get(f"{XLINK}href", "")
        lines = [list(pieces(paragraph, Context())) for paragraph in cell.iterchildren(_PARAGRAPH)]
        text = "\n".join("".join(piece for piece, _ in line) for line in lines)
        self._budget.spend(len(text) // 100)
        parts = tuple(self._styles.span(at.styles) for line in lines for piece, at in line if piece.strip())
        return RichText(text, parts) if any(parts) else text

    def _note(self, own: dict[str, str], area: Area) -> None:
        def spanned(what: str) -> Area:
            rows, columns = (
                int(own.get(f"{TABLE}number-{what}{way}-spanned", 1)) for way in ("rows", "columns")
            )
            return Area(area.top, area.left, area.top + rows - 1, area.left + columns - 1)

        if spanned("").size > 1:
            self.layout.merges.append(spanned(""))
        if f"{TABLE}number-matrix-rows-spanned" in own:
            self._arrays.add(spanned("matrix-"), a1_formula(own.get(_FORMULA, "")))
        if name := own.get(f"{TABLE}content-validation-name"):
            areas = self.validated.setdefault(name, [])
            if (
                areas
                and areas[-1]._replace(top=area.top, bottom=area.bottom) == area
                and areas[-1].bottom + 1 == area.top
            ):
                area = area._replace(top=areas.pop().top)
            areas.append(area)


def _empty_result(value: Stored) -> Stored:
    return "" if value is None else value


def _hidden(element: Element) -> bool:
    return element.get(f"{TABLE}visibility", "visible") != "visible"


@lru_cache(maxsize=1024)
def _typed(style: Style, kind: str | None) -> Style:
    """A date with no format of its own is still shown as a date."""
    if kind in _UNSTYLED and style.number_format == "General":
        return style._replace(number_format=_UNSTYLED[kind])
    return style


def _days(duration: str) -> float:
    match = _DURATION.fullmatch(duration)
    if match is None:
        raise ValueError(f"{duration!r} is not a time")
    days, hours, minutes, seconds = (float(part or 0) for part in match.groups()[1:])
    return (-1 if match[1] else 1) * (days + (hours * 3600 + minutes * 60 + seconds) / 86_400)
