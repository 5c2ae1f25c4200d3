"""Decks in `unchanged`, `diff` and the digest."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from ira_dsl.checkers.declare import Doc
from ira_dsl.checkers.formats import Difference, Format, Selector, declare_format
from ira_dsl.checkers.office.budget import collector_paused
from ira_dsl.checkers.slides.opening import ODP_SUFFIXES, PPTX_SUFFIXES, read_deck
from ira_dsl.checkers.state import Content

_SUFFIXES = PPTX_SUFFIXES | ODP_SUFFIXES

_PLACES = {
    "slide N": ('By its initial number; also "slides 2-4,7" and "slide \'Title\'".', "slide 2"),
    "slide N KIND": (
        "Its shapes of a kind, `textboxes` or `notes`. Without a slide, on all.",
        "slide 2 title",
    ),
    "slide N shape M": ("From 1; also \"shape 'some of its text'\".", "slide 2 shape 1"),
    "slide N KIND paragraph M": ("From 1; also after `shape M`.", "slide 2 title paragraph 1"),
    "slide N table row R column C": ("From 1; either may be left out.", "slide 3 table row 1"),
}
_NAMED_FIELDS = (
    *("font", "bold", "italic", "underline", "strike", "color", "highlight", "subscript", "superscript"),
    *("caps", "link", "alignment", "line_spacing", "line_height", "space_before", "space_after", "indent"),
    *("right_indent", "first_line", "bullet", "numbered", "level", "width", "height", "rotation", "fill"),
    *("outline", "form", "vertical_alignment", "image", "background", "notes", "comments", "hidden"),
    *("transition", "advance_after", "animations", "shadow", "filters", "opacity"),
    *("outline_width", "borders", "letter_spacing", "effects"),
)
_PROPERTIES = {
    "text": "Wording, with paragraphs added and removed.",
    "format": "All formatting of text. A box that refits itself to its text never counts as changed.",
    "size": "Of text; of a picture, table or figure, also width and height.",
    "position": "Where shapes are.",
    "crop": "What is cut from pictures.",
    "rows": "Table rows added, removed or merged.",
    "columns": "Table columns added, removed or merged.",
    "stacking": "Which shape is in front.",
    "master": '`master_shapes`; also a place, as in "fill at master". What slides inherit changes on '
    'them: ignore "color at titles", "color at numbers" or "background".',
    "order": "Of slides. To allow a deletion, ignore the slide.",
    "orientation": "The slides' size, and the scaling that it brings.",
    "new_slides": "New slides.",
    "new_shapes": "New shapes.",
    "new_paragraphs": "New paragraphs in old shapes.",
} | dict.fromkeys(_NAMED_FIELDS, "The field of that name.")


def _differences(old: Content, new: Content, selectors: Sequence[Selector]) -> Iterator[Difference]:
    from ira_dsl.checkers.slides.comparison.selectors import Ignored
    from ira_dsl.checkers.slides.comparison.slides import deck_differences

    with collector_paused():
        found = deck_differences(old.parse(read_deck), new.parse(read_deck), Ignored(selectors))
        first = list(islice(found, 1))
    return chain(first, found)


def _outline(content: Content) -> str:
    from ira_dsl.checkers.slides.outline import outline

    return outline(content.parse(read_deck))


def _validate_place(text: str) -> None:
    from ira_dsl.checkers.slides.comparison.selectors import parse_place

    parse_place(text)


def _example(*selectors: str) -> str:
    """In the sample, the title of slide 2 was made bold."""
    listed = ", ".join(f'"{each}"' for each in dict.fromkeys(selectors))
    return f'unchanged("~/talk.pptx", ignore=[{listed}])'


DECK = declare_format(
    Format(
        name="a slide deck",
        claims=lambda content: content.suffix in _SUFFIXES,
        differences=_differences,
        outline=_outline,
        places={form: Doc(text, _example(place, "bold")) for form, (text, place) in _PLACES.items()},
        properties={name: Doc(text, _example(name, "bold")) for name, text in _PROPERTIES.items()},
        validate_place=_validate_place,
        suffixes=_SUFFIXES,
    )
)
