"""WordprocessingML properties: flattened so that a later layer overrides an earlier one, then interpreted."""

import re
from collections.abc import Mapping
from typing import TypeAlias

from ira_dsl.checkers.colors import BLACK, Rgb
from ira_dsl.checkers.documents.parts import PAPER, AutomaticSpace
from ira_dsl.checkers.office.fonts import ExactFontName
from ira_dsl.checkers.office.odf_styles import SIDES, attributes, length
from ira_dsl.checkers.office.package import Element, Package, parse_xml
from ira_dsl.checkers.office.runs import (
    ZERO,
    Alignment,
    Lines,
    ParagraphFormat,
    TabAlignment,
    TabStop,
    TextFormat,
)
from ira_dsl.checkers.office.theme import Theme, hex_color, word_tinted
from ira_dsl.checkers.values import Length
from ira_dsl.outcomes import Absent

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
VAL = f"{W}val"

Layer: TypeAlias = Mapping[str, str]
"""`b` for an element's own value, `spacing.line` for its other attributes, `tab.720` for a tab stop."""

_STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"
_NUMBER = re.compile(r"-?\d{1,12}(\.\d+)?", re.ASCII)
_OFF = frozenset({"0", "false", "off", "none", "nil"})
_SINGLE_LINE = 240

# Setting one attribute of these resets the attributes that would otherwise win over it.
_RESETS = {
    "color": ("color.themeColor", "color.themeTint", "color.themeShade"),
    "shd": ("shd.fill", "shd.color", "shd.themeFill", "shd.themeFillTint", "shd.themeFillShade"),
    "rFonts.ascii": ("rFonts.asciiTheme",),
    "ind.firstLine": ("ind.hanging",),
    "spacing.line": ("spacing.lineRule",),
    "spacing.lineRule": ("spacing.line",),
    "spacing.before": ("spacing.beforeAutospacing",),
    "spacing.after": ("spacing.afterAutospacing",),
}
_SYNONYMS = {"start": "left", "end": "right"}
_ALIGNMENTS: dict[str, Alignment] = {
    "center": "center",
    "right": "right",
    "end": "right",
    "both": "justify",
    "distribute": "justify",
}
_TAB_ALIGNMENTS: dict[str, TabAlignment] = {
    "center": "center",
    "right": "right",
    "end": "right",
    "decimal": "decimal",
}
_HIGHLIGHTS = {
    "black": "000000",
    "blue": "0000ff",
    "cyan": "00ffff",
    "green": "00ff00",
    "magenta": "ff00ff",
    "red": "ff0000",
    "yellow": "ffff00",
    "white": "ffffff",
    "darkBlue": "000080",
    "darkCyan": "008080",
    "darkGreen": "008000",
    "darkMagenta": "800080",
    "darkRed": "800000",
    "darkYellow": "808000",
    "darkGray": "808080",
    "lightGray": "c0c0c0",
}


def word_part(package: Package, part: str) -> Element:
    """Parse a part. A strict file differs in its namespace, and is given the usual one."""
    if not part.lower().endswith(".xml"):
        raise Absent(f"{package.path} is not a text document: its part {part} is not XML")
    root = package.xml(part)
    if str(root.tag).startswith(f"{{{_STRICT}}}"):
        return parse_xml(package.read(part).replace(_STRICT.encode(), W[1:-1].encode()), part, package.nodes)
    return root


def related_part(package: Package, part: str, kind: str) -> tuple[str, Element] | None:
    found = package.first_related(part, kind)
    return (found, word_part(package, found)) if found else None


def value_of(parent: Element | None, name: str) -> str | None:
    child = None if parent is None else parent.find(W + name)
    return None if child is None else child.get(VAL, "")


def number(text: str | None, default: float = 0) -> float:
    return float(text) if text and _NUMBER.fullmatch(text) else default


def twips(text: str | None) -> Length:
    """Read twentieths of a point, or a length with its unit."""
    return length(text) or Length(number(text) / 20)


def is_on(value: str | None) -> bool:
    return value is not None and value not in _OFF


def flatten(properties: Element | None) -> dict[str, str]:
    """Read an `rPr`, `pPr`, `tcPr` or the like."""
    layer: dict[str, str] = {}
    for child in () if properties is None else properties.iterchildren(f"{W}*"):
        name = str(child.tag)[len(W) :]
        if name == "tabs":
            for stop in map(attributes, child.iterchildren(f"{W}tab")):
                layer[f"tab.{twips(stop.get('pos')):.2f}"] = stop.get("val", "left")
        elif name in ("pBdr", "numPr", "tblBorders", "tcBorders"):
            layer |= {f"{name}.{_SYNONYMS.get(key, key)}": value for key, value in flatten(child).items()}
        elif name != "u" or child.get(VAL):
            own = {f"{name}.{_SYNONYMS.get(key, key)}": value for key, value in attributes(child).items()}
            own[name] = own.pop(f"{name}.val", "1")
            layer |= {reset: "" for key in own for reset in _RESETS.get(key, ())} | own
    return layer


def shading(layer: Layer, theme: Theme) -> Rgb | None:
    get = layer.get
    if get("shd") == "nil":
        return None
    if get("shd") == "solid":
        return hex_color(get("shd.color")) or BLACK
    themed = theme.color(get("shd.themeFill", ""))
    return hex_color(get("shd.fill")) or (
        themed and word_tinted(themed, get("shd.themeFillTint"), get("shd.themeFillShade"))
    )


def _text_color(layer: Layer, theme: Theme) -> Rgb:
    """The stored code is what LibreOffice shows. Word keeps it equal to the theme colour beside it."""
    get = layer.get
    themed = theme.color(get("color.themeColor", ""))
    tinted = themed and word_tinted(themed, get("color.themeTint"), get("color.themeShade"))
    return hex_color(get("color")) or tinted or BLACK


def text_format(layer: Layer, theme: Theme) -> TextFormat:
    get = layer.get
    themed = get("rFonts.asciiTheme")
    font = (themed and theme.font(themed)) or get("rFonts.ascii") or get("rFonts.hAnsi") or "Times New Roman"
    rise = {"superscript": 1, "subscript": -1}.get(get("vertAlign", ""), number(get("position")))
    highlight = hex_color(_HIGHLIGHTS.get(get("highlight", ""))) or shading(layer, theme)
    return TextFormat(
        font=ExactFontName(font.partition(";")[0]),
        size=float(length(get("sz")) or number(get("sz"), 20) / 2),
        bold=is_on(get("b")),
        italic=is_on(get("i")),
        underline=is_on(get("u")),
        strike=is_on(get("strike")) or is_on(get("dstrike")),
        color=_text_color(layer, theme),
        highlight=None if highlight == PAPER else highlight,
        subscript=rise < 0,
        superscript=rise > 0,
        caps="upper" if is_on(get("caps")) else "small" if is_on(get("smallCaps")) else None,
        hidden=is_on(get("vanish")),
    )


def _space(layer: Layer, side: str) -> Length:
    automatic = is_on(layer.get(f"spacing.{side}Autospacing") or None)
    return AutomaticSpace(14) if automatic else twips(layer.get(f"spacing.{side}"))


def _tabs(layer: Layer) -> tuple[TabStop, ...]:
    stops = sorted((float(key[4:]), kind) for key, kind in layer.items() if key.startswith("tab."))
    return tuple(
        TabStop(Length(position), _TAB_ALIGNMENTS.get(kind, "left"))
        for position, kind in stops
        if kind not in ("clear", "num", "bar")
    )


def paragraph_format(layer: Layer, theme: Theme) -> ParagraphFormat:
    get = layer.get
    line = abs(twips(get("spacing.line")))
    fixed = get("spacing.lineRule") in ("exact", "atLeast")
    outline = int(number(get("outlineLvl"), 9))
    return ParagraphFormat(
        heading=outline + 1 if 0 <= outline < 9 else 0,
        alignment=_ALIGNMENTS.get(get("jc", ""), "left"),
        line_spacing=None if fixed and line else Lines(round(line * 20 / _SINGLE_LINE, 2) or 1),
        line_height=Length(line) if fixed and line else None,
        space_before=_space(layer, "before"),
        space_after=_space(layer, "after"),
        indent=twips(get("ind.left")),
        right_indent=twips(get("ind.right")),
        first_line=Length(-twips(get("ind.hanging"))) or twips(get("ind.firstLine")) or ZERO,
        tabs=_tabs(layer),
        fill=shading(layer, theme),
        borders=tuple(side for side in SIDES if is_on(get(f"pBdr.{side}"))),
    )
