"""The part of the reference that a task needs, as tersely as a model can use it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from ira_dsl.checkers.declare import TOPICS, Record, topic_of
from ira_dsl.checkers.formats import Format, all_formats
from ira_dsl.compiler.describe import Entry, builtin_entries, record_entry, standard_library
from ira_dsl.compiler.types import Type
from ira_dsl.model.prompts import prompt_text

# `language.md` names the rest of the core, which models know from Python.
_UNLIKE_PYTHON = (
    *("otherwise", "only", "pairwise", "near", "cm", "pt", "type_of", "matches", "find_all", "substitute"),
    *("date", "parse_date", "now", "timedelta", "answer", "gave_up"),
)
# Their records are listed with whatever leads to them. Those of other topics are only named.
_SHARED_TOPICS = ("office", "apps", "desktop")

ALWAYS_SHOWN = ("core", "files")

_libraries = cache(standard_library)


def topic_names() -> list[str]:
    """The topics of built-ins, and the standard libraries."""
    return [*(topic for topic in TOPICS if topic not in ALWAYS_SHOWN), *_libraries()]


def _entries(topic: str) -> list[Entry]:
    if topic in _libraries():
        return _libraries()[topic]
    entries = [entry for entry in builtin_entries(topic) if not entry.internal]
    return [entry for entry in entries if topic != "core" or entry.name in _UNLIKE_PYTHON]


def _line(entry: Entry) -> str:
    return f"{entry.form}  {entry.doc}".rstrip()


def _records_in(type: Type) -> Iterator[Record]:
    if type.record:
        yield type.record
    for part in type.parts:
        yield from _records_in(part)


def _record_lines(entries: Sequence[Entry], topics: Sequence[str], listed: set[Record]) -> Iterator[str]:
    for record in (each for entry in entries for each in _records_in(entry.returns)):
        if record not in listed and topic_of(record.cls) in (*topics, *_SHARED_TOPICS):
            listed.add(record)
            _, doc, members = record_entry(record)
            yield f"{record.name}: {doc}"
            yield from (f" {_line(member)}" for member in members)
            yield from _record_lines(members, topics, listed)


def _selector_lines(format: Format) -> Iterator[str]:
    by_meaning: dict[str, list[str]] = {}
    for name, doc in format.properties.items():
        by_meaning.setdefault(doc.text, []).append(name)
    yield f"`ignore` in {format.name} takes a place, a property, or `PROPERTY at PLACE`."
    yield from (f" place `{name}`  {doc.text}" for name, doc in format.places.items())
    yield from (f" property {', '.join(names)}  {meaning}" for meaning, names in by_meaning.items())


def topics_text(topics: Sequence[str], *, already: Iterable[str] = ()) -> str:
    """Describe the topics, less the records that were described with those `already` given."""
    earlier, listed, sections = list(already), set[Record](), []
    for topic in (*earlier, *topics):
        entries = _entries(topic)
        shown = earlier if topic in earlier else [*earlier, *topics]
        lines = [f"## {topic}", *map(_line, entries), *_record_lines(entries, shown, listed)]
        formats = [each for each in all_formats() if topic_of(each.differences) == topic]
        lines += [
            line for each in formats if each.places or each.properties for line in _selector_lines(each)
        ]
        sections += ["\n".join(lines)] if topic not in earlier else []
    return "\n\n".join(sections)


def language_text() -> str:
    """What every task needs. It is the same for all, so that providers can cache it."""
    return f"{prompt_text('language.md')}\n{topics_text(ALWAYS_SHOWN)}"


def index_text(already: Sequence[str]) -> str:
    """Name the topics that were left out, each with a few of its functions."""
    lines = []
    for topic in (each for each in topic_names() if each not in already):
        names = [entry.name.removeprefix(f"{topic}.") for entry in _entries(topic)]
        lines.append(f"{topic} ({', '.join(names[:4])}{', …' if len(names) > 4 else ''})")
    return f"Other topics: {'; '.join(lines)}."
