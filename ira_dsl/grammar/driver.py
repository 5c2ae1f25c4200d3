"""Runs the parser's tables over a span of text."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from ira_dsl.grammar import tables
from ira_dsl.grammar.builder import Builder
from ira_dsl.grammar.syntax import Source, Span
from ira_dsl.grammar.tables import END, OTHERWISE

# These are names wherever they are not expected, so `let weight = 2` works.
_HEADER_WORDS = frozenset({"task", "let", "rule", "check", "guard", "weight"})
_RESERVED = frozenset(
    {"and", "or", "not", "in", "is", "if", "else", "for", "lambda", "True", "False", "None"}
)
# It takes in other languages' operators too, so that a message can name them.
_OPERATOR = r"===|!==|[=!<>]=|\*\*|//|&&|\|\||\S"


class Token(str):
    kind: str
    span: Span


class Unexpected(Exception):
    def __init__(self, token: Token) -> None:
        self.token = token


@cache
def _scanner() -> re.Pattern[str]:
    named = "|".join(f"(?P<{name}>{pattern})" for name, pattern in tables.load().patterns.items())
    return re.compile(f"{named}|{_OPERATOR}")


def _token(text: str, kind: str, span: Span) -> Token:
    token = Token(text)
    token.kind, token.span = kind, span
    return token


def tokens(source: Source, span: Span) -> Iterator[Token]:
    previous = ""
    for found in _scanner().finditer(source.text, *span):
        if found.lastgroup != "SKIPPED":
            is_reserved = found[0] in _RESERVED and previous != "."
            previous = found[0]
            yield _token(
                previous, previous if is_reserved else found.lastgroup or previous, Span(*found.span())
            )
    yield _token("", END, Span(span.end, span.end))


def parse(source: Source, span: Span, start: str, builder: Builder) -> Any:
    """Raises `Unexpected`."""
    _, _, rules, starts, rows = tables.load()
    states = [starts[start]]
    # One entry a symbol: the nodes and tokens that it stands for.
    parts: list[list[Any]] = []
    accepting = rows[states[0]][start]
    for token in tokens(source, span):
        word = token if token in _HEADER_WORDS else token.kind
        while True:
            if token.kind == END and states[-1] == accepting:
                return parts[0][0]
            row = rows[states[-1]]
            action = row.get(word) or row.get(token.kind) or row.get(OTHERWISE)
            if action is None:
                raise Unexpected(token)
            if action > 0:
                break
            name, length, method = rules[~action]
            for part in parts[len(parts) - length + 1 :]:
                parts[-length] += part
            del parts[len(parts) - length + 1 :], states[-length:]
            if method:
                parts[-1] = [getattr(builder, method)(parts[-1])]
            states.append(rows[states[-1]][name])
        states.append(action)
        parts.append([token])
    raise AssertionError("the end is either accepted or unexpected")
