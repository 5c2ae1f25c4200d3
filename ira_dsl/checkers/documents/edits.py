"""An edit found between two versions of a text document, before `ignore` is applied."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ira_dsl.checkers.documents.parts import PAPER, AutomaticSpace
from ira_dsl.checkers.documents.places import Location
from ira_dsl.checkers.office.runs import Paragraph
from ira_dsl.checkers.office.text_changes import Change, changes_within, compared_text
from ira_dsl.checkers.values import equal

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
    return ("case", "text") if change.was.casefold() == change.now.casefold() else ("text",)


def _properties(
    change: Change, old: Paragraph, new: Paragraph, starts: dict[str, set[int]]
) -> tuple[str, ...]:
    """What an edit brings with it is hidden with it: a list's indents, a link's colour, a style's look.

    `starts` says where each property changed.
    """
    name = change.property
    if name == "text":
        return _wording_properties(change)
    if name in _NOT_FORMAT:
        return (name,)
    found = [name, *_BROADER.get(name, ()), "format"]
    if name == "caps":
        found.append("case")
    if name in _SET_BY_LISTS and (old.bullet, old.level, old.number) != (new.bullet, new.level, new.number):
        found += ["bullet", "level", "number"]
    if name in _SET_BY_LINKS and change.start in starts["link"]:
        found.append("link")
    if name == "size" and change.now < change.was:
        # docx has no raised or lowered text of a chosen size, so LibreOffice saves the smaller size itself.
        found += [each for each in ("subscript", "superscript") if change.start in starts[each]]
    if not equal(old.style, new.style):
        found += ["style", "heading"] if old.heading != new.heading else ["style"]
    return tuple(found)


def _is_seen(change: Change, text: str) -> bool:
    """A style is one way among others to give a paragraph its look, so its name is no content."""
    if change.property == "text":
        # Autocorrect drops spaces at the end of a paragraph.
        return bool((change.was + change.now).strip(" ")) or bool(text[change.start :].strip(" "))
    if change.property == "tabs" and change.new and change.new.bullet and "\t" not in change.new.text:
        return False  # The stop after a list's marker is stored now with the list, now with the paragraph.
    if change.property == "fill":
        return bool((change.was or PAPER) != (change.now or PAPER))
    return change.property != "style" and not (isinstance(change.was, AutomaticSpace) and not change.now)


def _shared_start(one: str, other: str) -> int:
    size = min(len(one), len(other))
    return next((at for at in range(size) if one[at] != other[at]), size)


def _extent(change: Change) -> tuple[int, int]:
    """Narrow a passage to the characters that differ, without white space at its ends."""
    passage, start = change.passage, change.start
    if change.property == "text":
        head = _shared_start(change.was, change.now)
        tail = _shared_start(change.was[head:][::-1], change.now[head:][::-1])
        passage, start = passage[head : len(passage) - tail], start + head
    if passage.strip():
        passage, start = passage.strip(), start + len(passage) - len(passage.lstrip())
    return start, start + len(passage)


def paragraph_edits(old: Paragraph, new: Paragraph, location: Location) -> Iterator[Edit]:
    text = compared_text(old)
    changes = [change for change in changes_within(old, new) if _is_seen(change, text)]
    starts: dict[str, set[int]] = defaultdict(set)
    for change in changes:
        starts[change.property].add(change.start)
    for change in changes:
        passage = (text, *_extent(change)) if change.passage or change.property == "text" else None
        yield Edit(
            _properties(change, old, new, starts),
            location._replace(paragraph=old, passage=passage),
            partial(change.describe, old.place),
            change,
        )
