"""The places that `ignore` can name in a text document, and whether a change lies in one."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from ira_dsl.checkers.documents.model import Document
from ira_dsl.checkers.documents.parts import Block
from ira_dsl.checkers.office.runs import Paragraph
from ira_dsl.checkers.office.tables import Table

Area = Literal["body", "header", "footer", "footnotes", "comments", "text boxes", "page"]

_NUMBER = r"([1-9]\d{0,8})"
_PARAGRAPHS = re.compile(rf"paragraphs? {_NUMBER}(?: ?- ?{_NUMBER})?")
_TABLE = re.compile(rf"table {_NUMBER}(?: row {_NUMBER})?(?: column {_NUMBER})?")
_PICTURE = re.compile(rf"picture {_NUMBER}")
_BY_TEXT = re.compile(r"""(paragraph|section|text) (?:(["'])(.+)\2|([^\s"'].*))""", re.DOTALL)
_AREAS = ("header", "footer", "footnotes", "comments", "text boxes")
_KINDS = ("headings", "tables", "pictures", "contents")
_PLURALS = {"headers": "header", "footers": "footer"}


class Location(NamedTuple):
    """Where a change lies, in the initial document."""

    area: Area
    blocks: Sequence[int] = ()
    """Indices of the blocks that it belongs to."""

    between: tuple[int, int] | None = None
    """For something new, the nearest blocks with text that are still there on either side."""

    cell: tuple[int | None, int | None] = (None, None)
    picture: int | None = None
    paragraph: Paragraph | None = None
    passage: tuple[str, int, int] | None = None
    """A paragraph's text, and the part of it that changed."""

    new: Literal["paragraphs", "tables", "pictures", "contents"] | None = None
    """What came here."""


class Place(NamedTuple):
    kind: str
    text: str = ""
    numbers: tuple[int | None, ...] = ()


def parse_place(text: str) -> Place:
    if (name := _PLURALS.get(text, text)) in _AREAS + _KINDS:
        return Place(name)
    for kind, pattern in (("paragraphs", _PARAGRAPHS), ("table", _TABLE), ("picture", _PICTURE)):
        if match := pattern.fullmatch(text):
            numbers = tuple(int(each) if each else None for each in match.groups())
            if kind == "paragraphs" and int(match[2] or match[1]) < int(match[1]):
                raise ValueError("write the lower number first")
            return Place(kind, numbers=numbers)
    if (match := _BY_TEXT.fullmatch(text)) and not re.fullmatch(r"paragraph [-\d, ]+|text at .*", text):
        return Place(match[1], match[3] or match[4])
    raise ValueError(
        'write a property such as "bold", or "PROPERTY at PLACE", or a place: '
        "paragraph N (from 1), paragraphs N-M, "
        "paragraph 'TEXT', text 'TEXT', section 'HEADING', table N row R column C, picture N, "
        + ", ".join(_KINDS + _AREAS)
    )


def _section(blocks: Sequence[Block], title: str) -> set[int]:
    """A section ends at the next heading of its own or a higher rank. Part of a title finds it too."""
    headings = {
        at: block.text.strip().casefold()
        for at, block in enumerate(blocks)
        if isinstance(block, Paragraph) and block.heading
    }
    title = title.strip().casefold()
    starts = {at for at in headings if title == headings[at]} or {
        at for at in headings if title in headings[at]
    }
    found: set[int] = set()
    rank = 0
    for index, block in enumerate(blocks):
        if isinstance(block, Paragraph):
            if 0 < block.heading <= rank:
                rank = 0
            if not rank and index in starts:
                rank = block.heading
        if rank:
            found.add(index)
    return found


def _blocks_in(place: Place, document: Document) -> set[int]:
    paragraphs = {at: block for at, block in enumerate(document.blocks) if isinstance(block, Paragraph)}
    tables = [at for at, block in enumerate(document.blocks) if isinstance(block, Table)]
    first, last = (*place.numbers, None, None)[:2]
    match place.kind:
        case "paragraphs" if first:
            return set(list(paragraphs)[first - 1 : last or first])
        case "table" if first:
            return set(tables[first - 1 : first])
        case "tables":
            return set(tables)
        case "headings":
            return {at for at, paragraph in paragraphs.items() if paragraph.heading}
        case "contents":
            entries = set(map(id, document.contents))
            return {at for at, paragraph in paragraphs.items() if id(paragraph) in entries}
        case "paragraph":
            return {at for at, paragraph in paragraphs.items() if place.text in paragraph.text}
        case "section":
            return _section(document.blocks, place.text)
    return set()


def _new_things(place: Place, document: Document) -> str | None:
    """A plural takes in new things of its kind, and so does a number past the last one."""
    if not place.numbers:
        return place.kind
    plural = place.kind.removesuffix("s") + "s"
    last = (place.kind == "paragraphs" and place.numbers[1]) or place.numbers[0] or 0
    present = document.outer_tables if plural == "tables" else getattr(document, plural)
    return plural if last > len(present) else None


class Region:
    """A place, found in the initial document."""

    def __init__(self, text: str, document: Document) -> None:
        self._place = parse_place(text)
        self._blocks = _blocks_in(self._place, document)
        self._new = _new_things(self._place, document)
        self._end = len(document.blocks)

    def holds(self, location: Location, *, or_beside: bool) -> bool:
        """`or_beside` also takes in what is new just before or after the place."""
        place = self._place
        if place.kind in _AREAS:
            return location.area == place.kind
        if location.area == "body" and location.new and location.new == self._new:
            is_last = location.between is not None and location.between[1] == self._end
            if is_last or location.new != "paragraphs":
                return True
        if place.kind == "text":
            return location.passage is not None and self._within_text(*location.passage)
        if place.kind in ("picture", "pictures"):
            return location.picture is not None and place.numbers in ((), (location.picture,))
        if place.kind == "paragraph" and location.paragraph and place.text in location.paragraph.text:
            return True
        if location.area != "body":
            return False
        if place.kind == "table" and any(
            wanted not in (None, found)
            for wanted, found in zip(place.numbers[1:], location.cell, strict=True)
        ):
            return False
        if not self._blocks.isdisjoint(location.blocks):
            return True
        return location.between is not None and self._adjoins(*location.between, or_beside)

    def _adjoins(self, above: int, below: int, or_beside: bool) -> bool:
        if or_beside:
            return not self._blocks.isdisjoint(range(above, below + 1))
        if self._place.kind in ("section", "contents"):
            return above in self._blocks
        return self._place.kind == "paragraphs" and {above, below} <= self._blocks

    def _within_text(self, text: str, start: int, end: int) -> bool:
        wanted = self._place.text
        around = max(end - len(wanted), 0)
        return wanted in text[around : start + len(wanted)]
