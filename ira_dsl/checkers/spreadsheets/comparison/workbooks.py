"""Differences between two workbooks: which sheet is which, then what changed on each."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ira_dsl.checkers.display import literal, show
from ira_dsl.checkers.formats import Difference, Selector
from ira_dsl.checkers.spreadsheets.comparison.cells import CellComparison
from ira_dsl.checkers.spreadsheets.comparison.features import feature_differences, ignore_pivot_output
from ira_dsl.checkers.spreadsheets.comparison.ignored import Ignored
from ira_dsl.checkers.spreadsheets.comparison.pair import Pair
from ira_dsl.checkers.spreadsheets.comparison.rows import match_shifted_rows, match_sorted_rows
from ira_dsl.checkers.spreadsheets.formulas.tokens import canonical, tokenize
from ira_dsl.checkers.spreadsheets.grid import Grid, Style
from ira_dsl.checkers.spreadsheets.model import StoredSheet
from ira_dsl.checkers.spreadsheets.sheets import Sheet, Workbook

# A renamed sheet is recognised by this many of its first cells, among this many candidates.
_SAMPLED_CELLS = 500
_CANDIDATES = 50


def workbook_differences(old: Workbook, new: Workbook, selectors: Sequence[Selector]) -> Iterator[Difference]:
    pairs: dict[str, Pair] = {}
    for before, after in _matched(old, new):
        pairs[before.name] = Pair(
            before, after, Ignored(selectors, before, after, first=before is old.sheets[0]), pairs
        )
    names = [sheet.name for sheet in new.sheets]
    tabs = f"[s.name for s in workbook({literal(str(new))}).sheets] == {literal(names)}"
    kept = {pair.new.name for pair in pairs.values()}
    added = [sheet for sheet in new.sheets if sheet.name not in kept]
    for sheet in old.sheets:
        if sheet.name not in pairs and not Ignored(selectors, sheet, sheet, first=False).hides_all():
            yield Difference(f"{sheet} was removed", f"sheet {sheet.name}", tabs)
    for pair in pairs.values():
        if (
            pair.old.name != pair.new.name
            and not pair.ignored.hides("sheet names")
            and new.book.format != "csv"
        ):
            yield Difference(
                f"{pair.old} was renamed {show(pair.new.name)}", f"sheet names at sheet {pair.old.name}", tabs
            )
    ordered = [pair.new.name for pair in pairs.values() if not pair.ignored.hides("sheet order")]
    if ordered != (now := [sheet.name for sheet in new.sheets if sheet.name in ordered]):
        yield Difference(f"the sheets are now in the order {show(now)}", "sheet order", tabs)
    for sheet in added:
        yield from _added(sheet, selectors, tabs)
    # Formulas refer across sheets, so all shifts must be known before any cell is compared.
    yield from [refused for pair in pairs.values() for refused in match_shifted_rows(pair)]
    for pair in pairs.values():
        yield from _sheet_differences(pair)
    if pairs and Selector("named ranges", None) not in selectors:
        yield from _named_ranges(next(iter(pairs.values())))


def same_content(one: Sheet, other: Sheet) -> bool:
    pairs: dict[str, Pair] = {}
    pairs[one.name] = Pair(one, other, Ignored((), one, other, first=False), pairs)
    return next(_sheet_differences(pairs[one.name]), None) is None


def _sheet_differences(pair: Pair) -> Iterator[Difference]:
    if not pair.ignored.hides_all():
        ignore_pivot_output(pair)
        match_sorted_rows(pair)
        yield from CellComparison(pair)
        yield from feature_differences(pair)


def _added(sheet: Sheet, selectors: Sequence[Selector], condition: str) -> Iterator[Difference]:
    """A sheet that `ignore` names a part of may be added, but must hold nothing outside that part."""
    empty = Sheet(sheet.book, StoredSheet(sheet.name, Grid(iter(()), (), Style())))
    ignored = Ignored(selectors, empty, sheet, first=False)
    if ignored.hides("new sheets"):
        return
    if ignored.is_named:
        yield from _sheet_differences(Pair(empty, sheet, ignored, {}))
    else:
        yield Difference(f"{sheet} was added", f"sheet {sheet.name}", condition)


def _matched(old: Workbook, new: Workbook) -> Iterator[tuple[Sheet, Sheet]]:
    """Match sheets by name, and the rest by content, or by position where both are empty."""
    named, old_names = {sheet.name: sheet for sheet in new.sheets}, {sheet.name for sheet in old.sheets}
    unmatched = [(place, sheet) for place, sheet in enumerate(new.sheets) if sheet.name not in old_names]
    samples = (
        {place: _sample(sheet) for place, sheet in unmatched[:_CANDIDATES]}
        if old_names - named.keys()
        else {}
    )
    for place, sheet in enumerate(old.sheets):
        if sheet.name in named:
            yield sheet, named[sheet.name]
        elif samples:
            own = _sample(sheet)
            best = max(
                samples, key=lambda at: (len(own & samples[at]), -len(samples[at] - own), -abs(at - place))
            )
            if 2 * len(own & samples[best]) >= len(own) or best == place:
                del samples[best]
                yield sheet, new.sheets[best]


def _sample(sheet: Sheet) -> set[tuple[int, int, str, bool]]:
    cells = (
        (row.first, column, str(value), row.hidden)
        for row in sheet.stored.grid.rows()
        for column, value in enumerate(row.values)
        if value is not None
    )
    return set(islice(cells, _SAMPLED_CELLS))


def _named_ranges(pair: Pair) -> Iterator[Difference]:
    """A name that leads elsewhere changes the results of formulas that still read the same."""
    for (scope, name), formula in pair.old.book.names.items():
        renamed = pair.others[scope].new.name if scope and scope in pair.others else scope
        now = pair.new.book.names.get((renamed, name)) or pair.new.book.names.get((None, name), "")
        is_range = [token.kind for token in tokenize(formula)] in (["reference"], ["number"])
        if (
            is_range
            and not name.startswith("_xlnm")
            and canonical(pair.formula(formula)) != pair.formula(now, old=False)
        ):
            yield Difference(
                f"the name {show(name)} stood for {show(formula)}, now for {show(now or None)}",
                "named ranges",
            )
