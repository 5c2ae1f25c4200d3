"""Tables on OpenDocument slides."""

from collections.abc import Iterator

from ira_dsl.checkers.office.odf_styles import TABLE, StyleName, attributes, count, length
from ira_dsl.checkers.office.package import Element
from ira_dsl.checkers.office.tables import Table, TableCell
from ira_dsl.checkers.slides.grid import Borders, Grid
from ira_dsl.checkers.slides.odp.paint import read_borders
from ira_dsl.checkers.slides.odp.source import Source

_CELLS = (f"{TABLE}table-cell", f"{TABLE}covered-table-cell")


def _repeated(source: Source, parent: Element, tags: tuple[str, ...], what: str) -> Iterator[Element]:
    for element in parent.iter(*tags):
        times = count(element.get(f"{TABLE}number-{what}-repeated"))
        source.budget.spend(times)
        yield from [element] * times


def _template_region(options: dict[str, str], row: int, rows: int, column: int, columns: int) -> list[str]:
    """Name the parts of a table template that reach a cell, the strongest first."""
    reached = {
        "first-row": row == 0 and options.get("use-first-row-styles") == "true",
        "last-row": row == rows - 1 and options.get("use-last-row-styles") == "true",
        "first-column": column == 0 and options.get("use-first-column-styles") == "true",
        "last-column": column == columns - 1 and options.get("use-last-column-styles") == "true",
        "odd-rows": row % 2 == 1 and options.get("use-banding-rows-styles") == "true",
        "odd-columns": column % 2 == 1 and options.get("use-banding-columns-styles") == "true",
        "body": True,
    }
    return [name for name, applies in reached.items() if applies]


def read_table(source: Source, table: Element, number: int) -> Grid:
    options = attributes(table)
    template = source.table_templates.get(options.get("template-name", ""), {})
    columns = list(_repeated(source, table, (f"{TABLE}table-column",), "columns"))
    rows = list(_repeated(source, table, (f"{TABLE}table-row",), "rows"))
    cells: list[list[TableCell]] = [[] for _ in rows]
    borders: list[list[Borders]] = [[] for _ in rows]
    for index, row in enumerate(rows):
        for column, cell in enumerate(_repeated(source, row, _CELLS, "columns")):
            regions = _template_region(options, index, len(rows), column, len(columns))
            inherited = next((template[name] for name in regions if name in template), None)
            holders = (row, *columns[column : column + 1])
            defaults = (each.get(f"{TABLE}default-cell-style-name") for each in holders)
            own = cell.get(f"{TABLE}style-name") or next(filter(None, defaults), None)
            names = (("graphic", "standard"), ("table-cell", inherited), ("table-cell", own))
            cells[index].append(_cell(source, cell, names, number))
            lines = source.styles.properties("paragraph", *names[1:])
            borders[index].append(read_borders(lines) if cell.tag == _CELLS[0] else ())
    widths = [_measure(source, column, "table-column", "column-width") for column in columns]
    return Grid(
        Table(cells), widths, [_measure(source, row, "table-row", "row-height") for row in rows], borders
    ).ruled()


def _measure(source: Source, element: Element, family: str, name: str) -> float:
    return (
        length(source.styles.properties(family, (family, element.get(f"{TABLE}style-name"))).get(name)) or 0
    )


def _cell(source: Source, cell: Element, names: tuple[StyleName, ...], number: int) -> TableCell:
    if cell.tag != _CELLS[0]:
        return TableCell()
    fill = source.fill(source.styles.properties("graphic", *names))
    rows, columns = (count(cell.get(f"{TABLE}number-{what}-spanned")) for what in ("rows", "columns"))
    return TableCell(source.paragraphs(cell, names, number), fill.color, rows, columns)
