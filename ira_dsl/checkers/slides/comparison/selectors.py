"""The `ignore` entries for decks, and which changes they hide."""

import re
from collections.abc import Sequence
from typing import NamedTuple, get_args

from ira_dsl.checkers.formats import Selector
from ira_dsl.checkers.office.text_changes import PARAGRAPH_PROPERTIES, RUN_PROPERTIES
from ira_dsl.checkers.slides.model import Slide, plain_words
from ira_dsl.checkers.slides.shapes import TEXT_KINDS, Kind, Shape

_QUOTED = r"""(?:"[^"]+"|'[^']+')"""
_PLACE = re.compile(
    rf"(?:slides? (?:(?P<first>[1-9]\d{{0,5}})(?:-(?P<last>\d{{1,6}}))?|(?P<title>{_QUOTED}))(?: |$))?"
    rf"(?:(?:(?P<kind>notes|{'|'.join(get_args(Kind))})|shape (?:(?P<shape>[1-9]\d{{0,5}})|(?P<words>{_QUOTED})))"
    r"(?: paragraph (?P<paragraph>[1-9]\d{0,5}))?)?",
    re.ASCII,
)

# What else changes when a user sets the property.
_ENTAILED = {
    "format": {*RUN_PROPERTIES, *PARAGRAPH_PROPERTIES},
    "text": {"new_paragraphs"},
    "bullet": {"numbered", "indent", "first_line"},
    "numbered": {"bullet", "indent", "first_line"},
    "indent": {"first_line", "right_indent"},
    "line_spacing": {"line_height"},
    "link": {"color", "underline"},
    "transition": {"advance_after"},
}


class Place(NamedTuple):
    slides: range | None = None
    title: str | None = None
    kind: str | None = None
    shape: int | None = None
    words: str | None = None
    paragraph: int | None = None


class Spot(NamedTuple):
    """Where a change is. Things go by what they were in the old version, unless they are new."""

    slide: Slide | None = None
    shape: Shape | None = None
    numbers: tuple[int, ...] = ()
    """The shape's number on its slide, and those of the groups around it. A new shape has none."""
    paragraph: int | None = None

    def __str__(self) -> str:
        words = [str(self.slide)] if self.slide else []
        if self.shape:
            by_kind = self.shape.kind == "title" or not self.numbers
            words.append(self.shape.kind if by_kind else f"shape {self.numbers[0]}")
        return " ".join([*words, *([f"paragraph {self.paragraph}"] if self.paragraph else [])])


def parse_place(text: str) -> Place:
    match = _PLACE.fullmatch(text)
    if not text or match is None or int(match["last"] or 10**6) < int(match["first"] or 0):
        raise ValueError(
            'write a property, or a place such as "slide 2", "slides 2-4", "slide 2 title", "slide 2 shape 3", '
            '"slide 2 picture" or "slide 2 body paragraph 1", or "PROPERTY at PLACE"'
        )
    first, title, words = match["first"], match["title"], match["words"]
    return Place(
        range(int(first), int(match["last"] or first) + 1) if first else None,
        title and plain_words(title[1:-1]),
        match["kind"],
        int(match["shape"]) if match["shape"] else None,
        words and plain_words(words[1:-1]),
        int(match["paragraph"]) if match["paragraph"] else None,
    )


def _covers(place: Place, property: str | None, spot: Spot) -> bool:
    slide, shape = spot.slide, spot.shape
    if place.slides is not None and not (slide and slide.number in place.slides):
        return False
    if place.title is not None and not (slide and plain_words(slide.title.text) == place.title):
        return False
    if place.kind == "notes":
        return property == "notes"
    return (
        (place.kind is None or bool(shape and (shape.kind == place.kind or _grouped(place, spot))))
        and (place.shape is None or place.shape in spot.numbers)
        and (place.words is None or bool(shape and place.words in plain_words(shape.text)))
        and place.paragraph in (None, spot.paragraph)
    )


def _grouped(place: Place, spot: Spot) -> bool:
    return place.kind == "group" and len(spot.numbers) > 1


class Ignored:
    def __init__(self, selectors: Sequence[Selector] = ()) -> None:
        self._entries: list[tuple[set[str] | None, Place]] = []
        for name, text in selectors:
            place = parse_place(text) if text else Place()
            whole = name is None or (name, place.kind) == ("text", "notes")
            self._entries.append((None if whole else {name or "", *_ENTAILED.get(name or "", ())}, place))

    def hides(self, property: str | None, spot: Spot) -> bool:
        names = {property}
        # Of a picture or a table, people call the width and height its size.
        if property in ("width", "height") and spot.shape and spot.shape.kind not in TEXT_KINDS:
            names.add("size")
        return any(
            (properties is None or names & properties) and _covers(place, property, spot)
            for properties, place in self._entries
        )
