"""XML files, and the XML parts of zip files."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from ira_dsl.checkers.declare import Checked, Doc, Finding, builtin
from ira_dsl.checkers.display import show
from ira_dsl.checkers.formats import Difference, Format, Selector, declare_format
from ira_dsl.checkers.state import Content, State
from ira_dsl.checkers.values import Untyped

_SUFFIXES = frozenset({".xml", ".svg", ".xspf", ".rss", ".atom", ".opml", ".xbel", ".gpx", ".kml", ".drawio"})


def _validate(xpath: str) -> None:
    from ira_dsl.checkers.xml.xpath import validate_xpath

    validate_xpath(xpath)


XPath = Annotated[str, Checked("xpath", _validate)]


@builtin("""xml_match("~/feed.xml", "//entry[title = 'Harbour news']")""")
def xml_match(state: State, path: str, xpath: XPath, part: str | None = None) -> Finding:
    """Does the XPath 1.0 select something, or is it true? `part` names a member of a zip file. Names are
    spelled as in the document, with its prefixes."""
    from ira_dsl.checkers.xml.document import select

    found = select(state.read(path), part, xpath, "count")
    place = f"{part} in {path}" if part else path
    if found.nodes is None:
        return Finding(found.holds, f"{xpath} is {show(found.values[0])} in {place}")
    return Finding(found.holds, f"{xpath} selects {found.nodes or 'nothing'} in {place}")


@builtin('xml_values("~/feed.xml", "//entry/@id") == [1, 2]')
def xml_values(state: State, path: str, xpath: XPath, part: str | None = None) -> list[Any]:
    """The text of each node that the XPath selects, read as the type it is compared with."""
    from ira_dsl.checkers.xml.document import select

    found = select(state.read(path), part, xpath, "texts")
    return [Untyped(value) if isinstance(value, str) else value for value in found.values]


def _differences(old: Content, new: Content, ignore: Sequence[Selector]) -> Iterator[Difference]:
    from ira_dsl.checkers.xml.changes import differences

    return differences(old, new, ignore)


def _outline(content: Content) -> str:
    from ira_dsl.checkers.xml.changes import outline

    return outline(content)


declare_format(
    Format(
        name="an XML file",
        claims=lambda content: content.suffix in _SUFFIXES,
        differences=_differences,
        outline=_outline,
        places={
            "XPATH": Doc(
                "The elements, attributes or text that it selects.",
                'unchanged("~/feed.xml", ignore=["//entry[1]/title"])',
            )
        },
        properties={},
        validate_place=_validate,
        suffixes=_SUFFIXES,
    )
)
