"""A pptx file's slides."""

from functools import cached_property

from ira_dsl.checkers.office.package import Element, Package, relationship_id
from ira_dsl.checkers.office.runs import text_of
from ira_dsl.checkers.slides.effects import PPTX_ANIMATIONS, PPTX_TRANSITIONS, Animation
from ira_dsl.checkers.slides.files import Files
from ira_dsl.checkers.slides.limits import SLIDES
from ira_dsl.checkers.slides.model import Playback, StoredDeck, named
from ira_dsl.checkers.slides.paint import Fill
from ira_dsl.checkers.slides.pptx.elements import child, children, local, points, value, whole
from ira_dsl.checkers.slides.pptx.layouts import Layout, Master, color_override, own_background
from ira_dsl.checkers.slides.pptx.parts import Part
from ira_dsl.checkers.slides.pptx.shapes import ShapeReader
from ira_dsl.checkers.slides.pptx.tables import table_styles
from ira_dsl.checkers.slides.shapes import Shape
from ira_dsl.outcomes import Absent

_OFF = ("0", "false")
_DEFAULT_WIDTH, _DEFAULT_HEIGHT = "9144000", "6858000"


def read_pptx(package: Package) -> StoredDeck:
    files = Files(package)
    main = Part(files).related("officeDocument")
    if main is None or local(main.root.tag) != "presentation":
        raise Absent(f"{package.path} is not a PowerPoint presentation")
    presentation, found = Presentation(main), children(main.root)
    entries = found["sldIdLst"].findall("{*}sldId") if "sldIdLst" in found else []
    SLIDES.enforce(len(entries), package.path)
    slides = []
    for number, entry in enumerate(entries, 1):
        part = main.part(relationship_id(entry))
        if part is None:
            raise Absent(f"{package.path} is broken: slide {number} is missing from it")
        slides.append(PptxSlide(part, presentation, number))
    size = found.get("sldSz")
    width, height = points(value(size, "cx", _DEFAULT_WIDTH)), points(value(size, "cy", _DEFAULT_HEIGHT))
    return StoredDeck(width, height, slides, files.budget)


class Presentation:
    """What slides share, each thing read once."""

    def __init__(self, part: Part) -> None:
        self.part = part
        self._masters: dict[object, Master] = {}
        self._layouts: dict[object, Layout] = {}
        self._decorations: dict[Layout, list[Shape]] = {}

    @cached_property
    def table_styles(self) -> dict[str, Element]:
        return table_styles(self.part.related("tableStyles"))

    def layout(self, slide: Part) -> Layout:
        override = color_override(slide)
        key = (slide.related_name("slideLayout"), *override.items())
        if key not in self._layouts:
            part = slide.related("slideLayout")
            self._layouts[key] = Layout(part, self._master(part, override or color_override(part)))
        return self._layouts[key]

    def _master(self, layout: Part | None, override: dict[str, str]) -> Master:
        key = (layout and layout.related_name("slideMaster"), *override.items())
        if key not in self._masters:
            self._masters[key] = Master(layout and layout.related("slideMaster"), self.part, override)
        return self._masters[key]

    def decorations(self, layout: Layout) -> list[Shape]:
        if layout not in self._decorations:
            alone = layout.part and layout.part.root.get("showMasterSp") in _OFF
            parts = [part for part in (None if alone else layout.master.part, layout.part) if part]
            shapes = [
                shape for part in parts for shape in ShapeReader(part, layout, self.table_styles).shapes()
            ]
            self._decorations[layout] = named(shapes, "master")
        return self._decorations[layout]


class PptxSlide:
    def __init__(self, part: Part, presentation: Presentation, number: int) -> None:
        self._part, self._presentation, self._number = part, presentation, number

    @cached_property
    def _layout(self) -> Layout:
        return self._presentation.layout(self._part)

    def name(self) -> str:
        return value(child(self._part.root, "cSld"), "name")

    def shapes(self) -> list[Shape]:
        reader = ShapeReader(self._part, self._layout, self._presentation.table_styles, self._number)
        return reader.shapes(self._animations())

    def _animations(self) -> list[tuple[str, Animation]]:
        timing = self._part.sections.get("timing")
        return [
            (value(next(node.iter("{*}spTgt"), None), "spid"), kind)
            for node in (() if timing is None else timing.iter("{*}cTn"))
            if (kind := PPTX_ANIMATIONS.get(node.get("presetClass", "")))
        ]

    def master_shapes(self) -> list[Shape]:
        return (
            []
            if self._part.root.get("showMasterSp") in _OFF
            else self._presentation.decorations(self._layout)
        )

    def master_placeholders(self) -> list[Shape]:
        master, styles = self._layout.master, self._presentation.table_styles
        return (
            ShapeReader(master.part, Layout(None, master), styles, self._number).shapes()
            if master.part
            else []
        )

    def background(self) -> Fill | None:
        return own_background(self._part, self._layout.master.palette) or self._layout.background

    def notes(self) -> str:
        """Impress shows text boxes on the notes page too, but a presenter sees only its body."""
        part = self._part.related("notesSlide")
        if part is None:
            return ""
        marks = (mark for mark in part.root.iter("{*}ph") if mark.get("type", "body") == "body")
        bodies = (child(shape, "txBody") for mark in marks for shape in mark.iterancestors("{*}sp"))
        style = self._layout.master.plain_look.text
        return text_of(each for body in bodies for each in style.paragraphs(body, part, self._number))

    def comments(self) -> list[str]:
        part = self._part.related("comments")
        comments = part.root.iterchildren("{*}cm") if part else ()
        return ["".join(text.text or "" for text in each.iter("{*}text", "{*}t")) for each in comments]

    def playback(self) -> Playback:
        root = self._part.root
        transition = self._transition()
        effect = next((name for name in children(transition) if name not in ("sndAc", "extLst")), None)
        wait = value(transition, "advTm")
        return Playback(
            hidden=root.get("show") in _OFF,
            transition=PPTX_TRANSITIONS.get(effect, "other") if effect else None,
            advance_after=whole(wait) / 1000 if wait else None,
            sound=self._part.attachment(relationship_id(child(transition, "sndAc", "stSnd", "snd"), "embed")),
            animations=[kind for _, kind in self._animations()],
        )

    def _transition(self) -> Element | None:
        """A newer effect comes first, before its stand-in for older applications."""
        if self._part.sections.keys().isdisjoint(("transition", "AlternateContent")):
            return None
        holders = self._part.root.iterchildren("{*}transition", "{*}AlternateContent")
        return next((found for holder in holders for found in holder.iter("{*}transition")), None)
