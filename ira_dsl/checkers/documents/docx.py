"""Reading a docx file: its stories, their blocks, and its sections."""

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, pairwise
from posixpath import splitext

from ira_dsl.checkers.documents import docx_drawings
from ira_dsl.checkers.documents.docx_pages import page_styles
from ira_dsl.checkers.documents.docx_properties import W, flatten, number, related_part, value_of, word_part
from ira_dsl.checkers.documents.docx_styles import Resolved, TablePosition, WordStyles
from ira_dsl.checkers.documents.docx_tables import TableReader, children, leading
from ira_dsl.checkers.documents.docx_text import REMOVED, InlineReader
from ira_dsl.checkers.documents.limits import CONTAINER, Tally
from ira_dsl.checkers.documents.model import Document
from ira_dsl.checkers.documents.parts import Aside, Block, Drawing, paragraphs_in
from ira_dsl.checkers.office.attachments import Attachments
from ira_dsl.checkers.office.package import Element, Package, Relationship
from ira_dsl.checkers.office.runs import Paragraph, Span
from ira_dsl.outcomes import Absent, Unknown

_PARAGRAPH, _PROPERTIES, _SECTION = f"{W}p", f"{W}pPr", f"{W}sectPr"
_TRACKED = (*REMOVED, f"{W}ins", f"{W}moveTo", f"{W}rPrChange", f"{W}pPrChange")
_NOTES = {f"{W}{kind}Reference": kind for kind in ("footnote", "endnote", "comment")}
_MAIN_TYPES = {".docx": "document.main", ".dotx": "template.main", ".docm": "document.macroEnabled.main"}


def read_docx(package: Package) -> Document:
    main = next(iter(package.related("", "officeDocument")), "word/document.xml")
    _refuse_other_types(package, main)
    root = word_part(package, main)
    body = root.find(f"{W}body")
    if body is None:
        raise Absent(f"{package.path} is not a text document")
    if body.find(f"{W}altChunk") is not None:
        raise Unknown(
            f"{package.path} keeps some of its text in an embedded file, which is not read", "target"
        )
    return _File(package, main, body).read()


def _refuse_other_types(package: Package, main: str) -> None:
    """Word opens neither a file that does not declare its type, nor a template named as a document."""
    declared = [
        each.get("ContentType", "")
        for each in package.xml("[Content_Types].xml").iterchildren("{*}*")
        if each.get("PartName", "").lower() == f"/{main.lower()}" or each.get("Extension") == "xml"
    ]
    wanted = _MAIN_TYPES.get(splitext(package.path)[1].lower(), ".main")
    if not any(wanted in each for each in declared):
        raise Absent(f"{package.path} is not the kind of text document that its name says")


def _starts_page(section: Element) -> bool:
    kind = value_of(section, "type")
    return kind != "continuous" and (kind != "nextColumn" or number(flatten(section).get("cols.num")) < 2)


class _File:
    """What the stories of one file share."""

    def __init__(self, package: Package, main: str, body: Element) -> None:
        self.package, self._main, self._body = package, main, body
        self.styles = WordStyles(package, main)
        self.document = Document(package.path)
        self.attachments = Attachments(package)
        self.tally = Tally(package.path)
        self._relationships: dict[str, dict[str, Relationship]] = {}
        self._margins: dict[str, Aside] = {}
        self.document.tracked_changes = next(body.iter(*_TRACKED), None) is not None
        marks = body.iter(*REMOVED) if self.document.tracked_changes else ()
        self.removed_marks = {each for mark in marks for each in mark.iterancestors(_PROPERTIES)}
        """The properties of paragraphs whose end was deleted, and which therefore join the next."""
        self._sections = [
            each for each in body.iter(_SECTION) if next(each.iterancestors(_SECTION), None) is None
        ]
        self.page_ends = {
            section.getparent() for section, following in pairwise(self._sections) if _starts_page(following)
        }
        """The properties of paragraphs after which a section starts a new page."""
        self.section_ends: dict[Element | None, Paragraph | None] = dict.fromkeys(
            section.getparent() for section in self._sections[:-1]
        )
        """The last paragraph of each section but the last, by its properties."""

    def read(self) -> Document:
        body = _Story(self, self._main, is_body=True).read(self._body)
        self.document.blocks, self.document.drawings = list(body.blocks), list(body.drawings)
        self.document.page_styles = page_styles(self.package, self._main, self._sections, self._header)
        ends = [self.section_ends[section.getparent()] for section in self._sections[:-1]]
        paragraphs = list(paragraphs_in(body.blocks))
        after = {id(each): at for at, each in enumerate(paragraphs, 1)} if ends else {}
        starts = list(accumulate((after.get(id(end), 0) for end in ends), max, initial=0))
        for style, start, stop in zip(self.document.page_styles, starts, [*starts[1:], None], strict=True):
            style.paragraphs = paragraphs[start:stop]
        return self.document

    def relationships(self, part: str) -> dict[str, Relationship]:
        if part not in self._relationships:
            self._relationships[part] = self.package.relationships(part)
        return self._relationships[part]

    def _header(self, reference: str) -> Aside:
        related = self.relationships(self._main).get(reference)
        if related is None or related.target not in self.package:
            return Aside()
        if related.target not in self._margins:
            story = _Story(self, related.target)
            self._margins[related.target] = story.read(word_part(self.package, related.target))
        return self._margins[related.target]

    @cached_property
    def _notes(self) -> dict[tuple[str, str | None], tuple[str, Element]]:
        return {
            (kind, note.get(f"{W}id")): (found[0], note)
            for kind in _NOTES.values()
            if (found := related_part(self.package, self._main, f"{kind}s"))
            for note in found[1].iterchildren(W + kind)
        }

    def add_note(self, reference: Element, anchor: Paragraph, mark: int) -> None:
        kind = _NOTES[str(reference.tag)]
        if found := self._notes.pop((kind, reference.get(f"{W}id")), None):
            note = _Story(self, found[0]).read(found[1])
            note.author, note.anchor, note.mark = found[1].get(f"{W}author", ""), anchor, mark
            note.endnote = kind == "endnote"
            (self.document.comments if kind == "comment" else self.document.footnotes).append(note)


class _Story:
    """Reads one flow of text: the body, or a header, note or text box."""

    def __init__(self, file: _File, part: str, *, is_body: bool = False) -> None:
        self._file, self._part, self._is_body = file, part, is_body
        self._inline = InlineReader(file.styles, file.relationships(part))
        self._tables = TableReader(file.styles, file.tally, self._blocks)
        self._drawings: list[Drawing] = []
        self._boxed: list[Block] = []
        self._last: Paragraph | None = None
        self._breaks = 0
        """Page breaks that were read, and that the next paragraph will get."""

    def read(self, container: Element) -> Aside:
        self._file.tally.items.spend(CONTAINER)
        blocks = list(self._blocks(container, None))
        if self._breaks:
            blocks.append(self._paragraph([], self._file.styles.paragraph(None, None)))
        return Aside(blocks + self._boxed, self._drawings)

    def _blocks(self, container: Element, position: TablePosition | None) -> Iterator[Block]:
        inline, file, joining = self._inline, self._file, False
        for element in children(container, _PARAGRAPH, f"{W}tbl"):
            if element.tag != _PARAGRAPH:
                if (table := self._tables.read(element)).rows:
                    yield table
                continue
            properties = leading(element, _PROPERTIES)
            resolved = file.styles.paragraph(properties, position)
            if not joining:
                inline.start_paragraph()
            inline.read(element, resolved)
            joining = (
                properties in file.removed_marks and next(element.itersiblings(_PARAGRAPH), None) is not None
            )
            if not joining:
                ends_section, ends_page = properties in file.section_ends, properties in file.page_ends
                # An empty paragraph that only ends a section within a page is no line in LibreOffice.
                if not ends_section or ends_page or inline.spans or inline.breaks or inline.anchored:
                    yield from self._finish(resolved)
                if ends_section:
                    file.section_ends[properties] = self._last
                self._breaks += ends_page

    def _finish(self, resolved: Resolved) -> list[Paragraph]:
        inline = self._inline
        if resolved.breaks_page and not self._breaks and self._last:
            self._breaks = 1
        paragraphs = self._split(resolved) if inline.breaks else [self._paragraph(inline.spans, resolved)]
        if inline.in_contents:
            self._file.document.contents += paragraphs
        if resolved.listed:
            count = self._file.styles.numbering.count(*resolved.listed)
            paragraphs[0].number = count if resolved.format.numbered else None
        if inline.anchored:
            marks = [0, *accumulate(0 if format.hidden else len(text) for text, format in inline.spans)]
            for element, spans in inline.anchored.items():
                self._attach(element, paragraphs[0], marks[spans])
        return paragraphs

    def _split(self, resolved: Resolved) -> list[Paragraph]:
        """Text on both sides of a page break is two paragraphs, as LibreOffice has it."""
        spans, start = self._inline.spans, 0
        paragraphs: list[Paragraph] = []
        for end in self._inline.breaks:
            if end > start or (not paragraphs and end == len(spans)):
                paragraphs.append(self._paragraph(spans[start:end], resolved))
            start, self._breaks = end, self._breaks + 1
        if start < len(spans):
            paragraphs.append(self._paragraph(spans[start:], resolved))
        return paragraphs

    def _paragraph(self, spans: list[Span], resolved: Resolved) -> Paragraph:
        paragraph = Paragraph(spans, resolved.format)
        self._file.tally.add(paragraph)
        self._last = paragraph
        if self._breaks:
            paragraph.page_breaks, self._breaks = self._breaks, 0
        return paragraph

    def _attach(self, element: Element, anchor: Paragraph, mark: int) -> None:
        file = self._file
        if element.tag in _NOTES:
            file.add_note(element, anchor, mark)
            return
        element = docx_drawings.chosen(element)
        found = list(docx_drawings.drawings(element, file.attachments, file.relationships(self._part)))
        for container in docx_drawings.text_boxes(element):
            box = _Story(file, self._part, is_body=self._is_body).read(container)
            box.anchor = anchor
            found += box.drawings
            if not self._is_body:
                self._boxed += box.blocks
            elif box.text:
                file.document.text_boxes.append(box)
        for drawing in found:
            drawing.paragraph = anchor
        file.tally.drawings.spend(len(found))
        self._drawings += found
