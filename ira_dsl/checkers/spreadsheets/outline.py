"""A workbook in a few lines, for a model that must write rules about it."""

from collections.abc import Iterator
from itertools import islice

from ira_dsl.checkers.colors import BLACK, WHITE
from ira_dsl.checkers.display import printable, show
from ira_dsl.checkers.spreadsheets.cells import Cell
from ira_dsl.checkers.spreadsheets.grid import NOT_CALCULATED, Row, Style
from ira_dsl.checkers.spreadsheets.references import column_letters
from ira_dsl.checkers.spreadsheets.sheets import Sheet, Workbook
from ira_dsl.outcomes import Absent, Unknown

_SHEETS, _COLUMNS, _HEADERS, _CHARACTERS, _LISTED = 8, 12, 40, 48, 6
# A sheet with no more rows and cells than these is shown whole.
_ROWS, _CELLS = 12, 72
_SCANNED_ROWS = 2000


def outline(workbook: Workbook) -> str:
    book, lines = workbook.book, []
    if book.separator:
        lines.append(f"separated by {show(book.separator)}")
    if len(names := [sheet.name for sheet in workbook.sheets]) > 1:
        lines.append(
            f"sheets: {', '.join(map(show, names[:_HEADERS]))}; opens on {show(book.active or names[0])}"
        )
    return "\n".join(lines + [line for sheet in workbook.sheets[:_SHEETS] for line in _sheet(sheet)])


def _sheet(sheet: Sheet) -> Iterator[str]:
    yield f"{sheet}{' (hidden)' if sheet.hidden else ''}: {sheet.used_range or 'empty'}"
    rows = [row for row in sheet.stored.grid.rows() if row.width]
    chosen, previous = _chosen(sheet, rows), -1
    for place in chosen:
        if place > previous + 1:
            yield f"  … rows {rows[previous + 1].first + 1} to {rows[place - 1].last + 1}"
        yield _row(sheet, rows[place])
        previous = place
    if len(chosen) < len(rows):
        yield from _columns(sheet, rows)
    yield from (f"  {name}: {show(value)}" for name, value in _features(sheet).items() if value)


def _chosen(sheet: Sheet, rows: list[Row]) -> list[int]:
    """Choose the top, the end, and where the pattern changes: totals, highlights, other tables."""
    last = len(rows) - 1
    if len(rows) <= min(_ROWS, _CELLS // max(1, sheet.stored.grid.extent[1])):
        return list(range(len(rows)))
    header = next((place for place, row in enumerate(rows) if row.first == sheet.header_row.row), 0)
    patterns = [_pattern(sheet, row) for row in rows[:_SCANNED_ROWS]]
    changes = [place for place in range(1, len(patterns)) if patterns[place] != patterns[place - 1]]
    if len(changes) > _ROWS:  # Too many for all: take the first row of each pattern.
        firsts = {patterns[place]: place for place in reversed(changes)}
        changes = sorted(firsts.values())[: _ROWS // 2]
    top = 4 if sheet.stored.grid.extent[1] <= _COLUMNS else 3
    chosen = {0, *range(header, min(last, header + top)), *changes, last}
    # A note that one row was left out is as long as the row.
    return sorted(chosen | {place + 1 for place in chosen if place + 2 in chosen})


def _pattern(sheet: Sheet, row: Row) -> tuple[object, ...]:
    return tuple(
        (column, type(value), column in (row.formulas or ()), _look(sheet.stored.grid.style(row, column)))
        for column, value in enumerate(row.values[:_COLUMNS])
        if value is not None
    )


def _look(style: Style) -> str:
    marks = {"bold": style.bold, f"color {style.color}": style.color != BLACK}
    marks[f"fill {style.fill}"] = style.fill not in (None, WHITE)
    return ", ".join(mark for mark, is_set in marks.items() if is_set)


def _row(sheet: Sheet, row: Row) -> str:
    is_header = row.first == sheet.header_row.row
    filled = (column for column, value in enumerate(row.values) if value is not None)
    columns = list(islice(filled, _HEADERS if is_header else _COLUMNS))
    looks = [f" ({look})" if (look := _look(sheet.stored.grid.style(row, at))) else "" for at in columns]
    shared = looks[0] if len(set(looks)) == 1 else ""
    cells = [
        _cell(sheet.at(row.first, column), row, is_header) + ("" if shared else look)
        for column, look in zip(columns, looks, strict=True)
    ]
    more = f" … to {column_letters(row.width - 1)}" if next(filled, None) else ""
    repeated = f", the same to row {row.last + 1}" if row.last > row.first else ""
    alike = shared.replace("(", "(all ") if len(cells) > 1 else shared
    return f"  {'headers: ' if is_header else ''}{' | '.join(cells)}{more}{alike}{repeated}"


def _cell(cell: Cell, row: Row, is_header: bool) -> str:
    formula = f" {printable(cell.formula[: 2 * _CHARACTERS])}" if cell.formula else ""
    if row.values[cell.column - 1] is NOT_CALCULATED:
        return f"{cell}{formula}"
    value = cell.value
    if isinstance(value, str):
        return f"{cell} {show(value) if is_header else _short(value)}{formula}"
    try:
        shown = "" if cell.text == show(value) else f" shown {show(cell.text)}"
    except (Absent, Unknown):
        shown = ""
    kind = "" if isinstance(value, int | float) else "date " if hasattr(value, "year") else "duration "
    return f"{cell} {kind}{show(value)}{shown}{formula}"


def _short(text: str) -> str:
    return show(text[:_CHARACTERS]) + ("…" if len(text) > _CHARACTERS else "")


def _columns(sheet: Sheet, rows: list[Row]) -> Iterator[str]:
    """List the words of each column that has only a few, since a rule must spell them exactly."""
    body = [row for row in rows if row.first > sheet.header_row.row]
    for column in sheet.header_row.columns[:_COLUMNS]:
        texts = [value for row in body for value in row.values[column : column + 1] if isinstance(value, str)]
        distinct = list(dict.fromkeys(texts))
        if len(distinct) <= _LISTED + 2 and len(distinct) < len(texts):
            yield f"  texts in {column_letters(column)}: {', '.join(map(_short, distinct))}"


def _features(sheet: Sheet) -> dict[str, object]:
    layout = sheet.stored.layout
    return {
        "merges": sheet.merges,
        "frozen_rows": sheet.frozen_rows,
        "frozen_columns": sheet.frozen_columns,
        "zoom": sheet.zoom != 100 and sheet.zoom,
        "protected": sheet.protected,
        "filter": sheet.filter,
        "hidden_rows": sheet.hidden_rows,
        "hidden_columns": sheet.hidden_columns[:_COLUMNS],
        "conditional formats": {str(rule.areas[0]): rule.formula for rule in layout.conditions[:_LISTED]},
        "validation": {str(rule.areas[0]): rule.formula for rule in layout.validations[:_LISTED]},
        "comments": [sheet.at(*position) for position in islice(layout.comments, _LISTED)],
        "links": {sheet.at(*at).address: link for at, link in islice(layout.links.items(), 2)},
        "charts": sheet.charts,
        "pivots": sheet.pivots,
        "pictures and text boxes": len(sheet.stored.drawings()),
    }
