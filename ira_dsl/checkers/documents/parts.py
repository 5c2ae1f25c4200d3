"""What a text document holds besides the paragraphs and tables of its body."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal, TypeAlias

from ira_dsl.checkers.colors import WHITE, Color
from ira_dsl.checkers.declare import Doc, member, record
from ira_dsl.checkers.images import Image
from ira_dsl.checkers.images.kinds import sniff
from ira_dsl.checkers.office.attachments import Attachment
from ira_dsl.checkers.office.cropping import NO_CROP, Crop
from ira_dsl.checkers.office.odf_styles import SIDES
from ira_dsl.checkers.office.runs import Paragraph, Run, runs_of, text_of
from ira_dsl.checkers.office.tables import Table, TableCell
from ira_dsl.checkers.state import Content
from ira_dsl.checkers.values import Length, equal
from ira_dsl.outcomes import Absent

Block: TypeAlias = Paragraph | Table
Position: TypeAlias = tuple[int, int]
Pages = Literal["all", "first", "even"]
DrawingKind = Literal["picture", "shape", "object"]

SAMPLE = 'document("~/report.docx")'
PAPER = WHITE
_CROP_DRIFT = 0.01


class AutomaticSpace(Length):
    """Word's automatic space around a paragraph, which is none in lists and at the edge of a cell."""

    __slots__ = ()


def drawn_lines(edges: dict[Position, set[str]], table: Table) -> Literal["all", "some", "none"]:
    """Say which lines of a table show, given the sides on which the cell at each position asks for one."""
    if not any(edges.values()):
        return "none"
    owners = _owners(edges, table)
    for (row, column), owner in owners.items():
        for side, beyond, opposite in (
            ("top", (row - 1, column), "bottom"),
            ("bottom", (row + 1, column), "top"),
            ("left", (row, column - 1), "right"),
            ("right", (row, column + 1), "left"),
        ):
            if side not in edges[owner]:
                other = owners.get(beyond)
                if other is None or (other != owner and opposite not in edges[other]):
                    return "some"
    return "all"


def _owners(cells: Container[Position], table: Table) -> dict[Position, Position]:
    """Return the cell that covers each position."""
    owners: dict[Position, Position] = {}
    for row, line in enumerate(table.rows):
        for column in range(len(line)):
            if (row, column) in cells:
                owners[row, column] = row, column
                continue
            for top, left in filter(None, (owners.get((row, column - 1)), owners.get((row - 1, column)))):
                cell = table.rows[top][left]
                if row < top + cell.row_span and column < left + cell.column_span:
                    owners[row, column] = top, left
    return owners


def paragraphs_in(blocks: Iterable[Block]) -> Iterator[Paragraph]:
    """Yield the paragraphs in reading order, those of tables too."""
    for block in blocks:
        if isinstance(block, Table):
            yield from block.paragraphs
        else:
            yield block


def cell_of(blocks: Iterable[Block]) -> TableCell:
    held = list(blocks)
    return TableCell(list(paragraphs_in(held)), tables=[each for each in held if isinstance(each, Table)])


def nested_in(table: Table) -> Iterator[tuple[TableCell, Table]]:
    """Yield the tables within a table, however deep, each with the outermost cell that holds it."""
    for row in table.rows:
        for cell in row:
            for inner in cell.tables:
                yield cell, inner
                yield from ((cell, deeper) for _, deeper in nested_in(inner))


@record("picture", f"{SAMPLE}.pictures[0]")
@dataclass(eq=False)
class Drawing:
    """A picture in a text document."""

    kind: DrawingKind
    width: Annotated[Length, Doc("As shown.", "picture.width == cm(4)")]
    height: Annotated[Length, Doc("As shown.", "picture.height == cm(2)")]
    inline: Annotated[bool, Doc("Is it in the line, not floating?", "picture.inline")]
    description: Annotated[str, Doc("Its alternative text.", 'picture.description == "Logo"')] = ""
    source: Attachment | None = None
    offset: tuple[Length, ...] = ()
    cropping: Crop = NO_CROP
    paragraph: Annotated[Paragraph, Doc("The one it is anchored in.", 'picture.paragraph.text == ""')] = (
        field(init=False)
    )
    above: Annotated[str, Doc("The last text before that.", 'picture.above == "See the logo."')] = ""
    below: Annotated[str, Doc("The first text after that.", 'picture.below.startswith("CO2")')] = ""
    place: str = "a picture"

    def __str__(self) -> str:
        return self.place

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Drawing)
            and equal([self.width, self.height], [other.width, other.height])
            and self.shows_same(other)
            and self.is_cropped_like(other)
        )

    def shows_same(self, other: "Drawing") -> bool:
        if self.source is None or other.source is None:
            return self.kind == other.kind
        if not (self.source.embedded and other.source.embedded):
            return self.source.label == other.source.label
        if self.source.content.data == other.source.content.data:
            return True
        # LibreOffice writes drawings such as WMF anew when it saves, and they cannot be rendered here.
        rasters = [sniff(each.content.data) not in (None, "svg") for each in (self.source, other.source)]
        return self._whole_image() == other._whole_image() if all(rasters) else not any(rasters)

    def is_cropped_like(self, other: "Drawing") -> bool:
        return self.cropping == other.cropping or all(
            abs(cut - other.crop[side]) <= _CROP_DRIFT for side, cut in self.crop.items()
        )

    @property
    @member('picture.crop["left"] == 0')
    def crop(self) -> dict[str, float]:
        """The share cut from its top, left, bottom, right."""
        if not self.cropping.cuts_anything:
            return dict.fromkeys(SIDES, 0)
        shares = self.cropping.shares(self._whole_image()) if self.cropping.in_points else self.cropping.cuts
        return {side: round(max(share, 0), 3) for side, share in zip(SIDES, shares, strict=True)}

    @property
    @member('picture.image.looks_like(image("~/logo.png"))')
    def image(self) -> Image:
        """Its pixels, as cropped."""
        whole, (top, left, bottom, right) = self._whole_image(), self.crop.values()
        if not any((top, left, bottom, right)):
            return whole
        width, height = whole.size
        x, y = round(left * width), round(top * height)
        return whole.crop(x, y, round((1 - right) * width) - x, round((1 - bottom) * height) - y)

    def _whole_image(self) -> Image:
        if self.source is None:
            raise Absent(f"{self} holds no image")
        return self.source.content.parse(_image)


def _image(content: Content) -> Image:
    return Image(content.data, content.path)


@record("aside", f"{SAMPLE}.footers[0]")
@dataclass
class Aside:
    """A header, footer, footnote, comment or text box."""

    blocks: Sequence[Block] = ()
    drawings: Sequence[Drawing] = ()
    place: str = field(default="", compare=False)
    pages: Annotated[Pages, Doc("Where a header or footer shows.", 'aside.pages == "all"')] = "all"
    author: Annotated[str, Doc("Of a comment.", 'aside.author == ""')] = ""
    anchor: Annotated[Paragraph | None, Doc("The paragraph it is attached to.", "aside.anchor == None")] = (
        field(default=None, compare=False)
    )
    endnote: Annotated[bool, Doc("Is it one, not a footnote?", "not aside.endnote")] = False
    line_width: float = field(default=0, compare=False)
    mark: int = field(default=0, compare=False)
    """Where in the anchor's text a note's mark stands, or a comment's range ends."""

    def __str__(self) -> str:
        return self.place

    @property
    @member("len(aside.paragraphs) == 1")
    def paragraphs(self) -> list[Paragraph]:
        """In order."""
        return list(paragraphs_in(self.blocks))

    @property
    @member('aside.text.startswith("Page")')
    def text(self) -> str:
        """Without white space around it."""
        return text_of(self.paragraphs).strip()

    @property
    @member('any(r.field == "page" for r in aside.runs)')
    def runs(self) -> list[Run]:
        """Of all its paragraphs."""
        return runs_of(self.paragraphs)

    @property
    @member('aside.after == ""')
    def after(self) -> str:
        """The anchor's text up to a note's mark, or to the end of what a comment is on."""
        return self.anchor.text[: self.mark].strip() if self.anchor else ""

    @property
    @member("len(aside.pictures) == 0")
    def pictures(self) -> list[Drawing]:
        """In order."""
        return [each for each in self.drawings if each.kind == "picture"]

    @property
    @member('aside.page_number == "right"')
    def page_number(self) -> Literal["left", "center", "right"] | None:
        """The side on which a page number field shows, by alignment or tabs; none without one."""
        for block in self.blocks:
            rows = (
                [[cell.paragraphs for cell in row] for row in block.rows] if isinstance(block, Table) else []
            )
            for row in rows or [[list(paragraphs_in([block]))]]:
                for column, paragraphs in enumerate(row):
                    for paragraph in paragraphs:
                        if (share := _page_field_position(paragraph, self.line_width / len(row))) is not None:
                            share = (column + share) / len(row)
                            return "left" if share < 1 / 3 else "right" if share >= 2 / 3 else "center"
        return None


_DEFAULT_TAB = 36
_ALIGNED_AT = {"center": 0.5, "right": 1.0}


def _page_field_position(paragraph: Paragraph, width: float) -> float | None:
    """Estimate how far along the line the page number stands, from 0 to 1."""
    visible = [(text, format) for text, format in paragraph.spans if not format.hidden]
    index = next((at for at, (_, format) in enumerate(visible) if format.field == "page"), None)
    if index is None:
        return None
    lead = "".join(text for text, _ in visible[:index]).rpartition("\n")[2]
    if paragraph.alignment == "right" or (paragraph.alignment == "center" and "\t" not in lead):
        return _ALIGNED_AT[paragraph.alignment]
    position = paragraph.indent + paragraph.first_line
    for char in lead:
        if char == "\t":
            following = (stop.position for stop in paragraph.tabs if stop.position > position)
            position = next(following, (position // _DEFAULT_TAB + 1) * _DEFAULT_TAB)
        elif char == " ":
            position += visible[index][1].size / 4
    return min(max(position / max(width, 1), 0), 1)


@record("page_style", f"{SAMPLE}.page_styles[0]")
@dataclass(eq=False)
class PageStyle:
    """The layout of a stretch of pages, or of a section in columns."""

    width: Annotated[Length, Doc("Of the paper.", "page_style.width == cm(21)")]
    height: Annotated[Length, Doc("Of the paper.", "page_style.height == cm(29.7)")]
    margins: Annotated[
        dict[str, Length],
        Doc("top, left, bottom, right; up to any header or footer.", 'page_style.margins["left"] == cm(2)'),
    ]
    body_margins: dict[str, Length]
    columns: Annotated[int, Doc("Of text.", "page_style.columns == 1")] = 1
    fill: Annotated[Color | None, Doc("The page colour.", "page_style.fill == None")] = None
    headers: Sequence[Aside] = ()
    footers: Sequence[Aside] = ()
    first_number: Annotated[
        int | None,
        Doc("Where page numbers restart; none if they run on from 1.", "page_style.first_number == None"),
    ] = None
    paragraphs: Annotated[
        Sequence[Paragraph],
        Doc("Those set in it, in tables too.", 'page_style.paragraphs[0].text == "Summary"'),
    ] = ()

    def __post_init__(self) -> None:
        for aside in (*self.headers, *self.footers):
            aside.line_width = self.width - self.margins["left"] - self.margins["right"]

    def __str__(self) -> str:
        return f"the {self.orientation} page style"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PageStyle) and not self.differing(other)

    def differing(self, other: "PageStyle") -> list[str]:
        """Switching a header on keeps one kind of margin in LibreOffice, and the other in Word."""
        names = [
            name
            for name in ("orientation", "width", "height", "columns", "fill", "first_number")
            if not equal(getattr(self, name), getattr(other, name))
        ]
        moved = any(
            not equal(margin, other.margins[side])
            and not equal(self.body_margins[side], other.body_margins[side])
            for side, margin in self.margins.items()
        )
        return [*names, "margins"] if moved else names

    @property
    @member('page_style.orientation == "portrait"')
    def orientation(self) -> Literal["portrait", "landscape"]:
        """By its sides."""
        return "landscape" if self.width > self.height else "portrait"
