"""Changes to the paragraphs of a shape or a table cell."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from ira_dsl.checkers.colors import Rgb
from ira_dsl.checkers.display import literal
from ira_dsl.checkers.office.runs import Paragraph
from ira_dsl.checkers.office.text_changes import Change as TextChange
from ira_dsl.checkers.office.text_changes import changes_within, text_changes
from ira_dsl.checkers.slides.comparison.changes import Change
from ira_dsl.checkers.slides.comparison.looks import DRIFT, is_shade_of, same_color
from ira_dsl.checkers.slides.comparison.selectors import Spot

_PROPERTIES = {"inserted": "new_paragraphs", "deleted": "text", "field": "text"}
_SET_BY_LEVEL = {"size", "bullet", "numbered", "indent", "first_line", "space_before", "space_after"}
# In points, and as a share. An indent is fitted to the width of its bullet.
_DRIFTS = {"size": (0.15, 0), "letter_spacing": (0.15, 0), "indent": (DRIFT, 0.2), "first_line": (DRIFT, 0.2)}
_DRIFTS |= dict.fromkeys(("right_indent", "space_before", "space_after", "line_height"), (DRIFT, 0))


def _is_seen(change: TextChange, link_color: Rgb | None) -> bool:
    old, new, name = change.old, change.new, change.property
    if old is None or new is None:
        return True
    if name in ("text", "field"):  # LibreOffice saves some dates as the text that they last showed.
        if old.text != new.text:
            return old.text.rstrip(" ") != new.text.rstrip(" ")
        return all(format.field != "date" for _, format in old.spans)
    if not (old.text.strip() and new.text.strip()) or (name in _SET_BY_LEVEL and old.level != new.level):
        return False
    reset = name == "color" and link_color and is_shade_of(change.now, link_color)
    if reset and any(format.link and change.passage in text for text, format in new.spans):
        return False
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
    link_color = spot.shape.link_color if spot.shape else None
    for change in _raw_changes(old, new):
        if not _is_seen(change, link_color):
            continue
        numbers = numbers or {id(each): at for version in (old, new) for at, each in enumerate(version, 1)}
        number = numbers[id(change.old or change.new)]
        yield Change(
            _PROPERTIES.get(change.property, change.property),
            spot._replace(paragraph=number, inserted=change.old is None and number <= len(old)),
            change.describe(f"{owner} paragraph {number}"),
            _condition(change, f"{field}.paragraphs[{numbers.get(id(change.new), 1) - 1}]"),
        )
