"""Decks and their slides. A slide is read when a rule first looks at it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Annotated, Literal, NamedTuple, Protocol, TypeVar

from ira_dsl.checkers.colors import WHITE, Color
from ira_dsl.checkers.declare import Doc, member, record
from ira_dsl.checkers.display import show
from ira_dsl.checkers.images import Image
from ira_dsl.checkers.office.attachments import Attachment
from ira_dsl.checkers.office.runs import Paragraph, Run, runs_of, text_of
from ira_dsl.checkers.office.tables import Table
from ira_dsl.checkers.slides.effects import Animation, Transition
from ira_dsl.checkers.slides.limits import Effort
from ira_dsl.checkers.slides.paint import Fill
from ira_dsl.checkers.slides.roles import body_among, plain_words, title_among
from ira_dsl.checkers.slides.shapes import FOOTERS, PLACEHOLDER_KINDS, Shape, flattened
from ira_dsl.checkers.state import Content
from ira_dsl.checkers.values import Length, is_number
from ira_dsl.outcomes import Absent, Unknown

Item = TypeVar("Item")

PAPER = Fill("solid", (WHITE,))

_THIRD = 'slide("~/talk.pptx", 3)'


class Playback(NamedTuple):
    """How a slide behaves in the show."""

    hidden: bool
    transition: Transition | None
    advance_after: float | None
    sound: Attachment | None
    animations: list[Animation]


class SlideSource(Protocol):
    """One slide in a file. `Slide` asks each question at most once."""

    def name(self) -> str: ...
    def shapes(self) -> list[Shape]: ...
    def master_shapes(self) -> list[Shape]: ...
    def master_placeholders(self) -> list[Shape]: ...
    def background(self) -> Fill | None: ...
    def notes(self) -> str: ...
    def comments(self) -> list[str]: ...
    def playback(self) -> Playback: ...


class StoredDeck(NamedTuple):
    width: float
    height: float
    slides: Sequence[SlideSource]
    effort: Effort


def named(shapes: list[Shape], owner: str) -> list[Shape]:
    """List groups' members too, and give everything the name that messages call it by."""
    shapes = flattened(shapes)
    for number, shape in enumerate(shapes, 1):
        shape.place = f"{owner} title" if shape.kind == "title" else f"{owner} shape {number} ({shape.kind})"
        for paragraph in shape.written:
            paragraph.place = shape.place
        if shape.grid:
            shape.grid.table.locate(shape.place)
    return shapes


@record("slide", 'slide("~/talk.pptx", 2)')
class Slide:
    """`==` means the same to a viewer, notes included, wherever it stands in its deck."""

    number: Annotated[int, Doc("From 1, counting hidden slides.", "slide.number == 2")]

    def __init__(self, source: SlideSource, number: int, deck: "Deck") -> None:
        self._source, self.number, self._deck = source, number, deck
        self._timed = deck.effort.timed

    def __str__(self) -> str:
        return f"slide {self.number}"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Slide) or (self._words and other._words and self._words != other._words):
            return False
        from ira_dsl.checkers.slides.comparison.slides import same_slide

        return self is other or same_slide(self, other)

    @cached_property
    def _words(self) -> frozenset[str] | None:
        """Tells most slides apart at once. What a field shows can differ between equal ones."""
        written = [each for shape in self.shapes if shape.kind not in FOOTERS for each in shape.written]
        spans = (span for paragraph in written for span in paragraph.spans)
        return None if any(format.field for _, format in spans) else frozenset(text_of(written).split())

    def __hash__(self) -> int:
        return 0  # Equality is tolerant.

    @cached_property
    def playback(self) -> Playback:
        return self._source.playback()

    @cached_property
    def paint(self) -> Fill:
        fill = self._timed(self._source.background)
        return PAPER if fill is None or fill.kind == "none" else fill

    @cached_property
    @member('[s.kind for s in slide.shapes] == ["title", "body"]')
    def shapes(self) -> list[Shape]:
        """Back to front, each group followed by its members. Empty placeholders count."""
        return named(self._timed(self._source.shapes), str(self))

    @cached_property
    @member("len(slide.master_shapes) == 0")
    def master_shapes(self) -> list[Shape]:
        """What its master and layout draw behind it, such as a logo; no placeholders."""
        return self._timed(self._source.master_shapes)

    @cached_property
    @member('slide.master_placeholders[0].kind == "title"')
    def master_placeholders(self) -> list[Shape]:
        """Its master's, with sample text in the format that new slides get; not compared."""
        shapes = self._timed(self._source.master_placeholders)
        return named([shape for shape in shapes if shape.kind in PLACEHOLDER_KINDS], "master")

    @cached_property
    @member('slide.textboxes[0].text == "Results"')
    def textboxes(self) -> list[Shape]:
        """Shapes with text, top to bottom: the title too, but no table or footer."""
        found = [shape for shape in self.shapes if shape.written and shape.kind not in FOOTERS]
        return sorted(found, key=lambda shape: (round(shape.top), shape.left) if shape.box else (0, 0))

    @cached_property
    def heading(self) -> Shape:
        """The title, going by this version of the deck alone."""
        return title_among(self.shapes, self.textboxes) or Shape("title", place=f"{self} title")

    @cached_property
    @member('slide.title.text == "Results"')
    def title(self) -> Shape:
        """The placeholder, else the text that was largest at first, else an empty shape."""
        if any(shape.kind == "title" for shape in self.shapes):
            return self.heading
        # The task may be to make this very text smaller, or another one larger.
        earlier = self._deck.initial_slides.get(self.number)
        if earlier is None or earlier.heading.kind == "title":
            return self.heading
        from ira_dsl.checkers.slides.comparison.matching import successor

        return successor(earlier.heading, earlier, self) or Shape("title", place=f"{self} title")

    @cached_property
    @member('slide.body.text.startswith("Sales")')
    def body(self) -> Shape:
        """The body or subtitle with text, else the longest text but the title, else an empty shape."""
        return body_among(self.shapes, self.textboxes, self.title) or Shape("body", place=f"{self} body")

    @member('slide.shape("sales") == slide.shape(2)')
    def shape(self, which: int | str) -> Shape:
        """By its number from 1, or by words that only it has."""
        if not isinstance(which, str):
            return _numbered(self.shapes, which, self, "shape")
        words = plain_words(which)
        found = [shape for text, shape in self._wordings if text == words]
        found = found or [shape for text, shape in self._wordings if words in text]
        if len(found) != 1:
            raise Absent(f"{self} has {len(found) or 'no'} shapes with the words {show(which)}")
        return found[0]

    @cached_property
    def _wordings(self) -> list[tuple[str, Shape]]:
        return [(plain_words(shape.text), shape) for shape in self.shapes if shape.text]

    @cached_property
    @member('"Sales" in slide.text')
    def text(self) -> str:
        """Of all shapes, groups and tables too; not notes or footers."""
        return "\n".join(shape.text for shape in self.shapes if shape.text and shape.kind not in FOOTERS)

    @cached_property
    @member("any(p.level == 1 for p in slide.paragraphs)")
    def paragraphs(self) -> list[Paragraph]:
        """Those of `text`."""
        return [each for shape in self.shapes if shape.kind not in FOOTERS for each in shape.paragraphs]

    @cached_property
    @member('all(r.font == "Calibri" for r in slide.runs)')
    def runs(self) -> list[Run]:
        """Those of `text`."""
        return runs_of(self.paragraphs)

    @property
    @member(f"len({_THIRD}.pictures) == 1")
    def pictures(self) -> list[Shape]:
        """Its shapes of that kind."""
        return [shape for shape in self.shapes if shape.kind == "picture"]

    @property
    @member(f'{_THIRD}.tables[0].texts[0] == ["Region", "Sales"]')
    def tables(self) -> list[Table]:
        """Their cells. Place and size are the shape's."""
        return [table for shape in self.shapes if shape.grid and (table := shape.table)]

    @cached_property
    @member("len(slide.media) == 0")
    def media(self) -> list[Shape]:
        """Its audio and video shapes, then its transition's sound."""
        found = [shape for shape in self.shapes if shape.kind in ("audio", "video")]
        sound = self.playback.sound
        return found + ([Shape("audio", attachment=sound, place=f"{self} sound")] if sound else [])

    @cached_property
    @member('slide.notes == "Thank the team."')
    def notes(self) -> str:
        """The speaker's notes, without white space around them."""
        return self._timed(self._source.notes).strip()

    @cached_property
    @member("len(slide.comments) == 0")
    def comments(self) -> list[str]:
        """The text of reviewers' comments."""
        return [text.strip() for text in self._source.comments()]

    @property
    @member('slide.background == "white"')
    def background(self) -> Color | None:
        """Its own or its master's, where that is one plain colour."""
        return self.paint.color

    @property
    @member("slide.background_image == None")
    def background_image(self) -> Image | None:
        """Where the background is a picture."""
        return self.paint.image

    @cached_property
    @member('slide.name == ""')
    def name(self) -> str:
        """What it was renamed to; not compared."""
        return self._source.name()

    @property
    @member("not slide.hidden")
    def hidden(self) -> bool:
        """Does the show skip it?"""
        return self.playback.hidden

    @property
    @member('slide.transition == "fade"')
    def transition(self) -> Transition | None:
        """By its name in Impress."""
        return self.playback.transition

    @property
    @member("slide.advance_after == None")
    def advance_after(self) -> float | None:
        """Seconds until the show moves on by itself."""
        return self.playback.advance_after

    @property
    @member("len(slide.animations) == 0")
    def animations(self) -> list[Animation]:
        """The kind of each effect, in order."""
        return self.playback.animations

    @member('not image("~/photo.png").looks_like(slide.render())')
    def render(self) -> Image:
        """A small picture of it, to compare with an export by `looks_like`. Slow."""
        from ira_dsl.checkers.slides.rendering import render

        return render(self._deck.content, self.number)


@record("deck", 'deck("~/talk.pptx")')
class Deck:
    """A presentation. `==` means slides of the same size that are all `==`."""

    slides: Annotated[list[Slide], Doc("In order, hidden ones too.", "len(deck.slides) == 3")]
    width: Annotated[Length, Doc("Of its slides.", "deck.width == cm(25.4)")]
    height: Annotated[Length, Doc("Of its slides.", "deck.height == cm(19.05)")]

    def __init__(self, stored: StoredDeck, content: Content) -> None:
        self.content, self.path, self.effort = content, content.path, stored.effort
        self.read_initial: Callable[[], Deck] | None = None
        self.width, self.height = Length(stored.width), Length(stored.height)
        self.slides = [Slide(source, number, self) for number, source in enumerate(stored.slides, 1)]

    def __str__(self) -> str:
        return self.path

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Deck) and self.same_size(other) and self.slides == other.slides

    def __hash__(self) -> int:
        return len(self.slides)

    def same_size(self, other: "Deck") -> bool:
        return self.width.same_as(other.width) and self.height.same_as(other.height)

    @property
    @member('deck.orientation == "landscape"')
    def orientation(self) -> Literal["landscape", "portrait"]:
        """Of its slides."""
        return "portrait" if self.height > self.width else "landscape"

    @cached_property
    def initial_slides(self) -> dict[int, Slide]:
        """By number, what each slide was in the initial state, as far as that is known."""
        from ira_dsl.checkers.slides.comparison.matching import match_slides

        try:
            old = self.read_initial().slides if self.read_initial else []
            matches = match_slides(old, self.slides) if old else {}
        except (Absent, Unknown):
            return {}
        return {other + 1: old[index] for index, other in matches.items()}

    @cached_property
    def _by_title(self) -> dict[str, list[Slide]]:
        found: dict[str, list[Slide]] = {}
        for slide in self.slides:
            found.setdefault(plain_words(slide.title.text), []).append(slide)
        return found

    def slide(self, which: float | str) -> Slide:
        if not isinstance(which, str):
            return _numbered(self.slides, which, self, "slide")
        found = self._by_title.get(plain_words(which), [])
        if len(found) != 1:
            titles = show([slide.title.text for slide in self.slides])
            raise Absent(f"{self.path} has {len(found) or 'no'} slides titled {show(which)}: {titles}")
        return found[0]


def _numbered(items: list[Item], number: object, owner: object, name: str) -> Item:
    if not is_number(number) or number % 1 or not 1 <= number <= len(items):
        raise Absent(f"{owner} has no {name} {show(number)}; it has {len(items)}, from 1")
    return items[int(number) - 1]
