"""The type checker: turns an expression's syntax tree into a term, or raises its first mistake."""

import operator
import re
from itertools import pairwise

from ira_dsl.checkers.core.maps import make_map
from ira_dsl.checkers.core.operators import first_true, items_of
from ira_dsl.checkers.core.sets import Distinct
from ira_dsl.checkers.declare import find_builtin
from ira_dsl.compiler import habits, types
from ira_dsl.compiler.calls import Calls
from ira_dsl.compiler.conversions import Latitude, as_truth, with_article
from ira_dsl.compiler.diagnostics import suggestion
from ira_dsl.compiler.members import access
from ira_dsl.compiler.operations import Operations
from ira_dsl.compiler.scopes import Locals, Namespace
from ira_dsl.compiler.terms import Clause, Definition, Operation, Pattern, Term, Variable, variables_in
from ira_dsl.compiler.types import BOOL, Type
from ira_dsl.grammar import syntax
from ira_dsl.grammar.syntax import Mistake
from ira_dsl.limits import Limit

TYPE_SIZE = Limit("the type of an expression", 1000, "parts", "judge")
# The evaluator recurses, and Python's stack is not deep.
TERM_DEPTH = Limit("nesting of an expression with the lets and rules that it uses", 150, "levels", "judge")


def _is_default(node: syntax.Expression) -> bool:
    """As in `cell.value or 0`. Any other `or` is of truth values."""
    if isinstance(node, syntax.Literal):
        return node.value is not None and not isinstance(node.value, bool)
    return isinstance(node, syntax.Items | syntax.Pairs) and not node[-1]


class ExpressionChecker:
    def __init__(self, namespace: Namespace, source: syntax.Source) -> None:
        self._namespace, self._source = namespace, source
        self._operations = Operations(source)
        self._calls = Calls(self, namespace, source)

    def term(self, node: syntax.Expression, scope: Locals) -> Term:
        term = self._term(node, scope)
        for limit, amount in ((TERM_DEPTH, term.depth), (TYPE_SIZE, term.type.size(TYPE_SIZE.most))):
            if amount > limit.most:
                raise Mistake("E103", str(limit.exceeded("this")), node.span, "write it more flatly")
        return term

    def _term(self, node: syntax.Expression, scope: Locals) -> Term:
        operations, span = self._operations, node.span
        match node:
            case syntax.Literal():
                return operations.constant(span, node.value)
            case syntax.Name():
                return self._name(node, scope)
            case syntax.Template():
                return operations.template(span, [self._template_part(part, scope) for part in node.parts])
            case syntax.Items():
                return operations.items(span, node.bracket, [self.term(item, scope) for item in node.items])
            case syntax.Pairs():
                return self._as_map(
                    operations.items(span, "[", [self._pair(pair, scope) for pair in node.pairs])
                )
            case syntax.Attribute():
                return self._attribute(node, scope)
            case syntax.Call():
                return self._call(node, scope)
            case syntax.Index():
                return operations.index(span, self.term(node.owner, scope), self.term(node.key, scope))
            case syntax.Slice():
                bounds = [self.term(bound or syntax.Literal(span, None), scope) for bound in node.bounds]
                return operations.slice(span, self.term(node.owner, scope), bounds)
            case syntax.Logic(operator="or") if _is_default(node.operands[-1]):
                values = [self.term(operand, scope) for operand in node.operands]
                type = types.join_all(value.type.required() for value in values if value.type != types.NONE)
                return operations.apply(span, type, "operator", "or", first_true, values)
            case syntax.Logic() | syntax.Unary(operator="not"):
                return self.truth(node, scope, "exact")
            case syntax.Unary(operator="*"):
                raise Mistake("E204", "only `zip` takes `*`", span, "pass the list itself")
            case syntax.Unary():
                return operations.signed(span, node.operator, self.term(node.operand, scope))
            case syntax.Binary():
                return operations.binary(
                    span, node.operator, self.term(node.left, scope), self.term(node.right, scope)
                )
            case syntax.Compare():
                return self._compare(node, scope)
            case syntax.Conditional():
                chosen, otherwise = self.term(node.chosen, scope), self.term(node.otherwise, scope)
                children = [self.truth(node.test, scope, "python"), chosen, otherwise]
                return Term(
                    "conditional", types.join(chosen.type, otherwise.type), self._source, span, children
                )
            case syntax.Comprehension():
                return self.comprehension(node, scope)
            case syntax.Lambda():
                raise Mistake("E205", "a lambda can only be a `key=`", span, "define a `rule` instead")

    def truth(self, node: syntax.Expression, scope: Locals, latitude: Latitude) -> Term:
        if isinstance(node, syntax.Logic):
            if constant := next(filter(_is_default, node.operands), None):
                repair = 'for one of several values write `x in ["a", "b"]`'
                raise Mistake("E206", "this is a constant, not a truth value", constant.span, repair)
            operands = [self.truth(operand, scope, latitude) for operand in node.operands]
            return Term("and" if node.operator == "and" else "or", BOOL, self._source, node.span, operands)
        if isinstance(node, syntax.Unary) and node.operator == "not":
            operand = self.truth(node.operand, scope, "emptiness" if latitude == "exact" else latitude)
            return self._operations.apply(node.span, BOOL, "not", "not", operator.not_, [operand])
        return as_truth(self.term(node, scope), latitude)

    def comprehension(self, node: syntax.Comprehension, scope: Locals, *, of_truths: bool = False) -> Term:
        clauses = []
        for clause in node.clauses:
            if isinstance(clause, syntax.If):
                clauses.append(Clause(None, self.truth(clause.test, scope, "python")))
                continue
            items = self.term(clause.items, scope)
            pattern = self._pattern(clause.target, self._operations.element_type(items))
            is_certain = items.type.kind != "any" and not items.type.optional
            clauses.append(
                Clause(pattern, items if is_certain else items.wrapped("convert", items.type, items_of))
            )
            scope = {**scope, **{variable.name: variable for variable in variables_in(pattern)}}
        if isinstance(node.element, syntax.Pair):
            element = self._pair(node.element, scope)
        else:
            element = (
                self.truth(node.element, scope, "emptiness") if of_truths else self.term(node.element, scope)
            )
        children = [element, *(clause.term for clause in clauses)]
        listed = Term(
            "comprehension", types.list_of(element.type), self._source, node.span, children, clauses
        )
        if node.bracket != "{" or of_truths:
            return listed
        if isinstance(node.element, syntax.Pair):
            return self._as_map(listed)
        return listed.wrapped("operator", Type("set", (element.type,)), Distinct)

    def _pattern(self, target: syntax.Expression, type: Type) -> Pattern:
        if isinstance(target, syntax.Name):
            return Variable(target.name, type)
        assert isinstance(target, syntax.Items)
        element, count = type.element(), len(target.items)
        if element is None or (type.kind == "tuple" and len(type.parts) != count):
            message = f"{with_article(type)} cannot be taken apart into {count}"
            raise Mistake("E205", message, target.span, "use as many names as each item has parts")
        parts = type.parts if type.kind == "tuple" else (element,) * count
        return tuple(map(self._pattern, target.items, parts))

    def _pair(self, pair: syntax.Pair, scope: Locals) -> Term:
        return self._operations.items(
            pair.span, "(", [self.term(pair.key, scope), self.term(pair.value, scope)]
        )

    def _as_map(self, pairs: Term) -> Term:
        parts = types.join_all(pairs.type.parts).parts or (types.NEVER, types.NEVER)
        return pairs.wrapped("operator", Type("map", parts), make_map)

    def _template_part(self, part: syntax.Literal | syntax.Interpolation, scope: Locals) -> tuple[Term, str]:
        if isinstance(part, syntax.Literal):
            return self.term(part, scope), ""
        if re.search(r"\d{5}|[{}]", part.format):
            raise Mistake(
                "E207", "this format is not allowed", part.span, "use a fixed width below 10,000, or `zfill`"
            )
        return self.term(part.value, scope), part.format

    def _compare(self, node: syntax.Compare, scope: Locals) -> Term:
        operands = pairwise([self.term(operand, scope) for operand in node.operands])
        links = [
            self._operations.compare(op, *pair) for op, pair in zip(node.operators, operands, strict=True)
        ]
        return links[0] if len(links) == 1 else Term("and", BOOL, self._source, node.span, links)

    def _let(self, definition: Definition, span: syntax.Span) -> Term:
        body = definition.body
        if body.kind == "constant":
            return Term("constant", body.type, self._source, span, data=body.data)
        return Term("let", body.type, self._source, span, data=definition)

    def _name(self, node: syntax.Name, scope: Locals) -> Term:
        if variable := scope.get(node.name):
            return Term("variable", variable.type, self._source, node.span, data=variable)
        if definition := self._namespace.definition("let", node):
            return self._let(definition, node.span)
        repair = habits.NAMES.get(node.name)
        if not repair and (node.name in self._namespace.names("rule") or find_builtin(node.name)):
            repair = f"call it: `{node.name}(...)`"
        known = [*scope, *self._namespace.names("let"), *self._namespace.library_names()]
        repair = repair or suggestion(node.name, known) or "define it with `let`, or put text in quotes"
        raise Mistake("E201", f"nothing is called `{node.name}`", node.span, repair)

    def _library_member(self, node: syntax.Attribute, scope: Locals, kind: str) -> Definition | None:
        """Return the let or rule that `library.name` means, or None if the owner is no library."""
        owner, name = node.owner, node.name.name
        if (
            not isinstance(owner, syntax.Name)
            or owner.name in scope
            or owner.name in self._namespace.names("let")
        ):
            return None
        library = self._namespace.library(owner)
        if library is None:
            if repair := habits.QUALIFIED_NAMES.get(f"{owner.name}.{name}"):
                raise Mistake("E202", f"there is no function `{owner.name}.{name}`", node.span, repair)
            return None
        if definition := library.definition(kind, node.name):
            return definition
        repair = suggestion(name, library.names("let") + library.names("rule"), listing=True)
        if name in library.names("let" if kind == "rule" else "rule"):
            repair = "remove the `()`" if kind == "rule" else f"call it: `{owner.name}.{name}(...)`"
        raise Mistake(
            "E203", f"the library `{owner.name}` has no {kind} `{name}`", node.name.span, repair or ""
        )

    def _attribute(self, node: syntax.Attribute, scope: Locals) -> Term:
        if definition := self._library_member(node, scope, "let"):
            return self._let(definition, node.span)
        name = node.name.name
        found = access(self.term(node.owner, scope), node.name)
        if found.is_method:
            raise Mistake("E204", f"`{name}` is a method", node.name.span, f"call it: `{name}(...)`")
        operation = Operation("field", name, found.function)
        return self._calls.applied(operation, found.signature, found.bound, node.span, [found.owner])

    def _call(self, node: syntax.Call, scope: Locals) -> Term:
        if isinstance(node.callee, syntax.Name):
            return self._calls.function(node.callee, node, scope)
        if not isinstance(node.callee, syntax.Attribute):
            raise Mistake(
                "E204", "this cannot be called", node.callee.span, "look for a missing operator or comma"
            )
        if rule := self._library_member(node.callee, scope, "rule"):
            return self._calls.rule(rule, node, scope)
        return self._calls.method(node.callee, node, scope)
