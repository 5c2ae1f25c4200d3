"""The `pdf` record and its pages."""

import re
from bisect import bisect_left
from functools import cached_property
from itertools import accumulate, pairwise

from ira_dsl.checkers.declare import Finding, builtin, member, record
from ira_dsl.checkers.display import show
from ira_dsl.checkers.files.isolation import isolated
from ira_dsl.checkers.images import Image
from ira_dsl.checkers.pdf import reader
from ira_dsl.checkers.state import Content, State
from ira_dsl.checkers.values import Length, equal
from ira_dsl.outcomes import Absent

_MARK_WITHIN = 1024
# Pages are read in batches: a rule about one page of a book must not wait for them all.
_READ_TOGETHER = 100
_RENDERED_TOGETHER = 8
_LINES_OF_HEADER_OR_FOOTER = 3
_WRAPPING = re.compile(r"(?<=[^\W\d])-+|\s+")


def has_pdf_mark(data: bytes) -> bool:
    return data.startswith(b"%PDF-")


def _unwrapped(text: str) -> str:
    return _WRAPPING.sub("", text)


@record("page", 'pdf("~/letter.pdf").pages[0]')
class Page:
    """A page. Two are equal when they read and look the same; if one may be printed anew, use `.text`."""

    def __init__(self, document: "Pdf", index: int) -> None:
        self._document, self._index = document, index

    def __str__(self) -> str:
        return f"page {self._index + 1} of {self._document}"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Page) or self.text != other.text or not self.has_size_of(other):
            return False
        return self.image.similarity(other.image) >= 0.97

    def __hash__(self) -> int:
        return hash(self.text)

    def has_size_of(self, other: "Page") -> bool:
        return equal([self.width, self.height], [other.width, other.height])

    @property
    @member('page.text.startswith("Hall hire")')
    def text(self) -> str:
        """Its text, with one space for each gap or line break."""
        return " ".join(self.lines)

    @property
    @member('page.lines[0] == "Hall hire"')
    def lines(self) -> list[str]:
        """Its lines, as wrapped."""
        return self._document.lines_on(self._index)

    @property
    @member("page.width == cm(21)")
    def width(self) -> Length:
        """As shown, after any rotation."""
        return Length(self._document.summary.sizes[self._index][0])

    @property
    @member("page.height > page.width")
    def height(self) -> Length:
        """Likewise."""
        return Length(self._document.summary.sizes[self._index][1])

    @property
    @member("page.image.brightness > 0.9")
    def image(self) -> Image:
        """How it looks."""
        return Image.of_rgb(*self._document.rendering_of(self._index), str(self), lossy=True)


@record("pdf", 'pdf("~/letter.pdf")')
class Pdf:
    """A PDF file. Two are equal when their pages are."""

    def __init__(self, content: Content, password: str = "") -> None:
        if b"%PDF-" not in content.data[:_MARK_WITHIN]:
            raise Absent(f"{content.path} is not a PDF")
        # PDFium would rebuild what it can of a partial download.
        if b"%%EOF" not in content.data.rstrip(b"\0")[-_MARK_WITHIN:]:
            raise Absent(f"{content.path} is a broken PDF: it is cut short")
        self._source = reader.Source(content.path, content.data, password)
        self.summary = isolated(content.path, reader.summarize, self._source)
        self._lines: dict[int, list[str]] = {}
        self._renderings: dict[int, tuple[tuple[int, int], bytes]] = {}

    def __str__(self) -> str:
        return self._source.path

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pdf) and (
            self._source.data == other._source.data or self.pages == other.pages
        )

    def __hash__(self) -> int:
        return len(self.pages)

    def _batch(self, index: int, size: int) -> range:
        start = index - index % size
        return range(start, min(start + size, len(self.pages)))

    def lines_on(self, index: int) -> list[str]:
        if index not in self._lines:
            batch = self._batch(index, _READ_TOGETHER)
            self._lines |= zip(
                batch, isolated(str(self), reader.read_lines, self._source, batch), strict=True
            )
        return self._lines[index]

    def rendering_of(self, index: int) -> tuple[tuple[int, int], bytes]:
        if index not in self._renderings:
            batch = self._batch(index, _RENDERED_TOGETHER)
            rendered = isolated(str(self), reader.render, self._source, batch)
            self._renderings = dict(zip(batch, rendered, strict=True))
        return self._renderings[index]

    @cached_property
    def _annotations(self) -> reader.Annotations:
        return isolated(str(self), reader.read_annotations, self._source)

    @cached_property
    def _unwrapped_text(self) -> str:
        return _unwrapped(self.text)

    @cached_property
    def _seams(self) -> list[tuple[int, str, str]]:
        """Where each page ends in the text, and each way to run on from there past a footer and a header."""
        seams = []
        ends = accumulate(len(_unwrapped(page.text)) for page in self.pages)
        for end, (page, following) in zip(ends, pairwise(self.pages), strict=False):
            skips = range(_LINES_OF_HEADER_OR_FOOTER + 1)
            endings = [_unwrapped("".join(page.lines[: -skip or None])) for skip in skips]
            beginnings = [_unwrapped("".join(following.lines[skip:])) for skip in skips]
            seams += [(end, ending, beginning) for ending in endings for beginning in beginnings]
        return seams

    @cached_property
    @member("len(pdf.pages) == 2")
    def pages(self) -> list[Page]:
        """In order."""
        return [Page(self, index) for index in range(len(self.summary.sizes))]

    @cached_property
    @member('"20 pounds" in pdf.text')
    def text(self) -> str:
        """All its text, with one space for each gap or line break."""
        return " ".join(page.text for page in self.pages if page.lines)

    @member('pdf.contains("The hall costs 20 pounds an hour.")')
    def contains(self, text: str) -> Finding:
        """Is each line of the text in it, in order, however wrapped, hyphenated or split between pages?"""
        position = 0
        for line in re.split(r"[\n\t]", text):
            wanted = _unwrapped(line.replace("\xad", ""))
            if (end := self._end_of(wanted, position)) is None:
                elsewhere = "" if self._end_of(wanted, 0) is None else " in its place"
                return Finding(False, f"{self} does not have the text {show(line)}{elsewhere}")
            position = end
        return Finding(True, f"{self} has the text {show(text)}")

    def _end_of(self, wanted: str, position: int) -> int | None:
        """Return where the text goes on after the first occurrence from `position`."""
        start, size = self._unwrapped_text.find(wanted, position), len(wanted)
        for index in range(bisect_left(self._seams, (position + 1,)), len(self._seams)):
            end, ending, beginning = self._seams[index]
            if 0 <= start < end:
                break
            if wanted in ending[-size:] + beginning[: size - 1] and wanted not in ending[-size:]:
                return end
        return None if start < 0 else start + size

    @property
    @member('pdf.fields["Name"] == "Ada"')
    def fields(self) -> dict[str, str]:
        """Form fields by name. An unticked box is "Off"."""
        return self._annotations.fields

    @property
    @member('pdf.comments == ["Agreed"]')
    def comments(self) -> list[str]:
        """The text of its notes and other annotations."""
        return self._annotations.comments

    @property
    @member('pdf.metadata["title"] == "Hall hire"')
    def metadata(self) -> dict[str, str]:
        """Those that are set of title, author, subject, keywords, creator and producer."""
        return self.summary.metadata

    @property
    @member("not pdf.encrypted")
    def encrypted(self) -> bool:
        """Is it protected by a password?"""
        return self.summary.encrypted


@builtin('len(pdf("~/letter.pdf").pages) == 2')
def pdf(state: State, path: str, password: str = "") -> Pdf:
    """A PDF file. One that is broken, locked or of another format fails."""
    content = state.read(path)
    return Pdf(content, password) if password else content.parse(Pdf)
