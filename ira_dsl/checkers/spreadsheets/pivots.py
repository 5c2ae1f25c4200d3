"""Pivot tables."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, cast

from ira_dsl.checkers.declare import Doc, member, record
from ira_dsl.checkers.display import as_text
from ira_dsl.checkers.spreadsheets.book import Book
from ira_dsl.checkers.spreadsheets.cells import lines_in
from ira_dsl.checkers.spreadsheets.model import StoredPivot, StoredSheet
from ira_dsl.checkers.values import Tolerant, Untyped, equal, is_number
from ira_dsl.outcomes import Absent

Function = Literal[
    "sum",
    "count",
    "count numbers",
    "average",
    "median",
    "min",
    "max",
    "product",
    "stddev",
    "stddevp",
    "var",
    "varp",
]

_GRAND_TOTALS = ("Total Result", "Grand Total")
_SAMPLE = 'sheet("~/sales.xlsx", "Summary").pivots[0]'


class Totals(dict[str, Any], Tolerant):
    """Items are keyed by their text, and are found by the number or date that it spells too."""

    def same_as(self, other: Any) -> bool:
        return isinstance(other, dict) and equal(dict(self), {as_text(key): other[key] for key in other})


@record("measure", f"{_SAMPLE}.measures[0]")
@dataclass(frozen=True)
class Measure:
    """A pivot table's data field."""

    field: Annotated[str, Doc("The source column's header.", 'measure.field == "Amount"')]
    function: Annotated[Function, Doc("How it is summarised.", 'measure.function == "sum"')]

    def __str__(self) -> str:
        return f"{self.function} of {self.field}"


@record("pivot", _SAMPLE)
class Pivot:
    """A real pivot table. Typed-in cells that look like one are not."""

    rows: Annotated[list[str], Doc("The fields down the side.", 'pivot.rows == ["Region"]')]
    columns: Annotated[list[str], Doc("The fields across the top.", "pivot.columns == []")]
    filters: Annotated[list[str], Doc("The page fields.", "pivot.filters == []")]
    measures: Annotated[list[Measure], Doc("What it summarises.", "len(pivot.measures) == 1")]
    source: Annotated[str, Doc("The range that it reads.", 'pivot.source == "Sales!A1:D5"')]
    area: Annotated[str, Doc("The range of its output, less the filters above.", 'pivot.area == "A1:B5"')]

    def __init__(self, book: Book, sheet: StoredSheet, stored: StoredPivot) -> None:
        self._book, self._sheet, self._stored = book, sheet, stored
        self.rows, self.columns, self.filters = list(stored.rows), list(stored.columns), list(stored.filters)
        self.measures = [Measure(each.field, cast(Function, each.function)) for each in stored.measures]
        self.source, self.area = stored.source, str(stored.area)

    def __str__(self) -> str:
        return f"the pivot table at {self.area}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pivot) and self._stored == other._stored

    @cached_property
    @member('pivot.output[1] == ["East", 300]')
    def output(self) -> list[list[Any]]:
        """The values of its cells, row by row, with headings and totals."""
        lines = lines_in(self._book, self._sheet, self._stored.area)
        return [[cell.value for cell in line] for line in lines]

    @cached_property
    @member('pivot.totals["North"] == 1100')
    def totals(self) -> dict[str, Any]:
        """With one field (down or across) and one measure: the result for each item, less the grand total."""
        if len(self.rows + self.columns) != 1 or len(self.measures) != 1:
            fields, measures = len(self.rows + self.columns), len(self.measures)
            raise Absent(f"{self} has {fields} fields and {measures} measures, not one of each")
        lines = self.output[1:] if self.rows else list(zip(*self.output[-2:], strict=True))
        return Totals(
            (Untyped(as_text(line[0])), line[-1])
            for line in lines
            if is_number(line[-1]) and line[0] is not None and line[0] not in _GRAND_TOTALS
        )
