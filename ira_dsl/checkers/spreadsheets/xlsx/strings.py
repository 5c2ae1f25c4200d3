"""Text in cells, and the table that cells share it through."""

import re

from ira_dsl.checkers.office.package import Element, Package
from ira_dsl.checkers.spreadsheets.grid import RichText
from ira_dsl.checkers.spreadsheets.limits import Budgets
from ira_dsl.checkers.spreadsheets.streaming import Reader, Stream, plain_characters
from ira_dsl.checkers.spreadsheets.xlsx.attributes import unescaped
from ira_dsl.checkers.spreadsheets.xlsx.styles import Styles
from ira_dsl.outcomes import NoValue

PLAIN_TEXT = '<t(?: xml:space="preserve")?>([^<]*)</t>'

_PLAIN_ITEM = re.compile(f"<si>{PLAIN_TEXT}")
_ITEMS = ("{*}si", "{*}sstItem")  # The second is from previews of Excel 2007.
# A run with properties of its own takes none of these from its cell.
_PLAIN = dict.fromkeys(("bold", "italic", "underline", "strike"), False)


def read_text(holder: Element, styles: Styles) -> str | RichText:
    """Read an `si`, an `is` or a comment's `text`, leaving out phonetic guides."""
    if len(holder) == 1 and str((only := holder[0]).tag).endswith("}t"):
        return unescaped(only.text or "")
    runs: list[tuple[str, Element | None]] = [(holder.findtext("{*}t") or "", None)]
    runs += [(run.findtext("{*}t") or "", run.find("{*}rPr")) for run in holder.iterchildren("{*}r")]
    text = unescaped("".join(part for part, _ in runs))
    parts = tuple({} if font is None else _PLAIN | styles.font(font) for part, font in runs if part.strip())
    return RichText(text, parts) if any(parts) else text


def _plain_item(text: str) -> str | None:
    match = _PLAIN_ITEM.fullmatch(text)
    return unescaped(plain_characters(match[1])) if match else None


class SharedStrings:
    """Read only as far as the highest index that a cell has asked for."""

    def __init__(self, package: Package, workbook: str, styles: Styles, budgets: Budgets) -> None:
        part = package.first_related(workbook, "sharedStrings")
        reader = Reader(_ITEMS, lambda item: read_text(item, styles), b"</si>", _plain_item)
        self._unread = Stream(package, part, budgets).read(reader) if part else iter(())
        self._budget = budgets.strings
        self._problem: NoValue | None = None
        self._read: list[str | RichText] = []

    def get(self, index: int) -> str | RichText:
        if not 0 <= index < len(self._read):
            self._read_to(index)
        return self._read[index]

    def _read_to(self, index: int) -> None:
        if self._problem:
            raise self._problem.with_traceback(None)
        try:
            for item in self._unread:
                self._budget.spend(1)
                self._read.append(item)
                if len(self._read) > index >= 0:
                    return
        except NoValue as problem:
            self._problem = problem
            raise
        raise ValueError(f"there is no shared string {index}")
