"""Comparing two flows of paragraphs and tables: a body, a cell, a header or a note.

Blocks with content are aligned by their text. What lies between two aligned blocks is a gap, and empty
paragraphs are only counted there, since nothing else tells one from another.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ira_dsl.checkers.display import show
from ira_dsl.checkers.documents.edits import Edit, paragraph_edits, said
from ira_dsl.checkers.documents.parts import PAPER, Block
from ira_dsl.checkers.documents.places import Location
from ira_dsl.checkers.office.alignment import align, align_lines
from ira_dsl.checkers.office.runs import Paragraph
from ira_dsl.checkers.office.tables import Table, TableCell
from ira_dsl.checkers.office.text_changes import compared_text

# How many of the lines that a new block replaces are asked whether they are ignored.
_MOST_OWNERS = 100
_CONTENTS_STYLE = re.compile(r"(contents|toc) (\d|heading)", re.IGNORECASE)


class Gap(NamedTuple):
    """Unmatched blocks in both versions. Each range stops at the next matched block."""

    old: range
    new: range


def _key(block: Block) -> str:
    if isinstance(block, Table):
        return "\0 " + " ".join(map(compared_text, block.paragraphs))
    return compared_text(block).strip()


def find_gaps(old: Sequence[Block], new: Sequence[Block]) -> list[Gap]:
    """Return the gap before each pair of matched blocks, and the one after the last."""
    keys, other_keys = ({at: key for at, key in enumerate(map(_key, each)) if key} for each in (old, new))
    indices, other_indices = list(keys), list(other_keys)
    gaps, at, other_at = [], 0, 0
    for left, right in align(list(keys.values()), list(other_keys.values())):
        if left is not None and right is not None:
            index, other = indices[left], other_indices[right]
            if type(old[index]) is type(new[other]):
                gaps.append(Gap(range(at, index), range(other_at, other)))
                at, other_at = index + 1, other + 1
    return [*gaps, Gap(range(at, len(old)), range(other_at, len(new)))]


def _is_same(old: Block, new: Block) -> bool:
    """A quick test that settles most paragraphs. Those that fail it may still mean the same."""
    return (
        isinstance(old, Paragraph)
        and isinstance(new, Paragraph)
        and old.spans == new.spans
        and old.page_breaks == new.page_breaks
        and vars(old.format) == vars(new.format)
    )


def _breaks(blocks: Sequence[Block], gap: range) -> int:
    """Count the page breaks from the start of a gap to the block after it."""
    count = 0
    for block in blocks[gap.start : gap.stop + 1]:
        for first in block.paragraphs[:1] if isinstance(block, Table) else (block,):
            count += first.page_breaks
    return count


class Flow:
    """Two versions of a flow. `within` is where it lies, and is `None` for the body."""

    def __init__(self, old: Sequence[Block], new: Sequence[Block], within: Location | None = None) -> None:
        self.old, self.new, self._within = old, new, within
        self.gaps = find_gaps(old, new)

    def locate(self, *blocks: int, beside: Gap | None = None) -> Location:
        between = beside and (beside.old.start - 1, beside.old.stop)
        return self._within or Location("body", blocks, between)

    def blanks(self, gap: Gap) -> list[int]:
        return [index for index in gap.old if not _key(self.old[index])]

    def edits(self, crowded: frozenset[Gap] = frozenset()) -> Iterator[Edit]:
        """`crowded` are the gaps in which a picture came or went."""
        for gap in self.gaps:
            index, other = gap.old.stop, gap.new.stop
            is_same = index == len(self.old) or _is_same(self.old[index], self.new[other])
            if gap.old or gap.new:
                yield from self._gap_edits(gap, gap in crowded)
            elif is_same:
                continue
            if self._within is None and _breaks(self.old, gap.old) != _breaks(self.new, gap.new):
                yield self._break_edit(gap)
            if not is_same:
                yield from self._block_edits(self.old[index], self.new[other], index)

    def _block_edits(self, old: Block, new: Block, index: int) -> Iterator[Edit]:
        if isinstance(old, Table) and isinstance(new, Table):
            return table_edits(old, new, self.locate(index))
        assert isinstance(old, Paragraph) and isinstance(new, Paragraph)
        return paragraph_edits(old, new, self.locate(index))

    def _name(self, gap: Gap) -> str:
        if gap.old.start:
            return f"after {self.old[gap.old.start - 1].place}"
        return f"before {self.old[0].place}" if self.old else "at the start"

    def _gap_edits(self, gap: Gap, crowded: bool) -> Iterator[Edit]:
        deleted = [index for index in gap.old if _key(self.old[index])]
        inserted = [self.new[index] for index in gap.new if _key(self.new[index])]
        blanks = self.blanks(gap)
        for index in deleted:
            yield self._deleted(index)
        # Pieces of a split paragraph belong to it, and new text to the lines that it fills or replaces.
        neighbours = [at for at in (gap.old.start - 1, gap.old.stop) if 0 <= at < len(self.old)]
        texts = {at: _key(self.old[at]) for at in neighbours if inserted}
        for block in inserted:
            sources = [at for at, text in texts.items() if _key(block) in text]
            yield self._inserted(block, self.locate(*sources, *gap.old[:_MOST_OWNERS], beside=gap), gap)
        was, now = len(blanks), len(gap.new) - len(inserted)
        if was != now and not (deleted or inserted or crowded or self._is_slack(gap)):
            message = f"{self._name(gap)}: empty lines were {was}, are now {now}"
            properties = "blank_lines", "inserted" if now > was else "deleted"
            yield Edit(properties, self.locate(*neighbours[:1], *blanks, beside=gap), said(message))

    def _is_slack(self, gap: Gap) -> bool:
        """Saving adds and drops empty lines at the end, by a page break, and above an opening table."""
        breaks = _breaks(self.old, gap.old)
        if gap.old.stop == len(self.old) or breaks != _breaks(self.new, gap.new):
            return True
        opens_table = gap.old.stop == 0 and isinstance(self.old[0], Table)
        return abs(len(gap.old) - len(gap.new)) <= breaks + opens_table

    def _deleted(self, index: int) -> Edit:
        block = self.old[index]
        location = self.locate(index)
        if isinstance(block, Table):
            return Edit(("deleted",), location, said(f"{block} was deleted"), block)
        text = compared_text(block)
        location = location._replace(paragraph=block, passage=(text, 0, len(text)))
        return Edit(("deleted", "text"), location, lambda: f"{block.place} was deleted: {show(text)}", block)

    def _inserted(self, block: Block, location: Location, gap: Gap) -> Edit:
        if isinstance(block, Table):
            message = f"a table of {len(block.rows)} rows and {len(block.columns)} columns was inserted"
            location = location._replace(new="tables")
            return Edit(("new_tables", "inserted"), location, said(f"{message} {self._name(gap)}"), block)
        where = f"in {block.place}" if self._within else self._name(gap)
        return Edit(
            ("new_paragraphs", "inserted", "text"),
            location._replace(new="contents" if _CONTENTS_STYLE.match(block.style) else "paragraphs"),
            lambda: f"a paragraph was inserted {where}: {show(compared_text(block))}",
            block,
        )

    def _break_edit(self, gap: Gap) -> Edit:
        was, now = _breaks(self.old, gap.old), _breaks(self.new, gap.new)
        location = self.locate(*range(gap.old.start - 1, gap.old.stop + 1), beside=gap)
        return Edit(
            ("page_breaks",), location, said(f"{self._name(gap)}: page breaks were {was}, are now {now}")
        )


def _line_key(cells: Sequence[TableCell]) -> str:
    return " ".join(compared_text(paragraph) for cell in cells for paragraph in cell.paragraphs).strip()


def table_edits(old: Table, new: Table, location: Location) -> Iterator[Edit]:
    if old.borders != new.borders:
        message = f"{old}: of its borders {old.borders} showed, now {new.borders}"
        yield Edit(("borders", "format"), location, said(message))
    rows = align_lines(old.rows, new.rows, _line_key)
    columns = align_lines(old.columns, new.columns, _line_key)
    for name, pairs, lines in (("row", rows, new.rows), ("column", columns, new.columns)):
        for index, other in pairs:
            if index is None and other is not None:
                message = f"{old}: a {name} was inserted: {show([cell.text for cell in lines[other]])}"
                yield Edit(("inserted",), location, said(message), new)
            elif index is not None and other is None:
                cell = (index + 1, None) if name == "row" else (None, index + 1)
                yield Edit(
                    ("deleted",),
                    location._replace(cell=cell),
                    said(f"{old} {name} {index + 1} was deleted"),
                    new,
                )
    kept_columns = [(one, other) for one, other in columns if one is not None and other is not None]
    for row, other_row in rows:
        if row is not None and other_row is not None:
            cells, other_cells = old.rows[row], new.rows[other_row]
            for column, other in kept_columns[: max(len(cells), len(other_cells))]:
                where = location._replace(cell=(row + 1, column + 1))
                yield from _cell_edits(_at(cells, column), _at(other_cells, other), where)


def _at(cells: list[TableCell], index: int) -> TableCell:
    return cells[index] if index < len(cells) else TableCell()


def _cell_edits(old: TableCell, new: TableCell, location: Location) -> Iterator[Edit]:
    if (old.row_span, old.column_span) != (new.row_span, new.column_span):
        yield Edit(("merges",), location, said(f"{old} was merged or split"))
    if len(old.tables) != len(new.tables):
        properties = ("new_tables", "inserted") if len(new.tables) > len(old.tables) else ("deleted",)
        yield Edit(properties, location, said(f"{old} held {len(old.tables)} tables, now {len(new.tables)}"))
    if (old.fill or PAPER) != (new.fill or PAPER):
        yield Edit(("fill", "format"), location, said(f"{old}: fill was {old.fill}, is now {new.fill}"))
    if len(old.paragraphs) != len(new.paragraphs) or not all(map(_is_same, old.paragraphs, new.paragraphs)):
        yield from Flow(old.paragraphs, new.paragraphs, location).edits()
