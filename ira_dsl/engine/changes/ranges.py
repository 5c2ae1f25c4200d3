"""Differences in neighbouring cells, as one difference in a range."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ira_dsl.checkers.display import literal
from ira_dsl.checkers.formats import Difference
from ira_dsl.checkers.spreadsheets.references import Area, parse_address, qualified, split_sheet
from ira_dsl.engine.changes.states import States

_SELECTOR = re.compile(r"(?P<property>[\w ]+?) at (?P<cell>.+![A-Z]+\d+)")
_CONDITION = re.compile(r'(?P<sheet>sheet\(.*?\))\.cell\("[A-Z]+\d+"\)\.(?P<field>\w+) == (?P<value>.*)')


class _Kind(NamedTuple):
    property: str
    sheet_name: str
    sheet: str
    field: str


def rectangles(cells: Iterable[tuple[int, int]]) -> list[Area]:
    """Cover exactly these rows and columns: with runs down each column, joined to equal runs beside them."""
    runs: list[Area] = []
    for column, row in sorted((column, row) for row, column in cells):
        if runs and (runs[-1].left, runs[-1].bottom) == (column, row - 1):
            runs[-1] = runs[-1]._replace(bottom=row)
        else:
            runs.append(Area(row, column, row, column))
    joined: list[Area] = []
    for run in sorted(runs, key=lambda run: (run.top, run.bottom, run.left)):
        last = joined[-1] if joined else None
        if last and (last.top, last.bottom, last.right) == (run.top, run.bottom, run.left - 1):
            joined[-1] = last._replace(right=run.right)
        else:
            joined.append(run)
    return joined


def _condition(kind: _Kind, area: Area, values: set[str], states: States) -> str:
    cells = f"{kind.sheet}.range({literal(str(area))})"
    if kind.field == "number_format":  # Many codes display a number in the same way.
        shown = states.pinned(f"[c.text for c in {cells}]")
        if states.fails_before(shown):
            return shown
    if kind.field == "value" and states.recorded(
        f'any(c.number_format not in ["General", "@"] for c in {cells})'
    ):
        # A cell that is filled takes on a format, which the guard then leaves out with its value.
        return states.pinned(f"[[c.value, c.text] for c in {cells}]")
    if len(values) == 1:
        return f"all(c.{kind.field} == {min(values)} for c in {cells})"
    if area.top == area.bottom or area.left == area.right:
        return states.pinned(f"[c.{kind.field} for c in {cells}]")
    return states.pinned(
        f"[[c.{kind.field} for c in row] for row in {kind.sheet}.grid({literal(str(area))})]"
    )


def in_ranges(differences: Sequence[Difference], states: States) -> Iterator[Difference]:
    """Differences that are not about one cell stay as they are."""
    kinds: dict[_Kind, dict[tuple[int, int], tuple[Difference, str]]] = {}
    others = []
    for each in differences:
        selector, test = _SELECTOR.fullmatch(each.selector or ""), _CONDITION.fullmatch(each.condition or "")
        if selector and test:
            name, address = split_sheet(selector["cell"])
            kind = _Kind(selector["property"], name or "", test["sheet"], test["field"])
            cell = parse_address(address)
            kinds.setdefault(kind, {})[cell.top, cell.left] = each, test["value"]
        else:
            others.append(each)
    for kind, cells in kinds.items():
        for area in rectangles(cells):
            if area.size == 1:
                yield cells[area.top, area.left][0]
                continue
            rows, columns = range(area.top, area.bottom + 1), range(area.left, area.right + 1)
            values = {cells[row, column][1] for row in rows for column in columns}
            place, what = qualified(kind.sheet_name, area), kind.field.replace("_", " ")
            yield Difference(
                f"the {what} of {place} is {min(values) if len(values) == 1 else 'as recorded'}",
                f"{kind.property} at {place}",
                _condition(kind, area, values, states),
            )
    yield from others
