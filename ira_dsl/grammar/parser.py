"""Parses one header or one expression, and says what is wrong with it."""

from typing import Any, cast

from ira_dsl.grammar.builder import Builder
from ira_dsl.grammar.driver import Token, Unexpected, parse, tokens
from ira_dsl.grammar.syntax import BRACKETS, Expression, Header, Mistake, Source, Span, walk
from ira_dsl.limits import Limit

EXPRESSION_DEPTH = Limit("nesting of an expression", 100, "levels", "judge")

HEADER_FORMS = {
    "task": 'task "TEXT"',
    "let": "let NAME = EXPR",
    "rule": "rule NAME(PARAM: TYPE, ...) = EXPR",
    "check": 'check "TEXT" [weight N] [: EXPR]',
    "guard": 'guard "TEXT" [: EXPR]',
}

_CURLY_QUOTES = tuple("“”‘’„‚«»")
_REPAIRS = {
    "&&": "write `and`",
    "||": "write `or`",
    "!": "write `not`",
    "===": "write `==`",
    "!==": "write `!=`",
    "=": "compare with `==`",
    ":=": "name the value with `let`, or bind it with `for NAME in [VALUE]`",
    "^": "write `**` for a power, and `!=` for exclusive or",
    "?": "write `x if c else y`",
    "*": "join lists with `+`",
    ";": "join conditions with `and`",
    "cm": "write a length as `cm(4)`",
    "pt": "write a length as `pt(12)`",
    "for": "put brackets around the comprehension",
    **dict.fromkeys("\"'", "close the text on the same line"),
    **dict.fromkeys(_CURLY_QUOTES, 'use straight quotes: "'),
    **dict.fromkeys(HEADER_FORMS, "indent only what continues a statement"),
}


def _parse(source: Source, span: Span, start: str) -> Any:
    tree = parse(source, span, start, Builder(lambda field: parse_expression(source, field)))
    if any(depth > EXPRESSION_DEPTH.most for _, depth in walk(tree)):
        raise Mistake("E103", str(EXPRESSION_DEPTH.exceeded("this")), tree.span, "name its parts with `let`")
    return tree


def _cut_short(source: Source, span: Span) -> Mistake:
    opened: list[Token] = []
    for token in tokens(source, span):
        if token in BRACKETS:
            opened.append(token)
        elif opened and token in BRACKETS.values():
            opened.pop()
    if opened:
        bracket = opened[-1]
        repair = f"close it with `{BRACKETS[bracket]}`, and indent the lines that continue the statement"
        return Mistake("E101", f"this `{bracket}` is never closed", bracket.span, repair)
    end = Span(max(span.end - 1, 0), span.end)
    return Mistake(
        "E101", "the expression ends too soon", end, "finish it; lines that continue it are indented"
    )


def parse_expression(source: Source, span: Span) -> Expression:
    try:
        return cast(Expression, _parse(source, span, "expression"))
    except Unexpected as unexpected:
        token = unexpected.token
    if not token:
        raise _cut_short(source, span)
    word = ":=" if source.text.startswith(":=", token.span.start) else token
    repair = _REPAIRS.get(word, "write one Python expression; look for a missing comma, bracket or operator")
    raise Mistake("E101", f"`{word[:40]}` was not expected here", token.span, repair)


def parse_header(source: Source, span: Span) -> Header:
    try:
        return cast(Header, _parse(source, span, "header"))
    except Unexpected as unexpected:
        place = unexpected.token.span if unexpected.token else span
    kind = next(tokens(source, span))
    if curly := next((each for each in tokens(source, span) if each in _CURLY_QUOTES), None):
        raise Mistake("E102", "this is a curly quote", curly.span, _REPAIRS[curly])
    if kind in HEADER_FORMS:
        raise Mistake("E102", f"this `{kind}` is malformed", place, f"write {HEADER_FORMS[kind]}")
    repair = f"start it with one of {', '.join(HEADER_FORMS)}, or indent it to continue the one above"
    raise Mistake("E102", "this is not a statement", place, repair)
