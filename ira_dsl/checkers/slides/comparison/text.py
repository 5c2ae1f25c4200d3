"""Changes to the text and the table of a shape."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from ira_dsl.checkers.display import literal
from ira_dsl.checkers.office.alignment import align
from ira_dsl.checkers.office.runs import Paragraph
from ira_dsl.checkers.office.tables import TableCell
from ira_dsl.checkers.office.text_changes import Change as TextChange
from ira_dsl.checkers.office.text_changes import changes_within, text_changes
from ira_dsl.checkers.slides.comparison.changes import Change
from ira_dsl.checkers.slides.comparison.looks import DRIFT, close, same_color
from ira_dsl.checkers.slides.comparison.selectors import Spot
from ira_dsl.checkers.slides.shapes import Grid, without_blank_end

_PROPERTIES = {"inserted": "new_paragraphs", "deleted": "text", "field": "text"}
_SET_BY_LEVEL = {"size", "bullet", "numbered", "indent", "first_line", "space_before", "space_after"}
# In points, and as a share. An indent is fitted to the width of its bullet.
_DRIFTS = {"size": (0.15, 0), "indent": (DRIFT, 0.2), "first_line": (DRIFT, 0.2)}
_DRIFTS |= dict.fromkeys(("right_indent", "space_before", "space_after", "line_height"), (DRIFT, 0))

# Generous bounds on the room that text takes: in font sizes, and for a cell's margins in points.
_CHARACTER_WIDTH, _LINE_HEIGHT, _CELL_MARGINS = 0.75, 1.5, 15


def _is_seen(change: TextChange) -> bool:
    old, new, name = change.old, change.new, change.property
    if old is None or new is None:
        return True
    if name in ("text", "field"):  # LibreOffice saves some dates as the text that they last showed.
        return old.text != new.text or all(format.field != "date" for _, format in old.spans)
    if not (old.text.strip() and new.text.strip()) or (name in _SET_BY_LEVEL and old.level != new.level):
        return False
    if name == "color" and any(format.link and change.passage in text for text, format in new.spans):
        return False  # LibreOffice gives links the theme's colour when it opens a file.
    return not _is_blur(name, change.was, change.now, old)


def _is_blur(name: str, was: Any, now: Any, old: Paragraph) -> bool:
    """Is this no more than what LibreOffice does to a paragraph that nobody touched?"""
    if was is None or now is None:
        return False
    if now == 0 and (name == "right_indent" or (name == "first_line" and was < 0 and old.bullet is None)):
        return True
    if name in _DRIFTS:
        absolute, relative = _DRIFTS[name]
        return math.isclose(was, now, abs_tol=absolute, rel_tol=relative)
    return bool(was.lstrip("(") == now) if name == "bullet" else same_color(was, now)


def _raw_changes(old: Sequence[Paragraph], new: Sequence[Paragraph]) -> Iterator[TextChange]:
    if [each.text for each in old] != [each.text for each in new]:
        yield from text_changes(old, new)
        return
    for one, other in zip(old, new, strict=True):
        yield from changes_within(one, other)


def _condition(change: TextChange, paragraph: str) -> str | None:
    if change.new is None or change.property == "field":
        return None
    if change.property in ("text", "inserted"):
        return f"{paragraph}.text == {literal(change.new.text)}"
    if not change.passage:
        return f"{paragraph}.{change.property} == {literal(change.now)}"
    start = change.new.text.find(change.passage)
    return (
        f"{paragraph}.characters[{start}].{change.property} == {literal(change.now)}" if start >= 0 else None
    )


def paragraph_changes(
    old: Sequence[Paragraph], new: Sequence[Paragraph], spot: Spot, owner: object, field: str
) -> Iterator[Change]:
    """`field` is how a rule reaches the new paragraphs' holder from its slide."""
    numbers: dict[int, int] = {}
    for change in filter(_is_seen, _raw_changes(old, new)):
        numbers = numbers or {id(each): at for version in (old, new) for at, each in enumerate(version, 1)}
        number = numbers[id(change.old or change.new)]
        yield Change(
            _PROPERTIES.get(change.property, change.property),
            spot._replace(paragraph=number, inserted=change.old is None and number <= len(old)),
            change.describe(f"{owner} paragraph {number}"),
            _condition(change, f"{field}.paragraphs[{numbers.get(id(change.new), 1) - 1}]"),
        )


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
    for index, other in _paired(old.table.texts, new.table.texts):
        if _resized(old, new, index, other):
            yield Change("height", spot._replace(row=index + 1), f"{place}: row {index + 1} was resized")
        for column, other_column in columns:
            if column < len(rows[index]) and other_column < len(other_rows[other]):
                cell = f"{field}.table.rows[{other}][{other_column}]"
                at = spot._replace(row=index + 1, column=column + 1)
                yield from _cell_changes(rows[index][column], other_rows[other][other_column], at, cell)


def _paired(old: list[list[str]], new: list[list[str]]) -> list[tuple[int, int]]:
    """Pair rows or columns: in place, unless some were added or removed."""
    if len(old) == len(new):
        return [(index, index) for index in range(len(old))]
    pairs = align([" ".join(texts) for texts in old], [" ".join(texts) for texts in new])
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
