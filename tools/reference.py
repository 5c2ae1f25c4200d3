"""Writes docs/reference.md from the declarations."""

from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path

from ira_dsl.checkers.declare import TOPICS, topic_of
from ira_dsl.checkers.formats import Format, all_formats
from ira_dsl.compiler.describe import Entry, builtin_entries, record_entries, standard_library
from ira_dsl.limits import DECLARED

PROJECT = Path(__file__).parents[1]
PAGE = PROJECT / "docs/reference.md"

_INTRODUCTION = """\
# Reference

Every built-in, field, `ignore` selector, library rule and limit. `make reference` writes this page from the
declarations, and the tests run each example on `examples/reference` or, if it is marked *live*, on a real
desktop. `T?` is a value that may be `None`. [The language](language.md) explains the rest.
"""


def _code(text: str) -> str:
    return f"`` {text} ``" if "`" in text else f"`{text}`" if text else ""


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows]
    if lines:
        yield "\n".join([f"| {' | '.join(headings)} |", "|---" * len(headings) + "|", *lines])


def _entries(heading: str, entries: Iterable[Entry]) -> Iterator[str]:
    rows = (
        (_code(each.form), f"{each.doc} *live*" if each.live else each.doc, _code(each.example))
        for each in entries
    )
    return _table((heading, "Meaning", "Example"), rows)


def _selectors(format: Format) -> Iterator[str]:
    if format.places or format.properties:
        yield f"### `ignore` in {format.name}"
        yield "An entry is a place, a property, or `PROPERTY at PLACE`."
    for heading, selectors in (("Place", format.places), ("Property", format.properties)):
        rows = ((_code(name), doc.text, _code(doc.example)) for name, doc in selectors.items())
        yield from _table((heading, "Meaning", "Example"), rows)


def _topic(topic: str) -> Iterator[str]:
    yield f"## {topic}"
    yield from _entries("Call", builtin_entries(topic))
    for record, doc, members in record_entries(topic):
        yield f"### {record.name}"
        yield f"{doc} In the examples, {_code(f'let {record.name} = {record.sample}')}."
        yield from _entries("Field", members)
    for format in all_formats():
        if topic_of(format.differences) == topic:
            yield from _selectors(format)


def _limits() -> Iterator[str]:
    for path in PROJECT.glob("ira_dsl/**/*.py"):
        if " Limit(" in path.read_text(encoding="utf-8"):
            import_module(".".join(path.relative_to(PROJECT).with_suffix("").parts).removesuffix(".__init__"))
    yield "## limits"
    yield "Past a limit a condition is `unknown`. Where the cause is `target`, that scores as not passed."
    rows = sorted({(each.name, str(each), each.cause) for each in DECLARED})
    yield from _table(("Limit on", "Most", "Cause"), rows)


def page() -> str:
    topics, libraries = (*TOPICS, "office"), standard_library()
    contents = " · ".join(f"[{name}](#{name})" for name in (*topics, *libraries, "limits"))
    blocks = [_INTRODUCTION.rstrip(), contents, *(block for topic in topics for block in _topic(topic))]
    for name, entries in libraries.items():
        blocks += [f"## {name}", *_entries("Rule", entries)]
    return "\n\n".join([*blocks, *_limits()]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
