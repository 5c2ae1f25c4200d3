"""Differences in cells: what they hold, how they look, and whether they are hidden."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from ira_dsl.checkers.display import SHOWN_CHARACTERS, literal, printable, show
from ira_dsl.checkers.formats import Difference
from ira_dsl.checkers.spreadsheets.book import stored_formula
from ira_dsl.checkers.spreadsheets.comparison.contents import (
    Change,
    blank_changes,
    look_alike,
    look_changes,
    same_constants,
    same_value,
)
from ira_dsl.checkers.spreadsheets.comparison.pair import SHEET, Pair
from ira_dsl.checkers.spreadsheets.comparison.rows import Band, bands
from ira_dsl.checkers.spreadsheets.comparison.selectors import STYLE_PROPERTIES
from ira_dsl.checkers.spreadsheets.formulas.tokens import (
    canonical,
    moved,
    split_reference,
    tokenize,
    with_references,
)
from ira_dsl.checkers.spreadsheets.grid import Row, Stored, Style
from ira_dsl.checkers.spreadsheets.model import Position
from ira_dsl.checkers.spreadsheets.references import EVERYWHERE, Area, address
from ira_dsl.checkers.spreadsheets.sheets import Sheet

# Some applications have no more columns than this, and cut the format of a whole row off there.
_COMMON_COLUMNS = 1024


class CellComparison:
    def __init__(self, pair: Pair) -> None:
        self._pair, self._ignored = pair, pair.ignored
        self._old, self._new = pair.old.stored.grid, pair.new.stored.grid
        self._in_place = all(each.is_in_place for each in (pair, *pair.others.values()))
        self._moves_columns = any(each.ignored.moves_columns for each in (pair, *pair.others.values()))
        self._shifted = pair.ignored.shifts_columns
        self._tails: dict[tuple[Style | None, Style | None], list[tuple[int, int, Change]]] = {}
        self._alike: dict[tuple[int, int], bool] = {}
        self._sources = cache(pair.ignored.sources)
        self._merges = pair.new.stored.layout.merges

    def __iter__(self) -> Iterator[Difference]:
        for band in bands(self._pair):
            old, new = band.old, band.new
            if old.hidden != new.hidden:
                yield from self._hidden_rows(band)
            if not self._is_same(band):
                yield from self._cells(band)
            if self._tail(old.rest, new.rest):
                yield from self._beyond_cells(band)
        yield from self._hidden_columns()

    def _is_same(self, band: Band) -> bool:
        """Settle the usual case without looking at each cell. Rows that look alike share their `styles`."""
        old, new = band.old, band.new
        if old.formulas != new.formulas or self._shifted or not same_constants(old.values, new.values):
            return False
        if old.formulas and (not self._in_place or band.source != band.top):
            return False
        key = id(old.styles), id(new.styles)
        if key not in self._alike:
            self._alike[key] = look_alike(old.styles, new.styles, self._pair.saved_in)
        return self._alike[key]

    def _width(self, band: Band) -> int:
        width = len(band.old.values)
        if self._ignored.moves_columns:
            return max(len(band.new.values), *(self._pair.column(at) + 1 for at in range(width)), 0)
        return max(self._pair.column(width), len(band.new.values))

    def _cells(self, band: Band) -> Iterator[Difference]:
        new, whole, is_sorted = band.new, band, band.source != band.unsorted
        # What stands beside a sorted table may have moved with it, or stayed.
        stayed = band._replace(old=self._old.row(band.unsorted), source=band.unsorted)
        for column, source in self._sources(max(self._width(band), self._width(stayed))):
            is_beside = is_sorted and source not in self._pair.sorted_columns
            band = stayed if is_beside and _stored(stayed.old, source) == _stored(new, column) else whole
            old = band.old
            was, now = _stored(old, source), _stored(new, column)
            before, after = self._old.style(old, source), self._new.style(new, column)
            calculated = (old.formulas and source in old.formulas) or (
                new.formulas and column in new.formulas
            )
            if was == now and before == after and not calculated:
                continue
            area = Area(band.top, column, band.bottom, column)
            if (was != now or calculated) and not self._ignored.hides("value", area):
                yield from self._content(band, (band.source, source), area)
            changes = list(
                look_changes(before, after, was, now, self._pair.new.book.epoch, self._pair.saved_in)
            )
            if changes and band.source != band.unsorted:  # Sorting may take formats along, or leave them.
                left = self._old.style(stayed.old, source)
                changes = [change for change in changes if getattr(left, change[0]) != change[2]]
            for change in changes:
                yield from self._look(area, change)

    def _content(self, band: Band, source: Position, area: Area) -> Iterator[Difference]:
        """Equal formulas are equal content: their results follow from cells that are compared themselves."""
        pair, position = self._pair, (area.top, area.left)
        before, after = stored_formula(band.old, source), stored_formula(band.new, position)
        if before and after and self._same_formula(before, after, band):
            return
        was = pair.old.book.plain(pair.old.stored, band.old, source)
        now = pair.new.book.plain(pair.new.stored, band.new, position)
        kept = same_value(was, now, calculated=bool(before or after))
        if kept and (not (before or after) or self._ignored.hides("formula", area)):
            return
        # What becomes of a range when its columns move depends on how they were moved.
        if kept and before and after and self._moves_columns and _outline(before) == _outline(after):
            return
        cell = f"{SHEET}.cell({literal(address(*position))})"
        new = pair.new.at(*position)
        test = (
            f"{cell}.formula == {literal(new.formula)}" if kept else f"{cell}.value == {literal(new.value)}"
        )
        message = (
            f"{pair.at(area)} was {_described(pair.old, source)}, is now {_described(pair.new, position)}"
        )
        yield pair.difference(message, "formula" if kept else "value", area, test)

    def _same_formula(self, before: str, after: str, band: Band) -> bool:
        if before == after and self._in_place and band.source == band.top:
            return True
        pair = self._pair
        expected, rows = pair.formula(before), band.top - (pair.row(band.source) or 0)
        if _folded(moved(expected, rows, 0) if rows else expected) == _folded(pair.formula(after, old=False)):
            return True
        # A running total is filled down again over a row that was inserted or deleted.
        return (
            pair.shift is not None
            and _reads_neighbours(before, band.source)
            and _folded(moved(before, band.top - band.source, 0)) == _folded(after)
        )

    def _tail(self, old: Style | None, new: Style | None) -> list[tuple[int, int, Change]]:
        """Return the runs of columns in which the empty rest of a row has changed."""
        if (old, new) not in self._tails:
            self._tails[old, new] = list(self._column_changes(old, new))
        return self._tails[old, new]

    def _beyond_cells(self, band: Band) -> Iterator[Difference]:
        for left, right, change in self._tail(band.old.rest, band.new.rest):
            if (start := max(left, self._width(band))) <= right:
                yield from self._look(Area(band.top, start, band.bottom, right), change)

    def _column_changes(
        self, old_rest: Style | None, new_rest: Style | None
    ) -> Iterator[tuple[int, int, Change]]:
        styles = {
            self._pair.column(at): (
                old_rest or self._old.column(at).style,
                new_rest or self._new.column(self._pair.column(at)).style,
            )
            for at in range(_COMMON_COLUMNS)
            if at not in self._ignored.deleted
        }
        edges = sorted(at for at in styles if styles[at] != styles.get(at - 1))
        for left, end in pairwise([*edges, _COMMON_COLUMNS]):
            yield from ((left, end - 1, change) for change in blank_changes(*styles[left]))

    def _look(self, area: Area, change: Change) -> Iterator[Difference]:
        field, before, after = change
        name = STYLE_PROPERTIES[field]
        left = self._ignored.left_of(name, area)
        if left is None or self._is_merged_away(left, field):
            return
        cell = f"{SHEET}.cell({literal(address(left.top, left.left))})"
        readable = field != "rotation" and not isinstance(after, list)
        test = f"{cell}.{field} == {literal(after)}" if readable else ""
        message = (
            f"the {field.replace('_', ' ')} of {self._pair.at(left)} was {show(before)}, is now {show(after)}"
        )
        yield self._pair.difference(message, name, left, test)

    def _is_merged_away(self, area: Area, field: str) -> bool:
        """Only the first cell of a merged range shows, and saving shares its borders out anew."""
        self._pair.steps.spend(1 + len(self._merges) // 4)
        merge = next((merge for merge in self._merges if merge.covers(area)), None)
        return merge is not None and (field == "borders" or merge[:2] != area[:2])

    def _hidden_rows(self, band: Band) -> Iterator[Difference]:
        area = EVERYWHERE._replace(top=band.top, bottom=band.bottom)
        filters = (sheet.stored.layout.filter for sheet in (self._pair.old, self._pair.new))
        filtered = any(
            each and each.top < band.top and self._ignored.hides("filter", each) for each in filters
        )
        if band.top < self._new.extent[0] and not filtered and not self._ignored.hides("hidden", area):
            state, test = ("hidden", "in") if band.new.hidden else ("shown", "not in")
            message = f"the rows {self._pair.at(area)} are now {state}"
            yield self._pair.difference(message, "hidden", area, f"{band.top + 1} {test} {SHEET}.hidden_rows")

    def _hidden_columns(self) -> Iterator[Difference]:
        for source in range(self._old.extent[1]):
            if source in self._ignored.deleted:
                continue
            column = self._pair.column(source)
            area, hidden = EVERYWHERE._replace(left=column, right=column), self._new.column(column).hidden
            below = (
                area._replace(top=self._pair.new.header_row.row)
                if hidden != self._old.column(source).hidden
                else None
            )
            if below and not self._ignored.hides("hidden", below):
                message = f"the column {self._pair.at(area)} is now {'hidden' if hidden else 'shown'}"
                test = f"{SHEET}.hidden_columns == {literal(self._pair.new.hidden_columns)}"
                yield self._pair.difference(message, "hidden", area, test)


def _stored(row: Row, column: int) -> Stored:
    return row.values[column] if column < len(row.values) else None


def _folded(formula: str) -> list[str]:
    """LibreOffice lower-cases the names of tables, and drops `[0]!`, which means this workbook."""
    words = tokenize(canonical(formula).replace("[0]!", ""))
    return [text if kind == "text" else text.upper().replace("~", ",") for kind, text in words]


def _outline(formula: str) -> list[str]:
    """All but which columns it reads."""
    return _folded(with_references(canonical(formula), lambda _, cells: (None, re.sub("[A-Z]+", "A", cells))))


def _reads_neighbours(formula: str, row: int) -> bool:
    cells = (split_reference(text)[1] for kind, text in tokenize(formula) if kind == "reference")
    relative = (digits for text in cells for digits in re.findall(r"(?<![$0-9])[0-9]+", text))
    return all(abs(int(digits) - 1 - row) <= 1 for digits in relative)


def _described(sheet: Sheet, position: Position) -> str:
    cell = sheet.at(*position)
    return (
        printable(cell.formula[:SHOWN_CHARACTERS])
        if cell.formula
        else ("empty" if cell.value is None else show(cell.value))
    )
