"""Built-ins, records and their fields are declared once, here.

The type checker, the reference page and the proposer's prompt are all derived from these declarations.
Types come from Python annotations. An example is a condition that passes on `examples/reference`.
"""

from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

# Each is a module or package of `checkers`. They are imported in this order, and only until a name is
# found, so a topic must leave heavy libraries and its readers to the functions that need them.
TOPICS = (
    "core",
    "files",
    "settings",
    "spreadsheets",
    "xml",
    "documents",
    "slides",
    "images",
    "pdf",
    "archives",
    "media",
    "databases",
    "desktop",
    "apps",
)

Function = TypeVar("Function", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)
Found = TypeVar("Found")


class Doc(NamedTuple):
    """Exposes an attribute of a record: `bold: Annotated[bool, Doc("Is it bold?", "run.bold")]`."""

    text: str
    example: str


class Checked(NamedTuple):
    """A kind of text with a syntax: `XPath = Annotated[str, Checked("xpath", compile_xpath)]`.

    `validate` raises `ValueError` with the repair. It is run on constants passed to such a parameter or
    compared with such a field when the rule is compiled, and on other arguments when it runs.
    """

    name: str
    validate: Callable[[str], object]


class Finding(NamedTuple):
    """A truth value that says what was found. To the language it is a `bool`."""

    holds: bool
    detail: str


class Builtin(NamedTuple):
    name: str
    function: Callable[..., Any]
    example: str
    live: bool
    internal: bool
    field: bool
    validate: Callable[[Mapping[str, Any]], None] | None


class Record(NamedTuple):
    name: str
    cls: type
    sample: str
    live: bool


BUILTINS: dict[str, Builtin] = {}
RECORDS: dict[type, Record] = {}


def builtin(
    example: str,
    *,
    name: str | None = None,
    live: bool = False,
    internal: bool = False,
    field: bool = False,
    validate: Callable[[Mapping[str, Any]], None] | None = None,
) -> Callable[[Function], Function]:
    """Declare a function of the language. Its docstring is its documentation.

    A first parameter called `state` is given the `State`, and marks the function as reading the target.
    `name` is the function's own less a trailing underscore; `text.upper` declares a method of text,
    or with `field` a field.
    `live` says that the example needs a running desktop. `internal` keeps a function that serves rule
    libraries out of prompts. `validate` sees the constant arguments by name and raises `ValueError`.
    """

    def register(function: Function) -> Function:
        spelled = name or function.__name__.rstrip("_")
        BUILTINS[spelled] = Builtin(spelled, function, example, live, internal, field, validate)
        return function

    return register


def record(name: str, sample: str, *, live: bool = False) -> Callable[[Class], Class]:
    """Declare a class whose `Doc` attributes and `member`s rules may read.

    Its fields' examples run after `let NAME = SAMPLE`. `str(instance)` names it in messages (`D7`,
    `slide 2`), and `==` is what a rule's `==` means.
    """

    def register(cls: Class) -> Class:
        RECORDS[cls] = Record(name, cls, sample, live)
        return cls

    return register


def member(example: str) -> Callable[[Function], Function]:
    """Expose a method of a record, or a field when put under `@property` or `@cached_property`."""

    def mark(function: Function) -> Function:
        function.__dict__["example"] = example
        return function

    return mark


def topic_of(declared: Callable[..., Any] | type) -> str:
    return declared.__module__.split(".")[2]


def load_topics() -> Iterator[str]:
    for topic in TOPICS:
        import_module(f"ira_dsl.checkers.{topic}")
        yield topic


def search_topics(find: Callable[[], Found | None]) -> Found | None:
    """Import one topic after another until `find` gives something."""
    found = find()
    topics = load_topics()
    while found is None and next(topics, None):
        found = find()
    return found


def find_builtin(name: str) -> Builtin | None:
    return search_topics(lambda: BUILTINS.get(name))


def find_record(name: str) -> Record | None:
    return search_topics(lambda: next((each for each in RECORDS.values() if each.name == name), None))


def all_builtins() -> list[Builtin]:
    list(load_topics())
    return list(BUILTINS.values())
