"""A formula's words, and the rewritings that need no more than those."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ira_dsl.checkers.spreadsheets.limits import FORMULA_LENGTH
from ira_dsl.checkers.spreadsheets.references import (
    COLUMNS,
    ROWS,
    column_index,
    column_letters,
    parse_area,
    qualified,
    split_sheet,
)

_SHEET = r"(?:'(?:[^']|'')+'|[\w.]{1,255}+)!"
_COLUMN, _ROW = r"\$?[A-Z]{1,3}", r"\$?[0-9]{1,7}"
_CELL = _COLUMN + _ROW
_TOKEN = re.compile(
    rf"""
      (?P<text>"(?:[^"]|"")*"?)
    | (?P<error>\#(?:N/A|[A-Z/0_]+[!?]))
    | (?P<reference>(?:{_SHEET})?
        (?:{_CELL}(?::(?:{_SHEET})?{_CELL})? | {_COLUMN}:{_COLUMN} | {_ROW}:{_ROW})
        (?![\w(.!\[]))
    | (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:E[+-]?[0-9]+)?)
    | (?P<function>[\w.]{{1,255}}+)\(
    | (?P<name>(?:{_SHEET})?[\w.\\]+)
    | (?P<other>\[[^\[\]]*\]|'(?:[^']|'')*'?)
    | (?P<space>\s+)
    | (?P<operator><=|>=|<>|.)
    """,
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_COORDINATE = re.compile(r"(\$?)([A-Za-z]+|[0-9]+)")
_VENDOR = re.compile(r"^(?:_XLFN\.|_XLWS\.|COM\.MICROSOFT\.|ORG\.OPENOFFICE\.|ORG\.LIBREOFFICE\.|LEGACY\.)+")
_TRUTH_CALL = re.compile(r'("(?:[^"]|"")*")|\b(TRUE|FALSE)\(\)')


class Token(NamedTuple):
    kind: str
    text: str


def tokenize(formula: str) -> Iterator[Token]:
    """A `function` includes its opening bracket."""
    FORMULA_LENGTH.enforce(len(formula), "a formula")
    return (Token(match.lastgroup or "", match[0]) for match in _TOKEN.finditer(formula))


def split_reference(text: str) -> tuple[str | None, str]:
    """Return the sheet and the cells of a `reference`. A range may name its sheet a second time."""
    first = re.match(_SHEET, text)
    if first is None:
        return None, text
    return split_sheet(first[0])[0], text[first.end() :].replace(first[0], "")


def with_references(formula: str, rewrite: Callable[[str | None, str], tuple[str | None, str]]) -> str:
    """Pass the sheet and the cells of each reference through `rewrite`."""

    def rewritten(reference: str) -> str:
        sheet, cells = split_reference(reference)
        return reference if "!" in cells else _on(*rewrite(sheet, cells))

    return "".join(rewritten(text) if kind == "reference" else text for kind, text in tokenize(formula))


def moved(formula: str, rows: int, columns: int) -> str:
    """Rewrite a formula as filling it `rows` down and `columns` to the right would."""

    def move(coordinate: re.Match[str]) -> str:
        if coordinate[1]:
            return coordinate[0]
        if coordinate[2].isdigit():
            return str((int(coordinate[2]) - 1 + rows) % ROWS + 1)
        return column_letters((column_index(coordinate[2]) + columns) % COLUMNS)

    return with_references(formula, lambda sheet, cells: (sheet, _COORDINATE.sub(move, cells)))


def canonical(formula: str) -> str:
    """Spell a formula in one way, whichever application saved it."""
    tokens = list(tokenize(formula))
    kinds = ["", *(token.kind for token in tokens), ""]
    # Between two references a space is an operator: their intersection.
    text = "".join(
        " " if kinds[place : place + 3] == ["reference", "space", "reference"] else _canonical(token)
        for place, token in enumerate(tokens)
    )
    return _TRUTH_CALL.sub(lambda match: match[1] or match[2], text)


def _canonical(token: Token) -> str:
    if token.kind == "reference":
        sheet, cells = split_reference(token.text)
        return _on(sheet, _shortest(cells.upper()))
    if token.kind == "function":
        return _VENDOR.sub("", token.text.upper())
    if token.kind == "number":
        return f"{float(token.text):.15g}"
    if token.kind == "name" and token.text.upper() in ("TRUE", "FALSE"):
        return token.text.upper()
    return "" if token.kind == "space" else token.text


def _shortest(cells: str) -> str:
    """Write `A$1:A$1048576` as `A:A`, and `B2:B2` as `B2`."""
    try:
        area = parse_area(cells)
    except ValueError:
        return cells
    first, _, last = cells.partition(":")
    if area.size == 1 and first == last:
        return first
    if area.all_rows and cells[-1].isdigit() and not area.all_columns:
        return re.sub(r"\$?[0-9]+", "", cells)
    return re.sub(r"\$?[A-Z]+", "", cells) if area.all_columns and not area.all_rows else cells


def _on(sheet: str | None, cells: str) -> str:
    return cells if sheet is None else qualified(sheet, cells)
