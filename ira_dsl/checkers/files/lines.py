"""Plain text, compared line by line."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ira_dsl.checkers.declare import Doc
from ira_dsl.checkers.display import literal, show
from ira_dsl.checkers.files.text import text_of
from ira_dsl.checkers.formats import Difference, Format, Selector, declare_format
from ira_dsl.checkers.state import Content
from ira_dsl.limits import Limit
from ira_dsl.outcomes import Unknown

TEXT_LINES = Limit("lines of a text file", 1_000_000, "lines")

# Aligning lines takes quadratic time or worse, so a longer stretch is reported as one change.
_ALIGNED_LINES = 400
_OUTLINED_CHARACTERS = 600
_PLACE = re.compile(r"lines? (?:with (?P<text>.+)|(?P<first>[1-9]\d{0,8})(?:-(?P<last>[1-9]\d{0,8}))?)")


def lines_of(content: Content) -> list[str]:
    """Blank lines at the end cannot be seen, so they are left out."""
    text = text_of(content)
    TEXT_LINES.enforce(text.count("\n"), content.path)
    shown = text.rstrip()
    return text.split("\n")[: shown.count("\n") + 1] if shown else []


class _Line(NamedTuple):
    number: int
    text: str


class _Ignored:
    def __init__(self, selectors: Sequence[Selector]) -> None:
        if any(each.property and each.place for each in selectors):
            raise Unknown("in plain text, ignore a property or a place, not a property at a place")
        places = [_parse_place(each.place) for each in selectors if each.place]
        self.words = [place["text"] for place in places if place["text"]]
        self.spans = [(int(at["first"]), int(at["last"] or at["first"])) for at in places if at["first"]]
        self.additions = Selector("additions", None) in selectors
        self.whitespace = Selector("whitespace", None) in selectors

    def kept(self, content: Content) -> list[_Line]:
        lines = list(map(_Line._make, enumerate(lines_of(content), 1)))
        for word in self.words:
            lines = [line for line in lines if word not in line.text]
        if self.whitespace:
            return [_Line(line.number, text) for line in lines if (text := " ".join(line.text.split()))]
        return lines

    def covers(self, line: _Line) -> bool:
        return bool(self.spans) and any(first <= line.number <= last for first, last in self.spans)


def _parse_place(text: str) -> re.Match[str]:
    place = _PLACE.fullmatch(text)
    if place is None or int(place["last"] or 10**9) < int(place["first"] or 0):
        raise ValueError('write "line 3", "lines 3-5", "lines with TEXT", "additions" or "whitespace"')
    return place


def _joined(lines: Sequence[_Line]) -> str:
    return "\n".join(["", *(line.text for line in lines), ""])


def _only_ignored_changed(old: list[_Line], new: list[_Line], ignored: _Ignored) -> bool:
    """Do the stretches between ignored lines occur in order? Anything may stand in for an ignored line."""
    if ignored.additions:
        remaining = (line.text for line in new)
        return all(line.text in remaining for line in old if not ignored.covers(line))
    text, position, anchored = _joined(new), 0, True
    for covered, group in groupby(old, ignored.covers):
        if not covered:
            lines = list(group)
            stretch = _joined(lines)
            last = lines[-1] is old[-1]
            found = text.rfind(stretch, position) if last else text.find(stretch, position)
            if found < 0 or (anchored and found != position):
                return False
            position = found + len(stretch) - 1
        anchored = not covered
    return not anchored or position == len(text) - 1


def _hunks(old: list[_Line], new: list[_Line]) -> Iterator[tuple[list[_Line], list[_Line]]]:
    from difflib import SequenceMatcher

    shorter = min(len(old), len(new))
    head = next((at for at in range(shorter) if old[at].text != new[at].text), shorter)
    tail = next((at for at in range(shorter - head) if old[~at].text != new[~at].text), shorter - head)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if max(len(old), len(new)) > _ALIGNED_LINES:
        yield old, new
        return
    matcher = SequenceMatcher(None, [line.text for line in old], [line.text for line in new])
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if tag != "equal":
            yield old[old_start:old_end], new[new_start:new_end]


def _describe(path: str, removed: list[_Line], added: list[_Line]) -> Difference:
    def quoted(lines: list[_Line]) -> str:
        return show(lines[0].text) + (f" and {len(lines) - 1:,} more" if len(lines) > 1 else "")

    condition = f"{literal(added[0].text)} in file({literal(path)}).lines" if added else None
    if not removed:
        return Difference(f"line {added[0].number} is new: {quoted(added)}", "additions", condition)
    first, last = removed[0].number, removed[-1].number
    now = f"is now {quoted(added)}" if added else "is gone"
    selector = f"line {first}" if first == last else f"lines {first}-{last}"
    return Difference(f"line {first} was {quoted(removed)}, {now}", selector, condition)


def _differences(old: Content, new: Content, selectors: Sequence[Selector]) -> Iterator[Difference]:
    ignored = _Ignored(selectors)
    was, now = ignored.kept(old), ignored.kept(new)
    if _only_ignored_changed(was, now, ignored):
        return
    hunks = list(_hunks(was, now))
    blamed = [
        (removed, added)
        for removed, added in hunks
        if (not all(map(ignored.covers, removed)) if removed else not ignored.additions)
    ]
    known = {line.text for line in was}
    for removed, added in blamed or hunks:
        difference = _describe(new.path, removed, added)
        yield difference._replace(condition=None) if added and added[0].text in known else difference


def _outline(content: Content) -> str:
    text = text_of(content)
    cut = "…" if len(text) > _OUTLINED_CHARACTERS else ""
    return f"text, {len(lines_of(content)):,} lines: {literal(text[:_OUTLINED_CHARACTERS])}{cut}"


PLAIN_TEXT = declare_format(
    Format(
        name="plain text",
        claims=lambda content: False,  # It takes what no other format claims.
        differences=_differences,
        outline=_outline,
        places={
            "lines N-M": Doc(
                "Lines as first numbered, or `line N`.", 'unchanged("~/todo.txt", ignore=["lines 2-3"])'
            ),
            "lines with TEXT": Doc(
                "Old and new lines that contain it.", 'unchanged("~/todo.txt", ignore=["lines with milk"])'
            ),
        },
        properties={
            "additions": Doc("New lines, anywhere.", 'unchanged("~/todo.txt", ignore=["additions"])'),
            "whitespace": Doc(
                "Indents, spacing and empty lines.", 'unchanged("~/Letters/ada.txt", ignore=["whitespace"])'
            ),
        },
        validate_place=_parse_place,
        suffixes=frozenset({".txt", ".md"}),
    )
)
