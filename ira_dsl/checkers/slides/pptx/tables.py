"""Tables on slides, with their style's fills and fonts worked into each cell."""

from typing import NamedTuple

from ira_dsl.checkers.office.odf_styles import SIDES
from ira_dsl.checkers.office.package import Element, parse_xml
from ira_dsl.checkers.office.tables import Table, TableCell
from ira_dsl.checkers.slides.grid import Borders, Grid
from ira_dsl.checkers.slides.paint import NO_FILL, NO_OUTLINE, Fill, Outline
from ira_dsl.checkers.slides.pptx.elements import Children, child, children, is_on, points, spelling, whole
from ira_dsl.checkers.slides.pptx.layouts import Master
from ira_dsl.checkers.slides.pptx.parts import Part
from ira_dsl.checkers.slides.pptx.text import Settings, TextStyle, font_settings

# Generators name PowerPoint's default styles without defining them, and the applications know them by heart.
_PLAIN_STYLES = ("", "2D5ABB26-0587-4C30-8999-92F81FD0307C")
_GRID_STYLE = "5940675A-B579-460E-94D1-54222C63F5DA"
_MEDIUM_STYLE_2 = {
    "073A0DAA-6AF3-43AB-8588-CEC1D06C72B9": "dk1",
    "5C22544A-7EE6-4342-B048-85BDC9FD1C3A": "accent1",
    "21E4AEA4-8DFA-4A89-87EB-49C32662AFE0": "accent2",
    "F5AB1C69-6EDB-4FF4-983F-18BD219EF322": "accent3",
    "00A15C55-8517-42AA-B614-E9B94910E393": "accent4",
    "7DF18680-E054-41AD-8BC1-D1AEF772440D": "accent5",
    "93296810-A885-4BE3-A3E7-6D5BEEA58F35": "accent6",
}


_INNER = ("insideH", "insideV") * 2
_CELL_LINES = ("lnT", "lnL", "lnB", "lnR")


def _tinted(color: str, tint: int) -> str:
    return f'<solidFill><schemeClr val="{color}"><tint val="{tint}%"/></schemeClr></solidFill>'


def _grid_lines(color: str, outer_tint: int = 100) -> str:
    tints = dict.fromkeys(SIDES, outer_tint) | dict.fromkeys(_INNER, 100)
    lines = (f'<{side}><ln w="12700">{_tinted(color, tint)}</ln></{side}>' for side, tint in tints.items())
    return f"<tcBdr>{''.join(lines)}</tcBdr>"


def _style_of(*regions: str) -> Element:
    return parse_xml(f"<tblStyle>{''.join(regions)}</tblStyle>".encode(), "a table style")


def _medium_style(accent: str) -> Element:
    def region(name: str, tint: int, text: str = "", lines: str = "") -> str:
        return f"<{name}>{text}<tcStyle>{lines}<fill>{_tinted(accent, tint)}</fill></tcStyle></{name}>"

    # Impress, unlike PowerPoint, does not make the headings bold.
    heading = '<tcTxStyle><schemeClr val="lt1"/></tcTxStyle>'
    return _style_of(
        region("wholeTbl", 20, '<tcTxStyle><schemeClr val="dk1"/></tcTxStyle>', _grid_lines("lt1")),
        *(region(name, 40) for name in ("band1H", "band1V")),
        *(region(name, 100, heading) for name in ("firstRow", "lastRow", "firstCol", "lastCol")),
    )


def table_styles(part: Part | None) -> dict[str, Element]:
    styles = part.root.iterchildren("{*}tblStyle") if part else ()
    return {name: style for style in styles if (name := style.get("styleId", "").strip("{}").upper())}


def find_style(table: Element, styles: dict[str, Element]) -> Element | None:
    """Return the table's style, which may be empty, or `None` for one that is named and not known."""
    properties = children(child(table, "tblPr"))
    if "tableStyle" in properties:
        return properties["tableStyle"]
    name = (
        (properties["tableStyleId"].text or "").strip("{} ").upper() if "tableStyleId" in properties else ""
    )
    if name in styles:
        return styles[name]
    if name in _MEDIUM_STYLE_2:
        return _medium_style(_MEDIUM_STYLE_2[name])
    if name == _GRID_STYLE:
        return _style_of(f"<wholeTbl><tcStyle>{_grid_lines('tx1', 50)}</tcStyle></wholeTbl>")
    return _style_of() if name in _PLAIN_STYLES else None


def _regions(options: set[str], row: int, rows: int, column: int, columns: int) -> tuple[str, ...]:
    """Name the parts of a style that reach a cell, the weakest first."""
    edges = {
        "lastCol": column == columns - 1,
        "firstCol": column == 0,
        "lastRow": row == rows - 1,
        "firstRow": row == 0,
    }
    reached = [name for name, on_edge in edges.items() if on_edge and name in options]
    bands = []
    if "bandRow" in options and not {"firstRow", "lastRow"}.intersection(reached):
        bands.append(f"band{(row - ('firstRow' in options)) % 2 + 1}H")
    if "bandCol" in options and not {"firstCol", "lastCol"}.intersection(reached):
        bands.append(f"band{(column - ('firstCol' in options)) % 2 + 1}V")
    return ("wholeTbl", *bands, *reached)


class _CellLook(NamedTuple):
    text: TextStyle
    fill: Fill
    borders: tuple[Outline, ...]


class TableReader:
    def __init__(self, style: Element | None, master: Master, part: Part, number: int) -> None:
        self._regions = children(style)
        self._master, self._part, self._number = master, part, number
        self._looks: dict[object, _CellLook] = {}
        self._paints: dict[object, tuple[Fill, Borders]] = {}

    def read(self, table: Element) -> Grid:
        properties = child(table, "tblPr")
        options = {name for name, text in (() if properties is None else properties.items()) if is_on(text)}
        widths = [points(column.get("w")) for column in table.iterfind("{*}tblGrid/{*}gridCol")]
        rows, cells, borders = list(table.iterchildren("{*}tr")), [], []
        for index, row in enumerate(rows):
            self._part.files.budget.spend(1)
            read = []
            for column, cell in enumerate(row.iterchildren("{*}tc")):
                regions = _regions(options, index, len(rows), column, len(widths))
                rim = (index == 0, column == 0, index == len(rows) - 1, column == len(widths) - 1)
                if (regions, rim) not in self._looks:
                    self._looks[regions, rim] = self._look(regions, rim)
                read.append(self._cell(cell, self._looks[regions, rim]))
            cells.append([cell for cell, _ in read])
            borders.append([lines for _, lines in read])
        return Grid(Table(cells), widths, [points(row.get("h")) for row in rows], borders).ruled()

    def _cell(self, cell: Element, look: _CellLook) -> tuple[TableCell, Borders]:
        self._part.files.budget.spend(1)
        if is_on(cell.get("hMerge")) or is_on(cell.get("vMerge")):
            return TableCell(), ()
        found = children(cell)
        key, body = (id(look), spelling(found.get("tcPr"))), found.get("txBody")
        if key not in self._paints:
            self._paints[key] = self._paint(children(found.get("tcPr")), look)
        fill, borders = self._paints[key]
        paragraphs = look.text.derive(child(body, "lstStyle")).paragraphs(body, self._part, self._number)
        spans = whole(cell.get("rowSpan"), 1), whole(cell.get("gridSpan"), 1)
        return TableCell(paragraphs, fill.color, *spans), borders

    def _paint(self, own: Children, look: _CellLook) -> tuple[Fill, Borders]:
        """Impress draws a line half as wide as the file says, and doubles it again when it saves."""
        palette, sides = self._master.palette, zip(_CELL_LINES, look.borders, strict=True)
        lines = (palette.outline(own.get(name), self._part, styled) for name, styled in sides)
        return palette.fill(own, self._part) or look.fill, [
            Outline(each.color, each.width / 2) for each in lines
        ]

    def _look(self, regions: tuple[str, ...], rim: tuple[bool, ...]) -> _CellLook:
        """`rim` tells which sides of the cell are the table's too."""
        palette, fill, borders = self._master.palette, NO_FILL, [NO_OUTLINE] * len(SIDES)
        settings: Settings = {}
        for name in regions:
            region = children(self._regions.get(name))
            if (text := region.get("tcTxStyle")) is not None:
                settings |= font_settings(child(text, "fontRef"), palette) | font_settings(text, palette)
                weights = {"bold": text.get("b"), "italic": text.get("i")}
                settings |= {key: is_on(state) for key, state in weights.items() if state in ("on", "off")}
            style = children(region.get("tcStyle"))
            stated = palette.fill(children(style.get("fill")), self._part)
            fill = stated or palette.styled_fill(style.get("fillRef")) or fill
            lines = children(style.get("tcBdr"))
            for side, outer in enumerate(SIDES):
                inside = name == "wholeTbl" and not rim[side]
                if line := children(lines.get(_INNER[side] if inside else outer)):
                    styled = palette.styled_outline(line.get("lnRef"), self._part, NO_OUTLINE)
                    borders[side] = palette.outline(line.get("ln"), self._part, styled)
        return _CellLook(self._master.table_text.derive(None, settings), fill, tuple(borders))
