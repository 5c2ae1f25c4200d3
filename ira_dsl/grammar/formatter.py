"""The one canonical form of a rule file. Comments are kept, and so is a statement that does not parse."""

import re
from collections import deque

from ira_dsl.grammar import syntax
from ira_dsl.grammar.layout import INDENT, Gap, Group, Indented, Layout, render
from ira_dsl.grammar.parser import parse_expression
from ira_dsl.grammar.printer import Printer
from ira_dsl.grammar.statements import comments, header_text, split_statements
from ira_dsl.grammar.syntax import Mistake, Source, Span, Statement

_STANDING_APART = ("task", "check", "guard")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


def _type(written: syntax.TypeName) -> str:
    return written.name + (f"[{', '.join(map(_type, written.arguments))}]" if written.arguments else "")


def _header(statement: Statement, source: Source, printer: Printer) -> Layout:
    header = statement.header

    def parameter(each: syntax.Parameter) -> Layout:
        return [
            f"{each.name}: {_type(each.type)}",
            [" = ", printer.write(each.default)] if each.default else "",
        ]

    if header.kind == "let":
        return f"let {header.name} ="
    if header.kind == "rule":
        return [
            f"rule {header.name}",
            printer.listed("(", header.parameters, header.span.end, parameter),
            " =",
        ]
    weight = f" weight {header.weight!r}".removesuffix(".0") if header.weight != 1 else ""
    text = Indented(printer.literal(header_text(source, header)))
    return [f"{header.kind} ", text, weight, ":" if statement.body else ""]


def _statement(statement: Statement, source: Source, pending: deque[Span]) -> str:
    printer = Printer(source, pending)
    try:
        body = statement.body and parse_expression(source, statement.body)
    except Mistake:
        printer.gap(statement.span.end)
        return source.excerpt(statement.span)
    header = _header(statement, source, printer)
    if body is None:
        return render(header)
    gap = printer.gap(body.span.start, is_forced=statement.header.kind in _STANDING_APART)
    written = printer.write(body)
    is_bracketed = isinstance(body, syntax.Items | syntax.Pairs | syntax.Comprehension)
    if is_bracketed and gap == Gap() and "\n" in render([" " * INDENT, written]):
        return render([header, " ", written])  # Its bracket needs no line of its own.
    return render([header, Group(Indented([gap, written]))])


def format_source(source: Source) -> str:
    """Raises the first `Mistake` in a header, since then it is not known where statements end."""
    statements, mistakes = split_statements(source)
    if mistakes:
        raise mistakes[0]
    pending = deque(comments(source))
    is_trailing = Printer(source, pending).is_trailing
    lines: list[str] = []
    position, stood_apart = 0, False

    def add(span: Span, text: str) -> None:
        nonlocal position
        if lines and _BLANK_LINE.search(source.text, position, span.start):
            lines.append("")
        lines.append(text)
        position = max(position, span.end)

    for statement in (*statements, None):
        first = len(lines)
        while pending and (statement is None or pending[0].start < statement.span.start):
            comment = pending.popleft()
            add(comment, source.excerpt(comment).rstrip())
        if statement is None:
            break
        text = _statement(statement, source, pending)
        if (
            pending
            and is_trailing(pending[0])
            and "\n" not in source.text[statement.span.end : pending[0].start]
        ):
            text += f"  {source.excerpt(pending.popleft()).rstrip()}"
        add(statement.span, text)
        stands_apart = statement.header.kind in _STANDING_APART
        if first and (stands_apart or stood_apart) and "" not in lines[first:]:
            lines.insert(first, "")
        stood_apart = stands_apart
    return "".join(f"{line}\n" for line in lines)
