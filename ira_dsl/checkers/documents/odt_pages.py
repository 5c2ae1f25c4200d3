"""An odt file's master pages, as page styles with their headers and footers."""

from collections.abc import Callable
from dataclasses import replace

from ira_dsl.checkers.documents.parts import Aside, Pages, PageStyle
from ira_dsl.checkers.office.odf_styles import OFFICE, SIDES, STYLE, Styles, attributes, color, count, length
from ira_dsl.checkers.office.package import Element, Package
from ira_dsl.checkers.office.runs import ZERO
from ira_dsl.checkers.values import POINTS_PER_CM, Length

_A4 = Length(21 * POINTS_PER_CM), Length(29.7 * POINTS_PER_CM)
_KINDS: dict[str, Pages] = {"": "all", "-first": "first", "-left": "even"}
_EDGES = {"header": "top", "footer": "bottom"}


def page_styles(
    package: Package, styles: Styles, used: list[str], read_story: Callable[[Element], Aside]
) -> list[PageStyle]:
    """A master page that names a next one holds for one page, and then counts as that one's first page."""
    found = package.xml("styles.xml").iterfind(f"{OFFICE}master-styles/*") if "styles.xml" in package else ()
    masters = {master.get(f"{STYLE}name", ""): master for master in found}
    read: dict[str, PageStyle] = {}
    for name in dict.fromkeys(used or ["Standard"]):
        master = masters.get(name, masters.get("Standard"))
        read[name] = style = _page_style(master, styles, read_story)
        following = masters.get(attributes(master).get("next-style-name", ""), master)
        if following is not master:
            rest = _page_style(following, styles, read_story)
            read[name] = replace(
                rest,
                headers=[rest.headers[0], replace(style.headers[0], pages="first"), *rest.headers[1:]],
                footers=[rest.footers[0], replace(style.footers[0], pages="first"), *rest.footers[1:]],
            )
    return [read[name] for name in used or read]


def _stories(master: Element | None, edge: str, read_story: Callable[[Element], Aside]) -> list[Aside]:
    stories = []
    for ending, pages in _KINDS.items():
        element = None if master is None else master.find(f"{{*}}{edge}{ending}")
        if element is not None and element.get(f"{STYLE}display") != "false":
            stories.append(replace(read_story(element), pages=pages))
        elif not ending:
            return [Aside()]
    return stories


def _page_style(master: Element | None, styles: Styles, read_story: Callable[[Element], Aside]) -> PageStyle:
    name = "page-layout", attributes(master).get("page-layout-name")
    layout, own = styles.find(*name), styles.properties("page-layout", name)
    margins = {side: length(own.get(f"margin-{side}")) or ZERO for side in SIDES}
    stories = {edge: _stories(master, edge, read_story) for edge in _EDGES}
    body = dict(margins)
    for edge, side in _EDGES.items():
        size = attributes(None if layout is None else layout.find(f"{STYLE}{edge}-style/*"))
        body[side] = Length(body[side] + (length(size.get("height") or size.get("min-height")) or 0))
    columns = attributes(None if layout is None else layout.find(f"*/{STYLE}columns"))
    return PageStyle(
        length(own.get("page-width")) or _A4[0],
        length(own.get("page-height")) or _A4[1],
        margins,
        body,
        count(columns.get("column-count")) or 1,
        color(own.get("background-color")),
        stories["header"],
        stories["footer"],
    )
