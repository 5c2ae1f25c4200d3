"""Any file's outline, and the changes in meaning between two versions of it."""

from collections.abc import Iterator, Sequence

from ira_dsl.checkers.display import literal
from ira_dsl.checkers.files.lines import PLAIN_TEXT
from ira_dsl.checkers.files.text import text_of
from ira_dsl.checkers.formats import Difference, Format, Selector, all_formats, format_of
from ira_dsl.checkers.state import Content, State
from ira_dsl.outcomes import Absent, Unknown

SQLITE_MAGIC = b"SQLite format 3\0"
SQLITE_JOURNALS = ("-wal", "-journal")
"""The endings of the files beside a database that hold its last changes."""


def database_beside(path: str) -> str | None:
    """Return the path of the database that this file would belong to, going by its name."""
    owner, _, ending = path.rpartition("-")
    return owner if f"-{ending}" in (*SQLITE_JOURNALS, "-shm") else None


def read_whole(state: State, path: str) -> Content:
    """Read a file with what belongs to it: a database's last changes may be in its journal."""
    content = state.read(path)
    if not content.data.startswith(SQLITE_MAGIC):
        return content
    from ira_dsl.checkers.databases import read_database

    return read_database(state, path)


def parse_selectors(kind: Format, ignore: Sequence[str]) -> list[Selector]:
    """Raises `ValueError`, with the repair."""
    selectors = []
    for text in ignore:
        try:
            selectors.append(kind.selector(text))
        except ValueError as error:
            raise ValueError(f"cannot ignore {literal(text)} in {kind.name}: {error}") from None
    return selectors


def differences(old: Content, new: Content, ignore: Sequence[str] = ()) -> Iterator[Difference]:
    """Yield what changed, first things first. The old version decides the format."""
    if old.data == new.data and not ignore:
        return
    kind = format_or_text(old)
    if kind is None:
        if ignore:
            raise Unknown(f"{old.path} is compared by its bytes, so no part of it can be ignored")
        yield Difference(f"its bytes differ ({len(old.data):,} before, {len(new.data):,} now)")
        return
    why = _why_plain_text(old) if kind is PLAIN_TEXT else ""
    try:
        selectors = parse_selectors(kind, ignore)
    except ValueError as error:
        raise Unknown(f"{error}{why}") from None
    if old.data != new.data:
        for at, each in enumerate(kind.differences(old, new, selectors)):
            yield each if at else each._replace(message=each.message + why)


def _why_plain_text(content: Content) -> str:
    objection = next(filter(None, (kind.objection(content) for kind in all_formats())), None)
    return f" ({content.name} is compared as plain text, since {objection})" if objection else ""


def outline(content: Content) -> str:
    """Describe a file in a few hundred characters. One that cannot be read is described by the reason."""
    kind = format_or_text(content)
    try:
        if kind is PLAIN_TEXT:
            return kind.outline(content) + _why_plain_text(content)
        return kind.outline(content) if kind else f"binary, {len(content.data):,} bytes"
    except (Absent, Unknown) as outcome:
        return f"unreadable: {outcome}"


def format_or_text(content: Content) -> Format | None:
    if kind := format_of(content):
        return kind
    try:
        text_of(content)
    except (Absent, Unknown):
        return None
    return PLAIN_TEXT
