"""A formula's words, and the rewritings that need no more than those."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ira_dsl.checkers.spreadsheets.references import (
    COLUMNS,
    ROWS,
    column_index,
    column_letters,
    parse_area,
    qualified,
    split_sheet,
)

_SHEET = r"(?:'(?:[^']|'')+'|[\w.]+)!"
_CELL = r"\$?[A-Z]{1,3}\$?[0-9]{1,7}"
_TOKEN = re.compile(
    rf"""
      (?P<text>"(?:[^"]|"")*"?)
    | (?P<error>\#(?:N/A|[A-Z/0_]+[!?]))
    | (?P<reference>(?:{_SHEET})?
        (?:{_CELL}(?::(?:{_SHEET})?{_CELL})? | \$?[A-Z]{{1,3}}:\$?[A-Z]{{1,3}} | \$?[0-9]{{1,7}}:\$?[0-9]{{1,7}})
        (?![\w(.!\[]))
    | (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:E[+-]?[0-9]+)?)
    | (?P<function>[\w.]+)\(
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
    return (Token(match.lastgroup or "", match[0]) for match in _TOKEN.finditer(formula))


def split_reference(text: str) -> tuple[str | None, str]:
    """Return the sheet and the cells of a `reference`. A range may name its sheet a second time."""
    first = re.match(_SHEET, text)
    if first is None:
        return None, text
    return split_sheet(first[0])[0], text[first.end() :].replace(first[0], "")


def moved(formula: str, rows: int, columns: int) -> str:
    """Rewrite a formula as filling it `rows` down and `columns` to the right would."""

    def move(coordinate: re.Match[str]) -> str:
        if coordinate[1]:
            return coordinate[0]
        if coordinate[2].isdigit():
            return str((int(coordinate[2]) - 1 + rows) % ROWS + 1)
        return column_letters((column_index(coordinate[2]) + columns) % COLUMNS)

    def rewrite(token: Token) -> str:
        sheet, cells = split_reference(token.text)
        return token.text if "!" in cells else _on(sheet, _COORDINATE.sub(move, cells))

    return "".join(rewrite(token) if token.kind == "reference" else token.text for token in tokenize(formula))


def canonical(formula: str, renamed: Mapping[str, str] | None = None) -> str:
    """Spell a formula in one way, whichever application saved it. `renamed` maps old sheet names to new."""
    text = "".join(_canonical(token, renamed or {}) for token in tokenize(formula))
    return _TRUTH_CALL.sub(lambda match: match[1] or match[2], text)


def _canonical(token: Token, renamed: Mapping[str, str]) -> str:
    if token.kind == "reference":
        sheet, cells = split_reference(token.text)
        return _on(renamed.get(sheet, sheet) if sheet else None, _whole_lines(cells.upper()))
    if token.kind == "function":
        return _VENDOR.sub("", token.text.upper())
    if token.kind == "number":
        return f"{float(token.text):.15g}"
    if token.kind == "name" and token.text.upper() in ("TRUE", "FALSE"):
        return token.text.upper()
    return "" if token.kind == "space" else token.text


def _whole_lines(cells: str) -> str:
    """Write `A$1:A$1048576` as `A:A`."""
    try:
        area = parse_area(cells)
    except ValueError:
        return cells
    if area.all_rows and cells[-1].isdigit() and not area.all_columns:
        return re.sub(r"\$?[0-9]+", "", cells)
    return re.sub(r"\$?[A-Z]+", "", cells) if area.all_columns and not area.all_rows else cells


def _on(sheet: str | None, cells: str) -> str:
    return cells if sheet is None else qualified(sheet, cells)
