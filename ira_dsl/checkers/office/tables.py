"""Tables of text, in a text document or on a slide."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Literal

from ira_dsl.checkers.colors import Color
from ira_dsl.checkers.declare import Doc, member, record
from ira_dsl.checkers.office.runs import Paragraph, Run, runs_of, text_of

_SAMPLE = 'document("~/report.docx").tables[0]'


@record("table_cell", f"{_SAMPLE}.rows[0][0]")
@dataclass
class TableCell:
    """A cell of a table. Those that a merged cell covers are empty."""

    paragraphs: Annotated[list[Paragraph], Doc("In order.", "len(table_cell.paragraphs) == 1")] = field(
        default_factory=list
    )
    fill: Annotated[Color | None, Doc("Its background.", 'table_cell.fill == "gray"')] = None
    row_span: Annotated[int, Doc("Rows merged into it.", "table_cell.row_span == 1")] = 1
    column_span: Annotated[int, Doc("Columns merged into it.", "table_cell.column_span == 1")] = 1
    borders: Annotated[
        Sequence[Color | None],
        Doc("On a slide, its lines' colours: top, left, bottom, right.", "len(table_cell.borders) == 0"),
    ] = field(default=(), compare=False)
    place: str = field(default="a table cell", compare=False)
    tables: Sequence["Table"] = field(default=(), compare=False)

    def __str__(self) -> str:
        return self.place

    @property
    @member('table_cell.text == "Item"')
    def text(self) -> str:
        """Without white space around it."""
        return text_of(self.paragraphs).strip()

    @property
    @member("all(r.bold for r in table_cell.runs)")
    def runs(self) -> list[Run]:
        """Of all its paragraphs."""
        return runs_of(self.paragraphs)


@record("table", _SAMPLE)
@dataclass
class Table:
    """A table in a text document or on a slide."""

    rows: Annotated[list[list[TableCell]], Doc("Each a list of cells.", "len(table.rows) == 3")]
    place: str = field(default="the table", compare=False)
    borders: Annotated[
        Literal["all", "some", "none"] | None,
        Doc("Which lines show.", 'table.borders == "all"'),
    ] = None
    above: Annotated[str, Doc("In a document, the last text before it.", 'table.above == "Costs"')] = field(
        default="", compare=False
    )
    below: Annotated[str, Doc("The first text after it.", 'table.below == "See the logo."')] = field(
        default="", compare=False
    )
    section: Annotated[str, Doc("The last heading before it.", 'table.section == "Costs"')] = field(
        default="", compare=False
    )

    def __str__(self) -> str:
        return self.place

    @cached_property
    @member("len(table.columns) == 2")
    def columns(self) -> list[list[TableCell]]:
        """Each a list of cells."""
        columns: list[list[TableCell]] = [[] for _ in max(self.rows, key=len, default=())]
        for row in self.rows:
            for column, cell in zip(columns, row, strict=False):
                column.append(cell)
        return columns

    @cached_property
    @member('table.texts[0] == ["Item", "Cost"]')
    def texts(self) -> list[list[str]]:
        """The text of its cells, row by row."""
        return [[cell.text for cell in row] for row in self.rows]

    @property
    def paragraphs(self) -> list[Paragraph]:
        return [paragraph for row in self.rows for cell in row for paragraph in cell.paragraphs]

    def locate(self, place: str) -> None:
        """Give it, its cells and their paragraphs the names that messages call them by."""
        self.place = place
        for row, cells in enumerate(self.rows, 1):
            for column, cell in enumerate(cells, 1):
                cell.place = f"{place} row {row} column {column}"
                for paragraph in cell.paragraphs:
                    paragraph.place = cell.place
