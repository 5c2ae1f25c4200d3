"""Every example in the reference, as a rule file with one check."""

from typing import NamedTuple

from ira_dsl.checkers.declare import TOPICS
from ira_dsl.checkers.formats import all_formats
from ira_dsl.compiler.describe import builtin_entries, record_entries, standard_library
from tests.support.requirements import PROJECT

BEFORE, AFTER = PROJECT / "examples/reference/before", PROJECT / "examples/reference/after"
ANSWER = "Done."


class Example(NamedTuple):
    name: str
    rules: str
    live: bool


def _example(name: str, condition: str, live: bool, prelude: str = "") -> Example:
    # Examples of pure functions read nothing, and a check must.
    return Example(name, f'{prelude}check "example": file_exists("~") and ({condition})\n', live)


def examples() -> list[Example]:
    found = []
    for topic in (*TOPICS, "office"):
        found += [_example(each.name, each.example, each.live) for each in builtin_entries(topic)]
        for record, _, members in record_entries(topic):
            prelude = f"let {record.name} = {record.sample}\n"
            found += [_example(f"{record.name}.{m.name}", m.example, m.live, prelude) for m in members]
    for format in all_formats():
        selectors = {**format.places, **format.properties}
        found += [_example(f"{format.name}: {name}", doc.example, False) for name, doc in selectors.items()]
    for entries in standard_library().values():
        found += [_example(each.name, each.example, False) for each in entries if each.example]
    return found
