"""Folders, compared by their files."""

import fnmatch
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ira_dsl.checkers.display import literal, show
from ira_dsl.checkers.files.compare import SQLITE_MAGIC, database_beside, differences, read_whole
from ira_dsl.checkers.files.patterns import Pattern
from ira_dsl.checkers.formats import Difference
from ira_dsl.checkers.state import State
from ira_dsl.checkers.values import TargetPath
from ira_dsl.outcomes import Absent, Unknown

Entries = Mapping[str, Mapping[str, Any]]

# What applications leave behind merely by running.
_LITTER_NAMES = (
    ".~lock.*#",
    "~$*",
    "lu??????*.tmp",
    ".*.sw[a-p]",
    "*~",
    ".goutputstream-*",
    ".DS_Store",
    "Thumbs.db",
    ".directory",
    "__pycache__",
    ".cache",
    "recently-used.xbel",
    ".*_history",
    ".lesshst",
    ".viminfo",
    ".xsession-errors*",
)
_LITTER = re.compile("|".join(map(fnmatch.translate, _LITTER_NAMES)))


def is_litter(path: str) -> bool:
    return any(map(_LITTER.match, path.split("/")))


def _pattern(text: str, state: State, folder: str) -> Pattern:
    whole = text.startswith(("/", "~/"))
    try:
        return Pattern(f"./{posixpath.relpath(state.absolute(text), folder)}" if whole else text)
    except ValueError as error:
        raise Unknown(f"cannot ignore {literal(text)} in {folder}: {error}") from None


def folder_differences(old: State, new: State, path: str, ignore: Sequence[str] = ()) -> Iterator[Difference]:
    """Yield what came or went, and only then read the files whose bytes differ."""
    folder = TargetPath(new.absolute(path), new.home)
    patterns = [_pattern(text, new, folder) for text in ignore]
    was, now = (state.facts("tree", folder)["entries"] for state in (old, new))
    holders = {posixpath.dirname(name) for name in (*was, *now)}
    rewritten: dict[str, None] = {}
    for name in sorted(was.keys() | now.keys()):
        if _essence(was.get(name)) == _essence(now.get(name)):
            continue
        if is_litter(name) or any(pattern.covers(name) for pattern in patterns):
            continue
        if database := _database_of(name, was, now, old, folder):
            if not any(pattern.covers(database) for pattern in patterns):
                rewritten[database] = None
        elif _is_file(name, was) and _is_file(name, now):
            rewritten[name] = None
        elif (name in was and name in now) or name not in holders:  # A folder's files speak for it.
            yield _entry_difference(_inside(folder, name, new), name, was.get(name), now.get(name))
    yield from _file_differences(old, new, {name: _inside(folder, name, new) for name in rewritten})


def _inside(folder: str, name: str, state: State) -> TargetPath:
    return TargetPath(posixpath.join(folder, name), state.home)


def _essence(entry: Mapping[str, Any] | None) -> object:
    return entry and (entry["kind"], entry.get("link"), entry.get("sha256"))


def _is_file(name: str, entries: Entries) -> bool:
    return name in entries and entries[name]["kind"] == "file"


def _database_of(name: str, was: Entries, now: Entries, old: State, folder: TargetPath) -> str | None:
    """Return the database whose journal this is."""
    owner = database_beside(name)
    if not owner or not (_is_file(owner, was) and _is_file(owner, now)):
        return None
    return owner if old.read(f"{folder.portable}/{owner}").data.startswith(SQLITE_MAGIC) else None


def _entry_difference(
    path: TargetPath, name: str, was: Mapping[str, Any] | None, now: Mapping[str, Any] | None
) -> Difference:
    exists = f"file_exists({literal(path.portable)})"
    if was is None:
        return Difference(f"{show(name)} is new", f"./{name}", exists)
    if now is None:
        return Difference(f"{show(name)} is gone", f"./{name}", f"not {exists}")
    old, new = (described_entry(each["kind"], each["link"]) for each in (was, now))
    return Difference(f"{show(name)} was {old}, is now {new}", f"./{name}")


def described_entry(kind: str, link: str | None) -> str:
    if link is not None:
        return f"a link to {show(link)}"
    return "a special file" if kind == "other" else f"a {kind}"


def _file_differences(old: State, new: State, paths: Mapping[str, str]) -> Iterator[Difference]:
    """Damage to one file settles the matter, even if another cannot be read."""
    for path in paths.values():
        old.want_file(path)
        new.want_file(path)
    unreadable: list[Unknown] = []
    for name, path in paths.items():
        try:
            first = next(differences(read_whole(old, path), read_whole(new, path)), None)
        except Absent as broken:
            first = Difference(str(broken))
        except Unknown as unknown:
            unreadable.append(unknown)
            continue
        if first:
            yield Difference(f"in {show(name)}, {first.message}", f"./{name}", first.condition)
    if unreadable:
        raise max(unreadable, key=lambda unknown: unknown.rank)
