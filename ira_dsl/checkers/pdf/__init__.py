"""PDF files."""

from ira_dsl.checkers.pdf import changes, document

__all__ = ["changes", "document"]
