"""The shapes of a slide, a layout or a master."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from ira_dsl.checkers.office.package import Element, relationship_id
from ira_dsl.checkers.slides.effects import Animation, by_target
from ira_dsl.checkers.slides.geometry import Box
from ira_dsl.checkers.slides.limits import GROUP_DEPTH
from ira_dsl.checkers.slides.paint import NO_FILL, Fill
from ira_dsl.checkers.slides.pptx.charts import read_chart
from ira_dsl.checkers.slides.pptx.elements import Children, child, children, is_on, local, value
from ira_dsl.checkers.slides.pptx.layouts import Layout, Look, Placeholder, frame, restyled
from ira_dsl.checkers.slides.pptx.paint import picture_fill
from ira_dsl.checkers.slides.pptx.parts import Part
from ira_dsl.checkers.slides.pptx.tables import TableReader, find_style
from ira_dsl.checkers.slides.shapes import Shape, animate, drawn_kind, group, media_kind, without_blank_end

_SHAPES = tuple(
    f"{{*}}{name}" for name in ("sp", "pic", "cxnSp", "grpSp", "graphicFrame", "AlternateContent")
)
_STRAIGHT = ("line", "straightConnector1")


def _elements(tree: Element) -> Iterator[Element]:
    """Where a shape is stored in two ways, take the one that every application understands."""
    for element in tree.iterchildren(*_SHAPES):
        if local(element.tag) != "AlternateContent":
            yield element
        elif len(element):
            fallback = child(element, "Fallback")
            yield from _elements(fallback if fallback is not None and len(fallback) else element[0])


class ShapeReader:
    def __init__(self, part: Part, layout: Layout, table_styles: dict[str, Element], number: int = 0) -> None:
        """With no slide `number`, the part is a master or layout, whose placeholders are never shown."""
        self._part, self._layout, self._table_styles, self._number = part, layout, table_styles, number
        self._palette = layout.master.palette
        self._depth = 0
        self._animations: Mapping[str, list[Animation]] = {}

    def shapes(self, animations: Sequence[tuple[str, Animation]] = ()) -> list[Shape]:
        """Each of the `animations` has the id of its shape."""
        self._animations = by_target(animations)
        tree = child(self._part.sections.get("cSld"), "spTree")
        return [] if tree is None else self._read(tree, lambda box: box, NO_FILL)

    def _read(self, tree: Element, place: Callable[[Box], Box], group_fill: Fill) -> list[Shape]:
        """`place` takes a frame to the slide's coordinates."""
        GROUP_DEPTH.enforce(self._depth, self._part.files.package.path)
        self._depth += 1
        shapes = []
        for element in _elements(tree):
            self._part.files.budget.spend(1)
            found, about = children(element), children(element[0] if len(element) else None)
            placeholder, identity = Placeholder.of(child(about.get("nvPr"), "ph")), about.get("cNvPr")
            if is_on(value(identity, "hidden")) or (placeholder and not self._number):
                continue
            if "grpSpPr" in found:
                shape = self._group(element, children(found["grpSpPr"]), place, group_fill)
            else:
                base = self._layout.look(placeholder)
                if group_fill is not NO_FILL and child(found.get("spPr"), "grpFill") is not None:
                    base = base._replace(fill=group_fill)
                look = restyled(base, found, self._palette, self._part)
                if look.box and self._depth > 1:
                    look = look._replace(box=place(look.box))
                shape = self._single(found, about, placeholder, look)
                shape.shadow, shape.link_color = look.shadow, self._palette.link_color
            shape.alt_text = value(identity, "descr")
            if self._animations:
                animate(shape, self._animations.get(value(identity, "id"), ()))
            shapes.append(shape)
        self._depth -= 1
        return shapes

    def _group(self, element: Element, own: Children, place: Callable[[Box], Box], group_fill: Fill) -> Shape:
        outer, inner = frame(own.get("xfrm")), frame(own.get("xfrm"), "chOff", "chExt")
        fill = self._palette.fill(own, self._part) or group_fill
        if outer is None or inner is None:
            return group(self._read(element, place, fill))
        placed = place(outer)
        return group(self._read(element, lambda box: box.placed(inner, placed), fill))

    def _single(self, found: Children, about: Children, placeholder: Placeholder | None, look: Look) -> Shape:
        if "graphic" in found:
            return self._graphic(child(found["graphic"], "graphicData"), look.box)
        if "blipFill" in found or "nvPicPr" in found:
            return self._picture(found, about, look)
        if look.form in _STRAIGHT:
            return Shape("line", look.box and look.box.as_line(), border=look.outline, form="line")
        if "nvCxnSpPr" in found:
            return Shape("line", look.box and look.box.upright(), border=look.outline, form="connector")
        written = without_blank_end(look.text.paragraphs(found.get("txBody"), self._part, self._number))
        return Shape(
            placeholder.kind if placeholder else drawn_kind(look.form, written, look.fill, look.outline),
            look.box,
            written,
            look.fill,
            look.outline,
            look.form,
            look.anchor,
            fits_height=look.grows,
            fits_width=look.grows and not look.wraps,
            shrunk=look.shrunk,
        )

    def _picture(self, found: Children, about: Children, look: Look) -> Shape:
        marks = about["nvPr"].iter("{*}media", "{*}audioFile", "{*}videoFile") if "nvPr" in about else ()
        for mark in marks:
            held = self._part.attachment(relationship_id(mark, "embed") or relationship_id(mark, "link"))
            if held and held.name != "NULL":  # PowerPoint's link beside an embedded file.
                return Shape(media_kind(held.name), look.box, attachment=held)
        fill = picture_fill(found["blipFill"], self._part) if "blipFill" in found else NO_FILL
        return Shape("picture", look.box, paint=fill, border=look.outline, form=look.form)

    def _graphic(self, data: Element | None, box: Box | None) -> Shape:
        found = children(data)
        if "tbl" in found:
            return self._table(found["tbl"], box)
        if "chart" in found and (chart := self._part.part(relationship_id(found["chart"]))):
            return Shape("chart", box, chart=read_chart(chart.root, chart.files.package))
        if "relIds" in found:
            return self._diagram(found["relIds"], box)
        embedded = None if data is None else next(data.iter("{*}oleObj"), None)
        return Shape("object", box, attachment=self._part.attachment(relationship_id(embedded)))

    def _table(self, table: Element, box: Box | None) -> Shape:
        style = find_style(table, self._table_styles)
        grid = TableReader(style, self._layout.master, self._part, self._number).read(table)
        if box:
            box = box._replace(width=sum(grid.widths), height=max(box.height, sum(grid.heights)))
        unseen = "has a table style that the file does not define" if style is None else None
        return Shape("table", box, grid=grid, unseen=unseen)

    def _diagram(self, references: Element, box: Box | None) -> Shape:
        """SmartArt is laid out by the application. Only its words are read, from its data."""
        data = self._part.part(relationship_id(references, "dm"))
        bodies = data.root.iterfind("{*}ptLst/{*}pt/{*}t") if data else ()
        style = self._layout.look(None).text
        written = [each for body in bodies for each in style.paragraphs(body, self._part, self._number)]
        unseen = "is SmartArt, whose formatting cannot be read"
        return Shape("object", box, [each for each in written if each.text.strip()], unseen=unseen)
