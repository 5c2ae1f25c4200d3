"""OpenDocument's addresses and formulas, rewritten in A1 notation."""

import re

from ira_dsl.checkers.spreadsheets.limits import FORMULA_LENGTH
from ira_dsl.checkers.spreadsheets.references import Area, parse_area, qualified

_QUOTED = r"'(?:[^']|''){0,4096}+'"
_CORNER = rf"\$?({_QUOTED}|[^.:\s']{{0,255}}+)\.([$\w#!]+)"
_RANGE = re.compile(rf"{_CORNER}(?::(?:{_CORNER}|([$\w]+)))?")
_PIECE = re.compile(rf'"(?:[^"]|"")*"?|\[((?:{_QUOTED}|[^\[\]\']){{0,600}}+)\]|#[A-Z/0]+!|[;|~!]|\$\$')
_NAMESPACE = re.compile(r"^(?:of|oooc|msoxl):")


def _parts(match: re.Match[str]) -> tuple[str | None, str]:
    sheet = match[1][1:-1].replace("''", "'") if match[1].startswith("'") else match[1]
    last = match[4] or match[5]
    if match[3] and match[3] != match[1]:
        sheet += ":" + match[3].strip("'")
    return sheet or None, match[2] if last in (None, match[2]) else f"{match[2]}:{last}"


def areas_in(addresses: str | None) -> list[tuple[str | None, Area]]:
    """Read a list such as `Costs.A2:Costs.A11 Costs.C1`."""
    return [(sheet, parse_area(cells)) for sheet, cells in map(_parts, _RANGE.finditer(addresses or ""))]


def references(addresses: str | None) -> str:
    parts = map(_parts, _RANGE.finditer(addresses or ""))
    return ",".join(_on_sheets(sheet, cells) if sheet else cells for sheet, cells in parts)


def _on_sheets(sheet: str, cells: str) -> str:
    """A span of sheets is quoted as a whole, and only where one of its names needs it."""
    return f"{sheet}!{cells}" if re.fullmatch(r"[^\W\d]\w*:[^\W\d]\w*", sheet) else qualified(sheet, cells)


def a1_formula(formula: str) -> str:
    """Rewrite `of:=SUM([.A1:.A3];2)` as `SUM(A1:A3,2)`."""

    def rewrite(piece: re.Match[str]) -> str:
        if piece[1] is not None:
            return references(piece[1]) if _RANGE.fullmatch(piece[1]) else piece[0]
        return {";": ",", "~": ",", "|": ";", "!": " ", "$$": ""}.get(piece[0], piece[0])

    FORMULA_LENGTH.enforce(len(formula), "a formula")
    return _PIECE.sub(rewrite, without_namespace(formula).removeprefix("="))


def without_namespace(formula: str) -> str:
    return _NAMESPACE.sub("", formula)
