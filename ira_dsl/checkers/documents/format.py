"""What text documents contribute to `unchanged`, `diff` and the digest."""

from collections.abc import Iterator, Sequence

from ira_dsl.checkers.declare import Doc
from ira_dsl.checkers.display import literal
from ira_dsl.checkers.documents.places import parse_place
from ira_dsl.checkers.documents.reading import read_document
from ira_dsl.checkers.formats import Difference, Format, Selector, declare_format
from ira_dsl.checkers.state import Content

_SUFFIXES = frozenset({".docx", ".odt"})

# Between the two versions of the sample, only the word "urgent" in paragraph 2 became bold.
_PLACES = {
    "paragraph N": (
        "From 1, as at first; or `paragraphs N-M`. New things: `new_tables at paragraph 3`.",
        "paragraph 2",
    ),
    "paragraph 'TEXT'": ("Each paragraph that held this text.", "paragraph 'urgent'"),
    "text 'TEXT'": ("Only those characters, wherever they occurred.", "bold at text 'urgent'"),
    "section 'HEADING'": ("A heading and all under it, additions too.", "section 'Summary'"),
    "table N row R column C": ("Row and column are optional.", "table 1 row 2"),
    "picture N": ("From 1.", "picture 1"),
    "headings": ("All that were there.", "headings"),
    "tables, pictures, contents, header, footer, footnotes, comments, text boxes": (
        "New ones too.",
        "footer",
    ),
}
_SAME_AS_FIELDS = (
    "font size bold italic underline strike color highlight subscript superscript caps hidden link field "
    "heading alignment line_spacing line_height space_before space_after indent right_indent first_line "
    "level bullet numbered number tabs fill borders"
)
_PROPERTIES = {
    "text": "The wording, new and deleted paragraphs too.",
    "case": "Letter case, typed or as an effect.",
    "format": "All formatting.",
    "style": "What another paragraph style brought.",
    "inserted": "Anything new.",
    "deleted": "Anything gone.",
    "new_paragraphs": "With the empty lines beside them.",
    "new_tables": "With the empty lines beside them.",
    "new_pictures": "With the empty lines beside them.",
    "blank_lines": "Empty paragraphs.",
    "page_breaks": "With the empty lines beside them.",
    "page": "All of `page_style`.",
    "merges": "Of table cells.",
    "picture_size": "Of a picture that stays.",
    "picture_position": "Of a picture that stays.",
    "crop": "Of a picture, with the size that it brings.",
    "tracked_changes": "Accepting them.",
} | dict.fromkeys(_SAME_AS_FIELDS.split(), "As the field.")


def _example(entry: str) -> str:
    entries = dict.fromkeys(
        [entry] if "urgent" in entry or entry.startswith(("paragraph", "section")) else [entry, "bold"]
    )
    return f'unchanged("~/report.docx", ignore={literal(list(entries))})'


def _differences(old: Content, new: Content, ignore: Sequence[Selector]) -> Iterator[Difference]:
    from ira_dsl.checkers.documents.differences import differences

    return differences(old.parse(read_document), new.parse(read_document), ignore)


def _outline(content: Content) -> str:
    from ira_dsl.checkers.documents.outline import outline

    return outline(content.parse(read_document))


TEXT_DOCUMENT = declare_format(
    Format(
        name="a text document",
        claims=lambda content: content.suffix in _SUFFIXES,
        differences=_differences,
        outline=_outline,
        places={form: Doc(text, _example(entry)) for form, (text, entry) in _PLACES.items()},
        properties={name: Doc(text, _example(name)) for name, text in _PROPERTIES.items()},
        validate_place=parse_place,
        suffixes=_SUFFIXES,
    )
)
