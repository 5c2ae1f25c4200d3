"""A presentation's parts, each with the parts that it refers to."""

from functools import cached_property

from ira_dsl.checkers.office.attachments import Attachment
from ira_dsl.checkers.office.package import Element, Relationship
from ira_dsl.checkers.slides.files import Files
from ira_dsl.checkers.slides.pptx.elements import Children, children


class Part:
    """`Part(files)` is the package itself, from which all others are reached."""

    def __init__(self, files: Files, name: str = "", known: dict[str, "Part"] | None = None) -> None:
        self.files, self.name = files, name
        self._known = {} if known is None else known

    @cached_property
    def root(self) -> Element:
        return self.files.xml(self.name)

    @cached_property
    def sections(self) -> Children:
        return children(self.root)

    @cached_property
    def _relationships(self) -> dict[str, Relationship]:
        return self.files.relationships(self.name)

    @cached_property
    def _first_of_kind(self) -> dict[str, str]:
        return {each.kind: identifier for identifier, each in reversed(self._relationships.items())}

    def target(self, identifier: str) -> str | None:
        found = self._relationships.get(identifier)
        return found.target if found else None

    def part(self, identifier: str) -> "Part | None":
        name = self.target(identifier)
        if name is None or name not in self.files.package:
            return None
        if name in self._known:
            self.files.count(name)
        else:
            self._known[name] = Part(self.files, name, self._known)
        return self._known[name]

    def related_name(self, kind: str) -> str | None:
        return self.target(self._first_of_kind[kind]) if kind in self._first_of_kind else None

    def related(self, kind: str) -> "Part | None":
        return self.part(self._first_of_kind[kind]) if kind in self._first_of_kind else None

    def attachment(self, identifier: str) -> Attachment | None:
        return self.files.attachment(self.target(identifier))
