"""One table's rows, which stay run-length encoded."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple, TypeAlias

from ira_dsl.checkers.office.odf_styles import OFFICE, TABLE, TEXT, XLINK
from ira_dsl.checkers.office.odf_text import Context, pieces, plain_text
from ira_dsl.checkers.office.package import Element
from ira_dsl.checkers.spreadsheets.grid import (
    NOT_CALCULATED,
    REMEMBERED_SHAPES,
    Arrays,
    Boxed,
    Column,
    RichText,
    Row,
    SharedFormula,
    Stored,
    Style,
    drop_constant_formulas,
)
from ira_dsl.checkers.spreadsheets.limits import Budgets
from ira_dsl.checkers.spreadsheets.model import Layout, Position
from ira_dsl.checkers.spreadsheets.numbers.serials import to_serial
from ira_dsl.checkers.spreadsheets.ods.drawings import Floating
from ira_dsl.checkers.spreadsheets.ods.notation import a1_formula, references
from ira_dsl.checkers.spreadsheets.ods.styles import CellStyles
from ira_dsl.checkers.spreadsheets.references import COLUMNS, EVERYWHERE, ROWS, Area
from ira_dsl.checkers.spreadsheets.streaming import plain_characters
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
_TITLES = (f"{TABLE}table-header-rows", f"{TABLE}table-header-columns")
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_UNSTYLED = {"date": "mm/dd/yy", "time": "hh:mm:ss AM/PM", "percentage": "0.00%"}
# Sheets were once this wide, and a format that reaches so far was meant for the whole row.
_WHOLE_ROW = 1024

_PLAIN_ROW = re.compile(r'<table:table-row(?: table:style-name="[^"<]*")?>')
# The last group matches whatever is not a plain cell.
_PLAIN_CELL = re.compile(
    r'<table:table-cell(?: table:number-columns-repeated="([0-9]+)")?(?: table:style-name="([\w.-]+)")?'
    r'(?: table:formula="([^"<\s][^"<\t\n]*)"(?= office))?'
    r'(?: office:value-type="(\w+)"(?: office:currency="\w+")?'
    r'(?:(?<=string")|(?<!string") office:value="([^"<]+)"|(?<=date") office:date-value="([^"<]+)")'
    r'(?: calcext:value-type="(?!error)\w+")?><text:p>([^<]*)</text:p></table:table-cell>|/>)|(.+)',
    re.DOTALL,
)

Look: TypeAlias = tuple[str | None, Sequence[str], Sequence[str], Sequence[str]]
"""A row's default style, and for each cell element its style, value type and repeat count, or ""."""


class Shape(NamedTuple):
    """What rows of one `Look` have in common."""

    counts: Sequence[int]
    styles: Sequence[Style]
    rest: Style | None


class TableReader:
    def __init__(
        self, table: Element, styles: CellStyles, floating: Floating, budgets: Budgets, epoch: datetime
    ) -> None:
        self.table, self.styles, self._budget, self._epoch = table, styles, budgets.cells, epoch
        self._written = budgets.formulas
        self.rows: list[Row] = []
        self.columns: list[Column] = []
        self.layout = Layout()
        self.floating = floating
        for shapes in table.iterchildren(f"{TABLE}shapes"):
            floating.add(shapes)
        self.validated: dict[str, list[Area]] = {}
        self._arrays = Arrays(self._budget)
        self._next = 0
        self._title_columns: list[int] = []
        self._title_rows: list[int] = []
        """Where the rows that are repeated in print start, and where they stop."""

        for declared in table.iter(f"{TABLE}table-column"):
            _note_edge(self._title_columns, declared, len(self.columns))
            column = Column(styles[declared.get(_DEFAULT_STYLE)], _hidden(declared))
            self.columns += [column] * min(int(declared.get(_REPEAT, 1)), COLUMNS - len(self.columns))
        self._budget.spend(len(self.columns) // 16)
        self._shapes: dict[tuple[Look, bool], Shape] = {}

    def from_text(self, text: str) -> Row | None:
        start = _PLAIN_ROW.match(text)
        cells = _PLAIN_CELL.findall(text, start.end()) if start else None
        if not start or not cells or cells[-1][-1] or self._arrays.open:
            return None
        values: list[Stored] = [
            float(number) if number else (plain_characters(words) or None) if not date else self._serial(date)
            for _, _, _, _, number, date, words, _ in cells
        ]
        repeats, names, written, kinds, _, _, _, _ = zip(*cells, strict=True)
        formulas: dict[int, str | SharedFormula] = {}
        if any(written):
            if any(repeats[:-1]) or (written[-1] and repeats[-1]) or "<text:p></text:p>" in text:
                return None
            formulas = {at: self._formula(plain_characters(each)) for at, each in enumerate(written) if each}
        return self._row(self._advance(1), values, (None, names, kinds, repeats), formulas, hidden=False)

    def from_element(self, row: Element) -> Row | None:
        _note_edge(self._title_rows, row, self._next)  # A row next to such an edge is never plain text.
        band = self._advance(int(row.get(f"{TABLE}number-rows-repeated", 1)))
        values, looks = [], []
        formulas: dict[int, str | SharedFormula] = {}
        column = 0
        for cell in row if band else ():
            if column >= COLUMNS:
                raise ValueError("a row is wider than a sheet")
            own = dict(cell.items())
            area = Area(band.start, column, band[-1], min(COLUMNS, column + int(own.get(_REPEAT, 1))) - 1)
            value = self._value(cell, own, area[:2])
            if _FORMULA in own:
                formulas |= dict.fromkeys(range(column, area.right + 1), self._formula(own[_FORMULA]))
                value = value if value is not None else "" if len(cell) else NOT_CALCULATED
            if not _RARE.isdisjoint(own):
                self._note(own, area)
            values.append(value)
            looks.append((own.get(_STYLE, ""), own.get(_TYPE, ""), own.get(_REPEAT, "")))
            column = area.right + 1
        names, kinds, repeats = zip(*looks, strict=True) if looks else [()] * 3
        return self._row(
            band, values, (row.get(_DEFAULT_STYLE), names, kinds, repeats), formulas, hidden=_hidden(row)
        )

    def all_rows(self) -> Iterator[Row]:
        """A column's style is only a default for the rows that are listed, and does not reach below them."""
        yield from self.rows
        if self._next < ROWS:
            yield Row(self._next, ROWS - 1, rest=self.styles[None])

    def print_titles(self) -> Iterator[Area]:
        if rows := self._title_rows:
            yield EVERYWHERE._replace(top=rows[0], bottom=[*rows, self._next][1] - 1)
        if columns := self._title_columns:
            yield EVERYWHERE._replace(left=columns[0], right=[*columns, len(self.columns)][1] - 1)

    def _advance(self, repeats: int) -> range:
        first, self._next = self._next, min(ROWS, self._next + max(1, repeats))
        return range(first, self._next)

    def _row(
        self,
        band: range,
        values: list[Stored],
        look: Look,
        formulas: dict[int, str | SharedFormula],
        *,
        hidden: bool,
    ) -> Row | None:
        """`values` has one item for each cell element, however often that repeats."""
        key = look, values[-1:] == [None]
        if (shape := self._shapes.get(key)) is None:
            if len(self._shapes) > REMEMBERED_SHAPES:
                self._shapes.clear()
            shape = self._shapes[key] = self._shape(*key)
        counts, styles, rest = shape
        self._budget.spend(len(styles) + 1)
        if len(counts) == len(styles):
            del values[len(counts) :]
        else:
            values = [value for value, count in zip(values, counts, strict=False) for _ in range(count)]
        if formulas or self._arrays.open:
            drop_constant_formulas(values, formulas)
            self._arrays.spread(band.start, len(values), formulas)
        return Row(band.start, band[-1], values, styles, formulas or None, hidden, rest) if band else None

    def _shape(self, look: Look, ends_empty: bool) -> Shape:
        default, names, kinds, repeats = look
        rest = self.styles[default] if default else None
        counts = [max(1, int(repeat or 1)) for repeat in repeats]
        if ends_empty and sum(counts) >= _WHOLE_ROW:
            counts.pop()
            last = self.styles[names[-1]] if names[-1] else rest
        else:
            last = rest
        if sum(counts) > COLUMNS:
            raise ValueError("a row is wider than a sheet")
        styles: list[Style] = []
        for name, kind, count in zip(names, kinds, counts, strict=False):
            own, span = self.styles[name] if name else rest, range(len(styles), len(styles) + count)
            styles += [_typed(own or self._column_style(column), kind) for column in span]
        return Shape(counts, styles, last)

    def _column_style(self, column: int) -> Style:
        return self.columns[column].style if column < len(self.columns) else self.styles[None]

    def _formula(self, written: str) -> str:
        self._written.spend(len(written))
        return a1_formula(written)

    def _serial(self, date: str) -> float:
        return to_serial(datetime.fromisoformat(date), self._epoch)

    def _value(self, cell: Element, own: dict[str, str], position: Position) -> Stored:
        kind = own.get(_TYPE)
        text = self._contents(cell, position) if len(cell) else None
        if own.get(_CALC_TYPE) == "error":
            return Boxed(ErrorValue(text))
        if kind == "date":
            return self._serial(own[f"{OFFICE}date-value"])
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
            return only.text
        self.floating.add(cell)
        if (comment := cell.find(f"{OFFICE}annotation")) is not None:
            self.layout.comments[position] = "\n".join(map(plain_text, comment.iter(_PARAGRAPH))).strip()
        if (link := cell.find(f"{_PARAGRAPH}//{TEXT}a")) is not None:
            target = link.get(f"{XLINK}href", "")
            self.layout.links[position] = (
                f"#{references(target[1:]) or target[1:]}" if target.startswith("#") else target
            )
        lines = list(map(_pieces, cell.iterchildren(_PARAGRAPH)))
        text = "\n".join("".join(piece for piece, _ in line) for line in lines)
        self._budget.spend(len(text) // 100)
        parts = tuple(self.styles.span(at.styles) for line in lines for piece, at in line if piece.strip())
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
            self._arrays.add(spanned("matrix-"), self._formula(own.get(_FORMULA, "")))
        if name := own.get(f"{TABLE}content-validation-name"):
            areas = self.validated.setdefault(name, [])
            if (
                areas
                and areas[-1]._replace(top=area.top, bottom=area.bottom) == area
                and areas[-1].bottom + 1 == area.top
            ):
                area = area._replace(top=areas.pop().top)
            areas.append(area)


def _pieces(paragraph: Element) -> list[tuple[str, Context]]:
    """Unlike a text document, a sheet keeps the white space of plain text as it is stored."""
    return list(pieces(paragraph, Context())) if len(paragraph) else [(paragraph.text or "", Context())]


def _note_edge(edges: list[int], line: Element, index: int) -> None:
    parent = line.getparent()
    if (parent is not None and parent.tag in _TITLES) != bool(len(edges) % 2):
        edges.append(index)


def _hidden(element: Element) -> bool:
    return element.get(f"{TABLE}visibility", "visible") != "visible"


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
