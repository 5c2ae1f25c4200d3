"""Colours, fills and outlines, under a theme and a colour map."""

from collections.abc import Mapping

from ira_dsl.checkers.colors import Rgb
from ira_dsl.checkers.office.cropping import Crop
from ira_dsl.checkers.office.package import Element, relationship_id
from ira_dsl.checkers.office.theme import Theme, fraction
from ira_dsl.checkers.slides.paint import NO_FILL, NO_OUTLINE, Fill, Outline, Tone
from ira_dsl.checkers.slides.pptx.elements import Children, child, children, local, points, value, whole
from ira_dsl.checkers.slides.pptx.parts import Part

_FILLS = ("noFill", "solidFill", "gradFill", "blipFill", "pattFill")
_RECOLORINGS = frozenset({"grayscl", "biLevel", "lum", "duotone", "clrChange"})
_FIRST_BACKGROUND_STYLE = 1001


def _crop(holder: Element) -> Crop:
    """A picture is cropped either by cutting it, or by stretching it past the edges of its shape."""
    cuts = [fraction(value(child(holder, "srcRect"), side)) for side in "tlbr"]
    overhangs = [max(-fraction(value(child(holder, "stretch", "fillRect"), side)), 0) for side in "tlbr"]
    if any(cuts):
        return Crop(tuple(cuts))
    return Crop(tuple(each / (1 + each + overhangs[index - 2]) for index, each in enumerate(overhangs)))


def _tone(effects: Children) -> Tone:
    levels = (fraction(value(effects.get("lum"), name)) for name in ("bright", "contrast"))
    return Tone(
        "grayscale" if "grayscl" in effects else "black and white" if "biLevel" in effects else None, *levels
    )


def picture_fill(holder: Element, part: Part) -> Fill:
    """Read a `blipFill`. One that names no picture shows nothing."""
    blip = child(holder, "blip")
    picture = part.attachment(relationship_id(blip, "embed") or relationship_id(blip, "link"))
    if picture is None:
        return NO_FILL
    effects = children(blip)
    opacity = fraction(value(effects.get("alphaModFix"), "amt", "100000"))
    return Fill(
        "picture",
        opacity=opacity,
        picture=picture,
        crop=_crop(holder),
        tone=_tone(effects),
        recolored=not _RECOLORINGS.isdisjoint(effects),
    )


class Palette:
    def __init__(self, theme_part: Part | None, mapping: Mapping[str, str]) -> None:
        self._theme_part = theme_part
        self.theme = Theme(theme_part.root if theme_part else None)
        self.mapping = mapping
        self.link_color = self.named_color("hlink")
        self._styles = children(child(self.theme.root, "themeElements", "fmtScheme"))

    def color(self, holder: Element | None, placeholder: Rgb | None = None) -> Rgb | None:
        return None if holder is None else self.theme.drawing_color(holder, self.mapping, placeholder)

    def named_color(self, name: str) -> Rgb | None:
        return self.theme.color(self.mapping.get(name, name))

    def fill(self, found: Children, part: Part, placeholder: Rgb | None = None) -> Fill | None:
        """Read the fill among some properties. With none stated, it is inherited."""
        for name in _FILLS:
            if name in found:
                return self._fill(found[name], part, placeholder)
        return None

    def styled_fill(self, style: Element | None) -> Fill | None:
        """Follow a `fillRef` or `bgRef` into the theme."""
        if style is None:
            return None
        index = whole(style.get("idx"))
        if index >= _FIRST_BACKGROUND_STYLE:
            element = self._theme_style("bgFillStyleLst", index - _FIRST_BACKGROUND_STYLE)
        else:
            element = self._theme_style("fillStyleLst", index - 1)
        if element is None or self._theme_part is None:
            return NO_FILL
        return self._fill(element, self._theme_part, self.color(style))

    def styled_outline(self, style: Element | None, part: Part, base: Outline) -> Outline:
        """Follow an `lnRef` into the theme."""
        if style is None:
            return base
        line = self._theme_style("lnStyleLst", whole(style.get("idx")) - 1)
        return self.outline(line, part, NO_OUTLINE, self.color(style))

    def outline(
        self, line: Element | None, part: Part, base: Outline, placeholder: Rgb | None = None
    ) -> Outline:
        if line is None:
            return base
        found = children(line)
        fill = self.fill(found, part, placeholder)
        color = base.color if fill is None else next(iter(fill.colors), None)
        dashes = value(found.get("prstDash"), "val", "dash" if base.dashed else "solid")
        return Outline(
            color,
            points(line.get("w")) if line.get("w") else base.width,
            child(found.get("custDash"), "ds") is not None or dashes != "solid",
            sum(value(found.get(end), "type", "none") != "none" for end in ("headEnd", "tailEnd")),
        )

    def shadow(self, effects: Element | None, placeholder: Rgb | None = None) -> Rgb | None:
        return None if effects is None else self.color(child(effects, "outerShdw"), placeholder)

    def styled_shadow(self, style: Element | None) -> Rgb | None:
        """Follow an `effectRef` into the theme."""
        effects = self._theme_style("effectStyleLst", whole(value(style, "idx")) - 1)
        return None if effects is None else self.shadow(child(effects, "effectLst"), self.color(style))

    def _theme_style(self, listing: str, index: int) -> Element | None:
        styles = self._styles.get(listing)
        return styles[index] if styles is not None and 0 <= index < len(styles) else None

    def _fill(self, element: Element, part: Part, placeholder: Rgb | None) -> Fill:
        name = local(element.tag)
        if name == "blipFill":
            return picture_fill(element, part)._replace(is_filling=True)
        if name == "solidFill":
            color, alpha = self.color(element, placeholder), next(element.iter("{*}alpha"), None)
            opacity = 1 if alpha is None else fraction(alpha.get("val"))
            return Fill("solid", (color,), opacity) if color and opacity > 0 else NO_FILL
        if name == "noFill":
            return NO_FILL
        holders = sorted(element.iter("{*}gs", "{*}fgClr"), key=lambda stop: fraction(stop.get("pos")))
        colors = tuple(color for holder in holders if (color := self.color(holder, placeholder)))
        return Fill("gradient" if name == "gradFill" else "pattern", colors)
