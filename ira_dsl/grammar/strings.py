"""The inside of string literals: escapes, and the fields of f-strings."""

import re
import sys
from collections.abc import Callable, Iterator

from ira_dsl.grammar.syntax import Expression, Interpolation, Literal, Mistake, Span

_OPENING = re.compile(r"([rf]*)(\"\"\"|'''|\"|')")
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)", re.DOTALL)
_SIMPLE = {"n": "\n", "t": "\t", "r": "\r", "f": "\f", "\\": "\\", "'": "'", '"': '"', "\n": ""}
_PIECE = re.compile(r"\{\{|\}\}|\{(?:[^{}]|\{[^{}]*\})*+\}|[^{}]+|.")
_FIELD_TOKEN = re.compile(r"\"[^\"]*\"|'[^']*'|[(\[{]|[)\]}]|:")


def _unescape(match: re.Match[str]) -> str:
    """An unknown escape keeps its backslash, as in Python, so `"\\d"` works in a pattern."""
    code = match[1]
    if len(code) > 1 and int(code[1:], 16) <= sys.maxunicode:
        return chr(int(code[1:], 16))
    return _SIMPLE.get(code, match[0])


def _format_start(field: str) -> int:
    """Return the offset of the colon before a field's format, or the field's length."""
    depth = 0
    for token in _FIELD_TOKEN.finditer(field):
        if token[0] == ":" and depth == 0:
            return token.start()
        depth += (token[0] in "([{") - (token[0] in ")]}")
    return len(field)


def string_parts(
    token: str, start: int, parse: Callable[[Span], Expression]
) -> Iterator[Literal | Interpolation]:
    """Read one string token, which begins at offset `start`."""
    opening = _OPENING.match(token)
    assert opening is not None
    prefix, quote = opening.groups()
    inside, start = token[opening.end() : -len(quote)], start + opening.end()

    def text(raw: str) -> str:
        return raw if "r" in prefix else _ESCAPE.sub(_unescape, raw)

    if "f" not in prefix:
        yield Literal(Span(start, start + len(inside)), text(inside))
        return
    for piece in _PIECE.finditer(inside):
        span = Span(start + piece.start(), start + piece.end())
        if piece[0] in ("{{", "}}"):
            yield Literal(span, piece[0][0])
        elif piece[0] in ("{", "}"):
            raise Mistake("E101", "a lone brace in an f-string", span, "write it twice")
        elif piece[0].startswith("{"):
            field = piece[0][1:-1]
            colon = _format_start(field)
            if field[:colon].endswith(("!r", "!s", "!a")):
                raise Mistake(
                    "E101", "a field has no conversion", span, f"remove `{field[colon - 2 : colon]}`"
                )
            yield Interpolation(span, parse(Span(span.start + 1, span.start + 1 + colon)), field[colon + 1 :])
        else:
            yield Literal(span, text(piece[0]))
