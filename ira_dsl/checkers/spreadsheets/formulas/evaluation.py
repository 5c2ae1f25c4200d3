"""Evaluating the formula of a conditional format, a validation or a chart's series."""

import math
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from ira_dsl.checkers.spreadsheets.book import Book, Plain, clipped, positions
from ira_dsl.checkers.spreadsheets.formulas.functions import FUNCTIONS, Operand, Values, number, scalar, truth
from ira_dsl.checkers.spreadsheets.formulas.parsing import Node, parse_formula
from ira_dsl.checkers.spreadsheets.formulas.tokens import moved, split_reference
from ira_dsl.checkers.spreadsheets.model import Position, StoredSheet
from ira_dsl.checkers.spreadsheets.numbers.serials import to_serial
from ira_dsl.checkers.spreadsheets.references import Area, parse_area
from ira_dsl.checkers.values import ErrorValue
from ira_dsl.outcomes import Absent, Unknown

_ERROR = ErrorValue("#VALUE!")
_DATE_PARTS = ("YEAR", "MONTH", "DAY")


class Evaluation(NamedTuple):
    """Evaluates, for the cell at `position`, formulas that were written for the one at `origin`."""

    book: Book
    sheet: StoredSheet
    origin: Position = (0, 0)
    position: Position = (0, 0)
    supposed: tuple[Plain] | None = None
    """A value that the cell is taken to hold in place of its own."""

    def holds(self, formula: str) -> bool:
        try:
            return truth(self._evaluate(parse_formula(formula)))
        except ValueError:
            return False

    def parts(self, formula: str) -> Iterator[Plain | tuple[StoredSheet, Area]]:
        """List the constants and ranges that a list's or a series' source is made of."""
        node = self._named(parse_formula(formula))
        for item in map(self._named, node.operands if node.kind == "list" else (node,)):
            if item.kind == "reference":
                sheet, area = self._locate(item.text)
                self._charge(sheet, area)
                yield sheet, area
            elif isinstance(value := self._evaluate(item), ErrorValue | Values):
                raise Absent(f"the source {formula} leads to no cells")
            else:
                yield value

    def _named(self, node: Node) -> Node:
        if node.kind != "name" or node.text in ("TRUE", "FALSE"):
            return node
        name = node.text.rpartition("!")[2].lower()
        formula = self.book.names.get((self.sheet.name, name)) or self.book.names.get((None, name))
        defined = parse_formula(formula) if formula else Node("error", "#NAME?")
        if defined.kind in ("name", "function", "list") or (
            defined.kind == "reference" and "$" not in defined.text
        ):
            raise Unknown(f"the name {node.text} stands for a formula, which is not evaluated here")
        return defined

    def _evaluate(self, node: Node) -> Operand:
        node = self._named(node)
        if node.kind == "reference":
            return self._values(*self._locate(node.text))
        if node.kind == "number":
            return float(node.text)
        if node.kind == "text":
            return node.text[1:-1].replace('""', '"')
        if node.kind == "name":
            return node.text == "TRUE"
        if node.kind == "error":
            return ErrorValue(node.text)
        try:
            result = self._call(node.text, [self._evaluate(operand) for operand in node.operands])
        except (ValueError, ArithmeticError, IndexError):
            return _ERROR
        return _ERROR if isinstance(result, float) and not math.isfinite(result) else result

    def _call(self, name: str, operands: list[Operand]) -> Operand:
        match name, operands:
            case "", _:
                return Values([scalar(operand) for operand in operands])
            case "IF", [test, then, *otherwise]:
                return then if truth(test) else otherwise[0] if otherwise else False
            case "ROW" | "COLUMN", []:
                return self.position[name == "COLUMN"] + 1
            case "DATE", [year, month, day]:
                years, months = divmod(int(number(month)) - 1, 12)
                return (
                    to_serial(datetime(int(number(year)) + years, months + 1, 1), self.book.epoch)
                    + number(day)
                    - 1
                )
            case _, [serial] if name in _DATE_PARTS:
                return (self.book.epoch + timedelta(number(serial))).timetuple()[_DATE_PARTS.index(name)]
        try:
            return FUNCTIONS[name](*operands)
        except (KeyError, TypeError, AttributeError):  # Another function, or other arguments than ours takes.
            raise Unknown(f"a rule of the sheet uses {name}(), which is not evaluated here") from None

    def _locate(self, reference: str) -> tuple[StoredSheet, Area]:
        rows, columns = self.position[0] - self.origin[0], self.position[1] - self.origin[1]
        name, cells = split_reference(moved(reference, rows, columns))
        spelled = next(
            (sheet.name for sheet in self.book.sheets if sheet.name.lower() == str(name).lower()), name
        )
        try:
            return self.book.sheet(spelled) if name else self.sheet, parse_area(cells)
        except ValueError:
            raise Unknown(f"the reference {reference} is not evaluated here") from None

    def _charge(self, sheet: StoredSheet, area: Area) -> None:
        self.book.referenced.spend(max(0, clipped(sheet, area).size - 1))

    def _values(self, sheet: StoredSheet, area: Area) -> Values:
        if self.supposed and sheet is self.sheet and area.holds(*self.position):
            self._charge(sheet, area)
            return Values(
                [
                    self.supposed[0] if at == self.position else self.book.plain(sheet, row, at)
                    for row, at in positions(sheet, area)
                ]
            )
        values: Values | None = self.book.ranges.get((sheet, area))
        if values is None:
            self._charge(sheet, area)
            values = Values([self.book.plain(sheet, row, at) for row, at in positions(sheet, area)])
            if area.size > 1:
                _remember(self.book, (sheet, area), values)
        return values


def _remember(book: Book, key: tuple[StoredSheet, Area], values: Values) -> None:
    """Keep only the latest few, since a range that grows with each row is never asked for twice."""
    if len(book.ranges) >= 16:
        del book.ranges[next(iter(book.ranges))]
    book.ranges[key] = values
