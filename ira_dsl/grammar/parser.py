"""Parses one header or one expression, and says what is wrong with it."""

import os
import re
import threading
from functools import cache
from pathlib import Path
from typing import Any, cast

from lark import Lark, UnexpectedInput, UnexpectedToken
from lark.utils import TextSlice

from ira_dsl.grammar.builder import Builder
from ira_dsl.grammar.syntax import Expression, Header, Mistake, Source, Span, walk
from ira_dsl.limits import Limit
from ira_dsl.storage import cache_folder

EXPRESSION_DEPTH = Limit("nesting of an expression", 100, "levels", "judge")

HEADER_FORMS = {
    "task": 'task "TEXT"',
    "let": "let NAME = EXPR",
    "rule": "rule NAME(PARAM: TYPE, ...) = EXPR",
    "check": 'check "TEXT" [weight N] [: EXPR]',
    "guard": 'guard "TEXT" [: EXPR]',
}

_REPAIRS = {
    "&&": "write `and`",
    "||": "write `or`",
    "!": "write `not`",
    "===": "write `==`",
    "=": "compare with `==`",
    ":=": "name the value with `let`, or bind it with `for NAME in [VALUE]`",
    "cm": "write a length as `cm(4)`",
    "pt": "write a length as `pt(12)`",
    "for": "put brackets around the comprehension",
    '"': "close the text on the same line",
    "'": "close the text on the same line",
    **dict.fromkeys("“”‘’", 'use straight quotes: "'),
}
_WORD = re.compile(r"&&|\|\||===|:=|\w+|\S")
_BRACKET = re.compile(r"\"(?:[^\"\\\n]|\\.)*\"|'(?:[^'\\\n]|\\.)*'|#.*|([(\[{])|([)\]}])")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}

# The builder parses an f-string's fields from within the text that this thread is parsing.
_current = threading.local()


@cache
def _lark() -> Lark:
    """Building the tables takes longer than a whole check, so they are kept as bytecode is."""
    here = Path(__file__).parent
    folder = here / "__pycache__" if os.access(here / "__pycache__", os.W_OK) else cache_folder()
    return Lark(
        (here / "ira.lark").read_text(encoding="utf-8"),
        parser="lalr",
        start=["header", "expression"],
        keep_all_tokens=True,
        transformer=Builder(lambda span: parse_expression(_current.source, span)),
        cache=str(folder / "grammar.tables") if os.access(folder, os.W_OK) else False,
    )


def _parse(source: Source, span: Span, start: str) -> Any:
    _current.source = source
    return _lark().parse(TextSlice(source.text, span.start, span.end), start=start)


def _offender(source: Source, span: Span, error: UnexpectedInput) -> Span | None:
    """Return the token at which parsing stopped, or None at the end of the text."""
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        return None
    offset = error.pos_in_stream or span.start
    if source.text[offset - 1 : offset + 1] in ("&&", "||", "=="):
        offset -= 2 if source.text[offset] == "=" else 1
    word = _WORD.search(source.text, offset, span.end)
    return Span(*word.span()) if word else None


def _cut_short(source: Source, span: Span) -> Mistake:
    opened: list[re.Match[str]] = []
    for token in _BRACKET.finditer(source.text, *span):
        opened = [*opened, token] if token[1] else opened[:-1] if token[2] else opened
    if opened:
        bracket = opened[-1]
        repair = f"close it with `{_CLOSERS[bracket[0]]}`, and indent the lines that continue the statement"
        return Mistake("E101", f"this `{bracket[0]}` is never closed", Span(*bracket.span()), repair)
    end = Span(max(span.end - 1, 0), span.end)
    return Mistake(
        "E101", "the expression ends too soon", end, "finish it; lines that continue it are indented"
    )


def parse_expression(source: Source, span: Span) -> Expression:
    try:
        tree = _parse(source, span, "expression")
    except UnexpectedInput as error:
        place = _offender(source, span, error)
        if place is None:
            raise _cut_short(source, span) from None
        word = source.excerpt(place)
        repair = _REPAIRS.get(word, "indent only what continues a statement" if word in HEADER_FORMS else "")
        repair = repair or "write one Python expression; look for a missing comma, bracket or operator"
        raise Mistake("E101", f"`{word}` was not expected here", place, repair) from None
    if any(depth > EXPRESSION_DEPTH.most for _, depth in walk(tree)):
        raise Mistake("E103", str(EXPRESSION_DEPTH.exceeded("this")), span, "name its parts with `let`")
    return cast(Expression, tree)


def parse_header(source: Source, span: Span) -> Header:
    try:
        return cast(Header, _parse(source, span, "header"))
    except UnexpectedInput as error:
        place = _offender(source, span, error) or span
        kind = re.split(r"\W", source.excerpt(span), maxsplit=1)[0]
        if kind in HEADER_FORMS:
            raise Mistake(
                "E102", f"this `{kind}` is malformed", place, f"write {HEADER_FORMS[kind]}"
            ) from None
        repair = f"start it with one of {', '.join(HEADER_FORMS)}, or indent it to continue the one above"
        raise Mistake("E102", "this is not a statement", place, repair) from None


def literal_tokens(source: Source, span: Span) -> list[Span]:
    """Return where the strings, numbers and constants of a span are."""
    tokens = _lark().parse_interactive(TextSlice(source.text, *span), start="expression").iter_parse()
    _current.source = source
    return [Span(token.start_pos or 0, token.end_pos or 0) for token in tokens if token not in ("(", ")")]
