"""XML files, and the XML parts of zip files."""

from typing import Annotated, Any

from ira_dsl.checkers.declare import Checked, Finding, builtin
from ira_dsl.checkers.display import show
from ira_dsl.checkers.state import State
from ira_dsl.checkers.values import Untyped


def _validate(xpath: str) -> None:
    from ira_dsl.checkers.xml.xpath import validate_xpath

    validate_xpath(xpath)


XPath = Annotated[str, Checked("xpath", _validate)]


@builtin("""xml_match("~/feed.xml", "//entry[title = 'Harbour news']")""")
def xml_match(state: State, path: str, xpath: XPath, part: str | None = None) -> Finding:
    """Does the XPath 1.0 select something, or is it true? `part` names a member of a zip file. Names are
    spelled as in the document, with its prefixes."""
    from ira_dsl.checkers.xml.document import select

    found = select(state.read(path), part, xpath, texts=False)
    place = f"{part} in {path}" if part else path
    if found.nodes is None:
        return Finding(found.holds, f"{xpath} is {show(found.values[0])} in {place}")
    return Finding(found.holds, f"{xpath} selects {found.nodes or 'nothing'} in {place}")


@builtin('xml_values("~/feed.xml", "//entry/@id") == [1, 2]')
def xml_values(state: State, path: str, xpath: XPath, part: str | None = None) -> list[Any]:
    """The text of each node that the XPath selects, read as the type it is compared with."""
    from ira_dsl.checkers.xml.document import select

    found = select(state.read(path), part, xpath, texts=True)
    return [Untyped(value) if isinstance(value, str) else value for value in found.values]
