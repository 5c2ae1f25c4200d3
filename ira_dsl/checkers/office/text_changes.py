"""What changed between two versions of some paragraphs, wherever an application split their runs."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from ira_dsl.checkers.display import show
from ira_dsl.checkers.office.alignment import align, common
from ira_dsl.checkers.office.runs import Paragraph, ParagraphFormat, Span, TextFormat, joined
from ira_dsl.checkers.values import equal

RUN_PROPERTIES = tuple(field.name for field in fields(TextFormat))
PARAGRAPH_PROPERTIES = tuple(field.name for field in fields(ParagraphFormat))

_SEEN_ON_SPACES = frozenset({"underline", "strike", "highlight", "hidden"})
_TOKEN = re.compile(r"\w+|.", re.DOTALL)


class Change(NamedTuple):
    """One change. Callers drop those whose `property` and place are ignored."""

    property: str
    """`text`, `inserted`, `deleted`, or one of `RUN_PROPERTIES` and `PARAGRAPH_PROPERTIES`."""

    old: Paragraph | None
    new: Paragraph | None
    was: Any = None
    now: Any = None
    start: int = 0
    """Where `passage` starts in the old paragraph's `compared_text`."""

    passage: str = ""
    """The old text that was replaced, or whose format changed."""

    def describe(self, place: str) -> str:
        """Put it in the user's terms, in a place such as `paragraph 3`."""
        if self.property in ("inserted", "deleted"):
            return f"{place} was {self.property}: {show(self.now or self.was or '')}"
        if self.property == "text" and not (self.was and self.now):
            return f"{place}: {show(self.was or self.now)} was {'deleted' if self.was else 'inserted'}"
        subject = f"{self.property} of {show(self.passage[:40])}" if self.passage else self.property
        subject = "text" if self.property == "text" else subject
        return f"{place}: {subject} was {show(self.was)}, is now {show(self.now)}"


def _compared_spans(paragraph: Paragraph) -> list[Span]:
    """What a field last showed is no content."""
    return [
        (f"{{{format.field}}}" if format.field else text, format) for text, format in joined(paragraph.spans)
    ]


def compared_text(paragraph: Paragraph) -> str:
    """Return the text that is compared: hidden text too, and `{page}` for a field."""
    for _, format in paragraph.spans:
        if format.field or format.hidden:
            return "".join(text for text, _ in _compared_spans(paragraph))
    return paragraph.text


@lru_cache(maxsize=4096)
def _differing(old: TextFormat | ParagraphFormat, new: TextFormat | ParagraphFormat) -> tuple[str, ...]:
    return tuple(name for name, value in vars(old).items() if not equal(value, getattr(new, name)))


def _kept(old: str, new: str) -> list[tuple[int, int, int]]:
    """Return the stretches that both texts have, in any case: where each starts in both, and its size."""
    if old == new:
        return [(0, 0, len(old))]
    tokens = [_TOKEN.findall(text) for text in (old, new)]
    starts, other_starts = ([0, *accumulate(map(len, each))] for each in tokens)
    keys = [[(token.lower(), len(token)) for token in each] for each in tokens]
    kept: list[tuple[int, int, int]] = []
    for index, other in common(*keys):
        start, other_start, size = starts[index], other_starts[other], len(tokens[0][index])
        if kept and (kept[-1][0] + kept[-1][2], kept[-1][1] + kept[-1][2]) == (start, other_start):
            start, other_start, earlier = kept.pop()
            size += earlier
        kept.append((start, other_start, size))
    return kept


def _wording_changes(old: Paragraph, new: Paragraph, kept: list[tuple[int, int, int]]) -> Iterator[Change]:
    """A change of letter case alone is told as `text` too, word by word."""
    text, other_text = compared_text(old), compared_text(new)
    at = other_at = 0
    for start, other_start, size in [*kept, (len(text), len(other_text), 0)]:
        if (at, other_at) != (start, other_start):
            yield Change(
                "text", old, new, text[at:start], other_text[other_at:other_start], at, text[at:start]
            )
        at, other_at = start + size, other_start + size
        if text[start:at] != other_text[other_start:other_at]:
            for word in _TOKEN.finditer(text, start, at):
                now = other_text[word.start() - start + other_start : word.end() - start + other_start]
                if now != word[0]:
                    yield Change("text", old, new, word[0], now, word.start(), word[0])


def _format_changes(old: Paragraph, new: Paragraph, kept: list[tuple[int, int, int]]) -> Iterator[Change]:
    text, spans, other_spans = compared_text(old), _compared_spans(old), _compared_spans(new)
    ends, other_ends = (list(accumulate(len(piece) for piece, _ in each)) for each in (spans, other_spans))
    if not kept and spans and other_spans:
        # Text that was typed over takes the format of what it replaces.
        kept = [(0, 0, 1)]
    for start, other_start, size in kept:
        stop, shift = start + size, other_start - start
        while start < stop:
            index, other = bisect_right(ends, start), bisect_right(other_ends, start + shift)
            was, now = spans[index][1], other_spans[other][1]
            passage = text[start : min(stop, ends[index], other_ends[other] - shift)]
            for name in _differing(was, now):
                if name in _SEEN_ON_SPACES or not passage.isspace():
                    yield Change(name, old, new, getattr(was, name), getattr(now, name), start, passage)
            start += len(passage)


def _same_spans(old: list[Span], new: list[Span]) -> bool:
    return len(old) == len(new) and all(
        text == other_text and (format is other or not _differing(format, other))
        for (text, format), (other_text, other) in zip(old, new, strict=True)
    )


def changes_within(old: Paragraph, new: Paragraph) -> Iterator[Change]:
    """Compare two versions of one paragraph. Formats are compared on the words that both have."""
    if old.spans != new.spans and not _same_spans(_compared_spans(old), _compared_spans(new)):
        kept = _kept(compared_text(old), compared_text(new))
        yield from _wording_changes(old, new, kept)
        yield from _format_changes(old, new, kept)
    if old.format is not new.format:
        for name in _differing(old.format, new.format):
            yield Change(name, old, new, getattr(old, name), getattr(new, name))


def text_changes(old: Sequence[Paragraph], new: Sequence[Paragraph]) -> Iterator[Change]:
    """Align two lists of paragraphs by their text, and compare each pair."""
    for index, other in align([compared_text(each) for each in old], [compared_text(each) for each in new]):
        if index is not None and other is not None:
            yield from changes_within(old[index], new[other])
        elif other is not None:
            yield Change("inserted", None, new[other], now=compared_text(new[other]))
        elif index is not None:
            yield Change("deleted", old[index], None, was=compared_text(old[index]))
