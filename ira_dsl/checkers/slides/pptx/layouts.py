"""What a slide inherits from its layout, its master and the presentation."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from ira_dsl.checkers.colors import BLACK, Rgb
from ira_dsl.checkers.office.fonts import FontName
from ira_dsl.checkers.office.package import Element
from ira_dsl.checkers.office.theme import EMU_PER_POINT, fraction
from ira_dsl.checkers.slides.geometry import Box
from ira_dsl.checkers.slides.paint import NO_FILL, NO_OUTLINE, Fill, Outline
from ira_dsl.checkers.slides.pptx.elements import Children, child, children, is_on, value, whole
from ira_dsl.checkers.slides.pptx.paint import Palette
from ira_dsl.checkers.slides.pptx.parts import Part
from ira_dsl.checkers.slides.pptx.text import TextStyle, font_settings
from ira_dsl.checkers.slides.shapes import Kind, VerticalAlignment

_KINDS: dict[str, Kind] = {
    "title": "title",
    "ctrTitle": "title",
    "subTitle": "subtitle",
    "dt": "date",
    "ftr": "footer",
    "hdr": "footer",
    "sldNum": "number",
}
_TEXT_STYLES = {"title": "titleStyle", "body": "bodyStyle"}
_ANCHORS: dict[str, VerticalAlignment] = {"t": "top", "ctr": "center", "b": "bottom"}
_DEGREE = 60_000


class Placeholder(NamedTuple):
    kind: Kind
    idx: int

    @classmethod
    def of(cls, element: Element | None) -> "Placeholder | None":
        if element is None:
            return None
        return cls(_KINDS.get(element.get("type", ""), "body"), whole(element.get("idx")))

    @property
    def family(self) -> Kind:
        """The kind of the master's placeholder that it inherits from."""
        return "body" if self.kind == "subtitle" else self.kind


class Look(NamedTuple):
    """All that one shape can inherit from another."""

    text: TextStyle
    box: Box | None = None
    fill: Fill = NO_FILL
    outline: Outline = NO_OUTLINE
    form: str = "rect"
    anchor: VerticalAlignment = "top"
    grows: bool = False
    wraps: bool = True
    shrunk: bool = False
    shadow: Rgb | None = None


def frame(transform: Element | None, offset: str = "off", extent: str = "ext") -> Box | None:
    found = children(transform)
    if transform is None or offset not in found or extent not in found:
        return None
    start, size = found[offset], found[extent]
    return Box(
        whole(start.get("x")) / EMU_PER_POINT,
        whole(start.get("y")) / EMU_PER_POINT,
        whole(size.get("cx")) / EMU_PER_POINT,
        whole(size.get("cy")) / EMU_PER_POINT,
        whole(transform.get("rot")) / _DEGREE,
        is_on(transform.get("flipH")),
        is_on(transform.get("flipV")),
    )


def restyled(base: Look, shape: Children, palette: Palette, part: Part) -> Look:
    """Lay what a shape says of itself over what it inherits."""
    own, body = children(shape.get("spPr")), shape.get("txBody")
    text, fill, outline, shadow = base.text, base.fill, base.outline, base.shadow
    if "style" in shape:
        style = children(shape["style"])
        text = text.derive(None, font_settings(style.get("fontRef"), palette))
        fill = palette.styled_fill(style.get("fillRef")) or fill
        outline = palette.styled_outline(style.get("lnRef"), part, outline)
        shadow = palette.styled_shadow(style.get("effectRef"))
    if "effectLst" in own and children(own["effectLst"]).keys() & {"outerShdw", "innerShdw"}:
        shadow = palette.shadow(own["effectLst"])  # In Impress, an empty list takes none away.
    around = children(body)
    area = around.get("bodyPr")
    within = children(area)
    fitting = within.keys() & {"noAutofit", "normAutofit", "spAutoFit"}
    return Look(
        text.derive(around.get("lstStyle")),
        frame(own.get("xfrm", shape.get("xfrm"))) or base.box,
        palette.fill(own, part) or fill,
        palette.outline(own.get("ln"), part, outline),
        "freeform" if "custGeom" in own else value(own.get("prstGeom"), "prst", base.form),
        _ANCHORS.get(value(area, "anchor"), base.anchor),
        "spAutoFit" in fitting if fitting else base.grows,
        value(area, "wrap", "square" if base.wraps else "none") != "none",
        "normAutofit" in within and 0 < fraction(within["normAutofit"].get("fontScale")) < 1,
        shadow,
    )


def _placeholders(part: Part | None) -> list[tuple[Placeholder, Element]]:
    tree = child(part.root, "cSld", "spTree") if part else None
    shapes = () if tree is None else tree.iterchildren("{*}sp", "{*}pic", "{*}graphicFrame")
    return [(found, each) for each in shapes if (found := Placeholder.of(next(each.iter("{*}ph"), None)))]


def own_background(part: Part, palette: Palette) -> Fill | None:
    found = children(child(part.sections.get("cSld"), "bg"))
    if not found:
        return None
    return (
        palette.fill(children(found.get("bgPr")), part) or palette.styled_fill(found.get("bgRef")) or NO_FILL
    )


def color_override(part: Part | None) -> dict[str, str]:
    override = child(part.sections.get("clrMapOvr"), "overrideClrMapping") if part else None
    return {} if override is None else dict(override.items())


class Master:
    """A slide master, under one colour map."""

    def __init__(self, part: Part | None, presentation: Part, override: Mapping[str, str]) -> None:
        self.part = part
        found = children(part.root if part else None)
        mapping = override or (dict(found["clrMap"].items()) if "clrMap" in found else {})
        self.palette = palette = Palette((part or presentation).related("theme"), mapping)
        font, color = FontName(palette.theme.font("minor") or ""), palette.named_color("tx1") or BLACK
        self._plain = TextStyle(palette, settings={"size": 18, "font": font, "color": color})
        self._text_styles = children(found.get("txStyles"))
        self._looks: dict[Kind, Look] = {}
        self.plain_look = Look(self._plain.derive(child(presentation.root, "defaultTextStyle")))

    @cached_property
    def table_text(self) -> TextStyle:
        return self._plain.derive(self._text_styles.get("otherStyle"))

    @cached_property
    def _placeholders(self) -> dict[Kind, Element]:
        return {placeholder.family: element for placeholder, element in reversed(_placeholders(self.part))}

    def look(self, family: Kind) -> Look:
        if family not in self._looks:
            look = Look(self._plain.derive(self._text_styles.get(_TEXT_STYLES.get(family, "otherStyle"))))
            if self.part and family in self._placeholders:
                look = restyled(look, children(self._placeholders[family]), self.palette, self.part)
            self._looks[family] = look
        return self._looks[family]


class Layout:
    def __init__(self, part: Part | None, master: Master) -> None:
        self.part, self.master = part, master
        self._looks: dict[Placeholder, Look] = {}
        # LibreOffice drops indices, so that several placeholders of different kinds have index 0.
        self._placeholders: dict[object, tuple[Placeholder, Element]] = {
            key: (placeholder, element)
            for placeholder, element in reversed(_placeholders(part))
            for key in self._keys(placeholder)
        }

    @cached_property
    def background(self) -> Fill | None:
        parts = (self.part, self.master.part)
        stated = (own_background(part, self.master.palette) for part in parts if part)
        return next(filter(None, stated), None)

    @staticmethod
    def _keys(placeholder: Placeholder) -> list[object]:
        """The ways to find a placeholder's counterpart, the surest first."""
        return [placeholder, (placeholder.family, placeholder.idx, "family"), placeholder.kind]

    def look(self, placeholder: Placeholder | None) -> Look:
        if placeholder is None:
            return self.master.plain_look
        if placeholder not in self._looks:
            look = self.master.look(placeholder.family)
            key = next((key for key in self._keys(placeholder) if key in self._placeholders), None)
            if key and self.part:
                look = restyled(look, children(self._placeholders[key][1]), self.master.palette, self.part)
            self._looks[placeholder] = look
        return self._looks[placeholder]
