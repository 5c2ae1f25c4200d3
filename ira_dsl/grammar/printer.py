"""Syntax trees back to text. Brackets are written where precedence needs them, and around `and` in `or`."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from ira_dsl.grammar import syntax
from ira_dsl.grammar.driver import tokens
from ira_dsl.grammar.layout import Gap, Group, Indented, Layout
from ira_dsl.grammar.syntax import BRACKETS, Expression, Source, Span

(
    ANYTHING,
    DISJUNCTION,
    CONJUNCTION,
    NEGATION,
    COMPARISON,
    UNION,
    INTERSECTION,
    SUM,
    PRODUCT,
    SIGNED,
    POWER,
    ATOM,
) = range(12)

_BINARY = {"|": UNION, "&": INTERSECTION, "+": SUM, "-": SUM, "**": POWER} | dict.fromkeys(
    ("*", "/", "//", "%"), PRODUCT
)


def _precedence(node: Any) -> int:
    match node:
        case syntax.Conditional() | syntax.Lambda() | syntax.Unary(operator="*"):
            return ANYTHING
        case syntax.Logic():
            return DISJUNCTION if node.operator == "or" else CONJUNCTION
        case syntax.Unary():
            return NEGATION if node.operator == "not" else SIGNED
        case syntax.Compare():
            return COMPARISON
        case syntax.Binary():
            return _BINARY[node.operator]
    return ATOM


def double_quoted(token: str) -> str:
    prefix, quote, rest = token.partition("'")
    is_plain = quote and len(prefix) <= 2 and '"' not in token and "'" not in rest[:-1]
    return f'{prefix}"{rest[:-1]}"' if is_plain else token


class Printer:
    """Each comment is taken from `comments` by the first gap that follows it."""

    def __init__(self, source: Source, comments: deque[Span]) -> None:
        self._source, self._comments = source, comments

    def is_trailing(self, comment: Span) -> bool:
        return bool(
            self._source.text[self._source.text.rfind("\n", 0, comment.start) + 1 : comment.start].strip()
        )

    def gap(self, before: int, flat: str = " ", *, is_forced: bool = False) -> Gap:
        taken = []
        while self._comments and self._comments[0].start < before:
            taken.append(self._comments.popleft())
        texts = [self._source.excerpt(comment).rstrip() for comment in taken]
        trailing = texts.pop(0) if taken and self.is_trailing(taken[0]) else ""
        return Gap(flat, trailing, tuple(texts), is_forced)

    def literal(self, span: Span) -> Layout:
        parts: list[Layout] = []
        for token in (each for each in tokens(self._source, span) if each not in ("(", ")", "")):
            parts += [self.gap(token.span.start)] if parts else []
            parts.append(double_quoted(token))
        return Group(parts)

    def listed(self, opener: str, items: Sequence[Any], end: int, write: Callable[[Any], Layout]) -> Layout:
        parts: list[Layout] = []
        for item in items:
            parts += [",", self.gap(item.span.start)] if parts else [self.gap(item.span.start, "")]
            parts.append(write(item))
        return self._bracketed(opener, parts, end)

    def _bracketed(self, opener: str, parts: list[Layout], end: int) -> Layout:
        return (
            Group([opener, Indented(parts), self.gap(end, ""), BRACKETS[opener]])
            if parts
            else opener + BRACKETS[opener]
        )

    def write(self, node: Any, at_least: int = ANYTHING) -> Layout:
        if _precedence(node) < at_least:
            return self._bracketed("(", [self.gap(_inside(node), ""), self.write(node)], node.span.end)
        end = node.span.end
        match node:
            case syntax.Literal() | syntax.Template():
                return self.literal(node.span)
            case syntax.Name():
                return node.name
            case syntax.Items(bracket="(", items=[only]):
                return self._bracketed("(", [self.gap(only.span.start, ""), self.write(only), ","], end)
            case syntax.Items():
                return self.listed(node.bracket, node.items, end, self.write)
            case syntax.Pairs():
                return self.listed("{", node.pairs, end, self.write)
            case syntax.Pair():
                return [self.write(node.key), ": ", self.write(node.value)]
            case syntax.Keyword():
                return [node.name.name, "=", self.write(node.value)]
            case syntax.Lambda():
                return [f"lambda {node.parameter.name}: ", self.write(node.body)]
            case syntax.Comprehension():
                return self._comprehension(node)
            case syntax.Attribute() | syntax.Call() | syntax.Index() | syntax.Slice():
                return self._postfix(node)
        return Group(self._operation(node))

    def _postfix(self, node: syntax.Attribute | syntax.Call | syntax.Index | syntax.Slice) -> Layout:
        owner = node[1]
        is_number = isinstance(owner, syntax.Literal) and type(owner.value) in (int, float)
        start = ["(", self.write(owner), ")"] if is_number else self.write(owner, ATOM)
        match node:
            case syntax.Attribute():
                return [start, ".", node.name.name]
            case syntax.Call(arguments=[syntax.Comprehension(bracket="(") as generator]):
                return [start, self._comprehension(generator)]
            case syntax.Call():
                return [start, self.listed("(", node.arguments, node.span.end, self.write)]
            case syntax.Index():
                return [start, "[", self.write(node.key), "]"]
            case _:
                low, high, step = (self.write(bound) if bound else "" for bound in node.bounds)
                return [start, "[", low, ":", high, ":" if step else "", step, "]"]

    def _operation(self, node: Any) -> list[Layout]:
        match node:
            case syntax.Unary():
                operator = "not " if node.operator == "not" else node.operator
                return [operator, self.write(node.operand, _precedence(node))]
            case syntax.Logic():
                return self._chain(node.operands, [node.operator] * (len(node.operands) - 1), NEGATION)
            case syntax.Compare():
                return self._chain(node.operands, node.operators, UNION)
            case syntax.Conditional():
                start = self._chain([node.chosen, node.test], ["if"], DISJUNCTION)
                rest, gap = node.otherwise, self.gap(node.otherwise.span.start)
                return [
                    *start,
                    gap,
                    "else ",
                    self._operation(rest) if isinstance(rest, syntax.Conditional) else self.write(rest),
                ]
        level = _precedence(node)
        left, right = (ATOM, SIGNED) if level == POWER else (level, level + 1)
        is_run = isinstance(node.left, syntax.Binary) and _precedence(node.left) == left
        start = self._operation(node.left) if is_run else [self.write(node.left, left)]
        return [*start, self.gap(node.right.span.start), f"{node.operator} ", self.write(node.right, right)]

    def _chain(self, operands: Sequence[Expression], operators: Sequence[str], at_least: int) -> list[Layout]:
        parts = [self.write(operands[0], at_least)]
        for operator, operand in zip(operators, operands[1:], strict=True):
            parts += [self.gap(operand.span.start), f"{operator} ", self.write(operand, at_least)]
        return parts

    def _comprehension(self, node: syntax.Comprehension) -> Layout:
        parts = [self.gap(node.element.span.start, ""), self.write(node.element)]
        for clause in node.clauses:
            parts.append(self.gap(clause.span.start))
            if isinstance(clause, syntax.If):
                parts += ["if ", self.write(clause.test, DISJUNCTION)]
            else:
                parts += [f"for {_target(clause.target)} in ", self.write(clause.items, DISJUNCTION)]
        return self._bracketed(node.bracket, parts, node.span.end)


def _inside(node: Any) -> int:
    """Where an operation's first operand starts. Its own span holds the brackets around it too."""
    return int(next(syntax.walk(node[1:]))[0].span.start)


def _target(node: Expression, *, is_inner: bool = False) -> str:
    if isinstance(node, syntax.Name):
        return node.name
    assert isinstance(node, syntax.Items)
    names = ", ".join(_target(item, is_inner=True) for item in node.items)
    return f"({names})" if is_inner else names
