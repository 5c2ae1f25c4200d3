"""Formatted text, as text documents and slide decks share it.

A reader resolves each distinct format once and shares the object, so formats must never be changed in
place: use `dataclasses.replace`. A record inherits the fields of its format.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, TypeAlias

from ira_dsl.checkers.colors import BLACK, Color
from ira_dsl.checkers.declare import Doc, member, record
from ira_dsl.checkers.display import show
from ira_dsl.checkers.office.fonts import FontName
from ira_dsl.checkers.values import Length, Tolerant, equal, is_number

Alignment = Literal["left", "center", "right", "justify"]
Caps = Literal["upper", "lower", "title", "small"]
Effect = Literal["shadow", "outline", "overline", "relief"]
Field = Literal["page", "pages", "date", "time"]
TabAlignment = Literal["left", "center", "right", "decimal"]

ZERO = Length(0)
_SYMBOL_BULLETS = {"\uf0b7": "•", "\uf06c": "●", "\uf0a7": "▪", "\uf0d8": "➢", "\uf0fc": "✓"}
_SAME_STYLES = {"standard": "normal", "default paragraph style": "normal", "quotations": "quote"}
_NO_FONT = FontName("")
_SAMPLE = 'document("~/report.docx").paragraphs'


class Lines(float, Tolerant):
    """Line spacing, which each save may cut by one per cent."""

    __slots__ = ()

    def same_as(self, other: Any) -> bool:
        return is_number(other) and abs(self - other) < 0.03


class Link(str, Tolerant):
    """An address, to which saving may add a final slash."""

    __slots__ = ()

    def same_as(self, other: Any) -> bool:
        return isinstance(other, str) and self.rstrip("/") == other.rstrip("/")


class StyleLabel(str, Tolerant):
    """A style's name. Word and LibreOffice each have their own for some built-in styles."""

    __slots__ = ()

    def same_as(self, other: Any) -> bool:
        return isinstance(other, str) and _style_key(self) == _style_key(other)


def _style_key(name: str) -> str:
    name = name.casefold().replace("text body", "body text").removeprefix("lo-")
    return _SAME_STYLES.get(name, name)


def heading_level(style: str) -> int:
    """The built-in heading styles are headings by their names alone."""
    name, _, level = style.partition(" ")
    return int(level) if name == "Heading" and level in tuple("123456789") else 0


def plain_bullet(marker: str) -> str:
    """Spell a bullet from the Symbol or Wingdings font in Unicode."""
    return _SYMBOL_BULLETS.get(marker, marker)


@dataclass(unsafe_hash=True)
class TextFormat:
    font: Annotated[
        FontName, Doc("In pptx only, Liberation Sans equals Arial, and so on.", 'run.font == "Arial"')
    ] = _NO_FONT
    size: Annotated[float, Doc("In points.", "run.size == 11")] = 12
    bold: Annotated[bool, Doc("Is it bold?", "run.bold")] = False
    italic: Annotated[bool, Doc("Is it italic?", "not run.italic")] = False
    underline: Annotated[bool, Doc("Is it underlined?", "not run.underline")] = False
    strike: Annotated[bool, Doc("Is it struck through?", "not run.strike")] = False
    color: Annotated[Color, Doc("Automatic is black.", 'run.color == "red"')] = BLACK
    highlight: Annotated[Color | None, Doc("The colour behind it.", 'run.highlight == "yellow"')] = None
    subscript: Annotated[bool, Doc("Is it lowered?", "not run.subscript")] = False
    superscript: Annotated[bool, Doc("Is it raised?", "not run.superscript")] = False
    caps: Annotated[Caps | None, Doc("A capitals effect.", "run.caps == None")] = None
    letter_spacing: Annotated[float, Doc("On slides, in points.", "run.letter_spacing == 0")] = 0
    effects: Annotated[Sequence[Effect], Doc("In odp only.", "len(run.effects) == 0")] = ()
    hidden: Annotated[bool, Doc("Hidden text is in no `.text` but its run's.", "not run.hidden")] = False
    link: Annotated[str | None, Doc("Where its hyperlink leads.", "run.link == None")] = None
    field: Annotated[Field | None, Doc("What fills it in.", "run.field == None")] = None

    @property
    def marks_spaces(self) -> bool:
        """Can a space in this format be told from a plain one?"""
        return self.underline or self.strike or self.highlight is not None


Span: TypeAlias = tuple[str, TextFormat]


@record("run", f"{_SAMPLE}[1].runs[1]")
class Run(TextFormat):
    """A stretch of text in one format, as the reader sees it."""

    text: Annotated[str, Doc("Its text.", 'run.text == "urgent"')]

    def __init__(self, text: str, format: TextFormat, place: str = "") -> None:
        vars(self).update(vars(format))
        self.text, self.format, self.place = text, format, place

    def __str__(self) -> str:
        return show(self.text[:40]) + (f" in {self.place}" if self.place else "")

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Run)
            and self.text == other.text
            and equal(vars(self.format), vars(other.format))
        )

    def __hash__(self) -> int:
        return hash(self.text)


@record("tab_stop", f"{_SAMPLE}[2].tabs[0]")
@dataclass(frozen=True, eq=False)
class TabStop:
    """A tab stop that was set, as opposed to the default ones."""

    position: Annotated[Length, Doc("From the left margin.", "tab_stop.position == cm(12)")]
    alignment: Annotated[TabAlignment, Doc("How text meets it.", 'tab_stop.alignment == "right"')] = "left"

    def __str__(self) -> str:
        return f"{self.alignment} at {show(self.position)}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TabStop) and equal(vars(self), vars(other))

    def __hash__(self) -> int:
        return hash(self.alignment)


@dataclass(unsafe_hash=True)
class ParagraphFormat:
    style: Annotated[str, Doc("Its style's name.", 'paragraph.style == "Lead"')] = ""
    heading: Annotated[int, Doc("Its heading level from 1, else 0.", "paragraph.heading == 0")] = 0
    alignment: Annotated[Alignment, Doc("Across the line.", 'paragraph.alignment == "left"')] = "left"
    line_spacing: Annotated[
        float | None, Doc("In lines; none if fixed.", "paragraph.line_spacing == 1.5")
    ] = 1
    line_height: Annotated[Length | None, Doc("If fixed or a minimum.", "paragraph.line_height == None")] = (
        None
    )
    space_before: Annotated[Length, Doc("Above it.", "paragraph.space_before == 0")] = ZERO
    space_after: Annotated[Length, Doc("Below it.", "paragraph.space_after == pt(6)")] = ZERO
    indent: Annotated[Length, Doc("From the left.", "paragraph.indent == 0")] = ZERO
    right_indent: Annotated[Length, Doc("From the right.", "paragraph.right_indent == 0")] = ZERO
    first_line: Annotated[Length, Doc("Added to `indent` there.", "paragraph.first_line == cm(1)")] = ZERO
    level: Annotated[int, Doc("Its depth in a list, from 0.", "paragraph.level == 0")] = 0
    bullet: Annotated[
        str | None, Doc('Its marker or pattern: "•", "1.", "a)".', "paragraph.bullet == None")
    ] = None
    numbered: Annotated[bool, Doc("Is its marker a number?", "not paragraph.numbered")] = False
    tabs: Annotated[Sequence[TabStop], Doc("Its tab stops, in order.", "len(paragraph.tabs) == 0")] = ()
    fill: Annotated[Color | None, Doc("Its background.", "paragraph.fill == None")] = None
    borders: Annotated[Sequence[str], Doc("Of top, left, bottom, right.", "len(paragraph.borders) == 0")] = ()


def joined(spans: Iterable[Span]) -> list[Span]:
    """Join neighbours of one format, so that where an application split its runs does not matter."""
    groups: list[tuple[list[str], TextFormat]] = []
    for text, format in spans:
        if groups and (groups[-1][1] is format or groups[-1][1] == format):
            groups[-1][0].append(text)
        elif text:
            groups.append(([text], format))
    return [("".join(texts), format) for texts, format in groups]


def _as_shown(text: str, caps: Caps | None, previous: str) -> str:
    if caps == "title":
        return "".join(
            char.upper() if left.isspace() else char
            for left, char in zip(previous + text, text, strict=False)
        )
    return text if caps is None else text.lower() if caps == "lower" else text.upper()


@record("paragraph", f"{_SAMPLE}[1]")
class Paragraph(ParagraphFormat):
    """A paragraph, with its formatting as the reader sees it."""

    text: Annotated[str, Doc("As typed; a line break is `\\n`.", 'paragraph.text.startswith("The")')]
    page_breaks: Annotated[int, Doc("Forced since the text before it.", "paragraph.page_breaks == 0")] = 0
    section: Annotated[str, Doc("The last heading before it.", 'paragraph.section == "Summary"')] = ""
    number: Annotated[
        int | None,
        Doc('In a document, its count in a numbered list: 3 for "c)".', "paragraph.number == None"),
    ] = None

    def __init__(self, spans: Iterable[Span], format: ParagraphFormat, place: str = "") -> None:
        """`place` names it in messages. Its owner may set it later, before `runs` is read."""
        self.__dict__ = format.__dict__.copy()
        self.spans, self.format, self.place = list(spans), format, place
        self.text = "".join([text for text, format in self.spans if not format.hidden])

    def __str__(self) -> str:
        return f"{self.place or 'paragraph'} {show(self.text[:40])}"

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Paragraph)
            and (self.text, self.runs) == (other.text, other.runs)
            and equal(vars(self.format), vars(other.format))
        )

    def __hash__(self) -> int:
        return hash(self.text)

    @cached_property
    @member('paragraph.shown.startswith("The")')
    def shown(self) -> str:
        """Its text with capitals effects applied."""
        parts = [" "]
        for text, format in self.spans:
            if text and not format.hidden:
                parts.append(_as_shown(text, format.caps, parts[-1][-1]))
        return "".join(parts[1:])

    @cached_property
    @member("any(r.bold for r in paragraph.runs)")
    def runs(self) -> list[Run]:
        """Split where the format changes; plain white space is no run."""
        return [
            Run(text, format, self.place)
            for text, format in joined(self.spans)
            if format.marks_spaces or format.field or not text.isspace()
        ]

    @cached_property
    @member("paragraph.characters[paragraph.text.find('urgent')].bold")
    def characters(self) -> Sequence[Run]:
        """One run for each character of `text`."""
        return Characters(self)


class Characters(Sequence[Run]):
    """Makes each run when it is asked for: a book has millions of characters."""

    def __init__(self, paragraph: Paragraph) -> None:
        self._text, self._place = paragraph.text, paragraph.place
        self._formats = [format for text, format in paragraph.spans if not format.hidden for _ in text]

    def __len__(self) -> int:
        return len(self._text)

    def __getitem__(self, index: int | slice) -> Run | list[Run]:  # type: ignore[override]
        if isinstance(index, slice):
            return [self._run(each) for each in range(len(self))[index]]
        return self._run(index)

    def _run(self, index: int) -> Run:
        return Run(self._text[index], self._formats[index], self._place)


def text_of(paragraphs: Iterable[Paragraph]) -> str:
    return "\n".join(paragraph.text for paragraph in paragraphs)


def runs_of(paragraphs: Iterable[Paragraph]) -> list[Run]:
    return [run for paragraph in paragraphs for run in paragraph.runs]
