"""What stands on a slide, as both readers describe it."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Literal, NamedTuple

from ira_dsl.checkers.colors import Color, Rgb
from ira_dsl.checkers.declare import Doc, member, record
from ira_dsl.checkers.images import Image
from ira_dsl.checkers.office.attachments import Attachment
from ira_dsl.checkers.office.runs import Paragraph, Run, runs_of, text_of
from ira_dsl.checkers.office.tables import Table
from ira_dsl.checkers.slides.effects import Animation
from ira_dsl.checkers.slides.geometry import Box
from ira_dsl.checkers.slides.grid import Grid
from ira_dsl.checkers.slides.paint import NO_FILL, NO_OUTLINE, Fill, Filter, Outline
from ira_dsl.checkers.values import Length, Untyped
from ira_dsl.outcomes import Absent, Unknown

Kind = Literal[
    "title",
    "subtitle",
    "body",
    "textbox",
    "figure",
    "line",
    "picture",
    "table",
    "chart",
    "group",
    "audio",
    "video",
    "object",
    "footer",
    "date",
    "number",
]
VerticalAlignment = Literal["top", "center", "bottom"]

FOOTERS = frozenset({"footer", "date", "number"})
PLACEHOLDER_KINDS = FOOTERS | {"title", "subtitle", "body"}
TEXT_KINDS = PLACEHOLDER_KINDS | {"textbox"}

_AUDIO_SUFFIXES = (".mp3", ".wav", ".m4a", ".wma", ".ogg", ".oga", ".opus", ".flac", ".aac", ".aiff", ".mid")
_PICTURE = 'slide("~/talk.pptx", 3).pictures[0]'


class Chart(NamedTuple):
    type: str
    title: str
    labels: list[str]
    values: list[float]

    @classmethod
    def of(cls, type: str, title: str, labels: Iterable[str], values: Iterable[str]) -> "Chart":
        """`labels` name series and categories. A re-save may copy one into the title, or respell a date."""
        words = sorted({label for label in labels if any(map(str.isalpha, label))})
        numbers = (Untyped(text).as_number() for text in values)
        return cls(
            type, "" if title in words else title, words, [each for each in numbers if each is not None]
        )


def media_kind(name: str) -> Kind:
    """LibreOffice marks sounds as videos too, so only the file's name tells them apart."""
    return "audio" if name.lower().endswith(_AUDIO_SUFFIXES) else "video"


def drawn_kind(form: str, paragraphs: list[Paragraph], fill: Fill, outline: Outline) -> Kind:
    """Go by what shows: a re-save makes rectangles of text boxes, and filled shapes of cut-out pictures."""
    written = any(paragraph.text.strip() for paragraph in paragraphs)
    if fill.picture and not written:
        return "picture"
    bare = fill.kind == "none" and outline.color is None
    return "textbox" if form == "rect" and (written or bare) else "figure"


def without_blank_end(paragraphs: list[Paragraph]) -> list[Paragraph]:
    while paragraphs and not paragraphs[-1].text.strip():
        paragraphs.pop()
    return paragraphs


@record("shape", 'slide("~/talk.pptx", 2).shapes[1]')
@dataclass(eq=False)
class Shape:
    """Anything on a slide. `==` means that it looks the same, in the same place."""

    kind: Annotated[Kind, Doc("The first three and the last three are placeholders.", 'shape.kind == "body"')]
    box: Box | None = None
    written: list[Paragraph] = field(default_factory=list)
    paint: Fill = NO_FILL
    border: Outline = NO_OUTLINE
    form: Annotated[str, Doc('A figure\'s, such as "ellipse" or "star5".', 'shape.form == "rect"')] = "rect"
    vertical_alignment: Annotated[
        VerticalAlignment, Doc("Of its text.", 'shape.vertical_alignment == "top"')
    ] = "top"
    alt_text: Annotated[str, Doc("Its description.", 'shape.alt_text == ""')] = ""
    members: Annotated[Sequence["Shape"], Doc("A group's shapes.", "len(shape.members) == 0")] = ()
    shadow: Annotated[Color | None, Doc("The colour of its shadow.", "shape.shadow == None")] = None
    animations: Annotated[
        Sequence[Animation], Doc("On it, its text or its group.", "len(shape.animations) == 0")
    ] = ()
    fits_height: bool = False
    """The application sets its height by its text, and likewise its width."""
    fits_width: bool = False
    shrunk: bool = False
    """Its text is scaled down to fit, and LibreOffice saves the indents as scaled."""
    link_color: Rgb | None = None
    """The theme's, which LibreOffice gives to links when it opens the file."""
    grid: Grid | None = None
    chart: Chart | None = None
    attachment: Attachment | None = None
    unseen: str | None = None
    """Why its text's formatting cannot be told."""
    place: str = "a shape"

    def __str__(self) -> str:
        return self.place

    def __eq__(self, other: object) -> bool:
        from ira_dsl.checkers.slides.comparison.shapes import same_shape

        return isinstance(other, Shape) and same_shape(self, other)

    def __hash__(self) -> int:
        return 0  # Equality is tolerant.

    @property
    def shows_nothing(self) -> bool:
        """Is it an empty placeholder or text box, which a viewer never sees?"""
        if self.kind == "group":
            return all(each.shows_nothing for each in self.members)
        bare = self.paint.kind == "none" and self.border.color is None
        return (
            bare
            and not self.written
            and (self.kind in TEXT_KINDS or self.kind in ("figure", "line", "picture"))
        )

    @property
    def file(self) -> Attachment | None:
        return self.attachment or self.paint.picture

    @property
    def _frame(self) -> Box:
        if self.box is None:
            raise Absent(f"{self.place} is not there")
        return self.box

    def _require_seen(self) -> None:
        if self.unseen:
            raise Unknown(f"{self.place} {self.unseen}")

    @cached_property
    @member('shape.text.startswith("Sales")')
    def text(self) -> str:
        """A line for each paragraph, without white space around it all."""
        return text_of(self.grid.table.paragraphs if self.grid else self.written).strip()

    @property
    @member("[p.level for p in shape.paragraphs] == [0, 1, 0]")
    def paragraphs(self) -> list[Paragraph]:
        """Without empty ones at the end."""
        self._require_seen()
        return self.grid.table.paragraphs if self.grid else self.written

    @property
    @member('all(r.font == "Calibri" for r in shape.runs)')
    def runs(self) -> list[Run]:
        """Of all its paragraphs."""
        return runs_of(self.paragraphs)

    @property
    @member("shape.left < cm(2)")
    def left(self) -> Length:
        """From the slide's left edge, as if not rotated."""
        return Length(self._frame.left)

    @property
    @member("shape.top > cm(4)")
    def top(self) -> Length:
        """From the slide's top edge."""
        return Length(self._frame.top)

    @property
    @member("shape.right > shape.left")
    def right(self) -> Length:
        """`left + width`."""
        return Length(self._frame.right)

    @property
    @member("shape.bottom > shape.top")
    def bottom(self) -> Length:
        """`top + height`."""
        return Length(self._frame.bottom)

    @property
    @member(f"{_PICTURE}.width == cm(6)")
    def width(self) -> Length:
        """On the slide."""
        return Length(self._frame.width)

    @property
    @member(f"{_PICTURE}.height == cm(4)")
    def height(self) -> Length:
        """On the slide."""
        return Length(self._frame.height)

    @property
    @member("shape.rotation == 0")
    def rotation(self) -> float:
        """In degrees clockwise, 0 to 360."""
        return round(self._frame.rotation, 1) % 360

    @property
    @member("shape.fill == None")
    def fill(self) -> Color | None:
        """Where it is one plain colour."""
        return self.paint.color

    @property
    @member("shape.outline == None")
    def outline(self) -> Color | None:
        """The colour of its line."""
        return self.border.color

    @property
    @member("shape.outline_width == 0")
    def outline_width(self) -> Length:
        """0 for none or a hairline."""
        return Length(self.border.width if self.border.color else 0)

    @property
    @member(f"{_PICTURE}.opacity == 1")
    def opacity(self) -> float:
        """Of its fill or picture, 0 to 1."""
        return round(self.paint.opacity, 2)

    @property
    @member(f"len({_PICTURE}.filters) == 0")
    def filters(self) -> list[Filter]:
        """How its picture is altered as it is shown."""
        return self.paint.tone.filters()

    @property
    @member(f'{_PICTURE}.image.looks_like(before(image("~/photo.png")))')
    def image(self) -> Image | None:
        """The picture that it shows, before cropping and filters."""
        return self.paint.image

    @property
    @member("shape.table == None")
    def table(self) -> Table | None:
        """A table's cells."""
        self._require_seen()
        return self.grid.table if self.grid else None

    @property
    @member(f'{_PICTURE}.sha256 == before(file("~/photo.png").sha256)')
    def sha256(self) -> str | None:
        """Of the picture, audio or video file that it holds; none if only linked."""
        held = self.file
        return hashlib.sha256(held.content.data).hexdigest() if held and held.embedded else None

    @property
    @member("shape.linked == None")
    def linked(self) -> str | None:
        """The address of a picture, audio or video that the deck does not hold."""
        held = self.file
        return held.name if held and not held.embedded else None


def group(members: list[Shape]) -> Shape:
    """A group's frame is that around its members, whatever the file says."""
    return Shape("group", Box.around([each.box for each in members if each.box]), members=members)


def animate(shape: Shape, animations: Sequence[Animation]) -> None:
    for each in flattened([shape]):
        each.animations = [*animations, *each.animations]


def flattened(shapes: Sequence[Shape]) -> list[Shape]:
    found, waiting = [], list(reversed(shapes))
    while waiting:
        found.append(shape := waiting.pop())
        waiting += reversed(shape.members)
    return found
