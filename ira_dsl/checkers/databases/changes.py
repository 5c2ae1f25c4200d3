"""SQLite databases in `unchanged`."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ira_dsl.checkers.declare import Doc
from ira_dsl.checkers.display import printable, show
from ira_dsl.checkers.files.compare import SQLITE_MAGIC
from ira_dsl.checkers.files.isolation import isolated
from ira_dsl.checkers.formats import Difference, Format, Selector, declare_format
from ira_dsl.checkers.state import Content

if TYPE_CHECKING:
    from ira_dsl.checkers.databases.reader import Table

_SUFFIXES = frozenset({".sqlite", ".sqlite3"})
_OUTLINED_CHARACTERS = 900


def _parse_table(text: str) -> str:
    kind, _, name = text.partition(" ")
    if kind != "table" or not name:
        raise ValueError('write "table NAME"')
    return name.lower()


def _tables(content: Content) -> dict[str, "Table"]:
    from ira_dsl.checkers.databases.reader import read_tables

    return isolated(content.path, read_tables, content.path, content.data)


def _differences(old: Content, new: Content, selectors: Sequence[Selector]) -> Iterator[Difference]:
    was, now = old.parse(_tables), new.parse(_tables)
    ignored = {_parse_table(each.place) for each in selectors if each.place}
    for name in was | now:
        if name.lower() not in ignored and was.get(name) != now.get(name):
            yield Difference(f"table {show(name)} {_change(was.get(name), now.get(name))}", f"table {name}")


def _change(was: "Table | None", now: "Table | None") -> str:
    if was is None or now is None:
        return "is gone" if now is None else "is new"
    if was.columns != now.columns:
        return f"had the columns {show(was.columns)}, now {show(now.columns)}"
    return "has other values" if was.rows == now.rows else f"had {was.rows:,} rows, now {now.rows:,}"


def _outline(content: Content) -> str:
    fullest_first = sorted(content.parse(_tables).items(), key=lambda item: -item[1].rows)
    tables = (f"{name}({', '.join(table.columns)}) {table.rows:,} rows" for name, table in fullest_first)
    return printable(f"SQLite: {'; '.join(tables)}"[:_OUTLINED_CHARACTERS])


declare_format(
    Format(
        name="a SQLite database",
        claims=lambda content: content.suffix in _SUFFIXES or content.data.startswith(SQLITE_MAGIC),
        differences=_differences,
        outline=_outline,
        places={"table NAME": Doc("One table.", 'unchanged("~/shop.db", ignore=["table items"])')},
        properties={},
        validate_place=_parse_table,
        suffixes=_SUFFIXES,
    )
)
