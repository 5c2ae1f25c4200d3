"""What each kind of file contributes to `unchanged`, to `ira-dsl diff` and to the proposer's digest."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ira_dsl.checkers.declare import Doc, load_topics, search_topics
from ira_dsl.checkers.state import Content


class Selector(NamedTuple):
    """One entry of `ignore`: a place, a property, or `PROPERTY at PLACE`."""

    property: str | None
    place: str | None


class Difference(NamedTuple):
    """One change between two versions of a file."""

    message: str
    """In the user's terms: `Sheet1!D7 was 12, is now 13`."""

    selector: str | None = None
    """The narrowest `ignore` entry that hides it."""

    condition: str | None = None
    """A rule that holds for the new version and not for the old one."""


class Format(NamedTuple):
    name: str

    claims: Callable[[Content], bool]
    """Is the file of this format? Where the name says so, it is, and other bytes make it absent."""

    differences: Callable[[Content, Content, Sequence[Selector]], Iterator[Difference]]
    """The changes in meaning from the old version to the new, less the ignored ones, first ones first."""

    outline: Callable[[Content], str]
    """The file in a few hundred characters, for a model that must write rules about it."""

    places: Mapping[str, Doc]
    """Each form that a place can take, such as `slide N`."""

    properties: Mapping[str, Doc]

    validate_place: Callable[[str], object]
    """Raises `ValueError`, with the repair, for text that cannot be a place in any such file."""

    suffixes: frozenset[str] = frozenset()
    """The endings by which the compiler knows the format, and so can check `ignore`."""

    objection: Callable[[Content], str | None] = lambda content: None
    """Why it does not claim a file whose name says that it would."""

    def selector(self, text: str) -> Selector:
        """Parse one entry of `ignore`. Raises `ValueError`."""
        if text in self.properties:
            return Selector(text, None)
        name, at, place = text.partition(" at ")
        selector = Selector(name, place) if at and name in self.properties else Selector(None, text)
        self.validate_place(selector.place or "")
        return selector


FORMATS: list[Format] = []


def declare_format(declared: Format) -> Format:
    """No two formats may claim one file. What none claims is compared as plain text or as bytes."""
    FORMATS.append(declared)
    return declared


def format_of(content: Content) -> Format | None:
    return search_topics(lambda: next((each for each in FORMATS if each.claims(content)), None))


def format_by_suffix(suffix: str) -> Format | None:
    return search_topics(lambda: next((each for each in FORMATS if suffix in each.suffixes), None))


def all_formats() -> list[Format]:
    list(load_topics())
    return FORMATS
