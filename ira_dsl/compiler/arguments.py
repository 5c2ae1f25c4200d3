"""Matches a call's arguments with the parameters of what it calls."""

from collections.abc import Sequence

from ira_dsl.checkers.display import literal
from ira_dsl.compiler import habits
from ira_dsl.compiler.conversions import converted
from ira_dsl.compiler.diagnostics import suggestion
from ira_dsl.compiler.scopes import Checker, Locals
from ira_dsl.compiler.signatures import REQUIRED, Parameter
from ira_dsl.compiler.terms import Term, Variable
from ira_dsl.compiler.types import Type, substituted
from ira_dsl.grammar import syntax
from ira_dsl.grammar.syntax import Mistake


def spelled(name: str, parameters: Sequence[Parameter]) -> str:
    """Write a call's form as the reference and diagnostics show it."""

    def one(parameter: Parameter) -> str:
        default = parameter.default
        if default is REQUIRED:
            return f"{parameter.name}: {parameter.type}"
        is_literal = default is None or isinstance(default, str | int | float | tuple)
        shown = default.text if isinstance(default, Term) else literal(default) if is_literal else "…"
        return f"{parameter.name}: {parameter.type.required()} = {shown}"

    return f"{name}({', '.join(map(one, parameters))})"


def _by_parameter(
    name: str, parameters: Sequence[Parameter], call: syntax.Call
) -> dict[str, syntax.Expression]:
    usage = f"write `{spelled(name, parameters)}`"
    positions = (parameter.name for parameter in parameters if not parameter.keyword_only)
    names = [parameter.name for parameter in parameters]
    given: dict[str, syntax.Expression] = {}
    for argument in call.arguments:
        is_keyword = isinstance(argument, syntax.Keyword)
        key = argument.name.name if isinstance(argument, syntax.Keyword) else next(positions, None)
        if key is None:
            raise Mistake("E204", f"`{name}` takes no more arguments", argument.span, usage)
        if key not in names:
            repair = habits.PARAMETERS.get((name, key)) or suggestion(key, names) or usage
            raise Mistake("E204", f"`{name}` has no parameter `{key}`", argument.span, repair)
        if key in given:
            raise Mistake(
                "E204", f"`{key}` is given twice", argument.span, "remove one" if is_keyword else usage
            )
        given[key] = argument.value if isinstance(argument, syntax.Keyword) else argument
    for parameter in parameters:
        if parameter.name not in given and parameter.default is REQUIRED:
            raise Mistake("E204", f"`{name}` needs `{parameter.name}`", call.span, usage)
    return given


def _as_lambda(node: syntax.Expression) -> syntax.Expression:
    """`key=len` is `key=lambda x: len(x)`, and `key=str.lower` is `key=lambda x: x.lower()`."""
    item = syntax.Name(node.span, "the item")
    match node:
        case syntax.Name():
            return syntax.Lambda(node.span, item, syntax.Call(node.span, node, (item,)))
        case syntax.Attribute(owner=syntax.Name(name="str")):
            return syntax.Lambda(node.span, item, syntax.Call(node.span, node._replace(owner=item), ()))
    return node


def checked_arguments(
    checker: Checker,
    name: str,
    parameters: Sequence[Parameter],
    call: syntax.Call,
    scope: Locals,
    bound: dict[str, Type],
) -> dict[str, Term]:
    """Return a term for each parameter that was given, in the parameters' order."""
    given = _by_parameter(name, parameters, call)
    terms = {}
    for parameter in (each for each in parameters if each.name in given):
        node = given[parameter.name]
        node = _as_lambda(node) if parameter.type.kind == "function" else node
        if isinstance(node, syntax.Lambda) and parameter.type.kind == "function":
            variable = Variable(node.parameter.name, substituted(parameter.type.parts[0], bound))
            body = checker.term(node.body, {**scope, variable.name: variable})
            terms[parameter.name] = Term("lambda", parameter.type, body.source, node.span, [body], variable)
        elif parameter.type.kind == "function":
            raise Mistake("E205", f"`{parameter.name}` must be a lambda", node.span, "write `lambda x: ...`")
        else:
            purpose = f"`{parameter.name}` of `{name}`"
            terms[parameter.name] = converted(checker.term(node, scope), parameter.type, purpose, bound)
    return terms
