"""A workbook in a few lines, for a model that must write rules about it."""

from collections.abc import Iterator
from itertools import islice

from ira_dsl.checkers.display import printable, show
from ira_dsl.checkers.spreadsheets.cells import Cell
from ira_dsl.checkers.spreadsheets.grid import NOT_CALCULATED, Row
from ira_dsl.checkers.spreadsheets.references import column_letters
from ira_dsl.checkers.spreadsheets.sheets import Sheet, Workbook
from ira_dsl.outcomes import Absent, Unknown

_SHEETS, _FIRST_ROWS, _LAST_ROWS, _COLUMNS, _CHARACTERS, _LISTED = 8, 6, 2, 16, 60, 4


def outline(workbook: Workbook) -> str:
    lines = [line for sheet in workbook.sheets[:_SHEETS] for line in _sheet(sheet)]
    if others := [sheet.name for sheet in workbook.sheets[_SHEETS:]]:
        lines.append(f"more sheets: {show(others)}")
    return "\n".join(lines)


def _sheet(sheet: Sheet) -> Iterator[str]:
    yield f"{sheet}{' (hidden)' if sheet.hidden else ''}: {sheet.used_range or 'empty'}"
    rows = [row for row in sheet.stored.grid.rows() if row.width]
    skipped = max(0, len(rows) - _FIRST_ROWS - _LAST_ROWS)
    yield from (_row(sheet, row) for row in rows[:_FIRST_ROWS])
    if skipped:
        yield f"  … {skipped:,} more rows"
    yield from (_row(sheet, row) for row in rows[_FIRST_ROWS + skipped :])
    yield from (f"  {name}: {show(value)}" for name, value in _features(sheet).items() if value)


def _row(sheet: Sheet, row: Row) -> str:
    filled = (column for column, value in enumerate(row.values) if value is not None)
    cells = [_cell(sheet.at(row.first, column), row) for column in islice(filled, _COLUMNS)]
    more = f" … to {column_letters(row.width - 1)}" if next(filled, None) else ""
    is_header = row.first == sheet.header_row.row
    return f"  {'headers: ' if is_header else ''}{' | '.join(cells)}{more}"


def _cell(cell: Cell, row: Row) -> str:
    formula = f" {printable(cell.formula[:_CHARACTERS])}" if cell.formula else ""
    if row.values[cell.column - 1] is NOT_CALCULATED:
        return f"{cell}{formula}"
    value = cell.value
    if isinstance(value, str):
        return f"{cell} {show(value[:_CHARACTERS])}{'…' * (len(value) > _CHARACTERS)}{formula}"
    try:
        shown = "" if cell.text == show(value) else f" shown {show(cell.text)}"
    except (Absent, Unknown):
        shown = ""
    kind = "" if isinstance(value, int | float) else "date " if hasattr(value, "year") else "duration "
    return f"{cell} {kind}{show(value)}{shown}{formula}"


def _features(sheet: Sheet) -> dict[str, object]:
    layout = sheet.stored.layout
    return {
        "merges": sheet.merges,
        "frozen_rows": sheet.frozen_rows,
        "frozen_columns": sheet.frozen_columns,
        "filter": sheet.filter,
        "hidden_rows": sheet.hidden_rows,
        "hidden_columns": sheet.hidden_columns[:_COLUMNS],
        "conditional formats": [str(rule.areas[0]) for rule in layout.conditions[:_LISTED]],
        "validation": [str(rule.areas[0]) for rule in layout.validations[:_LISTED]],
        "charts": sheet.charts,
        "pivots": sheet.pivots,
    }
