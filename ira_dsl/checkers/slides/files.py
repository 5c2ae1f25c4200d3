"""The files inside a deck, and the bounds on how much of one is read."""

from functools import cached_property

from ira_dsl.checkers.images import Image
from ira_dsl.checkers.office.package import Element, Package
from ira_dsl.checkers.state import Content
from ira_dsl.limits import MB, Limit
from ira_dsl.outcomes import Absent

SLIDES = Limit("slides in a deck", 5_000, "slides")
DECK_XML = Limit("XML read from one deck", 48 * MB, "bytes")
ITEMS = Limit("shapes, cells, paragraphs and runs in a deck", 150_000, "items")


class Budget:
    """Counts what has been read of one deck against a limit."""

    def __init__(self, limit: Limit, path: str) -> None:
        self._limit, self._path = limit, path
        self._spent = 0

    def spend(self, amount: int) -> None:
        self._spent += amount
        self._limit.enforce(self._spent, self._path)


class Attachment:
    """A picture, recording or object that a deck holds or links to. Its bytes are read when asked for."""

    def __init__(self, package: Package, name: str) -> None:
        self._package = package
        self.name = name
        self.embedded = name in package

    @cached_property
    def content(self) -> Content:
        if not self.embedded:
            raise Absent(f"{self._package.path} only links to {self.name}, and does not hold it")
        return Content(f"{self._package.path}/{self.name}", self._package.read(self.name))

    @property
    def image(self) -> Image:
        """A new one each time, so that the pixels of a deck's pictures are not all kept at once."""
        return Image(self.content.data, self.content.path)

    @property
    def label(self) -> int | str:
        """Tells most files apart without reading them. It is no proof that two are the same."""
        return self._package.info(self.name).CRC if self.embedded else self.name


class Files:
    """A deck's package. Each file in it is read once, however many slides use it."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.budget = Budget(ITEMS, package.path)
        self._xml_size = Budget(DECK_XML, package.path)
        self._counted: set[str] = set()
        self._attachments: dict[str, Attachment] = {}

    def count_xml(self, name: str) -> None:
        """Every tree is kept, so their sizes add up."""
        if name not in self._counted and name in self.package:
            self._xml_size.spend(self.package.info(name).file_size)
            self._counted.add(name)

    def xml(self, name: str) -> Element:
        self.count_xml(name)
        return self.package.xml(name)

    def attachment(self, address: str | None) -> Attachment | None:
        if not address:
            return None
        name = address.removeprefix("./")
        if name not in self._attachments:
            self._attachments[name] = Attachment(self.package, name)
        return self._attachments[name]
