"""Text documents: one model, read from docx or odt."""

from ira_dsl.checkers.declare import builtin
from ira_dsl.checkers.documents.format import TEXT_DOCUMENT
from ira_dsl.checkers.documents.model import Document
from ira_dsl.checkers.documents.reading import read_document
from ira_dsl.checkers.state import State

__all__ = ["TEXT_DOCUMENT", "document"]


@builtin('document("~/report.docx").paragraphs[0].heading == 1')
def document(state: State, path: str) -> Document:
    """A docx, odt, doc or rtf file, formatted as its reader sees it."""
    return state.read(path).parse(read_document)
