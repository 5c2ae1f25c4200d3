"""Two versions of one sheet, and how places in the old one are spelled in the new."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ira_dsl.checkers.display import literal
from ira_dsl.checkers.formats import Difference
from ira_dsl.checkers.office.budget import Budget
from ira_dsl.checkers.spreadsheets.comparison.ignored import Ignored
from ira_dsl.checkers.spreadsheets.comparison.shifts import RowShift, runs_in
from ira_dsl.checkers.spreadsheets.formulas.tokens import canonical, with_references
from ira_dsl.checkers.spreadsheets.limits import FRAGMENTS
from ira_dsl.checkers.spreadsheets.references import ROWS, Area, column_index, column_letters, qualified
from ira_dsl.checkers.spreadsheets.sheets import Sheet

# No literal holds this character unescaped.
SHEET = "\0"
_LETTERS, _DIGITS = re.compile("[A-Z]+"), re.compile("[0-9]+")


@dataclass
class Pair:
    old: Sheet
    new: Sheet
    ignored: Ignored
    others: Mapping[str, "Pair"]
    """All pairs of the workbook by their old names, since a formula may refer to any."""

    shift: RowShift | None = None
    """Where rows were inserted or deleted, as `ignore` allows."""

    sources: Mapping[int, int] = field(default_factory=dict)
    """Where the order of rows is ignored: which old row each new one is."""

    sorted_columns: range = range(0)
    """The old columns that must move with their rows."""

    steps: Budget = field(default_factory=lambda: Budget(FRAGMENTS, "a sheet"))

    @property
    def is_in_place(self) -> bool:
        return self.old.name == self.new.name and not self.ignored.shifts_columns and not self.shift

    @cached_property
    def saved_in(self) -> str | None:
        language = self.new.book.language()
        return None if language == self.old.book.language() else language

    @cached_property
    def _by_new_name(self) -> dict[str, "Pair"]:
        """Only those with rows that shifted."""
        return {pair.new.name: pair for pair in (self, *self.others.values()) if pair.shift}

    def column(self, old: int) -> int:
        return self.ignored.column(old)

    def row(self, index: int, *, old: bool = True) -> int | None:
        """Say where a row is now, sorting aside. None if only one version has it."""
        span = self.shift.span(index, index, old=old) if self.shift else (index, index)
        return span[0] if span else None

    def areas(self, area: Area, *, old: bool = True) -> list[Area]:
        """Say where the cells that both versions have are now. Moved columns may split an area."""
        if self.shift:
            if (span := self.shift.span(area.top, area.bottom, old=old)) is None:
                return []
            area = area._replace(top=span[0], bottom=span[1])
        if area.all_columns or not old:
            return [area]
        if self.ignored.moves_columns:
            self.steps.spend(area.right - area.left)
            runs = runs_in(
                sorted(
                    self.column(at)
                    for at in range(area.left, area.right + 1)
                    if at not in self.ignored.deleted
                )
            )
            return [area._replace(left=left, right=right) for left, right in runs]
        right = self.column(area.right) - (area.right in self.ignored.deleted)
        area = area._replace(left=self.column(area.left), right=right)
        return [area] if area.size else []

    def formula(self, formula: str, *, old: bool = True) -> str:
        """Spell either version's so that renamed sheets and shifted rows and columns make no difference."""
        if not old and not self._by_new_name:
            return canonical(formula)

        def follow(sheet: str | None, cells: str) -> tuple[str | None, str]:
            pair = self if sheet is None else (self.others if old else self._by_new_name).get(sheet)
            if pair is None:
                return sheet, cells
            return sheet and pair.new.name, pair._rows_now(pair._columns_now(cells) if old else cells, old)

        followed = with_references(canonical(formula), follow)
        return canonical(followed) if self._by_new_name else followed

    def _columns_now(self, cells: str) -> str:
        def shifted(letters: re.Match[str]) -> str:
            column = column_index(letters[0])
            shrinks = column in self.ignored.deleted and ":" in cells[: letters.start()]
            return column_letters(max(0, self.column(column) - shrinks))

        return _LETTERS.sub(shifted, cells)

    def _rows_now(self, cells: str, old: bool) -> str:
        rows = [int(digits) - 1 for digits in _DIGITS.findall(cells)] if self.shift else []
        if not self.shift or not rows:
            return cells
        ends = iter(self.shift.span(min(rows), max(rows), old=old) or (ROWS - 1, ROWS - 1))
        return _DIGITS.sub(lambda _: str(next(ends) + 1), cells)

    def at(self, area: Area) -> str:
        return qualified(self.new.name, area)

    def difference(self, message: str, name: str, area: Area | None = None, test: str = "") -> Difference:
        """`test` holds for the new version alone. In it, `SHEET` stands for the sheet."""
        place = self.at(area) if area else f"sheet {self.new.name}"
        opened = f"sheet({literal(self.new.book.content.path)}, {literal(self.new.name)})"
        return Difference(message, f"{name} at {place}", test.replace(SHEET, opened) or None)
