"""Choosing a reader, and telling each thing that it read where it stands."""

from collections.abc import Iterable

from ira_dsl.checkers.documents.limits import DOCUMENT_NODES, DOCUMENT_XML, Tally
from ira_dsl.checkers.documents.model import Document
from ira_dsl.checkers.documents.parts import Block, Drawing, nested_in
from ira_dsl.checkers.office.budget import collector_paused
from ira_dsl.checkers.office.odf_styles import is_odf
from ira_dsl.checkers.office.package import COMPOUND_FILE, Package
from ira_dsl.checkers.office.runs import Paragraph
from ira_dsl.checkers.office.tables import Table
from ira_dsl.checkers.state import Content
from ira_dsl.outcomes import Absent

# How each format begins that only LibreOffice can read for us.
_CONVERTED = {".doc": COMPOUND_FILE, ".rtf": b"{\\rtf", ".fodt": b"<?xml"}
_OPEN_DOCUMENT = {".odt": True, ".ott": True, ".docx": False, ".dotx": False, ".docm": False}


@collector_paused()
def read_document(content: Content) -> Document:
    """The name says which format it must be; a name that says nothing leaves that to the bytes."""
    if content.suffix in _CONVERTED:
        content = _as_odt(content)
    package = Package(content, DOCUMENT_NODES)
    markup = (
        name for name in package.names() if name in package and name.lower().endswith((".xml", ".rels"))
    )
    DOCUMENT_XML.enforce(sum(package.info(name).file_size for name in markup), content.path)
    if _OPEN_DOCUMENT.get(content.suffix, is_odf(package)):
        from ira_dsl.checkers.documents.odt import read_odt

        document = read_odt(package)
    elif is_odf(package):
        raise Absent(f"{content.path} is an OpenDocument file, not what its name says")
    else:
        from ira_dsl.checkers.documents.docx import read_docx

        document = read_docx(package)
    document.source = content
    if document.page_styles[0].first_number == 1:
        document.page_styles[0].first_number = None
    repeated = Tally(content.path)  # Any number of sections can share one long header.
    for paragraph in (each for aside in document.headers + document.footers for each in aside.paragraphs):
        repeated.add(paragraph)
    _carry_page_breaks(document)
    _name_places(document)
    _note_sections(document.blocks)
    if document.tables or document.drawings:
        _note_nearest_text(document.blocks, document.drawings, "above")
        _note_nearest_text(reversed(document.blocks), document.drawings, "below")
    return document


def _as_odt(content: Content) -> Content:
    from ira_dsl.checkers.office.libreoffice import converted

    if not content.data.startswith(_CONVERTED[content.suffix]):
        raise Absent(f"{content.path} is broken, or is not what its name says")
    return Content(
        content.path, converted(content, content.suffix[1:], "odt:writer8", f"read {content.path}")
    )


def _carry_page_breaks(document: Document) -> None:
    """Where the cursor stood decides whether a break lands on a paragraph or on an empty line above it."""
    anchors = {id(drawing.paragraph) for drawing in document.drawings}
    empty: Paragraph | None = None
    for block in document.blocks:
        first = block if isinstance(block, Paragraph) else next(iter(block.paragraphs), None)
        if first is not None and empty is not None:
            first.page_breaks, empty.page_breaks = first.page_breaks + empty.page_breaks, 0
        is_broken = first is block and first.page_breaks and id(first) not in anchors
        empty = first if first and is_broken and not first.text.strip() else None


def _name_places(document: Document) -> None:
    for number, paragraph in enumerate(document.paragraphs, 1):
        paragraph.place = f"paragraph {number}"
    for number, table in enumerate(document.outer_tables, 1):
        table.locate(f"table {number}")
        for cell, inner in nested_in(table):
            inner.place = f"the table in {cell}"
    for number, picture in enumerate(document.pictures, 1):
        picture.place = f"picture {number}"
    for name, asides in (("header", document.headers), ("footer", document.footers)):
        for aside in asides:
            aside.place = f"the {name}" if aside.pages == "all" else f"the {aside.pages}-page {name}"
            _put(aside.paragraphs, aside.place)
    numbered = {"footnote": document.footnotes, "comment": document.comments, "text box": document.text_boxes}
    for name, asides in numbered.items():
        for number, aside in enumerate(asides, 1):
            aside.place = f"{name} {number}"
            _put(aside.paragraphs, aside.place)


def _put(paragraphs: Iterable[Paragraph], place: str) -> None:
    for paragraph in paragraphs:
        paragraph.place = place


def _note_sections(blocks: Iterable[Block]) -> None:
    section = ""
    for block in blocks:
        block.section = section
        if isinstance(block, Table):
            for paragraph in block.paragraphs:
                paragraph.section = section
        elif block.heading and block.text.strip():
            section = block.text.strip()


def _note_nearest_text(blocks: Iterable[Block], drawings: list[Drawing], side: str) -> None:
    """Give each table and drawing the last text outside tables that `blocks` has before it."""
    anchors = {id(drawing.paragraph): "" for drawing in drawings}
    last = ""
    for block in blocks:
        if isinstance(block, Table):
            setattr(block, side, last.strip())
            anchors.update(dict.fromkeys(map(id, block.paragraphs), last))
            continue
        if id(block) in anchors:
            anchors[id(block)] = last
        if block.text and not block.text.isspace():
            last = block.text
    for drawing in drawings:
        setattr(drawing, side, anchors[id(drawing.paragraph)].strip())
