"""An odp file's slides."""

import re
from copy import deepcopy
from functools import cached_property

from ira_dsl.checkers.office.odf_styles import (
    DRAW,
    OFFICE,
    STYLE,
    TEXT,
    XLINK,
    Properties,
    attributes,
    length,
    require_odf,
)
from ira_dsl.checkers.office.package import Element, Package
from ira_dsl.checkers.office.runs import text_of
from ira_dsl.checkers.slides.effects import ODP_ANIMATIONS, ODP_TRANSITIONS, Animation, Transition
from ira_dsl.checkers.slides.files import Files
from ira_dsl.checkers.slides.limits import SLIDES
from ira_dsl.checkers.slides.model import Playback, StoredDeck, named
from ira_dsl.checkers.slides.odp.shapes import PLACEHOLDERS, ShapeReader, shape_elements
from ira_dsl.checkers.slides.odp.source import PRESENTATION, Source
from ira_dsl.checkers.slides.paint import Fill
from ira_dsl.checkers.slides.shapes import Shape
from ira_dsl.checkers.values import POINTS_PER_CM
from ira_dsl.outcomes import Absent

_CLASS = f"{PRESENTATION}class"
_ANIMATION = "{urn:oasis:names:tc:opendocument:xmlns:animation:1.0}"
_TARGET = "{urn:oasis:names:tc:opendocument:xmlns:smil-compatible:1.0}targetElement"
_DURATION = re.compile(r"PT(?:(\d{1,9})H)?(?:(\d{1,9})M)?(?:(\d{1,9}(?:\.\d{1,9})?)S)?", re.ASCII)
_DEFAULT_SIZE = (28 * POINTS_PER_CM, 21 * POINTS_PER_CM)


def read_odp(package: Package) -> StoredDeck:
    require_odf(package, "presentation")
    files = Files(package)
    body = files.xml("content.xml").find(f"{OFFICE}body/{OFFICE}presentation")
    if body is None:
        raise Absent(f"{package.path} holds no presentation")
    presentation, pages = Presentation(files, body), body.findall(f"{DRAW}page")
    SLIDES.enforce(len(pages), package.path)
    slides = [OdpSlide(page, presentation, number) for number, page in enumerate(pages, 1)]
    return StoredDeck(*presentation.page_size(slides[0].master if slides else None), slides, files.budget)


class Presentation:
    """What slides share, each thing read once."""

    def __init__(self, files: Files, body: Element) -> None:
        self.files = files
        path = f"{OFFICE}master-styles/{STYLE}master-page"
        masters = files.xml("styles.xml").iterfind(path) if "styles.xml" in files.package else ()
        self.masters = {master.get(f"{STYLE}name"): master for master in masters}
        declared = body.iterchildren(f"{PRESENTATION}footer-decl", f"{PRESENTATION}date-time-decl")
        self.declarations = {each.get(f"{PRESENTATION}name"): each for each in declared}
        self.content, self.shared = Source(files, "content.xml"), Source(files, "styles.xml")
        self._decorations: dict[Element, list[Shape]] = {}

    def page_size(self, master: Element | None) -> tuple[float, float]:
        name = attributes(master).get("page-layout-name")
        page = self.shared.styles.properties("page-layout", ("page-layout", name))
        width, height = length(page.get("page-width")), length(page.get("page-height"))
        return (width, height) if width and height else _DEFAULT_SIZE

    def decorations(self, master: Element) -> list[Shape]:
        if master not in self._decorations:
            drawn = (each for each in shape_elements(master) if not each.get(_CLASS))
            self._decorations[master] = named(list(map(ShapeReader(self.shared).shape, drawn)), "master")
        return self._decorations[master]


def _page_style(source: Source, page: Element) -> Properties:
    return source.styles.properties("drawing-page", ("drawing-page", page.get(f"{DRAW}style-name")))


class OdpSlide:
    def __init__(self, page: Element, presentation: Presentation, number: int) -> None:
        self._page, self._presentation, self._number = page, presentation, number
        self.master = presentation.masters.get(page.get(f"{DRAW}master-page-name"))

    @cached_property
    def _style(self) -> Properties:
        return _page_style(self._presentation.content, self._page)

    def name(self) -> str:
        name = self._page.get(f"{DRAW}name", "")
        return "" if name == f"page{self._number}" else name

    def shapes(self) -> list[Shape]:
        reader = ShapeReader(self._presentation.content, self._number, self._animations())
        return [*map(reader.shape, shape_elements(self._page)), *self._footers()]

    def _animations(self) -> list[tuple[str, Animation]]:
        return [
            (next(filter(None, (each.get(_TARGET) for each in node.iter("{*}*"))), ""), kind)
            for node in self._page.iter(f"{_ANIMATION}par", f"{_ANIMATION}iterate")
            if (kind := ODP_ANIMATIONS.get(node.get(f"{PRESENTATION}preset-class", "")))
        ]

    def _footers(self) -> list[Shape]:
        """The master holds the footer, date and number. A slide says which of them show, with what text."""
        if self.master is None or self._style.get("background-objects-visible") == "false":
            return []
        reader, shown = ShapeReader(self._presentation.shared, self._number), []
        for frame in self.master.iterchildren(f"{DRAW}frame"):
            role = frame.get(_CLASS)
            if role and self._style.get(f"display-{role}") == "true":
                shown.append(reader.shape(self._filled_in(frame, role)))
        return [shape for shape in shown if shape.text]

    def _filled_in(self, frame: Element, role: str) -> Element:
        declared = self._presentation.declarations.get(self._page.get(f"{PRESENTATION}use-{role}-name"))
        if declared is None:
            return frame
        frame = deepcopy(frame)
        current = declared.get(f"{PRESENTATION}source") == "current-date"
        for field in frame.iter(PRESENTATION + role):
            field.tag, field.text = (f"{TEXT}date" if current else f"{TEXT}span"), declared.text
        return frame

    def master_shapes(self) -> list[Shape]:
        hidden = self._style.get("background-objects-visible") == "false"
        return [] if hidden or self.master is None else self._presentation.decorations(self.master)

    def master_placeholders(self) -> list[Shape]:
        reader = ShapeReader(self._presentation.shared, self._number)
        frames = () if self.master is None else self.master.iterchildren(f"{DRAW}frame")
        return [reader.shape(_with_sample_text(each)) for each in frames if each.get(_CLASS) in PLACEHOLDERS]

    def background(self) -> Fill | None:
        own, shared = self._presentation.content.fill(self._style), self._presentation.shared
        if own.kind != "none" or self.master is None or self._style.get("background-visible") == "false":
            return own
        return shared.fill(_page_style(shared, self.master))

    def notes(self) -> str:
        frames = self._page.iterfind(f"{PRESENTATION}notes/*[@{_CLASS}='notes']")
        return "\n".join(
            self._text(frame) for frame in frames if frame.get(f"{PRESENTATION}placeholder") != "true"
        )

    def comments(self) -> list[str]:
        return [self._text(comment) for comment in self._page.iterchildren("{*}annotation")]

    def _text(self, holder: Element) -> str:
        source = self._presentation.content
        inner = holder.find(f"{DRAW}text-box")
        return text_of(
            source.paragraphs(holder if inner is None else inner, (("graphic", None),), self._number)
        )

    def playback(self) -> Playback:
        style, source = self._style, self._presentation.content
        wait = _DURATION.fullmatch(style.get("duration", "PT"))
        seconds = (
            sum(float(part or 0) * 60**power for power, part in enumerate(wait.groups()[::-1])) if wait else 0
        )
        styles = source.styles.chain("drawing-page", self._page.get(f"{DRAW}style-name"))
        sounds = (sound.get(f"{XLINK}href") for each in styles for sound in each.iter(f"{PRESENTATION}sound"))
        return Playback(
            hidden=style.get("visibility") == "hidden",
            transition=_transition(style),
            advance_after=seconds if style.get("transition-type") == "automatic" else None,
            sound=source.files.attachment(next(sounds, None)),
            animations=[kind for _, kind in self._animations()],
        )


def _with_sample_text(frame: Element) -> Element:
    frame = deepcopy(frame)
    frame.set(f"{PRESENTATION}placeholder", "false")
    for box in frame.iterchildren(f"{DRAW}text-box"):
        if not len(box):
            box.append(box.makeelement(f"{TEXT}p"))
            box[0].text = "Text"
    for field in list(frame.iter(f"{PRESENTATION}footer", f"{PRESENTATION}date-time")):
        field.tag, field.text = f"{TEXT}span", "Text"
    return frame


def _transition(style: Properties) -> Transition | None:
    if kind := style.get("type"):
        spellings = (f"{kind} {style.get('subtype')}", f"{kind} {style.get('direction')}", kind)
        return next((ODP_TRANSITIONS[each] for each in spellings if each in ODP_TRANSITIONS), "other")
    return None if style.get("transition-style", "none") == "none" else "other"
