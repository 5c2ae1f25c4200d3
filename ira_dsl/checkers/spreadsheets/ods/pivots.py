"""Pivot table definitions, which OpenDocument calls data pilot tables."""

from ira_dsl.checkers.office.odf_styles import TABLE, attributes
from ira_dsl.checkers.office.package import Element
from ira_dsl.checkers.spreadsheets.model import StoredMeasure, StoredPivot
from ira_dsl.checkers.spreadsheets.ods.notation import areas_in, references

_FUNCTIONS = {"auto": "sum", "countnums": "count numbers", "stdev": "stddev", "stdevp": "stddevp"}


def read_pivot(table: Element) -> tuple[str | None, StoredPivot]:
    """Return the name of the sheet that it is on, too."""
    own = attributes(table)
    fields: dict[str, list[str]] = {"row": [], "column": [], "page": []}
    measures = []
    for element in table.iterchildren(f"{TABLE}data-pilot-field"):
        field = attributes(element)
        name, function = field.get("source-field-name", ""), field.get("function", "sum")
        if field.get("orientation") == "data":
            measures.append(StoredMeasure(name, _FUNCTIONS.get(function, function)))
        elif field.get("is-data-layout-field") != "true":
            fields.setdefault(field.get("orientation", ""), []).append(name)
    sheet, area = areas_in(own.get("target-range-address"))[0]
    # The range includes the filters and the empty row below them, which xlsx leaves out.
    above = len(fields["page"]) + (own.get("show-filter-button") != "false")
    area = area._replace(top=min(area.bottom, area.top + above + bool(above)))
    source = attributes(table.find(f"{TABLE}source-cell-range"))
    rows, columns, filters = (tuple(fields[orientation]) for orientation in ("row", "column", "page"))
    return sheet, StoredPivot(
        area, references(source.get("cell-range-address")), rows, columns, filters, tuple(measures)
    )
