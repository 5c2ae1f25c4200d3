"""Choosing a reader, and telling each thing that it read where it stands."""

from collections.abc import Iterable, Iterator

from ira_dsl.checkers.documents.model import Document
from ira_dsl.checkers.documents.parts import Block, paragraphs_in
from ira_dsl.checkers.office.odf_styles import is_odf
from ira_dsl.checkers.office.package import Package
from ira_dsl.checkers.office.runs import Paragraph
from ira_dsl.checkers.office.tables import Table
from ira_dsl.checkers.state import Content
from ira_dsl.outcomes import Absent, Unknown

_UNREAD_SUFFIXES = {".doc": b"\xd0\xcf\x11\xe0", ".rtf": b"{\\rtf", ".fodt": b"<?xml"}


def read_document(content: Content) -> Document:
    """The name says which format it must be; a name that says nothing leaves that to the bytes."""
    if content.suffix in _UNREAD_SUFFIXES and content.data.startswith(_UNREAD_SUFFIXES[content.suffix]):
        raise Unknown(f"{content.path} is a {content.suffix} file, and only docx and odt are read")
    package = content.parse(Package)
    if content.suffix == ".odt" or (content.suffix != ".docx" and is_odf(package)):
        from ira_dsl.checkers.documents.odt import read_odt

        document = read_odt(package)
    elif is_odf(package):
        raise Absent(f"{content.path} is an OpenDocument file, not what its name says")
    else:
        from ira_dsl.checkers.documents.docx import read_docx

        document = read_docx(package)
    _name_places(document)
    _note_surroundings(document)
    return document


def _name_places(document: Document) -> None:
    for number, paragraph in enumerate(document.paragraphs, 1):
        paragraph.place = f"paragraph {number}"
    for number, table in enumerate(document.tables, 1):
        table.place = f"table {number}"
        for row_number, row in enumerate(table.rows, 1):
            for column, cell in enumerate(row, 1):
                cell.place = f"{table.place} row {row_number} column {column}"
                _put(cell.paragraphs, cell.place)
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


def _with_last_text(blocks: Iterable[Block]) -> Iterator[tuple[Block, str]]:
    """Pair each block with the last text that came before it, outside tables."""
    last = ""
    for block in blocks:
        yield block, last
        if isinstance(block, Paragraph):
            last = block.text.strip() or last


def _note_surroundings(document: Document) -> None:
    section = ""
    for block in document.blocks:
        block.section = section
        if isinstance(block, Table):
            for paragraph in block.paragraphs:
                paragraph.section = section
        elif block.heading and block.text.strip():
            section = block.text.strip()
    if not document.tables and not document.drawings:
        return
    for side, blocks in (("above", document.blocks), ("below", document.blocks[::-1])):
        texts = {}
        for block, text in _with_last_text(blocks):
            if isinstance(block, Table):
                setattr(block, side, text)
            for paragraph in paragraphs_in([block]):
                texts[id(paragraph)] = text
        for drawing in document.drawings:
            setattr(drawing, side, texts.get(id(drawing.paragraph), ""))
