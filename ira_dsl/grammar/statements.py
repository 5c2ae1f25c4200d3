"""Cuts a file into statements, so that a mistake in one leaves the others whole."""

import re
from collections.abc import Iterator

from ira_dsl.grammar.parser import parse_header
from ira_dsl.grammar.syntax import BRACKETS, Header, Mistake, Source, Span, Statement
from ira_dsl.limits import Limit

STATEMENTS = Limit("statements in a rule file", 2000, "statements", "judge")

# Quotes and brackets may be unbalanced here. Only a triple-quoted text that is closed spans lines, and
# never a condition's first one, so that a stray quote cannot make a condition vanish.
_TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*)
      | (?P<long>\"\"\"|\'\'\') (?: (?!\n(?:check|guard)\ +["']) (?:[^\\]|\\.) )*? (?P=long)
      | "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+'
      | \\\S | \w+ | \S""",
    re.VERBOSE | re.DOTALL,
)
_SEPARATORS = {"let": "=", "rule": "=", "check": ":", "guard": ":"}


def _tokens_by_statement(text: str) -> Iterator[list[re.Match[str]]]:
    tokens: list[re.Match[str]] = []
    for token in _TOKEN.finditer(text):
        if token["comment"]:
            continue
        if tokens and text[token.start() - 1] == "\n" and token[0] not in BRACKETS.values():
            yield tokens
            tokens = []
        tokens.append(token)
    if tokens:
        yield tokens


def _statement(source: Source, tokens: list[re.Match[str]]) -> Statement:
    span = Span(tokens[0].start(), tokens[-1].end())
    separator, depth = _SEPARATORS.get(tokens[0][0]), 0
    for token in tokens:
        depth += (token[0] == "(") - (token[0] == ")")
        if token[0] == separator and depth == 0:
            header = parse_header(source, Span(span.start, token.end()))
            return Statement(span, header, Span(token.end(), span.end))
    return Statement(span, parse_header(source, span), None)


def split_statements(source: Source) -> tuple[list[Statement], list[Mistake]]:
    """Return the statements whose headers are sound, and a mistake for each of the others."""
    statements, mistakes = [], []
    for count, tokens in enumerate(_tokens_by_statement(source.text), 1):
        if count > STATEMENTS.most:
            message = str(STATEMENTS.exceeded("this"))
            mistakes.append(Mistake("E103", message, Span(*tokens[0].span()), "split the file"))
            break
        try:
            statements.append(_statement(source, tokens))
        except Mistake as mistake:
            mistakes.append(mistake)
    return statements, mistakes


def comments(source: Source) -> list[Span]:
    return [Span(*token.span()) for token in _TOKEN.finditer(source.text) if token["comment"]]


def comment_above(source: Source, statement: Statement) -> str:
    """Return the comment lines that directly precede a statement. They document a library's rules."""
    lines = source.text[: statement.span.start].split("\n")[:-1]
    above: list[str] = []
    while lines and lines[-1].startswith("#"):
        above.insert(0, lines.pop().lstrip("#").strip())
    return "\n".join(above)


def header_text(source: Source, header: Header) -> Span:
    """Return where the quoted text of a `task`, `check` or `guard` is."""
    tokens = [token for token in _TOKEN.finditer(source.text, *header.span) if not token["comment"]]
    return Span(tokens[1].start(), max(token.end() for token in tokens if token[0][0] in "\"'"))
