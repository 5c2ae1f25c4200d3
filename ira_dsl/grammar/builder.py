"""Builds the syntax tree. There is one method for each rule of `ira.lark`, and it sees every token."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, cast

from ira_dsl.grammar import syntax
from ira_dsl.grammar.strings import string_parts
from ira_dsl.grammar.syntax import Expression, Mistake, Span

Children = list[Any]

_CONSTANTS = {"True": True, "False": False, "None": None}
# Further apart, a failed check could be lost in rounding the reward.
_LEAST_WEIGHT, _MOST_WEIGHT = 0.001, 1_000_000


class _Comparator(NamedTuple):
    spelling: str


def _span(children: Children) -> Span:
    return Span(children[0].span.start, children[-1].span.end)


def _nodes(children: Children) -> tuple[Any, ...]:
    return tuple(child for child in children if not isinstance(child, str))


def _plain_text(node: Expression) -> str:
    if not isinstance(node, syntax.Literal):
        raise Mistake("E102", "this text cannot be an f-string", node.span, "remove the `f`")
    if not str(node.value).strip():
        raise Mistake("E102", "this text is empty", node.span, "say in words what is meant")
    return str(node.value)


class Builder:
    def __init__(self, parse_field: Callable[[Span], Expression]) -> None:
        self._parse_field = parse_field

    def task(self, children: Children) -> syntax.Header:
        return syntax.Header(_span(children), str(children[0]), _plain_text(children[1]))

    guard = task

    def check(self, children: Children) -> syntax.Header:
        header = self.task(children)
        if len(children) < 4:
            return header
        weight = self.number(children[3:4])
        value = cast(float, weight.value)
        if not _LEAST_WEIGHT <= value <= _MOST_WEIGHT:
            message = f"a weight must be from {_LEAST_WEIGHT} to {_MOST_WEIGHT:,}"
            raise Mistake("E102", message, weight.span, "change it; use a guard for what earns nothing")
        return header._replace(weight=float(value))

    def let(self, children: Children) -> syntax.Header:
        return syntax.Header(_span(children), str(children[0]), str(children[1]), 1, _nodes(children))

    rule = let

    def parameter(self, children: Children) -> syntax.Parameter:
        default = children[4] if len(children) > 3 else None
        return syntax.Parameter(_span(children), str(children[0]), children[2], default)

    def type(self, children: Children) -> syntax.TypeName:
        return syntax.TypeName(_span(children), str(children[0]), _nodes(children))

    def conditional(self, children: Children) -> syntax.Conditional:
        return syntax.Conditional(_span(children), *_nodes(children))

    def function(self, children: Children) -> syntax.Lambda:
        return syntax.Lambda(_span(children), self.name(children[1:2]), children[3])

    def logic(self, children: Children) -> syntax.Logic:
        return syntax.Logic(_span(children), str(children[1]), _nodes(children))

    def comparator(self, children: Children) -> _Comparator:
        return _Comparator(" ".join(children))

    def compare(self, children: Children) -> syntax.Compare:
        operators = tuple(each.spelling for each in children[1::2])
        return syntax.Compare(_span(children), operators, tuple(children[::2]))

    def unary(self, children: Children) -> syntax.Unary:
        return syntax.Unary(_span(children), str(children[0]), children[1])

    def binary(self, children: Children) -> syntax.Binary:
        return syntax.Binary(_span(children), str(children[1]), children[0], children[2])

    def attribute(self, children: Children) -> syntax.Attribute:
        return syntax.Attribute(_span(children), children[0], self.name(children[2:]))

    def call(self, children: Children) -> syntax.Call:
        return syntax.Call(_span(children), children[0], _nodes(children[1:]))

    def call_on_generator(self, children: Children) -> syntax.Call:
        return syntax.Call(_span(children), children[0], (self.comprehension(children[1:]),))

    def keyword(self, children: Children) -> syntax.Keyword:
        return syntax.Keyword(_span(children), self.name(children[:1]), children[2])

    def index(self, children: Children) -> syntax.Index:
        return syntax.Index(_span(children), *_nodes(children))

    def slice(self, children: Children) -> syntax.Slice:
        bounds: list[Expression | None] = [None, None, None]
        position = 0
        for child in children[2:-1]:
            if isinstance(child, str):
                position += 1
            else:
                bounds[position] = child
        return syntax.Slice(_span(children), children[0], tuple(bounds))

    def name(self, children: Children) -> syntax.Name:
        return syntax.Name(_span(children), str(children[0]))

    def number(self, children: Children) -> syntax.Literal:
        digits = children[0].replace("_", "").lower()
        if len(digits) > 100 or (not digits.startswith(("0x", "0o")) and math.isinf(float(digits))):
            raise Mistake("E103", "this number is too large", _span(children), "compare it as text")
        if digits.startswith(("0x", "0o")):
            return syntax.Literal(_span(children), int(digits, 0))
        if digits.isdigit() and digits.startswith("0") and int(digits):
            repair = f'write `{int(digits)}`, or text as `"{digits}"`'
            raise Mistake("E101", "a number cannot start with 0", _span(children), repair)
        return syntax.Literal(_span(children), int(digits) if digits.isdigit() else float(digits))

    def constant(self, children: Children) -> syntax.Literal:
        return syntax.Literal(_span(children), _CONSTANTS[str(children[0])])

    def text(self, children: Children) -> syntax.Literal | syntax.Template:
        parts = [
            part for token in children for part in string_parts(token, token.span.start, self._parse_field)
        ]
        plain = [str(part.value) for part in parts if isinstance(part, syntax.Literal)]
        if len(plain) == len(parts):
            return syntax.Literal(_span(children), "".join(plain))
        return syntax.Template(_span(children), tuple(parts))

    def group(self, children: Children) -> Any:
        return children[1]._replace(span=_span(children))

    def sequence(self, children: Children) -> syntax.Items:
        bracket = str(children[0]) if isinstance(children[0], str) else "("
        return syntax.Items(_span(children), bracket, _nodes(children))

    def pair(self, children: Children) -> syntax.Pair:
        return syntax.Pair(_span(children), *_nodes(children))

    def mapping(self, children: Children) -> syntax.Pairs:
        return syntax.Pairs(_span(children), _nodes(children))

    def comprehension(self, children: Children) -> syntax.Comprehension:
        return syntax.Comprehension(_span(children), str(children[0]), children[1], _nodes(children[2:]))

    def for_clause(self, children: Children) -> syntax.For:
        return syntax.For(_span(children), *_nodes(children))

    def if_clause(self, children: Children) -> syntax.If:
        return syntax.If(_span(children), children[1])
