"""Pictures and text boxes, reduced to what a re-save keeps of them."""

from collections.abc import Iterable

from ira_dsl.checkers.office.package import Package
from ira_dsl.checkers.spreadsheets.model import Drawing


def picture(package: Package, part: str) -> Drawing:
    is_kept = part in package and part.lower().endswith((".png", ".jpg", ".jpeg"))
    return Drawing(checksum=package.info(part).CRC if is_kept else None)


def shape(texts: Iterable[str]) -> list[Drawing]:
    """A shape with no text is left out: saving splits and joins such shapes."""
    text = "".join("".join(texts).split())
    return [Drawing(text)] if text else []
