"""Checked rules: expressions whose names are resolved and whose types are known."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from ira_dsl.compiler.signatures import Parameter
from ira_dsl.compiler.types import Type
from ira_dsl.grammar.syntax import Source, Span

Kind = Literal[
    "constant",
    "variable",
    "let",
    "rule",
    "apply",
    "and",
    "or",
    "conditional",
    "comprehension",
    "all",
    "any",
    "before",
    "otherwise",
    "lambda",
]
Role = Literal["builtin", "method", "field", "operator", "list", "compare", "not", "finding", "convert"]


class Variable:
    """One binding of a name. Rules cannot recurse, so it has one value at a time."""

    def __init__(self, name: str, type: Type) -> None:
        self.name, self.type = name, type


Pattern: TypeAlias = Variable | tuple["Pattern", ...]


class Operation(NamedTuple):
    """What an `apply` term does with the values of all its children."""

    role: Role
    name: str
    function: Callable[..., Any]
    takes_state: bool = False
    parameters: tuple[str, ...] = ()
    """For a built-in, which parameter each child is given to."""


class Clause(NamedTuple):
    """`for pattern in term`, or with no pattern `if term`."""

    pattern: Pattern | None
    term: Term


class Definition(NamedTuple):
    """A `let`, or a `rule` with its parameters."""

    name: str
    body: Term
    parameters: tuple[Parameter, ...] = ()
    variables: tuple[Variable, ...] = ()


class Term:
    """`data` is a constant's value, a `Variable`, a `Definition`, an `Operation`, or the `Clause`s."""

    __slots__ = ("children", "code", "data", "depth", "free", "kind", "reads", "source", "span", "type")

    code: Callable[[Any], Any]
    """Set by the engine."""

    def __init__(
        self,
        kind: Kind,
        type: Type,
        source: Source,
        span: Span,
        children: Sequence[Term] = (),
        data: Any = None,
    ) -> None:
        self.kind, self.type, self.source, self.span = kind, type, source, span
        self.children, self.data = tuple(children), data
        self.free: frozenset[Variable] = frozenset().union(*(child.free for child in children))
        self.reads: bool = any(child.reads for child in children)
        self.depth: int = 1 + max((child.depth for child in children), default=0)
        if kind == "variable":
            self.free = frozenset({data})
        elif kind == "lambda":
            self.free -= {data}
        elif kind == "comprehension":
            self.free -= {variable for clause in data for variable in variables_in(clause.pattern)}
            self.depth += len(data)
        elif kind in ("let", "rule"):
            self.reads |= data.body.reads
            self.depth = max(self.depth, 1 + data.body.depth)
        elif kind == "apply":
            self.reads |= data.takes_state

    @property
    def role(self) -> Role | None:
        return self.data.role if self.kind == "apply" else None

    @property
    def text(self) -> str:
        return " ".join(self.source.excerpt(self.span).split())

    def unconverted(self) -> Term:
        """Return the term as it was written, without the conversions that the compiler put around it."""
        return self.children[0].unconverted() if self.role == "convert" else self

    def wrapped(self, role: Role, type: Type, function: Callable[[Any], Any]) -> Term:
        return Term("apply", type, self.source, self.span, [self], Operation(role, "", function))

    def walk(self, into: Callable[[Term], bool] = bool) -> Iterator[Term]:
        """Yield this term and all that it uses, the bodies of lets and rules included, once each."""
        stack, seen = [self], set()
        while stack:
            term = stack.pop()
            if term not in seen and into(term):
                seen.add(term)
                yield term
                stack += [term.data.body] if term.kind in ("let", "rule") else []
                stack += reversed(term.children)


def variables_in(pattern: Pattern | None) -> list[Variable]:
    if isinstance(pattern, Variable):
        return [pattern]
    return [variable for part in pattern or () for variable in variables_in(part)]
