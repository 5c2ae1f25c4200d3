"""Tables on slides, with their style's fills and fonts worked into each cell."""

from typing import NamedTuple

from ira_dsl.checkers.office.package import Element, parse_xml
from ira_dsl.checkers.office.tables import Table, TableCell
from ira_dsl.checkers.slides.pptx.elements import child, children, is_on, points, whole
from ira_dsl.checkers.slides.pptx.layouts import Master
from ira_dsl.checkers.slides.pptx.parts import Part
from ira_dsl.checkers.slides.pptx.text import Settings, TextStyle, font_settings
from ira_dsl.checkers.slides.shapes import NO_FILL, Fill, Grid

# Generators name PowerPoint's default styles without defining them, and the applications know them by heart.
_PLAIN_STYLES = ("", "2D5ABB26-0587-4C30-8999-92F81FD0307C", "5940675A-B579-460E-94D1-54222C63F5DA")
_MEDIUM_STYLE_2 = {
    "073A0DAA-6AF3-43AB-8588-CEC1D06C72B9": "dk1",
    "5C22544A-7EE6-4342-B048-85BDC9FD1C3A": "accent1",
    "21E4AEA4-8DFA-4A89-87EB-49C32662AFE0": "accent2",
    "F5AB1C69-6EDB-4FF4-983F-18BD219EF322": "accent3",
    "00A15C55-8517-42AA-B614-E9B94910E393": "accent4",
    "7DF18680-E054-41AD-8BC1-D1AEF772440D": "accent5",
    "93296810-A885-4BE3-A3E7-6D5BEEA58F35": "accent6",
}


def _medium_style(accent: str) -> Element:
    def region(name: str, tint: int, text: str = "") -> str:
        color = f'<schemeClr val="{accent}"><tint val="{tint}%"/></schemeClr>'
        return f"<{name}>{text}<tcStyle><fill><solidFill>{color}</solidFill></fill></tcStyle></{name}>"

    # Impress, unlike PowerPoint, does not make the headings bold.
    heading = '<tcTxStyle><schemeClr val="lt1"/></tcTxStyle>'
    regions = [
        region("wholeTbl", 20, '<tcTxStyle><schemeClr val="dk1"/></tcTxStyle>'),
        *(region(name, 40) for name in ("band1H", "band1V")),
        *(region(name, 100, heading) for name in ("firstRow", "lastRow", "firstCol", "lastCol")),
    ]
    return parse_xml(f"<tblStyle>{''.join(regions)}</tblStyle>".encode(), "a table style")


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
    return table.makeelement("tblStyle") if name in _PLAIN_STYLES else None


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


class TableReader:
    def __init__(self, style: Element | None, master: Master, part: Part, number: int) -> None:
        self._regions = children(style)
        self._master, self._part, self._number = master, part, number
        self._looks: dict[tuple[str, ...], _CellLook] = {}

    def read(self, table: Element) -> Grid:
        properties = child(table, "tblPr")
        options = {name for name, text in (() if properties is None else properties.items()) if is_on(text)}
        widths = [points(column.get("w")) for column in table.iterfind("{*}tblGrid/{*}gridCol")]
        rows, cells = list(table.iterchildren("{*}tr")), []
        for index, row in enumerate(rows):
            self._part.files.budget.spend(1)
            cells.append(
                [
                    self._cell(cell, _regions(options, index, len(rows), column, len(widths)))
                    for column, cell in enumerate(row.iterchildren("{*}tc"))
                ]
            )
        return Grid(Table(cells), widths, [points(row.get("h")) for row in rows])

    def _cell(self, cell: Element, regions: tuple[str, ...]) -> TableCell:
        self._part.files.budget.spend(1)
        if is_on(cell.get("hMerge")) or is_on(cell.get("vMerge")):
            return TableCell()
        if regions not in self._looks:
            self._looks[regions] = self._look(regions)
        look, found = self._looks[regions], children(cell)
        fill = self._master.palette.fill(children(found.get("tcPr")), self._part) or look.fill
        body = found.get("txBody")
        paragraphs = look.text.derive(child(body, "lstStyle")).paragraphs(body, self._part, self._number)
        return TableCell(
            paragraphs, fill.color, whole(cell.get("rowSpan"), 1), whole(cell.get("gridSpan"), 1)
        )

    def _look(self, regions: tuple[str, ...]) -> _CellLook:
        palette, fill = self._master.palette, NO_FILL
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
        return _CellLook(self._master.table_text.derive(None, settings), fill)
