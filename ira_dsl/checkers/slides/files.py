"""The files inside a deck."""

from ira_dsl.checkers.office.attachments import Attachment, Attachments
from ira_dsl.checkers.office.budget import Budget
from ira_dsl.checkers.office.package import Element, Package, Relationship
from ira_dsl.checkers.slides.limits import CHARACTERS, DECK_XML, Effort
from ira_dsl.outcomes import Absent

_SHORT_LISTING = 400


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
