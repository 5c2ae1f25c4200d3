"""Two versions of one sheet, and how places in the old one are spelled in the new."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ira_dsl.checkers.display import literal
from ira_dsl.checkers.formats import Difference
from ira_dsl.checkers.office.budget import Budget
from ira_dsl.checkers.spreadsheets.comparison.ignored import Ignored
from ira_dsl.checkers.spreadsheets.formulas.tokens import canonical, with_references
from ira_dsl.checkers.spreadsheets.limits import FRAGMENTS
from ira_dsl.checkers.spreadsheets.references import Area, column_index, column_letters, qualified
from ira_dsl.checkers.spreadsheets.sheets import Sheet

# No literal holds this character unescaped.
SHEET = "\0"


@dataclass
class Pair:
    old: Sheet
    new: Sheet
    ignored: Ignored
    others: Mapping[str, "Pair"]
    """All pairs of the workbook by their old names, since a formula may refer to any."""

    sources: Mapping[int, int] = field(default_factory=dict)
    """Where the order of rows is ignored: which old row each new one is."""

    sorted_columns: range = range(0)
    """The old columns that must move with their rows."""

    steps: Budget = field(default_factory=lambda: Budget(FRAGMENTS, "a sheet"))

    @property
    def is_in_place(self) -> bool:
        return self.old.name == self.new.name and not self.ignored.shifts_columns

    def column(self, old: int) -> int:
        return self.ignored.column(old)

    def area(self, old: Area) -> Area:
        if old.all_columns:
            return old
        right = self.column(old.right) - (old.right in self.ignored.deleted)
        return old._replace(left=self.column(old.left), right=right)

    def formula(self, old: str) -> str:
        """Rewrite it as the application would on renaming sheets and on inserting or deleting columns."""

        def follow(sheet: str | None, cells: str) -> tuple[str | None, str]:
            pair = self if sheet is None else self.others.get(sheet)
            if pair is None:
                return sheet, cells

            def shifted(letters: re.Match[str]) -> str:
                column = column_index(letters[0])
                shrinks = column in pair.ignored.deleted and ":" in cells[: letters.start()]
                return column_letters(max(0, pair.column(column) - shrinks))

            cells = re.sub("[A-Z]+", shifted, cells)
            return sheet and pair.new.name, cells

        return with_references(canonical(old), follow)

    def at(self, area: Area) -> str:
        return qualified(self.new.name, area)

    def difference(self, message: str, name: str, area: Area | None = None, test: str = "") -> Difference:
        """`test` holds for the new version alone. In it, `SHEET` stands for the sheet."""
        place = self.at(area) if area else f"sheet {self.new.name}"
        opened = f"sheet({literal(self.new.book.content.path)}, {literal(self.new.name)})"
        return Difference(message, f"{name} at {place}", test.replace(SHEET, opened) or None)
