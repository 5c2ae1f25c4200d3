"""What workbooks contribute to `unchanged`, `diff` and the digest."""

from collections.abc import Iterator, Sequence

from ira_dsl.checkers.formats import Difference, Format, Selector, declare_format
from ira_dsl.checkers.spreadsheets.comparison.selectors import PLACES, PROPERTIES, parse_place
from ira_dsl.checkers.spreadsheets.opening import SUFFIXES
from ira_dsl.checkers.spreadsheets.sheets import Workbook
from ira_dsl.checkers.state import Content


def _differences(old: Content, new: Content, ignore: Sequence[Selector]) -> Iterator[Difference]:
    from ira_dsl.checkers.spreadsheets.comparison.workbooks import workbook_differences

    return workbook_differences(old.parse(Workbook), new.parse(Workbook), ignore)


def _outline(content: Content) -> str:
    from ira_dsl.checkers.spreadsheets.outline import outline

    return outline(content.parse(Workbook))


SPREADSHEET = declare_format(
    Format(
        name="spreadsheet",
        claims=lambda content: content.suffix in SUFFIXES,
        differences=_differences,
        outline=_outline,
        places=PLACES,
        properties=PROPERTIES,
        validate_place=parse_place,
        suffixes=SUFFIXES,
    )
)
