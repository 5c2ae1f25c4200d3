"""An edit found between two versions of a text document, before `ignore` is applied."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ira_dsl.checkers.documents.places import Location
from ira_dsl.checkers.office.runs import Paragraph
from ira_dsl.checkers.office.text_changes import Change, changes_within, compared_text

_BROADER = {
    "line_height": ("line_spacing",),
    "first_line": ("indent",),
    "right_indent": ("indent",),
    "numbered": ("bullet",),
    "level": ("bullet",),
    "heading": ("style",),
}
_SET_BY_LISTS = frozenset({"indent", "first_line", "tabs"})
_SET_BY_LINKS = frozenset({"color", "underline"})
_NOT_FORMAT = frozenset({"hidden", "field"})


class Edit(NamedTuple):
    properties: tuple[str, ...]
    """Those that hide it when ignored, the narrowest first."""

    location: Location
    describe: Callable[[], str]
    """Deferred: a whole book may change in an ignored way."""

    result: object = None
    """The `Change`, or the new paragraph, table or picture, from which a condition can be written."""


def said(message: str) -> Callable[[], str]:
    return lambda: message


def _wording_properties(change: Change) -> tuple[str, ...]:
    if not change.was or not change.now:
        return "inserted" if change.now else "deleted", "text"
    return ("case", "text") if change.was.lower() == change.now.lower() else ("text",)


def _properties(change: Change, old: Paragraph, new: Paragraph, linked: set[int]) -> tuple[str, ...]:
    """What an edit brings with it is hidden with it: a list's indents, a link's colour, a style's look."""
    name = change.property
    if name == "text":
        return _wording_properties(change)
    if name in _NOT_FORMAT:
        return (name,)
    found = [name, *_BROADER.get(name, ()), "format"]
    if name == "caps":
        found.append("case")
    if name in _SET_BY_LISTS and (old.bullet, old.level) != (new.bullet, new.level):
        found += ["bullet", "level"]
    if name in _SET_BY_LINKS and change.start in linked:
        found.append("link")
    if old.style != new.style:
        found += ["style", "heading"] if old.heading != new.heading else ["style"]
    return tuple(found)


def paragraph_edits(old: Paragraph, new: Paragraph, location: Location) -> Iterator[Edit]:
    """A style's name is not compared: it is one way among others to give a paragraph its look."""
    if old.spans == new.spans and old.format == new.format:
        return
    changes = [change for change in changes_within(old, new) if change.property != "style"]
    linked = {change.start for change in changes if change.property == "link"}
    text = compared_text(old)
    for change in changes:
        in_part = change.passage or change.property == "text"
        passage = (text, change.start, change.start + len(change.passage)) if in_part else None
        yield Edit(
            _properties(change, old, new, linked),
            location._replace(paragraph=old, passage=passage),
            partial(change.describe, old.place),
            change,
        )
