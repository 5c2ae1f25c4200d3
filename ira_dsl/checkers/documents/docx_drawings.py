"""Pictures, shapes and embedded objects in a docx file, whether DrawingML or the older VML."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ira_dsl.checkers.documents.docx_properties import W, number
from ira_dsl.checkers.documents.docx_text import ALTERNATIVES
from ira_dsl.checkers.documents.parts import Drawing
from ira_dsl.checkers.office.attachments import Attachments
from ira_dsl.checkers.office.cropping import Crop
from ira_dsl.checkers.office.odf_styles import SIDES, attributes, fraction, length
from ira_dsl.checkers.office.package import Element, Relationship, local_name
from ira_dsl.checkers.office.runs import ZERO
from ira_dsl.checkers.office.theme import EMU_PER_POINT
from ira_dsl.checkers.values import Length

_TEXT_BOX = f"{W}txbxContent"
_CSS = re.compile(r"([a-z-]{1,40}):([^;]*)")


def chosen(element: Element) -> Element:
    """The same drawing may be stored twice, for newer and for older readers."""
    return next(element.iterfind("*/*"), element) if element.tag == ALTERNATIVES else element


def _own(element: Element, *tags: str) -> Iterator[Element]:
    """Yield descendants with one of these names, but none from within a text box."""
    for child in element.iterchildren("{*}*"):
        if local_name(child) in tags:
            yield child
        elif child.tag != _TEXT_BOX:
            yield from _own(child, *tags)


def text_boxes(element: Element) -> Iterator[Element]:
    return _own(element, "txbxContent")


def _points(text: str | None) -> Length:
    return Length(number(text) / EMU_PER_POINT)


def _outline(element: Element) -> Drawing:
    frame = next(element.iterchildren("{*}inline", "{*}anchor"), None)
    if frame is not None:
        extent = attributes(frame.find("{*}extent"))
        drawing = Drawing(
            "shape", _points(extent.get("cx")), _points(extent.get("cy")), str(frame.tag).endswith("inline")
        )
        drawing.description = attributes(frame.find("{*}docPr")).get("descr", "")
        drawing.offset = tuple(_points(each.text) for each in frame.iterfind("*/{*}posOffset"))
        return drawing
    shape = next((each for each in element.iterchildren("{*}*") if each.get("style")), element)
    css = dict(_CSS.findall(shape.get("style", "")))
    width, height = (length(css.get(side)) or ZERO for side in ("width", "height"))
    return Drawing("shape", width, height, "absolute" not in css.get("position", ""), shape.get("alt", ""))


def _crop(image: Element) -> Crop:
    """DrawingML counts in thousandths of a per cent; VML in fractions, or in 65,536ths with an `f`."""
    rectangle, own = attributes(next(image.itersiblings("{*}srcRect"), None)), attributes(image)
    cuts = []
    for side in SIDES:
        new, old = rectangle.get(side[0]), own.get(f"crop{side}", "")
        share = number(re.sub(r"^\.", "0.", old).removesuffix("f")) / (65_536 if "f" in old else 1)
        cuts.append(fraction(new) or number(new) / 100_000 or share)
    return Crop(tuple(cuts))


def drawings(
    element: Element, files: Attachments, relationships: dict[str, Relationship]
) -> Iterator[Drawing]:
    """A group gives one drawing for each of its pictures."""
    is_object = (
        element.tag == f"{W}object"
        or str(element.tag).endswith("}oMath")
        or next(_own(element, "chart"), None) is not None
    )
    related = []
    for image in () if is_object else _own(element, "blip", "imagedata"):
        own = attributes(image)
        if (name := own.get("embed") or own.get("link") or own.get("id", "")) in relationships:
            related.append((files[relationships[name].target], _crop(image)))
    outline = _outline(element)
    for source, cropping in related:
        yield replace(outline, kind="picture", source=source, cropping=cropping)
    if not related:
        yield replace(outline, kind="object" if is_object else "shape")
