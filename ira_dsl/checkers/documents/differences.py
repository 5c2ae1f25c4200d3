"""Edits as differences: filtered by `ignore`, each with the entry that hides it and a rule that tests it."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from ira_dsl.checkers.display import literal
from ira_dsl.checkers.documents.compare import edits
from ira_dsl.checkers.documents.edits import Edit
from ira_dsl.checkers.documents.limits import REWORDED
from ira_dsl.checkers.documents.model import Document
from ira_dsl.checkers.documents.parts import Drawing
from ira_dsl.checkers.documents.places import Location, Region
from ira_dsl.checkers.formats import Difference, Selector
from ira_dsl.checkers.office.budget import Budget
from ira_dsl.checkers.office.runs import Paragraph
from ira_dsl.checkers.office.tables import Table
from ira_dsl.checkers.office.text_changes import RUN_PROPERTIES, Change, compared_text
from ira_dsl.checkers.values import equal


def differences(old: Document, new: Document, ignore: Sequence[Selector]) -> Iterator[Difference]:
    ignored = [(each.property, Region(each.place, old) if each.place else None) for each in ignore]
    rules = _Rules(old, new)
    for edit in _within_limit(edits(old, new), new.path):
        if not any(_hides(name, region, edit) for name, region in ignored):
            yield Difference(edit.describe(), rules.selector(edit), rules.condition(edit))


def _within_limit(found: Iterator[Edit], path: str) -> Iterator[Edit]:
    """Ignored edits are still looked for, and comparing word by word is slow."""
    budget, last = Budget(REWORDED, path), None
    for edit in found:
        change = edit.result
        if isinstance(change, Change) and change.property == "text" and change.old is not last:
            last = change.old
            budget.spend(sum(len(compared_text(each)) for each in (change.old, change.new) if each))
        yield edit


def _hides(name: str | None, region: Region | None, edit: Edit) -> bool:
    if name is not None and name not in edit.properties:
        return False
    return region is None or region.holds(edit.location, or_beside=name not in (None, "text"))


class _Rules:
    """Writes selectors and conditions in the language."""

    def __init__(self, old: Document, new: Document) -> None:
        self._old, self._new = old, new
        self._subject = f"document({literal(new.path)})"

    def selector(self, edit: Edit) -> str | None:
        name, place = next(iter(edit.properties), None), self._place(edit.location)
        return f"{name} at {place}" if name and place else name or place

    def _place(self, location: Location) -> str | None:
        if location.area != "body":
            return None if location.area == "page" else location.area
        if location.picture:
            return f"picture {location.picture}"
        near = (*location.blocks, *(location.between or ()))
        block = next((self._old.blocks[at] for at in near if 0 <= at < len(self._old.blocks)), None)
        cell = (f" {name} {at}" for name, at in zip(("row", "column"), location.cell, strict=True) if at)
        return None if block is None else block.place + "".join(cell)

    @cached_property
    def _paths(self) -> dict[int, str]:
        """How a rule reaches each paragraph, table and picture of the new version."""
        paths: dict[int, str] = {}
        for field in ("paragraphs", "tables", "pictures"):
            paths |= {
                id(each): f"{self._subject}.{field}[{at}]"
                for at, each in enumerate(getattr(self._new, field))
            }
        for table in self._new.tables:
            for row, cells in enumerate(table.rows):
                for column, cell in enumerate(cells):
                    path = f"{paths[id(table)]}.rows[{row}][{column}].paragraphs"
                    paths |= {id(each): f"{path}[{at}]" for at, each in enumerate(cell.paragraphs)}
        for field in ("headers", "footers", "footnotes", "comments", "text_boxes"):
            for index, aside in enumerate(getattr(self._new, field)):
                path = f"{self._subject}.{field}[{index}].paragraphs"
                paths |= {id(each): f"{path}[{at}]" for at, each in enumerate(aside.paragraphs)}
        return paths

    def condition(self, edit: Edit) -> str | None:
        result = edit.result
        if isinstance(result, Change):
            return self._changed(result)
        if isinstance(result, tuple):
            name, value = result
            first = equal(getattr(self._new.page_styles[0], name), value)
            differs = not equal(getattr(self._old.page_styles[0], name), value)
            return f"{self._subject}.page_styles[0].{name} == {literal(value)}" if first and differs else None
        path = self._paths.get(id(result))
        if isinstance(result, Paragraph) and path is None:
            gone = result.text.strip() not in self._new.text and result.text.strip() in self._old.text
            return f"{literal(result.text.strip())} not in {self._subject}.text" if gone else None
        if isinstance(result, Paragraph):
            return self._text(result)
        if isinstance(result, Table) and path:
            return f"{path}.texts == {literal(result.texts)}"
        if isinstance(result, Drawing) and path:
            return f"{path}.width == {literal(result.width)} and {path}.height == {literal(result.height)}"
        return None

    def _text(self, paragraph: Paragraph) -> str | None:
        path = self._paths[id(paragraph)]
        if field := next((run.field for run in paragraph.runs if run.field), None):
            return f"any(r.field == {literal(field)} for r in {path}.runs)"
        return f"{path}.text == {literal(paragraph.text)}"

    def _changed(self, change: Change) -> str | None:
        old, new = change.old, change.new
        if old is None or new is None or id(new) not in self._paths:
            return None
        path, name = self._paths[id(new)], change.property
        if name == "text":
            return self._text(new) if old.text != new.text else None
        if name == "tabs":
            stops = literal([[stop.position, stop.alignment] for stop in new.tabs])
            return f"[[t.position, t.alignment] for t in {path}.tabs] == {stops}"
        if name not in RUN_PROPERTIES:
            return f"{path}.{name} == {literal(change.now)}"
        if not old.text == new.text == compared_text(old) == compared_text(new):
            return None
        span = f"[{change.start}:{change.start + len(change.passage)}]"
        return f"all(c.{name} == {literal(change.now)} for c in {path}.characters{span})"
