"""How what two cells hold, and how they look, differs to a reader."""

import math
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import compress, repeat
from operator import ne
from typing import Any

from ira_dsl.checkers.office.fonts import font_key
from ira_dsl.checkers.spreadsheets.book import Plain
from ira_dsl.checkers.spreadsheets.comparison.regions import is_respelled
from ira_dsl.checkers.spreadsheets.comparison.selectors import STYLE_PROPERTIES
from ira_dsl.checkers.spreadsheets.grid import NOT_CALCULATED, RichText, Stored, Style
from ira_dsl.checkers.spreadsheets.numbers.codes import parse_code
from ira_dsl.checkers.spreadsheets.numbers.shown import shown_color, shown_text
from ira_dsl.checkers.values import ErrorValue, same_number
from ira_dsl.outcomes import Unknown

# All that can be seen of an empty cell.
BLANK_FIELDS = ("fill", "borders")
_RUN_FIELDS = ("font", "size", "bold", "italic", "underline", "strike", "color")

Change = tuple[str, Any, Any]
"""A field of `Style`, with its old and its new value."""


def same_constants(old: Sequence[Stored], new: Sequence[Stored]) -> bool:
    """A quick test of two rows, which allows for nothing but rounding."""
    if old == new or len(old) != len(new):
        return old == new
    for was, now in compress(zip(old, new, strict=True), map(ne, old, new)):
        if not (isinstance(was, float) and isinstance(now, float) and _same_digits(was, now)):
            return False
    return True


def _same_digits(old: float, new: float) -> bool:
    """Saving keeps 15 digits of a number, and in ods 20 decimals."""
    return math.isclose(old, new, rel_tol=1e-14, abs_tol=1e-20)


def same_value(old: Plain, new: Plain, *, calculated: bool) -> bool:
    """Saving may change how a line ends."""
    if isinstance(old, float) and isinstance(new, float):
        return _same_digits(old, new) or (calculated and same_number(old, new))
    if isinstance(old, str | None) and isinstance(new, str | None):
        alike = isinstance(old, ErrorValue) == isinstance(new, ErrorValue)
        return alike and (old or "").splitlines() == (new or "").splitlines()
    return old is new


def look_alike(old: Sequence[Style], new: Sequence[Style], saved_in: str | None) -> bool:
    return len(old) == len(new) and not any(map(_style_changes, old, new, repeat(saved_in)))


def blank_changes(old: Style, new: Style) -> list[Change]:
    return [change for change in _style_changes(old, new) if change[0] in BLANK_FIELDS]


def look_changes(
    old: Style, new: Style, was: Stored, now: Stored, epoch: datetime, saved_in: str | None
) -> Iterator[Change]:
    """Number formats are compared by how they show the new value."""
    if was is None or now is None:
        yield from blank_changes(old, new)
        return
    rich = isinstance(was, RichText) or isinstance(now, RichText)
    for field in _RUN_FIELDS if rich else ():
        before, after = _by_run(was, old, field), _by_run(now, new, field)
        if before != after:
            yield field, before, after
    for change in _style_changes(old, new, saved_in):
        if change[0] == "number_format":
            yield from _shown_changes(old, new, now, epoch)
        elif change[0] == "wrap" and "\n" in str(now.value if isinstance(now, tuple) else now):
            continue  # LibreOffice turns wrapping on for text of several lines.
        elif not (rich and change[0] in _RUN_FIELDS):
            yield change


def effective(changes: Mapping[str, Any], base: Style) -> tuple[tuple[str, Any], ...]:
    """Keep what a conditional format really changes: LibreOffice writes a whole font into each."""
    return tuple(
        (field, _key(field, new)) for field, _, new in _style_changes(base, base._replace(**changes))
    )


def _key(field: str, value: Any) -> Any:
    if field == "number_format":
        return tuple("".join(token.text for token in section.tokens) for section in parse_code(value))
    return font_key(value) if field == "font" else round(value, 1) if field == "size" else value


@lru_cache(maxsize=4096)
def _style_changes(old: Style, new: Style, saved_in: str | None = None) -> tuple[Change, ...]:
    changes = ((field, getattr(old, field), getattr(new, field)) for field in STYLE_PROPERTIES)
    return tuple(
        change
        for change in changes
        if not (_is_same(*change) or (change[0] == "number_format" and is_respelled(old, new, saved_in)))
    )


def _is_same(field: str, old: Any, new: Any) -> bool:
    if field == "number_format":
        return parse_code(old) == parse_code(new)
    # LibreOffice swaps an East Asian font that it lacks for one that it has.
    return _key(field, old) == _key(field, new) or (
        field == "font" and not old.isascii() and not new.isascii()
    )


def _by_run(stored: Stored, style: Style, field: str) -> Any:
    parts = stored.parts if isinstance(stored, RichText) else ({},)
    values = list(dict.fromkeys(_key(field, part.get(field, getattr(style, field))) for part in parts))
    return values if len(values) > 1 else values[0]


def _shown_changes(old: Style, new: Style, stored: Stored, epoch: datetime) -> Iterator[Change]:
    # With no result at hand, a number that shows most of a format stands in for it.
    value = -41234.5678 if stored is NOT_CALCULATED else stored.value if isinstance(stored, tuple) else stored
    colors = [shown_color(value, style.number_format) or style.color for style in (old, new)]
    if colors[0] != colors[1] and old.color == new.color:
        yield "color", colors[0], colors[1]
    try:
        before, after = (shown_text(value, style.number_format, epoch).strip() for style in (old, new))
    except Unknown:
        before, after = (_key("number_format", style.number_format) for style in (old, new))
    if before != after:
        yield "number_format", old.number_format, new.number_format
