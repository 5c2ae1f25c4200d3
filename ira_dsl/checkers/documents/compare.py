"""All the edits between two versions of a text document."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, zip_longest

from ira_dsl.checkers.display import show
from ira_dsl.checkers.documents.edits import Edit, said
from ira_dsl.checkers.documents.flow import Flow, Gap
from ira_dsl.checkers.documents.model import Document
from ira_dsl.checkers.documents.parts import Aside, Block, Drawing, PageStyle, paragraphs_in
from ira_dsl.checkers.documents.places import Area, Location
from ira_dsl.checkers.office.alignment import align
from ira_dsl.checkers.office.runs import Paragraph
from ira_dsl.checkers.office.tables import Table
from ira_dsl.checkers.office.text_changes import Change, compared_text
from ira_dsl.checkers.values import equal


def edits(old: Document, new: Document) -> Iterator[Edit]:
    body = Flow(old.blocks, new.blocks)
    drawings = _Drawings(body, old.drawings, new.drawings)
    yield from body.edits(drawings.crowded())
    yield from drawings.edits()
    yield from _restart_edits(old.blocks, new.blocks)
    yield from _page_edits(old.page_styles, new.page_styles)
    yield from _margin_edits("header", old.headers, new.headers)
    yield from _margin_edits("footer", old.footers, new.footers)
    yield from _aside_edits("footnotes", old.footnotes, new.footnotes)
    # Saving gives comments another look.
    yield from (
        edit
        for edit in _aside_edits("comments", old.comments, new.comments)
        if "format" not in edit.properties
    )
    yield from _aside_edits("text boxes", old.text_boxes, new.text_boxes)
    if old.tracked_changes and not new.tracked_changes:
        yield Edit(("tracked_changes",), Location("page"), said("its tracked changes were resolved"))


def _drawing_key(drawing: Drawing) -> str:
    return f"{drawing.kind}:{drawing.source.label if drawing.source else ''}"


def _block_indices(blocks: Sequence[Block], drawings: Sequence[Drawing]) -> list[int]:
    """Return the index of the block that each drawing is anchored in."""
    if not drawings:
        return []
    indices = {id(each): at for at, block in enumerate(blocks) for each in paragraphs_in([block])}
    return [indices.get(id(drawing.paragraph), 0) for drawing in drawings]


class _Drawings:
    """The pictures, shapes and objects of two versions of a flow."""

    def __init__(self, flow: Flow, old: Sequence[Drawing], new: Sequence[Drawing]) -> None:
        self._flow, self._old, self._new = flow, old, new
        self._blocks, self._new_blocks = _block_indices(flow.old, old), _block_indices(flow.new, new)
        self._pairs = align(list(map(_drawing_key, old)), list(map(_drawing_key, new)))
        pictures = (index for index, drawing in enumerate(old) if drawing.kind == "picture")
        self._numbers = {index: number for number, index in enumerate(pictures, 1)}

    def _old_gap(self, index: int) -> int:
        return bisect_left(self._flow.gaps, self._blocks[index], key=lambda gap: gap.old.stop)

    def _new_gap(self, index: int) -> int:
        return bisect_left(self._flow.gaps, self._new_blocks[index], key=lambda gap: gap.new.stop)

    def crowded(self) -> frozenset[Gap]:
        came = (self._new_gap(other) for index, other in self._pairs if index is None and other is not None)
        went = (self._old_gap(index) for index, other in self._pairs if other is None and index is not None)
        return frozenset(self._flow.gaps[number] for number in chain(came, went))

    def edits(self) -> Iterator[Edit]:
        for index, other in self._pairs:
            if index is not None:
                location = self._flow.locate(self._blocks[index])._replace(picture=self._numbers.get(index))
                if other is None:
                    yield Edit(("deleted",), location, said(f"{self._name(index)} was deleted"))
                else:
                    yield from self._changed(index, other, location)
            elif other is not None:
                yield self._inserted(other)

    def _name(self, index: int) -> str:
        drawing = self._old[index]
        return (
            drawing.place if drawing.kind == "picture" else f"the {drawing.kind} in {drawing.paragraph.place}"
        )

    def _inserted(self, other: int) -> Edit:
        drawing, gap = self._new[other], self._flow.gaps[self._new_gap(other)]
        in_text = self._new_blocks[other] == gap.new.stop
        location = (
            self._flow.locate(gap.old.stop) if in_text else self._flow.locate(*gap.old[:100], beside=gap)
        )
        message = f"a new {drawing.kind} is in {drawing.paragraph.place or 'it'}"
        if drawing.kind != "picture":
            return Edit(("inserted",), location, said(message), drawing)
        return Edit(("new_pictures", "inserted"), location._replace(new="pictures"), said(message), drawing)

    def _changed(self, index: int, other: int, location: Location) -> Iterator[Edit]:
        old, new, name = self._old[index], self._new[other], self._name(index)
        if not old.shows_same(new):
            yield Edit((), location, said(f"{name} was replaced"))
        if old.kind != "picture":
            return  # Shapes grow with their text, and are measured anew at each save.
        if not old.is_cropped_like(new):
            yield Edit(("crop",), location, said(f"{name} is cropped differently"))
        was, now = [old.width, old.height], [new.width, new.height]
        if not equal(was, now):
            yield Edit(
                ("picture_size",) if old.is_cropped_like(new) else ("picture_size", "crop"),
                location,
                said(f"{name} measured {show(was)}, now {show(now)}"),
                new,
            )
        shifted = old.offset and new.offset and not equal(old.offset, new.offset)
        if self._old_gap(index) != self._new_gap(other) or old.inline != new.inline or shifted:
            yield Edit(("picture_position",), location, said(f"{name} was moved"))
        elif (
            old.inline
            and not old.paragraph.text.strip()
            and old.paragraph.alignment != new.paragraph.alignment
        ):
            message = f"{name} was aligned {old.paragraph.alignment}, now {new.paragraph.alignment}"
            yield Edit(("alignment", "picture_position", "format"), location, said(message))


def _numbered(blocks: Sequence[Block]) -> Iterator[tuple[int, Paragraph, int]]:
    for index, block in enumerate(blocks):
        for paragraph in block.paragraphs if isinstance(block, Table) else (block,):
            if paragraph.number is not None:
                yield index, paragraph, paragraph.number


def _restart_edits(old: Sequence[Block], new: Sequence[Block]) -> Iterator[Edit]:
    """Name the items at which counting goes another way. Past one that came or went, numbers shift anyway."""
    shifts: dict[int, int] = {}
    for (index, paragraph, was), (_, other, now) in zip(_numbered(old), _numbered(new), strict=False):
        if (paragraph.text, paragraph.level) != (other.text, other.level):
            return
        if now - was not in (0, shifts.get(paragraph.level)):
            change = Change("number", paragraph, other, was, now)
            location = Location("body", (index,), paragraph=paragraph)
            properties = "number", "numbered", "bullet", "format"
            yield Edit(properties, location, said(change.describe(paragraph.place)), change)
        shifts[paragraph.level] = now - was


def _page_edits(old: list[PageStyle], new: list[PageStyle]) -> Iterator[Edit]:
    """Neighbouring sections that look the same count as one."""
    distinct, other_distinct = ([style for style, _ in groupby(each)] for each in (old, new))
    for index in range(max(len(distinct), len(other_distinct))):
        was, now = (each[min(index, len(each) - 1)] for each in (distinct, other_distinct))
        for name in was.differing(now):
            message = f"the page's {name} was {show(getattr(was, name))}, is now {show(getattr(now, name))}"
            yield Edit(("page",), Location("page"), said(message), (name, getattr(now, name)))


def _aside_key(aside: Aside) -> str:
    return " ".join([*map(compared_text, aside.paragraphs), *map(_drawing_key, aside.drawings)]).strip()


def _flow_edits(area: Area, old: Aside, new: Aside) -> Iterator[Edit]:
    flow = Flow(old.blocks, new.blocks, Location(area))
    yield from flow.edits()
    if area != "text boxes":  # What a text box holds is listed with the body's drawings.
        for edit in _Drawings(flow, old.drawings, new.drawings).edits():
            yield edit._replace(location=Location(area))


def _margin_edits(area: Area, old: list[Aside], new: list[Aside]) -> Iterator[Edit]:
    """Compare what each kind of page shows, section after section. Repeats of a header count once."""
    for pages in ("all", "first", "even"):
        if any(aside.pages == pages for aside in (*old, *new)):
            for was, now in zip_longest(_shown_on(pages, old), _shown_on(pages, new), fillvalue=Aside()):
                yield from _flow_edits(area, was, now)


def _shown_on(pages: str, asides: list[Aside]) -> list[Aside]:
    shown: list[Aside] = []
    for aside in asides:
        if aside.pages == "all":
            shown.append(aside)
        elif aside.pages == pages:
            shown[-1] = aside
    return [next(same) for _, same in groupby(shown, _aside_key)]


def _aside_edits(area: Area, old: list[Aside], new: list[Aside]) -> Iterator[Edit]:
    for index, other in align(list(map(_aside_key, old)), list(map(_aside_key, new))):
        if index is not None and other is not None:
            yield from _flow_edits(area, old[index], new[other])
        elif index is not None:
            yield Edit(
                ("deleted",), Location(area), said(f"{old[index]} was deleted: {show(old[index].text)}")
            )
        elif other is not None:
            yield Edit(("inserted",), Location(area), said(f"{new[other]} is new: {show(new[other].text)}"))
