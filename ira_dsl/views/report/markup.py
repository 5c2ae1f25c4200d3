"""Builds HTML as a tree, so that text can never become markup."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from ira_dsl.checkers.display import printable

_LONGEST_TEXT = 20_000
_TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*)|(?P<text>\b[rf]{0,2}|)(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')"""
    r"|(?P<word>^(?:task|let|rule|check|guard)\b|\b(?:and|or|not|in|is|if|else|for|lambda)\b)"
    r"|(?P<constant>\b(?:\d[\d.]*|True|False|None)\b)",
    re.MULTILINE,
)


def _visible(text: str) -> str:
    """Control characters, and those that turn the writing direction, are shown as escapes."""
    cut = f"… ({len(text):,} characters)" if len(text) > _LONGEST_TEXT else ""
    return "\n".join(map(printable, text[:_LONGEST_TEXT].replace("\t", "    ").split("\n"))) + cut


def tag(kind: str, /, *children: Element | str | None, **attributes: object) -> Element:
    """`kind` is `name.class.class`. An underscore in an attribute's name stands for a hyphen."""
    name, *classes = kind.split(".")
    element = Element(
        name, {key.replace("_", "-"): printable(str(value)) for key, value in attributes.items()}
    )
    if classes:
        element.set("class", " ".join(classes))
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif child and len(element):
            element[-1].tail = (element[-1].tail or "") + _visible(child)
        elif child:
            element.text = (element.text or "") + _visible(child)
    return element


def badge(status: str) -> Element:
    return tag(f"span.badge.{status}", status)


def tiles(figures: dict[str, str]) -> Element:
    return tag(
        "dl.tiles", *(tag("div", tag("dt", name), tag("dd", value)) for name, value in figures.items())
    )


def table(heads: Iterable[str], rows: Iterable[Iterable[Element | str]]) -> Element:
    body = (tag("tr", *(tag("td", cell) for cell in cells)) for cells in rows)
    head = tag("tr", *(tag("th", each, scope="col") for each in heads))
    return tag("div.scrolls", tag("table", tag("thead", head), tag("tbody", *body)))


def folded(title: str, *content: Element | None) -> Element:
    return tag("details.fold", tag("summary", title), *content)


def percent(part: float, whole: float = 1) -> str:
    return f"{part / whole:.1%}".replace(".0%", "%") if whole else "–"


def rule_code(source: str) -> Element:
    """The text of rules, highlighted."""
    if len(source) > _LONGEST_TEXT:
        return tag("pre", source)
    pieces: list[Element | str] = []
    position = 0
    for token in _TOKEN.finditer(source):
        pieces += [source[position : token.start()], tag(f"span.{token.lastgroup}", token[0])]
        position = token.end()
    return tag("pre", *pieces, source[position:])
