"""The shapes of an OpenDocument slide or master page."""

from collections.abc import Iterator, Sequence

from ira_dsl.checkers.office.odf_styles import (
    DRAW,
    SVG,
    TABLE,
    TEXT,
    XLINK,
    XML_ID,
    Properties,
    StyleName,
    attributes,
)
from ira_dsl.checkers.office.package import Element
from ira_dsl.checkers.slides.effects import Animation, by_target
from ira_dsl.checkers.slides.geometry import Box
from ira_dsl.checkers.slides.limits import GROUP_DEPTH
from ira_dsl.checkers.slides.odp.charts import read_chart
from ira_dsl.checkers.slides.odp.frames import frame
from ira_dsl.checkers.slides.odp.paint import picture_fill, read_outline, read_shadow
from ira_dsl.checkers.slides.odp.source import PRESENTATION, Source
from ira_dsl.checkers.slides.odp.tables import read_table
from ira_dsl.checkers.slides.shapes import (
    Kind,
    Shape,
    VerticalAlignment,
    animate,
    drawn_kind,
    group,
    media_kind,
    without_blank_end,
)

PLACEHOLDERS: dict[str, Kind] = {
    "title": "title",
    "subtitle": "subtitle",
    "outline": "body",
    "footer": "footer",
    "date-time": "date",
    "page-number": "number",
}

_ANCHORS: dict[str, VerticalAlignment] = {"middle": "center", "bottom": "bottom"}
_TAG_FORMS = {"frame": "rect", "rect": "rect", "caption": "rect", "ellipse": "ellipse", "circle": "ellipse"}
_TAG_FORMS |= dict.fromkeys(("path", "polygon", "polyline", "regular-polygon", "custom-shape"), "freeform")
_TAG_FORMS |= {"line": "line", "measure": "line", "connector": "connector"}
# LibreOffice's own names for the commonest of DrawingML's presets.
_FORMS = {
    "rectangle": "rect",
    "mso-spt202": "rect",
    "round-rectangle": "roundRect",
    "isosceles-triangle": "triangle",
    "right-triangle": "rtTriangle",
    "smiley": "smileyFace",
    "non-primitive": "freeform",
    "straightConnector1": "line",
} | {f"{side}-arrow": f"{side}Arrow" for side in ("left", "right", "up", "down")}


def shape_elements(holder: Element) -> Iterator[Element]:
    for element in holder.iterchildren(f"{DRAW}*"):
        if element.tag == f"{DRAW}a":
            yield from shape_elements(element)
        elif (
            str(element.tag).removeprefix(DRAW) in (*_TAG_FORMS, "g")
            and element.get(f"{DRAW}display") != "none"
        ):
            yield element


class ShapeReader:
    def __init__(
        self, source: Source, number: int = 0, animations: Sequence[tuple[str, Animation]] = ()
    ) -> None:
        """Each of the `animations` has the id of its shape or paragraph."""
        self._source, self._number, self._animations = source, number, by_target(animations)

    def shape(self, element: Element, depth: int = 0) -> Shape:
        self._source.budget.spend(1)
        if element.tag == f"{DRAW}g":
            GROUP_DEPTH.enforce(depth + 1, self._source.files.package.path)
            shape = group([self.shape(each, depth + 1) for each in shape_elements(element)])
        else:
            shape = self._single(element)
        shape.alt_text = element.findtext(f"{SVG}desc") or ""
        if self._animations:
            targets = [element, *(() if shape.members else element.iter(f"{TEXT}p"))]
            names = (each.get(XML_ID) or attributes(each).get("id") for each in targets)
            animate(shape, [kind for name in names if name for kind in self._animations.pop(name, ())])
        return shape

    def _single(self, element: Element) -> Shape:
        own = attributes(element)
        family = "presentation" if element.get(f"{PRESENTATION}style-name") else "graphic"
        names = self._source.shape_styles((family, own.get("style-name")))
        properties, box = self._source.styles.properties("graphic", *names), frame(own)
        if own.get("placeholder") == "true":
            return Shape(PLACEHOLDERS.get(own.get("class", ""), "body"), box)
        shape = self._shown(element, own.get("class", ""), names, properties, box)
        shape.shadow = read_shadow(properties)
        return shape

    def _shown(
        self, element: Element, role: str, names: tuple[StyleName, ...], properties: Properties, box: Box
    ) -> Shape:
        holder = element
        if element.tag == f"{DRAW}frame":
            holder = next(element.iterchildren(f"{DRAW}*", f"{TABLE}table"), element)
            if embedded := self._embedded(holder, box, properties):
                return embedded
        form, box = _form(element, box)
        if form in ("line", "connector"):
            box = box.as_line() if form == "line" else box
            return Shape("line", box, border=read_outline(properties), form=form)
        written = without_blank_end(self._source.paragraphs(holder, names, self._number))
        fill, outline = self._source.fill(properties), read_outline(properties)
        return Shape(
            PLACEHOLDERS.get(role) or drawn_kind(form, written, fill, outline),
            box,
            written,
            fill,
            outline,
            form,
            _ANCHORS.get(properties.get("textarea-vertical-align", ""), "top"),
            fits_height=properties.get("auto-grow-height", str(holder is not element).lower()) == "true",
            fits_width=properties.get("auto-grow-width") == "true",
        )

    def _embedded(self, inner: Element, box: Box, properties: Properties) -> Shape | None:
        """Read a frame by its first child. Those after it are previews."""
        if inner.tag == f"{TABLE}table":
            return Shape("table", box, grid=read_table(self._source, inner, self._number))
        files = self._source.files
        kind, held = str(inner.tag).removeprefix(DRAW), files.attachment(inner.get(f"{XLINK}href"))
        if kind == "image":
            mirror = properties.get("mirror", "")
            box = box._replace(flipped_across="horizontal" in mirror, flipped_down="vertical" in mirror)
            return Shape(
                "picture", box, paint=picture_fill(properties, held), border=read_outline(properties)
            )
        if kind == "plugin" and held:
            return Shape(media_kind(held.name), box, attachment=held)
        if kind.startswith("object"):
            document = f"{held.name.rstrip('/')}/content.xml" if held else ""
            if document in files.package and (chart := read_chart(files.xml(document))):
                return Shape("chart", box, chart=chart)
            return Shape("object", box, attachment=held)
        return None


def _form(element: Element, box: Box) -> tuple[str, Box]:
    form = _TAG_FORMS[str(element.tag).removeprefix(DRAW)]
    if form == "connector" and element.get(f"{DRAW}type") == "line":
        return "line", box
    if element.tag != f"{DRAW}custom-shape":
        return form, box
    geometry = attributes(element.find(f"{DRAW}enhanced-geometry"))
    name = geometry.get("type", form).removeprefix("ooxml-")
    across, down = (geometry.get(f"mirror-{way}") == "true" for way in ("horizontal", "vertical"))
    # It is turned first, and mirrored then.
    rotation = -box.rotation if across != down else box.rotation
    return _FORMS.get(name, name), box._replace(rotation=rotation, flipped_across=across, flipped_down=down)
