"""The types that a rule's parameters are written with."""

from ira_dsl.checkers.declare import RECORDS, find_record
from ira_dsl.compiler import types
from ira_dsl.compiler.diagnostics import suggestion
from ira_dsl.compiler.types import Type
from ira_dsl.grammar.syntax import Mistake, TypeName

_PLAIN = {
    each.kind: each for each in (types.TEXT, types.NUMBER, types.BOOL, types.DATE, types.DURATION, types.ANY)
}
_AS_IN_PYTHON = {"str": "text", "int": "number", "float": "number", "dict": "map"}
_PART_COUNTS = {"list": 1, "set": 1, "map": 2}


def resolve_type(written: TypeName) -> Type:
    name = _AS_IN_PYTHON.get(written.name, written.name)
    if name == "key" and len(written.arguments) == 1:
        return types.TEXT._replace(catalogue=written.arguments[0].name)
    parts = tuple(map(resolve_type, written.arguments))
    if name in _PART_COUNTS and len(parts) in (0, _PART_COUNTS[name]):
        return Type("list" if name == "set" else name, parts or (types.ANY,) * _PART_COUNTS[name])
    if name == "tuple" and parts:
        return Type(name, parts)
    if name in _PLAIN and not parts:
        return _PLAIN[name]
    if not parts and (record := find_record(name)):
        return Type("record", record=record)
    known = [*_PLAIN, *_PART_COUNTS, *(record.name for record in RECORDS.values())]
    raise Mistake("E201", "there is no such type", written.span, suggestion(name, known, listing=True) or "")
