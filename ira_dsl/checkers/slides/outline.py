"""A deck in brief, for a model that must write rules about it."""

from collections import Counter
from typing import NamedTuple

from ira_dsl.checkers.display import literal
from ira_dsl.checkers.office.runs import Paragraph
from ira_dsl.checkers.slides.grid import Grid
from ira_dsl.checkers.slides.model import PAPER, Deck, Slide
from ira_dsl.checkers.slides.shapes import Shape
from ira_dsl.checkers.values import POINTS_PER_CM

_CHARACTERS = 7_000
_SLIDES_AT_MOST = 80
_EMPHASES = ("bold", "italic", "underline", "strike")


class Detail(NamedTuple):
    """How many of each thing are given."""

    shapes: int
    paragraphs: int
    characters: int
    looks: bool


_DETAILS = (
    Detail(0, 0, 30, False),
    Detail(8, 1, 24, False),
    Detail(10, 2, 30, True),
    Detail(24, 10, 60, True),
)


def _cm(*lengths: float) -> list[str]:
    return [f"{round(each / POINTS_PER_CM, 1):g}" for each in lengths]


def _cut(text: str, most: int) -> str:
    return literal(f"{text[:most]}…" if len(text) > most else text)


def _table(grid: Grid, detail: Detail) -> str:
    rows = [" | ".join(texts) for texts in grid.table.texts[: (detail.paragraphs + 2) // 3]]
    shown = " ".join(_cut(row, detail.characters) for row in rows)
    return f"{len(grid.heights)} rows, {len(grid.widths)} columns: {shown}"


def _look(paragraphs: list[Paragraph]) -> str:
    """Describe the first words, and say so if others differ."""
    formats = [format for each in paragraphs for text, format in each.spans if not text.isspace()]
    if not formats:
        return ""
    first, alignment = formats[0], paragraphs[0].alignment
    words = [literal(first.font[:30]), f"{first.size:g}pt", first.color]
    words += [name for name in _EMPHASES if getattr(first, name)]
    if alignment != "left":
        words.append(alignment)
    if any(each != first for each in formats):
        words.append("mixed")
    return f"({' '.join(words)})"


def _bullet(paragraph: Paragraph) -> str:
    return paragraph.bullet[:4] if paragraph.bullet and paragraph.text else ""


def _text(shape: Shape, detail: Detail) -> str:
    if shape.grid:
        return _table(shape.grid, detail)
    lines = [
        ">" * each.level + _bullet(each) + _cut(each.text, detail.characters)
        for each in shape.written[: detail.paragraphs]
    ]
    if len(shape.written) > len(lines):
        lines.append(f"… {len(shape.written)} paragraphs")
    if detail.looks and not shape.unseen:
        lines.append(_look(shape.written))
    return " ".join(lines).strip()


def _shape(slide: Slide, number: int, detail: Detail) -> str:
    shape = slide.shapes[number - 1]
    words = [f"  shape {number} {shape.kind}"]
    words += [
        f"(.{role})" for role in ("title", "body") if role != shape.kind and getattr(slide, role) is shape
    ]
    if shape.members:
        words.append(f"of {len(shape.members)}")
    if shape.shows_nothing:
        words.append("empty")
    elif shape.box and detail.looks:
        words.append("at {},{} size {}x{}".format(*_cm(*shape.box[:4])))
        facts = {
            f"turned {shape.rotation:g}°": shape.rotation,
            _cut(shape.form, 20): shape.kind == "figure",
            f"fill {shape.fill}": shape.fill,
            "shadow": shape.shadow,
        }
        words += [fact for fact, holds in facts.items() if holds]
        words += [*shape.filters, *shape.animations[:3]]
    return " ".join(filter(None, [*words, _text(shape, detail)]))


def _heading(slide: Slide, detail: Detail) -> str:
    facts = {
        "hidden": slide.hidden,
        f"background {slide.background or slide.paint.kind}": slide.paint != PAPER,
        f"transition {slide.transition}": slide.transition,
        f"advance_after {slide.advance_after}": slide.advance_after,
        f"{len(slide.animations)} animations": slide.animations,
        f"comments {' '.join(_cut(each, detail.characters) for each in slide.comments[:3])}": slide.comments,
        f"notes {_cut(slide.notes, detail.characters)}": slide.notes,
    }
    return ", ".join([str(slide), *(fact for fact, holds in facts.items() if holds)])


def _counted(shapes: list[Shape]) -> str:
    return ", ".join(f"{count} {kind}" for kind, count in Counter(shape.kind for shape in shapes).items())


def _slide(slide: Slide, detail: Detail) -> str:
    """Where shapes must be left out, the title, other text and pictures stay."""
    shapes = slide.shapes
    if not detail.shapes:
        words = _cut(slide.title.text or slide.text, detail.characters)
        return f"{slide} {words}: {_counted(shapes) or 'empty'}"
    ranks = [(each is not slide.title, not each.text, each.kind != "picture") for each in shapes]
    order = sorted(range(len(shapes)), key=ranks.__getitem__)
    lines = [_shape(slide, index + 1, detail) for index in sorted(order[: detail.shapes])]
    if rest := [shapes[index] for index in order[detail.shapes :]]:
        lines.append(f"  and {_counted(rest)}")
    return "\n".join([_heading(slide, detail), *lines])


def outline(deck: Deck) -> str:
    """All slides get the detail that there is room for, and the first ones a step more."""
    slides = deck.slides[:_SLIDES_AT_MOST]
    parts = [_slide(slide, _DETAILS[0]) for slide in slides]
    room = _CHARACTERS - sum(map(len, parts))
    for detail, index in ((detail, index) for detail in _DETAILS[1:] for index in range(len(slides))):
        fuller = _slide(slides[index], detail)
        room -= len(fuller) - len(parts[index])
        if room < 0:
            break
        parts[index] = fuller
    size = " x ".join(_cm(deck.width, deck.height))
    drawn = _counted(slides[-1].master_shapes) if slides else ""
    heading = f"{len(deck.slides)} slides, {size} cm. Shape N is .shape(N); > marks a deeper level."
    return "\n".join([heading, *parts, *([f"master_shapes of {slides[-1]}: {drawn}"] if drawn else [])])
