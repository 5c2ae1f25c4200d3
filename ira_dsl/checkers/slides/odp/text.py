"""Paragraphs as Impress formats them."""

from dataclasses import replace

from ira_dsl.checkers.office.odf_styles import TEXT, StyleName, Styles, length
from ira_dsl.checkers.office.odf_text import Context, ListItem, TextReader, plain_text
from ira_dsl.checkers.office.package import Element
from ira_dsl.checkers.office.runs import Effect, Paragraph, ParagraphFormat, TextFormat

_EFFECTS: dict[str, Effect] = {
    "text-shadow": "shadow",
    "text-outline": "outline",
    "text-overline-style": "overline",
    "font-relief": "relief",
}
_SPAN, _STYLE_NAME = f"{TEXT}span", f"{TEXT}style-name"


class SlideText(TextReader):
    def __init__(self, styles: Styles) -> None:
        super().__init__(styles)
        self._full_formats: dict[Context, TextFormat] = {}
        self._patterns: dict[object, tuple[TextFormat, ParagraphFormat]] = {}

    def on_slide(
        self, block: Element, names: tuple[StyleName, ...], item: ListItem | None, number: int
    ) -> Paragraph:
        """Most paragraphs are one run, and differ from an earlier one in nothing but their words."""
        run = block[0] if len(block) == 1 and not block.text else block
        if len(run) or not run.text or (run is not block and (run.tag != _SPAN or run.tail)):
            return self._numbered(self.paragraph(block, names, item), number)
        key = (names, item, block.tag, block.get(_STYLE_NAME), run is block or run.get(_STYLE_NAME))
        if known := self._patterns.get(key):
            return Paragraph([(plain_text(run), known[0])], known[1])
        paragraph = self._numbered(self.paragraph(block, names, item), number)
        if paragraph.spans:
            self._patterns[key] = paragraph.spans[0][1], paragraph.format
        return paragraph

    @staticmethod
    def _numbered(paragraph: Paragraph, number: int) -> Paragraph:
        """Fill in the slide's number, and drop what only text documents have."""
        format = paragraph.format
        if format.tabs or format.style or format.fill or format.borders:
            format = replace(format, tabs=(), style="", fill=None, borders=())
        spans = [(str(number) if each.field == "page" else text, each) for text, each in paragraph.spans]
        return Paragraph(spans, format)

    def _text_format(self, context: Context) -> TextFormat:
        if context not in self._full_formats:
            get = self.styles.properties("text", *context.styles).get
            self._full_formats[context] = replace(
                super()._text_format(context),
                letter_spacing=round(length(get("letter-spacing")) or 0, 1),
                effects=tuple(
                    name for key, name in _EFFECTS.items() if get(key, "none") not in ("none", "false")
                ),
            )
        return self._full_formats[context]
