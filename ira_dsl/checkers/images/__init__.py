"""Pictures: files, those inside documents, and rendered pages and frames."""

from ira_dsl.checkers.images import changes
from ira_dsl.checkers.images.picture import Image, image

__all__ = ["Image", "changes", "image"]
