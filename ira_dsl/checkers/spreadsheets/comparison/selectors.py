"""The places and properties that `ignore` can name in a workbook."""

from typing import NamedTuple

from ira_dsl.checkers.declare import Doc
from ira_dsl.checkers.spreadsheets.references import EVERYWHERE, Area, parse_area, split_sheet

# The property that each field of a style is ignored by. `format` stands for them all.
STYLE_PROPERTIES = {
    **{name: name for name in ("number_format", "font", "size", "bold", "italic", "underline", "strike")},
    **{name: name for name in ("color", "fill", "borders")},
    **dict.fromkeys(("align", "valign", "wrap", "rotation"), "align"),
}
IMPLIED = {
    "format": {*STYLE_PROPERTIES.values(), "conditional formats"},
    "value": {"formula"},
    "charts": {"new charts"},
    "pivots": {"new pivots"},
}
# Ignoring a place lets nothing move: these must be asked for by name.
MOVES = ("row order", "new rows", "removed rows", "column order")


def _doc(text: str, selector: str) -> Doc:
    return Doc(text, f'unchanged("~/sales.xlsx", ignore=["{selector}"])')


PLACES = {
    "RANGE": _doc(
        "`D2:D30`, `F:F`, `1:1` or `Sheet2!A1:C9`, where it is now; with no sheet named, on the first. "
        "Widths, heights, freezing, zoom and page setup never count.",
        "Sales!D2:D5",
    ),
    "column HEADER": _doc(
        "On every sheet that has this header: the column, which may be added, inserted or deleted.",
        "column Amount",
    ),
    "sheet NAME": _doc("A whole sheet, which may be added or removed.", "sheet Summary"),
}
_PROPERTIES = {
    "value": "What cells hold, formulas included.",
    "formula": "Whether and how a cell's value is calculated, as long as the value stays.",
    "format": "All of a cell's look, conditional formats included.",
    "number_format": "How values are displayed.",
    "font": "Font names.",
    "size": "Font sizes.",
    "bold": "Bold.",
    "italic": "Italics.",
    "underline": "Underlining.",
    "strike": "Strikethrough.",
    "color": "Text colour, by font, conditional format or number format.",
    "fill": "Backgrounds, conditional or not.",
    "borders": "Cell borders.",
    "align": "Alignment, wrapping and rotation.",
    "conditional formats": "Conditional formats.",
    "validation": "Validation and drop-down lists.",
    "merges": "Merged cells.",
    "hidden": "Hidden rows, columns and sheets.",
    "filter": "The AutoFilter, and the rows that it hides. Adding just its buttons never counts.",
    "row order": "The order of whole rows below the headers, as after sorting.",
    "new rows": "Inserted or appended rows; the others, and formulas, may shift. Check what they hold.",
    "removed rows": "Deleted rows; the others, and formulas, may shift. Check which are left.",
    "column order": "Moving whole columns, which are known by their headers.",
    "comment": "Notes on cells.",
    "link": "Hyperlinks.",
    "protected": "Sheet protection.",
    "pictures": "Pictures and text boxes.",
    "charts": "Charts.",
    "new charts": "Added charts; the others must stay.",
    "pivots": "Pivot tables, with their output.",
    "new pivots": "Added pivot tables, with their output.",
    "new sheets": "Added sheets, copies included, with all that is on them.",
    "sheet names": "Renaming. A sheet whose name is gone is compared with the new one most like it.",
    "sheet order": "The order of the tabs.",
    "named ranges": "Names given to ranges.",
}
PROPERTIES = {name: _doc(text, name) for name, text in _PROPERTIES.items()}


class Place(NamedTuple):
    sheet: str | None = None
    area: Area = EVERYWHERE
    header: str | None = None


def parse_place(text: str) -> Place:
    kind, _, name = text.partition(" ")
    if kind in ("sheet", "column") and name.strip():
        return Place(sheet=name) if kind == "sheet" else Place(header=name)
    try:
        sheet, cells = split_sheet(text)
        return Place(sheet, parse_area(cells))
    except ValueError:
        raise ValueError(
            f'{text!r} is nothing that a workbook can ignore; write "D2:D30", "Sheet2!A:C", "column HEADER", '
            f'"sheet NAME", a property ({", ".join(PROPERTIES)}) or "PROPERTY at PLACE"'
        ) from None
