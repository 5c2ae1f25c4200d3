"""Pictures of slides, drawn by a LibreOffice of the judge's own."""

import json

from ira_dsl.checkers.images import Image
from ira_dsl.checkers.office.libreoffice import converted
from ira_dsl.checkers.office.odf_styles import is_odf
from ira_dsl.checkers.office.package import Package
from ira_dsl.checkers.pdf.document import Pdf
from ira_dsl.checkers.slides.opening import read_deck
from ira_dsl.checkers.state import Content
from ira_dsl.outcomes import Unknown

# Each way of exporting places letters a little differently. At this size that is lost, but a word is not.
_SIDE = 256
_SWITCHES = {"ExportHiddenSlides": "true", "UseLosslessCompression": "true"}
_OPTIONS = {name: {"type": "boolean", "value": state} for name, state in _SWITCHES.items()}


def _as_pdf(content: Content) -> Pdf:
    """A PNG export holds only the first slide, so all are drawn at once through a PDF."""
    extension = "odp" if is_odf(content.parse(Package)) else "pptx"
    to = f"pdf:impress_pdf_Export:{json.dumps(_OPTIONS)}"
    return Pdf(Content(content.path, converted(content, extension, to, f"draw the slides of {content.path}")))


def render(content: Content, number: int) -> Image:
    pages, slides = content.parse(_as_pdf).pages, len(content.parse(read_deck).slides)
    if len(pages) != slides:
        raise Unknown(f"LibreOffice drew {len(pages)} of the {slides} slides of {content.path}")
    page = pages[number - 1].image
    width, height = (max(round(side * _SIDE / max(page.size)), 1) for side in page.size)
    picture = page.resize(width, height)
    picture.name = f"slide {number} of {content.path}"
    return picture
