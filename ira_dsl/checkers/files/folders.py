"""Folders, compared by their files."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

from ira_dsl.checkers.display import literal, show
from ira_dsl.checkers.files.compare import SQLITE_MAGIC, differences, read_whole
from ira_dsl.checkers.formats import Difference
from ira_dsl.checkers.state import State
from ira_dsl.checkers.values import TargetPath
from ira_dsl.outcomes import Absent, Unknown

Entries = Mapping[str, Mapping[str, Any]]

# What applications leave behind merely by running.
LITTER = (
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
_JOURNALS = ("wal", "shm", "journal")


class _Pattern:
    """As in `.gitignore`: a bare name matches at any depth, and a folder covers what is in it."""

    def __init__(self, text: str, state: State, folder: str) -> None:
        anchored = "/" in text.rstrip("/")
        if text.startswith(("/", "~/")):
            inside = posixpath.relpath(state.absolute(text), folder)
            if inside.startswith("../") or inside in (".", ".."):
                raise Unknown(f"cannot ignore {literal(text)}: it is not inside {folder}")
            text = inside
        parts = [part for part in text.split("/") if part not in ("", ".")]
        if not parts:
            raise Unknown(f"cannot ignore {literal(text)} in a folder: write a name or a pattern")
        self._parts = parts if anchored else ["**", *parts]

    def covers(self, name: str) -> bool:
        names = name.split("/")
        reached = {0}
        for part in self._parts:
            if part == "**":
                reached = set(range(min(reached), len(names) + 1))
            else:
                reached = {at + 1 for at in reached if at < len(names) and _fits(names[at], part)}
            if not reached:
                return False
        return True


def _fits(name: str, pattern: str) -> bool:
    return name == pattern or fnmatchcase(name, pattern)


def folder_differences(old: State, new: State, path: str, ignore: Sequence[str] = ()) -> Iterator[Difference]:
    """Yield what came or went, and only then read the files whose bytes differ."""
    folder = TargetPath(new.absolute(path), new.home)
    patterns = [_Pattern(text, new, folder) for text in (*ignore, *LITTER)]
    was, now = (state.facts("tree", folder)["entries"] for state in (old, new))
    holders = {posixpath.dirname(name) for name in (*was, *now)}
    rewritten: dict[str, None] = {}
    for name in sorted(was.keys() | now.keys()):
        if _essence(was.get(name)) == _essence(now.get(name)):
            continue
        if any(pattern.covers(name) for pattern in patterns):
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
    owner, _, ending = name.rpartition("-")
    if ending not in _JOURNALS or not (_is_file(owner, was) and _is_file(owner, now)):
        return None
    path = f"{folder.portable}/{owner}"
    return owner if old.read(path).data.startswith(SQLITE_MAGIC) else None


def _entry_difference(
    path: TargetPath, name: str, was: Mapping[str, Any] | None, now: Mapping[str, Any] | None
) -> Difference:
    exists = f"file_exists({literal(path.portable)})"
    if was is None:
        return Difference(f"{show(name)} is new", f"./{name}", exists)
    if now is None:
        return Difference(f"{show(name)} is gone", f"./{name}", f"not {exists}")
    return Difference(f"{show(name)} was {_described(was)}, is now {_described(now)}", f"./{name}")


def _described(entry: Mapping[str, Any]) -> str:
    if entry["kind"] == "link":
        return f"a link to {show(entry['link'])}"
    return "a special file" if entry["kind"] == "other" else f"a {entry['kind']}"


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
