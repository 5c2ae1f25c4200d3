"""DrawingML text, with its formatting resolved through lists of levels."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypeAlias

from ira_dsl.checkers.office.fonts import FontName
from ira_dsl.checkers.office.package import Element, relationship_id
from ira_dsl.checkers.office.runs import (
    Lines,
    Link,
    Paragraph,
    ParagraphFormat,
    Span,
    TextFormat,
    plain_bullet,
)
from ira_dsl.checkers.office.theme import fraction
from ira_dsl.checkers.slides.pptx.elements import child, children, is_on, local, points, spelling, whole
from ira_dsl.checkers.slides.pptx.paint import Palette
from ira_dsl.checkers.slides.pptx.parts import Part
from ira_dsl.checkers.values import Length

Settings: TypeAlias = dict[str, Any]
"""Some fields of a format, by name."""

_ALIGNMENTS = {"ctr": "center", "r": "right", "just": "justify"}
_CAPS = {"all": "upper", "small": "small"}
_INDENTS = {"marL": "indent", "marR": "right_indent", "indent": "first_line"}
_SPACES = {"spcBef": "space_before", "spcAft": "space_after"}
_NUMERALS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}
_TIME_FIELDS = {f"datetime{number}" for number in range(10, 14)}
_WORDS = re.compile(rb"t>[^<]+")
_DEEPEST_LEVEL = 8
_SYMBOL_BLOCK = 0xF000


def font_settings(holder: Element | None, palette: Palette) -> Settings:
    """Read the font and colour that a shape's or a table's style takes from the theme."""
    if holder is None:
        return {}
    font = palette.theme.font(holder.get("idx", "")) if holder.get("idx") in ("major", "minor") else None
    settings = {"font": font and FontName(font), "color": palette.color(holder)}
    return {name: setting for name, setting in settings.items() if setting}


def _run_settings(element: Element | None, palette: Palette) -> Settings:
    if element is None:
        return {}
    settings: Settings = {}
    for name, text in element.items():
        if name == "sz":
            settings["size"] = round(whole(text, 1800) / 100, 1)
        elif name in ("b", "i"):
            settings["bold" if name == "b" else "italic"] = is_on(text)
        elif name in ("u", "strike"):
            settings["underline" if name == "u" else "strike"] = text not in ("none", "noStrike")
        elif name == "baseline":
            settings |= {"subscript": fraction(text) < 0, "superscript": fraction(text) > 0}
        elif name == "spc":
            settings["letter_spacing"] = round(whole(text) / 100, 1)
        elif name == "cap":
            settings["caps"] = _CAPS.get(text)
    found = children(element)
    holder = found.get("solidFill", child(found.get("gradFill"), "gsLst", "gs"))
    if color := palette.color(holder):
        settings["color"] = color
    if "highlight" in found:
        settings["highlight"] = palette.color(found["highlight"])
    if "latin" in found and (font := found["latin"].get("typeface")):
        settings["font"] = FontName((palette.theme.font(font) or "") if font.startswith("+") else font)
    return settings


def _spacing(element: Element) -> tuple[float | None, Length | None]:
    """Return a distance either in lines or in points."""
    exact, share = child(element, "spcPts"), child(element, "spcPct")
    if exact is not None:
        return None, Length(whole(exact.get("val")) / 100)
    return 1 if share is None else Lines(round(fraction(share.get("val")), 2)), None


def _number_pattern(scheme: str) -> str:
    punctuation = next((form for ending, form in _PUNCTUATION.items() if scheme.endswith(ending)), "{}")
    return punctuation.format(_NUMERALS.get(scheme[:7], "1"))


def _paragraph_settings(element: Element | None) -> Settings:
    if element is None:
        return {}
    settings: Settings = {
        field: points(text) for name, field in _INDENTS.items() if (text := element.get(name))
    }
    if alignment := element.get("algn"):
        settings["alignment"] = _ALIGNMENTS.get(alignment, "left")
    for name, found in children(element).items():
        if name == "lnSpc":
            settings["line_spacing"], settings["line_height"] = _spacing(found)
        elif name in _SPACES:
            settings[_SPACES[name]] = _spacing(found)
        elif name == "buFont":
            settings["bullet_font"] = found.get("typeface", "")
        elif name == "buAutoNum":
            settings |= {"bullet": _number_pattern(found.get("type", "")), "numbered": True}
        elif name in ("buNone", "buChar", "buBlip"):
            settings |= {"bullet": None if name == "buNone" else found.get("char", "•"), "numbered": False}
    return settings


def _paragraph_format(settings: Settings, font_size: float) -> ParagraphFormat:
    for name in settings.keys() & _SPACES.values():
        lines, exact = settings[name]
        settings[name] = Length(lines * font_size) if exact is None else exact
    font, bullet = settings.pop("bullet_font", ""), settings.get("bullet")
    if bullet and len(bullet) == 1 and not settings["numbered"]:
        symbolic = font.startswith(("Wingdings", "Webdings", "Symbol")) and ord(bullet) < 256
        settings["bullet"] = plain_bullet(chr(_SYMBOL_BLOCK + ord(bullet)) if symbolic else bullet)
    return ParagraphFormat(**settings)


class TextStyle:
    """The formatting that a shape's text inherits. Each distinct format is resolved once."""

    def __init__(
        self,
        palette: Palette,
        parent: "TextStyle | None" = None,
        levels: Element | None = None,
        settings: Settings | None = None,
    ) -> None:
        self._palette, self._parent = palette, parent
        self._levels, self._settings = children(levels), settings or {}
        self._derived: dict[object, TextStyle] = {}
        self._inherited: dict[int, tuple[Settings, Settings]] = {}
        self._text_formats: dict[tuple[int, bytes], TextFormat] = {}
        self._paragraph_formats: dict[tuple[bytes, float], ParagraphFormat] = {}
        self._patterns: dict[bytes, tuple[list[TextFormat], ParagraphFormat]] = {}

    def derive(self, levels: Element | None, settings: Settings | None = None) -> "TextStyle":
        """Lay `settings` over this style, and a list of levels over both."""
        if not settings and (levels is None or not len(levels)):
            return self
        key = (spelling(levels), *(settings or {}).items())
        if key not in self._derived:
            self._derived[key] = TextStyle(self._palette, self, levels, settings)
        return self._derived[key]

    def paragraphs(self, body: Element | None, part: Part, number: int) -> list[Paragraph]:
        """Read a text body on the slide with this `number`."""
        if body is None:
            return []
        return [self._paragraph(each, part, number) for each in body.iterchildren("{*}p")]

    def _level(self, level: int) -> tuple[Settings, Settings]:
        if level not in self._inherited:
            paragraph, run = self._parent._level(level) if self._parent else ({}, {})
            run = run | self._settings
            for element in (self._levels.get("defPPr"), self._levels.get(f"lvl{level + 1}pPr")):
                paragraph = paragraph | _paragraph_settings(element)
                run = run | _run_settings(child(element, "defRPr"), self._palette)
            self._inherited[level] = paragraph, run
        return self._inherited[level]

    def _paragraph(self, element: Element, part: Part, number: int) -> Paragraph:
        """Most paragraphs differ from an earlier one in nothing but their words."""
        part.files.budget.spend(1 + len(element) // 2)
        pattern = _WORDS.sub(b"t>-", spelling(element))
        texts = [each.text or "" for each in element.iter("{*}t")]
        part.files.characters.spend(sum(map(len, texts)))
        if known := self._patterns.get(pattern):
            return Paragraph(zip(texts, known[0], strict=True), known[1])
        paragraph = self._resolved(element, part, number)
        depends_on_slide = b"hlinkClick" in pattern or b"fld" in pattern
        if not depends_on_slide and texts == [text for text, _ in paragraph.spans]:
            self._patterns[pattern] = [format for _, format in paragraph.spans], paragraph.format
        return paragraph

    def _resolved(self, element: Element, part: Part, number: int) -> Paragraph:
        properties = element[0] if len(element) and local(element[0].tag) == "pPr" else None
        level = 0 if properties is None else min(max(whole(properties.get("lvl")), 0), _DEEPEST_LEVEL)
        spelled, style = spelling(properties), self
        if b"defRPr" in spelled:  # PowerPoint passes over it, but Impress applies it.
            style = self.derive(None, _run_settings(child(properties, "defRPr"), self._palette))
        spans = list(style._spans(element, level, part, number))
        key = (spelled, max([format.size for _, format in spans], default=0))
        if key not in self._paragraph_formats:
            settings = self._level(level)[0] | _paragraph_settings(properties)
            self._paragraph_formats[key] = _paragraph_format(settings | {"level": level}, key[1])
        return Paragraph(spans, self._paragraph_formats[key])

    def _spans(self, paragraph: Element, level: int, part: Part, number: int) -> Iterator[Span]:
        for run in paragraph.iterchildren("{*}r", "{*}br", "{*}fld"):
            found, kind = children(run), local(run.tag)
            text = "\n" if kind == "br" else (found["t"].text or "") if "t" in found else ""
            format = self._text_format(found.get("rPr"), level, part)
            field = run.get("type", "") if kind == "fld" else ""
            if field == "slidenum":
                yield str(number), replace(format, field="page")
            elif field.startswith("datetime"):
                yield text or "#", replace(format, field="time" if field in _TIME_FIELDS else "date")
            elif text:
                yield text, format

    def _text_format(self, properties: Element | None, level: int, part: Part) -> TextFormat:
        key = (level, spelling(properties))
        if key not in self._text_formats:
            settings = self._level(level)[1] | _run_settings(properties, self._palette)
            self._text_formats[key] = TextFormat(**settings)
        format = self._text_formats[key]
        link = child(properties, "hlinkClick") if b"hlinkClick" in key[1] else None
        return format if link is None else self._linked(format, link, part, b"solidFill" in key[1])

    def _linked(self, format: TextFormat, link: Element, part: Part, own_color: bool) -> TextFormat:
        """A link is underlined, in the theme's colour unless it was given one."""
        like_text = any(mark.get("val") == "tx" for mark in link.iter("{*}hlinkClr"))
        color = format.color if own_color or like_text else self._palette.link_color or format.color
        target = part.target(relationship_id(link)) or link.get("action")
        return replace(format, link=Link(target), color=color, underline=True) if target else format
