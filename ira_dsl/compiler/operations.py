"""Types the operators, given their operands' terms."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import Any

from ira_dsl.checkers.core import operators
from ira_dsl.checkers.core.sets import Distinct
from ira_dsl.checkers.display import kind_of
from ira_dsl.checkers.effort import TEXT_LENGTH
from ira_dsl.compiler import types
from ira_dsl.compiler.conversions import converted, present, validate_constant, with_article
from ira_dsl.compiler.terms import Operation, Role, Term
from ira_dsl.compiler.types import ANY, BOOL, NUMBER, SEQUENCES, TEXT, Type
from ira_dsl.grammar.syntax import Mistake, Source, Span
from ira_dsl.outcomes import NoValue

_ORDERED = ("number", "text", "date", "duration", "bool", "any", *SEQUENCES)
_FOLDED_LENGTH = 1000
_LONGEST_TUPLE = 64
_IDENTITY = {"is": "==", "is not": "!="}


def _is_small(value: Any) -> bool:
    """Lets that each double the last must run into the limits of a running rule, not fill the compiler."""
    if isinstance(value, list):
        return len(value) <= _FOLDED_LENGTH and not any(isinstance(item, list) for item in value)
    return not isinstance(value, str) or len(value) <= _FOLDED_LENGTH


class Operations:
    def __init__(self, source: Source) -> None:
        self.source = source

    def constant(self, span: Span, value: Any) -> Term:
        type = types.NONE if value is None else Type(kind_of(value), whole=isinstance(value, int))
        return Term("constant", BOOL if isinstance(value, bool) else type, self.source, span, data=value)

    def apply(
        self,
        span: Span,
        type: Type,
        role: Role,
        name: str,
        function: Callable[..., Any],
        children: Sequence[Term],
    ) -> Term:
        return Term("apply", type, self.source, span, children, Operation(role, name, function))

    def _folded(self, term: Term) -> Term:
        """Compute what is made of constants, so that paths and patterns built from lets are checked too."""
        if any(child.kind != "constant" for child in term.children):
            return term
        if term.role != "list" and not all(_is_small(child.data) for child in term.children):
            return term
        try:
            value = term.data.function(*(child.data for child in term.children))
        except NoValue as outcome:
            raise Mistake("E205", "this has no value", term.span, str(outcome)) from None
        return Term("constant", term.type, self.source, term.span, data=value)

    def items(self, span: Span, bracket: str, items: list[Term]) -> Term:
        parts = tuple(item.type for item in items)
        element = types.join_all(parts)
        if bracket == "{":
            return self.apply(span, Type("set", (element,)), "operator", "{}", lambda *x: Distinct(x), items)
        is_mixed = bracket == "(" or element.kind == "any"
        type = (
            Type("tuple", parts) if is_mixed and 0 < len(parts) <= _LONGEST_TUPLE else types.list_of(element)
        )
        return self._folded(self.apply(span, type, "list", "[]", lambda *values: list(values), items))

    def template(self, span: Span, parts: list[tuple[Term, str]]) -> Term:
        formats = [specification for _, specification in parts]

        def fill(*values: Any) -> str:
            pieces = list(map(operators.formatted, values, formats))
            TEXT_LENGTH.enforce(sum(map(len, pieces)), "the result")
            return "".join(pieces)

        return self._folded(self.apply(span, TEXT, "operator", "f", fill, [term for term, _ in parts]))

    def signed(self, span: Span, sign: str, operand: Term) -> Term:
        if operand.type.kind != "duration":
            operand = converted(operand, NUMBER, f"the operand of `{sign}`")
        if sign == "+":
            return operand
        return self._folded(
            self.apply(span, operand.type.required(), "operator", sign, operators.negated, [operand])
        )

    def binary(self, span: Span, symbol: str, left: Term, right: Term) -> Term:
        def kinds(type: Type) -> tuple[str, ...]:
            if type.kind in ("any", "never"):
                return ("number", "text", "list", "set", "date", "duration")
            return {"tuple": ("list",), "set": ("set", "list")}.get(type.kind, (type.kind,))

        pairs = product(kinds(left.type), kinds(right.type))
        results = [kind for pair in pairs if (kind := operators.RESULTS.get((symbol, *pair)))]
        function: Callable[[Any, Any], Any] = partial(operators.compute, symbol)
        if symbol == "*" and not {left.type.kind, right.type.kind} & {"text", *SEQUENCES}:
            results = [kind for kind in results if kind not in ("text", "list")]
            function = operators.multiplied
        elif symbol == "+" and "text" in (left.type.kind, right.type.kind):
            function = operators.concatenated
        if not results:
            message = (
                f"`{symbol}` cannot be applied to {with_article(left.type)} and {with_article(right.type)}"
            )
            repair = "convert one side with `str`, `float`, `set` or `timedelta`"
            if (symbol, left.type.kind) == ("%", "text"):
                repair = 'write an f-string, as in f"{x:.2f}"'
            raise Mistake("E205", message, span, repair)
        type = Type(results[0]) if len(set(results)) == 1 else ANY
        if type.kind in SEQUENCES:
            lists = [side.type for side in (left, right) if side.type.kind != "number"]
            type = type._replace(parts=(types.join_all(each.element() or ANY for each in lists),))
        term = self.apply(span, type, "operator", symbol, function, [left, right])
        return self._folded(term) if symbol == "+" else term

    def compare(self, symbol: str, left: Term, right: Term) -> Term:
        span = Span(left.span.start, right.span.end)
        symbol = _IDENTITY.get(symbol, symbol)
        other = right.type
        if symbol in ("in", "not in"):
            other = self.element_type(right)
            if right.type.kind != "text":
                validate_constant(right, types.list_of(left.type))
            right = right.wrapped("convert", right.type, operators.searchable)
        else:
            validate_constant(right, left.type)
        validate_constant(left, other)
        sides = f"{with_article(left.type)} and {with_article(other)}"
        if not types.can_be_equal(left.type, other):
            is_none = "none" in (left.type.kind, other.kind)
            repair = (
                "remove the test: what is missing is absent, never None"
                if is_none
                else "compare a field of it, or convert with `str` or `float`"
            )
            raise Mistake("E205", f"{sides} are never equal", span, repair)
        if symbol in ("<", "<=", ">", ">=") and not (left.type.kind in _ORDERED and other.kind in _ORDERED):
            raise Mistake("E205", f"{sides} cannot be put in order", span, "compare a field of each")
        return self.apply(span, BOOL, "compare", symbol, operators.COMPARISONS[symbol], [left, right])

    def element_type(self, items: Term) -> Type:
        element = items.type.element()
        if element is None:
            raise Mistake(
                "E205", f"{with_article(items.type)} has no items", items.span, "use a field that is a list"
            )
        return element

    def index(self, span: Span, owner: Term, key: Term) -> Term:
        type = self.element_type(owner)
        if owner.type.kind == "map":
            type = owner.type.parts[1]
        elif owner.type.kind != "any":
            key = converted(key, types.WHOLE, "a position")
        if owner.type.kind == "tuple" and key.kind == "constant" and abs(key.data) < len(owner.type.parts):
            type = owner.type.parts[key.data]
        return self.apply(span, type, "operator", "item", operators.item_at, [present(owner), key])

    def slice(self, span: Span, owner: Term, bounds: list[Term]) -> Term:
        element = self.element_type(owner)
        type = {"text": TEXT, "any": ANY}.get(owner.type.kind, types.list_of(element))
        bounds = [converted(bound, types.WHOLE._replace(optional=True), "a position") for bound in bounds]
        return self.apply(span, type, "operator", "[:]", operators.slice_of, [present(owner), *bounds])
