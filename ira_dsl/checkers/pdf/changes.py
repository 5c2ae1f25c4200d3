"""PDF files in `unchanged`."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from ira_dsl.checkers.declare import Doc
from ira_dsl.checkers.display import literal, show
from ira_dsl.checkers.formats import Difference, Format, Selector, declare_format
from ira_dsl.checkers.pdf.document import Page, Pdf, has_pdf_mark
from ira_dsl.checkers.state import Content

_PAGES = re.compile(r"pages? ([1-9]\d{0,5})(?:-([1-9]\d{0,5}))?")
_OUTLINED_CHARACTERS = 400


def _parse_pages(text: str) -> range:
    pages = _PAGES.fullmatch(text)
    if not pages or not (numbers := range(int(pages[1]), int(pages[2] or pages[1]) + 1)):
        raise ValueError('write "page 2", "pages 2-4", "appearance" or "fields"')
    return numbers


def _is_ignored(selectors: Sequence[Selector], aspect: str, number: int) -> bool:
    return any(
        each.property in (None, aspect) and (each.place is None or number in _parse_pages(each.place))
        for each in selectors
    )


def _differences(old: Content, new: Content, selectors: Sequence[Selector]) -> Iterator[Difference]:
    was, now = old.parse(Pdf), new.parse(Pdf)
    subject = f"pdf({literal(new.path)})"
    pairs = list(enumerate(zip_longest(was.pages, now.pages), 1))
    same_text = []
    for number, (before, after) in pairs:
        if _is_ignored(selectors, "text", number):
            continue
        if before is None or after is None:
            message = f"page {number} is {'gone' if after is None else 'new'}"
            yield Difference(message, f"page {number}", f"len({subject}.pages) == {len(now.pages)}")
        elif before.text != after.text:
            yield _text_difference(number, before, after)
        else:
            same_text.append((number, before, after))
    refilled = [name for name in was.fields | now.fields if was.fields.get(name) != now.fields.get(name)]
    if refilled and Selector("fields", None) in selectors:
        return  # What was filled in changes how the pages look.
    for name in refilled:
        value = now.fields.get(name)
        message = f"field {show(name)} was {show(was.fields.get(name))}, is now {show(value)}"
        yield Difference(message, "fields", f"{subject}.fields.get({literal(name)}) == {literal(value)}")
    if was.comments != now.comments and not any(each.place for each in selectors):
        yield Difference(f"its comments were {show(was.comments)}, are now {show(now.comments)}")
    for number, before, after in same_text:
        if not _is_ignored(selectors, "appearance", number) and before != after:
            change = "looks different" if before.has_size_of(after) else "has another size or direction"
            yield Difference(f"page {number} {change}", f"appearance at page {number}")


def _text_difference(number: int, before: Page, after: Page) -> Difference:
    was, now = next(
        pair for pair in zip_longest(before.lines, after.lines, fillvalue="") if len(set(pair)) > 1
    )
    return Difference(f"on page {number}, {show(was)} is now {show(now)}", f"page {number}")


def _outline(content: Content) -> str:
    found = content.parse(Pdf)
    first = found.pages[0]
    summary = f"PDF, {len(found.pages)} pages of {show(first.width)} x {show(first.height)}"
    fields = f", fields {show(found.fields)}" if found.fields else ""
    return f"{summary}{fields}; page 1: {literal(first.text[:_OUTLINED_CHARACTERS])}"


declare_format(
    Format(
        name="a PDF",
        claims=lambda content: (
            content.suffix == ".pdf" or (not content.suffix and has_pdf_mark(content.data))
        ),
        differences=_differences,
        outline=_outline,
        places={"pages N-M": Doc("From 1, or `page N`.", 'unchanged("~/letter.pdf", ignore=["page 2"])')},
        properties={
            "appearance": Doc("All but the words.", 'unchanged("~/letter.pdf", ignore=["appearance"])'),
            "fields": Doc("What is filled in a form.", 'unchanged("~/letter.pdf", ignore=["fields"])'),
        },
        validate_place=_parse_pages,
        suffixes=frozenset({".pdf"}),
    )
)
