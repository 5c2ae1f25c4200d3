"""Values as plain data, which needs no target any more."""

from typing import Any

from ira_dsl.checkers.declare import RECORDS, Finding
from ira_dsl.checkers.values import is_list
from ira_dsl.compiler.signatures import members_of
from ira_dsl.outcomes import Absent, Unknown

# Fields of these kinds hold other records or whole documents, and may be slow to read.
_COMPOUND = ("record", "list", "map")


class Named(str):
    """A record inside a list or map, by the name that messages give it."""

    __slots__ = ()


def plain(value: Any) -> Any:
    if isinstance(value, Finding):
        return value.holds
    if _record_class(value):
        return Named(value)
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return list(map(plain, value)) if is_list(value) else value


def simple_fields(value: Any) -> dict[str, Any]:
    """Return those fields of a record that have a simple value. Raises `Pending`."""
    cls, fields = _record_class(value), {}
    problems: list[Absent | Unknown] = []
    for name, member in members_of(cls).items() if cls else ():
        if not member.is_method and member.signature.returns.kind not in _COMPOUND:
            try:
                fields[name] = plain(getattr(value, name))
            except (Absent, Unknown) as problem:
                problems.append(problem)
    if problems and not fields:
        raise problems[0]
    return fields


def _record_class(value: Any) -> type | None:
    return next((cls for cls in type(value).__mro__ if cls in RECORDS), None)
