"""A deck in brief, for a model that must write rules about it."""

from collections import Counter

from ira_dsl.checkers.display import literal
from ira_dsl.checkers.slides.model import PAPER, Deck, Slide
from ira_dsl.checkers.slides.shapes import Shape
from ira_dsl.checkers.values import POINTS_PER_CM

_CHARACTERS = 5_000
_SHAPES_ON_A_SLIDE = 24
_PARAGRAPHS_IN_A_SHAPE = 8
_WORDS = 50
_TITLES_AT_MOST = 60


def _cm(*lengths: float) -> list[str]:
    return [f"{round(each / POINTS_PER_CM, 1):g}" for each in lengths]


def _cut(text: str, most: int = _WORDS) -> str:
    return literal(text[:most] + "…" * (len(text) > most))


def _text(shape: Shape) -> str:
    if shape.grid:
        first = " | ".join(shape.grid.table.texts[0]) if shape.grid.heights else ""
        return f"{len(shape.grid.heights)} rows, {len(shape.grid.widths)} columns, first row {_cut(first)}"
    lines = [
        ">" * each.level + "•" * bool(each.bullet and each.text) + _cut(each.text)
        for each in shape.written[:_PARAGRAPHS_IN_A_SHAPE]
    ]
    if len(shape.written) > len(lines):
        lines.append(f"… {len(shape.written)} paragraphs")
    run = next((run for paragraph in shape.written for run in paragraph.runs), None)
    if run and not shape.unseen:
        lines.append(f"({run.size:g} pt{' bold' * run.bold} {run.color})")
    return " ".join(lines)


def _shape(number: int, shape: Shape) -> str:
    words = [f"  shape {number} {shape.kind}"]
    if shape.members:
        words.append(f"of {len(shape.members)}")
    if shape.box and shape.kind != "title":
        words.append("at {},{} size {}x{}".format(*_cm(*shape.box[:4])))
    if shape.kind == "figure":
        words += [_cut(shape.form), shape.fill or ""]
    return " ".join(filter(None, [*words, _text(shape)]))


def _heading(slide: Slide) -> str:
    facts = {
        "hidden": slide.hidden,
        f"background {slide.background or slide.paint.kind}": slide.paint != PAPER,
        f"transition {slide.transition}": slide.transition,
        f"notes {_cut(slide.notes)}": slide.notes,
    }
    return ", ".join([str(slide), *(fact for fact, holds in facts.items() if holds)])


def _in_full(slide: Slide) -> str:
    """Where shapes must be left out, those with text and pictures stay."""
    numbered = list(enumerate(slide.shapes, 1))
    numbered.sort(key=lambda each: (not each[1].text, each[1].kind != "picture"))
    lines = [_shape(*each) for each in sorted(numbered[:_SHAPES_ON_A_SLIDE], key=lambda each: each[0])]
    more = [f"  … {len(numbered)} shapes in all"] if len(numbered) > len(lines) else []
    return "\n".join([_heading(slide), *lines, *more])


def _in_brief(slide: Slide) -> str:
    kinds = Counter(shape.kind for shape in slide.shapes)
    counted = ", ".join(f"{count} {kind}" for kind, count in kinds.items())
    return f"{slide} {_cut(slide.title.text or slide.text, 30)}: {counted or 'empty'}"


def outline(deck: Deck) -> str:
    """The first slides are given in full, as far as there is room, and the rest by a line each."""
    size = " x ".join(_cm(deck.width, deck.height))
    lines = [f"{len(deck.slides)} slides, {size} cm. Shape N is shapes[N-1]; > marks a deeper level."]
    room = _CHARACTERS
    for slide in deck.slides[:_TITLES_AT_MOST]:
        lines.append(_in_full(slide) if room > 0 else _in_brief(slide))
        room -= len(lines[-1])
    return "\n".join(lines)
