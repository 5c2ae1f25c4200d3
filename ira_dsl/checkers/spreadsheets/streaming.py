"""XML parts that may be too large for one tree."""

import re
from collections.abc import Callable, Iterator
from typing import Generic, NamedTuple, TypeVar

from lxml import etree

from ira_dsl.checkers.office.package import Element, Package, xml_fault
from ira_dsl.checkers.spreadsheets.limits import Budgets
from ira_dsl.limits import MB

# Small enough that the first rows come at once.
CHUNK = 32 * 1024
# Handing an element to a reader takes as long as parsing this many.
_ITEM_COST = 4
_UNUSUAL_ENTITY = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)")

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
    """Given the text up to `closing`. It must return None unless all of that is one well-formed element,
    and pass what it keeps through `plain_characters`."""


def plain_characters(text: str) -> str:
    if "&" not in text:
        return text
    text = text.replace("&quot;", '"').replace("&apos;", "'").replace("&lt;", "<").replace("&gt;", ">")
    return text.replace("&amp;", "&")


class Stream:
    """Gives elements one by one, and drops them. What is left of the part ends up in `root`."""

    root: Element

    def __init__(self, package: Package, part: str, budgets: Budgets) -> None:
        self._package, self._part, self._budgets = package, part, budgets
        self.subject = f"{part} in {package.path}"
        self._previous: Element | None = None
        self._kept = self._fed = 0

    def read(self, reader: Reader[Item]) -> Iterator[Item]:
        self._budgets.streamed.spend(self._package.info(self._part).file_size)
        self._weigh()  # An earlier sheet may have used it all up.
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
            self._weigh()
            self.root = parser.close()
        except etree.XMLSyntaxError as error:
            raise xml_fault(error, self.subject) from None

    def _items(self, parser: etree.XMLPullParser, reader: Reader[Item]) -> Iterator[Item]:
        just_closed = False
        for piece, is_closed in self._pieces(reader.closing):
            if just_closed and is_closed and (item := _from_text(reader, piece)) is not None:
                yield item
                continue
            elements = self._feed(parser, piece + reader.closing if is_closed else piece)
            # Inside a comment or an instruction, `closing` closes nothing.
            just_closed = is_closed and bool(elements) and b"<!" not in piece and b"<?" not in piece
            for element in elements:
                if (item := reader.from_element(element)) is not None:
                    yield item
                self._drop(element)

    def _feed(self, parser: etree.XMLPullParser, text: bytes) -> list[Element]:
        if self._fed > max(MB, self._kept // 2):
            self._weigh()
        parser.feed(text)
        self._fed += len(text)
        elements = [element for _, element in parser.read_events()]
        self._budgets.elements.spend(text.count(b"<") - text.count(b"</") + _ITEM_COST * len(elements))
        return elements

    def _weigh(self) -> None:
        """Charge for what has gathered in the tree, which is whatever stands between the elements read."""
        if self._previous is None:
            kept = self._kept + self._fed
        else:
            kept = len(etree.tostring(self._previous.getroottree(), encoding="utf-8"))
        self._budgets.kept.spend(kept - self._kept)
        self._kept, self._fed = kept, 0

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
    if b"\r" in piece or (b"&" in piece and _UNUSUAL_ENTITY.search(piece)):  # The parser replaces these.
        return None
    try:
        text = piece.decode()
    except UnicodeDecodeError:
        return None
    return reader.from_text(text)
