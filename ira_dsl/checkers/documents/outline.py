"""A text document in brief, for a model that must write rules about it."""

from collections import Counter
from collections.abc import Iterator
from statistics import multimode

from ira_dsl.checkers.display import literal, show
from ira_dsl.checkers.documents.model import Document
from ira_dsl.checkers.documents.parts import Block, PageStyle
from ira_dsl.checkers.office.runs import Paragraph, ParagraphFormat, TextFormat
from ira_dsl.checkers.office.tables import Table
from ira_dsl.checkers.office.text_changes import RUN_PROPERTIES
from ira_dsl.checkers.values import equal

_FIRST_BLOCKS, _LAST_BLOCKS, _LATER_LANDMARKS = 30, 3, 20
_TEXT_BUDGET = 4000
_LEAST_TEXT, _OPENING_TEXT = 48, 600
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
    notes = ["page break before"] if paragraph.page_breaks else []
    if paragraph.text.strip():
        notes.append(_unlike(paragraph.format, plain, _NOTABLE[1:] if paragraph.heading else _NOTABLE))
    if paragraph.number is not None:
        notes.append(f"number={paragraph.number}")
    marked = [(run, look) for run in paragraph.runs[:50] if (look := _unlike(run, usual, RUN_PROPERTIES))]
    for run, look in marked[:_SHOWN]:
        notes.append(look if len(paragraph.runs) == 1 else f"{_cut(run.text)} {look}")
    if len(marked) > _SHOWN:
        notes.append("…")
    return f"{_cut(paragraph.text, size)} {'; '.join(filter(None, notes))}".rstrip()


def _table(table: Table, usual: TextFormat) -> str:
    rows = " ".join(f"[{', '.join(map(_cut, row[:8]))}]" for row in table.texts[:_SHOWN])
    runs = (run for paragraph in table.paragraphs[:200] for run in paragraph.runs)
    looks = list(dict.fromkeys(filter(None, (_unlike(run, usual, RUN_PROPERTIES) for run in runs))))
    size = f"{len(table.rows)} rows x {len(table.columns)} columns"
    unusual = f" with text in {'; '.join(looks[:_SHOWN])}" if looks else ""
    return f"{table}: {size} {rows}{unusual}"


def _is_landmark(block: Block) -> bool:
    return isinstance(block, Table) or block.heading > 0


def _chosen(blocks: list[Block]) -> list[int]:
    """The start and the end, and headings and tables in between."""
    indices = range(len(blocks))
    landmarks = [at for at in indices[_FIRST_BLOCKS:] if _is_landmark(blocks[at])]
    return sorted({*indices[:_FIRST_BLOCKS], *landmarks[:_LATER_LANDMARKS], *indices[-_LAST_BLOCKS:]})


def _sizes(blocks: list[Block]) -> list[int]:
    """Share out the budget: short paragraphs need little, and tasks often name the first and the last."""
    needs = [len(block.text) if isinstance(block, Paragraph) else 0 for block in blocks]
    long = [at for at, need in enumerate(needs) if need > 2 * _LEAST_TEXT]
    sizes = {at: min(needs[at], _OPENING_TEXT) for at in long[:1] + long[-1:]}
    left = _TEXT_BUDGET - sum(sizes.values())
    waiting = sorted(set(range(len(blocks))) - set(sizes), key=needs.__getitem__)
    for done, at in enumerate(waiting):
        sizes[at] = min(needs[at], max(left // (len(waiting) - done), _LEAST_TEXT))
        left -= sizes[at]
    return [sizes[at] for at in range(len(blocks))]


def _page(style: PageStyle, is_only: bool) -> str:
    margins = " ".join(f"{side}={literal(margin)}" for side, margin in style.margins.items())
    start = f" from {style.paragraphs[0].place}" if style.paragraphs and not is_only else ""
    notes = [style.orientation, f"{literal(style.width)} x {literal(style.height)}", f"margins {margins}"]
    if style.columns > 1:
        notes.append(f"{style.columns} columns")
    if style.first_number is not None:
        notes.append(f"first_number={style.first_number}")
    return f"page{start}: {', '.join(notes)}"


def _lines(document: Document) -> Iterator[str]:
    usual = _usual_format(document.paragraphs)
    body = [(each.style, each.line_spacing) for each in document.paragraphs if each.text and not each.heading]
    style, spacing = next(iter(multimode(body)), ("", 1))
    plain = ParagraphFormat(style=style, line_spacing=spacing)
    look = f"{_unlike(usual, TextFormat(size=0), RUN_PROPERTIES)} line_spacing={show(plain.line_spacing)}"
    yield f"text document, {len(document.paragraphs)} paragraphs (N is .paragraphs[N-1]), mostly {look}"
    chosen = _chosen(document.blocks)
    sizes = _sizes([document.blocks[index] for index in chosen])
    for previous, index, size in zip([-1, *chosen], chosen, sizes, strict=False):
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
            number = f", page number {aside.page_number}" if aside.page_number else ""
            yield f"{aside}: {_cut(aside.text, 60)}{number}"
    for page in document.page_styles[:_SHOWN]:
        yield _page(page, len(document.page_styles) == 1)
    if document.contents:
        yield f"a table of contents with {len(document.contents)} entries"
    if document.tracked_changes:
        yield "has tracked changes"


def outline(document: Document) -> str:
    return "\n".join(_lines(document))
