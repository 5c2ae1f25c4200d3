"""What floats over a sheet, anchored to the page or to a cell."""

import posixpath

from ira_dsl.checkers.office.odf_styles import DRAW, TEXT, XLINK
from ira_dsl.checkers.office.package import Element, Package
from ira_dsl.checkers.spreadsheets.drawings import picture, shape
from ira_dsl.checkers.spreadsheets.model import Drawing


class Floating:
    def __init__(self, package: Package) -> None:
        self._package = package
        self.objects: list[str] = []
        """The parts of embedded documents, such as charts."""

        self.drawings: list[Drawing] = []

    def add(self, anchor: Element) -> None:
        for element in anchor.iterchildren(f"{DRAW}*"):
            # An object's frame holds an image too, as its preview.
            content = element[0] if element.tag == f"{DRAW}frame" and len(element) else element
            address = content.get(f"{XLINK}href", "")
            if content.tag in (f"{DRAW}g", f"{DRAW}a"):
                self.add(content)
            elif content.tag == f"{DRAW}object":
                self.objects.append(posixpath.normpath(f"{address}/content.xml"))
            elif content.tag == f"{DRAW}image":
                self.drawings.append(picture(self._package, address))
            else:
                self.drawings += shape(
                    str(text) for line in content.iter(f"{TEXT}p") for text in line.itertext()
                )
