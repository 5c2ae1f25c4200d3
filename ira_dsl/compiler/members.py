"""Finds the fields and methods of a type."""

from collections.abc import Callable
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from ira_dsl.checkers.core.operators import searchable
from ira_dsl.checkers.declare import BUILTINS, Builtin, find_builtin
from ira_dsl.compiler import habits
from ira_dsl.compiler.conversions import converted, present, with_article
from ira_dsl.compiler.diagnostics import suggestion
from ira_dsl.compiler.signatures import Signature, members_of, signature_of
from ira_dsl.compiler.terms import Term
from ira_dsl.compiler.types import SEQUENCES, Type
from ira_dsl.grammar.syntax import Mistake, Name

# The prefixes under which each kind's methods are declared. A value of any type may be of each kind.
_OWNERS = {
    "text": ("text", "sequence"),
    "any": ("text", "sequence", "map", "date", "duration"),
    **dict.fromkeys(SEQUENCES, ("sequence",)),
}


class Access(NamedTuple):
    """`function` takes the value of `owner`, and then the arguments of `signature`."""

    owner: Term
    function: Callable[..., Any]
    signature: Signature
    is_method: bool
    bound: dict[str, Type]


def _method_caller(name: str) -> Callable[..., Any]:
    return lambda owner, /, **arguments: getattr(owner, name)(**arguments)


def _declared_on(kind: str) -> dict[str, Builtin]:
    find_builtin("len")  # This loads `core`, which declares the methods of all plain types.
    prefixes = _OWNERS.get(kind, (kind,))
    split = ((name.partition("."), declared) for name, declared in list(BUILTINS.items()))
    return {name: declared for (prefix, dot, name), declared in split if dot and prefix in prefixes}


def member_names(type: Type) -> list[str]:
    if type.record:
        return list(members_of(type.record.cls))
    return list(type.labels if type.kind == "struct" else _declared_on(type.kind))


def access(owner: Term, name: Name) -> Access:
    type = owner.type
    if type.record:
        members = members_of(type.record.cls)
        if member := members.get(name.name):
            function = _method_caller(name.name) if member.is_method else attrgetter(name.name)
            return Access(present(owner), function, member.signature, member.is_method, {})
    elif type.kind == "struct":
        if field := type.fields().get(name.name):
            return Access(present(owner), itemgetter(name.name), Signature((), field), False, {})
    elif declared := _declared_on(type.kind).get(name.name):
        signature, bound = signature_of(declared.function), dict[str, Type]()
        owner = converted(owner, signature.parameters[0].type, f"the owner of `{name.name}`", bound)
        if declared.name.startswith("sequence."):
            owner = owner.wrapped("convert", owner.type, searchable)
        signature = signature._replace(parameters=signature.parameters[1:])
        return Access(owner, declared.function, signature, not declared.field, bound)
    raise _no_such_member(type, name, member_names(type))


def _no_such_member(type: Type, name: Name, known: list[str]) -> Mistake:
    repair = suggestion(name.name, known, listing=type.kind not in ("any", "map"))
    if type.kind in SEQUENCES and not suggestion(name.name, known):
        repair = f"take it from each item: `[x.{name.name} for x in ...]`"
    repair = repair if type.record else habits.MEMBERS.get(name.name, repair)
    repair = repair or (f'read a key as `["{name.name}"]`' if type.kind in ("any", "map") else "remove it")
    subject = "a value of any type" if type.kind == "any" else with_article(type.required())
    return Mistake("E203", f"{subject} has no field `{name.name}`", name.span, repair)
