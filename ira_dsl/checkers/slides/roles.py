"""Which shapes a viewer takes for a slide's title and its body. Many decks use no placeholders."""

from collections.abc import Sequence

from ira_dsl.checkers.slides.shapes import Shape

_LONGEST_TITLE = 150
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


def plain_words(text: str) -> str:
    """Spell text as someone who quotes it might: in any case, on one line, with straight quotes."""
    return " ".join(text.casefold().split()).translate(_STRAIGHT_QUOTES)


def _largest_type(shape: Shape) -> float:
    """Counts words only: a big numeral or quotation mark is decoration."""
    spans = (span for paragraph in shape.written for span in paragraph.spans)
    return max((format.size for text, format in spans if any(map(str.isalpha, text))), default=0)


def title_among(shapes: Sequence[Shape], textboxes: Sequence[Shape]) -> Shape | None:
    """`textboxes` run from top to bottom, so that the upper of two in one size wins."""
    if placeholders := [shape for shape in shapes if shape.kind == "title"]:
        return max(placeholders, key=lambda shape: bool(shape.text))
    largest = max(textboxes, key=_largest_type, default=None)
    if largest is None or largest.kind not in ("textbox", "figure") or not _largest_type(largest):
        return None
    return largest if len(largest.text) <= _LONGEST_TITLE else None


def body_among(shapes: Sequence[Shape], textboxes: Sequence[Shape], title: Shape) -> Shape | None:
    others = [shape for shape in textboxes if shape is not title]
    candidates = (
        *(shape for kind in ("body", "subtitle") for shape in shapes if shape.kind == kind and shape.text),
        *sorted(others, key=lambda shape: -len(shape.text)),
        *(shape for shape in shapes if shape.kind in ("body", "subtitle")),
    )
    return next(iter(candidates), None)
