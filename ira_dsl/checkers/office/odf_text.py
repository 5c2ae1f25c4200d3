"""OpenDocument paragraphs, as plain text and as formatted runs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ira_dsl.checkers.colors import BLACK, Rgb
from ira_dsl.checkers.office.fonts import ExactFontName
from ira_dsl.checkers.office.odf_styles import (
    SIDES,
    STYLE,
    TABLE,
    TEXT,
    XLINK,
    Properties,
    StyleName,
    Styles,
    attributes,
    color,
    count,
    fraction,
    length,
)
from ira_dsl.checkers.office.package import Element
from ira_dsl.checkers.office.runs import (
    ZERO,
    Alignment,
    Caps,
    Field,
    Lines,
    Link,
    Paragraph,
    ParagraphFormat,
    StyleLabel,
    TabAlignment,
    TabStop,
    TextFormat,
    heading_level,
    plain_bullet,
)
from ira_dsl.checkers.values import Length
from ira_dsl.limits import Limit

SPACES = Limit("repeated spaces in one paragraph", 10_000, "spaces")
PIECES = Limit("runs and tabs in one paragraph", 100_000, "runs")

PARAGRAPHS = (f"{TEXT}p", f"{TEXT}h")

_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_CHARACTERS = {f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}
_ASIDES = {f"{TEXT}{name}" for name in ("note", "number", "ruby-text", "tracked-changes", "script")}
_CONTENT_CONTROL = "{urn:org:documentfoundation:names:experimental:office:xmlns:loext:1.0}content-control"
_FIELDS: dict[str, Field] = {
    f"{TEXT}page-number": "page",
    f"{TEXT}page-count": "pages",
    f"{TEXT}date": "date",
    f"{TEXT}time": "time",
}
_ALIGNMENTS: dict[str, Alignment] = {
    "center": "center",
    "end": "right",
    "right": "right",
    "justify": "justify",
}
_TAB_ALIGNMENTS: dict[str, TabAlignment] = {"center": "center", "right": "right", "char": "decimal"}
_CAPS: dict[str, Caps] = {"uppercase": "upper", "lowercase": "lower", "capitalize": "title"}


class Context(NamedTuple):
    """What surrounds a piece of text."""

    styles: tuple[StyleName, ...] = ()
    link: str | None = None
    field: Field | None = None

    def inside(self, element: Element) -> "Context":
        is_link = element.tag == f"{TEXT}a"
        name = element.get(f"{TEXT}style-name", "Internet_20_link" if is_link else None)
        fixed = element.get(f"{TEXT}fixed") == "true"
        return Context(
            (*self.styles, ("text", name)) if name else self.styles,
            element.get(f"{XLINK}href") if is_link else self.link,
            self.field if fixed else _FIELDS.get(str(element.tag), self.field),
        )


class ListItem(NamedTuple):
    """Where a paragraph stands in a list. Only the first paragraph of an item is `marked`."""

    style: str | None
    level: int
    marked: bool


def _stored_pieces(element: Element, context: Context) -> Iterator[tuple[str | Element, Context]]:
    if element.text:
        yield element.text, context
    for child in element:
        tag = str(child.tag)
        if tag == f"{TEXT}s" or tag in _CHARACTERS:
            yield child, context
        elif tag == _CONTENT_CONTROL:
            yield from _stored_pieces(child, context)
        elif tag.startswith(TEXT) and tag not in _ASIDES and child.get(f"{TEXT}is-hidden") != "true":
            if tag in _FIELDS and not child.text:
                yield "#", context.inside(child)
            yield from _stored_pieces(child, context.inside(child))
        elif child.get(f"{TEXT}anchor-type") == "as-char":
            yield "", context
        if child.tail:
            yield child.tail, context


def pieces(paragraph: Element, context: Context) -> Iterator[tuple[str, Context]]:
    """Stored white space collapses as in HTML; spaces, tabs and breaks that count are elements."""
    after_space, spaces = True, 0
    for number, (piece, inner) in enumerate(_stored_pieces(paragraph, context)):
        if number > PIECES.most:
            raise PIECES.exceeded("a paragraph")
        if isinstance(piece, str):
            text = _WHITE_SPACE.sub(" ", piece)
            yield text.removeprefix(" ") if after_space else text, inner
            after_space = text.endswith(" ")
            continue
        after_space = False
        if piece.tag in _CHARACTERS:
            yield _CHARACTERS[str(piece.tag)], inner
        else:
            repeat = count(piece.get(f"{TEXT}c"))
            spaces += repeat
            SPACES.enforce(spaces, "a paragraph")
            yield " " * repeat, inner


def plain_text(paragraph: Element) -> str:
    """Return the text of a `text:p` or `text:h`, without notes, comments and frames."""
    text = paragraph.text or ""
    if not len(paragraph) and text.isprintable() and "  " not in text:
        return text.removeprefix(" ")
    return "".join(text for text, _ in pieces(paragraph, Context()))


def blocks(container: Element, item: ListItem | None = None) -> Iterator[tuple[Element, ListItem | None]]:
    """Yield the paragraphs and tables of a body, cell or text box, from within lists and sections too."""
    for child in container.iterchildren(f"{TEXT}*", f"{TABLE}table"):
        tag = str(child.tag)
        if tag in PARAGRAPHS or tag == f"{TABLE}table":
            yield child, item
            item = item and item._replace(marked=False)
        elif tag == f"{TEXT}list":
            style = child.get(f"{TEXT}style-name") or (item.style if item else None)
            for entry in child.iterchildren(f"{TEXT}list-item", f"{TEXT}list-header"):
                marked = entry.tag == f"{TEXT}list-item"
                yield from blocks(entry, ListItem(style, item.level + 1 if item else 0, marked))
        elif tag not in _ASIDES and not tag.endswith("-source") and child.get(f"{TEXT}display") != "none":
            yield from blocks(child, item)


def text_format(properties: Properties) -> TextFormat:
    """Interpret resolved `text` properties."""
    get = properties.get
    weight, position = get("font-weight", ""), get("text-position", "")
    rise = (
        1 if position.startswith("super") else -1 if position.startswith("sub") else fraction(position) or 0
    )
    return TextFormat(
        font=ExactFontName(get("font-family", "").partition(",")[0].strip("'\"")),
        size=round(length(get("font-size")) or 12, 1),
        bold=weight == "bold" or count(weight, 0) >= 600,
        italic=get("font-style") in ("italic", "oblique"),
        underline=get("text-underline-style", "none") != "none",
        strike=get("text-line-through-style", "none") != "none",
        color=BLACK if get("use-window-font-color") == "true" else color(get("color")) or BLACK,
        highlight=color(get("background-color")),
        subscript=rise < 0,
        superscript=rise > 0,
        caps="small" if get("font-variant") == "small-caps" else _CAPS.get(get("text-transform", "")),
        hidden=get("display") == "none",
    )


def _paragraph_format(properties: Properties) -> ParagraphFormat:
    get = properties.get
    height = length(get("line-height")) or length(get("line-height-at-least")) or None
    return ParagraphFormat(
        alignment=_ALIGNMENTS.get(get("text-align", ""), "left"),
        line_spacing=None if height else Lines(round(fraction(get("line-height")) or 1, 2)),
        line_height=height,
        space_before=length(get("margin-top")) or ZERO,
        space_after=length(get("margin-bottom")) or ZERO,
        indent=length(get("margin-left")) or ZERO,
        right_indent=length(get("margin-right")) or ZERO,
        first_line=length(get("text-indent")) or ZERO,
        fill=color(get("background-color")),
        borders=tuple(side for side in SIDES if get(f"border-{side}", "none") != "none"),
    )


class TextReader:
    """Reads paragraphs. `around` is the styles of the shape or cell that holds them, the outermost first."""

    def __init__(self, styles: Styles, *, paper: Rgb | None = None, tabs_from_indent: bool = True) -> None:
        """A highlight in the colour of the `paper` is none."""
        self.styles, self.paper, self._tabs_from_indent = styles, paper, tabs_from_indent
        self._text_formats: dict[Context, TextFormat] = {}
        self._formats: dict[tuple[tuple[StyleName, ...], ListItem | None], ParagraphFormat] = {}

    def paragraphs(self, container: Element, around: tuple[StyleName, ...] = ()) -> list[Paragraph]:
        found = blocks(container)
        return [self.paragraph(block, around, item) for block, item in found if block.tag in PARAGRAPHS]

    def paragraph(
        self, element: Element, around: tuple[StyleName, ...] = (), item: ListItem | None = None
    ) -> Paragraph:
        names = (*around, ("paragraph", element.get(f"{TEXT}style-name")))
        if (names, item) not in self._formats:
            self._formats[names, item] = self._resolve(names, item)
        format = self._formats[names, item]
        if element.tag == f"{TEXT}h":
            # A heading with no number is in a list only as far as the file goes.
            level = format.level if format.bullet else 0
            format = replace(format, heading=count(element.get(f"{TEXT}outline-level")), level=level)
        spans = [(text, self._text_format(inner)) for text, inner in pieces(element, Context(names)) if text]
        return Paragraph(spans, format)

    def _text_format(self, context: Context) -> TextFormat:
        if context not in self._text_formats:
            format = text_format(self.styles.properties("text", *context.styles))
            highlight = None if format.highlight == self.paper else format.highlight
            link = Link(context.link) if context.link else None
            self._text_formats[context] = replace(format, highlight=highlight, link=link, field=context.field)
        return self._text_formats[context]

    def _resolve(self, names: tuple[StyleName, ...], item: ListItem | None) -> ParagraphFormat:
        properties = self.styles.properties("paragraph", *names)
        format = replace(
            _paragraph_format(properties), style=StyleLabel(self.styles.display_name(*names[-1]))
        )
        format.heading = heading_level(format.style)
        if item:
            format = self._listed(format, names, item)
        return replace(format, tabs=self._tabs(names, format.indent if self._tabs_from_indent else 0))

    def _tabs(self, names: tuple[StyleName, ...], indent: float) -> tuple[TabStop, ...]:
        lists = [each for style in self.styles.elements(*names) for each in style.iter(f"{STYLE}tab-stops")]
        stops = map(attributes, lists[-1].iterchildren(f"{STYLE}tab-stop") if lists else ())
        return tuple(
            TabStop(
                Length(indent + (length(stop.get("position")) or 0)),
                _TAB_ALIGNMENTS.get(stop.get("type", ""), "left"),
            )
            for stop in stops
        )

    def _list_level(self, names: tuple[StyleName, ...], item: ListItem) -> Element | None:
        name = item.style or self.styles.inherited(*names[-1], "list-style-name")
        candidates = [
            each for style in self.styles.elements(*names) for each in style.iter(f"{TEXT}list-style")
        ]
        if (named := self.styles.find("list-style", name)) is not None:
            candidates.append(named)
        levels = (level for style in reversed(candidates) for level in style.iterchildren(f"{TEXT}*"))
        return next((level for level in levels if count(level.get(f"{TEXT}level")) == item.level + 1), None)

    def _listed(
        self, format: ParagraphFormat, names: tuple[StyleName, ...], item: ListItem
    ) -> ParagraphFormat:
        format = replace(format, level=item.level)
        level = self._list_level(names, item)
        if level is None:
            return format
        marker = attributes(level)
        if item.marked and marker.get("num-format"):
            pattern = marker.get("num-prefix", "") + marker["num-format"] + marker.get("num-suffix", "")
            format = replace(format, bullet=pattern, numbered=True)
        elif item.marked and level.tag != f"{TEXT}list-level-style-number":
            format = replace(format, bullet=plain_bullet(marker.get("bullet-char") or "•"))
        return self._list_indents(format, names[-1], level)

    def _list_indents(self, format: ParagraphFormat, name: StyleName, level: Element) -> ParagraphFormat:
        aligned = level.find(f".//{STYLE}list-level-label-alignment")
        if aligned is None:
            spacing = attributes(level.find(f"{STYLE}list-level-properties"))
            label, space = (length(spacing.get(key)) or 0 for key in ("min-label-width", "space-before"))
            return replace(
                format,
                indent=Length(format.indent + space + label),
                first_line=Length(format.first_line - label),
            )
        # A style's indents beat the list's only if they are set no further up than the list is.
        indents = attributes(aligned)
        chain = self.styles.chain(*name)
        owner = next((at for at, style in enumerate(chain) if style.get(f"{STYLE}list-style-name")), 0)
        for style in reversed(chain[: owner + 1]):
            indents |= attributes(style.find(f"{STYLE}paragraph-properties"))
        return replace(
            format,
            indent=length(indents.get("margin-left")) or ZERO,
            first_line=length(indents.get("text-indent")) or ZERO,
        )
