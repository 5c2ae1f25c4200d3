"""The files inside a text document or deck."""

from functools import cached_property

from ira_dsl.checkers.office.package import Package
from ira_dsl.checkers.state import Content
from ira_dsl.outcomes import Absent


class Attachment:
    """A picture, recording or object that a package holds or links to. Its bytes are read when asked for."""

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
    def label(self) -> int | str:
        """Tells most files apart without reading them. It is no proof that two are the same."""
        return self._package.info(self.name).CRC if self.embedded else self.name


class Attachments(dict[str, Attachment]):
    """By name, so that a file shown in many places is read once."""

    def __init__(self, package: Package) -> None:
        self._package = package

    def __missing__(self, name: str) -> Attachment:
        self[name] = Attachment(self._package, name)
        return self[name]
