"""What PDFium makes of a file. These functions run isolated."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from ira_dsl.limits import Limit
from ira_dsl.outcomes import Absent

PAGES = Limit("pages of a PDF", 20_000, "pages")

_RENDERED_SIDE = 1024
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# PDFium joins a line that ends in a hyphen to the next, and marks the place.
_LINE_END_HYPHENS = str.maketrans({"\ufffe": "-", "\x02": "-", "\xad": None})


class Source(NamedTuple):
    path: str
    data: bytes
    password: str


class Summary(NamedTuple):
    sizes: list[tuple[float, float]]
    metadata: dict[str, str]
    encrypted: bool


class Annotations(NamedTuple):
    fields: dict[str, str]
    comments: list[str]


@contextmanager
def _opened(source: Source) -> Iterator[Any]:
    import pypdfium2 as pdfium

    try:
        with closing(pdfium.PdfDocument(source.data, password=source.password or None)) as document:
            PAGES.enforce(len(document), source.path)
            document.init_forms()
            yield document
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            needs = "another password" if source.password else "a password"
            raise Absent(f"{source.path} needs {needs}") from None
        raise Absent(f"{source.path} is a broken PDF: {error}") from None


def _pages(document: Any, indexes: range | None = None) -> Iterator[Any]:
    for index in indexes or range(len(document)):
        with closing(document[index]) as page:
            yield page


def _string(getter: Callable[..., int], *args: object) -> str:
    import ctypes

    length = getter(*args, None, 0)
    buffer = (ctypes.c_ushort * (length // 2))()
    getter(*args, buffer, length)
    return bytes(buffer)[:-2].decode("utf-16-le", errors="replace")


def summarize(source: Source) -> Summary:
    from pypdfium2 import raw

    with _opened(source) as document:
        keys = ("Title", "Author", "Subject", "Keywords", "Creator", "Producer")
        metadata = {key.lower(): _string(raw.FPDF_GetMetaText, document, key.encode()) for key in keys}
        return Summary(
            [document.get_page_size(index) for index in range(len(document))],
            {key: value for key, value in metadata.items() if value},
            raw.FPDF_GetSecurityHandlerRevision(document) != -1,
        )


def read_lines(source: Source, indexes: range) -> list[list[str]]:
    with _opened(source) as document:
        return [_tidy(page.get_textpage().get_text_range()) for page in _pages(document, indexes)]


def _tidy(text: str) -> list[str]:
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    lines = unicodedata.normalize("NFC", text.translate(_LINE_END_HYPHENS)).splitlines()
    return [tidy for line in lines if (tidy := " ".join(line.split()))]


def render(source: Source, indexes: range) -> list[tuple[tuple[int, int], bytes]]:
    """Return the size and RGB bytes of each page."""
    with _opened(source) as document:
        bitmaps = (page.render(_RENDERED_SIDE / max(page.get_size())) for page in _pages(document, indexes))
        return [((each.width, each.height), each.to_pil().convert("RGB").tobytes()) for each in bitmaps]


def read_annotations(source: Source) -> Annotations:
    from pypdfium2 import raw

    found = Annotations({}, [])
    with _opened(source) as document:
        for page in _pages(document):
            for index in range(raw.FPDFPage_GetAnnotCount(page)):
                annotation = raw.FPDFPage_GetAnnot(page, index)
                kind = raw.FPDFAnnot_GetSubtype(annotation)
                if kind == raw.FPDF_ANNOT_WIDGET and document.formenv:
                    name = _string(raw.FPDFAnnot_GetFormFieldName, document.formenv, annotation)
                    found.fields[name] = _string(
                        raw.FPDFAnnot_GetFormFieldValue, document.formenv, annotation
                    )
                elif kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
                    found.comments.append(_string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
                raw.FPDFPage_CloseAnnot(annotation)
    return Annotations(found.fields, [comment for comment in found.comments if comment])
