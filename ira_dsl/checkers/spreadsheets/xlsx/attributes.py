"""Attributes and text as SpreadsheetML spells them."""

import re

from ira_dsl.checkers.office.package import Element

TRUE = ("1", "true")

_ESCAPE = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")


def flag(element: Element | None, name: str = "val", *, default: bool = False) -> bool:
    value = None if element is None else element.get(name)
    return default if value is None else value in TRUE


def child_value(element: Element, path: str) -> str | None:
    child = element.find(path)
    return None if child is None else child.get("val")


def unescaped(text: str) -> str:
    """Decode `_x000D_`, which stands for a UTF-16 unit that XML cannot hold."""
    if "_x" not in text:
        return text
    return _ESCAPE.sub(
        lambda units: bytes.fromhex(re.sub("[_x]", "", units[0])).decode("utf-16-be", "replace"), text
    )
