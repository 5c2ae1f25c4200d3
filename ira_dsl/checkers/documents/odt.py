"""Reading an odt file: its stories, their blocks, and its page styles."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from itertools import accumulate, repeat

from ira_dsl.checkers.colors import Rgb
from ira_dsl.checkers.documents.limits import CONTAINER, PAGE_STYLES, Tally
from ira_dsl.checkers.documents.model import Document
from ira_dsl.checkers.documents.odt_lists import item_numbers
from ira_dsl.checkers.documents.odt_pages import Stretch, page_styles, section_columns
from ira_dsl.checkers.documents.parts import PAPER, Aside, Block, Drawing, cell_of, drawn_lines, paragraphs_in
from ira_dsl.checkers.office.attachments import Attachments
from ira_dsl.checkers.office.cropping import odf_crop
from ira_dsl.checkers.office.odf_styles import (
    DRAW,
    OFFICE,
    SIDES,
    SVG,
    TABLE,
    TEXT,
    XLINK,
    Styles,
    color,
    count,
    length,
    require_odf,
)
from ira_dsl.checkers.office.odf_text import PARAGRAPHS, ListItem, TextReader, blocks, plain_text
from ira_dsl.checkers.office.package import Element, Package
from ira_dsl.checkers.office.runs import ZERO, Paragraph, ParagraphFormat
from ira_dsl.checkers.office.tables import Table, TableCell
from ira_dsl.outcomes import Absent

_ROW_GROUPS = tuple(f"{TABLE}table-{name}" for name in ("header-rows", "rows", "row-group"))
_NOTE, _COMMENT = f"{TEXT}note", f"{OFFICE}annotation"
_COMMENT_END = f"{OFFICE}annotation-end"
_MARK = "\U0010fffd"


def read_odt(package: Package) -> Document:
    require_odf(package, "text")
    package.info("META-INF/manifest.xml")  # LibreOffice calls a file without one corrupt.
    is_template = package.read("mimetype").rstrip().endswith(b"-template")
    if package.path.lower().endswith(".odt" if is_template else ".ott"):
        raise Absent(f"{package.path} is not the kind of text document that its name says")
    body = package.xml("content.xml").find(f"{OFFICE}body/{OFFICE}text")
    if body is None:
        raise Absent(f"{package.path} is not a text document")
    document, tally, files = Document(package.path), Tally(package.path), Attachments(package)
    reader = _reader(package, "content.xml")
    story = _Story(files, reader, tally, document)
    story.numbers = item_numbers(body, reader.styles)
    indexes = body.iterfind(f".//{TEXT}table-of-content/{TEXT}index-body")
    story.contents = {entry for index in indexes for entry in index.iterchildren(*PARAGRAPHS)}
    flow = story.read(body)
    document.blocks, document.drawings = list(flow.blocks), list(flow.drawings)
    document.tracked_changes = body.find(f"{TEXT}tracked-changes/*") is not None
    PAGE_STYLES.enforce(len(story.stretches), package.path)
    reader = _reader(package, "styles.xml")
    document.page_styles = page_styles(
        package,
        reader.styles,
        story.stretches,
        lambda each: _Story(files, reader, tally, None).read(each),
    )
    return document


def _reader(package: Package, part: str) -> TextReader:
    """Files that came from Word measure their tab stops from the margin."""
    items = package.xml("settings.xml").iter("{*}config-item") if "settings.xml" in package else ()
    from_margin = any(item.text == "false" and "TabsRelativeToIndent" in item.values() for item in items)
    return TextReader(Styles(package, part), paper=PAPER, tabs_from_indent=not from_margin)


def _anchored(parent: Element) -> Iterator[Element]:
    """Yield the notes, comments and drawings of a paragraph, but not what they hold."""
    for child in parent.iterchildren("{*}*"):
        if child.tag in (_NOTE, _COMMENT) or (str(child.tag).startswith(DRAW) and child.tag != f"{DRAW}a"):
            yield child
        elif len(child):
            yield from _anchored(child)


def _marks(paragraph: Element) -> Iterator[int]:
    """Yield where in the paragraph's text each of `_anchored` stands; for a comment, where it ends."""
    copy = deepcopy(paragraph)
    ends = {end.get(f"{OFFICE}name"): end for end in copy.iter(_COMMENT_END)}
    points = [ends.get(each.get(f"{OFFICE}name", ""), each) for each in _anchored(copy)]
    for point in (marked := set(points)):
        point.tail = _MARK + (point.tail or "")
    offsets = accumulate(map(len, plain_text(copy).split(_MARK)))
    found = dict(zip((each for each in copy.iter() if each in marked), offsets, strict=False))
    return (found.get(point, 0) for point in points)


def _rows(table: Element) -> Iterator[Element]:
    for child in table.iterchildren(f"{TABLE}table-row", *_ROW_GROUPS):
        if child.tag in _ROW_GROUPS:
            yield from _rows(child)
        else:
            yield child


class _Story:
    """Reads one flow of text. Only the body has a `document` to put its notes and text boxes in."""

    def __init__(
        self, files: Attachments, reader: TextReader, tally: Tally, document: Document | None
    ) -> None:
        self._files, self._reader, self._tally, self._document = files, reader, tally, document
        self._styles = reader.styles
        self._drawings: list[Drawing] = []
        self._boxed: list[Block] = []
        self._breaks = 0
        self._flows: dict[tuple[str, str | None], tuple[str | None, int | None, bool, bool]] = {}
        self.contents: set[Element] = set()
        self.numbers: dict[Element, int] = {}
        self.stretches: list[Stretch] = []
        self._container: Element | None = None
        self._columns: int | None = None

    def read(self, container: Element) -> Aside:
        self._tally.items.spend(CONTAINER)
        found = list(self._blocks(container))
        for on_page in container.iterchildren(f"{DRAW}*") if not str(container.tag).startswith(DRAW) else ():
            self._attach(on_page, next(paragraphs_in(found), None) or Paragraph([], ParagraphFormat()))
        return Aside(found + self._boxed, self._drawings)

    def _blocks(self, container: Element, *, in_table: bool = False) -> Iterator[Block]:
        for element, item in blocks(container):
            is_table = element.tag not in PARAGRAPHS
            breaks_after = not in_table and self._turn_page(element, is_table)
            yield self._table(element) if is_table else self._paragraph(element, item)
            self._breaks += breaks_after

    def _turn_page(self, element: Element, is_table: bool) -> bool:
        """Note a new page before a block, and say whether one follows it."""
        family = "table" if is_table else "paragraph"
        name = family, element.get(f"{TABLE if is_table else TEXT}style-name")
        if name not in self._flows:
            own = self._styles.properties(family, name)
            master = self._styles.inherited(*name, "master-page-name")
            first = (count(own.get("page-number"), 0) or None) if master else None
            self._flows[name] = (
                master,
                first,
                own.get("break-before") == "page",
                own.get("break-after") == "page",
            )
        master, first, before, after = self._flows[name]
        if self.stretches and (master or before):
            self._breaks = 1
        if (parent := element.getparent()) is not self._container:
            self._container, self._columns = parent, section_columns(element, self._styles)
        if master or not self.stretches:
            self.stretches.append(Stretch(master or "Standard", self._columns, first, []))
        elif self._columns != self.stretches[-1].columns:
            self.stretches.append(Stretch(self.stretches[-1].master, self._columns, None, []))
        return after

    def _paragraph(self, element: Element, item: ListItem | None) -> Paragraph:
        paragraph = self._reader.paragraph(element, (), item)
        self._tally.add(paragraph)
        paragraph.page_breaks, self._breaks = self._breaks, 0
        if self._document and element in self.contents and paragraph.text:
            self._document.contents.append(paragraph)
        self.stretches[-1].paragraphs.append(paragraph)
        if paragraph.numbered:
            paragraph.number = self.numbers.get(element)
        if len(element) and (anchored := list(_anchored(element))):
            has_notes = any(each.tag in (_NOTE, _COMMENT) for each in anchored)
            for each, mark in zip(anchored, _marks(element) if has_notes else repeat(0), strict=False):
                self._attach(each, paragraph, mark)
        return paragraph

    def _table(self, element: Element) -> Table:
        self._tally.items.spend(CONTAINER)
        table = Table([])
        edges: dict[tuple[int, int], set[str]] = {}
        table_fill = self._fill("table", element)
        for index, row in enumerate(self._repeated(_rows(element), "rows")):
            row_fill = self._fill("table-row", row) or table_fill
            table.rows.append([])
            cells = row.iterchildren(f"{TABLE}table-cell", f"{TABLE}covered-table-cell")
            for column, cell in enumerate(self._repeated(cells, "columns")):
                if cell.tag != f"{TABLE}table-cell":
                    table.rows[-1].append(TableCell())
                    continue
                own = self._styles.properties("table-cell", ("table-cell", cell.get(f"{TABLE}style-name")))
                edges[index, column] = {side for side in SIDES if own.get(f"border-{side}", "none") != "none"}
                table.rows[-1].append(self._cell(cell, color(own.get("background-color")) or row_fill))
        table.borders = drawn_lines(edges, table)
        return table

    def _fill(self, family: str, element: Element) -> Rgb | None:
        own = self._styles.properties(family, (family, element.get(f"{TABLE}style-name")))
        return color(own.get("background-color"))

    def _repeated(self, elements: Iterator[Element], kind: str) -> Iterator[Element]:
        for element in elements:
            times = count(element.get(f"{TABLE}number-{kind}-repeated"))
            # What is repeated is read again each time.
            self._tally.items.spend(times * sum(2 for _ in element.iter()) if times > 1 else 2)
            yield from repeat(element, times)

    def _cell(self, element: Element, fill: Rgb | None) -> TableCell:
        cell = cell_of(self._blocks(element, in_table=True))
        cell.fill = fill
        cell.row_span = count(element.get(f"{TABLE}number-rows-spanned"))
        cell.column_span = count(element.get(f"{TABLE}number-columns-spanned"))
        return cell

    def _aside(self, container: Element, anchor: Paragraph, document: Document | None = None) -> Aside:
        story = _Story(self._files, self._reader, self._tally, document)
        return replace(story.read(container), anchor=anchor)

    def _attach(self, element: Element, anchor: Paragraph, mark: int = 0) -> None:
        if element.tag not in (_NOTE, _COMMENT):
            self._draw(element, anchor)
        elif self._document and element.tag == _NOTE:
            note = self._aside(next(element.iterchildren(f"{TEXT}note-body"), element), anchor)
            note.mark, note.endnote = mark, element.get(f"{TEXT}note-class") == "endnote"
            self._document.footnotes.append(note)
        elif self._document:
            comment = replace(
                self._aside(element, anchor), author=element.findtext("{*}creator") or "", mark=mark
            )
            self._document.comments.append(comment)

    def _draw(self, element: Element, anchor: Paragraph) -> None:
        if element.tag in (f"{DRAW}g", f"{DRAW}a"):
            for member in element.iterchildren(f"{DRAW}*"):
                self._draw(member, anchor)
            return
        container = next(element.iterchildren(f"{DRAW}text-box"), element)
        box = self._aside(container, anchor, self._document) if next(blocks(container), None) else Aside()
        if not self._document:
            self._boxed += box.blocks
        elif box.text:
            self._document.text_boxes.append(box)
        self._tally.drawings.spend(1)
        for drawing in (self._drawing(element), *box.drawings):
            drawing.paragraph = anchor
            self._drawings.append(drawing)

    def _drawing(self, element: Element) -> Drawing:
        width, height, *offset = (
            length(element.get(SVG + name)) or ZERO for name in ("width", "height", "x", "y")
        )
        inline = element.get(f"{TEXT}anchor-type") == "as-char"
        description = element.findtext(f"{SVG}desc") or element.findtext(f"{SVG}title") or ""
        drawing = Drawing("shape", width, height, inline, description, offset=() if inline else tuple(offset))
        first = next(element.iterchildren(f"{DRAW}image", f"{DRAW}object", f"{DRAW}object-ole"), None)
        if first is not None and first.tag == f"{DRAW}image":
            part = first.get(f"{XLINK}href", "").removeprefix("./")
            drawing.kind, drawing.source = "picture", self._files[part]
            own = self._styles.properties("graphic", ("graphic", element.get(f"{DRAW}style-name")))
            drawing.cropping = odf_crop(own.get("clip", ""))
        elif first is not None:
            drawing.kind = "object"
        return drawing
