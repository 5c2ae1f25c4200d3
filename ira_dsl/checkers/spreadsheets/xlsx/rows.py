"""A worksheet's rows. Nearly all the time that a large workbook takes is spent in `RowReader._row`."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from typing import NamedTuple

from ira_dsl.checkers.office.package import Element
from ira_dsl.checkers.spreadsheets.grid import (
    NOT_CALCULATED,
    Arrays,
    Boxed,
    Budget,
    Column,
    Row,
    SharedFormula,
    Stored,
    Style,
)
from ira_dsl.checkers.spreadsheets.model import reading
from ira_dsl.checkers.spreadsheets.numbers.serials import to_serial
from ira_dsl.checkers.spreadsheets.references import COLUMNS, ROWS, address, column_index, parse_area
from ira_dsl.checkers.spreadsheets.streaming import Stream
from ira_dsl.checkers.spreadsheets.xlsx.attributes import flag, unescaped
from ira_dsl.checkers.spreadsheets.xlsx.strings import SharedStrings, read_text
from ira_dsl.checkers.spreadsheets.xlsx.styles import Styles
from ira_dsl.checkers.values import ErrorValue


class Tables(NamedTuple):
    """What the sheets of one workbook share."""

    styles: Styles
    strings: SharedStrings
    budget: Budget
    epoch: datetime
    placeholders: bool
    """The file asks to be calculated on loading. Its writer may have stored 0 for every result."""


class RowReader:
    def __init__(self, stream: Stream, tables: Tables) -> None:
        self._stream, self._tables = stream, tables
        self.columns: list[Column] = []
        self._shared: dict[str | None, SharedFormula] = {}
        self._arrays = Arrays()
        self._tags = ("", "", "")

    def __iter__(self) -> Iterator[Row]:
        index = -1
        with reading(self._stream.subject):
            for element in self._stream:
                if not len(element) and (element.text or "").strip():  # The `row` of a form control's anchor.
                    continue
                if index < 0:
                    self._begin(element.getroottree().getroot())
                index = int(element.get("r") or index + 2) - 1
                if not 0 <= index < ROWS:
                    raise ValueError(f"there is no row {index + 1}")
                yield self._row(element, index)
            if index < 0:
                self._begin(self._stream.root)

    def _begin(self, root: Element) -> None:
        namespace = "".join(str(root.tag).rpartition("}")[:2])
        self._tags = (f"{namespace}v", f"{namespace}f", f"{namespace}is")
        styles = self._tables.styles
        for declared in root.iterfind("{*}cols/{*}col"):
            first, last = max(1, int(declared.get("min", 1))), min(COLUMNS, int(declared.get("max", 0)))
            hidden = flag(declared, "hidden") or float(declared.get("width", 1)) == 0
            self._tables.budget.spend(max(0, last - first) // 16)
            self.columns += [Column(styles[None])] * (last - len(self.columns))
            self.columns[first - 1 : last] = [Column(styles[declared.get("style")], hidden)] * (
                last - first + 1
            )

    def _row(self, element: Element, index: int) -> Row:
        style_of, shared_string = self._tables.styles, self._tables.strings.get
        value_tag, formula_tag, text_tag = self._tags
        rest = style_of[element.get("s")] if flag(element, "customFormat") else None
        values: list[Stored] = []
        styles: list[Style] = []
        formulas: dict[int, str | SharedFormula] = {}
        for cell in element:
            attributes = dict(cell.items())
            column = len(values)
            if "r" in attributes and (column := column_index(attributes["r"].rstrip("0123456789"))) != len(
                values
            ):
                self._skip_to(column, values, styles, rest)
            kind = attributes.get("t", "n")
            value: Stored = None
            for child in cell:
                tag = child.tag
                if tag == value_tag:
                    text = child.text
                    if not text:
                        value = "" if kind == "str" else value
                    elif kind == "n":
                        value = float(text)
                    else:
                        value = shared_string(int(text)) if kind == "s" else self._rare_value(kind, text)
                elif tag == formula_tag:
                    formulas[column] = self._formula(child, index, column)
                    value = NOT_CALCULATED if value is None else value
                elif tag == text_tag:
                    value = read_text(child, style_of)
            values.append(value)
            styles.append(style_of[attributes.get("s")])
        if formulas and self._tables.placeholders:
            values = [
                NOT_CALCULATED if at in formulas and each == 0 else each for at, each in enumerate(values)
            ]
        if self._arrays.open:
            self._arrays.spread(index, len(values), formulas)
        self._tables.budget.spend(len(values) + 1)
        return Row(index, index, values, styles, formulas or None, flag(element, "hidden"), rest)

    def _skip_to(self, column: int, values: list[Stored], styles: list[Style], rest: Style | None) -> None:
        if not len(values) < column < COLUMNS:
            raise ValueError("a row's cells are out of order")
        declared = self.columns[len(values) : column] if rest is None else []
        styles += [each.style for each in declared]
        styles += [rest or self._tables.styles[None]] * (column - len(styles))
        values += [None] * (column - len(values))

    def _rare_value(self, kind: str, text: str) -> Stored:
        if kind == "b":
            return Boxed(text.strip() in ("1", "true"))
        if kind == "e":
            return Boxed(ErrorValue(text))
        if kind == "d":
            return to_serial(_moment(text), self._tables.epoch)
        return unescaped(text)

    def _formula(self, element: Element, row: int, column: int) -> str | SharedFormula:
        text, kind = element.text or "", element.get("t")
        if kind == "shared":
            if not text:
                return self._shared[element.get("si")]
            self._shared[element.get("si")] = SharedFormula(text, row, column)
        elif kind == "array":
            self._arrays.add(parse_area(element.get("ref") or address(row, column)), text)
        return text


def _moment(text: str) -> datetime | timedelta:
    if "-" in text:
        return datetime.fromisoformat(text)
    return datetime.combine(datetime.min, time.fromisoformat(text)).replace(tzinfo=None) - datetime.min
