"""A worksheet's rows."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, time, timedelta
from typing import Any, NamedTuple, TypeAlias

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
from ira_dsl.checkers.spreadsheets.model import reading
from ira_dsl.checkers.spreadsheets.numbers.serials import to_serial
from ira_dsl.checkers.spreadsheets.references import (
    COLUMNS,
    ROWS,
    address,
    column_index,
    column_letters,
    parse_area,
)
from ira_dsl.checkers.spreadsheets.streaming import Reader, Stream, plain_characters
from ira_dsl.checkers.spreadsheets.xlsx.attributes import TRUE, flag, unescaped
from ira_dsl.checkers.spreadsheets.xlsx.strings import PLAIN_TEXT, SharedStrings, read_text
from ira_dsl.checkers.spreadsheets.xlsx.styles import Styles
from ira_dsl.checkers.values import ErrorValue

RawCell: TypeAlias = tuple[str, str, str, str | SharedFormula, str, str | RichText]
"""A cell's column letters, `s`, `t`, formula, `v` and inline text, each "" where it has none."""

_PLAIN_ROW = re.compile(r'<row r="([0-9]+)"((?: [\w:]+="[^"<]*")*)>')
_ROW_LOOK = re.compile(r' (s|customFormat|hidden)="([^"]*)"')
# The last alternative matches whatever is not a plain cell, and leaves its column empty.
_PLAIN_CELL = re.compile(
    r'<c r="([A-Z]+)[0-9]+"(?: s="([0-9]+)")?(?: t="([A-Za-z]+)")?'
    rf'(?: ?/>|>(?:<f(?: aca="false")?>([^<]+)</f>)?(?:<v>([^<]*)</v>|<v ?/>|<is>{PLAIN_TEXT}</is>)?</c>)|.+',
    re.DOTALL,
)


class Tables(NamedTuple):
    """What the sheets of one workbook share."""

    styles: Styles
    strings: SharedStrings
    budgets: Budgets
    epoch: datetime
    placeholders: bool
    """The file asks to be calculated on loading. Its writer may have stored 0 for every result."""


class Shape(NamedTuple):
    """What rows with cells in the same columns and styles have in common."""

    columns: Sequence[int]
    styles: Sequence[Style]
    hidden: bool
    rest: Style | None


class RowReader:
    def __init__(self, stream: Stream, tables: Tables) -> None:
        self._stream, self._tables = stream, tables
        self.columns: list[Column] = []
        self._index = -1
        self._shared: dict[str | None, SharedFormula] = {}
        self._arrays = Arrays(tables.budgets.cells)
        self._shapes: dict[tuple[object, ...], Shape] = {}

    def __iter__(self) -> Iterator[Row]:
        with reading(self._stream.subject):
            yield from self._stream.read(Reader(("{*}row",), self._from_element, b"</row>", self._from_text))
            if self._index < 0:
                self._read_columns(self._stream.root)

    def _read_columns(self, root: Element) -> None:
        styles = self._tables.styles
        for declared in root.iterfind("{*}cols/{*}col"):
            first, last = max(1, int(declared.get("min", 1))), min(COLUMNS, int(declared.get("max", 0)))
            hidden = flag(declared, "hidden") or float(declared.get("width", 1)) == 0
            self._tables.budgets.cells.spend(max(0, last - first) // 16)
            self.columns += [Column(styles[None])] * (last - len(self.columns))
            self.columns[first - 1 : last] = [Column(styles[declared.get("style")], hidden)] * (
                last - first + 1
            )

    def _from_text(self, text: str) -> Row | None:
        start = _PLAIN_ROW.match(text)
        cells = _PLAIN_CELL.findall(text, start.end()) if start else None
        if not start or not cells or not cells[-1][0] or "_x" in text:
            return None
        self._index = int(start[1]) - 1
        if "&" in text:
            cells = [(*cell[:3], *map(plain_characters, cell[3:])) for cell in cells]
        return self._row(start[2], cells)

    def _from_element(self, row: Element) -> Row | None:
        if not str(getattr(row.getparent(), "tag", "")).endswith("sheetData"):
            return None  # The anchor of a form control has a `row` too.
        if self._index < 0:
            self._read_columns(row.getroottree().getroot())
        self._index = int(row.get("r") or self._index + 2) - 1
        cells: list[RawCell] = []
        for cell in row.iterchildren("{*}c"):
            cells.append(self._raw_cell(cell, cells[-1][0] if cells else ""))
        return self._row("".join(f' {name}="{value}"' for name, value in row.items() if name != "r"), cells)

    def _raw_cell(self, cell: Element, previous: str) -> RawCell:
        letters = cell.get("r", "").rstrip("0123456789")
        letters = letters or column_letters(column_index(previous) + 1 if previous else 0)
        formula: str | SharedFormula = ""
        value, inline = "", None
        for child in cell:
            tag = str(child.tag)
            if tag.endswith("}v"):
                value = child.text or ""
            elif tag.endswith("}f"):
                formula = self._formula(child, column_index(letters))
            elif tag.endswith("}is"):
                inline = read_text(child, self._tables.styles)
        return letters, cell.get("s", ""), cell.get("t", ""), formula, value, inline or ""

    def _formula(self, element: Element, column: int) -> str | SharedFormula:
        text, kind = element.text or "", element.get("t")
        if kind == "shared":
            if not text:
                return self._shared[element.get("si")]
            self._shared[element.get("si")] = SharedFormula(text, self._index, column)
        elif kind == "array":
            self._arrays.add(parse_area(element.get("ref") or address(self._index, column)), text)
        return text

    def _row(self, attributes: str, cells: Sequence[RawCell]) -> Row:
        index, shared_string = self._index, self._tables.strings.get
        if not 0 <= index < ROWS:
            raise ValueError(f"there is no row {index + 1}")
        letters, style_names, _, written, _, _ = zip(*cells, strict=True) if cells else [()] * 6
        columns, styles, hidden, rest = self._shape(attributes, letters, style_names)
        self._tables.budgets.cells.spend(len(styles) + 1)
        values: list[Stored] = [
            float(text)
            if text and kind in ("", "n")
            else shared_string(int(text))
            if text and kind == "s"
            else self._other_value(kind, text, inline)
            for _, _, kind, _, text, inline in cells
        ]
        if len(values) < len(styles):
            given = dict(zip(columns, values, strict=True))
            values = list(map(given.get, range(len(styles))))
        formulas = (
            self._settle(values, dict(zip(columns, written, strict=True)))
            if any(written) or self._arrays.open
            else None
        )
        return Row(index, index, values, styles, formulas or None, hidden, rest)

    def _settle(self, values: list[Stored], written: Mapping[int, Any]) -> dict[int, str | SharedFormula]:
        """Return a row's formulas, and mark those that have no result."""
        formulas = {column: formula for column, formula in written.items() if formula}
        for column in formulas:
            if values[column] is None or (self._tables.placeholders and values[column] == 0):
                values[column] = NOT_CALCULATED
        drop_constant_formulas(values, formulas)
        self._arrays.spread(self._index, len(values), formulas)
        return formulas

    def _shape(self, attributes: str, letters: Sequence[str], style_names: Sequence[str]) -> Shape:
        key = attributes, letters, style_names
        if (shape := self._shapes.get(key)) is None:
            if len(self._shapes) > REMEMBERED_SHAPES:
                self._shapes.clear()
            shape = self._shapes[key] = self._new_shape(
                dict(_ROW_LOOK.findall(attributes)), letters, style_names
            )
        return shape

    def _new_shape(self, row: Mapping[str, str], letters: Sequence[str], style_names: Sequence[str]) -> Shape:
        style_of = self._tables.styles
        columns = list(map(column_index, letters))
        if columns != sorted(set(columns)) or max(columns, default=0) >= COLUMNS:
            raise ValueError(f"the cells of row {self._index + 1} are out of order")
        rest = style_of[row.get("s")] if row.get("customFormat") in TRUE else None
        width = columns[-1] + 1 if columns else 0
        styles = [] if rest else [column.style for column in self.columns[:width]]
        styles += [rest or style_of[None]] * (width - len(styles))
        for column, name in zip(columns, style_names, strict=True):
            styles[column] = style_of[name]
        return Shape(columns, styles, row.get("hidden") in TRUE, rest)

    def _other_value(self, kind: str, text: str, inline: str | RichText) -> Stored:
        if inline or not text:
            return inline or ("" if kind == "str" else None)
        if kind == "b":
            return Boxed(text.strip() in TRUE)
        if kind == "e":
            return Boxed(ErrorValue(text))
        if kind == "d":
            return to_serial(_moment(text), self._tables.epoch)
        return unescaped(text)


def _moment(text: str) -> datetime | timedelta:
    if "-" in text:
        return datetime.fromisoformat(text)
    return datetime.combine(datetime.min, time.fromisoformat(text)).replace(tzinfo=None) - datetime.min
