"""The inside of docx paragraphs: runs, fields, links, breaks and whatever is anchored there."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from ira_dsl.checkers.documents.docx_properties import W
from ira_dsl.checkers.documents.docx_styles import Resolved, WordStyles
from ira_dsl.checkers.office.fonts import ExactFontName
from ira_dsl.checkers.office.odf_styles import attributes
from ira_dsl.checkers.office.package import Element, Relationship
from ira_dsl.checkers.office.runs import Field, Link, Span, TextFormat
from ira_dsl.limits import NESTING

REMOVED = frozenset({f"{W}del", f"{W}moveFrom"})
ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"

_RUN, _TEXT, _RUN_PROPERTIES = f"{W}r", f"{W}t", f"{W}rPr"
_SKIPPED = {f"{W}{name}" for name in ("pPr", "sdtPr", "sdtEndPr", "rt", "rubyPr")}
_CHARACTERS = {
    f"{W}tab": "\t",
    f"{W}ptab": "\t",
    f"{W}cr": "\n",
    f"{W}noBreakHyphen": "‑",
    f"{W}softHyphen": "\xad",
}
_ANCHORED = {ALTERNATIVES} | {
    f"{W}{name}"
    for name in ("drawing", "pict", "object", "footnoteReference", "endnoteReference", "commentReference")
}
_FIELDS: dict[str, Field] = {"PAGE": "page", "NUMPAGES": "pages", "DATE": "date", "TIME": "date"}
_ARGUMENT = re.compile(r'"([^"]*)"|(\S+)')
_SYMBOL = re.compile(r"[0-9a-cA-Ce-fE-F][0-9a-fA-F]{3}")


@dataclass
class _OpenField:
    code: str = ""
    kind: str | None = None
    """The first word of the code, once the result has begun."""

    link: str | None = None
    shown: bool = False

    def begin_result(self) -> None:
        words = [quoted or bare for quoted, bare in _ARGUMENT.findall(self.code[:4096])]
        self.kind = words[0].upper() if words else ""
        if self.kind == "HYPERLINK" and len(words) > 1:
            address = "" if words[1].startswith("\\") else words[1]
            marks = words[words.index("\\l") + 1 :] if "\\l" in words else []
            self.link = address + (f"#{marks[0]}" if marks else "")


@lru_cache(maxsize=4096)
def _within(format: TextFormat, link: str | None, field: Field | None) -> TextFormat:
    return replace(format, link=Link(link) if link else None, field=field)


class InlineReader:
    """Reads the paragraphs of one story in order, since a field can run over many."""

    def __init__(self, styles: WordStyles, relationships: dict[str, Relationship]) -> None:
        self._styles, self._relationships = styles, relationships
        self._fields: list[_OpenField] = []
        self.spans: list[Span] = []
        self.breaks: list[int] = []
        """For each page break, how many spans come before it."""
        self.anchored: dict[Element, int] = {}
        """Likewise for each note and drawing."""
        self.in_contents = False

    def start_paragraph(self) -> None:
        self.spans, self.breaks, self.anchored, self.in_contents = [], [], {}, False

    def read(self, container: Element, paragraph: Resolved, link: str | None = None) -> None:
        for child in container[:]:
            tag = child.tag
            if tag == _RUN:
                self._run(child, paragraph, link)
            elif tag in _SKIPPED:
                continue
            elif tag in REMOVED:
                # LibreOffice stores a comment that ends beside a deletion within it.
                self.anchored |= dict.fromkeys(child.iter(f"{W}commentReference"), len(self.spans))
            elif tag == f"{W}hyperlink":
                self.read(child, paragraph, self._address(child))
            elif tag == f"{W}fldSimple":
                self._open_field(child.get(f"{W}instr", "")).begin_result()
                self.read(child, paragraph, link)
                self._close_field(paragraph.plain)
            elif tag == ALTERNATIVES:
                self.read(next(child.iterchildren("{*}Choice", "{*}Fallback"), child), paragraph, link)
            elif str(tag).endswith("}oMath"):
                self.anchored[child] = len(self.spans)
            elif len(child):
                self.read(child, paragraph, link)

    def _address(self, hyperlink: Element) -> str:
        own = attributes(hyperlink)
        related = self._relationships.get(own.get("id", ""))
        return (related.target if related else "") + (f"#{own['anchor']}" if own.get("anchor") else "")

    def _run(self, run: Element, paragraph: Resolved, link: str | None) -> None:
        format = paragraph.plain
        for child in run[:]:  # lxml makes a short list sooner than an iterator.
            tag = child.tag
            if tag == _RUN_PROPERTIES:
                format = self._styles.run(child, paragraph) if len(child) else format
            elif tag != _TEXT:
                self._special(child, format, paragraph, link)
            elif text := child.text:
                if link or self._fields:
                    self._add(text, format, link)
                else:
                    self.spans.append((text, format))

    def _add(self, text: str, format: TextFormat, link: str | None) -> None:
        field = None
        for each in self._fields:
            if each.kind is None:
                each.code += text[:4096] if len(each.code) < 4096 else ""
                return
            each.shown = True
            link, field = each.link or link, _FIELDS.get(each.kind, field)
            self.in_contents |= each.kind == "TOC"
        self.spans.append((text, _within(format, link, field) if link or field else format))

    def _special(self, element: Element, format: TextFormat, paragraph: Resolved, link: str | None) -> None:
        tag = element.tag
        if tag in _CHARACTERS:
            self._add(_CHARACTERS[tag], format, link)
        elif tag == f"{W}br":
            kind = element.get(f"{W}type")
            if kind == "page":
                self.breaks.append(len(self.spans))
            elif kind != "column":
                self._add("\n", format, link)
        elif tag == f"{W}sym" and _SYMBOL.fullmatch(code := element.get(f"{W}char", "")):
            self._add(
                chr(int(code, 16)), replace(format, font=ExactFontName(element.get(f"{W}font", ""))), link
            )
        elif tag == f"{W}instrText" and self._fields and len(self._fields[-1].code) < 4096:
            self._fields[-1].code += element.text or ""
        elif tag == f"{W}fldChar":
            self._field_character(element.get(f"{W}fldCharType"), format)
        elif tag == f"{W}ruby":
            self.read(element, paragraph, link)
        elif tag in _ANCHORED and not format.hidden:
            self.anchored[element] = len(self.spans)

    def _field_character(self, kind: str | None, format: TextFormat) -> None:
        if kind == "begin":
            self._open_field("")
        elif self._fields and kind == "separate":
            self._fields[-1].begin_result()
        elif self._fields and kind == "end":
            self._close_field(format)

    def _open_field(self, code: str) -> _OpenField:
        NESTING.enforce(len(self._fields), "a field")
        self._fields.append(_OpenField(code))
        return self._fields[-1]

    def _close_field(self, format: TextFormat) -> None:
        """A page number shows whether or not a result was stored."""
        for field in self._fields[-1:]:
            field.begin_result()
            if not field.shown and field.kind in _FIELDS:
                self._add("#", format, None)
        del self._fields[-1:]
