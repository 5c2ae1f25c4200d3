"""Private, read-only copies of a database. All but `validate_query` run isolated."""

import hashlib
import re
import sqlite3
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ira_dsl.checkers.databases.limits import RESULT_SIZE, ROWS, STEPS
from ira_dsl.checkers.display import show
from ira_dsl.limits import FILE_SIZE
from ira_dsl.outcomes import Absent, Unknown

_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
_READING_PRAGMAS = ("table_info", "table_xinfo", "data_version")
_JOURNAL_MAGIC = bytes.fromhex("d9d505f920a163d7")
_TABLES = "select name from sqlite_master where type = 'table' and name not like 'sqlite!_%' escape '!'"
_SELECT = re.compile(r"\s*(select|with|values)\b", re.IGNORECASE)
_MISSING = ("no such table", "no such column")


class Table(NamedTuple):
    columns: list[str]
    rows: int
    digest: int
    """The same for the same rows, in any order."""


def _authorize(action: int, subject: str | None, *_: str | None) -> int:
    # Opening a table-valued function such as json_each counts as an update of the schema.
    allowed = (
        action in _READING
        or (action == sqlite3.SQLITE_PRAGMA and subject in _READING_PRAGMAS)
        or (action == sqlite3.SQLITE_UPDATE and subject == "sqlite_master")
    )
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def validate_query(query: str) -> None:
    if not _SELECT.match(query):
        raise ValueError("write one SELECT statement")
    with closing(sqlite3.connect(":memory:")) as connection:
        try:
            connection.execute(f"explain select * from (\n{query.strip().rstrip(';')}\n)")
        except sqlite3.Error as error:
            if not str(error).startswith((*_MISSING, "Incorrect number of bindings")):
                raise ValueError(f"write one SELECT statement for SQLite: {error}") from None


@contextmanager
def _explained(path: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.ProgrammingError as error:
        raise Unknown(f"the query of {path} cannot be run: {error}") from None
    except sqlite3.Error as error:
        code = error.sqlite_errorcode & 0xFF
        if code == sqlite3.SQLITE_INTERRUPT:
            raise STEPS.exceeded(f"the query of {path}") from None
        if code == sqlite3.SQLITE_TOOBIG:
            raise RESULT_SIZE.exceeded(f"the query of {path}") from None
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_AUTH):
            raise Unknown(f"the query of {path} cannot be run: {error}") from None
        raise Absent(f"{path} cannot be queried: {error}") from None
    except UnicodeDecodeError:
        raise Absent(f"{path} cannot be queried: its schema is damaged") from None


def settle(path: str, data: bytes, journals: Mapping[str, bytes]) -> bytes:
    """Return the database as its application would next see it: its WAL applied, its journal undone."""
    # Such a journal ends with the path of another, which SQLite would open and delete on this machine.
    if journals.get("-journal", b"").endswith(_JOURNAL_MAGIC):
        raise Unknown(f"{path} is in a transaction with other databases", "target")
    with tempfile.TemporaryDirectory() as folder, _explained(path):
        for ending, blob in {"": data, **journals}.items():
            Path(folder, f"copy{ending}").write_bytes(blob)
        with closing(sqlite3.connect(Path(folder, "copy"))) as connection:
            connection.execute("pragma synchronous = off")
            pages, size = (connection.execute(f"pragma page_{of}").fetchone()[0] for of in ("count", "size"))
            FILE_SIZE.enforce(pages * size, path)
            return connection.serialize() if pages else b""


@contextmanager
def _opened(path: str, data: bytes) -> Iterator[sqlite3.Connection]:
    with _explained(path), closing(sqlite3.connect(":memory:")) as connection:
        if data:  # Bytes 18 and 19 ask for a WAL, which a database in memory cannot have.
            connection.deserialize(data[:18] + b"\1\1" + data[20:])
        for setting in ("temp_store = memory", "trusted_schema = off", "query_only = on"):
            connection.execute(f"pragma {setting}")
        connection.text_factory = lambda text: text.decode(errors="replace")
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, RESULT_SIZE.most)
        connection.set_progress_handler(lambda: 1, STEPS.most)
        connection.set_authorizer(_authorize)
        yield connection


def select(path: str, data: bytes, query: str, values: Sequence[Any]) -> list[list[Any]]:
    rows: list[list[Any]] = []
    size, subject = 0, f"the query of {path}"
    with _opened(path, data) as connection:
        try:
            cursor = connection.execute(query, values)
        except sqlite3.OperationalError as error:
            if not str(error).startswith(_MISSING):
                raise
            tables = [name for (name,) in connection.execute(_TABLES)]
            raise Absent(f"{path} has {error}; its tables are {show(tables)}") from None
        for row in cursor:
            rows.append([value.hex() if isinstance(value, bytes) else value for value in row])
            size += sum(len(value) if isinstance(value, str) else 8 for value in rows[-1])
            ROWS.enforce(len(rows), subject)
            RESULT_SIZE.enforce(size, subject)
    return rows


def read_tables(path: str, data: bytes) -> dict[str, Table]:
    tables = {}
    with _opened(path, data) as connection:
        # A virtual table keeps its rows in ordinary ones.
        for (name,) in connection.execute(f"{_TABLES} and rootpage > 0 order by name").fetchall():
            cursor = connection.execute('select * from "{}"'.format(str(name).replace('"', '""')))
            rows = digest = 0
            for row in cursor:
                rows += 1
                digest += int.from_bytes(hashlib.sha256(repr(row).encode()).digest())
            tables[name] = Table([column[0] for column in cursor.description], rows, digest)
    return tables
