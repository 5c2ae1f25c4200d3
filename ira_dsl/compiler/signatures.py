"""Reads the language's types off the declarations' Python annotations."""

import inspect
from collections import abc
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    NoReturn,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

from ira_dsl.checkers.core.sets import Distinct
from ira_dsl.checkers.declare import RECORDS, Checked, Doc, Finding
from ira_dsl.compiler import types
from ira_dsl.compiler.diagnostics import suggestion
from ira_dsl.compiler.types import Type

REQUIRED: Any = inspect.Parameter.empty

_PLAIN: dict[type, Type] = {
    NoneType: types.NONE,
    bool: types.BOOL,
    Finding: types.BOOL,
    int: types.WHOLE,
    float: types.NUMBER,
    str: types.TEXT,
    datetime: types.DATE,
    timedelta: types.DURATION,
}


class Parameter(NamedTuple):
    name: str
    type: Type
    default: Any = REQUIRED
    keyword_only: bool = False


class Signature(NamedTuple):
    parameters: tuple[Parameter, ...]
    returns: Type
    takes_state: bool = False
    gives_finding: bool = False


class Member(NamedTuple):
    """A record's field, which has no parameters and is not called, or its method."""

    signature: Signature
    is_method: bool
    doc: Doc


@cache
def _enumeration(choices: tuple[str, ...]) -> Type:
    def validate(text: str) -> None:
        if text not in choices:
            raise ValueError(suggestion(text, choices, listing=True))

    return Type("text", labels=choices, checked=Checked("choice", validate))


def _generic(origin: type, arguments: tuple[Any, ...]) -> Type:
    if origin is abc.Callable:  # type: ignore[comparison-overlap]
        return Type("function", (type_of(arguments[0][0]),))
    parts = tuple(type_of(argument) for argument in arguments if argument is not ...)
    if issubclass(origin, abc.Mapping):
        return Type("map", parts or (types.ANY, types.ANY))
    if origin is tuple and parts and ... not in arguments:
        return Type("tuple", parts)
    return Type("set" if origin is Distinct else "list", parts[:1] or (types.ANY,))


def type_of(annotation: Any) -> Type:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        inner = type_of(arguments[0])
        return inner._replace(checked=next((x for x in arguments if isinstance(x, Checked)), inner.checked))
    if origin is Literal:
        return _enumeration(arguments) if isinstance(arguments[0], str) else type_of(type(arguments[0]))
    if origin in (Union, UnionType):
        return types.join_all(map(type_of, arguments))
    if isinstance(annotation, TypeVar):
        return Type("variable", labels=(annotation.__name__,))
    if annotation is NoReturn:
        return types.NEVER
    for cls in getattr(origin or annotation, "__mro__", ()):
        if cls in RECORDS:
            return Type("record", record=RECORDS[cls])
        if cls in _PLAIN:
            return _PLAIN[cls]
    if isinstance(origin or annotation, type) and issubclass(
        origin or annotation, abc.Iterable | abc.Callable
    ):
        return _generic(origin or annotation, arguments)
    return types.ANY


@cache
def signature_of(function: Callable[..., Any], *, skip_self: bool = False) -> Signature:
    hints = get_type_hints(function, include_extras=True)
    declared = list(inspect.signature(function).parameters.values())[1 if skip_self else 0 :]
    takes_state = bool(declared) and declared[0].name == "state"
    parameters = tuple(
        Parameter(each.name, type_of(hints[each.name]), each.default, each.kind is each.KEYWORD_ONLY)
        for each in (declared[1:] if takes_state else declared)
    )
    return Signature(parameters, type_of(hints["return"]), takes_state, hints["return"] is Finding)


@cache
def members_of(cls: type) -> dict[str, Member]:
    members = {}
    for name, hint in get_type_hints(cls, include_extras=True).items():
        for doc in getattr(hint, "__metadata__", ()):
            if isinstance(doc, Doc):
                members[name] = Member(Signature((), type_of(hint)), False, doc)
    for owner in reversed(cls.__mro__):
        for name, attribute in vars(owner).items():
            function = getattr(attribute, "fget", None) or getattr(attribute, "func", attribute)
            if inspect.isfunction(function) and "example" in vars(function):
                doc = Doc(inspect.getdoc(function) or "", vars(function)["example"])
                members[name] = Member(signature_of(function, skip_self=True), function is attribute, doc)
    return members
