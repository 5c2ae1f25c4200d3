"""The `ignore` entries for decks, and which changes they hide."""

import re
from collections.abc import Sequence
from typing import NamedTuple, get_args

from ira_dsl.checkers.formats import Selector
from ira_dsl.checkers.office.text_changes import PARAGRAPH_PROPERTIES, RUN_PROPERTIES
from ira_dsl.checkers.slides.model import Slide
from ira_dsl.checkers.slides.roles import plain_words
from ira_dsl.checkers.slides.shapes import FOOTERS, TEXT_KINDS, Kind, Shape

_QUOTED = r"""(?:"[^"]+"|'.+?')"""
_NUMBERS = r"[1-9]\d{0,5}(?:-\d{1,6})?(?:, ?[1-9]\d{0,5}(?:-\d{1,6})?)*"
_KINDS = "|".join(("master", "notes", "textboxes", "media", *get_args(Kind)))
_PLACE = re.compile(
    rf"(?: slides? (?:(?P<slides>{_NUMBERS})|(?P<title>{_QUOTED})))?"
    rf"(?: (?P<kind>{_KINDS})s?| shapes? (?:(?P<shapes>{_NUMBERS})|(?P<words>{_QUOTED})))?"
    rf"(?: paragraphs? (?P<paragraphs>{_NUMBERS})"
    rf"|(?: rows? (?P<rows>{_NUMBERS}))?(?: columns? (?P<columns>{_NUMBERS}))?)",
    re.ASCII,
)
_HOW_TO_WRITE = (
    'write a property, or a place such as "slide 2", "slides 2-4,7", "slide 2 title", "slide 2 shape 3", '
    '"slide 2 picture", "slide 2 body paragraph 1" or "slide 2 table row 1", or "PROPERTY at PLACE"'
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
    "image": {"filters", "opacity"},
    "fill": {"opacity"},
    "outline": {"outline_width"},
    "transition": {"advance_after"},
}


class Numbers(NamedTuple):
    """Such as `2-4,7`. With no spans, it restricts nothing."""

    spans: tuple[range, ...] = ()

    @classmethod
    def parse(cls, text: str | None) -> "Numbers":
        ends = [part.split("-") for part in text.split(",")] if text else []
        spans = tuple(range(int(each[0]), int(each[-1]) + 1) for each in ends)
        if not all(spans):
            raise ValueError(_HOW_TO_WRITE)
        return cls(spans)

    def admit(self, *numbers: int) -> bool:
        return not self.spans or any(number in span for span in self.spans for number in numbers)


class Place(NamedTuple):
    slides: Numbers = Numbers()
    shapes: Numbers = Numbers()
    paragraphs: Numbers = Numbers()
    rows: Numbers = Numbers()
    columns: Numbers = Numbers()
    title: str | None = None
    words: str | None = None
    kind: str | None = None


class Spot(NamedTuple):
    """Where a change is. Things go by what they were in the old version, unless they are new."""

    slide: Slide | None = None
    shape: Shape | None = None
    numbers: tuple[int, ...] = ()
    """The shape's number on its slide, and those of the groups around it. A new shape has none."""
    paragraph: int = 0
    row: int = 0
    column: int = 0
    beside: tuple[int, int] = (0, 0)
    """The row and column of the cell that shares a border."""
    on_master: bool = False
    inserted: bool = False
    """Is it a new slide or paragraph whose number an old one had?"""

    def __str__(self) -> str:
        words = [str(self.slide)] if self.slide else []
        if self.shape:
            by_kind = self.shape.kind == "title" or not self.numbers
            words.append(self.shape.kind if by_kind else f"shape {self.numbers[0]}")
        within = {"paragraph": self.paragraph, "row": self.row, "column": self.column}
        return " ".join([*words, *(f"{name} {number}" for name, number in within.items() if number)])


def parse_place(text: str) -> Place:
    match = _PLACE.fullmatch(f" {text}")
    if match is None:
        raise ValueError(_HOW_TO_WRITE)
    slides, shapes, paragraphs, rows, columns = map(Numbers.parse, match.group(*Place._fields[:5]))
    title, words = (quoted and plain_words(quoted[1:-1]) for quoted in match.group("title", "words"))
    return Place(slides, shapes, paragraphs, rows, columns, title, words, match["kind"])


def _is_of_kind(kind: str, spot: Spot) -> bool:
    """A kind covers what the slide's field of that name gives, too."""
    slide, shape = spot.slide, spot.shape
    if shape is None or slide is None:
        return False
    if kind in ("title", "body") and shape.kind != kind:
        holder: Shape = slide.heading if kind == "title" else slide.body
        return holder is shape or (holder.box is None and not spot.numbers and bool(shape.written))
    if kind == "textboxes":
        return bool(shape.written or shape.kind in TEXT_KINDS) and shape.kind not in FOOTERS
    if kind == "media":
        return shape.kind in ("audio", "video")
    return shape.kind == kind or (kind == "group" and len(spot.numbers) > 1)


def _covers(place: Place, property: str | None, spot: Spot) -> bool:
    slide, shape = spot.slide, spot.shape
    if not place.slides.admit(slide.number if slide else 0):
        return False
    if place.title is not None and not (slide and plain_words(slide.heading.text) == place.title):
        return False
    if place.kind == "notes":
        return property == "notes"
    if place.kind == "master":
        return spot.on_master
    return (
        (place.kind is None or _is_of_kind(place.kind, spot))
        and place.shapes.admit(*spot.numbers)
        and (place.words is None or bool(shape and place.words in plain_words(shape.text)))
        and place.paragraphs.admit(spot.paragraph)
        and place.rows.admit(spot.row, spot.beside[0])
        and place.columns.admit(spot.column, spot.beside[1])
    )


def _names_only_the_old(place: Place, spot: Spot) -> bool:
    """Ignoring slide or paragraph 2 allows changes to it, but not a new one before it."""
    return spot.inserted and bool(place.paragraphs.spans if spot.paragraph else place.slides.spans)


class Ignored:
    def __init__(self, selectors: Sequence[Selector] = ()) -> None:
        self._entries: list[tuple[set[str], Place]] = []
        for name, text in selectors:
            place = parse_place(text) if text else Place()
            properties = {name, *_ENTAILED.get(name, ())} if name and place.kind != "notes" else set()
            self._entries.append((properties, place))

    def hides(self, property: str | None, spot: Spot) -> bool:
        names = {property, "master"} if spot.on_master else {property}
        # Of a picture or a table, people call the width and height its size.
        if property in ("width", "height") and spot.shape and spot.shape.kind not in TEXT_KINDS:
            names.add("size")
        return any(
            (names & properties if properties else not _names_only_the_old(place, spot))
            and _covers(place, property, spot)
            for properties, place in self._entries
        )
