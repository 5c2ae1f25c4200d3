"""Differences in what a sheet holds besides its cells."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from urllib.parse import unquote

from ira_dsl.checkers.display import literal, show
from ira_dsl.checkers.formats import Difference
from ira_dsl.checkers.spreadsheets.comparison.contents import effective
from ira_dsl.checkers.spreadsheets.comparison.ignored import uncovered
from ira_dsl.checkers.spreadsheets.comparison.pair import SHEET, Pair
from ira_dsl.checkers.spreadsheets.comparison.selectors import STYLE_PROPERTIES
from ira_dsl.checkers.spreadsheets.formulas.tokens import moved
from ira_dsl.checkers.spreadsheets.model import (
    Condition,
    Drawing,
    Position,
    StoredChart,
    StoredPivot,
    StoredSheet,
    Validation,
)
from ira_dsl.checkers.spreadsheets.references import ROWS, Area, address
from ira_dsl.checkers.spreadsheets.sheets import Sheet

Coverage = defaultdict[Hashable, set[Area]]
"""The areas in which each rule applies."""


def feature_differences(pair: Pair) -> Iterator[Difference]:
    for compare in (
        _merges,
        _conditions,
        _validations,
        _notes,
        _filter,
        _charts,
        _pivots,
        _drawings,
        _switches,
    ):
        yield from compare(pair)


def ignore_pivot_output(pair: Pair) -> None:
    """The application writes a pivot table's cells anew whenever it opens the file."""
    before, after = pair.old.stored.pivots(), pair.new.stored.pivots()
    kept = {_pivot_key(pivot, pair, old=True) for pivot in before} & {
        _pivot_key(pivot, pair, old=False) for pivot in after
    }
    for pivot in before:
        if _pivot_key(pivot, pair, old=True) in kept or pair.ignored.hides("pivots", pivot.area):
            for area in pair.areas(_with_filters(pivot, pair.old)):
                pair.ignored.add("value", area)
                pair.ignored.add("format", area)
    for pivot in after:
        area = _with_filters(pivot, pair.new)
        allowed = pair.ignored.hides("new pivots", pivot.area) and not _overwrites(pair, area)
        if allowed or _pivot_key(pivot, pair, old=False) in kept:
            pair.ignored.add("value", area)
            pair.ignored.add("format", area)


def _with_filters(pivot: StoredPivot, sheet: Sheet) -> Area:
    """Above the table stand its filters and an empty row, and above those perhaps a Filter button."""
    top, left = pivot.area[:2]
    button = top - len(pivot.filters) - 2
    if button >= 0 and sheet.at(button, left).text == "Filter":
        return pivot.area._replace(top=button)
    return pivot.area._replace(top=max(0, button + 1)) if pivot.filters else pivot.area


def _overwrites(pair: Pair, area: Area) -> bool:
    return any(
        value is not None and not pair.ignored.hides("value", Area(row.first, column, row.first, column))
        for row in pair.old.stored.grid.rows()
        if row.first <= area.bottom and row.last >= area.top
        for column, value in enumerate(row.values[area.left : area.right + 1], area.left)
    )


def _merges(pair: Pair) -> Iterator[Difference]:
    before = {area for merge in pair.old.stored.layout.merges for area in pair.areas(merge)}
    after = {area for merge in pair.new.stored.layout.merges for area in pair.areas(merge, old=False)}
    for area in sorted(before ^ after):
        if area.size > 1 and not pair.ignored.hides("merges", area):
            state, test = ("now", "in") if area in after else ("no longer", "not in")
            yield pair.difference(
                f"{pair.at(area)} is {state} merged", "merges", area, f'"{area}" {test} {SHEET}.merges'
            )


def _anchored(pair: Pair, rule: Condition | Validation, *, old: bool) -> tuple[str, Iterable[Area]]:
    """Return the rule's formula as it would read in A1, which saving does not change, and its areas."""
    row, column = rule.origin
    pair.steps.spend(len(rule.formula or ""))
    formula, areas = rule.formula or "", [now for area in rule.areas for now in pair.areas(area, old=old)]
    if pair.shift and (kept := pair.shift.kept(row, ROWS, old=old)):  # Its own row may be new, or gone.
        formula = moved(formula, (pair.shift.old if old else pair.shift.new)[kept[0]] - row, 0)
        row = pair.shift.new[kept[0]]
    return moved(pair.formula(formula, old=old), -row, -(pair.column(column) if old else column)), areas


def _changed_areas(before: Coverage, after: Coverage) -> Iterator[tuple[Hashable, Area, str]]:
    for one, other, change in ((before, after, "was removed from"), (after, before, "was added to")):
        for key, areas in list(one.items()):
            for area in uncovered(sorted(areas - other[key]), sorted(other[key])):
                yield key, area, change


def _conditions(pair: Pair) -> Iterator[Difference]:
    def coverage(sheet: StoredSheet, *, old: bool) -> Coverage:
        found: Coverage = defaultdict(set)
        for rule in sheet.layout.conditions:
            formula, areas = _anchored(pair, rule, old=old)
            base = pair.old.stored.grid.style(pair.old.stored.grid.row(rule.origin[0]), rule.origin[1])
            changes = effective(rule.changes, base) if formula else (("fill", "scale"),)
            for area in areas:
                for field, value in changes:
                    pieces = uncovered([area], pair.ignored.areas[STYLE_PROPERTIES[field]])
                    found[formula, field, value].update(pieces)
        return found

    changed = _changed_areas(coverage(pair.old.stored, old=True), coverage(pair.new.stored, old=False))
    for area, change in dict.fromkeys((area, change) for _, area, change in changed):
        if left := pair.ignored.left_of("conditional formats", area):
            yield pair.difference(
                f"a conditional format {change} {pair.at(left)}", "conditional formats", area
            )


def _validations(pair: Pair) -> Iterator[Difference]:
    def coverage(sheet: StoredSheet, *, old: bool) -> Coverage:
        found: Coverage = defaultdict(set)
        for rule in sheet.layout.validations:
            formula, areas = _anchored(pair, rule, old=old)
            found[formula, rule.drop_down, rule.rejects].update(areas)
        return found

    for _, area, change in _changed_areas(
        coverage(pair.old.stored, old=True), coverage(pair.new.stored, old=False)
    ):
        if left := pair.ignored.left_of("validation", area):
            yield pair.difference(f"a validation {change} {pair.at(left)}", "validation", area)


def _notes(pair: Pair) -> Iterator[Difference]:
    old, new = pair.old.stored.layout, pair.new.stored.layout
    for name, was, now in (("comment", old.comments, new.comments), ("link", old.links, new.links)):
        before = {
            (at, pair.column(column)): text
            for (row, column), text in was.items()
            if column not in pair.ignored.deleted and (at := pair.row(row)) is not None
        }
        after = {
            position: text for position, text in now.items() if pair.row(position[0], old=False) is not None
        }
        if pair.sources and (followed := _sorted_along(before, pair)).keys() == after.keys():
            before = followed if before != after else before
        for position in sorted(before.keys() | after.keys()):
            area, texts = Area(*position, *position), (before.get(position), after.get(position))
            first, second = (
                _destination(text or "") if name == "link" else (text or "").split() for text in texts
            )
            if first != second and not pair.ignored.hides(name, area):
                message = f"the {name} of {pair.at(area)} was {show(texts[0])}, is now {show(texts[1])}"
                test = f'{SHEET}.cell("{address(*position)}").{name} == {literal(texts[1])}'
                yield pair.difference(message, name, area, test)


def _sorted_along(notes: dict[Position, str], pair: Pair) -> dict[Position, str]:
    now = {pair.row(source): index for index, source in pair.sources.items()}
    return {(now.get(row, row), column): text for (row, column), text in notes.items()}


def _destination(link: str) -> str:
    """Saving escapes an address anew, and restates the way to a file from wherever it is saved."""
    link = unquote(link).rstrip("/").removesuffix("!A1")
    is_remote = ":" in link[2:] and not link.startswith("file:")
    return link if is_remote else link.replace("\\", "/").rpartition("/")[2]


def _filter(pair: Pair) -> Iterator[Difference]:
    """Its range grows and shrinks with the data, so only its header row counts. New buttons hide nothing."""
    before, after = pair.old.stored.layout.filter, pair.new.stored.layout.filter
    if (
        before
        and pair.row(before.top) != (after and after.top)
        and not pair.ignored.hides("filter", after or before)
    ):
        message = f"the filter of {pair.new} was {show(pair.old.filter)}, is now {show(pair.new.filter)}"
        yield pair.difference(message, "filter", None, f"{SHEET}.filter == {literal(pair.new.filter)}")


def _chart_key(chart: StoredChart, pair: Pair, *, old: bool) -> Hashable:
    def source(part: object) -> object:
        return pair.formula(part, old=old).replace("$", "") if isinstance(part, str) else part

    # Categories are the first series' for the whole chart, and saving copies them to the others.
    categories = [source(each.categories) for each in chart.series[:1] if isinstance(each.categories, str)]
    series = tuple(
        (source(each.values), isinstance(each.name, str) and source(each.name)) for each in chart.series
    )
    return chart.type, chart.stacking, chart.title, chart.x_title, chart.y_title, series, *categories


def _charts(pair: Pair) -> Iterator[Difference]:
    before = [_chart_key(chart, pair, old=True) for chart in pair.old.stored.charts()]
    after = [_chart_key(chart, pair, old=False) for chart in pair.new.stored.charts()]
    for key in () if pair.ignored.hides("charts") else Counter(before) - Counter(after):
        yield pair.difference(
            f"{pair.old.charts[before.index(key)]} on {pair.new} was changed or removed", "charts"
        )
    for key in () if pair.ignored.hides("new charts") else Counter(after) - Counter(before):
        chart = pair.new.charts[after.index(key)]
        test = f"{literal([chart.type, chart.title])} in [[c.type, c.title] for c in {SHEET}.charts]"
        is_novel = all((each.type, each.title) != (chart.type, chart.title) for each in pair.old.charts)
        yield pair.difference(f"{chart} on {pair.new} is new", "new charts", None, test if is_novel else "")


def _pivot_key(pivot: StoredPivot, pair: Pair, *, old: bool) -> Hashable:
    left = pair.column(pivot.area.left) if old else pivot.area.left
    return pivot._replace(area=Area(0, left, 0, 0), source=pair.formula(pivot.source, old=old))


def _pivots(pair: Pair) -> Iterator[Difference]:
    before = {_pivot_key(pivot, pair, old=True): pivot.area for pivot in pair.old.stored.pivots()}
    after = {_pivot_key(pivot, pair, old=False): pivot.area for pivot in pair.new.stored.pivots()}
    for one, other, name, change in (
        (before, after, "pivots", "was changed or removed"),
        (after, before, "new pivots", "is new"),
    ):
        for key, area in one.items():
            if key not in other and not pair.ignored.hides(name, area):
                test = f"len({SHEET}.pivots) == {len(after)}" if len(after) != len(before) else ""
                yield pair.difference(f"the pivot table at {pair.at(area)} {change}", name, None, test)


def _switches(pair: Pair) -> Iterator[Difference]:
    for name in ("hidden", "protected"):
        now = getattr(pair.new, name)
        if getattr(pair.old, name) != now and not pair.ignored.hides(name):
            message = f"{pair.new} is {'now' if now else 'no longer'} {name}"
            yield pair.difference(message, name, None, f"{SHEET}.{name} == {now}")


def _drawings(pair: Pair) -> Iterator[Difference]:
    if pair.ignored.hides("pictures"):
        return
    before, after = Counter(pair.old.stored.drawings()), Counter(pair.new.stored.drawings())
    lost, gained = before - after, after - before
    # Saving may turn a picture of another kind into a PNG.
    converted = Counter([each for each in gained.elements() if not each.text][: lost[Drawing()]])
    lost[Drawing()] -= converted.total()
    for drawings, change in ((+lost, "was changed or removed"), (gained - converted, "is new")):
        for drawing in drawings:
            name = f"the text box {show(drawing.text)}" if drawing.text else "a picture"
            yield pair.difference(f"{name} on {pair.new} {change}", "pictures")
