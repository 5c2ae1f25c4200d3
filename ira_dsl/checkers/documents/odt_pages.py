"""An odt file's master pages, as page styles with their headers and footers."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ira_dsl.checkers.documents.parts import Aside, Pages, PageStyle
from ira_dsl.checkers.office.odf_styles import (
    OFFICE,
    SIDES,
    STYLE,
    TEXT,
    Styles,
    attributes,
    color,
    count,
    length,
)
from ira_dsl.checkers.office.package import Element, Package
from ira_dsl.checkers.office.runs import ZERO, Paragraph
from ira_dsl.checkers.values import POINTS_PER_CM, Length

_A4 = Length(21 * POINTS_PER_CM), Length(29.7 * POINTS_PER_CM)
_KINDS: dict[str, Pages] = {"": "all", "-first": "first", "-left": "even"}
_EDGES = {"header": "top", "footer": "bottom"}


class Stretch(NamedTuple):
    """Text under one master page. `columns` are those of a section, which beat the page's."""

    master: str
    columns: int | None
    first_number: int | None
    paragraphs: list[Paragraph]


def section_columns(element: Element, styles: Styles) -> int | None:
    """Return the columns of the nearest section around a block that has several."""
    for section in element.iterancestors(f"{TEXT}section"):
        if (columns := _columns(styles.find("section", section.get(f"{TEXT}style-name")))) > 1:
            return columns
    return None


def _columns(style: Element | None) -> int:
    return (
        count(attributes(None if style is None else style.find(f"*/{STYLE}columns")).get("column-count")) or 1
    )


def page_styles(
    package: Package, styles: Styles, used: list[Stretch], read_story: Callable[[Element], Aside]
) -> list[PageStyle]:
    """A master page that names a next one holds for one page.

    If both are laid out alike, it counts as that one's first page.
    """
    found = package.xml("styles.xml").iterfind(f"{OFFICE}master-styles/*") if "styles.xml" in package else ()
    masters = {master.get(f"{STYLE}name", ""): master for master in found}
    used = used or [Stretch("Standard", None, None, [])]
    read: dict[str, PageStyle] = {}
    later: dict[str, PageStyle] = {}
    for name in dict.fromkeys(stretch.master for stretch in used):
        master = masters.get(name, masters.get("Standard"))
        read[name] = style = _page_style(master, styles, read_story)
        following = masters.get(attributes(master).get("next-style-name", ""), master)
        if following is master:
            continue
        rest = _page_style(following, styles, read_story)
        if rest != style:
            later[name] = rest
        else:
            read[name] = replace(
                rest,
                headers=[rest.headers[0], replace(style.headers[0], pages="first"), *rest.headers[1:]],
                footers=[rest.footers[0], replace(style.footers[0], pages="first"), *rest.footers[1:]],
            )
    return [
        each
        for stretch in used
        for each in _applied(stretch, read[stretch.master], later.get(stretch.master))
    ]


def _applied(stretch: Stretch, first: PageStyle, later: PageStyle | None) -> Iterator[PageStyle]:
    """Where a first page ends is known only if a break ends it."""
    paragraphs = stretch.paragraphs
    breaks = (at for at, each in enumerate(paragraphs) if at and each.page_breaks)
    end = next(breaks, len(paragraphs)) if later else len(paragraphs)
    columns = stretch.columns or first.columns
    yield replace(first, columns=columns, first_number=stretch.first_number, paragraphs=paragraphs[:end])
    if later:
        yield replace(later, columns=stretch.columns or later.columns, paragraphs=paragraphs[end:])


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
    return PageStyle(
        length(own.get("page-width")) or _A4[0],
        length(own.get("page-height")) or _A4[1],
        margins,
        body,
        _columns(layout),
        color(own.get("background-color")),
        stories["header"],
        stories["footer"],
    )
