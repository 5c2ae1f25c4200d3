"""Reading PresentationML by local names, which are the same in strict and transitional files."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

from lxml import etree

from ira_dsl.checkers.office.package import Element
from ira_dsl.checkers.office.theme import EMU_PER_POINT
from ira_dsl.checkers.values import Length

Children: TypeAlias = dict[str, Element]

_LARGEST = 2**53


def _local(tag: object) -> str:
    return str(tag).rpartition("}")[2]


local: Callable[[object], str] = lru_cache(maxsize=1024)(_local)


def children(element: Element | None) -> Children:
    """Index the children by name. For two look-ups or more this is faster than `find`."""
    return {} if element is None else {local(child.tag): child for child in element[:]}


def child(element: Element | None, *path: str) -> Element | None:
    for name in path:
        if element is None:
            break
        element = next(element.iterchildren("{*}" + name), None) if len(element) else None
    return element


def spelling(element: Element | None) -> bytes:
    """Equal for equal elements, and much cheaper to get than their meaning."""
    return b"" if element is None else etree.tostring(element, with_tail=False)


def value(element: Element | None, attribute: str, default: str = "") -> str:
    return default if element is None else element.get(attribute, default)


def whole(text: str | None, default: int = 0) -> int:
    try:
        number = int(text or default)
    except ValueError:
        return default
    return number if abs(number) < _LARGEST else default


def points(emu: str | None) -> Length:
    return Length(whole(emu) / EMU_PER_POINT)


def is_on(text: str | None) -> bool:
    return text in ("1", "true", "on")
