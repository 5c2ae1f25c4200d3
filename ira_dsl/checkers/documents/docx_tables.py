"""docx tables, laid out on their grid."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from ira_dsl.checkers.documents.docx_properties import Layer, W, flatten, is_on, number, shading
from ira_dsl.checkers.documents.docx_styles import TablePosition, WordStyles, markup_key
from ira_dsl.checkers.documents.limits import CONTAINER, Tally
from ira_dsl.checkers.documents.parts import Block, cell_of, drawn_lines
from ira_dsl.checkers.office.odf_styles import SIDES
from ira_dsl.checkers.office.package import Element
from ira_dsl.checkers.office.tables import Table, TableCell

_WRAPPERS = frozenset(f"{W}{name}" for name in ("sdt", "sdtContent", "customXml", "ins", "moveTo"))
_ROW, _CELL, _EXCEPTIONS = f"{W}trPr", f"{W}tcPr", f"{W}tblPrEx"
_LOOK_BITS = {
    "firstRow": 0x20,
    "lastRow": 0x40,
    "firstColumn": 0x80,
    "lastColumn": 0x100,
    "noHBand": 0x200,
    "noVBand": 0x400,
}
_DEFAULT_LOOK = 0x4A0
_BORDERS = [
    (side, f"tcBorders.{side}", f"tblBorders.{side}", f"tblBorders.inside{direction}")
    for side, direction in zip(SIDES, "HVHV", strict=True)
]
_CORNERS = {
    ("firstRow", "firstCol"): "nwCell",
    ("firstRow", "lastCol"): "neCell",
    ("lastRow", "firstCol"): "swCell",
    ("lastRow", "lastCol"): "seCell",
}


def children(parent: Element, *tags: str) -> Iterator[Element]:
    """Yield the children with these tags, from within content controls too."""
    for child in parent[:]:
        if child.tag in tags:
            yield child
        elif child.tag in _WRAPPERS:
            yield from children(child, *tags)


def leading(element: Element, tag: str) -> Element | None:
    """Find the properties of a paragraph, row or cell, which come first or second. `find` is far slower."""
    for child in element[:2]:
        if child.tag == tag:
            return child
    return None


def _look(properties: Layer) -> frozenset[str]:
    """Return the parts of its style that a table has switched on."""
    try:
        bits = int(properties.get("tblLook", ""), 16)
    except ValueError:
        bits = _DEFAULT_LOOK
    return frozenset(
        name for name, bit in _LOOK_BITS.items() if is_on(properties.get(f"tblLook.{name}", str(bits & bit)))
    )


@lru_cache(maxsize=1024)
def _conditions(look: frozenset[str], row: int, rows: int, column: int, columns: int) -> tuple[str, ...]:
    edge_row = "firstRow" if row == 0 and "firstRow" in look else None
    edge_row = edge_row or ("lastRow" if row == rows - 1 and "lastRow" in look else None)
    edge_column = "firstCol" if column == 0 and "firstColumn" in look else None
    edge_column = edge_column or ("lastCol" if column == columns - 1 and "lastColumn" in look else None)
    found = (
        None if edge_column or "noVBand" in look else f"band{(column - ('firstColumn' in look)) % 2 + 1}Vert",
        None if edge_row or "noHBand" in look else f"band{(row - ('firstRow' in look)) % 2 + 1}Horz",
        edge_column,
        edge_row,
        _CORNERS.get((edge_row or "", edge_column or "")),
    )
    return tuple(filter(None, found))


def _bordered(table: Layer, cell: Layer, outer: tuple[bool, ...]) -> set[str]:
    """Return the sides of a cell that have a line. `outer` says which of `SIDES` are the table's own."""
    return {
        side
        for (side, own, edge, inside), is_outer in zip(_BORDERS, outer, strict=True)
        if is_on(cell.get(own) or table.get(edge if is_outer else inside))
    }


class TableReader:
    def __init__(
        self,
        styles: WordStyles,
        tally: Tally,
        read_cell: Callable[[Element, TablePosition], Iterator[Block]],
    ) -> None:
        self._styles, self._tally, self._read_cell = styles, tally, read_cell
        self._layers: dict[object, Layer] = {}

    def _own(self, element: Element, group: str) -> Layer:
        properties = leading(element, group)
        key = None if properties is None else markup_key(properties)
        if key not in self._layers:
            self._layers[key] = flatten(properties)
        return self._layers[key]

    def read(self, element: Element) -> Table:
        properties = flatten(element.find(f"{W}tblPr"))
        look = _look(properties)
        stored = list(children(element, f"{W}tr"))
        self._tally.items.spend(CONTAINER * (len(stored) + 1))
        rows = [row for row in stored if "del" not in self._own(row, _ROW)]
        table = Table([])
        merging: dict[int, TableCell] = {}
        edges: dict[tuple[int, int], set[str]] = {}
        properties = {**self._styles.layer(properties.get("tblStyle"), "tblPr"), **properties}
        style = properties.get("tblStyle")
        for index, row in enumerate(rows):
            line = self._covered(number(self._own(row, _ROW).get("gridBefore")))
            of_row = {**properties, **self._own(row, _EXCEPTIONS)}
            cells = list(children(row, f"{W}tc"))
            for column, each in enumerate(cells):
                conditions = _conditions(look, index, len(rows), column, len(cells))
                own = self._own(each, _CELL)
                covered = self._covered(max(number(own.get("gridSpan")), 1))
                if own.get("vMerge", "restart") != "restart" and len(line) in merging:
                    merging[len(line)].row_span += 1
                else:
                    position = TablePosition(style, conditions)
                    layer = {**self._styles.layer(style, "tcPr", conditions), **own}
                    fill = shading(layer if "shd" in layer else of_row, self._styles.theme)
                    cell = cell_of(self._read_cell(each, position))
                    cell.fill, cell.column_span = fill, len(covered)
                    covered[0] = merging[len(line)] = cell
                    outer = index == 0, column == 0, index == len(rows) - 1, column == len(cells) - 1
                    edges[index, len(line)] = _bordered(of_row, layer, outer)
                line += covered
            table.rows.append(line)
        table.borders = drawn_lines(edges, table)
        return table

    def _covered(self, count: float) -> list[TableCell]:
        self._tally.items.spend(2 * max(int(count), 0))
        return [TableCell() for _ in range(int(count))]
