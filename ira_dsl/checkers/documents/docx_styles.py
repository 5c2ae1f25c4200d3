"""Formats resolved through a docx file's defaults, table styles, numbering and styles."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ira_dsl.checkers.documents.counting import Count
from ira_dsl.checkers.documents.docx_properties import (
    VAL,
    Layer,
    W,
    flatten,
    is_on,
    number,
    paragraph_format,
    related_part,
    text_format,
    value_of,
)
from ira_dsl.checkers.office.budget import STYLE_STEPS, Budget
from ira_dsl.checkers.office.package import Element, Package
from ira_dsl.checkers.office.runs import ParagraphFormat, StyleLabel, TextFormat, heading_level, plain_bullet
from ira_dsl.checkers.office.theme import Theme
from ira_dsl.limits import NESTING

_FIRST_NUMBERS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "none": ""}
_STEPS_PER_FORMAT = 150
_NESTED = frozenset(f"{W}{name}" for name in ("tabs", "numPr", "pBdr", "tcBorders", "tblBorders"))


class TablePosition(NamedTuple):
    """A table's style, and its conditions that apply to one cell, the weakest first."""

    style: str | None
    conditions: tuple[str, ...]


class Resolved(NamedTuple):
    """What all the paragraphs with the same properties share."""

    format: ParagraphFormat
    breaks_page: bool
    listed: tuple[str, int] | None
    """Its list, and its depth there."""

    text: Layer
    plain: TextFormat
    """Of a run that sets nothing."""

    text_formats: dict[object, TextFormat]


class WordStyles:
    def __init__(self, package: Package, main: str) -> None:
        self.theme = Theme.of(package, main)
        self._steps = Budget(STYLE_STEPS, package.path)
        self._flattened: dict[Element | None, Layer] = {}
        self._styles: dict[str | None, Element] = {}
        self._defaults: dict[str, str | None] = {}
        self._base: dict[str, Layer] = {"pPr": {}, "rPr": {}}
        if found := related_part(package, main, "styles"):
            self._index(found[1])
        self.numbering = Numbering(package, main)
        self._layers: dict[tuple[str | None, str, tuple[str, ...]], Layer] = {}
        self._resolved: dict[object, Resolved] = {}
        self._inherited_text: dict[object, tuple[Layer, TextFormat, dict[object, TextFormat]]] = {}

    def _index(self, root: Element) -> None:
        self._base = {
            name: flatten(root.find(f"{W}docDefaults/{W}{name}Default/{W}{name}")) for name in self._base
        }
        for style in root.iterchildren(f"{W}style"):
            self._styles[style.get(f"{W}styleId", "")] = style
            if is_on(style.get(f"{W}default")):
                self._defaults[style.get(f"{W}type", "paragraph")] = style.get(f"{W}styleId")

    def _chain(self, name: str | None) -> list[Element]:
        """Return a style's ancestors and then itself."""
        chain: list[Element] = []
        while (style := self._styles.get(name)) is not None and style not in chain:
            NESTING.enforce(len(chain), "a style's ancestry")
            self._steps.spend(len(style) + len(chain))
            chain.append(style)
            name = value_of(style, "basedOn")
        return chain[::-1]

    def _set_in(self, holder: Element, group: str) -> Layer:
        properties = holder.find(W + group)
        if properties not in self._flattened:
            self._flattened[properties] = flatten(properties)
        self._steps.spend(len(holder) + len(self._flattened[properties]))
        return self._flattened[properties]

    def layer(self, name: str | None, group: str, conditions: tuple[str, ...] = ()) -> Layer:
        """Return what a style and its ancestors set in a group such as `rPr`."""
        if (name, group, conditions) not in self._layers:
            chain = self._chain(name)
            special = [
                each
                for condition in conditions
                for style in chain
                for each in style.iterchildren(f"{W}tblStylePr")
                if each.get(f"{W}type") == condition
            ]
            layers = (self._set_in(holder, group) for holder in chain + special)
            self._layers[name, group, conditions] = {
                key: value for each in layers for key, value in each.items()
            }
        return self._layers[name, group, conditions]

    def paragraph(self, properties: Element | None, table: TablePosition | None) -> Resolved:
        key = (table, None if properties is None else markup_key(properties))
        if (resolved := self._resolved.get(key)) is None:
            resolved = self._resolved[key] = self._resolve(flatten(properties), table)
        return resolved

    def run(self, properties: Element, paragraph: Resolved) -> TextFormat:
        key = markup_key(properties)
        if (format := paragraph.text_formats.get(key)) is None:
            own = flatten(properties)
            layer = {**paragraph.text, **self.layer(own.get("rStyle"), "rPr"), **own}
            format = paragraph.text_formats[key] = self._text_format(layer)
        return format

    def _text_format(self, layer: Layer) -> TextFormat:
        self._steps.spend(len(layer) + _STEPS_PER_FORMAT)
        return _shared(text_format(layer, self.theme))

    def _inherited(self, style: str | None, table: TablePosition | None, group: str) -> dict[str, str]:
        from_table = self.layer(table.style, group, table.conditions) if table else {}
        # Google Docs calls the default style `normal`, and LibreOffice then puts defaults above table styles.
        defaults = self._base[group] if value_of(self._styles.get(style), "name") == "normal" else {}
        return {**self._base[group], **from_table, **defaults, **self.layer(style, group)}

    def _resolve(self, own: Layer, table: TablePosition | None) -> Resolved:
        style = own.get("pStyle") if own.get("pStyle") in self._styles else self._defaults.get("paragraph")
        layer = self._inherited(style, table, "pPr")
        listed = {**layer, **own}
        depth = int(number(listed.get("numPr.ilvl")))
        level = self.numbering.level(listed.get("numPr.numId"), depth)
        if level is not None:
            layer |= self._set_in(level, "pPr")
            if own.get("numPr.numId") in (None, layer.get("numPr.numId")):
                layer |= self._set_with_list(style)
        layer |= own
        self._steps.spend(4 * len(layer) + _STEPS_PER_FORMAT + len(self._styles.get(style, ())))
        name = value_of(self._styles.get(style), "name") or ""
        format = replace(paragraph_format(layer, self.theme), style=StyleLabel(_capitalised(name)))
        format.heading = heading_level(format.style) or format.heading
        if level is not None:
            format = _with_marker(format, level, depth)
        if (style, table) not in self._inherited_text:
            text = self._inherited(style, table, "rPr")
            self._inherited_text[style, table] = text, self._text_format(text), {}
        item = None if level is None else (listed["numPr.numId"], depth)
        return Resolved(
            format, is_on(layer.get("pageBreakBefore")), item, *self._inherited_text[style, table]
        )

    def _set_with_list(self, name: str | None) -> Layer:
        """What a style sets beats its list only from the ancestor that names the list downwards."""
        layer: dict[str, str] = {}
        for style in self._chain(name):
            own = self._set_in(style, "pPr")
            layer = dict(own) if "numPr.numId" in own else {**layer, **own}
        return layer


def markup_key(properties: Element) -> object:
    """Tell properties apart without interpreting them. What a paragraph's mark holds is left out."""
    key: list[object] = []
    for each in properties[:]:
        tag = each.tag
        key += tag, markup_key(each) if tag in _NESTED else tuple(each.items())
    return tuple(key)


@lru_cache(maxsize=1024)
def _shared(format: TextFormat) -> TextFormat:
    """Give equal formats one identity, which makes comparing two documents quick."""
    return format


def _capitalised(name: str) -> str:
    """Word stores some built-in names in lower case, and shows them with a capital."""
    return name.capitalize() if name.startswith(("heading ", "caption", "header", "footer")) else name


def _with_marker(format: ParagraphFormat, level: Element, depth: int) -> ParagraphFormat:
    kind, pattern = value_of(level, "numFmt") or "decimal", value_of(level, "lvlText") or ""
    if kind == "bullet":
        return replace(format, level=depth, bullet=plain_bullet(pattern) or None)
    first = _FIRST_NUMBERS.get(kind, "1")
    if not first or "%" not in pattern:
        return format if format.heading else replace(format, level=depth)
    return replace(format, level=depth, numbered=True, bullet=re.sub(r"%\d(.*%\d)?", first, pattern[:100]))


class Numbering:
    """The definitions of lists, and how far each has counted."""

    def __init__(self, package: Package, main: str) -> None:
        found = related_part(package, main, "numbering")
        children = list(found[1].iterchildren(f"{W}num", f"{W}abstractNum")) if found else []
        self._lists = {each.get(f"{W}numId"): each for each in children if each.tag == f"{W}num"}
        self._abstract = {each.get(f"{W}abstractNumId"): each for each in children if each.tag != f"{W}num"}
        self._by_style = {
            link.get(VAL): each for each in children for link in each.iterchildren(f"{W}styleLink")
        }
        self._levels = {
            each: {level.get(f"{W}ilvl"): level for level in each.iter(f"{W}lvl")} for each in children
        }
        self._bases = {
            each: value_of(each, "abstractNumId") or value_of(each, "numStyleLink") for each in children
        }
        self._counts: dict[str | None, Count] = defaultdict(Count)
        self._starts: dict[tuple[str, int], int] = {}

    def count(self, list_id: str, depth: int) -> int:
        """Lists of one abstract list share its count. One with its own start restarts it, once."""
        instance, restart = self._lists[list_id], None
        if (list_id, depth) not in self._starts:
            override = instance.find(f"{W}lvlOverride[@{W}ilvl='{depth}']")
            if (start := value_of(override, "startOverride")) is not None:
                restart = int(number(start))
            first = int(number(value_of(self.level(list_id, depth), "start")))
            self._starts[list_id, depth] = first if restart is None else restart
        return self._counts[self._bases[instance]].next(depth, self._starts[list_id, depth], restart)

    def level(self, list_id: str | None, depth: int) -> Element | None:
        """A list's own level beats that of its abstract list, which may stand for a list style's."""
        instance = self._lists.get(list_id) if list_id not in (None, "0") else None
        abstract = None if instance is None else self._abstract.get(self._bases[instance])
        linked = None if abstract is None else self._by_style.get(self._bases[abstract])
        levels = (
            self._levels[each].get(str(depth)) for each in (instance, linked, abstract) if each is not None
        )
        return next((level for level in levels if level is not None), None)
