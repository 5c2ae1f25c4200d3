"""A table on a slide, with its measures and its lines."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from ira_dsl.checkers.office.tables import Table
from ira_dsl.checkers.slides.paint import Outline

Borders: TypeAlias = Sequence[Outline]
"""The lines that a cell asks for at its top, left, bottom and right. One that a merge covers has none."""

STEPS = ((-1, 0), (0, -1), (1, 0), (0, 1))
"""In rows and columns, to the neighbour at each side."""

_LEFT, _RIGHT = 1, 3


class Grid(NamedTuple):
    table: Table
    widths: Sequence[float]
    heights: Sequence[float]
    borders: Sequence[Sequence[Borders]]

    def has(self, row: int, column: int) -> bool:
        return 0 <= row < len(self.borders) and 0 <= column < len(self.borders[row])

    def _holders(self, row: int, column: int, side: int) -> list[tuple[int, int, int]]:
        down, across = STEPS[side]
        holders = [(row, column, side)]
        if self.has(row + down, column + across):
            holders.append((row + down, column + across, (side + 2) % 4))
        return holders

    def lines(self, row: int, column: int, side: int) -> list[Outline]:
        """Return what is drawn at one side of a cell: by it, and by its neighbour there."""
        holders = self._holders(row, column, side)
        return [line for y, x, at in holders for line in self.borders[y][x][at : at + 1] if line.color]

    def borders_on_merge(self, row: int, column: int, side: int) -> bool:
        """Impress also repeats a merged cell's right line at the next cell's."""
        holders = self._holders(row, column, side)
        if side == _RIGHT:
            holders += self._holders(row, column, _LEFT)
        cells = ((self.table.rows[y][x], self.borders[y][x]) for y, x, _ in holders)
        return any(cell.row_span * cell.column_span > 1 or not borders for cell, borders in cells)

    def ruled(self) -> "Grid":
        """Tell the table and its cells which lines show. The widest of two does."""
        shown: set[bool] = set()
        for row, cells in enumerate(self.table.rows):
            for column, cell in enumerate(cells):
                if self.borders[row][column]:
                    sides = (self.lines(row, column, side) for side in range(len(STEPS)))
                    cell.borders = [
                        max(lines, key=lambda line: line.width).color if lines else None for lines in sides
                    ]
                    shown.update(map(bool, cell.borders))
        self.table.borders = "none" if True not in shown else "some" if False in shown else "all"
        return self
