"""The syntax tree. Spans are offsets into the text of a `Source`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

BRACKETS = {"(": ")", "[": "]", "{": "}"}


class Span(NamedTuple):
    start: int
    end: int


class Source(NamedTuple):
    name: str
    text: str

    def excerpt(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def position(self, offset: int) -> tuple[int, int]:
        """Return the line and column, both from 1."""
        return self.text.count("\n", 0, offset) + 1, offset - self.text.rfind("\n", 0, offset)


class Mistake(Exception):
    """Something wrong at one place in a rule file, with the way to mend it."""

    def __init__(self, code: str, message: str, span: Span, repair: str) -> None:
        super().__init__(message)
        self.code, self.span, self.repair = code, span, repair


class Literal(NamedTuple):
    span: Span
    value: str | float | bool | None


class Name(NamedTuple):
    span: Span
    name: str


class Interpolation(NamedTuple):
    """`{value:format}` in an f-string."""

    span: Span
    value: Expression
    format: str


class Template(NamedTuple):
    """An f-string."""

    span: Span
    parts: tuple[Literal | Interpolation, ...]


class Items(NamedTuple):
    """A list, tuple or set, told apart by its opening bracket."""

    span: Span
    bracket: str
    items: tuple[Expression, ...]


class Pair(NamedTuple):
    span: Span
    key: Expression
    value: Expression


class Pairs(NamedTuple):
    span: Span
    pairs: tuple[Pair, ...]


class Attribute(NamedTuple):
    span: Span
    owner: Expression
    name: Name


class Keyword(NamedTuple):
    span: Span
    name: Name
    value: Expression


class Call(NamedTuple):
    span: Span
    callee: Expression
    arguments: tuple[Expression | Keyword, ...]


class Index(NamedTuple):
    span: Span
    owner: Expression
    key: Expression


class Slice(NamedTuple):
    span: Span
    owner: Expression
    bounds: tuple[Expression | None, ...]
    """Start, stop and step."""


class Unary(NamedTuple):
    span: Span
    operator: str
    operand: Expression


class Binary(NamedTuple):
    span: Span
    operator: str
    left: Expression
    right: Expression


class Compare(NamedTuple):
    span: Span
    operators: tuple[str, ...]
    operands: tuple[Expression, ...]


class Logic(NamedTuple):
    span: Span
    operator: str
    operands: tuple[Expression, ...]


class Conditional(NamedTuple):
    span: Span
    chosen: Expression
    test: Expression
    otherwise: Expression


class Lambda(NamedTuple):
    span: Span
    parameter: Name
    body: Expression


class For(NamedTuple):
    span: Span
    target: Expression
    items: Expression


class If(NamedTuple):
    span: Span
    test: Expression


class Comprehension(NamedTuple):
    span: Span
    bracket: str
    element: Expression | Pair
    clauses: tuple[For | If, ...]


Expression: TypeAlias = (
    Literal
    | Name
    | Template
    | Items
    | Pairs
    | Attribute
    | Call
    | Index
    | Slice
    | Unary
    | Binary
    | Compare
    | Logic
    | Conditional
    | Lambda
    | Comprehension
)


class TypeName(NamedTuple):
    span: Span
    name: str
    arguments: tuple[TypeName, ...]


class Parameter(NamedTuple):
    span: Span
    name: str
    type: TypeName
    default: Expression | None


class Header(NamedTuple):
    span: Span
    kind: str
    """`task`, `let`, `rule`, `check` or `guard`."""

    name: str
    """The name that it defines, or its text."""

    weight: float = 1
    parameters: tuple[Parameter, ...] = ()


class Statement(NamedTuple):
    span: Span
    """From the first word to the end of the last token, without comments around it."""

    header: Header
    body: Span | None
    """Where the expression is. It is parsed when it is needed."""


def walk(node: tuple[Any, ...]) -> Iterator[tuple[Any, int]]:
    """Yield a node and every node below it, each with its depth."""
    stack = [(node, 0)]
    while stack:
        current, depth = stack.pop()
        is_node = hasattr(current, "span")
        if is_node:
            yield current, depth
        stack += [(part, depth + is_node) for part in reversed(current) if isinstance(part, tuple)]
