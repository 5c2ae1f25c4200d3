"""A text document, whichever format it was read from."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Annotated, Literal

from ira_dsl.checkers.declare import Doc, member, record
from ira_dsl.checkers.documents.limits import LISTED_CHARACTERS
from ira_dsl.checkers.documents.parts import (
    SAMPLE,
    Aside,
    Block,
    Drawing,
    PageStyle,
    nested_in,
    paragraphs_in,
)
from ira_dsl.checkers.office.runs import Paragraph, Run, runs_of
from ira_dsl.checkers.office.tables import Table
from ira_dsl.checkers.pdf.document import Page
from ira_dsl.checkers.state import Content
from ira_dsl.outcomes import Absent

Emphasis = Literal["bold", "italic", "underline", "strike", "highlight", "subscript", "superscript", "link"]


@record("document", SAMPLE)
@dataclass
class Document:
    """A text document. Tracked changes are read as accepted."""

    path: str = field(compare=False)
    blocks: list[Block] = field(default_factory=list)
    drawings: list[Drawing] = field(default_factory=list)
    page_styles: Annotated[
        list[PageStyle], Doc("Those in use, in order.", "len(document.page_styles) == 1")
    ] = field(default_factory=list)
    footnotes: Annotated[list[Aside], Doc("Endnotes too.", 'document.footnotes[0].text == "Net."')] = field(
        default_factory=list
    )
    comments: Annotated[list[Aside], Doc("In order.", 'document.comments[0].text == "Agreed"')] = field(
        default_factory=list
    )
    text_boxes: Annotated[list[Aside], Doc("Frames too.", "len(document.text_boxes) == 0")] = field(
        default_factory=list
    )
    contents: Annotated[
        list[Paragraph], Doc("The entries of a generated table of contents.", "len(document.contents) == 0")
    ] = field(default_factory=list)
    tracked_changes: Annotated[bool, Doc("Are any pending?", "not document.tracked_changes")] = False
    source: Content = field(init=False, compare=False, repr=False)

    def __str__(self) -> str:
        return self.path

    @cached_property
    @member('document.paragraphs[0].text == "Summary"')
    def paragraphs(self) -> list[Paragraph]:
        """Of the body, outside tables; empty ones too."""
        return [block for block in self.blocks if isinstance(block, Paragraph)]

    @cached_property
    @member("len(document.tables) == 1")
    def tables(self) -> list[Table]:
        """In order; then any nested ones, which are text of their cells too."""
        return self.outer_tables + [inner for table in self.outer_tables for _, inner in nested_in(table)]

    @cached_property
    def outer_tables(self) -> list[Table]:
        return [block for block in self.blocks if isinstance(block, Table)]

    @cached_property
    @member('"urgent" in document.text')
    def text(self) -> str:
        """A line for each paragraph and table row, then the text boxes."""
        lines = [
            "\n".join(map("\t".join, block.texts)) if isinstance(block, Table) else block.text
            for block in self.blocks
        ]
        return "\n".join(lines + [box.text for box in self.text_boxes])

    @cached_property
    @member('all(r.font == "Arial" for r in document.runs)')
    def runs(self) -> list[Run]:
        """Of the body, its tables and its text boxes."""
        return runs_of(self._all_paragraphs)

    @cached_property
    @member(
        "all(new.bold or not old.bold for old, new in zip(before(document.characters), document.characters))"
    )
    def characters(self) -> list[Run]:
        """A run for each visible character but white space, to pair with those of `before`."""
        LISTED_CHARACTERS.enforce(len(self.text), self.path)
        found: list[Run] = []
        for run in self.runs:
            letters = "" if run.hidden else "".join(run.text.split())
            shared = {char: Run(char, run.format, run.place) for char in set(letters)}
            found += map(shared.__getitem__, letters)
        return found

    @member('all(match[2].subscript for match in document.find("CO2"))')
    def find(self, text: str) -> list[list[Run]]:
        """The characters of each place where exactly this text occurs."""
        if not text:
            raise Absent("there is no text to find")
        LISTED_CHARACTERS.enforce(self.text.count(text) * len(text), self.path)
        return [
            list(paragraph.characters[start : start + len(text)])
            for paragraph in self._all_paragraphs
            for start in _occurrences(text, paragraph.text)
        ]

    @member('document.passages("highlight") == ["urgent"]')
    def passages(self, having: Emphasis) -> list[str]:
        """Every stretch of text that has this format, and so no others."""
        return [passage for paragraph in self._all_paragraphs for passage in _passages(paragraph, having)]

    @property
    @member("len(document.pictures) == 1")
    def pictures(self) -> list[Drawing]:
        """Of the body, in order."""
        return [each for each in self.drawings if each.kind == "picture"]

    @property
    @member('all(h.text == "" for h in document.headers)')
    def headers(self) -> list[Aside]:
        """One for each kind of page, empty where that has none."""
        return [header for style in self.page_styles for header in style.headers]

    @property
    @member('all(f.page_number == "right" for f in document.footers)')
    def footers(self) -> list[Aside]:
        """One for each kind of page, empty where that has none."""
        return [footer for style in self.page_styles for footer in style.footers]

    @property
    @member("document.page_breaks == 0")
    def page_breaks(self) -> int:
        """How many are forced."""
        return sum(paragraph.page_breaks for paragraph in paragraphs_in(self.blocks))

    @property
    @member('"urgent" in document.pages[0].text')
    def pages(self) -> list[Page]:
        """Slow: only for their count, or what falls on one. Each has `.text` and `.lines`, headers too."""
        from ira_dsl.checkers.documents.layout import laid_out

        return self.source.parse(laid_out).pages

    @cached_property
    def _all_paragraphs(self) -> list[Paragraph]:
        return [*paragraphs_in(self.blocks), *(each for box in self.text_boxes for each in box.paragraphs)]


def _occurrences(text: str, within: str) -> Iterator[int]:
    start = within.find(text)
    while start >= 0:
        yield start
        start = within.find(text, start + len(text))


def _passages(paragraph: Paragraph, having: Emphasis) -> Iterator[str]:
    visible = (span for span in paragraph.spans if not span[1].hidden)
    for has, spans in groupby(visible, lambda span: bool(getattr(span[1], having))):
        if has and (passage := "".join(text for text, _ in spans).strip()):
            yield passage
