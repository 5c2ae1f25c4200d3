"""XML parts that may be too large for one tree."""

from collections.abc import Callable, Iterator
from typing import Generic, NamedTuple, TypeVar

from lxml import etree

from ira_dsl.checkers.office.package import Element, Package
from ira_dsl.limits import MB, Limit
from ira_dsl.outcomes import Absent

STREAMED_SIZE = Limit("XML of a sheet's cells", 256 * MB, "bytes")
KEPT_SIZE = Limit("XML of one row, or of a sheet apart from its rows", 32 * MB, "bytes")

# Small enough that the first rows come at once.
CHUNK = 32 * 1024

Item = TypeVar("Item")


class Reader(NamedTuple, Generic[Item]):
    """Two ways to read one kind of element, which must give the same.

    Building elements takes three times as long as matching text, and applications spell nearly every row
    in one plain way. So `from_text` is tried first, wherever the parser has just closed such an element.
    """

    tags: tuple[str, ...]
    from_element: Callable[[Element], Item | None]
    closing: bytes
    from_text: Callable[[str], Item | None]
    """Given the text up to `closing`. It must return None unless all of that is one well-formed element."""


class Stream:
    """Gives elements one by one, and drops them. What is left of the part ends up in `root`."""

    root: Element

    def __init__(self, package: Package, part: str) -> None:
        self._package, self._part = package, part
        self.subject = f"{part} in {package.path}"
        self._previous: Element | None = None

    def read(self, reader: Reader[Item]) -> Iterator[Item]:
        STREAMED_SIZE.enforce(self._package.info(self._part).file_size, self.subject)
        parser = etree.XMLPullParser(
            events=("end",),
            tag=reader.tags,
            resolve_entities="internal",
            no_network=True,
            collect_ids=False,
            remove_comments=True,
            remove_pis=True,
        )
        try:
            yield from self._items(parser, reader)
            self.root = parser.close()
        except etree.XMLSyntaxError as error:
            raise Absent(f"{self.subject} is not well-formed XML: {error.msg}") from None

    def _items(self, parser: etree.XMLPullParser, reader: Reader[Item]) -> Iterator[Item]:
        just_closed, kept = False, 0
        for piece, is_closed in self._pieces(reader.closing):
            if just_closed and is_closed and (item := _from_text(reader, piece)) is not None:
                yield item
                continue
            parser.feed(piece + reader.closing if is_closed else piece)
            elements = [element for _, element in parser.read_events()]
            kept += 0 if elements else len(piece)
            KEPT_SIZE.enforce(kept, self.subject)
            # Inside a comment or an instruction, `closing` closes nothing.
            just_closed = is_closed and bool(elements) and b"<!" not in piece and b"<?" not in piece
            for element in elements:
                if (item := reader.from_element(element)) is not None:
                    yield item
                self._drop(element)

    def _pieces(self, closing: bytes) -> Iterator[tuple[bytes, bool]]:
        """Cut the part at each `closing`, and elsewhere if there is none for long."""
        rest = b""
        with self._package.open(self._part) as stream:
            while chunk := stream.read(CHUNK):
                *closed, rest = (rest + chunk).split(closing)
                for piece in closed:
                    yield piece, True
                if len(rest) > CHUNK:
                    yield rest, False
                    rest = b""
        yield rest, False

    def _drop(self, element: Element) -> None:
        """The parser may still be writing just after the newest element, so that one is only emptied."""
        element.clear(keep_tail=True)
        if self._previous is not None and (parent := self._previous.getparent()) is not None:
            parent.remove(self._previous)
        self._previous = element


def _from_text(reader: Reader[Item], piece: bytes) -> Item | None:
    if b"&" in piece or b"\r" in piece:  # The parser would replace these.
        return None
    try:
        text = piece.decode()
    except UnicodeDecodeError:
        return None
    return reader.from_text(text)
