"""Checks calls of built-ins, methods and rules."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

from ira_dsl.checkers.declare import Builtin, all_builtins, find_builtin
from ira_dsl.compiler import habits, types
from ira_dsl.compiler.arguments import checked_arguments
from ira_dsl.compiler.conversions import converted
from ira_dsl.compiler.diagnostics import suggestion
from ira_dsl.compiler.members import access
from ira_dsl.compiler.scopes import Checker, Locals, Namespace
from ira_dsl.compiler.signatures import Signature, signature_of
from ira_dsl.compiler.terms import Definition, Operation, Term
from ira_dsl.compiler.types import ANY, BOOL, Type
from ira_dsl.grammar import syntax
from ira_dsl.grammar.syntax import Mistake


def _by_keyword(function: Callable[..., Any], names: Sequence[str]) -> Callable[..., Any]:
    """Adapt a function to take values in a row. The last of them are passed under `names`."""

    def call(*values: Any) -> Any:
        leading = len(values) - len(names)
        return function(*values[:leading], **dict(zip(names, values[leading:], strict=True)))

    return call if names else function


class Calls:
    def __init__(self, checker: Checker, namespace: Namespace, source: syntax.Source) -> None:
        self._checker, self._namespace, self._source = checker, namespace, source

    def function(self, name: syntax.Name, call: syntax.Call, scope: Locals) -> Term:
        if rule := self._namespace.definition("rule", name):
            return self.rule(rule, call, scope)
        declared = find_builtin(name.name)
        if declared is None:
            known = [each.name for each in all_builtins() if "." not in each.name] + self._namespace.names(
                "rule"
            )
            repair = habits.NAMES.get(name.name) or suggestion(name.name, known) or "see the reference"
            raise Mistake("E202", f"there is no function `{name.name}`", name.span, repair)
        special = {
            "all": self._quantifier,
            "any": self._quantifier,
            "before": self._form,
            "otherwise": self._form,
            "record": self._record,
            "zip": self._zip,
            "min": self._extreme,
            "max": self._extreme,
        }
        return special.get(name.name, self._builtin)(declared, call, scope)

    def rule(self, rule: Definition, call: syntax.Call, scope: Locals) -> Term:
        given = checked_arguments(self._checker, rule.name, rule.parameters, call, scope, {})
        children = [given.get(parameter.name, parameter.default) for parameter in rule.parameters]
        return Term("rule", rule.body.type, self._source, call.span, children, rule)

    def method(self, callee: syntax.Attribute, call: syntax.Call, scope: Locals) -> Term:
        name = callee.name.name
        found = access(self._checker.term(callee.owner, scope), callee.name)
        if not found.is_method:
            raise Mistake("E204", f"`{name}` is a field, not a method", callee.name.span, "remove the `()`")
        given = checked_arguments(self._checker, name, found.signature.parameters, call, scope, found.bound)
        operation = Operation("method", name, _by_keyword(found.function, list(given)))
        return self.applied(
            operation, found.signature, found.bound, call.span, [found.owner, *given.values()]
        )

    def applied(
        self,
        operation: Operation,
        signature: Signature,
        bound: dict[str, Type],
        span: syntax.Span,
        children: list[Term],
    ) -> Term:
        term = Term(
            "apply", types.substituted(signature.returns, bound), self._source, span, children, operation
        )
        return term.wrapped("finding", BOOL, attrgetter("holds")) if signature.gives_finding else term

    def _builtin(self, declared: Builtin, call: syntax.Call, scope: Locals) -> Term:
        signature, bound = signature_of(declared.function), dict[str, Type]()
        given = checked_arguments(self._checker, declared.name, signature.parameters, call, scope, bound)
        if declared.validate:
            constants = {name: term.data for name, term in given.items() if term.kind == "constant"}
            try:
                declared.validate(constants)
            except ValueError as error:
                raise Mistake("E207", f"`{declared.name}` cannot take this", call.span, str(error)) from None
        function = _by_keyword(declared.function, list(given))
        operation = Operation("builtin", declared.name, function, signature.takes_state, tuple(given))
        return self.applied(operation, signature, bound, call.span, list(given.values()))

    def _quantifier(self, declared: Builtin, call: syntax.Call, scope: Locals) -> Term:
        """Items written in place are tested one by one, so that one of them can settle the result."""
        match call.arguments:
            case [syntax.Comprehension() as items] if not isinstance(items.element, syntax.Pair):
                children = [self._checker.comprehension(items, scope, of_truths=True)]
            case [syntax.Items(items=items)] if items:
                tests = [self._checker.truth(item, scope, "emptiness") for item in items]
                return Term("and" if declared.name == "all" else "or", BOOL, self._source, call.span, tests)
            case _:
                children = list(self._builtin(declared, call, scope).children)
        return Term("all" if declared.name == "all" else "any", BOOL, self._source, call.span, children)

    def _form(self, declared: Builtin, call: syntax.Call, scope: Locals) -> Term:
        plain = self._builtin(declared, call, scope)
        if declared.name == "otherwise":
            return Term("otherwise", plain.type, self._source, call.span, plain.children)
        if not plain.reads:
            repair = (
                "put the call that reads the file inside `before(...)`; a value that was read stays as it is"
            )
            raise Mistake("E208", "this `before` reads nothing", call.span, repair)
        return Term("before", plain.type, self._source, call.span, plain.children)

    def _record(self, declared: Builtin, call: syntax.Call, scope: Locals) -> Term:
        fields = {}
        for argument in call.arguments:
            if not isinstance(argument, syntax.Keyword):
                raise Mistake("E204", "a field needs a name", argument.span, "write `name=value`")
            fields[argument.name.name] = self._checker.term(argument.value, scope)
        type = Type("struct", tuple(term.type for term in fields.values()), labels=tuple(fields))
        operation = Operation("builtin", declared.name, _by_keyword(declared.function, list(fields)))
        return Term("apply", type, self._source, call.span, list(fields.values()), operation)

    def _zip(self, declared: Builtin, call: syntax.Call, scope: Locals) -> Term:
        def items(node: syntax.Expression | syntax.Keyword, element: Type) -> Term:
            if isinstance(node, syntax.Keyword):
                raise Mistake(
                    "E204", "`zip` takes only lists", node.span, "remove it; `zip` is always strict"
                )
            return converted(self._checker.term(node, scope), types.list_of(element), "what `zip` is given")

        match call.arguments:
            case [syntax.Unary(operator="*", operand=rows)]:
                children = [items(rows, types.list_of(ANY))]
                row = types.list_of((children[0].type.element() or ANY).element() or ANY)
                operation = Operation("operator", "zip", lambda rows: declared.function(*rows))
            case _:
                children = [items(argument, ANY) for argument in call.arguments]
                row = Type("tuple", tuple(child.type.element() or ANY for child in children))
                operation = Operation("operator", "zip", declared.function)
        return Term("apply", types.list_of(row), self._source, call.span, children, operation)

    def _extreme(self, declared: Builtin, call: syntax.Call, scope: Locals) -> Term:
        """`max(a, b)` is `max([a, b])`."""
        values = tuple(argument for argument in call.arguments if not isinstance(argument, syntax.Keyword))
        if len(values) > 1:
            keywords = [argument for argument in call.arguments if isinstance(argument, syntax.Keyword)]
            call = call._replace(arguments=(syntax.Items(call.span, "[", values), *keywords))
        return self._builtin(declared, call, scope)
