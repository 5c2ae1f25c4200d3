"""`sql`."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any

from ira_dsl.checkers.declare import Checked, builtin
from ira_dsl.checkers.display import as_text
from ira_dsl.checkers.files.compare import SQLITE_JOURNALS, SQLITE_MAGIC
from ira_dsl.checkers.files.isolation import isolated
from ira_dsl.checkers.state import Content, State
from ira_dsl.outcomes import Absent


def _validate_query(query: str) -> None:
    from ira_dsl.checkers.databases.reader import validate_query

    validate_query(query)


Query = Annotated[str, Checked("sql", _validate_query)]


class _Memory:
    """What has been worked out for one database."""

    def __init__(self, _: Content) -> None:
        self.settled: Content | None = None
        self.results: dict[str, list[list[Any]]] = {}


def read_database(state: State, path: str) -> Content:
    """Return a database with its WAL or journal applied."""
    from ira_dsl.checkers.databases.reader import settle

    path = state.absolute(path)
    for ending in ("", *SQLITE_JOURNALS):
        state.want_file(path + ending)
    content = state.read(path)
    if content.data and not content.data.startswith(SQLITE_MAGIC):
        raise Absent(f"{path} is not a SQLite database")
    memory = content.parse(_Memory)
    if memory.settled is None:
        journals = {}
        for ending in SQLITE_JOURNALS:
            with suppress(Absent):
                journals[ending] = state.read(path + ending).data
        pending = any(journals.values())
        memory.settled = Content(
            path, isolated(path, settle, path, content.data, journals) if pending else content.data
        )
    return memory.settled


def _bindable(value: Any) -> Any:
    if value is None or (isinstance(value, int) and abs(value) < 2**63):
        return value
    return float(value) if isinstance(value, int | float) else as_text(value)


@builtin('sql("~/shop.db", "select price from items where name = ?", ["tea"]) == [[3]]')
def sql(state: State, path: str, query: Query, values: Sequence[Any] = ()) -> list[list[Any]]:
    """The rows of a SELECT on a SQLite database, with `values` for its `?`s. Blobs come as hex."""
    from ira_dsl.checkers.databases.reader import select

    database = read_database(state, path)
    results, bound = database.parse(_Memory).results, [_bindable(value) for value in values]
    if (key := repr((query, bound))) not in results:
        results[key] = isolated(database.path, select, database.path, database.data, str(query), bound)
    return results[key]
