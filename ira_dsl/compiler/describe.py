"""The declarations as plain entries, from which the reference page and the prompts are written."""

import inspect
from collections.abc import Iterator
from typing import NamedTuple

from ira_dsl.checkers.declare import RECORDS, Builtin, Record, all_builtins, load_topics, topic_of
from ira_dsl.compiler.arguments import spelled
from ira_dsl.compiler.modules import Libraries, Module
from ira_dsl.compiler.signatures import members_of, signature_of
from ira_dsl.compiler.terms import Definition
from ira_dsl.compiler.types import Type
from ira_dsl.grammar.statements import comment_above

# Their arguments are too various for a Python signature to say.
_FORMS = {"zip": "zip(list, list, ...) -> list[tuple]", "record": "record(name=value, ...)"}
_EXAMPLE_MARK = "Example:"


class Entry(NamedTuple):
    name: str
    form: str
    """How it is written, with its types."""

    doc: str
    example: str
    returns: Type
    live: bool = False
    internal: bool = False


class RecordEntry(NamedTuple):
    record: Record
    doc: str
    members: list[Entry]


def _one_line(doc: str | None) -> str:
    """Only the first paragraph is for those who write rules."""
    return " ".join((doc or "").split("\n\n")[0].split())


def _builtin_entry(declared: Builtin) -> Entry:
    signature, name = signature_of(declared.function), declared.name
    parameters = signature.parameters[1:] if "." in name else signature.parameters  # less a method's owner
    form = name if declared.field else spelled(name, parameters)
    form = _FORMS.get(name, f"{form} -> {signature.returns}")
    doc = _one_line(inspect.getdoc(declared.function))
    return Entry(name, form, doc, declared.example, signature.returns, declared.live, declared.internal)


def builtin_entries(topic: str) -> list[Entry]:
    return [_builtin_entry(each) for each in all_builtins() if topic_of(each.function) == topic]


def record_entry(record: Record) -> RecordEntry:
    members = []
    for name, (signature, is_method, doc) in members_of(record.cls).items():
        form = f"{spelled(name, signature.parameters)} ->" if is_method else f"{name}:"
        members.append(
            Entry(
                name,
                f".{form} {signature.returns}",
                _one_line(doc.text),
                doc.example,
                signature.returns,
                record.live,
            )
        )
    return RecordEntry(record, _one_line(record.cls.__doc__), members)


def record_entries(topic: str) -> list[RecordEntry]:
    list(load_topics())
    return [record_entry(each) for each in RECORDS.values() if topic_of(each.cls) == topic]


def library_entries(name: str, module: Module) -> Iterator[Entry]:
    """A library's public lets and rules. The comment above each is its doc, and may end in an example."""
    for statement in module.statements:
        header = statement.header
        if header.kind in ("let", "rule") and not header.name.startswith("_"):
            definition = module.compiled(statement)
            if isinstance(definition, Definition):
                full = f"{name}.{header.name}"
                form = f"{spelled(full, definition.parameters)} ->" if header.kind == "rule" else f"{full}:"
                doc, _, example = comment_above(module.source, statement).partition(_EXAMPLE_MARK)
                yield Entry(
                    full,
                    f"{form} {definition.body.type}",
                    _one_line(doc),
                    _one_line(example),
                    definition.body.type,
                )


def standard_library() -> dict[str, list[Entry]]:
    libraries = Libraries()
    modules = {name: libraries.find(name) for name in libraries.names() if not name.startswith("_")}
    return {name: list(library_entries(name, module)) for name, module in modules.items() if module}
