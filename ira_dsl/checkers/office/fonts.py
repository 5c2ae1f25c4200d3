"""Font names, which LibreOffice swaps for their metric-compatible twins when it saves a deck."""

from typing import Any

from ira_dsl.checkers.values import Tolerant

_TWINS = {
    "liberation serif": "times new roman",
    "liberation sans": "arial",
    "liberation sans narrow": "arial narrow",
    "liberation mono": "courier new",
    "courier": "courier new",
    "carlito": "calibri",
    "caladea": "cambria",
}


def font_key(name: str) -> str:
    """Return one spelling for a font and its twin. A name may list fallbacks after `;`."""
    first = name.partition(";")[0].strip(" '\"").casefold()
    return _TWINS.get(first, first)


class FontName(str, Tolerant):
    __slots__ = ()

    def same_as(self, other: Any) -> bool:
        return isinstance(other, str) and font_key(self) == font_key(other)


class ExactFontName(FontName):
    """In a text document, where saving keeps the name that was chosen, and a twin is another font."""

    __slots__ = ()

    def same_as(self, other: Any) -> bool:
        return isinstance(other, str) and self.casefold() == other.casefold()

    def __eq__(self, other: object) -> bool:
        """Comparisons of formats are cached, and a deck's answer must not serve a document."""
        return type(other) is not FontName and str.__eq__(self, other) is True

    __hash__ = str.__hash__
