"""A docx file's sections, as page styles with their headers and footers."""

from collections.abc import Callable
from dataclasses import replace

from ira_dsl.checkers.documents.docx_properties import (
    Layer,
    W,
    flatten,
    is_on,
    number,
    related_part,
    twips,
    value_of,
)
from ira_dsl.checkers.documents.limits import PAGE_STYLES
from ira_dsl.checkers.documents.parts import Aside, Pages, PageStyle
from ira_dsl.checkers.office.odf_styles import SIDES, attributes
from ira_dsl.checkers.office.package import Element, Package
from ira_dsl.checkers.office.theme import hex_color
from ira_dsl.checkers.values import Length

# What Word and LibreOffice assume: Letter, with margins of one inch.
_DEFAULTS = {"pgSz.w": "12240", "pgSz.h": "15840", "pgMar.header": "720", "pgMar.footer": "720"} | {
    f"pgMar.{side}": "1440" for side in SIDES
}
_EDGES = {"header": "top", "footer": "bottom"}


def page_styles(
    package: Package, main: str, sections: list[Element], read_story: Callable[[str], Aside]
) -> list[PageStyle]:
    """A section keeps the headers and footers of the one before, unless it names its own."""
    PAGE_STYLES.enforce(len(sections), package.path)
    settings = related_part(package, main, "settings")
    has_even = bool(settings and is_on(value_of(settings[1], "evenAndOddHeaders")))
    fill = hex_color(attributes(package.xml(main).find("{*}background")).get("color"))
    references: dict[tuple[str, str], str] = {}
    styles = []
    for section in list[Element | None](sections) or [None]:
        layer = _DEFAULTS | flatten(section)
        kinds: dict[str, Pages] = {"default": "all"}
        kinds |= {"first": "first"} if is_on(layer.get("titlePg")) else {}
        kinds |= {"even": "even"} if has_even else {}
        stories = {}
        for edge in _EDGES:
            for own in map(
                attributes, () if section is None else section.iterchildren(f"{W}{edge}Reference")
            ):
                references[edge, own.get("type", "default")] = own.get("id", "")
            stories[edge] = [
                replace(read_story(references.get((edge, kind), "")), pages=pages)
                for kind, pages in kinds.items()
            ]
        start = attributes(None if section is None else section.find(f"{W}pgNumType")).get("start")
        first_number = None if start is None else int(number(start))
        styles.append(replace(_page_style(layer, stories), fill=fill, first_number=first_number))
    return styles


def _page_style(layer: Layer, stories: dict[str, list[Aside]]) -> PageStyle:
    body = {side: Length(abs(twips(layer[f"pgMar.{side}"]))) for side in SIDES}
    outer = {
        side: twips(layer[f"pgMar.{edge}"])
        for edge, side in _EDGES.items()
        if any(story.blocks for story in stories[edge])
    }
    return PageStyle(
        twips(layer["pgSz.w"]),
        twips(layer["pgSz.h"]),
        margins=body | outer,
        body_margins=body,
        columns=int(number(layer.get("cols.num"))) or 1,
        headers=stories["header"],
        footers=stories["footer"],
    )
