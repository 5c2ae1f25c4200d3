"""How much of a text document is read. A page has about 3,000 characters and 50 items."""

from ira_dsl.checkers.office.budget import Budget
from ira_dsl.checkers.office.runs import Paragraph
from ira_dsl.limits import MB, Limit

DOCUMENT_XML = Limit("XML in a text document", 32 * MB, "bytes")
DOCUMENT_NODES = Limit("markup in a text document", 2_000_000, "tags and attributes")
ITEMS = Limit("paragraphs, runs, cells and notes in a text document", 200_000, "items")
CHARACTERS = Limit("characters in a text document", 20_000_000, "characters")
PARAGRAPH_SIZE = Limit("characters in one paragraph", 250_000, "characters")
DRAWINGS = Limit("pictures and shapes in a text document", 10_000, "drawings")
PAGE_STYLES = Limit("sections in a text document", 5_000, "sections")
LISTED_CHARACTERS = Limit("characters listed one by one", 1_000_000, "characters")
REWORDED = Limit("old and new text of a document's reworded paragraphs", 2_000_000, "characters")

# How many items a table, row, note or text box counts as, besides what it holds.
CONTAINER = 5


class Tally:
    """What has been read of one document."""

    def __init__(self, path: str) -> None:
        self._path = path
        self.items, self._characters = Budget(ITEMS, path), Budget(CHARACTERS, path)
        self.drawings = Budget(DRAWINGS, path)

    def add(self, paragraph: Paragraph) -> None:
        size = 0
        for text, _ in paragraph.spans:
            size += len(text)
        if size > PARAGRAPH_SIZE.most:
            raise PARAGRAPH_SIZE.exceeded(self._path)
        self.items.spend(len(paragraph.spans) + 1)
        self._characters.spend(size)
