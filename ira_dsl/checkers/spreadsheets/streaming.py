"""XML parts that may be too large for one tree."""

from collections.abc import Iterator

from lxml import etree

from ira_dsl.checkers.office.package import Element, Package
from ira_dsl.limits import MB, Limit
from ira_dsl.outcomes import Absent

STREAMED_SIZE = Limit("XML of a sheet's cells", 256 * MB, "bytes")
KEPT_SIZE = Limit("XML of one row, or of a sheet apart from its rows", 32 * MB, "bytes")

# Small enough that the first rows come at once, and that a chunk's elements stay in the processor's cache.
CHUNK = 16 * 1024


class Stream:
    """Gives each complete element called `tag`, then drops it. What is left ends up in `root`."""

    root: Element

    def __init__(self, package: Package, part: str, tag: str) -> None:
        self._package, self._part, self._tag = package, part, tag
        self.subject = f"{part} in {package.path}"

    def __iter__(self) -> Iterator[Element]:
        previous = None
        for element in self._elements():
            yield element
            # The parser may still be writing just after the newest element, so that one is only emptied.
            element.clear(keep_tail=True)
            if previous is not None and (parent := previous.getparent()) is not None:
                parent.remove(previous)
            previous = element

    def _elements(self) -> Iterator[Element]:
        STREAMED_SIZE.enforce(self._package.info(self._part).file_size, self.subject)
        parser = etree.XMLPullParser(
            events=("end",),
            tag=self._tag,
            resolve_entities="internal",
            no_network=True,
            collect_ids=False,
            remove_comments=True,
            remove_pis=True,
        )
        kept = 0
        try:
            with self._package.open(self._part) as stream:
                while chunk := stream.read(CHUNK):
                    parser.feed(chunk)
                    complete = [element for _, element in parser.read_events()]
                    kept += 0 if complete else len(chunk)
                    KEPT_SIZE.enforce(kept, self.subject)
                    yield from complete
            self.root = parser.close()
        except etree.XMLSyntaxError as error:
            raise Absent(f"{self.subject} is not well-formed XML: {error.msg}") from None
        yield from (element for _, element in parser.read_events())
