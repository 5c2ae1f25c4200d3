"""The numbers of an odt file's list items."""

from ira_dsl.checkers.documents.counting import Count
from ira_dsl.checkers.office.odf_styles import TEXT, XML_ID, Styles, count
from ira_dsl.checkers.office.odf_text import PARAGRAPHS
from ira_dsl.checkers.office.package import Element

_LIST, _ITEM = f"{TEXT}list", f"{TEXT}list-item"


def item_numbers(body: Element, styles: Styles) -> dict[Element, int]:
    """Return the number of the first paragraph of each item. A list starts anew unless it continues one."""
    numbers: dict[Element, int] = {}
    by_id: dict[str | None, Count] = {}
    by_style: dict[str | None, Count] = {}
    starts: dict[str | None, dict[int, int]] = {}
    inner: set[Element] = set()

    def walk(element: Element, depth: int, counted: Count, first: dict[int, int]) -> None:
        for item in element.iterchildren(_ITEM, f"{TEXT}list-header"):
            paragraph = next(item.iterchildren(*PARAGRAPHS, _LIST), None)
            if item.tag == _ITEM and paragraph is not None and paragraph.tag != _LIST:
                restart = item.get(f"{TEXT}start-value")
                numbers[paragraph] = counted.next(
                    depth, first.get(depth, 1), count(restart) if restart else None
                )
            for nested in item.iterchildren(_LIST):
                inner.add(nested)
                walk(nested, depth + 1, counted, first)

    for element in body.iter(_LIST):
        if element not in inner:
            name = element.get(f"{TEXT}style-name")
            if name not in starts:
                starts[name] = _starts(styles.find("list-style", name))
            continued = by_style.get(name) if element.get(f"{TEXT}continue-numbering") == "true" else None
            counted = by_id.get(element.get(f"{TEXT}continue-list", "")) or continued or Count()
            by_id[element.get(XML_ID)] = by_style[name] = counted
            walk(element, 0, counted, starts[name])
    return numbers


def _starts(style: Element | None) -> dict[int, int]:
    levels = () if style is None else style.iterchildren(f"{TEXT}*")
    return {count(each.get(f"{TEXT}level")) - 1: count(each.get(f"{TEXT}start-value")) for each in levels}
