"""Colours, which equal their exact code and also the name that a person would give them."""

import colorsys
import re
from functools import lru_cache
from typing import Annotated, Any

from ira_dsl.checkers.declare import Checked
from ira_dsl.checkers.values import Tolerant

_CODE = re.compile(r"#[0-9a-fA-F]{6}")
_NAME = re.compile(r"(?:(dark|light) ?)?([a-z]+)")

# Degrees of hue. Neighbours overlap where people disagree.
_HUES = {
    "red": (345, 15),
    "orange": (15, 46),
    "yellow": (44, 70),
    "green": (70, 170),
    "cyan": (165, 200),
    "teal": (160, 195),
    "blue": (190, 255),
    "purple": (255, 325),
    "magenta": (290, 335),
}
_SYNONYMS = {"grey": "gray", "violet": "purple"}
FAMILIES = ("black", "white", "gray", "brown", "pink", *_HUES)


def _in_arc(hue: float, start: float, end: float) -> bool:
    return (hue - start) % 360 <= (end - start) % 360


@lru_cache(maxsize=4096)
def _families(code: str) -> tuple[frozenset[str], float]:
    """Return the names that fit a colour, and its lightness."""
    red, green, blue = (channel / 255 for channel in bytes.fromhex(code[1:]))
    turn, lightness, _ = colorsys.rgb_to_hls(red, green, blue)
    hue, brightest = turn * 360, max(red, green, blue)
    chroma = brightest - min(red, green, blue)
    if chroma < 0.08 or brightest < 0.16:
        return frozenset(
            {"black" if lightness < 0.16 else "white" if lightness > 0.94 else "gray"}
        ), lightness
    names = {name for name, arc in _HUES.items() if _in_arc(hue, *arc)}
    if _in_arc(hue, 10, 50) and brightest < 0.7:
        names = {"brown"} | (names if brightest > 0.6 else set())
    if _in_arc(hue, 300, 345) and lightness >= 0.45:
        names.add("pink")
    if _in_arc(hue, 345, 15) and lightness > 0.72:
        names = {"pink", "light red"}
    if _in_arc(hue, 325, 345) and lightness < 0.45:
        names |= {"red", "purple"}
    return frozenset(names), lightness


def _parse_name(text: str) -> tuple[str | None, str] | None:
    match = _NAME.fullmatch(text.strip().lower())
    family = _SYNONYMS.get(match[2], match[2]) if match else None
    return (match[1], family) if match and family in FAMILIES else None


def validate_color(text: str) -> None:
    if not _CODE.fullmatch(text) and _parse_name(text) is None:
        raise ValueError(f'write a colour as "#rrggbb", or as dark, light or plain {", ".join(FAMILIES)}')


class Rgb(str, Tolerant):
    """`#rrggbb`, in lower case."""

    __slots__ = ()

    @classmethod
    def of(cls, digits: str) -> "Rgb":
        """Read `RRGGBB`, with or without a leading `#` or alpha."""
        return cls("#" + digits[-6:].lower())

    def same_as(self, other: Any) -> bool:
        if not isinstance(other, str):
            return False
        name = _parse_name(other)
        if name is None or not _CODE.fullmatch(self):
            return str(self) == other.lower()
        shade, family = name
        names, lightness = _families(str(self))
        fits = {None: True, "dark": lightness < 0.42, "light": lightness > 0.58}[shade]
        return (family in names and fits) or f"{shade} {family}" in names


BLACK, WHITE = Rgb("#000000"), Rgb("#ffffff")

Color = Annotated[Rgb, Checked("color", validate_color)]
