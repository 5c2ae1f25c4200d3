"""Font names, which LibreOffice swaps for their metric-compatible twins when it saves a pptx or xlsx file."""

from typing import Any

from ira_dsl.checkers.display import show
from ira_dsl.checkers.values import Tolerant
from ira_dsl.outcomes import Unknown

_TWINS = {
    "liberation serif": "times new roman",
    "liberation sans": "arial",
    "liberation sans narrow": "arial narrow",
    "liberation mono": "courier new",
    "courier": "courier new",
    "carlito": "calibri",
    "caladea": "cambria",
}


def _first(name: str) -> str:
    """A name may list fallbacks after `;`."""
    return name.partition(";")[0].strip(" '\"").casefold()


def font_key(name: str) -> str:
    """Return one spelling for a font and its twin."""
    first = _first(name)
    return _TWINS.get(first, first)


class FontName(str, Tolerant):
    """Equal to its twin."""

    __slots__ = ()

    def same_as(self, other: Any) -> bool:
        return isinstance(other, str) and font_key(self) == font_key(other)


class ExactFontName(FontName):
    """From a file that keeps the name that was chosen, so that a twin is another font."""

    __slots__ = ()

    def same_as(self, other: Any) -> bool:
        if isinstance(other, FontName) and not isinstance(other, ExactFontName):
            return other.same_as(self)
        return isinstance(other, str) and _first(self) == _first(other)

    def __eq__(self, other: object) -> bool:
        """Comparisons of formats are cached, and an answer that allows twins must not serve here."""
        return type(other) is not FontName and str.__eq__(self, other) is True

    __hash__ = str.__hash__


class SwappedFontName(FontName):
    """From a workbook that LibreOffice saved as xlsx, where Arial may stand for Liberation Sans."""

    __slots__ = ()

    def same_as(self, other: Any) -> bool:
        if isinstance(other, FontName) or not isinstance(other, str):
            return super().same_as(other)
        if _TWINS.get(_first(other)) == _first(self):
            raise Unknown(
                f"LibreOffice saves {show(other)} as {show(self)} in xlsx, so they cannot be told apart"
            )
        return _first(self) == _first(other)
