"""A text document in brief, for a model that must write rules about it."""

from collections import Counter
from collections.abc import Iterator
from statistics import multimode

from ira_dsl.checkers.display import literal, show
from ira_dsl.checkers.documents.model import Document
from ira_dsl.checkers.documents.parts import Block
from ira_dsl.checkers.office.runs import Paragraph, ParagraphFormat, TextFormat
from ira_dsl.checkers.office.tables import Table
from ira_dsl.checkers.office.text_changes import RUN_PROPERTIES
from ira_dsl.checkers.values import equal

_FIRST_BLOCKS, _LAST_BLOCKS, _LATER_LANDMARKS = 30, 3, 20
_TEXT_BUDGET = 2400
_SHOWN = 3
_NOTABLE = ("style", "heading", "alignment", "line_spacing", "bullet", "level", "tabs", "fill")


def _cut(text: str, size: int = 30) -> str:
    return literal(text if len(text) <= size else f"{text[: size - size // 4]}…{text[-(size // 4) :]}")


def _unlike(format: object, usual: object, names: tuple[str, ...]) -> str:
    values = ((name, getattr(format, name)) for name in names)
    unusual = [(name, value) for name, value in values if not equal(value, getattr(usual, name))]
    return " ".join(name if value is True else f"{name}={show(value)}" for name, value in unusual)


def _usual_format(paragraphs: list[Paragraph]) -> TextFormat:
    amounts: Counter[TextFormat] = Counter()
    for paragraph in paragraphs[:1000]:
        for text, format in paragraph.spans:
            amounts[format] += len(text)
    return max(amounts, key=amounts.__getitem__, default=TextFormat())


def _paragraph(paragraph: Paragraph, usual: TextFormat, plain: ParagraphFormat, size: int) -> str:
    notes = ["page break before"] * bool(paragraph.page_breaks)
    if paragraph.text.strip():
        notes.append(_unlike(paragraph.format, plain, _NOTABLE[1:] if paragraph.heading else _NOTABLE))
    marked = [(run, look) for run in paragraph.runs[:50] if (look := _unlike(run, usual, RUN_PROPERTIES))]
    for run, look in marked[:_SHOWN]:
        notes.append(look if len(paragraph.runs) == 1 else f"{_cut(run.text)} {look}")
    notes += ["…"] * (len(marked) > _SHOWN)
    return f"{_cut(paragraph.text, size)} {'; '.join(filter(None, notes))}".rstrip()


def _table(table: Table, usual: TextFormat) -> str:
    rows = " ".join(f"[{', '.join(map(_cut, row[:8]))}]" for row in table.texts[:_SHOWN])
    runs = (run for paragraph in table.paragraphs[:200] for run in paragraph.runs)
    looks = list(dict.fromkeys(filter(None, (_unlike(run, usual, RUN_PROPERTIES) for run in runs))))
    size = f"{len(table.rows)} rows x {len(table.columns)} columns"
    return f"{table}: {size} {rows}" + f" with text in {'; '.join(looks[:_SHOWN])}" * bool(looks)


def _chosen(blocks: list[Block]) -> list[int]:
    """The start and the end, and headings and tables in between."""
    indices = range(len(blocks))
    landmarks = [at for at in indices[_FIRST_BLOCKS:] if getattr(blocks[at], "heading", True)]
    return sorted({*indices[:_FIRST_BLOCKS], *landmarks[:_LATER_LANDMARKS], *indices[-_LAST_BLOCKS:]})


def _lines(document: Document) -> Iterator[str]:
    usual, page = _usual_format(document.paragraphs), document.page_styles[0]
    body = [(each.style, each.line_spacing) for each in document.paragraphs if each.text and not each.heading]
    style, spacing = next(iter(multimode(body)), ("", 1))
    plain = ParagraphFormat(style=style, line_spacing=spacing)
    look = f"{_unlike(usual, TextFormat(size=0), RUN_PROPERTIES)} line_spacing={show(plain.line_spacing)}"
    yield f"text document, {len(document.paragraphs)} paragraphs (N is .paragraphs[N-1]), mostly {look}"
    chosen = _chosen(document.blocks)
    size = min(max(_TEXT_BUDGET // max(len(chosen), 1), 48), 160)
    for previous, index in zip([-1, *chosen], chosen, strict=False):
        block = document.blocks[index]
        if index > previous + 1:
            yield "…"
        if isinstance(block, Table):
            yield _table(block, usual)
        else:
            yield f"{block.place.removeprefix('paragraph ')} {_paragraph(block, usual, plain, size)}"
    for picture in document.pictures[: 2 * _SHOWN]:
        yield f"{picture} in {picture.paragraph.place}: {literal(picture.width)} x {literal(picture.height)}"
    for asides in (
        document.headers,
        document.footers,
        document.footnotes,
        document.comments,
        document.text_boxes,
    ):
        for aside in [each for each in asides if each.text][:_SHOWN]:
            yield f"{aside}: {_cut(aside.text, 60)}" + f", page number {aside.page_number}" * bool(
                aside.page_number
            )
    yield f"page: {page.orientation}, {literal(page.width)} x {literal(page.height)}"
    if document.contents:
        yield f"a table of contents with {len(document.contents)} entries"
    if document.tracked_changes:
        yield "has tracked changes"


def outline(document: Document) -> str:
    return "\n".join(_lines(document))
