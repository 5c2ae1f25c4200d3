"""Changes to a table."""

import math
from collections.abc import Iterator

from ira_dsl.checkers.office.alignment import align_lines
from ira_dsl.checkers.office.odf_styles import SIDES
from ira_dsl.checkers.office.tables import TableCell
from ira_dsl.checkers.slides.comparison.changes import Change
from ira_dsl.checkers.slides.comparison.looks import DRIFT, close, same_border, same_color
from ira_dsl.checkers.slides.comparison.selectors import Spot
from ira_dsl.checkers.slides.comparison.text import paragraph_changes
from ira_dsl.checkers.slides.grid import STEPS, Grid
from ira_dsl.checkers.slides.shapes import without_blank_end

Position = tuple[int, int]

# Generous bounds on the room that text takes: in font sizes, and for a cell's margins in points.
_CHARACTER_WIDTH, _LINE_HEIGHT, _CELL_MARGINS = 0.75, 1.5, 15


def _most_height(cell: TableCell, width: float) -> float:
    """The application makes a row as tall as its text needs, which depends on fonts that we do not have."""
    height: float = _CELL_MARGINS
    for paragraph in cell.paragraphs:
        size = max((format.size for _, format in paragraph.spans), default=24)
        room = max(width - _CELL_MARGINS, size, 1)
        lines = math.ceil(len(paragraph.text) * size * _CHARACTER_WIDTH / room) + paragraph.text.count("\n")
        height += max(lines, 1) * size * _LINE_HEIGHT * max(paragraph.line_spacing or 1, 1)
        height += paragraph.space_before + paragraph.space_after
    return height


def _resized(old: Grid, new: Grid, index: int, other: int) -> bool:
    was, now = old.heights[index], new.heights[other]
    if abs(was - now) <= DRIFT:
        return False
    needed = max(map(_most_height, new.table.rows[other], new.widths), default=0)
    return max(was, now) > needed


def table_changes(old: Grid, new: Grid, spot: Spot, field: str) -> Iterator[Change]:
    rows, other_rows, place = old.table.rows, new.table.rows, old.table.place
    if len(old.widths) != len(new.widths):
        yield Change.of_field("columns", spot, place, len(old.widths), len(new.widths), None)
    elif not close(old.widths, new.widths):
        yield Change("width", spot, f"{place}: its columns were resized")
    columns = _paired(*([[cell.text for cell in each] for each in grid.table.columns] for grid in (old, new)))
    if len(rows) != len(other_rows):
        yield Change.of_field("rows", spot, place, len(rows), len(other_rows), None)
    cells: dict[Position, Position] = {}
    for index, other in _paired(old.table.texts, new.table.texts):
        if _resized(old, new, index, other):
            yield Change("height", spot._replace(row=index + 1), f"{place}: row {index + 1} was resized")
        for column, other_column in columns:
            if column < len(rows[index]) and other_column < len(other_rows[other]):
                cells[index, column] = other, other_column
                cell, now = f"{field}.table.rows[{other}][{other_column}]", other_rows[other][other_column]
                at = spot._replace(row=index + 1, column=column + 1)
                for change in _cell_changes(rows[index][column], now, at, cell):
                    if change.property != "fill" or not _is_banding(old, now, index, other, column):
                        yield change
    if old.borders != new.borders:
        yield from _border_changes(old, new, cells, spot)


def _is_banding(old: Grid, cell: TableCell, index: int, other: int, column: int) -> bool:
    """Where a style stripes the rows, one that shifts by an odd number takes its neighbours' colour."""
    beside = (row for row in old.table.rows[max(index - 1, 1) : index + 2] if column < len(row))
    return (other - index) % 2 == 1 and any(same_color(row[column].fill, cell.fill) for row in beside)


def _border_changes(old: Grid, new: Grid, cells: dict[Position, Position], spot: Spot) -> Iterator[Change]:
    """Lines are left out where a cell has another neighbour now, and at merges, which a re-save redraws."""
    for (row, column), (other, other_column) in cells.items():
        for side, (down, across) in enumerate(STEPS):
            beyond, other_beyond = (row + down, column + across), (other + down, other_column + across)
            if beyond in cells:
                compared = cells[beyond] == other_beyond and down + across > 0
            else:
                compared = not (old.has(*beyond) or new.has(*other_beyond))
            was, now = (row, column, side), (other, other_column, side)
            if not compared or same_border(old.lines(*was), new.lines(*now)):
                continue
            if not (old.borders_on_merge(*was) or new.borders_on_merge(*now)):
                at = spot._replace(row=row + 1, column=column + 1, beside=(beyond[0] + 1, beyond[1] + 1))
                yield Change(
                    "borders", at, f"{old.table.rows[row][column]}: its {SIDES[side]} border changed"
                )


def _paired(old: list[list[str]], new: list[list[str]]) -> list[tuple[int, int]]:
    pairs = align_lines(old, new, " ".join)
    return [(index, other) for index, other in pairs if index is not None and other is not None]


def _cell_changes(old: TableCell, new: TableCell, spot: Spot, field: str) -> Iterator[Change]:
    versions = without_blank_end(old.paragraphs[:]), without_blank_end(new.paragraphs[:])
    for change in paragraph_changes(*versions, spot, old, field):
        yield change._replace(spot=spot)
    if not same_color(old.fill, new.fill):
        yield Change.of_field("fill", spot, old, old.fill, new.fill, f"{field}.fill")
    if (old.row_span, old.column_span) != (new.row_span, new.column_span):
        yield Change(
            "rows" if old.row_span != new.row_span else "columns", spot, f"{old} was merged or split"
        )
