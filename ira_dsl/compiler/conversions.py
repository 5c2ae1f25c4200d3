"""Makes a term fit where it is used. What the types cannot promise is checked when the rule runs."""

from collections.abc import Callable
from datetime import datetime, timedelta
from operator import methodcaller
from typing import Any, Literal

from ira_dsl.checkers.core.operators import items_of, whole
from ira_dsl.checkers.display import described, show
from ira_dsl.checkers.effort import spend
from ira_dsl.checkers.values import Untyped, is_list, is_number
from ira_dsl.compiler.terms import Term
from ira_dsl.compiler.types import BOOL, SEQUENCES, Type, accepts, join_all
from ira_dsl.grammar.syntax import Mistake
from ira_dsl.outcomes import Absent

Converter = Callable[[Any], Any]

# How freely a value may stand for a truth value: not at all; text and lists, when they are not empty; or
# anything, as in Python. The last is for `if` alone, where `0` or `"false"` cannot decide a verdict.
Latitude = Literal["exact", "emptiness", "python"]

_CLASSES: dict[str, type] = {"text": str, "bool": bool, "date": datetime, "duration": timedelta, "map": dict}
_UNTYPED_READERS = {kind: methodcaller(f"as_{kind}") for kind in ("number", "bool", "date")}
_REPAIRS = {"text": "make text of it with `str(...)`", "number": "read a number from text with `float(...)`"}


def _plain_converter(wanted: Type) -> Converter:
    cls = wanted.record.cls if wanted.record else _CLASSES.get(wanted.kind, dict)
    reader = _UNTYPED_READERS.get(wanted.kind)

    def convert(value: Any) -> Any:
        read = reader(value) if reader and isinstance(value, Untyped) else value
        if not (is_number(read) if wanted.kind == "number" else isinstance(read, cls)):
            raise Absent(f"found {described(value)} where {with_article(wanted.required())} is needed")
        if wanted.checked:
            try:
                wanted.checked.validate(str(read))
            except ValueError as error:
                raise Absent(f"{show(read)} is no valid {wanted.checked.name}: {error}") from None
        return read

    return convert


def _list_converter(wanted: Type) -> Converter:
    if all(part.kind in ("any", "variable") for part in wanted.parts) and wanted.kind != "tuple":
        return items_of
    parts = [_converter(part) for part in wanted.parts]

    def convert(value: Any) -> Any:
        if not is_list(value) or (wanted.kind == "tuple" and len(value) != len(parts)):
            raise Absent(f"found {described(value)} where {with_article(wanted)} is needed")
        spend()
        return [parts[position % len(parts)](item) for position, item in enumerate(value)]

    return convert


def _converter(wanted: Type) -> Converter:
    if wanted.kind in ("any", "variable", "function"):
        return lambda value: value
    convert = (
        whole if wanted.whole else (_list_converter if wanted.kind in SEQUENCES else _plain_converter)(wanted)
    )
    return (lambda value: None if value is None else convert(value)) if wanted.optional else convert


def _is_certain(wanted: Type, found: Type) -> bool:
    if wanted.kind in ("any", "variable", "function") or found.kind in ("never", "none"):
        return True
    if found.kind == "any" or (found.optional and not wanted.optional):
        return False
    if (wanted.whole and not found.whole) or wanted.checked not in (None, found.checked):
        return False
    if wanted.kind in ("list", "set"):
        return _is_certain(wanted.parts[0], found.element() or found)
    return wanted.kind == found.kind and all(map(_is_certain, wanted.parts, found.parts))


def with_article(type: Type) -> str:
    name = "text" if type.kind == "text" else str(type)
    return name if name in ("text", "none") else f"{'an' if name[0] in 'aeiou' else 'a'} {name}"


def validate_constant(term: Term, wanted: Type) -> None:
    """Refuse constant text, alone or in a list, that breaks the syntax of its type."""
    if term.kind != "constant":
        return
    checked = wanted.checked or (join_all(wanted.parts).checked if wanted.kind in SEQUENCES else None)
    for text in term.data if is_list(term.data) else [term.data]:
        if checked and isinstance(text, str):
            try:
                checked.validate(text)
            except ValueError as error:
                raise Mistake(
                    "E207", f"{show(text)} is no valid {checked.name}", term.span, str(error)
                ) from None


def converted(term: Term, wanted: Type, purpose: str, bound: dict[str, Type] | None = None) -> Term:
    if not accepts(wanted, term.type, {} if bound is None else bound):
        message = (
            f"{purpose} must be {with_article(wanted.required())}, but this is {with_article(term.type)}"
        )
        repair = "put it in a list: `[...]`" if wanted.kind == "list" else _REPAIRS.get(wanted.kind)
        raise Mistake("E205", message, term.span, repair or f"give {with_article(wanted.required())}")
    validate_constant(term, wanted)
    if _is_certain(wanted, term.type):
        return term
    kept = wanted if term.type.kind == "any" else term.type._replace(optional=wanted.optional)
    if term.kind != "constant":
        return term.wrapped("convert", kept, _converter(wanted))
    try:
        return Term("constant", kept, term.source, term.span, data=_converter(wanted)(term.data))
    except Absent as absent:
        raise Mistake("E205", f"{purpose} is wrong", term.span, str(absent)) from None


def present(term: Term) -> Term:
    """Make an optional value absent where it is None."""

    def require(value: Any) -> Any:
        if value is None:
            raise Absent("there is none")
        return value

    return term.wrapped("convert", term.type.required(), require) if term.type.optional else term


def _is_true(value: Any) -> bool:
    spelled = value.as_bool() if isinstance(value, Untyped) else None
    return bool(value) if spelled is None else spelled


def as_truth(term: Term, latitude: Latitude) -> Term:
    found = term.type
    if found == BOOL or found.kind == "never":
        return term
    can_be_empty = found.kind in ("text", "map", *SEQUENCES) or (found.optional and found.kind != "number")
    allowed = {"exact": False, "emptiness": can_be_empty, "python": found.kind != "record" or found.optional}
    if found.kind == "bool" or allowed[latitude]:
        return term.wrapped("convert", BOOL, _is_true)
    repair = "compare it, as in `== True`, `!= None` or `> 0`; for a default write `x if x else y`"
    shown = "a value of any type" if found.kind == "any" else with_article(found)
    raise Mistake("E206", f"this is {shown}, not a truth value", term.span, repair)
