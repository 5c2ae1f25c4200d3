"""The files inside a deck, and the bounds on how much of one is read."""

import math
import time
from collections.abc import Callable
from typing import TypeVar

from ira_dsl.checkers.office.attachments import Attachment, Attachments
from ira_dsl.checkers.office.budget import Budget
from ira_dsl.checkers.office.package import Element, Package, Relationship
from ira_dsl.limits import MB, Limit
from ira_dsl.outcomes import Absent

Read = TypeVar("Read")

SLIDES = Limit("slides in a deck", 5_000, "slides")
DECK_XML = Limit("XML read from one deck", 32 * MB, "bytes")
ITEMS = Limit("shapes, cells, paragraphs and runs in a deck", 150_000, "items")
CHARACTERS = Limit("text in a deck", 3_000_000, "characters")
GROUP_DEPTH = Limit("groups within groups", 50, "levels")
READING_TIME = Limit("processor time to read a deck", 5, "seconds")

_SHORT_LISTING = 400


class Effort(Budget):
    """Counts items, and time too: any number of small shapes can inherit from one huge definition."""

    def __init__(self, path: str) -> None:
        super().__init__(ITEMS, path)
        self._seconds, self._started, self._next_look = 0.0, 0.0, math.inf

    def timed(self, read: Callable[[], Read]) -> Read:
        """Slides are read when they are needed, so only the time within these calls adds up."""
        READING_TIME.enforce(self._seconds, self._path)
        self._started = time.thread_time()
        self._next_look = time.monotonic() + READING_TIME.most - self._seconds
        try:
            return read()
        finally:
            self._seconds += time.thread_time() - self._started
            self._next_look = math.inf

    def spend(self, amount: int) -> None:
        super().spend(amount)
        if time.monotonic() > self._next_look:  # This clock is much cheaper to read, and never slower.
            READING_TIME.enforce(self._seconds + time.thread_time() - self._started, self._path)


class Files:
    """A deck's package. Each file in it is parsed once, however many slides use it."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.budget = Effort(package.path)
        self.characters = Budget(CHARACTERS, package.path)
        self._xml_size = Budget(DECK_XML, package.path)
        self._attachments = Attachments(package)
        self._relationships: dict[tuple[str, bytes], dict[str, Relationship]] = {}

    def count(self, name: str) -> None:
        """What is read from a part is kept, so it counts each time that it is used."""
        self._xml_size.spend(self.package.info(name).file_size)

    def xml(self, name: str) -> Element:
        self.count(name)
        root = self.package.xml(name)
        # libxml2 bounds how far entities swell one part, but a deck can have thousands of parts.
        declarations = root.getroottree().docinfo.internalDTD
        if declarations is not None and declarations.entities():
            raise Absent(f"{self.package.path} is broken: {name} declares XML entities")
        return root

    def relationships(self, part: str) -> dict[str, Relationship]:
        """Slides that refer to nothing but their layout have the same list."""
        folder, slash, name = part.rpartition("/")
        listing = f"{folder}{slash}_rels/{name}.rels"
        if listing not in self.package:
            return {}
        self.count(listing)
        is_short = self.package.info(listing).file_size < _SHORT_LISTING
        key = (folder, self.package.read(listing)) if is_short else (listing, b"")
        if key not in self._relationships:
            self.xml(listing)
            self._relationships[key] = self.package.relationships(part)
        return self._relationships[key]

    def attachment(self, address: str | None) -> Attachment | None:
        return self._attachments[address.removeprefix("./")] if address else None
